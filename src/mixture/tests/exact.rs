//! Every model against its posterior, enumerated over all origins of a tiny catch.

use rand::RngExt;

use crate::genotypes::{Grouping, Ploidy, Sample, Study};
use crate::mixture::learning::{DRIFT_CLASSES, FrequencyPrior, SourceRole};
use crate::mixture::{MixtureSettings, PriorWeight, Reference, Scorer, analyse};
use crate::progress::Progress;
use crate::support::random_data::{DataGenerator, Individual, assert_close};

const COLLECTION_COUNT: usize = 3;
const ALLELE_COUNT: usize = 3;
const PRIOR: [f64; COLLECTION_COUNT] = [0.2, 0.5, 0.3];

/// The fish of each unit. The last is known to be from the first collection.
const UNITS: [&[usize]; 5] = [&[0], &[1], &[2, 3], &[4], &[5]];
const UNKNOWN_UNIT_COUNT: usize = 4;

/// Dirichlet parameters, locus after locus.
type Source = Vec<f64>;

fn predict_and_add(source: &mut Source, fish: &Individual) -> f64 {
    let mut probability = 1.0;
    for (counts, copies) in source.chunks_mut(ALLELE_COUNT).zip(fish) {
        for &allele in copies {
            // Scaled, so that many loci do not underflow.
            probability *= 3.0 * counts[allele as usize] / counts.iter().sum::<f64>();
            counts[allele as usize] += 1.0;
        }
    }
    probability
}

fn compute_rising_factorial(start: f64, term_count: usize) -> f64 {
    (0..term_count).map(|term| start + term as f64).product()
}

/// Every assignment of one of `option_count` options to each of `item_count` items.
fn iter_assignments(item_count: usize, option_count: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..option_count.pow(item_count as u32)).map(move |code| {
        (0..item_count as u32)
            .map(|position| code / option_count.pow(position) % option_count)
            .collect()
    })
}

struct ExactModel {
    catch: Vec<Individual>,
    /// The collections' posteriors under the 1/A prior.
    fixed_counts: Vec<Source>,
    /// The collections' counts in the learning model, the known fish included.
    learning_counts: Vec<Source>,
    /// Each class of external source: its counts, rate and decay, and whether it counts as unknown.
    classes: Vec<(Source, f64, f64, bool)>,
    is_conditional: bool,
}

impl ExactModel {
    fn compute_joint_likelihood(&self, source: &Source, units: &[usize]) -> f64 {
        let mut source = source.clone();
        units
            .iter()
            .flat_map(|&unit| UNITS[unit])
            .map(|&fish| predict_and_add(&mut source, &self.catch[fish]))
            .product()
    }

    fn compute_fixed_likelihood(&self, collection: usize, unit: usize) -> f64 {
        let source = &if self.is_conditional { &self.fixed_counts } else { &self.learning_counts }
            [collection];
        UNITS[unit]
            .iter()
            .map(|&fish| predict_and_add(&mut source.clone(), &self.catch[fish]))
            .product()
    }

    /// Each allocation of the units under the learning model: its weight, the origins, and which of
    /// the sources after the collections are unknown.
    fn enumerate_allocations(&self) -> Vec<(f64, Vec<usize>, Vec<usize>)> {
        let mut allocations = Vec::new();
        for origins in iter_assignments(UNKNOWN_UNIT_COUNT, COLLECTION_COUNT + UNKNOWN_UNIT_COUNT) {
            let mut next = COLLECTION_COUNT;
            let is_in_order = origins.iter().all(|&origin| {
                next += usize::from(origin == next);
                origin < next
            });
            let list_members = |source| {
                Vec::from_iter((0..UNKNOWN_UNIT_COUNT).filter(|&unit| origins[unit] == source))
            };
            for is_unknown in iter_assignments(next - COLLECTION_COUNT, 2).filter(|_| is_in_order) {
                let known = (0..COLLECTION_COUNT).map(|collection| {
                    compute_rising_factorial(
                        PRIOR[collection] + f64::from(collection == 0),
                        list_members(collection).len(),
                    ) * self.compute_joint_likelihood(
                        &self.learning_counts[collection],
                        &list_members(collection),
                    )
                });
                let others = is_unknown.iter().enumerate().map(|(index, &is_unknown)| {
                    let units = list_members(COLLECTION_COUNT + index);
                    let classes = self.classes.iter().filter(|class| class.3 == (is_unknown == 1));
                    let weights = classes.map(|(source, rate, decay, _)| {
                        rate * decay.powi(units.len() as i32)
                            * self.compute_joint_likelihood(source, &units)
                    });
                    let prior = match is_unknown {
                        1 => {
                            compute_rising_factorial(1.0, units.len()) / (1.0 + UNITS.len() as f64)
                        }
                        _ => compute_rising_factorial(1.0, units.len() - 1),
                    };
                    weights.sum::<f64>() * prior
                });
                allocations.push((known.chain(others).product(), origins.clone(), is_unknown));
            }
        }
        allocations
    }

    /// The mean share and the probability of presence of each collection, and then of the unknown.
    fn compute_posterior(&self) -> Vec<[f64; 2]> {
        let allocations = self.enumerate_allocations();
        let total: f64 = allocations.iter().map(|allocation| allocation.0).sum();
        let mut posterior = vec![[0.0; 2]; COLLECTION_COUNT + 1];
        for (weight, origins, is_unknown) in
            allocations.iter().filter(|allocation| allocation.0 > 0.0)
        {
            let is_unassigned = |&unit: &usize| match origins[unit].checked_sub(COLLECTION_COUNT) {
                Some(other) => is_unknown[other] == 0,
                None => self.is_conditional,
            };
            let unassigned = Vec::from_iter((0..UNKNOWN_UNIT_COUNT).filter(is_unassigned));
            let completions = Vec::from_iter(
                iter_assignments(unassigned.len(), COLLECTION_COUNT).map(|choice| {
                    let mut final_origins = Vec::from_iter(
                        origins.iter().map(|&origin| origin.min(COLLECTION_COUNT)).chain([0]),
                    );
                    unassigned
                        .iter()
                        .zip(choice)
                        .for_each(|(&unit, origin)| final_origins[unit] = origin);
                    let count_units = |collection| {
                        final_origins.iter().filter(|&&origin| origin == collection).count()
                    };
                    let prior = (0..COLLECTION_COUNT).map(|collection| {
                        compute_rising_factorial(PRIOR[collection], count_units(collection))
                    });
                    let likelihoods = unassigned
                        .iter()
                        .map(|&unit| self.compute_fixed_likelihood(final_origins[unit], unit));
                    (prior.chain(likelihoods).product::<f64>(), final_origins)
                }),
            );
            let scale =
                weight / total / completions.iter().map(|completion| completion.0).sum::<f64>();
            let stock_count = is_unknown.iter().sum::<usize>() as f64;
            for (completion_weight, final_origins) in completions {
                for (source, [share, presence]) in posterior.iter_mut().enumerate() {
                    let units =
                        UNITS.iter().zip(&final_origins).filter(|&(_, &origin)| origin == source);
                    let fish_count: usize = units.map(|(members, _)| members.len()).sum();
                    let weighted_units =
                        (fish_count * UNITS.len()) as f64 / self.catch.len() as f64;
                    let mean = (PRIOR.get(source).unwrap_or(&stock_count) + weighted_units)
                        / (1.0 + stock_count + UNITS.len() as f64);
                    *share += scale * completion_weight * mean;
                    *presence += scale * completion_weight * f64::from(fish_count > 0);
                }
            }
        }
        posterior
    }
}

/// The baseline has no homozygotes, and so no excess of them. The catch's fourth population is
/// absent from it. `bias` is the probability that a copy is forced to its population's major
/// allele.
fn create_case(
    seed: u32,
    locus_count: usize,
    bias: f64,
) -> (Study, Vec<Vec<Individual>>, Vec<Individual>) {
    let mut generator = DataGenerator::new(seed, 0);
    let get_ploidy = |locus| if locus % 3 == 0 { Ploidy::Diploid } else { Ploidy::Haploid };
    generator.loci = (0..locus_count).map(|locus| (get_ploidy(locus), ALLELE_COUNT)).collect();
    let mut draw_fish = |population: usize, is_catch: bool, bias: f64| -> Individual {
        let rng = &mut generator.rng;
        let mut draw_genotype = |locus: usize| {
            let major_allele = if population < 3 { population } else { locus / 2 } as u16 % 3;
            let mut draw_allele =
                || if rng.random_bool(bias) { major_allele } else { rng.random_range(0..3) };
            let (first, second) = (draw_allele(), draw_allele());
            match get_ploidy(locus) {
                _ if is_catch && rng.random_bool(0.1) => vec![],
                Ploidy::Haploid => vec![first],
                Ploidy::Diploid if is_catch => vec![first, second],
                Ploidy::Diploid => vec![first, (first + rng.random_range(1..3)) % 3],
            }
        };
        (0..locus_count).map(&mut draw_genotype).collect()
    };
    // Each collection's first fish has its major allele at every locus, so that all alleles occur.
    let stocks = Vec::from_iter((0..COLLECTION_COUNT).map(|population| {
        Vec::from_iter(
            (0..12).map(|index| draw_fish(population, false, if index == 0 { 1.0 } else { bias })),
        )
    }));
    let catch =
        Vec::from_iter([0, 1, 3, 3, 3, 0].map(|population| draw_fish(population, true, bias)));
    let create_label = |name: &str, fish: &[usize]| {
        let index = (0..catch.len()).map(|index| fish.contains(&index).then_some(0)).collect();
        Some(Grouping { names: vec![name.into()], index })
    };
    let study = generator.build_study(&catch, &stocks, create_label("pair", UNITS[2]));
    let sample =
        Sample { known_collections: create_label("set 0", UNITS[4]), ..study.sample().clone() };
    (Study::new(sample, study.baseline().cloned()).unwrap(), stocks, catch)
}

fn assert_matches_exact_posterior(seed: u32, locus_count: usize, bias: f64) {
    let (study, stocks, catch) = create_case(seed, locus_count, bias);
    let fixed_counts = Vec::from_iter(stocks.iter().map(|fish| {
        let mut source = vec![1.0 / ALLELE_COUNT as f64; locus_count * ALLELE_COUNT];
        fish.iter().for_each(|fish| _ = predict_and_add(&mut source, fish));
        source
    }));
    let reference = Reference::new(study.baseline().unwrap()).unwrap();
    let frequency_prior =
        FrequencyPrior::new(&Scorer::new(&reference), &Progress::unwatched()).unwrap();
    let get_allele_counts = |counts: &Vec<f64>| counts[..locus_count * ALLELE_COUNT].to_vec();
    let classes = Vec::from_iter(frequency_prior.centres.iter().flat_map(|centre| {
        DRIFT_CLASSES.map(|drift| {
            let mut source = get_allele_counts(&centre.counts);
            for counts in source.chunks_mut(ALLELE_COUNT) {
                let total: f64 = counts.iter().sum();
                let variance = drift.f + (1.0 - drift.f) / (total + 1.0);
                counts.iter_mut().for_each(|count| *count *= (1.0 / variance - 1.0) / total);
            }
            (
                source,
                centre.probability * drift.rate,
                drift.decay,
                drift.role != SourceRole::Nuisance,
            )
        })
    }));

    for (closed, conditional) in [(true, true), (true, false), (false, true), (false, false)] {
        let (mut learning_counts, classes) = match closed {
            true => (fixed_counts.clone(), Vec::new()),
            false => (
                frequency_prior.collections.iter().map(get_allele_counts).collect(),
                classes.clone(),
            ),
        };
        predict_and_add(&mut learning_counts[0], &catch[5]);
        let (catch, fixed_counts, is_conditional) =
            (catch.clone(), fixed_counts.clone(), conditional);
        let expected = ExactModel { catch, fixed_counts, learning_counts, classes, is_conditional }
            .compute_posterior();

        let create_weight =
            |(collection, &weight)| PriorWeight { name: format!("set {collection}"), weight };
        let prior_weights = PRIOR.iter().enumerate().map(create_weight).collect();
        let sweeps = Some(14_000);
        let settings =
            MixtureSettings { closed, conditional, prior_weights, sweeps, ..Default::default() };
        let actual =
            analyse(&study, &settings, 1, &Progress::unwatched()).unwrap().0.mixtures.remove(0);
        let groups = actual
            .groups
            .iter()
            .map(|group| (group.mean, group.sd, 1.0 - group.probability_absent));
        let unknown = (actual.unknown.mean, actual.unknown.sd, actual.unknown.probability);
        let effective_size = actual.convergence.effective_size;
        assert!(effective_size > 4_000.0, "{effective_size}");
        for ((mean, sd, presence), [share, p]) in groups.chain([unknown]).zip(expected) {
            // Four Monte Carlo standard errors, plus the resolution of one draw.
            assert_close(mean, share, 4.0 * sd / effective_size.sqrt() + 1.0 / effective_size);
            assert_close(
                presence,
                p,
                4.0 * (p * (1.0 - p) / effective_size).abs().sqrt() + 1.0 / effective_size,
            );
        }
    }
}

#[test]
fn matches_exact_posterior_with_few_weak_loci() {
    assert_matches_exact_posterior(1, 4, 0.4);
}

#[test]
fn matches_exact_posterior_with_moderate_evidence_of_an_unknown_stock() {
    assert_matches_exact_posterior(2, 18, 0.65);
}

#[test]
fn matches_exact_posterior_with_many_weak_loci() {
    assert_matches_exact_posterior(3, 110, 0.08);
}

//! The optimised kernels against reference implementations, and the evidence against a sum over all
//! partitions.

use bytemuck::cast_slice;
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::gamma::ln_gamma;
use statrs::statistics::Statistics;
use wide::f32x4;

use crate::clusters::drift::compute_ln_rising;
use crate::clusters::evidence::Sampler;
use crate::clusters::search::LN_ODDS_MARGIN;
use crate::clusters::{Chain, Markers, Pool};
use crate::index::{IndividualIndex, LocusIndex};
use crate::likelihood::compute_softmax;
use crate::progress::Progress;
use crate::random::{Task, create_rng};
use crate::simulate::{Recipe, simulate};
use crate::support::random_data::{DataGenerator, Individual, assert_close, create_seeded_config};

/// The probability that Monte Carlo error alone fails a test, under the normal approximation.
const FALSE_FAILURE_RATE: f64 = 0.001;

/// The two-sided critical value at `FALSE_FAILURE_RATE`, with a Bonferroni correction.
fn compute_critical_z(comparison_count: usize) -> f64 {
    Normal::standard().inverse_cdf(1.0 - FALSE_FAILURE_RATE / (2 * comparison_count) as f64)
}

/// The mean of independent `values`, and its standard error.
fn compute_mean_and_error(values: &[f64]) -> (f64, f64) {
    (values.mean(), values.std_dev() / (values.len() as f64).sqrt())
}

/// The first `member_count` individuals are the members, and the rest are non-members.
fn create_markers(
    generator: &DataGenerator,
    individuals: &[Individual],
    member_count: usize,
) -> Markers {
    let all_individuals = IndividualIndex::list_all(individuals.len());
    let (members, non_members) = all_individuals.split_at(member_count);
    Markers::new(
        &generator.build_genotypes(individuals),
        members,
        non_members,
        &LocusIndex::list_all(generator.loci.len()),
    )
}

fn compute_probabilities(k: usize, write_log_weights: impl Fn(&mut [f32x4])) -> Vec<f64> {
    let mut ln_weights = vec![f32x4::ZERO; k.div_ceil(4)];
    write_log_weights(&mut ln_weights);
    compute_softmax(&Vec::from_iter(
        cast_slice::<_, f32>(&ln_weights)[..k].iter().map(|&ln| f64::from(ln)),
    ))
}

/// The Pólya urn, one gene copy at a time.
fn compute_reference_ln_weight(
    generator: &DataGenerator,
    all_individuals: &[Individual],
    cluster: &[&Individual],
    candidate: &Individual,
    drift: f64,
) -> f64 {
    let theta = 1.0 / drift - 1.0;
    let mut ln_weight = (cluster.len() as f64 + 1.0).ln();
    for (locus, &(ploidy, _)) in generator.loci.iter().enumerate() {
        let get_complete_copies = |individual: &Individual| {
            if individual[locus].len() == ploidy as usize {
                individual[locus].clone()
            } else {
                Vec::new()
            }
        };
        let pooled = Vec::from_iter(all_individuals.iter().flat_map(get_complete_copies));
        let mut urn = Vec::from_iter(cluster.iter().copied().flat_map(get_complete_copies));
        for allele in get_complete_copies(candidate) {
            let count_matches =
                |copies: &[u16]| copies.iter().filter(|&&copy| copy == allele).count() as f64;
            ln_weight += ((count_matches(&urn)
                + theta * count_matches(&pooled) / pooled.len() as f64)
                / (urn.len() as f64 + theta))
                .ln();
            urn.push(allele);
        }
    }
    ln_weight
}

/// The log of the sum of exp(`ln_joint`) over every labelling.
fn enumerate_ln_evidence(pool: &Pool, k: usize, drift: f64) -> f64 {
    let member_count = pool.members.len() as u32;
    let decode_labelling =
        |index: usize| (0..member_count).map(|member| index / k.pow(member) % k).collect();
    (0..k.pow(member_count))
        .map(|index| Chain::new(pool, k, decode_labelling(index), drift).compute_ln_joint().exp())
        .sum::<f64>()
        .ln()
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn ln_rising_is_a_ratio_of_gammas(ln_start in -9.0..9.0f64, count in 0..300u32) {
        let (start, count) = (ln_start.exp(), f64::from(count));
        assert_close(compute_ln_rising(start, count), ln_gamma(start + count) - ln_gamma(start), 1e-7);
    }

    #[test]
    fn non_member_weights_match_the_polya_urn(seed in 0..1_000u32, k in 2..22usize, locus_count in 5..150usize) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let members = generator.draw_populations(&[20, 20]).concat();
        let markers = create_markers(&generator, &[&members[..], &members[..1]].concat(), 40);
        let pool = Pool::from_markers(&markers);
        let mut chain = Chain::new(&pool, k, vec![0; 40], 0.3);
        (0..40).for_each(|member| chain.move_member(member, generator.rng.random_range(0..k)));

        let compute_reference = |cluster: usize| {
            let cluster_members = Vec::from_iter((0..40).filter(|&m| chain.cluster_of[m] == cluster).map(|m| &members[m]));
            compute_reference_ln_weight(&generator, &members, &cluster_members, &members[0], chain.drift)
        };
        let expected = compute_softmax(&Vec::from_iter((0..k).map(compute_reference)));
        for (actual, expected) in compute_probabilities(k, |ln| chain.compute_non_member_log_weights(40, ln)).into_iter().zip(expected) {
            assert_close(actual.ln(), expected.ln(), 2e-3);
        }
    }

    #[test]
    fn member_weights_do_not_depend_on_its_current_cluster(seed in 0..1_000u32, k in 2..22usize) {
        let mut generator = DataGenerator::new(seed, 25);
        let members = generator.draw_populations(&[20, 20]).concat();
        let markers = create_markers(&generator, &members, 40);
        let pool = Pool::from_markers(&markers);
        let mut chain = Chain::new(&pool, k, (0..40).map(|member| member % k).collect(), 0.2);
        let before = compute_probabilities(k, |ln| chain.compute_log_weights(0, ln));
        chain.move_member(0, generator.rng.random_range(1..k));
        for (after, before) in compute_probabilities(k, |ln| chain.compute_log_weights(0, ln)).into_iter().zip(before) {
            assert_close(after.ln(), before.ln(), 2e-3);
        }
    }
}

#[test]
fn a_single_cluster_scores_zero() {
    let mut generator = DataGenerator::new(3, 30);
    let individuals = generator.draw_populations(&[9, 9]).concat();
    let markers = create_markers(&generator, &individuals, 18);
    let pool = Pool::from_markers(&markers);
    assert_close(
        pool.compute_score(&Chain::new(&pool, 3, vec![1; 18], 0.2).compute_counts(), 0.2),
        0.0,
        1e-6,
    );
}

#[test]
fn rare_alleles_do_not_inflate_the_likelihood_ratio_of_a_small_cluster() {
    const RUN_COUNT: usize = 3_000;
    let recipe = Recipe {
        populations: 1,
        individuals: 300,
        loci: 8,
        alleles: 60,
        evenness: 0.05,
        ..Recipe::default()
    };
    let simulated = simulate(&recipe, 1, &Progress::unwatched()).unwrap();
    let (all_individuals, loci) = (IndividualIndex::list_all(300), LocusIndex::list_all(8));
    let markers = Markers::new(&simulated.study.sample().genotypes, &all_individuals, &[], &loci);
    let pool = Pool::from_markers(&markers);
    let mut chain = Chain::new(&pool, 2, vec![0; 300], 0.02);
    let mut cluster_of = Vec::from_iter((0..300).map(|member| usize::from(member < 6)));
    let mut draw_ratio = |run: usize| {
        cluster_of.shuffle(&mut create_rng(1, Task::Named("test", &[run])));
        cluster_of
            .iter()
            .enumerate()
            .for_each(|(member, &cluster)| chain.move_member(member, cluster));
        pool.compute_score(&chain.compute_counts(), 0.02).exp()
    };
    let (mean, standard_error) = compute_mean_and_error(&Vec::from_fn(RUN_COUNT, &mut draw_ratio));
    // In one population an exact likelihood ratio averages 1 over partitions. A higher mean would
    // cause false positives. The rare-allele correction is conservative, but a deficit of
    // `LN_ODDS_MARGIN` in the log would double the evidence that a small cluster needs.
    let min_mean = (-LN_ODDS_MARGIN).exp() + compute_critical_z(1) * standard_error;
    assert!((min_mean..1.0).contains(&mean), "mean {mean}, expected from {min_mean} to 1");
}

/// At K = 3, `RUN_COUNT` runs do not resolve the upward bias of about 10% that comes from
/// approximating the label permutations by transpositions.
#[test]
fn annealing_agrees_with_the_sum_over_all_partitions() {
    const RUN_COUNT: usize = 2_000;
    let cases = [(1, 2, &[6, 5][..]), (2, 2, &[11]), (3, 3, &[3, 3, 2]), (4, 3, &[4, 4])];
    for (seed, k, sizes) in cases {
        let mut generator = DataGenerator::new(seed, 12);
        let individuals = generator.draw_populations(sizes).concat();
        let markers = create_markers(&generator, &individuals, individuals.len());
        let (pool, progress) = (Pool::from_markers(&markers), Progress::unwatched());
        let chain =
            Chain::new(&pool, k, (0..individuals.len()).map(|member| member % k).collect(), 0.25);
        let expected = enumerate_ln_evidence(&pool, k, chain.drift);

        let mut sampler =
            Sampler::new(chain, create_rng(seed, Task::Named("test", &[])), &progress);
        (0..6).for_each(|_| _ = sampler.run_round().unwrap());
        // Each run starts from a new draw of the same proposal, so the runs are independent.
        let ratios = Vec::from_fn(RUN_COUNT, |_| {
            (sampler.estimate_ln_evidence(3).unwrap() - expected).exp()
        });
        let (mean, standard_error) = compute_mean_and_error(&ratios);
        let tolerance = compute_critical_z(cases.len()) * standard_error;
        assert_close(mean, 1.0, tolerance);
        // The ratios are heavy-tailed, and one outlier can inflate `tolerance` without limit. The
        // error must also be under a tenth of the margin that a verdict needs.
        assert_close(mean.ln(), 0.0, LN_ODDS_MARGIN / 10.0);
    }
}

//! Hardy-Weinberg tests of every population at every locus, corrected as one family.

use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::counts::{BlockCounts, LocusCounts, split_into_blocks, tabulate_ln_factorials};
use super::diversity::DiversitySums;
use super::exact_test::{PermutationTest, compute_exact_p_value};
use crate::error::{Result, check_range};
use crate::genotypes::{Genotypes, Ploidy};
use crate::index::{IndividualIndex, LocusIndex};
use crate::memory::{MemoryBudget, count_bytes};
use crate::progress::Progress;
use crate::random::{Task, create_rng};

const MAX_LISTED_DEPARTURES: usize = 10_000;

/// Loci with more alleles are not tested: the genotype table grows with the square of the count.
const MAX_ALLELE_COUNT: usize = 1_000;

/// Divided by the number of genotypes to permute, this gives each test's target count of extreme
/// tables.
const PERMUTATION_BUDGET: u64 = 20_000_000;

/// Permutation continues until it can resolve a P this many times below the significance threshold.
const RESOLUTION_FACTOR: f64 = 5.0;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HardyWeinberg {
    pub overall: HardyWeinbergTally,
    pub by_locus: Vec<HardyWeinbergTally>,
    pub by_population: Vec<HardyWeinbergTally>,
    /// The significant tests, by ascending P. At most 10,000 are listed; the tallies count all.
    pub departures: Vec<HardyWeinbergTest>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HardyWeinbergTally {
    /// The number of tests: at diploid loci whose allele counts allow more than one table.
    #[serde(rename = "tested")]
    pub test_count: usize,
    /// Significant after the correction.
    #[serde(rename = "significant")]
    pub significant_count: usize,
    /// Significant, with a heterozygote deficit.
    #[serde(rename = "deficits")]
    pub deficit_count: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HardyWeinbergTest {
    pub population: usize,
    pub locus: LocusIndex,
    pub p: f64,
    /// P adjusted for the number of tests (Benjamini and Hochberg 1995).
    pub q: f64,
    /// Whether `p` is a Monte Carlo estimate. If so, a very small value is only an upper bound.
    pub is_estimate: bool,
    /// Positive for a heterozygote deficit, negative for an excess.
    pub fis: f64,
}

pub(super) fn test_hardy_weinberg(
    genotypes: &Genotypes,
    populations: &[Vec<IndividualIndex>],
    false_discovery_rate: f64,
    seed: u32,
    progress: &Progress,
) -> Result<HardyWeinberg> {
    check_range("The false discovery rate", false_discovery_rate, 0.001..=1.0)?;
    let mut family = TestFamily::new(genotypes, populations, false_discovery_rate);
    family.run_exact_tests(seed, progress)?;
    family.run_permutation_tests(progress)?;
    let mut departures = family.list_discoveries();
    let mut result = family.result;
    for test in &departures {
        for tally in result.get_tallies_mut(test) {
            tally.significant_count += 1;
            tally.deficit_count += usize::from(test.fis > 0.0);
        }
    }
    departures.truncate(MAX_LISTED_DEPARTURES);
    Ok(HardyWeinberg { departures, ..result })
}

impl HardyWeinberg {
    fn get_tallies_mut(&mut self, test: &HardyWeinbergTest) -> [&mut HardyWeinbergTally; 3] {
        [
            &mut self.overall,
            &mut self.by_locus[test.locus],
            &mut self.by_population[test.population],
        ]
    }
}

struct TestFamily<'a> {
    genotypes: &'a Genotypes,
    populations: &'a [Vec<IndividualIndex>],
    false_discovery_rate: f64,
    ln_table: Vec<f64>,
    result: HardyWeinberg,
    /// Completed tests with `p <= false_discovery_rate`. The correction needs only the count of the
    /// others.
    candidates: Vec<HardyWeinbergTest>,
    pending: Vec<(HardyWeinbergTest, PermutationTest)>,
}

impl<'a> TestFamily<'a> {
    fn new(
        genotypes: &'a Genotypes,
        populations: &'a [Vec<IndividualIndex>],
        false_discovery_rate: f64,
    ) -> Self {
        let result = HardyWeinberg {
            overall: HardyWeinbergTally::default(),
            by_locus: vec![HardyWeinbergTally::default(); genotypes.locus_count()],
            by_population: vec![HardyWeinbergTally::default(); populations.len()],
            departures: Vec::new(),
        };
        let ln_table = (0..=2 * genotypes.individual_count()).map(|n| (n as f64).ln()).collect();
        Self {
            genotypes,
            populations,
            false_discovery_rate,
            ln_table,
            result,
            candidates: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// A vector's capacity can be twice its length, and [`Self::list_discoveries`] copies every
    /// test.
    fn estimate_bytes(&self) -> f64 {
        let test_count = self.pending.len() + self.candidates.len();
        let mean_allele_count =
            self.genotypes.allele_count().div_ceil(self.genotypes.locus_count().max(1));
        3.0 * count_bytes::<HardyWeinbergTest>(&[test_count])
            + 2.0 * count_bytes::<PermutationTest>(&[self.pending.len()])
            + count_bytes::<u32>(&[self.pending.len(), mean_allele_count])
    }

    /// Completes the biallelic tests, and adds the others to `pending`.
    fn run_exact_tests(&mut self, seed: u32, progress: &Progress) -> Result<()> {
        let budget = MemoryBudget::snapshot();
        let ln_factorials = tabulate_ln_factorials(self.genotypes);
        let blocks = split_into_blocks(self.genotypes, self.populations.len());
        progress.begin_stage("Testing Hardy-Weinberg proportions", blocks.len());
        for block in blocks {
            let start_test = |population: usize, locus: LocusIndex, locus_counts: LocusCounts| {
                let allele_count = locus_counts.count_observed_alleles();
                if locus_counts.locus.ploidy == Ploidy::Haploid
                    || locus_counts.count_minor_copies() < 2
                    || allele_count > MAX_ALLELE_COUNT
                {
                    return None;
                }
                let (is_estimate, fis) =
                    (allele_count > 2, DiversitySums::compute_fis(&locus_counts)?);
                let p = if is_estimate {
                    1.0
                } else {
                    compute_exact_p_value(&locus_counts, &ln_factorials)
                };
                let permutation_test = is_estimate.then(|| {
                    let rng = create_rng(seed, Task::HardyWeinbergTest { population, locus });
                    PermutationTest::new(
                        &locus_counts,
                        self.genotypes.dictionary(),
                        &self.ln_table,
                        rng,
                    )
                });
                Some((
                    HardyWeinbergTest { population, locus, p, q: 1.0, is_estimate, fis },
                    permutation_test,
                ))
            };
            let start_population_tests = |(population, members): (usize, &Vec<IndividualIndex>)| {
                let counts = BlockCounts::new(self.genotypes, members, block);
                let loci = block.iter().zip(counts.iter_loci());
                Vec::from_iter(loci.filter_map(|(locus, locus_counts)| {
                    start_test(population, locus, locus_counts)
                }))
            };
            let tests: Vec<_> =
                self.populations.par_iter().enumerate().map(start_population_tests).collect();
            for (test, permutation_test) in tests.into_iter().flatten() {
                self.result
                    .get_tallies_mut(&test)
                    .into_iter()
                    .for_each(|tally| tally.test_count += 1);
                match permutation_test {
                    Some(permutation_test) => self.pending.push((test, permutation_test)),
                    None => self
                        .candidates
                        .extend((test.p <= self.false_discovery_rate).then_some(test)),
                }
            }
            budget.check_available(self.estimate_bytes(), "Use fewer loci or populations.")?;
            progress.complete_step()?;
        }
        Ok(())
    }

    /// Allocates permutations where the correction needs them, after Sandve, Ferkingstad and Nygård
    /// (2011). A single discovery among many tests needs a very small P; more discoveries raise the
    /// threshold.
    fn run_permutation_tests(&mut self, progress: &Progress) -> Result<()> {
        let genotype_count: u64 = self
            .pending
            .iter()
            .map(|(_, permutation_test)| permutation_test.count_individuals())
            .sum();
        let target_count = (PERMUTATION_BUDGET / genotype_count.max(1)).clamp(5, 200);
        let mut max_permutations = 20 * target_count;
        while !self.pending.is_empty() {
            progress.begin_stage("Shuffling alleles for Hardy-Weinberg tests", self.pending.len());
            self.pending.par_iter_mut().try_for_each(|(test, permutation_test)| {
                permutation_test.run_permutations(
                    target_count,
                    max_permutations,
                    &self.ln_table,
                    progress,
                )?;
                test.p = permutation_test.compute_p_value(target_count);
                progress.complete_step()
            })?;
            let completed = self
                .pending
                .extract_if(.., |(_, permutation_test)| permutation_test.has_reached(target_count));
            self.candidates.extend(
                completed.map(|(test, _)| test).filter(|test| test.p <= self.false_discovery_rate),
            );
            let discovery_count = self.list_discoveries().len().max(1);
            let threshold = self.false_discovery_rate * discovery_count as f64
                / self.result.overall.test_count as f64;
            let required_permutations = (RESOLUTION_FACTOR / threshold).ceil() as u64;
            if max_permutations >= required_permutations {
                break;
            }
            max_permutations =
                required_permutations.clamp(2 * max_permutations, 8 * max_permutations);
        }
        Ok(())
    }

    /// The tests that are significant at the current P values, by ascending P.
    fn list_discoveries(&self) -> Vec<HardyWeinbergTest> {
        let mut tests = Vec::from_iter(
            self.candidates.iter().chain(self.pending.iter().map(|(test, _)| test)).cloned(),
        );
        tests.sort_by(|a, b| a.p.total_cmp(&b.p));
        let mut q = 1f64;
        for (rank, test) in tests.iter_mut().enumerate().rev() {
            q = q.min(test.p * self.result.overall.test_count as f64 / (rank + 1) as f64);
            test.q = q;
        }
        tests.retain(|test| test.q <= self.false_discovery_rate);
        tests
    }
}

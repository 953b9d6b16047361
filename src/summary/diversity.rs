//! Diversity within populations, averaged for each locus and for each population.

use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::counts::{BlockCounts, LocusCounts, Ratio, split_into_blocks, tabulate_ln_factorials};
use crate::error::Result;
use crate::genotypes::{Genotypes, Ploidy};
use crate::index::IndividualIndex;
use crate::progress::Progress;

/// Smaller populations are ignored in choosing the default rarefaction size.
const MIN_POPULATION_SIZE_FOR_RAREFACTION: usize = 10;

/// Within-population means: for a population, over its loci; for a locus, over populations weighted
/// by the individuals typed. A mean with no terms is `None`.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Diversity {
    /// Allelic richness: the expected allele count in `rarefiedTo` individuals, where at least that
    /// many are typed.
    pub richness: Option<f64>,
    /// The proportion of heterozygotes, at diploid loci typed in at least two individuals.
    pub observed_heterozygosity: Option<f64>,
    /// Unbiased gene diversity (Nei and Chesser 1983), at haploid loci too.
    pub expected_heterozygosity: Option<f64>,
    /// 1 − observed / expected, at diploid loci. Positive for a heterozygote deficit.
    pub fis: Option<f64>,
}

#[derive(Clone, Default)]
pub(super) struct DiversitySums {
    pub call_rate: Ratio,
    pub allele_count: Ratio,
    richness: Ratio,
    observed: Ratio,
    expected: Ratio,
    fis: Ratio,
}

impl DiversitySums {
    pub fn compute_fis(locus_counts: &LocusCounts) -> Option<f64> {
        let mut sums = Self::default();
        sums.add(locus_counts, None, 1.0);
        sums.fis.to_quotient()
    }

    fn add(&mut self, locus_counts: &LocusCounts, richness: Option<f64>, weight: f64) {
        if let Some(richness) = richness {
            self.richness.add(weight * richness, weight);
        }
        if locus_counts.typed_count < 2 {
            return;
        }
        let typed_count = f64::from(locus_counts.typed_count);
        let observed = f64::from(locus_counts.heterozygote_count) / typed_count;
        let expected = (typed_count * locus_counts.compute_gene_diversity() - observed / 2.0)
            / (typed_count - 1.0);
        self.expected.add(weight * expected, weight);
        if locus_counts.locus.ploidy == Ploidy::Diploid {
            self.observed.add(weight * observed, weight);
            self.fis.add(weight * (expected - observed), weight * expected);
        }
    }

    pub fn to_diversity(&self) -> Diversity {
        Diversity {
            richness: self.richness.to_quotient(),
            observed_heterozygosity: self.observed.to_quotient(),
            expected_heterozygosity: self.expected.to_quotient(),
            fis: self.fis.to_quotient(),
        }
    }
}

/// Half the size of the smallest population, so that a locus with missing genotypes seldom has too
/// few typed individuals.
pub(super) fn choose_rarefaction_size(populations: &[Vec<IndividualIndex>]) -> usize {
    let sizes = populations.iter().map(Vec::len);
    let min_size = sizes.clone().filter(|&size| size >= MIN_POPULATION_SIZE_FOR_RAREFACTION).min();
    min_size.or(sizes.max()).unwrap_or(1).div_ceil(2).max(1)
}

/// The sums of each locus, and those of each population.
pub(super) fn accumulate_diversity(
    genotypes: &Genotypes,
    populations: &[Vec<IndividualIndex>],
    rarefied_to: usize,
    progress: &Progress,
) -> Result<(Vec<DiversitySums>, Vec<DiversitySums>)> {
    let mut by_locus = vec![DiversitySums::default(); genotypes.locus_count()];
    let mut by_population = vec![DiversitySums::default(); populations.len()];
    let (blocks, ln_factorials) =
        (split_into_blocks(genotypes, populations.len()), tabulate_ln_factorials(genotypes));
    progress.begin_stage("Measuring diversity", blocks.len());
    for block in blocks {
        let counts = BlockCounts::count_by_population(genotypes, populations, block);
        let rarefy_locus = |locus_counts: LocusCounts| {
            compute_richness(&locus_counts, rarefied_to, &ln_factorials)
        };
        let richness: Vec<Vec<_>> = counts
            .par_iter()
            .map(|counts| counts.iter_loci().map(rarefy_locus).collect())
            .collect();
        for (index, population) in by_population.iter_mut().enumerate() {
            let loci = counts[index].iter_loci().zip(&richness[index]);
            for ((locus_counts, &richness), locus) in loci.zip(&mut by_locus[block.to_range()]) {
                locus.add(&locus_counts, richness, locus_counts.typed_count.into());
                population.add(&locus_counts, richness, 1.0);
                population
                    .call_rate
                    .add(locus_counts.typed_count.into(), populations[index].len() as f64);
                population.allele_count.add(
                    locus_counts.count_observed_alleles() as f64,
                    (locus_counts.typed_count > 0).into(),
                );
            }
        }
        progress.complete_step()?;
    }
    Ok((by_locus, by_population))
}

/// The expected allele count among the gene copies of `individual_count` individuals (Hurlbert
/// 1971).
fn compute_richness(
    locus_counts: &LocusCounts,
    individual_count: usize,
    ln_factorials: &[f64],
) -> Option<f64> {
    let (copy_count, draw_count) = (
        locus_counts.count_copies() as usize,
        individual_count * locus_counts.locus.ploidy as usize,
    );
    let compute_ln_permutations = |pool_size: usize| {
        Some(ln_factorials[pool_size] - ln_factorials[pool_size.checked_sub(draw_count)?])
    };
    let ln_total = compute_ln_permutations(copy_count)?;
    let compute_absence_probability = |copies: u32| {
        compute_ln_permutations(copy_count - copies as usize)
            .map_or(0.0, |ln_count| (ln_count - ln_total).exp())
    };
    Some(
        locus_counts
            .alleles
            .iter()
            .filter(|&&copies| copies > 0)
            .map(|&copies| 1.0 - compute_absence_probability(copies))
            .sum(),
    )
}

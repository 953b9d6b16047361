//! Genotype and allele counts by population, computed per block of loci to bound memory use.

use std::iter::Sum;

use rayon::prelude::*;

use crate::error::Result;
use crate::genotypes::{Genotypes, Locus};
use crate::index::{IndividualIndex, LocusIndex, LocusRange};
use crate::progress::Progress;

const MAX_LOCI_PER_BLOCK: usize = 256;

/// A block ends early once its counters, over all populations, exceed this number.
const MAX_COUNTERS_PER_BLOCK: usize = 1 << 20;

/// Ranges that cover all loci in order.
pub(super) fn split_into_blocks(genotypes: &Genotypes, population_count: usize) -> Vec<LocusRange> {
    let (mut blocks, mut start, mut counter_count) = (Vec::new(), 0, 0);
    for (index, locus) in genotypes.loci().iter().enumerate() {
        counter_count += locus.genotypes.len() + locus.alleles.len();
        let end = index + 1;
        let is_full = end - start == MAX_LOCI_PER_BLOCK
            || counter_count > MAX_COUNTERS_PER_BLOCK / population_count.max(1);
        if is_full || end == genotypes.locus_count() {
            blocks.push(LocusRange::new(start..end));
            (start, counter_count) = (end, 0);
        }
    }
    blocks
}

/// One population's fully called genotypes at a block of loci. Half calls count as missing.
pub(super) struct BlockCounts<'a> {
    loci: &'a [Locus],
    genotypes: Vec<u32>,
    alleles: Vec<u32>,
    typed_counts: Vec<u32>,
    heterozygote_counts: Vec<u32>,
}

/// One population's counts at one locus.
#[derive(Clone, Copy)]
pub(super) struct LocusCounts<'a> {
    pub locus: &'a Locus,
    /// Individuals with each of the locus's dictionary entries, missing calls included.
    pub genotypes: &'a [u32],
    /// Copies of each of the locus's alleles.
    pub alleles: &'a [u32],
    pub typed_count: u32,
    pub heterozygote_count: u32,
}

impl<'a> BlockCounts<'a> {
    pub fn new(matrix: &'a Genotypes, members: &[IndividualIndex], block: LocusRange) -> Self {
        let loci = &matrix.loci()[block];
        let (first, last) = (&loci[0], &loci[loci.len() - 1]);
        let mut genotypes = vec![0; last.genotypes.end - first.genotypes.start];
        for &individual in members {
            for code in matrix.iter_codes_at(individual, block) {
                genotypes[code - first.genotypes.start] += 1;
            }
        }
        let mut alleles = vec![0; last.alleles.end - first.alleles.start];
        let (mut typed_counts, mut heterozygote_counts) =
            (vec![0; loci.len()], vec![0; loci.len()]);
        for (offset, locus) in loci.iter().enumerate() {
            for code in locus.genotypes.clone() {
                let count = genotypes[code - first.genotypes.start];
                let copies = matrix.dictionary()[code].get_complete_copies(locus.ploidy);
                for &allele in copies {
                    alleles[allele as usize - first.alleles.start] += count;
                }
                typed_counts[offset] += count * u32::from(!copies.is_empty());
                heterozygote_counts[offset] += count * u32::from(copies.first() != copies.last());
            }
        }
        Self { loci, genotypes, alleles, typed_counts, heterozygote_counts }
    }

    pub fn count_by_population(
        matrix: &'a Genotypes,
        populations: &[Vec<IndividualIndex>],
        block: LocusRange,
    ) -> Vec<Self> {
        populations.par_iter().map(|members| Self::new(matrix, members, block)).collect()
    }

    /// `offset` is the locus's index within the block.
    pub fn get_locus(&self, offset: usize) -> LocusCounts<'_> {
        let (first, locus) = (&self.loci[0], &self.loci[offset]);
        LocusCounts {
            locus,
            genotypes: &self.genotypes[locus.genotypes.start - first.genotypes.start..]
                [..locus.genotypes.len()],
            alleles: &self.alleles[locus.alleles.start - first.alleles.start..]
                [..locus.alleles.len()],
            typed_count: self.typed_counts[offset],
            heterozygote_count: self.heterozygote_counts[offset],
        }
    }

    pub fn iter_loci(&self) -> impl Iterator<Item = LocusCounts<'_>> {
        (0..self.loci.len()).map(|offset| self.get_locus(offset))
    }
}

impl LocusCounts<'_> {
    pub fn count_copies(&self) -> u32 {
        self.typed_count * self.locus.ploidy as u32
    }

    /// Copies of all alleles except the major allele.
    pub fn count_minor_copies(&self) -> u32 {
        self.count_copies() - self.alleles.iter().max().unwrap_or(&0)
    }

    pub fn compute_minor_allele_frequency(&self) -> f64 {
        compute_proportion(self.count_minor_copies() as usize, self.count_copies() as usize)
    }

    pub fn count_observed_alleles(&self) -> usize {
        self.alleles.iter().filter(|&&copies| copies > 0).count()
    }

    /// Allele frequencies, all 0 if `typed_count` is 0.
    pub fn iter_frequencies(&self) -> impl Iterator<Item = f64> {
        let copy_count = f64::from(self.count_copies().max(1));
        self.alleles.iter().map(move |&count| f64::from(count) / copy_count)
    }

    /// Gene diversity, 1 − Σ p², with no correction for sample size.
    pub fn compute_gene_diversity(&self) -> f64 {
        self.iter_frequencies().map(|p| p * (1.0 - p)).sum()
    }

    /// The sum of squares between the population's individuals, over all alleles.
    pub fn compute_squares_between_individuals(&self) -> f64 {
        f64::from(self.count_copies()) * self.compute_gene_diversity()
            - f64::from(self.heterozygote_count)
    }
}

/// Applies `statistic` to the counts of each locus, with `members` pooled as one population.
pub(super) fn map_loci<T: Send>(
    genotypes: &Genotypes,
    members: &[IndividualIndex],
    progress: &Progress,
    statistic: impl Fn(LocusCounts) -> T + Sync,
) -> Result<Vec<T>> {
    let map_block = |block| {
        progress.check_cancelled()?;
        Ok(BlockCounts::new(genotypes, members, block).iter_loci().map(&statistic).collect())
    };
    let results: Result<Vec<Vec<T>>> =
        split_into_blocks(genotypes, 1).into_par_iter().map(map_block).collect();
    Ok(results?.into_iter().flatten().collect())
}

/// For each of `members`, the sum over loci of `values`, which is indexed by dictionary entry.
pub(super) fn sum_by_individual<V: Copy + Sync, T: From<V> + Sum + Send>(
    genotypes: &Genotypes,
    members: &[IndividualIndex],
    values: &[V],
) -> Vec<T> {
    let sum_values = |&individual: &IndividualIndex| {
        genotypes.iter_codes(individual).map(|code| T::from(values[code])).sum()
    };
    members.par_iter().map(sum_values).collect()
}

/// For each of `members`, the number of fully called loci that satisfy `is_included`.
pub(super) fn count_typed_loci(
    genotypes: &Genotypes,
    members: &[IndividualIndex],
    is_included: impl Fn(LocusIndex) -> bool,
) -> Vec<usize> {
    let mut is_typed = Vec::with_capacity(genotypes.dictionary().len());
    for (index, locus) in genotypes.loci().iter().enumerate() {
        let entries = genotypes.dictionary()[locus.genotypes.clone()].iter();
        is_typed.extend(entries.map(|entry| {
            is_included(LocusIndex(index)) && !entry.get_complete_copies(locus.ploidy).is_empty()
        }));
    }
    sum_by_individual(genotypes, members, &is_typed)
}

/// One correctly rounded division, so that 4 of 5 meets a threshold of 0.8. 0 of 0 gives 0.
pub(super) fn compute_proportion(count: usize, total: usize) -> f64 {
    count as f64 / total.max(1) as f64
}

/// ln n! for n up to the maximum number of gene copies at a locus.
pub(super) fn tabulate_ln_factorials(genotypes: &Genotypes) -> Vec<f64> {
    (0..=2 * genotypes.individual_count() as u64)
        .map(statrs::function::factorial::ln_factorial)
        .collect()
}

/// A quotient of two sums, such as a statistic over many loci.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Ratio {
    pub numerator: f64,
    pub denominator: f64,
}

impl Ratio {
    pub fn add(&mut self, numerator: f64, denominator: f64) {
        self.numerator += numerator;
        self.denominator += denominator;
    }

    /// `None` if `denominator` is 0 within rounding error.
    pub fn to_quotient(self) -> Option<f64> {
        (self.denominator > 1e-12).then(|| self.numerator / self.denominator)
    }
}

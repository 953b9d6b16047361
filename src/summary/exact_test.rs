//! The exact probability test of Hardy-Weinberg proportions in one population at one locus.
//!
//! Given the allele counts, a table of genotypes has a probability proportional to 2^heterozygotes
//! / Π count! (Levene 1949). P is the total probability of the tables that are no more probable
//! than the observed one.

use std::f64::consts::LN_2;

use rand::Rng;

use super::counts::LocusCounts;
use crate::error::Result;
use crate::genotypes::Genotype;
use crate::progress::Progress;
use crate::random::TaskRng;

/// Tables whose log probabilities differ by less than this are tied.
const TIE_TOLERANCE: f64 = 1e-7;

/// P at a biallelic locus, by complete enumeration.
pub(super) fn compute_exact_p_value(counts: &LocusCounts, ln_factorials: &[f64]) -> f64 {
    let (typed_count, minor_count) =
        (counts.typed_count as usize, counts.count_minor_copies() as usize);
    let ln_constant = ln_factorials[typed_count]
        + ln_factorials[minor_count]
        + ln_factorials[2 * typed_count - minor_count]
        - ln_factorials[2 * typed_count];
    let compute_ln_probability = |heterozygote_count: usize| {
        let minor_homozygote_count = (minor_count - heterozygote_count) / 2;
        let genotype_counts = [
            minor_homozygote_count,
            heterozygote_count,
            typed_count - heterozygote_count - minor_homozygote_count,
        ];
        ln_constant + heterozygote_count as f64 * LN_2
            - genotype_counts.map(|count| ln_factorials[count]).iter().sum::<f64>()
    };
    let ln_observed = compute_ln_probability(counts.heterozygote_count as usize);
    // Tables e^40 times less probable than the observed one are negligible.
    let included_range = ln_observed - 40.0..=ln_observed + TIE_TOLERANCE;
    let ln_probabilities = (minor_count % 2..=minor_count).step_by(2).map(compute_ln_probability);
    ln_probabilities
        .filter(|ln_probability| included_range.contains(ln_probability))
        .map(f64::exp)
        .sum::<f64>()
        .min(1.0)
}

/// Estimates P at a multiallelic locus by random pairing of gene copies (Guo and Thompson 1992).
pub(super) struct PermutationTest {
    /// Copies of each allele present.
    alleles: Vec<u32>,
    /// The observed table's statistic: the sum of [`GenotypeTable::add_genotype`], which is higher
    /// for less probable tables.
    observed_statistic: f64,
    rng: TaskRng,
    permutation_count: u64,
    extreme_count: u64,
}

impl PermutationTest {
    /// `ln_table[n]` is ln n, up to the number of gene copies.
    pub fn new(
        counts: &LocusCounts,
        dictionary: &[Genotype],
        ln_table: &[f64],
        rng: TaskRng,
    ) -> Self {
        let observed_alleles =
            Vec::from_iter((0..counts.alleles.len()).filter(|&a| counts.alleles[a] > 0));
        let get_rank = |allele: u32| {
            observed_alleles.partition_point(|&a| counts.locus.alleles.start + a < allele as usize)
        };
        let (mut table, mut observed_statistic) =
            (GenotypeTable::new(observed_alleles.len(), ln_table), 0.0);
        for (genotype, &count) in
            dictionary[counts.locus.genotypes.clone()].iter().zip(counts.genotypes)
        {
            if let (&[a, b], 1..) = (genotype.copies(), count) {
                let (a, b) = (get_rank(a), get_rank(b));
                observed_statistic += (0..count).map(|_| table.add_genotype(a, b)).sum::<f64>();
            }
        }
        let alleles = observed_alleles.iter().map(|&allele| counts.alleles[allele]).collect();
        Self { alleles, observed_statistic, rng, permutation_count: 0, extreme_count: 0 }
    }

    pub fn count_individuals(&self) -> u64 {
        self.alleles.iter().map(|&copies| u64::from(copies)).sum::<u64>() / 2
    }

    /// Permutes until `extreme_count` reaches `target_count` or `permutation_count` reaches
    /// `max_permutations`.
    pub fn run_permutations(
        &mut self,
        target_count: u64,
        max_permutations: u64,
        ln_table: &[f64],
        progress: &Progress,
    ) -> Result<()> {
        let allele_copies = (0..=u16::MAX)
            .zip(&self.alleles)
            .flat_map(|(allele, &count)| std::iter::repeat_n(allele, count as usize));
        let (mut copies, mut table) =
            (Vec::from_iter(allele_copies), GenotypeTable::new(self.alleles.len(), ln_table));
        while !self.has_reached(target_count) && self.permutation_count < max_permutations {
            let statistic = draw_permuted_statistic(&mut copies, &mut table, &mut self.rng);
            self.permutation_count += 1;
            self.extreme_count += u64::from(statistic >= self.observed_statistic - TIE_TOLERANCE);
            progress.check_cancelled()?;
        }
        Ok(())
    }

    pub fn has_reached(&self, target_count: u64) -> bool {
        self.extreme_count >= target_count
    }

    /// The sequential P of Besag and Clifford (1991), which is never 0.
    pub fn compute_p_value(&self, target_count: u64) -> f64 {
        let pseudocount = u64::from(!self.has_reached(target_count));
        (self.extreme_count + pseudocount) as f64 / (self.permutation_count + pseudocount) as f64
    }
}

/// Pairs `copies` at random, and returns the statistic of the resulting table.
#[inline(never)]
fn draw_permuted_statistic(
    copies: &mut [u16],
    table: &mut GenotypeTable,
    rng: &mut TaskRng,
) -> f64 {
    // Each swap has a memory dependency on the previous one, so the table is filled in a separate
    // loop.
    let (mut local_rng, copy_count) = (rng.clone(), copies.len());
    for index in (1..copy_count).step_by(2) {
        // The bias is below one part in 2³² per copy, and avoids a rejection test.
        let partner_index = index
            + ((u64::from(local_rng.next_u32()) * (copy_count - index) as u64) >> 32) as usize;
        copies.swap(index, partner_index);
    }
    *rng = local_rng;
    let statistic =
        copies.as_chunks().0.iter().map(|&[a, b]| table.add_genotype(a.into(), b.into())).sum();
    table.clear(copies);
    statistic
}

struct GenotypeTable<'a> {
    allele_count: usize,
    counts: Vec<u32>,
    ln_table: &'a [f64],
}

impl<'a> GenotypeTable<'a> {
    fn new(allele_count: usize, ln_table: &'a [f64]) -> Self {
        Self { allele_count, counts: vec![0; allele_count * allele_count], ln_table }
    }

    #[inline]
    fn get_count_mut(&mut self, a: usize, b: usize) -> &mut u32 {
        // Branchless minimum: the comparison is unpredictable.
        let lower = b ^ ((a ^ b) & 0usize.wrapping_sub(usize::from(a < b)));
        &mut self.counts[lower * self.allele_count + (a ^ b ^ lower)]
    }

    /// Adds one individual, and returns the increment of ln(2^homozygotes × Π count!).
    #[inline]
    fn add_genotype(&mut self, a: usize, b: usize) -> f64 {
        let count = self.get_count_mut(a, b);
        *count += 1;
        let factor = (*count as usize) << usize::from(a == b);
        self.ln_table[factor]
    }

    fn clear(&mut self, copies: &[u16]) {
        if self.counts.len() < 8 * copies.len() {
            return self.counts.fill(0);
        }
        copies.as_chunks().0.iter().for_each(|&[a, b]| *self.get_count_mut(a.into(), b.into()) = 0);
    }
}

//! Null alleles and inbreeding cause an excess of homozygotes over Hardy-Weinberg proportions.
//! Uncorrected, fish that are homozygous for the same alleles would form a spurious stock.

use crate::likelihood::GenotypeEntries;
use crate::mixture::alleles::AlleleMap;
use crate::mixture::scores::Scorer;

/// The number of genotypes at which the estimate of F_IS is shrunk by half.
const SHRINKAGE_GENOTYPE_COUNT: f64 = 100.0;

/// Counts the excess fraction of each homozygous genotype as a single gene copy.
pub(crate) struct HomozygoteThinning {
    calls: Vec<Option<GenotypeEntries>>,
    /// F_IS, by the entry of each locus's total.
    excess: Vec<f64>,
    /// For each genotype of the dictionary, the probability that its copies are identical by
    /// descent.
    probabilities: Vec<f64>,
    /// The running sum of `probabilities`, minus the number of copies dropped.
    residuals: Vec<f64>,
}

impl HomozygoteThinning {
    /// Estimates each locus's excess, F_IS, within the baseline's collections.
    pub fn new(scorer: &Scorer, calls: Vec<Option<GenotypeEntries>>) -> Self {
        let Scorer { alleles, counts, reference, .. } = scorer;
        // By the entry of each locus's total: genotypes, observed and expected heterozygotes.
        let mut sums = vec![[0.0; 3]; alleles.layout.entry_count()];
        let baseline_calls = alleles.list_genotype_entries(reference.genotypes);
        for (collection, counts) in reference.collections.iter().zip(counts) {
            for (call, &fish_count) in baseline_calls.iter().zip(&collection.genotype_counts) {
                if let Some(GenotypeEntries { first, second: Some(second), total }) = *call {
                    sums[total as usize][0] += f64::from(fish_count);
                    sums[total as usize][1] += f64::from(fish_count * u32::from(first != second));
                }
            }
            for (span, total) in alleles.layout.iter_loci() {
                let (copies, prior) = (counts[total] - 1.0, 1.0 / span.len() as f64);
                let sum_of_squares: f64 =
                    counts[span].iter().map(|count| (count - prior).powi(2)).sum();
                sums[total][2] +=
                    (copies * copies - sum_of_squares) / (copies - 1.0).max(1.0) / 2.0;
            }
        }
        let excess = Vec::from_iter(sums.iter().map(|&[genotype_count, observed, expected]| {
            let excess = if expected > observed + 1e-9 { 1.0 - observed / expected } else { 0.0 };
            excess * genotype_count / (genotype_count + SHRINKAGE_GENOTYPE_COUNT)
        }));
        let compute_probability = |call: &Option<GenotypeEntries>| {
            let GenotypeEntries { first, total, .. } =
                call.filter(|call| call.second == Some(call.first))?;
            let excess = excess[total as usize];
            // The allele's mean frequency over collections, weighted by that frequency.
            let frequencies =
                counts.iter().map(|counts| counts[first as usize] / counts[total as usize]);
            let frequency =
                frequencies.clone().map(|p| p * p).sum::<f64>() / frequencies.sum::<f64>();
            Some(excess / (excess + (1.0 - excess) * frequency))
        };
        let probabilities =
            calls.iter().map(|call| compute_probability(call).unwrap_or(0.0)).collect();
        Self { residuals: vec![0.0; calls.len()], calls, excess, probabilities }
    }

    pub fn disabled(calls: Vec<Option<GenotypeEntries>>) -> Self {
        let zeros = vec![0.0; calls.len()];
        Self { excess: Vec::new(), probabilities: zeros.clone(), residuals: zeros, calls }
    }

    /// Divides `counts` by 1 + F_IS, the variance inflation from correlated gene copies.
    pub fn deflate_counts(&self, alleles: &AlleleMap, counts: &mut [f64]) {
        for (span, total) in alleles.layout.iter_loci() {
            let inflation = 1.0 + self.excess.get(total).unwrap_or(&0.0);
            span.chain([total]).for_each(|entry| counts[entry] /= inflation);
        }
    }

    /// The entries of the next genotype with this `code`. Copies are dropped at regular intervals,
    /// so the model does not depend on the seed.
    pub fn thin_genotype(&mut self, code: usize) -> Option<GenotypeEntries> {
        let call = self.calls[code]?;
        self.residuals[code] += self.probabilities[code];
        let is_thinned = self.residuals[code] > 0.5;
        self.residuals[code] -= f64::from(u8::from(is_thinned));
        Some(if is_thinned { GenotypeEntries { second: None, ..call } } else { call })
    }
}

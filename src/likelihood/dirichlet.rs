//! The Dirichlet-multinomial predictive: the probability of genotypes given a source's allele
//! counts, with its allele frequencies integrated out (Rannala and Mountain 1997).
//!
//! [`GenotypeEntries::compute_predictive`] is the definition. Three specialised kernels compute the
//! same quantity faster. `tests/predictive.rs` checks each against the definition, and
//! `benches/predictive.ts` times each beside it.
//!
//! | Kernel | Method |
//! |---|---|
//! | [`super::GeneCopies`] | One rescaled product, and one logarithm per sampling unit |
//! | `baps::partition::Partition` | Integer counts index tables of logarithms |
//! | `clusters::Chain` | f32 products for four clusters at once, each total beside its alleles |

use std::ops::Range;

use super::{Table, sum_ln_gamma};

/// Dirichlet parameters (prior weight plus gene copies), in the order of a [`CountLayout`].
pub type Counts = Vec<f64>;

/// The entries of a count vector: every allele in locus order, then one total for each locus.
#[derive(Debug, Clone)]
pub struct CountLayout {
    allele_ranges: Vec<Range<usize>>,
}

impl CountLayout {
    /// `allele_counts` has the number of alleles of each locus.
    pub fn new(allele_counts: impl IntoIterator<Item = usize>) -> Self {
        let mut end = 0;
        let to_range = |allele_count| {
            end += allele_count;
            end - allele_count..end
        };
        Self { allele_ranges: allele_counts.into_iter().map(to_range).collect() }
    }

    /// The number of alleles, which is also the entry of the first total.
    #[inline]
    pub fn allele_count(&self) -> usize {
        self.allele_ranges.last().map_or(0, |range| range.end)
    }

    /// The length of a count vector.
    pub fn entry_count(&self) -> usize {
        self.allele_count() + self.allele_ranges.len()
    }

    /// For each locus, the entries of its alleles and the entry of its total.
    pub fn iter_loci(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        self.allele_ranges.iter().cloned().zip(self.allele_count()..)
    }

    /// Adds a prior weight of 1/A to each of a locus's A allele counts, and sets the totals.
    pub fn add_uniform_prior(&self, counts: &mut [f64]) {
        for (alleles, total) in self.iter_loci() {
            counts[total] = counts[alleles.clone()].iter().sum::<f64>() + 1.0;
            let prior = 1.0 / alleles.len() as f64;
            counts[alleles].iter_mut().for_each(|count| *count += prior);
        }
    }

    /// The log multivariate beta function of `counts`, summed over loci, up to a term that depends
    /// only on the layout. Adding ordered gene copies increases it by their log predictive.
    pub fn compute_ln_beta(&self, counts: &[f64]) -> f64 {
        let (alleles, totals) = counts.split_at(self.allele_count());
        sum_ln_gamma(alleles) - sum_ln_gamma(totals)
    }
}

/// A genotype at one locus, as entries of [`Counts`].
#[derive(Debug, Clone, Copy)]
pub struct GenotypeEntries {
    pub first: u32,
    /// `None` for a single gene copy.
    pub second: Option<u32>,
    pub total: u32,
}

impl GenotypeEntries {
    /// The probability of the unordered genotype. If `is_counted`, `counts` include this genotype,
    /// and it is first left out.
    pub fn compute_predictive(self, counts: &[f64], is_counted: bool) -> f64 {
        let own = f64::from(u8::from(is_counted));
        let (first, total) = (counts[self.first as usize] - own, counts[self.total as usize] - own);
        let Some(second) = self.second else { return first / total };
        let numerator = match second == self.first {
            true => (first - own) * (first - own + 1.0),
            false => 2.0 * first * (counts[second as usize] - own),
        };
        numerator / ((total - own) * (total - own + 1.0))
    }
}

/// The log predictive of one individual, who has at most one of `genotypes` at each locus.
#[cfg(any(feature = "benchmarks", all(test, not(target_arch = "wasm32"))))]
pub fn compute_ln_predictive(
    genotypes: &[GenotypeEntries],
    counts: &[f64],
    is_counted: bool,
) -> f64 {
    genotypes.iter().map(|genotype| genotype.compute_predictive(counts, is_counted).ln()).sum()
}

/// The log predictive of each of `genotypes` (rows) in each of `sources` (columns). `None` has a
/// row of zeros.
pub fn tabulate_ln_predictives(genotypes: &[Option<GenotypeEntries>], sources: &[Counts]) -> Table {
    let mut table = Table::zeros(genotypes.len(), sources.len());
    for (code, genotype) in genotypes.iter().enumerate() {
        let Some(genotype) = genotype else { continue };
        let row = table.row_mut(code);
        row.fill(1.0);
        for (cell, counts) in row.iter_mut().zip(sources) {
            *cell = genotype.compute_predictive(counts, false) as f32 + f32::MIN_POSITIVE;
        }
        table.vectors_mut(code).iter_mut().for_each(|vector| *vector = vector.ln());
    }
    table
}

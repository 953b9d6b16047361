//! Corrects the probability of the pooled counts for rare alleles.
//!
//! An allele's pooled count is approximately a sum of negative binomials, one for each cluster. The
//! score approximates it by a single one of the same mean and variance, which is exact if clusters
//! are of equal size. Otherwise that underestimates the probability of a rare allele, which favours
//! small clusters. The ratio of the two is tabulated by count and interpolated.

use super::drift::compute_ln_rising;
use super::markers::Markers;
use crate::likelihood::Table;

const TABULATED_COUNTS: [usize; 12] = [1, 2, 3, 4, 6, 9, 16, 32, 64, 128, 256, 512];

/// The number of `TABULATED_COUNTS` in the sampler's slopes. The score uses all of them.
const SLOPE_TERM_COUNT: usize = 7;

/// Loci that have about the same number of gene copies.
#[derive(Default)]
struct LocusBin {
    /// The rows of their totals.
    total_rows: Vec<usize>,
    /// +1 for each allele and −1 for each total, divided between the nearest two of
    /// `TABULATED_COUNTS`.
    allele_weights: [f64; TABULATED_COUNTS.len()],
}

pub(super) struct RareAlleleCorrection {
    bins: Vec<LocusBin>,
    member_count: f64,
}

impl RareAlleleCorrection {
    pub fn new(markers: &Markers, counts: &[f32], member_count: usize) -> Self {
        let mut bins = Vec::from_fn(8, |_| LocusBin::default());
        for span in markers.iter_spans().filter(|span| counts[span.start] > 0.0) {
            // The distance below two copies per member.
            let half_octaves =
                2.0 * (2.0 * member_count as f64 / f64::from(counts[span.start])).log2();
            let bin = &mut bins[(half_octaves.round() as usize).min(7)];
            bin.total_rows.push(span.start);
            for row in span.clone().filter(|&row| counts[row] > 0.0) {
                bin.add_allele(counts[row] as usize, if row == span.start { -1.0 } else { 1.0 });
            }
        }
        bins.retain(|bin| !bin.total_rows.is_empty());
        Self { bins, member_count: member_count as f64 }
    }

    /// The correction to add to the log probability of the pooled counts.
    pub fn compute_ln_ratio(&self, counts: &Table, theta: f64) -> f64 {
        self.bins
            .iter()
            .map(|bin| {
                bin.compute_ln_ratio(&bin.compute_mean_sizes(counts), theta, TABULATED_COUNTS.len())
            })
            .sum()
    }

    /// The change in [`Self::compute_ln_ratio`] per additional member, for each of `k` clusters.
    pub fn compute_slopes(&self, counts: &Table, k: usize, theta: f64) -> Vec<f32> {
        let mut slopes = vec![0.0; k];
        for bin in &self.bins {
            let mut sizes = bin.compute_mean_sizes(counts);
            let copies_per_member = sizes.iter().sum::<f64>() / self.member_count;
            for (cluster, slope) in slopes.iter_mut().enumerate() {
                let size = sizes[cluster];
                let bounds = [(size - copies_per_member).max(0.0), size + copies_per_member];
                let [below, above] = bounds.map(|bound| {
                    sizes[cluster] = bound;
                    bin.compute_ln_ratio(&sizes, theta, SLOPE_TERM_COUNT)
                });
                sizes[cluster] = size;
                *slope += ((above - below) * copies_per_member / (bounds[1] - bounds[0])) as f32;
            }
        }
        slopes
    }
}

impl LocusBin {
    fn add_allele(&mut self, count: usize, sign: f64) {
        let lower_index = TABULATED_COUNTS.partition_point(|&tabulated| tabulated <= count) - 1;
        let (count, low) = (count as f64, TABULATED_COUNTS[lower_index] as f64);
        match TABULATED_COUNTS.get(lower_index + 1) {
            Some(&high) => {
                let fraction = (count - low) / (high as f64 - low);
                self.allele_weights[lower_index] += sign * (1.0 - fraction);
                self.allele_weights[lower_index + 1] += sign * fraction;
            }
            // The log ratio decays as 1 / count.
            None => self.allele_weights[lower_index] += sign * low / count,
        }
    }

    /// Each cluster's mean gene copies.
    fn compute_mean_sizes(&self, counts: &Table) -> Vec<f64> {
        let mut sizes = vec![0.0; counts.width()];
        for &row in &self.total_rows {
            sizes.iter_mut().zip(counts.row(row)).for_each(|(size, &n)| *size += f64::from(n));
        }
        sizes.into_iter().map(|size| size / self.total_rows.len() as f64).collect()
    }

    fn compute_ln_ratio(&self, sizes: &[f64], theta: f64, term_count: usize) -> f64 {
        let iter_nonempty_sizes = || sizes.iter().filter(|&&size| size > 0.0);
        if iter_nonempty_sizes().count() < 2 {
            return 0.0;
        }
        let total: f64 = sizes.iter().sum();
        let weighted_mean_size = sizes.iter().map(|size| size * size).sum::<f64>() / total;
        let ln_zero_probability: f64 =
            iter_nonempty_sizes().map(|size| -(size / theta).ln_1p()).sum();
        let (ln_odds, ln_matched_zero_probability) =
            (-(theta / weighted_mean_size).ln_1p(), -(weighted_mean_size / theta).ln_1p());
        let mut terms =
            Vec::from_iter(iter_nonempty_sizes().map(|size| (size / (theta + size), 0.0)));
        let mut compute_term = |count: usize| {
            // The coefficient of xⁿ in Π (1 − qx)^−shape, by Panjer's recursion.
            let (copies, shape) = (count as f64, theta * count as f64 / total);
            terms.iter_mut().for_each(|(_, sum)| *sum = 0.0);
            let coefficient = (1..=count).fold(1.0, |previous, n| {
                let sums = terms.iter_mut().map(|(q, sum)| {
                    *sum = *q * (*sum + previous);
                    *sum
                });
                shape / n as f64 * sums.sum::<f64>()
            });
            let matched_shape = shape * total / weighted_mean_size;
            let ln_matched = compute_ln_rising(matched_shape, copies)
                - compute_ln_rising(1.0, copies)
                + copies * ln_odds;
            coefficient.ln() + shape * ln_zero_probability
                - ln_matched
                - matched_shape * ln_matched_zero_probability
        };
        let weighted_counts = TABULATED_COUNTS
            .iter()
            .zip(self.allele_weights)
            .take(term_count)
            .filter(|(_, n)| *n != 0.0);
        weighted_counts.map(|(&count, weight)| weight * compute_term(count)).sum()
    }
}

//! Numerical building blocks of genotype likelihoods.
//!
//! - [`CountLayout`] and [`GenotypeEntries`] define the Dirichlet-multinomial predictive of BAPS,
//!   the cluster sampler and the mixture models. FLOCK uses plain allele frequencies instead.
//! - [`Table`] sums f32 rows with SIMD. FLOCK, BAPS, the mixture scores and PCA use it; the
//!   cluster sampler uses it only for storage.
//! - [`sum_ln_gamma`] and [`LnRisingSum`] sum ln Γ terms for marginal likelihoods.

mod copies;
mod dirichlet;
mod gamma;
mod table;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use copies::GeneCopies;
#[cfg(any(feature = "benchmarks", all(test, not(target_arch = "wasm32"))))]
pub use dirichlet::compute_ln_predictive;
pub use dirichlet::{CountLayout, Counts, GenotypeEntries, tabulate_ln_predictives};
pub use gamma::{LnRisingSum, sum_ln_gamma};
pub use table::{
    BLOCK_ROWS, LANES, RowIndexes, STRIP_COLUMNS, Table, compute_rounding_bound, pad_to_lanes,
};

/// Converts `ln_weights` to probabilities, without underflow.
pub fn compute_softmax(ln_weights: &[f64]) -> Vec<f64> {
    let max = ln_weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut weights: Vec<f64> = ln_weights.iter().map(|weight| (weight - max).exp()).collect();
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// The index of the largest score; the lowest such index in a tie.
pub fn find_max_index(scores: &[f64]) -> usize {
    (1..scores.len()).fold(0, |best, index| if scores[index] > scores[best] { index } else { best })
}

/// The largest and second largest of `scores`; −∞ where there are too few.
pub fn find_top_two(scores: impl Iterator<Item = f64>) -> [f64; 2] {
    scores.fold([f64::NEG_INFINITY; 2], |[best, second], score| {
        if score > best {
            [score, best]
        } else {
            [best, if score > second { score } else { second }]
        }
    })
}

/// Sums the lanes in a fixed order. The order of `reduce_add` depends on the processor.
#[inline]
pub fn sum_lanes(vector: wide::f32x4) -> f32 {
    let [a, b, c, d] = vector.to_array();
    (a + c) + (b + d)
}

//! Categorical sampling.
//!
//! [`sample_weighted`] is the definition. The others serve inner loops that already hold their
//! weights in another form. Each consumes one random number, but they round differently, so
//! replacing one with another changes the results of a seed. `tests.rs` checks each
//! against the definition, and `benches/predictive.ts` times each beside it.
//!
//! For many draws from one fixed distribution outside an inner loop, use rand's `WeightedIndex`.

mod product;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use rand::{Rng, RngExt};

pub use product::ProductSampler;

use crate::random::TaskRng;

/// An index with probability proportional to its weight. `total` is the sum of `weights`. Rounding
/// error goes to the last positive weight.
pub fn sample_weighted(weights: impl Iterator<Item = f64>, total: f64, rng: &mut TaskRng) -> usize {
    let (mut remainder, mut last) = (total * rng.random::<f64>(), 0);
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        (remainder, last) = (remainder - weight, index);
        if remainder < 0.0 {
            break;
        }
    }
    last
}

/// Samples from the running sums of the weights. `None` if they are all zero.
#[inline]
pub fn sample_cumulative(running_sums: &[f64], rng: &mut TaskRng) -> Option<usize> {
    let point = rng.random::<f64>() * running_sums.last()?;
    running_sums.iter().position(|&sum| sum > point)
}

/// Samples from `probabilities` that sum to 1, without data-dependent branches. Rounding error
/// goes to the last probability above 1e-6.
#[inline]
pub fn sample_normalised(probabilities: &[f32], rng: &mut TaskRng) -> usize {
    let mut remainder: f32 = rng.random();
    let is_passed = probabilities.iter().map(|probability| {
        remainder -= probability;
        usize::from(remainder >= 0.0)
    });
    match is_passed.sum() {
        index if index < probabilities.len() => index,
        _ => probabilities.iter().rposition(|&p| p > 1e-6).unwrap_or(0),
    }
}

/// The running sums of all `probabilities` but the last, scaled to 2³².
pub fn compute_thresholds(probabilities: &[f64]) -> impl Iterator<Item = u32> {
    probabilities[..probabilities.len() - 1].iter().scan(0.0, |total, probability| {
        *total += probability;
        Some((*total * (1_u64 << 32) as f64) as u32)
    })
}

/// Samples from the result of [`compute_thresholds`], with integer comparisons only.
#[inline]
pub fn sample_thresholds(thresholds: &[u32], rng: &mut TaskRng) -> usize {
    let point = rng.next_u32();
    thresholds.iter().map(|&threshold| u32::from(threshold <= point)).sum::<u32>() as usize
}

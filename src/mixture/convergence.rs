//! Split R-hat and effective sample size (Gelman et al. 2013, sections 11.4 and 11.5).

use super::draws::{ChainDraws, ShareSeries, compute_mean, compute_variance};
use super::reference::ReportingGroups;

const MAX_R_HAT: f64 = 1.05;
const MIN_EFFECTIVE_SIZE: f64 = 400.0;

/// Convergence is required only of shares with a mean above this.
pub(super) const MIN_MONITORED_SHARE: f64 = 0.01;

/// A smaller variance is rounding error, as in the share of a baseline's only group.
const MIN_VARIANCE: f64 = 1e-12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Convergence {
    pub r_hat: f64,
    pub effective_size: f64,
}

impl Convergence {
    /// `draws` holds `chain_count` concatenated chains of equal length.
    pub fn from_draws(draws: &[f64], chain_count: usize) -> Self {
        let half_length = draws.len() / chain_count / 2;
        let halves = Vec::from_iter(
            (draws.chunks(draws.len() / chain_count))
                .flat_map(|chain| [&chain[..half_length], &chain[chain.len() - half_length..]]),
        );
        let means = Vec::from_iter(halves.iter().map(|half| compute_mean(half)));
        let within_variance =
            compute_mean(&Vec::from_iter(halves.iter().map(|half| compute_variance(half))));
        let pooled_variance = within_variance * (half_length - 1) as f64 / half_length as f64
            + compute_variance(&means);
        let draw_count = (halves.len() * half_length) as f64;
        if pooled_variance < MIN_VARIANCE {
            return Self { r_hat: 1.0, effective_size: draw_count };
        }
        let centred = Vec::from_iter(
            (halves.iter().zip(&means))
                .map(|(half, mean)| Vec::from_iter(half.iter().map(|draw| draw - mean))),
        );
        let compute_autocorrelation = |lag: usize| {
            let products: f64 =
                centred.iter().map(|half| compute_dot_product(half, &half[lag..])).sum();
            if lag == 0 {
                1.0
            } else {
                1.0 - (within_variance - products / draw_count) / pooled_variance
            }
        };
        // Geyer's (1992) initial monotone sequence.
        let (mut autocorrelation_time, mut pair_sum) = (-1.0, f64::INFINITY);
        for lag in (0..half_length - 1).step_by(2) {
            pair_sum =
                pair_sum.min(compute_autocorrelation(lag) + compute_autocorrelation(lag + 1));
            if pair_sum <= 0.0 {
                break;
            }
            autocorrelation_time += 2.0 * pair_sum;
        }
        let r_hat = (pooled_variance / within_variance.max(MIN_VARIANCE * MIN_VARIANCE)).sqrt();
        Self { r_hat, effective_size: draw_count / autocorrelation_time.max(1.0) }
    }

    /// The maximum R-hat and minimum effective size over the group shares and the unknown share
    /// with a mean above [`MIN_MONITORED_SHARE`].
    pub(super) fn find_worst(chains: &[&ChainDraws], groups: &ReportingGroups) -> Self {
        let mut series = ShareSeries::from_groups(chains, groups);
        series.push(ShareSeries::from_unknown(chains, |_| true));
        let initial = Self { r_hat: 1.0, effective_size: series[0].shares.len() as f64 };
        (series.iter().filter(|series| series.compute_mean() > MIN_MONITORED_SHARE))
            .map(|series| Self::from_draws(&series.shares, chains.len()))
            .fold(initial, |worst, next| Self {
                r_hat: worst.r_hat.max(next.r_hat),
                effective_size: worst.effective_size.min(next.effective_size),
            })
    }

    pub fn is_converged(self) -> bool {
        self.r_hat < MAX_R_HAT && self.effective_size > MIN_EFFECTIVE_SIZE
    }

    /// The estimated further sweeps needed, as a fraction of the current chain length.
    pub(super) fn estimate_extension(self) -> f64 {
        MIN_EFFECTIVE_SIZE / self.effective_size - 1.0
    }
}

/// The dot product over the length of `short`, in four independent accumulators.
fn compute_dot_product(long: &[f64], short: &[f64]) -> f64 {
    let mut sums = [0.0; 4];
    let (chunks, remainder) = short.as_chunks::<4>();
    for (a, b) in long.as_chunks::<4>().0.iter().zip(chunks) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.into_iter()
        .chain(remainder.iter().zip(&long[4 * chunks.len()..]).map(|(a, b)| a * b))
        .sum()
}

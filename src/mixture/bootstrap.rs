//! The parametric bootstrap of rubias (Moran and Anderson 2019). The bias is the conditional
//! model's mean error over mixtures resampled from the baseline at the estimated shares.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::conditional::ScaledLikelihoods;
use super::reference::ReportingGroups;
use super::scores::Scorer;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::{Task, create_rng};

/// A replicate's chain can be short: its Monte Carlo error is small relative to the resampling
/// error, and is averaged over the replicates.
const REPLICATE_SWEEP_COUNT: usize = 400;

pub(super) struct Bootstrap<'a> {
    pub scorer: &'a Scorer<'a>,
    pub prior: &'a [f64],
    /// The estimated share of each collection. The sum is 1 minus the unknown share.
    pub shares: &'a [f64],
    /// The size of each unit, and whether its origin is known.
    pub units: Vec<(usize, bool)>,
}

impl Bootstrap<'_> {
    /// Each collection's mean estimate minus its share. Completes one step of `progress` per
    /// replicate.
    pub fn estimate_bias(
        &self,
        replicate_count: usize,
        seed: u32,
        progress: &Progress,
    ) -> Result<Vec<f64>> {
        let collections = &self.scorer.reference.collections;
        let baseline_share: f64 = self.shares.iter().sum();
        let origins = WeightedIndex::new(self.shares.iter().map(|share| share + 1e-12))
            .expect("shares are finite");
        let scores = self.scorer.score_leave_one_out();
        let run_replicate = |index| {
            let mut rng = create_rng(seed, Task::MixtureBootstrap { replicate: index });
            let (mut prior, mut units) = (self.prior.to_vec(), Vec::new());
            for &(size, is_known) in &self.units {
                let origin = rng.sample(&origins);
                if is_known {
                    prior[origin] += 1.0;
                } else if rng.random::<f64>() < baseline_share {
                    let fish = collections[origin].members.choose_iter(&mut rng);
                    units.push(
                        fish.expect("every collection has a member")
                            .take(size)
                            .map(|fish| fish.0)
                            .collect(),
                    );
                }
            }
            let likelihoods = ScaledLikelihoods::new(&scores.sum_rows(&units));
            let rows = Vec::from_iter(0..units.len());
            let means =
                likelihoods.estimate_mean_shares(&rows, &prior, REPLICATE_SWEEP_COUNT, &mut rng);
            progress.complete_step().map(|()| means)
        };
        let means: Vec<_> =
            (0..replicate_count).into_par_iter().map(run_replicate).collect::<Result<_>>()?;
        let compute_mean = |collection: usize| {
            means.iter().map(|means| means[collection]).sum::<f64>() / replicate_count as f64
        };
        Ok(self
            .shares
            .iter()
            .enumerate()
            .map(|(collection, share)| baseline_share * compute_mean(collection) - share)
            .collect())
    }
}

/// The groups' `shares` minus their `bias`, clamped at zero and rescaled to the original sum.
pub(super) fn correct_bias(shares: &[f64], bias: &[f64], groups: &ReportingGroups) -> Vec<f64> {
    let bias = groups.sum_by_group(bias.iter().copied());
    let corrected =
        Vec::from_iter(shares.iter().zip(bias).map(|(share, bias)| (share - bias).max(0.0)));
    let scale = shares.iter().sum::<f64>() / corrected.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    corrected.iter().map(|share| share * scale).collect()
}

//! Estimation error in simulated mixtures of many groups.

use serde::Serialize;
use tsify::Tsify;

use super::compute_mean;
use super::trials::{SAMPLE_SIZES, TrialEstimate, Trials};
use crate::error::Result;
use crate::mixture::CHAIN_PROGRESS_STEPS;
use crate::random::{BaselineTest, TaskRng};

const SWEPT_SHARES: [f64; 12] = [0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];

/// No credible interval includes exactly 0 or 1, so those true shares are covered within this
/// tolerance.
const BOUNDARY_TOLERANCE: f64 = 0.005;

/// Errors of estimated shares, from 0 to 1. They include the error of sampling the catch.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EstimateErrors {
    /// The mean of the estimate minus the true share.
    pub bias: f64,
    pub rmse: f64,
    /// The 90th percentile of the absolute errors.
    pub error_90: f64,
    /// The fraction of credible intervals that contain the true share.
    pub coverage: f64,
    pub interval_width: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct MixtureErrors {
    /// Over all groups.
    pub overall: EstimateErrors,
    pub groups: Vec<EstimateErrors>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct SimulatedMixtures {
    pub errors: MixtureErrors,
    /// For each group, its estimate in each mixture.
    pub estimates: Vec<Vec<TrialEstimate>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct SampleSizePoint {
    /// The number of fish in each mixture.
    pub size: usize,
    pub errors: MixtureErrors,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct GroupSweep {
    /// Over all shares.
    pub errors: EstimateErrors,
    /// From 1% to 100%.
    pub points: Vec<SweepPoint>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct SweepPoint {
    pub truth: f64,
    /// The mean of the replicates' estimates.
    pub mean: f64,
    pub replicates: Vec<TrialEstimate>,
}

impl Trials<'_> {
    pub fn run_mixture_simulations(&self) -> Result<SimulatedMixtures> {
        Ok(self.simulate_at_sizes(BaselineTest::Mixtures, &[self.settings.mixture_size])?.remove(0))
    }

    pub fn run_sample_size_tests(&self) -> Result<Vec<SampleSizePoint>> {
        let simulations = self.simulate_at_sizes(BaselineTest::SampleSizes, &SAMPLE_SIZES)?;
        let build_point =
            |(size, SimulatedMixtures { errors, .. })| SampleSizePoint { size, errors };
        Ok(SAMPLE_SIZES.into_iter().zip(simulations).map(build_point).collect())
    }

    fn simulate_at_sizes(
        &self,
        test: BaselineTest,
        sizes: &[usize],
    ) -> Result<Vec<SimulatedMixtures>> {
        let run_trial = |case: usize, rng: &mut TaskRng| {
            let shares = self.sample_group_shares(rng);
            let series = self.simulate_mixture(&shares, sizes[case], rng)?;
            Ok(Vec::from_iter(
                series
                    .iter()
                    .zip(shares)
                    .map(|(series, truth)| self.summarise_share(series, truth)),
            ))
        };
        let summarise_case = |mixtures: Vec<Vec<TrialEstimate>>| {
            let list_group_estimates =
                |group| Vec::from_iter(mixtures.iter().map(|mixture| mixture[group]));
            let estimates = Vec::from_fn(self.count_groups(), list_group_estimates);
            let groups = estimates.iter().map(|group| EstimateErrors::new(group)).collect();
            let overall = EstimateErrors::new(&estimates.concat());
            SimulatedMixtures { errors: MixtureErrors { overall, groups }, estimates }
        };
        let cases = self.run_replicates(
            test,
            CHAIN_PROGRESS_STEPS,
            [sizes.len(), self.settings.replicates],
            run_trial,
        )?;
        Ok(cases.into_iter().map(summarise_case).collect())
    }

    pub fn run_share_sweeps(&self) -> Result<Vec<GroupSweep>> {
        let point_count = SWEPT_SHARES.len();
        let run_trial = |case: usize, rng: &mut TaskRng| {
            let (group, share) = (case / point_count, SWEPT_SHARES[case % point_count]);
            let shares = self.sample_shares_with_fixed(group, share, rng);
            Ok(self.summarise_share(
                &self.simulate_mixture(&shares, self.settings.mixture_size, rng)?[group],
                share,
            ))
        };
        let build_point = |replicates: &Vec<TrialEstimate>| SweepPoint {
            truth: replicates[0].truth,
            mean: compute_mean(replicates.iter().map(|estimate| estimate.mean)),
            replicates: replicates.clone(),
        };
        let counts = [self.count_groups() * point_count, self.settings.sweep_replicates];
        let cases =
            self.run_replicates(BaselineTest::Sweep, CHAIN_PROGRESS_STEPS, counts, run_trial)?;
        let build_sweep = |group: &[Vec<TrialEstimate>]| GroupSweep {
            errors: EstimateErrors::new(&group.concat()),
            points: group.iter().map(build_point).collect(),
        };
        Ok(cases.chunks(point_count).map(build_sweep).collect())
    }
}

impl EstimateErrors {
    fn new(estimates: &[TrialEstimate]) -> Self {
        let errors = estimates.iter().map(|estimate| estimate.mean - estimate.truth);
        let mut absolute_errors = Vec::from_iter(errors.clone().map(f64::abs));
        absolute_errors.sort_by(f64::total_cmp);
        let score_coverage = |&TrialEstimate { truth, lower, upper, .. }: &TrialEstimate| {
            let tolerance = if truth == 0.0 || truth == 1.0 { BOUNDARY_TOLERANCE } else { 0.0 };
            f64::from(u8::from((lower - tolerance..=upper + tolerance).contains(&truth)))
        };
        Self {
            bias: compute_mean(errors),
            rmse: compute_mean(absolute_errors.iter().map(|error| error * error)).sqrt(),
            error_90: absolute_errors[(9 * absolute_errors.len()).div_ceil(10) - 1],
            coverage: compute_mean(estimates.iter().map(score_coverage)),
            interval_width: compute_mean(
                estimates.iter().map(|estimate| estimate.upper - estimate.lower),
            ),
        }
    }
}

//! Removes each group from the baseline, and tests its detection in a mixture of held-out fish.

use rand::RngExt;
use serde::Serialize;
use tsify::Tsify;

use super::compute_mean;
use super::trials::{Trials, sample_individuals};
use super::verdict::GroupAllocation;
use crate::error::Result;
use crate::mixture::{CHAIN_PROGRESS_STEPS, FishOrigin, analyse_hold_out};
use crate::random::{BaselineTest, TaskRng};

/// A group is detected if the mean P(unknown) of its fish exceeds this.
const DETECTION_THRESHOLD: f64 = 0.5;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UnknownStockTest {
    pub groups: Vec<MissingGroup>,
    /// The mean unknown share in control mixtures, from which no group is missing.
    pub false_share: f64,
}

/// Means over the mixtures in which one group is missing from the baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MissingGroup {
    /// Whether `recognised` exceeds 0.5.
    #[serde(rename = "isNoticed")]
    pub is_detected: bool,
    /// The mean P(unknown) of the group's fish.
    #[serde(rename = "recognised")]
    pub detection_rate: f64,
    /// The probability that the mixture contains an unknown stock.
    pub probability: f64,
    /// The group's true share of the mixture.
    pub truth: f64,
    /// The estimated unknown share.
    pub estimate: f64,
    /// The groups to which its fish are allocated in a closed analysis, by descending share.
    #[serde(rename = "absorbedBy")]
    pub misallocated_to: Vec<GroupAllocation>,
}

struct Replicate {
    detection_rate: f64,
    probability: f64,
    truth: f64,
    estimate: f64,
    allocation: Vec<f64>,
}

impl Trials<'_> {
    pub fn run_unknown_stock_test(&self) -> Result<UnknownStockTest> {
        // The last case is the control, which removes no group.
        let counts = [self.count_groups() + 1, self.settings.unknown_replicates];
        let cases = self.run_replicates(
            BaselineTest::UnknownStock,
            2 * CHAIN_PROGRESS_STEPS,
            counts,
            |group, rng| self.run_missing_group_trial(group, rng),
        )?;
        let summarise_group = |replicates: &Vec<Replicate>| {
            let compute_field_mean =
                |value: &dyn Fn(&Replicate) -> f64| compute_mean(replicates.iter().map(value));
            let detection_rate = compute_field_mean(&|replicate| replicate.detection_rate);
            let allocation = (0..self.count_groups())
                .map(|group| compute_field_mean(&|replicate| replicate.allocation[group]));
            MissingGroup {
                is_detected: detection_rate > DETECTION_THRESHOLD,
                detection_rate,
                probability: compute_field_mean(&|replicate| replicate.probability),
                truth: compute_field_mean(&|replicate| replicate.truth),
                estimate: compute_field_mean(&|replicate| replicate.estimate),
                misallocated_to: GroupAllocation::select_largest(allocation.enumerate()),
            }
        };
        let mut groups = Vec::from_iter(cases.iter().map(summarise_group));
        let false_share = groups.pop().expect("the control case is last").estimate;
        Ok(UnknownStockTest { groups, false_share })
    }

    fn run_missing_group_trial(&self, group: usize, rng: &mut TaskRng) -> Result<Replicate> {
        let size = self.settings.mixture_size;
        let missing = Vec::from_iter(self.iter_collections(group).flatten().copied());
        let missing_count = (self.settings.unknown_share * size as f64).round().max(1.0) as usize;
        let missing_fish = sample_individuals(missing.clone(), missing_count, rng);
        let others = (0..self.count_groups()).filter(|&other| other != group);
        let candidates = others
            .flat_map(|other| self.split_collections(other, rng).into_iter().take(1).flatten());
        let other_fish = sample_individuals(candidates.collect(), size - missing_fish.len(), rng);
        let mut replicate = Replicate {
            detection_rate: 0.0,
            probability: 0.0,
            truth: 0.0,
            estimate: 0.0,
            allocation: vec![0.0; self.count_groups()],
        };
        let fish = [&missing_fish[..], &other_fish].concat();
        if fish.is_empty() {
            return Ok(replicate);
        }
        let reference = self.build_reference_without(missing.into_iter().chain(other_fish))?;
        let closed = self.settings.create_conditional_settings();
        let open = self.settings.create_open_settings();
        let (open, closed) = (
            analyse_hold_out(&reference, &fish, &open, rng.random(), self.progress)?,
            analyse_hold_out(&reference, &fish, &closed, rng.random(), self.progress)?,
        );

        let is_from_missing_group = |fish: &&FishOrigin| missing_fish.contains(&fish.individual);
        for origin in closed.fish.iter().filter(is_from_missing_group).flat_map(|fish| &fish.groups)
        {
            // `origin.index` skips the missing group.
            let index = origin.index + usize::from(origin.index >= group);
            replicate.allocation[index] += origin.probability / missing_fish.len() as f64;
        }
        Ok(Replicate {
            detection_rate: compute_mean(
                open.fish.iter().filter(is_from_missing_group).map(|fish| fish.unknown),
            ),
            probability: open.unknown.probability,
            truth: missing_fish.len() as f64 / fish.len() as f64,
            estimate: open.unknown.mean,
            ..replicate
        })
    }
}

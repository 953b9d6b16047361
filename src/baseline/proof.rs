//! Single-group mixtures: 100% simulations, and hold-out proof tests.

use serde::Serialize;
use tsify::Tsify;

use super::compute_mean;
use super::trials::{TrialEstimate, Trials, sample_individuals};
use crate::error::Result;
use crate::mixture::{CHAIN_PROGRESS_STEPS, ScaledLikelihoods, Scorer, ShareSeries};
use crate::random::{BaselineTest, TaskRng};

/// The prior has the weight of one fish, so it would take over 4% of a smaller proof test.
const MIN_HELD_OUT: usize = 20;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct PureTest {
    /// The number of fish in each mixture.
    pub size: usize,
    /// The tested group's estimated share in each mixture.
    pub replicates: Vec<TrialEstimate>,
    /// The mean of `replicates`.
    pub correct: f64,
    /// The mean share allocated to each group.
    pub allocation: Vec<f64>,
}

struct Replicate {
    size: usize,
    estimate: TrialEstimate,
    means: Vec<f64>,
}

impl Trials<'_> {
    pub fn run_pure_simulations(&self) -> Result<Vec<PureTest>> {
        let size = self.settings.mixture_size;
        let run_trial = |group, rng: &mut TaskRng| {
            let series =
                self.simulate_mixture(&self.sample_shares_with_fixed(group, 1.0, rng), size, rng)?;
            Ok(self.build_replicate(group, size, &series))
        };
        let counts = [self.count_groups(), self.settings.pure_replicates];
        let groups =
            self.run_replicates(BaselineTest::Pure, CHAIN_PROGRESS_STEPS, counts, run_trial)?;
        Ok(groups.into_iter().map(PureTest::new).collect())
    }

    /// Holds out at most half of each collection. A group with too few fish has no test.
    pub fn run_proof_tests(&self) -> Result<Vec<Option<PureTest>>> {
        let run_trial = |group, rng: &mut TaskRng| {
            let [candidates, _] = self.split_collections(group, rng);
            if candidates.len() < MIN_HELD_OUT {
                return (0..CHAIN_PROGRESS_STEPS)
                    .try_for_each(|_| self.progress.complete_step())
                    .map(|()| None);
            }
            let fish = sample_individuals(candidates, self.settings.mixture_size, rng);
            let reference = self.build_reference_without(fish.iter().copied())?;
            let scorer = Scorer::for_mixture(&reference, reference.genotypes, &fish);
            let likelihoods =
                ScaledLikelihoods::new(&scorer.score_individuals(reference.genotypes, &fish));
            let series =
                self.sample_posterior(&likelihoods, &Vec::from_iter(0..fish.len()), rng)?;
            Ok(Some(self.build_replicate(group, fish.len(), &series)))
        };
        let counts = [self.count_groups(), self.settings.proof_replicates];
        let groups =
            self.run_replicates(BaselineTest::Proof, CHAIN_PROGRESS_STEPS, counts, run_trial)?;
        Ok(groups
            .into_iter()
            .map(|replicates| Option::from_iter(replicates).map(PureTest::new))
            .collect())
    }

    fn build_replicate(&self, group: usize, size: usize, series: &[ShareSeries]) -> Replicate {
        let means = series.iter().map(ShareSeries::compute_mean).collect();
        Replicate { size, estimate: self.summarise_share(&series[group], 1.0), means }
    }
}

impl PureTest {
    fn new(replicates: Vec<Replicate>) -> Self {
        let compute_group_mean =
            |group: usize| compute_mean(replicates.iter().map(|replicate| replicate.means[group]));
        Self {
            size: replicates[0].size,
            replicates: replicates.iter().map(|replicate| replicate.estimate).collect(),
            correct: compute_mean(replicates.iter().map(|replicate| replicate.estimate.mean)),
            allocation: (0..replicates[0].means.len()).map(compute_group_mean).collect(),
        }
    }
}

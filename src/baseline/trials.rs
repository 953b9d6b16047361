//! Test mixtures, sampled from the baseline's fish and estimated under the conditional model.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_distr::Gamma;

use serde::Serialize;
use tsify::Tsify;

use super::settings::EvaluateSettings;
use crate::error::Result;
use crate::genotypes::Grouping;
use crate::index::IndividualIndex;
use crate::memory::MemoryBudget;
use crate::mixture::{
    LogLikelihoods, Reference, ScaledLikelihoods, ShareEstimate, ShareSeries, StratumDraws,
};
use crate::progress::Progress;
use crate::random::{BaselineTest, Task, TaskRng, create_rng};

/// The Dirichlet parameter of random shares, among groups and within them, as in rubias.
const DIRICHLET_CONCENTRATION: f64 = 1.5;
/// The mixture sizes of [`BaselineTest::SampleSizes`], ascending.
pub(super) const SAMPLE_SIZES: [usize; 6] = [25, 50, 100, 200, 400, 800];

/// A share's posterior mean and credible interval in one test mixture.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct TrialEstimate {
    /// The share of the stock from which the mixture's fish were drawn.
    pub truth: f64,
    pub mean: f64,
    pub lower: f64,
    pub upper: f64,
}

/// The state that all tests of one baseline share.
pub(super) struct Trials<'a> {
    pub reference: &'a Reference<'a>,
    pub settings: &'a EvaluateSettings,
    pub progress: &'a Progress<'a>,
    pub seed: u32,
    pub budget: MemoryBudget,
    /// The typed fish of each collection.
    typed_members: Vec<Vec<IndividualIndex>>,
    leave_one_out_likelihoods: ScaledLikelihoods,
    prior: Vec<f64>,
    expected_shares: Option<Vec<f64>>,
}

impl<'a> Trials<'a> {
    pub fn new(
        reference: &'a Reference<'a>,
        scores: &LogLikelihoods,
        settings: &'a EvaluateSettings,
        seed: u32,
        budget: MemoryBudget,
        progress: &'a Progress<'a>,
    ) -> Result<Self> {
        let is_typed = |fish: &IndividualIndex| reference.genotypes.is_typed(*fish);
        Ok(Self {
            typed_members: (reference.collections.iter())
                .map(|collection| collection.members.iter().copied().filter(is_typed).collect())
                .collect(),
            leave_one_out_likelihoods: ScaledLikelihoods::new(scores),
            prior: settings.create_conditional_settings().compute_prior(reference)?,
            expected_shares: settings.compute_expected_shares(&reference.groups)?,
            reference,
            settings,
            progress,
            seed,
            budget,
        })
    }

    pub fn count_groups(&self) -> usize {
        self.reference.groups.names.len()
    }

    /// The typed fish of each collection of a group.
    pub fn iter_collections(&self, group: usize) -> impl Iterator<Item = &Vec<IndividualIndex>> {
        let collections = self.typed_members.iter().zip(&self.reference.groups.group_of);
        collections.filter(move |&(_, &other)| other == group).map(|(fish, _)| fish)
    }

    /// Runs the replicates of each case in parallel. Each has its own random stream, and completes
    /// `step_count` steps of progress.
    pub fn run_replicates<T: Send>(
        &self,
        test: BaselineTest,
        step_count: usize,
        [case_count, replicate_count]: [usize; 2],
        run_trial: impl Fn(usize, &mut TaskRng) -> Result<T> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        self.progress.begin_stage(
            get_stage_label(test),
            (case_count * replicate_count).saturating_mul(step_count),
        );
        let tasks = Vec::from_fn(case_count * replicate_count, |index| {
            [index / replicate_count, index % replicate_count]
        });
        let run_task = |&[case, replicate]: &[usize; 2]| {
            self.progress.check_cancelled()?;
            run_trial(
                case,
                &mut create_rng(self.seed, Task::BaselineTrial { test, case, replicate }),
            )
        };
        let trial_bytes = self.estimate_trial_bytes(test);
        let fix = "Use smaller test mixtures, or fewer loci.";
        let mut results =
            self.budget.map_in_batches(&tasks, |_| trial_bytes, fix, run_task).into_iter();
        (0..case_count).map(|_| results.by_ref().take(replicate_count).collect()).collect()
    }

    /// The working memory of one replicate of `test`.
    fn estimate_trial_bytes(&self, test: BaselineTest) -> f64 {
        let Reference { genotypes, collections, .. } = self.reference;
        let (size, settings) =
            (self.settings.mixture_size, self.settings.create_conditional_settings());
        let estimate_draw_bytes = |size, settings| {
            ScaledLikelihoods::estimate_draw_bytes(size, collections.len(), settings)
        };
        let estimate_hold_out_bytes = |settings| {
            Reference::estimate_bytes(genotypes, collections.len())
                + StratumDraws::estimate_working_bytes(self.reference, genotypes, size, settings)
                + estimate_draw_bytes(0, settings)
        };
        let open_settings = self.settings.create_open_settings();
        match test {
            BaselineTest::Pure | BaselineTest::Mixtures | BaselineTest::Sweep => {
                estimate_draw_bytes(size, &settings)
            }
            BaselineTest::SampleSizes => {
                estimate_draw_bytes(SAMPLE_SIZES[SAMPLE_SIZES.len() - 1], &settings)
            }
            BaselineTest::Proof => estimate_hold_out_bytes(&settings),
            BaselineTest::UnknownStock => estimate_hold_out_bytes(&open_settings),
        }
    }

    /// The expected shares of the groups if any are set, and otherwise random shares.
    pub fn sample_group_shares(&self, rng: &mut TaskRng) -> Vec<f64> {
        self.expected_shares
            .clone()
            .unwrap_or_else(|| normalise_weights(sample_gamma_weights(self.count_groups(), rng)))
    }

    /// `share` for `group`, and random shares of the remainder for the other groups.
    pub fn sample_shares_with_fixed(
        &self,
        group: usize,
        share: f64,
        rng: &mut TaskRng,
    ) -> Vec<f64> {
        let others = normalise_weights(sample_gamma_weights(self.count_groups() - 1, rng));
        let mut shares = Vec::from_iter(others.iter().map(|other| other * (1.0 - share)));
        shares.insert(group, share);
        shares
    }

    /// Draws of each group's share, in a mixture of real fish drawn with replacement, each scored
    /// with itself left out (Anderson, Waples and Kalinowski 2008).
    pub fn simulate_mixture(
        &self,
        shares: &[f64],
        size: usize,
        rng: &mut TaskRng,
    ) -> Result<Vec<ShareSeries>> {
        let groups = &self.reference.groups;
        let within_group_weights = sample_gamma_weights(groups.group_of.len(), rng);
        let totals = groups.sum_by_group(within_group_weights.iter().copied());
        let weights = within_group_weights
            .iter()
            .zip(&groups.group_of)
            .map(|(weight, &group)| shares[group] * weight / totals[group]);
        let origins = WeightedIndex::new(weights).expect("at least one share is positive");
        let sample_row = |_| {
            self.typed_members[rng.sample(&origins)]
                .choose(rng)
                .expect("every collection has a typed fish")
                .0
        };
        let rows = Vec::from_fn(size, sample_row);
        self.sample_posterior(&self.leave_one_out_likelihoods, &rows, rng)
    }

    /// Draws of each group's share. Completes [`crate::mixture::CHAIN_PROGRESS_STEPS`] steps.
    pub fn sample_posterior(
        &self,
        likelihoods: &ScaledLikelihoods,
        rows: &[usize],
        rng: &mut TaskRng,
    ) -> Result<Vec<ShareSeries>> {
        let (groups, settings) =
            (&self.reference.groups, self.settings.create_conditional_settings());
        let seed = rng.random();
        let draws = likelihoods.sample_shares(
            rows,
            (&self.prior, groups),
            &settings,
            seed,
            self.progress,
        )?;
        Ok(draws.sum_by_group(groups))
    }

    pub fn summarise_share(&self, series: &ShareSeries, truth: f64) -> TrialEstimate {
        let ShareEstimate { mean, lower, upper, .. } = series.compute_summary(self.settings.level);
        TrialEstimate { truth, mean, lower, upper }
    }

    /// The collection of each typed fish, and the group of each collection.
    pub fn build_labels(&self) -> (Grouping, Grouping) {
        let Reference { genotypes, groups, .. } = self.reference;
        let names = self.reference.list_collection_names();
        let mut collections = Grouping { names, index: vec![None; genotypes.individual_count()] };
        for (collection, members) in self.typed_members.iter().enumerate() {
            members.iter().for_each(|&member| collections.index[member] = Some(collection));
        }
        let index = groups.group_of.iter().copied().map(Some).collect();
        (collections, Grouping { names: groups.names.clone(), index })
    }

    /// The baseline without `fish`.
    pub fn build_reference_without(
        &self,
        fish: impl IntoIterator<Item = IndividualIndex>,
    ) -> Result<Reference<'a>> {
        let (mut collections, groups) = self.build_labels();
        fish.into_iter().for_each(|fish| collections.index[fish] = None);
        Reference::from_labels(self.reference.genotypes, &collections, Some(&groups))
    }

    /// A random half of each collection of a group, rounded down, and then the other halves.
    pub fn split_collections(&self, group: usize, rng: &mut TaskRng) -> [Vec<IndividualIndex>; 2] {
        let mut halves = [Vec::new(), Vec::new()];
        for mut fish in self.iter_collections(group).cloned() {
            fish.shuffle(rng);
            halves[1].extend(fish.split_off(fish.len() / 2));
            halves[0].extend(fish);
        }
        halves
    }
}

fn get_stage_label(test: BaselineTest) -> &'static str {
    match test {
        BaselineTest::Pure => "Simulating each group alone",
        BaselineTest::Mixtures => "Simulating mixtures",
        BaselineTest::Proof => "Running proof tests",
        BaselineTest::SampleSizes => "Varying the sample size",
        BaselineTest::Sweep => "Sweeping each group from 1% to 100%",
        BaselineTest::UnknownStock => "Leaving out each group",
    }
}

/// At most `count` of `fish`, sampled without replacement.
pub(super) fn sample_individuals(
    mut fish: Vec<IndividualIndex>,
    count: usize,
    rng: &mut TaskRng,
) -> Vec<IndividualIndex> {
    fish.shuffle(rng);
    fish.truncate(count);
    fish
}

fn sample_gamma_weights(count: usize, rng: &mut TaskRng) -> Vec<f64> {
    rng.sample_iter(Gamma::new(DIRICHLET_CONCENTRATION, 1.0).expect("the shape is positive"))
        .take(count)
        .collect()
}

fn normalise_weights(weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

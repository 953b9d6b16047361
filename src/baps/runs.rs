//! Independent runs of the search, in parallel.

use serde::Serialize;
use tsify::Tsify;

use super::budget::{SearchBudget, TYPICAL_CLUSTER_COUNT};
use super::divergence::Divergences;
use super::model::Model;
use super::partition::{Partition, select_max_gain};
use super::search::{MIN_GAIN, Search};
use super::top_scores::TopScores;
use super::{BapsSearch, BapsSettings, MAX_K};
use crate::error::Result;
use crate::flock::{FlockSample, Runner, UNASSIGNED, Withdrawal};
use crate::index::IndividualIndex;
use crate::memory::MemoryBudget;
use crate::progress::Progress;
use crate::random::{Task, create_rng};

/// The slots for new clusters if `max_k` is empty, assigned to runs round-robin.
const DEFAULT_NEW_SLOT_COUNTS: [usize; 3] = [60, 40, 20];

const ANNEALING_TEMPERATURES: [f64; 2] = [2.5, 0.2];

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BapsRun {
    /// The run's upper bound K.
    pub max_k: usize,
    pub k: usize,
    pub log_marginal_likelihood: f64,
}

/// The accumulated results of the runs.
#[derive(Default)]
pub(super) struct RunResults {
    pub runs: Vec<BapsRun>,
    pub top_scores: TopScores,
    /// Each unit's slot in the best partition, and its score.
    best: Option<(Vec<usize>, f64)>,
}

impl RunResults {
    pub fn get_max_k(&self) -> usize {
        self.runs.iter().map(|run| run.max_k).max().unwrap_or(0)
    }

    /// The best partition of any run, under the highest bound.
    pub fn build_best_partition<'a>(&self, model: &'a Model<'a>) -> Partition<'a> {
        let mut partition = Partition::new(model, self.get_max_k());
        partition.set_unit_slots(&self.best.as_ref().expect("at least one run has completed").0);
        partition
    }
}

struct RunContext<'a> {
    model: &'a Model<'a>,
    divergences: Divergences,
    /// FLOCK initialises half of the runs, unless there is a baseline.
    flock: Option<FlockSample<'a>>,
    settings: &'a BapsSettings,
    seed: u32,
    budget: MemoryBudget,
    progress: &'a Progress<'a>,
}

/// Searches under each of `bounds`. If `bounds` is empty, doubles the default slot counts until
/// the best partition has an empty slot.
pub(super) fn run_searches(
    model: &Model,
    bounds: &[usize],
    settings: &BapsSettings,
    seed: u32,
    stage: &str,
    progress: &Progress,
) -> Result<RunResults> {
    progress.begin_stage(stage, 1);
    let uses_flock = settings.search == BapsSearch::Thorough && model.stock_count == 0;
    let flock_bytes = if uses_flock { FlockSample::estimate_bytes(model.genotypes) } else { 0.0 };
    let budget = MemoryBudget::snapshot().reserve(flock_bytes, "Use fewer loci or individuals.")?;
    let flock = uses_flock.then(|| FlockSample::new(model.genotypes, Withdrawal::Genotype));
    let context = RunContext {
        model,
        divergences: Divergences::new(model),
        flock,
        settings,
        seed,
        budget,
        progress,
    };
    // Slots beyond one for each unit cannot be occupied.
    let max_slot_count = (model.stock_count + model.units.len()).min(MAX_K);
    let mut results = RunResults::default();
    if !bounds.is_empty() {
        context.append_runs(
            &Vec::from_iter(bounds.iter().map(|&k| k.min(max_slot_count))),
            stage,
            &mut results,
        )?;
        return Ok(results);
    }
    for doubling in 0.. {
        let bounds = DEFAULT_NEW_SLOT_COUNTS.map(|new_slot_count| {
            (model.stock_count + (new_slot_count << doubling)).min(max_slot_count)
        });
        context.append_runs(
            &bounds[..settings.runs.unwrap_or(usize::MAX).min(bounds.len())],
            stage,
            &mut results,
        )?;
        if bounds[0] == max_slot_count
            || results.build_best_partition(model).find_empty_slot().is_some()
        {
            break;
        }
    }
    Ok(results)
}

impl RunContext<'_> {
    fn append_runs(&self, bounds: &[usize], stage: &str, results: &mut RunResults) -> Result<()> {
        let max_bound = bounds.iter().copied().max().unwrap_or(0);
        let flock_runner_bytes = self.flock.as_ref().map_or(0.0, |flock| {
            Runner::estimate_bytes(flock.genotypes, max_bound.min(TYPICAL_CLUSTER_COUNT))
        });
        let run_bytes = Partition::estimate_bytes(self.model, max_bound) + flock_runner_bytes;

        let search_budget = SearchBudget::new(self.model, max_bound, self.settings);
        let (first_run, run_count) =
            (results.runs.len(), search_budget.run_count.max(bounds.len()));
        self.progress.begin_stage(stage, run_count * (search_budget.perturbation_count + 2));
        let outcomes = self.budget.map_in_batches(
            &Vec::from_iter(0..run_count),
            |_| run_bytes,
            "Use fewer loci, or a lower bound K.",
            |run| self.run_search(first_run + run, bounds[run % bounds.len()], search_budget),
        );
        for outcome in outcomes {
            let (run, unit_slots, top_scores) = outcome?;
            let candidates =
                results.best.take().into_iter().chain([(unit_slots, run.log_marginal_likelihood)]);
            results.best = select_max_gain(candidates);
            results.top_scores.merge_scores(&top_scores);
            results.runs.push(run);
        }
        Ok(())
    }

    fn run_search(
        &self,
        run: usize,
        bound: usize,
        search_budget: SearchBudget,
    ) -> Result<(BapsRun, Vec<usize>, TopScores)> {
        self.progress.check_cancelled()?;
        let rng = create_rng(self.seed, Task::BapsRun { run });
        let mut search =
            Search::new(Partition::new(self.model, bound), &self.divergences, rng, self.progress);
        match &self.flock {
            Some(flock) if run.is_multiple_of(2) => {
                self.initialise_from_flock(flock, &mut search)?
            }
            _ => search.initialise_greedily(),
        }
        let units = search.shuffle_items(0..self.model.units.len());
        search.anneal_units(&units, ANNEALING_TEMPERATURES, search_budget.sweep_count)?;
        self.progress.complete_step()?;
        search.run_hill_climbing()?;
        let local_optimum = search.partition.score();
        for _ in 0..search_budget.perturbation_count {
            search.perturb_partition()?;
            self.progress.complete_step()?;
        }
        if search.partition.score() > local_optimum + MIN_GAIN {
            search.run_hill_climbing()?;
        }
        self.progress.complete_step()?;

        let unit_slots = search.partition.unit_slots().to_vec();
        let k = search.partition.iter_occupied().count();
        let summary = BapsRun {
            max_k: bound,
            k,
            log_marginal_likelihood: self.model.compute_score(&unit_slots),
        };
        Ok((summary, unit_slots, search.top_scores))
    }

    /// Assigns each unit to the cluster of its first member at the end of one FLOCK run.
    fn initialise_from_flock(&self, flock: &FlockSample, search: &mut Search) -> Result<()> {
        let mut runner =
            Runner::new(flock, search.partition.slot_count().min(TYPICAL_CLUSTER_COUNT));
        let initial_partition = runner.draw_initial_partition(&mut search.rng);
        let final_partition =
            runner.run_to_convergence(initial_partition, 10, self.progress)?.partition;
        let get_slot = |members: &Vec<IndividualIndex>| {
            if final_partition[members[0]] == UNASSIGNED {
                0
            } else {
                final_partition[members[0]].into()
            }
        };
        search.partition.set_unit_slots(&Vec::from_iter(self.model.units.iter().map(get_slot)));
        Ok(())
    }
}

//! The runs at one k, grouped into plateaus by final partition.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::FlockSettings;
use super::allocation::Allocation;
use super::run::{Run, RunEnding, Runner};
use super::sample::FlockSample;
use crate::error::Result;
use crate::genotypes::Grouping;
use crate::index::ClusterIndex;
use crate::memory::MemoryBudget;
use crate::progress::Progress;
use crate::random::{Task, create_rng};

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub ending: RunEnding,
    #[serde(rename = "iterations")]
    pub iteration_count: usize,
    /// Absent for an aborted run.
    pub mean_llod: Option<f64>,
    /// The run's index into the plateaus of its k.
    pub plateau: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FlockAtK {
    pub k: usize,
    /// The number of runs for each final partition that two or more reach, in descending order.
    pub plateaus: Vec<usize>,
    #[serde(rename = "aborted")]
    pub aborted_count: usize,
    #[serde(rename = "cycles")]
    pub cycle_count: usize,
    #[serde(rename = "unsettled")]
    pub iteration_limit_count: usize,
    pub runs: Vec<RunSummary>,
    /// The mean LLOD of the reported run: one from the longest plateau or, if there is no plateau,
    /// the one with the highest mean LLOD. Absent if every run aborted.
    pub mean_llod: Option<f64>,
    /// Each individual's cluster in the reported run. Null if it has no genotype, its LLOD is
    /// below `min_llod`, or every run aborted.
    pub assignment: Vec<Option<ClusterIndex>>,
    pub allocation: Option<Allocation>,
}

/// The runs that ended in one partition.
struct EndState<'a> {
    partition: &'a [u16],
    runs: Vec<usize>,
    mean_llod: f64,
}

/// Reuses runners across tasks, so that tables are allocated per thread and not per run.
struct RunnerPool<'a> {
    flock: &'a FlockSample<'a>,
    k: usize,
    /// The minimum chunk length of parallel loops, which limits the number of runners in memory.
    min_chunk_length: usize,
    idle: Mutex<Vec<Runner<'a>>>,
}

impl<'a> RunnerPool<'a> {
    fn with_runner<T>(&self, task: impl FnOnce(&mut Runner<'a>) -> T) -> T {
        let lock_idle = || self.idle.lock().expect("the lock is not held while a task runs");
        let idle_runner = lock_idle().pop();
        let mut runner = idle_runner.unwrap_or_else(|| Runner::new(self.flock, self.k));
        let result = task(&mut runner);
        lock_idle().push(runner);
        result
    }
}

pub(super) fn run_at_k(
    flock: &FlockSample,
    sites: Option<&Grouping>,
    k: usize,
    settings: &FlockSettings,
    seed: u32,
    budget: MemoryBudget,
    progress: &Progress,
) -> Result<FlockAtK> {
    let runner_bytes = Runner::estimate_bytes(flock.genotypes, k);
    budget.check_available(runner_bytes, "Use fewer loci, or a lower k.")?;
    let max_runner_count = (budget.get_available_bytes() / runner_bytes) as usize;
    let min_chunk_length = match max_runner_count >= rayon::current_num_threads() {
        true => 1,
        false => settings.runs.div_ceil(max_runner_count),
    };
    progress.begin_stage(format!("FLOCK at k = {k}"), settings.runs);
    let pool = RunnerPool { flock, k, min_chunk_length, idle: Mutex::default() };
    let runs: Vec<Run> =
        ((0..settings.runs).into_par_iter().with_min_len(min_chunk_length).with_max_len(1))
            .map(|run| {
                let run = pool.with_runner(|runner| {
                    let initial_partition = runner
                        .draw_initial_partition(&mut create_rng(seed, Task::FlockRun { k, run }));
                    runner.run_to_convergence(initial_partition, settings.iterations, progress)
                });
                progress.complete_step().and(run)
            })
            .collect::<Result<_>>()?;
    let states = collect_end_states(&runs, &pool);

    let mut summaries: Vec<RunSummary> = (runs.iter())
        .map(|&Run { ending, iteration_count, .. }| RunSummary {
            ending,
            iteration_count,
            mean_llod: None,
            plateau: None,
        })
        .collect();
    for (index, state) in states.iter().enumerate() {
        for &run in &state.runs {
            summaries[run].mean_llod = Some(state.mean_llod);
            summaries[run].plateau = (state.runs.len() > 1).then_some(index);
        }
    }
    let reported = states.first().map(|state| {
        pool.with_runner(|runner| {
            runner.references.set_partition(state.partition);
            Allocation::new(&runner.references, sites, settings.min_llod)
        })
    });
    let (assignment, allocation) = reported.unzip();
    let count_endings = |ending| runs.iter().filter(|run| run.ending == ending).count();
    Ok(FlockAtK {
        k,
        plateaus: states
            .iter()
            .map(|state| state.runs.len())
            .filter(|&length| length > 1)
            .collect(),
        aborted_count: count_endings(RunEnding::Aborted),
        cycle_count: count_endings(RunEnding::Cycle),
        iteration_limit_count: count_endings(RunEnding::IterationLimit),
        runs: summaries,
        mean_llod: states.first().map(|state| state.mean_llod),
        assignment: assignment.unwrap_or_else(|| vec![None; flock.genotypes.individual_count()]),
        allocation,
    })
}

/// The distinct final partitions, in descending order of run count, then of mean LLOD.
/// Departure: the paper identifies a plateau by equal mean LLODs; comparing partitions is exact.
fn collect_end_states<'a>(runs: &'a [Run], pool: &RunnerPool) -> Vec<EndState<'a>> {
    let mut runs_by_partition: BTreeMap<&[u16], Vec<usize>> = BTreeMap::new();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| run.ending != RunEnding::Aborted)
    {
        runs_by_partition.entry(&run.partition).or_default().push(index);
    }
    let mut states: Vec<EndState> = (Vec::from_iter(runs_by_partition)
        .into_par_iter()
        .with_min_len(pool.min_chunk_length)
        .with_max_len(1))
    .map(|(partition, runs)| EndState {
        partition,
        runs,
        mean_llod: pool.with_runner(|runner| runner.compute_mean_llod(partition)),
    })
    .collect();
    states
        .sort_by(|a, b| b.runs.len().cmp(&a.runs.len()).then(b.mean_llod.total_cmp(&a.mean_llod)));
    states
}

//! A trace of every iteration of one run, for the lessons.

use serde::Serialize;
use tsify::Tsify;

use super::references::UNASSIGNED;
use super::run::{RunEnding, Runner};
use super::sample::FlockSample;
use super::{FlockSettings, resolve_k_range};
use crate::error::Result;
use crate::genotypes::Sample;
use crate::index::ClusterIndex;
use crate::progress::Progress;
use crate::random::{Task, create_rng};

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FlockStep {
    pub assignment: Vec<Option<ClusterIndex>>,
    /// The number of individuals that changed cluster in this iteration.
    #[serde(rename = "moved")]
    pub moved_count: usize,
    pub mean_llod: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct FlockSteps {
    /// The random initial partition, then each iteration.
    pub steps: Vec<FlockStep>,
    pub ending: RunEnding,
}

/// Traces run 0 at `k` of an analysis with this `seed` and the default settings.
pub fn trace_run(sample: &Sample, k: usize, seed: u32, progress: &Progress) -> Result<FlockSteps> {
    let settings = FlockSettings { k: Some(k), ..Default::default() };
    let flock = FlockSample::new(&sample.genotypes, settings.withdrawal);
    resolve_k_range(&settings, flock.typed_individuals.len())?;
    let mut runner = Runner::new(&flock, k);
    let mut partition =
        runner.draw_initial_partition(&mut create_rng(seed, Task::FlockRun { k, run: 0 }));
    let run = runner.run_to_convergence(partition.clone(), settings.iterations, progress)?;
    let (mut steps, mut moved_count) = (Vec::new(), 0);
    for _ in 0..=run.iteration_count {
        let assignment = partition
            .iter()
            .map(|&c| (c != UNASSIGNED).then_some(ClusterIndex(c.into())))
            .collect();
        steps.push(FlockStep {
            assignment,
            moved_count,
            mean_llod: runner.compute_mean_llod(&partition),
        });
        let next = runner.run_iteration(&partition);
        moved_count = next.iter().zip(&partition).filter(|(to, from)| to != from).count();
        partition = next;
    }
    Ok(FlockSteps { steps, ending: run.ending })
}

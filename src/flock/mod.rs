//! FLOCK (Duchesne and Turgeon 2012): clustering by iterated reallocation. The number of clusters
//! is estimated from plateaus: sets of independent runs that end in the same partition.

mod allocation;
mod block;
mod plateau;
mod references;
mod run;
mod sample;
mod scorer;
mod sites;
mod steps;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod verdict;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use allocation::{Allocation, IndividualScores};
pub use plateau::{FlockAtK, RunSummary};
pub(crate) use references::UNASSIGNED;
pub use run::RunEnding;
pub(crate) use run::Runner;
pub(crate) use sample::FlockSample;
pub use sites::{ChiSquareTest, PairwiseTest, SiteAssociation};
pub use steps::{FlockStep, FlockSteps, trace_run};
pub use verdict::{FlockStop, FlockVerdict};

use crate::analysis::{Analysis, Context, PartialListener};
use crate::error::{EngineError, Result, check_range};
use crate::genotypes::{Ploidy, Sample};
use crate::memory::MemoryBudget;
use crate::progress::Progress;

const MAX_K: usize = 200;

/// What is removed from an individual's own cluster for its leave-one-out score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Withdrawal {
    /// The complete genotype, as published.
    Genotype,
    /// One gene copy at a time, as the FLOCK program does.
    GeneCopy,
}

impl Withdrawal {
    /// The number of gene copies withdrawn from a genotype of this `ploidy`.
    fn count_copies(self, ploidy: Ploidy) -> usize {
        match self {
            Self::Genotype => ploidy as usize,
            Self::GeneCopy => 1,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FlockSettings {
    /// If set, only this k is run, and K is not estimated.
    pub k: Option<usize>,
    /// The maximum k to run if no stopping rule is met.
    pub max_k: usize,
    /// The number of runs at each k.
    pub runs: usize,
    /// The maximum number of iterations in a run.
    pub iterations: usize,
    pub withdrawal: Withdrawal,
    /// Individuals with a lower LLOD are left unallocated.
    pub min_llod: f64,
}

impl Default for FlockSettings {
    fn default() -> Self {
        Self {
            k: None,
            max_k: 40,
            runs: 50,
            iterations: 20,
            withdrawal: Withdrawal::Genotype,
            min_llod: 0.0,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FlockResult {
    pub verdict: FlockVerdict,
    pub stop: FlockStop,
    /// The minimum length of a plateau that counts towards the verdict.
    #[serde(rename = "longPlateau")]
    pub min_plateau_length: usize,
    /// The plateau record, and the partition reported at each k.
    pub by_k: Vec<FlockAtK>,
}

pub fn analyse(
    sample: &Sample,
    settings: &FlockSettings,
    seed: u32,
    progress: &Progress,
) -> Result<FlockResult> {
    let budget = MemoryBudget::snapshot().reserve(
        FlockSample::estimate_bytes(&sample.genotypes),
        "Use fewer loci or individuals.",
    )?;
    let flock = FlockSample::new(&sample.genotypes, settings.withdrawal);
    let min_plateau_length = verdict::compute_min_plateau_length(settings.runs);
    let mut stop = if settings.k.is_some() { FlockStop::FixedK } else { FlockStop::HighestK };
    let (mut by_k, mut record) = (Vec::new(), Vec::new());
    for k in resolve_k_range(settings, flock.typed_individuals.len())? {
        let result =
            plateau::run_at_k(&flock, sample.sites.as_ref(), k, settings, seed, budget, progress)?;
        record.push(result.plateaus.clone());
        by_k.push(result);
        if let (None, Some(rule)) =
            (settings.k, verdict::find_stopping_rule(&record, min_plateau_length))
        {
            stop = rule;
            break;
        }
    }
    Ok(FlockResult {
        verdict: verdict::estimate_k(&record, stop, min_plateau_length),
        stop,
        min_plateau_length,
        by_k,
    })
}

fn resolve_k_range(
    settings: &FlockSettings,
    typed_count: usize,
) -> Result<std::ops::RangeInclusive<usize>> {
    check_range("The number of runs", settings.runs, 1..=10_000)?;
    check_range("The number of iterations", settings.iterations, 1..=1_000)?;
    check_range("The LLOD threshold", settings.min_llod, 0.0..=1_000.0)?;
    check_range("The highest k", settings.max_k, 2..=MAX_K)?;
    let min_k = settings.k.unwrap_or(2);
    check_range("k", min_k, 2..=MAX_K)?;
    let max_feasible_k = typed_count / run::MIN_CLUSTER_SIZE;
    if min_k > max_feasible_k {
        return Err(EngineError::input(
            format!("{typed_count} typed individuals cannot fill {min_k} clusters."),
            format!("FLOCK needs at least {} for each cluster.", run::MIN_CLUSTER_SIZE),
        ));
    }
    Ok(min_k..=settings.k.unwrap_or(settings.max_k.min(max_feasible_k)))
}

impl Analysis for FlockSettings {
    type Output = FlockResult;

    fn run(&self, context: Context, _: PartialListener<FlockResult>) -> Result<FlockResult> {
        analyse(context.study.sample(), self, context.seed, context.progress)
    }
}

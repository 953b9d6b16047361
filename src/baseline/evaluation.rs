//! Runs the tests of a baseline, the fastest and most informative first.

use serde::Serialize;
use tsify::Tsify;

use super::assignment::{Assignment, ConfusionMatrix, reserve_assignment_memory};
use super::errors::{GroupSweep, SampleSizePoint, SimulatedMixtures};
use super::loci::LociCurve;
use super::proof::PureTest;
use super::settings::EvaluateSettings;
use super::trials::Trials;
use super::unknown::UnknownStockTest;
use super::verdict::{GroupReport, SuggestedMerge};
use crate::analysis::{Analysis, Context, PartialListener};
use crate::error::{EngineError, Result};
use crate::genotypes::Study;
use crate::memory::MemoryBudget;
use crate::mixture::{Reference, Scorer};
use crate::progress::Progress;

/// A test's result is absent until it has run. Lists by group, and indexes of groups, follow
/// `groups`.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    pub groups: Vec<GroupReport>,
    /// The collections that have a typed fish.
    pub collections: Vec<String>,
    /// The group of each collection.
    pub group_of: Vec<usize>,
    /// The threshold for verdicts, from 0 to 1.
    pub min_correct: f64,
    /// Disjoint merges that would raise every failing group to `minCorrect`.
    pub merges: Vec<SuggestedMerge>,
    /// The leave-one-out assignment of individuals, by group.
    pub self_assignment: ConfusionMatrix,
    /// Leave-one-out 100% simulations.
    pub pure: Option<Vec<PureTest>>,
    /// Leave-one-out mixtures of many groups.
    pub mixtures: Option<SimulatedMixtures>,
    /// Hold-out proof tests. Absent for a group from which 20 fish cannot be held out.
    pub proof: Option<Vec<Option<PureTest>>>,
    pub loci: Option<LociCurve>,
    pub sample_sizes: Option<Vec<SampleSizePoint>>,
    pub sweep: Option<Vec<GroupSweep>>,
    pub unknown: Option<UnknownStockTest>,
}

type TestRunner = fn(&Trials, &mut Evaluation) -> Result<()>;

/// Runs the tests that `settings` enables. `on_partial` receives the current result before each.
pub fn evaluate(
    study: &Study,
    settings: &EvaluateSettings,
    seed: u32,
    progress: &Progress,
    mut on_partial: impl FnMut(&Evaluation),
) -> Result<Evaluation> {
    settings.check_ranges()?;
    progress.begin_stage("Assigning the baseline's fish", 1);
    let (reference, budget) =
        Reference::new_within_budget(study.try_get_baseline()?, MemoryBudget::snapshot())?;
    // The scores are dropped before the tests run. Their reservation then covers the scaled copy.
    let budget = reserve_assignment_memory(&reference, budget)?;
    let groups = &reference.groups;
    if groups.names.len() < 2 {
        return Err(EngineError::input(
            "The baseline has only one reporting group.",
            "Give it at least two, so that there is something to tell apart.",
        ));
    }
    let scores = Scorer::new(&reference).score_leave_one_out();
    let trials = Trials::new(&reference, &scores, settings, seed, budget, progress)?;
    let mut result = Evaluation {
        groups: Vec::new(),
        collections: reference.list_collection_names(),
        group_of: groups.group_of.clone(),
        min_correct: settings.min_correct,
        merges: Vec::new(),
        self_assignment: ConfusionMatrix::from_group_assignments(
            &reference,
            &Assignment::assign_all(&reference, &scores),
        ),
        pure: None,
        mixtures: None,
        proof: None,
        loci: None,
        sample_sizes: None,
        sweep: None,
        unknown: None,
    };
    drop(scores);
    result.update_verdicts(&groups.names);
    progress.complete_step()?;

    let tests: [(bool, TestRunner); 7] = [
        (settings.pure, |trials, result| {
            trials.run_pure_simulations().map(|output| result.pure = Some(output))
        }),
        (settings.mixtures, |trials, result| {
            trials.run_mixture_simulations().map(|output| result.mixtures = Some(output))
        }),
        (settings.proof, |trials, result| {
            trials.run_proof_tests().map(|output| result.proof = Some(output))
        }),
        (settings.loci, |trials, result| {
            trials.compute_loci_curve().map(|output| result.loci = Some(output))
        }),
        (settings.sample_sizes, |trials, result| {
            trials.run_sample_size_tests().map(|output| result.sample_sizes = Some(output))
        }),
        (settings.sweep, |trials, result| {
            trials.run_share_sweeps().map(|output| result.sweep = Some(output))
        }),
        (settings.unknown, |trials, result| {
            trials.run_unknown_stock_test().map(|output| result.unknown = Some(output))
        }),
    ];
    for (_, run_test) in tests.into_iter().filter(|&(is_enabled, _)| is_enabled) {
        on_partial(&result);
        run_test(&trials, &mut result)?;
        result.update_verdicts(&groups.names);
    }
    Ok(result)
}

impl Analysis for EvaluateSettings {
    type Output = Evaluation;

    fn run(&self, context: Context, on_partial: PartialListener<Evaluation>) -> Result<Evaluation> {
        evaluate(context.study, self, context.seed, context.progress, |partial| {
            on_partial(&|| partial.clone())
        })
    }
}

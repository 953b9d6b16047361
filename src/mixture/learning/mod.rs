//! The models that update allele frequencies from the catch (Pella and Masuda 2001), with or
//! without stocks that are absent from the baseline.

mod chain;
mod drift_classes;
mod frequencies;
mod homozygotes;
mod model;
mod moves;

pub(super) use chain::LearningChain;
pub(super) use drift_classes::SourceRole;
pub(super) use model::LearningModel;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(super) use {drift_classes::DRIFT_CLASSES, frequencies::FrequencyPrior};

use super::chains::Chain;
use super::conditional::ConditionalChain;
use super::draws::BaselineRelation;
use crate::random::TaskRng;

/// Second-stage sweeps per first-stage sweep, to decorrelate from the previous set of units.
const MAX_SECOND_STAGE_SWEEPS: usize = 6;

/// With many unassigned units there are fewer second-stage sweeps, because a first-stage sweep then
/// changes a smaller fraction of them.
const SECOND_STAGE_DRAW_COUNT: usize = 120;

/// A learning chain, followed by a conditional chain that samples collections for the units that
/// the first leaves unassigned. The second stage does not affect the first.
///
/// The unassigned units are those of nuisance sources and, if the baseline is fixed, all that are
/// not in an unknown stock. A collection with fixed frequencies cannot be sampled jointly with
/// updated stocks: they would fit better whenever it had many fish in the catch.
pub(super) struct TwoStageChain<'a> {
    first_stage: LearningChain<'a>,
    second_stage: ConditionalChain<'a>,
    is_baseline_fixed: bool,
    unassigned: Vec<usize>,
}

impl<'a> TwoStageChain<'a> {
    pub fn new(
        first_stage: LearningChain<'a>,
        second_stage: ConditionalChain<'a>,
        is_baseline_fixed: bool,
    ) -> Self {
        Self { first_stage, second_stage, is_baseline_fixed, unassigned: Vec::new() }
    }
}

impl Chain for TwoStageChain<'_> {
    const INITIAL_SWEEP_COUNT: usize = LearningChain::INITIAL_SWEEP_COUNT;

    fn run_sweep(&mut self, rng: &mut TaskRng) {
        let Self { first_stage, second_stage, unassigned, .. } = self;
        first_stage.run_sweep(rng);
        unassigned.clear();
        for (unit, &source) in first_stage.origins().iter().enumerate() {
            if first_stage
                .get_role(source)
                .map_or(self.is_baseline_fixed, |role| role == SourceRole::Nuisance)
            {
                unassigned.push(unit);
            } else {
                second_stage.set_origin(unit, source);
            }
        }
        for _ in
            0..(SECOND_STAGE_DRAW_COUNT / unassigned.len().max(1)).clamp(1, MAX_SECOND_STAGE_SWEEPS)
        {
            unassigned.iter().for_each(|&unit| second_stage.sample_unit_origin(unit, rng));
        }
    }

    fn origins(&self) -> &[usize] {
        self.second_stage.origins()
    }

    fn compute_relation(&self, stock: usize) -> BaselineRelation {
        self.first_stage.compute_relation(stock)
    }
}

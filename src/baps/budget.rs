//! The iteration counts of the search. They depend on the size of the data, never on the machine.

use super::model::Model;
use super::{BapsSearch, BapsSettings};

/// The cap on new clusters in a FLOCK initialisation, and in the cost estimate of a sweep.
pub(super) const TYPICAL_CLUSTER_COUNT: usize = 20;

const MAX_SWEEPS: f64 = 300.0;
const MAX_PERTURBATIONS: f64 = 200.0;
/// Vector additions per sweep, above which sweeps and perturbations scale as cost^−0.8.
const MAX_COST_FOR_FULL_BUDGET: f64 = 3e5;
/// Above this cost, the default number of runs is also reduced.
const MAX_COST_FOR_ALL_RUNS: f64 = 1e6;

#[derive(Clone, Copy)]
pub(super) struct SearchBudget {
    pub run_count: usize,
    pub sweep_count: usize,
    pub perturbation_count: usize,
}

impl SearchBudget {
    pub fn new(model: &Model, max_k: usize, settings: &BapsSettings) -> Self {
        let genotype_count =
            model.genotypes.individual_count() as f64 * model.genotypes.locus_count() as f64;
        let sweep_cost =
            genotype_count * (max_k.min(model.stock_count + TYPICAL_CLUSTER_COUNT) / 4 + 3) as f64;
        let scale = match settings.search {
            BapsSearch::Paper => 0.0,
            BapsSearch::Thorough => (MAX_COST_FOR_FULL_BUDGET / sweep_cost).powf(0.8).min(1.0),
        };
        Self {
            run_count: settings.runs.unwrap_or(if sweep_cost > MAX_COST_FOR_ALL_RUNS {
                4
            } else {
                12
            }),
            sweep_count: (MAX_SWEEPS * scale).ceil() as usize,
            perturbation_count: (MAX_PERTURBATIONS * scale).ceil() as usize,
        }
    }
}

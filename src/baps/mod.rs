//! BAPS stock mixtures (Corander, Marttinen and Mäntyniemi 2006): the partition of a catch with
//! the highest marginal likelihood, given a complete baseline, a partial one or none.
//!
//! This module imports [`crate::flock`], and never the reverse: without a baseline, half of the
//! runs start from the partition of a complete FLOCK run.

mod annealing;
mod budget;
mod divergence;
mod evidence;
mod linkage;
pub(crate) mod model;
pub(crate) mod partition;
mod perturbation;
mod proportions;
mod result;
mod runs;
mod search;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod top_scores;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use evidence::{SingletonEvidence, UnitEvidence};
use model::Model;
pub use proportions::Proportion;
pub use result::{BapsResult, SiteCounts, Source, SourceGroup, WithoutBaseline};
pub use runs::BapsRun;
pub use top_scores::ProbabilityOfK;

use crate::analysis::{Analysis, Context, PartialListener};
use crate::error::{EngineError, Result, check_range};
use crate::genotypes::{Baseline, Study};
use crate::index::IndividualIndex;
use crate::progress::Progress;

const MAX_K: usize = 2_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum BapsSearch {
    /// The paper's operations, with FLOCK initialisation, annealing and random perturbations.
    Thorough,
    /// The paper's greedy initialisation and five operations only.
    Paper,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct BapsSettings {
    /// Upper bounds K on the total of baseline stocks and new clusters, assigned to runs
    /// round-robin. If empty, the bound is raised until the best partition does not reach it.
    pub max_k: Vec<usize>,
    /// The number of runs. By default 12, or 4 for large data sets.
    pub runs: Option<usize>,
    pub search: BapsSearch,
    /// Also cluster the catch without its baseline.
    pub compare: bool,
    /// The level of each proportion's credible interval.
    pub level: f64,
}

impl Default for BapsSettings {
    fn default() -> Self {
        Self {
            max_k: Vec::new(),
            runs: None,
            search: BapsSearch::Thorough,
            compare: true,
            level: 0.9,
        }
    }
}

pub fn analyse(
    study: &Study,
    settings: &BapsSettings,
    seed: u32,
    progress: &Progress,
) -> Result<BapsResult> {
    let genotypes = &study.sample().genotypes;
    let baseline = study.baseline().map_or_default(Baseline::count_alleles);
    check_settings(settings, baseline.len())?;
    let mut units = study.sample().list_unit_members();
    let has_gene_copy = |&individual: &IndividualIndex| {
        genotypes.iter_genotypes(individual).any(|(_, genotype)| !genotype.copies().is_empty())
    };
    units.retain(|members| members.iter().any(has_gene_copy));
    if units.is_empty() {
        return Err(EngineError::input(
            "No individual has a genotype.",
            "Check how missing data are coded.",
        ));
    }

    let model = Model::new(genotypes, units.clone(), &baseline);
    let results =
        runs::run_searches(&model, &settings.max_k, settings, seed, "BAPS search", progress)?;
    let mut result = BapsResult::new(study, &model, results, settings.level);
    if settings.compare && !baseline.is_empty() {
        let model = Model::new(genotypes, units, &[]);
        let stage = "BAPS search without the baseline";
        result.set_without_baseline(
            &runs::run_searches(&model, &[], settings, seed, stage, progress)?
                .build_best_partition(&model),
        );
    }
    Ok(result)
}

fn check_settings(settings: &BapsSettings, stock_count: usize) -> Result<()> {
    check_range("The number of runs", settings.runs.unwrap_or(1), 1..=1_000)?;
    check_range("The interval's level", settings.level, 0.5..=0.999)?;
    check_range("The number of baseline stocks", stock_count, 0..=MAX_K / 2)?;
    for &bound in &settings.max_k {
        check_range("The bound K", bound, 1..=MAX_K)?;
        if bound < stock_count {
            return Err(EngineError::input(
                format!("The bound K is {bound}, but the baseline has {stock_count} stocks."),
                format!(
                    "K counts those too: give {stock_count}, or more to allow for unknown stocks."
                ),
            ));
        }
    }
    Ok(())
}

impl Analysis for BapsSettings {
    type Output = BapsResult;

    fn run(&self, context: Context, _: PartialListener<BapsResult>) -> Result<BapsResult> {
        analyse(context.study, self, context.seed, context.progress)
    }
}

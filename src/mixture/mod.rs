//! Stock composition with credible intervals, allowing for stocks that are absent from the
//! baseline. A *share* is a mixing proportion, from 0 to 1.
//!
//! [`analyse`] estimates every stratum of a catch. It returns the summary and the [`Draws`], which
//! can be summarised again under other reporting groups.

mod alleles;
mod bootstrap;
mod chains;
mod conditional;
mod convergence;
mod draws;
mod learning;
mod outliers;
mod posterior;
mod reference;
mod result;
mod scores;
mod settings;
mod stratum;
mod summary;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use rayon::prelude::*;

pub use outliers::{BaselineFit, ZHistogram};
pub use result::{
    FailedMixture, FishOrigin, GroupShare, MixtureConvergence, MixtureEstimate, MixtureResult,
    MixtureTraces, OriginProbability, ShareEstimate, ShareTrace, UnknownShare, UnknownStock,
};
pub use settings::{MixturePrior, MixtureSettings, PriorWeight};
// Public only for the memory tests, which run in their own process and call the size estimates.
#[doc(hidden)]
pub use {
    posterior::StratumDraws,
    reference::{Collection, Reference},
};

pub(crate) use chains::CHAIN_PROGRESS_STEPS;
pub(crate) use conditional::ScaledLikelihoods;
pub(crate) use draws::ShareSeries;
pub(crate) use reference::ReportingGroups;
pub(crate) use scores::{LogLikelihoods, Scorer};
pub(crate) use stratum::Stratum;

use crate::error::{EngineError, Result, check_range};
use crate::genotypes::{Grouping, Study};
use crate::index::IndividualIndex;
use crate::memory::{MemoryBudget, ResidentMemory};
use crate::progress::Progress;

/// The advice when the working memory of one stratum exceeds the budget.
pub(crate) const STRATUM_MEMORY_FIX: &str = "Use fewer fish, loci or chains.";

/// The posterior draws of every stratum, which can be summarised again under other groups.
#[derive(Debug, Clone, PartialEq)]
pub struct Draws {
    pub(crate) strata: Vec<StratumDraws>,
    failures: Vec<FailedMixture>,
    pub(crate) collections: Vec<String>,
    pub(crate) groups: ReportingGroups,
    resident: ResidentMemory,
}

/// Estimates the stock composition of each stratum of the sample against the study's baseline.
pub fn analyse(
    study: &Study,
    settings: &MixtureSettings,
    seed: u32,
    progress: &Progress,
) -> Result<(MixtureResult, Draws)> {
    settings.check_ranges()?;
    let (reference, budget) =
        Reference::new_within_budget(study.try_get_baseline()?, MemoryBudget::snapshot())?;
    let prior = settings.compute_prior(&reference)?;
    let strata = Stratum::split_sample(study.sample());
    let budget = Draws::reserve_memory(&reference, &strata, settings, budget)?;

    progress.begin_stage(
        "Estimating the stock composition",
        strata.len() * settings.count_progress_steps(),
    );
    let outcomes = budget.map_in_batches(
        &strata,
        |stratum| {
            StratumDraws::estimate_working_bytes(
                &reference,
                stratum.genotypes,
                stratum.count_fish(),
                settings,
            )
        },
        STRATUM_MEMORY_FIX,
        |stratum| StratumDraws::new(&reference, stratum, &prior, settings, seed, progress),
    );
    progress.check_cancelled()?;
    let draws =
        Draws::new(&reference, strata.into_iter().map(|stratum| stratum.name).zip(outcomes))?;
    Ok((draws.compute_result(&draws.groups, settings.level), draws))
}

/// Estimates one mixture of `fish`, which are individuals of `reference.genotypes` that belong to
/// none of its collections.
// Public only for the validation program: `analyse` cannot take its mixture from the baseline.
#[doc(hidden)]
pub fn analyse_hold_out(
    reference: &Reference,
    fish: &[IndividualIndex],
    settings: &MixtureSettings,
    seed: u32,
    progress: &Progress,
) -> Result<MixtureEstimate> {
    let stratum = Stratum::from_individuals("a test", reference.genotypes, fish);
    let prior = settings.compute_prior(reference)?;
    let draws = StratumDraws::new(reference, &stratum, &prior, settings, seed, progress)?;
    Ok(draws.compute_estimate(&reference.groups, settings.level))
}

impl Draws {
    /// The budget that remains after reserving the retained draws of all `strata`.
    pub(crate) fn reserve_memory(
        reference: &Reference,
        strata: &[Stratum],
        settings: &MixtureSettings,
        budget: MemoryBudget,
    ) -> Result<MemoryBudget> {
        let estimate_bytes = |stratum: &Stratum| {
            StratumDraws::estimate_retained_bytes(reference, stratum.count_fish(), settings)
        };
        budget.reserve(strata.iter().map(estimate_bytes).sum(), "Analyse fewer strata at a time.")
    }

    /// Collects each stratum's name and outcome. Returns an error only if no stratum succeeded.
    pub(crate) fn new(
        reference: &Reference,
        outcomes: impl IntoIterator<Item = (String, Result<StratumDraws>)>,
    ) -> Result<Self> {
        let (mut strata, mut failures) = (Vec::new(), Vec::new());
        for (name, outcome) in outcomes {
            match outcome {
                Ok(draws) => strata.push(draws),
                Err(error) => failures.push(FailedMixture { name, error }),
            }
        }
        if strata.is_empty() {
            let create_empty_error =
                || EngineError::input("The catch has no fish.", "Check its filters.");
            return Err(failures
                .into_iter()
                .next()
                .map_or_else(create_empty_error, |failure| failure.error));
        }
        let (collections, groups) = (reference.list_collection_names(), reference.groups.clone());
        let resident = ResidentMemory::new(strata.iter().map(StratumDraws::measure_bytes).sum());
        Ok(Self { strata, failures, collections, groups, resident })
    }

    /// The result under any grouping of [`MixtureResult::collections`], without sampling again.
    /// `level` is the probability mass of each credible interval.
    pub fn regroup_collections(&self, groups: &Grouping, level: f64) -> Result<MixtureResult> {
        check_range("The interval's level", level, 0.5..=0.999)?;
        Ok(self.compute_result(&ReportingGroups::new(&self.collections, Some(groups))?, level))
    }

    pub(crate) fn compute_result(&self, groups: &ReportingGroups, level: f64) -> MixtureResult {
        // Renaming or reordering groups changes no prior.
        let list_first_members = |groups: &ReportingGroups| {
            Vec::from_iter(
                groups
                    .group_of
                    .iter()
                    .map(|group| groups.group_of.iter().position(|other| other == group)),
            )
        };
        MixtureResult {
            collections: self.collections.clone(),
            group_of: groups.group_of.clone(),
            mixtures: self
                .strata
                .par_iter()
                .map(|draws| draws.compute_estimate(groups, level))
                .collect(),
            failures: self.failures.clone(),
            is_provisional: list_first_members(groups) != list_first_members(&self.groups),
        }
    }
}

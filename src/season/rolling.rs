//! Rolling priors: each stratum's prior is centred on the previous stratum's estimate.

use super::settings::SeasonSettings;
use crate::error::Result;
use crate::genotypes::Study;
use crate::memory::MemoryBudget;
use crate::mixture::{
    Draws, MixtureResult, MixtureSettings, Reference, ReportingGroups, STRATUM_MEMORY_FIX, Stratum,
    StratumDraws,
};
use crate::progress::Progress;

/// The first stratum has the prior of `settings`. A failed stratum leaves the prior unchanged.
pub(super) fn analyse_in_sequence(
    study: &Study,
    season: &SeasonSettings,
    settings: &MixtureSettings,
    seed: u32,
    progress: &Progress,
) -> Result<(MixtureResult, Draws)> {
    settings.check_ranges()?;
    let (reference, budget) =
        Reference::new_within_budget(study.try_get_baseline()?, MemoryBudget::snapshot())?;
    let mut prior = settings.compute_prior(&reference)?;
    let strata = Stratum::split_sample(study.sample());
    let budget = Draws::reserve_memory(&reference, &strata, settings, budget)?;

    progress.begin_stage(
        "Estimating the stock composition",
        strata.len() * settings.count_progress_steps(),
    );
    let mut outcomes = Vec::new();
    for stratum in strata {
        let bytes = StratumDraws::estimate_working_bytes(
            &reference,
            stratum.genotypes,
            stratum.count_fish(),
            settings,
        );
        let outcome = budget.check_available(bytes, STRATUM_MEMORY_FIX).and_then(|()| {
            StratumDraws::new(&reference, &stratum, &prior, settings, seed, progress)
        });
        progress.check_cancelled()?;
        if let Ok(draws) = &outcome {
            prior = compute_rolling_prior(draws, &reference.groups, season);
        }
        outcomes.push((stratum.name, outcome));
    }
    let draws = Draws::new(&reference, outcomes)?;
    Ok((draws.compute_result(&reference.groups, settings.level), draws))
}

/// Excludes the unknown share, so that evidence for unknown stocks comes from each stratum alone.
fn compute_rolling_prior(
    draws: &StratumDraws,
    groups: &ReportingGroups,
    season: &SeasonSettings,
) -> Vec<f64> {
    let series = draws.shares.sum_by_group(groups);
    let shares =
        Vec::from_iter(series.iter().map(|group| group.compute_mean().max(season.rolling_floor)));
    let scale = season.rolling_weight / shares.iter().sum::<f64>();
    groups.divide_among_collections(&shares).iter().map(|share| share * scale).collect()
}

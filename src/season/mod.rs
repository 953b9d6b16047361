//! A season: ordered strata, with optional rolling priors, and harvests that convert shares to
//! numbers of fish.

mod catch;
mod composition;
mod rolling;
mod settings;

pub use catch::{SeasonResult, StockCatch, StratumCatch};
pub use composition::{CompositionResult, CompositionSettings};
pub use settings::{Harvest, SeasonSettings};

use crate::error::Result;
use crate::genotypes::{Grouping, Study};
use crate::mixture::{self, Draws, MixtureResult, MixtureSettings};
use crate::progress::Progress;

/// Estimates each stratum's stock composition. The [`SeasonResult`] is present if `season` has a
/// harvest.
pub fn analyse(
    study: &Study,
    season: &SeasonSettings,
    settings: &MixtureSettings,
    seed: u32,
    progress: &Progress,
) -> Result<(MixtureResult, Option<SeasonResult>, Draws)> {
    season.check_ranges()?;
    let (shares, draws) = match season.rolling {
        true => rolling::analyse_in_sequence(study, season, settings, seed, progress)?,
        false => mixture::analyse(study, settings, seed, progress)?,
    };
    let catch = SeasonResult::new(&draws, &shares, &season.harvests, settings.level, seed);
    Ok((shares, catch, draws))
}

/// Both results under other `groups` or harvests, without sampling again.
pub fn regroup_collections(
    draws: &Draws,
    groups: &Grouping,
    season: &SeasonSettings,
    level: f64,
    seed: u32,
) -> Result<(MixtureResult, Option<SeasonResult>)> {
    season.check_ranges()?;
    let shares = draws.regroup_collections(groups, level)?;
    let catch = SeasonResult::new(draws, &shares, &season.harvests, level, seed);
    Ok((shares, catch))
}

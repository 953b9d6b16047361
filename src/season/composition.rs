//! The `mixture` analysis: the stock composition of each stratum, and the season's totals.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{SeasonResult, SeasonSettings, analyse};
use crate::analysis::{Analysis, Context, PartialListener};
use crate::error::Result;
use crate::mixture::{Draws, MixtureResult, MixtureSettings};

/// The settings of each stratum's mixture, and those that link the strata into a season.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct CompositionSettings {
    #[serde(flatten)]
    pub mixture: MixtureSettings,
    #[serde(flatten)]
    pub season: SeasonSettings,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct CompositionResult {
    #[serde(flatten)]
    pub mixtures: MixtureResult,
    /// Present if the settings include harvests.
    pub season: Option<SeasonResult>,
    /// The posterior draws, for a new summary under other reporting groups or harvests.
    #[serde(skip)]
    pub draws: Option<Draws>,
}

impl Analysis for CompositionSettings {
    type Output = CompositionResult;

    fn run(&self, context: Context, _: PartialListener<Self::Output>) -> Result<Self::Output> {
        let Context { study, seed, progress } = context;
        let (mixtures, season, draws) =
            analyse(study, &self.season, &self.mixture, seed, progress)?;
        Ok(CompositionResult { mixtures, season, draws: Some(draws) })
    }
}

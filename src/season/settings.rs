use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{EngineError, Result, check_range};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Harvest {
    pub stratum: String,
    /// In fish.
    pub total: f64,
    /// The standard error of `total`, as a fraction of it.
    #[serde(default)]
    pub cv: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SeasonSettings {
    /// Centre each stratum's prior on the estimate of the previous stratum.
    pub rolling: bool,
    /// The lower clamp on each group's share in a rolling prior.
    pub rolling_floor: f64,
    /// The total weight of a rolling prior, in fish.
    pub rolling_weight: f64,
    pub harvests: Vec<Harvest>,
}

impl Default for SeasonSettings {
    fn default() -> Self {
        Self { rolling: false, rolling_floor: 0.01, rolling_weight: 1.0, harvests: Vec::new() }
    }
}

impl SeasonSettings {
    pub(super) fn check_ranges(&self) -> Result<()> {
        check_range("The floor of a rolled prior", self.rolling_floor, 1e-6..=1.0)?;
        check_range("The weight of a rolled prior", self.rolling_weight, 0.01..=1e5)?;
        for (index, Harvest { stratum, total, cv }) in self.harvests.iter().enumerate() {
            check_range(&format!("The harvest of {stratum}"), *total, 0.0..=1e12)?;
            check_range(&format!("The CV of the harvest of {stratum}"), *cv, 0.0..=2.0)?;
            if self.harvests[..index].iter().any(|earlier| &earlier.stratum == stratum) {
                return Err(EngineError::input(
                    format!("{stratum} has two harvests."),
                    "Give one total for each stratum.",
                ));
            }
        }
        Ok(())
    }
}

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::reference::Reference;
use crate::error::{EngineError, Result, check_range};

/// The level at which the Dirichlet prior on shares is uniform. Its parameters sum to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum MixturePrior {
    Groups,
    Collections,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct PriorWeight {
    /// A reporting group, whose collections divide `weight` equally, or else a collection.
    pub name: String,
    /// The Dirichlet parameter, in fish. It is not rescaled.
    pub weight: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct MixtureSettings {
    /// Exclude stocks that are absent from the baseline.
    pub closed: bool,
    /// Keep the baseline's allele frequencies fixed, instead of updating them from the catch.
    pub conditional: bool,
    pub prior: MixturePrior,
    /// Overrides of the prior. Other collections keep their weight under `prior`.
    pub prior_weights: Vec<PriorWeight>,
    /// Also report each group's share after the bootstrap bias correction.
    pub bias_correct: bool,
    pub bootstrap_replicates: usize,
    pub chains: usize,
    /// Sweeps of each chain, burn-in included. If absent, chains run until they converge.
    #[tsify(type = "number | null")]
    pub sweeps: Option<usize>,
    /// The maximum number of sweeps of each chain when `sweeps` is absent.
    pub max_sweeps: usize,
    /// The probability mass of each credible interval.
    pub level: f64,
}

impl Default for MixtureSettings {
    fn default() -> Self {
        Self {
            closed: false,
            conditional: false,
            prior: MixturePrior::Groups,
            prior_weights: Vec::new(),
            bias_correct: false,
            bootstrap_replicates: 100,
            chains: 4,
            sweeps: None,
            max_sweeps: 5_000,
            level: 0.9,
        }
    }
}

/// The lower clamp on prior weights, which keeps every product within the range of an f32.
pub(super) const MIN_PRIOR_WEIGHT: f64 = 1e-8;

impl MixtureSettings {
    /// The default model of rubias.
    pub fn rubias() -> Self {
        Self {
            closed: true,
            conditional: true,
            prior: MixturePrior::Collections,
            ..Self::default()
        }
    }

    pub(crate) fn check_ranges(&self) -> Result<()> {
        check_range("The number of chains", self.chains, 1..=64)?;
        check_range("The number of sweeps", self.sweeps.unwrap_or(20), 20..=10_000_000)?;
        check_range("The cap on sweeps", self.max_sweeps, 20..=10_000_000)?;
        check_range("The number of replicates", self.bootstrap_replicates, 1..=10_000)?;
        check_range("The interval's level", self.level, 0.5..=0.999)
    }

    /// The number of progress steps of one stratum.
    pub(crate) fn count_progress_steps(&self) -> usize {
        super::CHAIN_PROGRESS_STEPS + if self.bias_correct { self.bootstrap_replicates } else { 0 }
    }

    /// The Dirichlet parameter of each collection.
    pub(crate) fn compute_prior(&self, reference: &Reference) -> Result<Vec<f64>> {
        let Reference { collections, groups, .. } = reference;
        let mut weights = match self.prior {
            MixturePrior::Groups => groups.compute_uniform_weights(),
            MixturePrior::Collections => vec![1.0 / collections.len() as f64; collections.len()],
        };
        for PriorWeight { name, weight } in &self.prior_weights {
            check_range(&format!("The prior weight of {name}"), *weight, 0.0..=1e6)?;
            let all_collections = 0..collections.len();
            let mut matches = Vec::from_iter(
                all_collections
                    .clone()
                    .filter(|&collection| &groups.names[groups.group_of[collection]] == name),
            );
            if matches.is_empty() {
                matches.extend(
                    all_collections.filter(|&collection| &collections[collection].name == name),
                );
            }
            if matches.is_empty() {
                return Err(EngineError::input(
                    format!("The prior names {name}, which is not in the baseline."),
                    "Use the name of a reporting group or a collection.",
                ));
            }
            matches
                .iter()
                .for_each(|&collection| weights[collection] = weight / matches.len() as f64);
        }
        Ok(weights)
    }
}

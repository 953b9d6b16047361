use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{EngineError, Result, check_range};
use crate::mixture::{MixturePrior, MixtureSettings, ReportingGroups};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct AssignSettings {
    /// The precision that each group's suggested cut-off must reach.
    pub min_precision: f64,
    /// A fish is listed as mislabelled if the probability of its labelled group is below this.
    #[serde(rename = "minOwnProbability")]
    pub min_labelled_group_probability: f64,
    /// A fish is also listed if its z-score in its best collection is below this.
    pub min_z: f64,
}

impl Default for AssignSettings {
    fn default() -> Self {
        Self { min_precision: 0.95, min_labelled_group_probability: 1e-4, min_z: -5.0 }
    }
}

impl AssignSettings {
    pub(super) fn check_ranges(&self) -> Result<()> {
        check_range("The least precision", self.min_precision, 0.0..=1.0)?;
        check_range("The least own probability", self.min_labelled_group_probability, 0.0..=0.5)?;
        check_range("The least z-score", self.min_z, -1e3..=0.0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct ExpectedShare {
    pub group: String,
    /// A relative weight. The shares are normalised to sum to 1.
    pub share: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct EvaluateSettings {
    /// Leave-one-out 100% simulations of each group.
    pub pure: bool,
    /// Leave-one-out mixtures of many groups.
    pub mixtures: bool,
    /// Hold-out 100% proof tests of each group.
    pub proof: bool,
    /// Accuracy against the number of loci.
    pub loci: bool,
    /// Precision against the size of the catch sample.
    pub sample_sizes: bool,
    /// Each group from 1% to 100% of a mixture.
    pub sweep: bool,
    /// Whether each group is detected as an unknown stock when it is removed from the baseline.
    pub unknown: bool,

    /// The number of fish in each test mixture.
    pub mixture_size: usize,
    /// The number of mixtures of many groups, and of mixtures at each sample size.
    pub replicates: usize,
    /// The number of replicates for each group.
    pub pure_replicates: usize,
    /// The number of replicates for each group.
    pub proof_replicates: usize,
    /// The number of replicates for each group at each share.
    pub sweep_replicates: usize,
    /// The number of replicates for each group.
    pub unknown_replicates: usize,
    /// The missing group's share of its test mixture.
    pub unknown_share: f64,
    /// The composition of the mixtures of many groups. If empty, each has random shares of all
    /// groups.
    pub expected_shares: Vec<ExpectedShare>,
    /// The minimum mean estimate for a group to pass a 100% test.
    pub min_correct: f64,
    pub prior: MixturePrior,
    /// The number of sweeps of each test mixture's chain, burn-in included.
    pub sweeps: usize,
    /// The probability mass of each credible interval.
    pub level: f64,
}

impl Default for EvaluateSettings {
    fn default() -> Self {
        Self {
            pure: true,
            mixtures: true,
            proof: true,
            loci: true,
            sample_sizes: true,
            sweep: true,
            unknown: true,
            mixture_size: 200,
            replicates: 50,
            pure_replicates: 10,
            proof_replicates: 5,
            sweep_replicates: 3,
            unknown_replicates: 2,
            unknown_share: 0.2,
            expected_shares: Vec::new(),
            min_correct: 0.9,
            prior: MixturePrior::Groups,
            sweeps: 500,
            level: 0.9,
        }
    }
}

impl EvaluateSettings {
    /// Settings with every optional test disabled.
    pub fn self_assignment_only() -> Self {
        Self {
            pure: false,
            mixtures: false,
            proof: false,
            loci: false,
            sample_sizes: false,
            sweep: false,
            unknown: false,
            ..Self::default()
        }
    }

    pub(super) fn check_ranges(&self) -> Result<()> {
        check_range("The size of a mixture", self.mixture_size, 10..=10_000)?;
        for replicate_count in [
            self.replicates,
            self.pure_replicates,
            self.proof_replicates,
            self.sweep_replicates,
            self.unknown_replicates,
        ] {
            check_range("The number of replicates", replicate_count, 1..=1_000)?;
        }
        check_range("The missing group's share", self.unknown_share, 0.01..=1.0)?;
        check_range("The least correct share", self.min_correct, 0.5..=1.0)?;
        self.create_conditional_settings().check_ranges()
    }

    /// The settings of a test mixture under the closed conditional model.
    pub(super) fn create_conditional_settings(&self) -> MixtureSettings {
        let Self { prior, sweeps, level, .. } = *self;
        MixtureSettings {
            prior,
            level,
            chains: 1,
            sweeps: Some(sweeps),
            ..MixtureSettings::rubias()
        }
    }

    /// The settings of a test mixture that allows unknown stocks. It has two chains, because the
    /// model starts every second chain with unknown stocks.
    pub(super) fn create_open_settings(&self) -> MixtureSettings {
        MixtureSettings {
            closed: false,
            conditional: false,
            chains: 2,
            ..self.create_conditional_settings()
        }
    }

    /// Each group's expected share, normalised to sum to 1. `None` if none is given.
    pub(super) fn compute_expected_shares(
        &self,
        groups: &ReportingGroups,
    ) -> Result<Option<Vec<f64>>> {
        if self.expected_shares.is_empty() {
            return Ok(None);
        }
        let mut shares = vec![0.0; groups.names.len()];
        for ExpectedShare { group, share } in &self.expected_shares {
            check_range(&format!("The expected share of {group}"), *share, 0.0..=1e12)?;
            let index = groups.names.iter().position(|name| name == group).ok_or_else(|| {
                EngineError::input(
                    format!("The expected shares name {group}, which is not in the baseline."),
                    "Use the name of a reporting group.",
                )
            })?;
            shares[index] += share;
        }
        let total: f64 = shares.iter().sum();
        check_range("The sum of the expected shares", total, 1e-6..=1e15)?;
        Ok(Some(shares.iter().map(|share| share / total).collect()))
    }
}

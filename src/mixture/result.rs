//! Result types of a mixture analysis. Shares and probabilities range from 0 to 1.

use serde::Serialize;
use tsify::Tsify;

use super::outliers::{BaselineFit, ZHistogram};
use crate::error::EngineError;
use crate::index::IndividualIndex;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MixtureResult {
    /// The baseline's collections that have a typed fish. Indexes of collections refer to these.
    pub collections: Vec<String>,
    /// The reporting group of each collection, as an index into any mixture's `groups`.
    pub group_of: Vec<usize>,
    pub mixtures: Vec<MixtureEstimate>,
    /// Strata that could not be analysed.
    pub failures: Vec<FailedMixture>,
    /// Whether the draws were sampled under other reporting groups, on which their prior depends.
    pub is_provisional: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct FailedMixture {
    pub name: String,
    pub error: EngineError,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MixtureEstimate {
    pub name: String,
    /// The number of fish used, which excludes those with neither a genotype nor a known origin.
    pub size: usize,
    /// The number of sampling units that those fish form.
    #[serde(rename = "units")]
    pub unit_count: usize,
    /// The means of `groups` and of `unknown` sum to 1.
    pub groups: Vec<GroupShare>,
    pub collections: Vec<ShareEstimate>,
    pub unknown: UnknownShare,
    pub convergence: MixtureConvergence,
    /// Every fish of the stratum, in the sample's order.
    pub fish: Vec<FishOrigin>,
    pub z_scores: ZHistogram,
    pub traces: MixtureTraces,
}

/// The posterior of a share, with an equal-tailed credible interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ShareEstimate {
    pub mean: f64,
    pub sd: f64,
    pub median: f64,
    pub lower: f64,
    pub upper: f64,
    /// The probability that no sampled fish is from this source, which agencies write P(=0).
    pub probability_absent: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GroupShare {
    pub name: String,
    pub mean: f64,
    pub sd: f64,
    pub median: f64,
    pub lower: f64,
    pub upper: f64,
    /// The probability that no sampled fish is from the group.
    pub probability_absent: f64,
    pub r_hat: f64,
    pub effective_size: f64,
    /// The share of the group plus the unknown stocks that are closely related to it.
    pub with_relatives: ShareEstimate,
    /// The mean after the bootstrap correction. Present if `biasCorrect` is set.
    pub corrected: Option<f64>,
}

/// The total share of the stocks that are absent from the baseline. Zero in a closed analysis.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UnknownShare {
    pub mean: f64,
    pub sd: f64,
    pub median: f64,
    pub lower: f64,
    pub upper: f64,
    /// The probability that at least one sampled fish is from an unknown stock.
    pub probability: f64,
    pub r_hat: f64,
    pub effective_size: f64,
    /// The share conditional on at least one unknown stock. Absent if no draw has one.
    pub if_present: Option<ShareEstimate>,
    /// The probabilities of 0, 1, 2 and so on unknown stocks.
    #[serde(rename = "stockCount")]
    pub stock_count_probabilities: Vec<f64>,
    /// One entry per nearest group with a probability of at least 5%, by descending share.
    pub stocks: Vec<UnknownStock>,
}

/// The unknown stock, or stocks, nearest to one reporting group.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UnknownStock {
    pub nearest_group: usize,
    pub nearest_collection: usize,
    pub probability: f64,
    pub share: ShareEstimate,
    /// The fraction of the mean of `share` that counts in the group's `withRelatives`.
    pub relative_fraction: f64,
    /// Individuals with P(unknown) over 0.5 whose most probable nearest group is `nearestGroup`.
    pub members: Vec<IndividualIndex>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MixtureConvergence {
    /// Whether `rHat` is under 1.05 and `effectiveSize` over 400.
    pub converged: bool,
    /// The maximum split R-hat over the group shares and the unknown share with a mean over 1%.
    pub r_hat: f64,
    /// The minimum effective sample size over the same shares.
    pub effective_size: f64,
    #[serde(rename = "chains")]
    pub chain_count: usize,
    /// The number of sweeps of each chain, burn-in included.
    #[serde(rename = "sweeps")]
    pub sweep_count: usize,
    pub burn_in: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FishOrigin {
    /// The index in the sample.
    pub individual: IndividualIndex,
    /// Whether the input gives the fish's collection.
    pub is_known: bool,
    /// At most three groups, by descending probability. Empty if the fish was not used.
    pub groups: Vec<OriginProbability>,
    /// At most three collections, by descending probability.
    pub collections: Vec<OriginProbability>,
    /// The probability that the fish is from an unknown stock.
    pub unknown: f64,
    /// Absent if the fish has no genotype.
    pub fit: Option<BaselineFit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct OriginProbability {
    pub index: usize,
    pub probability: f64,
}

/// Thinned draws after burn-in, of at most twelve shares with a mean over 1%.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct MixtureTraces {
    /// The sweep of each point.
    pub sweeps: Vec<usize>,
    /// By descending mean.
    pub shares: Vec<ShareTrace>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct ShareTrace {
    /// Absent for the unknown share.
    pub group: Option<usize>,
    pub chains: Vec<Vec<f64>>,
}

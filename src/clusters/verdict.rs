//! Derives the verdict on the number of populations from the evidence.

use serde::Serialize;
use tsify::Tsify;

use super::kinship::ClusterKind;
use super::result::ClusterDescription;
use super::search::{DECISIVE_LN_ODDS, Fit, LN_ODDS_MARGIN, MIN_SEPARATED_CERTAINTY, select_fit};

/// Below this mean probability of the most probable cluster, similar populations may be merged.
const MIN_CERTAINTY: f64 = 0.75;

/// Replaces `MIN_CERTAINTY` if the largest population exceeds `MAX_BALANCED_SIZE_RATIO` times the
/// mean size of the others.
const MIN_UNBALANCED_CERTAINTY: f64 = 0.95;
const MAX_BALANCED_SIZE_RATIO: f64 = 1.75;

/// `k` counts populations, and no other kind of cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum ClustersVerdict {
    Exactly {
        k: usize,
    },
    AtLeast {
        k: usize,
    },
    Undecided,
    /// No structure that these data can detect. `k` is 1.
    NoStructure {
        k: usize,
    },
}

/// Why a verdict is "at least" or "undecided".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ClustersCaveat {
    /// The search is still running.
    Unfinished,
    /// The evidence was still rising at the highest K allowed.
    HighestK,
    /// A higher K is more probable, but not by the margin.
    HigherKPossible,
    /// The evidence for the populations is so weak that similar ones could be missed.
    #[serde(rename = "faint")]
    WeakSignal,
    /// A large cluster is admixed. It is not counted, but may be a distinct population.
    Admixture,
    /// Some population contains groups too small and too poorly separated to count.
    Subgroups,
    /// A few individuals are well separated, but too few to be a population.
    Outliers,
    /// Every cluster is a family, duplicates or outliers.
    OnlyKin,
}

/// The mean probability of each individual's most probable cluster.
pub(super) fn compute_certainty(fit: &Fit) -> f64 {
    let max_probabilities =
        fit.memberships.iter().map(|row| f64::from(row.iter().copied().fold(0.0, f32::max)));
    max_probabilities.sum::<f64>() / fit.memberships.len() as f64
}

/// `fits` have aligned labels, so that cluster c first appears in `fits[c]`. `clusters` describes
/// the chosen fit.
pub(super) fn decide_verdict(
    fits: &[Fit],
    clusters: &[ClusterDescription],
    max_k: usize,
) -> (ClustersVerdict, Option<ClustersCaveat>) {
    let chosen = &fits[clusters.len() - 1];
    let iter_clusters_of_kind =
        |kind| (0..chosen.k).filter(move |&cluster| clusters[cluster].kind == kind);
    let population_count = iter_clusters_of_kind(ClusterKind::Population).count();
    let compute_gain = |cluster: usize| {
        fits[cluster].compute_ln_posterior() - fits[cluster - 1].compute_ln_posterior()
    };
    let gains =
        Vec::from_iter(iter_clusters_of_kind(ClusterKind::Population).skip(1).map(compute_gain));
    // Populations vary in differentiation, so if the mean gain is small, another may be undetected.
    let is_weak = gains.iter().sum::<f64>() < 2.0 * DECISIVE_LN_ODDS * gains.len() as f64
        || gains.last().is_some_and(|&last| last < 2.0 * LN_ODDS_MARGIN);
    let members = chosen.list_clusters();
    // Where clusters overlap, one much larger than the rest is often several.
    let sizes =
        Vec::from_iter(iter_clusters_of_kind(ClusterKind::Population).map(|c| members[c].len()));
    let (max_size, total_size) =
        (sizes.iter().copied().max().unwrap_or(0), sizes.iter().sum::<usize>());
    let is_unbalanced = (max_size * population_count.saturating_sub(1)) as f64
        > MAX_BALANCED_SIZE_RATIO * (total_size - max_size) as f64;
    let min_certainty = if is_unbalanced { MIN_UNBALANCED_CERTAINTY } else { MIN_CERTAINTY };
    let is_separated = |cluster| {
        chosen.compute_cluster_certainty(cluster, &members[cluster]) >= MIN_SEPARATED_CERTAINTY
    };
    let caveat = if population_count == 0 {
        Some(ClustersCaveat::OnlyKin)
    } else if chosen.k == max_k {
        Some(ClustersCaveat::HighestK)
    } else if select_fit(&fits[chosen.k - 1..], LN_ODDS_MARGIN / 2.0) > 0 {
        Some(ClustersCaveat::HigherKPossible)
    } else if is_weak || (population_count > 1 && compute_certainty(chosen) < min_certainty) {
        Some(ClustersCaveat::WeakSignal)
    } else if clusters.iter().any(|cluster| cluster.population.0 >= population_count) {
        Some(ClustersCaveat::Admixture)
    } else if iter_clusters_of_kind(ClusterKind::Population)
        .any(|cluster| clusters[cluster].has_subgroups)
    {
        Some(ClustersCaveat::Subgroups)
    } else {
        iter_clusters_of_kind(ClusterKind::Outliers)
            .any(is_separated)
            .then_some(ClustersCaveat::Outliers)
    };
    let verdict = match (population_count, caveat) {
        (1, None) => ClustersVerdict::NoStructure { k: 1 },
        (0 | 1, _) => ClustersVerdict::Undecided,
        (k, None) => ClustersVerdict::Exactly { k },
        (k, Some(_)) => ClustersVerdict::AtLeast { k },
    };
    (verdict, caveat)
}

//! Z-scores identify outliers, which fit even their best collection poorly: fish of unsampled
//! stocks or other species.

use serde::Serialize;
use tsify::Tsify;

use super::scores::Scorer;
use crate::genotypes::Genotypes;
use crate::index::IndividualIndex;
use crate::likelihood::find_max_index;

/// A fish with a lower z-score is an outlier. The scores of true members have a heavier left tail
/// than a normal distribution.
const OUTLIER_THRESHOLD: f64 = -5.0;

const FIRST_EDGE: f64 = -8.0;
const BIN_WIDTH: f64 = 0.5;
const BIN_COUNT: usize = 24;

/// The maximum number of members of a collection that are scored for the expected histogram.
const MAX_SCORED_MEMBERS: usize = 100;

/// The fit of one fish to the baseline, with fixed frequencies and independent of the rest of the
/// catch.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BaselineFit {
    /// The collection that maximises the likelihood of the genotype.
    pub collection: usize,
    /// In `collection`, in natural logs.
    pub log_likelihood: f64,
    /// Relative to the members of `collection`. Absent if their scores have no variance.
    pub z: Option<f64>,
    #[serde(rename = "isStranger")]
    pub is_outlier: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ZHistogram {
    /// One more than the number of bins. The first and last bins include all values beyond them.
    pub edges: Vec<f64>,
    /// The number of fish of the catch in each bin.
    pub observed: Vec<f64>,
    /// The expected numbers, from the scores of baseline fish in the same collections.
    pub expected: Vec<f64>,
    #[serde(rename = "strangerBelow")]
    pub outlier_threshold: f64,
    #[serde(rename = "strangers")]
    pub outlier_count: usize,
}

impl BaselineFit {
    pub(super) fn new(
        scorer: &Scorer,
        (genotypes, fish): (&Genotypes, IndividualIndex),
        row: &[f64],
    ) -> Option<Self> {
        genotypes.is_typed(fish).then(|| {
            let collection = find_max_index(row);
            let z = scorer.compute_z_score((genotypes, fish), collection, row[collection]);
            let is_outlier = z.is_some_and(|z| z < OUTLIER_THRESHOLD);
            Self { collection, log_likelihood: row[collection], z, is_outlier }
        })
    }
}

impl ZHistogram {
    pub(super) fn new(scorer: &Scorer, fits: impl Iterator<Item = BaselineFit>) -> Self {
        let find_bin = |z: f64| (((z - FIRST_EDGE) / BIN_WIDTH) as usize).min(BIN_COUNT - 1);
        let (mut observed, mut expected, mut outlier_count) =
            (vec![0.0; BIN_COUNT], vec![0.0; BIN_COUNT], 0);
        let mut fish_counts = vec![0.0; scorer.counts.len()];
        for (fit, z) in fits.filter_map(|fit| Some((fit, fit.z?))) {
            observed[find_bin(z)] += 1.0;
            fish_counts[fit.collection] += 1.0;
            outlier_count += usize::from(fit.is_outlier);
        }
        for (collection, fish_count) in
            fish_counts.iter().enumerate().filter(|&(_, &fish_count)| fish_count > 0.0)
        {
            let z_scores = scorer.compute_member_z_scores(collection, MAX_SCORED_MEMBERS);
            z_scores
                .iter()
                .for_each(|&z| expected[find_bin(z)] += fish_count / z_scores.len() as f64);
        }
        let edges = (0..=BIN_COUNT).map(|edge| FIRST_EDGE + edge as f64 * BIN_WIDTH).collect();
        Self { edges, observed, expected, outlier_threshold: OUTLIER_THRESHOLD, outlier_count }
    }
}

//! Pairs of individuals with nearly the same genotype.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::bit_planes::{BitPlanes, assign_genotype_ids};
use super::counts::{compute_proportion, count_typed_loci};
use super::match_probability::{MatchModel, compute_mismatch_rates};
use crate::analysis::{Analysis, Context, PartialListener};
use crate::error::{Result, check_range};
use crate::genotypes::Sample;
use crate::index::{IndividualIndex, LocusIndex};
use crate::memory::MemoryBudget;
use crate::progress::Progress;

/// The maximum length of [`Duplicates::pairs`].
pub const MAX_LISTED_PAIRS: usize = 50_000;

/// The approximate number of pairs compared per parallel batch. Only a batch's matches are held
/// beyond `MAX_LISTED_PAIRS`.
const PAIRS_PER_BATCH: usize = 2_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct DuplicateSettings {
    /// The minimum proportion of all loci that must be typed in both individuals.
    pub min_shared: f64,
    /// The minimum proportion of those loci at which the genotypes must be equal.
    pub min_match: f64,
}

impl Default for DuplicateSettings {
    fn default() -> Self {
        Self { min_shared: 0.7, min_match: 0.9 }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DuplicatePair {
    /// The lower of the two indexes.
    pub first: IndividualIndex,
    pub second: IndividualIndex,
    /// Loci typed in both.
    #[serde(rename = "shared")]
    pub shared_count: usize,
    /// Shared loci with the same genotype.
    #[serde(rename = "matching")]
    pub matching_count: usize,
    /// Whether a match this close is improbable in their collection, by chance or between
    /// relatives.
    #[serde(rename = "improbable")]
    pub is_improbable: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Duplicates {
    /// Sorted by `first`, then `second`.
    pub pairs: Vec<DuplicatePair>,
    /// The number of pairs that meet the thresholds, listed or not.
    #[serde(rename = "found")]
    pub pair_count: u64,
    /// The number of those pairs that are improbable by chance.
    #[serde(rename = "improbable")]
    pub improbable_count: u64,
    /// Whether `pairs` was truncated to `MAX_LISTED_PAIRS`. Improbable pairs are dropped last.
    #[serde(rename = "isCut")]
    pub is_truncated: bool,
}

pub fn find_duplicates(
    sample: &Sample,
    settings: &DuplicateSettings,
    progress: &Progress,
) -> Result<Duplicates> {
    check_range("The share of loci typed in both", settings.min_shared, 0.0..=1.0)?;
    check_range("The share of loci that match", settings.min_match, 0.0..=1.0)?;
    let genotypes = &sample.genotypes;
    let locus_count = genotypes.locus_count();
    MemoryBudget::snapshot()
        .check_available(BitPlanes::estimate_bytes(genotypes), "Use fewer loci or individuals.")?;
    let individuals = genotypes.list_individuals();
    let typed_counts = count_typed_loci(genotypes, &individuals, |_| true);
    let has_min_shared = |shared_count: usize| {
        shared_count > 0 && compute_proportion(shared_count, locus_count) >= settings.min_shared
    };
    let members = Vec::from_iter(
        genotypes.iter_individuals().filter(|&individual| has_min_shared(typed_counts[individual])),
    );
    progress.begin_stage("Looking for duplicates", members.len());

    let genotype_ids = assign_genotype_ids(genotypes);
    let rates = compute_mismatch_rates(genotypes, &genotype_ids, &individuals, progress)?;
    let model = MatchModel::new(sample, &genotype_ids, &rates, &typed_counts, progress)?;
    let planes = BitPlanes::new(genotypes, &genotype_ids, &members, &sort_by_mismatch_rate(&rates));
    let find_matches = |buffer: &mut Vec<_>, row: usize| {
        let first = members[row];
        // No pair shares more loci than `first` has. The margin is for rounding.
        let max_mismatches =
            ((1.0 - settings.min_match) * typed_counts[first] as f64 + 1e-6) as u32;
        let pairs =
            planes.find_candidates(row, max_mismatches, buffer).iter().filter_map(|candidate| {
                let (second, shared_count) = (
                    members[candidate.row as usize],
                    planes.count_shared_loci(row, candidate.row as usize),
                );
                let matching_count = shared_count - candidate.mismatch_count as usize;
                (has_min_shared(shared_count)
                    && compute_proportion(matching_count, shared_count) >= settings.min_match)
                    .then(|| {
                        let is_improbable = model.is_match_improbable(
                            [first, second],
                            shared_count,
                            matching_count,
                        );
                        DuplicatePair { first, second, shared_count, matching_count, is_improbable }
                    })
            });
        progress.complete_step().map(|()| Vec::from_iter(pairs))
    };

    // Indexed by whether a pair is improbable.
    let (mut lists, mut counts) = ([Vec::new(), Vec::new()], [0, 0]);
    let rows = Vec::from_iter(0..members.len());
    for batch in rows.chunks((PAIRS_PER_BATCH / rows.len().max(1)).max(1)) {
        let matches = batch.par_iter().copied().map_init(Vec::new, find_matches);
        for pair in matches.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            let list_index = usize::from(pair.is_improbable);
            counts[list_index] += 1;
            if lists[list_index].len() < MAX_LISTED_PAIRS {
                lists[list_index].push(pair);
            }
        }
    }
    let [other_pairs, mut pairs] = lists;
    pairs.extend(other_pairs);
    pairs.truncate(MAX_LISTED_PAIRS);
    pairs.sort_unstable_by_key(|pair| (pair.first, pair.second));
    let pair_count = counts[0] + counts[1];
    Ok(Duplicates {
        is_truncated: pair_count > pairs.len() as u64,
        pairs,
        pair_count,
        improbable_count: counts[1],
    })
}

/// Sorts loci by descending mismatch rate, so that most pairs are rejected early. The sort is
/// within chunks short enough that building the bit planes reads memory almost sequentially.
fn sort_by_mismatch_rate(mismatch_rates: &[f32]) -> Vec<LocusIndex> {
    let mut order = LocusIndex::list_all(mismatch_rates.len());
    for chunk in order.chunks_mut(512) {
        chunk.sort_by(|&a, &b| mismatch_rates[b].total_cmp(&mismatch_rates[a]));
    }
    order
}

impl Analysis for DuplicateSettings {
    type Output = Duplicates;

    fn run(&self, context: Context, _: PartialListener<Duplicates>) -> Result<Duplicates> {
        find_duplicates(context.study.sample(), self, context.progress)
    }
}

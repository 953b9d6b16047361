//! Quality filters, and the record of the individuals and loci that they remove.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::counts::{compute_proportion, count_typed_loci, map_loci};
use super::duplicates::{DuplicatePair, DuplicateSettings, Duplicates, find_duplicates};
use crate::error::{EngineError, Result, check_range};
use crate::genotypes::Sample;
use crate::index::{IndividualIndex, LocusIndex};
use crate::progress::Progress;

/// Filters apply in field order, each to the output of the previous ones. A value equal to its
/// threshold passes. The default removes nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Filters {
    pub remove_individuals: Vec<IndividualIndex>,
    pub remove_loci: Vec<LocusIndex>,
    /// The minimum proportion of individuals in which a locus must be typed.
    pub min_locus_call_rate: f64,
    /// The minimum proportion of loci at which an individual must be typed.
    pub min_individual_call_rate: f64,
    /// Of two individuals whose match is improbable by chance, remove the one with fewer typed
    /// loci.
    pub remove_duplicates: bool,
    /// The minimum total frequency of a locus's alleles other than the major allele.
    pub min_minor_allele_frequency: f64,
    /// Each locus's RAD tag, if it has one. One locus per tag is kept: by highest call rate, then
    /// highest gene diversity, then lowest index.
    pub one_locus_per_tag: Option<Vec<Option<u32>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum RemovalReason {
    Named,
    CallRate {
        value: f64,
    },
    /// `kept` is the retained individual. The counts are of loci.
    Duplicate {
        kept: IndividualIndex,
        #[serde(rename = "shared")]
        shared_count: usize,
        #[serde(rename = "matching")]
        matching_count: usize,
    },
    MinorAlleleFrequency {
        value: f64,
    },
    /// `kept` is the retained locus.
    SameTag {
        kept: LocusIndex,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Removal {
    /// The index of the individual or locus in the unfiltered sample.
    pub index: usize,
    pub reason: RemovalReason,
}

/// Removals are listed in the order of application, each with the first filter that it failed.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FilterReport {
    pub individuals: Vec<Removal>,
    pub loci: Vec<Removal>,
    #[serde(rename = "individualsKept")]
    pub kept_individual_count: usize,
    #[serde(rename = "lociKept")]
    pub kept_locus_count: usize,
    /// Whether duplicates may remain, because the list of improbable pairs was truncated.
    #[serde(rename = "duplicatesCut")]
    pub has_truncated_duplicates: bool,
}

/// `cached_duplicates` is the result of [`find_duplicates`] on `sample`, for reuse when only the
/// thresholds change. If it is `None`, the duplicate filter searches with the default settings.
pub fn apply_filters(
    sample: &Sample,
    filters: &Filters,
    cached_duplicates: Option<&Duplicates>,
    progress: &Progress,
) -> Result<FilterReport> {
    check_range("The least call rate of a locus", filters.min_locus_call_rate, 0.0..=1.0)?;
    let (min_call_rate, min_frequency) =
        (filters.min_individual_call_rate, filters.min_minor_allele_frequency);
    check_range("The least call rate of an individual", min_call_rate, 0.0..=1.0)?;
    check_range("The least minor allele frequency", min_frequency, 0.0..=0.5)?;
    let genotypes = &sample.genotypes;
    let mut individuals =
        Selection::new("Individual", genotypes.individual_count(), &filters.remove_individuals)?;
    let mut loci = Selection::new("Locus", genotypes.locus_count(), &filters.remove_loci)?;

    let list_kept_individuals = |individuals: &Selection| {
        Vec::from_iter(individuals.list_kept().into_iter().map(IndividualIndex))
    };
    let members = list_kept_individuals(&individuals);
    if filters.min_locus_call_rate > 0.0 {
        let typed_counts =
            map_loci(genotypes, &members, progress, |counts| counts.typed_count as usize)?;
        let rates = typed_counts
            .into_iter()
            .map(|typed_count| compute_proportion(typed_count, members.len()));
        loci.remove_below(filters.min_locus_call_rate, rates, |value| RemovalReason::CallRate {
            value,
        });
    }

    let mut has_truncated_duplicates = false;
    if min_call_rate > 0.0 || filters.remove_duplicates {
        let all_individuals = genotypes.list_individuals();
        let typed_counts =
            count_typed_loci(genotypes, &all_individuals, |locus| loci.is_kept[locus]);
        let kept_locus_count = loci.list_kept().len();
        let rates = typed_counts
            .iter()
            .map(|&typed_count| compute_proportion(typed_count, kept_locus_count));
        individuals.remove_below(min_call_rate, rates, |value| RemovalReason::CallRate { value });
        if filters.remove_duplicates {
            let duplicates = match cached_duplicates {
                Some(duplicates) => duplicates,
                None => &find_duplicates(sample, &DuplicateSettings::default(), progress)?,
            };
            let pairs = Vec::from_iter(duplicates.pairs.iter().filter(|pair| pair.is_improbable));
            has_truncated_duplicates = duplicates.improbable_count > pairs.len() as u64;
            remove_duplicates(&mut individuals, pairs, &typed_counts);
        }
    }

    if min_frequency > 0.0 || filters.one_locus_per_tag.is_some() {
        let (frequencies, sort_keys): (Vec<_>, Vec<_>) =
            map_loci(genotypes, &list_kept_individuals(&individuals), progress, |counts| {
                // Σ count² is exact, so equally diverse loci tie. The lowest key is preferred.
                let sum_of_squares: u64 =
                    counts.alleles.iter().map(|&count| u64::from(count).pow(2)).sum();
                (
                    counts.compute_minor_allele_frequency(),
                    (Reverse(counts.typed_count), sum_of_squares),
                )
            })?
            .into_iter()
            .unzip();
        let to_reason = |value| RemovalReason::MinorAlleleFrequency { value };
        loci.remove_below(min_frequency, frequencies.into_iter(), to_reason);
        if let Some(tags) = &filters.one_locus_per_tag {
            keep_one_locus_per_tag(&mut loci, tags, &sort_keys)?;
        }
    }
    Ok(FilterReport {
        kept_individual_count: individuals.list_kept().len(),
        kept_locus_count: loci.list_kept().len(),
        individuals: individuals.removals,
        loci: loci.removals,
        has_truncated_duplicates,
    })
}

/// Pairs are processed by descending count of typed loci, so each `kept` individual is itself
/// retained.
fn remove_duplicates(
    individuals: &mut Selection,
    mut pairs: Vec<&DuplicatePair>,
    typed_counts: &[usize],
) {
    let rank_pair = |pair: &DuplicatePair| {
        let [a, b] = [pair.first, pair.second]
            .map(|individual| (Reverse(typed_counts[individual]), individual));
        (a.min(b), a.max(b))
    };
    pairs.sort_by_key(|pair| rank_pair(pair));
    for pair @ &DuplicatePair { shared_count, matching_count, .. } in pairs {
        let ((_, kept), (_, duplicate)) = rank_pair(pair);
        if individuals.is_kept[kept] {
            individuals.remove(
                duplicate.0,
                RemovalReason::Duplicate { kept, shared_count, matching_count },
            );
        }
    }
}

fn keep_one_locus_per_tag(
    loci: &mut Selection,
    tags: &[Option<u32>],
    sort_keys: &[impl Ord],
) -> Result<()> {
    if tags.len() != sort_keys.len() {
        return Err(EngineError::input(
            format!("There are {} RAD tags for {} loci.", tags.len(), sort_keys.len()),
            "Give one entry for each locus.",
        ));
    }
    let mut tagged =
        Vec::from_iter(loci.list_kept().into_iter().filter(|&locus| tags[locus].is_some()));
    tagged.sort_by_key(|&locus| (tags[locus], &sort_keys[locus]));
    for tag_loci in tagged.chunk_by(|&a, &b| tags[a] == tags[b]) {
        for &locus in &tag_loci[1..] {
            loci.remove(locus, RemovalReason::SameTag { kept: LocusIndex(tag_loci[0]) });
        }
    }
    Ok(())
}

/// The retained and removed individuals, or loci.
struct Selection {
    is_kept: Vec<bool>,
    removals: Vec<Removal>,
}

impl Selection {
    fn new(label: &str, count: usize, removed_indexes: &[impl Copy + Into<usize>]) -> Result<Self> {
        let mut selection = Self { is_kept: vec![true; count], removals: Vec::new() };
        for index in removed_indexes.iter().map(|&index| index.into()) {
            if index >= count {
                return Err(EngineError::input(
                    format!("{label} {index} cannot be removed: there are only {count}."),
                    "Number them from 0, in file order.",
                ));
            }
            selection.remove(index, RemovalReason::Named);
        }
        Ok(selection)
    }

    fn list_kept(&self) -> Vec<usize> {
        (0..self.is_kept.len()).filter(|&index| self.is_kept[index]).collect()
    }

    fn remove(&mut self, index: usize, reason: RemovalReason) {
        if std::mem::take(&mut self.is_kept[index]) {
            self.removals.push(Removal { index, reason });
        }
    }

    fn remove_below(
        &mut self,
        threshold: f64,
        values: impl Iterator<Item = f64>,
        to_reason: fn(f64) -> RemovalReason,
    ) {
        for (index, value) in values.enumerate().filter(|&(_, value)| value < threshold) {
            self.remove(index, to_reason(value));
        }
    }
}

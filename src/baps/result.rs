//! The result types, built from the best partition.

use serde::Serialize;
use tsify::Tsify;

use super::evidence::UnitEvidence;
use super::model::Model;
use super::partition::Partition;
use super::proportions::{Proportion, ProportionPosterior};
use super::runs::{BapsRun, RunResults};
use super::top_scores::ProbabilityOfK;
use crate::genotypes::{CrossTable, Study};
use crate::index::{ClusterIndex, IndividualIndex};

/// A baseline stock, with or without catch, or a cluster that the search formed.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub name: String,
    pub in_baseline: bool,
    /// Its index into the result's `groups`.
    pub group: usize,
    pub proportion: Proportion,
}

/// A reporting group of the baseline, or a source that is in none.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SourceGroup {
    pub name: String,
    pub in_baseline: bool,
    pub proportion: Proportion,
}

/// The same catch clustered with no baseline, since a similar stock can mask an unsampled one.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WithoutBaseline {
    pub k: usize,
    pub log_marginal_likelihood: f64,
    pub assignment: Vec<Option<ClusterIndex>>,
    /// Individuals by source with the baseline, and by cluster without it.
    pub counts: CrossTable,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct SiteCounts {
    pub names: Vec<String>,
    /// Individuals by site and by source.
    pub counts: CrossTable,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BapsResult {
    /// The number of sources that contain catch.
    pub k: usize,
    /// Eq. 3 in natural logs, recomputed from the partition.
    pub log_marginal_likelihood: f64,
    /// The baseline's stocks in their order, then new clusters, the largest first.
    pub sources: Vec<Source>,
    pub groups: Vec<SourceGroup>,
    /// Each individual's index into `sources`; null if its sampling unit has no genotype.
    pub assignment: Vec<Option<ClusterIndex>>,
    pub units: Vec<UnitEvidence>,
    pub probability_of_k: Vec<ProbabilityOfK>,
    /// The highest bound K of any run.
    pub max_k: usize,
    /// Every slot for a new cluster is occupied, so a higher bound may give a higher score.
    pub reached_max_k: bool,
    pub runs: Vec<BapsRun>,
    pub sites: Option<SiteCounts>,
    pub without_baseline: Option<WithoutBaseline>,
}

impl BapsResult {
    pub(super) fn new(study: &Study, model: &Model, results: RunResults, level: f64) -> Self {
        let mut partition = results.build_best_partition(model);
        let (slots, assignment) = assign_sources(&partition);
        let mut counts = vec![0; slots.len()];
        assignment.iter().flatten().for_each(|&source| counts[source] += 1);
        let (sources, groups) = build_sources(
            study,
            &ProportionPosterior::new(counts, model.units.len(), level),
            slots.len(),
        );
        let new_slot_count = results.get_max_k() - model.stock_count;
        Self {
            k: partition.iter_occupied().count(),
            log_marginal_likelihood: model.compute_score(partition.unit_slots()),
            units: (0..model.units.len())
                .map(|unit| UnitEvidence::new(&mut partition, unit, &slots))
                .collect(),
            probability_of_k: results.top_scores.compute_k_probabilities(),
            max_k: results.get_max_k(),
            reached_max_k: partition.find_empty_slot().is_none()
                && (1..model.units.len()).contains(&new_slot_count),
            runs: results.runs,
            sites: study.sample().sites.as_ref().map(|sites| SiteCounts {
                names: sites.names.clone(),
                counts: CrossTable::new(
                    (&sites.index, sites.names.len()),
                    (&assignment, slots.len()),
                ),
            }),
            without_baseline: None,
            sources,
            groups,
            assignment,
        }
    }

    pub(super) fn set_without_baseline(&mut self, partition: &Partition) {
        let (slots, assignment) = assign_sources(partition);
        self.without_baseline = Some(WithoutBaseline {
            k: slots.len(),
            log_marginal_likelihood: partition.model.compute_score(partition.unit_slots()),
            counts: CrossTable::new(
                (&self.assignment, self.sources.len()),
                (&assignment, slots.len()),
            ),
            assignment,
        });
    }
}

/// The slot of each source, and the source of each individual.
fn assign_sources(partition: &Partition) -> (Vec<usize>, Vec<Option<ClusterIndex>>) {
    let model = partition.model;
    let list_individuals = |slot| -> Vec<IndividualIndex> {
        partition
            .list_members(slot)
            .into_iter()
            .flat_map(|unit| model.units[unit].clone())
            .collect()
    };
    let mut new_slots: Vec<usize> =
        partition.iter_occupied().filter(|&slot| slot >= model.stock_count).collect();
    new_slots.sort_by_cached_key(|&slot| {
        (std::cmp::Reverse(list_individuals(slot).len()), list_individuals(slot)[0])
    });
    let slots: Vec<usize> = (0..model.stock_count).chain(new_slots).collect();
    let mut assignment = vec![None; model.genotypes.individual_count()];
    for (source, &slot) in slots.iter().enumerate() {
        list_individuals(slot)
            .into_iter()
            .for_each(|individual| assignment[individual] = Some(ClusterIndex(source)));
    }
    (slots, assignment)
}

fn build_sources(
    study: &Study,
    posterior: &ProportionPosterior,
    source_count: usize,
) -> (Vec<Source>, Vec<SourceGroup>) {
    let stock_names = study.baseline().map_or(&[][..], |baseline| &baseline.collections.names);
    let reporting_groups = study.baseline().and_then(|baseline| baseline.groups.as_ref());
    let mut groups: Vec<(String, Vec<usize>)> = Vec::new();
    let build_source = |source: usize| {
        let name = match stock_names.get(source) {
            Some(name) => name.clone(),
            None if stock_names.is_empty() => format!("Cluster {}", source + 1),
            None => format!("New stock {}", source - stock_names.len() + 1),
        };
        let group_name =
            reporting_groups.and_then(|groups| Some(&groups.names[(*groups.index.get(source)?)?]));
        let existing_group = groups.iter().position(|(name, _)| Some(name) == group_name);
        let group = existing_group.unwrap_or_else(|| {
            groups.push((group_name.unwrap_or(&name).clone(), Vec::new()));
            groups.len() - 1
        });
        groups[group].1.push(source);
        Source {
            name,
            in_baseline: source < stock_names.len(),
            group,
            proportion: posterior.summarise_sources(&[source]),
        }
    };
    let sources = (0..source_count).map(build_source).collect();
    let groups = (groups.into_iter())
        .map(|(name, group_sources)| SourceGroup {
            name,
            in_baseline: group_sources[0] < stock_names.len(),
            proportion: posterior.summarise_sources(&group_sources),
        })
        .collect();
    (sources, groups)
}

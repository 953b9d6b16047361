//! Per-individual scores and cluster assignments for the final partition of a run.

use std::f64::consts::LN_10;

use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::references::{References, UNASSIGNED};
use super::sites::SiteAssociation;
use crate::genotypes::Grouping;
use crate::index::{ClusterIndex, IndividualIndex};
use crate::likelihood::{compute_softmax, find_max_index, find_top_two};

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct IndividualScores {
    /// Per cluster, without withdrawal, as the FLOCK program prints them.
    pub log10_likelihoods: Vec<f64>,
    /// The highest of `log10_likelihoods` minus the second highest. Biased upwards, because the
    /// individual is a member of its reference.
    pub llod: f64,
    /// The LLOD with the individual withdrawn from its reference.
    #[serde(rename = "llodLeftOut")]
    pub leave_one_out_llod: f64,
    /// Leave-one-out likelihoods, normalised to sum to 1.
    pub probabilities: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Allocation {
    /// Null for an individual with no genotype.
    pub individuals: Vec<Option<IndividualScores>>,
    /// The number of individuals allocated to each cluster.
    pub sizes: Vec<usize>,
    #[serde(rename = "meanLlodLeftOut")]
    pub mean_leave_one_out_llod: f64,
    pub sites: Option<SiteAssociation>,
}

impl Allocation {
    /// Allocates each individual to its most likely reference, unless its LLOD is below `min_llod`.
    pub(super) fn new(
        references: &References,
        sites: Option<&Grouping>,
        min_llod: f64,
    ) -> (Vec<Option<ClusterIndex>>, Self) {
        let genotypes = references.flock.genotypes;
        let all_individuals = genotypes.list_individuals();
        let by_cluster: Vec<Vec<f64>> = (0..references.k)
            .into_par_iter()
            .map(|c| references.compute_scores(&all_individuals, c))
            .collect();
        let score_individual = |i: IndividualIndex| {
            IndividualScores::new(
                references,
                i,
                by_cluster.iter().map(|scores| scores[i]).collect(),
            )
        };
        let individuals: Vec<Option<IndividualScores>> = all_individuals
            .par_iter()
            .map(|&i| genotypes.is_typed(i).then(|| score_individual(i)))
            .collect();
        let assignment: Vec<Option<ClusterIndex>> = (individuals.iter())
            .map(|scores| scores.as_ref().filter(|scores| scores.llod >= min_llod))
            .map(|scores| {
                scores.map(|scores| ClusterIndex(find_max_index(&scores.log10_likelihoods)))
            })
            .collect();
        let mut sizes = vec![0; references.k];
        assignment.iter().flatten().for_each(|&cluster| sizes[cluster] += 1);
        let llod_sum: f64 =
            individuals.iter().flatten().map(|scores| scores.leave_one_out_llod).sum();
        let allocation = Self {
            sites: sites
                .map(|sites| SiteAssociation::new(sites, &individuals, &assignment, references.k)),
            mean_leave_one_out_llod: llod_sum / references.flock.typed_individuals.len() as f64,
            sizes,
            individuals,
        };
        (assignment, allocation)
    }
}

impl IndividualScores {
    fn new(
        references: &References,
        individual: IndividualIndex,
        log10_likelihoods: Vec<f64>,
    ) -> Self {
        let compute_llod = |scores: &[f64]| {
            let [best, second] = find_top_two(scores.iter().copied());
            best - second
        };
        let mut leave_one_out_scores = log10_likelihoods.clone();
        let current_cluster = references.partition()[individual];
        if current_cluster != UNASSIGNED {
            leave_one_out_scores[usize::from(current_cluster)] =
                references.compute_leave_one_out_score(individual, current_cluster.into());
        }
        Self {
            llod: compute_llod(&log10_likelihoods),
            leave_one_out_llod: compute_llod(&leave_one_out_scores),
            probabilities: compute_softmax(
                &leave_one_out_scores.iter().map(|score| score * LN_10).collect::<Vec<_>>(),
            ),
            log10_likelihoods,
        }
    }
}

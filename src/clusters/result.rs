//! The result types, and their construction from the fits.

use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::kinship::{self, ClusterKind};
use super::markers::Markers;
use super::search::{Fit, LN_ODDS_MARGIN, select_fit};
use super::tree::{self, ClusterJoin};
use super::verdict::{self, ClustersCaveat, ClustersVerdict};
use super::{ancestry, hybrids, labels};
use crate::arrays::Matrix;
use crate::error::Result;
use crate::genotypes::{CrossTable, Genotypes, Sample};
use crate::index::{ClusterIndex, IndividualIndex, LocusIndex};
use crate::likelihood::compute_softmax;
use crate::progress::Progress;
use crate::summary::Differentiation;

/// Ancestry is fitted to evenly spaced loci if there are more genotypes than this.
const MAX_ANCESTRY_CALLS: usize = 10_000_000;

/// The limit on genotypes times clusters, summed over K, for ancestry at a K that is neither
/// requested nor chosen.
const MAX_OPTIONAL_ANCESTRY_COST: f64 = 6e7;

/// The sample divided into K clusters. A population keeps its label from one K to the next.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ClustersAtK {
    pub k: usize,
    /// The natural log of the Bayes factor against one population.
    pub log_evidence: f64,
    /// Its Monte Carlo standard error.
    pub log_evidence_error: f64,
    /// The posterior probability of this K among those tried, under a Poisson(1) prior.
    pub probability: f64,
    /// The clusters' drift from their common frequencies, on the scale of FST. 0 at K = 1.
    pub drift: f64,
    /// Found by searching inside one cluster of a lower K, to whose parts `drift` then refers.
    #[serde(rename = "nested")]
    pub is_nested: bool,
    /// The mean probability of each individual's most probable cluster.
    pub certainty: f64,
    /// Each individual's most probable cluster; null if it has no genotype.
    pub assignment: Vec<Option<ClusterIndex>>,
    /// Individuals assigned to each cluster. A superfluous cluster may have none.
    pub sizes: Vec<usize>,
    /// By individual and cluster, the probability of belonging wholly to it. An individual with
    /// no genotype has an empty row.
    pub memberships: Matrix,
    /// By individual and cluster, the share of its genome that comes from it. With large data it
    /// is null at the higher K, except the chosen one and those up to the setting `minK`.
    pub ancestry: Option<Matrix>,
    /// Individuals by site and by cluster.
    pub site_counts: Option<CrossTable>,
}

/// One cluster at the chosen K.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct ClusterDescription {
    pub kind: ClusterKind,
    /// Its members' label in the result's `assignment`. Populations, and admixed clusters of 20 or
    /// more, each have a label; other clusters take that of the nearest of those.
    pub population: ClusterIndex,
    /// Near 0 under random mating, and −1/3 among full sibs. Null without diploid variation.
    pub fis: Option<f64>,
    /// The two source clusters of an admixed cluster.
    pub sources: Option<[ClusterIndex; 2]>,
    /// It contains groups too small and too poorly separated to count, which an analysis of it
    /// alone will show.
    #[serde(rename = "subgroups")]
    pub has_subgroups: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ClustersResult {
    pub verdict: ClustersVerdict,
    #[serde(rename = "doubt")]
    pub caveat: Option<ClustersCaveat>,
    /// Each individual's population; null if it has no genotype. If every cluster is a
    /// population, this is the assignment at `chosenK`.
    pub assignment: Vec<Option<ClusterIndex>>,
    /// The number of clusters that the evidence supports, kin and outliers included.
    pub chosen_k: usize,
    /// The log posterior odds by which a higher K must exceed a lower one.
    pub margin: f64,
    /// Every K from 1 up.
    pub by_k: Vec<ClustersAtK>,
    /// The clusters at `chosenK`. This, `fst` and `tree` are empty while the search runs.
    pub clusters: Vec<ClusterDescription>,
    /// Weir and Cockerham's θ between each two of those clusters.
    pub fst: Vec<Vec<Option<f64>>>,
    /// The internal nodes of their tree, the root last.
    pub tree: Vec<ClusterJoin>,
    /// Individuals in the order for stacked bars: by cluster in tree order, then by descending
    /// proportion. A stable sort by site keeps that order within each site.
    pub order: Vec<IndividualIndex>,
    /// The names of the rows of `siteCounts`.
    pub sites: Option<Vec<String>>,
    /// Loci that informed the clusters. The others do not vary, or are linked.
    #[serde(rename = "lociUsed")]
    pub used_locus_count: usize,
    /// Loci pruned as linked to one that was used.
    #[serde(rename = "lociLinked")]
    pub linked_locus_count: usize,
    /// The FST below which two equal populations would be undetectable in these data.
    pub detection_limit: f64,
}

pub(super) struct ResultBuilder<'a> {
    pub sample: &'a Sample,
    /// The individual of each row of the fits.
    pub typed_individuals: &'a [IndividualIndex],
    pub loci: &'a [LocusIndex],
    pub linked_locus_count: usize,
    pub detection_limit: f64,
}

impl ResultBuilder<'_> {
    pub fn build_partial_result(&self, fits: &[Fit]) -> ClustersResult {
        self.build_unclassified_result(
            &labels::align_labels(fits),
            select_fit(fits, LN_ODDS_MARGIN),
        )
    }

    fn build_unclassified_result(&self, fits: &[Fit], chosen: usize) -> ClustersResult {
        let probabilities =
            compute_softmax(&Vec::from_iter(fits.iter().map(Fit::compute_ln_posterior)));
        let by_k = Vec::from_iter(
            fits.iter().zip(probabilities).map(|(fit, p)| self.summarise_fit(fit, p)),
        );
        let mut result = ClustersResult {
            verdict: ClustersVerdict::Undecided,
            caveat: Some(ClustersCaveat::Unfinished),
            assignment: by_k[chosen].assignment.clone(),
            chosen_k: chosen + 1,
            margin: LN_ODDS_MARGIN,
            by_k,
            clusters: Vec::new(),
            fst: Vec::new(),
            tree: Vec::new(),
            order: Vec::new(),
            sites: self.sample.sites.as_ref().map(|sites| sites.names.clone()),
            used_locus_count: self.loci.len(),
            linked_locus_count: self.linked_locus_count,
            detection_limit: self.detection_limit,
        };
        result.update_order();
        result
    }

    fn summarise_fit(&self, fit: &Fit, probability: f64) -> ClustersAtK {
        let memberships = create_proportion_matrix(
            self.sample.genotypes.individual_count(),
            self.typed_individuals,
            &fit.memberships,
        );
        let assignment = Vec::from_iter(
            memberships
                .iter()
                .map(|row| (!row.is_empty()).then(|| labels::find_most_probable_cluster(row))),
        );
        let mut sizes = vec![0; fit.k];
        assignment.iter().flatten().for_each(|&cluster| sizes[cluster] += 1);
        ClustersAtK {
            k: fit.k,
            log_evidence: fit.ln_evidence,
            log_evidence_error: fit.standard_error,
            probability,
            drift: fit.drift,
            is_nested: fit.is_nested,
            certainty: verdict::compute_certainty(fit),
            site_counts: (self.sample.sites.as_ref()).map(|sites| {
                CrossTable::new((&sites.index, sites.names.len()), (&assignment, fit.k))
            }),
            assignment,
            sizes,
            memberships,
            ancestry: None,
        }
    }

    /// `has_subgroups` is by cluster of the chosen fit, before its labels are aligned.
    pub fn build_result(
        &self,
        fits: &[Fit],
        has_subgroups: &[bool],
        max_k: usize,
        progress: &Progress,
    ) -> Result<ClustersResult> {
        let chosen = has_subgroups.len() - 1;
        let (genotypes, unaligned, fits) =
            (&self.sample.genotypes, &fits[chosen], labels::align_labels(fits));
        let mut result = self.build_unclassified_result(&fits, chosen);
        let clusters = fits[chosen].list_clusters();
        let markers = Markers::new(genotypes, self.typed_individuals, &[], self.loci);
        let sizes = result.by_k[chosen].sizes.clone();
        let (mut kinds, fis) = kinship::classify_clusters(&markers, &clusters, &sizes);
        let mut sources = hybrids::find_sources(&markers, &clusters, &kinds);
        let members = clusters
            .iter()
            .map(|members| members.iter().map(|&m| self.typed_individuals[m]).collect());
        result.fst =
            Differentiation::compute(genotypes, &Vec::from_iter(members), progress)?.pairwise_fst;
        result.tree = tree::build_tree(&result.fst);
        result.update_order();

        for ((kind, sources), &size) in kinds.iter_mut().zip(&mut sources).zip(&sizes) {
            match kind {
                ClusterKind::Population | ClusterKind::Outliers
                    if sources.is_some() && size > 0 =>
                {
                    *kind = ClusterKind::Admixed
                }
                _ => *sources = None,
            }
        }
        let is_reported_separately = |&c: &usize| {
            kinds[c] == ClusterKind::Population
                || (kinds[c] == ClusterKind::Admixed && sizes[c] >= kinship::MIN_LARGE_CLUSTER_SIZE)
        };
        let populations = Vec::from_iter((0..=chosen).filter(is_reported_separately));
        let describe_cluster = |cluster: usize| {
            let get_distance = |&index: &usize| match populations[index] {
                other if other == cluster => -1.0,
                other => result.fst[cluster][other].unwrap_or(1.0).max(0.0),
            };
            let nearest =
                (0..populations.len()).min_by(|a, b| get_distance(a).total_cmp(&get_distance(b)));
            ClusterDescription {
                kind: kinds[cluster],
                population: ClusterIndex(nearest.unwrap_or(0)),
                fis: fis[cluster],
                sources: sources[cluster].map(|pair| pair.map(ClusterIndex)),
                has_subgroups: clusters[cluster]
                    .first()
                    .is_some_and(|&m| has_subgroups[unaligned.partition[m]]),
            }
        };
        result.clusters = (0..=chosen).map(describe_cluster).collect();
        result.assignment.iter_mut().flatten().for_each(|c| *c = result.clusters[*c].population);
        (result.verdict, result.caveat) = verdict::decide_verdict(&fits, &result.clusters, max_k);
        Ok(result)
    }
}

/// A row for every individual of the sample, to the four decimals that are printed.
fn create_proportion_matrix(
    individual_count: usize,
    typed_individuals: &[IndividualIndex],
    rows: &[Vec<f32>],
) -> Matrix {
    let mut proportions = vec![Vec::new(); individual_count];
    for (&individual, row) in typed_individuals.iter().zip(rows) {
        proportions[individual] = row.iter().map(|share| (share * 1e4).round() / 1e4).collect();
    }
    Matrix(proportions)
}

impl ClustersResult {
    fn update_order(&mut self) {
        let chosen = &self.by_k[self.chosen_k - 1];
        let clusters =
            self.tree.last().map_or(ClusterIndex::list_all(chosen.k), |root| root.clusters.clone());
        let proportions = chosen.ancestry.as_ref().unwrap_or(&chosen.memberships);
        self.order = labels::sort_individuals(proportions, &chosen.assignment, &clusters);
    }

    /// Includes linked loci, since they do not bias the proportions.
    pub(super) fn add_ancestry(
        &mut self,
        genotypes: &Genotypes,
        typed_individuals: &[IndividualIndex],
        min_k: usize,
        progress: &Progress,
    ) -> Result<()> {
        let step = (typed_individuals.len() * genotypes.locus_count()).div_ceil(MAX_ANCESTRY_CALLS);
        let loci = Vec::from_iter(genotypes.locus_range().iter().step_by(step));
        let markers = Markers::new(genotypes, typed_individuals, &[], &loci);
        self.by_k[0].ancestry = Some(self.by_k[0].memberships.clone());
        let estimate_cumulative_cost =
            |k: usize| (typed_individuals.len() * loci.len()) as f64 * (k * (k + 1) / 2) as f64;
        let is_selected = |k: usize| {
            k <= min_k
                || k == self.chosen_k
                || estimate_cumulative_cost(k) <= MAX_OPTIONAL_ANCESTRY_COST
        };
        // The highest K takes longest, so it is scheduled first to balance the threads.
        let selected =
            Vec::from_iter(self.by_k[1..].iter_mut().rev().filter(|at_k| is_selected(at_k.k)));
        progress.begin_stage("Estimating ancestry", selected.len() * ancestry::MAX_CYCLES);
        selected.into_par_iter().with_max_len(1).try_for_each(|at_k| {
            let start =
                Vec::from_iter(typed_individuals.iter().map(|&i| &at_k.memberships[i.0][..]));
            let proportions = ancestry::estimate_proportions(&markers, &start, progress)?;
            at_k.ancestry = Some(create_proportion_matrix(
                genotypes.individual_count(),
                typed_individuals,
                &proportions,
            ));
            Ok(())
        })?;
        self.update_order();
        Ok(())
    }
}

//! Searches inside each cluster. A single F for the full sample fits its deepest divisions and can
//! mask shallower ones, which a cluster's own frequencies and F detect.

use rayon::prelude::*;

use super::drift::Pool;
use super::kinship::{MIN_LARGE_CLUSTER_SIZE, MIN_POPULATION_SIZE};
use super::markers::Markers;
use super::search::{
    DECISIVE_LN_ODDS, Fit, LN_ODDS_MARGIN, MIN_SEPARATED_CERTAINTY, Search, select_fit,
};
use super::{inbreeding, linkage};
use crate::error::Result;
use crate::genotypes::Genotypes;
use crate::index::{IndividualIndex, LocusIndex};
use crate::progress::Progress;
use crate::random::{Task, create_rng};

/// A cluster is searched if its members' mean membership probability is at least this. Clusters
/// that overlap more have a low F already.
const MIN_CERTAINTY: f32 = 0.8;

/// A non-member with at least this probability of belonging to a cluster is assigned to the
/// cluster's parts by genotype.
const MIN_NON_MEMBER_PROBABILITY: f32 = 0.01;

const MAX_STEPS_WITHOUT_GAIN: usize = 2;

pub(super) struct NestedSearch<'a> {
    pub genotypes: &'a Genotypes,
    pub typed_individuals: &'a [IndividualIndex],
    pub loci: &'a [LocusIndex],
    pub max_k: usize,
    pub seed: u32,
    pub progress: &'a Progress<'a>,
}

struct Subdivision {
    cluster: usize,
    /// The cluster's members, then the non-members that may belong to it.
    individuals: Vec<usize>,
    /// The fits within the cluster, from K = 2 up to the accepted K.
    fits: Vec<Fit>,
    has_subgroups: bool,
}

impl NestedSearch<'_> {
    /// Continues from the selected fit of `fits`, replacing those above it with nested fits while
    /// some cluster divides. Returns, for each cluster of the final selection, whether it has
    /// subgroups that the evidence supports but that are too poorly separated to count.
    pub fn divide_clusters(&self, fits: &mut Vec<Fit>) -> Result<Vec<bool>> {
        let mut chosen = select_fit(fits, LN_ODDS_MARGIN);
        let mut has_subgroups = vec![false; chosen + 1];
        let mut pending_clusters = Vec::from_iter((0..=chosen).filter(|_| chosen > 0));
        while !pending_clusters.is_empty() && chosen + 1 < self.max_k {
            self.progress.begin_stage("Looking inside each cluster", pending_clusters.len());
            let search_pending = |&cluster: &usize| self.search_cluster(&fits[chosen], cluster);
            let mut divisions: Vec<_> =
                pending_clusters.par_iter().map(search_pending).collect::<Result<_>>()?;
            for division in &divisions {
                let had_subgroups = has_subgroups[division.cluster] && division.fits.is_empty();
                has_subgroups[division.cluster] = had_subgroups || division.has_subgroups;
            }
            divisions.retain(|division| !division.fits.is_empty());
            divisions.sort_by(|a, b| b.fits[0].ln_evidence.total_cmp(&a.fits[0].ln_evidence));
            pending_clusters.clear();
            for division in divisions {
                let outer = fits[chosen].clone();
                pending_clusters.push(division.cluster);
                for inner in division.fits.iter().take(self.max_k - outer.k) {
                    chosen += 1;
                    pending_clusters.push(chosen);
                    has_subgroups.push(false);
                    fits.splice(
                        chosen..fits.len().min(chosen + 1),
                        [division.combine_fits(&outer, inner)],
                    );
                }
                // Undivided subgroups are most probably in the largest part.
                let sizes = Vec::from_iter(fits[chosen].list_clusters().iter().map(Vec::len));
                let largest = (outer.k..=chosen)
                    .fold(division.cluster, |a, b| if sizes[b] > sizes[a] { b } else { a });
                has_subgroups.swap(division.cluster, largest);
            }
        }
        Ok(has_subgroups)
    }

    fn search_cluster(&self, outer: &Fit, cluster: usize) -> Result<Subdivision> {
        let members = outer.list_clusters().swap_remove(cluster);
        let is_candidate = |&i: &usize| {
            outer.partition[i] != cluster
                && outer.memberships[i][cluster] >= MIN_NON_MEMBER_PROBABILITY
        };
        let individuals = Vec::from_iter(
            members.iter().copied().chain((0..self.typed_individuals.len()).filter(is_candidate)),
        );
        let mut division =
            Subdivision { cluster, individuals, fits: Vec::new(), has_subgroups: false };
        if members.len() >= 2 * MIN_POPULATION_SIZE
            && outer.compute_cluster_certainty(cluster, &members) >= MIN_CERTAINTY
        {
            let seed_and_id = (self.seed, outer.k * outer.k + cluster);
            let single_fit = Fit::new_single_cluster(members.len(), division.individuals.len());
            let markers = self.recode_markers(&division.individuals, &single_fit, seed_and_id.1)?;
            let pool = Pool::from_markers(&markers);
            let mut search = Search::resume(&pool, vec![single_fit], seed_and_id, self.progress)?;
            // Bonferroni correction for the number of clusters searched.
            let margin = LN_ODDS_MARGIN + (outer.k as f64).ln();
            let find_accepted_index = |fits: &[Fit]| {
                let is_accepted = |&index: &usize| {
                    select_fit(&fits[..=index], margin) == index
                        && fits[index].compute_ln_posterior() > DECISIVE_LN_ODDS
                        && has_distinct_parts(&fits[index])
                };
                (1..fits.len()).rfind(is_accepted).unwrap_or(0)
            };
            while search.can_increase_k(self.max_k + 1 - outer.k)
                && search.fits.len() - find_accepted_index(&search.fits) <= MAX_STEPS_WITHOUT_GAIN
            {
                search.fit_next_k(|| Ok(()))?;
            }
            let accepted_index = find_accepted_index(&search.fits);
            division.has_subgroups = search.fits[select_fit(&search.fits, margin)]
                .count_population_sized_clusters()
                > search.fits[accepted_index].count_population_sized_clusters();
            division.fits.extend(search.fits.drain(1..=accepted_index));
        }
        self.progress.complete_step()?;
        Ok(division)
    }

    /// Re-estimates linkage and inbreeding, free of the structure between clusters.
    fn recode_markers(
        &self,
        individuals: &[usize],
        single_fit: &Fit,
        search_id: usize,
    ) -> Result<Markers> {
        let individuals = Vec::from_iter(individuals.iter().map(|&i| self.typed_individuals[i]));
        let (members, non_members) = individuals.split_at(single_fit.partition.len());
        let loci = linkage::select_unlinked_loci(
            &Markers::new(self.genotypes, members, &[], self.loci),
            self.progress,
        )?;
        let mut markers = Markers::new(self.genotypes, members, non_members, &loci);
        let mut rng = create_rng(self.seed, Task::ClusterInbreeding { search: search_id, k: 1 });
        inbreeding::drop_repeated_copies(
            &mut markers,
            &single_fit.partition,
            single_fit.drift,
            &mut rng,
        );
        Ok(markers)
    }
}

/// At a low enough F, any real population divides into groups of relatives. A part therefore counts
/// as a cluster only if it is large or well separated.
fn has_distinct_parts(fit: &Fit) -> bool {
    let is_distinct = |(part, members): (usize, &Vec<usize>)| {
        members.len() >= MIN_LARGE_CLUSTER_SIZE
            || fit.compute_cluster_certainty(part, members) >= MIN_SEPARATED_CERTAINTY
    };
    fit.list_clusters().iter().enumerate().all(is_distinct)
}

impl Subdivision {
    /// The first part keeps the cluster's label, and the others are appended.
    fn combine_fits(&self, outer: &Fit, inner: &Fit) -> Fit {
        let get_label = |part: usize| if part == 0 { self.cluster } else { outer.k + part - 1 };
        let sizes = inner
            .list_clusters()
            .into_iter()
            .map(|part| part.len() as f32 / inner.partition.len() as f32);
        let size_fractions = Vec::from_iter(sizes);
        let mut parts = vec![&size_fractions; outer.memberships.len()];
        self.individuals.iter().zip(&inner.memberships).for_each(|(&i, inner)| parts[i] = inner);

        let mut fit = Fit {
            k: outer.k + inner.k - 1,
            ln_evidence: outer.ln_evidence + inner.ln_evidence,
            standard_error: outer.standard_error.hypot(inner.standard_error),
            drift: inner.drift,
            is_nested: true,
            ..outer.clone()
        };
        self.individuals
            .iter()
            .zip(&inner.partition)
            .for_each(|(&i, &part)| fit.partition[i] = get_label(part));
        for (memberships, parts) in fit.memberships.iter_mut().zip(parts) {
            let parent_probability = memberships[self.cluster];
            memberships.resize(fit.k, 0.0);
            parts.iter().enumerate().for_each(|(part, share)| {
                memberships[get_label(part)] = parent_probability * share
            });
        }
        fit
    }
}

//! Aligns cluster labels across K, and orders individuals for the bar plot.

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

use super::search::Fit;
use crate::index::{ClusterIndex, IndividualIndex};

/// The fits relabelled so that a population keeps its label as K increases. At each K, the cluster
/// that matches none at K − 1 is last.
pub(super) fn align_labels(fits: &[Fit]) -> Vec<Fit> {
    let mut aligned = vec![fits[0].clone()];
    for fit in &fits[1..] {
        let mut overlaps = vec![vec![0.0; fit.k]; fit.k - 1];
        for (previous, current) in aligned[fit.k - 2].memberships.iter().zip(&fit.memberships) {
            for (overlaps, previous) in
                overlaps.iter_mut().zip(previous).filter(|(_, p)| **p > 1e-3)
            {
                overlaps
                    .iter_mut()
                    .zip(current)
                    .for_each(|(sum, current)| *sum += f64::from(previous * current));
            }
        }
        let weights =
            Matrix::from_fn(fit.k - 1, fit.k, |(old, new)| (1e3 * overlaps[old][new]) as i64);
        let mut order = kuhn_munkres(&weights).1;
        order.extend((0..fit.k).find(|cluster| !order.contains(cluster)));
        let mut new_labels = vec![0; fit.k];
        order.iter().enumerate().for_each(|(label, &cluster)| new_labels[cluster] = label);
        aligned.push(Fit {
            partition: fit.partition.iter().map(|&cluster| new_labels[cluster]).collect(),
            memberships: (fit.memberships.iter())
                .map(|row| order.iter().map(|&cluster| row[cluster]).collect())
                .collect(),
            ..*fit
        });
    }
    aligned
}

/// The lowest index wins a tie.
pub(super) fn find_most_probable_cluster(memberships: &[f32]) -> ClusterIndex {
    ClusterIndex(crate::likelihood::find_max_index(&Vec::from_iter(
        memberships.iter().map(|&p| f64::from(p)),
    )))
}

/// Individuals by `assignment`, in the order of `clusters`, then by descending proportion in that
/// cluster. Unassigned individuals are last.
pub(super) fn sort_individuals(
    proportions: &[Vec<f32>],
    assignment: &[Option<ClusterIndex>],
    clusters: &[ClusterIndex],
) -> Vec<IndividualIndex> {
    let mut order = IndividualIndex::list_all(proportions.len());
    order.sort_by_cached_key(|&individual| match assignment[individual] {
        Some(cluster) => {
            let rank = clusters.iter().position(|&other| other == cluster);
            (rank, std::cmp::Reverse(proportions[individual][cluster].to_bits()))
        }
        None => (Some(usize::MAX), std::cmp::Reverse(0)),
    });
    order
}

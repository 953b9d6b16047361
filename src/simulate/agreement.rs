//! Compares an assignment with the true populations.

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;
use serde::Serialize;
use tsify::Tsify;

use crate::genotypes::CrossTable;
use crate::index::ClusterIndex;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Agreement {
    /// The contingency table of true population by assigned cluster, up to the highest index of
    /// each.
    pub counts: CrossTable,
    /// The population matched to each cluster. The matching is one-to-one.
    pub matches: Vec<Option<usize>>,
    /// The proportion of individuals in the cluster matched to their population. Unassigned
    /// individuals count as incorrect.
    pub correct: f64,
    /// Individuals with a true population and no cluster.
    #[serde(rename = "unassigned")]
    pub unassigned_count: usize,
    /// Hubert and Arabie's adjusted Rand index over the assigned individuals: 1 for equal
    /// partitions, near 0 for independent ones.
    pub adjusted_rand: f64,
}

/// Compares under the matching of clusters to populations that maximises `correct`. Individuals
/// whose `truth` is `None` are ignored.
pub fn compare_with_truth(
    truth: &[Option<usize>],
    assignment: &[Option<ClusterIndex>],
) -> Agreement {
    compare_with_baseline(truth, assignment, &[])
}

/// The first clusters are baseline collections, and are always matched to the populations in
/// `collections`. The other clusters are matched to the remaining populations.
pub fn compare_with_baseline(
    truth: &[Option<usize>],
    assignment: &[Option<ClusterIndex>],
    collections: &[usize],
) -> Agreement {
    let population_count =
        truth.iter().flatten().chain(collections).max().map_or(0, |max_index| max_index + 1);
    let cluster_count = assignment.iter().flatten().max().map_or(0, |max_index| max_index.0 + 1);
    let cluster_count = cluster_count.max(collections.len());
    let counts = CrossTable::new((truth, population_count), (assignment, cluster_count));
    let matches = match_clusters(&counts.0, cluster_count, collections);
    let count_correct = |(cluster, population): (usize, &Option<usize>)| {
        population.map_or(0, |population| counts.0[population][cluster])
    };
    let correct_count: u32 = matches.iter().enumerate().map(count_correct).sum();
    let labelled_count = truth.iter().flatten().count();
    Agreement {
        correct: f64::from(correct_count) / labelled_count.max(1) as f64,
        unassigned_count: labelled_count - counts.0.iter().flatten().sum::<u32>() as usize,
        adjusted_rand: compute_adjusted_rand(&counts.0, cluster_count),
        matches,
        counts,
    }
}

fn match_clusters(
    counts: &[Vec<u32>],
    cluster_count: usize,
    fixed: &[usize],
) -> Vec<Option<usize>> {
    let unmatched =
        Vec::from_iter((0..counts.len()).filter(|population| !fixed.contains(population)));
    let get_weight = |row: usize, column: usize| {
        counts[unmatched[row]].get(fixed.len() + column).map_or(0, |&count| i64::from(count))
    };
    let mut matches = Vec::from_fn(cluster_count, |cluster| fixed.get(cluster).copied());
    if !unmatched.is_empty() {
        // Kuhn-Munkres requires at least as many columns as rows.
        let column_count = (cluster_count - fixed.len()).max(unmatched.len());
        let weights =
            Matrix::from_fn(unmatched.len(), column_count, |(row, column)| get_weight(row, column));
        for (row, column) in kuhn_munkres(&weights).1.into_iter().enumerate() {
            if get_weight(row, column) > 0 {
                matches[fixed.len() + column] = Some(unmatched[row]);
            }
        }
    }
    matches
}

fn compute_adjusted_rand(counts: &[Vec<u32>], cluster_count: usize) -> f64 {
    let count_pairs = |count: u32| f64::from(count) * (f64::from(count) - 1.0) / 2.0;
    let total: u32 = counts.iter().flatten().sum();
    let cell_pairs: f64 = counts.iter().flatten().map(|&count| count_pairs(count)).sum();
    let row_pairs: f64 = counts.iter().map(|row| count_pairs(row.iter().sum())).sum();
    let column_pairs: f64 = (0..cluster_count)
        .map(|column| count_pairs(counts.iter().map(|row| row[column]).sum()))
        .sum();
    if cell_pairs == row_pairs && cell_pairs == column_pairs {
        // Equal partitions, including those for which the index is 0 / 0.
        return if total == 0 { 0.0 } else { 1.0 };
    }
    let expected = row_pairs * column_pairs / count_pairs(total);
    (cell_pairs - expected) / ((row_pairs + column_pairs) / 2.0 - expected)
}

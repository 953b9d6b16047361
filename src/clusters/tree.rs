//! The cluster hierarchy: average linkage (UPGMA) on pairwise FST.

use serde::Serialize;
use tsify::Tsify;

use crate::index::ClusterIndex;

/// An internal node of the tree. With K clusters, nodes 0 to K − 1 are the clusters and node K + j
/// is join j.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct ClusterJoin {
    pub children: [usize; 2],
    /// The mean FST between the clusters of its two subtrees.
    pub fst: f64,
    /// The leaves of its subtree, in display order.
    pub clusters: Vec<ClusterIndex>,
}

/// The internal nodes, the root last. A pair with no FST is given the maximum FST.
pub(super) fn build_tree(fst: &[Vec<Option<f64>>]) -> Vec<ClusterJoin> {
    let k = fst.len();
    let max_fst = fst.iter().flatten().flatten().copied().fold(0.0, f64::max);
    let pairs = fst.iter().enumerate().flat_map(|(cluster, row)| &row[cluster + 1..]);
    let mut condensed = Vec::from_iter(pairs.map(|fst| fst.unwrap_or(max_fst).max(0.0)));
    let mut joins = Vec::<ClusterJoin>::new();
    for step in kodama::linkage(&mut condensed, k, kodama::Method::Average).steps() {
        let list_leaves = |node: usize| {
            if node < k { vec![ClusterIndex(node)] } else { joins[node - k].clusters.clone() }
        };
        let mut children = [step.cluster1, step.cluster2];
        children.sort_by_key(|&node| list_leaves(node)[0]);
        let clusters = children.map(list_leaves).concat();
        joins.push(ClusterJoin { children, fst: step.dissimilarity, clusters });
    }
    joins
}

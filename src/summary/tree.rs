//! The neighbour-joining tree of populations (Saitou and Nei 1987), laid out for drawing.

use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PopulationTree {
    /// In preorder. The root is the midpoint of the longest path between two leaves, and does not
    /// imply ancestry.
    pub nodes: Vec<PopulationTreeNode>,
    /// All populations: the leaves from top to bottom, then those excluded for missing distances.
    pub order: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PopulationTreeNode {
    /// An index into `nodes`. The root has none.
    pub parent: Option<usize>,
    /// The population at a leaf.
    pub population: Option<usize>,
    /// The distance from the root.
    pub depth: f64,
    /// For a leaf, its index in `order`. For an internal node, the mean of its children's rows.
    pub row: f64,
}

/// Each node's neighbours and branch lengths. The populations are the first nodes.
type AdjacencyList = Vec<Vec<(usize, f64)>>;

/// `distances` is a symmetric matrix. Departure: a negative branch is drawn with length 0.
pub(super) fn build_neighbour_joining_tree(distances: &[Vec<Option<f64>>]) -> PopulationTree {
    let (leaves, excluded) = partition_by_missing_distances(distances);
    let mut tree = PopulationTree { nodes: Vec::new(), order: Vec::new() };
    if !leaves.is_empty() {
        let mut branches = join_neighbours(distances, &leaves);
        let root = insert_midpoint_root(&mut branches, leaves[0], distances.len());
        for visit in traverse_depth_first(&branches, root) {
            let population = (visit.node < distances.len()).then_some(visit.node);
            let (parent, depth, row) = (visit.parent, visit.depth, tree.order.len() as f64);
            tree.nodes.push(PopulationTreeNode { parent, population, depth, row });
            tree.order.extend(population);
        }
        let mut child_row_sums = vec![0.0; tree.nodes.len()];
        for (index, node) in tree.nodes.iter_mut().enumerate().rev() {
            if node.population.is_none() {
                node.row = child_row_sums[index] / 2.0;
            }
            child_row_sums[node.parent.unwrap_or(0)] += node.row;
        }
    }
    tree.order.extend(excluded);
    tree
}

/// Excludes the population with the most missing distances until none is missing. Returns the
/// included and the excluded populations.
fn partition_by_missing_distances(distances: &[Vec<Option<f64>>]) -> (Vec<usize>, Vec<usize>) {
    let mut missing_counts = Vec::from_iter(
        distances.iter().map(|row| row.iter().filter(|distance| distance.is_none()).count()),
    );
    let (mut included, mut excluded) = (Vec::from_iter(0..distances.len()), Vec::new());
    while let Some(&most_missing) = included
        .iter()
        .filter(|&&population| missing_counts[population] > 0)
        .max_by_key(|&&population| missing_counts[population])
    {
        included.retain(|&population| population != most_missing);
        included.iter().for_each(|&population| {
            missing_counts[population] -= usize::from(distances[population][most_missing].is_none())
        });
        excluded.push(most_missing);
    }
    (included, excluded)
}

fn join_neighbours(distances: &[Vec<Option<f64>>], leaves: &[usize]) -> AdjacencyList {
    let mut branches = vec![Vec::new(); distances.len()];
    let build_row = |&a: &usize| Vec::from_iter(leaves.iter().filter_map(|&b| distances[a][b]));
    let (mut active, mut matrix) = (leaves.to_vec(), Vec::from_iter(leaves.iter().map(build_row)));
    while active.len() > 2 {
        let other_count = (active.len() - 2) as f64;
        let net_divergences =
            Vec::from_iter(matrix.iter().map(|row| row.iter().sum::<f64>() / other_count));
        let (mut min_criterion, mut a, mut b) = (f64::INFINITY, 0, 1);
        for (j, row) in matrix.iter().enumerate() {
            for i in 0..j {
                let criterion = row[i] - net_divergences[i] - net_divergences[j];
                if criterion < min_criterion {
                    (min_criterion, a, b) = (criterion, i, j);
                }
            }
        }
        let (internal_node, pair_distance) = (branches.len(), matrix[a][b]);
        branches.push(Vec::new());
        add_branch(
            &mut branches,
            internal_node,
            active[a],
            (pair_distance + net_divergences[a] - net_divergences[b]) / 2.0,
        );
        add_branch(
            &mut branches,
            internal_node,
            active[b],
            (pair_distance + net_divergences[b] - net_divergences[a]) / 2.0,
        );
        for k in (0..active.len()).filter(|&k| k != a && k != b) {
            matrix[a][k] = (matrix[a][k] + matrix[b][k] - pair_distance) / 2.0;
            matrix[k][a] = matrix[a][k];
        }
        active[a] = internal_node;
        active.swap_remove(b);
        matrix.swap_remove(b);
        for row in &mut matrix {
            row.swap_remove(b);
        }
    }
    if let [a, b] = active[..] {
        add_branch(&mut branches, a, b, matrix[0][1]);
    }
    branches
}

fn add_branch(branches: &mut AdjacencyList, a: usize, b: usize, length: f64) {
    branches[a].push((b, length.max(0.0)));
    branches[b].push((a, length.max(0.0)));
}

/// Inserts a node at the midpoint between the two most distant leaves, and returns its index.
fn insert_midpoint_root(
    branches: &mut AdjacencyList,
    any_leaf: usize,
    population_count: usize,
) -> usize {
    let find_farthest_leaf = |visits: &[Visit]| {
        let leaves = (1..visits.len()).filter(|&index| visits[index].node < population_count);
        leaves.max_by(|&a, &b| visits[a].depth.total_cmp(&visits[b].depth))
    };
    let visits = traverse_depth_first(branches, any_leaf);
    let Some(start) = find_farthest_leaf(&visits) else { return any_leaf };
    let visits = traverse_depth_first(branches, visits[start].node);
    let mut child = &visits[find_farthest_leaf(&visits).expect("the tree has at least two leaves")];
    let midpoint_depth = child.depth / 2.0;
    let parent = loop {
        let parent = &visits[child.parent.expect("a visit deeper than the midpoint has a parent")];
        if parent.depth <= midpoint_depth {
            break parent;
        }
        child = parent;
    };
    let root = branches.len();
    branches.push(Vec::new());
    for (end, other) in [(parent, child), (child, parent)] {
        branches[end.node].retain(|&(node, _)| node != other.node);
        add_branch(branches, root, end.node, (end.depth - midpoint_depth).abs());
    }
    root
}

struct Visit {
    node: usize,
    /// The index of the parent's visit.
    parent: Option<usize>,
    depth: f64,
}

/// Every node, in depth-first preorder from `start`.
fn traverse_depth_first(branches: &AdjacencyList, start: usize) -> Vec<Visit> {
    let (mut visits, mut stack) =
        (Vec::<Visit>::new(), vec![Visit { node: start, parent: None, depth: 0.0 }]);
    while let Some(visit) = stack.pop() {
        let parent_node = visit.parent.map(|parent| visits[parent].node);
        for &(node, length) in
            branches[visit.node].iter().rev().filter(|branch| Some(branch.0) != parent_node)
        {
            stack.push(Visit { node, parent: Some(visits.len()), depth: visit.depth + length });
        }
        visits.push(visit);
    }
    visits
}

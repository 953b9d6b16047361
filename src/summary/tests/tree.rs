use proptest::prelude::*;
use rand::RngExt;

use crate::random::{Task, create_rng};
use crate::summary::tree::{PopulationTree, build_neighbour_joining_tree};
use crate::support::random_data::{assert_close, create_seeded_config};

fn compute_path_length(tree: &PopulationTree, populations: [usize; 2]) -> f64 {
    let find_leaf = |population| {
        tree.nodes.iter().position(|node| node.population == Some(population)).unwrap()
    };
    let [mut a, mut b] = populations.map(find_leaf);
    let depth_sum = tree.nodes[a].depth + tree.nodes[b].depth;
    while a != b {
        (a, b) = (a.min(b), tree.nodes[a.max(b)].parent.unwrap());
    }
    depth_sum - 2.0 * tree.nodes[a].depth
}

proptest! {
    #![proptest_config(create_seeded_config(50))]

    #[test]
    fn additive_distances_recover_the_tree(seed: u32, leaf_count in 1..25usize) {
        let mut rng = create_rng(seed, Task::Named("tree", &[]));
        // Each branch is a bit mask of its descendant leaves, and its length.
        let (mut subtrees, mut branches) = (Vec::from_iter((0..leaf_count).map(|leaf| 1u32 << leaf)), Vec::new());
        while subtrees.len() > 1 {
            let [a, b] = [(); 2].map(|()| subtrees.swap_remove(rng.random_range(0..subtrees.len())));
            branches.extend([a, b].map(|mask| (mask, rng.random_range(0.01..1.0))));
            subtrees.push(a | b);
        }
        let compute_distance = |a: usize, b: usize| -> f64 {
            branches.iter().filter(|(mask, _)| (mask >> a ^ mask >> b) & 1 == 1).map(|b| b.1).sum()
        };
        let build_row = |a| Vec::from_iter((0..leaf_count).map(|b| Some(compute_distance(a, b))));
        let tree = build_neighbour_joining_tree(&Vec::from_iter((0..leaf_count).map(build_row)));
        let mut diameter = 0f64;
        for (a, b) in (0..leaf_count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert_close(compute_path_length(&tree, [a, b]), compute_distance(a, b), 1e-9);
            diameter = diameter.max(compute_distance(a, b));
        }
        assert_close(tree.nodes.iter().map(|node| node.depth).fold(0.0, f64::max), diameter / 2.0, 1e-9);
        prop_assert_eq!((tree.order.len(), tree.nodes.len()), (leaf_count, 2 * leaf_count - 1));
        for (index, node) in tree.nodes.iter().enumerate() {
            let children = tree.nodes.iter().filter(|child| child.parent == Some(index));
            match node.population {
                Some(population) => prop_assert_eq!(tree.order[node.row as usize], population),
                None => prop_assert_eq!(children.map(|child| child.row).sum::<f64>(), 2.0 * node.row),
            }
        }
    }
}

#[test]
fn a_population_with_no_distances_is_ordered_last() {
    let (zero, one) = (Some(0.0), Some(1.0));
    let tree = build_neighbour_joining_tree(&[
        vec![zero, None, None],
        vec![None, zero, one],
        vec![None, one, zero],
    ]);
    assert_eq!((tree.nodes.len(), tree.order[2]), (3, 0));
    assert_close(compute_path_length(&tree, [1, 2]), 1.0, 1e-12);
}

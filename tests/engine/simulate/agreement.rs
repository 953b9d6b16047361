use homewater::simulate::{compare_with_baseline, compare_with_truth};
use proptest::prelude::*;

use crate::support::random_data::{create_seeded_config, wrap_clusters};

fn wrap_labels(labels: &[usize]) -> Vec<Option<usize>> {
    labels.iter().copied().map(Some).collect()
}

/// The maximum number of correct individuals over all one-to-one matchings, by brute force.
fn find_max_correct(rows: &[Vec<u32>], used_columns: u32) -> u32 {
    let Some((row, rest)) = rows.split_first() else { return 0 };
    let unused_columns = (0..row.len()).filter(|column| used_columns >> column & 1 == 0);
    let matched = unused_columns
        .map(|column| row[column] + find_max_correct(rest, used_columns | 1 << column));
    matched.fold(find_max_correct(rest, used_columns), u32::max)
}

/// The adjusted Rand index from every pair of individuals.
fn compute_rand_from_pairs(individuals: &[(usize, usize)]) -> f64 {
    let mut pairs = [[0.0; 2]; 2];
    for (index, a) in individuals.iter().enumerate() {
        for b in &individuals[..index] {
            pairs[usize::from(a.0 == b.0)][usize::from(a.1 == b.1)] += 1.0;
        }
    }
    let [[d, c], [b, a]] = pairs;
    if b + c == 0.0 { 1.0 } else { 2.0 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d)) }
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    #[test]
    fn matching_and_rand_index_equal_brute_force(
        individuals in prop::collection::vec((0..5_usize, 0..5_usize), 1..30),
    ) {
        let (truth, assignment): (Vec<_>, Vec<_>) = individuals.iter().copied().unzip();
        let agreement = compare_with_truth(&wrap_labels(&truth), &wrap_clusters(&wrap_labels(&assignment)));
        let expected = f64::from(find_max_correct(&agreement.counts.0, 0)) / truth.len() as f64;
        prop_assert_eq!(agreement.correct, expected);
        prop_assert!((agreement.adjusted_rand - compute_rand_from_pairs(&individuals)).abs() < 1e-12);
    }
}

#[test]
fn unassigned_individuals_are_incorrect_and_unlabelled_ones_are_ignored() {
    let truth = [Some(0), Some(0), Some(1), Some(1), None];
    let agreement =
        compare_with_truth(&truth, &wrap_clusters(&[Some(1), Some(1), Some(0), None, Some(0)]));
    assert_eq!((agreement.correct, agreement.unassigned_count), (0.75, 1));
    assert_eq!(agreement.matches, [Some(1), Some(0)]);

    let all_unassigned = compare_with_truth(&truth, &[None; 5]);
    assert_eq!(
        (all_unassigned.correct, all_unassigned.unassigned_count, all_unassigned.adjusted_rand),
        (0.0, 4, 0.0)
    );
    assert_eq!(compare_with_truth(&[], &[]).correct, 0.0);
}

#[test]
fn baseline_collections_keep_their_labels() {
    let (truth, assignment) =
        (wrap_labels(&[0, 0, 1, 1, 2, 2]), wrap_clusters(&wrap_labels(&[1, 1, 2, 2, 0, 0])));
    assert_eq!(compare_with_truth(&truth, &assignment).correct, 1.0);
    let agreement = compare_with_baseline(&truth, &assignment, &[0, 2]);
    assert_eq!(agreement.matches, [Some(0), Some(2), Some(1)]);
    assert_eq!(agreement.correct, 2.0 / 6.0);
}

//! The stopping and estimation rules against the examples of Duchesne and Turgeon (2012).

use crate::flock::FlockVerdict;
use crate::flock::verdict::{compute_min_plateau_length, estimate_k, find_stopping_rule};

/// Applies the rules from k = 2. Each k past the end of `plateaus_by_k` has no plateau.
fn compute_verdict(plateaus_by_k: &[&[usize]]) -> FlockVerdict {
    let (mut record, min_length) = (Vec::new(), compute_min_plateau_length(50));
    loop {
        record
            .push(plateaus_by_k.get(record.len()).map_or(Vec::new(), |plateaus| plateaus.to_vec()));
        if let Some(stop) = find_stopping_rule(&record, min_length) {
            return estimate_k(&record, stop, min_length);
        }
    }
}

#[test]
fn verdicts_match_appendix_two() {
    let first_example: [&[usize]; 4] = [&[2, 3, 2, 3, 3, 2], &[3, 5], &[23, 3, 16], &[33]];
    assert_eq!(compute_verdict(&first_example), FlockVerdict::Exactly { k: 5 });
    assert_eq!(
        compute_verdict(&[&[5, 6, 13], &[6, 2, 3], &[], &[], &[], &[]]),
        FlockVerdict::AtLeast { k: 3 }
    );
}

/// The table prints only the sequence at the deciding k.
#[test]
fn verdicts_match_table_two() {
    let compute_verdict_at_five = |sequence: &[usize]| compute_verdict(&[&[], &[], &[], sequence]);
    let lower_bounds: [&[usize]; 9] = [
        &[6, 4, 3, 4],
        &[6, 2, 2],
        &[7, 3, 4, 5, 7, 2, 2],
        &[2, 8, 2, 2],
        &[4, 4, 4, 18],
        &[3, 7, 2, 3],
        &[23, 25],
        &[7, 2, 22, 14],
        &[7, 38],
    ];
    for sequence in lower_bounds {
        assert_eq!(compute_verdict_at_five(sequence), FlockVerdict::AtLeast { k: 5 });
    }
    for length in [46, 43, 47] {
        assert_eq!(compute_verdict_at_five(&[length]), FlockVerdict::Exactly { k: 5 });
    }
    assert_eq!(compute_verdict(&[&[12]]), FlockVerdict::Exactly { k: 2 });
    assert_eq!(compute_verdict(&[]), FlockVerdict::Undecided);
}

#[test]
fn min_plateau_length_is_six_runs_in_fifty() {
    assert_eq!(compute_verdict(&[&[5]]), FlockVerdict::Undecided);
    assert_eq!(compute_verdict(&[&[6]]), FlockVerdict::Exactly { k: 2 });
    assert_eq!([5, 50, 100].map(compute_min_plateau_length), [2, 6, 12]);
}

#[test]
fn search_stops_after_four_consecutive_k_without_plateau_but_not_three() {
    assert_eq!(compute_verdict(&[&[], &[], &[], &[], &[50]]), FlockVerdict::Undecided);
    assert_eq!(compute_verdict(&[&[], &[], &[], &[2], &[], &[50]]), FlockVerdict::Exactly { k: 7 });
}

//! The stopping and estimation rules (Duchesne and Turgeon 2012, Appendix II).

use serde::Serialize;
use tsify::Tsify;

/// The lengths of the plateaus at each k, from k = 2.
type PlateauRecord = [Vec<usize>];

const MIN_K: usize = 2;
const MAX_CONSECUTIVE_K_WITHOUT_PLATEAU: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum FlockVerdict {
    Exactly { k: usize },
    AtLeast { k: usize },
    Undecided,
}

/// The reason that no higher k was run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum FlockStop {
    /// Rule 1A: exactly one plateau, of at least the minimum length.
    SinglePlateau,
    /// Rule 1B: four successive k with no plateau.
    NoPlateaus,
    /// Neither rule was met by the maximum k. The paper has no such case.
    HighestK,
    /// The settings fix k, and the rules need a record that starts at k = 2.
    FixedK,
}

/// The minimum length of a plateau that counts: the paper's 6 in 50, scaled to `run_count`.
pub(super) fn compute_min_plateau_length(run_count: usize) -> usize {
    (6 * run_count).div_ceil(50).max(2)
}

/// The stopping rule that the last k of the record meets, if any.
pub(super) fn find_stopping_rule(record: &PlateauRecord, min_length: usize) -> Option<FlockStop> {
    if matches!(record.last()?[..], [length] if length >= min_length) {
        return Some(FlockStop::SinglePlateau);
    }
    let trailing_empty_count =
        record.iter().rev().take_while(|plateaus| plateaus.is_empty()).count();
    (trailing_empty_count >= MAX_CONSECUTIVE_K_WITHOUT_PLATEAU).then_some(FlockStop::NoPlateaus)
}

/// Rule 2A after a single plateau, and otherwise rule 2B.
pub(super) fn estimate_k(
    record: &PlateauRecord,
    stop: FlockStop,
    min_length: usize,
) -> FlockVerdict {
    let last_index =
        record.iter().rposition(|plateaus| plateaus.iter().any(|&length| length >= min_length));
    match (stop, last_index.map(|index| MIN_K + index)) {
        (FlockStop::FixedK, _) | (_, None) => FlockVerdict::Undecided,
        (FlockStop::SinglePlateau, Some(k)) => FlockVerdict::Exactly { k },
        (FlockStop::NoPlateaus | FlockStop::HighestK, Some(k)) => FlockVerdict::AtLeast { k },
    }
}

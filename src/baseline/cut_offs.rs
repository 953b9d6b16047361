//! Precision and recall when a fish is assigned only if its best group's probability reaches a
//! cut-off.

use serde::Serialize;
use tsify::Tsify;

use super::assignment::Assignment;
use super::compute_fraction;
use crate::mixture::ReportingGroups;

pub(super) const CUT_OFFS: [f64; 18] = [
    0.0, 0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.925, 0.95, 0.975, 0.99,
    0.995, 0.999,
];

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct GroupCutOffs {
    /// One for each cut-off.
    pub points: Vec<CutOffPoint>,
    /// The first point whose precision reaches `minPrecision`, if any does.
    pub suggested: Option<CutOffPoint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CutOffPoint {
    pub cut_off: f64,
    /// The number of fish assigned to the group with a probability of at least `cutOff`.
    #[serde(rename = "called")]
    pub assigned_count: usize,
    /// The fraction of those fish that are labelled with the group. Absent if there are none.
    pub precision: Option<f64>,
    /// The fraction of the group's typed fish that are among them.
    pub recall: f64,
}

impl GroupCutOffs {
    pub(super) fn compute_all(
        groups: &ReportingGroups,
        assignments: &[Option<Assignment>],
        min_precision: f64,
    ) -> Vec<Self> {
        let mut sizes = vec![0; groups.names.len()];
        let mut calls = vec![Vec::new(); groups.names.len()];
        for fish in assignments.iter().flatten() {
            let (Some((collection, _)), [best, ..]) = (fish.labelled, fish.groups) else {
                continue;
            };
            sizes[groups.group_of[collection]] += 1;
            calls[best.index].push((best.probability, best.index == groups.group_of[collection]));
        }
        let build_curve = |(calls, size): (Vec<(f64, bool)>, usize)| {
            let points = CUT_OFFS.map(|cut_off| {
                let accepted = calls.iter().filter(|&&(probability, _)| probability >= cut_off);
                let (assigned_count, correct_count) =
                    (accepted.clone().count(), accepted.filter(|call| call.1).count());
                let recall = compute_fraction(correct_count, size).unwrap_or(0.0);
                CutOffPoint {
                    cut_off,
                    assigned_count,
                    precision: compute_fraction(correct_count, assigned_count),
                    recall,
                }
            });
            let suggested = points.into_iter().find(|point| point.precision >= Some(min_precision));
            Self { points: points.into(), suggested }
        };
        calls.into_iter().zip(sizes).map(build_curve).collect()
    }
}

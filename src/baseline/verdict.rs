//! One verdict for each group, and the merges that would make failing groups pass.

use serde::Serialize;
use tsify::Tsify;

use super::evaluation::Evaluation;
use super::proof::PureTest;
use crate::likelihood::find_max_index;

/// Simulations resample a group's fish, and fewer than this are not representative of a stock.
const MIN_FISH: usize = 20;

/// The maximum length of a list of [`GroupAllocation`], and the minimum share in it.
const MAX_PARTS: usize = 5;
const MIN_PART_SHARE: f64 = 0.01;

/// Based on the 100% simulations and proof tests that have run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum GroupVerdict {
    /// The mean estimate reaches `minCorrect` in each type of test.
    Passes,
    /// The mean estimate reaches `minCorrect` in only one of the two types.
    Borderline,
    Fails,
    /// The group has fewer than 20 typed fish.
    TooFewFish,
    Untested,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GroupReport {
    pub name: String,
    /// The number of typed fish.
    #[serde(rename = "fish")]
    pub fish_count: usize,
    pub verdict: GroupVerdict,
    /// The other groups to which a 100% mixture of this group is allocated, by descending share.
    /// Until such a test has run, those to which its individuals are assigned.
    pub confused_with: Vec<GroupAllocation>,
}

/// A group, and the share of another group's fish that is allocated to it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct GroupAllocation {
    pub group: usize,
    pub share: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct SuggestedMerge {
    pub groups: Vec<usize>,
    /// The minimum, over `groups`, of the share of its 100% mixture that is allocated to `groups`.
    pub correct: f64,
}

impl GroupAllocation {
    pub(super) fn select_largest(shares: impl Iterator<Item = (usize, f64)>) -> Vec<Self> {
        let large = shares.filter(|&(_, share)| share >= MIN_PART_SHARE);
        let mut parts = Vec::from_iter(large.map(|(group, share)| Self { group, share }));
        parts.sort_by(|a, b| b.share.total_cmp(&a.share));
        parts.truncate(MAX_PARTS);
        parts
    }
}

impl Evaluation {
    /// Recomputes `groups` and `merges` from the tests that have run.
    pub(super) fn update_verdicts(&mut self, names: &[String]) {
        let iter_tests = |group: usize| {
            let pure = self.pure.as_ref().map(|tests| &tests[group]);
            pure.into_iter().chain(self.proof.as_ref().and_then(|tests| tests[group].as_ref()))
        };
        let build_report = |(group, name): (usize, &String)| {
            let assigned = &self.self_assignment.counts.0[group];
            let fish_count = assigned.iter().sum::<u32>() as usize;
            let pass_count =
                iter_tests(group).filter(|test| test.correct >= self.min_correct).count();
            let verdict = match (pass_count, iter_tests(group).count() - pass_count) {
                _ if fish_count < MIN_FISH => GroupVerdict::TooFewFish,
                (0, 0) => GroupVerdict::Untested,
                (_, 0) => GroupVerdict::Passes,
                (0, _) => GroupVerdict::Fails,
                _ => GroupVerdict::Borderline,
            };
            let allocation = find_worst_test(iter_tests(group)).map_or_else(
                || assigned.iter().map(|&count| f64::from(count) / fish_count as f64).collect(),
                |test| test.allocation.clone(),
            );
            let misallocated =
                allocation.into_iter().enumerate().filter(|&(other, _)| other != group);
            GroupReport {
                name: name.clone(),
                fish_count,
                verdict,
                confused_with: GroupAllocation::select_largest(misallocated),
            }
        };
        let groups = Vec::from_iter(names.iter().enumerate().map(build_report));
        let allocations = groups.iter().enumerate().map(|(group, report)| {
            let test =
                iter_tests(group).next().filter(|_| report.verdict != GroupVerdict::Borderline);
            test.map(|test| &test.allocation[..])
        });
        self.merges = suggest_merges(&Vec::from_iter(allocations), self.min_correct);
        self.groups = groups;
    }
}

fn find_worst_test<'a>(tests: impl Iterator<Item = &'a PureTest>) -> Option<&'a PureTest> {
    tests.min_by(|a, b| a.correct.total_cmp(&b.correct))
}

/// Repeatedly merges the set with the lowest correct allocation into the set that receives most of
/// its error, until every set reaches `min_correct`.
fn suggest_merges(allocations: &[Option<&[f64]>], min_correct: f64) -> Vec<SuggestedMerge> {
    let mut sets = Vec::from_fn(allocations.len(), |group| vec![group]);
    let sum_allocation = |group: usize, set: &[usize]| {
        allocations[group].map_or(1.0, |shares| set.iter().map(|&target| shares[target]).sum())
    };
    let find_min_allocation = |set: &[usize]| {
        let allocated = set.iter().map(|&group| (sum_allocation(group, set), group));
        allocated.min_by(|a, b| a.0.total_cmp(&b.0)).expect("no set is empty")
    };
    while sets.len() > 1 {
        let source_set =
            find_max_index(&Vec::from_iter(sets.iter().map(|set| -find_min_allocation(set).0)));
        let (correct, group) = find_min_allocation(&sets[source_set]);
        if correct >= min_correct {
            break;
        }
        let merged_set = sets.remove(source_set);
        let target =
            find_max_index(&Vec::from_iter(sets.iter().map(|set| sum_allocation(group, set))));
        sets[target].extend(merged_set);
        sets[target].sort_unstable();
    }
    let merged = sets.into_iter().filter(|set| set.len() > 1);
    merged
        .map(|groups| SuggestedMerge { correct: find_min_allocation(&groups).0.min(1.0), groups })
        .collect()
}

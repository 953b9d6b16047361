//! The highest scores visited by the search, from which the paper estimates the number of clusters.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use super::search::MIN_GAIN;
use crate::likelihood::compute_softmax;

const CAPACITY: usize = 30;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct ProbabilityOfK {
    pub k: usize,
    pub probability: f64,
}

/// The highest distinct scores, in descending order, each with its k.
#[derive(Debug, Clone, Default)]
pub(super) struct TopScores(Vec<(f64, usize)>);

impl TopScores {
    pub fn can_insert(&self, score: f64) -> bool {
        self.0.get(CAPACITY - 1).is_none_or(|&(lowest, _)| score > lowest)
    }

    pub fn insert_score(&mut self, score: f64, k: usize) {
        if self.0.iter().all(|(stored, _)| (stored - score).abs() > MIN_GAIN) {
            self.0.insert(self.0.partition_point(|&(stored, _)| stored > score), (score, k));
            self.0.truncate(CAPACITY);
        }
    }

    pub fn merge_scores(&mut self, other: &Self) {
        other.0.iter().for_each(|&(score, k)| self.insert_score(score, k));
    }

    /// The paper's p(k). It ignores how many partitions each k has, so it is not a posterior.
    pub fn compute_k_probabilities(&self) -> Vec<ProbabilityOfK> {
        let weights = compute_softmax(&self.0.iter().map(|&(score, _)| score).collect::<Vec<_>>());
        let mut by_k = BTreeMap::new();
        for (&(_, k), weight) in self.0.iter().zip(weights) {
            *by_k.entry(k).or_insert(0.0) += weight;
        }
        by_k.into_iter().map(|(k, probability)| ProbabilityOfK { k, probability }).collect()
    }
}

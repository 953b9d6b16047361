//! Bayes factors and probabilities for the source of each sampling unit: Corander et al. (2006),
//! eqs. 4 and 5.

use std::f64::consts::LN_10;

use serde::Serialize;
use tsify::Tsify;

use super::partition::Partition;
use crate::index::{ClusterIndex, IndividualIndex};
use crate::likelihood::compute_softmax;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UnitEvidence {
    /// The unit's individuals.
    pub members: Vec<IndividualIndex>,
    pub source: ClusterIndex,
    /// ln of the Bayes factor for the unit's assigned source against each source.
    pub log_bayes_factors: Vec<f64>,
    /// The probability of each source, conditional on the sources of all other units.
    pub probabilities: Vec<f64>,
    /// Departure: eq. 5 covers only occupied clusters. Stocks with no catch are included too and,
    /// unless the bound is reached, so is this new singleton cluster.
    #[serde(rename = "alone")]
    pub singleton: Option<SingletonEvidence>,
    /// Against the best alternative, if there is any.
    #[serde(rename = "leastLogBayesFactor")]
    pub min_log_bayes_factor: Option<f64>,
    /// Some Bayes factor is below 10.
    pub is_uncertain: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SingletonEvidence {
    pub log_bayes_factor: f64,
    pub probability: f64,
}

impl UnitEvidence {
    /// `slots` has the slot of each source.
    pub(super) fn new(partition: &mut Partition, unit: usize, slots: &[usize]) -> Self {
        let current_slot = partition.unit_slots()[unit];
        let source = slots
            .iter()
            .position(|&slot| slot == current_slot)
            .expect("each occupied slot is a source");
        let is_singleton =
            current_slot >= partition.model.stock_count && partition.get_size(current_slot) == 1;
        let empty_slot = partition.find_empty_slot().filter(|_| !is_singleton);
        let predictives: Vec<f64> = slots
            .iter()
            .copied()
            .chain(empty_slot)
            .map(|slot| partition.compute_ln_predictive(unit, slot))
            .collect();
        let mut probabilities = compute_softmax(&predictives);
        let mut log_bayes_factors: Vec<f64> =
            predictives.iter().map(|predictive| predictives[source] - predictive).collect();
        let alternatives =
            log_bayes_factors.iter().enumerate().filter(|&(index, _)| index != source);
        let min_log_bayes_factor = alternatives.map(|(_, &factor)| factor).reduce(f64::min);
        let singleton = empty_slot.and_then(|_| {
            Some(SingletonEvidence {
                log_bayes_factor: log_bayes_factors.pop()?,
                probability: probabilities.pop()?,
            })
        });
        Self {
            members: partition.model.units[unit].clone(),
            source: ClusterIndex(source),
            log_bayes_factors,
            probabilities,
            singleton,
            min_log_bayes_factor,
            is_uncertain: min_log_bayes_factor.is_some_and(|factor| factor < LN_10),
        }
    }
}

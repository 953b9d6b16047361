//! Block moves. Single-unit moves seldom take fish from a collection whose frequencies they have
//! updated to an empty unknown stock.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_distr::Exp1;

use super::chain::{LearningChain, Source, SourceProposal, accept_proposal};
use super::drift_classes::DRIFT_CLASSES;
use super::model::LearningModel;
use crate::likelihood::Counts;
use crate::mixture::conditional::{PolyaUrn, find_max};
use crate::random::TaskRng;
use crate::sampling::sample_weighted;

/// A label proposal sums the surrogate over at most `MAX_SCORED_UNITS` units, and tempers the sum
/// to the weight of at most `MAX_EFFECTIVE_UNITS`.
const MAX_SCORED_UNITS: usize = 24;
const MAX_EFFECTIVE_UNITS: f64 = 3.0;

/// The weight of the uniform component of a label proposal.
const UNIFORM_PROPOSAL_WEIGHT: f64 = 0.05;

/// The number of successive label proposals for one source.
const LABEL_PROPOSAL_COUNT: usize = 3;

/// A split or merge of more units is attempted with probability inversely proportional to its size.
const SPLIT_MERGE_SIZE_THRESHOLD: f64 = 50.0;

/// Reusable buffers, so that moves do not allocate.
pub(super) struct MoveBuffers {
    pub proposals: Vec<SourceProposal>,
    members: Vec<usize>,
    /// The members that a split would move.
    moved: Vec<usize>,
    /// The gene copies of a source's units.
    copies: Counts,
    sides: [Counts; 2],
    /// The proposal probability of each collection, and then of each centre.
    label_weights: Vec<f64>,
    uniform_urn: PolyaUrn,
}

impl MoveBuffers {
    pub fn new(model: &LearningModel) -> Self {
        let counts = vec![0.0; model.alleles.layout.entry_count()];
        Self {
            proposals: Vec::new(),
            members: Vec::new(),
            moved: Vec::new(),
            sides: [counts.clone(), counts.clone()],
            copies: counts,
            label_weights: vec![0.0; model.surrogate.column_count()],
            uniform_urn: PolyaUrn::new(&vec![1.0; model.collections.len()]),
        }
    }

    /// Builds the label proposal for `members`, with equal mass on empty collections and on
    /// classes.
    fn build_label_proposal(
        &mut self,
        model: &LearningModel,
        is_available: impl Fn(usize) -> bool,
    ) {
        self.label_weights.fill(0.0);
        let scored = self.members.iter().step_by(self.members.len().div_ceil(MAX_SCORED_UNITS));
        let exponent = (MAX_EFFECTIVE_UNITS / scored.len() as f64).min(1.0);
        scored.for_each(|&unit| model.surrogate.add_row(unit, &mut self.label_weights));
        let (collections, centres) = self.label_weights.split_at_mut(model.collections.len());
        for (collection, weight) in collections.iter_mut().enumerate() {
            if !is_available(collection) {
                *weight = f64::NEG_INFINITY;
            }
        }
        let mass = if centres.is_empty() { 1.0 } else { 0.5 };
        for weights in [collections, centres] {
            let (max, uniform) =
                (find_max(weights), UNIFORM_PROPOSAL_WEIGHT / weights.len() as f64);
            for weight in weights.iter_mut() {
                let ln = (*weight - max) * exponent;
                *weight = if ln > -8.0 { ln.exp() } else { 0.0 };
            }
            let total = weights.iter().sum::<f64>().max(1.0);
            weights.iter_mut().for_each(|weight| {
                *weight = mass * (uniform + (1.0 - UNIFORM_PROPOSAL_WEIGHT) * *weight / total)
            });
        }
    }

    fn sample_label(&self, model: &LearningModel, rng: &mut TaskRng) -> usize {
        let column = sample_weighted(
            self.label_weights.iter().copied(),
            self.label_weights.iter().sum(),
            rng,
        );
        let centre = column.checked_sub(model.collections.len());
        centre.map_or(column, |centre| {
            model.encode_label(centre, rng.random_range(0..DRIFT_CLASSES.len()))
        })
    }

    fn compute_ln_proposal(&self, model: &LearningModel, label: usize) -> f64 {
        let weight = model.decode_label(label).map_or_else(
            || self.label_weights[label],
            |(centre, _)| {
                self.label_weights[model.collections.len() + centre] / DRIFT_CLASSES.len() as f64
            },
        );
        (weight / self.label_weights.iter().sum::<f64>()).ln()
    }

    fn extract_copies(&mut self, model: &LearningModel, source: &Source) {
        model.reset_counts(source.label, &mut self.copies);
        self.copies
            .iter_mut()
            .zip(&source.counts)
            .for_each(|(prior, total)| *prior = total - *prior);
    }

    /// Adds `copies` to `sides[0]`, and returns its log weight.
    fn compute_ln_weight_with_copies(
        &mut self,
        model: &LearningModel,
        label: usize,
        unit_count: usize,
    ) -> f64 {
        self.sides[0].iter_mut().zip(&self.copies).for_each(|(count, added)| *count += added);
        model.compute_ln_weight(label, &self.sides[0], unit_count)
    }

    /// Allocates `members` between two sides, each initialised with one unit of `anchors`, and
    /// returns the log probability of the allocation. `is_second` receives a unit and its
    /// probability of joining the second side, and returns the choice.
    fn allocate_sequentially(
        &mut self,
        model: &LearningModel,
        anchors: [(usize, usize); 2],
        mut is_second: impl FnMut(usize, f64) -> bool,
    ) -> f64 {
        for (counts, (unit, label)) in self.sides.iter_mut().zip(anchors) {
            model.reset_counts(label, counts);
            model.units[unit].copies.add_to(counts, 1.0);
        }
        let mut weights = anchors.map(|(_, label)| model.get_prior_weight(label) + 1.0);
        self.moved.clear();
        self.moved.push(anchors[1].0);
        let mut ln_allocation = 0.0;
        for &unit in
            self.members.iter().filter(|&&unit| anchors.iter().all(|anchor| anchor.0 != unit))
        {
            let copies = &model.units[unit].copies;
            let [first, second] =
                self.sides.each_ref().map(|side| copies.compute_ln_predictive(side, false));
            let odds = weights[1] / weights[0] * (second - first).clamp(-30.0, 30.0).exp();
            let side = usize::from(is_second(unit, odds / (1.0 + odds)));
            ln_allocation += ([1.0, odds][side] / (1.0 + odds)).ln();
            copies.add_to(&mut self.sides[side], 1.0);
            weights[side] += 1.0;
            if side == 1 {
                self.moved.push(unit);
            }
        }
        ln_allocation
    }
}

impl LearningChain<'_> {
    pub(super) fn iter_members(&self, source: usize) -> impl Iterator<Item = usize> {
        (0..self.origins.len()).filter(move |&unit| self.origins[unit] == source)
    }

    fn collect_members(&mut self, sources: [usize; 2]) {
        let units = (0..self.origins.len()).filter(|&unit| sources.contains(&self.origins[unit]));
        self.buffers.members.clear();
        self.buffers.members.extend(units);
    }

    fn compute_ln_weight(&self, source: usize) -> f64 {
        let Source { label, counts, unit_count, ln_weight } = &self.sources[source];
        *ln_weight.get_or_init(|| self.model.compute_ln_weight(*label, counts, *unit_count))
    }

    fn move_members(&mut self, to: usize) {
        (0..self.buffers.members.len())
            .for_each(|index| self.move_unit(self.buffers.members[index], to));
    }

    /// Moves a collection's units to a new external source, with no acceptance test.
    pub(super) fn move_to_new_source(&mut self, source: usize, rng: &mut TaskRng) {
        self.collect_members([source; 2]);
        self.buffers.build_label_proposal(self.model, |_| false);
        let label = self.buffers.sample_label(self.model, rng);
        if self.model.decode_label(label).is_some() {
            let stock = self.allocate_source(label);
            self.move_members(stock);
        }
    }

    /// Proposes other labels for the source of a random unit: empty collections and external
    /// classes.
    pub(super) fn propose_relabel(&mut self, rng: &mut TaskRng) {
        let (model, source) = (
            self.model,
            self.origins[*self.scheduled_units.choose(rng).expect("scheduled_units is not empty")],
        );
        let Source { label: initial_label, unit_count, .. } = self.sources[source];

        self.collect_members([source; 2]);
        self.buffers.build_label_proposal(model, |collection| {
            collection == source || self.sources[collection].unit_count == 0
        });
        self.buffers.extract_copies(model, &self.sources[source]);
        let compute_ln_odds = |chain: &Self, label: usize, ln_weight: f64| {
            ln_weight - chain.buffers.compute_ln_proposal(model, label)
        };
        let mut current =
            (initial_label, compute_ln_odds(self, initial_label, self.compute_ln_weight(source)));
        for _ in 0..LABEL_PROPOSAL_COUNT {
            let label = self.buffers.sample_label(model, rng);
            if label != current.0 && (label == initial_label || self.is_available(label)) {
                model.reset_counts(label, &mut self.buffers.sides[0]);
                let ln_weight =
                    self.buffers.compute_ln_weight_with_copies(model, label, unit_count);
                let proposed = (label, compute_ln_odds(self, label, ln_weight));
                if accept_proposal(proposed.1 - current.1, rng) {
                    current = proposed;
                }
            }
        }
        if current.0 != initial_label {
            let to = self.allocate_source(current.0);
            self.move_members(to);
        }
    }

    /// Proposes a drift class one or two steps away for an external source.
    pub(super) fn propose_drift(&mut self, source: usize, rng: &mut TaskRng) {
        let (model, &Source { label, unit_count, .. }) = (self.model, &self.sources[source]);
        let Some((centre, drift)) = model.decode_label(label).filter(|_| unit_count > 0) else {
            return;
        };
        let step = *[1, 2, DRIFT_CLASSES.len() - 2, DRIFT_CLASSES.len() - 1]
            .choose(rng)
            .expect("the array of steps is not empty");
        let label = model.encode_label(centre, (drift + step) % DRIFT_CLASSES.len());
        self.buffers.extract_copies(model, &self.sources[source]);
        model.reset_counts(label, &mut self.buffers.sides[0]);
        let ln_weight = self.buffers.compute_ln_weight_with_copies(model, label, unit_count);
        if accept_proposal(ln_weight - self.compute_ln_weight(source), rng) {
            (self.sources[source].label, self.sources[source].ln_weight) =
                (label, ln_weight.into());
            std::mem::swap(&mut self.sources[source].counts, &mut self.buffers.sides[0]);
        }
    }

    fn is_available(&self, label: usize) -> bool {
        self.is_external(label) || self.sources[label].unit_count == 0
    }

    /// The sequentially allocated split and merge of Dahl (2005), for two units with similar
    /// likelihoods. The first keeps its label.
    pub(super) fn propose_split_or_merge(&mut self, rng: &mut TaskRng) {
        let (model, second) =
            (self.model, *self.scheduled_units.choose(rng).expect("scheduled_units is not empty"));
        let candidates = &model.units_by_best_collection
            [self.buffers.uniform_urn.sample_origin(&model.scaled_surrogate, second, rng)];
        let first = match candidates.choose(rng) {
            Some(&first) if first != second => first,
            _ => rng.random_range(0..self.origins.len()),
        };
        let [retained, other] = [first, second].map(|unit| self.origins[unit]);
        let unit_count = self.sources[retained].unit_count
            + if retained == other { 0 } else { self.sources[other].unit_count };
        if first == second || rng.random::<f64>() * unit_count as f64 > SPLIT_MERGE_SIZE_THRESHOLD {
            return;
        }

        if retained == other {
            self.propose_split([first, second], rng)
        } else {
            self.propose_merge([first, second], rng)
        }
    }

    /// Builds the label proposal for the second unit, and shuffles the units of both sources.
    fn prepare_allocation(&mut self, units: [usize; 2], rng: &mut TaskRng) {
        let [retained, other] = units.map(|unit| self.origins[unit]);
        self.buffers.members.clear();
        self.buffers.members.push(units[1]);
        self.buffers.build_label_proposal(self.model, |collection| {
            collection != retained
                && (collection == other || self.sources[collection].unit_count == 0)
        });
        self.collect_members([retained, other]);
        self.buffers.members.shuffle(rng);
    }

    fn propose_split(&mut self, [first, second]: [usize; 2], rng: &mut TaskRng) {
        let (model, source) = (self.model, self.origins[first]);
        let Source { label: retained, unit_count, .. } = self.sources[source];
        self.prepare_allocation([first, second], rng);
        let label = self.buffers.sample_label(model, rng);
        if !self.is_available(label) {
            return;
        }
        let anchors = [(first, retained), (second, label)];
        let ln_allocation = self.buffers.allocate_sequentially(model, anchors, |_, probability| {
            rng.random::<f64>() < probability
        });
        let MoveBuffers { sides, moved, .. } = &self.buffers;
        let ln_gain = model.compute_ln_weight(retained, &sides[0], unit_count - moved.len())
            + model.compute_ln_weight(label, &sides[1], moved.len())
            - self.compute_ln_weight(source);
        if accept_proposal(
            ln_gain - ln_allocation - self.buffers.compute_ln_proposal(model, label),
            rng,
        ) {
            std::mem::swap(&mut self.buffers.members, &mut self.buffers.moved);
            let to = self.allocate_source(label);
            self.move_members(to);
        }
    }

    fn propose_merge(&mut self, [first, second]: [usize; 2], rng: &mut TaskRng) {
        let (model, retained, merged) = (self.model, self.origins[first], self.origins[second]);
        let labels = [retained, merged].map(|source| self.sources[source].label);
        self.buffers.extract_copies(model, &self.sources[merged]);
        self.buffers.sides[0].copy_from_slice(&self.sources[retained].counts);
        let unit_count = self.sources[retained].unit_count + self.sources[merged].unit_count;
        let ln_gain = self.buffers.compute_ln_weight_with_copies(model, labels[0], unit_count)
            - self.compute_ln_weight(retained)
            - self.compute_ln_weight(merged);
        let margin = ln_gain + rng.sample::<f64, _>(Exp1);
        // The log probability of the reverse split is at most 0, so it can only lower `margin`.
        if margin <= 0.0 {
            return;
        }
        self.prepare_allocation([first, second], rng);
        let (anchors, origins) = ([(first, labels[0]), (second, labels[1])], &self.origins);
        let ln_allocation =
            self.buffers.allocate_sequentially(model, anchors, |unit, _| origins[unit] == merged);
        if margin + ln_allocation + self.buffers.compute_ln_proposal(model, labels[1]) > 0.0 {
            self.collect_members([merged; 2]);
            self.move_members(retained);
        }
    }
}

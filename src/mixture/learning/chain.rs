//! The state of a chain of the learning model, and its single-unit moves.

use std::cell::OnceCell;

use rand::RngExt;

use super::drift_classes::{DRIFT_CLASSES, SourceRole};
use super::model::{LearningModel, MAX_LN_RATIO};
use super::moves::MoveBuffers;
use crate::likelihood::{Counts, find_max_index};
use crate::mixture::chains::Chain;
use crate::mixture::conditional::PolyaUrn;
use crate::mixture::draws::BaselineRelation;
use crate::random::TaskRng;
use crate::sampling::sample_weighted;

/// The number of attempts at each type of move in a sweep.
const UNITS_PER_JOIN: usize = 16;
const RELABELS_PER_SWEEP: usize = 5;
const SPLITS_PER_SWEEP: usize = 3;

/// The first sweeps update every unit, to shorten burn-in.
const FULL_SWEEP_COUNT: usize = 20;

/// Proposals use the surrogate for sources with at most this drift, whose frequencies update
/// slowly.
const MAX_SURROGATE_DRIFT: f64 = 0.02;

/// They also use it where the surrogate likelihood, relative to the unit's best collection, is at
/// most this.
const NEGLIGIBLE_LIKELIHOOD: f64 = 1e-6;

/// An external source in the proposal distribution of one unit.
pub(super) struct SourceProposal {
    source: usize,
    cumulative_weight: f64,
    /// The exact log-likelihood, if the proposal used it instead of the surrogate.
    ln_likelihood: Option<f64>,
}

pub(crate) struct LearningChain<'a> {
    pub(super) model: &'a LearningModel<'a>,
    /// The collections, and then slots for external sources.
    pub(super) sources: Vec<Source>,
    pub(super) origins: Vec<usize>,

    pub(super) buffers: MoveBuffers,
    /// The units that this sweep updates. The selection does not depend on the state.
    pub(super) scheduled_units: Vec<usize>,
    sweep_count: usize,
    urn: PolyaUrn,
}

pub(super) struct Source {
    pub label: usize,
    /// The prior counts of `label`, plus the gene copies of the source's units.
    pub counts: Counts,
    pub unit_count: usize,
    /// The cached log factor in the posterior, cleared when the source changes.
    pub ln_weight: OnceCell<f64>,
}

impl Source {
    fn new(label: usize, counts: Counts) -> Self {
        Self { label, counts, unit_count: 0, ln_weight: OnceCell::new() }
    }
}

impl<'a> LearningChain<'a> {
    /// A chain with an odd `index` starts with its larger sources external, so that chains converge
    /// only if they mix between the two modes.
    pub fn new(model: &'a LearningModel<'a>, index: usize, rng: &mut TaskRng) -> Self {
        let (collection_count, unit_count) = (model.collections.len(), model.units.len());
        let mut chain = Self {
            model,
            sources: (model.collections.iter().cloned().enumerate())
                .map(|(label, counts)| Source::new(label, counts))
                .collect(),
            origins: PolyaUrn::sample_initial_origins(
                &model.scaled_surrogate,
                0..unit_count,
                collection_count,
                rng,
            ),

            buffers: MoveBuffers::new(model),
            scheduled_units: Vec::new(),
            sweep_count: 0,
            urn: PolyaUrn::new(&model.prior),
        };
        for unit in 0..unit_count {
            model.units[unit].copies.add_to(&mut chain.sources[chain.origins[unit]].counts, 1.0);
            chain.add_units(chain.origins[unit], 1);
        }
        if index % 2 == 1 && !model.centres.is_empty() {
            (0..10).for_each(|_| (0..unit_count).for_each(|unit| chain.update_unit(unit, rng)));
            for source in 0..collection_count {
                if 10 * chain.sources[source].unit_count > unit_count {
                    chain.move_to_new_source(source, rng);
                }
            }
        }
        chain
    }

    /// The role of `source`. `None` for a collection.
    pub(super) fn get_role(&self, source: usize) -> Option<SourceRole> {
        let (centre, drift) = self.model.decode_label(self.sources[source].label)?;
        Some(match DRIFT_CLASSES[drift].role {
            SourceRole::Relative if !self.model.centres[centre].is_local => SourceRole::Distant,
            role => role,
        })
    }

    pub(super) fn is_external(&self, source: usize) -> bool {
        source >= self.model.collections.len()
    }

    fn add_units(&mut self, source: usize, delta: i32) {
        let unit_count = &mut self.sources[source].unit_count;
        *unit_count = unit_count.wrapping_add_signed(delta as isize);
        if !self.is_external(source) {
            self.urn.add_units(source, delta);
        }
    }

    /// An empty source with this label.
    pub(super) fn allocate_source(&mut self, label: usize) -> usize {
        let first_external = self.model.collections.len();
        if label < first_external {
            return label;
        }
        let empty_slot = (first_external..self.sources.len())
            .find(|&source| self.sources[source].unit_count == 0);
        let source = empty_slot.unwrap_or_else(|| {
            self.sources
                .push(Source::new(label, vec![0.0; self.model.alleles.layout.entry_count()]));
            self.sources.len() - 1
        });
        self.sources[source].label = label;
        self.model.reset_counts(label, &mut self.sources[source].counts);
        source
    }

    pub(super) fn move_unit(&mut self, unit: usize, to: usize) {
        let from = std::mem::replace(&mut self.origins[unit], to);
        for (source, sign) in [(from, -1), (to, 1)] {
            self.model.units[unit].copies.add_to(&mut self.sources[source].counts, sign.into());
            self.add_units(source, sign);
            self.sources[source].ln_weight.take();
        }
    }

    /// The log-likelihood of `unit` in `source`, minus the unit's `ln_scale`.
    fn compute_ln_likelihood(&self, unit: usize, source: usize) -> f64 {
        let (counts, is_counted) = (&self.sources[source].counts, self.origins[unit] == source);
        let unit = &self.model.units[unit];
        unit.copies.compute_ln_predictive(counts, is_counted) - unit.ln_scale
    }

    /// Proposes an origin as the Gibbs sampler would, but with surrogate likelihoods for most
    /// sources. Only a change of origin needs exact likelihoods, and only two.
    fn update_unit(&mut self, unit: usize, rng: &mut TaskRng) {
        let (model, from) = (self.model, self.origins[unit]);
        self.add_units(from, -1);
        let baseline_weight = f64::from(self.urn.accumulate_weights(&model.scaled_surrogate, unit));
        let mut total = baseline_weight;
        let mut proposals = std::mem::take(&mut self.buffers.proposals);
        proposals.clear();
        for source in model.collections.len()..self.sources.len() {
            let Source { label, unit_count, .. } = self.sources[source];
            if let Some((centre, drift)) = model.decode_label(label).filter(|_| unit_count > 0) {
                let (surrogate_likelihood, drift) =
                    (model.units[unit].centre_likelihoods[centre], &DRIFT_CLASSES[drift]);
                let ln_likelihood = (drift.f > MAX_SURROGATE_DRIFT
                    && surrogate_likelihood > NEGLIGIBLE_LIKELIHOOD)
                    .then(|| self.compute_ln_likelihood(unit, source));
                let likelihood = ln_likelihood
                    .map_or(surrogate_likelihood, |ln| ln.clamp(-MAX_LN_RATIO, MAX_LN_RATIO).exp());
                total += (unit_count as f64 + drift.get_prior_weight()) * drift.decay * likelihood;
                proposals.push(SourceProposal { source, cumulative_weight: total, ln_likelihood });
            }
        }
        let rates = model.compute_new_source_rates();
        let new_source_weight = rates.iter().sum::<f64>() * model.units[unit].new_source_likelihood;
        self.add_units(from, 1);

        let point = (total + new_source_weight) * rng.random::<f64>();
        let to =
            if point < baseline_weight {
                self.urn.sampler.find_category(point as f32)
            } else if let Some(proposal) =
                proposals.iter().find(|proposal| point < proposal.cumulative_weight)
            {
                proposal.source
            } else if new_source_weight > 0.0 {
                let centre = sample_weighted(
                    model.iter_new_source_weights(unit),
                    model.units[unit].new_source_likelihood,
                    rng,
                );
                self.allocate_source(model.encode_label(
                    centre,
                    sample_weighted(rates.into_iter(), rates.iter().sum(), rng),
                ))
            } else {
                from
            };
        // The log ratio of the unit's exact likelihood in `source` to the one used in the proposal.
        let compute_ln_ratio = |source: usize| match model.decode_label(self.sources[source].label)
        {
            None => {
                self.compute_ln_likelihood(unit, source)
                    - model.scaled_surrogate.get_likelihood(unit, source).ln()
            }
            Some((centre, _)) => {
                let proposal = proposals.iter().find(|proposal| proposal.source == source);
                proposal.and_then(|proposal| proposal.ln_likelihood).map_or_else(
                    || {
                        self.compute_ln_likelihood(unit, source)
                            - model.get_centre_ln_likelihood(unit, centre)
                    },
                    |ln| ln - ln.clamp(-MAX_LN_RATIO, MAX_LN_RATIO),
                )
            }
        };
        if to != from && accept_proposal(compute_ln_ratio(to) - compute_ln_ratio(from), rng) {
            self.move_unit(unit, to);
        }
        self.buffers.proposals = proposals;
    }

    /// Proposes that one unit join another's source. This move does not use the surrogate, which
    /// can be inaccurate with many loci.
    fn propose_join(&mut self, rng: &mut TaskRng) {
        let [unit, other] = [(); 2].map(|()| rng.random_range(0..self.origins.len()));
        let (from, to) = (self.origins[unit], self.origins[other]);
        if from == to || self.sources[from].unit_count == 1 {
            return;
        }
        let compute_ln_ratio = |source: usize, other_count: usize| {
            let label = self.sources[source].label;
            let weight = (1.0 + self.model.get_prior_weight(label) / other_count as f64)
                * self.model.get_decay(label);
            self.compute_ln_likelihood(unit, source) + weight.ln()
        };
        let (target_count, remaining_count) =
            (self.sources[to].unit_count, self.sources[from].unit_count - 1);
        if accept_proposal(
            compute_ln_ratio(to, target_count) - compute_ln_ratio(from, remaining_count),
            rng,
        ) {
            self.move_unit(unit, to);
        }
    }
}

impl Chain for LearningChain<'_> {
    const INITIAL_SWEEP_COUNT: usize = 400;

    fn run_sweep(&mut self, rng: &mut TaskRng) {
        let unit_count = self.origins.len();
        if unit_count == 0 {
            return;
        }
        self.sweep_count += 1;
        let is_scheduled = |&unit: &usize| {
            self.sweep_count < FULL_SWEEP_COUNT
                || (self.sweep_count + unit).is_multiple_of(self.model.units[unit].period)
        };
        self.scheduled_units.clear();
        self.scheduled_units.extend((0..unit_count).filter(is_scheduled));
        if self.scheduled_units.is_empty() {
            return;
        }
        (0..self.scheduled_units.len())
            .for_each(|index| self.update_unit(self.scheduled_units[index], rng));
        (0..self.scheduled_units.len().div_ceil(UNITS_PER_JOIN))
            .for_each(|_| self.propose_join(rng));
        (0..RELABELS_PER_SWEEP).for_each(|_| self.propose_relabel(rng));
        (self.model.collections.len()..self.sources.len())
            .for_each(|source| self.propose_drift(source, rng));
        (0..SPLITS_PER_SWEEP).for_each(|_| self.propose_split_or_merge(rng));
    }

    fn origins(&self) -> &[usize] {
        &self.origins
    }

    fn compute_relation(&self, stock: usize) -> BaselineRelation {
        let model = self.model;
        let mut scores = vec![0.0; model.collections.len()];
        self.iter_members(stock).for_each(|unit| model.surrogate.add_row(unit, &mut scores));

        BaselineRelation {
            nearest: find_max_index(&scores) as u32,
            is_relative: self.get_role(stock) == Some(SourceRole::Relative),
        }
    }
}

/// The Metropolis-Hastings rule.
pub(super) fn accept_proposal(ln_ratio: f64, rng: &mut TaskRng) -> bool {
    ln_ratio >= 0.0 || rng.random::<f64>() < ln_ratio.exp()
}

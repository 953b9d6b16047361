//! The conditional model (Moran and Anderson 2019), in which each fish's likelihoods are fixed.
//! Departure: in a small mixture, shares are integrated out while origins are drawn.

use bytemuck::{cast_slice, cast_slice_mut};
use rand::RngExt;
use rand_distr::Exp1;
use wide::f32x4;

use super::chains::{Chain, MixtureWeights, run_chains, sample_gamma};
use super::draws::ShareDraws;
use super::reference::ReportingGroups;
use super::scores::LogLikelihoods;
use super::settings::{MIN_PRIOR_WEIGHT, MixtureSettings};
use crate::error::Result;
use crate::likelihood::{LANES, Table};
use crate::memory::count_bytes;
use crate::progress::Progress;
use crate::random::{Task, TaskRng, create_rng};
use crate::sampling::ProductSampler;

/// The lower clamp on scaled log-likelihoods, because subnormal numbers are slow.
const MIN_LN_LIKELIHOOD: f64 = -64.0;

/// With at least this many units per collection, a sweep first draws the shares. The chain mixes
/// slightly slower, but the units' draws then have no serial dependency.
const MIN_UNITS_PER_COLLECTION: usize = 2;

/// Likelihoods divided by each row's maximum. A mixture is a list of rows, repeats allowed.
pub(crate) struct ScaledLikelihoods(Table);

impl ScaledLikelihoods {
    /// The origin counts and draws of [`Self::sample_shares`], and the series summed from the
    /// draws.
    pub fn estimate_draw_bytes(
        row_count: usize,
        collection_count: usize,
        settings: &MixtureSettings,
    ) -> f64 {
        count_bytes::<[u32; 2]>(&[settings.chains, row_count, collection_count])
            + 3.0 * ShareDraws::estimate_bytes(collection_count, settings)
    }

    pub fn new(scores: &LogLikelihoods) -> Self {
        let mut table = Table::zeros(scores.iter_rows().len(), scores.column_count());
        for (index, row) in scores.iter_rows().enumerate() {
            let max = find_max(row);
            for (cell, ln_likelihood) in table.row_mut(index).iter_mut().zip(row) {
                *cell = ((ln_likelihood - max).max(MIN_LN_LIKELIHOOD) as f32).exp();
            }
        }
        Self(table)
    }

    pub(super) fn get_likelihood(&self, row: usize, collection: usize) -> f64 {
        self.0.get(row, collection).into()
    }

    /// Samples the collections' shares in a mixture of `rows`. `prior` holds each collection's
    /// Dirichlet parameter. Completes [`super::CHAIN_PROGRESS_STEPS`] steps of `progress`.
    pub fn sample_shares(
        &self,
        rows: &[usize],
        (prior, groups): (&[f64], &ReportingGroups),
        settings: &MixtureSettings,
        seed: u32,
        progress: &Progress,
    ) -> Result<ShareDraws> {
        let mixture = MixtureWeights::for_single_fish(prior, rows.len());
        let create_chain = |_, rng: &mut TaskRng| ConditionalChain::new(self, rows, prior, rng);
        let create_chain_rng = |chain| create_rng(seed, Task::BaselineTrialChain { chain });
        Ok(run_chains(&mixture, groups, settings, create_chain, create_chain_rng, progress)?.0)
    }

    /// The posterior mean share of each collection, from one chain. The first fifth is burn-in.
    pub fn estimate_mean_shares(
        &self,
        rows: &[usize],
        prior: &[f64],
        sweep_count: usize,
        rng: &mut TaskRng,
    ) -> Vec<f64> {
        let mut chain = ConditionalChain::new(self, rows, prior, rng);
        let mut sums = vec![0.0; prior.len()];
        for sweep in 0..sweep_count.max(1) {
            chain.run_sweep(rng);
            if sweep >= sweep_count / 5 {
                (sums.iter_mut().enumerate())
                    .for_each(|(collection, sum)| *sum += chain.urn.get_weight(collection));
            }
        }
        let total: f64 = sums.iter().sum();
        sums.iter().map(|sum| sum / total).collect()
    }
}

pub(super) fn find_max(values: &[f64]) -> f64 {
    values.iter().fold(f64::NEG_INFINITY, |max, &value| if value > max { value } else { max })
}

/// Each collection's prior weight plus its number of units.
pub(super) struct PolyaUrn {
    prior: Vec<f32>,
    unit_counts: Vec<u32>,
    weights: Vec<f32x4>,
    pub sampler: ProductSampler,
}

impl PolyaUrn {
    pub fn new(prior: &[f64]) -> Self {
        let prior = Vec::from_iter(prior.iter().map(|weight| weight.max(MIN_PRIOR_WEIGHT) as f32));
        let mut weights = vec![f32x4::ZERO; prior.len().div_ceil(LANES)];
        cast_slice_mut(&mut weights)[..prior.len()].copy_from_slice(&prior);
        Self {
            unit_counts: vec![0; prior.len()],
            sampler: ProductSampler::new(prior.len()),
            prior,
            weights,
        }
    }

    /// Samples an origin for each row, under shares drawn from a flat Dirichlet distribution.
    pub fn sample_initial_origins(
        likelihoods: &ScaledLikelihoods,
        rows: impl Iterator<Item = usize>,
        collection_count: usize,
        rng: &mut TaskRng,
    ) -> Vec<usize> {
        let mut urn = Self::new(&Vec::from_fn(collection_count, |_| rng.sample(Exp1)));
        rows.map(|row| urn.sample_origin(likelihoods, row, rng)).collect()
    }

    fn get_weight(&self, collection: usize) -> f64 {
        cast_slice::<_, f32>(&self.weights)[collection].into()
    }

    #[inline]
    pub fn add_units(&mut self, collection: usize, delta: i32) {
        let unit_count = &mut self.unit_counts[collection];
        *unit_count = unit_count.wrapping_add_signed(delta);
        cast_slice_mut(&mut self.weights)[collection] = self.prior[collection] + *unit_count as f32;
    }

    /// Replaces each weight with a gamma variate, until the next [`Self::add_units`] resets it.
    fn sample_weights(&mut self, rng: &mut TaskRng) {
        for weight in &mut cast_slice_mut::<_, f32>(&mut self.weights)[..self.unit_counts.len()] {
            *weight = (sample_gamma(f64::from(*weight), rng) + MIN_PRIOR_WEIGHT) as f32;
        }
    }

    /// The sum of weight times likelihood. Leaves the cumulative sums in `sampler`.
    #[inline]
    pub fn accumulate_weights(&mut self, likelihoods: &ScaledLikelihoods, row: usize) -> f32 {
        self.sampler.accumulate_products(&self.weights, likelihoods.0.vectors(row))
    }

    #[inline]
    pub fn sample_origin(
        &mut self,
        likelihoods: &ScaledLikelihoods,
        row: usize,
        rng: &mut TaskRng,
    ) -> usize {
        self.sampler.sample_category(&self.weights, likelihoods.0.vectors(row), rng)
    }
}

pub(super) struct ConditionalChain<'a> {
    likelihoods: &'a ScaledLikelihoods,
    rows: &'a [usize],
    urn: PolyaUrn,
    origins: Vec<usize>,
}

impl<'a> ConditionalChain<'a> {
    pub fn new(
        likelihoods: &'a ScaledLikelihoods,
        rows: &'a [usize],
        prior: &[f64],
        rng: &mut TaskRng,
    ) -> Self {
        let origins =
            PolyaUrn::sample_initial_origins(likelihoods, rows.iter().copied(), prior.len(), rng);
        let mut urn = PolyaUrn::new(prior);
        origins.iter().for_each(|&origin| urn.add_units(origin, 1));
        Self { likelihoods, rows, urn, origins }
    }

    /// Sets the origin of `unit`. An origin beyond the collections removes it from the urn.
    pub fn set_origin(&mut self, unit: usize, origin: usize) {
        let previous = std::mem::replace(&mut self.origins[unit], origin);
        for (source, delta) in [(previous, -1), (origin, 1)] {
            if source < self.urn.unit_counts.len() {
                self.urn.add_units(source, delta);
            }
        }
    }

    /// Samples a new collection for `unit`, even if it was removed from the urn.
    #[inline]
    pub fn sample_unit_origin(&mut self, unit: usize, rng: &mut TaskRng) {
        let origin = &mut self.origins[unit];
        if *origin < self.urn.unit_counts.len() {
            self.urn.add_units(*origin, -1);
        }
        *origin = self.urn.sample_origin(self.likelihoods, self.rows[unit], rng);
        self.urn.add_units(*origin, 1);
    }
}

impl Chain for ConditionalChain<'_> {
    const INITIAL_SWEEP_COUNT: usize = 1_000;

    fn run_sweep(&mut self, rng: &mut TaskRng) {
        let Self { likelihoods, rows, urn, origins } = self;
        if rows.len() < MIN_UNITS_PER_COLLECTION * urn.unit_counts.len() {
            return (0..rows.len()).for_each(|unit| self.sample_unit_origin(unit, rng));
        }
        urn.sample_weights(rng);
        urn.unit_counts.fill(0);
        let (row_batches, remaining_rows) = rows.as_chunks();
        let (origin_batches, remaining_origins) = origins.as_chunks_mut();
        for (origins, rows) in origin_batches.iter_mut().zip(row_batches) {
            let rows = rows.map(|row| likelihoods.0.vectors(row));
            *origins = urn.sampler.sample_batch(&urn.weights, rows, rng);
        }
        for (origin, &row) in remaining_origins.iter_mut().zip(remaining_rows) {
            *origin = urn.sample_origin(likelihoods, row, rng);
        }
        origins.iter().for_each(|&origin| urn.unit_counts[origin] += 1);
        (0..urn.unit_counts.len()).for_each(|collection| urn.add_units(collection, 0));
    }

    fn origins(&self) -> &[usize] {
        &self.origins
    }
}

//! Ancestry proportions: the admixture model of Pritchard, Stephens and Donnelly (2000), fitted by
//! EM with the extrapolation of Varadhan and Roland (2008), from the clusters found.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x4;

use super::markers::{ABSENT, Markers};
use crate::error::Result;
use crate::likelihood::{LANES, sum_lanes};
use crate::progress::Progress;

/// The fraction of each initial proportion that is uniform, since zero is a fixed point of EM.
const UNIFORM_FRACTION: f32 = 0.1;

/// Each cluster's pseudocount, in gene copies at the pooled frequencies. It keeps frequencies
/// positive.
const PRIOR_COPIES: f32 = 1.0;
const MIN_PROPORTION: f32 = 1e-6;

/// The fit ends when a cycle changes the proportions by less than this, as a root mean square.
const TOLERANCE: f32 = 3e-4;
pub(super) const MAX_CYCLES: usize = 40;

/// Rows of `stride` vectors: each individual's proportions, then the markers' rows of frequencies.
type Parameters = Vec<f32x4>;

struct AdmixtureModel<'a> {
    markers: &'a Markers,
    pooled: Vec<f32>,
    stride: usize,
    /// The index of the first frequency in [`Parameters`].
    frequency_offset: usize,
    /// 1 in each lane that is a cluster.
    lane_mask: Vec<f32x4>,
}

/// Each individual's proportions. Counts `MAX_CYCLES` steps of progress.
pub(super) fn estimate_proportions(
    markers: &Markers,
    memberships: &[&[f32]],
    progress: &Progress,
) -> Result<Vec<Vec<f32>>> {
    let k = memberships[0].len();
    let stride = k.div_ceil(LANES);
    let mut lane_mask = vec![f32x4::ZERO; stride];
    cast_slice_mut(&mut lane_mask)[..k].fill(1.0f32);
    let (pooled, frequency_offset) =
        (markers.count_alleles(0..markers.member_count), markers.member_count * stride);
    let model = AdmixtureModel { markers, pooled, stride, frequency_offset, lane_mask };

    let mut parameters = model.create_initial_parameters(memberships);
    let (mut max_step_length, mut cycle_count) = (2.0, 0);
    while cycle_count < MAX_CYCLES {
        let (first_iterate, _) = model.run_em_step(&parameters, progress)?;
        let (second_iterate, first_ln_likelihood) = model.run_em_step(&first_iterate, progress)?;
        let compute_first_difference = |index: usize| first_iterate[index] - parameters[index];
        let compute_second_difference = |index: usize| {
            second_iterate[index] - first_iterate[index] - compute_first_difference(index)
        };
        let step_length = (sum_squares((0..frequency_offset).map(compute_first_difference))
            / sum_squares((0..frequency_offset).map(compute_second_difference)).max(1e-20))
        .sqrt();
        let step_length = step_length.clamp(1.0, max_step_length);
        let extrapolate = |index: usize| {
            parameters[index]
                + compute_first_difference(index) * (2.0 * step_length)
                + compute_second_difference(index) * (step_length * step_length)
        };
        // Extrapolation may shrink a value at most tenfold, since EM recovers slowly from values
        // near zero.
        let mut extrapolated = Vec::from_fn(parameters.len(), |index| {
            extrapolate(index).fast_max(second_iterate[index] * 0.1)
        });
        model.normalise_parameters(&mut extrapolated);
        let (stabilised, extrapolated_ln_likelihood) =
            model.run_em_step(&extrapolated, progress)?;
        let next = if extrapolated_ln_likelihood >= first_ln_likelihood {
            stabilised
        } else {
            second_iterate
        };
        max_step_length = if extrapolated_ln_likelihood >= first_ln_likelihood {
            max_step_length.max(2.0 * step_length)
        } else {
            (step_length / 2.0).max(1.0)
        };
        let mean_squared_change =
            sum_squares((0..frequency_offset).map(|index| next[index] - parameters[index]))
                / (markers.member_count * k) as f32;
        parameters = next;
        if mean_squared_change.sqrt() < TOLERANCE {
            break;
        }
        cycle_count += 1;
        progress.complete_step()?;
    }
    (cycle_count..MAX_CYCLES).try_for_each(|_| progress.complete_step())?;
    Ok(parameters[..frequency_offset]
        .chunks(stride)
        .map(|row| cast_slice(row)[..k].to_vec())
        .collect())
}

fn sum_squares(values: impl Iterator<Item = f32x4>) -> f32 {
    sum_lanes(values.fold(f32x4::ZERO, |total, value| total + value * value))
}

impl AdmixtureModel<'_> {
    fn create_initial_parameters(&self, memberships: &[&[f32]]) -> Parameters {
        let mut parameters =
            vec![f32x4::ZERO; self.frequency_offset + self.markers.row_count() * self.stride];
        let (proportions, counts) = parameters.split_at_mut(self.frequency_offset);
        for (individual, (row, start)) in
            proportions.chunks_mut(self.stride).zip(memberships).enumerate()
        {
            cast_slice_mut(row)[..start.len()].copy_from_slice(start);
            self.markers.visit_count_increments(individual, |index, increment| {
                counts[index * self.stride..]
                    .iter_mut()
                    .zip(&*row)
                    .for_each(|(n, &q)| *n += q * increment);
            });
            row.iter_mut().for_each(|q| {
                *q = *q * (1.0 - UNIFORM_FRACTION) + UNIFORM_FRACTION / start.len() as f32
            });
        }
        self.add_prior(counts);
        self.normalise_parameters(&mut parameters);
        parameters
    }

    fn add_prior(&self, counts: &mut [f32x4]) {
        for span in self.markers.iter_spans() {
            for row in span.clone().skip(1) {
                let prior = f32x4::splat(PRIOR_COPIES * self.pooled[row] / self.pooled[span.start]);
                counts[row * self.stride..][..self.stride]
                    .iter_mut()
                    .for_each(|count| *count += prior);
            }
        }
    }

    /// Scales proportions and frequencies to add up to 1.
    fn normalise_parameters(&self, parameters: &mut Parameters) {
        let (proportions, frequencies) = parameters.split_at_mut(self.frequency_offset);
        for row in proportions.chunks_mut(self.stride) {
            row.iter_mut()
                .zip(&self.lane_mask)
                .for_each(|(q, &lane)| *q = q.fast_max(f32x4::splat(MIN_PROPORTION)) * lane);
            let total = f32x4::splat(row.iter().map(|&q| sum_lanes(q)).sum());
            row.iter_mut().for_each(|q| *q /= total);
        }
        for (span, strip) in self
            .markers
            .iter_spans()
            .flat_map(|span| (0..self.stride).map(move |s| (span.clone(), s)))
        {
            let cells = span.skip(1).map(|row| row * self.stride + strip);
            let total = cells.clone().fold(f32x4::ZERO, |total, index| total + frequencies[index]);
            cells.for_each(|index| frequencies[index] /= total);
        }
    }

    /// One EM step, and the log likelihood of `parameters` before it.
    fn run_em_step(
        &self,
        parameters: &Parameters,
        progress: &Progress,
    ) -> Result<(Parameters, f64)> {
        let mut next = vec![f32x4::ZERO; parameters.len()];
        let ((proportions, frequencies), stride) =
            (parameters.split_at(self.frequency_offset), self.stride);
        let (expected_copies, counts) = next.split_at_mut(self.frequency_offset);
        let mut ln_likelihood = 0.0;
        for (individual, (q, expected_copies)) in
            proportions.chunks(stride).zip(expected_copies.chunks_mut(stride)).enumerate()
        {
            progress.check_cancelled()?;
            // A constant stride unrolls the loops over it.
            ln_likelihood += match stride {
                1 => self.run_e_step(individual, &q[..1], frequencies, expected_copies, counts),
                2 => self.run_e_step(individual, &q[..2], frequencies, expected_copies, counts),
                3 => self.run_e_step(individual, &q[..3], frequencies, expected_copies, counts),
                4 => self.run_e_step(individual, &q[..4], frequencies, expected_copies, counts),
                _ => self.run_e_step(individual, q, frequencies, expected_copies, counts),
            };
        }
        counts.iter_mut().zip(frequencies).for_each(|(count, &p)| *count *= p);
        self.add_prior(counts);
        self.normalise_parameters(&mut next);
        Ok((next, ln_likelihood))
    }

    /// Allocates an individual's copies to the clusters in expectation, and returns its log
    /// likelihood. The caller must multiply `counts` by the frequencies.
    #[inline(always)]
    fn run_e_step(
        &self,
        individual: usize,
        q: &[f32x4],
        frequencies: &[f32x4],
        expected_copies: &mut [f32x4],
        counts: &mut [f32x4],
    ) -> f64 {
        let (stride, mut ln_likelihood, mut product) = (q.len(), 0.0, 1.0);
        let expected_copies = &mut expected_copies[..stride];
        for (call, &start) in self.markers.get_calls(individual).iter().zip(&self.markers.starts) {
            for &copy in call.iter().filter(|&&copy| copy != ABSENT) {
                let index = (start as usize + usize::from(copy)) * stride;
                let (p, counts) =
                    (&frequencies[index..index + stride], &mut counts[index..index + stride]);
                let probability =
                    sum_lanes((1..stride).fold(p[0] * q[0], |sum, v| sum + p[v] * q[v]));
                let inverse = f32x4::splat(1.0 / probability);
                for vector in 0..stride {
                    counts[vector] += q[vector] * inverse;
                    expected_copies[vector] += p[vector] * inverse;
                }
                product *= f64::from(probability);
            }
            if product < 1e-200 {
                ln_likelihood += std::mem::replace(&mut product, 1.0).ln();
            }
        }
        expected_copies
            .iter_mut()
            .zip(q)
            .for_each(|(copies, &q)| *copies = (*copies + MIN_PROPORTION) * q);
        ln_likelihood + product.ln()
    }
}

//! A Gibbs sampler over partitions, with allele frequencies and cluster shares integrated out.

use std::array::from_fn;
use std::f32::consts::{LN_2, LOG2_E};

use bytemuck::{cast, cast_slice, cast_slice_mut};

use wide::{f32x4, i32x4};

use super::drift::{Pool, compute_ln_rising};
use super::markers::ABSENT;
use crate::likelihood::{LANES, Table, sum_lanes};

/// The number of loci multiplied together before the product's exponent is extracted.
const BLOCK_LENGTH: usize = 4;

/// Keeps a rare allele's prior weight above the rounding of f32 counts.
const MIN_WEIGHT: f32 = 1e-4;

/// For a call that is missing, single, heterozygous or homozygous: the terms to add to the weights
/// of its two copies, and to the denominator of each. They remove an individual from its current
/// cluster, and count its first copy before its second.
type Shifts = [[f32x4; 4]; 4];
const SINGLE: usize = 1;

/// Indexed by the lane of the individual's current cluster. The last entry is for a vector that
/// does not contain that cluster.
static SHIFTS: [Shifts; LANES + 1] =
    [create_shifts(0), create_shifts(1), create_shifts(2), create_shifts(3), create_shifts(LANES)];

const fn create_shifts(lane: usize) -> Shifts {
    const fn create_shift(lane: usize, added: f32, removed: f32) -> f32x4 {
        let mut lanes = [added; LANES];
        if lane < LANES {
            lanes[lane] -= removed;
        }
        f32x4::from_array(lanes)
    }
    let (zero, one) = (f32x4::ZERO, create_shift(lane, 0.0, 1.0));
    let (first, second) = (create_shift(lane, 0.0, 2.0), create_shift(lane, 1.0, 2.0));
    [[zero; 4], [one, zero, one, zero], [one, one, first, second], [first, second, first, second]]
}

/// A call's index into [`Shifts`], by its two bytes.
static CALL_KINDS: [u8; 1 << 16] = {
    let (mut kinds, mut call) = ([0; 1 << 16], 0);
    while call < kinds.len() {
        let [a, b] = (call as u16).to_le_bytes();
        kinds[call] = (a != ABSENT) as u8 + (((b != ABSENT) as u8) << (a == b) as u8);
        call += 1;
    }
    kinds
};

/// The individual whose log weights are being computed.
struct Candidate {
    individual: usize,
    current_cluster: usize,
    share: f32,
    /// Multiplied by a cluster's share, the relative increase in `offset` + Σ share² if the
    /// individual joins that cluster.
    growth: f32,
    /// The binary exponent that all its weights are relative to.
    base_exponent: i32,
}

#[derive(Clone)]
pub(crate) struct Chain<'a> {
    pub pool: &'a Pool<'a>,
    pub k: usize,
    /// The cluster of each member of the pool.
    pub cluster_of: Vec<usize>,
    pub drift: f64,
    /// Prior weight plus gene copies, by row and cluster.
    weights: Vec<f32x4>,
    prior: Vec<f32>,
    sizes: Vec<f32x4>,
    /// Each cluster's share of all gene copies.
    shares: Vec<f32x4>,
    /// The pooled counts' part of the score, as `scale` · ln(`offset` + Σ share²).
    scale: f32,
    offset: f32,
    squared_share_sum: f32,
    /// By cluster, the decrease in the score from the rare-allele correction for each additional
    /// member with the mean number of gene copies.
    rare_allele_slopes: Vec<f32x4>,
}

impl<'a> Chain<'a> {
    pub fn new(pool: &'a Pool, k: usize, cluster_of: Vec<usize>, drift: f64) -> Self {
        let (row_count, zeros) = (pool.markers.row_count(), vec![f32x4::ZERO; k.div_ceil(LANES)]);
        let mut chain = Self {
            pool,
            k,
            cluster_of,
            drift,
            weights: vec![f32x4::ZERO; row_count * zeros.len()],
            prior: vec![0.0; row_count],
            sizes: zeros.clone(),
            rare_allele_slopes: zeros.clone(),
            shares: zeros,
            scale: 0.0,
            offset: 1.0,
            squared_share_sum: 0.0,
        };
        (0..pool.members.len())
            .for_each(|member| chain.update_counts(member, [(chain.cluster_of[member], 1.0)]));
        let (min_drift, max_drift) = pool.compute_drift_range(k).into_inner();
        chain.set_drift(&chain.compute_counts(), drift.clamp(min_drift, max_drift));
        chain
    }

    /// Applies each (cluster, sign) of `changes` in one pass: a sign of 1 adds `member` to the
    /// cluster, and -1 removes it.
    fn update_counts<const N: usize>(&mut self, member: usize, changes: [(usize, f32); N]) {
        let (width, weights) =
            (self.sizes.len() * LANES, cast_slice_mut::<_, f32>(&mut self.weights));
        self.pool.markers.visit_count_increments(self.pool.members[member], |row, increment| {
            changes
                .iter()
                .for_each(|(cluster, sign)| weights[row * width + cluster] += sign * increment);
        });
        for (cluster, sign) in changes {
            cast_slice_mut::<_, f32>(&mut self.sizes)[cluster] += sign;
            cast_slice_mut::<_, f32>(&mut self.shares)[cluster] +=
                sign * self.pool.copy_shares[member];
        }
        self.squared_share_sum = sum_lanes(self.shares.iter().map(|&share| share * share).sum());
    }

    pub fn move_member(&mut self, member: usize, cluster: usize) {
        let previous_cluster = std::mem::replace(&mut self.cluster_of[member], cluster);
        if cluster != previous_cluster {
            self.update_counts(member, [(previous_cluster, -1.0), (cluster, 1.0)]);
        }
    }

    /// Gene copies by row and cluster.
    pub fn compute_counts(&self) -> Table {
        let mut counts = Table::zeros(self.prior.len(), self.k);
        for (row, weights) in self.weights.chunks(self.sizes.len()).enumerate() {
            let pairs = counts.vectors_mut(row).iter_mut().zip(weights);
            pairs.for_each(|(counts, &weights)| *counts = (weights - self.prior[row]).round());
        }
        counts
    }

    /// `counts` must equal [`Self::compute_counts`].
    pub fn set_drift(&mut self, counts: &Table, drift: f64) {
        const DIFFERENCE_STEP: f64 = 0.05;
        let pool = self.pool;
        let totals = pool.markers.iter_spans().map(|span| f64::from(pool.counts[span.start]));
        let mean_copies = totals.sum::<f64>() / pool.markers.loci.len() as f64;
        let (offset, squared_share_sum) =
            (1.0 / (drift * mean_copies.max(1.0)), f64::from(self.squared_share_sum));
        let [below, above] = [-DIFFERENCE_STEP, DIFFERENCE_STEP].map(|relative_step| {
            pool.compute_ln_pooled_probability(counts, drift * (1.0 + relative_step))
        });
        self.scale = ((below - above) / (2.0 * DIFFERENCE_STEP)
            * (1.0 + offset / squared_share_sum.max(1e-9))) as f32;
        (self.offset, self.drift) = (offset as f32, drift);

        let slopes = pool.rare_allele_correction.compute_slopes(counts, self.k, 1.0 / drift - 1.0);
        cast_slice_mut(&mut self.rare_allele_slopes)[..self.k].copy_from_slice(&slopes);

        let theta = (1.0 / drift - 1.0) as f32;
        for span in pool.markers.iter_spans() {
            let total = pool.counts[span.start].max(1.0);
            for row in span {
                let prior = (theta * (pool.counts[row] / total)).max(MIN_WEIGHT);
                let pairs =
                    self.weights[row * self.sizes.len()..].iter_mut().zip(counts.vectors(row));
                pairs.for_each(|(weights, &counts)| *weights = counts + prior);
                self.prior[row] = prior;
            }
        }
    }

    /// The log of likelihood ratio times prior, with Dirichlet(1) shares, recomputed from the
    /// counts.
    pub fn compute_ln_joint(&self) -> f64 {
        let ln_factorials =
            cast_slice::<_, f32>(&self.sizes).iter().map(|&n| compute_ln_rising(1.0, n.into()));
        let ln_prior = ln_factorials.sum::<f64>()
            - compute_ln_rising(self.k as f64, self.cluster_of.len() as f64);
        self.pool.compute_score(&self.compute_counts(), self.drift) + ln_prior
    }

    /// Writes the log weight of each cluster for a member, given all the others.
    #[inline]
    pub fn compute_log_weights(&self, member: usize, ln_weights: &mut [f32x4]) {
        let cluster_and_share = (self.cluster_of[member], self.pool.copy_shares[member]);
        self.compute_candidate_log_weights(
            self.pool.members[member],
            cluster_and_share,
            ln_weights,
        );
    }

    /// As [`Self::compute_log_weights`], for an individual of the markers that is not in the pool.
    pub fn compute_non_member_log_weights(&self, individual: usize, ln_weights: &mut [f32x4]) {
        self.compute_candidate_log_weights(individual, (usize::MAX, 0.0), ln_weights);
    }

    #[inline]
    fn compute_candidate_log_weights(
        &self,
        individual: usize,
        (current_cluster, share): (usize, f32),
        ln_weights: &mut [f32x4],
    ) {
        let current_cluster_share =
            cast_slice::<_, f32>(&self.shares).get(current_cluster).copied().unwrap_or(0.0);
        let denominator =
            self.offset + self.squared_share_sum - share * (2.0 * current_cluster_share - share);
        let mut candidate = Candidate {
            individual,
            current_cluster,
            share,
            growth: 2.0 * share / denominator,
            base_exponent: 0,
        };
        // A constant stride saves three multiplications a locus.
        match self.sizes.len() {
            1 => self.compute_strip_log_weights::<1>(&mut candidate, [0, 1], ln_weights),
            2 => self.compute_strip_log_weights::<2>(&mut candidate, [0, 2], ln_weights),
            stride => {
                for first in (0..stride).step_by(4) {
                    let (strip, ln_weights) = ([first, stride], &mut ln_weights[first..]);
                    match stride - first {
                        1 => self.compute_strip_log_weights::<1>(&mut candidate, strip, ln_weights),
                        2 => self.compute_strip_log_weights::<2>(&mut candidate, strip, ln_weights),
                        3 => self.compute_strip_log_weights::<3>(&mut candidate, strip, ln_weights),
                        _ => self.compute_strip_log_weights::<4>(&mut candidate, strip, ln_weights),
                    }
                }
            }
        }
        cast_slice_mut::<_, f32>(ln_weights)[self.k..].fill(-1e30);
    }

    /// Multiplies predictive probabilities: with a table of logarithms, every move would cost one
    /// logarithm for each of its rows. `N` is a constant so that the products stay in registers.
    #[inline(always)]
    fn compute_strip_log_weights<const N: usize>(
        &self,
        candidate: &mut Candidate,
        [first, stride]: [usize; 2],
        ln_weights: &mut [f32x4],
    ) {
        let markers = self.pool.markers;
        let get_current_lane = |index: usize| {
            candidate.current_cluster.wrapping_sub((first + index) * LANES).min(LANES)
        };
        let shifts: [&Shifts; N] = from_fn(|index| &SHIFTS[get_current_lane(index)]);
        let get_current_mask = |index: usize| -shifts[index][SINGLE][0];
        let mut products: [f32x4; N] =
            from_fn(|index| self.sizes[first + index] - get_current_mask(index) + 1.0);
        let mut exponents = [i32x4::ZERO; N];
        assert!(first + N <= stride && self.weights.len() == markers.row_count() * stride);
        let weights = self.weights[first..].as_ptr();
        let multiply_predictive = |products: &mut [f32x4; N], call: [u8; 2], start: u32| {
            let kind = usize::from(CALL_KINDS[usize::from(u16::from_le_bytes(call))]) % 4;
            // SAFETY: every call of the markers indexes one of their rows, and the assertion above
            // shows that each row contains this strip. Bounds checks would take a third of the
            // time.
            let [a, b, total] = [call[0], call[1], ABSENT].map(|offset| unsafe {
                &*weights.add((start as usize + usize::from(offset)) * stride).cast::<[f32x4; N]>()
            });
            for index in 0..N {
                let shift = &shifts[index][kind];
                products[index] *= (a[index] + shift[0]) * (b[index] + shift[1])
                    / ((total[index] + shift[2]) * (total[index] + shift[3]));
            }
        };
        let mut extract_exponents = |products: &mut [f32x4; N]| {
            for index in 0..N {
                let bits: i32x4 = cast(products[index].fast_max(f32x4::splat(f32::MIN_POSITIVE)));
                exponents[index] += bits >> 23;
                products[index] =
                    cast((bits & i32x4::splat(0x007f_ffff)) | cast::<_, i32x4>(f32x4::ONE));
            }
        };
        let (blocks, remainder) =
            markers.get_calls(candidate.individual).as_chunks::<BLOCK_LENGTH>();
        for (calls, starts) in blocks.iter().zip(markers.starts.as_chunks::<BLOCK_LENGTH>().0) {
            (0..BLOCK_LENGTH)
                .for_each(|index| multiply_predictive(&mut products, calls[index], starts[index]));
            extract_exponents(&mut products);
        }
        for (&call, &start) in remainder.iter().zip(&markers.starts[blocks.len() * BLOCK_LENGTH..])
        {
            multiply_predictive(&mut products, call, start);
        }
        extract_exponents(&mut products);
        if first == 0 {
            candidate.base_exponent = exponents[0].to_array()[0];
        }
        for index in 0..N {
            let exponent = (exponents[index] - i32x4::splat(candidate.base_exponent)).round_float();
            let growth = (self.shares[first + index] - get_current_mask(index) * candidate.share)
                * candidate.growth;
            let ln_pooled_term = (growth - growth * growth * 0.5) * self.scale
                - self.rare_allele_slopes[first + index]
                    * (candidate.share * self.cluster_of.len() as f32);
            ln_weights[index] =
                compute_ln_mantissa(products[index]) + exponent * LN_2 + ln_pooled_term;
        }
    }
}

/// The logarithm of values from 1 to 2, to within 0.00002.
#[inline(always)]
fn compute_ln_mantissa(mantissa: f32x4) -> f32x4 {
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let square = s * s;
    s * (((square * (2.0 / 7.0) + 2.0 / 5.0) * square + 2.0 / 3.0) * square + 2.0)
}

/// The exponential of values from −80 to 0, to within 0.006%, in a third of the library's time.
#[inline(always)]
fn compute_exp_negative(x: f32x4) -> f32x4 {
    // Adding this rounds to an integer, and leaves that integer in the lowest bits.
    const ROUNDING_OFFSET: f32 = 12_582_912.0;
    let rounded = x * LOG2_E + ROUNDING_OFFSET;
    let remainder = x - (rounded - ROUNDING_OFFSET) * LN_2;
    let series = (((remainder * (1.0 / 24.0) + 1.0 / 6.0) * remainder + 0.5) * remainder + 1.0)
        * remainder
        + 1.0;
    cast(cast::<_, i32x4>(series) + (cast::<_, i32x4>(rounded) << 23))
}

/// Writes the softmax of `ln_weights` to `probabilities`.
#[inline]
pub(super) fn normalise_log_weights(ln_weights: &[f32x4], probabilities: &mut [f32x4]) {
    let max_ln_weight = ln_weights
        .iter()
        .fold(f32x4::splat(f32::MIN), |max_ln_weight, &ln| max_ln_weight.fast_max(ln));
    let max_ln_weight =
        max_ln_weight.to_array().into_iter().fold(f32::MIN, |a, b| if b > a { b } else { a });
    let mut total = f32x4::ZERO;
    for (probability, &ln) in probabilities.iter_mut().zip(ln_weights) {
        *probability = compute_exp_negative((ln - max_ln_weight).fast_max(f32x4::splat(-60.0)));
        total += *probability;
    }
    let scale = 1.0 / sum_lanes(total);
    probabilities.iter_mut().for_each(|probability| *probability *= f32x4::splat(scale));
}

//! Categorical sampling from the elementwise product of two SIMD rows.

use std::array::from_fn;

use bytemuck::cast;
use rand::RngExt;
use wide::{f32x4, i32x4};

use crate::likelihood::LANES;
use crate::random::TaskRng;

/// Samples an index with probability proportional to prior weight times likelihood. Categories are
/// ordered by lane and then by vector, so that the running sums need only vertical adds.
pub struct ProductSampler {
    category_count: usize,
    /// The running sums of each lane, from the last [`Self::accumulate_products`].
    running_sums: Vec<f32x4>,
    /// The same for each row of [`Self::sample_batch`].
    batch_sums: Vec<[f32x4; LANES]>,
}

impl ProductSampler {
    pub fn new(category_count: usize) -> Self {
        let vector_count = category_count.div_ceil(LANES);
        Self {
            category_count,
            running_sums: vec![f32x4::ZERO; vector_count],
            batch_sums: vec![[f32x4::ZERO; LANES]; vector_count],
        }
    }

    /// Returns the sum of the products. It must be positive, and padding lanes must multiply to 0.
    #[inline]
    pub fn accumulate_products(&mut self, weights: &[f32x4], likelihoods: &[f32x4]) -> f32 {
        let mut running = f32x4::ZERO;
        for (sum, (&weight, &likelihood)) in
            self.running_sums.iter_mut().zip(weights.iter().zip(likelihoods))
        {
            running += weight * likelihood;
            *sum = running;
        }
        let [a, b, c, d] = running.to_array();
        a + b + c + d
    }

    /// The category at `point`, which is from 0 to the last accumulated sum. Counts comparisons,
    /// because branches would be mispredicted.
    #[inline(always)]
    pub fn find_category(&self, point: f32) -> usize {
        let [a, b, c, _] = self.running_sums[self.running_sums.len() - 1].to_array();
        let lane_starts = [0.0, a, a + b, a + b + c];
        let lane: usize = lane_starts[1..].iter().map(|&start| usize::from(start <= point)).sum();
        let remainder = f32x4::splat(point - lane_starts[lane]);
        let passed_counts = (self.running_sums.iter())
            .fold(i32x4::ZERO, |count, sum| count - cast::<_, i32x4>(sum.simd_le(remainder)));
        let category = passed_counts.to_array()[lane] as usize * LANES + lane;
        // Rounding can put `point` past the last category.
        if category < self.category_count { category } else { self.retry_at_half(point) }
    }

    #[cold]
    #[inline(never)]
    fn retry_at_half(&self, point: f32) -> usize {
        self.find_category(0.5 * point)
    }

    #[inline]
    pub fn sample_category(
        &mut self,
        weights: &[f32x4],
        likelihoods: &[f32x4],
        rng: &mut TaskRng,
    ) -> usize {
        let total = self.accumulate_products(weights, likelihoods);
        self.find_category(total * rng.random::<f32>())
    }

    /// Equal to [`Self::sample_category`] on each of `rows` in turn. Interleaving the rows hides
    /// the latency of their running sums, and each row's scalar steps take one lane.
    #[inline]
    pub fn sample_batch(
        &mut self,
        weights: &[f32x4],
        rows: [&[f32x4]; LANES],
        rng: &mut TaskRng,
    ) -> [usize; LANES] {
        let vector_count = self.batch_sums.len();
        let (weights, rows) = (&weights[..vector_count], rows.map(|row| &row[..vector_count]));
        let mut running = [f32x4::ZERO; LANES];
        for (vector, sums) in self.batch_sums.iter_mut().enumerate() {
            running = from_fn(|row| running[row] + weights[vector] * rows[row][vector]);
            *sums = running;
        }
        let [a, b, c, d] = f32x4::transpose(running);
        let points = (a + b + c + d) * f32x4::from(from_fn::<f32, LANES, _>(|_| rng.random()));
        let (mut lanes, mut lane_starts) = (i32x4::ZERO, f32x4::ZERO);
        for start in [a, a + b, a + b + c] {
            let is_passed = start.simd_le(points);
            lanes -= cast::<_, i32x4>(is_passed);
            lane_starts = is_passed.select(start, lane_starts);
        }
        let remainders = (points - lane_starts).to_array().map(f32x4::splat);
        let passed_counts = self.batch_sums.iter().fold([i32x4::ZERO; LANES], |counts, sums| {
            from_fn(|row| counts[row] - cast::<_, i32x4>(sums[row].simd_le(remainders[row])))
        });
        from_fn(|row| {
            let lane = lanes.to_array()[row] as usize % LANES;
            let category = passed_counts[row].to_array()[lane] as usize * LANES + lane;
            if category < self.category_count {
                return category;
            }
            std::hint::cold_path();
            self.accumulate_products(weights, rows[row]);
            self.retry_at_half(points.to_array()[row])
        })
    }
}

//! Each categorical sampler against its weights, and against the shared definition.

use crate::likelihood::LANES;
use crate::random::{Task, TaskRng, create_rng};
use crate::sampling::*;
use bytemuck::cast_slice_mut;
use proptest::proptest;
use rand::RngExt;
use wide::f32x4;

use crate::support::random_data::{assert_close, create_seeded_config};

const DRAW_COUNT: usize = 10_000;

/// Probabilities of which about a quarter are zero, and the rest within a factor of 5.
fn create_probabilities(count: usize, rng: &mut TaskRng) -> Vec<f64> {
    let mut weights =
        Vec::from_fn(count, |_| rng.random_range(0.2..1.0) * f64::from(rng.random_bool(0.75)));
    weights[rng.random_range(0..count)] = 1.0;
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// Allows 5 binomial standard errors, so a category of probability 0 must never be drawn.
fn assert_frequencies(probabilities: &[f64], mut sample: impl FnMut() -> usize) {
    let mut counts = vec![0.0; probabilities.len()];
    (0..DRAW_COUNT).for_each(|_| counts[sample()] += 1.0);
    for (count, p) in counts.into_iter().zip(probabilities) {
        let mean = DRAW_COUNT as f64 * p;
        assert_close(count, mean, 5.0 * (mean * (1.0 - p)).sqrt());
    }
}

fn to_vectors(values: impl ExactSizeIterator<Item = f64>) -> Vec<f32x4> {
    let mut vectors = vec![f32x4::ZERO; values.len().div_ceil(LANES)];
    cast_slice_mut::<_, f32>(&mut vectors)
        .iter_mut()
        .zip(values)
        .for_each(|(lane, value)| *lane = value as f32);
    vectors
}

proptest! {
    #![proptest_config(create_seeded_config(30))]

    #[test]
    fn frequencies_match_the_weights(seed: u32, count in 1..30usize) {
        let rng = &mut create_rng(seed, Task::Named("sampling", &[]));
        let probabilities = create_probabilities(count, rng);
        assert_frequencies(&probabilities, || sample_weighted(probabilities.iter().map(|p| 3.0 * p), 3.0, rng));

        let weights = to_vectors((0..count).map(|index| 1.0 + index as f64));
        let likelihoods = to_vectors((0..count).map(|index| probabilities[index] / (1.0 + index as f64)));
        let mut sampler = ProductSampler::new(count);
        assert_frequencies(&probabilities, || sampler.sample_category(&weights, &likelihoods, rng));
    }

    #[test]
    fn a_batch_draws_the_same_categories_as_single_draws(seed: u32, count in 1..80usize) {
        let mut rng = create_rng(seed, Task::Named("sampling", &[]));
        let mut sampler = ProductSampler::new(count);
        let weights = to_vectors((0..count).map(|_| rng.random_range(1e-6..1.0)));
        let rows = [(); LANES].map(|()| to_vectors(create_probabilities(count, &mut rng).into_iter()));
        let (rows, mut single_rng) = (rows.each_ref().map(Vec::as_slice), rng.clone());
        for _ in 0..500 {
            let expected = rows.map(|row| sampler.sample_category(&weights, row, &mut single_rng));
            assert_eq!(sampler.sample_batch(&weights, rows, &mut rng), expected);
        }
    }

    /// All use the high bits of one random number, so they differ only within rounding of a boundary.
    #[test]
    fn inverse_cdf_samplers_draw_the_same_index_as_the_definition(seed: u32, count in 1..30usize) {
        let mut rng = create_rng(seed, Task::Named("sampling", &[]));
        let probabilities = create_probabilities(count, &mut rng);
        let running_sums = Vec::from_fn(count, |index| 3.0 * probabilities[..=index].iter().sum::<f64>());
        let normalised = Vec::from_iter(probabilities.iter().map(|&p| p as f32));
        let thresholds = Vec::from_iter(compute_thresholds(&probabilities));
        for _ in 0..100 {
            let actual = [
                sample_cumulative(&running_sums, &mut rng.clone()).unwrap(),
                sample_normalised(&normalised, &mut rng.clone()),
                sample_thresholds(&thresholds, &mut rng.clone()),
            ];
            assert_eq!(actual, [sample_weighted(probabilities.iter().copied(), 1.0, &mut rng); 3]);
        }
    }
}

#[test]
fn a_point_rounded_past_the_total_gives_a_valid_category() {
    let ones = to_vectors([1.0; 5].into_iter());
    let mut sampler = ProductSampler::new(5);
    let total = sampler.accumulate_products(&ones, &ones);
    assert!(sampler.find_category(total) < 5);
    let rng = &mut create_rng(1, Task::Named("sampling", &[]));
    assert_eq!(sample_weighted([0.0, 1e-9, 0.0].into_iter(), 1.0, rng), 1);
    assert_eq!(sample_normalised(&[0.0, 1e-5, 0.0], rng), 1);
    assert_eq!(sample_cumulative(&[0.0, 0.0], rng), None);
}

use homewater::genotypes::Ploidy;
use homewater::progress::Progress;
use homewater::summary::{compute_differentiation, compute_nei_da};
use proptest::prelude::*;

use super::{assert_option_close, build_sample, compute_frequency, list_complete_calls};
use crate::support::random_data::{DataGenerator, Individual, create_seeded_config};

/// Weir and Cockerham's equations 2 to 4, allele by allele, and their haploid form.
fn compute_reference_theta(
    generator: &DataGenerator,
    populations: &[&Vec<Individual>],
) -> Option<f64> {
    let (mut numerator, mut denominator) = (0.0, 0.0);
    for (locus, &(ploidy, allele_count)) in generator.loci.iter().enumerate() {
        let mut samples: Vec<_> = populations
            .iter()
            .map(|members| list_complete_calls(generator, members, locus))
            .collect();
        samples.retain(|calls| !calls.is_empty());
        if samples.len() < 2 || samples.iter().all(|calls| calls.len() == 1) {
            continue;
        }
        let (r, pooled_calls) = (samples.len() as f64, samples.concat());
        let n = pooled_calls.len() as f64 / r;
        let squares: f64 = samples.iter().map(|calls| (calls.len() as f64).powi(2)).sum();
        let n_c = (r * n - squares / (r * n)) / (r - 1.0);
        for allele in 0..allele_count {
            let p = compute_frequency(&pooled_calls, allele);
            let compute_squared_deviation = |calls: &Vec<_>| {
                calls.len() as f64 * (compute_frequency(calls, allele) - p).powi(2)
            };
            let s2 = samples.iter().map(compute_squared_deviation).sum::<f64>() / ((r - 1.0) * n);
            let h = pooled_calls
                .iter()
                .filter(|&&call| compute_frequency(&[call], allele) == 0.5)
                .count() as f64
                / (r * n);
            let within = p * (1.0 - p) - (r - 1.0) / r * s2;
            let a = n / n_c * (s2 - (within - h / 4.0) / (n - 1.0));
            let b = n / (n - 1.0) * (within - (2.0 * n - 1.0) / (4.0 * n) * h);
            assert!(ploidy == Ploidy::Diploid || h == 0.0);
            numerator += a;
            denominator += a + b + h / 2.0;
        }
    }
    (denominator > 1e-12).then(|| numerator / denominator)
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn fst_and_da_follow_their_definitions(
        seed: u32,
        locus_count in prop_oneof![1..6usize, 250..270usize],
        sizes in prop::collection::vec(1..9usize, 1..5),
    ) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let populations = generator.draw_populations(&sizes);
        let sample = build_sample(&generator, &populations);
        let actual = compute_differentiation(&sample, &Progress::unwatched()).unwrap();
        assert_option_close(actual.fst, compute_reference_theta(&generator, &Vec::from_iter(&populations)));
        let compute_frequencies = |members: &[Individual]| -> Vec<f64> {
            let iter_frequencies = |locus: usize| {
                let calls = list_complete_calls(&generator, members, locus);
                (0..generator.loci[locus].1).map(move |allele| compute_frequency(&calls, allele))
            };
            (0..locus_count).flat_map(iter_frequencies).collect()
        };
        for (a, first) in populations.iter().enumerate() {
            for (b, second) in populations.iter().enumerate().filter(|&(b, _)| b != a) {
                assert_option_close(actual.pairwise_fst[a][b], compute_reference_theta(&generator, &[first, second]));
                let da = compute_nei_da(sample.genotypes.loci(), &compute_frequencies(first), &compute_frequencies(second));
                assert_option_close(actual.pairwise_da[a][b], da);
            }
        }
    }
}

#[test]
fn da_rescales_counts_and_skips_untyped_loci() {
    let generator =
        DataGenerator { loci: vec![(Ploidy::Diploid, 2); 3], ..DataGenerator::new(1, 0) };
    let genotypes = generator.build_genotypes(&[]);
    let (first, second) = ([9.0, 16.0, 1.0, 0.0, 0.0, 0.0], [0.64, 0.36, 0.0, 1.0, 0.5, 0.5]);
    // 1 − 2 × 0.6 × 0.8 at the first locus, and 1 at the second.
    assert_option_close(compute_nei_da(genotypes.loci(), &first, &second), Some(0.52));
    assert_option_close(compute_nei_da(genotypes.loci(), &first, &[0.0; 6]), None);
}

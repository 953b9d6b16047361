use homewater::index::IndividualIndex;
use homewater::progress::Progress;
use homewater::summary::compute_pca;
use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;

use super::{build_sample, compute_frequency, list_complete_calls, parse_snps};
use crate::support::random_data::{DataGenerator, assert_close, create_seeded_config};

proptest! {
    #![proptest_config(create_seeded_config(30))]

    #[test]
    fn axes_are_eigenvectors_of_the_dense_gram_matrix(
        seed: u32,
        locus_count in prop_oneof![1..6usize, 250..300usize],
        sizes in prop::collection::vec(1..50usize, 1..5),
    ) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let populations = generator.draw_populations(&sizes);
        let individuals = populations.concat();
        let mut columns = Vec::new();
        for (locus, &(_, allele_count)) in generator.loci.iter().enumerate() {
            for allele in 0..allele_count {
                let mean = compute_frequency(&list_complete_calls(&generator, &individuals, locus), allele);
                columns.push(DVector::from_fn(individuals.len(), |individual, _| {
                    let calls = list_complete_calls(&generator, &individuals[individual..=individual], locus);
                    if calls.is_empty() { 0.0 } else { compute_frequency(&calls, allele) - mean }
                }));
            }
        }
        let x = DMatrix::from_columns(&columns);
        let gram = &x * x.transpose();
        let mut eigenvalues = Vec::from_iter(gram.symmetric_eigenvalues().iter().copied().filter(|&eigenvalue| eigenvalue > 1e-6));
        eigenvalues.sort_by(|a, b| b.total_cmp(a));
        let actual = compute_pca(&build_sample(&generator, &populations), &Progress::unwatched()).unwrap();
        prop_assert_eq!(actual.axes.len(), eigenvalues.len().min(6));
        for (axis, eigenvalue) in actual.axes.iter().zip(eigenvalues) {
            // Errors of 0.1% in the variance and 1% in the scores are below the resolution of a
            // plot.
            assert_close(axis.variance_explained * gram.trace() / eigenvalue, 1.0, 1e-3);
            let scores = DVector::from_iterator(individuals.len(), axis.scores.iter().map(|&score| f64::from(score)));
            assert_close(scores.norm_squared() / eigenvalue, 1.0, 1e-3);
            assert_close((&gram * &scores / eigenvalue - &scores).norm() / scores.norm(), 0.0, 1e-2);
        }
    }
}

#[test]
fn identical_individuals_give_no_axis() {
    let actual =
        compute_pca(&parse_snps(&["012", "012", "---", "01-"]), &Progress::unwatched()).unwrap();
    assert_eq!((actual.axes, actual.untyped), (vec![], vec![IndividualIndex(2)]));
}

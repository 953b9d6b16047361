use std::sync::atomic::AtomicBool;

use homewater::error::EngineError;
use homewater::genotypes::{Ploidy, Sample};
use homewater::progress::Progress;
use homewater::summary::{Summary, SummarySettings, compute_summary};
use proptest::prelude::*;

use super::{
    assert_option_close, build_sample, create_diploid_generator, draw_panmictic_population,
    parse_snps,
};
use crate::support::random_data::{DataGenerator, create_grouping, create_seeded_config};

fn compute_default_summary(sample: &Sample) -> Summary {
    compute_summary(sample, &SummarySettings::default(), 1, &Progress::unwatched()).unwrap()
}

#[test]
fn one_population_gives_the_closed_form_values() {
    let actual = compute_default_summary(&parse_snps(&["00-", "00-", "1--", "20-"]));
    assert_eq!((actual.call_rate, actual.rarefied_to), (7.0 / 12.0, 2));
    assert_eq!(actual.individual_call_rates, [2.0 / 3.0, 2.0 / 3.0, 1.0 / 3.0, 2.0 / 3.0]);
    let loci = Vec::from_iter(
        actual
            .loci
            .iter()
            .map(|locus| (locus.call_rate, locus.allele_count, locus.minor_allele_frequency)),
    );
    assert_eq!(loci, [(1.0, 2, 0.375), (0.75, 1, 0.0), (0.0, 0, 0.0)]);
    // Of the 70 ways to draw 4 of the 8 copies, 5 exclude the minor allele.
    let (richness, expected) = (2.0 - 5.0 / 70.0, 4.0 / 3.0 * (30.0 / 64.0 - 0.25 / 8.0));
    let (locus, population) = (&actual.loci[0].diversity, &actual.populations[0].diversity);
    assert_option_close(locus.richness, Some(richness));
    assert_option_close(locus.observed_heterozygosity, Some(0.25));
    assert_option_close(locus.expected_heterozygosity, Some(expected));
    assert_option_close(locus.fis, Some(4.0 / 7.0));
    assert_option_close(population.richness, Some((richness + 1.0) / 2.0));
    assert_option_close(population.expected_heterozygosity, Some(expected / 2.0));
    assert_option_close(population.fis, Some(4.0 / 7.0));
    assert_eq!((actual.loci[1].diversity.fis, actual.loci[2].diversity.richness), (None, None));
    assert_eq!(
        (actual.populations[0].mean_alleles, actual.fst, actual.pairwise),
        (Some(1.5), None, None)
    );
}

#[test]
fn locus_diversity_is_a_within_population_mean() {
    let sample = Sample {
        sites: Some(create_grouping([0, 0, 1, 1, 1])),
        ..parse_snps(&["0", "0", "2", "2", "2"])
    };
    let locus = &compute_default_summary(&sample).loci[0];
    assert_eq!((locus.minor_allele_frequency, locus.fst), (0.4, Some(1.0)));
    assert_eq!(locus.diversity.expected_heterozygosity, Some(0.0));
}

#[test]
fn a_haploid_locus_has_diversity_but_no_heterozygotes() {
    let generator = DataGenerator { loci: vec![(Ploidy::Haploid, 2)], ..DataGenerator::new(1, 0) };
    let actual = compute_default_summary(&Sample::new(
        generator.build_genotypes(&[0, 0, 1, 1].map(|allele| vec![vec![allele]])),
    ));
    let diversity = &actual.loci[0].diversity;
    assert_option_close(diversity.expected_heterozygosity, Some(2.0 / 3.0));
    assert_eq!((diversity.observed_heterozygosity, diversity.fis), (None, None));
    assert_eq!(actual.hardy_weinberg.overall.test_count, 0);
}

proptest! {
    #![proptest_config(create_seeded_config(150))]

    #[test]
    fn minimal_samples_give_finite_values(
        seed: u32,
        locus_count in 0..4usize,
        sizes in prop::collection::vec(0..4usize, 0..5),
    ) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let populations = generator.draw_populations(&sizes);
        let sample = match sizes.iter().sum() {
            0 => Sample::new(generator.build_genotypes(&[])),
            _ => build_sample(&generator, &populations),
        };
        let text = format!("{:?}", compute_default_summary(&sample));
        prop_assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
    }
}

#[test]
fn the_summary_does_not_depend_on_the_thread_count() {
    let mut generator = DataGenerator::new(6, 300);
    let populations = generator.draw_populations(&[30, 20, 25]);
    let sample = build_sample(&generator, &populations);
    let run_with_threads = |thread_count| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(thread_count)
            .build()
            .unwrap()
            .install(|| compute_default_summary(&sample))
    };
    assert_eq!(run_with_threads(1), run_with_threads(3));
}

#[test]
fn a_locus_may_have_hundreds_of_alleles() {
    let mut generator = create_diploid_generator(7, 1, 300);
    let individuals = draw_panmictic_population(&mut generator, 1_000, |u| (u * 300.0) as u16);
    let actual = compute_default_summary(&build_sample(&generator, &[individuals]));
    assert!(actual.loci[0].allele_count > 255);
    assert_eq!(
        (actual.hardy_weinberg.overall.test_count, actual.hardy_weinberg.overall.significant_count),
        (1, 0)
    );
}

#[test]
fn a_summary_can_be_cancelled() {
    let cancelled = AtomicBool::new(true);
    let progress = Progress::new(&cancelled, &|_, _| {});
    let result =
        compute_summary(&parse_snps(&["01", "12"]), &SummarySettings::default(), 1, &progress);
    assert_eq!(result, Err(EngineError::Cancelled));
}

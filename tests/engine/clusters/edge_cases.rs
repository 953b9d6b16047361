//! Degenerate and contrived samples.

use homewater::clusters::{self, ClusterKind, ClustersSettings, ClustersVerdict};
use homewater::genotypes::{Ploidy, Sample};
use homewater::index::IndividualIndex;
use homewater::progress::Progress;
use proptest::prelude::*;
use rand::RngExt;

use super::analyse_with_defaults;
use crate::support::random_data::{DataGenerator, Individual, create_seeded_config};

fn create_diploid_generator(locus_count: usize, allele_count: usize) -> DataGenerator {
    DataGenerator {
        loci: vec![(Ploidy::Diploid, allele_count); locus_count],
        ..DataGenerator::new(1, 0)
    }
}

/// Individuals in which every allele is equally likely.
fn draw_unrelated_individuals(
    generator: &mut DataGenerator,
    individual_count: usize,
) -> Vec<Individual> {
    let DataGenerator { rng, loci } = generator;
    let mut draw_genotype = |&(_, allele_count): &(Ploidy, usize)| {
        Vec::from([0; 2].map(|_| rng.random_range(0..allele_count as u16)))
    };
    (0..individual_count).map(|_| loci.iter().map(&mut draw_genotype).collect()).collect()
}

fn build_sample(generator: &DataGenerator, individuals: &[Individual]) -> Sample {
    Sample::new(generator.build_genotypes(individuals))
}

proptest! {
    #![proptest_config(create_seeded_config(150))]

    #[test]
    fn tiny_samples_give_finite_results(seed in 0..10_000u32, locus_count in 1..14usize, size in 1..9usize, population_count in 1..4usize) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let individuals = generator.draw_populations(&vec![size; population_count]).concat();
        let sample = build_sample(&generator, &individuals);
        match clusters::analyse(&sample, &Default::default(), seed, &Progress::unwatched(), |_| ()) {
            Ok(result) => {
                let text = format!("{result:?}");
                assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
            }
            Err(_) => assert!(sample.genotypes.iter_individuals().all(|i| !sample.genotypes.is_typed(i))),
        }
    }
}

#[test]
fn identical_individuals_are_one_population() {
    for (genotype, count) in [(vec![0, 0], 20), (vec![0, 1], 20), (vec![0, 1], 1)] {
        let result = analyse_with_defaults(&build_sample(
            &create_diploid_generator(10, 2),
            &vec![vec![genotype; 10]; count],
        ));
        assert_eq!(result.verdict, ClustersVerdict::NoStructure { k: 1 });
    }
}

#[test]
fn fixed_differences_give_populations_and_untyped_individuals_are_unassigned() {
    let groups = [(vec![0, 0], 15), (vec![], 1), (vec![1, 1], 15)];
    let individuals = groups.map(|(genotype, count)| vec![vec![genotype; 20]; count]).concat();
    let result =
        analyse_with_defaults(&build_sample(&create_diploid_generator(20, 2), &individuals));
    assert_eq!(result.verdict, ClustersVerdict::Exactly { k: 2 });
    assert_eq!((result.assignment[15], result.order[30]), (None, IndividualIndex(15)));
    assert!(result.by_k[1].memberships[15].is_empty());
}

#[test]
fn diagnostic_loci_are_not_pruned_as_linked() {
    let mut generator = create_diploid_generator(100, 2);
    let mut individuals = draw_unrelated_individuals(&mut generator, 100);
    for (index, individual) in individuals.iter_mut().enumerate() {
        individual.iter_mut().step_by(8).for_each(|genotype| *genotype = vec![index as u16 % 2; 2]);
    }
    assert_eq!(
        analyse_with_defaults(&build_sample(&generator, &individuals)).verdict,
        ClustersVerdict::Exactly { k: 2 }
    );
}

#[test]
fn duplicate_loci_are_pruned_at_any_offset() {
    let original = draw_unrelated_individuals(&mut create_diploid_generator(40, 3), 150);
    let triplicated =
        Vec::from_iter(original.iter().map(|individual| [&individual[..]; 3].concat()));
    let result =
        analyse_with_defaults(&build_sample(&create_diploid_generator(120, 3), &triplicated));
    assert_eq!(
        (result.verdict, result.used_locus_count),
        (ClustersVerdict::NoStructure { k: 1 }, 40)
    );
}

#[test]
fn repeated_individuals_are_classified_as_duplicates() {
    let mut generator = create_diploid_generator(20, 8);
    let mut individuals = draw_unrelated_individuals(&mut generator, 60);
    individuals.extend(vec![individuals[0].clone(); 5]);
    let result = analyse_with_defaults(&build_sample(&generator, &individuals));
    assert_eq!(result.verdict, ClustersVerdict::NoStructure { k: 1 });
    let cluster = result.by_k[result.chosen_k - 1].assignment[0].unwrap();
    assert_eq!(result.clusters[cluster].kind, ClusterKind::Duplicates);
}

#[test]
fn a_locus_may_have_hundreds_of_alleles() {
    let mut generator = create_diploid_generator(6, 400);
    let individuals = generator.draw_populations(&[200, 200]).concat();
    let result = analyse_with_defaults(&build_sample(&generator, &individuals));
    assert!(
        matches!(
            result.verdict,
            ClustersVerdict::Exactly { k: 2 } | ClustersVerdict::AtLeast { k: 2 }
        ),
        "{:?}",
        result.verdict
    );
}

#[test]
fn invalid_settings_and_empty_data_are_rejected() {
    let get_error_message = |genotype: Vec<u16>, settings| {
        let sample = build_sample(&create_diploid_generator(1, 2), &vec![vec![genotype]; 3]);
        clusters::analyse(&sample, &settings, 1, &Progress::unwatched(), |_| ())
            .unwrap_err()
            .to_string()
    };
    assert!(
        get_error_message(vec![], Default::default()).starts_with("No individual has a genotype.")
    );
    assert!(
        get_error_message(vec![0, 1], ClustersSettings { min_k: 9, max_k: 5, ancestry: true })
            .contains("from 1 to 5")
    );
}

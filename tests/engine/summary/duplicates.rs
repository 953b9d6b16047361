use std::collections::BTreeSet;

use homewater::genotypes::{Genotypes, Ploidy, Sample};
use homewater::progress::Progress;
use homewater::summary::{
    DuplicateSettings, Duplicates, Filters, MAX_LISTED_PAIRS, apply_filters, find_duplicates,
};
use proptest::prelude::*;
use rand::RngExt;

use super::{
    build_sample, create_diploid_generator, draw_panmictic_population, parse_snps, read_chinook,
};
use crate::support::random_data::{DataGenerator, create_seeded_config};
use crate::support::reference_data;

fn find_with_defaults(sample: &Sample) -> Duplicates {
    find_duplicates(sample, &DuplicateSettings::default(), &Progress::unwatched()).unwrap()
}

fn list_improbable_pairs(actual: &Duplicates) -> Vec<(usize, usize)> {
    actual
        .pairs
        .iter()
        .filter(|pair| pair.is_improbable)
        .map(|pair| (pair.first.0, pair.second.0))
        .collect()
}

proptest! {
    #![proptest_config(create_seeded_config(60))]

    #[test]
    fn bit_planes_agree_with_per_locus_comparison(
        seed: u32,
        locus_count in 1..200usize,
        allele_count in prop::sample::select(vec![2, 4, 9, 20, 300]),
        min_shared in 0.0..0.8,
        min_match in 0.0..0.8,
    ) {
        let mut generator = DataGenerator::new(seed, locus_count);
        generator.loci.iter_mut().for_each(|locus| locus.1 = locus.1.min(allele_count));
        generator.loci[0] = (Ploidy::Diploid, allele_count);
        let mut individuals = generator.draw_individuals(if allele_count == 300 { 600 } else { 60 }, 1);
        individuals.extend_from_within(..3);
        individuals.iter_mut().flatten().for_each(|call| call.sort_unstable());
        let min_match = if allele_count == 300 { 0.9 } else { min_match };
        let mut expected = Vec::new();
        for (a, b) in (0..individuals.len()).flat_map(|a| (a + 1..individuals.len()).map(move |b| (a, b))) {
            let is_complete = |individual: usize, locus: usize| individuals[individual][locus].len() == generator.loci[locus].0 as usize;
            let shared_loci = (0..locus_count).filter(|&locus| is_complete(a, locus) && is_complete(b, locus));
            let (shared_count, matching_count) = (shared_loci.clone().count(), shared_loci.filter(|&locus| individuals[a][locus] == individuals[b][locus]).count());
            if shared_count as f64 / locus_count as f64 >= min_shared && matching_count as f64 / shared_count as f64 >= min_match {
                expected.push((a, b, shared_count, matching_count));
            }
        }
        let (sample, settings) = (Sample::new(generator.build_genotypes(&individuals)), DuplicateSettings { min_shared, min_match });
        let actual = find_duplicates(&sample, &settings, &Progress::unwatched()).unwrap();
        let pairs = Vec::from_iter(actual.pairs.iter().map(|pair| (pair.first.0, pair.second.0, pair.shared_count, pair.matching_count)));
        prop_assert_eq!(pairs, expected);
    }
}

#[test]
fn a_pair_exactly_at_a_threshold_is_listed() {
    let count_pairs = |other| find_with_defaults(&parse_snps(&["0120120120", other])).pair_count;
    assert_eq!([count_pairs("0120120---"), count_pairs("012012----")], [1, 0]);
    assert_eq!([count_pairs("0120120121"), count_pairs("012012011-")], [1, 0]);
}

#[test]
fn equal_genotypes_with_different_dictionary_entries_match() {
    let mut genotypes = Genotypes::new(2, 1).unwrap();
    genotypes.push_locus(Ploidy::Diploid, 2, &[[0, 1], [1, 0]], &[0, 1]).unwrap();
    assert_eq!(find_with_defaults(&Sample::new(genotypes)).pair_count, 1);
}

#[test]
fn an_exact_match_is_improbable_only_on_an_informative_panel() {
    for (locus_count, allele_count, expected) in
        [(8, 2, vec![]), (90, 2, vec![(0, 200)]), (10, 8, vec![(0, 200)])]
    {
        let mut generator = create_diploid_generator(2, locus_count, allele_count);
        let mut individuals =
            draw_panmictic_population(&mut generator, 200, |u| (u * allele_count as f64) as u16);
        individuals.push(individuals[0].clone());
        let actual = find_with_defaults(&build_sample(&generator, &[individuals]));
        assert!(actual.pair_count > 0);
        assert_eq!(list_improbable_pairs(&actual), expected, "{locus_count} loci");
    }
}

#[test]
fn relatives_at_many_rare_variants_are_not_duplicates() {
    let mut generator = create_diploid_generator(3, 5_000, 2);
    let mut individuals = draw_panmictic_population(&mut generator, 30, |u| u16::from(u < 0.02));
    for _ in 0..5 {
        let draw_call = |locus: usize| {
            Vec::from(
                [0, 1].map(|parent| individuals[parent][locus][generator.rng.random_range(0..2)]),
            )
        };
        let offspring = (0..5_000).map(draw_call).collect();
        individuals.push(offspring);
    }
    individuals.push(individuals[7].clone());
    let actual = find_with_defaults(&build_sample(&generator, &[individuals]));
    assert!(actual.pair_count > 500);
    assert_eq!(list_improbable_pairs(&actual), [(7, 35)]);
}

#[test]
fn a_truncated_list_keeps_the_improbable_pairs() {
    let mut generator = create_diploid_generator(4, 60, 2);
    let monomorphic = draw_panmictic_population(&mut generator, 400, |_| 0);
    let mut polymorphic = draw_panmictic_population(&mut generator, 30, |u| u16::from(u < 0.5));
    polymorphic.push(polymorphic[0].clone());
    let actual = find_with_defaults(&build_sample(&generator, &[monomorphic, polymorphic]));
    assert_eq!((actual.pair_count, actual.is_truncated), (400 * 399 / 2 + 1, true));
    assert_eq!(
        (actual.pairs.len(), list_improbable_pairs(&actual)),
        (MAX_LISTED_PAIRS, vec![(400, 430)])
    );
}

#[test]
fn chinook_pairs_equal_those_of_rubias_and_no_coho_is_removed() {
    let Some((mut sample, ids)) = read_chinook() else { return };
    let expected =
        reference_data::read_text("expected/rubias/close_matching_chinook.csv.gz").unwrap();
    let actual = find_with_defaults(&sample);
    let lines = actual.pairs.iter().map(|pair| {
        format!(
            "{},{},{},{}",
            ids[pair.first], ids[pair.second], pair.shared_count, pair.matching_count
        )
    });
    assert_eq!(BTreeSet::from_iter(lines), expected.lines().skip(1).map(String::from).collect());

    let is_coho = |individual: usize| ids[individual].contains("Coho");
    let (coho, others): (Vec<_>, Vec<_>) =
        actual.pairs.iter().partition(|pair| is_coho(pair.first.0));
    assert_eq!((actual.pair_count, coho.len()), (881, 843));
    assert!(coho.iter().all(|pair| !pair.is_improbable));
    // Pairs that differ at more loci than this could be full siblings.
    assert!(
        others.iter().all(|pair| pair.is_improbable || pair.shared_count - pair.matching_count > 5)
    );
    let filters = Filters { remove_duplicates: true, ..Filters::default() };
    let ledger = apply_filters(&sample, &filters, Some(&actual), &Progress::unwatched()).unwrap();
    assert!(
        !ledger.individuals.is_empty()
            && !ledger.individuals.iter().any(|removal| is_coho(removal.index))
    );

    // Without sites, as in a catch, no label identifies the coho.
    sample.sites = None;
    assert!(
        !list_improbable_pairs(&find_with_defaults(&sample)).iter().any(|pair| is_coho(pair.0))
    );
}

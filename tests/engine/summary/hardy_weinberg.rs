use homewater::genotypes::Sample;
use homewater::progress::Progress;
use homewater::summary::{HardyWeinberg, SummarySettings, compute_summary};
use proptest::prelude::*;

use super::{build_sample, create_diploid_generator, draw_panmictic_population};
use crate::support::random_data::{assert_close, create_seeded_config};

/// A `false_discovery_rate` of 1 lists every test.
pub fn run_tests(sample: &Sample, false_discovery_rate: f64, seed: u32) -> HardyWeinberg {
    let settings = SummarySettings { false_discovery_rate, ..SummarySettings::default() };
    compute_summary(sample, &settings, seed, &Progress::unwatched()).unwrap().hardy_weinberg
}

/// Four standard errors of a permutation P that stops at 200 extreme tables.
pub fn compute_permutation_tolerance(p: f64) -> f64 {
    4.0 * p * ((1.0 - p).max(0.0) / 200.0).sqrt() + 1e-9
}

/// The genotype table of each perfect matching of `copies`.
fn enumerate_pairings(copies: &[u16]) -> Vec<Vec<[u16; 2]>> {
    let Some((&first, rest)) = copies.split_first() else { return vec![vec![]] };
    let pair_first_with = |partner: usize| {
        enumerate_pairings(&[&rest[..partner], &rest[partner + 1..]].concat()).into_iter().map(
            move |mut table| {
                table.push([first.min(rest[partner]), first.max(rest[partner])]);
                table.sort_unstable();
                table
            },
        )
    };
    (0..rest.len()).flat_map(pair_first_with).collect()
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn p_agrees_with_enumeration_of_all_pairings(seed: u32, allele_count in 2..5usize) {
        let mut generator = create_diploid_generator(seed, 1, allele_count);
        let individuals = draw_panmictic_population(&mut generator, 6, |u| (u * allele_count as f64) as u16);
        // The first pairing is the observed one.
        let mut tables = enumerate_pairings(&individuals.concat().concat());
        let observed = tables[0].clone();
        let observed_multiplicity = tables.iter().filter(|&table| *table == observed).count();
        tables.sort_unstable();
        let multiplicities = Vec::from_iter(tables.chunk_by(|a, b| a == b).map(<[_]>::len));
        let p = multiplicities.iter().filter(|&&count| count <= observed_multiplicity).sum::<usize>() as f64 / tables.len() as f64;
        let actual = run_tests(&build_sample(&generator, &[individuals]), 1.0, seed).departures;
        prop_assert_eq!(actual.len(), usize::from(multiplicities.len() > 1));
        for result in actual {
            assert_close(result.p, p, if result.is_estimate { compute_permutation_tolerance(p) } else { 1e-9 });
        }
    }
}

#[test]
fn a_single_departure_is_significant_among_many_tests() {
    for allele_count in [2, 6] {
        let mut generator = create_diploid_generator(8, 100, allele_count);
        let draw_population =
            |_| draw_panmictic_population(&mut generator, 40, |u| (u * allele_count as f64) as u16);
        let mut populations = Vec::from_iter((0..10).map(draw_population));
        populations[3].iter_mut().for_each(|individual| individual[17][1] = individual[17][0]);
        let actual = run_tests(&build_sample(&generator, &populations), 0.05, 1);
        let departures = Vec::from_iter(
            actual.departures.iter().map(|test| (test.population, test.locus.0, test.fis)),
        );
        assert_eq!((actual.overall.test_count, departures), (1_000, vec![(3, 17, 1.0)]));
        assert_eq!(
            (actual.by_locus[17].deficit_count, actual.by_population[3].significant_count),
            (1, 1)
        );
        assert_close(actual.departures[0].q / actual.departures[0].p, 1_000.0, 1e-6);
    }
}

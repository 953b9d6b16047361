use homewater::genotypes::{Grouping, Ploidy, Sample, Study};
use homewater::mixture::{self, Draws, MixtureResult, MixtureSettings};
use homewater::progress::Progress;
use homewater::season::{self, Harvest, SeasonResult, SeasonSettings};
use rand::RngExt;
use rand_distr::LogNormal;
use statrs::distribution::{Beta, ContinuousCDF};

use crate::support::random_data::{DataGenerator, Individual, assert_close, create_grouping};

fn create_stratified_study(
    generator: &DataGenerator,
    strata: &[Vec<Individual>],
    stocks: &[Vec<Individual>],
) -> Study {
    let study = generator.build_study(&strata.concat(), stocks, None);
    let labels = strata.iter().enumerate().flat_map(|(stratum, fish)| vec![stratum; fish.len()]);
    let sample = Sample { strata: Some(create_grouping(labels)), ..study.sample().clone() };
    Study::new(sample, study.baseline().cloned()).unwrap()
}

/// Each stratum gives its numbers of fish from two stocks that share no allele, and of untyped
/// fish.
fn create_diagnostic_study(strata: &[[usize; 3]]) -> Study {
    let generator =
        DataGenerator { loci: vec![(Ploidy::Diploid, 2); 10], ..DataGenerator::new(1, 0) };
    let create_fish = |call: &[u16], count| vec![vec![call.to_vec(); 10]; count];
    let create_stratum = |&[first_count, second_count, untyped_count]: &[usize; 3]| {
        [
            create_fish(&[0, 0], first_count),
            create_fish(&[1, 1], second_count),
            create_fish(&[], untyped_count),
        ]
        .concat()
    };
    let stocks = [create_fish(&[0, 0], 50), create_fish(&[1, 1], 50)];
    create_stratified_study(&generator, &Vec::from_iter(strata.iter().map(create_stratum)), &stocks)
}

fn create_harvest_settings(harvests: &[(f64, f64)]) -> SeasonSettings {
    let create_harvest =
        |(index, &(total, cv))| Harvest { stratum: format!("set {index}"), total, cv };
    SeasonSettings {
        harvests: harvests.iter().enumerate().map(create_harvest).collect(),
        ..Default::default()
    }
}

fn run_season(
    study: &Study,
    season: &SeasonSettings,
) -> (MixtureResult, Option<SeasonResult>, Draws) {
    let settings = MixtureSettings { sweeps: Some(4_000), ..MixtureSettings::rubias() };
    season::analyse(study, season, &settings, 1, &Progress::unwatched()).unwrap()
}

#[test]
fn totals_match_the_analytic_posterior() {
    let season = create_harvest_settings(&[(1_000.0, 0.0), (3_000.0, 0.2)]);
    let result =
        run_season(&create_diagnostic_study(&[[30, 10, 0], [5, 15, 0]]), &season).1.unwrap();
    // The first stock's shares are Beta(30.5, 10.5) and Beta(5.5, 15.5).
    let [p, q] = [30.5 / 41.0, 5.5 / 21.0];
    let [var_p, var_q] = [p * (1.0 - p) / 42.0, q * (1.0 - q) / 22.0];
    let sd = f64::sqrt(1e6 * var_p + 9e6 * (1.04 * (var_q + q * q) - q * q));
    let (mean, actual) = (1_000.0 * p + 3_000.0 * q, result.catch.groups[0]);
    println!("expected mean {mean:.1} and sd {sd:.1}; actual {actual:?}");
    // Four Monte Carlo standard errors.
    assert_close(actual.mean, mean, 10.0);
    assert_close(actual.sd, sd, 10.0);
    assert_close(actual.mean + result.catch.groups[1].mean, 4_000.0, 1e-3);
    assert_close(result.shares.groups[0].mean, actual.mean / 4_000.0, 1e-6);
    let (first, beta) = (result.strata[0].catch.groups[0], Beta::new(30.5, 10.5).unwrap());
    for (actual, fraction) in [(first.lower, 0.05), (first.median, 0.5), (first.upper, 0.95)] {
        assert_close(actual, 1_000.0 * beta.inverse_cdf(fraction), 6.0);
    }
}

#[test]
fn credible_intervals_cover_the_true_catch() {
    const SEASON_COUNT: u32 = 500;
    let truth = [(2e4, [0.6, 0.3]), (5e4, [0.3, 0.3]), (3e4, [0.1, 0.4])];
    let settings = MixtureSettings { chains: 1, sweeps: Some(600), ..MixtureSettings::rubias() };
    for (cv, rolling) in [(0.0, false), (0.15, true)] {
        let is_covered = |&seed: &u32| {
            let mut generator = DataGenerator::new(seed, 20);
            let stocks = generator.draw_populations(&[100; 3]);
            let strata = truth.map(|(_, [a, b])| {
                Vec::from_iter((0..100).flat_map(|_| {
                    let point: f64 = generator.rng.random();
                    generator
                        .draw_individuals(1, usize::from(point > a) + usize::from(point > a + b))
                }))
            });
            let error = LogNormal::from_mean_cv(1.0, cv).unwrap();
            let reported = truth.map(|(total, _)| (total * generator.rng.sample(error), cv));
            let season = SeasonSettings { rolling, ..create_harvest_settings(&reported) };
            let study = create_stratified_study(&generator, &strata, &stocks);
            let outcome = season::analyse(&study, &season, &settings, seed, &Progress::unwatched());
            let catch = outcome.unwrap().1.unwrap().catch.groups[0];
            (catch.lower..catch.upper)
                .contains(&truth.iter().map(|(total, shares)| total * shares[0]).sum())
        };
        let coverage =
            (0..SEASON_COUNT).filter(is_covered).count() as f64 / f64::from(SEASON_COUNT);
        println!("CV {cv}: coverage {coverage}");
        // Three standard errors.
        assert_close(coverage, 0.9, 0.04);
    }
}

#[test]
fn default_settings_match_the_mixture_analysis() {
    let (study, progress) =
        (create_diagnostic_study(&[[8, 2, 0], [1, 5, 0]]), Progress::unwatched());
    let settings = MixtureSettings::default();
    let (shares, draws) = mixture::analyse(&study, &settings, 3, &progress).unwrap();
    let actual = season::analyse(&study, &SeasonSettings::default(), &settings, 3, &progress);
    assert!(actual.unwrap() == (shares, None, draws));
}

#[test]
fn rolling_prior_skips_a_failed_stratum_and_leaves_earlier_strata_unchanged() {
    let season = SeasonSettings {
        rolling: true,
        rolling_weight: 20.0,
        ..create_harvest_settings(&[(100.0, 0.1); 3])
    };
    let (early, early_catch, _) = run_season(&create_diagnostic_study(&[[30, 10, 0]]), &season);
    let (late, catch, _) = run_season(
        &create_diagnostic_study(&[[30, 10, 0], [0, 0, 4], [5, 15, 0], [1, 1, 0]]),
        &season,
    );
    let (early_catch, catch) = (early_catch.unwrap(), catch.unwrap());
    assert_close(late.mixtures[1].groups[0].mean, (5.0 + 20.0 * 30.5 / 41.0) / 40.0, 0.003);
    assert_eq!((&early.mixtures[0], &early_catch.strata[0]), (&late.mixtures[0], &catch.strata[0]));
    assert_eq!(early_catch.without_stratum, ["set 1", "set 2"]);
    assert_eq!([catch.without_estimate, catch.without_harvest], [["set 1"], ["set 3"]]);
    assert_eq!([catch.harvest, catch.unallocated], [200.0, 100.0]);
}

#[test]
fn regrouping_sums_the_same_draws() {
    let season = create_harvest_settings(&[(500.0, 0.0), (0.0, 0.3)]);
    let (_, catch, draws) = run_season(&create_diagnostic_study(&[[8, 2, 0], [1, 5, 0]]), &season);
    let regroup_season =
        |groups: Grouping| season::regroup_collections(&draws, &groups, &season, 0.9, 1).unwrap().1;
    assert_eq!(regroup_season(create_grouping([0, 1])), catch);
    let merged = regroup_season(create_grouping([0, 0])).unwrap().catch.groups[0];
    [merged.lower, merged.upper].into_iter().for_each(|limit| assert_close(limit, 500.0, 1e-3));
}

//! End-to-end BAPS analyses.

mod naive;

use homewater::baps::{BapsResult, BapsSearch, BapsSettings, analyse};
use homewater::genotypes::Study;
use homewater::progress::Progress;
use proptest::proptest;

use self::naive::compute_naive_score;
use crate::support::random_data::{
    DataGenerator, assert_close, create_grouping, create_seeded_config, wrap_clusters,
};
use crate::support::reference_data;

fn run_baps(study: &Study, settings: BapsSettings, seed: u32) -> BapsResult {
    analyse(study, &settings, seed, &Progress::unwatched()).unwrap()
}

/// Every distinct assignment of units to `bound` slots. The first `stock_count` are labelled.
fn enumerate_partitions(unit_count: usize, stock_count: usize, bound: usize) -> Vec<Vec<usize>> {
    (0..unit_count).fold(vec![Vec::new()], |partial: Vec<Vec<usize>>, _| {
        let extend_partition = |slots: Vec<usize>| {
            let empty_slot = slots.iter().map(|slot| slot + 1).max().unwrap_or(0).max(stock_count);
            (0..bound.min(empty_slot + 1)).map(move |slot| [&slots[..], &[slot]].concat())
        };
        partial.into_iter().flat_map(extend_partition).collect()
    })
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn finds_the_exhaustive_optimum(seed: u32, locus_count in 4..10usize, stock_count in 0..3usize, new_slot_count in 1..5usize, has_pairs: bool) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let (stocks, catch) = (generator.draw_populations(&vec![2; stock_count]), generator.draw_populations(&[3, 2, 2]).concat());
        let get_unit = |individual: usize| if has_pairs { individual % 5 } else { individual };
        let study = generator.build_study(&catch, &stocks, Some(create_grouping((0..7).map(get_unit))));
        let bound = stocks.len() + new_slot_count;
        let compute_score = |slots: Vec<usize>| compute_naive_score(&catch, &stocks, &Vec::from_iter((0..7).map(|i| slots[get_unit(i)])));
        let optimum = enumerate_partitions(if has_pairs { 5 } else { 7 }, stocks.len(), bound).into_iter().map(compute_score).fold(f64::MIN, f64::max);

        for search in [BapsSearch::Thorough, BapsSearch::Paper] {
            let result = run_baps(&study, BapsSettings { max_k: vec![bound], search, compare: false, ..Default::default() }, seed);
            let assignment: Vec<usize> = result.assignment.iter().map(|source| source.map_or(0, usize::from)).collect();
            assert_close(result.log_marginal_likelihood, compute_naive_score(&catch, &stocks, &assignment), 1e-9);
            assert!(result.sources.len() <= bound && (!has_pairs || assignment[..2] == assignment[5..]));
            if search == BapsSearch::Thorough {
                assert_close(result.log_marginal_likelihood, optimum, 1e-9);
            }
        }
    }
}

#[test]
fn partition_count_equals_the_bell_number() {
    assert_eq!(enumerate_partitions(8, 0, 8).len(), 4140);
}

#[test]
fn score_exceeds_baps_six_and_is_within_ten_of_best_known() {
    for (name, bound, baps_six, best_known) in
        [("microbov", 20, -62921.5, -62899.3), ("nancycats", 40, -7335.0, -7299.6)]
    {
        let Some(sample) = reference_data::read_genepop(&format!("clusters/{name}.gen")) else {
            return;
        };
        let study = Study::new(sample, None).unwrap();
        let compute_score = |seed| {
            run_baps(&study, BapsSettings { max_k: vec![bound], ..Default::default() }, seed)
                .log_marginal_likelihood
        };
        let passing_scores = (1..=10)
            .map(compute_score)
            .filter(|&score| score > baps_six && score > best_known - 10.0);
        assert!(passing_scores.count() >= 9, "{name}");
    }
}

#[test]
fn detects_a_stock_absent_from_the_baseline() {
    let mut generator = DataGenerator::new(3, 50);
    let stocks = [
        generator.draw_individuals(30, 0),
        generator.draw_individuals(30, 3),
        generator.draw_individuals(30, 1),
    ];
    let mut catch = generator.draw_populations(&[20, 15, 10]).concat();
    catch.push(vec![Vec::new(); 50]);
    for search in [BapsSearch::Thorough, BapsSearch::Paper] {
        let result = run_baps(
            &generator.build_study(&catch, &stocks, None),
            BapsSettings { search, ..Default::default() },
            1,
        );
        let truth = [vec![Some(0); 20], vec![Some(2); 15], vec![Some(3); 10], vec![None]].concat();
        assert_eq!((result.k, &result.assignment), (3, &wrap_clusters(&truth)));
        assert_eq!(
            Vec::from_iter(result.sources.iter().map(|s| s.in_baseline)),
            [true, true, true, false]
        );
        assert!(result.probability_of_k.iter().any(|p| p.k == 3 && p.probability > 0.9));
        assert_eq!(
            result.without_baseline.unwrap().counts.0,
            [[20, 0, 0], [0, 0, 0], [0, 15, 0], [0, 0, 10]]
        );

        // Beta(10 + 1/4, 35 + 3/4), and Beta(1/4, 45 + 3/4) for the stock with no catch.
        // The interval limits are from SciPy.
        let (new_stock, absent_stock) =
            (&result.sources[3].proportion, &result.sources[1].proportion);
        assert_close(new_stock.mean, 10.25 / 46.0, 1e-12);
        assert_close(new_stock.lower, 0.1302145, 1e-6);
        assert_close(new_stock.upper, 0.3292659, 1e-6);
        assert_close(absent_stock.upper, 0.0263158, 1e-6);
    }
}

#[test]
fn log_bayes_factors_equal_score_differences() {
    let mut generator = DataGenerator::new(5, 6);
    let (stocks, catch) =
        (generator.draw_populations(&[6, 6]), generator.draw_populations(&[6, 6, 6]).concat());
    let result =
        run_baps(&generator.build_study(&catch, &stocks, None), BapsSettings::default(), 1);
    for (individual, unit) in result.units.iter().enumerate() {
        let mut moved_slots: Vec<usize> =
            result.assignment.iter().map(|source| source.unwrap().0).collect();
        let singleton = unit.singleton.iter();
        let factors =
            unit.log_bayes_factors.iter().chain(singleton.clone().map(|a| &a.log_bayes_factor));
        let probabilities = unit.probabilities.iter().chain(singleton.map(|a| &a.probability));
        let total: f64 = factors.clone().map(|factor| (-factor).exp()).sum();
        for (source, (&factor, &probability)) in factors.clone().zip(probabilities).enumerate() {
            moved_slots[individual] = source;
            assert_close(
                factor,
                result.log_marginal_likelihood - compute_naive_score(&catch, &stocks, &moved_slots),
                1e-9,
            );
            assert_close(probability, (-factor).exp() / total, 1e-12);
        }
        assert_eq!(unit.is_uncertain, factors.filter(|factor| factor.exp() < 10.0).count() > 1);
    }
    assert!(result.units.iter().any(|unit| unit.is_uncertain));
}

#[test]
fn max_k_below_stock_count_is_rejected() {
    let mut generator = DataGenerator::new(1, 5);
    let (stocks, catch) =
        (generator.draw_populations(&[2, 2, 2]), generator.draw_individuals(4, 0));
    let settings = BapsSettings { max_k: vec![2], ..Default::default() };
    let error = analyse(
        &generator.build_study(&catch, &stocks, None),
        &settings,
        1,
        &Progress::unwatched(),
    )
    .unwrap_err();
    assert!(error.to_string().contains("the baseline has 3 stocks"));
}

#[test]
fn default_max_k_increases_until_a_slot_is_empty() {
    let mut generator = DataGenerator::new(2, 150);
    let founders = generator.draw_individuals(65, 0);
    let families: Vec<_> = founders.iter().flat_map(|founder| vec![founder.clone(); 8]).collect();
    let study = generator.build_study(&families, &[], None);
    let result = run_baps(&study, BapsSettings { runs: Some(2), ..Default::default() }, 1);
    assert_eq!((result.k, result.max_k, result.reached_max_k), (65, 120, false));
    assert!(
        run_baps(&study, BapsSettings { max_k: vec![20], runs: Some(1), ..Default::default() }, 1)
            .reached_max_k
    );
}

#[test]
fn splits_clusters_too_large_for_a_full_matrix() {
    let mut generator = DataGenerator::new(4, 30);
    let catch = generator.draw_populations(&[900, 700]).concat();
    let settings = BapsSettings {
        max_k: vec![2],
        runs: Some(1),
        search: BapsSearch::Paper,
        ..Default::default()
    };
    let result = run_baps(&generator.build_study(&catch, &[], None), settings, 1);
    assert_eq!(
        Vec::from_iter(result.sources.iter().map(|source| source.proportion.count)),
        [900, 700]
    );
}

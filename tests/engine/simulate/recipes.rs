use std::sync::atomic::AtomicBool;

use homewater::error::EngineError;
use homewater::progress::Progress;
use homewater::simulate::{
    Divergence, Populations, Recipe, SimulatedMarker, Truth, list_examples, simulate,
};
use proptest::prelude::*;
use proptest::sample::select;

use super::run_simulation;
use crate::support::random_data::create_seeded_config;

fn parse_recipe(json: &str) -> Recipe {
    serde_json::from_str(json).unwrap()
}

#[test]
fn omitted_recipe_fields_take_defaults_and_unknown_fields_are_rejected() {
    assert_eq!(parse_recipe("{}"), Recipe::default());
    assert_eq!(parse_recipe(r#"{"model": "steppingStone"}"#).model, Divergence::SteppingStone);
    assert!(serde_json::from_str::<Recipe>(r#"{"population": 3}"#).is_err());
}

#[test]
fn invalid_recipes_are_rejected_with_the_reason() {
    for (json, reason) in [
        (r#"{"populations": 0}"#, "number of populations is 0"),
        (r#"{"groups": 5}"#, "number of groups is 5"),
        (r#"{"shares": [1, 2]}"#, "number of shares is 2"),
        (r#"{"shares": [0, 0, 0, 0]}"#, "Every share is 0"),
        (r#"{"names": ["a", "b", "c", "a"]}"#, "repeated"),
        (r#"{"baselineSizes": [5], "withheld": [4]}"#, "withheld population's number is 4"),
        (r#"{"withheld": [1]}"#, "no baseline"),
        (r#"{"populations": 1, "admixed": 0.1}"#, "none to be admixed with"),
        (r#"{"siblings": 0.6, "admixed": 0.6}"#, "siblings and admixed"),
        (r#"{"model": "distances"}"#, "takes 6"),
        (r#"{"model": "distances", "populations": 3, "distances": [0.01, 0.01, 0.5]}"#, "misses"),
        (r#"{"loci": 1000000, "individuals": 1000000}"#, "memory"),
    ] {
        let error =
            simulate(&parse_recipe(json), 1, &Progress::unwatched()).unwrap_err().to_string();
        assert!(error.contains(reason), "{json}: {error}");
    }
}

#[test]
fn draw_sample_rejects_a_recipe_with_other_dimensions() {
    let progress = Progress::unwatched();
    let populations = Populations::new(&Recipe::default(), 1, &progress).unwrap();
    assert_eq!(
        populations.draw_sample(&parse_recipe(r#"{"loci": 5}"#), 1, &progress).unwrap().loci.len(),
        5
    );
    for json in [r#"{"loci": 21}"#, r#"{"populations": 3}"#, r#"{"marker": "snp"}"#] {
        assert!(populations.draw_sample(&parse_recipe(json), 1, &progress).is_err(), "{json}");
    }
}

#[test]
fn a_simulation_can_be_cancelled() {
    let cancelled = AtomicBool::new(true);
    let outcome = simulate(&Recipe::default(), 1, &Progress::new(&cancelled, &|_, _| {}));
    assert_eq!(outcome.unwrap_err(), EngineError::Cancelled);
}

#[test]
fn output_depends_on_the_seed_and_not_on_the_thread_count() {
    for example in list_examples() {
        let recipe = Recipe { generations: 50, ..example.recipe };
        let run_with_threads = |thread_count, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            format!("{:?}", pool.install(|| run_simulation(&recipe, seed)))
        };
        assert!(
            run_with_threads(1, 1) == run_with_threads(3, 1)
                && run_with_threads(1, 1) != run_with_threads(1, 2),
            "{}",
            example.name
        );
    }
}

proptest! {
    #![proptest_config(create_seeded_config(400))]

    #[test]
    fn boundary_values_give_a_valid_study(
        model in select(&[Divergence::Drift, Divergence::Island, Divergence::SteppingStone][..]),
        marker in select(&[SimulatedMarker::Microsatellite, SimulatedMarker::Snp, SimulatedMarker::Aflp][..]),
        (populations, loci, individuals, baseline_size) in (1..4_usize, 1..4_usize, 1..9_usize, 0..2_usize),
        is_upper: [bool; 13],
        seed: u32,
    ) {
        let select_bound = |index: usize, lower: f64, upper: f64| if is_upper[index] { upper } else { lower };
        let recipe = Recipe {
            model, marker, populations, loci, individuals,
            groups: populations,
            baseline_sizes: vec![baseline_size],
            population_size: 2,
            generations: 5,
            fst: select_bound(0, 0.0, 0.9),
            group_fst: select_bound(1, 0.0, 0.9),
            migrants: select_bound(2, 0.0, 2.0),
            mutation_rate: select_bound(3, 0.0, 0.1),
            alleles: select_bound(4, 2.0, 300.0) as usize,
            evenness: select_bound(5, 0.05, 1_000.0),
            snps_per_tag: select_bound(6, 1.0, 20.0) as usize,
            inbreeding: select_bound(7, 0.0, 1.0),
            siblings: select_bound(8, 0.0, 0.5),
            admixed: if populations > 1 { select_bound(9, 0.0, 0.5) } else { 0.0 },
            null_alleles: select_bound(10, 0.0, 1.0),
            missing: select_bound(11, 0.0, 1.0),
            error_rate: select_bound(12, 0.0, 0.5),
            ..Recipe::default()
        };
        let simulated_populations = Populations::new(&recipe, seed, &Progress::unwatched()).unwrap();
        for frequencies in simulated_populations.iter_frequencies(0) {
            prop_assert!((frequencies.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
        let simulated = run_simulation(&recipe, seed);
        prop_assert_eq!(simulated.loci.len(), loci);
        prop_assert_eq!(simulated.truth.counts.iter().sum::<usize>(), individuals);
        let json = serde_json::to_string(&simulated.truth).unwrap();
        prop_assert_eq!(serde_json::from_str::<Truth>(&json).unwrap(), simulated.truth);
    }
}

use homewater::baseline::{EvaluateSettings, ExpectedShare, GroupVerdict};
use homewater::genotypes::Study;
use homewater::progress::Progress;
use proptest::prelude::*;

use super::{create_study, run_assignment, run_evaluation};
use crate::support::random_data::{DataGenerator, assert_close, create_seeded_config};
use crate::support::rubias_files;

fn create_fast_settings() -> EvaluateSettings {
    EvaluateSettings {
        mixture_size: 60,
        replicates: 2,
        pure_replicates: 4,
        proof_replicates: 4,
        sweep_replicates: 1,
        unknown_replicates: 1,
        sweeps: 200,
        ..EvaluateSettings::default()
    }
}

/// Groups 1 and 2 are samples of one population.
fn create_study_with_identical_groups() -> Study {
    let mut generator = DataGenerator::new(4, 60);
    let stocks = [0, 1, 1, 2].map(|population| generator.draw_individuals(120, population));
    generator.build_study(&stocks[0], &stocks, None)
}

#[test]
fn identical_groups_fail_are_merged_and_are_undetected_when_missing() {
    let result = run_evaluation(&create_study_with_identical_groups(), &create_fast_settings());
    let verdicts = Vec::from_iter(result.groups.iter().map(|group| group.verdict));
    let (passes, fails) = (GroupVerdict::Passes, GroupVerdict::Fails);
    assert_eq!(verdicts, [passes, fails, fails, passes]);
    assert_eq!(result.groups[1].confused_with[0].group, 2);
    assert_eq!(Vec::from_iter(result.merges.iter().map(|merge| &merge.groups)), [&[1, 2]]);
    let missing = result.unknown.unwrap().groups;
    let detected = Vec::from_iter(missing.iter().map(|group| group.is_detected));
    assert_eq!(detected, [true, false, false, true]);
    assert_eq!([1, 2].map(|group| missing[group].misallocated_to[0].group), [2, 1]);
}

#[test]
fn results_are_incremental_and_independent_of_threads_and_other_tests() {
    let (study, mut partials) = (create_study_with_identical_groups(), Vec::new());
    let store_partial = |partial: &homewater::baseline::Evaluation| partials.push(partial.clone());
    let complete = homewater::baseline::evaluate(
        &study,
        &create_fast_settings(),
        1,
        &Progress::unwatched(),
        store_partial,
    )
    .unwrap();
    assert_eq!(partials.len(), 7);
    assert_eq!(partials[0].groups[0].verdict, GroupVerdict::Untested);
    assert!(partials[1].pure == complete.pure && partials[1].mixtures.is_none());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert_eq!(pool.install(|| run_evaluation(&study, &create_fast_settings())), complete);
    assert_eq!(
        run_evaluation(&study, &EvaluateSettings { pure: false, ..create_fast_settings() }).proof,
        complete.proof
    );
}

#[test]
fn distinct_group_has_only_binomial_sampling_error() {
    let create_share = |group: &str, share| ExpectedShare { group: group.into(), share };
    let settings = EvaluateSettings {
        mixtures: true,
        replicates: 300,
        expected_shares: vec![create_share("set 0", 3.0), create_share("set 3", 7.0)],
        ..EvaluateSettings::self_assignment_only()
    };
    let errors = run_evaluation(&create_study_with_identical_groups(), &settings)
        .mixtures
        .unwrap()
        .errors
        .groups[0];
    // Tolerances are three standard errors.
    assert_close(errors.bias, 0.0, 0.006);
    assert_close(errors.rmse, (0.3 * 0.7 / 200.0_f64).sqrt(), 0.004);
    assert_close(errors.coverage, 0.9, 0.052);
}

#[test]
fn short_chains_match_the_rmse_of_long_chains() {
    let Some(baseline) = rubias_files::read_baseline("chinook") else { return };
    let study = create_study(baseline);
    let short = EvaluateSettings { mixtures: true, ..EvaluateSettings::self_assignment_only() };
    let [short, long] = [short.clone(), EvaluateSettings { sweeps: 4_000, ..short }]
        .map(|settings| run_evaluation(&study, &settings).mixtures.unwrap().errors.overall);
    println!("short {short:?}\nlong {long:?}");
    assert_close(short.rmse / long.rmse, 1.0, 0.05);
}

proptest! {
    #![proptest_config(create_seeded_config(24))]

    #[test]
    fn tiny_baselines_give_finite_results(
        seed: u32,
        locus_count in 1..4_usize,
        sizes in prop::collection::vec(1..4_usize, 2..4),
    ) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let stocks = generator.draw_populations(&sizes);
        let study = generator.build_study(&stocks[0], &stocks, None);
        let settings = EvaluateSettings { sweeps: 20, ..create_fast_settings() };
        let progress = Progress::unwatched();
        match homewater::baseline::evaluate(&study, &settings, seed, &progress, |_| {}) {
            Ok(result) => {
                let text = format!("{result:?} {:?}", run_assignment(&study));
                prop_assert!(!text.contains("NaN") && !text.contains(" inf,"), "{text}");
                prop_assert!(result.groups.iter().all(|group| group.verdict == GroupVerdict::TooFewFish));
            }
            Err(error) => {
                let text = error.to_string();
                prop_assert!(text.contains("only one") || text.contains("in the baseline"), "{text}");
            }
        }
    }
}

//! The memory budget. These tests set process-wide limits, so they have their own binary and run
//! one at a time.
#![cfg(not(target_arch = "wasm32"))]

use std::assert_matches;
use std::sync::{Mutex, MutexGuard, PoisonError};

use homewater::error::{EngineError, Result};
use homewater::genotypes::{Genotypes, Grouping, Study};
use homewater::job::Job;
use homewater::memory::{MAX_GRANTED_BYTES, MemoryBudget, set_granted_bytes};
use homewater::mixture::{self, MixtureSettings, Reference, StratumDraws};
use homewater::progress::Progress;
use homewater::simulate::{Recipe, simulate};

const STRATUM_COUNT: usize = 6;
const STRATUM_SIZE: usize = 30;

fn lock_and_reset_limit() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    let guard = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    set_granted_bytes(MAX_GRANTED_BYTES);
    guard
}

fn get_available_bytes() -> f64 {
    MemoryBudget::snapshot().get_available_bytes()
}

/// Sets the limit so that `bytes` are available beside the resident data.
fn set_available_bytes(bytes: f64) {
    set_granted_bytes(0);
    let resident_bytes = -get_available_bytes();
    set_granted_bytes(((resident_bytes + bytes) / 0.75).ceil() as u64);
}

fn create_stratified_study() -> Study {
    let recipe = Recipe {
        individuals: STRATUM_COUNT * STRATUM_SIZE,
        baseline_sizes: vec![30],
        ..Recipe::default()
    };
    let study = simulate(&recipe, 1, &Progress::unwatched()).unwrap().study;
    let mut sample = study.sample().clone();
    sample.strata = Some(Grouping {
        names: Vec::from_fn(STRATUM_COUNT, |stratum| format!("Week {stratum}")),
        index: Vec::from_fn(recipe.individuals, |fish| Some(fish % STRATUM_COUNT)),
    });
    Study::new(sample, study.baseline().cloned()).unwrap()
}

#[test]
fn reservations_add_up_and_the_error_names_the_total_and_the_limit() {
    let _lock = lock_and_reset_limit();
    set_granted_bytes(64 << 20);
    let budget = MemoryBudget::snapshot().reserve(30e6, "Unused.").unwrap();
    assert!(budget.reserve(budget.get_available_bytes(), "Unused.").is_ok());
    assert_eq!(
        serde_json::to_value(budget.reserve(30e6, "Use less.").unwrap_err()).unwrap(),
        serde_json::json!({
            "kind": "resource",
            "found": "This needs about 60 MB of memory, and the limit on this device is 50 MB.",
            "fix": "Use less.",
        })
    );
}

#[test]
fn genotypes_and_their_clones_count_until_dropped() {
    let _lock = lock_and_reset_limit();
    set_available_bytes(5e6);
    let create_2_mb = || Genotypes::new(1_000, 1_000);
    let matrices = vec![create_2_mb().unwrap(); 2];
    assert_matches!(create_2_mb(), Err(EngineError::Resource { .. }));
    drop(matrices);
    assert!(create_2_mb().is_ok());
    assert_eq!(get_available_bytes().floor(), 5e6);
}

#[test]
fn retained_draws_count_until_dropped() {
    let _lock = lock_and_reset_limit();
    let study = create_stratified_study();
    let initial_bytes = get_available_bytes();
    let settings = MixtureSettings { chains: 1, sweeps: Some(1_000), ..MixtureSettings::rubias() };
    let (_, draws) = mixture::analyse(&study, &settings, 1, &Progress::unwatched()).unwrap();
    // After burn-in, each stratum has 900 draws of an f32 and a bool for 4 collections.
    assert!(initial_bytes - get_available_bytes() >= (STRATUM_COUNT * 900 * 5 * 4) as f64);
    drop(draws);
    assert_eq!(get_available_bytes(), initial_bytes);
}

#[test]
fn concurrent_tasks_stay_within_the_budget_and_only_an_oversized_task_fails() {
    let _lock = lock_and_reset_limit();
    set_available_bytes(100.0);
    let sizes = [40.0, 40.0, 40.0, 101.0, 100.0, 30.0, 30.0, 30.0, 30.0];
    let live_bytes = Mutex::new(0.0);
    let run_task = |&bytes: &f64| {
        *live_bytes.lock().unwrap() += bytes;
        std::thread::sleep(std::time::Duration::from_millis(10));
        assert!(*live_bytes.lock().unwrap() <= 100.0);
        *live_bytes.lock().unwrap() -= bytes;
        Ok(bytes)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    let budget = MemoryBudget::snapshot();
    let results = pool.install(|| budget.map_in_batches(&sizes, |&bytes| bytes, "", run_task));
    let expected = sizes.map(|bytes| (bytes <= 100.0).then_some(bytes));
    assert_eq!(Vec::from_iter(results.into_iter().map(Result::ok)), expected);
}

#[test]
fn strata_that_fit_only_one_at_a_time_give_the_same_result() {
    let _lock = lock_and_reset_limit();
    let study = create_stratified_study();
    let settings = MixtureSettings { sweeps: Some(100), ..MixtureSettings::default() };
    let analyse =
        || mixture::analyse(&study, &settings, 1, &Progress::unwatched()).map(|(result, _)| result);
    let expected = analyse().unwrap();

    let reference = Reference::new(study.baseline().unwrap()).unwrap();
    let shared_bytes = Reference::estimate_bytes(reference.genotypes, reference.collections.len())
        + STRATUM_COUNT as f64
            * StratumDraws::estimate_retained_bytes(&reference, STRATUM_SIZE, &settings);
    let stratum_bytes = StratumDraws::estimate_working_bytes(
        &reference,
        &study.sample().genotypes,
        STRATUM_SIZE,
        &settings,
    );
    set_available_bytes(shared_bytes + 1.5 * stratum_bytes);
    assert_eq!(analyse(), Ok(expected));
    set_available_bytes(shared_bytes + 0.5 * stratum_bytes);
    assert_matches!(analyse(), Err(EngineError::Resource { .. }));
}

#[test]
fn under_any_limit_a_job_gives_the_same_result_or_a_resource_error() {
    let _lock = lock_and_reset_limit();
    let recipe = Recipe {
        populations: 2,
        fst: 0.2,
        loci: 8,
        individuals: 30,
        baseline_sizes: vec![15],
        ..Recipe::default()
    };
    let study = simulate(&recipe, 1, &Progress::unwatched()).unwrap().study;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    for job in Job::list_defaults() {
        let run_job =
            || pool.install(|| job.clone().run(&study, 1, &Progress::unwatched(), &|_| ()));
        set_granted_bytes(MAX_GRANTED_BYTES);
        let expected = run_job().unwrap();
        // The first limit that suffices is within a factor of 2 of the minimum, so tasks are throttled.
        let mut results = (0..30).map(|exponent| {
            set_available_bytes(f64::from(1 << exponent));
            run_job()
        });
        assert_matches!(results.next(), Some(Err(EngineError::Resource { .. })), "{job:?}");
        assert_eq!(
            results.find(|result| !matches!(result, Err(EngineError::Resource { .. }))),
            Some(Ok(expected))
        );
    }
}

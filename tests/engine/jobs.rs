//! Invariants of every job: determinism, cancellation and degenerate input.

use std::assert_matches;
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use homewater::error::{EngineError, Result};
use homewater::genotypes::Study;
use homewater::job::{Job, Outcome};
use homewater::progress::Progress;

use crate::support::random_data::DataGenerator;

fn create_study() -> Study {
    let mut generator = DataGenerator::new(1, 12);
    let (stocks, catch) =
        (generator.draw_populations(&[10, 10]), generator.draw_populations(&[15, 15, 15]).concat());
    generator.build_study(&catch, &stocks, None)
}

#[test]
fn the_thread_count_changes_nothing() {
    for job in Job::list_defaults() {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| job.clone().run(&create_study(), 9, &Progress::unwatched(), &|_| ()))
                .unwrap()
        });
        assert_eq!(one, five);
    }
}

/// A stage's label and its completed fraction.
type Event = (String, f64);

/// Runs `job` on one thread, so that its events have a fixed order, and sets the cancellation flag
/// during the event at `cancel_index`.
fn run_and_record(job: &Job, cancel_index: Option<usize>) -> (Result<Outcome>, Vec<Event>) {
    let (is_cancelled, events) = (AtomicBool::new(false), Mutex::new(Vec::new()));
    let listener = |label: &str, fraction| {
        let mut events = events.lock().unwrap();
        is_cancelled.fetch_or(cancel_index == Some(events.len()), Ordering::Relaxed);
        events.push((label.to_owned(), fraction));
    };
    let progress = Progress::new(&is_cancelled, &listener);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let result = pool.install(|| job.clone().run(&create_study(), 1, &progress, &|_| ()));
    (result, events.into_inner().unwrap())
}

#[test]
fn cancelling_at_the_start_middle_or_end_of_any_stage_stops_the_job() {
    for job in Job::list_defaults() {
        let (result, events) = run_and_record(&job, None);
        assert!(result.is_ok() && !events.is_empty(), "{job:?}");
        let mut first = 0;
        for stage in events.chunk_by(|_, (_, fraction)| *fraction > 0.0) {
            let last = first + stage.len() - 1;
            for cancel_index in BTreeSet::from([first, first.midpoint(last), last]) {
                let (result, received) = run_and_record(&job, Some(cancel_index));
                let event = &events[cancel_index];
                assert_eq!(result.err(), Some(EngineError::Cancelled), "{event:?}");
                // A step reports before it reads the flag, so one more step may be reported.
                let later_steps =
                    received[cancel_index + 1..].iter().filter(|(_, fraction)| *fraction > 0.0);
                assert!(
                    later_steps.count() <= 1,
                    "{event:?} was followed by {:?}",
                    &received[cancel_index + 1..]
                );
            }
            first = last + 1;
        }
    }
}

#[test]
fn degenerate_data_give_a_sound_result_or_a_message() {
    let mut generator = DataGenerator::new(1, 4);
    let (one, untyped) = (generator.draw_individuals(1, 0), vec![vec![Vec::new(); 4]; 5]);
    let identical = vec![one[0].clone(); 6];
    let stock_sets = [vec![], vec![one.clone()], vec![untyped.clone(), one.clone()]];
    for catch in [
        &one,
        &untyped,
        &identical,
        &[&one[..], &untyped].concat(),
        &generator.draw_individuals(4, 1),
    ] {
        for (stocks, job) in stock_sets
            .iter()
            .flat_map(|stocks| Job::list_defaults().into_iter().map(move |job| (stocks, job)))
        {
            match job.run(
                &generator.build_study(catch, stocks, None),
                1,
                &Progress::unwatched(),
                &|_| (),
            ) {
                Ok(outcome) => {
                    assert!(
                        ["NaN", " inf", "-inf", "[inf"]
                            .iter()
                            .all(|bad| !format!("{outcome:?}").contains(bad))
                    )
                }
                Err(error) => assert_matches!(error, EngineError::Input { .. }),
            }
        }
    }
}

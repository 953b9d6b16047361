//! End-to-end FLOCK analyses of simulated samples.

use homewater::flock::{FlockResult, FlockSettings, FlockStop, FlockVerdict, RunEnding, analyse};
use homewater::genotypes::Sample;
use homewater::index::ClusterIndex;
use homewater::progress::Progress;

use crate::support::random_data::{DataGenerator, create_grouping};

/// Three distinct populations of 20, then one individual with no genotype.
fn analyse_three_populations(settings: FlockSettings) -> FlockResult {
    let mut generator = DataGenerator::new(7, 60);
    let mut individuals = generator.draw_populations(&[20, 20, 20]).concat();
    individuals.push(vec![Vec::new(); 60]);
    let sites = Some(create_grouping((0..61).map(|individual| individual / 20)));
    let sample = Sample { sites, ..Sample::new(generator.build_genotypes(&individuals)) };
    analyse(&sample, &settings, 1, &Progress::unwatched()).unwrap()
}

#[test]
fn recovers_distinct_populations_and_excludes_untyped_individuals() {
    let result = analyse_three_populations(FlockSettings::default());
    assert_eq!(
        (result.verdict, result.stop),
        (FlockVerdict::Exactly { k: 3 }, FlockStop::SinglePlateau)
    );
    let result_at_three = &result.by_k[1];
    assert_eq!(
        result_at_three.assignment,
        Vec::from_iter((0..61).map(|i| (i < 60).then_some(ClusterIndex(i / 20))))
    );
    let sites = result_at_three.allocation.as_ref().unwrap().sites.as_ref().unwrap();
    assert_eq!(sites.counts.0, [[20, 0, 0], [0, 20, 0], [0, 0, 20], [0, 0, 0]]);
    assert_eq!(sites.mean_log10_likelihoods[3], None);
    let test = sites.test.as_ref().unwrap();
    assert_eq!((test.statistic.round(), test.degrees_of_freedom), (120.0, 4));
}

#[test]
fn aborted_runs_are_counted_and_form_no_plateau() {
    let result = analyse_three_populations(FlockSettings { k: Some(30), ..Default::default() });
    let at_k = &result.by_k[0];
    assert_eq!(
        (result.verdict, at_k.aborted_count, at_k.mean_llod),
        (FlockVerdict::Undecided, 50, None)
    );
    assert!(
        at_k.plateaus.is_empty() && at_k.runs.iter().all(|run| run.ending == RunEnding::Aborted)
    );
}

#[test]
fn reaching_max_k_gives_a_lower_bound() {
    let result = analyse_three_populations(FlockSettings { max_k: 2, ..Default::default() });
    assert_eq!(
        (result.verdict, result.stop),
        (FlockVerdict::AtLeast { k: 2 }, FlockStop::HighestK)
    );
}

#[test]
fn individuals_below_min_llod_are_unallocated() {
    let get_llod = |result: &FlockResult, i: usize| {
        result.by_k[0].allocation.as_ref().unwrap().individuals[i].as_ref().unwrap().llod
    };
    let min_llod =
        get_llod(&analyse_three_populations(FlockSettings { k: Some(3), ..Default::default() }), 0);
    let result =
        analyse_three_populations(FlockSettings { k: Some(3), min_llod, ..Default::default() });
    let allocated = Vec::from_iter(result.by_k[0].assignment[..60].iter().map(Option::is_some));
    assert_eq!(allocated, Vec::from_iter((0..60).map(|i| get_llod(&result, i) >= min_llod)));
    assert!(allocated[0] && allocated.contains(&false));
}

#[test]
fn trace_matches_the_first_run_of_the_analysis() {
    let mut generator = DataGenerator::new(7, 20);
    let individuals = generator.draw_populations(&[20, 20]).concat();
    let sample = Sample::new(generator.build_genotypes(&individuals));
    let trace = homewater::flock::trace_run(&sample, 2, 5, &Progress::unwatched()).unwrap();
    let settings = FlockSettings { k: Some(2), ..Default::default() };
    let run =
        analyse(&sample, &settings, 5, &Progress::unwatched()).unwrap().by_k[0].runs[0].clone();
    assert_eq!((trace.ending, trace.steps.len()), (RunEnding::Stable, run.iteration_count + 1));
    let last = trace.steps.last().unwrap();
    assert_eq!((Some(last.mean_llod), last.moved_count), (run.mean_llod, 0));
    assert!(trace.steps[1].moved_count > 0);
}

//! Simulated designs with several populations.

use homewater::progress::Progress;
use homewater::simulate::{Divergence, Populations, Recipe, compare_with_truth};

use crate::methods::{
    Method, MethodOutcome, Verdict, format_count, map_data_sets, simulate_data_set,
};
use crate::report::{Estimate, print_table};

const SET_COUNT: usize = 40;
const REFERENCE_SET_COUNT: usize = 5;
const DRAW_COUNT: usize = 5;

/// Latch et al. (2006), as the FLOCK paper describes it.
pub fn create_latch_recipe(fst: f64) -> Recipe {
    Recipe { populations: 5, individuals: 500, loci: 10, alleles: 13, fst, ..Recipe::default() }
}

pub fn create_uneven_recipe() -> Recipe {
    Recipe {
        individuals: 320,
        shares: vec![10.0, 10.0, 10.0, 1.0, 1.0],
        loci: 20,
        ..create_latch_recipe(0.05)
    }
}

pub fn print_report(seed: u32) {
    println!("## How many populations: several\n");
    println!(
        "As in the FLOCK paper, \"at least k\" is correct if k does not exceed the true K. An incorrect verdict is \
         any other verdict of two or more.\n"
    );
    print_latch_report(seed);
    print_island_report(seed);
    print_uneven_report(seed);
}

fn list_recipe_verdicts(recipe: &Recipe, method: Method, series: (u32, &str)) -> Vec<Verdict> {
    let set_count = if method == Method::Evidence { SET_COUNT } else { REFERENCE_SET_COUNT };
    method.list_verdicts(series, set_count, |_, seed| simulate_data_set(recipe, seed).study)
}

fn print_latch_report(seed: u32) {
    println!("### The Latch design\n\nFive populations of 100, at 10 loci of 13 alleles.\n");
    let format_row = |fst: f64, method: Method| {
        let verdicts = list_recipe_verdicts(
            &create_latch_recipe(fst),
            method,
            (seed, &format!("Latch {fst}")),
        );
        vec![
            fst.to_string(),
            method.get_name(),
            format_count(&verdicts, |verdict| verdict == Verdict::Exactly(5)),
            format_count(&verdicts, |verdict| {
                verdict.is_correct(5) && verdict.population_count() >= 3
            }),
            format_count(&verdicts, |verdict| verdict.is_incorrect(5)),
        ]
    };
    print_table(
        &["FST", "Method", "Exactly 5", "5, or at least 3 to 5", "Incorrect verdicts"],
        [0.03, 0.02].into_iter().flat_map(|fst| Method::ALL.map(|method| format_row(fst, method))),
    );
}

fn print_island_report(seed: u32) {
    println!(
        "### The island design\n\nA draw is the FLOCK paper's 45 sets: five each of 2, 4 and 8 \
         populations at 10, 30 and 50 loci, with Nm = 5 and 30 individuals a population. The sets of \
         one draw and one K are sampled from the same simulated populations. The paper reports 28 \
         correct for FLOCK and 21 for STRUCTURE. Counts are per draw.\n"
    );
    let create_recipe = |k: usize, locus_count: usize| Recipe {
        model: Divergence::Island,
        migrants: 5.0,
        populations: k,
        individuals: 30 * k,
        loci: locus_count,
        ..Recipe::default()
    };
    let (true_ks, progress) = ([2, 4, 8], &Progress::unwatched());
    let sources = map_data_sets((seed, "islands"), 3 * DRAW_COUNT, |index, seed| {
        Populations::new(&create_recipe(true_ks[index % 3], 50), seed, progress).unwrap()
    });
    let get_true_k = |set: usize| true_ks[set / 15 % 3];
    let create_study = |set: usize, seed| {
        let recipe = create_recipe(get_true_k(set), [10, 30, 50][set % 3]);
        sources[set / 15].draw_sample(&recipe, seed, progress).unwrap().study
    };
    let format_row = |method: Method| {
        let draw_count = if method == Method::Evidence { DRAW_COUNT } else { 1 };
        let verdicts =
            method.list_verdicts((seed, "island samples"), 45 * draw_count, create_study);
        let format_mean_count = |predicate: fn(Verdict, usize) -> bool| {
            let count_matches = |draw: &[Verdict]| {
                (0..45).filter(|&set| predicate(draw[set], get_true_k(set))).count() as f64
            };
            let estimate = Estimate::from_replicates(verdicts.chunks(45).map(count_matches));
            if draw_count == 1 { estimate.mean.to_string() } else { format!("{estimate:.1}") }
        };
        vec![
            method.get_name(),
            draw_count.to_string(),
            format_mean_count(Verdict::is_correct),
            format_mean_count(|verdict, true_k| verdict.population_count() == true_k),
            format_mean_count(Verdict::is_incorrect),
            format_mean_count(|verdict, _| verdict.population_count() < 2),
        ]
    };
    print_table(
        &[
            "Method",
            "Draws",
            "Correct",
            "Of those, K or at least K itself",
            "Incorrect verdicts",
            "Undecided or 1",
        ],
        Method::ALL.map(format_row),
    );
}

/// Whether each of the first three populations has most of its members in a cluster of its own.
fn detects_large_populations(truth: &[Option<usize>], outcome: &MethodOutcome) -> bool {
    let agreement = compare_with_truth(truth, &outcome.assignment);
    let is_detected = |population: usize| {
        let cluster = agreement.matches.iter().position(|&matched| matched == Some(population));
        cluster.is_some_and(|cluster| agreement.counts.0[population][cluster] >= 80)
    };
    (0..3).all(is_detected)
}

fn print_uneven_report(seed: u32) {
    println!(
        "### Uneven samples\n\nPopulations of 100, 100, 100, 10 and 10 at FST 0.05, with 20 loci of 13 \
         alleles. A large one is detected if 80 of its members are in its matched cluster.\n"
    );
    let format_row = |method: Method| {
        let set_count = if method == Method::Evidence { SET_COUNT } else { REFERENCE_SET_COUNT };
        let outcomes = map_data_sets((seed, "uneven"), set_count, |_, seed| {
            let set = simulate_data_set(&create_uneven_recipe(), seed);
            let outcome = method.run(&set.study, seed);
            (detects_large_populations(&set.truth.populations.index, &outcome), outcome.verdict)
        });
        vec![
            method.get_name(),
            format_count(&outcomes, |(is_detected, _)| is_detected),
            format_count(&outcomes, |(_, verdict)| verdict.population_count() == 5),
            format_count(&outcomes, |(_, verdict)| verdict.population_count() > 5),
            format_count(&outcomes, |(_, verdict)| {
                verdict.is_incorrect(5) && verdict.population_count() < 5
            }),
        ]
    };
    print_table(
        &["Method", "Three large detected", "All 5", "More than 5", "\"Exactly\" fewer"],
        Method::ALL.map(format_row),
    );
}

#[test]
fn the_latch_design_gives_five_populations() {
    let verdicts = Method::Evidence.list_verdicts((1, "test"), 3, |_, seed| {
        simulate_data_set(&create_latch_recipe(0.03), seed).study
    });
    assert!(verdicts.iter().all(|verdict| verdict.population_count() == 5), "{verdicts:?}");
}

//! Whether membership probabilities are calibrated, and ancestry proportions accurate.

use homewater::clusters::{ClustersSettings, analyse};
use homewater::index::IndividualIndex;
use homewater::progress::Progress;
use homewater::simulate::{Recipe, SimulatedMarker, compare_with_truth};

use crate::known_k::{create_latch_recipe, create_uneven_recipe};
use crate::methods::{map_data_sets, simulate_data_set};
use crate::report::{Estimate, print_table};

const SET_COUNT: usize = 6;
const BIN_EDGES: [f64; 6] = [0.0, 0.5, 0.7, 0.9, 0.99, 1.01];

/// One individual's true and estimated proportions at the true K, in the order of the true
/// populations.
struct Proportions {
    population: usize,
    true_ancestry: Vec<f64>,
    memberships: Vec<f64>,
    ancestry: Vec<f64>,
}

fn estimate_proportions(recipe: &Recipe, ancestry: bool, seed: u32) -> Vec<Proportions> {
    let (set, k) = (simulate_data_set(recipe, seed), recipe.populations);
    let settings = ClustersSettings { min_k: k, max_k: k, ancestry };
    let result =
        analyse(set.study.sample(), &settings, seed, &Progress::unwatched(), |_| ()).unwrap();
    let (at_k, truth) = (&result.by_k[k - 1], &set.truth.populations.index);
    let matches = compare_with_truth(truth, &at_k.assignment).matches;
    let clusters =
        Vec::from_iter((0..k).map(|p| matches.iter().position(|&matched| matched == Some(p))));
    let reorder_row = |row: &Vec<f32>| {
        Vec::from_iter(clusters.iter().map(|c| c.map_or(0.0, |c| f64::from(row[c]))))
    };
    let get_proportions = |individual: usize| Proportions {
        population: truth[individual].unwrap(),
        true_ancestry: set.truth.compute_ancestry(IndividualIndex(individual)),
        memberships: reorder_row(&at_k.memberships[individual]),
        ancestry: at_k
            .ancestry
            .as_ref()
            .map(|rows| reorder_row(&rows[individual]))
            .unwrap_or_default(),
    };
    (0..truth.len()).map(get_proportions).collect()
}

/// Each individual's highest probability, and whether that cluster is the correct one.
fn list_assignments(recipe: &Recipe, series: (u32, &str), set_count: usize) -> Vec<(f64, bool)> {
    let assign_individual = |proportions: Proportions| {
        let best = (1..proportions.memberships.len()).fold(0, |best, index| {
            if proportions.memberships[index] > proportions.memberships[best] {
                index
            } else {
                best
            }
        });
        (proportions.memberships[best], best == proportions.population)
    };
    map_data_sets(series, set_count, |_, seed| estimate_proportions(recipe, false, seed))
        .into_iter()
        .flatten()
        .map(assign_individual)
        .collect()
}

fn compute_rmse(proportions: &[Proportions], get_estimate: fn(&Proportions) -> &[f64]) -> f64 {
    let pairs = proportions
        .iter()
        .flat_map(|proportions| get_estimate(proportions).iter().zip(&proportions.true_ancestry));
    Estimate::from_replicates(pairs.map(|(estimated, truth)| (estimated - truth).powi(2)))
        .mean
        .sqrt()
}

fn create_admixed_recipe(marker: SimulatedMarker, locus_count: usize, fst: f64) -> Recipe {
    Recipe {
        populations: 3,
        individuals: 150,
        admixed: 0.4,
        marker,
        loci: locus_count,
        fst,
        ..Recipe::default()
    }
}

pub fn print_report(seed: u32) {
    println!("## Membership probabilities\n");
    println!(
        "Individuals at the true K, over {SET_COUNT} sets, by the probability of their most probable cluster. A \
         cell gives the mean probability, the fraction correct, and the number of individuals.\n"
    );
    let snps = Recipe {
        populations: 3,
        individuals: 150,
        marker: SimulatedMarker::Snp,
        loci: 200,
        fst: 0.025,
        ..Recipe::default()
    };
    let designs = [
        ("Latch, FST 0.03", create_latch_recipe(0.03)),
        ("Latch, FST 0.05, FIS 0.15", Recipe { inbreeding: 0.15, ..create_latch_recipe(0.05) }),
        ("Uneven samples", create_uneven_recipe()),
        ("3 × 50, 200 SNPs, FST 0.025", snps),
    ];
    let format_row = |(name, recipe): (&str, Recipe)| {
        let assignments = list_assignments(&recipe, (seed, name), SET_COUNT);
        let format_cell = |edges: &[f64]| {
            let in_bin = Vec::from_iter(
                assignments
                    .iter()
                    .filter(|assignment| (edges[0]..edges[1]).contains(&assignment.0)),
            );
            let predicted =
                Estimate::from_replicates(in_bin.iter().map(|assignment| assignment.0)).mean;
            let accuracy =
                Estimate::from_replicates(in_bin.iter().map(|assignment| f64::from(assignment.1)))
                    .mean;
            if in_bin.is_empty() {
                "none".into()
            } else {
                format!("{predicted:.3}, {accuracy:.3} ({})", in_bin.len())
            }
        };
        [name.to_string()].into_iter().chain(BIN_EDGES.windows(2).map(format_cell)).collect()
    };
    print_table(
        &["Design", "Under 0.5", "0.5 to 0.7", "0.7 to 0.9", "0.9 to 0.99", "Over 0.99"],
        designs.map(format_row),
    );

    println!("## Ancestry proportions\n");
    println!(
        "Three populations of 50, in which 40% of individuals have up to half their ancestry from one \
         other. Root mean square error against the true proportions at K = 3, over {SET_COUNT} sets. \
         Membership probabilities, misread as ancestry, are given for comparison.\n"
    );
    let designs = [
        (
            "30 microsatellites, FST 0.1",
            create_admixed_recipe(SimulatedMarker::Microsatellite, 30, 0.1),
        ),
        ("200 SNPs, FST 0.1", create_admixed_recipe(SimulatedMarker::Snp, 200, 0.1)),
        ("1,000 SNPs, FST 0.05", create_admixed_recipe(SimulatedMarker::Snp, 1_000, 0.05)),
    ];
    let format_row = |(name, recipe): (&str, Recipe)| {
        let sets = map_data_sets((seed, name), SET_COUNT, |_, seed| {
            estimate_proportions(&recipe, true, seed)
        });
        let format_rmse = |estimate| {
            format!(
                "{:.3}",
                Estimate::from_replicates(sets.iter().map(|set| compute_rmse(set, estimate)))
            )
        };
        vec![
            name.to_string(),
            format_rmse(|proportions| &proportions.ancestry),
            format_rmse(|proportions| &proportions.memberships),
        ]
    };
    print_table(&["Markers", "Ancestry", "Memberships"], designs.map(format_row));
}

#[test]
fn membership_probabilities_are_calibrated() {
    let assignments = list_assignments(&create_latch_recipe(0.04), (1, "test"), 3);
    let excess = Estimate::from_replicates(
        assignments.iter().map(|&(predicted, is_correct)| predicted - f64::from(is_correct)),
    );
    assert!(excess.mean.abs() < 3.0 * excess.error, "{excess:.3}");
}

#[test]
fn ancestry_has_under_half_the_rmse_of_memberships() {
    let proportions =
        estimate_proportions(&create_admixed_recipe(SimulatedMarker::Snp, 400, 0.15), true, 1);
    let [ancestry, memberships] = [
        compute_rmse(&proportions, |b| &b.ancestry),
        compute_rmse(&proportions, |b| &b.memberships),
    ];
    assert!(ancestry < memberships / 2.0, "{ancestry} against {memberships}");
}

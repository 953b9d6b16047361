use homewater::baseline::{EvaluateSettings, MislabelledFish, MislabelledKind};
use homewater::index::IndividualIndex;
use homewater::random::{Task, create_rng};
use rand::seq::SliceRandom;

use super::{create_study, run_assignment, run_evaluation};
use crate::support::random_data::{DataGenerator, assert_close};
use crate::support::rubias_files::{self, Csv};

#[test]
fn self_assignment_matches_rubias() {
    for name in ["chinook", "blueback"] {
        let Some(baseline) = rubias_files::read_baseline(name) else { return };
        let result = run_assignment(&create_study(baseline));
        let expected = Csv::read_expected(&format!("self_assign_{name}")).unwrap();
        let fish = result.individuals.iter();
        let best = fish.clone().map(|fish| fish.best_collection.as_deref().unwrap());
        assert_eq!(Vec::from_iter(best), expected.get_column("top_collection"));
        let best = fish.clone().map(|fish| fish.best_group.as_deref().unwrap());
        assert_eq!(Vec::from_iter(best), expected.get_column("top_repunit"));

        let headings =
            ["own_log_likelihood", "own_z_score", "top_z_score", "own_repunit_scaled_likelihood"];
        let columns = headings.map(|heading| expected.parse_column(heading));
        let mut max_difference = 0.0_f64;
        for (row, fish) in fish.enumerate() {
            let actual = [
                fish.labelled_log_likelihood,
                fish.labelled_z,
                fish.best_z,
                fish.labelled_group_probability,
            ];
            for (actual, column) in actual.iter().zip(&columns) {
                max_difference = max_difference.max((actual.unwrap() - column[row]).abs());
            }
        }
        println!("{name}: largest difference {max_difference:e}");
        assert!(max_difference < 1e-4);

        // Recompute each curve from rubias's probabilities.
        let (labelled, top) = (expected.get_column("repunit"), expected.get_column("top_repunit"));
        let probabilities = expected.parse_column("top_repunit_scaled_likelihood");
        for (group, curve) in result.groups.iter().zip(&result.curves) {
            let point = curve.points.iter().find(|point| point.cut_off == 0.8).unwrap();
            let assigned = (0..labelled.len())
                .filter(|&fish| top[fish] == group && probabilities[fish] >= 0.8);
            let correct_count =
                assigned.clone().filter(|&fish| labelled[fish] == group).count() as f64;
            let size = labelled.iter().filter(|&labelled| labelled == group).count() as f64;
            assert_eq!(
                (point.assigned_count, point.recall),
                (assigned.count(), correct_count / size)
            );
            assert_eq!(
                point.precision,
                (point.assigned_count > 0).then(|| correct_count / point.assigned_count as f64)
            );
        }
    }
}

#[test]
fn shuffled_labels_give_chance_recall_with_ranked_loci() {
    let Some(mut baseline) = rubias_files::read_baseline("chinook") else { return };
    baseline.collections.index.shuffle(&mut create_rng(1, Task::Named("shuffled labels", &[])));
    let study = create_study(baseline);
    let by_group = run_assignment(&study).by_group;
    let curve = run_evaluation(
        &study,
        &EvaluateSettings { loci: true, ..EvaluateSettings::self_assignment_only() },
    );
    let ranked_recalls =
        Vec::from_iter(curve.loci.unwrap().points.iter().map(|point| point.mean_recall));
    println!("shuffled: all loci {:.4}, ranked loci {ranked_recalls:.4?}", by_group.mean_recall);
    // The standard error of the mean recall is about 0.003.
    for recall in ranked_recalls.into_iter().chain([by_group.mean_recall]) {
        assert_close(recall, 1.0 / 39.0, 0.01);
    }
}

#[test]
fn top_ranked_uninformative_loci_give_chance_accuracy() {
    let mut generator = DataGenerator::new(2, 2_000);
    let stocks = [(); 2].map(|()| generator.draw_individuals(100, 0));
    let settings = EvaluateSettings { loci: true, ..EvaluateSettings::self_assignment_only() };
    let curve =
        run_evaluation(&generator.build_study(&stocks[0], &stocks, None), &settings).loci.unwrap();
    // The standard error is about 0.04.
    for point in curve.points.iter().filter(|point| (10..=200).contains(&point.locus_count)) {
        assert_close(point.accuracy, 0.5, 0.12);
    }
}

#[test]
fn mislabelled_fish_is_listed_and_untyped_fish_is_unassigned() {
    let mut generator = DataGenerator::new(3, 100);
    let mut stocks = generator.draw_populations(&[60, 60]);
    stocks[0][4] = generator.draw_individuals(1, 1).remove(0);
    stocks[0][5] = vec![Vec::new(); 100];
    let result = run_assignment(&generator.build_study(&stocks[0], &stocks, None));
    let swapped =
        MislabelledFish { individual: IndividualIndex(4), kind: MislabelledKind::OtherGroup };
    assert_eq!(result.mislabelled, [swapped]);
    assert_eq!(result.individuals[5].best_group, None);
    assert_eq!(result.by_group.counts.0, [[58, 1], [0, 60]]);
}

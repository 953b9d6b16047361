use homewater::simulate::{Recipe, find_example, list_examples};

use super::run_simulation;
use crate::support::random_data::wrap_individuals;

#[test]
fn every_example_matches_its_recipe_and_is_described_as_simulated() {
    for example in list_examples() {
        let simulated = run_simulation(&example.recipe, example.seed);
        let genotypes = &simulated.study.sample().genotypes;
        assert_eq!(genotypes.individual_count(), example.recipe.individuals);
        assert_eq!(simulated.loci.len(), example.recipe.loci);
        for (locus, names) in genotypes.loci().iter().zip(&simulated.loci) {
            assert_eq!(locus.alleles.len(), names.alleles.len());
            assert!(names.alleles.is_sorted());
        }
        assert!(example.description.contains("simulated"));
    }
}

#[test]
fn the_baltic_baseline_lacks_the_neva() {
    let simulated = run_simulation(&find_example("baltic-salmon").unwrap().recipe, 1);
    let collections = &simulated.study.baseline().unwrap().collections;
    assert_eq!(collections.names, ["Tornionjoki", "Simojoki", "Iijoki", "Oulujoki"]);
    assert_eq!(simulated.truth.withheld, [4]);
    assert_eq!(simulated.truth.counts, [120, 45, 60, 30, 45]);
    assert_eq!(simulated.study.sample().sites, None);
}

#[test]
fn a_fully_withheld_group_is_not_a_reporting_group() {
    let (baseline_sizes, withheld) = (vec![2, 1, 5, 5, 0, 3], vec![2, 3]);
    let recipe =
        Recipe { populations: 6, groups: 3, baseline_sizes, withheld, ..Recipe::default() };
    let simulated = run_simulation(&recipe, 1);
    let baseline = simulated.study.baseline().unwrap();
    assert_eq!(baseline.collections.names, ["Pop1", "Pop2", "Pop6"]);
    assert_eq!(
        baseline.collections.list_members(),
        wrap_individuals(&[vec![0, 1], vec![2], vec![3, 4, 5]])
    );
    let groups = baseline.groups.as_ref().unwrap();
    assert_eq!(groups.names, ["Group1", "Group3"]);
    assert_eq!(groups.list_items(std::convert::identity), [vec![0, 1], vec![2]]);
    assert_eq!(simulated.truth.collections, [0, 1, 5]);
    assert_eq!(simulated.truth.withheld, [2, 3, 4]);
}

#[test]
fn units_never_mix_populations() {
    let shares = vec![5.0, 0.0, 2.0, 3.0];
    let simulated =
        run_simulation(&Recipe { individuals: 10, shares, unit_size: 3, ..Recipe::default() }, 1);
    let units = simulated.study.sample().list_unit_members();
    assert_eq!(units, wrap_individuals(&[vec![0, 1, 2], vec![3, 4], vec![5, 6], vec![7, 8, 9]]));
}

//! Verdicts on data with a known structure.

use homewater::clusters::{self, ClusterKind, ClustersCaveat, ClustersSettings, ClustersVerdict};
use homewater::genotypes::Sample;
use homewater::index::ClusterIndex;
use homewater::progress::Progress;
use homewater::simulate::{Recipe, SimulatedMarker, compare_with_truth, simulate};

use super::analyse_with_defaults;
use crate::support::random_data::assert_close;
use crate::support::reference_data;

const NO_STRUCTURE: ClustersVerdict = ClustersVerdict::NoStructure { k: 1 };

fn simulate_sample(recipe: Recipe) -> Sample {
    simulate(&recipe, 5, &Progress::unwatched()).unwrap().study.sample().clone()
}

fn create_one_population_recipe() -> Recipe {
    Recipe { populations: 1, individuals: 100, ..Recipe::default() }
}

fn create_three_population_recipe() -> Recipe {
    Recipe { populations: 3, individuals: 120, fst: 0.1, ..Recipe::default() }
}

#[test]
fn distinct_populations_are_counted_with_every_marker() {
    for (marker, loci) in [
        (SimulatedMarker::Microsatellite, 20),
        (SimulatedMarker::Snp, 150),
        (SimulatedMarker::Aflp, 300),
    ] {
        let sample = simulate_sample(Recipe {
            marker,
            loci,
            missing: 0.1,
            ..create_three_population_recipe()
        });
        let result = analyse_with_defaults(&sample);
        assert_eq!(result.verdict, ClustersVerdict::Exactly { k: 3 }, "{marker:?}");
        assert!(
            compare_with_truth(&sample.sites.unwrap().index, &result.assignment).correct > 0.95
        );
    }
}

#[test]
fn inbreeding_and_null_alleles_are_not_structure() {
    for recipe in [
        Recipe { inbreeding: 0.5, ..create_one_population_recipe() },
        Recipe { null_alleles: 0.3, null_loci: 0.5, ..create_one_population_recipe() },
    ] {
        assert_eq!(analyse_with_defaults(&simulate_sample(recipe)).chosen_k, 1);
    }
}

#[test]
fn linked_snps_are_pruned_and_unlinked_ones_kept() {
    let snps = Recipe { marker: SimulatedMarker::Snp, loci: 300, ..create_one_population_recipe() };
    let linked =
        analyse_with_defaults(&simulate_sample(Recipe { snps_per_tag: 5, ..snps.clone() }));
    assert_eq!(linked.verdict, NO_STRUCTURE);
    assert!(linked.linked_locus_count > 150, "{}", linked.linked_locus_count);
    let structured =
        analyse_with_defaults(&simulate_sample(Recipe { populations: 2, fst: 0.3, ..snps }));
    assert!(structured.linked_locus_count < 30, "{}", structured.linked_locus_count);
}

#[test]
fn families_are_not_populations() {
    let result = analyse_with_defaults(&simulate_sample(Recipe {
        siblings: 0.25,
        ..create_three_population_recipe()
    }));
    let families = result.clusters.iter().filter(|cluster| cluster.kind == ClusterKind::Family);
    assert_eq!((result.verdict, families.count()), (ClustersVerdict::Exactly { k: 3 }, 3));
    assert_eq!(result.assignment.iter().max(), Some(&Some(ClusterIndex(2))));

    let result = analyse_with_defaults(&simulate_sample(Recipe {
        siblings: 1.0,
        family_size: 25,
        ..create_one_population_recipe()
    }));
    assert_eq!(
        (result.verdict, result.caveat),
        (ClustersVerdict::Undecided, Some(ClustersCaveat::OnlyKin))
    );
}

#[test]
fn hybrids_are_not_populations() {
    let result = analyse_with_defaults(&simulate_sample(Recipe {
        populations: 2,
        admixed: 0.5,
        fst: 0.3,
        loci: 50,
        ..create_three_population_recipe()
    }));
    assert!(matches!(
        result.verdict,
        ClustersVerdict::Exactly { k: 2 } | ClustersVerdict::AtLeast { k: 2 }
    ));
    assert!(result.clusters.iter().any(|c| c.kind == ClusterKind::Admixed && c.sources.is_some()));
}

#[test]
fn hierarchical_structure_is_detected_and_nested_in_the_tree() {
    let sample = simulate_sample(Recipe {
        populations: 4,
        groups: 2,
        group_fst: 0.3,
        fst: 0.03,
        loci: 80,
        ..Recipe::default()
    });
    let result = analyse_with_defaults(&sample);
    assert_eq!(result.verdict, ClustersVerdict::Exactly { k: 4 });
    assert!(result.by_k[3].is_nested);
    let populations = compare_with_truth(&sample.sites.unwrap().index, &result.assignment).matches;
    for join in &result.tree[..2] {
        let [a, b] = join.children.map(|cluster| populations[cluster].unwrap());
        assert_eq!(a / 2, b / 2);
    }
}

#[test]
fn labels_are_stable_across_k_and_proportions_sum_to_one() {
    let sample = simulate_sample(Recipe {
        populations: 5,
        individuals: 150,
        fst: 0.2,
        ..create_three_population_recipe()
    });
    let mut partial_k_counts = Vec::new();
    let settings = ClustersSettings { min_k: 10, ..Default::default() };
    let on_partial = |build_partial: &dyn Fn() -> clusters::ClustersResult| {
        partial_k_counts.push(build_partial().by_k.len())
    };
    let result =
        clusters::analyse(&sample, &settings, 1, &Progress::unwatched(), on_partial).unwrap();
    assert_eq!(partial_k_counts[..9], Vec::from_iter(2..=10));
    assert_close(result.by_k.iter().map(|at_k| at_k.probability).sum(), 1.0, 1e-9);
    for at_k in &result.by_k {
        for row in at_k.memberships.iter().chain(at_k.ancestry.as_deref().unwrap()) {
            assert_close(row.iter().sum::<f32>().into(), 1.0, 1e-3);
        }
        assert_eq!(at_k.site_counts.as_ref().unwrap().0.concat().iter().sum::<u32>(), 150);
    }
    // From the true K on, no individual changes cluster.
    assert!(result.by_k[5..].iter().all(|at_k| at_k.assignment == result.assignment));
    let clusters_in_order =
        Vec::from_iter(result.order.iter().map(|&i| result.assignment[i].unwrap()));
    let runs = Vec::from_iter(clusters_in_order.chunk_by(|a, b| a == b).map(|run| run[0]));
    assert_eq!(runs, result.tree.last().unwrap().clusters);
}

#[test]
fn a_search_stopped_by_max_k_gives_a_lower_bound() {
    let settings = ClustersSettings { max_k: 2, ..Default::default() };
    let result = clusters::analyse(
        &simulate_sample(create_three_population_recipe()),
        &settings,
        1,
        &Progress::unwatched(),
        |_| (),
    )
    .unwrap();
    assert_eq!(
        (result.verdict, result.caveat),
        (ClustersVerdict::AtLeast { k: 2 }, Some(ClustersCaveat::HighestK))
    );
}

#[test]
fn the_twelve_nested_populations_of_adegenet_are_found() {
    let Some(sample) = reference_data::read_genepop("clusters/dapcIllus_c.gen") else { return };
    let result = analyse_with_defaults(&sample);
    assert_eq!((result.verdict, result.chosen_k), (ClustersVerdict::Exactly { k: 12 }, 12));
    assert!(
        compare_with_truth(&sample.sites.unwrap().index, &result.assignment).adjusted_rand > 0.8
    );
}

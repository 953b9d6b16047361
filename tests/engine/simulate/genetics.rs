//! Compares each simulated process with its theoretical expectation. Tolerances are about four
//! standard errors.

use homewater::index::IndividualIndex;
use homewater::progress::Progress;
use homewater::simulate::{Populations, Recipe, Simulated, SimulatedMarker};
use homewater::summary::compute_differentiation;

use super::run_simulation;

/// An individual's called copies at each locus.
fn list_copies(simulated: &Simulated, individual: usize) -> Vec<&[u32]> {
    simulated
        .study
        .sample()
        .genotypes
        .iter_genotypes(IndividualIndex(individual))
        .map(|(_, genotype)| genotype.copies())
        .collect()
}

/// The proportion of all genotypes that satisfy `predicate`.
fn compute_proportion(simulated: &Simulated, predicate: impl Fn(&[u32]) -> bool) -> f64 {
    let genotypes = (0..simulated.truth.families.len())
        .flat_map(|individual| list_copies(simulated, individual));
    compute_mean(genotypes.map(|copies| f64::from(predicate(copies))))
}

fn compute_mean(values: impl Iterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

fn is_heterozygous(copies: &[u32]) -> bool {
    copies.first() != copies.last()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() < tolerance,
        "expected {expected} ± {tolerance}, got {actual}"
    );
}

/// 40,000 genotypes of one population with nearly uniform allele frequencies.
fn create_uniform_recipe(marker: SimulatedMarker) -> Recipe {
    Recipe { populations: 1, fst: 0.0, marker, loci: 200, evenness: 1_000.0, ..Recipe::default() }
}

#[test]
fn sampled_alleles_follow_the_frequencies() {
    let recipe =
        Recipe { populations: 2, loci: 5, evenness: 5.0, individuals: 20_000, ..Recipe::default() };
    let populations = Populations::new(&recipe, 1, &Progress::unwatched()).unwrap();
    let simulated = run_simulation(&recipe, 1);
    let genotypes = &simulated.study.sample().genotypes;
    for (population, members) in simulated.truth.populations.list_members().into_iter().enumerate()
    {
        let frequencies =
            (0..5).flat_map(|locus| populations.iter_frequencies(locus).nth(population).unwrap());
        assert_eq!(genotypes.allele_count(), 50);
        for (count, p) in genotypes.count_alleles(members).into_iter().zip(frequencies) {
            assert_near(f64::from(count) / 20_000.0, *p, 4.0 * (p / 20_000.0).sqrt());
        }
    }
}

#[test]
fn drift_reaches_the_chosen_fst_within_and_between_groups() {
    for (marker, loci) in [(SimulatedMarker::Microsatellite, 500), (SimulatedMarker::Snp, 4_000)] {
        let recipe =
            Recipe { marker, loci, groups: 2, fst: 0.04, group_fst: 0.1, ..Recipe::default() };
        let simulated = run_simulation(&recipe, 1);
        let actual =
            compute_differentiation(simulated.study.sample(), &Progress::unwatched()).unwrap();
        assert_near(actual.pairwise_fst[0][1].unwrap(), 0.04, 0.005);
        assert_near(actual.pairwise_fst[1][2].unwrap(), 1.0 - 0.96 * 0.9, 0.012);
        assert_near(actual.fst.unwrap(), simulated.truth.fst, 0.003);
    }
}

#[test]
fn inbreeding_reduces_heterozygosity_by_fis() {
    let recipe = create_uniform_recipe(SimulatedMarker::Microsatellite);
    assert_near(compute_proportion(&run_simulation(&recipe, 1), is_heterozygous), 0.9, 0.006);
    assert_near(
        compute_proportion(
            &run_simulation(&Recipe { inbreeding: 0.3, ..recipe }, 1),
            is_heterozygous,
        ),
        0.63,
        0.01,
    );
}

#[test]
fn null_alleles_cause_false_homozygotes_and_missing_calls() {
    let recipe =
        Recipe { null_alleles: 0.2, ..create_uniform_recipe(SimulatedMarker::Microsatellite) };
    let simulated = run_simulation(&recipe, 1);
    assert_near(compute_proportion(&simulated, <[u32]>::is_empty), 0.04, 0.004);
    assert_near(compute_proportion(&simulated, is_heterozygous), 0.9 * 0.8 * 0.8, 0.01);
    assert_eq!(
        compute_proportion(
            &run_simulation(&Recipe { null_loci: 0.0, ..recipe }, 1),
            <[u32]>::is_empty
        ),
        0.0
    );
}

#[test]
fn band_presence_is_dominant() {
    // State 2 * locus is band absence, and state 2 * locus + 1 is band presence.
    let has_band = |copies: &[u32]| matches!(copies, [state] if state % 2 == 1);
    let recipe = create_uniform_recipe(SimulatedMarker::Aflp);
    assert_near(compute_proportion(&run_simulation(&recipe, 1), has_band), 0.75, 0.01);
    assert_near(
        compute_proportion(&run_simulation(&Recipe { error_rate: 0.2, ..recipe }, 1), has_band),
        0.65,
        0.01,
    );
}

#[test]
fn gene_copies_are_miscalled_at_the_error_rate() {
    let recipe = create_uniform_recipe(SimulatedMarker::Microsatellite);
    let (clean, with_errors) =
        (run_simulation(&recipe, 1), run_simulation(&Recipe { error_rate: 0.05, ..recipe }, 1));
    let pairs = (0..200).flat_map(|individual| {
        list_copies(&clean, individual).into_iter().zip(list_copies(&with_errors, individual))
    });
    assert_near(compute_mean(pairs.map(|(a, b)| f64::from(a == b))), 0.95 * 0.95, 0.006);
}

#[test]
fn snps_of_a_tag_are_completely_linked_and_share_missing_calls() {
    let recipe =
        Recipe { snps_per_tag: 3, missing: 0.1, ..create_uniform_recipe(SimulatedMarker::Snp) };
    let simulated = run_simulation(&recipe, 1);
    assert_eq!([&simulated.loci[0].name, &simulated.loci[199].name], ["Tag1_1", "Tag67_2"]);
    assert_near(compute_proportion(&simulated, <[u32]>::is_empty), 0.1, 0.011);
    let individuals =
        Vec::from_iter((0..200).map(|individual| list_copies(&simulated, individual)));
    // Three haplotypes can form only six of the nine two-locus genotypes.
    let count_max_distinct_genotypes = |first: usize| {
        let distinct_counts = (first..199).step_by(3).map(|locus| {
            let typed = individuals
                .iter()
                .map(|individual| &individual[locus..locus + 2])
                .filter(|pair| !pair.contains(&&[][..]));
            std::collections::BTreeSet::from_iter(typed).len()
        });
        distinct_counts.max().unwrap()
    };
    assert_eq!([0, 1, 2].map(count_max_distinct_genotypes), [6, 6, 9]);
    for tag in individuals.iter().flat_map(|individual| individual.chunks(3)) {
        assert!(tag.iter().all(|snp| snp.is_empty() == tag[0].is_empty()));
    }
}

#[test]
fn full_sibs_have_a_kinship_of_a_quarter() {
    let recipe = Recipe {
        siblings: 0.5,
        family_size: 2,
        ..create_uniform_recipe(SimulatedMarker::Microsatellite)
    };
    let simulated = run_simulation(&recipe, 1);
    assert_eq!(simulated.truth.families[97..101], [Some(48), Some(49), Some(49), None]);
    let estimate_kinship = |range: std::ops::Range<usize>| {
        let loci = range.step_by(2).flat_map(|individual| {
            list_copies(&simulated, individual)
                .into_iter()
                .zip(list_copies(&simulated, individual + 1))
        });
        let identities = loci.flat_map(|(a, b)| {
            a.iter().flat_map(move |a| b.iter().map(move |b| f64::from(a == b)))
        });
        (compute_mean(identities) - 0.1) / 0.9
    };
    assert_near(estimate_kinship(0..100), 0.25, 0.01);
    assert_near(estimate_kinship(1..99), 0.0, 0.01);
    assert_near(estimate_kinship(100..200), 0.0, 0.01);
}

#[test]
fn admixed_genotypes_match_the_true_ancestry() {
    let recipe = Recipe {
        populations: 2,
        fst: 0.3,
        loci: 1_000,
        individuals: 20,
        admixed: 0.5,
        baseline_sizes: vec![200],
        ..Recipe::default()
    };
    let simulated = run_simulation(&recipe, 1);
    assert_eq!(simulated.truth.admixture.iter().flatten().count(), 10);
    let counts = simulated.study.baseline().unwrap().count_alleles();
    // An allele's count difference between the populations. Its mean is linear in ancestry.
    let get_count_difference =
        |allele: usize| f64::from(counts[0][allele]) - f64::from(counts[1][allele]);
    let population_means = [0, 1].map(|p| {
        counts[p]
            .iter()
            .enumerate()
            .map(|(a, &count)| f64::from(count) * get_count_difference(a))
            .sum::<f64>()
            / 400_000.0
    });
    for individual in 0..20 {
        let individual_mean = compute_mean(
            list_copies(&simulated, individual)
                .concat()
                .into_iter()
                .map(|a| get_count_difference(a as usize)),
        );
        assert_near(
            (individual_mean - population_means[1]) / (population_means[0] - population_means[1]),
            simulated.truth.compute_ancestry(IndividualIndex(individual))[0],
            0.06,
        );
    }
}

#[test]
fn random_counts_have_binomial_mean_and_variance() {
    let recipe = Recipe {
        populations: 2,
        loci: 1,
        individuals: 100,
        shares: vec![1.0, 4.0],
        random_counts: true,
        ..Recipe::default()
    };
    let counts =
        Vec::from_iter((0..400).map(|seed| run_simulation(&recipe, seed).truth.counts[0] as f64));
    assert_near(compute_mean(counts.iter().copied()), 20.0, 0.8);
    assert_near(compute_mean(counts.iter().map(|count| (count - 20.0).powi(2))), 16.0, 4.5);
}

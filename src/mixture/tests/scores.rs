//! Log-likelihoods, z-scores and convergence diagnostics against naive reference implementations.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::genotypes::Ploidy;
use crate::index::IndividualIndex;
use crate::mixture::convergence::Convergence;
use crate::mixture::{Reference, Scorer};
use crate::random::{Task, create_rng};
use crate::support::random_data::{DataGenerator, Individual, assert_close, create_seeded_config};

/// A genotype's log predictive probability given `collection`, if it is fully called.
fn compute_ln_probability(
    (locus, ploidy): (usize, Ploidy),
    fish: &Individual,
    collection: &[Individual],
    all_fish: &[Individual],
) -> Option<f64> {
    let get_complete_genotype = |fish: &Individual| {
        Some(fish[locus].clone()).filter(|copies| copies.len() == ploidy as usize)
    };
    let allele_count =
        BTreeSet::from_iter(all_fish.iter().filter_map(get_complete_genotype).flatten()).len()
            as f64;
    let mut observed =
        Vec::from_iter(collection.iter().filter_map(get_complete_genotype).flatten());
    let genotype = get_complete_genotype(fish)?;
    let mut probability = if genotype.first() == genotype.last() { 1.0 } else { 2.0 };
    for allele in genotype {
        let match_count = observed.iter().filter(|&&other| other == allele).count() as f64;
        probability *= (match_count + 1.0 / allele_count) / (observed.len() as f64 + 1.0);
        observed.push(allele);
    }
    Some(probability.ln())
}

fn exclude_individual(collection: &[Individual], fish: usize) -> Vec<Individual> {
    [&collection[..fish], &collection[fish + 1..]].concat()
}

proptest! {
    #![proptest_config(create_seeded_config(16))]

    #[test]
    fn scores_match_the_naive_implementation(seed: u32, locus_count in 8..80_usize) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let (stocks, catch) = (generator.draw_populations(&[5, 1, 3, 4, 2]), generator.draw_individuals(3, 6));
        let study = generator.build_study(&catch, &stocks, None);
        let (reference, sample) = (Reference::new(study.baseline().unwrap()).unwrap(), study.sample());
        // The third fish is of another stratum, so its alleles do not count.
        let scorer = Scorer::for_mixture(&reference, &sample.genotypes, &IndividualIndex::list_all(2));
        let all_fish = [&stocks.concat(), &catch[..2]].concat();
        let iter_loci = || generator.loci.iter().map(|locus| locus.0).enumerate();
        let sum_over_loci = |fish, collection: &[Individual]| -> f64 {
            iter_loci().filter_map(|locus| compute_ln_probability(locus, fish, collection, &all_fish)).sum()
        };

        let left_out = scorer.score_leave_one_out();
        for (column, (collection, stock)) in reference.collections.iter().zip(&stocks).enumerate() {
            for (index, &fish) in collection.members.iter().enumerate() {
                assert_close(left_out.row(fish.0)[column], sum_over_loci(&stock[index], &exclude_individual(stock, index)), 1e-4);
            }
        }
        let scores = scorer.score_individuals(&sample.genotypes, &IndividualIndex::list_all(2));
        for (column, stock) in stocks.iter().enumerate() {
            assert_close(scores.row(1)[column], sum_over_loci(&catch[1], stock), 1e-4);
        }

        let (mut mean, mut variance) = (0.0, 0.0);
        for locus in iter_loci().filter(|&(locus, ploidy)| catch[1][locus].len() == ploidy as usize) {
            let score_member = |index| compute_ln_probability(locus, &stocks[0][index], &exclude_individual(&stocks[0], index), &all_fish);
            let values = Vec::from_iter((0..stocks[0].len()).filter_map(score_member));
            let count = values.len() as f64;
            let locus_mean = values.iter().sum::<f64>() / count.max(1.0);
            mean += locus_mean;
            variance += values.iter().map(|value| (value - locus_mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
        }
        let z = scorer.compute_z_score((&sample.genotypes, IndividualIndex(1)), 0, -20.0).unwrap();
        assert_close(z, (-20.0 - mean) / variance.sqrt(), 1e-6);
    }
}

#[test]
fn diagnostics_of_an_ar1_process_match_theory() {
    let (mut rng, mut value) = (create_rng(1, Task::Named("autoregression", &[])), 0.0);
    let mut draws = Vec::from_iter((0..200_000).map(|_| {
        value = 0.8 * value + rng.sample::<f64, _>(StandardNormal);
        value
    }));
    let mixed = Convergence::from_draws(&draws, 4);
    assert_close(mixed.effective_size / (200_000.0 * 0.2 / 1.8), 1.0, 0.1);
    assert_close(mixed.r_hat, 1.0, 0.002);

    // Half of one chain, moved by two standard deviations, gives a variance between halves of 1/2.
    draws.truncate(16_000);
    draws[..2_000].iter_mut().for_each(|draw| *draw += 2.0 / 0.6);
    let shifted = Convergence::from_draws(&draws, 4);
    assert_close(shifted.r_hat, 1.5_f64.sqrt(), 0.05);
    assert!(!shifted.is_converged());
}

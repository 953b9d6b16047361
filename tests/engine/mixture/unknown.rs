//! Stocks that are absent from the baseline, among simulated populations.

use homewater::genotypes::Ploidy;
use homewater::mixture::{MixtureEstimate, MixtureSettings};
use rand::RngExt;
use rand_distr::Beta;

use super::run_mixture;
use crate::support::random_data::{DataGenerator, Individual, assert_close};

const LOCUS_COUNT: usize = 100;

struct StockSimulator(DataGenerator);

impl StockSimulator {
    fn draw_drifted_frequencies(&mut self, ancestral: &[f64], f: f64) -> Vec<f64> {
        let total = (1.0 - f) / f;
        let create_beta = |p: f64| Beta::new(total * p + 0.01, total * (1.0 - p) + 0.01).unwrap();
        ancestral.iter().map(|&p| self.0.rng.sample(create_beta(p))).collect()
    }

    fn draw_fish(&mut self, frequencies: &[f64], count: usize) -> Vec<Individual> {
        let rng = &mut self.0.rng;
        let mut draw_genotype =
            |&p: &f64| Vec::from([(); 2].map(|()| u16::from(rng.random_bool(p))));
        (0..count).map(|_| frequencies.iter().map(&mut draw_genotype).collect()).collect()
    }
}

/// 30 fish from each of two of four collections, and then `unknown_count` from a stock that has
/// drifted by `f` from the second.
fn estimate_mixture(unknown_count: usize, f: f64) -> MixtureEstimate {
    let mut simulator = StockSimulator(DataGenerator::new(7, 0));
    simulator.0.loci = vec![(Ploidy::Diploid, 2); LOCUS_COUNT];
    let stocks = [(); 4].map(|()| simulator.draw_drifted_frequencies(&[0.5; LOCUS_COUNT], 0.1));
    let baseline = stocks.each_ref().map(|stock| simulator.draw_fish(stock, 60));
    let unknown_stock = simulator.draw_drifted_frequencies(&stocks[1], f);
    let catch = [(&stocks[0], 30), (&stocks[1], 30), (&unknown_stock, unknown_count)];
    let catch = catch.map(|(stock, count)| simulator.draw_fish(stock, count)).concat();
    run_mixture(&simulator.0.build_study(&catch, &baseline, None), &MixtureSettings::default())
        .mixtures
        .remove(0)
}

#[test]
fn complete_baseline_gives_negligible_unknown_share() {
    let actual = estimate_mixture(0, 0.1);
    assert!(actual.convergence.converged);
    assert!(actual.unknown.mean < 0.01, "{:?}", actual.unknown);
}

#[test]
fn related_stock_is_detected_and_counted_in_with_relatives() {
    // Midway between the model's two drifts for a relative. At the upper one, 0.05, some draws are
    // classed as distant.
    let actual = estimate_mixture(40, 0.035);
    assert!(actual.unknown.probability > 0.95);
    assert!((actual.unknown.lower..actual.unknown.upper).contains(&0.4));
    let stock = &actual.unknown.stocks[0];
    assert_eq!(stock.nearest_group, 1);
    assert!(stock.members.iter().filter(|&&fish| fish.0 >= 60).count() >= 32);
    assert_close(actual.groups[1].mean, 0.3, 0.07);
    assert_close(actual.groups[1].with_relatives.mean, 0.7, 0.03);
}

#[test]
fn fish_of_another_species_are_outliers_and_not_relatives() {
    let actual = estimate_mixture(4, 0.95);
    let outliers = actual.fish.iter().filter(|fish| fish.fit.unwrap().is_outlier);
    assert!(outliers.clone().map(|fish| fish.individual.0).eq(60..64));
    assert!(actual.unknown.stocks[0].members.iter().map(|fish| fish.0).eq(60..64));
    assert_close(actual.groups[1].with_relatives.mean, actual.groups[1].mean, 0.005);
}

//! A direct implementation of eq. 3, which the unit tests of `baps` also include.

use statrs::function::gamma::ln_gamma;

use crate::support::random_data::Individual;

pub fn collect_copies<'a>(
    individuals: impl IntoIterator<Item = &'a Individual>,
    locus: usize,
) -> Vec<u16> {
    individuals.into_iter().flat_map(|individual| individual[locus].clone()).collect()
}

pub fn count_allele(copies: &[u16], allele: u16) -> f64 {
    copies.iter().filter(|&&copy| copy == allele).count() as f64
}

pub fn collect_distinct(copies: Vec<u16>) -> std::collections::BTreeSet<u16> {
    copies.into_iter().collect()
}

/// Eq. 3. `individual_slots` is by individual, and the first slots are the stocks.
pub fn compute_naive_score(
    catch: &[Individual],
    stocks: &[Vec<Individual>],
    individual_slots: &[usize],
) -> f64 {
    let mut score = 0.0;
    for locus in 0..catch[0].len() {
        let observed_alleles =
            collect_distinct(collect_copies(catch.iter().chain(stocks.iter().flatten()), locus));
        for slot in 0..=*individual_slots.iter().max().unwrap() {
            let baseline_copies = collect_copies(stocks.get(slot).into_iter().flatten(), locus);
            let catch_copies = collect_copies(
                (0..catch.len()).filter(|&i| individual_slots[i] == slot).map(|i| &catch[i]),
                locus,
            );
            let total = 1.0 + baseline_copies.len() as f64;
            score += ln_gamma(total) - ln_gamma(total + catch_copies.len() as f64);
            for &allele in &observed_alleles {
                let alpha =
                    count_allele(&baseline_copies, allele) + 1.0 / observed_alleles.len() as f64;
                score += ln_gamma(alpha + count_allele(&catch_copies, allele)) - ln_gamma(alpha);
            }
        }
    }
    score
}

//! Wright-Fisher populations linked by migration, run forward one generation at a time.

use rand_distr::{Binomial, Distribution};

use super::{Divergence, Recipe};
use crate::error::Result;
use crate::progress::Progress;
use crate::random::TaskRng;

/// A row-major population-by-allele table of frequencies at one segment, after the last
/// generation's drift.
pub fn evolve_frequencies(
    recipe: &Recipe,
    rng: &mut TaskRng,
    progress: &Progress,
) -> Result<Vec<f64>> {
    let allele_count = recipe.count_segment_alleles();
    let mut table = vec![1.0 / allele_count as f64; recipe.populations * allele_count];
    let mut gametes = table.clone();
    // K-allele model: a mutation gives each other allele with equal probability.
    let rate_per_allele = recipe.mutation_rate / (allele_count - 1) as f64;
    let retention = 1.0 - rate_per_allele * allele_count as f64;
    for _ in 0..recipe.generations {
        progress.check_cancelled()?;
        apply_migration(recipe, &table, &mut gametes);
        gametes.iter_mut().for_each(|p| *p = *p * retention + rate_per_allele);
        for (next, gamete_frequencies) in
            table.chunks_exact_mut(allele_count).zip(gametes.chunks_exact(allele_count))
        {
            draw_next_generation(gamete_frequencies, 2 * recipe.population_size as u64, next, rng);
        }
    }
    Ok(table)
}

fn apply_migration(recipe: &Recipe, input: &[f64], output: &mut [f64]) {
    let (allele_count, population_count) = (recipe.count_segment_alleles(), recipe.populations);
    let rate = recipe.migrants / recipe.population_size as f64;
    for allele in 0..allele_count {
        let get_frequency = |population: usize| input[population * allele_count + allele];
        let total: f64 = (0..population_count).map(get_frequency).sum();
        for population in 0..population_count {
            let resident_frequency = get_frequency(population);
            let immigrant_frequency = match recipe.model {
                Divergence::Island if population_count > 1 => {
                    (total - resident_frequency) / (population_count - 1) as f64
                }
                // A terminal population has one neighbour, and so half the immigration rate.
                _ => {
                    (get_frequency(population.saturating_sub(1))
                        + get_frequency((population + 1).min(population_count - 1)))
                        / 2.0
                }
            };
            output[population * allele_count + allele] =
                resident_frequency + rate * (immigrant_frequency - resident_frequency);
        }
    }
}

/// Draws the next generation's gene copies from a multinomial, as one conditional binomial per
/// allele.
fn draw_next_generation(
    gamete_frequencies: &[f64],
    copy_count: u64,
    next: &mut [f64],
    rng: &mut TaskRng,
) {
    let (mut remaining_count, mut remaining_mass) = (copy_count, 1.0);
    for (allele, (&p, next)) in gamete_frequencies.iter().zip(next).enumerate() {
        let drawn_count = match allele + 1 == gamete_frequencies.len() || p >= remaining_mass {
            true => remaining_count,
            false => Binomial::new(remaining_count, p / remaining_mass)
                .map_or(0, |binomial| binomial.sample(rng)),
        };
        *next = drawn_count as f64 / copy_count as f64;
        (remaining_count, remaining_mass) = (remaining_count - drawn_count, remaining_mass - p);
    }
}

//! Pure drift, in Balding and Nichols's Dirichlet form.

use rand_distr::{Distribution, Gamma};

use super::Recipe;
use crate::random::TaskRng;

/// At or below this FST, a population has its ancestor's frequencies.
const MIN_FST: f64 = 1e-9;

/// Allele frequencies at one segment, as a row-major population-by-allele table.
pub fn draw_frequencies(recipe: &Recipe, rng: &mut TaskRng) -> Vec<f64> {
    let allele_count = recipe.count_segment_alleles();
    let mut ancestor = vec![1.0 / allele_count as f64; allele_count];
    resample_dirichlet(&mut ancestor, recipe.evenness * allele_count as f64, rng);
    let group_fst = if recipe.groups > 1 { recipe.group_fst } else { 0.0 };
    let mut groups = ancestor.repeat(recipe.groups);
    groups.chunks_exact_mut(allele_count).for_each(|group| apply_drift(group, group_fst, rng));
    let mut table = vec![0.0; recipe.populations * allele_count];
    for (population, frequencies) in table.chunks_exact_mut(allele_count).enumerate() {
        frequencies.copy_from_slice(
            &groups[recipe.get_group(population) * allele_count..][..allele_count],
        );
        apply_drift(frequencies, recipe.fst, rng);
    }
    table
}

/// Perturbs each frequency p with variance `fst` p (1 - p).
fn apply_drift(frequencies: &mut [f64], fst: f64, rng: &mut TaskRng) {
    if fst > MIN_FST {
        resample_dirichlet(frequencies, (1.0 - fst) / fst, rng);
    }
}

/// Replaces `frequencies` by a Dirichlet draw with that mean. A frequency of 0 stays 0.
fn resample_dirichlet(frequencies: &mut [f64], concentration: f64, rng: &mut TaskRng) {
    for p in frequencies.iter_mut() {
        // The floor, relative to p, keeps the total positive if every draw underflows.
        let draw = Gamma::new(*p * concentration, 1.0).map_or(0.0, |gamma| gamma.sample(rng));
        *p = draw.max(*p * 1e-200);
    }
    let total: f64 = frequencies.iter().sum();
    frequencies.iter_mut().for_each(|p| *p /= total);
}

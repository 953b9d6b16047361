//! The allele frequencies of simulated populations.

use rayon::prelude::*;

use super::{Divergence, Recipe, distances, drift, migration};
use crate::error::{EngineError, Result};
use crate::progress::Progress;
use crate::random::{Task, create_rng};

#[derive(Debug, Clone, PartialEq)]
pub struct Populations {
    population_count: usize,
    allele_count: usize,
    /// For each segment, a row-major population-by-allele table of frequencies.
    segments: Vec<Vec<f64>>,
}

impl Populations {
    pub fn new(recipe: &Recipe, seed: u32, progress: &Progress) -> Result<Self> {
        recipe.validate()?;
        progress.begin_stage("Simulating populations", recipe.count_segments());
        let mut segments: Vec<Vec<f64>> = ((0..recipe.count_segments()).into_par_iter())
            .map(|segment| {
                let rng = &mut create_rng(seed, Task::SimulatedFrequencies { segment });
                let frequencies = match recipe.model {
                    Divergence::Drift | Divergence::Distances => {
                        drift::draw_frequencies(recipe, rng)
                    }
                    Divergence::Island | Divergence::SteppingStone => {
                        migration::evolve_frequencies(recipe, rng, progress)?
                    }
                };
                progress.complete_step().map(|()| frequencies)
            })
            .collect::<Result<_>>()?;
        if recipe.model == Divergence::Distances {
            distances::fit_distances(&mut segments, recipe, progress)?;
        }
        Ok(Self {
            population_count: recipe.populations,
            allele_count: recipe.count_segment_alleles(),
            segments,
        })
    }

    /// Each population's frequencies at a locus or, for linked SNPs, of a tag's haplotypes.
    pub fn iter_frequencies(&self, segment: usize) -> std::slice::ChunksExact<'_, f64> {
        self.segments[segment].chunks_exact(self.allele_count)
    }

    /// The parameter that Weir and Cockerham's θ estimates, over the first `segment_count`
    /// segments: 1 − (gene diversity within populations) / (gene diversity between them).
    pub(super) fn compute_fst(&self, segment_count: usize) -> f64 {
        let population_count = self.population_count as f64;
        let (mut within, mut between) = (0.0, 0.0);
        for table in &self.segments[..segment_count] {
            let sum_of_squares: f64 = table.iter().map(|p| p * p).sum();
            let sum_frequencies =
                |allele| table[allele..].iter().step_by(self.allele_count).sum::<f64>();
            let sum_of_products: f64 =
                (0..self.allele_count).map(|allele| sum_frequencies(allele).powi(2)).sum();
            within += 1.0 - sum_of_squares / population_count;
            between += 1.0
                - (sum_of_products - sum_of_squares)
                    / (population_count * (population_count - 1.0));
        }
        // With one population, `between` is NaN and the comparison is false.
        if between > 1e-12 { (1.0 - within / between).clamp(0.0, 1.0) } else { 0.0 }
    }

    pub(super) fn check_recipe(&self, recipe: &Recipe) -> Result<()> {
        recipe.validate()?;
        if (recipe.populations, recipe.count_segment_alleles())
            == (self.population_count, self.allele_count)
            && recipe.count_segments() <= self.segments.len()
        {
            return Ok(());
        }
        Err(EngineError::input(
            "The recipe does not fit these populations.",
            "Keep the number of populations and of alleles, and ask for no more loci.",
        ))
    }
}

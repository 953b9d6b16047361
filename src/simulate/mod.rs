//! Simulates a study with known ground truth, in three stages: population allele frequencies, the
//! pedigree of the sampled individuals, and their observed genotypes.

mod agreement;
mod distances;
mod drift;
mod examples;
mod genotyping;
mod markers;
mod migration;
mod pedigree;
mod populations;
mod recipe;
mod truth;

pub use agreement::{Agreement, compare_with_baseline, compare_with_truth};
pub use examples::{Example, find_example, list_examples};
pub use markers::LocusNames;
pub use populations::Populations;
pub use recipe::{Divergence, Recipe, SimulatedMarker};
pub use truth::{ForeignAncestry, Truth};

use crate::error::Result;
use crate::genotypes::{Baseline, Sample, Study};
use crate::progress::Progress;
use pedigree::Pedigree;

#[derive(Debug, Clone)]
pub struct Simulated {
    /// Individuals are sorted by population. Without a baseline, `sample.sites` holds the true
    /// populations; with one, it is `None`.
    pub study: Study,
    /// AFLP bands are haploid, with states `0` and `1`. The other markers are diploid.
    pub marker: SimulatedMarker,
    pub loci: Vec<LocusNames>,
    pub truth: Truth,
}

pub fn simulate(recipe: &Recipe, seed: u32, progress: &Progress) -> Result<Simulated> {
    Populations::new(recipe, seed, progress)?.draw_sample(recipe, seed, progress)
}

impl Populations {
    /// Draws a study from these populations, so that replicates can share allele frequencies.
    /// `recipe` may differ from the one passed to [`Self::new`] in its sampling fields, and may
    /// have fewer `loci`.
    pub fn draw_sample(
        &self,
        recipe: &Recipe,
        seed: u32,
        progress: &Progress,
    ) -> Result<Simulated> {
        self.check_recipe(recipe)?;
        let pedigree = Pedigree::new(recipe, seed);
        let truth = Truth::new(recipe, &pedigree, self.compute_fst(recipe.count_segments()));
        let matrices = genotyping::draw_genotypes(self, recipe, &pedigree, seed, progress)?;
        let baseline = (!truth.collections.is_empty()).then(|| Baseline {
            genotypes: matrices.baseline,
            collections: truth.build_collections(&pedigree),
            groups: truth.build_reporting_groups(),
        });
        let sample = Sample {
            sites: baseline.is_none().then(|| truth.populations.clone()),
            units: pedigree.build_units(recipe.unit_size),
            ..Sample::new(matrices.sample)
        };
        let study = Study::new(sample, baseline)?;
        Ok(Simulated { study, marker: recipe.marker, loci: matrices.names, truth })
    }
}

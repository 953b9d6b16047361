//! The BAPS paper's experiment: five stocks fitted to its Table 1, and its search algorithm.

use homewater::baps::{self, BapsResult, BapsSearch, BapsSettings};
use homewater::genotypes::Study;
use homewater::progress::Progress;
use homewater::simulate::{
    Agreement, Populations, Recipe, Truth, compare_with_baseline, find_example,
};

use crate::baps_published::Design;
use crate::replicates::{create_populations, derive_seed, draw_sample, run_replicates};

/// Alleles and evenness that each give an FST of about 0.07 at the paper's distances.
/// The paper specifies neither, so the fits are divided equally among these pairs.
pub const SHAPES: [(usize, f64); 3] = [(15, 1.0), (19, 0.5), (24, 0.33)];

/// One set of allele frequencies fitted to Table 1.
pub struct Fit {
    pub recipe: Recipe,
    pub stocks: Populations,
}

pub struct Trial {
    pub truth: Truth,
    pub result: BapsResult,
    pub agreement: Agreement,
}

/// Runs `trial` on `fits_per_shape` fits of each of `SHAPES`, in order.
pub fn map_fits<T: Send>(
    fits_per_shape: usize,
    seed: u32,
    trial: impl Fn(&Fit, u32) -> T + Sync,
) -> Vec<T> {
    let baltic = find_example("baltic-salmon").expect("baltic-salmon is a built-in example").recipe;
    let map_shape = |(alleles, evenness)| {
        let recipe = Recipe { alleles, evenness, withheld: Vec::new(), ..baltic.clone() };
        run_replicates(fits_per_shape, derive_seed(seed, "shape", &[alleles]), |seed| {
            trial(&Fit { stocks: create_populations(&recipe, seed), recipe: recipe.clone() }, seed)
        })
    };
    SHAPES.into_iter().flat_map(map_shape).collect()
}

impl Fit {
    pub fn run_trial(&self, design: Design, search: BapsSearch, seed: u32) -> Trial {
        let recipe = Recipe {
            individuals: design.catch.iter().sum(),
            shares: design.catch.map(|count| count as f64).into(),
            baseline_sizes: design.baseline.into(),
            loci: design.locus_count,
            missing: design.missing_rate,
            unit_size: design.unit_size,
            ..self.recipe.clone()
        };
        let simulated = draw_sample(&self.stocks, &recipe, seed);
        let result = run_baps(&simulated.study, search, design.max_k, seed);
        let truth = simulated.truth;
        let agreement =
            compare_with_baseline(&truth.populations.index, &result.assignment, &truth.collections);
        Trial { truth, result, agreement }
    }
}

/// The best of the paper's 12 runs, or of two of the much slower thorough search.
pub fn run_baps(study: &Study, search: BapsSearch, max_k: usize, seed: u32) -> BapsResult {
    let run_count = if search == BapsSearch::Paper { 12 } else { 2 };
    let settings = BapsSettings {
        max_k: vec![max_k],
        runs: Some(run_count),
        search,
        compare: false,
        ..BapsSettings::default()
    };
    baps::analyse(study, &settings, seed, &Progress::unwatched())
        .expect("the simulated data are valid")
}

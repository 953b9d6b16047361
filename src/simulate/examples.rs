//! The named examples.

use serde::Serialize;
use tsify::Tsify;

use super::{Divergence, Recipe, SimulatedMarker};

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Example {
    /// The identifier in URLs and on the command line.
    pub name: String,
    pub title: String,
    pub description: String,
    pub recipe: Recipe,
    pub seed: u32,
}

pub fn find_example(name: &str) -> Option<Example> {
    list_examples().into_iter().find(|example| example.name == name)
}

pub fn list_examples() -> Vec<Example> {
    let create_example = |name: &str, title: &str, description: &str, recipe| Example {
        name: name.into(),
        title: title.into(),
        description: description.into(),
        recipe,
        seed: 1,
    };
    vec![
        create_example(
            "baltic-salmon",
            "Baltic salmon",
            "A simulated catch from five rivers, as far apart as the real stocks, \
             with a baseline that lacks the Neva.",
            create_baltic_salmon_recipe(),
        ),
        create_example(
            "four-islands",
            "Four islands",
            "Four simulated island populations that each take in one migrant a generation, \
             typed at 20 microsatellites.",
            Recipe { model: Divergence::Island, individuals: 120, ..Recipe::default() },
        ),
        create_example(
            "nested-rivers",
            "Rivers within regions",
            "Six simulated rivers in two regions, where the regions differ far more than \
             the rivers within them.",
            Recipe {
                populations: 6,
                groups: 2,
                fst: 0.08,
                group_fst: 0.2,
                individuals: 240,
                ..Recipe::default()
            },
        ),
        create_example(
            "no-structure",
            "One population",
            "Four simulated sites in one freely mixing population, so that any clusters \
             are noise.",
            Recipe { fst: 0.0, loci: 12, individuals: 160, ..Recipe::default() },
        ),
        create_example(
            "aflp-bands",
            "AFLP bands",
            "Three simulated plant populations, scored for 200 dominant bands \
             with 2% error.",
            Recipe {
                populations: 3,
                fst: 0.12,
                marker: SimulatedMarker::Aflp,
                loci: 200,
                individuals: 120,
                error_rate: 0.02,
                ..Recipe::default()
            },
        ),
        create_example(
            "snp-baseline",
            "A SNP baseline",
            "A simulated catch and a complete baseline of 12 collections in four reporting \
             groups, typed at 96 SNPs.",
            Recipe {
                populations: 12,
                groups: 4,
                fst: 0.015,
                group_fst: 0.04,
                marker: SimulatedMarker::Snp,
                loci: 96,
                evenness: 2.0,
                individuals: 400,
                shares: vec![25.0, 15.0, 10.0, 20.0, 5.0, 5.0, 10.0, 5.0, 0.0, 5.0, 0.0, 0.0],
                baseline_sizes: vec![95],
                missing: 0.02,
                ..Recipe::default()
            },
        ),
    ]
}

/// Table 1 of Corander, Marttinen and Mäntyniemi (2006). The allele frequencies are unpublished;
/// `alleles` and `evenness` are set so that these distances give the paper's FST of 0.07.
fn create_baltic_salmon_recipe() -> Recipe {
    Recipe {
        model: Divergence::Distances,
        populations: 5,
        names: ["Tornionjoki", "Simojoki", "Iijoki", "Oulujoki", "Neva"].map(String::from).into(),
        fst: 0.07,
        distances: vec![0.129, 0.068, 0.125, 0.110, 0.164, 0.131, 0.261, 0.285, 0.284, 0.261],
        loci: 9,
        alleles: 19,
        evenness: 0.5,
        individuals: 300,
        shares: vec![40.0, 15.0, 20.0, 10.0, 15.0],
        baseline_sizes: vec![80],
        withheld: vec![4],
        ..Recipe::default()
    }
}

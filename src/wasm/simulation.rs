//! Exports simulated data, which the host writes to files.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::convert::{from_js, parse_settings, to_js};
use super::host::run_with_progress;
use crate::error::EngineError;
use crate::genotypes::{Genotypes, Grouping, NO_ALLELE};
use crate::index::{ClusterIndex, LocusIndex};
use crate::simulate::{
    self, Agreement, Example, LocusNames, Recipe, Simulated, SimulatedMarker, Truth,
};

#[wasm_bindgen(js_name = listExamples)]
pub fn list_examples() -> Vec<Ts<Example>> {
    simulate::list_examples().iter().map(to_js).collect()
}

#[wasm_bindgen(js_name = getDefaultRecipe)]
pub fn get_default_recipe() -> Ts<Recipe> {
    to_js(&Recipe::default())
}

/// Every part of a simulation except its genotypes.
#[derive(Serialize, Tsify)]
pub struct SimulationLabels {
    marker: SimulatedMarker,
    loci: Vec<LocusNames>,
    truth: Truth,
    units: Option<Grouping>,
    collections: Option<Grouping>,
    groups: Option<Grouping>,
}

#[wasm_bindgen]
pub struct Simulation(Simulated);

#[wasm_bindgen]
impl Simulation {
    #[wasm_bindgen(constructor)]
    pub fn new(recipe: Ts<Recipe>, seed: u32) -> Result<Self, EngineError> {
        run_with_progress(|progress| simulate::simulate(&parse_settings(recipe)?, seed, progress))
            .map(Self)
    }

    #[wasm_bindgen(js_name = getLabels)]
    pub fn get_labels(&self) -> Ts<SimulationLabels> {
        let Simulated { study, marker, loci, truth } = &self.0;
        to_js(&SimulationLabels {
            marker: *marker,
            loci: loci.clone(),
            truth: truth.clone(),
            units: study.sample().units.clone(),
            collections: study.baseline().map(|baseline| baseline.collections.clone()),
            groups: study.baseline().and_then(|baseline| baseline.groups.clone()),
        })
    }

    /// A locus's distinct pairs of alleles, as `GenotypeMatrix.pushLocus` takes them.
    #[wasm_bindgen(js_name = getGenotypes)]
    pub fn get_genotypes(&self, of_baseline: bool, locus: usize) -> Vec<u16> {
        let matrix = self.get_matrix(of_baseline);
        let locus = &matrix.loci()[locus];
        let to_local_index = |allele: &u32| (*allele as usize - locus.alleles.start) as u16;
        (matrix.dictionary()[locus.genotypes.clone()].iter())
            .flat_map(|genotype| {
                [0, 1].map(|copy| genotype.copies().get(copy).map_or(NO_ALLELE, to_local_index))
            })
            .collect()
    }

    /// Each individual's index into those pairs.
    #[wasm_bindgen(js_name = getCalls)]
    pub fn get_calls(&self, of_baseline: bool, locus: usize) -> Vec<u16> {
        let matrix = self.get_matrix(of_baseline);
        let first = matrix.loci()[locus].genotypes.start;
        let codes = matrix.iter_individuals().map(|i| matrix.get_code(i, LocusIndex(locus)));
        codes.map(|code| (code - first) as u16).collect()
    }

    fn get_matrix(&self, of_baseline: bool) -> &Genotypes {
        let baseline = self.0.study.baseline().filter(|_| of_baseline);
        baseline.map_or(&self.0.study.sample().genotypes, |baseline| &baseline.genotypes)
    }
}

#[derive(Deserialize, Tsify)]
pub struct AssignmentAndTruth {
    truth: Vec<Option<usize>>,
    assignment: Vec<Option<ClusterIndex>>,
    /// The true population of each leading cluster that is a baseline collection.
    collections: Vec<usize>,
}

#[wasm_bindgen(js_name = compareWithTruth)]
pub fn compare_with_truth(input: Ts<AssignmentAndTruth>) -> Ts<Agreement> {
    let AssignmentAndTruth { truth, assignment, collections } = from_js(input);
    to_js(&simulate::compare_with_baseline(&truth, &assignment, &collections))
}

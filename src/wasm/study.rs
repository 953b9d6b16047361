//! Genotypes cross into WebAssembly once, as typed arrays, and stay for any number of jobs.

use js_sys::Int32Array;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::convert::from_js;
use crate::error::EngineError;
use crate::genotypes::{Baseline, Genotypes, Grouping, Ploidy, Sample, Study};
use crate::memory::{MemoryBudget, count_bytes};

#[wasm_bindgen]
pub struct GenotypeMatrix(Genotypes);

#[wasm_bindgen]
impl GenotypeMatrix {
    #[wasm_bindgen(constructor)]
    pub fn new(individual_count: usize, locus_count: usize) -> Result<Self, EngineError> {
        Genotypes::new(individual_count, locus_count).map(Self)
    }

    /// Faster than pushing the same loci again.
    #[wasm_bindgen(js_name = createCopy)]
    pub fn create_copy(&self) -> Result<Self, EngineError> {
        let bytes = count_bytes::<u16>(&[self.0.individual_count(), self.0.locus_count()]);
        MemoryBudget::snapshot().check_available(bytes, "Use fewer loci or individuals.")?;
        Ok(Self(self.0.clone()))
    }

    /// `genotypes` holds the locus's distinct pairs of alleles, and `calls` indexes those pairs.
    #[wasm_bindgen(js_name = pushLocus)]
    pub fn push_locus(
        &mut self,
        is_diploid: bool,
        allele_count: usize,
        genotypes: &[u16],
        calls: &[u16],
    ) -> Result<(), EngineError> {
        let ploidy = if is_diploid { Ploidy::Diploid } else { Ploidy::Haploid };
        self.0.push_locus(ploidy, allele_count, genotypes.as_chunks().0, calls)
    }
}

/// A [`Grouping`] whose `index` is a typed array, with -1 for an item that has no label.
#[derive(Deserialize, Tsify)]
pub struct GroupingArrays {
    names: Vec<String>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    index: Int32Array,
}

impl From<GroupingArrays> for Grouping {
    fn from(GroupingArrays { names, index }: GroupingArrays) -> Self {
        let index = index.to_vec().into_iter().map(|set| usize::try_from(set).ok()).collect();
        Self { names, index }
    }
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StudyLabels {
    sites: Option<GroupingArrays>,
    units: Option<GroupingArrays>,
    strata: Option<GroupingArrays>,
    known_collections: Option<GroupingArrays>,
    /// Of the baseline's individuals.
    collections: Option<GroupingArrays>,
    /// Of the baseline's collections.
    groups: Option<GroupingArrays>,
}

#[wasm_bindgen]
pub struct LoadedStudy(pub(super) Study);

#[wasm_bindgen]
impl LoadedStudy {
    #[wasm_bindgen(constructor)]
    pub fn new(
        sample: GenotypeMatrix,
        baseline: Option<GenotypeMatrix>,
        labels: Ts<StudyLabels>,
    ) -> Result<Self, EngineError> {
        let StudyLabels { sites, units, strata, known_collections, collections, groups } =
            from_js(labels);
        let [sites, units, strata, known_collections, collections, groups] =
            [sites, units, strata, known_collections, collections, groups]
                .map(|arrays| arrays.map(Grouping::from));
        let baseline = (baseline.zip(collections)).map(|(matrix, collections)| Baseline {
            genotypes: matrix.0,
            collections,
            groups,
        });
        Ok(Self(Study::new(
            Sample { genotypes: sample.0, sites, units, strata, known_collections },
            baseline,
        )?))
    }
}

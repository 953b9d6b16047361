//! A sample, its labels and its baseline.

use super::{Genotypes, Grouping};
use crate::error::{EngineError, Result};
use crate::index::IndividualIndex;

/// The individuals under study: a catch, or a sample to be clustered.
#[derive(Debug, Clone)]
pub struct Sample {
    pub genotypes: Genotypes,
    /// Sampling sites. They label results and do not affect any clustering.
    pub sites: Option<Grouping>,
    /// Individuals known to share an origin. One with no label is a unit of its own.
    pub units: Option<Grouping>,
    /// The mixtures of a catch, each estimated separately. If `None`, the catch is one mixture.
    pub strata: Option<Grouping>,
    /// For fish of known origin, the name of their baseline collection.
    pub known_collections: Option<Grouping>,
}

/// Individuals of known origin.
#[derive(Debug, Clone)]
pub struct Baseline {
    pub genotypes: Genotypes,
    pub collections: Grouping,
    /// The reporting group of each collection.
    pub groups: Option<Grouping>,
}

/// A sample and its baseline, validated to have the same loci and alleles.
#[derive(Debug, Clone)]
pub struct Study {
    sample: Sample,
    baseline: Option<Baseline>,
}

impl Sample {
    pub fn new(genotypes: Genotypes) -> Self {
        Self { genotypes, sites: None, units: None, strata: None, known_collections: None }
    }

    /// The members of each sampling unit, in order of first appearance.
    pub fn list_unit_members(&self) -> Vec<Vec<IndividualIndex>> {
        let mut units = self.units.as_ref().map_or_default(Grouping::list_members);
        let is_unlabelled =
            |&i: &IndividualIndex| self.units.as_ref().is_none_or(|units| units.index[i].is_none());
        units.extend(self.genotypes.iter_individuals().filter(is_unlabelled).map(|i| vec![i]));
        units.retain(|members| !members.is_empty());
        units.sort_by_key(|members| members[0]);
        units
    }

    fn is_consistent(&self) -> bool {
        let mut labels =
            [&self.sites, &self.units, &self.strata, &self.known_collections].into_iter().flatten();
        self.genotypes.is_complete()
            && labels.all(|label| label.is_valid_for(self.genotypes.individual_count()))
    }
}

impl Baseline {
    /// Copies of each allele in each collection.
    pub fn count_alleles(&self) -> Vec<Vec<u32>> {
        let members = self.collections.list_members().into_iter();
        members.map(|members| self.genotypes.count_alleles(members)).collect()
    }

    fn is_compatible_with(&self, sample: &Genotypes) -> bool {
        let layout = |genotypes: &Genotypes| -> Vec<_> {
            genotypes.loci().iter().map(|locus| (locus.ploidy, locus.alleles.end)).collect()
        };
        layout(&self.genotypes) == layout(sample)
            && self.collections.is_valid_for(self.genotypes.individual_count())
            && self
                .groups
                .as_ref()
                .is_none_or(|groups| groups.is_valid_for(self.collections.names.len()))
    }
}

impl Study {
    pub fn new(sample: Sample, baseline: Option<Baseline>) -> Result<Self> {
        let is_compatible =
            baseline.as_ref().is_none_or(|b| b.is_compatible_with(&sample.genotypes));
        if !sample.is_consistent() || !is_compatible {
            return Err(EngineError::input(
                "The genotypes, labels and baseline do not fit each other.",
                "Give one label per individual, and the same loci and alleles on both sides.",
            ));
        }
        Ok(Self { sample, baseline })
    }

    pub fn sample(&self) -> &Sample {
        &self.sample
    }

    pub fn baseline(&self) -> Option<&Baseline> {
        self.baseline.as_ref()
    }

    pub(crate) fn try_get_baseline(&self) -> Result<&Baseline> {
        self.baseline().ok_or_else(|| {
            EngineError::input("There is no baseline.", "Give one, with fish of known collections.")
        })
    }
}

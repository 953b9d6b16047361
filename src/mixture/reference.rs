//! The genotype and allele counts of a baseline, computed once for any number of mixtures.

use rayon::prelude::*;

use crate::error::{EngineError, Result};
use crate::genotypes::{Baseline, Genotypes, Grouping};
use crate::index::IndividualIndex;
use crate::memory::{MemoryBudget, count_bytes};

/// Collections and their reporting groups. Half calls are excluded, here and in the catch.
pub struct Reference<'a> {
    pub genotypes: &'a Genotypes,
    pub collections: Vec<Collection>,
    pub(crate) groups: ReportingGroups,
}

#[derive(Debug, Clone)]
pub struct Collection {
    pub(crate) name: String,
    /// Individuals of [`Reference::genotypes`].
    pub(crate) members: Vec<IndividualIndex>,
    /// The number of members with each genotype of the dictionary.
    pub(super) genotype_counts: Vec<u32>,
    pub(super) allele_counts: Vec<u32>,
}

/// A grouping in which every collection has a group, and every group a collection.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ReportingGroups {
    pub names: Vec<String>,
    /// The group of each collection.
    pub group_of: Vec<usize>,
}

impl<'a> Reference<'a> {
    /// As [`Self::new`], if the counts fit in `budget`. Also returns the remaining budget.
    pub(crate) fn new_within_budget(
        baseline: &'a Baseline,
        budget: MemoryBudget,
    ) -> Result<(Self, MemoryBudget)> {
        let bytes = Self::estimate_bytes(&baseline.genotypes, baseline.collections.names.len());
        let budget = budget.reserve(bytes, "Use fewer loci.")?;
        Ok((Self::new(baseline)?, budget))
    }

    pub fn estimate_bytes(genotypes: &Genotypes, collection_count: usize) -> f64 {
        let entry_count = genotypes.dictionary().len() + genotypes.allele_count();
        count_bytes::<u32>(&[entry_count, collection_count])
    }

    pub fn new(baseline: &'a Baseline) -> Result<Self> {
        Self::from_labels(&baseline.genotypes, &baseline.collections, baseline.groups.as_ref())
    }

    /// Excludes fish with no collection, which is how a test holds them out. Also excludes
    /// collections with no typed fish, and renumbers the rest.
    pub fn from_labels(
        genotypes: &'a Genotypes,
        collections: &Grouping,
        groups: Option<&Grouping>,
    ) -> Result<Self> {
        let (retained, collections): (Vec<usize>, Vec<Collection>) =
            (collections.list_members().into_par_iter().zip(&collections.names).enumerate())
                .filter(|(_, (members, _))| members.iter().any(|&fish| genotypes.is_typed(fish)))
                .map(|(index, (members, name))| {
                    (index, Collection::from_members(genotypes, name, members))
                })
                .unzip();
        if collections.is_empty() {
            return Err(EngineError::input(
                "No fish in the baseline has both a collection and a genotype.",
                "Check the baseline's collection column, and how missing data are coded.",
            ));
        }
        let groups = groups.map(|groups| Grouping {
            names: groups.names.clone(),
            index: retained.iter().map(|&collection| groups.index[collection]).collect(),
        });
        let names = Vec::from_iter(collections.iter().map(|collection| collection.name.clone()));
        Ok(Self { genotypes, groups: ReportingGroups::new(&names, groups.as_ref())?, collections })
    }

    pub(crate) fn list_collection_names(&self) -> Vec<String> {
        self.collections.iter().map(|collection| collection.name.clone()).collect()
    }
}

impl Collection {
    fn from_members(genotypes: &Genotypes, name: &str, members: Vec<IndividualIndex>) -> Self {
        let mut genotype_counts = vec![0; genotypes.dictionary().len()];
        for &fish in &members {
            genotypes.iter_codes(fish).for_each(|code| genotype_counts[code] += 1);
        }
        let mut allele_counts = vec![0; genotypes.allele_count()];
        for locus in genotypes.loci() {
            for code in locus.genotypes.clone() {
                for &allele in genotypes.dictionary()[code].get_complete_copies(locus.ploidy) {
                    allele_counts[allele as usize] += genotype_counts[code];
                }
            }
        }
        Self { name: name.into(), members, genotype_counts, allele_counts }
    }
}

impl ReportingGroups {
    /// Each collection with no group becomes a singleton group, after the named groups.
    pub fn new(collections: &[String], groups: Option<&Grouping>) -> Result<Self> {
        let ungrouped = Grouping { names: Vec::new(), index: vec![None; collections.len()] };
        let groups = groups.unwrap_or(&ungrouped);
        if groups.index.len() != collections.len()
            || groups.index.iter().flatten().any(|&group| group >= groups.names.len())
        {
            return Err(EngineError::input(
                "The reporting groups do not fit the baseline.",
                format!("Give a group, or none, to each of its {} collections.", collections.len()),
            ));
        }
        let named_groups = groups.names.iter().zip(groups.list_items(std::convert::identity));
        let singletons = (collections.iter().enumerate())
            .filter(|&(collection, _)| groups.index[collection].is_none())
            .map(|(collection, name)| (name, vec![collection]));
        let mut result = Self { names: Vec::new(), group_of: vec![0; collections.len()] };
        for (name, members) in
            named_groups.chain(singletons).filter(|(_, members)| !members.is_empty())
        {
            members.iter().for_each(|&collection| result.group_of[collection] = result.names.len());
            result.names.push(name.clone());
        }
        Ok(result)
    }

    /// Sums `values`, one per collection, by group.
    pub fn sum_by_group(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.names.len()];
        self.group_of.iter().zip(values).for_each(|(&group, value)| sums[group] += value);
        sums
    }

    /// Divides `values`, one per group, equally among each group's collections.
    pub fn divide_among_collections(&self, values: &[f64]) -> Vec<f64> {
        let sizes = self.sum_by_group(std::iter::repeat(1.0));
        self.group_of.iter().map(|&group| values[group] / sizes[group]).collect()
    }

    /// One weight per collection, such that all groups have equal totals and the sum is 1.
    pub fn compute_uniform_weights(&self) -> Vec<f64> {
        self.divide_among_collections(&vec![1.0 / self.names.len() as f64; self.names.len()])
    }
}

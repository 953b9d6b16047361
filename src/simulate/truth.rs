//! The ground truth of a simulated study, which the analyses do not receive.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Recipe;
use super::pedigree::{Descent, Pedigree};
use crate::genotypes::Grouping;
use crate::index::IndividualIndex;

/// An individual's ancestry from a population other than the one it was sampled in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ForeignAncestry {
    pub population: usize,
    /// The probability that a gene copy is from `population`, below 0.5.
    #[serde(rename = "share")]
    pub proportion: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Truth {
    /// The names of all populations, sampled or not, and the population of each sampled individual.
    pub populations: Grouping,
    /// The group of each population, if there are several groups.
    pub groups: Option<Grouping>,
    /// The mixing proportions of the populations. They sum to 1.
    #[serde(rename = "shares")]
    pub proportions: Vec<f64>,
    /// The number of sampled individuals from each population.
    pub counts: Vec<usize>,
    /// The population of each baseline collection.
    pub collections: Vec<usize>,
    /// The populations absent from the baseline. Empty if there is no baseline.
    pub withheld: Vec<usize>,
    /// The parametric FST of the true allele frequencies, without sampling error.
    pub fst: f64,
    /// The index of each individual's full sibship, if it is in one.
    pub families: Vec<Option<usize>>,
    /// Each individual's foreign ancestry, if it is admixed.
    pub admixture: Vec<Option<ForeignAncestry>>,
}

impl Truth {
    pub(super) fn new(recipe: &Recipe, pedigree: &Pedigree, fst: f64) -> Self {
        let populations = 0..recipe.populations;
        let get_name = |population: usize| {
            recipe.names.get(population).cloned().unwrap_or(format!("Pop{}", population + 1))
        };
        let (collections, absent): (Vec<_>, Vec<_>) =
            populations.clone().partition(|&population| recipe.get_baseline_size(population) > 0);
        let (families, admixture) = (pedigree.sample.iter())
            .map(|individual| match individual.descent {
                Descent::Unrelated => (None, None),
                Descent::Sibling { family } => (Some(family), None),
                Descent::Admixed { other_population, proportion } => {
                    (None, Some(ForeignAncestry { population: other_population, proportion }))
                }
            })
            .unzip();
        Self {
            populations: Grouping {
                names: populations.clone().map(get_name).collect(),
                index: pedigree
                    .sample
                    .iter()
                    .map(|individual| Some(individual.population))
                    .collect(),
            },
            groups: (recipe.groups > 1).then(|| Grouping {
                names: (1..=recipe.groups).map(|group| format!("Group{group}")).collect(),
                index: populations.map(|population| Some(recipe.get_group(population))).collect(),
            }),
            proportions: recipe.compute_proportions(),
            counts: pedigree.counts.clone(),
            withheld: if collections.is_empty() { Vec::new() } else { absent },
            collections,
            fst,
            families,
            admixture,
        }
    }

    /// An individual's expected ancestry from each population.
    pub fn compute_ancestry(&self, individual: IndividualIndex) -> Vec<f64> {
        let mut ancestry = vec![0.0; self.proportions.len()];
        let foreign = self.admixture[individual];
        if let Some(ForeignAncestry { population, proportion }) = foreign {
            ancestry[population] = proportion;
        }
        if let Some(population) = self.populations.index[individual] {
            ancestry[population] = 1.0 - foreign.map_or(0.0, |foreign| foreign.proportion);
        }
        ancestry
    }

    pub(super) fn build_collections(&self, pedigree: &Pedigree) -> Grouping {
        build_compact_grouping(
            &self.populations.names,
            pedigree.baseline.iter().map(|individual| individual.population),
        )
    }

    pub(super) fn build_reporting_groups(&self) -> Option<Grouping> {
        let groups = self.groups.as_ref()?;
        Some(build_compact_grouping(
            &groups.names,
            self.collections.iter().filter_map(|&population| groups.index[population]),
        ))
    }
}

/// A grouping of only the non-empty sets. `sets` holds each item's set index, and must be sorted.
fn build_compact_grouping(names: &[String], sets: impl Iterator<Item = usize>) -> Grouping {
    let mut grouping = Grouping { names: Vec::new(), index: Vec::new() };
    for set in sets {
        if grouping.names.last() != Some(&names[set]) {
            grouping.names.push(names[set].clone());
        }
        grouping.index.push(Some(grouping.names.len() - 1));
    }
    grouping
}

//! One mixture of a catch: its fish, sampling units and known origins.

use super::reference::Reference;
use crate::error::{EngineError, Result};
use crate::genotypes::{Genotypes, Sample};
use crate::index::IndividualIndex;

#[derive(Debug, Clone)]
pub(crate) struct Stratum<'a> {
    pub name: String,
    pub genotypes: &'a Genotypes,
    pub units: Vec<SamplingUnit<'a>>,
}

/// One fish, or several that are known to have the same origin.
#[derive(Debug, Clone)]
pub(crate) struct SamplingUnit<'a> {
    pub fish: Vec<IndividualIndex>,
    /// The known collection of each fish that has one.
    pub known_collections: Vec<&'a str>,
}

impl<'a> Stratum<'a> {
    /// The non-empty strata in order, then one for any fish with no stratum.
    pub fn split_sample(sample: &'a Sample) -> Vec<Self> {
        let mut names = sample.strata.as_ref().map_or_default(|strata| strata.names.clone());
        names.push(if names.is_empty() { "Catch" } else { "No stratum" }.into());
        let default_stratum = names.len() - 1;
        let get_stratum = |fish: IndividualIndex| {
            sample.strata.as_ref().and_then(|strata| strata.index[fish]).unwrap_or(default_stratum)
        };
        let get_known_collection = |&fish: &IndividualIndex| {
            let labels = sample.known_collections.as_ref()?;
            Some(labels.names[labels.index[fish]?].as_str())
        };
        let mut strata = Vec::from_iter(
            names.into_iter().map(|name| Self::from_individuals(name, &sample.genotypes, &[])),
        );
        for mut members in sample.list_unit_members() {
            members.sort_by_key(|&fish| get_stratum(fish));
            for fish in members.chunk_by(|&a, &b| get_stratum(a) == get_stratum(b)) {
                let known_collections = fish.iter().filter_map(get_known_collection).collect();
                strata[get_stratum(fish[0])]
                    .units
                    .push(SamplingUnit { fish: fish.into(), known_collections });
            }
        }
        strata.retain(|stratum| !stratum.units.is_empty());
        strata.iter_mut().for_each(|stratum| stratum.units.sort_by_key(|unit| unit.fish[0]));
        strata
    }

    pub fn count_fish(&self) -> usize {
        self.units.iter().map(|unit| unit.fish.len()).sum()
    }

    /// One unit of unknown origin per individual. `genotypes` may be the baseline's matrix.
    pub fn from_individuals(
        name: impl Into<String>,
        genotypes: &'a Genotypes,
        fish: &[IndividualIndex],
    ) -> Self {
        let units = fish
            .iter()
            .map(|&fish| SamplingUnit { fish: vec![fish], known_collections: Vec::new() });
        Self { name: name.into(), genotypes, units: units.collect() }
    }
}

impl SamplingUnit<'_> {
    pub(super) fn find_known_collection(&self, reference: &Reference) -> Result<Option<usize>> {
        let Some(&name) = self.known_collections.first() else { return Ok(None) };
        let fish_number = self.fish[0].0 + 1;
        if let Some(other) = self.known_collections.iter().find(|&&other| other != name) {
            return Err(EngineError::input(
                format!("The sampling unit of fish {fish_number} is from both {name} and {other}."),
                "Give all fish of a unit the same known collection.",
            ));
        }
        let index = reference.collections.iter().position(|collection| collection.name == name);
        index.map(Some).ok_or_else(|| {
            EngineError::input(
                format!("Fish {fish_number} is known to be from {name}, which the baseline lacks."),
                "Use the name of a baseline collection, or leave the origin blank.",
            )
        })
    }
}

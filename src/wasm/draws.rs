//! A handle to the posterior draws of one mixture job.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::convert::{from_js, parse_settings, to_js};
use super::study::GroupingArrays;
use crate::error::EngineError;
use crate::genotypes::Grouping;
use crate::job::{Job, Outcome};
use crate::mixture::Draws;
use crate::season::{self, CompositionResult, CompositionSettings};

/// Summarises the draws again without sampling. The caller frees it.
#[wasm_bindgen]
pub struct MixtureDraws {
    pub(super) draws: Draws,
    pub(super) settings: CompositionSettings,
    pub(super) seed: u32,
}

#[derive(Deserialize, Tsify)]
pub struct NamedCollectionGroups {
    collections: Vec<String>,
    /// The reporting group of each of `collections`.
    groups: GroupingArrays,
}

#[wasm_bindgen]
impl MixtureDraws {
    /// The outcome of `job`, under `grouping` if one is given. There is none unless `job` and
    /// `seed` are those of the draws, apart from harvests.
    #[wasm_bindgen(js_name = summariseFor)]
    pub fn summarise_for(
        &self,
        job: Ts<Job>,
        seed: u32,
        grouping: Option<Ts<NamedCollectionGroups>>,
    ) -> Result<Option<Ts<Outcome>>, EngineError> {
        let Job::Mixture(settings) = parse_settings(job)? else { return Ok(None) };
        let mut reusable = self.settings.clone();
        reusable.season.harvests.clone_from(&settings.season.harvests);
        if (&settings, seed) != (&reusable, self.seed) {
            return Ok(None);
        }
        let groups = self.resolve_groups(grouping.map(from_js));
        let (mixtures, season) = season::regroup_collections(
            &self.draws,
            &groups,
            &settings.season,
            settings.mixture.level,
            seed,
        )?;
        let result = CompositionResult { mixtures, season, draws: None };
        Ok(Some(to_js(&Outcome::Mixture { settings, result })))
    }

    /// The reporting group of each collection of the draws.
    fn resolve_groups(&self, grouping: Option<NamedCollectionGroups>) -> Grouping {
        let Some(NamedCollectionGroups { collections, groups }) = grouping else {
            let groups = &self.draws.groups;
            let index = groups.group_of.iter().copied().map(Some).collect();
            return Grouping { names: groups.names.clone(), index };
        };
        let groups = Grouping::from(groups);
        let find_group = |name| groups.index[collections.iter().position(|other| other == name)?];
        let index = self.draws.collections.iter().map(find_group).collect();
        Grouping { names: groups.names, index }
    }
}

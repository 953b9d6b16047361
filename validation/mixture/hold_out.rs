//! Mixtures of real fish, held out of a baseline.

use homewater::genotypes::{Baseline, Grouping};
use homewater::index::IndividualIndex;
use homewater::mixture::{MixtureEstimate, MixtureSettings, Reference, analyse_hold_out};
use homewater::progress::Progress;
use homewater::random::TaskRng;
use rand::RngExt;
use rand::seq::SliceRandom;

pub struct HoldOut<'a> {
    baseline: &'a Baseline,
    /// The collections of the fish that remain in the baseline.
    remaining: Grouping,
    pub fish: Vec<IndividualIndex>,
    seed: u32,
}

pub fn get_groups(baseline: &Baseline) -> &Grouping {
    baseline.groups.as_ref().expect("the baseline has groups")
}

/// The fish of each reporting group.
pub fn list_fish_by_group(baseline: &Baseline) -> Vec<Vec<IndividualIndex>> {
    let fish = baseline.collections.list_members();
    let list_group_fish = |members: &Vec<usize>| {
        members.iter().flat_map(|&collection| fish[collection].clone()).collect()
    };
    get_groups(baseline).list_items(std::convert::identity).iter().map(list_group_fish).collect()
}

impl<'a> HoldOut<'a> {
    /// Samples the given number of fish from each pool, without replacement.
    pub fn new(
        baseline: &'a Baseline,
        pools: &[(&[IndividualIndex], usize)],
        rng: &mut TaskRng,
    ) -> Self {
        let mut fish = Vec::new();
        for &(pool, count) in pools {
            let mut pool = pool.to_vec();
            pool.shuffle(rng);
            fish.extend(&pool[..count]);
        }
        let remaining = baseline.collections.clone();
        Self { baseline, remaining, fish: fish.clone(), seed: rng.random() }
            .remove_from_baseline(&fish)
    }

    /// The same mixture, with `fish` also removed from the baseline.
    pub fn remove_from_baseline(&self, fish: &[IndividualIndex]) -> Self {
        let mut remaining = self.remaining.clone();
        fish.iter().for_each(|&fish| remaining.index[fish] = None);
        Self { remaining, fish: self.fish.clone(), ..*self }
    }

    pub fn estimate_mixture(&self, settings: &MixtureSettings) -> MixtureEstimate {
        let Baseline { genotypes, groups, .. } = self.baseline;
        let reference =
            Reference::from_labels(genotypes, &self.remaining, groups.as_ref()).unwrap();
        analyse_hold_out(&reference, &self.fish, settings, self.seed, &Progress::unwatched())
            .unwrap()
    }
}

/// The default model, at a length that lets hundreds of mixtures run in a minute or two.
pub fn create_short_chain_settings() -> MixtureSettings {
    MixtureSettings { chains: 2, sweeps: Some(300), ..MixtureSettings::default() }
}

/// Whether a credible interval contains `truth`. A true share of 1 is reduced by 1 / `size`,
/// because the prior gives the baseline the weight of one fish.
pub fn is_in_interval([lower, upper]: [f64; 2], truth: f64, size: usize) -> bool {
    lower <= truth && upper >= truth.min(1.0 - 1.0 / size as f64)
}

//! Posterior draws of shares, stored by collection so that they can be summed under any grouping.

use super::reference::ReportingGroups;
use super::settings::MixtureSettings;
use crate::memory::count_bytes;

/// The maximum number of retained draws of a mixture. Longer runs are thinned.
pub(super) const MAX_DRAWS: usize = 16_000;

/// The draws of one mixture.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ShareDraws {
    pub(super) chains: Vec<ChainDraws>,
    pub(super) sweep_count: usize,
    pub(super) burn_in: usize,
    /// The number of sweeps between retained draws.
    pub(super) stride: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct ChainDraws {
    collection_count: usize,
    /// A row of collections for each draw.
    pub shares: Vec<f32>,
    /// In the layout of `shares`: whether any sampled fish is from the collection.
    pub is_present: Vec<bool>,
    pub unknown: Vec<UnknownDraw>,
}

/// One unknown stock in one draw.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct UnknownDraw {
    pub draw: u32,
    pub relation: BaselineRelation,
    pub share: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct BaselineRelation {
    /// The collection that maximises the likelihood of the stock's fish.
    pub nearest: u32,
    /// Whether its drift from part of the baseline is in the range of a tributary's.
    pub is_relative: bool,
}

/// One share in every draw, with the chains concatenated.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ShareSeries {
    pub shares: Vec<f64>,
    /// For each draw, whether any sampled fish is from this source.
    pub is_present: Vec<bool>,
}

impl ChainDraws {
    pub fn new(collection_count: usize) -> Self {
        Self { collection_count, shares: Vec::new(), is_present: Vec::new(), unknown: Vec::new() }
    }

    pub fn count_draws(&self) -> usize {
        self.shares.len() / self.collection_count
    }

    /// The draws with an even index.
    pub fn thin_draws(&self) -> Self {
        let width = self.collection_count;
        Self {
            collection_count: width,
            shares: self.shares.chunks(width).step_by(2).flatten().copied().collect(),
            is_present: self.is_present.chunks(width).step_by(2).flatten().copied().collect(),
            unknown: (self.unknown.iter().filter(|stock| stock.draw.is_multiple_of(2)))
                .map(|&stock| UnknownDraw { draw: stock.draw / 2, ..stock })
                .collect(),
        }
    }
}

impl ShareDraws {
    /// An upper bound for the draws of the collections under `settings`.
    pub fn estimate_bytes(collection_count: usize, settings: &MixtureSettings) -> f64 {
        let sweep_count = settings.chains * settings.sweeps.unwrap_or(settings.max_sweeps);
        let dimensions = [sweep_count.min(MAX_DRAWS), collection_count];
        count_bytes::<f32>(&dimensions) + count_bytes::<bool>(&dimensions)
    }

    pub(super) fn measure_bytes(&self) -> f64 {
        let measure_chain = |chain: &ChainDraws| {
            size_of_val(&chain.shares[..])
                + size_of_val(&chain.is_present[..])
                + size_of_val(&chain.unknown[..])
        };
        self.chains.iter().map(|chain| measure_chain(chain) as f64).sum()
    }

    /// Each group's share, without its unsampled relatives.
    pub fn sum_by_group(&self, groups: &ReportingGroups) -> Vec<ShareSeries> {
        ShareSeries::from_groups(&self.list_chains(), groups)
    }

    /// The share of all unknown stocks together.
    pub fn sum_unknown(&self) -> ShareSeries {
        ShareSeries::from_unknown(&self.list_chains(), |_| true)
    }

    pub(super) fn list_chains(&self) -> Vec<&ChainDraws> {
        self.chains.iter().collect()
    }
}

impl ShareSeries {
    fn zeros(chains: &[&ChainDraws]) -> Self {
        let draw_count = chains.len() * chains[0].count_draws();
        Self { shares: vec![0.0; draw_count], is_present: vec![false; draw_count] }
    }

    pub(super) fn from_groups(chains: &[&ChainDraws], groups: &ReportingGroups) -> Vec<Self> {
        let mut series = vec![Self::zeros(chains); groups.names.len()];
        let rows = chains.iter().flat_map(|chain| {
            chain
                .shares
                .chunks(chain.collection_count)
                .zip(chain.is_present.chunks(chain.collection_count))
        });
        for (draw, (shares, is_present)) in rows.enumerate() {
            for ((&group, &share), &is_present) in
                groups.group_of.iter().zip(shares).zip(is_present)
            {
                if share > 0.0 || is_present {
                    series[group].add_share(draw, share, is_present);
                }
            }
        }
        series
    }

    pub(super) fn from_unknown(
        chains: &[&ChainDraws],
        is_included: impl Fn(BaselineRelation) -> bool,
    ) -> Self {
        Self::zeros(chains).add_unknown(chains, is_included)
    }

    pub(super) fn add_unknown(
        mut self,
        chains: &[&ChainDraws],
        is_included: impl Fn(BaselineRelation) -> bool,
    ) -> Self {
        for (index, chain) in chains.iter().enumerate() {
            for stock in chain.unknown.iter().filter(|stock| is_included(stock.relation)) {
                self.add_share(
                    index * chain.count_draws() + stock.draw as usize,
                    stock.share,
                    true,
                );
            }
        }
        self
    }

    fn add_share(&mut self, draw: usize, share: f32, is_present: bool) {
        self.shares[draw] = (self.shares[draw] + f64::from(share)).min(1.0);
        self.is_present[draw] |= is_present;
    }

    pub fn compute_mean(&self) -> f64 {
        compute_mean(&self.shares)
    }

    /// The probability that at least one sampled fish is from this source.
    pub fn compute_presence_probability(&self) -> f64 {
        self.is_present.iter().filter(|&&is_present| is_present).count() as f64
            / self.is_present.len() as f64
    }
}

pub(super) fn compute_mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(super) fn compute_variance(values: &[f64]) -> f64 {
    let mean = compute_mean(values);
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
        / (values.len() - 1).max(1) as f64
}

//! Catch in fish: each draw of a stratum's shares times a draw of its harvest.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::LogNormal;
use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::settings::Harvest;
use crate::mixture::{Draws, MixtureResult, ReportingGroups, ShareEstimate, ShareSeries};
use crate::random::{Task, create_rng};

/// The number of draws of the season's totals. Each stratum's draws are resampled to this length.
const SEASON_DRAW_COUNT: usize = 16_000;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SeasonResult {
    /// The strata that have both an estimate and a harvest, in order. The totals cover only these.
    pub strata: Vec<StratumCatch>,
    /// The sum of their harvests, in fish.
    pub harvest: f64,
    /// The season's catch, in fish.
    pub catch: StockCatch,
    /// The season's shares, from 0 to 1, with strata weighted by harvest. All 0 if that is 0.
    pub shares: StockCatch,
    /// Strata that have an estimate and no harvest.
    pub without_harvest: Vec<String>,
    /// Harvests that name no stratum.
    pub without_stratum: Vec<String>,
    /// Harvests of strata that could not be analysed.
    pub without_estimate: Vec<String>,
    /// The total harvest of `withoutStratum` and `withoutEstimate`, which `catch` excludes.
    pub unallocated: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct StratumCatch {
    pub name: String,
    /// In fish.
    pub harvest: f64,
    pub cv: f64,
    /// In fish.
    pub catch: StockCatch,
}

/// A harvest divided among stocks, in fish or as shares. The means sum to the total.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct StockCatch {
    /// In the order of any mixture's `groups`.
    pub groups: Vec<ShareEstimate>,
    pub unknown: ShareEstimate,
}

impl SeasonResult {
    pub(super) fn new(
        draws: &Draws,
        result: &MixtureResult,
        harvests: &[Harvest],
        level: f64,
        seed: u32,
    ) -> Option<Self> {
        harvests.first()?;
        let names = result.mixtures[0].groups.iter().map(|group| group.name.clone()).collect();
        let groups = ReportingGroups { names, group_of: result.group_of.clone() };
        let mut season = CatchDraws::zeros(groups.names.len() + 1);
        let (mut strata, mut without_harvest) = (Vec::new(), Vec::new());
        for stratum in &draws.strata {
            let name = stratum.name.clone();
            let Some(harvest) = harvests.iter().find(|harvest| harvest.stratum == name) else {
                without_harvest.push(name);
                continue;
            };
            let mut shares = stratum.shares.sum_by_group(&groups);
            shares.push(stratum.shares.sum_unknown());
            let stratum_catch = CatchDraws::from_harvest(shares, harvest, seed);
            season.add_stratum(&stratum_catch, &name, seed);
            let catch = stratum_catch.compute_summary(level);
            strata.push(StratumCatch { name, harvest: harvest.total, cv: harvest.cv, catch });
        }
        let unused = harvests
            .iter()
            .filter(|harvest| strata.iter().all(|stratum| stratum.name != harvest.stratum));
        let (without_estimate, without_stratum) =
            (unused.clone().map(|harvest| harvest.stratum.clone()))
                .partition(|name| result.failures.iter().any(|failure| &failure.name == name));
        Some(Self {
            harvest: strata.iter().fold(0.0, |sum, stratum| sum + stratum.harvest),
            unallocated: unused.fold(0.0, |sum, harvest| sum + harvest.total),
            catch: season.compute_summary(level),
            shares: season.into_shares().compute_summary(level),
            strata,
            without_harvest,
            without_stratum,
            without_estimate,
        })
    }
}

/// Draws of each group, and then of the unknown stocks.
struct CatchDraws {
    series: Vec<ShareSeries>,
    /// Computed from the reported harvests, not their draws, so that tables sum exactly.
    means: Vec<f64>,
}

impl CatchDraws {
    fn zeros(stock_count: usize) -> Self {
        let zeros = ShareSeries {
            shares: vec![0.0; SEASON_DRAW_COUNT],
            is_present: vec![false; SEASON_DRAW_COUNT],
        };
        Self { series: vec![zeros; stock_count], means: vec![0.0; stock_count] }
    }

    /// An uncertain harvest is lognormal, with the given mean and CV.
    fn from_harvest(mut series: Vec<ShareSeries>, harvest: &Harvest, seed: u32) -> Self {
        let means = series.iter().map(|share| harvest.total * share.compute_mean()).collect();
        let error = LogNormal::from_mean_cv(1.0, harvest.cv).expect("check_ranges validated cv");
        let rng = create_rng(seed, Task::HarvestError { stratum: &harvest.stratum });
        let errors = Vec::from_iter(rng.sample_iter(error).take(series[0].shares.len()));
        for stock in &mut series {
            stock
                .shares
                .iter_mut()
                .zip(&errors)
                .for_each(|(share, error)| *share *= harvest.total * error);
        }
        Self { series, means }
    }

    /// Shuffles the stratum's draws, so that autocorrelation does not correlate two strata.
    fn add_stratum(&mut self, stratum: &Self, name: &str, seed: u32) {
        let draw_count = stratum.series[0].shares.len();
        let mut order =
            Vec::from_fn(SEASON_DRAW_COUNT, |draw| draw * draw_count / SEASON_DRAW_COUNT);
        order.shuffle(&mut create_rng(seed, Task::SeasonShuffle { stratum: name }));
        self.series.par_iter_mut().zip(&stratum.series).for_each(|(sum, stock)| {
            for (target, &source) in order.iter().enumerate() {
                sum.shares[target] += stock.shares[source];
                sum.is_present[target] |= stock.is_present[source];
            }
        });
        self.means.iter_mut().zip(&stratum.means).for_each(|(sum, mean)| *sum += mean);
    }

    fn into_shares(mut self) -> Self {
        let normalise = |value: &mut f64, total: f64| *value /= total.max(f64::MIN_POSITIVE);
        for draw in 0..SEASON_DRAW_COUNT {
            let total = self.series.iter().map(|stock| stock.shares[draw]).sum();
            self.series.iter_mut().for_each(|stock| normalise(&mut stock.shares[draw], total));
        }
        let total = self.means.iter().sum();
        self.means.iter_mut().for_each(|mean| normalise(mean, total));
        self
    }

    fn compute_summary(&self, level: f64) -> StockCatch {
        let mut groups: Vec<_> = (self.series.par_iter().zip(&self.means))
            .map(|(stock, &mean)| ShareEstimate { mean, ..stock.compute_summary(level) })
            .collect();
        StockCatch { unknown: groups.pop().expect("the last series is the unknown share"), groups }
    }
}

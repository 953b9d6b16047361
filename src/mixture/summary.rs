//! Sums draws by reporting group, and computes their summary statistics.

use rayon::prelude::*;

use super::bootstrap::correct_bias;
use super::convergence::{Convergence, MIN_MONITORED_SHARE};
use super::draws::{BaselineRelation, ShareDraws, ShareSeries, compute_variance};
use super::posterior::{FishDraws, StratumDraws};
use super::reference::ReportingGroups;
use super::result::{
    FishOrigin, GroupShare, MixtureConvergence, MixtureEstimate, MixtureTraces, OriginProbability,
    ShareEstimate, ShareTrace, UnknownShare, UnknownStock,
};
use crate::index::IndividualIndex;
use crate::likelihood::find_max_index;

const MAX_ORIGINS_PER_FISH: usize = 3;
const MAX_TRACES: usize = 12;
const MAX_TRACE_POINTS: usize = 150;
const MIN_STOCK_PROBABILITY: f64 = 0.05;

impl ShareSeries {
    pub fn compute_summary(&self, level: f64) -> ShareEstimate {
        let mut shares = self.shares.clone();
        // Interpolated between order statistics, as by default in R.
        let mut compute_quantile = |fraction: f64| {
            let position = fraction * (shares.len() - 1) as f64;
            let (_, &mut low, above) =
                shares.select_nth_unstable_by(position as usize, f64::total_cmp);
            let high = above.iter().copied().min_by(f64::total_cmp).unwrap_or(low);
            low + (high - low) * position.fract()
        };
        ShareEstimate {
            mean: self.compute_mean(),
            sd: compute_variance(&self.shares).sqrt(),
            median: compute_quantile(0.5),
            lower: compute_quantile((1.0 - level) / 2.0),
            upper: compute_quantile((1.0 + level) / 2.0),
            probability_absent: 1.0 - self.compute_presence_probability(),
        }
    }
}

impl ShareDraws {
    pub fn compute_convergence(&self, groups: &ReportingGroups) -> MixtureConvergence {
        let worst = Convergence::find_worst(&self.list_chains(), groups);
        MixtureConvergence {
            converged: worst.is_converged(),
            r_hat: worst.r_hat,
            effective_size: worst.effective_size,
            chain_count: self.chains.len(),
            sweep_count: self.sweep_count,
            burn_in: self.burn_in,
        }
    }

    fn build_traces(&self, groups: &[ShareSeries], unknown: &ShareSeries) -> MixtureTraces {
        let draw_count = self.chains[0].count_draws();
        let step = draw_count.div_ceil(MAX_TRACE_POINTS);
        let all_series = (0..).map(Some).zip(groups).chain([(None, unknown)]);
        let mut selected = Vec::from_iter(
            all_series.map(|(group, series)| (series.compute_mean(), group, series)),
        );
        selected.retain(|(mean, ..)| *mean > MIN_MONITORED_SHARE);
        selected.sort_by(|a, b| b.0.total_cmp(&a.0));
        let thin_chain = |chain: &[f64]| {
            chain.iter().step_by(step).map(|&share| round_fraction(share)).collect()
        };
        MixtureTraces {
            sweeps: (0..draw_count)
                .step_by(step)
                .map(|draw| self.burn_in + draw * self.stride + 1)
                .collect(),
            shares: (selected.iter().take(MAX_TRACES))
                .map(|&(_, group, series)| ShareTrace {
                    group,
                    chains: series.shares.chunks(draw_count).map(thin_chain).collect(),
                })
                .collect(),
        }
    }

    fn compute_stock_count_probabilities(&self) -> Vec<f64> {
        let mut draw_counts = vec![self.chains.len() * self.chains[0].count_draws()];
        let total = draw_counts[0] as f64;
        for stocks in
            self.chains.iter().flat_map(|chain| chain.unknown.chunk_by(|a, b| a.draw == b.draw))
        {
            draw_counts.resize(draw_counts.len().max(stocks.len() + 1), 0);
            draw_counts[0] -= 1;
            draw_counts[stocks.len()] += 1;
        }
        draw_counts.iter().map(|&count| count as f64 / total).collect()
    }
}

impl StratumDraws {
    /// `level` is the probability mass of each credible interval.
    pub(crate) fn compute_estimate(&self, groups: &ReportingGroups, level: f64) -> MixtureEstimate {
        let (series, unknown) = (self.shares.sum_by_group(groups), self.shares.sum_unknown());
        let collection_count = groups.group_of.len();
        let singletons = ReportingGroups {
            names: vec![String::new(); collection_count],
            group_of: (0..collection_count).collect(),
        };
        MixtureEstimate {
            name: self.name.clone(),
            size: self.fish.iter().filter(|fish| !fish.origins.is_empty()).count(),
            unit_count: self.unit_count,
            groups: self.summarise_groups(&series, groups, level),
            collections: self
                .shares
                .sum_by_group(&singletons)
                .par_iter()
                .map(|series| series.compute_summary(level))
                .collect(),
            unknown: self.summarise_unknown(&unknown, groups, level),
            convergence: self.shares.compute_convergence(groups),
            fish: self.fish.iter().map(|fish| fish.summarise_origin(groups)).collect(),
            z_scores: self.z_scores.clone(),
            traces: self.shares.build_traces(&series, &unknown),
        }
    }

    fn summarise_groups(
        &self,
        group_series: &[ShareSeries],
        groups: &ReportingGroups,
        level: f64,
    ) -> Vec<GroupShare> {
        let chains = self.shares.list_chains();
        let means = Vec::from_iter(group_series.iter().map(ShareSeries::compute_mean));
        let corrected = self.bias.as_ref().map(|bias| correct_bias(&means, bias, groups));
        let summarise_group = |(group, series): (usize, &ShareSeries)| {
            let estimate = series.compute_summary(level);
            let ShareEstimate { mean, sd, median, lower, upper, probability_absent } = estimate;
            let Convergence { r_hat, effective_size } =
                Convergence::from_draws(&series.shares, chains.len());
            let is_relative = |relation: BaselineRelation| {
                relation.is_relative && groups.group_of[relation.nearest as usize] == group
            };
            let with_relatives = series.clone().add_unknown(&chains, is_relative);
            GroupShare {
                name: groups.names[group].clone(),
                mean,
                sd,
                median,
                lower,
                upper,
                probability_absent,
                r_hat,
                effective_size,
                with_relatives: if with_relatives == *series {
                    estimate
                } else {
                    with_relatives.compute_summary(level)
                },
                corrected: corrected.as_ref().map(|corrected| corrected[group]),
            }
        };
        group_series.par_iter().enumerate().map(summarise_group).collect()
    }

    fn summarise_unknown(
        &self,
        series: &ShareSeries,
        groups: &ReportingGroups,
        level: f64,
    ) -> UnknownShare {
        let ShareEstimate { mean, sd, median, lower, upper, .. } = series.compute_summary(level);
        let Convergence { r_hat, effective_size } =
            Convergence::from_draws(&series.shares, self.shares.chains.len());
        let present =
            series.shares.iter().zip(&series.is_present).filter(|&(_, &is_present)| is_present);
        let (shares, is_present) = present.map(|(&share, &is_present)| (share, is_present)).unzip();
        let present = ShareSeries { shares, is_present };
        UnknownShare {
            mean,
            sd,
            median,
            lower,
            upper,
            probability: series.compute_presence_probability(),
            r_hat,
            effective_size,
            if_present: (!present.shares.is_empty()).then(|| present.compute_summary(level)),
            stock_count_probabilities: self.shares.compute_stock_count_probabilities(),
            stocks: self.list_unknown_stocks(groups, level),
        }
    }

    fn list_unknown_stocks(&self, groups: &ReportingGroups, level: f64) -> Vec<UnknownStock> {
        let chains = self.shares.list_chains();
        let mut members = vec![Vec::new(); groups.names.len()];
        for fish in &self.fish {
            let by_group = groups
                .sum_by_group(fish.expand_probabilities(groups).split_off(groups.group_of.len()));
            if by_group.iter().sum::<f64>() > 0.5 {
                members[find_max_index(&by_group)].push(fish.individual);
            }
        }
        let mut by_collection = vec![0.0; groups.group_of.len()];
        for stock in chains.iter().flat_map(|chain| &chain.unknown) {
            by_collection[stock.relation.nearest as usize] += f64::from(stock.share);
        }
        let summarise_stock = |(group, members): (usize, Vec<IndividualIndex>)| {
            let is_near =
                |relation: BaselineRelation| groups.group_of[relation.nearest as usize] == group;
            let series = ShareSeries::from_unknown(&chains, is_near);
            let collection_shares = by_collection.iter().zip(&groups.group_of);
            (series.compute_presence_probability() >= MIN_STOCK_PROBABILITY).then(|| UnknownStock {
                nearest_group: group,
                nearest_collection: find_max_index(&Vec::from_iter(
                    collection_shares
                        .map(|(&share, &other)| if other == group { share } else { -1.0 }),
                )),
                probability: series.compute_presence_probability(),
                share: series.compute_summary(level),
                relative_fraction: ShareSeries::from_unknown(&chains, |relation| {
                    is_near(relation) && relation.is_relative
                })
                .compute_mean()
                    / series.compute_mean(),
                members,
            })
        };
        let mut stocks =
            Vec::from_iter(members.into_iter().enumerate().filter_map(summarise_stock));
        stocks.sort_by(|a, b| b.share.mean.total_cmp(&a.share.mean));
        stocks
    }
}

impl FishDraws {
    /// The probability of each collection, then of an unknown stock nearest to each collection.
    fn expand_probabilities(&self, groups: &ReportingGroups) -> Vec<f64> {
        let mut probabilities = vec![0.0; 2 * groups.group_of.len()];
        self.origins
            .iter()
            .for_each(|&(column, probability)| probabilities[column as usize] = probability.into());
        probabilities
    }

    fn summarise_origin(&self, groups: &ReportingGroups) -> FishOrigin {
        let probabilities = self.expand_probabilities(groups);
        let (known, unknown) = probabilities.split_at(groups.group_of.len());
        FishOrigin {
            individual: self.individual,
            is_known: self.is_known,
            groups: list_top_origins(&groups.sum_by_group(known.iter().copied())),
            collections: list_top_origins(known),
            unknown: round_fraction(unknown.iter().sum()),
            fit: self.fit,
        }
    }
}

fn list_top_origins(probabilities: &[f64]) -> Vec<OriginProbability> {
    let mut origins = Vec::from_iter(
        (probabilities.iter().enumerate().filter(|&(_, &probability)| probability > 0.0))
            .map(|(index, &p)| OriginProbability { index, probability: round_fraction(p) }),
    );
    origins.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    origins.truncate(MAX_ORIGINS_PER_FISH);
    origins
}

/// Rounds to five decimals. Further digits are Monte Carlo noise, and would dominate the result's
/// size.
fn round_fraction(fraction: f64) -> f64 {
    (fraction * 1e5).round() / 1e5
}

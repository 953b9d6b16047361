//! Runs the chains of one mixture until they converge, and records their draws.

use rand::RngExt;
use rand_distr::{Exp1, Gamma};
use rayon::prelude::*;

use super::convergence::Convergence;
use super::draws::{BaselineRelation, ChainDraws, MAX_DRAWS, ShareDraws, UnknownDraw};
use super::reference::ReportingGroups;
use super::settings::{MIN_PRIOR_WEIGHT, MixtureSettings};
use crate::error::Result;
use crate::progress::Progress;
use crate::random::TaskRng;

/// The number of progress steps that one mixture's chains complete.
pub(crate) const CHAIN_PROGRESS_STEPS: usize = 100;

/// Shares below about 1e-12 are drawn as zero.
const LN_NEGLIGIBLE: f64 = -27.6;

pub(super) trait Chain: Send {
    /// The number of sweeps before the first convergence check.
    const INITIAL_SWEEP_COUNT: usize;

    fn run_sweep(&mut self, rng: &mut TaskRng);

    /// Each unit's collection, or an unknown stock numbered after the collections.
    fn origins(&self) -> &[usize];

    /// The relation of the unknown stock `stock` to the baseline.
    fn compute_relation(&self, _stock: usize) -> BaselineRelation {
        unreachable!("the chain has no unknown stocks")
    }
}

/// The terms of the Dirichlet posterior of the shares, given the origins.
pub(super) struct MixtureWeights {
    /// Each collection's prior weight, plus that of its fish of known origin.
    pub prior: Vec<f64>,
    pub has_known_fish: Vec<bool>,
    /// The size of each unit of unknown origin, divided by the mean size of all units. A share is
    /// thus a proportion of fish, with the precision of the number of units.
    pub unit_weights: Vec<f64>,
}

impl MixtureWeights {
    pub fn for_single_fish(prior: &[f64], fish_count: usize) -> Self {
        let has_known_fish = vec![false; prior.len()];
        Self { prior: prior.into(), has_known_fish, unit_weights: vec![1.0; fish_count] }
    }
}

/// A row per unit: its number of draws in each collection, then in an unknown stock nearest to each
/// collection.
pub(super) type OriginCounts = Vec<u32>;

struct ChainRunner<'a, C> {
    mixture: &'a MixtureWeights,
    chain: C,
    rng: TaskRng,
    draws: ChainDraws,
    origin_counts: OriginCounts,
    /// Sweeps since burn-in, of which every `stride`th is retained.
    sweeps_since_burn_in: usize,
    stride: usize,
    max_draws: usize,
    /// The total unit weight of each source, and its column in `origin_counts`.
    sources: Vec<(f64, usize)>,
}

pub(super) fn run_chains<C: Chain>(
    mixture: &MixtureWeights,
    groups: &ReportingGroups,
    settings: &MixtureSettings,
    create_chain: impl Fn(usize, &mut TaskRng) -> C + Sync,
    create_chain_rng: impl Fn(usize) -> TaskRng + Sync,
    progress: &Progress,
) -> Result<(ShareDraws, OriginCounts)> {
    settings.check_ranges()?;
    let mut runners: Vec<ChainRunner<C>> = (0..settings.chains)
        .into_par_iter()
        .map(|index| {
            let mut rng = create_chain_rng(index);
            ChainRunner::new(
                mixture,
                create_chain(index, &mut rng),
                rng,
                MAX_DRAWS / settings.chains,
            )
        })
        .collect();
    let max_sweeps = settings.sweeps.unwrap_or(settings.max_sweeps);
    let mut round_end = settings.sweeps.unwrap_or(C::INITIAL_SWEEP_COUNT).min(max_sweeps);
    let (mut completed_sweeps, mut burn_in, mut remaining_steps) =
        (0, (round_end / 10).max(100).min(round_end / 2), CHAIN_PROGRESS_STEPS);
    loop {
        let round_steps =
            if round_end == max_sweeps { remaining_steps } else { remaining_steps / 2 };
        runners.par_iter_mut().enumerate().try_for_each(|(index, runner)| {
            // Each chain completes its part of the round's steps, evenly over its sweeps.
            let chain_steps = ((round_steps + index) / settings.chains) as u64;
            let count_steps_before = |sweep: usize| {
                chain_steps * (sweep - completed_sweeps) as u64
                    / (round_end - completed_sweeps) as u64
            };
            (completed_sweeps..round_end).try_for_each(|sweep| {
                runner.chain.run_sweep(&mut runner.rng);
                if sweep >= burn_in {
                    runner.record_sweep();
                }
                (count_steps_before(sweep)..count_steps_before(sweep + 1))
                    .try_for_each(|_| progress.complete_step())?;
                progress.check_cancelled()
            })
        })?;
        (completed_sweeps, remaining_steps) = (round_end, remaining_steps - round_steps);
        if completed_sweeps == max_sweeps {
            break;
        }
        let worst = Convergence::find_worst(
            &Vec::from_iter(runners.iter().map(|runner| &runner.draws)),
            groups,
        );
        if worst.is_converged() {
            break;
        }
        if worst.r_hat > 1.2 && completed_sweeps <= max_sweeps / 4 {
            // The draws still depend on the initial states: discard them and extend `burn_in`.
            runners.iter_mut().for_each(ChainRunner::discard_draws);
            burn_in = completed_sweeps;
        }
        round_end = (completed_sweeps
            + (completed_sweeps as f64 * worst.estimate_extension().clamp(0.25, 1.0)) as usize)
            .min(max_sweeps);
    }
    (0..remaining_steps).try_for_each(|_| progress.complete_step())?;

    let mut origin_counts = std::mem::take(&mut runners[0].origin_counts);
    for runner in &runners[1..] {
        origin_counts.iter_mut().zip(&runner.origin_counts).for_each(|(sum, count)| *sum += count);
    }
    let stride = runners[0].stride;
    let chains = runners.into_iter().map(|runner| runner.draws).collect();
    Ok((ShareDraws { chains, sweep_count: completed_sweeps, burn_in, stride }, origin_counts))
}

impl<'a, C: Chain> ChainRunner<'a, C> {
    fn new(mixture: &'a MixtureWeights, chain: C, rng: TaskRng, max_draws: usize) -> Self {
        let collection_count = mixture.prior.len();
        Self {
            mixture,
            chain,
            rng,
            draws: ChainDraws::new(collection_count),
            origin_counts: vec![0; mixture.unit_weights.len() * 2 * collection_count],
            sweeps_since_burn_in: 0,
            stride: 1,
            max_draws,
            sources: Vec::new(),
        }
    }

    fn discard_draws(&mut self) {
        self.draws = ChainDraws::new(self.mixture.prior.len());
        self.origin_counts.fill(0);
        (self.sweeps_since_burn_in, self.stride) = (0, 1);
    }

    fn record_sweep(&mut self) {
        if self.draws.count_draws() > self.max_draws {
            self.draws = self.draws.thin_draws();
            self.stride *= 2;
        }
        if self.sweeps_since_burn_in.is_multiple_of(self.stride) {
            self.sample_shares();
        }
        self.sweeps_since_burn_in += 1;
    }

    /// Draws from the Dirichlet distribution of shares, given the origins.
    fn sample_shares(&mut self) {
        let Self { mixture, chain, rng, draws, sources, .. } = self;
        let collection_count = mixture.prior.len();
        sources.clear();
        sources.extend((0..collection_count).map(|collection| (0.0, collection)));
        for (&origin, weight) in chain.origins().iter().zip(&mixture.unit_weights) {
            if origin >= sources.len() {
                sources.resize(origin + 1, (0.0, 0));
            }
            sources[origin].0 += weight;
        }
        let (first_unknown, mut total) = (draws.unknown.len(), 0.0);
        for (source, (weight, column)) in sources.iter_mut().enumerate() {
            if let Some(&prior) = mixture.prior.get(source) {
                let is_present = *weight > 0.0 || mixture.has_known_fish[source];
                let variate = sample_gamma(prior + *weight, rng);
                draws.shares.push(variate as f32);
                draws.is_present.push(is_present);
                total += variate;
            } else if *weight > 0.0 {
                let (relation, variate) =
                    (chain.compute_relation(source), sample_gamma(1.0 + *weight, rng));
                let draw = (draws.count_draws() - 1) as u32;
                draws.unknown.push(UnknownDraw { draw, relation, share: variate as f32 });
                *column = collection_count + relation.nearest as usize;
                total += variate;
            }
        }
        let collection_shares = draws.shares.iter_mut().rev().take(collection_count);
        let unknown_shares =
            draws.unknown[first_unknown..].iter_mut().map(|stock| &mut stock.share);
        let total = total.max(f64::MIN_POSITIVE);
        collection_shares
            .chain(unknown_shares)
            .for_each(|share| *share = (f64::from(*share) / total) as f32);
        for (row, &origin) in
            self.origin_counts.chunks_exact_mut(2 * collection_count).zip(chain.origins())
        {
            row[sources[origin].1] += 1;
        }
    }
}

/// Gamma(a) is Gamma(a + 1) times U^(1/a). For a small `shape` the second factor is usually
/// negligible, so the first is not sampled.
pub(super) fn sample_gamma(shape: f64, rng: &mut TaskRng) -> f64 {
    if shape >= 1.0 {
        return rng.sample(Gamma::new(shape, 1.0).expect("the shape is positive"));
    }
    let ln_factor = -rng.sample::<f64, _>(Exp1) / shape.max(MIN_PRIOR_WEIGHT);
    if ln_factor < LN_NEGLIGIBLE { 0.0 } else { ln_factor.exp() * sample_gamma(shape + 1.0, rng) }
}

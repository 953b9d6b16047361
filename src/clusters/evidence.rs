//! The evidence for K: the likelihood summed over all partitions, by annealed importance sampling
//! (Neal 2001) from independent memberships to the posterior.

use bytemuck::cast_slice;
use wide::f32x4;

use super::Chain;
use super::chain::normalise_log_weights;
use super::drift::compute_ln_rising;
use crate::error::Result;
use crate::likelihood::{LANES, Table};
use crate::progress::Progress;
use crate::random::TaskRng;
use crate::sampling::sample_normalised;

/// A member less likely than this to move is inactive: it is updated once per round, not in every
/// sweep.
const MIN_MOVE_PROBABILITY: f32 = 1e-3;

/// The budget of vector products for a round's repeated sweeps, and the bounds on their number.
const MAX_PRODUCTS_PER_ROUND: usize = 2_000_000;
const SWEEP_COUNT_RANGE: std::ops::RangeInclusive<usize> = 2..=10;

/// Gives every cluster a positive probability under the annealing's proposal.
const MIN_MEMBERSHIP: f32 = 1e-5;

/// Runs a [`Chain`], and accumulates each member's conditional probabilities.
#[derive(Clone)]
pub(super) struct Sampler<'a> {
    pub chain: Chain<'a>,
    pub rng: TaskRng,
    progress: &'a Progress<'a>,
    active_members: Vec<usize>,
    sums: Table,
    /// Log Occam factor for F: posterior width over prior width, in ln F.
    ln_occam_factor: f64,
    ln_weights: Vec<f32x4>,
    probabilities: Vec<f32x4>,
}

impl<'a> Sampler<'a> {
    pub fn new(chain: Chain<'a>, rng: TaskRng, progress: &'a Progress) -> Self {
        let row = vec![f32x4::ZERO; chain.k.div_ceil(LANES)];
        Self {
            sums: Table::zeros(chain.pool.markers.individual_count, chain.k),
            active_members: Vec::new(),
            ln_occam_factor: 0.0,
            ln_weights: row.clone(),
            probabilities: row,
            chain,
            rng,
            progress,
        }
    }

    /// Runs `round_count` rounds, fitting F after each (stochastic EM), and keeps the memberships
    /// of the second half. Stops early if no member has moved, none is active and F has converged.
    pub fn run_burn_in(&mut self, round_count: usize) -> Result<()> {
        let mut ln_drifts = Vec::new();
        for round in 0..round_count {
            if round == 0 || round == round_count / 2 {
                self.reset_sums();
                ln_drifts.clear();
            }
            let has_moved = self.run_round()?;
            let (counts, chain) = (self.chain.compute_counts(), &mut self.chain);
            let (mut drift, ln_occam_factor) = chain.pool.fit_drift(&counts, chain.k, chain.drift);
            ln_drifts.push(drift.ln());
            if round + 1 == round_count {
                drift = (ln_drifts.iter().sum::<f64>() / ln_drifts.len() as f64).exp();
            }
            let is_converged = (drift / chain.drift).ln().abs() < 0.05;
            chain.set_drift(&counts, drift);
            self.ln_occam_factor = ln_occam_factor;
            if !has_moved && is_converged && self.active_members.is_empty() {
                self.reset_sums();
                return self.run_round().map(drop);
            }
        }
        Ok(())
    }

    pub fn reset_sums(&mut self) {
        self.sums = Table::zeros(self.chain.pool.markers.individual_count, self.chain.k);
    }

    /// One sweep of all members, then several of the active ones. Returns whether the first sweep
    /// moved a member.
    pub fn run_round(&mut self) -> Result<bool> {
        let (mut active_members, mut has_moved) = (std::mem::take(&mut self.active_members), false);
        active_members.clear();
        for member in 0..self.chain.cluster_of.len() {
            let previous_cluster = self.chain.cluster_of[member];
            self.update_member(member)?;
            has_moved |= self.chain.cluster_of[member] != previous_cluster;
            if cast_slice::<_, f32>(&self.probabilities)[previous_cluster]
                < 1.0 - MIN_MOVE_PROBABILITY
            {
                active_members.push(member);
            }
        }
        for _ in 1..self.compute_sweep_count(active_members.len()) {
            active_members.iter().try_for_each(|&member| self.update_member(member))?;
        }
        self.active_members = active_members;
        Ok(has_moved)
    }

    fn compute_sweep_count(&self, member_count: usize) -> usize {
        let product_count =
            member_count.saturating_mul(self.chain.pool.markers.loci.len() * self.ln_weights.len());
        (MAX_PRODUCTS_PER_ROUND / product_count.max(1))
            .clamp(*SWEEP_COUNT_RANGE.start(), *SWEEP_COUNT_RANGE.end())
    }

    #[inline]
    fn update_member(&mut self, member: usize) -> Result<()> {
        self.chain.compute_log_weights(member, &mut self.ln_weights);
        self.accumulate_probabilities(self.chain.pool.members[member]);
        let cluster =
            sample_normalised(&cast_slice(&self.probabilities)[..self.chain.k], &mut self.rng);
        self.chain.move_member(member, cluster);
        self.progress.check_cancelled()
    }

    #[inline]
    fn accumulate_probabilities(&mut self, individual: usize) {
        normalise_log_weights(&self.ln_weights, &mut self.probabilities);
        let sums = self.sums.vectors_mut(individual).iter_mut();
        sums.zip(&self.probabilities).for_each(|(sum, &probability)| *sum += probability);
    }

    pub fn assign_non_members(&mut self) {
        let markers = self.chain.pool.markers;
        for non_member in markers.member_count..markers.individual_count {
            self.chain.compute_non_member_log_weights(non_member, &mut self.ln_weights);
            self.accumulate_probabilities(non_member);
        }
    }

    /// The mean probabilities of an individual of the markers since [`Self::reset_sums`].
    pub fn iter_memberships(&self, individual: usize) -> impl Iterator<Item = f32> {
        let sums = &self.sums.row(individual)[..self.chain.k];
        let total: f32 = sums.iter().sum();
        sums.iter().map(move |sum| sum / total)
    }

    /// One estimate of the log evidence, over as many sweeps as `round_count` rounds take. Its
    /// exponential is unbiased apart from the approximate count of labellings, so the log is biased
    /// downwards. The chain ends on a draw from the posterior.
    pub fn estimate_ln_evidence(&mut self, round_count: usize) -> Result<f64> {
        let (k, members) = (self.chain.k, &self.chain.pool.members);
        let (mut ln_proposal, mut free_members) = (Table::zeros(members.len(), k), Vec::new());
        for (member, &individual) in members.iter().enumerate() {
            let proposal = ln_proposal.row_mut(member);
            proposal
                .iter_mut()
                .zip(self.iter_memberships(individual))
                .for_each(|(entry, p)| *entry = p);
            let is_free = proposal.iter().all(|&p| p < 1.0 - MIN_MOVE_PROBABILITY);
            proposal
                .iter_mut()
                .for_each(|p| *p = (*p + MIN_MEMBERSHIP) / (1.0 + k as f32 * MIN_MEMBERSHIP));
            let fixed_cluster = proposal.iter().position(|&p| p > 0.5).filter(|_| !is_free);
            self.chain.move_member(
                member,
                fixed_cluster.unwrap_or_else(|| sample_normalised(&proposal[..k], &mut self.rng)),
            );
            ln_proposal.vectors_mut(member).iter_mut().for_each(|p| *p = p.ln());
            free_members.extend(is_free.then_some(member));
        }
        // `ln_ratio` is ln posterior − ln proposal. It is tracked by differences, and its constant
        // is added at the end.
        let step_count = round_count * self.compute_sweep_count(free_members.len());
        let (mut ln_ratio, mut mean_ln_ratio, mut inverse_temperature) = (0.0, 0.0, 0.0);
        let mut tempered = self.ln_weights.clone();
        for step in 1..=step_count {
            let next_inverse_temperature = 1.0 - (1.0 - step as f64 / step_count as f64).powi(2);
            mean_ln_ratio += (next_inverse_temperature - inverse_temperature) * ln_ratio;
            inverse_temperature = next_inverse_temperature;
            for &member in &free_members {
                self.chain.compute_log_weights(member, &mut self.ln_weights);
                let lanes =
                    tempered.iter_mut().zip(&mut self.ln_weights).zip(ln_proposal.vectors(member));
                for ((tempered, ln_weight), &ln_proposal) in lanes {
                    *ln_weight -= ln_proposal;
                    *tempered = ln_proposal + *ln_weight * inverse_temperature as f32;
                }
                normalise_log_weights(&tempered, &mut self.probabilities);
                let cluster =
                    sample_normalised(&cast_slice(&self.probabilities)[..k], &mut self.rng);
                let ln_ratios: &[f32] = cast_slice(&self.ln_weights);
                ln_ratio +=
                    f64::from(ln_ratios[cluster] - ln_ratios[self.chain.cluster_of[member]]);
                self.chain.move_member(member, cluster);
                self.progress.check_cancelled()?;
            }
        }
        let cluster_of = &self.chain.cluster_of;
        let ln_proposal_probability: f64 =
            free_members.iter().map(|&m| f64::from(ln_proposal.get(m, cluster_of[m]))).sum();
        let ln_weight =
            self.chain.compute_ln_joint() - ln_proposal_probability + mean_ln_ratio - ln_ratio;
        Ok(ln_weight
            + compute_ln_labelling_count(&ln_proposal, cluster_of, k)
            + self.ln_occam_factor)
    }
}

/// The log of the K! labellings of a partition, divided by those that the proposal could also have
/// reached, and which the annealing has therefore counted. Transpositions of two labels approximate
/// all permutations.
fn compute_ln_labelling_count(ln_proposal: &Table, cluster_of: &[usize], k: usize) -> f64 {
    let mut ln_proposal_by_label = vec![vec![0.0; k]; k];
    for (member, &cluster) in cluster_of.iter().enumerate() {
        let sums = ln_proposal_by_label[cluster].iter_mut().zip(ln_proposal.row(member));
        sums.for_each(|(sum, &ln)| *sum += f64::from(ln));
    }
    let compute_swap_ln_ratio = |a: usize, b: usize| {
        ln_proposal_by_label[a][b] + ln_proposal_by_label[b][a]
            - ln_proposal_by_label[a][a]
            - ln_proposal_by_label[b][b]
    };
    let ln_reachable_counts = (0..k).map(|a| {
        compute_log_sum_exp(&Vec::from_iter((0..=a).map(|b| compute_swap_ln_ratio(a, b))))
    });
    compute_ln_rising(1.0, k as f64) - ln_reachable_counts.sum::<f64>()
}

/// The log of a sum of exponentials.
pub(super) fn compute_log_sum_exp(terms: &[f64]) -> f64 {
    let max_term = terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    max_term + terms.iter().map(|term| (term - max_term).exp()).sum::<f64>().ln()
}

//! Raises K one at a time, starting each fit from the one before.

use rand::RngExt;
use rayon::prelude::*;

use super::Chain;
use super::drift::{Pool, compute_ln_rising};
use super::evidence::{Sampler, compute_log_sum_exp};
use super::kinship::MIN_POPULATION_SIZE;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::{ClusterStep, Task, TaskRng, create_rng};

/// The log posterior odds by which a higher K must exceed a lower one: about 7 to 1.
pub(super) const LN_ODDS_MARGIN: f64 = 2.0;

/// The log posterior odds that chance and the distant kinship in any real population are not
/// expected to reach.
pub(super) const DECISIVE_LN_ODDS: f64 = 8.0;

/// A cluster is well separated if its members' mean membership probability is at least this.
pub(super) const MIN_SEPARATED_CERTAINTY: f32 = 0.999;

pub(super) const STEPS_PER_K: usize = 4;

/// The number of top-ranked splits that are tried on the full sample.
const MAX_SPLIT_TRIALS: usize = 2;
/// Independent estimates of the evidence at each K.
const ESTIMATE_COUNT: usize = 4;
/// Rounds of sampling for burn-in, for comparing starts, for each final estimate of the evidence,
/// and for memberships.
const BURN_IN_ROUND_COUNT: usize = 6;
const TRIAL_ROUND_COUNT: usize = 3;
const ESTIMATE_ROUND_COUNT: usize = 6;
const MEMBERSHIP_ROUND_COUNT: usize = 2;

/// The posterior at one K.
#[derive(Debug, Clone)]
pub(super) struct Fit {
    pub k: usize,
    /// The log Bayes factor against one population, and its Monte Carlo standard error.
    pub ln_evidence: f64,
    pub standard_error: f64,
    pub drift: f64,
    pub is_nested: bool,
    /// One posterior draw of the members' clusters. Unlike the most probable partition, it does not
    /// exaggerate their differentiation.
    pub partition: Vec<usize>,
    /// By individual and cluster.
    pub memberships: Vec<Vec<f32>>,
}

impl Fit {
    /// One population.
    pub fn new_single_cluster(member_count: usize, individual_count: usize) -> Self {
        let (partition, memberships) = (vec![0; member_count], vec![vec![1.0]; individual_count]);
        Self {
            k: 1,
            ln_evidence: 0.0,
            standard_error: 0.0,
            drift: 0.0,
            is_nested: false,
            partition,
            memberships,
        }
    }

    /// The mean probability that `members` belong to `cluster`.
    pub fn compute_cluster_certainty(&self, cluster: usize, members: &[usize]) -> f32 {
        members.iter().map(|&m| self.memberships[m][cluster]).sum::<f32>()
            / members.len().max(1) as f32
    }

    /// With a Poisson(1) prior on K, which offsets the labellings of a nearly empty cluster. Up to
    /// a constant.
    pub fn compute_ln_posterior(&self) -> f64 {
        self.ln_evidence - compute_ln_rising(1.0, self.k as f64)
    }

    /// The number of clusters with at least `MIN_POPULATION_SIZE` members.
    pub fn count_population_sized_clusters(&self) -> usize {
        self.list_clusters().iter().filter(|members| members.len() >= MIN_POPULATION_SIZE).count()
    }

    /// The members of each cluster of `partition`.
    pub fn list_clusters(&self) -> Vec<Vec<usize>> {
        let mut clusters = vec![Vec::new(); self.k];
        self.partition
            .iter()
            .enumerate()
            .for_each(|(member, &cluster)| clusters[cluster].push(member));
        clusters
    }
}

/// The index of the last fit whose log posterior exceeds that of the previously selected fit by
/// more than `margin`.
pub(super) fn select_fit(fits: &[Fit], margin: f64) -> usize {
    let is_better = |index: usize, other: usize| {
        fits[index].compute_ln_posterior() > fits[other].compute_ln_posterior() + margin
    };
    (1..fits.len()).fold(0, |chosen, index| if is_better(index, chosen) { index } else { chosen })
}

/// A cluster's best split into two, cached while its members are nearly unchanged.
struct Split {
    members: Vec<usize>,
    moved_members: Vec<usize>,
    ln_evidence: f64,
}

pub(super) struct Search<'a> {
    pool: &'a Pool<'a>,
    seed: u32,
    /// Distinguishes this search's random streams from those of searches inside other clusters.
    search_id: usize,
    progress: &'a Progress<'a>,
    splits: Vec<Split>,
    /// Added to every estimate of the evidence; see [`Self::resume`].
    ln_evidence_offset: f64,
    /// The fit at each K from 1 up.
    pub fits: Vec<Fit>,
}

impl<'a> Search<'a> {
    /// Continues from `fits`, which may be to another recoding of the same genotypes. The last is
    /// refitted and keeps its evidence, so that each Bayes factor is computed on one recoding.
    pub fn resume(
        pool: &'a Pool,
        fits: Vec<Fit>,
        (seed, search_id): (u32, usize),
        progress: &'a Progress,
    ) -> Result<Self> {
        let mut search = Self {
            pool,
            seed,
            search_id,
            progress,
            splits: Vec::new(),
            ln_evidence_offset: 0.0,
            fits,
        };
        let index = search.fits.len() - 1;
        if index > 0 {
            let last = &search.fits[index];
            let chain = Chain::new(pool, last.k, last.partition.clone(), last.drift);
            let mut sampler =
                Sampler::new(chain, search.create_step_rng(ClusterStep::Refit, 0), progress);
            sampler.run_burn_in(BURN_IN_ROUND_COUNT)?;
            let refit = search.estimate_fit(&sampler)?;
            search.ln_evidence_offset = last.ln_evidence - refit.ln_evidence;
            search.fits[index] = Fit { ln_evidence: last.ln_evidence, ..refit };
        }
        Ok(search)
    }

    /// Whether K is below both `max_k` and the member count, and some locus is polymorphic.
    pub fn can_increase_k(&self, max_k: usize) -> bool {
        self.fits.len() < max_k.min(self.pool.members.len()) && !self.pool.markers.loci.is_empty()
    }

    /// The number of trailing K that have not added a population-sized cluster. On large data the
    /// evidence can increase indefinitely as outliers are separated.
    pub fn count_steps_without_gain(&self) -> usize {
        let best = select_fit(&self.fits, LN_ODDS_MARGIN / 2.0);
        let group_counts =
            Vec::from_iter(self.fits[..=best].iter().map(Fit::count_population_sized_clusters));
        self.fits.len()
            - 1
            - group_counts.iter().position(|&n| n >= group_counts[best]).unwrap_or(best)
    }

    fn create_step_rng(&self, step: ClusterStep, index: usize) -> TaskRng {
        let (search, fit_count) = (self.search_id, self.fits.len());
        create_rng(self.seed, Task::ClusterSearch { step, search, fit_count, index })
    }

    /// Fits the next K, calling `on_step` [`STEPS_PER_K`] times. Merging two clusters of the new
    /// fit may also improve the fit at the previous K.
    pub fn fit_next_k(&mut self, on_step: impl Fn() -> Result<()>) -> Result<()> {
        self.update_splits()?;
        on_step()?;
        let last = &self.fits[self.fits.len() - 1];
        let create_start = |moved_members: &[usize]| {
            let mut cluster_of = last.partition.clone();
            moved_members.iter().for_each(|&member| cluster_of[member] = last.k);
            cluster_of
        };
        let mut starts = Vec::from_iter(
            self.splits.iter().take(MAX_SPLIT_TRIALS).map(|s| create_start(&s.moved_members)),
        );
        // An empty cluster collects individuals that fit no other, such as a small population's
        // members.
        starts.push(create_start(&[]));
        let drift =
            if last.k == 1 { 2.0 * self.pool.compute_detection_limit(2) } else { last.drift };
        let trials = (starts.into_par_iter().enumerate()).map(|(index, start)| {
            let chain = Chain::new(self.pool, last.k + 1, start, drift);
            self.run_trial(chain, self.create_step_rng(ClusterStep::Start, index))
        });
        let trials: Vec<_> = trials.collect::<Result<_>>()?;
        let (_, mut best) = trials
            .into_iter()
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("starts includes the empty-cluster start");
        on_step()?;
        best.run_burn_in(BURN_IN_ROUND_COUNT)?;
        on_step()?;
        let (fit, merged) =
            rayon::join(|| self.estimate_fit(&best), || self.merge_nearest_clusters(&best.chain));
        if let Some(merged) = merged? {
            let index = merged.k - 1;
            self.fits[index] = merged;
        }
        self.fits.push(fit?);
        on_step()
    }

    /// Runs the burn-in of `chain`, and estimates its log evidence with a short annealing run.
    fn run_trial<'b>(&'b self, chain: Chain<'b>, rng: TaskRng) -> Result<(f64, Sampler<'b>)> {
        let mut sampler = Sampler::new(chain, rng, self.progress);
        sampler.run_burn_in(BURN_IN_ROUND_COUNT)?;
        Ok((sampler.estimate_ln_evidence(TRIAL_ROUND_COUNT)?, sampler))
    }

    fn estimate_fit(&self, burned_in: &Sampler) -> Result<Fit> {
        let k = burned_in.chain.k;
        let run_replicate = |index: usize| {
            let mut sampler = burned_in.clone();
            sampler.rng = self.create_step_rng(ClusterStep::Evidence, k * ESTIMATE_COUNT + index);
            let ln_evidence = sampler.estimate_ln_evidence(ESTIMATE_ROUND_COUNT)?;
            sampler.reset_sums();
            for _ in 0..MEMBERSHIP_ROUND_COUNT {
                sampler.run_round()?;
                sampler.assign_non_members();
            }
            Ok((ln_evidence, sampler))
        };
        let (estimates, samplers): (Vec<f64>, Vec<_>) =
            (0..ESTIMATE_COUNT).into_par_iter().map(run_replicate).collect::<Result<_>>()?;
        let replicate_count = ESTIMATE_COUNT as f64;
        let mean = estimates.iter().sum::<f64>() / replicate_count;
        let sum_of_squares: f64 = estimates.iter().map(|estimate| (estimate - mean).powi(2)).sum();
        let average_memberships = |individual: usize| {
            let mut means = vec![0.0; k];
            for sampler in &samplers {
                let pairs = means.iter_mut().zip(sampler.iter_memberships(individual));
                pairs.for_each(|(mean, probability)| *mean += probability / replicate_count as f32);
            }
            means
        };
        Ok(Fit {
            k,
            ln_evidence: self.ln_evidence_offset + compute_log_sum_exp(&estimates)
                - replicate_count.ln(),
            standard_error: (sum_of_squares / (replicate_count - 1.0) / replicate_count).sqrt(),
            drift: burned_in.chain.drift,
            is_nested: false,
            partition: samplers[crate::likelihood::find_max_index(&estimates)]
                .chain
                .cluster_of
                .clone(),
            memberships: (0..self.pool.markers.individual_count).map(average_memberships).collect(),
        })
    }

    /// Merges the two most similar clusters, and returns the fit if its evidence exceeds that of
    /// the current fit at that K.
    fn merge_nearest_clusters(&self, chain: &Chain) -> Result<Option<Fit>> {
        let (last, counts) = (&self.fits[self.fits.len() - 1], chain.compute_counts());
        if last.k == 1 {
            return Ok(None);
        }
        // Ward's distance, between allele frequencies.
        let mut distances =
            Vec::from_iter((0..chain.k).flat_map(|a| (0..a).map(move |b| (a, b, 0.0))));
        for span in self.pool.markers.iter_spans() {
            let totals = counts.row(span.start);
            for row in span.skip(1).map(|row| counts.row(row)) {
                for (a, b, distance) in &mut distances {
                    let scale = (totals[*a] * totals[*b] * (totals[*a] + totals[*b])).max(1.0);
                    *distance += (row[*a] * totals[*b] - row[*b] * totals[*a]).powi(2) / scale;
                }
            }
        }
        let (source, target, _) = distances
            .into_iter()
            .min_by(|a, b| a.2.total_cmp(&b.2))
            .expect("chain.k is at least 3");
        let merged = chain.cluster_of.iter().map(|&c| if c == source { target } else { c });
        let start = merged.map(|c| if c == last.k { source } else { c }).collect();
        let chain = Chain::new(self.pool, last.k, start, chain.drift);
        let (trial_ln_evidence, mut sampler) =
            self.run_trial(chain, self.create_step_rng(ClusterStep::Merge, 0))?;
        if self.ln_evidence_offset + trial_ln_evidence < last.ln_evidence + 1.0 {
            return Ok(None);
        }
        sampler.run_burn_in(BURN_IN_ROUND_COUNT)?;
        Ok(Some(self.estimate_fit(&sampler)?).filter(|fit| fit.ln_evidence > last.ln_evidence))
    }

    /// Splits each cluster that has changed, and ranks the splits. Those tried at the previous K
    /// are resampled.
    fn update_splits(&mut self) -> Result<()> {
        let untried =
            Vec::from_iter(std::mem::take(&mut self.splits).into_iter().skip(MAX_SPLIT_TRIALS));
        let last = &self.fits[self.fits.len() - 1];
        let find_split = |(cluster, members): (usize, Vec<usize>)| {
            let is_unchanged = |split: &&Split| {
                let retained_count =
                    split.members.iter().filter(|&&m| last.partition[m] == cluster).count();
                10 * retained_count >= 9 * members.len().max(split.members.len())
            };
            match untried.iter().find(is_unchanged) {
                Some(cached) => Ok(Split {
                    members: cached.members.clone(),
                    moved_members: cached.moved_members.clone(),
                    ..*cached
                }),
                None => {
                    self.split_cluster(members, self.create_step_rng(ClusterStep::Split, cluster))
                }
            }
        };
        let clusters = last.list_clusters().into_par_iter().enumerate();
        let mut splits: Vec<Split> = clusters
            .filter(|(_, members)| members.len() > 1)
            .map(find_split)
            .collect::<Result<_>>()?;
        splits.sort_by(|a, b| b.ln_evidence.total_cmp(&a.ln_evidence));
        self.splits = splits;
        Ok(())
    }

    /// Starts at random with F near the detection limit, where the sampler finds the main axis of
    /// variation as power iteration would, and cannot be trapped in a mode that fits noise.
    fn split_cluster(&self, members: Vec<usize>, mut rng: TaskRng) -> Result<Split> {
        let pool = Pool::new(self.pool.markers, members.clone());
        let start = members.iter().map(|_| rng.random_range(0..2)).collect();
        let chain = Chain::new(&pool, 2, start, 1.5 * pool.compute_detection_limit(2));
        let (ln_evidence, sampler) = self.run_trial(chain, rng)?;
        let sides = members.iter().zip(&sampler.chain.cluster_of);
        let moved_members =
            sides.filter_map(|(&member, &side)| (side == 1).then_some(member)).collect();
        Ok(Split { members, moved_members, ln_evidence })
    }
}

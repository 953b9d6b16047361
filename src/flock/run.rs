//! One run of iterated reallocation (Duchesne and Turgeon 2012, Appendix I).

use rand::seq::SliceRandom;
use serde::Serialize;
use tsify::Tsify;

use super::references::{References, UNASSIGNED};
use super::sample::FlockSample;
use super::scorer::Scorer;
use crate::error::Result;
use crate::genotypes::Genotypes;
use crate::likelihood::pad_to_lanes;
use crate::memory::count_bytes;
use crate::progress::Progress;
use crate::random::TaskRng;

/// A smaller cluster has frequencies near 1 for every allele, so every individual moves to it.
pub(super) const MIN_CLUSTER_SIZE: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum RunEnding {
    /// The partition is a fixed point.
    Stable,
    /// The run returned to an earlier partition.
    Cycle,
    /// The run reached the maximum number of iterations.
    #[serde(rename = "unsettled")]
    IterationLimit,
    /// A cluster has fewer than two members.
    Aborted,
}

pub(crate) struct Run {
    pub ending: RunEnding,
    pub iteration_count: usize,
    /// Has canonical labels, so that equivalent partitions compare equal. For a cycle, its
    /// lexicographically smallest state.
    pub partition: Vec<u16>,
}

/// The buffers of a run, which the next run at the same k reuses.
pub(crate) struct Runner<'a> {
    pub references: References<'a>,
    scorer: Scorer,
}

impl<'a> Runner<'a> {
    /// Per cluster: a count and three log frequencies for each allele, a count for each locus, and
    /// a score for each individual.
    pub fn estimate_bytes(genotypes: &Genotypes, k: usize) -> f64 {
        let padded_k = pad_to_lanes(k);
        count_bytes::<(u32, [f32; 3])>(&[genotypes.allele_count(), padded_k])
            + count_bytes::<u32>(&[genotypes.locus_count(), padded_k])
            + count_bytes::<f64>(&[genotypes.individual_count(), padded_k])
    }

    pub fn new(flock: &'a FlockSample<'a>, k: usize) -> Self {
        Self { references: References::new(flock, k), scorer: Scorer::new(flock, k) }
    }

    /// A random partition into clusters of nearly equal size.
    pub fn draw_initial_partition(&self, rng: &mut TaskRng) -> Vec<u16> {
        let References { flock, k, .. } = self.references;
        let mut order = flock.typed_individuals.clone();
        order.shuffle(rng);
        let mut partition = vec![UNASSIGNED; flock.genotypes.individual_count()];
        for (rank, individual) in order.into_iter().enumerate() {
            partition[individual] = (rank % k) as u16;
        }
        partition
    }

    /// A synchronous update: scores every individual against `partition`, and returns the next one.
    pub fn run_iteration(&mut self, partition: &[u16]) -> Vec<u16> {
        self.references.set_partition(partition);
        self.scorer.reallocate(&self.references)
    }

    pub fn run_to_convergence(
        &mut self,
        initial_partition: Vec<u16>,
        max_iterations: usize,
        progress: &Progress,
    ) -> Result<Run> {
        let k = self.references.k;
        let mut visited = vec![canonicalise_labels(&initial_partition, k)];
        let mut partition = initial_partition;
        for iteration in 1..=max_iterations {
            progress.check_cancelled()?;
            partition = self.run_iteration(&partition);
            let state = canonicalise_labels(&partition, k);
            let finish_run =
                |ending, partition| Ok(Run { ending, iteration_count: iteration, partition });
            if compute_min_cluster_size(&partition, k) < MIN_CLUSTER_SIZE {
                return finish_run(RunEnding::Aborted, state);
            }
            match visited.iter().position(|earlier| *earlier == state) {
                Some(index) if index == iteration - 1 => {
                    return finish_run(RunEnding::Stable, state);
                }
                Some(index) => {
                    return finish_run(
                        RunEnding::Cycle,
                        visited.drain(index..).fold(state, Ord::min),
                    );
                }
                None => visited.push(state),
            }
        }
        Ok(Run {
            ending: RunEnding::IterationLimit,
            iteration_count: max_iterations,
            partition: canonicalise_labels(&partition, k),
        })
    }

    pub fn compute_mean_llod(&mut self, partition: &[u16]) -> f64 {
        self.references.set_partition(partition);
        self.scorer.compute_mean_llod(&self.references)
    }
}

/// Renumbers clusters in order of their first member.
fn canonicalise_labels(partition: &[u16], k: usize) -> Vec<u16> {
    let (mut new_labels, mut next_label) = (vec![UNASSIGNED; k], 0);
    let relabel = |&cluster: &u16| match new_labels.get_mut(usize::from(cluster)) {
        None => UNASSIGNED,
        Some(label) => {
            if *label == UNASSIGNED {
                (*label, next_label) = (next_label, next_label + 1);
            }
            *label
        }
    };
    partition.iter().map(relabel).collect()
}

fn compute_min_cluster_size(partition: &[u16], k: usize) -> usize {
    let mut sizes = vec![0; k];
    for &cluster in partition.iter().filter(|&&cluster| cluster != UNASSIGNED) {
        sizes[usize::from(cluster)] += 1;
    }
    sizes.into_iter().min().unwrap_or(0)
}

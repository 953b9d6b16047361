//! Scores every individual in every cluster with f32 SIMD. Differences within the rounding error
//! fall back to the exact score in [`References`], so the decisions are those of f64 arithmetic.

use wide::f32x4;

use super::block::Block;
use super::references::References;
use super::sample::FlockSample;
use crate::index::IndividualIndex;
use crate::likelihood::{
    LANES, STRIP_COLUMNS, Table, compute_rounding_bound, find_max_index, find_top_two, pad_to_lanes,
};

/// Exact scores within this tolerance differ only by summation order.
const TIE_TOLERANCE: f64 = 1e-10;

/// Lookup tables and score accumulators. Scores omit the heterozygote's factor of 2, which is the
/// same in every cluster.
pub(super) struct Scorer {
    k: usize,
    /// log10(count), log10(count − 1) and log10(count − 2), for each count.
    offset_logs: Vec<f32x4>,
    /// Per allele and vector of clusters, its log frequency: without withdrawal, then after
    /// withdrawing a genotype with one copy of the allele, then one with two copies.
    log_frequencies: Vec<[f32x4; 3]>,
    /// Per row of one block: its score in each cluster as a non-member, then as a member.
    genotype_scores: Table,
    scores: Vec<f64>,
    /// An upper bound on a score's error from rounding its logarithms to f32.
    max_log_error: f64,
}

impl Scorer {
    pub fn new(flock: &FlockSample, k: usize) -> Self {
        let (locus_count, log10_table) = (flock.genotypes.locus_count(), &flock.log10_table);
        let get_log = |count: usize, offset| log10_table[count.saturating_sub(offset)] as f32;
        let row_count = flock.blocks.iter().map(Block::row_count).max().unwrap_or(0);
        Self {
            k,
            offset_logs: (0..log10_table.len())
                .map(|c| f32x4::from([0, 1, 2, 0].map(|n| get_log(c, n))))
                .collect(),
            log_frequencies: vec![
                [f32x4::ZERO; 3];
                (flock.genotypes.allele_count() + 1) * k.div_ceil(LANES)
            ],
            genotype_scores: Table::zeros(row_count, 2 * pad_to_lanes(k)),
            scores: vec![0.0; flock.genotypes.individual_count() * pad_to_lanes(k)],
            // Two copies per locus, each the difference of two logarithms.
            max_log_error: 4.0
                * locus_count as f64
                * log10_table[log10_table.len() - 1]
                * f64::from(f32::EPSILON)
                / 2.0,
        }
    }

    /// One iteration: each individual, withdrawn from its cluster, moves to the most likely one.
    /// The paper gives no tie rule: the current cluster is preferred, then the lowest index.
    pub fn reallocate(&mut self, references: &References) -> Vec<u16> {
        self.score_all(references, true);
        let mut next = references.partition().to_vec();
        for &individual in &references.flock.typed_individuals {
            let (scores, current_cluster) =
                (self.get_scores(individual), usize::from(next[individual]));
            let is_unambiguous = |cluster: usize| {
                let lower_bound = self.compute_lower_bound(scores[cluster]);
                scores.iter().filter(|&&score| score >= lower_bound).count() == 1
            };
            if !is_unambiguous(current_cluster) {
                let best = find_max_index(scores);
                let select_exactly =
                    || self.select_by_exact_score(references, individual, scores[best]);
                next[individual] =
                    if is_unambiguous(best) { best } else { select_exactly() } as u16;
            }
        }
        next
    }

    #[cold]
    fn select_by_exact_score(
        &self,
        references: &References,
        individual: IndividualIndex,
        max_score: f64,
    ) -> usize {
        let exact_scores: Vec<(usize, f64)> = (self.iter_candidates(individual, max_score))
            .map(|cluster| (cluster, references.compute_leave_one_out_score(individual, cluster)))
            .collect();
        let [best, _] = find_top_two(exact_scores.iter().map(|&(_, score)| score));
        let current_cluster = usize::from(references.partition()[individual]);
        let tied = exact_scores
            .iter()
            .filter(|(_, score)| *score >= best - TIE_TOLERANCE)
            .map(|&(cluster, _)| cluster);
        tied.min_by_key(|&cluster| cluster != current_cluster)
            .expect("the maximum score is within TIE_TOLERANCE of itself")
    }

    /// The mean over individuals of the best score minus the second best, without withdrawal.
    pub fn compute_mean_llod(&mut self, references: &References) -> f64 {
        self.score_all(references, false);
        let typed_individuals = &references.flock.typed_individuals;
        let mut candidates = vec![Vec::new(); self.k];
        for &individual in typed_individuals {
            let [_, second] = find_top_two(self.get_scores(individual).iter().copied());
            self.iter_candidates(individual, second)
                .for_each(|cluster| candidates[cluster].push(individual));
        }
        let mut top_two_scores = vec![[f64::NEG_INFINITY; 2]; references.partition().len()];
        for (cluster, individuals) in candidates.iter().enumerate() {
            for (&individual, score) in
                individuals.iter().zip(references.compute_scores(individuals, cluster))
            {
                top_two_scores[individual] =
                    find_top_two(top_two_scores[individual].into_iter().chain([score]));
            }
        }
        typed_individuals.iter().map(|&i| top_two_scores[i][0] - top_two_scores[i][1]).sum::<f64>()
            / typed_individuals.len() as f64
    }

    fn get_scores(&self, individual: IndividualIndex) -> &[f64] {
        &self.scores[individual.0 * pad_to_lanes(self.k)..][..self.k]
    }

    /// The clusters whose exact score could be as high as `score`.
    fn iter_candidates(
        &self,
        individual: IndividualIndex,
        score: f64,
    ) -> impl Iterator<Item = usize> {
        let (scores, lower_bound) = (self.get_scores(individual), self.compute_lower_bound(score));
        (0..self.k).filter(move |&cluster| scores[cluster] >= lower_bound)
    }

    /// Scores below this are lower than `score` despite rounding. No term of either is positive.
    fn compute_lower_bound(&self, score: f64) -> f64 {
        score - 2.0 * (self.max_log_error + compute_rounding_bound(-score))
    }

    fn score_all(&mut self, references: &References, is_leave_one_out: bool) {
        let add_block = match ((self.k - 1) % STRIP_COLUMNS) / LANES + 1 {
            1 => Self::add_block::<1>,
            2 => Self::add_block::<2>,
            3 => Self::add_block::<3>,
            4 => Self::add_block::<4>,
            5 => Self::add_block::<5>,
            6 => Self::add_block::<6>,
            7 => Self::add_block::<7>,
            _ => Self::add_block::<{ STRIP_COLUMNS / LANES }>,
        };
        self.scores.fill(0.0);
        for block in &references.flock.blocks {
            block.loci.to_range().for_each(|locus| self.tabulate_alleles(references, locus));
            self.tabulate_genotypes(references.flock, block);
            for individuals in references.flock.typed_individuals.chunks(32) {
                add_block(self, references.partition(), individuals, block, is_leave_one_out);
            }
        }
    }

    /// Takes few `individuals` per call: browsers switch to optimised code only between calls.
    /// `N` is as in [`Table::add_block_and_column`].
    #[inline(never)]
    fn add_block<const N: usize>(
        &mut self,
        partition: &[u16],
        individuals: &[IndividualIndex],
        block: &Block,
        is_leave_one_out: bool,
    ) {
        let padded_k = pad_to_lanes(self.k);
        for &individual in individuals {
            let totals = &mut self.scores[individual.0 * padded_k..][..padded_k];
            let current_cluster = usize::from(partition[individual]);
            let previous_total = totals[current_cluster];
            let member_score = self.genotype_scores.add_block_and_column::<N>(
                block.get_rows(individual),
                totals,
                padded_k + current_cluster,
            );
            if is_leave_one_out {
                totals[current_cluster] = previous_total + f64::from(member_score);
            }
        }
    }

    /// An absent allele's 1/(m + 1) is below 1/m, so here that rule is a floor.
    #[inline(never)]
    fn tabulate_alleles(&mut self, references: &References, locus_index: usize) {
        let FlockSample { genotypes, withdrawal, pooled_log_frequencies, .. } = references.flock;
        let locus = &genotypes.loci()[locus_index];
        let (ploidy, withdrawn_count) =
            (locus.ploidy as usize, withdrawal.count_copies(locus.ploidy));
        let offset_logs = &self.offset_logs[..];
        let gather_logs = |[a, b, c, d]: [u32; LANES], offset: u32| {
            let lookup_logs = |count: u32| offset_logs[(count + offset) as usize];
            f32x4::transpose([lookup_logs(a), lookup_logs(b), lookup_logs(c), lookup_logs(d)])
        };
        let vector_count = self.k.div_ceil(LANES);
        for (vector, &copy_counts) in
            references.get_copy_counts(locus_index).as_chunks().0.iter().enumerate()
        {
            let (log_total, log_total_plus_one) =
                (gather_logs(copy_counts, 0), gather_logs(copy_counts, 1));
            // log10(0) marks a cluster with no typed member, or only the withdrawn one.
            let is_zero = |log_value: f32x4| log_value.simd_eq(f32x4::splat(f32::NEG_INFINITY));
            let (is_untyped, is_singleton) = (is_zero(log_total[0]), is_zero(log_total[ploidy]));
            let (member_log_total, member_floor) =
                (log_total[withdrawn_count], -log_total_plus_one[ploidy]);
            for allele in locus.alleles.clone() {
                let [log_count, log_count_minus_one, log_count_minus_two, _] =
                    gather_logs(references.get_allele_counts(allele).as_chunks().0[vector], 0);
                let fallback = f32x4::splat(pooled_log_frequencies[allele] as f32);
                let compute_member_log = |numerator: f32x4| {
                    is_singleton
                        .select(fallback, (numerator - member_log_total).fast_max(member_floor))
                };
                self.log_frequencies[allele * vector_count + vector] = [
                    is_untyped.select(
                        fallback,
                        (log_count - log_total[0]).fast_max(-log_total_plus_one[0]),
                    ),
                    compute_member_log(log_count_minus_one),
                    compute_member_log(if withdrawn_count == 2 {
                        log_count_minus_two
                    } else {
                        log_count_minus_one
                    }),
                ];
            }
        }
    }

    #[inline(never)]
    fn tabulate_genotypes(&mut self, flock: &FlockSample, block: &Block) {
        let vector_count = self.k.div_ceil(LANES);
        let get_frequencies =
            |allele: u32| &self.log_frequencies[allele as usize * vector_count..][..vector_count];
        for (row, &[a, b]) in flock.allele_pairs[block.genotypes.clone()].iter().enumerate() {
            let (non_member, member) =
                self.genotype_scores.vectors_mut(row).split_at_mut(vector_count);
            let (dosage, a, b) = (1 + usize::from(a == b), get_frequencies(a), get_frequencies(b));
            for vector in 0..vector_count {
                non_member[vector] = a[vector][0] + b[vector][0];
                member[vector] = a[vector][dosage] + b[vector][dosage];
            }
        }
        self.genotype_scores.combine_rows(block.genotypes.len(), &block.combinations);
    }
}

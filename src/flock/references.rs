//! FLOCK's reference clusters and the exact score of a genotype in one of them.

use std::f64::consts::LOG10_2;

use wide::u32x4;

use super::block::Block;
use super::sample::FlockSample;
use crate::genotypes::Ploidy;
use crate::index::IndividualIndex;
use crate::likelihood::{LANES, pad_to_lanes};

/// The cluster label of an individual that is in no reference.
pub(crate) const UNASSIGNED: u16 = u16::MAX;

/// Allele counts in each cluster of a partition.
pub(crate) struct References<'a> {
    pub flock: &'a FlockSample<'a>,
    pub k: usize,
    padded_k: usize,
    partition: Vec<u16>,
    allele_counts: Vec<u32>,
    copy_counts: Vec<u32>,
}

/// An individual, a cluster, and a delta: 1 for an insertion or -1 for a removal.
type MembershipChange = (IndividualIndex, u16, i32);

/// Gene copies to subtract from the allele count, from the locus total, and from the locus total
/// when the complete genotype is excluded.
#[derive(Default, Clone, Copy)]
struct WithdrawnCopies {
    allele_copies: usize,
    locus_copies: usize,
    genotype_copies: usize,
}

impl<'a> References<'a> {
    /// `k` empty references.
    pub fn new(flock: &'a FlockSample<'a>, k: usize) -> Self {
        let (genotypes, padded_k) = (flock.genotypes, pad_to_lanes(k));
        Self {
            flock,
            k,
            padded_k,
            partition: vec![UNASSIGNED; genotypes.individual_count()],
            allele_counts: vec![0; (genotypes.allele_count() + 1) * padded_k],
            copy_counts: vec![0; genotypes.locus_count() * padded_k],
        }
    }

    pub fn partition(&self) -> &[u16] {
        &self.partition
    }

    /// Updates the counts to `partition`: incrementally, unless over half of the individuals moved.
    pub fn set_partition(&mut self, partition: &[u16]) {
        let moved_count =
            partition.iter().zip(&self.partition).filter(|(to, from)| to != from).count();
        if 2 * moved_count > partition.len() {
            self.allele_counts.fill(0);
            self.partition.fill(UNASSIGNED);
        }
        let mut changes = Vec::with_capacity(partition.len());
        for (individual, (&from, &to)) in self.partition.iter().zip(partition).enumerate() {
            for (cluster, sign) in [(from, -1), (to, 1)] {
                if from != to && cluster != UNASSIGNED {
                    changes.push((IndividualIndex(individual), cluster, sign));
                }
            }
        }
        let mut carrier_counts = Vec::new();
        for block in &self.flock.blocks {
            if changes.len() * block.loci.iter().len() > block.row_count() * self.padded_k / LANES {
                self.count_by_row(block, &changes, &mut carrier_counts);
            } else {
                self.count_by_locus(block, &changes);
            }
        }
        self.partition.copy_from_slice(partition);

        let loci = self.flock.genotypes.loci();
        for (locus, copy_counts) in
            loci.iter().zip(self.copy_counts.chunks_exact_mut(self.padded_k))
        {
            let counts = &self.allele_counts
                [locus.alleles.start * self.padded_k..locus.alleles.end * self.padded_k];
            for (vector, copy_counts) in copy_counts.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let column = counts.as_chunks().0.iter().skip(vector).step_by(self.padded_k / 4);
                *copy_counts =
                    column.fold(u32x4::ZERO, |sum, &count| sum + u32x4::from(count)).to_array();
            }
        }
    }

    fn count_by_locus(&mut self, block: &Block, changes: &[MembershipChange]) {
        let FlockSample { genotypes, allele_pairs, .. } = self.flock;
        for &(individual, cluster, delta) in changes {
            let column = &mut self.allele_counts[usize::from(cluster)..];
            for allele in
                genotypes.iter_codes_at(individual, block.loci).flat_map(|c| allele_pairs[c])
            {
                let count = &mut column[allele as usize * self.padded_k];
                *count = count.wrapping_add_signed(delta);
            }
        }
    }

    /// Counts the carriers of each row first, which is faster if `changes` is long.
    #[inline(never)]
    fn count_by_row(
        &mut self,
        block: &Block,
        changes: &[MembershipChange],
        carrier_counts: &mut Vec<[u32; LANES]>,
    ) {
        let vector_count = self.padded_k / LANES;
        carrier_counts.clear();
        carrier_counts.resize(block.row_count() * vector_count, [0; LANES]);
        for &(individual, cluster, delta) in changes {
            let column = &mut carrier_counts.as_flattened_mut()[usize::from(cluster)..];
            for &row in block.get_rows(individual) {
                let count = &mut column[usize::from(row) * self.padded_k];
                *count = count.wrapping_add_signed(delta);
            }
        }
        let add_counts = |to: &mut [u32; LANES], increment| {
            *to = (u32x4::from(*to) + u32x4::from(increment)).into()
        };
        let counts = self.allele_counts.as_chunks_mut().0;
        for vector in 0..vector_count {
            for (locus_index, operands) in block.combinations.iter().enumerate().rev() {
                let increment =
                    carrier_counts[(block.genotypes.len() + locus_index) * vector_count + vector];
                operands.iter().for_each(|&operand| {
                    add_counts(
                        &mut carrier_counts[usize::from(operand) * vector_count + vector],
                        increment,
                    )
                });
            }
            for (row, pair) in self.flock.allele_pairs[block.genotypes.clone()].iter().enumerate() {
                let increment = carrier_counts[row * vector_count + vector];
                pair.iter().for_each(|&a| {
                    add_counts(&mut counts[a as usize * vector_count + vector], increment)
                });
            }
        }
    }

    /// Copies of an allele in each cluster.
    #[inline]
    pub fn get_allele_counts(&self, allele: usize) -> &[u32] {
        &self.allele_counts[allele * self.padded_k..][..self.padded_k]
    }

    /// Typed gene copies at a locus in each cluster.
    #[inline]
    pub fn get_copy_counts(&self, locus: usize) -> &[u32] {
        &self.copy_counts[locus * self.padded_k..][..self.padded_k]
    }

    /// log10 of an allele's frequency in a cluster (Paetkau et al. 1995). An allele absent from
    /// m copies gets 1/(m + 1).
    #[inline(always)]
    fn compute_log_frequency(
        &self,
        locus: usize,
        allele: usize,
        cluster: usize,
        withdrawn: WithdrawnCopies,
    ) -> f64 {
        let log10_table = &self.flock.log10_table;
        let copy_count = self.copy_counts[locus * self.padded_k + cluster] as usize;
        let count = self.allele_counts[allele * self.padded_k + cluster] as usize;
        match (copy_count - withdrawn.genotype_copies, count - withdrawn.allele_copies) {
            // Departure: by that rule a cluster with no typed member would give every allele a
            // frequency of 1.
            (0, _) => self.flock.pooled_log_frequencies[allele],
            (remaining_count, 0) => -log10_table[remaining_count + 1],
            (_, count) => log10_table[count] - log10_table[copy_count - withdrawn.locus_copies],
        }
    }

    /// log10 likelihood of an individual in a cluster, withdrawn from it first if a member.
    pub fn compute_leave_one_out_score(&self, individual: IndividualIndex, cluster: usize) -> f64 {
        let FlockSample { genotypes, withdrawal, .. } = self.flock;
        let is_member = usize::from(self.partition[individual]) == cluster;
        let mut score = 0.0;
        for (locus_index, (locus, genotype)) in genotypes.iter_genotypes(individual).enumerate() {
            let alleles = genotype.get_complete_copies(locus.ploidy);
            let is_heterozygote = matches!(alleles, [a, b] if a != b);
            let member_withdrawal = WithdrawnCopies {
                allele_copies: withdrawal.count_copies(if is_heterozygote {
                    Ploidy::Haploid
                } else {
                    locus.ploidy
                }),
                locus_copies: withdrawal.count_copies(locus.ploidy),
                genotype_copies: locus.ploidy as usize,
            };
            let withdrawn = if is_member { member_withdrawal } else { WithdrawnCopies::default() };
            for &allele in alleles {
                score +=
                    self.compute_log_frequency(locus_index, allele as usize, cluster, withdrawn);
            }
            score += if is_heterozygote { LOG10_2 } else { 0.0 };
        }
        score
    }

    /// log10 likelihoods of `individuals` in `cluster`, without withdrawal.
    pub fn compute_scores(&self, individuals: &[IndividualIndex], cluster: usize) -> Vec<f64> {
        let flock = self.flock;
        let mut frequencies = Vec::with_capacity(flock.pooled_log_frequencies.len() + 1);
        for (locus_index, locus) in flock.genotypes.loci().iter().enumerate() {
            let to_log_frequency = |allele| {
                self.compute_log_frequency(locus_index, allele, cluster, WithdrawnCopies::default())
            };
            frequencies.extend(locus.alleles.clone().map(to_log_frequency));
        }
        frequencies.push(0.0);
        let (mut scores, mut table) = (vec![0.0; individuals.len()], Vec::new());
        for block in &flock.blocks {
            table.clear();
            table.extend(flock.allele_pairs[block.genotypes.clone()].iter().map(|&[a, b]| {
                let log_permutations = f64::from(u8::from(flock.is_heterozygote([a, b]))) * LOG10_2;
                frequencies[a as usize] + frequencies[b as usize] + log_permutations
            }));
            for &[a, b] in &block.combinations {
                table.push(table[usize::from(a)] + table[usize::from(b)]);
            }
            for (score, &individual) in scores.iter_mut().zip(individuals) {
                let rows = block.get_rows(individual).iter();
                *score += rows.map(|&row| table[usize::from(row)]).sum::<f64>();
            }
        }
        scores
    }
}

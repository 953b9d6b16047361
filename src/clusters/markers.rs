//! The genotypes of one search, recoded for the sampler.

use std::ops::Range;

use crate::genotypes::Genotypes;
use crate::index::{IndividualIndex, LocusIndex};

/// A missing gene copy. It is the offset of its locus's total, so that it cancels in a ratio.
pub(super) const ABSENT: u8 = 0;

/// A subset of individuals, at the loci that are polymorphic among its members.
///
/// Tables have one row for each locus's total and then one for each of its alleles, by descending
/// frequency. A call is two offsets from the total's row. If only one is `ABSENT`, it is the
/// second.
#[derive(Debug, Clone)]
pub(crate) struct Markers {
    /// Indexes into the source genotypes.
    pub loci: Vec<LocusIndex>,
    /// Only the first `member_count` individuals inform the clusters. The rest are non-members,
    /// which are only assigned to them.
    pub member_count: usize,
    pub individual_count: usize,
    pub(super) starts: Vec<u32>,
    calls: Vec<[u8; 2]>,
}

impl Markers {
    pub fn new(
        genotypes: &Genotypes,
        members: &[IndividualIndex],
        non_members: &[IndividualIndex],
        loci: &[LocusIndex],
    ) -> Self {
        let mut carrier_counts = vec![0u32; genotypes.dictionary().len()];
        members
            .iter()
            .flat_map(|&i| genotypes.iter_codes(i))
            .for_each(|code| carrier_counts[code] += 1);
        let mut allele_counts = vec![0; genotypes.allele_count()];
        let mut offsets = vec![ABSENT; genotypes.allele_count()];
        let mut recoded = vec![[ABSENT; 2]; carrier_counts.len()];
        let (mut polymorphic_loci, mut starts) = (Vec::new(), vec![0]);
        for &index in loci {
            let locus = &genotypes.loci()[index];
            let get_copies =
                |code: usize| genotypes.dictionary()[code].get_complete_copies(locus.ploidy);
            for code in locus.genotypes.clone() {
                get_copies(code)
                    .iter()
                    .for_each(|&allele| allele_counts[allele as usize] += carrier_counts[code]);
            }
            let mut observed_alleles =
                Vec::from_iter(locus.alleles.clone().filter(|&a| allele_counts[a] > 0));
            if observed_alleles.len() < 2 {
                continue;
            }
            observed_alleles.sort_by_key(|&allele| std::cmp::Reverse(allele_counts[allele]));
            // Alleles after the 254 most frequent are pooled.
            (1..).zip(&observed_alleles).for_each(|(rank, &a)| offsets[a] = rank.min(255u32) as u8);
            for code in locus.genotypes.clone() {
                let [a, b] = [0, 1]
                    .map(|c| get_copies(code).get(c).map_or(ABSENT, |&a| offsets[a as usize]));
                recoded[code] = [a.max(b), a.min(b)];
            }
            starts
                .push(starts[polymorphic_loci.len()] + 1 + observed_alleles.len().min(255) as u32);
            polymorphic_loci.push(index);
        }
        let individual_count = members.len() + non_members.len();
        let (mut calls, mut codes) =
            (Vec::with_capacity(individual_count * polymorphic_loci.len()), Vec::new());
        for &individual in members.iter().chain(non_members) {
            codes.clear();
            codes.extend(genotypes.iter_codes(individual));
            calls.extend(polymorphic_loci.iter().map(|&locus| recoded[codes[locus]]));
        }
        Self {
            loci: polymorphic_loci,
            member_count: members.len(),
            individual_count,
            starts,
            calls,
        }
    }

    pub fn row_count(&self) -> usize {
        self.starts[self.loci.len()] as usize
    }

    /// Each locus's rows: its total's, then its alleles'.
    pub fn iter_spans(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        self.starts.array_windows().map(|&[start, end]| start as usize..end as usize)
    }

    #[inline]
    pub fn get_calls(&self, individual: usize) -> &[[u8; 2]] {
        &self.calls[individual * self.loci.len()..][..self.loci.len()]
    }

    pub(super) fn get_calls_mut(&mut self, individual: usize) -> &mut [[u8; 2]] {
        &mut self.calls[individual * self.loci.len()..][..self.loci.len()]
    }

    /// Calls `add` with the row and count increment of each of an individual's two copies and of
    /// their total. An `ABSENT` copy increments the total's row, and the total's increment offsets
    /// that.
    #[inline]
    pub(super) fn visit_count_increments(
        &self,
        individual: usize,
        mut add: impl FnMut(usize, f32),
    ) {
        for (&[a, b], &start) in self.get_calls(individual).iter().zip(&self.starts) {
            let start = start as usize;
            add(start + usize::from(a), 1.0);
            add(start + usize::from(b), 1.0);
            add(start, [-2.0, 0.0, 2.0][usize::from(a != ABSENT) + usize::from(b != ABSENT)]);
        }
    }

    /// The gene copies in each row, summed over `individuals`.
    pub fn count_alleles(&self, individuals: impl IntoIterator<Item = usize>) -> Vec<f32> {
        let mut counts = vec![0.0; self.row_count()];
        individuals.into_iter().for_each(|i| {
            self.visit_count_increments(i, |row, increment| counts[row] += increment)
        });
        counts
    }

    pub fn count_all_copies(&self) -> f64 {
        (0..self.member_count).map(|member| self.count_copies(member) as f64).sum()
    }

    /// An individual's gene copies over all loci.
    pub fn count_copies(&self, individual: usize) -> usize {
        self.get_calls(individual).as_flattened().iter().filter(|&&copy| copy != ABSENT).count()
    }
}

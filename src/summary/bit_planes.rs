//! Genotypes as bit planes, so that two individuals are compared at 64 loci in a few operations.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::genotypes::Genotypes;
use crate::index::{IndividualIndex, LocusIndex};
use crate::memory::count_bytes;

const LOCI_PER_WORD: usize = u64::BITS as usize;

/// For each dictionary entry, a zero-based ID among the distinct fully called genotypes of its
/// locus. `None` for a missing or half call.
pub(super) fn assign_genotype_ids(genotypes: &Genotypes) -> Vec<Option<u16>> {
    let mut genotype_ids = Vec::with_capacity(genotypes.dictionary().len());
    for locus in genotypes.loci() {
        let mut id_by_copies = BTreeMap::new();
        genotype_ids.extend(genotypes.dictionary()[locus.genotypes.clone()].iter().map(|entry| {
            let (copies, next_id) =
                (entry.get_complete_copies(locus.ploidy), id_by_copies.len() as u16);
            (!copies.is_empty()).then(|| *id_by_copies.entry(copies).or_insert(next_id))
        }));
    }
    genotype_ids
}

/// A row that has not yet exceeded the mismatch limit.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub row: u32,
    pub mismatch_count: u32,
}

pub(super) struct BitPlanes {
    row_count: usize,
    words: Vec<Word>,
}

/// Up to 64 loci. Each row has one plane that masks the typed loci, then one plane per bit of the
/// genotype ID.
struct Word {
    plane_count: usize,
    bits: Vec<u64>,
}

impl BitPlanes {
    /// Assumes that every word has the plane count of the locus with the most genotypes.
    pub fn estimate_bytes(genotypes: &Genotypes) -> f64 {
        let max_genotype_count = genotypes.loci().iter().map(|locus| locus.genotypes.len()).max();
        let plane_count = count_planes(max_genotype_count.unwrap_or(0).saturating_sub(1));
        let word_count = genotypes.locus_count().div_ceil(LOCI_PER_WORD);
        count_bytes::<u64>(&[genotypes.individual_count(), word_count, plane_count])
    }

    /// One row for each of `members`. Loci are compared in `order`.
    pub fn new(
        genotypes: &Genotypes,
        genotype_ids: &[Option<u16>],
        members: &[IndividualIndex],
        order: &[LocusIndex],
    ) -> Self {
        let build_word = |loci: &[LocusIndex]| {
            let entries = loci
                .iter()
                .flat_map(|&locus| &genotype_ids[genotypes.loci()[locus].genotypes.clone()]);
            let plane_count = count_planes(entries.flatten().max().map_or(0, |&id| id.into()));
            let mut bits = vec![0; members.len() * plane_count];
            for (row, &individual) in bits.chunks_exact_mut(plane_count).zip(members) {
                for (bit, &locus) in loci.iter().enumerate() {
                    let code = genotypes.get_code(individual, locus);
                    let tagged_id = genotype_ids[code].map_or(0, |id| u64::from(id) << 1 | 1);
                    for (plane, word) in row.iter_mut().enumerate() {
                        *word |= (tagged_id >> plane & 1) << bit;
                    }
                }
            }
            Word { plane_count, bits }
        };
        Self {
            row_count: members.len(),
            words: order.par_chunks(LOCI_PER_WORD).map(build_word).collect(),
        }
    }

    /// The rows after `row` that differ from it at no more than `max_mismatches` loci.
    pub fn find_candidates<'a>(
        &self,
        row: usize,
        max_mismatches: u32,
        buffer: &'a mut Vec<Candidate>,
    ) -> &'a [Candidate] {
        buffer.resize(self.row_count - row - 1, Candidate::default());
        let mut candidates = &mut buffer[..];
        for (index, word) in self.words.iter().enumerate() {
            let filter_candidates = match word.plane_count {
                _ if candidates.is_empty() => break,
                3 => Word::filter_candidates::<3>,
                5 => Word::filter_candidates::<5>,
                7 => Word::filter_candidates::<7>,
                9 => Word::filter_candidates::<9>,
                _ => Word::filter_candidates::<17>,
            };
            let kept_count = filter_candidates(word, row, max_mismatches, index == 0, candidates);
            candidates = &mut candidates[..kept_count];
        }
        candidates
    }

    /// The loci typed in both rows.
    pub fn count_shared_loci(&self, first: usize, second: usize) -> usize {
        let intersect_masks = |word: &Word| {
            word.bits[first * word.plane_count] & word.bits[second * word.plane_count]
        };
        self.words.iter().map(|word| intersect_masks(word).count_ones() as usize).sum()
    }
}

/// The planes needed for genotype IDs up to `max_id`, plus one for the mask of typed loci.
fn count_planes(max_id: usize) -> usize {
    match max_id {
        0..4 => 3,
        4..16 => 5,
        16..64 => 7,
        64..256 => 9,
        _ => 17,
    }
}

impl Word {
    /// Adds this word's mismatches, compacts the candidates within `max_mismatches` to the front
    /// without branching, and returns their count. If `is_first`, every row after `row` is a
    /// candidate.
    fn filter_candidates<const PLANE_COUNT: usize>(
        &self,
        row: usize,
        max_mismatches: u32,
        is_first: bool,
        candidates: &mut [Candidate],
    ) -> usize {
        let (rows, _) = self.bits.as_chunks::<PLANE_COUNT>();
        let (query, mut kept_count) = (rows[row], 0);
        let count_mismatches = |other: &[u64; PLANE_COUNT]| {
            let difference = (1..PLANE_COUNT)
                .fold(0, |difference, plane| difference | (query[plane] ^ other[plane]));
            (difference & query[0] & other[0]).count_ones()
        };
        if is_first {
            for (row, other) in (row as u32 + 1..).zip(&rows[row + 1..]) {
                let mismatch_count = count_mismatches(other);
                candidates[kept_count] = Candidate { row, mismatch_count };
                kept_count += usize::from(mismatch_count <= max_mismatches);
            }
            return kept_count;
        }
        for index in 0..candidates.len() {
            let Candidate { row, mismatch_count } = candidates[index];
            let mismatch_count = mismatch_count + count_mismatches(&rows[row as usize]);
            candidates[kept_count] = Candidate { row, mismatch_count };
            kept_count += usize::from(mismatch_count <= max_mismatches);
        }
        kept_count
    }
}

//! Prunes linked loci, which would otherwise be inferred as structure. No map is needed.
//!
//! Structure correlates a locus with many others, at any position in the file. Linkage correlates
//! it with a few, usually its neighbours. Each pair's association is therefore compared with that
//! between its two loci and distant ones.

use rayon::prelude::*;
use wide::f32x4;

use super::markers::{ABSENT, Markers};
use crate::error::Result;
use crate::index::LocusIndex;
use crate::likelihood::{LANES, sum_lanes};
use crate::progress::Progress;

/// Loci within this offset in the file are neighbours. Offsets count kept loci, so each round of
/// pruning extends the range.
const MAX_NEIGHBOUR_OFFSET: usize = 8;
const MAX_ROUNDS: usize = 8;
/// Distant partners of each locus, if all pairs would exceed `MAX_ALL_PAIRS_PRODUCTS`.
const DISTANT_PARTNER_COUNT: usize = 24;
const MAX_ALL_PAIRS_PRODUCTS: f64 = 2e9;
/// A locus is represented by its most frequent alleles, and the sample by evenly spaced members.
const MAX_ALLELES: usize = 3;
const MAX_MEMBERS: usize = 1_000;
const MAX_DOSAGES: usize = 25_000_000;
/// A locus associated with more distant loci than this indicates structure, not a linkage group.
const MAX_DISTANT_ASSOCIATIONS: usize = 6;
/// Standard errors by which neighbours must, on average, exceed distant pairs.
const MIN_NEIGHBOUR_Z_SCORE: f64 = 4.0;

/// The loci to keep, as indexes into the genotypes.
pub(super) fn select_unlinked_loci(
    markers: &Markers,
    progress: &Progress,
) -> Result<Vec<LocusIndex>> {
    let dosages = Dosages::new(markers);
    let mut kept = Vec::from_iter(0..markers.loci.len());
    for round in 0..MAX_ROUNDS {
        if kept.len() < 4 {
            break;
        }
        let pairs = PairAssociations::new(&dosages, &kept, round == 0, progress)?;
        let mut is_kept = vec![true; kept.len()];
        let select_less_diverse =
            |a: usize, b: usize| match dosages.diversity[kept[a]] < dosages.diversity[kept[b]] {
                true => a,
                false => b,
            };
        pairs.prune_significant_pairs(&mut is_kept, select_less_diverse);
        pairs.prune_neighbour_excess(&mut is_kept, select_less_diverse);
        if !is_kept.contains(&false) {
            break;
        }
        kept =
            kept.iter().zip(is_kept).filter_map(|(&locus, keep)| keep.then_some(locus)).collect();
    }
    Ok(kept.into_iter().map(|locus| markers.loci[locus]).collect())
}

/// For each locus, orthonormal vectors that span its centred allele dosages.
struct Dosages {
    member_count: usize,
    vectors: Vec<Vec<Vec<f32x4>>>,
    diversity: Vec<f32>,
}

fn compute_dot_product(a: &[f32x4], b: &[f32x4]) -> f32 {
    sum_lanes(a.iter().zip(b).fold(f32x4::ZERO, |total, (&a, &b)| total + a * b))
}

impl Dosages {
    fn new(markers: &Markers) -> Self {
        let allele_counts =
            Vec::from_iter(markers.iter_spans().map(|span| (span.len() - 2).min(MAX_ALLELES)));
        let max_member_count =
            (MAX_DOSAGES / allele_counts.iter().sum::<usize>().max(1)).clamp(100, MAX_MEMBERS);
        let member_count = markers.member_count.min(max_member_count);
        let rows = Vec::from_fn(member_count, |index| {
            markers.get_calls(index * markers.member_count / member_count)
        });
        let compute_basis = |(locus, &allele_count): (usize, &usize)| {
            let calls = Vec::from_iter(rows.iter().map(|row| row[locus]));
            let count_copies =
                |call: &[u8; 2]| f32::from(call[0] != ABSENT) + f32::from(call[1] != ABSENT);
            let total = calls.iter().map(count_copies).sum::<f32>().max(1.0);
            let (mut basis, mut diversity) = (Vec::<Vec<f32x4>>::new(), 0.0);
            for allele in 1..=allele_count as u8 {
                let compute_dosage =
                    |call: &[u8; 2]| f32::from(call[0] == allele) + f32::from(call[1] == allele);
                let frequency = calls.iter().map(compute_dosage).sum::<f32>() / total;
                diversity += frequency * (1.0 - frequency);
                let mut vector = vec![f32x4::ZERO; member_count.div_ceil(LANES)];
                for (cell, call) in bytemuck::cast_slice_mut(&mut vector).iter_mut().zip(&calls) {
                    *cell = compute_dosage(call) - frequency * count_copies(call);
                }
                for basis_vector in &basis {
                    let projection = compute_dot_product(&vector, basis_vector);
                    vector.iter_mut().zip(basis_vector).for_each(|(v, &e)| *v -= e * projection);
                }
                let norm = compute_dot_product(&vector, &vector).sqrt();
                if norm > 0.01 {
                    basis.push(vector.into_iter().map(|v| v / norm).collect());
                }
            }
            (basis, diversity)
        };
        let (vectors, diversity) = allele_counts.par_iter().enumerate().map(compute_basis).unzip();
        Self { member_count, vectors, diversity }
    }

    /// The chi-square of two loci divided by its degrees of freedom, and the degrees of freedom.
    fn compute_association(&self, a: usize, b: usize) -> (f32, f32) {
        let (a, b) = (&self.vectors[a], &self.vectors[b]);
        let sum_of_squares: f32 =
            a.iter().flat_map(|a| b.iter().map(|b| compute_dot_product(a, b).powi(2))).sum();
        let degrees_of_freedom = (a.len() * b.len()).max(1) as f32;
        (sum_of_squares * (self.member_count - 1) as f32 / degrees_of_freedom, degrees_of_freedom)
    }
}

/// Each locus's association with the loci at `offsets` after it, wrapping at the end of the file.
struct PairAssociations {
    offsets: Vec<usize>,
    neighbour_count: usize,
    /// By locus and offset: the chi-square ratio, relative to what structure explains, and its
    /// degrees of freedom.
    ratios: Vec<Vec<(f32, f32)>>,
}

impl PairAssociations {
    fn new(
        dosages: &Dosages,
        kept: &[usize],
        allow_all_pairs: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let locus_count = kept.len();
        let neighbour_count = MAX_NEIGHBOUR_OFFSET.min(locus_count / 4);
        let column_count: usize = kept.iter().map(|&locus| dosages.vectors[locus].len()).sum();
        let product_count =
            (column_count as f64).powi(2) * dosages.member_count.max(MAX_MEMBERS / 2) as f64 / 2.0;
        let step = if allow_all_pairs && product_count <= MAX_ALL_PAIRS_PRODUCTS {
            1
        } else {
            (locus_count / 2 / DISTANT_PARTNER_COUNT).max(1)
        };
        let offsets = Vec::from_iter(
            (1..=neighbour_count).chain((neighbour_count + step..=locus_count / 2).step_by(step)),
        );
        let compute_locus_associations = |locus: usize| {
            progress.check_cancelled()?;
            let compute_pair = |offset: &usize| {
                dosages.compute_association(kept[locus], kept[(locus + offset) % locus_count])
            };
            Ok(offsets.iter().map(compute_pair).collect())
        };
        let mut ratios: Vec<Vec<_>> = (0..locus_count)
            .into_par_iter()
            .map(compute_locus_associations)
            .collect::<Result<_>>()?;

        let background = Vec::from_fn(locus_count, |locus| {
            let distant_ratios =
                (offsets.iter().enumerate().skip(neighbour_count)).flat_map(|(index, offset)| {
                    [
                        ratios[locus][index],
                        ratios[(locus + locus_count - offset) % locus_count][index],
                    ]
                });
            let relative = distant_ratios.map(|(ratio, degrees_of_freedom)| {
                ratio / compute_chi_square_quantile(0.0, degrees_of_freedom)
            });
            compute_median(relative.collect()).max(1.0) - 1.0
        });
        let median_background = compute_median(background.clone()).max(1.0);
        for (locus, ratios) in ratios.iter_mut().enumerate() {
            for ((ratio, _), offset) in ratios.iter_mut().zip(&offsets) {
                let (a, b) = (background[locus], background[(locus + offset) % locus_count]);
                *ratio /= 1.0 + (a * b / median_background).max(a).max(b);
            }
        }
        Ok(Self { offsets, neighbour_count, ratios })
    }

    /// Both loci and the ratio of each pair at `offsets[index]`.
    fn iter_pairs(&self, index: usize) -> impl Iterator<Item = (usize, usize, (f32, f32))> {
        let get_partner = move |locus: usize| (locus + self.offsets[index]) % self.ratios.len();
        self.ratios
            .iter()
            .enumerate()
            .map(move |(locus, row)| (locus, get_partner(locus), row[index]))
    }

    /// Drops one locus of each pair that is significant after correction for the number of pairs.
    fn prune_significant_pairs(
        &self,
        is_kept: &mut [bool],
        select_less_diverse: impl Fn(usize, usize) -> usize,
    ) {
        let z = (2.0 * ((is_kept.len() * self.offsets.len()) as f32).ln()).sqrt().max(3.5);
        let iter_significant_pairs = |index| {
            self.iter_pairs(index).filter(|(_, _, (ratio, degrees_of_freedom))| {
                *ratio > compute_chi_square_quantile(z, *degrees_of_freedom)
            })
        };
        let mut distant_counts = vec![0; is_kept.len()];
        for (a, b, _) in (self.neighbour_count..self.offsets.len()).flat_map(iter_significant_pairs)
        {
            distant_counts[a] += 1;
            distant_counts[b] += 1;
        }
        for (a, b, _) in (0..self.offsets.len()).flat_map(iter_significant_pairs) {
            if is_kept[a]
                && is_kept[b]
                && distant_counts[a].min(distant_counts[b]) <= MAX_DISTANT_ASSOCIATIONS
            {
                is_kept[select_less_diverse(a, b)] = false;
            }
        }
    }

    /// In a small sample no single pair may be significant. If neighbours are on average, this
    /// drops a locus from the strongest pairs until the remaining excess is consistent with chance.
    fn prune_neighbour_excess(
        &self,
        is_kept: &mut [bool],
        select_less_diverse: impl Fn(usize, usize) -> usize,
    ) {
        let locus_count = is_kept.len();
        let standardise = |(ratio, degrees_of_freedom): (f32, f32)| {
            f64::from((ratio - 1.0) * degrees_of_freedom.sqrt())
        };
        let iter_distant_scores = || {
            (self.neighbour_count..self.offsets.len())
                .flat_map(|index| self.iter_pairs(index))
                .map(|p| standardise(p.2))
        };
        let pair_count = (locus_count * (self.offsets.len() - self.neighbour_count)) as f64;
        let mean = iter_distant_scores().sum::<f64>() / pair_count;
        let variance =
            iter_distant_scores().map(|value| (value - mean).powi(2)).sum::<f64>() / pair_count;
        let limit = MIN_NEIGHBOUR_Z_SCORE * (variance.max(2.0) * locus_count as f64).sqrt();
        let iter_excesses =
            |index| self.iter_pairs(index).map(|(a, b, ratio)| (a, b, standardise(ratio) - mean));
        let linked_offsets = (0..self.neighbour_count)
            .take_while(|&index| iter_excesses(index).map(|p| p.2).sum::<f64>() > limit);
        let mut pairs = Vec::from_iter(
            linked_offsets.flat_map(iter_excesses).filter(|p| is_kept[p.0] && is_kept[p.1]),
        );
        pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut partners = vec![Vec::new(); locus_count];
        for &(a, b, excess) in &pairs {
            partners[a].push((b, excess));
            partners[b].push((a, excess));
        }
        let mut total: f64 = pairs.iter().map(|pair| pair.2).sum();
        for (a, b, _) in pairs {
            if total > limit / 2.0 && is_kept[a] && is_kept[b] {
                let dropped = select_less_diverse(a, b);
                is_kept[dropped] = false;
                total -=
                    partners[dropped].iter().filter(|p| is_kept[p.0]).map(|p| p.1).sum::<f64>();
            }
        }
    }
}

/// The quantile of chi-square over its degrees of freedom at the normal deviate `z` (Wilson and
/// Hilferty 1931).
fn compute_chi_square_quantile(z: f32, degrees_of_freedom: f32) -> f32 {
    let variance = 2.0 / (9.0 * degrees_of_freedom);
    (1.0 - variance + z * variance.sqrt()).powi(3)
}

fn compute_median(mut values: Vec<f32>) -> f32 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}

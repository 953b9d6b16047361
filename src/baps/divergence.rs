//! The Kullback-Leibler divergence between sampling units, which proposes splits.
//!
//! A unit's frequencies are p = (x + 1/A) / (n + 1). With s = ln(1 + A x), the divergence in both
//! directions adds up to Σ (p_u − p_v)(s_u − s_v), and s is zero wherever the unit lacks the
//! allele. A pair therefore costs two multiply-adds for each allele that one of them carries.

use rayon::prelude::*;
use wide::f32x4;

use super::model::Model;
use crate::index::{IndividualIndex, LocusIndex};
use crate::likelihood::{LANES, Table};

/// Divergences only propose moves, which the exact score then accepts or rejects. They use
/// evenly spaced loci, subsampled to about this many genotypes.
const MAX_GENOTYPES: usize = 2_000_000;

/// Up to this many units, all pairs are precomputed and shared by the runs.
const MAX_STORED_UNITS: usize = 1_500;

/// The number of units that one pass compares with each other unit.
const CHUNK_LENGTH: usize = 16;

pub(super) struct Divergences {
    /// For each allele of the selected loci: its locus, and its prior weight 1/A.
    alleles: Vec<(usize, f32)>,
    profiles: Vec<Profile>,
    all_pairs: Option<Vec<Vec<f32>>>,
}

/// One unit's counts at the selected loci.
#[derive(Default)]
struct Profile {
    /// 1/(n + 1) by locus.
    scales: Vec<f32>,
    carried: Vec<CarriedAllele>,
    /// Σ p_u s_u.
    self_product: f32,
}

struct CarriedAllele {
    allele: u32,
    /// x/(n + 1): p minus the p of an allele that the unit lacks.
    excess: f32,
    s: f32,
}

impl Divergences {
    pub fn new(model: &Model) -> Self {
        let (genotypes, loci) = (model.genotypes, model.genotypes.loci());
        let stride = (loci.len() * model.units.len()).div_ceil(MAX_GENOTYPES).max(1);
        let selected_loci = (0..loci.len()).step_by(stride);
        let get_prior = |index: usize| 1.0 / model.observed_allele_counts[index] as f32;
        let build_profile = |members: &Vec<IndividualIndex>| {
            let (mut profile, mut copies, mut first_allele) = (Profile::default(), Vec::new(), 0);
            profile.carried.reserve(2 * selected_loci.len());
            for index in selected_loci.clone() {
                copies.clear();
                for code in members.iter().map(|&i| genotypes.get_code(i, LocusIndex(index))) {
                    copies.extend_from_slice(genotypes.dictionary()[code].copies());
                }
                copies.sort_unstable();
                let scale = 1.0 / (copies.len() as f32 + 1.0);
                for equal_copies in copies.chunk_by(|a, b| a == b) {
                    let allele = first_allele + equal_copies[0] - loci[index].alleles.start as u32;
                    let count = equal_copies.len() as f32;
                    let s = (1.0 + count / get_prior(index)).ln();
                    profile.self_product += (count + get_prior(index)) * scale * s;
                    profile.carried.push(CarriedAllele { allele, excess: count * scale, s });
                }
                profile.scales.push(scale);
                first_allele += loci[index].alleles.len() as u32;
            }
            profile
        };
        let mut divergences = Self {
            alleles: (selected_loci.clone().enumerate())
                .flat_map(|(selected_index, index)| {
                    loci[index].alleles.clone().map(move |_| (selected_index, get_prior(index)))
                })
                .collect(),
            profiles: model.units.par_iter().map(build_profile).collect(),
            all_pairs: None,
        };
        if model.units.len() <= MAX_STORED_UNITS {
            let units = Vec::from_iter(0..model.units.len());
            let rows = units
                .par_chunks(CHUNK_LENGTH)
                .flat_map_iter(|chunk| divergences.compute_chunk(chunk, &units));
            divergences.all_pairs = Some(rows.collect());
        }
        divergences
    }

    /// The divergence of each of `units` from each of `others`, in nats, summed over loci and over
    /// both directions.
    pub fn compute_matrix(&self, units: &[usize], others: &[usize]) -> Vec<Vec<f32>> {
        match &self.all_pairs {
            Some(matrix) => {
                units.iter().map(|&u| others.iter().map(|&v| matrix[u][v]).collect()).collect()
            }
            None => units
                .chunks(CHUNK_LENGTH)
                .flat_map(|chunk| self.compute_chunk(chunk, others))
                .collect(),
        }
    }

    pub fn compute_row(&self, unit: usize, others: &[usize]) -> Vec<f32> {
        self.compute_matrix(&[unit], others).swap_remove(0)
    }

    /// As [`Self::compute_matrix`], for at most `CHUNK_LENGTH` `units`, one per SIMD lane.
    fn compute_chunk(&self, units: &[usize], others: &[usize]) -> Vec<Vec<f32>> {
        let locus_count = self.profiles[0].scales.len();
        let [mut p, mut s] = [(); 2].map(|()| Table::zeros(self.alleles.len(), CHUNK_LENGTH));
        // Per locus, Σ s/A: the coefficient of the prior part of the other unit's frequencies.
        let mut s_by_prior = Table::zeros(locus_count, CHUNK_LENGTH);
        for (column, unit) in units.iter().map(|&unit| &self.profiles[unit]).enumerate() {
            for (allele, &(locus, prior)) in self.alleles.iter().enumerate() {
                p.set(allele, column, prior * unit.scales[locus]);
            }
            for carried in &unit.carried {
                let allele = carried.allele as usize;
                let (locus, prior) = self.alleles[allele];
                p.row_mut(allele)[column] += carried.excess;
                s.set(allele, column, carried.s);
                s_by_prior.row_mut(locus)[column] += carried.s * prior;
            }
        }
        let mut rows = vec![vec![0.0; others.len()]; units.len()];
        for (other_index, other) in others.iter().map(|&other| &self.profiles[other]).enumerate() {
            let mut cross_products = [f32x4::ZERO; CHUNK_LENGTH / LANES];
            let mut add_scaled_row = |row: &[f32x4], weight: f32| {
                let row = &row[..CHUNK_LENGTH / LANES];
                cross_products.iter_mut().zip(row).for_each(|(sum, value)| *sum += *value * weight);
            };
            for carried in &other.carried {
                add_scaled_row(p.vectors(carried.allele as usize), carried.s);
                add_scaled_row(s.vectors(carried.allele as usize), carried.excess);
            }
            other
                .scales
                .iter()
                .enumerate()
                .for_each(|(locus, &scale)| add_scaled_row(s_by_prior.vectors(locus), scale));
            let cross_products: [f32; CHUNK_LENGTH] = bytemuck::cast(cross_products);
            for ((row, &unit), cross_products) in rows.iter_mut().zip(units).zip(cross_products) {
                row[other_index] =
                    self.profiles[unit].self_product + other.self_product - cross_products;
            }
        }
        rows
    }
}

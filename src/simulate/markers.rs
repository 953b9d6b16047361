//! Maps a segment's alleles to the observed states of named loci.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::Serialize;
use tsify::Tsify;

use super::genotyping::draw_bernoulli;
use super::{Recipe, SimulatedMarker};
use crate::genotypes::NO_ALLELE;
use crate::random::TaskRng;

const BASE_PAIRS: [[&str; 2]; 4] = [["A", "G"], ["C", "T"], ["A", "C"], ["G", "T"]];

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct LocusNames {
    pub name: String,
    /// The alleles observed in the sample or the baseline, sorted, and indexed as in the genotypes.
    pub alleles: Vec<String>,
}

/// One locus of a segment.
pub struct Marker {
    /// Lists every possible state of the locus, observed or not.
    pub names: LocusNames,
    /// The state of this locus on each allele of the segment.
    state_by_allele: Vec<u16>,
    is_dominant: bool,
}

impl Marker {
    pub fn draw_for_segment(segment: usize, recipe: &Recipe, rng: &mut TaskRng) -> Vec<Self> {
        let number = segment + 1;
        let (name, alleles) = match recipe.marker {
            SimulatedMarker::Snp => return Self::draw_snps(segment, recipe, rng),
            SimulatedMarker::Aflp => (format!("Band{number}"), vec!["0".into(), "1".into()]),
            SimulatedMarker::Microhaplotype => {
                let site_count = recipe.alleles.next_power_of_two().ilog2().max(2);
                let bases = Vec::from_iter((0..site_count).filter_map(|_| BASE_PAIRS.choose(rng)));
                let format_haplotype = |allele: usize| {
                    let bits = (0..site_count).rev().map(|site| allele >> site & 1);
                    bases.iter().zip(bits).map(|(pair, bit)| pair[bit]).collect()
                };
                (format!("Mhap{number}"), (0..recipe.alleles).map(format_haplotype).collect())
            }
            SimulatedMarker::Microsatellite => {
                let min_length = 2 * rng.random_range(50..130_u32) as usize;
                let lengths = (0..recipe.alleles).map(|repeat_count| min_length + 2 * repeat_count);
                (format!("Msat{number}"), lengths.map(|length| length.to_string()).collect())
            }
        };
        vec![Self {
            state_by_allele: (0..alleles.len() as u16).collect(),
            names: LocusNames { name, alleles },
            is_dominant: recipe.marker == SimulatedMarker::Aflp,
        }]
    }

    /// Infinite-sites model without recombination: each SNP mutates one existing haplotype.
    fn draw_snps(tag: usize, recipe: &Recipe, rng: &mut TaskRng) -> Vec<Self> {
        let mut haplotypes = vec![0_u32];
        for snp in 0..recipe.snps_per_tag {
            haplotypes.push(haplotypes.choose(rng).expect("haplotypes is not empty") | 1 << snp);
        }
        let build_marker = |snp: usize| Self {
            names: LocusNames {
                name: match recipe.snps_per_tag {
                    1 => format!("Snp{}", tag + 1),
                    _ => format!("Tag{}_{}", tag + 1, snp + 1),
                },
                alleles: BASE_PAIRS[rng.random_range(0..4_u32) as usize].map(String::from).into(),
            },
            state_by_allele: haplotypes
                .iter()
                .map(|haplotype| (haplotype >> snp & 1) as u16)
                .collect(),
            is_dominant: false,
        };
        (0..recipe.snps_per_tag.min(recipe.loci - tag * recipe.snps_per_tag))
            .map(build_marker)
            .collect()
    }

    /// The genotype called from `pair`, two alleles of the segment, with genotyping error.
    #[inline]
    pub fn call_genotype(&self, pair: [u16; 2], error_rate: f64, rng: &mut TaskRng) -> [u16; 2] {
        if pair[0] == NO_ALLELE {
            return pair;
        }
        let state_count = self.names.alleles.len() as u16;
        let mut apply_error = |state: u16| match draw_bernoulli(error_rate, rng) {
            true => (state + rng.random_range(1..state_count)) % state_count,
            false => state,
        };
        let [a, b] = pair.map(|allele| self.state_by_allele[usize::from(allele)]);
        if self.is_dominant {
            [apply_error(a | b), NO_ALLELE]
        } else {
            [apply_error(a), apply_error(b)]
        }
    }
}

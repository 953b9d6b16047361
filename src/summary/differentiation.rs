//! Population differentiation: FST (Weir and Cockerham 1984) and DA (Nei, Tajima and Tateno 1983).

use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::counts::{BlockCounts, LocusCounts, Ratio, split_into_blocks};
use crate::error::Result;
use crate::genotypes::{Genotypes, Locus, Ploidy, Sample};
use crate::index::IndividualIndex;
use crate::memory::{MemoryBudget, count_bytes};
use crate::progress::Progress;

/// A value is `None` where it is undefined, as between populations with no typed locus in common.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Differentiation {
    /// θ over all populations and loci. The estimate can be slightly negative.
    pub fst: Option<f64>,
    /// θ over all populations, at each locus.
    pub locus_fst: Vec<Option<f64>>,
    /// θ of each pair of populations: a symmetric matrix with 0 on its diagonal.
    pub pairwise_fst: Vec<Vec<Option<f64>>>,
    /// DA, from 0 (equal frequencies) to 1 (no allele in common), with the layout of
    /// `pairwise_fst`.
    pub pairwise_da: Vec<Vec<Option<f64>>>,
}

/// Compares the sample's sites. Individuals with no site are excluded.
pub fn compute_differentiation(sample: &Sample, progress: &Progress) -> Result<Differentiation> {
    let populations = sample.sites.as_ref().map_or_default(|sites| sites.list_members());
    Differentiation::compute(&sample.genotypes, &populations, progress)
}

/// DA between two sets of frequencies, indexed by allele as [`Locus::alleles`] is. Counts are also
/// valid, since each locus is normalised. A locus that is all 0 in `first` or `second` is skipped.
pub fn compute_nei_da(loci: &[Locus], first: &[f64], second: &[f64]) -> Option<f64> {
    let mut distance = Ratio::default();
    for locus in loci {
        let (p, q) = (&first[locus.alleles.clone()], &second[locus.alleles.clone()]);
        let scale = (p.iter().sum::<f64>() * q.iter().sum::<f64>()).sqrt();
        if scale > 0.0 {
            let overlap: f64 = p.iter().zip(q).map(|(p, q)| (p * q).sqrt()).sum();
            distance.add((1.0 - overlap / scale).max(0.0), 1.0);
        }
    }
    distance.to_quotient()
}

impl Differentiation {
    /// The triangle of sums, and the two matrices both as values and in serialised form.
    fn estimate_bytes(population_count: usize) -> f64 {
        let matrix = [population_count; 2];
        count_bytes::<PairSums>(&matrix) / 2.0 + 4.0 * count_bytes::<Option<f64>>(&matrix)
    }

    /// Compares any sets of individuals, such as clusters or reporting groups.
    pub(crate) fn compute(
        genotypes: &Genotypes,
        populations: &[Vec<IndividualIndex>],
        progress: &Progress,
    ) -> Result<Self> {
        let population_count = populations.len();
        MemoryBudget::snapshot()
            .check_available(Self::estimate_bytes(population_count), "Use fewer populations.")?;
        let mut pairs: Vec<Vec<PairSums>> =
            (0..population_count).map(|row| vec![PairSums::default(); row]).collect();
        let blocks = split_into_blocks(genotypes, population_count);
        progress.begin_stage("Comparing populations", blocks.len());
        for &block in &blocks {
            let counts = BlockCounts::count_by_population(genotypes, populations, block);
            let statistics: Vec<_> = counts.par_iter().map(PopulationStatistics::new).collect();
            pairs.par_iter_mut().zip(&statistics).try_for_each(|(row, first)| {
                for (pair, second) in row.iter_mut().zip(&statistics) {
                    pair.add(&genotypes.loci()[block], first, second);
                }
                progress.check_cancelled()
            })?;
            progress.complete_step()?;
        }
        let build_matrix = |statistic: fn(&PairSums) -> Ratio| {
            let get_entry = |a: usize, b: usize| match a == b {
                true => Some(0.0),
                false => statistic(&pairs[a.max(b)][a.min(b)]).to_quotient(),
            };
            (0..population_count)
                .map(|a| (0..population_count).map(|b| get_entry(a, b)).collect())
                .collect()
        };
        let (fst, locus_fst) = compute_overall_fst(genotypes, populations, progress)?;
        Ok(Self {
            fst,
            locus_fst,
            pairwise_fst: build_matrix(|pair| pair.fst),
            pairwise_da: build_matrix(|pair| pair.da),
        })
    }
}

/// θ over all loci and at each locus, without the pairwise matrices.
pub(super) fn compute_overall_fst(
    genotypes: &Genotypes,
    populations: &[Vec<IndividualIndex>],
    progress: &Progress,
) -> Result<(Option<f64>, Vec<Option<f64>>)> {
    let (mut overall, mut by_locus) = (Ratio::default(), Vec::new());
    for block in split_into_blocks(genotypes, populations.len()) {
        let counts = BlockCounts::count_by_population(genotypes, populations, block);
        for (offset, locus) in genotypes.loci()[block].iter().enumerate() {
            let population_counts = counts
                .iter()
                .map(|counts| counts.get_locus(offset))
                .filter(|counts| counts.typed_count > 0);
            let theta = SumsOfSquares::from_counts(locus, &population_counts.collect::<Vec<_>>())
                .compute_theta(locus.ploidy);
            overall.add(theta.numerator, theta.denominator);
            by_locus.push(theta.to_quotient());
        }
        progress.check_cancelled()?;
    }
    Ok((overall.to_quotient(), by_locus))
}

/// The analysis of variance of allele indicators at one locus, summed over its alleles.
struct SumsOfSquares {
    population_count: f64,
    individual_count: f64,
    /// The paper's n_c: the sample size, corrected for unequal sizes.
    sample_size: f64,
    between_populations: f64,
    between_individuals: f64,
    /// Each heterozygote adds 1.
    within_individuals: f64,
}

impl SumsOfSquares {
    fn from_counts(locus: &Locus, population_counts: &[LocusCounts]) -> Self {
        let sum_terms =
            |term: &dyn Fn(&LocusCounts) -> f64| population_counts.iter().map(term).sum::<f64>();
        let (population_count, individual_count) =
            (population_counts.len() as f64, sum_terms(&|counts| counts.typed_count.into()));
        let compute_allele_squares = |allele: usize| {
            let mean = sum_terms(&|counts| counts.alleles[allele].into())
                / sum_terms(&|counts| counts.count_copies().into());
            sum_terms(&|counts| {
                let copy_count = f64::from(counts.count_copies());
                copy_count * (f64::from(counts.alleles[allele]) / copy_count - mean).powi(2)
            })
        };
        Self {
            population_count,
            individual_count,
            sample_size: (individual_count
                - sum_terms(&|counts| f64::from(counts.typed_count).powi(2)) / individual_count)
                / (population_count - 1.0),
            between_populations: (0..locus.alleles.len()).map(compute_allele_squares).sum(),
            between_individuals: sum_terms(&|counts| counts.compute_squares_between_individuals()),
            within_individuals: sum_terms(&|counts| counts.heterozygote_count.into()),
        }
    }

    /// The paper's a / (a + b + c). A haploid locus has no c. A locus contributes 0 / 0 unless it
    /// is typed in two populations, and in two individuals of one of them.
    #[inline]
    fn compute_theta(&self, ploidy: Ploidy) -> Ratio {
        if self.population_count < 2.0 || self.individual_count <= self.population_count {
            return Ratio::default();
        }
        let copy_count = f64::from(ploidy as u32);
        let population_mean_square = self.between_populations / (self.population_count - 1.0);
        let individual_mean_square =
            self.between_individuals / (self.individual_count - self.population_count);
        let a = (population_mean_square - individual_mean_square) / (copy_count * self.sample_size);
        let b_plus_c = individual_mean_square / copy_count
            + 0.5 * self.within_individuals / self.individual_count;
        Ratio { numerator: a, denominator: a + b_plus_c }
    }
}

/// One population's sufficient statistics for pairwise comparison at a block of loci.
struct PopulationStatistics {
    /// For each locus: the typed count, the sum of squares between individuals, and the
    /// heterozygote count.
    loci: Vec<[f64; 3]>,
    /// For each allele: its frequency and the square root of its frequency.
    alleles: Vec<[f64; 2]>,
}

impl PopulationStatistics {
    fn new(block_counts: &BlockCounts) -> Self {
        let (mut loci, mut alleles) = (Vec::new(), Vec::new());
        for counts in block_counts.iter_loci() {
            let squares = counts.compute_squares_between_individuals();
            loci.push([counts.typed_count.into(), squares, counts.heterozygote_count.into()]);
            alleles.extend(counts.iter_frequencies().map(|p| [p, p.sqrt()]));
        }
        Self { loci, alleles }
    }
}

#[derive(Clone, Default)]
struct PairSums {
    fst: Ratio,
    da: Ratio,
}

impl PairSums {
    fn add(&mut self, loci: &[Locus], first: &PopulationStatistics, second: &PopulationStatistics) {
        let mut alleles = first.alleles.iter().zip(&second.alleles);
        for (locus, (first_locus, second_locus)) in
            loci.iter().zip(first.loci.iter().zip(&second.loci))
        {
            let (mut squared_distance, mut squared_root_distance) = (0.0, 0.0);
            for (p, q) in alleles.by_ref().take(locus.alleles.len()) {
                squared_distance += (p[0] - q[0]) * (p[0] - q[0]);
                squared_root_distance += (p[1] - q[1]) * (p[1] - q[1]);
            }
            if first_locus[0] == 0.0 || second_locus[0] == 0.0 {
                continue;
            }
            let individual_count = first_locus[0] + second_locus[0];
            let sample_size = 2.0 * first_locus[0] * second_locus[0] / individual_count;
            let squares = SumsOfSquares {
                population_count: 2.0,
                individual_count,
                sample_size,
                between_populations: 0.5
                    * f64::from(locus.ploidy as u32)
                    * sample_size
                    * squared_distance,
                between_individuals: first_locus[1] + second_locus[1],
                within_individuals: first_locus[2] + second_locus[2],
            };
            let theta = squares.compute_theta(locus.ploidy);
            self.fst.add(theta.numerator, theta.denominator);
            // Equal to 1 − Σ √(pq), and exactly 0 for equal frequencies.
            self.da.add(0.5 * squared_root_distance, 1.0);
        }
    }
}

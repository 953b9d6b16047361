//! Principal components of individuals' allele frequencies, centred and not scaled.
//!
//! Block Lanczos iteration (Golub and Underwood 1977) needs only products with the genotype
//! matrix, and those are sums of table rows, so no covariance matrix is ever formed.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::counts::{BlockCounts, split_into_blocks};
use crate::arrays::Vector;
use crate::error::Result;
use crate::genotypes::{Genotypes, Sample};
use crate::index::{IndividualIndex, LocusRange};
use crate::likelihood::{BLOCK_ROWS, Table};
use crate::memory::{MemoryBudget, count_bytes};
use crate::progress::Progress;
use crate::random::{Task, create_rng};

const MAX_AXIS_COUNT: usize = 6;

/// Vectors multiplied in one pass over the genotypes.
const BLOCK_WIDTH: usize = 8;

const MAX_PASS_COUNT: usize = 12;

/// Relative values below this are within the rounding error of the `f32` tables.
const RELATIVE_TOLERANCE: f64 = 1e-5;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Pca {
    /// Up to six, by descending variance. Fewer if the data have a lower rank.
    pub axes: Vec<PcaAxis>,
    /// Individuals with no genotype. Their scores are 0 and are uninformative.
    pub untyped: Vec<IndividualIndex>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PcaAxis {
    /// The axis's proportion of the total variance, from 0 to 1.
    pub variance_explained: f64,
    /// Each individual's coordinate. The score with the largest magnitude is positive.
    pub scores: Vector,
}

/// A missing genotype is imputed with the sample mean. The result does not depend on a seed.
pub fn compute_pca(sample: &Sample, progress: &Progress) -> Result<Pca> {
    let genotypes = &sample.genotypes;
    let individual_count = genotypes.individual_count();
    MemoryBudget::snapshot()
        .check_available(estimate_bytes(genotypes), "Use fewer loci or individuals.")?;
    progress.begin_stage("Finding principal components", MAX_PASS_COUNT);
    let matrix = CentredMatrix::new(genotypes);

    let mut rng = create_rng(0, Task::PcaStart);
    let draw_start_vector =
        |_| DVector::from_fn(individual_count, |_, _| rng.random_range(-1.0..1.0));
    let mut products = Vec::from_fn(BLOCK_WIDTH, draw_start_vector);
    let (mut basis, mut axes) = (Vec::new(), Vec::new());
    let mut projected = DMatrix::zeros(MAX_PASS_COUNT * BLOCK_WIDTH, MAX_PASS_COUNT * BLOCK_WIDTH);
    for _ in 0..MAX_PASS_COUNT {
        let previous_size = basis.len();
        products.into_iter().for_each(|product| extend_basis(&mut basis, product));
        if basis.len() == previous_size || matrix.total_squares == 0.0 {
            break;
        }
        products = matrix.multiply_by_gram(&basis[previous_size..], progress)?;
        for (row, product) in (previous_size..).zip(&products) {
            (0..=row).for_each(|column| projected[(row, column)] = product.dot(&basis[column]));
        }
        let size = basis.len();
        let previous_axes = std::mem::replace(
            &mut axes,
            compute_leading_eigenpairs(projected.view((0, 0), (size, size)).into()),
        );
        axes.retain(|axis| axis.0 > RELATIVE_TOLERANCE * projected.diagonal().max());
        progress.complete_step()?;
        let has_converged = |(current, previous): (&Eigenpair, &Eigenpair)| {
            current.0 - previous.0 < RELATIVE_TOLERANCE * current.0
        };
        if axes.len() == previous_axes.len() && axes.iter().zip(&previous_axes).all(has_converged) {
            break;
        }
    }
    let build_axis = |(eigenvalue, eigenvector): &Eigenpair| {
        let mut scores = DVector::<f64>::zeros(individual_count);
        eigenvector
            .iter()
            .zip(&basis)
            .for_each(|(&weight, vector)| scores.axpy(weight, vector, 1.0));
        let scale = eigenvalue.sqrt().copysign(scores[scores.iamax()]);
        PcaAxis {
            variance_explained: (eigenvalue / matrix.total_squares).min(1.0),
            scores: Vector(scores.iter().map(|score| (score * scale) as f32).collect()),
        }
    };
    Ok(Pca {
        axes: axes.iter().map(build_axis).collect(),
        untyped: genotypes
            .iter_individuals()
            .filter(|&individual| !genotypes.is_typed(individual))
            .collect(),
    })
}

/// The Lanczos basis, and one table row and at most one count or mean per genotype.
fn estimate_bytes(genotypes: &Genotypes) -> f64 {
    count_bytes::<f64>(&[genotypes.individual_count(), MAX_PASS_COUNT, BLOCK_WIDTH])
        + count_bytes::<([f32; BLOCK_WIDTH], f64)>(&[genotypes.dictionary().len()])
}

type Eigenpair = (f64, DVector<f64>);

/// The largest eigenpairs of a symmetric matrix, given by its lower triangle.
fn compute_leading_eigenpairs(matrix: DMatrix<f64>) -> Vec<Eigenpair> {
    let eigen = matrix.symmetric_eigen();
    let vectors = eigen.eigenvectors.column_iter().map(|column| column.into_owned());
    let mut pairs = Vec::from_iter(eigen.eigenvalues.iter().copied().zip(vectors));
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs.truncate(MAX_AXIS_COUNT);
    pairs
}

/// Gram-Schmidt step: appends the normalised component of `vector` orthogonal to `basis`, unless it
/// is negligible.
fn extend_basis(basis: &mut Vec<DVector<f64>>, mut vector: DVector<f64>) {
    let initial_norm = vector.norm();
    for basis_vector in basis.iter() {
        vector.axpy(-vector.dot(basis_vector), basis_vector, 1.0);
    }
    let residual_norm = vector.norm();
    if residual_norm > RELATIVE_TOLERANCE * initial_norm {
        basis.push(vector / residual_norm);
    }
}

/// X: individuals by alleles. Each entry is the allele's frequency in the genotype minus its mean.
struct CentredMatrix<'a> {
    genotypes: &'a Genotypes,
    blocks: Vec<LocusRange>,
    means: Vec<f64>,
    total_squares: f64,
}

impl<'a> CentredMatrix<'a> {
    fn new(genotypes: &'a Genotypes) -> Self {
        let (blocks, individuals) = (split_into_blocks(genotypes, 1), genotypes.list_individuals());
        let (mut means, mut total_squares) = (Vec::new(), 0.0);
        let count_block = |block: &LocusRange| BlockCounts::new(genotypes, &individuals, *block);
        let counts: Vec<_> = blocks.par_iter().map(count_block).collect();
        for locus_counts in counts.iter().flat_map(BlockCounts::iter_loci) {
            means.extend(locus_counts.iter_frequencies());
            total_squares += locus_counts.compute_squares_between_individuals()
                / f64::from(locus_counts.locus.ploidy as u32);
        }
        // Identical heterozygotes leave only rounding error.
        let total_squares = if total_squares > 1e-6 { total_squares } else { 0.0 };
        Self { genotypes, blocks, means, total_squares }
    }

    /// X Xᵀ v for each of up to [`BLOCK_WIDTH`] vectors.
    fn multiply_by_gram(
        &self,
        vectors: &[DVector<f64>],
        progress: &Progress,
    ) -> Result<Vec<DVector<f64>>> {
        let individual_count = self.genotypes.individual_count();
        let mut weights = Table::zeros(individual_count, BLOCK_WIDTH);
        for (column, vector) in vectors.iter().enumerate() {
            vector
                .iter()
                .enumerate()
                .for_each(|(row, &value)| weights.set(row, column, value as f32));
        }
        let tabulate_block = |block: &LocusRange| {
            progress.check_cancelled().map(|()| self.tabulate_scores(block, &weights))
        };
        let tables: Vec<_> = self.blocks.par_iter().map(tabulate_block).collect::<Result<_>>()?;
        let mut sums = vec![[0.0; BLOCK_WIDTH]; individual_count];
        sums.par_chunks_mut(BLOCK_ROWS).enumerate().try_for_each(|(chunk, sums)| {
            for (block, table) in self.blocks.iter().zip(&tables) {
                let first_code = self.genotypes.loci()[block.start].genotypes.start;
                for (individual, sum) in (chunk * BLOCK_ROWS..).zip(sums.iter_mut()) {
                    for loci in block.iter_chunks(BLOCK_ROWS) {
                        table.add_block(
                            self.genotypes.get_table_rows(
                                IndividualIndex(individual),
                                loci,
                                first_code,
                            ),
                            sum,
                        );
                    }
                }
            }
            progress.check_cancelled()
        })?;
        let extract_product =
            |column: usize| DVector::from_fn(individual_count, |row, _| sums[row][column]);
        Ok((0..vectors.len()).map(extract_product).collect())
    }

    /// For each genotype of a block of loci, its row of X times the loadings Xᵀ v.
    fn tabulate_scores(&self, block: &LocusRange, weights: &Table) -> Table {
        let (loci, dictionary) = (&self.genotypes.loci()[*block], self.genotypes.dictionary());
        let first_code = loci[0].genotypes.start;
        // The table first holds the total weight of each genotype's carriers.
        let mut table = Table::zeros(loci[loci.len() - 1].genotypes.end - first_code, BLOCK_WIDTH);
        for individual in 0..self.genotypes.individual_count() {
            let weight = [weights.vectors(individual)[0], weights.vectors(individual)[1]];
            for code in self.genotypes.iter_codes_at(IndividualIndex(individual), *block) {
                let row = &mut table.vectors_mut(code - first_code)[..weight.len()];
                row.iter_mut().zip(weight).for_each(|(total, weight)| *total += weight);
            }
        }
        let mut loadings = Vec::new();
        for (locus, column) in
            loci.iter().flat_map(|locus| (0..BLOCK_WIDTH).map(move |column| (locus, column)))
        {
            let (means, copy_weight) =
                (&self.means[locus.alleles.clone()], 1.0 / f64::from(locus.ploidy as u32));
            let iter_copies = |code: usize| {
                dictionary[code]
                    .get_complete_copies(locus.ploidy)
                    .iter()
                    .map(|&allele| allele as usize - locus.alleles.start)
            };
            loadings.clear();
            loadings.resize(means.len(), 0.0);
            for code in locus.genotypes.clone() {
                let weight = copy_weight * f64::from(table.get(code - first_code, column));
                iter_copies(code).for_each(|allele| loadings[allele] += weight);
            }
            let typed_weight: f64 = loadings.iter().sum();
            loadings
                .iter_mut()
                .zip(means)
                .for_each(|(loading, mean)| *loading -= mean * typed_weight);
            let centre: f64 =
                loadings.iter().zip(means).map(|(loading, mean)| loading * mean).sum();
            for code in locus.genotypes.clone() {
                let value: f64 =
                    iter_copies(code).map(|allele| copy_weight * (loadings[allele] - centre)).sum();
                table.set(code - first_code, column, value as f32);
            }
        }
        table
    }
}

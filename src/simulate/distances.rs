//! Fits allele frequencies to a table of Nei's DA.
//!
//! DA is half the mean squared distance between the square roots of two populations' frequencies,
//! so the fit is a multidimensional scaling of those roots. Each pair is moved along its difference
//! vector towards the target distance, then projected onto valid frequencies.

use super::Recipe;
use crate::error::{EngineError, Result};
use crate::progress::Progress;

const MAX_SWEEP_COUNT: usize = 500;
const CONVERGENCE_TOLERANCE: f64 = 1e-4;
const MAX_RESIDUAL: f64 = 0.01;

pub fn fit_distances(
    segments: &mut [Vec<f64>],
    recipe: &Recipe,
    progress: &Progress,
) -> Result<()> {
    let allele_count = recipe.count_segment_alleles();
    let iter_targets = || {
        let pairs = (0..recipe.populations).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.zip(&recipe.distances)
    };
    let mut roots = vec![Vec::new(); recipe.populations];
    for table in segments.iter() {
        for (roots, frequencies) in roots.iter_mut().zip(table.chunks_exact(allele_count)) {
            roots.extend(frequencies.iter().map(|p| p.sqrt()));
        }
    }
    let compute_distance = |a: &[f64], b: &[f64]| {
        a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / (2 * segments.len()) as f64
    };

    progress.begin_stage("Fitting the distances", MAX_SWEEP_COUNT);
    let mut max_residual = 0.0;
    for _ in 0..MAX_SWEEP_COUNT {
        for ((a, b), &target) in iter_targets() {
            let [a, b] = roots.get_disjoint_mut([a, b]).expect("the two population indexes differ");
            let scale = (target / compute_distance(a, b).max(1e-12)).sqrt().min(2.0);
            // Applies half of the correction, split equally between `a` and `b`.
            scale_difference(a, b, (scale - 1.0) / 4.0, allele_count);
            progress.check_cancelled()?;
        }
        let residuals = iter_targets()
            .map(|((a, b), target)| (compute_distance(&roots[a], &roots[b]) - target).abs());
        max_residual = residuals.fold(0.0, f64::max);
        progress.complete_step()?;
        if max_residual < CONVERGENCE_TOLERANCE {
            break;
        }
    }
    if max_residual > MAX_RESIDUAL {
        return Err(EngineError::input(
            format!("The closest fit misses a distance by {max_residual:.3}."),
            "Check the table, use more loci or alleles, or start from a higher FST.",
        ));
    }
    for (segment, table) in segments.iter_mut().enumerate() {
        let fitted =
            roots.iter().flat_map(|roots| &roots[segment * allele_count..][..allele_count]);
        table.iter_mut().zip(fitted).for_each(|(p, root)| *p = root * root);
    }
    Ok(())
}

fn scale_difference(a: &mut [f64], b: &mut [f64], step: f64, allele_count: usize) {
    for (a, b) in a.iter_mut().zip(b.iter_mut()) {
        let shift = step * (*a - *b);
        (*a, *b) = ((*a + shift).max(0.0), (*b - shift).max(0.0));
    }
    for roots in a.chunks_exact_mut(allele_count).chain(b.chunks_exact_mut(allele_count)) {
        let norm = roots.iter().map(|root| root * root).sum::<f64>().sqrt();
        roots.iter_mut().for_each(|root| *root /= norm);
    }
}

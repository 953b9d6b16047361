//! The coded genotype matrix, and the labels that group its individuals.

mod grouping;
mod matrix;
mod study;

pub use grouping::{CrossTable, Grouping};
pub use matrix::{Genotype, Genotypes, Locus, NO_ALLELE, Ploidy};
pub use study::{Baseline, Sample, Study};

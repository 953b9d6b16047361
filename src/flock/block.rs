//! A range of loci whose score table fits in cache, with each individual's row indexes stored
//! contiguously.
//!
//! The table has a row for each genotype. Where adjacent loci have few genotypes relative to the
//! sample size, as SNPs do, it also has a row for each observed multilocus combination, so that one
//! row scores several loci.

use std::ops::Range;

use rayon::prelude::*;

use crate::genotypes::Genotypes;
use crate::index::{IndividualIndex, LocusRange};
use crate::likelihood::BLOCK_ROWS;

/// The maximum number of genotypes in a block of more than one locus group.
const MAX_GENOTYPES: usize = 2048;

/// The maximum number of possible genotype combinations in a group of several loci.
const MAX_COMBINATIONS: usize = 64;

/// Tabulating a combination costs about as much as scoring this many individuals.
const INDIVIDUALS_PER_COMBINATION: usize = 8;

pub(crate) struct Block {
    pub loci: LocusRange,
    /// The dictionary codes of the first rows.
    pub genotypes: Range<usize>,
    /// The remaining rows, each the sum of the two earlier rows with these indexes.
    pub combinations: Vec<[u16; 2]>,
    /// The number of rows that score one individual.
    rows_per_individual: usize,
    rows: Vec<u16>,
}

impl Block {
    pub fn build_all(genotypes: &Genotypes) -> Vec<Self> {
        let max_combination_count =
            MAX_COMBINATIONS.min(genotypes.individual_count() / INDIVIDUALS_PER_COMBINATION);
        let (loci, mut end) = (genotypes.loci(), 0);
        let mut block_plans: Vec<Vec<Range<usize>>> = Vec::new();
        while end < loci.len() {
            let (start, mut combination_count) = (end, loci[end].genotypes.len());
            end += 1;
            // A locus with one genotype counts as two, which bounds the number of terms in a row.
            while let Some(product) =
                loci.get(end).map(|locus| combination_count * locus.genotypes.len().max(2))
                && product <= max_combination_count
            {
                (combination_count, end) = (product, end + 1);
            }
            let has_capacity = |block_plan: &&mut Vec<Range<usize>>| {
                let genotype_count =
                    loci[end - 1].genotypes.end - loci[block_plan[0].start].genotypes.start;
                block_plan.len() < BLOCK_ROWS && genotype_count <= MAX_GENOTYPES
            };
            let block_plan = match block_plans.last_mut().filter(has_capacity) {
                Some(block_plan) => block_plan,
                None => block_plans.push_mut(Vec::new()),
            };
            block_plan.push(start..end);
        }
        block_plans.par_iter().map(|locus_groups| Self::new(genotypes, locus_groups)).collect()
    }

    /// One row scores all the loci of an element of `locus_groups`.
    fn new(genotypes: &Genotypes, locus_groups: &[Range<usize>]) -> Self {
        let (all_loci, loci) = (
            genotypes.loci(),
            LocusRange::new(locus_groups[0].start..locus_groups[locus_groups.len() - 1].end),
        );
        let codes = all_loci[loci.start].genotypes.start..all_loci[loci.end.0 - 1].genotypes.end;
        let mut combinations = Vec::new();
        // `transitions[row][genotype]` is the row that combines `row` with the next locus.
        let mut transitions: Vec<Vec<Option<u16>>> = vec![Vec::new(); codes.len()];
        let mut rows = Vec::with_capacity(genotypes.individual_count() * locus_groups.len());
        for individual in genotypes.iter_individuals() {
            let mut genotype_codes = genotypes.iter_codes_at(individual, loci).zip(&all_loci[loci]);
            for locus_group in locus_groups {
                let (first_code, _) = genotype_codes.next().expect("a locus group is not empty");
                let mut row = (first_code - codes.start) as u16;
                for (code, locus) in genotype_codes.by_ref().take(locus_group.len() - 1) {
                    let (row_count, row_transitions) =
                        (transitions.len(), &mut transitions[usize::from(row)]);
                    row_transitions.resize(locus.genotypes.len(), None);
                    let next_row = *row_transitions[code - locus.genotypes.start]
                        .get_or_insert(row_count as u16);
                    if usize::from(next_row) == row_count {
                        combinations.push([row, (code - codes.start) as u16]);
                        transitions.push(Vec::new());
                    }
                    row = next_row;
                }
                rows.push(row);
            }
        }
        Self { loci, genotypes: codes, combinations, rows_per_individual: locus_groups.len(), rows }
    }

    /// The number of rows in the block's table.
    pub fn row_count(&self) -> usize {
        self.genotypes.len() + self.combinations.len()
    }

    #[inline]
    pub fn get_rows(&self, individual: IndividualIndex) -> &[u16] {
        &self.rows[individual.0 * self.rows_per_individual..][..self.rows_per_individual]
    }
}

//! Log-likelihoods of fish in collections, and their z-scores (Moran and Anderson 2019).

use rayon::prelude::*;

use super::alleles::AlleleMap;
use super::reference::Reference;
use crate::genotypes::Genotypes;
use crate::index::IndividualIndex;
use crate::likelihood::{
    BLOCK_ROWS, Counts, GenotypeEntries, STRIP_COLUMNS, Table, tabulate_ln_predictives,
};
use crate::memory::count_bytes;

/// The number of fish scored on one block of loci and one strip of sources while its rows are in
/// cache.
const BATCH_SIZE: usize = 512;

/// Natural logs, with a row for each fish or sampling unit and a column for each collection.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LogLikelihoods {
    column_count: usize,
    values: Vec<f64>,
}

impl LogLikelihoods {
    /// The scores, and the table of every genotype's log probability that they are summed from.
    pub fn estimate_bytes(genotypes: &Genotypes, row_count: usize, column_count: usize) -> f64 {
        count_bytes::<f64>(&[row_count, column_count])
            + count_bytes::<f32>(&[genotypes.dictionary().len(), column_count])
    }

    pub(super) fn new(
        alleles: &AlleleMap,
        sources: &[Counts],
        genotypes: &Genotypes,
        fish: &[IndividualIndex],
    ) -> Self {
        let column_count = sources.len();

        let calls = alleles.list_genotype_entries(genotypes);
        let tables: Vec<_> = sources
            .par_chunks(STRIP_COLUMNS)
            .map(|strip| tabulate_ln_predictives(&calls, strip))
            .collect();
        let mut values = vec![0.0; fish.len() * column_count];
        let batches =
            values.par_chunks_mut(BATCH_SIZE * column_count).zip(fish.par_chunks(BATCH_SIZE));
        batches.for_each(|(values, fish)| {
            for (strip, table) in tables.iter().enumerate() {
                let totals = sum_table_rows(table, genotypes, fish);
                for (row, totals) in
                    values.chunks_mut(column_count).zip(totals.chunks(table.width()))
                {
                    row[strip * STRIP_COLUMNS..]
                        .iter_mut()
                        .zip(totals)
                        .for_each(|(cell, &sum)| *cell = sum);
                }
            }
        });
        Self { column_count, values }
    }

    pub fn column_count(&self) -> usize {
        self.column_count
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.column_count..][..self.column_count]
    }

    pub fn iter_rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.column_count)
    }

    /// One row per set: the sum of its rows, which is the score of fish with a common origin.
    pub fn sum_rows(&self, sets: &[Vec<usize>]) -> Self {
        let mut values = vec![0.0; sets.len() * self.column_count];
        for (sums, set) in values.chunks_exact_mut(self.column_count).zip(sets) {
            set.iter().for_each(|&row| self.add_row(row, sums));
        }
        Self { column_count: self.column_count, values }
    }

    pub(super) fn add_row(&self, row: usize, sums: &mut [f64]) {
        sums.iter_mut().zip(self.row(row)).for_each(|(sum, value)| *sum += value);
    }
}

/// A row of totals for each fish.
#[inline(never)]
fn sum_table_rows(table: &Table, genotypes: &Genotypes, fish: &[IndividualIndex]) -> Vec<f64> {
    let mut totals = vec![0.0; fish.len() * table.width()];
    for loci in genotypes.locus_range().iter_chunks(BLOCK_ROWS) {
        for (totals, &fish) in totals.chunks_exact_mut(table.width()).zip(fish) {
            table.add_block(genotypes.get_table_rows(fish, loci, 0), totals);
        }
    }
    totals
}

/// Scores fish against a baseline whose frequencies are fixed.
pub(crate) struct Scorer<'a> {
    pub(super) reference: &'a Reference<'a>,
    pub(super) alleles: AlleleMap,
    pub(super) counts: Vec<Counts>,
    member_scores: Vec<MemberScores>,
}

/// The leave-one-out scores of a collection's members in that collection.
struct MemberScores {
    /// The log probability of each genotype that occurs in the collection.
    ln_probabilities: Vec<f64>,
    /// The mean and variance of `ln_probabilities` over the members, at each locus.
    moments: Vec<[f64; 2]>,
}

impl<'a> Scorer<'a> {
    /// Per collection: the counts, a log probability for each genotype, and two moments a locus.
    pub fn estimate_bytes(reference: &Reference) -> f64 {
        let genotypes = reference.genotypes;
        let value_count =
            genotypes.allele_count() + genotypes.dictionary().len() + 3 * genotypes.locus_count();
        count_bytes::<f64>(&[value_count, reference.collections.len()])
    }

    /// The size of a scorer and of the result of [`Self::score_leave_one_out`].
    pub fn estimate_leave_one_out_bytes(reference: &Reference) -> f64 {
        let Reference { genotypes, collections, .. } = reference;
        Self::estimate_bytes(reference)
            + LogLikelihoods::estimate_bytes(
                genotypes,
                genotypes.individual_count(),
                collections.len(),
            )
    }

    /// A scorer for the baseline's individuals.
    pub fn new(reference: &'a Reference<'a>) -> Self {
        Self::for_mixture(reference, reference.genotypes, &[])
    }

    /// A scorer for `fish` of `catch`, whose alleles are counted in addition to the baseline's.
    pub fn for_mixture(
        reference: &'a Reference<'a>,
        catch: &Genotypes,
        fish: &[IndividualIndex],
    ) -> Self {
        let alleles = AlleleMap::new(reference, catch, fish);
        let calls = alleles.list_genotype_entries(reference.genotypes);
        let (counts, member_scores) = (reference.collections.par_iter())
            .map(|collection| {
                let counts = alleles.compute_posterior_counts(collection);
                let member_scores = MemberScores::new(
                    reference.genotypes,
                    &calls,
                    &collection.genotype_counts,
                    &counts,
                );
                (counts, member_scores)
            })
            .unzip();
        Self { reference, alleles, counts, member_scores }
    }

    /// One row per individual of `fish`, which must have been passed to [`Self::for_mixture`].
    pub fn score_individuals(&self, catch: &Genotypes, fish: &[IndividualIndex]) -> LogLikelihoods {
        LogLikelihoods::new(&self.alleles, &self.counts, catch, fish)
    }

    /// One row per individual of the baseline's matrix, each left out of its labelled collection.
    pub fn score_leave_one_out(&self) -> LogLikelihoods {
        let genotypes = self.reference.genotypes;
        let mut scores = self.score_individuals(genotypes, &genotypes.list_individuals());
        for (column, collection) in self.reference.collections.iter().enumerate() {
            for &fish in &collection.members {
                scores.values[fish.0 * scores.column_count + column] =
                    self.score_member(fish, column);
            }
        }
        scores
    }

    fn score_member(&self, fish: IndividualIndex, collection: usize) -> f64 {
        let codes = self.reference.genotypes.iter_codes(fish);
        codes.map(|code| self.member_scores[collection].ln_probabilities[code]).sum()
    }

    /// `log_likelihood` standardised by the mean and variance of the members of `collection`, at
    /// the loci typed in `fish`. `None` if that variance is zero.
    /// Departure from rubias: haploid loci count in the moments, as they do in the likelihood.
    pub fn compute_z_score(
        &self,
        (genotypes, fish): (&Genotypes, IndividualIndex),
        collection: usize,
        log_likelihood: f64,
    ) -> Option<f64> {
        let [mean, variance] = (genotypes
            .iter_genotypes(fish)
            .zip(&self.member_scores[collection].moments))
        .filter(|((locus, genotype), _)| !genotype.get_complete_copies(locus.ploidy).is_empty())
        .fold([0.0; 2], |sums, (_, moments)| [sums[0] + moments[0], sums[1] + moments[1]]);
        (variance > 1e-12).then(|| (log_likelihood - mean) / variance.sqrt())
    }

    /// The leave-one-out z-scores of at most `max_count` members of `collection`.
    pub(super) fn compute_member_z_scores(&self, collection: usize, max_count: usize) -> Vec<f64> {
        let Reference { genotypes, collections, .. } = self.reference;
        let members = &collections[collection].members;
        (members.iter().step_by(members.len().div_ceil(max_count)))
            .filter_map(|&fish| {
                self.compute_z_score(
                    (genotypes, fish),
                    collection,
                    self.score_member(fish, collection),
                )
            })
            .collect()
    }
}

impl MemberScores {
    fn new(
        genotypes: &Genotypes,
        calls: &[Option<GenotypeEntries>],
        genotype_counts: &[u32],
        counts: &[f64],
    ) -> Self {
        let get_observed = |code: usize| calls[code].filter(|_| genotype_counts[code] > 0);
        let ln_probabilities = Vec::from_fn(calls.len(), |code| {
            get_observed(code).map_or(0.0, |entries| entries.compute_predictive(counts, true).ln())
        });
        let moments = genotypes.loci().iter().map(|locus| {
            let values = (locus.genotypes.clone().filter(|&code| get_observed(code).is_some()))
                .map(|code| (f64::from(genotype_counts[code]), ln_probabilities[code]));
            let typed_count: f64 = values.clone().map(|(count, _)| count).sum();
            let mean =
                values.clone().map(|(count, ln)| count * ln).sum::<f64>() / typed_count.max(1.0);
            let sum_of_squares: f64 = values.map(|(count, ln)| count * (ln - mean).powi(2)).sum();
            [mean, sum_of_squares / (typed_count - 1.0).max(1.0)]
        });
        Self { moments: moments.collect(), ln_probabilities }
    }
}

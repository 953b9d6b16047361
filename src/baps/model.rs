//! The marginal likelihood of Corander et al. (2006), eq. 3, as tables of logarithms.
//!
//! Every factor of eq. 3 is a ratio of gamma functions of some prior weight plus a count. An
//! *entry* of the [`CountLayout`] is one such count: an allele's copies (prior 1/A) or a locus's
//! total (prior 1). A cluster holds each entry as an *offset* into the tables, so that reading
//! ln(prior + count) or its gamma function is one look-up.

use std::collections::BTreeMap;

use crate::genotypes::{Genotypes, Ploidy};
use crate::index::IndividualIndex;
use crate::likelihood::CountLayout;

/// Padding before count 0, so that subtracting two copies from any count stays in the same table.
const TABLE_PADDING: usize = 2;

pub(crate) struct Model<'a> {
    pub genotypes: &'a Genotypes,
    /// The members of each sampling unit.
    pub units: Vec<Vec<IndividualIndex>>,
    /// The number of baseline stocks. The first slots are reserved for them.
    pub stock_count: usize,
    pub(super) layout: CountLayout,
    /// The number of alleles observed at each locus, in baseline and catch together.
    pub(super) observed_allele_counts: Vec<usize>,
    /// ln(prior + count), by offset.
    pub(super) ln: Vec<f64>,
    /// ln Γ(prior + count) − ln Γ(prior), by offset.
    pub(super) ln_gamma: Vec<f64>,
    /// Offsets with no catch: those of each stock, then those of a new cluster.
    prior_offsets: Vec<Vec<u32>>,
    /// The two table rows that score each genotype of the dictionary; see [`get_row_index`].
    rows: Vec<[u32; 2]>,
    /// The counts of each unit of more than one individual.
    pub(super) unit_counts: Vec<Option<SparseCounts>>,
}

/// The nonzero counts of a set of individuals, as (entry, count) pairs.
#[derive(Debug, Clone, Default)]
pub(super) struct SparseCounts {
    alleles: Vec<(u32, u32)>,
    totals: Vec<(u32, u32)>,
}

/// The row for an entry's first added copy (`copy` = 0) or its second (1).
pub(super) fn get_row_index(entry: usize, copy: usize) -> usize {
    2 * entry + copy
}

impl<'a> Model<'a> {
    /// `baseline` has the allele counts of each stock, and may be empty.
    pub fn new(
        genotypes: &'a Genotypes,
        units: Vec<Vec<IndividualIndex>>,
        baseline: &[Vec<u32>],
    ) -> Self {
        let catch_counts = genotypes.count_alleles(units.iter().flatten().copied());
        let get_max_count = |allele: usize| {
            catch_counts[allele] as usize
                + baseline.iter().map(|stock| stock[allele] as usize).max().unwrap_or(0)
        };
        let observed_allele_counts: Vec<usize> = (genotypes.loci().iter())
            .map(|locus| {
                locus.alleles.clone().filter(|&allele| get_max_count(allele) > 0).count().max(1)
            })
            .collect();

        // One table for each prior weight 1/A, as long as the largest count that can use it.
        let mut lengths = BTreeMap::new();
        for (locus, &allele_count) in genotypes.loci().iter().zip(&observed_allele_counts) {
            let counts = locus.alleles.clone().map(get_max_count);
            for (denominator, count) in
                [(1, counts.clone().sum()), (allele_count, counts.max().unwrap_or(0))]
            {
                let length = lengths.entry(denominator).or_insert(0);
                *length = (count + 2).max(*length);
            }
        }
        // The tables start with zeros, for the sentinel entry of an absent allele.
        let (mut ln, mut ln_gamma) = (vec![0.0; 2 * TABLE_PADDING], vec![0.0; 2 * TABLE_PADDING]);
        let mut table_starts = BTreeMap::new();
        for (allele_count, length) in lengths {
            ln.extend([0.0; TABLE_PADDING]);
            ln_gamma.extend([0.0; TABLE_PADDING]);
            table_starts.insert(allele_count, ln.len() as u32);
            let weights = (0..length).map(|count| count as f64 + 1.0 / allele_count as f64);
            ln.extend(weights.clone().map(f64::ln));
            let prior = statrs::function::gamma::ln_gamma(1.0 / allele_count as f64);
            ln_gamma
                .extend(weights.map(|weight| statrs::function::gamma::ln_gamma(weight) - prior));
        }

        let to_offsets = |counts: &Vec<u32>| {
            let loci = genotypes.loci().iter().map(|locus| &counts[locus.alleles.clone()]);
            let alleles =
                (loci.clone().zip(&observed_allele_counts)).flat_map(|(counts, allele_count)| {
                    counts.iter().map(|count| table_starts[allele_count] + count)
                });
            let totals = loci.map(|counts| table_starts[&1] + counts.iter().sum::<u32>());
            alleles.chain(totals).chain([TABLE_PADDING as u32]).collect()
        };
        let prior_offsets =
            baseline.iter().chain([&vec![0; genotypes.allele_count()]]).map(to_offsets).collect();
        let layout = genotypes.create_count_layout();
        let mut model = Self {
            genotypes,
            stock_count: baseline.len(),
            rows: build_genotype_rows(genotypes, &layout),
            layout,
            unit_counts: Vec::new(),
            units,
            observed_allele_counts,
            ln,
            ln_gamma,
            prior_offsets,
        };
        let count_unit =
            |unit: usize| (model.units[unit].len() > 1).then(|| model.count_units(&[unit]));
        model.unit_counts = (0..model.units.len()).map(count_unit).collect();
        model
    }

    /// The offsets of `slot` with no catch.
    pub(super) fn get_prior_offsets(&self, slot: usize) -> &[u32] {
        &self.prior_offsets[slot.min(self.stock_count)]
    }

    pub(super) fn entry_count(&self) -> usize {
        self.prior_offsets[0].len()
    }

    /// The rows that score one individual, two per locus.
    #[inline]
    pub(super) fn write_rows(&self, individual: IndividualIndex, rows: &mut [u32]) {
        for (pair, code) in
            rows.as_chunks_mut().0.iter_mut().zip(self.genotypes.iter_codes(individual))
        {
            *pair = self.rows[code];
        }
    }

    pub(super) fn count_units(&self, units: &[usize]) -> SparseCounts {
        let members = units.iter().flat_map(|&unit| self.units[unit].iter().copied());
        let counts = self.genotypes.count_alleles(members);
        let loci = self.genotypes.loci().iter();
        let totals = loci.map(|locus| counts[locus.alleles.clone()].iter().sum());
        SparseCounts::new(counts.iter().copied(), totals)
    }

    /// The catch counts of `slot`: `offsets` minus its prior offsets.
    pub(super) fn count_slot(&self, slot: usize, offsets: &[u32]) -> SparseCounts {
        let counts = offsets
            .iter()
            .zip(self.get_prior_offsets(slot))
            .map(|(current, prior)| current - prior);
        let allele_count = self.layout.allele_count();
        SparseCounts::new(counts.clone().take(allele_count), counts.skip(allele_count))
    }

    /// The change in score if `counts` are added to a cluster with these `offsets`.
    pub(super) fn compute_ln_insertion(&self, counts: &SparseCounts, offsets: &[u32]) -> f64 {
        counts.sum_terms(|entry, copies| self.compute_ln_rising(offsets[entry], copies))
    }

    /// The contribution of `counts` to the score of a cluster whose `offsets` include them.
    pub(super) fn compute_ln_contribution(&self, counts: &SparseCounts, offsets: &[u32]) -> f64 {
        counts.sum_terms(|entry, copies| self.compute_ln_rising(offsets[entry] - copies, copies))
    }

    #[inline]
    fn compute_ln_rising(&self, offset: u32, copies: u32) -> f64 {
        self.ln_gamma[(offset + copies) as usize] - self.ln_gamma[offset as usize]
    }

    /// Eq. 3 in natural logs, recomputed from `unit_slots`.
    pub fn compute_score(&self, unit_slots: &[usize]) -> f64 {
        let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        unit_slots
            .iter()
            .enumerate()
            .for_each(|(unit, &slot)| members.entry(slot).or_default().push(unit));
        members
            .iter()
            .map(|(&slot, units)| {
                self.compute_ln_insertion(&self.count_units(units), self.get_prior_offsets(slot))
            })
            .sum()
    }
}

impl SparseCounts {
    fn new(alleles: impl ExactSizeIterator<Item = u32>, totals: impl Iterator<Item = u32>) -> Self {
        let first_total_entry = alleles.len() as u32;
        Self {
            alleles: (0..).zip(alleles).filter(|&(_, copies)| copies > 0).collect(),
            totals: (first_total_entry..).zip(totals).filter(|&(_, copies)| copies > 0).collect(),
        }
    }

    /// Alleles are the numerators of eq. 3, and totals its denominators.
    #[inline]
    pub(super) fn sum_terms(&self, mut compute_term: impl FnMut(usize, u32) -> f64) -> f64 {
        let mut sum_entries = |terms: &[(u32, u32)]| -> f64 {
            terms.iter().map(|&(entry, copies)| compute_term(entry as usize, copies)).sum()
        };
        sum_entries(&self.alleles) - sum_entries(&self.totals)
    }
}

/// Adding a diploid a/b multiplies the likelihood by w_a (w_b + [a = b]) / (W (W + 1)). A cluster
/// stores the denominators of all loci as one product, so a missing copy's row cancels its factor
/// of that product.
fn build_genotype_rows(genotypes: &Genotypes, layout: &CountLayout) -> Vec<[u32; 2]> {
    let zero_row = get_row_index(layout.entry_count(), 0);
    let mut rows = Vec::with_capacity(genotypes.dictionary().len());
    for (locus, (_, total)) in genotypes.loci().iter().zip(layout.iter_loci()) {
        let missing_second_row =
            if locus.ploidy == Ploidy::Diploid { get_row_index(total, 1) } else { zero_row };
        rows.extend(genotypes.dictionary()[locus.genotypes.clone()].iter().map(|genotype| {
            match *genotype.copies() {
                [a, b] => {
                    [get_row_index(a as usize, 0), get_row_index(b as usize, usize::from(a == b))]
                }
                [a] => [get_row_index(a as usize, 0), missing_second_row],
                _ => [get_row_index(total, 0), missing_second_row],
            }
            .map(|row| row as u32)
        }));
    }
    rows
}

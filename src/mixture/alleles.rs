//! The alleles that one analysis counts, and their entries in its count vectors.

use super::reference::{Collection, Reference};
use crate::genotypes::{Genotypes, Locus};
use crate::index::IndividualIndex;
use crate::likelihood::{CountLayout, Counts, GenotypeEntries};

/// The alleles observed in a baseline or in one mixture. Monomorphic loci are uninformative, and
/// are excluded.
pub(crate) struct AlleleMap {
    /// The entry of each allele of the study.
    entries: Vec<Option<u32>>,
    /// The entry of each locus's total.
    totals: Vec<Option<u32>>,
    /// Covers the retained loci.
    pub layout: CountLayout,
}

impl AlleleMap {
    pub fn new(reference: &Reference, genotypes: &Genotypes, fish: &[IndividualIndex]) -> Self {
        let mut is_observed = vec![false; genotypes.allele_count()];
        for collection in &reference.collections {
            is_observed
                .iter_mut()
                .zip(&collection.allele_counts)
                .for_each(|(is_observed, &count)| *is_observed |= count > 0);
        }
        for (locus, genotype) in fish.iter().flat_map(|&fish| genotypes.iter_genotypes(fish)) {
            genotype
                .get_complete_copies(locus.ploidy)
                .iter()
                .for_each(|&allele| is_observed[allele as usize] = true);
        }
        let (mut entries, mut allele_counts, mut next_entry) =
            (vec![None; is_observed.len()], Vec::new(), 0);
        let mut register_locus = |locus: &Locus| {
            let alleles = locus.alleles.clone().filter(|&allele| is_observed[allele]);
            alleles.clone().nth(1)?;
            let first_entry = next_entry;
            for allele in alleles {
                entries[allele] = Some(next_entry as u32);
                next_entry += 1;
            }
            allele_counts.push(next_entry - first_entry);
            Some(allele_counts.len() - 1)
        };
        let locus_indexes = Vec::from_iter(genotypes.loci().iter().map(&mut register_locus));
        let totals = locus_indexes
            .iter()
            .map(|index| index.map(|locus| (next_entry + locus) as u32))
            .collect();
        Self { entries, totals, layout: CountLayout::new(allele_counts) }
    }

    /// The count entries of each genotype of the dictionary. `None` for an excluded genotype.
    pub fn list_genotype_entries(&self, genotypes: &Genotypes) -> Vec<Option<GenotypeEntries>> {
        let get_entries = |locus: &Locus, total: Option<u32>, code: usize| {
            let copies = genotypes.dictionary()[code].get_complete_copies(locus.ploidy);
            let second = match copies.get(1) {
                Some(&allele) => Some(self.entries[allele as usize]?),
                None => None,
            };
            Some(GenotypeEntries {
                first: self.entries[*copies.first()? as usize]?,
                second,
                total: total?,
            })
        };
        (genotypes.loci().iter().zip(&self.totals))
            .flat_map(|(locus, &total)| {
                locus.genotypes.clone().map(move |code| get_entries(locus, total, code))
            })
            .collect()
    }

    /// A collection's allele counts, plus 1/A for each of a locus's A alleles (Rannala and Mountain
    /// 1997).
    pub fn compute_posterior_counts(&self, collection: &Collection) -> Counts {
        let mut counts = vec![0.0; self.layout.entry_count()];
        for (entry, &copies) in self.entries.iter().zip(&collection.allele_counts) {
            if let Some(entry) = entry {
                counts[*entry as usize] = copies.into();
            }
        }
        self.layout.add_uniform_prior(&mut counts);
        counts
    }
}

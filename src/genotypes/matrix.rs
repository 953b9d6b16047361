//! The dictionary-coded genotype matrix.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::{EngineError, Result, check_range};
use crate::index::{IndividualIndex, LocusIndex, LocusRange};
use crate::likelihood::{CountLayout, RowIndexes};
use crate::memory::{MemoryBudget, ResidentMemory, count_bytes};

/// In input, a gene copy that was not called, or the second copy of a haploid.
pub const NO_ALLELE: u16 = u16::MAX;

/// Haploid also serves dominant bands and categorical traits: one state per individual.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ploidy {
    Haploid = 1,
    Diploid = 2,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Locus {
    pub ploidy: Ploidy,
    /// Its allele indexes. They are unique across loci, so one flat array can hold all counts.
    pub alleles: Range<usize>,
    /// Its range of [`Genotypes::dictionary`].
    pub genotypes: Range<usize>,
}

/// The called gene copies at one locus: none, one or two alleles, the lower first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Genotype {
    alleles: [u32; 2],
    copy_count: u32,
}

impl Genotype {
    pub fn copies(&self) -> &[u32] {
        &self.alleles[..self.copy_count as usize]
    }

    /// The copies of a fully called genotype; empty for a half call.
    pub fn get_complete_copies(&self, ploidy: Ploidy) -> &[u32] {
        if self.copy_count == ploidy as u32 { self.copies() } else { &[] }
    }
}

/// A matrix of individuals by loci. A cell indexes its locus's dictionary of genotypes, so that a
/// kernel can tabulate each distinct genotype once and score an individual with one row per locus.
#[derive(Debug, Clone)]
pub struct Genotypes {
    individual_count: usize,
    /// The row stride of `calls`: the number of loci once all are pushed.
    locus_capacity: usize,
    loci: Vec<Locus>,
    first_codes: Vec<u32>,
    dictionary: Vec<Genotype>,
    calls: Vec<u16>,
    resident: ResidentMemory,
}

impl Genotypes {
    /// An empty matrix, to be filled by `locus_count` calls of [`Self::push_locus`].
    pub fn new(individual_count: usize, locus_count: usize) -> Result<Self> {
        let bytes = count_bytes::<u16>(&[individual_count, locus_count])
            + count_bytes::<(Locus, u32)>(&[locus_count]);
        MemoryBudget::snapshot().check_available(bytes, "Use fewer loci or individuals.")?;
        Ok(Self {
            individual_count,
            locus_capacity: locus_count,
            loci: Vec::with_capacity(locus_count),
            first_codes: Vec::with_capacity(locus_count),
            dictionary: Vec::new(),
            calls: vec![0; individual_count * locus_count],
            resident: ResidentMemory::new(bytes),
        })
    }

    /// Adds a locus from its distinct genotypes and each individual's index into them.
    pub fn push_locus(
        &mut self,
        ploidy: Ploidy,
        allele_count: usize,
        genotypes: &[[u16; 2]],
        calls: &[u16],
    ) -> Result<()> {
        let locus = self.loci.len();
        let is_valid = |pair: &[u16; 2]| {
            pair.iter().all(|&allele| allele == NO_ALLELE || usize::from(allele) < allele_count)
                && (ploidy == Ploidy::Diploid || pair.contains(&NO_ALLELE))
        };
        if locus == self.locus_capacity
            || calls.len() != self.individual_count
            || !genotypes.iter().all(is_valid)
            || calls.iter().max().is_some_and(|&call| usize::from(call) >= genotypes.len())
        {
            return Err(EngineError::input(
                format!("Locus {} does not fit the genotype matrix.", locus + 1),
                "Give one call per individual, using only the locus's own alleles.",
            ));
        }
        let (first_allele, first_code) = (self.allele_count(), self.dictionary.len());
        self.dictionary.extend(genotypes.iter().map(|&[a, b]| Genotype {
            alleles: [a.min(b), a.max(b)].map(|allele| first_allele as u32 + u32::from(allele)),
            copy_count: u32::from(a != NO_ALLELE) + u32::from(b != NO_ALLELE),
        }));
        for (row, &call) in self.calls.chunks_exact_mut(self.locus_capacity).zip(calls) {
            row[locus] = call;
        }
        self.resident.add_bytes(count_bytes::<Genotype>(&[genotypes.len()]));
        self.first_codes.push(first_code as u32);
        self.loci.push(Locus {
            ploidy,
            alleles: first_allele..first_allele + allele_count,
            genotypes: first_code..self.dictionary.len(),
        });
        Ok(())
    }

    /// Adds a locus from each individual's pair of alleles.
    pub fn push_pairs(
        &mut self,
        ploidy: Ploidy,
        allele_count: usize,
        pairs: &[[u16; 2]],
    ) -> Result<()> {
        let mut genotypes = vec![[NO_ALLELE; 2]];
        let mut indexes = BTreeMap::from([(genotypes[0], 0)]);
        let calls: Vec<u16> = (pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]))
            .map(|pair| {
                *indexes.entry(pair).or_insert_with(|| {
                    genotypes.push(pair);
                    (genotypes.len() - 1) as u16
                })
            })
            .collect();
        check_range("A locus's number of genotypes", genotypes.len(), 1..=1 << 16)?;
        self.push_locus(ploidy, allele_count, &genotypes, &calls)
    }

    pub fn individual_count(&self) -> usize {
        self.individual_count
    }

    pub fn iter_individuals(
        &self,
    ) -> impl ExactSizeIterator<Item = IndividualIndex> + Clone + use<> {
        (0..self.individual_count).map(IndividualIndex)
    }

    pub fn list_individuals(&self) -> Vec<IndividualIndex> {
        IndividualIndex::list_all(self.individual_count)
    }

    /// The individuals for which [`Self::is_typed`] holds.
    pub fn list_typed_individuals(&self) -> Vec<IndividualIndex> {
        self.iter_individuals().filter(|&individual| self.is_typed(individual)).collect()
    }

    #[inline]
    pub fn locus_range(&self) -> LocusRange {
        LocusRange::new(0..self.loci.len())
    }

    pub fn locus_count(&self) -> usize {
        self.loci.len()
    }

    pub fn loci(&self) -> &[Locus] {
        &self.loci
    }

    /// The number of alleles over all loci.
    pub fn allele_count(&self) -> usize {
        self.loci.last().map_or(0, |locus| locus.alleles.end)
    }

    /// The layout whose allele entries are the indexes of [`Locus::alleles`].
    pub(crate) fn create_count_layout(&self) -> CountLayout {
        CountLayout::new(self.loci.iter().map(|locus| locus.alleles.len()))
    }

    pub fn dictionary(&self) -> &[Genotype] {
        &self.dictionary
    }

    /// An individual's index into the dictionary at one locus.
    #[inline]
    pub(crate) fn get_code(&self, individual: IndividualIndex, locus: LocusIndex) -> usize {
        self.first_codes[locus] as usize
            + usize::from(self.calls[individual.0 * self.locus_capacity + locus.0])
    }

    /// An individual's indexes into the dictionary, at a range of loci.
    #[inline]
    pub(crate) fn iter_codes_at(
        &self,
        individual: IndividualIndex,
        loci: LocusRange,
    ) -> impl ExactSizeIterator<Item = usize> + Clone {
        let calls = &self.calls[individual.0 * self.locus_capacity..][loci];
        let first_codes = &self.first_codes[loci.to_range()];
        calls.iter().zip(first_codes).map(|(&call, &first)| first as usize + usize::from(call))
    }

    /// [`Self::iter_codes_at`] as row indexes into a table whose row 0 is dictionary entry `origin`.
    #[inline]
    pub(crate) fn get_table_rows(
        &self,
        individual: IndividualIndex,
        loci: LocusRange,
        origin: usize,
    ) -> impl RowIndexes {
        let calls = &self.calls[individual.0 * self.locus_capacity..][loci];
        CodeRows { calls, first_codes: &self.first_codes[loci.to_range()], origin }
    }

    #[inline]
    pub(crate) fn iter_codes(
        &self,
        individual: IndividualIndex,
    ) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.iter_codes_at(individual, self.locus_range())
    }

    /// An individual's genotype at each locus.
    #[inline]
    pub fn iter_genotypes(
        &self,
        individual: IndividualIndex,
    ) -> impl Iterator<Item = (&Locus, &Genotype)> + Clone {
        self.loci.iter().zip(self.iter_codes(individual).map(|code| &self.dictionary[code]))
    }

    /// Whether the individual has a fully called genotype at any locus.
    pub fn is_typed(&self, individual: IndividualIndex) -> bool {
        self.iter_genotypes(individual)
            .any(|(locus, genotype)| !genotype.get_complete_copies(locus.ploidy).is_empty())
    }

    /// Copies of each allele among `individuals`, half calls included.
    pub fn count_alleles(
        &self,
        individuals: impl IntoIterator<Item = IndividualIndex>,
    ) -> Vec<u32> {
        let mut counts = vec![0; self.allele_count()];
        for (_, genotype) in
            individuals.into_iter().flat_map(|individual| self.iter_genotypes(individual))
        {
            for &allele in genotype.copies() {
                counts[allele as usize] += 1;
            }
        }
        counts
    }

    pub(super) fn is_complete(&self) -> bool {
        self.loci.len() == self.locus_capacity
    }
}

#[derive(Clone, Copy)]
struct CodeRows<'a> {
    calls: &'a [u16],
    first_codes: &'a [u32],
    origin: usize,
}

impl RowIndexes for CodeRows<'_> {
    #[inline(always)]
    fn split_into_quads(self) -> (impl Iterator<Item = [usize; 4]>, impl Iterator<Item = usize>) {
        let (calls, first_codes) = (self.calls.as_chunks::<4>(), self.first_codes.as_chunks::<4>());
        let row = move |call: u16, first: u32| first as usize + usize::from(call) - self.origin;
        let quads = calls.0.iter().zip(first_codes.0);
        (
            quads.map(move |(calls, first_codes)| {
                std::array::from_fn(|lane| row(calls[lane], first_codes[lane]))
            }),
            calls.1.iter().zip(first_codes.1).map(move |(&call, &first)| row(call, first)),
        )
    }
}

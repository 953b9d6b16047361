//! A sample laid out for FLOCK's inner loops.

use super::Withdrawal;
use super::block::Block;
use crate::genotypes::Genotypes;
use crate::index::IndividualIndex;
use crate::memory::count_bytes;

/// Read-only data shared by all runs on a sample.
pub(crate) struct FlockSample<'a> {
    pub genotypes: &'a Genotypes,
    pub withdrawal: Withdrawal,
    /// The individuals to cluster. One with no genotype would keep its random initial cluster, and
    /// no two runs would end in the same partition.
    pub typed_individuals: Vec<IndividualIndex>,
    pub blocks: Vec<Block>,
    /// The two alleles of each genotype. The index `allele_count` is a sentinel for an absent
    /// copy, as in a haploid or a half call, so that loops are branch-free.
    pub allele_pairs: Vec<[u32; 2]>,
    /// log10 of every possible count of gene copies.
    pub log10_table: Vec<f64>,
    /// log10 of each allele's frequency in the pooled sample.
    pub pooled_log_frequencies: Vec<f64>,
}

impl<'a> FlockSample<'a> {
    /// The blocks have at most one row index per genotype.
    pub fn estimate_bytes(genotypes: &Genotypes) -> f64 {
        count_bytes::<u16>(&[genotypes.individual_count(), genotypes.locus_count()])
            + count_bytes::<[u32; 2]>(&[genotypes.dictionary().len()])
    }

    pub fn new(genotypes: &'a Genotypes, withdrawal: Withdrawal) -> Self {
        let (individual_count, sentinel_allele) =
            (genotypes.individual_count(), genotypes.allele_count() as u32);
        let mut carrier_counts = vec![0u32; genotypes.dictionary().len()];
        genotypes
            .iter_individuals()
            .flat_map(|i| genotypes.iter_codes(i))
            .for_each(|code| carrier_counts[code] += 1);
        let (mut allele_pairs, mut pooled_log_frequencies) =
            (Vec::new(), vec![0.0; genotypes.allele_count()]);
        for locus in genotypes.loci() {
            for code in locus.genotypes.clone() {
                let alleles = genotypes.dictionary()[code].get_complete_copies(locus.ploidy);
                allele_pairs
                    .push([0, 1].map(|copy| *alleles.get(copy).unwrap_or(&sentinel_allele)));
                alleles.iter().for_each(|&allele| {
                    pooled_log_frequencies[allele as usize] += f64::from(carrier_counts[code])
                });
            }
            let counts = &mut pooled_log_frequencies[locus.alleles.clone()];
            let copy_count = counts.iter().sum::<f64>().max(1.0);
            counts.iter_mut().for_each(|count| *count = (count.max(1.0) / copy_count).log10());
        }
        Self {
            typed_individuals: genotypes.list_typed_individuals(),
            log10_table: (0..2 * individual_count + 2)
                .map(|count| (count as f64).log10())
                .collect(),
            genotypes,
            withdrawal,
            blocks: Block::build_all(genotypes),
            allele_pairs,
            pooled_log_frequencies,
        }
    }

    /// Whether a genotype of [`Self::allele_pairs`] has two different alleles.
    #[inline]
    pub fn is_heterozygote(&self, [a, b]: [u32; 2]) -> bool {
        a != b && (b as usize) < self.pooled_log_frequencies.len()
    }
}

//! Bounds the probability that two distinct individuals have closely matching genotypes by chance.

use rayon::prelude::*;

use super::counts::{BlockCounts, compute_proportion, split_into_blocks, sum_by_individual};
use crate::error::Result;
use crate::genotypes::{Genotypes, Ploidy, Sample};
use crate::index::IndividualIndex;
use crate::progress::Progress;

/// A match is improbable if the expected number of matches at least as close, among all pairs
/// compared, is below this value.
const MAX_EXPECTED_MATCHES: f64 = 0.01;

/// Full siblings, or a parent and its offspring, have about half the mismatch rate of unrelated
/// individuals. With many loci that is highly significant, so a duplicate's rate must also be below
/// this fraction of the expected rate.
const MAX_RELATIVE_MISMATCH_RATE: f64 = 0.25;

pub(super) struct MatchModel<'a> {
    sample: &'a Sample,
    /// Each individual's expected mismatch rate per locus with another member of its collection.
    expected_rates: Vec<f64>,
    collection_sizes: Vec<usize>,
}

impl<'a> MatchModel<'a> {
    /// `pooled_rates` is [`compute_mismatch_rates`] of the pooled sample. It applies to individuals
    /// with no collection.
    pub fn new(
        sample: &'a Sample,
        genotype_ids: &[Option<u16>],
        pooled_rates: &[f32],
        typed_counts: &[usize],
        progress: &Progress,
    ) -> Result<Self> {
        let genotypes = &sample.genotypes;
        let individuals = genotypes.list_individuals();
        let collections = sample.sites.as_ref().map_or_default(|sites| sites.list_members());
        let sum_rates = |members: &[IndividualIndex], rates: &[f32]| -> Vec<f64> {
            let entries = genotypes.loci().iter().zip(rates).flat_map(|(locus, &rate)| {
                genotype_ids[locus.genotypes.clone()].iter().map(move |id| id.map_or(0.0, |_| rate))
            });
            sum_by_individual(genotypes, members, &Vec::from_iter(entries))
        };
        let sum_collection_rates = |members: &Vec<IndividualIndex>| {
            Ok(sum_rates(
                members,
                &compute_mismatch_rates(genotypes, genotype_ids, members, progress)?,
            ))
        };
        let collection_totals: Vec<_> =
            collections.par_iter().map(sum_collection_rates).collect::<Result<_>>()?;
        let mut expected_rates = sum_rates(&individuals, pooled_rates);
        for (&individual, &total) in
            collections.iter().flatten().zip(collection_totals.iter().flatten())
        {
            expected_rates[individual] = total;
        }
        let max_rates = compute_max_mismatch_rates(genotypes, &individuals);
        for ((expected_rate, &typed_count), max_rate) in
            expected_rates.iter_mut().zip(typed_counts).zip(max_rates)
        {
            *expected_rate = (*expected_rate / typed_count.max(1) as f64).min(max_rate);
        }
        let collection_sizes = collections.iter().map(Vec::len).collect();
        Ok(Self { sample, expected_rates, collection_sizes })
    }

    pub fn is_match_improbable(
        &self,
        pair: [IndividualIndex; 2],
        shared_count: usize,
        matching_count: usize,
    ) -> bool {
        let expected_rate = self.expected_rates[pair[0]].min(self.expected_rates[pair[1]]);
        let observed_rate = compute_proportion(shared_count - matching_count, shared_count);
        if observed_rate >= MAX_RELATIVE_MISMATCH_RATE * expected_rate {
            return false;
        }
        let compared_count =
            match pair.map(|individual| self.sample.sites.as_ref()?.index[individual]) {
                [Some(first), Some(second)] if first == second => self.collection_sizes[first],
                _ => self.sample.genotypes.individual_count(),
            } as f64;
        // Hoeffding's bound on a sum of independent trials, which holds for unequal rates per
        // locus.
        let compute_kl_term = |p: f64, q: f64| if p > 0.0 { p * (p / q).ln() } else { 0.0 };
        let ln_probability = -(shared_count as f64)
            * (compute_kl_term(observed_rate, expected_rate)
                + compute_kl_term(1.0 - observed_rate, 1.0 - expected_rate));
        compared_count * (compared_count - 1.0) / 2.0 * ln_probability.exp() < MAX_EXPECTED_MATCHES
    }
}

/// At each locus, the probability that two genotypes drawn from `members` differ. Drawing with
/// replacement underestimates it in a small collection, which is conservative: fewer individuals
/// are removed.
pub(super) fn compute_mismatch_rates(
    genotypes: &Genotypes,
    genotype_ids: &[Option<u16>],
    members: &[IndividualIndex],
    progress: &Progress,
) -> Result<Vec<f32>> {
    let (mut rates, mut genotype_counts) =
        (Vec::with_capacity(genotypes.locus_count()), Vec::new());
    for block in split_into_blocks(genotypes, 1) {
        for counts in BlockCounts::new(genotypes, members, block).iter_loci() {
            genotype_counts.clear();
            genotype_counts.resize(counts.genotypes.len(), 0);
            for (id, &count) in
                genotype_ids[counts.locus.genotypes.clone()].iter().zip(counts.genotypes)
            {
                if let Some(id) = id {
                    genotype_counts[usize::from(*id)] += count as usize;
                }
            }
            let frequencies = genotype_counts
                .iter()
                .map(|&count| compute_proportion(count, counts.typed_count as usize));
            rates.push(frequencies.map(|p| p * (1.0 - p)).sum::<f64>() as f32);
        }
        progress.check_cancelled()?;
    }
    Ok(rates)
}

/// In a randomly mating population of heterozygosity H, the mismatch rate is at most 1 − (1 − H)².
/// H is estimated from each individual, which prevents false duplicates among fish of another
/// species: the panel is nearly monomorphic in them, regardless of their collection's frequencies.
fn compute_max_mismatch_rates(genotypes: &Genotypes, members: &[IndividualIndex]) -> Vec<f64> {
    let count_loci = |is_counted: fn(&[u32]) -> bool| -> Vec<usize> {
        let entries =
            genotypes.dictionary().iter().map(|entry| entry.get_complete_copies(Ploidy::Diploid));
        sum_by_individual(genotypes, members, &Vec::from_iter(entries.map(is_counted)))
    };
    let typed_counts = count_loci(|copies| !copies.is_empty());
    let homozygous_counts = count_loci(|copies| matches!(copies, [a, b] if a == b));
    homozygous_counts
        .iter()
        .zip(typed_counts)
        .map(|(&homozygous_count, typed_count)| {
            1.0 - compute_proportion(homozygous_count, typed_count).powi(2)
        })
        .collect()
}

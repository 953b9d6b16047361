//! Quality control of a sample: call rates, diversity, Hardy-Weinberg tests, differentiation,
//! principal components and duplicates, and the filters based on them.
//!
//! A half-called genotype counts as missing throughout.

mod bit_planes;
mod counts;
mod differentiation;
mod diversity;
mod duplicates;
mod exact_test;
mod filters;
mod hardy_weinberg;
mod match_probability;
mod pca;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod tree;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use differentiation::{Differentiation, compute_differentiation, compute_nei_da};
pub use diversity::Diversity;
pub use duplicates::{
    DuplicatePair, DuplicateSettings, Duplicates, MAX_LISTED_PAIRS, find_duplicates,
};
pub use filters::{FilterReport, Filters, Removal, RemovalReason, apply_filters};
pub use hardy_weinberg::{HardyWeinberg, HardyWeinbergTally, HardyWeinbergTest};
pub use pca::{Pca, PcaAxis, compute_pca};
pub use tree::{PopulationTree, PopulationTreeNode};

use crate::analysis::{Analysis, Context, PartialListener};
use crate::error::{Result, check_range};
use crate::genotypes::Sample;
use crate::progress::Progress;
use counts::{compute_proportion, count_typed_loci, map_loci};
use differentiation::compute_overall_fst;
use hardy_weinberg::test_hardy_weinberg;
use tree::build_neighbour_joining_tree;

/// With more populations, a pairwise table is too large to read or to draw.
const MAX_PAIRWISE_POPULATION_COUNT: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SummarySettings {
    /// The number of individuals to which allelic richness is rarefied. The default is half the
    /// size of the smallest population with at least ten individuals.
    pub rarefy_to: Option<usize>,
    /// The false discovery rate of the Hardy-Weinberg tests.
    pub false_discovery_rate: f64,
}

impl Default for SummarySettings {
    fn default() -> Self {
        Self { rarefy_to: None, false_discovery_rate: 0.05 }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The proportion of all genotypes that are fully called.
    pub call_rate: f64,
    /// The proportion of loci fully called in each individual.
    pub individual_call_rates: Vec<f64>,
    pub loci: Vec<LocusSummary>,
    /// The sample's sites, in order. If it has none, all individuals are one population.
    pub populations: Vec<PopulationSummary>,
    /// The number of individuals to which allelic richness was rarefied.
    pub rarefied_to: usize,
    pub hardy_weinberg: HardyWeinberg,
    /// Weir and Cockerham's θ over all populations and loci.
    pub fst: Option<f64>,
    /// Present for 2 to 1,000 populations.
    pub pairwise: Option<PairwiseSummary>,
    pub pca: Pca,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LocusSummary {
    /// The proportion of individuals fully called.
    pub call_rate: f64,
    /// The number of alleles observed in the pooled sample.
    #[serde(rename = "alleles")]
    pub allele_count: usize,
    /// The total frequency of all alleles except the major allele, in the pooled sample.
    pub minor_allele_frequency: f64,
    pub diversity: Diversity,
    pub fst: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PopulationSummary {
    pub name: String,
    pub size: usize,
    /// The proportion of the population's genotypes that are fully called.
    pub call_rate: f64,
    /// The mean number of alleles observed per typed locus.
    pub mean_alleles: Option<f64>,
    pub diversity: Diversity,
}

/// The matrices are those of [`Differentiation`], in the order of the populations.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PairwiseSummary {
    pub fst: Vec<Vec<Option<f64>>>,
    pub da: Vec<Vec<Option<f64>>>,
    /// The neighbour-joining tree of `da`. Its `order` also suits a heat map of either matrix.
    pub tree: PopulationTree,
}

/// `seed` affects only the Hardy-Weinberg tests of loci with more than two alleles.
pub fn compute_summary(
    sample: &Sample,
    settings: &SummarySettings,
    seed: u32,
    progress: &Progress,
) -> Result<Summary> {
    let genotypes = &sample.genotypes;
    let (individual_count, locus_count) = (genotypes.individual_count(), genotypes.locus_count());
    let individuals = genotypes.list_individuals();
    let (names, members) = match &sample.sites {
        Some(sites) if sites.index.iter().any(Option::is_some) => {
            (sites.names.clone(), sites.list_members())
        }
        _ => (vec!["All individuals".into()], vec![individuals.clone()]),
    };
    let rarefied_to = settings.rarefy_to.unwrap_or(diversity::choose_rarefaction_size(&members));
    check_range("The sample size for richness", rarefied_to, 1..=1_000_000)?;

    let hardy_weinberg =
        test_hardy_weinberg(genotypes, &members, settings.false_discovery_rate, seed, progress)?;
    let (locus_sums, population_sums) =
        diversity::accumulate_diversity(genotypes, &members, rarefied_to, progress)?;
    let ((fst, locus_fst), pairwise) = match members.len() {
        2..=MAX_PAIRWISE_POPULATION_COUNT => {
            let differentiation = Differentiation::compute(genotypes, &members, progress)?;
            let tree = build_neighbour_joining_tree(&differentiation.pairwise_da);
            let pairwise = PairwiseSummary {
                fst: differentiation.pairwise_fst,
                da: differentiation.pairwise_da,
                tree,
            };
            ((differentiation.fst, differentiation.locus_fst), Some(pairwise))
        }
        _ => (compute_overall_fst(genotypes, &members, progress)?, None),
    };
    let pooled = map_loci(genotypes, &individuals, progress, |counts| {
        (
            counts.typed_count as usize,
            counts.count_observed_alleles(),
            counts.compute_minor_allele_frequency(),
        )
    })?;
    let build_locus_summary =
        |(index, (typed_count, allele_count, minor_allele_frequency)): (usize, _)| LocusSummary {
            call_rate: compute_proportion(typed_count, individual_count),
            allele_count,
            minor_allele_frequency,
            diversity: locus_sums[index].to_diversity(),
            fst: locus_fst[index],
        };
    let build_population_summary = |(index, name): (usize, _)| PopulationSummary {
        name,
        size: members[index].len(),
        call_rate: population_sums[index].call_rate.to_quotient().unwrap_or(0.0),
        mean_alleles: population_sums[index].allele_count.to_quotient(),
        diversity: population_sums[index].to_diversity(),
    };
    let typed_counts = count_typed_loci(genotypes, &individuals, |_| true);
    Ok(Summary {
        call_rate: compute_proportion(typed_counts.iter().sum(), individual_count * locus_count),
        individual_call_rates: typed_counts
            .iter()
            .map(|&typed_count| compute_proportion(typed_count, locus_count))
            .collect(),
        loci: pooled.into_iter().enumerate().map(build_locus_summary).collect(),
        populations: names.into_iter().enumerate().map(build_population_summary).collect(),
        rarefied_to,
        hardy_weinberg,
        fst,
        pairwise,
        pca: compute_pca(sample, progress)?,
    })
}

impl Analysis for SummarySettings {
    type Output = Summary;

    fn run(&self, context: Context, _: PartialListener<Summary>) -> Result<Summary> {
        compute_summary(context.study.sample(), self, context.seed, context.progress)
    }
}

//! Estimates the number of populations in a sample from the evidence for each number of clusters K,
//! with each individual's membership probabilities and ancestry proportions.

mod ancestry;
mod chain;
mod drift;
mod evidence;
mod hybrids;
mod inbreeding;
mod kinship;
mod labels;
mod linkage;
mod markers;
mod nesting;
mod rare_alleles;
mod result;
mod search;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod tree;
mod verdict;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub(crate) use chain::Chain;
pub(crate) use drift::Pool;
pub use kinship::ClusterKind;
pub(crate) use markers::Markers;
pub use result::{ClusterDescription, ClustersAtK, ClustersResult};
pub use tree::ClusterJoin;
pub use verdict::{ClustersCaveat, ClustersVerdict};

use crate::analysis::{Analysis, Context, PartialListener};
use crate::error::{EngineError, Result, check_range};
use crate::genotypes::{Genotypes, Sample};
use crate::index::LocusIndex;
use crate::likelihood::pad_to_lanes;
use crate::memory::{MemoryBudget, count_bytes};
use crate::progress::Progress;
use crate::random::{Task, create_rng};
use nesting::NestedSearch;
use result::ResultBuilder;
use search::{Fit, LN_ODDS_MARGIN, Search, select_fit};

const MAX_K: usize = 100;
/// The number of samplers allocated at once while one K is fitted, merged and estimated.
const MAX_LIVE_CHAINS: usize = 12;
/// Memberships exist as a fit, a relabelled fit and a result.
const MEMBERSHIP_COPY_COUNT: usize = 3;

/// The search stops after this many consecutive K without a gain.
const MAX_STEPS_WITHOUT_GAIN: usize = 3;

/// The search switches to a recoding that keeps more than this multiple of the current gene copies.
const MIN_RECODING_GAIN: f64 = 1.01;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ClustersSettings {
    /// Fit every K up to this one, even if the evidence stops rising sooner.
    pub min_k: usize,
    /// The highest K to try if the evidence is still rising.
    pub max_k: usize,
    /// Also estimate ancestry proportions at each K.
    pub ancestry: bool,
}

impl Default for ClustersSettings {
    fn default() -> Self {
        Self { min_k: 1, max_k: 40, ancestry: true }
    }
}

/// Calls `on_partial` after each K with a closure that builds the partial result, which has no
/// verdict or ancestry yet, and once more before ancestry is estimated.
pub fn analyse(
    sample: &Sample,
    settings: &ClustersSettings,
    seed: u32,
    progress: &Progress,
    mut on_partial: impl FnMut(&dyn Fn() -> ClustersResult),
) -> Result<ClustersResult> {
    check_range("The highest K", settings.max_k, 2..=MAX_K)?;
    check_range("The K to reach", settings.min_k, 1..=settings.max_k)?;
    let genotypes = &sample.genotypes;
    let typed_individuals = genotypes.list_typed_individuals();
    if typed_individuals.is_empty() {
        return Err(EngineError::input(
            "No individual has a genotype.",
            "Check how missing data are coded.",
        ));
    }
    let budget = MemoryBudget::snapshot();
    let check_memory = |k| {
        budget
            .check_available(estimate_bytes(genotypes, k), "Use fewer loci, or a lower highest K.")
    };
    check_memory(2)?;

    progress.begin_stage("Looking for linked loci", 1);
    let all_loci = LocusIndex::list_all(genotypes.locus_count());
    let polymorphic = Markers::new(genotypes, &typed_individuals, &[], &all_loci);
    let loci = linkage::select_unlinked_loci(&polymorphic, progress)?;
    let linked_locus_count = polymorphic.loci.len() - loci.len();
    drop(polymorphic);
    let recode_markers = |fit: &Fit| {
        let mut markers = Markers::new(genotypes, &typed_individuals, &[], &loci);
        let mut rng = create_rng(seed, Task::ClusterInbreeding { search: 0, k: fit.k });
        inbreeding::drop_repeated_copies(&mut markers, &fit.partition, fit.drift, &mut rng);
        markers
    };

    let mut fits = vec![Fit::new_single_cluster(typed_individuals.len(), typed_individuals.len())];
    let mut markers = recode_markers(&fits[0]);
    let detection_limit = Pool::from_markers(&markers).compute_detection_limit(2);
    let builder = ResultBuilder {
        sample,
        typed_individuals: &typed_individuals,
        loci: &loci,
        linked_locus_count,
        detection_limit,
    };
    loop {
        let pool = Pool::from_markers(&markers);
        let mut search = Search::resume(&pool, fits, (seed, 0), progress)?;
        let mut recoded_markers = None;
        while recoded_markers.is_none()
            && search.can_increase_k(settings.max_k)
            && (search.fits.len() < settings.min_k
                || search.count_steps_without_gain() < MAX_STEPS_WITHOUT_GAIN)
        {
            let k = search.fits.len() + 1;
            check_memory(k)?;
            progress.begin_stage(format!("Weighing K = {k}"), search::STEPS_PER_K);
            search.fit_next_k(|| progress.complete_step())?;
            on_partial(&|| builder.build_partial_result(&search.fits));
            // New clusters explain homozygotes that were attributed to inbreeding, so a new
            // recoding restores their second copies.
            recoded_markers = (select_fit(&search.fits, LN_ODDS_MARGIN) + 1 == k)
                .then(|| recode_markers(&search.fits[k - 1]))
                .filter(|recoded| {
                    recoded.count_all_copies() > MIN_RECODING_GAIN * markers.count_all_copies()
                });
        }
        fits = search.fits;
        let Some(recoded_markers) = recoded_markers else { break };
        markers = recoded_markers;
    }
    drop(markers);

    let nested_search = NestedSearch {
        genotypes,
        typed_individuals: &typed_individuals,
        loci: &loci,
        max_k: settings.max_k,
        seed,
        progress,
    };
    let has_subgroups = nested_search.divide_clusters(&mut fits)?;
    let mut result = builder.build_result(&fits, &has_subgroups, settings.max_k, progress)?;
    if settings.ancestry {
        on_partial(&|| result.clone());
        result.add_ancestry(genotypes, &typed_individuals, settings.min_k, progress)?;
    }
    Ok(result)
}

/// Two recodings of the calls, the live chains, and the memberships at every K up to `k`.
fn estimate_bytes(genotypes: &Genotypes, k: usize) -> f64 {
    let (individual_count, locus_count) = (genotypes.individual_count(), genotypes.locus_count());
    let chain_row_count = genotypes.allele_count() + locus_count + individual_count;
    2.0 * count_bytes::<[u8; 2]>(&[individual_count, locus_count])
        + count_bytes::<f32>(&[MAX_LIVE_CHAINS, chain_row_count, pad_to_lanes(k) + 1])
        + count_bytes::<f32>(&[MEMBERSHIP_COPY_COUNT, individual_count, k * (k + 1) / 2])
        + count_bytes::<Vec<f32>>(&[MEMBERSHIP_COPY_COUNT, individual_count, k])
}

impl Analysis for ClustersSettings {
    type Output = ClustersResult;

    fn run(
        &self,
        context: Context,
        on_partial: PartialListener<ClustersResult>,
    ) -> Result<ClustersResult> {
        analyse(context.study.sample(), self, context.seed, context.progress, on_partial)
    }
}

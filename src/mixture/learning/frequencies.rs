//! Priors on allele frequencies from the baseline, for its collections and for unknown stocks.
//!
//! A stock that has drifted by F from frequencies p has frequencies Dirichlet(p (1 - F) / F)
//! (Balding and Nichols 1995).

use rayon::prelude::*;
use wide::f32x4;

use crate::error::Result;
use crate::likelihood::{Counts, LANES, sum_lanes};
use crate::mixture::alleles::AlleleMap;
use crate::mixture::scores::Scorer;
use crate::progress::Progress;

/// Temporal drift: the F between a collection's stock now and when it was sampled.
const TEMPORAL_DRIFT: f64 = 0.0005;

/// The number of collections in a region: one collection and its nearest neighbours.
const REGION_SIZE: usize = 4;

/// The prior probability of the baseline's overall mean as a centre. The remainder is divided
/// equally among the groups, and then between each collection and its region.
const OVERALL_CENTRE_PROBABILITY: f64 = 0.2;

/// A typical F between neighbours, which bounds one sample's weight in a regional mean.
const NEIGHBOUR_DRIFT: f64 = 0.02;

/// The grid for a collection's prior: the F from its neighbours, and the number of neighbours.
const PRIOR_DRIFTS: [f64; 7] = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2];
const PRIOR_NEIGHBOUR_COUNTS: [usize; 5] = [1, 2, 4, 8, usize::MAX];

/// Frequencies from which an unknown stock may have drifted.
pub(crate) struct DriftCentre {
    /// The posterior of the frequencies.
    pub counts: Counts,
    pub probability: f64,
    /// Whether it represents a collection or region, as opposed to the overall mean.
    pub is_local: bool,
}

/// The prior of the model that allows unknown stocks.
pub(crate) struct FrequencyPrior {
    pub collections: Vec<Counts>,
    pub centres: Vec<DriftCentre>,
}

/// Writes `counts` after drift `f` to `drifted`. The means are unchanged and the variances add.
pub(crate) fn apply_drift(alleles: &AlleleMap, counts: &[f64], f: f64, drifted: &mut [f64]) {
    for (span, total) in alleles.layout.iter_loci() {
        let scale = (1.0 - f) / (1.0 + f * counts[total]);
        drifted[total] = counts[total] * scale;
        drifted[span.clone()]
            .iter_mut()
            .zip(&counts[span])
            .for_each(|(target, count)| *target = count * scale);
    }
}

pub(crate) fn compute_drifted_counts(alleles: &AlleleMap, counts: &[f64], f: f64) -> Counts {
    let mut drifted = vec![0.0; counts.len()];
    apply_drift(alleles, counts, f, &mut drifted);
    drifted
}

impl FrequencyPrior {
    pub fn new(scorer: &Scorer, progress: &Progress) -> Result<Self> {
        let Scorer { alleles, counts, reference, .. } = scorer;
        let overall = PooledFrequencies::from_collections(scorer, &Vec::from_iter(0..counts.len()));
        let frequencies =
            Vec::from_iter(counts.iter().map(|counts| compute_mean_frequencies(alleles, counts)));
        let fitted: Vec<_> = (0..counts.len())
            .into_par_iter()
            .map(|collection| {
                progress.check_cancelled()?;
                let neighbours = sort_neighbours(&frequencies, collection);
                Ok((add_empirical_prior(scorer, &overall, collection, &neighbours), neighbours))
            })
            .collect::<Result<_>>()?;
        let (smoothed, neighbours): (Vec<_>, Vec<_>) = fitted.into_iter().unzip();

        let mut centres = Vec::new();
        for (collection, weight) in
            reference.groups.compute_uniform_weights().into_iter().enumerate()
        {
            let nearest = neighbours[collection].iter().copied().take(REGION_SIZE - 1);
            let region = Vec::from_iter(nearest.chain([collection]));
            let probability = weight * (1.0 - OVERALL_CENTRE_PROBABILITY) / 2.0;
            centres.extend(
                [
                    smoothed[collection].clone(),
                    PooledFrequencies::from_collections(scorer, &region).into_counts(),
                ]
                .map(|counts| DriftCentre { counts, probability, is_local: true }),
            );
        }
        centres.push(DriftCentre {
            counts: overall.into_counts(),
            probability: OVERALL_CENTRE_PROBABILITY,
            is_local: false,
        });
        let collections =
            smoothed.iter().map(|counts| compute_drifted_counts(alleles, counts, TEMPORAL_DRIFT));
        Ok(Self { collections: collections.collect(), centres })
    }
}

/// The mean frequencies, padded with a value that is equal in all collections.
fn compute_mean_frequencies(alleles: &AlleleMap, counts: &[f64]) -> Vec<f32x4> {
    let mut means = vec![f32x4::ONE; alleles.layout.allele_count().div_ceil(LANES)];
    for (span, total) in alleles.layout.iter_loci() {
        let cells = bytemuck::cast_slice_mut::<_, f32>(&mut means);
        span.for_each(|allele| cells[allele] = (counts[allele] / counts[total]) as f32);
    }
    means
}

/// The other collections, nearest first.
fn sort_neighbours(frequencies: &[Vec<f32x4>], collection: usize) -> Vec<usize> {
    let focal = &frequencies[collection];
    let compute_distance = |other: &Vec<f32x4>| {
        let terms = focal.iter().zip(other).map(|(&p, &q)| (p - q) * (p - q) / (p + q));
        sum_lanes(terms.sum())
    };
    let distances = Vec::from_iter(frequencies.iter().map(compute_distance));
    let mut others = Vec::from_iter((0..distances.len()).filter(|&other| other != collection));
    others.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
    others
}

/// The mean frequencies of some collections. A sample's weight saturates with its size, because
/// each is only one population.
#[derive(Clone)]
struct PooledFrequencies<'a> {
    alleles: &'a AlleleMap,
    /// Weighted frequencies and, in each locus's total, their weights.
    sums: Counts,
    /// The sampling variance of those sums, by the entry of each total.
    variances: Counts,
}

impl<'a> PooledFrequencies<'a> {
    fn from_collections(scorer: &'a Scorer, members: &[usize]) -> Self {
        let zeros = vec![0.0; scorer.alleles.layout.entry_count()];
        let mut pooled = Self { alleles: &scorer.alleles, sums: zeros.clone(), variances: zeros };
        members.iter().for_each(|&member| pooled.add_collection(&scorer.counts[member], 1.0));
        pooled
    }

    /// A `sign` of -1 removes a collection.
    fn add_collection(&mut self, counts: &[f64], sign: f64) {
        for (span, total) in self.alleles.layout.iter_loci() {
            let weight = 1.0 / (1.0 / counts[total] + NEIGHBOUR_DRIFT);
            let scale = sign * weight / counts[total];
            self.variances[total] += weight * scale;
            span.chain([total]).for_each(|entry| self.sums[entry] += counts[entry] * scale);
        }
    }

    /// The counts of a single sample of equal precision.
    fn into_counts(mut self) -> Counts {
        for (span, total) in self.alleles.layout.iter_loci() {
            let scale = self.sums[total] / self.variances[total];
            span.chain([total]).for_each(|entry| self.sums[entry] *= scale);
        }
        self.sums
    }
}

/// A collection's counts, plus the prior with the highest marginal likelihood: the mean of its
/// nearest collections after some drift. Otherwise an unknown stock, whose prior does use
/// neighbours, would fit a collection's fish better than the collection's small sample does.
fn add_empirical_prior(
    scorer: &Scorer,
    overall: &PooledFrequencies,
    collection: usize,
    neighbours: &[usize],
) -> Counts {
    let Scorer { alleles, counts, .. } = scorer;
    let sample_counts = &counts[collection];
    let mut flat = vec![1.0; alleles.layout.entry_count()];
    for (span, _) in alleles.layout.iter_loci() {
        flat[span.clone()].fill(1.0 / span.len() as f64);
    }
    let add_counts = |a: &[f64], b: &[f64]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| a + b));
    let compute_evidence = |prior: &[f64]| {
        alleles.layout.compute_ln_beta(&add_counts(sample_counts, prior))
            - alleles.layout.compute_ln_beta(&add_counts(&flat, prior))
    };
    let zeros = vec![0.0; sample_counts.len()];
    let mut best = (compute_evidence(&zeros), zeros);
    let mut neighbour_counts =
        Vec::from(PRIOR_NEIGHBOUR_COUNTS.map(|count| count.min(neighbours.len())));
    neighbour_counts.dedup();
    for neighbour_count in neighbour_counts.into_iter().filter(|&count| count > 0) {
        let centre = if neighbour_count == neighbours.len() {
            let mut others = overall.clone();
            others.add_collection(sample_counts, -1.0);
            others.into_counts()
        } else {
            PooledFrequencies::from_collections(scorer, &neighbours[..neighbour_count])
                .into_counts()
        };
        for f in PRIOR_DRIFTS {
            let prior = compute_drifted_counts(alleles, &centre, f);
            let evidence = compute_evidence(&prior);
            if evidence > best.0 {
                best = (evidence, prior);
            }
        }
    }
    add_counts(sample_counts, &best.1)
}

//! Distinguishes populations from clusters of close kin.
//!
//! A drifted population has lost diversity within individuals and between them alike. Siblings
//! resemble each other but are as heterozygous as anyone, so their FIS is negative: −1/7 for half
//! sibs, −1/3 for full sibs and −1 for copies of one individual.

use serde::Serialize;
use tsify::Tsify;

use super::markers::{ABSENT, Markers};

/// A cluster of fewer individuals cannot be distinguished from kin.
pub(super) const MIN_POPULATION_SIZE: usize = 5;

/// From this size, a cluster is classified as a population unless a test rejects that.
pub(super) const MIN_LARGE_CLUSTER_SIZE: usize = 20;

/// Halfway from a population to half sibs, in FIS and in diversity relative to the sample's.
const MAX_FAMILY_FIS: f64 = -1.0 / 14.0;
const MAX_FAMILY_DIVERSITY: f64 = 15.0 / 16.0;
const MIN_FAMILY_Z_SCORE: f64 = 2.5;

/// The mismatch rate of duplicates is under this fraction of the sample's.
const MAX_DUPLICATE_MISMATCH: f64 = 0.2;

/// Identical homozygotes or haploids above this fraction of the sample may be a monomorphic
/// population.
const MAX_DUPLICATE_FRACTION: f64 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ClusterKind {
    Population,
    /// Full or half siblings.
    Family,
    /// One individual sampled several times, or a clone.
    Duplicates,
    /// Descended from two of the populations: hybrids, or a population that was founded by both.
    Admixed,
    /// Up to four individuals unlike the rest, or none: too few to call a population.
    Outliers,
}

/// The kind of each cluster, before the test for admixture, and its FIS if it has diploid
/// variation. `assigned_counts` has the number of individuals whose most probable cluster it is.
pub(super) fn classify_clusters(
    markers: &Markers,
    clusters: &[Vec<usize>],
    assigned_counts: &[usize],
) -> (Vec<ClusterKind>, Vec<Option<f64>>) {
    let all_members = Vec::from_iter(0..markers.member_count);
    let (pooled, background_mismatch) = (
        Diversity::from_members(markers, &all_members),
        compute_mismatch_rate(markers, &all_members),
    );
    let classify_cluster = |(members, &assigned_count): (&Vec<usize>, &usize)| {
        let diversity = Diversity::from_members(markers, members);
        let is_kin = diversity.is_family(&pooled, members.len());
        let is_small = members.len() as f64 <= MAX_DUPLICATE_FRACTION * markers.member_count as f64;
        let kind = if assigned_count == 0 {
            ClusterKind::Outliers
        } else if (is_kin || is_small)
            && compute_mismatch_rate(markers, members)
                < MAX_DUPLICATE_MISMATCH * background_mismatch
        {
            ClusterKind::Duplicates
        } else if is_kin {
            ClusterKind::Family
        } else if assigned_count.min(members.len()) < MIN_POPULATION_SIZE.min(markers.member_count)
        {
            ClusterKind::Outliers
        } else {
            ClusterKind::Population
        };
        (kind, diversity.fis)
    };
    clusters.iter().zip(assigned_counts).map(classify_cluster).unzip()
}

/// Over the diploid loci.
struct Diversity {
    /// The probability that copies from two individuals differ.
    mean: f64,
    fis: Option<f64>,
    /// From the variance over loci.
    fis_standard_error: f64,
}

impl Diversity {
    /// A large cluster's FIS must be significant. A small one's need only be nearer than 0 to what
    /// it would be if its members were as heterozygous as the whole sample.
    fn is_family(&self, pooled: &Self, size: usize) -> bool {
        let (Some(fis), Some(pooled_fis)) = (self.fis, pooled.fis) else { return false };
        let expected_family_fis = 1.0 - (1.0 - pooled_fis) * pooled.mean / self.mean;
        let is_nearer = size < MIN_LARGE_CLUSTER_SIZE
            && expected_family_fis < 2.0 * MAX_FAMILY_FIS
            && fis < expected_family_fis / 2.0;
        fis < MAX_FAMILY_FIS
            && self.mean < MAX_FAMILY_DIVERSITY * pooled.mean
            && (is_nearer || fis < -MIN_FAMILY_Z_SCORE * self.fis_standard_error)
    }

    fn from_members(markers: &Markers, members: &[usize]) -> Self {
        let counts = markers.count_alleles(members.iter().copied());
        let mut genotype_counts = vec![(0.0, 0.0); markers.loci.len()];
        for &member in members {
            for ((typed_count, heterozygote_count), &[a, b]) in
                genotype_counts.iter_mut().zip(markers.get_calls(member))
            {
                *typed_count += f64::from(b != ABSENT);
                *heterozygote_count += f64::from(b != ABSENT && a != b);
            }
        }
        let compute_locus_diversity =
            |(span, (typed_count, heterozygote_count)): (std::ops::Range<usize>, (f64, f64))| {
                let sum_squares =
                    |counts: &[f32]| counts.iter().map(|&n| f64::from(n).powi(2)).sum::<f64>();
                let differing_pair_count = sum_squares(&counts[span.start..][..1])
                    - sum_squares(&counts[span][1..])
                    - 2.0 * heterozygote_count;
                (typed_count > 1.0).then(|| {
                    (
                        heterozygote_count / typed_count,
                        differing_pair_count / (4.0 * typed_count * (typed_count - 1.0)),
                    )
                })
            };
        let loci = Vec::from_iter(
            markers.iter_spans().zip(genotype_counts).filter_map(compute_locus_diversity),
        );
        let (within, between) =
            loci.iter().fold((0.0, 0.0), |sums, locus| (sums.0 + locus.0, sums.1 + locus.1));
        let sum_of_squares: f64 =
            loci.iter().map(|locus| (locus.0 - locus.1 * within / between).powi(2)).sum();
        let locus_count = loci.len() as f64;
        Self {
            mean: between / locus_count,
            fis: (between > 0.0).then(|| 1.0 - within / between),
            fis_standard_error: (sum_of_squares * locus_count / (locus_count - 1.0).max(1.0))
                .sqrt()
                / between,
        }
    }
}

/// The fraction of genotypes that differ between the i-th members of the two halves of `members`.
/// It is 1 if there is nothing to compare.
fn compute_mismatch_rate(markers: &Markers, members: &[usize]) -> f64 {
    let (mut compared_count, mut mismatch_count) = (0.0, 0.0);
    for (&first, &second) in members.iter().zip(&members[members.len().div_ceil(2)..]) {
        for (a, b) in markers.get_calls(first).iter().zip(markers.get_calls(second)) {
            let is_typed = a[0] != ABSENT && b[0] != ABSENT;
            compared_count += f64::from(is_typed);
            mismatch_count += f64::from(is_typed && a != b);
        }
    }
    if compared_count > 0.0 { mismatch_count / compared_count } else { 1.0 }
}

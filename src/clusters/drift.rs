//! The likelihood of a partition, when clusters have drifted apart by F from common frequencies.
//!
//! Each cluster's frequencies are Dirichlet(θ p̄) with θ = (1 − F) / F (Balding and Nichols 1995).
//! Since p̄ comes from the same data, the likelihood is conditional on the pooled allele counts: it
//! is divided by their probability, a Dirichlet-multinomial of matching variance with a
//! [`RareAlleleCorrection`]. One cluster then scores 0, and in one population any partition's
//! likelihood ratio averages about 1, or somewhat less if many alleles are rare.

use std::ops::RangeInclusive;

use super::markers::Markers;
use super::rare_alleles::RareAlleleCorrection;
use crate::likelihood::{LnRisingSum, Table};

const MAX_DRIFT: f64 = 0.7;

/// The finite-difference step in ln F for slope and curvature, and the maximum Newton step.
const DIFFERENCE_STEP: f64 = 0.25;
const MAX_STEP: f64 = 1.0;

/// The individuals to be clustered, and their pooled counts.
pub(crate) struct Pool<'a> {
    pub markers: &'a Markers,
    pub members: Vec<usize>,
    pub(super) counts: Vec<f32>,
    /// Each member's share of all gene copies.
    pub(super) copy_shares: Vec<f32>,
    pub(super) rare_allele_correction: RareAlleleCorrection,
    information: f64,
}

impl<'a> Pool<'a> {
    pub fn new(markers: &'a Markers, members: Vec<usize>) -> Self {
        let counts = markers.count_alleles(members.iter().copied());
        let copies =
            Vec::from_iter(members.iter().map(|&member| markers.count_copies(member) as f64));
        let total = copies.iter().sum::<f64>().max(1.0);
        let compute_locus_information = |span: std::ops::Range<usize>| {
            let allele_terms =
                counts[span.clone()][1..].iter().map(|&n| 1.0 - 1.0 / f64::from(n.max(1.0)));
            f64::from(counts[span.start]).powi(2) * (allele_terms.sum::<f64>() - 1.0).max(0.0)
        };
        let information = markers.iter_spans().map(compute_locus_information).sum::<f64>()
            / members.len().max(1) as f64;
        let copy_shares = copies.iter().map(|copies| (copies / total) as f32).collect();
        let rare_allele_correction = RareAlleleCorrection::new(markers, &counts, members.len());
        Self { markers, members, counts, copy_shares, rare_allele_correction, information }
    }

    pub fn from_markers(markers: &'a Markers) -> Self {
        Self::new(markers, (0..markers.member_count).collect())
    }

    /// The F below which `k` equal clusters are undetectable: the phase change of Patterson, Price
    /// and Reich (2006), which is 1 / √(individuals × SNPs) for two.
    pub fn compute_detection_limit(&self, k: usize) -> f64 {
        k as f64 / self.information.sqrt().max(k as f64)
    }

    /// F is log-uniform over this range.
    pub fn compute_drift_range(&self, k: usize) -> RangeInclusive<f64> {
        self.compute_detection_limit(k).min(MAX_DRIFT / 2.0)..=MAX_DRIFT
    }

    /// The log likelihood ratio of clusters with these counts to one population.
    pub fn compute_score(&self, counts: &Table, drift: f64) -> f64 {
        let theta = 1.0 / drift - 1.0;
        let mut sum = LnRisingSum::ZERO;
        for span in self.markers.iter_spans() {
            let iter_nonzero_counts =
                |row: usize| counts.row(row).iter().filter(|&&count| count > 0.0);
            iter_nonzero_counts(span.start).for_each(|&count| sum.subtract(theta, count.into()));
            let scale = theta / f64::from(self.counts[span.start].max(1.0));
            for (row, &pooled_count) in (span.start + 1..).zip(&self.counts[span][1..]) {
                let prior = scale * f64::from(pooled_count);
                iter_nonzero_counts(row).for_each(|&count| sum.add(prior, count.into()));
            }
        }
        sum.compute_total()
            - self.compute_ln_pooled_probability(counts, drift)
            - self.rare_allele_correction.compute_ln_ratio(counts, theta)
    }

    /// The log probability of the pooled copies, if they were drawn from clusters of these sizes.
    pub(super) fn compute_ln_pooled_probability(&self, counts: &Table, drift: f64) -> f64 {
        let count_pairs = |copies: f32| f64::from(copies) * f64::from(copies - 1.0);
        let mut sum = LnRisingSum::ZERO;
        for span in self.markers.iter_spans() {
            let total = self.counts[span.start];
            let within_pair_count: f64 =
                counts.row(span.start).iter().map(|&copies| count_pairs(copies)).sum();
            let correlation = drift * within_pair_count / count_pairs(total).max(1.0);
            let theta = if correlation > 1e-8 { 1.0 / correlation - 1.0 } else { 1e8 };
            sum.subtract(theta, total.into());
            for &count in self.counts[span][1..].iter().filter(|&&count| count > 0.0) {
                sum.add(theta * f64::from(count) / f64::from(total), count.into());
            }
        }
        sum.compute_total()
    }

    /// The maximum-likelihood F, by Newton's method from `drift`, and the log Occam factor for F:
    /// posterior width over prior width, in ln F.
    pub fn fit_drift(&self, counts: &Table, k: usize, mut drift: f64) -> (f64, f64) {
        let (min_drift, max_drift) = self.compute_drift_range(k).into_inner();
        let mut curvature = 0.0;
        for _ in 0..8 {
            let [below, centre, above] = [-DIFFERENCE_STEP, 0.0, DIFFERENCE_STEP]
                .map(|ln_step| self.compute_score(counts, drift * ln_step.exp()));
            curvature =
                ((2.0 * centre - below - above) / (DIFFERENCE_STEP * DIFFERENCE_STEP)).max(1e-3);
            let step =
                ((above - below) / (2.0 * DIFFERENCE_STEP) / curvature).clamp(-MAX_STEP, MAX_STEP);
            drift = (drift * step.exp()).clamp(min_drift, max_drift);
            if step.abs() < MAX_STEP / 2.0 || drift == min_drift || drift == max_drift {
                break;
            }
        }
        let posterior_width = (std::f64::consts::TAU / curvature).sqrt();
        (drift, (posterior_width / (max_drift / min_drift).ln()).ln().min(0.0))
    }
}

/// ln Γ(start + count) − ln Γ(start).
pub(super) fn compute_ln_rising(start: f64, count: f64) -> f64 {
    let mut sum = LnRisingSum::ZERO;
    sum.add(start, count);
    sum.compute_total()
}

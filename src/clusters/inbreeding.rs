//! Removes the effect of inbreeding and null alleles, so that they are not inferred as structure.
//!
//! Under either, a homozygote is one gene copy observed twice with probability f / (f + (1 − f) p).
//! Sampling which ones are, and keeping one copy of those, leaves independent copies. Undetected
//! structure is treated as inbreeding too, with little loss of power: its signal is the correlation
//! between loci.

use rand::RngExt;

use super::markers::{ABSENT, Markers};
use crate::likelihood::compute_softmax;
use crate::random::TaskRng;
use crate::sampling::sample_normalised;

/// The values that a locus's f may take.
const COEFFICIENT_GRID: [f64; 12] =
    [0.0, 0.03, 0.06, 0.1, 0.15, 0.22, 0.3, 0.45, 0.6, 0.8, 0.95, 0.999];
const EM_ITERATION_COUNT: usize = 50;

/// The heterozygote deficit, in standard errors, above which an individual has an inbreeding
/// coefficient in addition to its loci's.
const MIN_INBRED_Z_SCORE: f64 = 3.0;

/// Evaluates homozygotes against the frequencies of their clusters, which have drifted by `drift`.
/// Non-members are treated as in cluster 0.
pub(super) fn drop_repeated_copies(
    markers: &mut Markers,
    cluster_of: &[usize],
    drift: f64,
    rng: &mut TaskRng,
) {
    let spans = Vec::from_iter(markers.iter_spans());
    let pooled = markers.count_alleles(0..markers.member_count);
    let clusters =
        Vec::from_iter((0..=cluster_of.iter().copied().max().unwrap_or(0)).map(|cluster| {
            let members =
                Vec::from_iter((0..markers.member_count).filter(|&m| cluster_of[m] == cluster));
            GenotypeCounts::new(markers, &members, &pooled, drift)
        }));
    let likelihoods = spans.iter().map(|span| {
        compute_softmax(
            &COEFFICIENT_GRID
                .map(|f| clusters.iter().map(|c| c.compute_ln_likelihood(span.clone(), f)).sum()),
        )
    });
    let locus_coefficients = draw_coefficients(&Vec::from_iter(likelihoods), rng);

    for individual in 0..markers.individual_count {
        let match_probabilities =
            &clusters[cluster_of.get(individual).copied().unwrap_or(0)].match_probabilities;
        let calls = markers.get_calls_mut(individual);
        let expected = (locus_coefficients.iter().zip(&spans))
            .map(|(f, span)| (1.0 - f) * f64::from(1.0 - match_probabilities[span.start]));
        let individual_coefficient = estimate_individual_coefficient(calls, expected);
        for ((call, span), locus_coefficient) in
            calls.iter_mut().zip(&spans).zip(&locus_coefficients)
        {
            let f = 1.0 - (1.0 - locus_coefficient) * (1.0 - individual_coefficient);
            if f > 0.0 && call[0] == call[1] {
                let random_match_probability =
                    (1.0 - f) * f64::from(match_probabilities[span.start + usize::from(call[0])]);
                if rng.random::<f64>() * (f + random_match_probability) < f {
                    call[1] = ABSENT;
                }
            }
        }
    }
}

/// How the gene copies of one cluster are paired, by row of the markers.
struct GenotypeCounts {
    /// An allele's homozygotes and, in a total's row, the locus's heterozygotes.
    genotype_counts: Vec<f32>,
    /// Under random mating, the probability that a copy of an allele is paired with the same
    /// allele. A total's row has the mean over copies.
    match_probabilities: Vec<f32>,
}

impl GenotypeCounts {
    fn new(markers: &Markers, members: &[usize], pooled: &[f32], drift: f64) -> Self {
        let mut genotype_counts = vec![0.0; markers.row_count()];
        for &member in members {
            for (&[a, b], &start) in markers.get_calls(member).iter().zip(&markers.starts) {
                genotype_counts[start as usize + if a == b { usize::from(a) } else { 0 }] +=
                    f32::from(b != ABSENT);
            }
        }
        let counts = markers.count_alleles(members.iter().copied());
        let theta = if drift > 0.0 { (1.0 / drift - 1.0) as f32 } else { 0.0 };
        let mut match_probabilities = vec![0.0; markers.row_count()];
        for span in markers.iter_spans() {
            let total = counts[span.start];
            for row in span.clone().skip(1).filter(|&row| counts[row] > 0.0) {
                let prior = theta * pooled[row] / pooled[span.start];
                match_probabilities[row] = (counts[row] - 1.0 + prior) / (total - 1.0 + theta);
                match_probabilities[span.start] += match_probabilities[row] * counts[row] / total;
            }
        }
        Self { genotype_counts, match_probabilities }
    }

    fn compute_ln_likelihood(&self, span: std::ops::Range<usize>, f: f64) -> f64 {
        let compute_term = |row: usize| {
            let probability = if row == span.start {
                1.0 - f
            } else {
                f + (1.0 - f) * f64::from(self.match_probabilities[row])
            };
            f64::from(self.genotype_counts[row]) * probability.ln()
        };
        span.clone().filter(|&row| self.genotype_counts[row] > 0.0).map(compute_term).sum()
    }
}

/// Draws each locus's f, under a prior on the grid that is fitted to all loci by EM.
fn draw_coefficients(likelihoods: &[Vec<f64>], rng: &mut TaskRng) -> Vec<f64> {
    let compute_posterior = |prior: &[f64; COEFFICIENT_GRID.len()], likelihood: &[f64]| {
        let joint: [f64; COEFFICIENT_GRID.len()] =
            std::array::from_fn(|index| prior[index] * likelihood[index]);
        let total: f64 = joint.iter().sum();
        joint.map(|weight| weight / total)
    };
    let mut prior = [1.0; COEFFICIENT_GRID.len()];
    for _ in 0..EM_ITERATION_COUNT {
        prior = likelihoods.iter().fold([1e-9; COEFFICIENT_GRID.len()], |sums, likelihood| {
            let posterior = compute_posterior(&prior, likelihood);
            std::array::from_fn(|index| sums[index] + posterior[index])
        });
    }
    let draw_index = |likelihood: &Vec<f64>| {
        sample_normalised(&compute_posterior(&prior, likelihood).map(|p| p as f32), rng)
    };
    likelihoods.iter().map(draw_index).map(|index| COEFFICIENT_GRID[index]).collect()
}

/// An individual's relative heterozygote deficit if it is significant, and otherwise 0.
fn estimate_individual_coefficient(
    calls: &[[u8; 2]],
    heterozygosity: impl Iterator<Item = f64>,
) -> f64 {
    let (mut observed, mut expected, mut variance) = (0.0, 0.0, 0.0);
    for (&[a, b], probability) in
        calls.iter().zip(heterozygosity).filter(|(call, _)| call[1] != ABSENT)
    {
        observed += f64::from(a != b);
        expected += probability;
        variance += probability * (1.0 - probability);
    }
    if expected - observed > MIN_INBRED_Z_SCORE * f64::max(variance, 0.0).sqrt() {
        1.0 - observed / expected
    } else {
        0.0
    }
}

//! Whether sampling error explains the sample's novel alleles: those that the baseline lacks.

use super::alleles::ObservedAlleles;

/// Lower bound on the expected novel fraction. The sample may come from stocks that even a large
/// baseline lacks, and may hold genotyping errors.
const MIN_EXPECTED_FRACTION: f64 = 0.05;

/// Minus the log of the Chernoff bound on a binomial upper tail:
/// `individual_count` times the Kullback-Leibler divergence of `novel_fraction` from its
/// expectation, or 0 at or below the expectation.
///
/// The expectation is the Witten-Bell estimate k / (n + k), for k alleles in n gene copies, which
/// is higher for a small or diverse `baseline`. The trials are individuals and not gene copies,
/// because the two copies of a homozygote need not be independent.
pub(super) fn compute_chernoff_score(
    novel_fraction: f64,
    individual_count: f64,
    baseline: &ObservedAlleles,
) -> f64 {
    let allele_count = baseline.alleles.len() as f64;
    let expected =
        (allele_count / (f64::from(baseline.copy_count) + allele_count)).max(MIN_EXPECTED_FRACTION);
    if novel_fraction <= expected {
        return 0.0;
    }
    let compute_term = |p: f64, q: f64| if p > 0.0 { p * (p / q).ln() } else { 0.0 };
    individual_count
        * (compute_term(novel_fraction, expected)
            + compute_term(1.0 - novel_fraction, 1.0 - expected))
}

#[cfg(test)]
mod tests {
    use super::super::alleles::parse_counts;
    use super::*;

    fn compute_score(novel_fraction: f64, individual_count: f64, baseline: &str) -> f64 {
        let baseline = ObservedAlleles::new(&parse_counts(baseline));
        compute_chernoff_score(novel_fraction, individual_count, &baseline)
    }

    #[test]
    fn score_matches_a_hand_calculation() {
        // The expectation is 2 / (8 + 2) = 0.2, so the score is
        // 10 (0.5 ln(0.5 / 0.2) + 0.5 ln(0.5 / 0.8)) = 5 ln(25 / 16) = 10 ln 1.25.
        assert!((compute_score(0.5, 10.0, "A:4 G:4") - 2.231_435_513_142).abs() < 1e-12);
    }

    #[test]
    fn bound_is_exact_if_every_copy_is_novel() {
        // 2 / 1002 is below the minimum expectation, so the probability is 0.05 cubed.
        assert!(((-compute_score(1.0, 3.0, "A:500 G:500")).exp() - 0.000_125).abs() < 1e-15);
    }

    #[test]
    fn score_is_zero_up_to_the_expectation() {
        assert_eq!(compute_score(0.0, 10.0, "A:4 G:4"), 0.0);
        assert_eq!(compute_score(0.2, 10.0, "A:4 G:4"), 0.0);
    }
}

//! Tests whether a baseline and a sample code their alleles identically, from allele counts.
//!
//! The caller pairs the loci and applies the recodings that the verdicts name. The thresholds are
//! design choices, not published values, and each states its reason.

mod alleles;
mod chernoff;
mod locus;
mod shifts;

pub(crate) use alleles::AlleleCount;
pub(crate) use locus::LocusPair;
use locus::{CodingVerdict, LocusComparison, compare_locus};

/// Above this fraction of novel gene copies over all loci, the two codings are unrelated. Even a
/// stock that the baseline lacks shares its common alleles with the baseline.
const MAX_NOVEL_FRACTION: f64 = 0.8;
/// With fewer SNPs, two or three miscoded loci could exceed `MAX_NOVEL_SNP_FRACTION` alone.
const MIN_SNP_COUNT: usize = 10;

/// A locus whose verdict is not `Agrees`, or at which the sample has novel alleles.
#[derive(Debug, PartialEq)]
#[cfg_attr(target_arch = "wasm32", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(target_arch = "wasm32", serde(rename_all = "camelCase"))]
pub(crate) struct CodingFinding {
    locus_index: usize,
    verdict: CodingVerdict,
    /// The sample's gene copies whose allele the baseline lacks, after any recoding.
    novel_copy_count: u32,
}

#[derive(Debug, PartialEq)]
#[cfg_attr(target_arch = "wasm32", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(target_arch = "wasm32", serde(rename_all = "camelCase"))]
pub(crate) struct CodingComparison {
    /// In locus order.
    findings: Vec<CodingFinding>,
    /// Set if the codings differ throughout, so that the loci that agree do so by chance: the
    /// finding to cite as an example, as an index into `findings`.
    conflict_index: Option<usize>,
}

pub(crate) fn compare_codings(pairs: &[LocusPair]) -> CodingComparison {
    let comparisons: Vec<_> = pairs.iter().map(compare_locus).collect();
    let findings: Vec<_> = (comparisons.iter().enumerate())
        .filter(|(_, locus)| locus.verdict != CodingVerdict::Agrees || locus.novel_copy_count > 0)
        .map(|(locus_index, &LocusComparison { verdict, novel_copy_count, .. })| CodingFinding {
            locus_index,
            verdict,
            novel_copy_count,
        })
        .collect();
    let conflict_index =
        if has_coding_conflict(pairs, &comparisons) { find_example(&findings) } else { None };
    CodingComparison { findings, conflict_index }
}

fn has_coding_conflict(pairs: &[LocusPair], comparisons: &[LocusComparison]) -> bool {
    let disagreement_count =
        comparisons.iter().filter(|locus| locus.verdict == CodingVerdict::Disagrees).count();
    let snps: Vec<_> = (pairs.iter().zip(comparisons))
        .filter(
            |(pair, _)| matches!(pair.baseline, [a, b] if a.is_snp_allele() && b.is_snp_allele()),
        )
        .map(|(_, &locus)| locus)
        .collect();
    2 * disagreement_count > comparisons.len()
        || compute_novel_fraction(comparisons) > MAX_NOVEL_FRACTION
        || (snps.len() >= MIN_SNP_COUNT
            && compute_novel_fraction(&snps) > locus::MAX_NOVEL_SNP_FRACTION)
}

/// NaN, which exceeds no threshold, if the sample has no gene copy at `loci`.
fn compute_novel_fraction(loci: &[LocusComparison]) -> f64 {
    let novel_copy_count: f64 = loci.iter().map(|locus| f64::from(locus.novel_copy_count)).sum();
    novel_copy_count / loci.iter().map(|locus| f64::from(locus.copy_count)).sum::<f64>()
}

/// The first locus that disagrees, or else the first with the maximum `novel_copy_count`.
fn find_example(findings: &[CodingFinding]) -> Option<usize> {
    (findings.iter().position(|finding| finding.verdict == CodingVerdict::Disagrees)).or_else(
        || (0..findings.len()).min_by_key(|&i| std::cmp::Reverse(findings[i].novel_copy_count)),
    )
}

#[cfg(test)]
mod tests {
    use super::alleles::parse_counts;
    use super::*;

    /// The locus that `compare_codings` cites, for runs of `(locus_count, baseline, sample)`.
    fn find_conflict_locus(runs: &[(usize, &str, &str)]) -> Option<usize> {
        let counts: Vec<_> = (runs.iter())
            .flat_map(|&(locus_count, baseline, sample)| {
                vec![(parse_counts(baseline), parse_counts(sample)); locus_count]
            })
            .collect();
        let pairs: Vec<_> = (counts.iter())
            .map(|(baseline, sample)| LocusPair {
                baseline,
                sample,
                ploidy: 2,
                is_compatible: true,
            })
            .collect();
        let CodingComparison { findings, conflict_index } = compare_codings(&pairs);
        conflict_index.map(|index| findings[index].locus_index)
    }

    #[test]
    fn codings_conflict_if_more_than_half_of_the_loci_disagree() {
        let find_locus = |disagreement_count| {
            find_conflict_locus(&[
                (2, "A:50 G:50", "A:50 G:50"),
                (disagreement_count, "A:50 G:50", "A:50 C:50"),
            ])
        };
        assert_eq!(find_locus(2), None);
        assert_eq!(find_locus(3), Some(2));
    }

    #[test]
    fn codings_conflict_above_the_novel_fraction_and_cite_the_first_maximum() {
        let baseline = "140:50 144:50";
        let find_locus =
            |sample| find_conflict_locus(&[(1, baseline, sample), (2, baseline, "1:2")]);
        assert_eq!(find_locus("140:1"), None);
        assert_eq!(find_locus("1:1"), Some(1));
    }

    #[test]
    fn snps_have_a_lower_threshold_from_ten_loci() {
        let find_locus =
            |locus_count| find_conflict_locus(&[(locus_count, "1:50 2:50", "1:1 3:1")]);
        assert_eq!(find_locus(9), None);
        assert_eq!(find_locus(10), Some(0));
    }

    #[test]
    fn an_untyped_sample_is_no_conflict() {
        assert_eq!(find_conflict_locus(&[(10, "A:50 G:50", "")]), None);
    }
}

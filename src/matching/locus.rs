//! The verdict on one locus.

use super::AlleleCount;
use super::alleles::ObservedAlleles;
use super::chernoff::compute_chernoff_score;
use super::shifts::{ShiftOverlap, count_matching_copies, rank_shifts};

/// Novel alleles are significant from this Chernoff score: P ≤ exp(-4), about 1 in 55.
const MIN_CHERNOFF_SCORE: f64 = 4.0;
/// Once the baseline has both alleles of a SNP, any other is an error. Genotyping errors stay far
/// below this fraction of gene copies, and a miscoded common allele exceeds it.
pub(super) const MAX_NOVEL_SNP_FRACTION: f64 = 0.25;
/// At other loci, a divergent stock can explain a novel fraction below this.
const MIN_SUSPECT_FRACTION: f64 = 0.75;
/// A fraction of gene copies that counts as all of them, allowing for rare alleles and errors.
const MIN_COMPLETE_FRACTION: f64 = 0.95;
/// Allele frequencies are compared from this many gene copies, at which the standard error of a
/// frequency is at most 0.08.
const MIN_COPY_COUNT: u32 = 40;
/// The difference in overlap that selects one shift over another: about four such standard errors.
const MIN_OVERLAP_MARGIN: f64 = 0.3;
/// A shift onto baseline alleles is reported only if it nearly reproduces their frequencies.
const MIN_SUSPECT_OVERLAP: f64 = 0.85;

/// One locus in both datasets. Overlaps are summed in the order of `sample`.
pub(crate) struct LocusPair<'a> {
    pub baseline: &'a [AlleleCount<'a>],
    pub sample: &'a [AlleleCount<'a>],
    /// Of the sample.
    pub ploidy: u8,
    /// False if the marker kinds or alphabets differ, which forces the verdict `Disagrees`.
    pub is_compatible: bool,
}

/// A `shift` is the sample's fragment size minus the baseline's.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(target_arch = "wasm32", derive(serde::Serialize, tsify::Tsify))]
#[cfg_attr(target_arch = "wasm32", serde(tag = "kind", rename_all = "camelCase"))]
pub(crate) enum CodingVerdict {
    Agrees,
    /// Recode the sample to the complementary bases.
    Flipped,
    /// Subtract `shift` from the sample's sizes.
    Shifted {
        shift: i32,
    },
    /// Retain the locus unchanged, with a warning.
    Suspect {
        shift: Option<i32>,
    },
    /// Exclude the locus.
    Disagrees,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct LocusComparison {
    pub verdict: CodingVerdict,
    /// Of the sample.
    pub copy_count: u32,
    /// The sample's gene copies whose allele the baseline lacks, after any recoding.
    pub novel_copy_count: u32,
}

pub(super) fn compare_locus(pair: &LocusPair) -> LocusComparison {
    let (baseline, sample) =
        (ObservedAlleles::new(pair.baseline), ObservedAlleles::new(pair.sample));
    let (verdict, novel_copy_count) = compare_alleles(&baseline, &sample, pair.ploidy);
    LocusComparison {
        verdict: if pair.is_compatible { verdict } else { CodingVerdict::Disagrees },
        copy_count: sample.copy_count,
        novel_copy_count,
    }
}

/// The verdict, and the number of gene copies that are novel after its recoding.
fn compare_alleles(
    baseline: &ObservedAlleles,
    sample: &ObservedAlleles,
    ploidy: u8,
) -> (CodingVerdict, u32) {
    let is_novel = |allele: &AlleleCount| !baseline.contains(allele.name);
    let union: Vec<_> =
        baseline.alleles.iter().chain(sample.alleles.iter().filter(|a| is_novel(a))).collect();
    let has_only_snp_alleles = union.iter().all(|allele| allele.is_snp_allele());
    // A baseline that is fixed for one allele of a SNP is no evidence against the other allele.
    let is_biallelic_snp =
        has_only_snp_alleles && matches!(union[..], [a, b] if a.size.is_some() == b.size.is_some());
    if sample.copy_count == 0 || baseline.copy_count == 0 || is_biallelic_snp {
        return (CodingVerdict::Agrees, 0);
    }

    let novel_copy_count = sample.count_copies(is_novel);
    let novel_fraction = sample.to_fraction(novel_copy_count);
    let individual_count = f64::from(sample.copy_count) / f64::from(ploidy);
    let is_significant =
        compute_chernoff_score(novel_fraction, individual_count, baseline) >= MIN_CHERNOFF_SCORE;

    if has_only_snp_alleles && baseline.alleles.len() == 2 && sample.alleles.len() <= 2 {
        let is_flipped = |allele: &AlleleCount| {
            is_novel(allele) && allele.get_complement().is_some_and(|base| baseline.contains(base))
        };
        return if sample.alleles.iter().all(is_flipped) {
            (CodingVerdict::Flipped, 0)
        } else if is_significant && novel_fraction >= MAX_NOVEL_SNP_FRACTION {
            (CodingVerdict::Disagrees, novel_copy_count)
        } else {
            (CodingVerdict::Agrees, novel_copy_count)
        };
    }

    let verdict = if is_significant && novel_fraction >= MIN_SUSPECT_FRACTION {
        if let Some(shift) = find_unambiguous_shift(baseline, sample) {
            let matching_copy_count = count_matching_copies(baseline, sample, shift);
            return (CodingVerdict::Shifted { shift }, sample.copy_count - matching_copy_count);
        }
        // A stock that the baseline lacks may have many novel alleles, or be fixed for one, so
        // disagreement requires several novel alleles and almost no shared ones.
        let novel_allele_count = union.len() - baseline.alleles.len();
        if novel_allele_count > 1 && novel_fraction >= MIN_COMPLETE_FRACTION {
            CodingVerdict::Disagrees
        } else {
            CodingVerdict::Suspect { shift: None }
        }
    } else {
        match find_repeat_shift(baseline, sample) {
            None => CodingVerdict::Agrees,
            shift => CodingVerdict::Suspect { shift },
        }
    };
    (verdict, novel_copy_count)
}

/// The shift that maps the sample onto baseline alleles, if it is unique or has the best overlap
/// by `MIN_OVERLAP_MARGIN`.
fn find_unambiguous_shift(baseline: &ObservedAlleles, sample: &ObservedAlleles) -> Option<i32> {
    let mut candidates = rank_shifts(baseline, sample).into_iter().filter(|entry| {
        f64::from(count_matching_copies(baseline, sample, entry.shift))
            >= MIN_COMPLETE_FRACTION * f64::from(sample.copy_count)
    });
    let best = candidates.next()?;
    let is_inferior = |other: ShiftOverlap| {
        sample.copy_count >= MIN_COPY_COUNT && best.overlap >= other.overlap + MIN_OVERLAP_MARGIN
    };
    candidates.next().is_none_or(is_inferior).then_some(best.shift)
}

/// A shift by a multiple of the repeat length yields baseline alleles, so only the frequencies
/// reveal it.
fn find_repeat_shift(baseline: &ObservedAlleles, sample: &ObservedAlleles) -> Option<i32> {
    if sample.copy_count < MIN_COPY_COUNT {
        return None;
    }
    let shifts = rank_shifts(baseline, sample);
    let (best, unshifted) = (shifts.first()?, shifts.iter().find(|entry| entry.shift == 0)?);
    (best.overlap >= MIN_SUSPECT_OVERLAP.max(unshifted.overlap + MIN_OVERLAP_MARGIN))
        .then_some(best.shift)
}

#[cfg(test)]
mod tests {
    use super::super::alleles::parse_counts;
    use super::CodingVerdict::*;
    use super::*;

    const SNP: &str = "A:100 G:100";
    const LADDER: &str = "100:70 104:10 108:10 112:10 116:1";

    fn compare_counts(baseline: &str, sample: &str, ploidy: u8) -> (CodingVerdict, u32) {
        let (baseline, sample) = (&parse_counts(baseline), &parse_counts(sample));
        let result = compare_locus(&LocusPair { baseline, sample, ploidy, is_compatible: true });
        (result.verdict, result.novel_copy_count)
    }

    #[test]
    fn a_fixed_snp_accepts_a_second_allele_of_the_same_alphabet() {
        assert_eq!(compare_counts("A:100", "G:100", 2), (Agrees, 0));
        assert_eq!(compare_counts("A:100", "1:100", 2), (Suspect { shift: None }, 100));
    }

    #[test]
    fn a_snp_is_flipped_only_if_every_allele_is_a_novel_complement() {
        assert_eq!(compare_counts(SNP, "T:1 C:1", 2), (Flipped, 0));
        assert_eq!(compare_counts(SNP, "T:50 G:50", 2), (Disagrees, 50));
        assert_eq!(compare_counts("A:100 T:100", "T:100", 2), (Agrees, 0));
    }

    #[test]
    fn a_snp_disagrees_from_a_quarter_of_novel_copies() {
        assert_eq!(compare_counts(SNP, "A:76 C:24", 2), (Agrees, 24));
        assert_eq!(compare_counts(SNP, "A:75 C:25", 2), (Disagrees, 25));
    }

    #[test]
    fn significance_counts_individuals() {
        // Each individual scores ln 20 = 3.0.
        assert_eq!(compare_counts(SNP, "-:2", 2), (Agrees, 2));
        assert_eq!(compare_counts(SNP, "-:2", 1), (Disagrees, 2));
    }

    #[test]
    fn a_unique_shift_is_applied_and_unmatched_copies_stay_novel() {
        let sample = "101:10 105:3 109:3 117:3 150:1";
        assert_eq!(compare_counts(LADDER, sample, 2), (Shifted { shift: 1 }, 1));
    }

    #[test]
    fn frequencies_select_among_shifts_from_forty_copies() {
        let compare_sample = |sample| compare_counts(LADDER, sample, 2);
        assert_eq!(compare_sample("101:28 105:4 109:4 113:4"), (Shifted { shift: 1 }, 0));
        assert_eq!(compare_sample("101:27 105:4 109:4 113:4"), (Disagrees, 39));
    }

    #[test]
    fn a_shift_by_one_repeat_is_suspect_from_forty_copies() {
        let compare_sample = |sample| compare_counts(LADDER, sample, 2);
        assert_eq!(compare_sample("104:28 108:4 112:4 116:4"), (Suspect { shift: Some(4) }, 0));
        assert_eq!(compare_sample("104:27 108:4 112:4 116:4"), (Agrees, 0));
    }

    #[test]
    fn disagreement_requires_several_novel_alleles_and_almost_no_shared_ones() {
        let get_verdict = |sample| compare_counts(LADDER, sample, 2).0;
        assert_eq!(get_verdict("100:26 170:74"), Agrees);
        assert_eq!(get_verdict("100:25 170:75"), Suspect { shift: None });
        assert_eq!(get_verdict("170:100"), Suspect { shift: None });
        assert_eq!(get_verdict("100:6 170:47 171:47"), Suspect { shift: None });
        assert_eq!(get_verdict("100:5 170:47 171:48"), Disagrees);
    }

    #[test]
    fn an_incompatible_locus_disagrees_whatever_its_counts() {
        let counts = &parse_counts(SNP);
        let pair = LocusPair { baseline: counts, sample: counts, ploidy: 1, is_compatible: false };
        assert_eq!(compare_locus(&pair).verdict, Disagrees);
    }
}

//! Constant offsets between two laboratories' fragment sizes.

use std::collections::BTreeMap;

use super::alleles::{AlleleCount, ObservedAlleles};

/// In base pairs. Covers the tail of a labelled primer.
const MAX_SHIFT: i32 = 25;
/// Smaller numbers are ranks or base codes, not fragment sizes.
const MIN_FRAGMENT_SIZE: f64 = 40.0;
/// Fewer sample alleles match some part of a repeat ladder by chance.
const MIN_ALLELE_COUNT: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct ShiftOverlap {
    /// Sample size minus baseline size.
    pub shift: i32,
    /// The sum over sizes of the lesser of the two frequencies, from 0 to 1.
    pub overlap: f64,
}

/// Every integer shift by descending overlap, and by ascending shift among ties. Empty unless all
/// alleles are fragment sizes and `sample` has `MIN_ALLELE_COUNT`.
pub(super) fn rank_shifts(
    baseline: &ObservedAlleles,
    sample: &ObservedAlleles,
) -> Vec<ShiftOverlap> {
    if sample.alleles.len() < MIN_ALLELE_COUNT {
        return Vec::new();
    }
    let (Some(baseline), Some(sample)) = (bin_sizes(baseline), bin_sizes(sample)) else {
        return Vec::new();
    };
    // Of baseline alleles in one bin, the last is used.
    let mut frequencies = BTreeMap::new();
    frequencies.extend(baseline.iter().map(|&(tenths, frequency)| (tenths.to_bits(), frequency)));
    let compute_overlap = |shift: i32| {
        sample.iter().fold(0.0, |overlap, &(tenths, frequency)| {
            let key = (tenths - f64::from(10 * shift)).to_bits();
            overlap + frequencies.get(&key).map_or(0.0, |&other| frequency.min(other))
        })
    };
    let mut shifts: Vec<_> = (-MAX_SHIFT..=MAX_SHIFT)
        .map(|shift| ShiftOverlap { shift, overlap: compute_overlap(shift) })
        .collect();
    shifts.sort_by(|a, b| b.overlap.total_cmp(&a.overlap));
    shifts
}

/// Each allele's size in rounded tenths of a base pair, which distinguishes microvariants such as
/// 140.2, with its frequency. `None` if any allele is not a fragment size.
fn bin_sizes(observed: &ObservedAlleles) -> Option<Vec<(f64, f64)>> {
    let bin_size = |allele: &AlleleCount| {
        let size = allele.size.filter(|&size| size >= MIN_FRAGMENT_SIZE)?;
        Some(((size * 10.0).round(), observed.to_fraction(allele.copy_count)))
    };
    observed.alleles.iter().map(bin_size).collect()
}

/// The gene copies of `sample` whose allele is in `baseline` once `shift` is subtracted.
pub(super) fn count_matching_copies(
    baseline: &ObservedAlleles,
    sample: &ObservedAlleles,
    shift: i32,
) -> u32 {
    sample.count_copies(|allele| {
        allele.size.is_some_and(|size| baseline.contains(&format_size(size - f64::from(shift))))
    })
}

/// The allele name of a positive `size`: at most three decimals, with halves rounded up. This must
/// equal the name that `applyRecoding` in the TypeScript gives a shifted allele.
fn format_size(size: f64) -> String {
    // Formatting rounds halves to even. The only exact halves are odd multiples of 1/16.
    let size = if (size * 16.0) % 2.0 == 1.0 { size.next_up() } else { size };
    format!("{size:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::super::alleles::parse_counts;
    use super::*;

    fn rank_counts(baseline: &str, sample: &str) -> Vec<(i32, f64)> {
        let [baseline, sample] =
            [baseline, sample].map(|text| ObservedAlleles::new(&parse_counts(text)));
        rank_shifts(&baseline, &sample).iter().map(|entry| (entry.shift, entry.overlap)).collect()
    }

    #[test]
    fn shifts_are_ranked_by_overlap_and_then_by_value() {
        let shifts = rank_counts("100:1 104:1 108:1 112:1", "101:1 105:1 109:1 113:1");
        assert_eq!(shifts[..5], [(1, 1.0), (-3, 0.75), (5, 0.75), (-7, 0.5), (9, 0.5)]);
        assert_eq!(shifts.len(), 51);
    }

    #[test]
    fn ranking_requires_four_fragment_sizes() {
        assert!(!rank_counts("40:1", "41:1 42:1 43:1 44:1").is_empty());
        assert!(rank_counts("39:1", "41:1 42:1 43:1 44:1").is_empty());
        assert!(rank_counts("40:1", "41:1 42:1 43:1 X:1").is_empty());
        assert!(rank_counts("40:1", "41:1 42:1 43:1 44:0").is_empty());
    }

    #[test]
    fn sizes_are_named_with_at_most_three_decimals() {
        let names = [100.0, 130.2 - 3.0, 100.0625, 100.1875, 99.9999].map(format_size);
        assert_eq!(names, ["100", "127.2", "100.063", "100.188", "100"]);
    }
}

//! The allele counts of all paired loci cross into WebAssembly in one call, as typed arrays.

use js_sys::{Float64Array, Uint8Array, Uint32Array};
use serde::Deserialize;
use serde_wasm_bindgen::preserve;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::convert::{from_js, to_js};
use crate::matching::{self, AlleleCount, CodingComparison, LocusPair};

/// One dataset's alleles, concatenated over loci.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PackedAlleleCounts {
    /// Locus `i` has the entries from `offsets[i]` up to `offsets[i + 1]`.
    #[serde(with = "preserve")]
    offsets: Uint32Array,
    /// Each entry's index into `alleleNames`.
    #[serde(with = "preserve")]
    name_indexes: Uint32Array,
    #[serde(with = "preserve")]
    copy_counts: Uint32Array,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PackedLocusPairs {
    /// The distinct names over all loci.
    allele_names: Vec<String>,
    /// The value of each of `alleleNames`, or NaN if it is not a number.
    #[serde(with = "preserve")]
    allele_sizes: Float64Array,
    baseline: PackedAlleleCounts,
    sample: PackedAlleleCounts,
    /// The sample's ploidy at each locus.
    #[serde(with = "preserve")]
    ploidies: Uint8Array,
    /// For each locus, 0 if the marker kinds or alphabets differ, and otherwise 1.
    #[serde(with = "preserve")]
    is_compatible: Uint8Array,
}

impl PackedAlleleCounts {
    fn unpack_entries<'a>(&self, names: &'a [String], sizes: &[f64]) -> Vec<AlleleCount<'a>> {
        (self.name_indexes.to_vec().into_iter().zip(self.copy_counts.to_vec()))
            .map(|(index, copy_count)| AlleleCount {
                name: &names[index as usize],
                size: Some(sizes[index as usize]).filter(|size| !size.is_nan()),
                copy_count,
            })
            .collect()
    }

    fn split_by_locus<'a, T>(&self, entries: &'a [T]) -> Vec<&'a [T]> {
        let offsets = self.offsets.to_vec();
        offsets
            .array_windows()
            .map(|&[start, end]| &entries[start as usize..end as usize])
            .collect()
    }
}

#[wasm_bindgen(js_name = compareCodings)]
pub fn compare_codings(loci: Ts<PackedLocusPairs>) -> Ts<CodingComparison> {
    let loci = from_js(loci);
    let sizes = loci.allele_sizes.to_vec();
    let [baseline_entries, sample_entries] = [&loci.baseline, &loci.sample]
        .map(|counts| counts.unpack_entries(&loci.allele_names, &sizes));
    let baseline = loci.baseline.split_by_locus(&baseline_entries);
    let sample = loci.sample.split_by_locus(&sample_entries);
    let (ploidies, is_compatible) = (loci.ploidies.to_vec(), loci.is_compatible.to_vec());
    let pairs: Vec<_> = (0..ploidies.len())
        .map(|i| LocusPair {
            baseline: baseline[i],
            sample: sample[i],
            ploidy: ploidies[i],
            is_compatible: is_compatible[i] != 0,
        })
        .collect();
    to_js(&matching::compare_codings(&pairs))
}

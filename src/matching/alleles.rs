//! The allele counts of one dataset at one locus.

use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy)]
pub(crate) struct AlleleCount<'a> {
    pub name: &'a str,
    /// The value of `name`, if it is a number.
    pub size: Option<f64>,
    /// Zero for an allele that the dataset lists but no individual carries.
    pub copy_count: u32,
}

impl AlleleCount<'_> {
    /// A base, a gap, or a digit that may encode one.
    pub(super) fn is_snp_allele(&self) -> bool {
        matches!(self.name.as_bytes(), [b'A' | b'C' | b'G' | b'T' | b'-' | b'0'..=b'5'])
    }

    /// The base on the opposite strand, if this allele is a base.
    pub(super) fn get_complement(&self) -> Option<&'static str> {
        match self.name {
            "A" => Some("T"),
            "C" => Some("G"),
            "G" => Some("C"),
            "T" => Some("A"),
            _ => None,
        }
    }
}

/// The alleles with a positive `copy_count`, in input order.
pub(super) struct ObservedAlleles<'a> {
    pub alleles: Vec<AlleleCount<'a>>,
    pub copy_count: u32,
    names: BTreeSet<&'a str>,
}

impl<'a> ObservedAlleles<'a> {
    pub fn new(counts: &[AlleleCount<'a>]) -> Self {
        let alleles: Vec<_> = counts.iter().copied().filter(|a| a.copy_count > 0).collect();
        let copy_count = alleles.iter().map(|allele| allele.copy_count).sum();
        let mut names = BTreeSet::new();
        names.extend(alleles.iter().map(|allele| allele.name));
        Self { alleles, copy_count, names }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn count_copies(&self, predicate: impl Fn(&AlleleCount) -> bool) -> u32 {
        self.alleles.iter().filter(|allele| predicate(allele)).map(|allele| allele.copy_count).sum()
    }

    pub fn to_fraction(&self, copy_count: u32) -> f64 {
        f64::from(copy_count) / f64::from(self.copy_count)
    }
}

/// Parses `NAME:COPY_COUNT` items separated by spaces.
#[cfg(test)]
pub(super) fn parse_counts(text: &str) -> Vec<AlleleCount<'_>> {
    (text.split_whitespace().map(|item| item.split_once(':').unwrap()))
        .map(|(name, count)| AlleleCount {
            name,
            size: name.parse().ok(),
            copy_count: count.parse().unwrap(),
        })
        .collect()
}

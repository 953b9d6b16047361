//! The prior on the sources of a catch other than the baseline's collections.

/// How such a source is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SourceRole {
    /// Too similar to the baseline to count as an unknown stock. Without this role, a mixture of
    /// similar collections, a sibship or a mistyped fish would be reported as one.
    Nuisance,
    /// An unknown stock whose drift from part of the baseline is in the range of a tributary's.
    Relative,
    Distant,
}

/// A source's drift `f` from its centre, and the prior of that drift.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DriftClass {
    pub f: f64,
    /// For an unknown stock, the prior odds that a catch contains one. For a nuisance source, its
    /// weight in a Chinese restaurant process, relative to the baseline's total prior weight of 1.
    pub rate: f64,
    /// The prior factor per unit. A value below 1 penalises large sources.
    pub decay: f64,
    pub role: SourceRole,
}

/// By ascending F. The unknown stocks' rates sum to ln 2, so P(at least one) is 1/2.
pub(crate) const DRIFT_CLASSES: [DriftClass; 9] = [
    DriftClass { f: 0.004, rate: 0.2, decay: 1.0, role: SourceRole::Nuisance },
    DriftClass { f: 0.0085, rate: 0.25, decay: 1.0, role: SourceRole::Nuisance },
    DriftClass { f: 0.02, rate: 0.25, decay: 1.0, role: SourceRole::Relative },
    DriftClass { f: 0.05, rate: 0.2, decay: 1.0, role: SourceRole::Relative },
    DriftClass { f: 0.11, rate: 0.12, decay: 1.0, role: SourceRole::Distant },
    // A sibship: F is 1/8 for half siblings and 1/4 for full siblings.
    DriftClass { f: 0.16, rate: 0.5, decay: 0.75, role: SourceRole::Nuisance },
    DriftClass { f: 0.25, rate: 0.08, decay: 1.0, role: SourceRole::Distant },
    // One or two fish with allelic dropout.
    DriftClass { f: 0.4, rate: 0.3, decay: 0.4, role: SourceRole::Nuisance },
    DriftClass { f: 0.7, rate: 0.04, decay: 1.0, role: SourceRole::Distant },
];

impl DriftClass {
    /// The source's Dirichlet parameter. At 1, an unknown stock's share is uniform, so a few
    /// outliers are weak evidence for one. At 0, the prior favours small nuisance sources.
    pub fn get_prior_weight(&self) -> f64 {
        if self.role == SourceRole::Nuisance { 0.0 } else { 1.0 }
    }

    /// The prior factor for the existence of such a source. `dilution` is W / (W + units), where W
    /// is the baseline's prior weight: the Dirichlet normalising factor of one more component.
    pub fn compute_prior_odds(&self, dilution: f64) -> f64 {
        if self.role == SourceRole::Nuisance { self.rate } else { self.rate * dilution }
    }
}

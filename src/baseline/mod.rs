//! Tests of a baseline's power to discriminate its reporting groups: [`assign`] for individuals,
//! and [`evaluate`] for mixtures.

mod assignment;
mod cut_offs;
mod errors;
mod evaluation;
mod loci;
mod proof;
mod settings;
mod trials;
mod unknown;
mod verdict;

pub use assignment::{
    AssignResult, AssignedFish, ConfusionMatrix, MislabelledFish, MislabelledKind, assign,
};
pub use cut_offs::{CutOffPoint, GroupCutOffs};
pub use errors::{
    EstimateErrors, GroupSweep, MixtureErrors, SampleSizePoint, SimulatedMixtures, SweepPoint,
};
pub use evaluation::{Evaluation, evaluate};
pub use loci::{LociCurve, LociPoint, RankedLocus};
pub use proof::PureTest;
pub use settings::{AssignSettings, EvaluateSettings, ExpectedShare};
pub use trials::TrialEstimate;
pub use unknown::{MissingGroup, UnknownStockTest};
pub use verdict::{GroupAllocation, GroupReport, GroupVerdict, SuggestedMerge};

/// Zero if there are no values.
fn compute_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}

fn compute_fraction(numerator: usize, denominator: usize) -> Option<f64> {
    (denominator > 0).then(|| numerator as f64 / denominator as f64)
}

//! One FLOCK analysis of simulated data, scored as Duchesne and Turgeon (2012) score theirs.

use homewater::flock::{self, FlockSettings, FlockVerdict};
use homewater::genotypes::Sample;
use homewater::progress::Progress;
use homewater::simulate::compare_with_truth;

use crate::replicates::format_percent;

#[derive(Clone)]
pub struct Trial {
    pub verdict: FlockVerdict,
    /// The proportion allocated correctly at the verdict's k, if that is the true K.
    pub accuracy: Option<f64>,
    /// The plateaus at each k from 2, the longest first.
    pub plateaus: Vec<Vec<usize>>,
}

impl Trial {
    /// The sample holds `true_k` populations of equal size, stored consecutively.
    pub fn new(sample: &Sample, true_k: usize, seed: u32) -> Self {
        let settings = FlockSettings::default();
        let result = flock::analyse(sample, &settings, seed, &Progress::unwatched())
            .expect("the simulated data are valid");
        let individual_count = sample.genotypes.individual_count();
        let truth = Vec::from_iter(
            (0..individual_count).map(|individual| Some(individual * true_k / individual_count)),
        );
        let accuracy = (get_k(result.verdict) == Some(true_k))
            .then(|| compare_with_truth(&truth, &result.by_k[true_k - 2].assignment).correct);
        let plateaus = result.by_k.into_iter().map(|result| result.plateaus).collect();
        Self { verdict: result.verdict, accuracy, plateaus }
    }

    /// The verdict is K, or has K as its lower bound.
    pub fn is_correct(&self) -> bool {
        self.accuracy.is_some()
    }

    pub fn is_point_estimate(&self) -> bool {
        matches!(self.verdict, FlockVerdict::Exactly { .. })
    }

    pub fn is_undecided(&self) -> bool {
        self.verdict == FlockVerdict::Undecided
    }

    pub fn is_wrong_point_estimate(&self) -> bool {
        self.is_point_estimate() && !self.is_correct()
    }
}

/// The verdicts as the paper writes them, with a question mark for "Undecided".
pub fn format_verdicts<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> String {
    let format_verdict = |trial: &Trial| match trial.verdict {
        FlockVerdict::Exactly { k } => k.to_string(),
        FlockVerdict::AtLeast { k } => format!("{k}+"),
        FlockVerdict::Undecided => "?".into(),
    };
    Vec::from_iter(trials.into_iter().map(format_verdict)).join(", ")
}

/// The percentage allocated correctly, over the trials whose verdict is correct.
pub fn format_accuracy<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> String {
    format_percent(trials.into_iter().filter_map(|trial| trial.accuracy))
}

fn get_k(verdict: FlockVerdict) -> Option<usize> {
    match verdict {
        FlockVerdict::Exactly { k } | FlockVerdict::AtLeast { k } => Some(k),
        FlockVerdict::Undecided => None,
    }
}

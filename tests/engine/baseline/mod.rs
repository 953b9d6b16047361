mod assignment;
mod evaluation;

use homewater::baseline::{AssignResult, AssignSettings, EvaluateSettings, Evaluation};
use homewater::genotypes::{Baseline, Sample, Study};
use homewater::progress::Progress;

fn create_study(baseline: Baseline) -> Study {
    Study::new(Sample::new(baseline.genotypes.clone()), Some(baseline)).unwrap()
}

fn run_assignment(study: &Study) -> AssignResult {
    homewater::baseline::assign(study, &AssignSettings::default(), &Progress::unwatched()).unwrap()
}

fn run_evaluation(study: &Study, settings: &EvaluateSettings) -> Evaluation {
    homewater::baseline::evaluate(study, settings, 1, &Progress::unwatched(), |_| {}).unwrap()
}

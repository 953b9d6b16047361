//! The computations on a loaded study.

use js_sys::Function;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::convert::{parse_settings, to_js};
use super::draws::MixtureDraws;
use super::host::run_with_progress;
use super::study::LoadedStudy;
use super::throttle::Throttle;
use crate::error::EngineError;
use crate::flock::{self, FlockSteps};
use crate::job::{Job, Outcome};
use crate::random;
use crate::summary::{self, FilterReport, Filters, Pca};

#[wasm_bindgen(js_name = listDefaultJobs)]
pub fn list_default_jobs() -> Vec<Ts<Job>> {
    Job::list_defaults().iter().map(to_js).collect()
}

#[wasm_bindgen(js_name = generateSeed)]
pub fn generate_seed() -> u32 {
    random::generate_seed()
}

#[derive(Serialize, Tsify)]
pub struct CompletedJob {
    outcome: Outcome,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "MixtureDraws | undefined")]
    draws: JsValue,
}

#[wasm_bindgen]
impl LoadedStudy {
    /// Calls `on_partial` with intermediate outcomes, at a limited rate.
    pub fn run(
        &self,
        job: Ts<Job>,
        seed: u32,
        #[wasm_bindgen(unchecked_optional_param_type = "(outcome: Outcome) => void")]
        on_partial: Option<Function>,
    ) -> Result<Ts<CompletedJob>, EngineError> {
        let (job, throttle) = (parse_settings(job)?, Throttle::new());
        let report_partial = |build: &dyn Fn() -> Outcome| {
            let Some(listener) = &on_partial else { return };
            throttle.run_if_due(|| {
                let outcome = to_js(&build()).into();
                listener.call1(&JsValue::NULL, &outcome).expect("`on_partial` does not throw");
            });
        };
        let mut outcome =
            run_with_progress(|progress| job.run(&self.0, seed, progress, &report_partial))?;
        let draws = match &mut outcome {
            Outcome::Mixture { settings, result } => (result.draws.take())
                .map(|draws| MixtureDraws { draws, settings: settings.clone(), seed }),
            _ => None,
        };
        Ok(to_js(&CompletedJob { outcome, draws: draws.into() }))
    }

    /// The individuals and loci that `filters` remove from the sample.
    #[wasm_bindgen(js_name = applyFilters)]
    pub fn apply_filters(&self, filters: Ts<Filters>) -> Result<Ts<FilterReport>, EngineError> {
        let filters = parse_settings(filters)?;
        run_with_progress(|progress| {
            summary::apply_filters(self.0.sample(), &filters, None, progress)
        })
        .map(|ledger| to_js(&ledger))
    }

    #[wasm_bindgen(js_name = traceFlockRun)]
    pub fn trace_flock_run(&self, k: usize, seed: u32) -> Result<Ts<FlockSteps>, EngineError> {
        run_with_progress(|progress| flock::trace_run(self.0.sample(), k, seed, progress))
            .map(|steps| to_js(&steps))
    }

    #[wasm_bindgen(js_name = computePca)]
    pub fn compute_pca(&self) -> Result<Ts<Pca>, EngineError> {
        run_with_progress(|progress| summary::compute_pca(self.0.sample(), progress))
            .map(|pca| to_js(&pca))
    }
}

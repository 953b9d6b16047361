mod behaviour;
mod rubias;
mod unknown;

use homewater::genotypes::Study;
use homewater::mixture::{MixtureResult, MixtureSettings, analyse};
use homewater::progress::Progress;

fn run_mixture(study: &Study, settings: &MixtureSettings) -> MixtureResult {
    analyse(study, settings, 1, &Progress::unwatched()).unwrap().0
}

/// The four models, with chains of a fixed length.
fn list_model_settings(sweep_count: usize) -> [MixtureSettings; 4] {
    [(true, true), (true, false), (false, true), (false, false)].map(|(closed, conditional)| {
        MixtureSettings { closed, conditional, sweeps: Some(sweep_count), ..Default::default() }
    })
}

//! Agreement with the archived results of rubias 0.4.0.

use homewater::mixture::MixtureSettings;

use super::run_mixture;
use crate::support::random_data::assert_close;
use crate::support::rubias_files::{self, Csv};

fn compute_mean(values: Vec<f64>) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn conditional_model_matches_rubias() {
    let Some(study) = rubias_files::read_study("chinook", "chinook_mix") else { return };
    let result = run_mixture(&study, &MixtureSettings { level: 0.95, ..MixtureSettings::rubias() });
    let shares = Csv::read_expected("mixture_chinook_repunit").unwrap();
    let fits = Csv::read_expected("mixture_chinook_loglik").unwrap();
    let [log_likelihoods, z_scores] =
        ["log_likelihood", "z_score"].map(|heading| fits.parse_column(heading));
    for mixture in &result.mixtures {
        assert!(mixture.convergence.converged);
        for group in &mixture.groups {
            let get_expected = |heading| {
                compute_mean(shares.get_values_by_seed(heading, &mixture.name, &group.name))
            };
            assert_close(group.mean, get_expected("mean"), 0.002);
            assert_close(group.lower, get_expected("q025"), 0.004);
            assert_close(group.upper, get_expected("q975"), 0.004);
        }
        for fish in &mixture.fish {
            let fit = fish.fit.unwrap();
            assert_close(fit.log_likelihood, log_likelihoods[fish.individual], 1e-4);
            assert_close(fit.z.unwrap(), z_scores[fish.individual], 1e-4);
        }
    }
    assert_eq!(
        result.mixtures.iter().map(|mixture| mixture.size).sum::<usize>(),
        log_likelihoods.len()
    );
}

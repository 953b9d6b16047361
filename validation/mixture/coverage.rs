//! Coverage of credible intervals, and estimation error, when the baseline is complete.

use homewater::genotypes::Baseline;
use homewater::mixture::MixtureSettings;
use homewater::random::{Task, create_rng};
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rand_distr::Gamma;
use rayon::prelude::*;

use crate::hold_out::{HoldOut, create_short_chain_settings, get_groups, list_fish_by_group};
use crate::report::{Estimate, print_table};

const MIXTURE_SIZE: usize = 150;

/// The performance of one model on one mixture.
struct Score {
    /// The fraction of the groups present whose interval covers their share.
    coverage: f64,
    /// Half the sum of absolute errors: the fraction of the catch that is allocated to the wrong
    /// stock.
    misallocated: f64,
}

/// Shares are Dirichlet(1.5) over up to eight groups, and fish are drawn by those shares. A draw
/// that needs over half of a group's fish is rejected.
fn run_trial(baseline: &Baseline, seed: u32, index: usize) -> [Score; 2] {
    let mut rng = create_rng(seed, Task::Named("coverage", &[index]));
    let by_group = list_fish_by_group(baseline);
    let eligible = Vec::from_iter((0..by_group.len()).filter(|&group| by_group[group].len() >= 90));
    let (present, shares, counts) = loop {
        let present = Vec::from_iter(eligible.sample(&mut rng, 8).copied());
        let gamma = Gamma::new(1.5, 1.0).unwrap();
        let weights = Vec::from_iter(present.iter().map(|_| rng.sample(gamma)));
        let (origins, mut counts) = (WeightedIndex::new(&weights).unwrap(), vec![0; present.len()]);
        (0..MIXTURE_SIZE).for_each(|_| counts[rng.sample::<usize, _>(&origins)] += 1);
        if present.iter().zip(&counts).all(|(&group, count)| 2 * count <= by_group[group].len()) {
            let shares = weights.iter().map(|weight: &f64| weight / origins.total_weight());
            break (present, Vec::from_iter(shares), counts);
        }
    };
    let pools = Vec::from_iter(present.iter().map(|&group| &by_group[group][..]).zip(counts));
    let hold_out = HoldOut::new(baseline, &pools, &mut rng);
    [create_short_chain_settings(), MixtureSettings::rubias()].map(|settings| {
        let estimate = hold_out.estimate_mixture(&settings);
        assert!(estimate.groups.iter().map(|group| &group.name).eq(&get_groups(baseline).names));
        let estimates = present.iter().map(|&group| &estimate.groups[group]).zip(&shares);
        let covered =
            estimates.clone().filter(|(group, share)| (group.lower..=group.upper).contains(share));
        Score {
            coverage: covered.count() as f64 / present.len() as f64,
            misallocated: estimates.map(|(group, share)| (share - group.mean).max(0.0)).sum(),
        }
    })
}

pub fn print_section(chinook: &Baseline, blueback: &Baseline, seed: u32) {
    println!("## Stock composition: coverage and error\n");
    println!(
        "Mixtures of {MIXTURE_SIZE} real fish are held out of a baseline that keeps all its \
         reporting groups. True shares are Dirichlet(1.5) over 8 random chinook groups of at least \
         90 fish, or all 4 blueback groups. The default model runs two chains of 300 sweeps. \
         Coverage is that of 90% credible intervals for the groups present. *Misallocated* is half \
         the sum of absolute errors, with the unknown share counted as an error. Figures are \
         means ± standard errors.\n"
    );
    let rows = [("Chinook", chinook, 200), ("Blueback", blueback, 60)].map(
        |(name, baseline, mixture_count)| {
            let scores: Vec<_> = (0..mixture_count)
                .into_par_iter()
                .map(|index| run_trial(baseline, seed, index))
                .collect();
            let format_cell = |get_statistic: fn(&[Score; 2]) -> f64| {
                format!("{:.3}", Estimate::from_replicates(scores.iter().map(get_statistic)))
            };
            vec![
                name.into(),
                mixture_count.to_string(),
                format_cell(|[default_model, _]| default_model.coverage),
                format_cell(|[_, rubias]| rubias.coverage),
                format_cell(|[default_model, _]| default_model.misallocated),
                format_cell(|[_, rubias]| rubias.misallocated),
                format_cell(|[default_model, rubias]| {
                    default_model.misallocated - rubias.misallocated
                }),
            ]
        },
    );
    let headings = [
        "Baseline",
        "Mixtures",
        "Coverage",
        "Under rubias's model",
        "Misallocated",
        "Under rubias's model",
        "Paired difference",
    ];
    print_table(&headings, rows);
}

#[test]
fn credible_interval_coverage_exceeds_75_percent() {
    let Some(chinook) = crate::support::rubias_files::read_baseline("chinook") else { return };
    // 64 intervals, so a true coverage of 0.85 has a standard error of 0.045.
    let coverage =
        Estimate::from_replicates((0..8).map(|index| run_trial(&chinook, 1, index)[0].coverage));
    assert!(coverage.mean > 0.75, "{coverage}");
}

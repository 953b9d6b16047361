//! Mixtures that contain a stock that was removed from the baseline, and controls that retain it.

use homewater::genotypes::Baseline;
use homewater::index::IndividualIndex;
use homewater::mixture::{MixtureEstimate, MixtureSettings};
use homewater::random::{Task, create_rng};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::hold_out::{
    HoldOut, create_short_chain_settings, get_groups, is_in_interval, list_fish_by_group,
};
use crate::report::{Estimate, print_table};

/// Groups with fewer fish are excluded.
const MIN_FISH: usize = 90;

/// The fish of a group or a collection, and its group.
type Stock = (Vec<IndividualIndex>, usize);

struct Design<'a> {
    name: &'a str,
    baseline: &'a Baseline,
    stocks: Vec<Stock>,
    /// The fish taken from the stock, and from each of up to six other groups.
    sizes: [usize; 2],
    /// Whether the stock is removed from the baseline.
    is_missing: bool,
}

struct Trial {
    truth: f64,
    /// The stock's group, and its true share with the stock.
    group: (String, f64),
    estimate: MixtureEstimate,
}

fn list_large_groups(baseline: &Baseline) -> Vec<Stock> {
    list_fish_by_group(baseline)
        .into_iter()
        .zip(0..)
        .filter(|(fish, _)| fish.len() >= MIN_FISH)
        .collect()
}

/// The collections of at least `min_size` fish whose group has at least [`MIN_FISH`] other fish.
fn list_removable_collections(baseline: &Baseline, min_size: usize) -> Vec<Stock> {
    let by_group = list_fish_by_group(baseline);
    let collections =
        baseline.collections.list_members().into_iter().zip(&get_groups(baseline).index);
    (collections.map(|(fish, group)| (fish, group.unwrap())))
        .filter(|(fish, group)| {
            fish.len() >= min_size && by_group[*group].len() >= fish.len() + MIN_FISH
        })
        .collect()
}

impl Design<'_> {
    /// Tests each stock `round_count` times. Designs that differ only in `is_missing` draw the same
    /// fish.
    fn run_trials(&self, round_count: usize, settings: &MixtureSettings, seed: u32) -> Vec<Trial> {
        let eligible_groups = list_large_groups(self.baseline);
        let run_trial = |index: usize| {
            let (stock, group) = &self.stocks[index % self.stocks.len()];
            let mut rng = create_rng(
                seed,
                Task::Named("missing stock", &[index, self.sizes[0], round_count]),
            );
            let others = Vec::from_iter(eligible_groups.iter().filter(|other| other.1 != *group));
            let mut pools = vec![(&stock[..], self.sizes[0])];
            pools.extend(others.sample(&mut rng, 6).map(|other| (&other.0[..], self.sizes[1])));
            let hold_out = HoldOut::new(self.baseline, &pools, &mut rng);
            let share = self.sizes[0] as f64 / hold_out.fish.len() as f64;
            Trial {
                truth: if self.is_missing { share } else { 0.0 },
                group: (get_groups(self.baseline).names[*group].clone(), share),
                estimate: hold_out
                    .remove_from_baseline(if self.is_missing { stock } else { &[] })
                    .estimate_mixture(settings),
            }
        };
        (0..round_count * self.stocks.len()).into_par_iter().map(run_trial).collect()
    }
}

impl Trial {
    /// Whether the unknown share exceeds half its true value or, if that is 0, 3%.
    fn is_flagged(&self) -> bool {
        self.estimate.unknown.mean > if self.truth > 0.0 { self.truth / 2.0 } else { 0.03 }
    }

    fn is_covered(&self) -> bool {
        let (unknown, size) = (&self.estimate.unknown, self.estimate.size);
        is_in_interval([unknown.lower, unknown.upper], self.truth, size)
    }
}

fn format_count(trials: &[Trial], predicate: impl Fn(&Trial) -> bool) -> String {
    trials.iter().filter(|trial| predicate(trial)).count().to_string()
}

fn compute_mean(trials: &[Trial], get_statistic: impl Fn(&Trial) -> f64) -> f64 {
    Estimate::from_replicates(trials.iter().map(get_statistic)).mean
}

const HEADINGS: [&str; 8] = [
    "Design",
    "Mixtures",
    "True unknown share",
    "Mean estimate",
    "Mean P(unknown)",
    "Flagged",
    "90% credible interval covers",
    "Converged",
];

fn format_row(name: &str, trials: &[Trial]) -> Vec<String> {
    vec![
        name.into(),
        trials.len().to_string(),
        format!("{:.3}", trials[0].truth),
        format!("{:.3}", compute_mean(trials, |trial| trial.estimate.unknown.mean)),
        format!("{:.2}", compute_mean(trials, |trial| trial.estimate.unknown.probability)),
        format_count(trials, Trial::is_flagged),
        format_count(trials, Trial::is_covered),
        format_count(trials, |trial| trial.estimate.convergence.converged),
    ]
}

fn create_chinook_design<'a>(
    name: &'a str,
    baseline: &'a Baseline,
    is_missing: bool,
) -> Design<'a> {
    Design { name, baseline, stocks: list_large_groups(baseline), sizes: [30, 28], is_missing }
}

pub fn print_section(chinook: &Baseline, blueback: &Baseline, seed: u32) {
    println!("## Stock composition: stocks that the baseline lacks\n");
    println!(
        "Each of the 22 chinook groups with at least 90 fish gives 30 of them to a mixture, and 6 \
         other such groups give 28 each. The mixture is analysed under the default settings with \
         the rest of the group taken out of the baseline, and with it left in. A mixture is \
         *flagged* when the estimate exceeds half the true unknown share or, if that is 0, 3%.\n"
    );
    let designs = [("Group missing", true), ("Complete baseline", false)]
        .map(|(name, is_missing)| create_chinook_design(name, chinook, is_missing));
    let default_trials =
        designs.each_ref().map(|design| design.run_trials(1, &MixtureSettings::default(), seed));
    print_table(
        &HEADINGS,
        designs.iter().zip(&default_trials).map(|(design, trials)| format_row(design.name, trials)),
    );
    let undetected =
        default_trials[0].iter().filter(|trial| !trial.is_flagged()).map(|trial| &*trial.group.0);
    println!("Not found: {}.\n", Vec::from_iter(undetected).join(", "));

    println!(
        "Fresh draws and other designs follow, with two chains of 300 sweeps and otherwise the \
         default settings. Blueback has 4 groups, 13 microsatellites and 50 fish from each other group.\n"
    );
    let create_sized_design =
        |name, sizes| Design { sizes, ..create_chinook_design(name, chinook, true) };
    let create_blueback_design = |name, is_missing| Design {
        sizes: [30, 50],
        ..create_chinook_design(name, blueback, is_missing)
    };
    let designs = [
        (2, create_chinook_design("Chinook, group missing", chinook, true)),
        (2, create_chinook_design("Chinook, complete baseline", chinook, false)),
        (1, create_sized_design("Chinook, group missing", [10, 32])),
        (1, create_sized_design("Chinook, group missing", [80, 20])),
        (1, create_sized_design("Chinook, group missing", [90, 0])),
        (
            1,
            Design {
                stocks: list_removable_collections(chinook, 30),
                ..create_sized_design("Chinook, collection missing", [30, 28])
            },
        ),
        (5, create_blueback_design("Blueback, group missing", true)),
        (5, create_blueback_design("Blueback, complete baseline", false)),
        (
            1,
            Design {
                stocks: list_removable_collections(blueback, 30),
                ..create_blueback_design("Blueback, collection missing", true)
            },
        ),
    ];
    let short_trials = designs.each_ref().map(|(round_count, design)| {
        design.run_trials(*round_count, &create_short_chain_settings(), seed)
    });
    let rows = designs
        .iter()
        .zip(&short_trials)
        .map(|((_, design), trials)| format_row(design.name, trials));
    print_table(&HEADINGS[..7], rows.map(|row| row[..7].into()));
    print_relatives([("Chinook", &short_trials[5]), ("Blueback", &short_trials[8])]);
    print_calibration([
        ("Chinook", default_trials.iter().chain(&short_trials[..2]).flatten().collect()),
        ("Blueback", short_trials[6..8].iter().flatten().collect()),
    ]);
}

fn print_relatives(species: [(&str, &Vec<Trial>); 2]) {
    println!("When one collection is missing, the mean share given to its group:\n");
    let headings = ["Baseline", "True", "Alone", "With relatives", "That interval covers"];
    let rows = species.map(|(name, trials)| {
        let get_group = |trial: &Trial| {
            trial.estimate.groups.iter().find(|group| group.name == trial.group.0).unwrap().clone()
        };
        let is_covered = |trial: &Trial| {
            let share = get_group(trial).with_relatives;
            is_in_interval([share.lower, share.upper], trial.group.1, trial.estimate.size)
        };
        vec![
            name.into(),
            format!("{:.3}", trials[0].group.1),
            format!("{:.3}", compute_mean(trials, |trial| get_group(trial).mean)),
            format!("{:.3}", compute_mean(trials, |trial| get_group(trial).with_relatives.mean)),
            format!("{} of {}", format_count(trials, is_covered), trials.len()),
        ]
    });
    print_table(&headings, rows);
}

fn print_calibration(species: [(&str, Vec<&Trial>); 2]) {
    println!(
        "Calibration, over the paired designs, in half of which a group of 30 fish is missing. \
         Each cell counts the mixtures that lack a group, among those given that P(unknown).\n"
    );
    let rows = species.map(|(name, trials)| {
        let mut bins = [[0; 2]; 4];
        for trial in trials {
            let edges = [0.1, 0.5, 0.9].iter();
            let bin = edges.filter(|&&edge| trial.estimate.unknown.probability >= edge).count();
            bins[bin][0] += usize::from(trial.truth > 0.0);
            bins[bin][1] += 1;
        }
        let cells =
            bins.map(|[missing_count, total_count]| format!("{missing_count} of {total_count}"));
        [name.into()].into_iter().chain(cells).collect()
    });
    print_table(&["Baseline", "Under 0.1", "0.1 to 0.5", "0.5 to 0.9", "Over 0.9"], rows);
}

#[test]
fn distinct_group_is_flagged_only_when_missing() {
    let Some(chinook) = crate::support::rubias_files::read_baseline("chinook") else { return };
    for is_missing in [true, false] {
        let mut design = create_chinook_design("", &chinook, is_missing);
        design.stocks.retain(|stock| get_groups(&chinook).names[stock.1] == "KlamathR");
        let trials = design.run_trials(2, &create_short_chain_settings(), 1);
        assert!(trials.iter().all(|trial| trial.is_flagged() == is_missing));
    }
}

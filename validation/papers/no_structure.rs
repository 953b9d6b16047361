//! The false positive rate of each method in one panmictic population, which neither paper reports.

use homewater::baps::BapsSearch::{Paper, Thorough};
use homewater::simulate::Recipe;
use homewater::simulate::SimulatedMarker::{self, Aflp, Microsatellite, Snp};

use crate::baltic::run_baps;
use crate::flock_trial::Trial;
use crate::replicates::{derive_seed, estimate_proportion, run_replicates, simulate_sample};
use crate::report::{Estimate, print_table};
use crate::row;

const REPLICATE_COUNT: usize = 25;
const MAX_K: usize = 10;

/// The individual count, locus count, marker type and marker label.
const DESIGNS: [(usize, usize, SimulatedMarker, &str); 7] = [
    (30, 10, Microsatellite, "microsatellites"),
    (60, 10, Microsatellite, "microsatellites"),
    (60, 30, Microsatellite, "microsatellites"),
    (200, 10, Microsatellite, "microsatellites"),
    (60, 20, Snp, "SNPs"),
    (60, 100, Snp, "SNPs"),
    (60, 100, Aflp, "AFLP bands"),
];

pub fn print_report(seed: u32) {
    println!(
        "## No structure\n\n\
         Neither paper measures how often its method finds clusters in one panmictic \
         population. Each row has {REPLICATE_COUNT} such samples; microsatellites have 10 alleles. \
         FLOCK has a false positive if it gives any verdict but \"undecided\", and BAPS if its \
         best partition under a bound of {MAX_K} has more than one cluster. The thorough search \
         has two runs here.\n"
    );
    let format_row = |(individuals, loci, marker, name)| {
        let recipe = Recipe { populations: 1, individuals, loci, marker, ..Recipe::default() };
        let trials = run_replicates(
            REPLICATE_COUNT,
            derive_seed(seed, name, &[individuals, loci]),
            |seed| {
                let study = simulate_sample(&recipe, seed).study;
                let cluster_counts =
                    [Paper, Thorough].map(|search| run_baps(&study, search, MAX_K, seed).k);
                (Trial::new(study.sample(), 1, seed), cluster_counts)
            },
        );
        let format_baps_cell = |search: usize| {
            let iter_cluster_counts = || trials.iter().map(|trial| trial.1[search]);
            let mean = Estimate::from_replicates(iter_cluster_counts().map(|k| k as f64)).mean;
            format!(
                "{}, mean k {mean:.1}",
                estimate_proportion(iter_cluster_counts().map(|k| k > 1))
            )
        };
        row![
            individuals,
            format!("{loci} {name}"),
            estimate_proportion(trials.iter().map(|trial| !trial.0.is_undecided())),
            estimate_proportion(trials.iter().map(|trial| trial.0.is_point_estimate())),
            format_baps_cell(0),
            format_baps_cell(1),
        ]
    };
    let headings = [
        "Individuals",
        "Loci",
        "FLOCK",
        "FLOCK, a point estimate",
        "BAPS, the paper's search",
        "BAPS, thorough search",
    ];
    print_table(&headings, DESIGNS.map(format_row));
    println!(
        "FLOCK's rule counts runs that end alike, and a small sample has so few end states that \
         six runs in 50 often do by chance. BAPS's prior is flat over partitions, and there are so \
         many partitions that the best of them often beats the single cluster. Neither method's \
         number of clusters is by itself evidence that there is structure.\n"
    );
}

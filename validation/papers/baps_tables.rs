//! Tables 2 to 8 of the BAPS paper.

use homewater::baps::BapsSearch::{self, Paper, Thorough};
use homewater::index::ClusterIndex;
use homewater::simulate::{Agreement, compare_with_baseline};

use crate::baltic::{Fit, SHAPES, Trial, map_fits};
use crate::baps_published::{
    Design, MEAN_TABLES, MeanTable, OUTGROUPS, SINGLE_CATCH_TABLES, STOCKS, Scale,
    SingleCatchTable, create_design,
};
use crate::replicates::{compute_trimmed_range, derive_seed, estimate_proportion, run_replicates};
use crate::report::{Estimate, print_table};
use crate::row;

const II: usize = 2;
/// Smaller clusters are not counted as major clusters.
const MIN_MAJOR_CLUSTER_SIZE: u32 = 5;

pub fn print_report(seed: u32) {
    println!(
        "## BAPS: the paper's tables\n\n\
         Corander, Marttinen and Mäntyniemi (2006), on the fitted stocks above, with the paper's \
         search: the best of 12 runs, under a bound K of 10, or of 6 for Table 3. Each cell has \
         our mean and its standard error, then the paper's figure in brackets.\n"
    );
    print_mean_tables(seed);
    print_outgroup_table(seed);
    print_single_catch_tables(seed);
    print_search_comparison(seed);
}

fn run_trials(design: Design, fits_per_shape: usize, seed: u32) -> Vec<Trial> {
    map_fits(fits_per_shape, seed, |fit, seed| fit.run_trial(design, Paper, seed))
}

/// The proportion of one origin's fish allocated to a stock, or in column 5 to any new cluster.
fn estimate_allocation_rate(
    trials: &[Trial],
    scale: Scale,
    origin: usize,
    column: usize,
) -> Estimate {
    let to_column = |row: &[f64]| if column < 5 { row[column] } else { row[5..].iter().sum() };
    let count_fish = |trial: &Trial| match scale {
        Scale::Probabilities => (trial.result.units.iter())
            .filter(|unit| trial.truth.populations.index[unit.members[0]] == Some(origin))
            // Eq. 5 has no term for a new singleton cluster.
            .map(|unit| to_column(&unit.probabilities) / unit.probabilities.iter().sum::<f64>())
            .sum(),
        _ => to_column(&Vec::from_iter(
            trial.agreement.counts.0[origin].iter().map(|&count| count.into()),
        )),
    };
    Estimate::from_replicates(
        trials.iter().map(|trial| count_fish(trial) / trial.truth.counts[origin] as f64),
    )
}

/// The largest deviation of a correct-allocation rate from the paper's, and its stock.
fn find_max_deviation(trials: &[Trial], table: &MeanTable) -> (f64, usize) {
    let compute_deviation = |stock| {
        (
            estimate_allocation_rate(trials, table.scale, stock, stock).mean
                - table.get_proportion(stock, stock),
            stock,
        )
    };
    (0..5)
        .map(compute_deviation)
        .max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))
        .expect("there are five stocks")
}

fn print_mean_tables(seed: u32) {
    const FITS_PER_SHAPE: usize = 70;
    let (mut summary, mut cells) = (Vec::new(), Vec::new());
    for table in &MEAN_TABLES {
        let trials = run_trials(table.design, FITS_PER_SHAPE, derive_seed(seed, table.name, &[]));
        let (deviation, stock) = find_max_deviation(&trials, table);
        let observed = estimate_allocation_rate(&trials, table.scale, stock, stock);
        let published_error = observed.error * (trials.len() as f64 / 20.0).sqrt();
        let new_cluster_rate =
            estimate_proportion(trials.iter().map(|trial| trial.result.sources.len() > 5));
        summary.push(row![
            table.name,
            table.caption,
            format!("{deviation:+.3} ± {:.3}, {}", observed.error, STOCKS[stock]),
            format!("{published_error:.3}"),
            new_cluster_rate
        ]);
        for (origin, name) in STOCKS.iter().enumerate() {
            let format_cell = |column| {
                let observed = estimate_allocation_rate(&trials, table.scale, origin, column);
                let bold = if column == origin { "**" } else { "" };
                format!("{bold}{observed:.3}{bold} ({:.2})", table.get_proportion(origin, column))
            };
            cells.push([row![table.name, name], (0..6).map(format_cell).collect()].concat());
        }
    }
    println!(
        "### Tables 2, 5, 6 and 7: a complete baseline\n\n\
         {} catches for each table, each from a fit of its own; the paper has 20 from one set of \
         frequencies. The deviation is our correct-allocation rate minus the paper's. The baseline \
         holds every stock, so any new cluster is spurious.\n",
        FITS_PER_SHAPE * SHAPES.len()
    );
    print_table(
        &[
            "Table",
            "Design",
            "Largest deviation",
            "Standard error of a mean of 20",
            "Catches with a new cluster",
        ],
        summary,
    );
    println!(
        "The largest deviation is for TornW in Table 2C, at about 0.1. Two things add up there. \
         With five fish in each baseline, catches vary so much that the paper's mean of 20 is \
         itself uncertain. And in all of the paper's tables TornW is allocated less accurately \
         than Ii, its nearest neighbour, while in ours the two fare more nearly alike: a distance \
         is the same both ways, so the fit cannot recover whatever sets the real pair apart.\n\n\
         Proportions of each origin's fish, by where they were allocated:\n"
    );
    print_table(&[&["Table", "Origin"], &STOCKS[..], &["Other"]].concat(), cells);
}

/// The three columns of Table 3 on one fit.
fn compute_recognition_rates(
    fit: &Fit,
    outgroup: usize,
    (catch_count, search): (usize, BapsSearch),
    seed: u32,
) -> [f64; 3] {
    let (mut catch, mut baseline) = ([0; 5], [0; 5]);
    (catch[II], catch[outgroup], baseline[II]) = (40, 10, 40);
    let design = Design { max_k: 6, ..create_design(catch, baseline) };
    let trials = run_replicates(catch_count, seed, |seed| {
        let counts = fit.run_trial(design, search, seed).agreement.counts.0;
        let (ii, masked) = (f64::from(counts[II][0]), f64::from(counts[outgroup][0]));
        [ii / 40.0, 1.0 - masked / 10.0, f64::from(masked <= 5.0)]
    });
    [0, 1, 2].map(|column| Estimate::from_replicates(trials.iter().map(|trial| trial[column])).mean)
}

fn print_outgroup_table(seed: u32) {
    const FITS_PER_SHAPE: usize = 4;
    println!(
        "### Table 3: an unknown stock beside Ii\n\n\
         40 fish of Ii, whose baseline has 40, and 10 of a stock with no baseline, which count as \
         recognised if they are put in any new cluster. The paper has 50 catches from one set of \
         frequencies; we repeat that on {} fits. Equal distances do not make equally hard \
         problems, so the last column shows how far one set of frequencies can deviate.\n",
        FITS_PER_SHAPE * SHAPES.len()
    );
    let format_row = |(stock, paper): (usize, [f64; 3])| {
        let fits = map_fits(FITS_PER_SHAPE, derive_seed(seed, "3", &[]), |fit, seed| {
            compute_recognition_rates(fit, stock, (50, Paper), seed)
        });
        let iter_column = |index: usize| fits.iter().map(move |fit| fit[index]);
        let format_cell = |index: usize| {
            format!("{:.3} ({:.3})", Estimate::from_replicates(iter_column(index)), paper[index])
        };
        let [low, high] = compute_trimmed_range(iter_column(1), 0.0);
        row![
            STOCKS[stock],
            format_cell(0),
            format_cell(1),
            format_cell(2),
            format!("{low:.2} to {high:.2}")
        ]
    };
    let headings = [
        "Outgroup",
        "Ii recognised",
        "Outgroup recognised",
        "Catches with half of it recognised",
        "Outgroup recognised, by fit",
    ];
    print_table(&headings, OUTGROUPS.map(format_row));
    let thorough = map_fits(FITS_PER_SHAPE, derive_seed(seed, "3", &[]), |fit, seed| {
        compute_recognition_rates(fit, OUTGROUPS[3].0, (15, Thorough), seed)[1]
    });
    println!(
        "TornW is the largest departure. Ten fish so similar to Ii are on the edge of forming a \
         cluster at all, so the rate turns on the unpublished frequencies, and the paper's lies \
         near the top of the range of our fits. The search matters less: on the same fits, the \
         thorough one recognises {} of TornW.\n",
        Estimate::from_replicates(thorough)
    );
}

/// Scores a published table in the same way as a simulated catch.
fn score_published_table(table: &SingleCatchTable) -> Agreement {
    let fish = (0..5).flat_map(|origin| {
        let clusters = table.counts[origin].iter().enumerate();
        clusters.flat_map(move |(cluster, &count)| {
            vec![(Some(origin), Some(ClusterIndex(cluster))); count]
        })
    });
    let (truth, assignment): (Vec<_>, Vec<_>) = fish.unzip();
    let collections = Vec::from_iter((0..5).filter(|&stock| table.design.baseline[stock] > 0));
    compare_with_baseline(&truth, &assignment, &collections)
}

fn count_clusters(agreement: &Agreement, min_size: u32) -> f64 {
    let get_size = |cluster: usize| agreement.counts.0.iter().map(|row| row[cluster]).sum::<u32>();
    (0..agreement.matches.len()).filter(|&cluster| get_size(cluster) >= min_size).count() as f64
}

fn print_single_catch_tables(seed: u32) {
    const FITS_PER_SHAPE: usize = 20;
    println!(
        "### Tables 4 and 8: a partial baseline, or none\n\n\
         Each of the paper's tables is one catch, of 30 fish a stock in Table 4 and 25 in Table 8; \
         we have {}. New clusters are matched to the stocks that the baseline lacks so that most \
         fish are right, in the paper's tables as in ours.\n",
        FITS_PER_SHAPE * SHAPES.len()
    );
    let format_row = |table: &SingleCatchTable| {
        let trials = run_trials(table.design, FITS_PER_SHAPE, derive_seed(seed, table.name, &[]));
        let (iter_agreements, paper) =
            (|| trials.iter().map(|trial| &trial.agreement), score_published_table(table));
        let format_cluster_count = |min_size| {
            let mean = Estimate::from_replicates(
                iter_agreements().map(|agreement| count_clusters(agreement, min_size)),
            );
            format!("{mean:.1} ({})", count_clusters(&paper, min_size))
        };
        let [low, high] =
            compute_trimmed_range(iter_agreements().map(|agreement| agreement.correct), 0.05);
        row![
            table.name,
            table.caption,
            format!(
                "{:.2} ({:.2})",
                Estimate::from_replicates(iter_agreements().map(|agreement| agreement.correct)),
                paper.correct
            ),
            format!("{low:.2} to {high:.2}"),
            format_cluster_count(1),
            format_cluster_count(MIN_MAJOR_CLUSTER_SIZE),
        ]
    };
    let major_cluster_heading = format!("Clusters of {MIN_MAJOR_CLUSTER_SIZE} fish or more");
    print_table(
        &[
            "Table",
            "Baseline",
            "Proportion correct",
            "Middle 90% of ours",
            "Clusters",
            &major_cluster_heading,
        ],
        SINGLE_CATCH_TABLES.iter().map(format_row),
    );
}

fn print_search_comparison(seed: u32) {
    const FITS_PER_SHAPE: usize = 8;
    println!(
        "Our extra clusters are a few outlying fish each, which the flat prior on partitions does \
         nothing to discourage.\n\n\
         In Tables 4B and 4C our mean is well under the paper's one catch. The cause is the \
         search and not the model: the greedy search often stops with an unknown stock still \
         inside a baseline stock's cluster. On the same {} catches, two runs of the thorough \
         search, which is the default, score higher and close the gap:\n",
        FITS_PER_SHAPE * SHAPES.len()
    );
    let format_row = |table: &SingleCatchTable| {
        let pairs = map_fits(FITS_PER_SHAPE, derive_seed(seed, table.name, &[]), |fit, seed| {
            [Paper, Thorough].map(|search| fit.run_trial(table.design, search, seed))
        });
        let estimate_accuracy = |index: usize| {
            Estimate::from_replicates(pairs.iter().map(|pair| pair[index].agreement.correct))
        };
        let gains = pairs.iter().map(|[paper, thorough]| {
            thorough.result.log_marginal_likelihood - paper.result.log_marginal_likelihood
        });
        let paper = format!("{:.2}", score_published_table(table).correct);
        row![
            table.name,
            paper,
            estimate_accuracy(0),
            estimate_accuracy(1),
            format!("{:.0}", Estimate::from_replicates(gains))
        ]
    };
    print_table(
        &["Table", "Paper", "The paper's search", "Thorough search", "Gain in ln p(data)"],
        SINGLE_CATCH_TABLES[1..3].iter().map(format_row),
    );
}

#[test]
fn allocation_with_a_complete_baseline_is_within_a_tenth_of_table_2a() {
    let (deviation, stock) =
        find_max_deviation(&run_trials(MEAN_TABLES[0].design, 8, 1), &MEAN_TABLES[0]);
    assert!(deviation.abs() < 0.1, "{deviation} for {}", STOCKS[stock]);
}

#[test]
fn outgroup_recognition_is_highest_for_neva_and_lowest_for_tornionjoki() {
    let [neva, oulu, simo, tornionjoki] = OUTGROUPS.map(|(stock, _)| {
        Estimate::from_replicates(map_fits(4, 1, |fit, seed| {
            compute_recognition_rates(fit, stock, (2, Paper), seed)[1]
        }))
        .mean
    });
    assert!(
        neva > oulu.max(simo) && tornionjoki < oulu.min(simo),
        "{neva} {oulu} {simo} {tornionjoki}"
    );
}

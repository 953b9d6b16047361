//! Table 1 and Figures 3b and 4 of the FLOCK paper: island and stepping-stone populations.

use homewater::flock::FlockVerdict;
use homewater::simulate::Divergence::{self, Island, SteppingStone};
use homewater::simulate::Recipe;

use crate::breeding::breed_generations;
use crate::flock_trial::{Trial, format_accuracy, format_verdicts};
use crate::replicates::{
    count_matching, create_populations, derive_seed, draw_sample, run_replicates,
};
use crate::report::print_table;
use crate::row;
use crate::simulator::compute_expected_fst;

pub const MIGRANTS: [f64; 4] = [0.01, 1.0, 5.0, 375.0];
const LOCUS_COUNTS: [usize; 5] = [10, 20, 30, 40, 50];
const REPLICATE_COUNT: usize = 3;
const BRED_GENERATION_COUNT: usize = 10;

/// The paper's verdicts: a row for each number of loci, and in it one for each Nm.
const TABLE_1: [(Divergence, usize, [&str; 5]); 4] = [
    (Island, 2, ["2 2 2+ ?", "2 2 2+ ?", "2 2 2+ ?", "2 2 2+ ?", "2 2 2 ?"]),
    (Island, 4, ["4 4+ ? ?", "4 4 ? ?", "4 4 4+ ?", "4 4 4+ ?", "4 4 4+ ?"]),
    (Island, 8, ["8 8+ ? ?", "8 8 ? ?", "8 8 8+ ?", "8 8 ? ?", "8 8 ? ?"]),
    (SteppingStone, 8, ["8 8+ 4+ ?", "8 8 4+ ?", "8 7+ 7+ ?", "8 8 7+ ?", "8 8 6+ ?"]),
];

/// The replicates of one of the paper's 80 settings.
struct Cell {
    model: Divergence,
    k: usize,
    migrants: f64,
    locus_count: usize,
    paper: &'static str,
    trials: Vec<Trial>,
}

pub fn get_model_name(model: Divergence) -> &'static str {
    if model == Island { "Island" } else { "Stepping stone" }
}

pub fn create_recipe(model: Divergence, k: usize, migrants: f64) -> Recipe {
    Recipe { model, populations: k, migrants, loci: 50, individuals: 30 * k, ..Recipe::default() }
}

/// Evolves one set of populations, and analyses new individuals at each number of loci.
fn run_trials(base_recipe: &Recipe, locus_counts: &[usize], seed: u32) -> Vec<Trial> {
    let populations = create_populations(base_recipe, seed);
    let run_trial = |&loci: &usize| {
        let (recipe, seed) =
            (Recipe { loci, ..base_recipe.clone() }, derive_seed(seed, "loci", &[loci]));
        let individuals = recipe.populations * recipe.population_size;
        let founders = draw_sample(&populations, &Recipe { individuals, ..recipe.clone() }, seed);
        Trial::new(
            &breed_generations(&founders, &recipe, BRED_GENERATION_COUNT, seed),
            recipe.populations,
            seed,
        )
    };
    locus_counts.iter().map(run_trial).collect()
}

fn get_column(replicates: &[Vec<Trial>], index: usize) -> Vec<Trial> {
    replicates.iter().map(|trials| trials[index].clone()).collect()
}

fn derive_setting_seed(seed: u32, model: Divergence, k: usize, migrants: f64) -> u32 {
    derive_seed(seed, get_model_name(model), &[k, migrants as usize])
}

pub fn print_report(seed: u32) {
    let mut cells = Vec::new();
    for (model, k, published) in TABLE_1 {
        let by_migrants = MIGRANTS.map(|migrants| {
            run_replicates(REPLICATE_COUNT, derive_setting_seed(seed, model, k, migrants), |seed| {
                run_trials(&create_recipe(model, k, migrants), &LOCUS_COUNTS, seed)
            })
        });
        for (index, (loci, row)) in LOCUS_COUNTS.into_iter().zip(published).enumerate() {
            for ((migrants, replicates), paper) in
                MIGRANTS.into_iter().zip(&by_migrants).zip(row.split(' '))
            {
                cells.push(Cell {
                    model,
                    k,
                    migrants,
                    locus_count: loci,
                    paper,
                    trials: get_column(replicates, index),
                });
            }
        }
    }
    println!(
        "## FLOCK: the paper's tables\n\n\
         Duchesne and Turgeon (2012), with FLOCK's default settings. A verdict of `4` is exactly \
         4, `4+` is at least 4 and `?` is undecided. As in the paper, a verdict is right if it is \
         K or has K as its lower bound. The paper's figures are in brackets.\n"
    );
    print_table_1(&cells);
    print_stepping_stone_table(&cells, seed);
    print_eight_island_note(&cells);
    print_figure_4(&cells, seed);
}

fn filter_trials(cells: &[Cell], predicate: impl Fn(&Cell) -> bool) -> Vec<Trial> {
    cells.iter().filter(|cell| predicate(cell)).flat_map(|cell| cell.trials.clone()).collect()
}

fn print_table_1(cells: &[Cell]) {
    println!(
        "### Table 1: migration\n\n\
         Each setting has {REPLICATE_COUNT} independent replicates, to the paper's one. The \
         paper's simulator follows individuals, so ours are bred for {BRED_GENERATION_COUNT} \
         further generations before 30 a population are sampled. The five numbers of loci in a \
         replicate share allele frequencies, but not individuals.\n"
    );
    let format_row = |cells: &[Cell]| {
        let verdicts =
            cells.iter().map(|cell| format!("{} ({})", format_verdicts(&cell.trials), cell.paper));
        [row![get_model_name(cells[0].model), cells[0].k, cells[0].locus_count], verdicts.collect()]
            .concat()
    };
    let headings = ["Model", "K", "Loci", "Nm = 0.01", "Nm = 1", "Nm = 5", "Nm = 375"];
    print_table(&headings, cells.chunks(MIGRANTS.len()).map(format_row));

    let format_summary_row = |model: Divergence, migrants: &[f64]| {
        let is_selected = |cell: &Cell| cell.model == model && migrants.contains(&cell.migrants);
        let observed = filter_trials(cells, is_selected);
        let paper = Vec::from_iter(cells.iter().filter(|cell| is_selected(cell)));
        let format_counts = |trial_predicate: fn(&Trial) -> bool,
                             cell_predicate: fn(&Cell) -> bool| {
            let published_count = count_matching(&paper, |cell| cell_predicate(cell));
            format!(
                "{} of {} ({published_count} of {})",
                count_matching(&observed, |trial| trial_predicate(trial)),
                observed.len(),
                paper.len()
            )
        };
        row![
            get_model_name(model),
            Vec::from_iter(migrants.iter().map(f64::to_string)).join(" or "),
            format_counts(Trial::is_correct, |cell| cell.paper.trim_end_matches('+').parse()
                == Ok(cell.k)),
            format_accuracy(observed.iter().filter(|trial| trial.is_point_estimate())),
            format_counts(Trial::is_undecided, |cell| cell.paper == "?"),
            format_counts(Trial::is_wrong_point_estimate, |cell| cell
                .paper
                .parse()
                .is_ok_and(|k: usize| k != cell.k)),
        ]
    };
    let rows = [Island, SteppingStone]
        .map(|model| [0..2, 2..3, 3..4].map(|range| format_summary_row(model, &MIGRANTS[range])));
    print_table(
        &[
            "Model",
            "Nm",
            "Right",
            "% correct at a right point estimate",
            "Undecided",
            "A wrong point estimate",
        ],
        rows.concat(),
    );

    let structured = filter_trials(cells, |cell| cell.migrants < MIGRANTS[3]);
    let (point_estimates, lower_bounds): (Vec<_>, Vec<_>) =
        structured.into_iter().partition(Trial::is_point_estimate);
    println!(
        "Up to Nm = 5, the percentage allocated correctly is {} (99.6) where the point estimate \
         is right, and {} (91.7) where the lower bound is. At Nm = 375 there is next to no \
         structure, so any verdict there is a false positive; see \"No structure\" below.\n",
        format_accuracy(&point_estimates),
        format_accuracy(&lower_bounds),
    );
}

fn print_stepping_stone_table(cells: &[Cell], seed: u32) {
    println!(
        "The largest departure is on stepping stones at Nm = 5. The paper's five verdicts are all \
         lower bounds under 8, while ours are often 8, or a wrong \"exactly 2\". The second is \
         the published rule at work: a line of populations has one best cut, and if every run \
         finds it, the rule stops at k = 2. The paper's populations seem to have differed less \
         than its stated Nm implies, since it prints an FST of 0.03. With more migration our \
         verdicts become lower bounds like the paper's, though \"exactly 2\" does not vanish:\n"
    );
    let format_row = |migrants: f64| {
        let base_recipe = create_recipe(SteppingStone, 8, migrants);
        let mut all_trials =
            filter_trials(cells, |cell| cell.model == SteppingStone && cell.migrants == migrants);
        if all_trials.is_empty() {
            let seed = derive_setting_seed(seed, SteppingStone, 8, migrants);
            all_trials = run_replicates(REPLICATE_COUNT, seed, |seed| {
                run_trials(&base_recipe, &LOCUS_COUNTS, seed)
            })
            .concat();
        }
        let is_underestimate =
            |trial: &&Trial| matches!(trial.verdict, FlockVerdict::AtLeast { k } if k < 8);
        row![
            migrants,
            format!("{:.3}", compute_expected_fst(&base_recipe)),
            all_trials.len(),
            count_matching(&all_trials, |trial| trial.is_correct()),
            count_matching(&all_trials, is_underestimate),
            count_matching(&all_trials, |trial| trial.is_wrong_point_estimate()),
        ]
    };
    print_table(
        &[
            "Nm",
            "FST in theory",
            "Verdicts",
            "Right",
            "A lower bound under 8",
            "A wrong point estimate",
        ],
        [5.0, 10.0, 17.0].map(format_row),
    );
}

fn print_eight_island_note(cells: &[Cell]) {
    let trials = filter_trials(cells, |cell| {
        (cell.model, cell.k, cell.migrants) == (Island, 8, 5.0) && cell.locus_count >= 30
    });
    let iter_low_k_plateaus = || trials.iter().flat_map(|trial| trial.plateaus.iter().take(4));
    println!(
        "With eight islands at Nm = 5, the paper is undecided at 40 and 50 loci though right at \
         30. FLOCK gives up after four values of k with no plateau, and here reaching k = 8 hangs \
         on a few runs that happen to agree: of our {} results at k = 2 to 5 with 30 loci or more, \
         {} have no plateau and another {} none longer than 3. We count runs that end in the same \
         cycle as a plateau, which the paper's comparison of final scores can miss, so we give up \
         less often.\n",
        iter_low_k_plateaus().count(),
        count_matching(iter_low_k_plateaus(), |plateaus| plateaus.is_empty()),
        count_matching(iter_low_k_plateaus(), |plateaus| plateaus
            .first()
            .is_some_and(|&longest| longest <= 3)),
    );
}

fn print_figure_4(cells: &[Cell], seed: u32) {
    const FIGURE_LOCUS_COUNTS: [usize; 3] = [10, 30, 50];
    println!(
        "### Figures 3b and 4: islands at Nm = 5\n\n\
         Five replicates of each setting, as in the paper; the first {REPLICATE_COUNT} are those \
         above.\n"
    );
    let (mut rows, mut all_trials, mut high_power_trials) = (Vec::new(), Vec::new(), Vec::new());
    for k in [2, 4, 8] {
        let extra_replicates =
            run_replicates(5 - REPLICATE_COUNT, derive_seed(seed, "Figure 4", &[k]), |seed| {
                run_trials(&create_recipe(Island, k, 5.0), &FIGURE_LOCUS_COUNTS, seed)
            });
        for (index, loci) in FIGURE_LOCUS_COUNTS.into_iter().enumerate() {
            let key = (Island, k, 5.0, loci);
            let table_trials = filter_trials(cells, |cell| {
                (cell.model, cell.k, cell.migrants, cell.locus_count) == key
            });
            let trials = [table_trials, get_column(&extra_replicates, index)].concat();
            rows.push(row![k, loci, format_verdicts(&trials), format_accuracy(&trials)]);
            if loci == 50 || (loci == 30 && k > 2) {
                high_power_trials.extend(trials.clone());
            }
            all_trials.extend(trials);
        }
    }
    print_table(&["K", "Loci", "Verdicts", "% correct where the verdict is right"], rows);
    let (correct_count, undecided_count) = (
        count_matching(&all_trials, |trial| trial.is_correct()),
        count_matching(&all_trials, |trial| trial.is_undecided()),
    );
    let is_overestimate =
        |trial: &&Trial| matches!(trial.verdict, FlockVerdict::AtLeast { k } if k > 2);
    println!(
        "In all, {correct_count} verdicts are right (28), {} wrong (2) and {undecided_count} \
         undecided (15). Of the wrong ones, {} are bounds over 2 where K is 2: among only 60 \
         individuals, long plateaus arise by chance, as \"No structure\" shows.\n\n\
         Where the verdict is right, the percentage allocated correctly is {} (94.3). The paper \
         averages only the data sets on which STRUCTURE was right too, which leaves out the \
         hardest. Without the settings of 10 loci, and that of K = 2 with 30, ours is {}.\n",
        all_trials.len() - correct_count - undecided_count,
        count_matching(&all_trials[..5 * FIGURE_LOCUS_COUNTS.len()], is_overestimate),
        format_accuracy(&all_trials),
        format_accuracy(&high_power_trials),
    );
}

#[test]
fn nine_in_ten_verdicts_are_correct_on_islands_with_low_migration() {
    let run_at_migration = |migrants| {
        let base_recipe = Recipe { loci: 20, ..create_recipe(Island, 4, migrants) };
        run_replicates(5, derive_setting_seed(1, Island, 4, migrants), |seed| {
            run_trials(&base_recipe, &[20], seed)
        })
        .concat()
    };
    let trials = [0.01, 1.0].map(run_at_migration).concat();
    assert!(
        count_matching(&trials, |trial| trial.is_correct()) >= 9,
        "{}",
        format_verdicts(&trials)
    );
    assert!(trials.iter().filter_map(|trial| trial.accuracy).all(|fraction| fraction > 0.95));
}

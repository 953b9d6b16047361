//! Seeded replicates, and summaries of them.

use homewater::progress::Progress;
use homewater::random::{Task, create_rng};
use homewater::simulate::{Populations, Recipe, Simulated};
use rand::Rng;
use rayon::prelude::*;

use crate::report::Estimate;

/// An independent seed for one `task` of the validation.
pub fn derive_seed(seed: u32, task: &str, indexes: &[usize]) -> u32 {
    create_rng(seed, Task::Named(task, indexes)).next_u32()
}

/// Runs `trial` on each of `replicate_count` seeds, in parallel.
pub fn run_replicates<T: Send>(
    replicate_count: usize,
    seed: u32,
    trial: impl Fn(u32) -> T + Sync,
) -> Vec<T> {
    let run_one = |index| trial(derive_seed(seed, "replicate", &[index]));
    (0..replicate_count).into_par_iter().with_max_len(1).map(run_one).collect()
}

pub fn create_populations(recipe: &Recipe, seed: u32) -> Populations {
    Populations::new(recipe, seed, &Progress::unwatched()).expect("the recipe is valid")
}

pub fn draw_sample(populations: &Populations, recipe: &Recipe, seed: u32) -> Simulated {
    populations.draw_sample(recipe, seed, &Progress::unwatched()).expect("the recipe is valid")
}

pub fn simulate_sample(recipe: &Recipe, seed: u32) -> Simulated {
    draw_sample(&create_populations(recipe, seed), recipe, seed)
}

pub fn estimate_proportion(outcomes: impl IntoIterator<Item = bool>) -> Estimate {
    Estimate::from_replicates(outcomes.into_iter().map(f64::from))
}

pub fn count_matching<T>(
    trials: impl IntoIterator<Item = T>,
    predicate: impl Fn(&T) -> bool,
) -> usize {
    trials.into_iter().filter(predicate).count()
}

/// A mean as a percentage, or a dash if `fractions` is empty.
pub fn format_percent(fractions: impl IntoIterator<Item = f64>) -> String {
    let percentages = Vec::from_iter(fractions.into_iter().map(|fraction| 100.0 * fraction));
    match percentages[..] {
        [] => "–".into(),
        [percentage] => format!("{percentage:.1}"),
        _ => format!("{:.1}", Estimate::from_replicates(percentages)),
    }
}

/// The minimum and maximum of `values`, after trimming the fraction `tail` from each end.
pub fn compute_trimmed_range(values: impl IntoIterator<Item = f64>, tail: f64) -> [f64; 2] {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let trimmed_count = (tail * values.len() as f64) as usize;
    [values[trimmed_count], values[values.len() - 1 - trimmed_count]]
}

/// A table row from cells of any printable types.
#[macro_export]
macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$($cell.to_string()),+] };
}

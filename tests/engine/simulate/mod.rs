mod agreement;
mod genetics;
mod recipes;
mod sampling;

use homewater::progress::Progress;
use homewater::simulate::{Recipe, Simulated, simulate};

fn run_simulation(recipe: &Recipe, seed: u32) -> Simulated {
    simulate(recipe, seed, &Progress::unwatched()).unwrap()
}

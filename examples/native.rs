// The engine without a browser: simulate a catch and a baseline, and estimate the catch's stocks.
// Real data go in through `Genotypes::push_pairs` and `Study::new`.

use homewater::error::Result;
use homewater::mixture::{self, MixtureSettings};
use homewater::progress::Progress;
use homewater::simulate::{Recipe, simulate};

fn main() -> Result<()> {
    let (seed, progress) = (1, Progress::unwatched());
    let recipe =
        Recipe { shares: vec![4.0, 3.0, 2.0, 1.0], baseline_sizes: vec![60], ..Recipe::default() };
    let study = simulate(&recipe, seed, &progress)?.study;
    let (result, _draws) = mixture::analyse(&study, &MixtureSettings::default(), seed, &progress)?;
    for group in &result.mixtures[0].groups {
        println!("{}: {:.2} ({:.2} to {:.2})", group.name, group.mean, group.lower, group.upper);
    }
    Ok(())
}

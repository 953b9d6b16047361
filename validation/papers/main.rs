//! Reproduces the tables of the BAPS and FLOCK papers on simulated data, and prints Markdown.

mod baltic;
mod baps_published;
mod baps_tables;
mod breeding;
mod flock_latch;
mod flock_migration;
mod flock_trial;
mod no_structure;
mod replicates;
#[path = "../report.rs"]
mod report;
mod simulator;

fn main() {
    let seed = std::env::args()
        .nth(1)
        .map_or(1, |seed| seed.parse().expect("the seed argument is an unsigned 32-bit integer"));
    simulator::print_report(seed);
    baps_tables::print_report(seed);
    flock_migration::print_report(seed);
    flock_latch::print_report(seed);
    no_structure::print_report(seed);
}

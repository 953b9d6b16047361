//! Stock composition against rubias, and against the truth in mixtures of held-out fish.

#[path = "../report.rs"]
mod report;
#[path = "../../tests/engine/support/mod.rs"]
mod support;

mod agreement;
mod coverage;
mod hold_out;
mod missing_stocks;

fn main() {
    let seed = std::env::args()
        .nth(1)
        .map_or(1, |seed| seed.parse().expect("the seed is an unsigned integer"));
    let study = support::rubias_files::read_study("chinook", "chinook_mix");
    let Some((study, blueback)) = study.zip(support::rubias_files::read_baseline("blueback"))
    else {
        return;
    };
    let chinook = study.baseline().expect("read_study loads a baseline");
    agreement::print_section(&study, seed);
    missing_stocks::print_section(chinook, &blueback, seed);
    coverage::print_section(chinook, &blueback, seed);
}

//! The accuracy of the verdict on the number of populations, compared with FLOCK and BAPS.

mod known_k;
mod methods;
mod one_population;
mod proportions;
mod real_data;
#[path = "../report.rs"]
mod report;
#[path = "../../tests/engine/support/mod.rs"]
mod support;

fn main() {
    let seed = std::env::args()
        .nth(1)
        .map_or(1, |seed| seed.parse().expect("the first argument is a u32 seed"));
    one_population::print_report(seed);
    known_k::print_report(seed);
    proportions::print_report(seed);
    real_data::print_report(seed);
}

//! Table 2 and Figure 3a of the FLOCK paper: five populations with weak differentiation.

use homewater::index::IndividualIndex;
use homewater::simulate::{Recipe, Simulated};

use crate::flock_trial::{Trial, format_accuracy, format_verdicts};
use crate::replicates::{derive_seed, format_percent, run_replicates, simulate_sample};
use crate::report::print_table;
use crate::row;

const K: usize = 5;

/// FST, the paper's verdicts, and its mean percentage allocated correctly.
const TABLE_2: [(f64, &str, &str); 5] = [
    (0.01, "?, ?, ?, ?, ?", "–"),
    (0.02, "?, ?, ?, ?, ?", "–"),
    (0.03, "5+, 5+, ?, 2, ?", "88.8"),
    (0.04, "5+, 5+, 5+, 5+, 5+", "96.4"),
    (0.05, "5+, 5, 5+, 5, 5", "98.9"),
];

/// The θ of populations whose GST is `gst`. GST counts a population among those that it is
/// compared with, and so is lower.
fn convert_gst_to_theta(gst: f64) -> f64 {
    gst * K as f64 / (K as f64 - 1.0 + gst)
}

/// The proportion of the sample that an equal-sized baseline assigns to its true population.
fn compute_accuracy_ceiling(simulated: &Simulated) -> f64 {
    let counts =
        simulated.study.baseline().expect("the recipe sets baseline_sizes").count_alleles();
    let genotypes = &simulated.study.sample().genotypes;
    let is_assigned_correctly = |&individual: &usize| {
        let compute_score = |population: usize| -> f64 {
            let copies = genotypes
                .iter_genotypes(IndividualIndex(individual))
                .flat_map(|(_, genotype)| genotype.copies());
            copies.map(|&allele| (f64::from(counts[population][allele as usize]) + 0.5).ln()).sum()
        };
        (0..K).max_by(|&a, &b| compute_score(a).total_cmp(&compute_score(b)))
            == simulated.truth.populations.index[individual]
    };
    (0..genotypes.individual_count()).filter(is_assigned_correctly).count() as f64
        / genotypes.individual_count() as f64
}

fn print_variant(to_theta: fn(f64) -> f64, evenness: f64, seed: u32) {
    let format_row = |(fst, verdicts, correct): (f64, &str, &str)| {
        let recipe = Recipe {
            populations: K,
            individuals: 100 * K,
            loci: 10,
            alleles: 13,
            evenness,
            fst: to_theta(fst),
            baseline_sizes: vec![2_000],
            ..Recipe::default()
        };
        let seed = derive_seed(seed, "Latch", &[(100.0 * fst) as usize]);
        let (trials, ceilings): (Vec<_>, Vec<_>) = run_replicates(5, seed, |seed| {
            let simulated = simulate_sample(&recipe, seed);
            (Trial::new(simulated.study.sample(), K, seed), compute_accuracy_ceiling(&simulated))
        })
        .into_iter()
        .unzip();
        row![
            fst,
            format!("{:.3}", recipe.fst),
            format!("{} ({verdicts})", format_verdicts(&trials)),
            format!("{} ({correct})", format_accuracy(&trials)),
            format_percent(ceilings),
        ]
    };
    let headings = ["FST", "Simulated θ", "Verdicts", "% correct where right", "Ceiling, %"];
    print_table(&headings, TABLE_2.map(format_row));
}

pub fn print_report(seed: u32) {
    println!(
        "### Table 2 and Figure 3a: weak drift\n\n\
         The paper uses the data of Latch et al. (2006), which we do not have. We simulate their \
         design: five populations of 100, and 10 loci of 13 alleles, five times at each FST. The \
         ceiling is the proportion assigned correctly by a baseline of 2,000 from each population, \
         which no clustering can be expected to beat.\n"
    );
    print_variant(|fst| fst, 1.0, seed);
    println!(
        "FLOCK needs a higher FST here than in the paper. The cause is in the data and not in \
         FLOCK: at 0.04 and 0.05, the paper's percentages are above our ceiling, so its data hold \
         more information than ours at the same nominal FST. Two things that the paper leaves \
         open would do that: an FST measured as Nei's GST, which for five populations is a fifth \
         lower than θ, and alleles that are more equally common. We cannot tell whether \
         they hold of its data, but together they close most of the gap:\n"
    );
    print_variant(convert_gst_to_theta, 10.0, seed);
}

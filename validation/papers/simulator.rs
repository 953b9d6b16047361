//! The simulator against theory, and against the distances that it is fitted to.

use homewater::genotypes::{Locus, Ploidy};
use homewater::progress::Progress;
use homewater::simulate::{Divergence, Recipe};
use homewater::summary::{compute_differentiation, compute_nei_da};
use nalgebra::DMatrix;

use crate::baltic::{Fit, SHAPES, map_fits};
use crate::flock_migration::{MIGRANTS, create_recipe, get_model_name};
use crate::replicates::{derive_seed, draw_sample, run_replicates, simulate_sample};
use crate::report::{Estimate, print_table};
use crate::row;

/// The model, K, our number of loci, and the FST that the FLOCK paper prints for each Nm.
const PUBLISHED_FST: [(Divergence, usize, usize, [f64; 4]); 2] = [
    (Divergence::Island, 4, 30, [0.38, 0.14, 0.03, 0.001]),
    (Divergence::SteppingStone, 8, 10, [0.39, 0.21, 0.03, 0.001]),
];

pub fn print_report(seed: u32) {
    println!("## The simulator\n");
    print_migration_table(seed);
    print_fit_table(seed);
}

/// The exact recursion for the probability of identity in state, by pair of populations.
pub fn compute_expected_fst(recipe: &Recipe) -> f64 {
    let (population_count, alleles) = (recipe.populations, recipe.alleles as f64);
    let rate = recipe.migrants / recipe.population_size as f64;
    let mut migration_matrix =
        DMatrix::from_fn(population_count, population_count, |to, from| match recipe.model {
            Divergence::Island if to != from => rate / (population_count - 1) as f64,
            Divergence::SteppingStone if to.abs_diff(from) == 1 => rate / 2.0,
            _ => 0.0,
        });
    migration_matrix
        .set_diagonal(&migration_matrix.column_sum().map(|immigrants| 1.0 - immigrants));
    let no_mutation_probability = (1.0 - recipe.mutation_rate * alleles / (alleles - 1.0)).powi(2);
    let coalescence_probability = 0.5 / recipe.population_size as f64;
    let mut identity = DMatrix::from_element(population_count, population_count, 1.0 / alleles);
    for _ in 0..recipe.generations {
        identity = (&migration_matrix * identity * migration_matrix.transpose())
            .map(|q| no_mutation_probability * q + (1.0 - no_mutation_probability) / alleles);
        identity
            .set_diagonal(&identity.diagonal().map(|q| q + coalescence_probability * (1.0 - q)));
    }
    let within = identity.trace() / population_count as f64;
    let between =
        (identity.sum() - identity.trace()) / (population_count * (population_count - 1)) as f64;
    (within - between) / (1.0 - between)
}

/// The FST of the populations' frequencies, and Weir and Cockerham's θ of samples from them.
fn estimate_fst(recipe: &Recipe, replicate_count: usize, seed: u32) -> [Estimate; 2] {
    let values = run_replicates(replicate_count, seed, |seed| {
        let simulated = simulate_sample(recipe, seed);
        let sampled = compute_differentiation(simulated.study.sample(), &Progress::unwatched());
        [
            simulated.truth.fst,
            sampled.expect("the simulated data are valid").fst.expect("a locus is polymorphic"),
        ]
    });
    [0, 1].map(|index| Estimate::from_replicates(values.iter().map(|value| value[index])))
}

fn print_migration_table(seed: u32) {
    const REPLICATE_COUNT: usize = 8;
    println!(
        "### Migration\n\n\
         The settings of Duchesne and Turgeon (2012): populations of 500, 10 allelic states, a \
         mutation rate of 0.0005, 5,000 generations, and samples of 30. Theory is the exact \
         recursion for the identity of two gene copies. Ours are means of {REPLICATE_COUNT} \
         simulations, with their standard errors.\n"
    );
    let rows = PUBLISHED_FST.into_iter().flat_map(|(model, k, loci, published)| {
        (0..MIGRANTS.len()).map(move |index| {
            let recipe = Recipe { loci, ..create_recipe(model, k, MIGRANTS[index]) };
            let [population_fst, sampled] =
                estimate_fst(&recipe, REPLICATE_COUNT, derive_seed(seed, "FST", &[k, index]));
            row![
                format!("{}, K = {k}, {loci} loci", get_model_name(model)),
                MIGRANTS[index],
                format!("{:.4}", compute_expected_fst(&recipe)),
                format!("{population_fst:.4}"),
                format!("{sampled:.4}"),
                published[index],
            ]
        })
    });
    print_table(&["Model", "Nm", "Theory", "Populations' FST", "Samples' θ", "Paper"], rows);
    let compute_fst_at_higher_mutation = |(model, k, ..): (Divergence, usize, usize, [f64; 4])| {
        compute_expected_fst(&Recipe {
            mutation_rate: 0.0007,
            ..create_recipe(model, k, MIGRANTS[0])
        })
    };
    println!(
        "Three of the paper's figures are far from what its stated settings give, and we do not \
         fit to them. At Nm = 0.01, FST is set by mutation: a rate of 0.0007 would give {:.2} and \
         {:.2}, against the printed 0.38 and 0.39, but the paper gives its rate only by citation \
         and we cannot confirm that this is the cause. The stepping stones' 0.03 at Nm = 5 does \
         not fit the paper's own 0.21 at Nm = 1: five times the migration divides FST / (1 − FST) \
         by about five at most, which leaves 0.05.\n",
        compute_fst_at_higher_mutation(PUBLISHED_FST[0]),
        compute_fst_at_higher_mutation(PUBLISHED_FST[1]),
    );
}

/// The maximum absolute error of a fit's DA against Table 1.
fn compute_max_da_error(Fit { recipe, stocks }: &Fit) -> f64 {
    let create_locus = |index: usize| Locus {
        ploidy: Ploidy::Diploid,
        alleles: index * recipe.alleles..(index + 1) * recipe.alleles,
        genotypes: 0..0,
    };
    let loci = Vec::from_iter((0..recipe.loci).map(create_locus));
    let list_frequencies = |stock| {
        let by_locus =
            (0..recipe.loci).filter_map(|index| stocks.iter_frequencies(index).nth(stock));
        Vec::from_iter(by_locus.flatten().copied())
    };
    let pairs = (0..recipe.populations).flat_map(|a| (0..a).map(move |b| (a, b)));
    let fitted = pairs.map(|(a, b)| {
        compute_nei_da(&loci, &list_frequencies(a), &list_frequencies(b))
            .expect("both stocks are typed at some locus")
    });
    fitted
        .zip(&recipe.distances)
        .map(|(fitted_distance, published_distance)| (fitted_distance - published_distance).abs())
        .fold(0.0, f64::max)
}

fn print_fit_table(seed: u32) {
    const FITS_PER_SHAPE: usize = 100;
    println!(
        "### Baltic salmon\n\n\
         The allele frequencies behind Corander, Marttinen and Mäntyniemi (2006) are unpublished, \
         so five stocks at nine loci are fitted to the ten DA distances of their Table 1. Three \
         shapes of ancestral frequencies are used, chosen to give the paper's FST of 0.07 and for \
         nothing else. Each row has {FITS_PER_SHAPE} fits.\n"
    );
    let fits = map_fits(FITS_PER_SHAPE, derive_seed(seed, "fits", &[]), |fit, seed| {
        let simulated = draw_sample(&fit.stocks, &fit.recipe, seed);
        let observed_allele_count =
            simulated.study.sample().genotypes.allele_count() as f64 / fit.recipe.loci as f64;
        [observed_allele_count, simulated.truth.fst, compute_max_da_error(fit)]
    });
    let rows = SHAPES.iter().zip(fits.chunks(FITS_PER_SHAPE)).map(|((alleles, evenness), fits)| {
        let iter_column = |index: usize| fits.iter().map(move |fit| fit[index]);
        row![
            alleles,
            evenness,
            format!("{:.1}", Estimate::from_replicates(iter_column(0))),
            format!("{:.3}", Estimate::from_replicates(iter_column(1))),
            format!("{:.4}", iter_column(2).fold(0.0, f64::max)),
        ]
    });
    print_table(
        &["Alleles", "Evenness", "Observed alleles per locus", "FST", "Largest error in DA"],
        rows,
    );
}

#[test]
fn simulated_fst_matches_theory() {
    for (model, migrants) in
        [(Divergence::Island, 0.01), (Divergence::Island, 2.0), (Divergence::SteppingStone, 2.0)]
    {
        // A tenth of the size and the time, with ten times the mutation.
        let scaled_recipe = Recipe {
            population_size: 50,
            generations: 500,
            mutation_rate: 0.005,
            ..create_recipe(model, 4, migrants)
        };
        for fst in estimate_fst(&scaled_recipe, 12, 1) {
            assert!(
                (fst.mean - compute_expected_fst(&scaled_recipe)).abs() < 4.0 * fst.error,
                "{fst:.4}"
            );
        }
    }
}

#[test]
fn fitted_distances_are_within_a_hundredth_of_table_1() {
    assert!(map_fits(10, 1, |fit, _| compute_max_da_error(fit)).iter().all(|&error| error < 0.01));
}

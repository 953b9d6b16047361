//! Breeds simulated individuals for a few generations. The simulator draws every individual
//! independently from allele frequencies; programs that are individual-based, like the FLOCK
//! paper's, also sample relatives, migrants and the migrants' offspring.

use homewater::genotypes::{Genotypes, Ploidy, Sample};
use homewater::index::IndividualIndex;
use homewater::random::{Task, TaskRng, create_rng};
use homewater::simulate::{Divergence, Recipe, Simulated};
use rand::RngExt;
use rand::seq::IndexedRandom;

/// An individual's two alleles at each locus.
type Genome = Vec<[u16; 2]>;

/// Treats `founders` as complete populations of equal size, with random mating and the migration
/// of `recipe`. Returns `recipe.individuals` of their descendants.
pub fn breed_generations(
    founders: &Simulated,
    recipe: &Recipe,
    generation_count: usize,
    seed: u32,
) -> Sample {
    let rng = &mut create_rng(seed, Task::Named("breeding", &[]));
    let matrix = &founders.study.sample().genotypes;
    let read_genome = |&individual: &IndividualIndex| -> Genome {
        let pairs = matrix.iter_genotypes(individual).map(|(locus, genotype)| {
            [0, 1].map(|copy| (genotype.copies()[copy] as usize - locus.alleles.start) as u16)
        });
        pairs.collect()
    };
    let members = founders.truth.populations.list_members();
    let mut current_generation = Vec::from_iter(
        members.iter().map(|individuals| Vec::from_iter(individuals.iter().map(read_genome))),
    );
    for _ in 0..generation_count {
        let mut breed_population = |population: usize| -> Vec<Genome> {
            let mut breed_individual = |_| {
                draw_offspring(
                    &current_generation[draw_parent_population(population, recipe, rng)],
                    rng,
                )
            };
            current_generation[population].iter().map(&mut breed_individual).collect()
        };
        current_generation = (0..recipe.populations).map(&mut breed_population).collect();
    }

    let sample_size = recipe.individuals / recipe.populations;
    let mut genotypes =
        Genotypes::new(recipe.individuals, recipe.loci).expect("the sample fits the memory budget");
    for (locus_index, locus) in matrix.loci().iter().enumerate() {
        let pairs = Vec::from_iter(
            current_generation
                .iter()
                .flat_map(|individuals| &individuals[..sample_size])
                .map(|alleles| alleles[locus_index]),
        );
        genotypes
            .push_pairs(Ploidy::Diploid, locus.alleles.len(), &pairs)
            .expect("the alleles are in range");
    }
    Sample::new(genotypes)
}

fn draw_parent_population(population: usize, recipe: &Recipe, rng: &mut TaskRng) -> usize {
    let population_count = recipe.populations;
    let is_migrant = rng.random_bool(recipe.migrants / recipe.population_size as f64);
    match recipe.model {
        Divergence::Island if is_migrant => {
            (population + rng.random_range(1..population_count)) % population_count
        }
        Divergence::SteppingStone if is_migrant && rng.random() => population.saturating_sub(1),
        Divergence::SteppingStone if is_migrant => (population + 1).min(population_count - 1),
        _ => population,
    }
}

fn draw_offspring(parents: &[Genome], rng: &mut TaskRng) -> Genome {
    let [mother, father] =
        parents.sample_array(rng).expect("a population has at least two parents");
    let mut draw_allele = |pair: &[u16; 2]| pair[usize::from(rng.random::<bool>())];
    mother
        .iter()
        .zip(&father)
        .map(|(maternal, paternal)| [draw_allele(maternal), draw_allele(paternal)])
        .collect()
}

//! The sampled individuals and the ancestry of their gene copies.

use rand::RngExt;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use super::Recipe;
use crate::genotypes::Grouping;
use crate::random::{Task, TaskRng, create_rng};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Descent {
    Unrelated,
    /// The members of a family are consecutive.
    Sibling {
        family: usize,
    },
    /// Each gene copy comes from `other_population` with probability `proportion`.
    Admixed {
        other_population: usize,
        proportion: f64,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Individual {
    pub population: usize,
    pub descent: Descent,
}

/// `sample` and `baseline` are sorted by population.
pub struct Pedigree {
    pub sample: Vec<Individual>,
    pub baseline: Vec<Individual>,
    /// The number of sampled individuals from each population.
    pub counts: Vec<usize>,
}

impl Pedigree {
    pub fn new(recipe: &Recipe, seed: u32) -> Self {
        let rng = &mut create_rng(seed, Task::SimulatedPedigree);
        let counts = match recipe.random_counts {
            true => draw_counts(&recipe.compute_proportions(), recipe.individuals, rng),
            false => apportion_counts(&recipe.compute_proportions(), recipe.individuals),
        };
        let (mut sample, mut baseline, mut family_count) = (Vec::new(), Vec::new(), 0);
        for (population, &count) in counts.iter().enumerate() {
            let to_count = |proportion: f64| (proportion * count as f64).round() as usize;
            let sibling_count = to_count(recipe.siblings);
            let first_admixed = count - to_count(recipe.admixed);
            sample.extend((0..count).map(|index| {
                let descent = if index < sibling_count {
                    Descent::Sibling { family: family_count + index / recipe.family_size }
                } else if index >= first_admixed {
                    let offset = rng.random_range(1..recipe.populations as u32) as usize;
                    let other_population = (population + offset) % recipe.populations;
                    Descent::Admixed { other_population, proportion: rng.random_range(0.0..0.5) }
                } else {
                    Descent::Unrelated
                };
                Individual { population, descent }
            }));
            family_count += sibling_count.div_ceil(recipe.family_size);
            let reference = Individual { population, descent: Descent::Unrelated };
            baseline.extend(std::iter::repeat_n(reference, recipe.get_baseline_size(population)));
        }
        Self { sample, baseline, counts }
    }

    /// Sampling units of `size` individuals. The last unit of each population may be smaller.
    pub fn build_units(&self, size: usize) -> Option<Grouping> {
        if size == 1 {
            return None;
        }
        let populations = self.sample.chunk_by(|a, b| a.population == b.population);
        let units = Vec::from_iter(populations.flat_map(|members| members.chunks(size)));
        let repeat_label =
            |(unit, members): (usize, &&[Individual])| vec![Some(unit); members.len()];
        Some(Grouping {
            names: (1..=units.len()).map(|unit| format!("Unit{unit}")).collect(),
            index: units.iter().enumerate().flat_map(repeat_label).collect(),
        })
    }
}

/// Largest remainder method. Ties go to the lowest index.
fn apportion_counts(proportions: &[f64], total: usize) -> Vec<usize> {
    let quotas = Vec::from_iter(proportions.iter().map(|proportion| proportion * total as f64));
    let mut counts = Vec::from_iter(quotas.iter().map(|&quota| quota as usize));
    let mut order = Vec::from_iter(0..proportions.len());
    order.sort_by(|&a, &b| quotas[b].fract().total_cmp(&quotas[a].fract()));
    let remaining_count = total - counts.iter().sum::<usize>();
    order.into_iter().take(remaining_count).for_each(|population| counts[population] += 1);
    counts
}

fn draw_counts(proportions: &[f64], total: usize, rng: &mut TaskRng) -> Vec<usize> {
    let distribution = WeightedIndex::new(proportions)
        .expect("Recipe::validate requires a positive sum of shares");
    let mut counts = vec![0; proportions.len()];
    (0..total).for_each(|_| counts[distribution.sample(rng)] += 1);
    counts
}

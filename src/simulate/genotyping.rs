//! Draws every individual's genotypes, one segment at a time.

use rand::RngExt;
use rayon::prelude::*;

use super::markers::{LocusNames, Marker};
use super::pedigree::{Descent, Individual, Pedigree};
use super::{Populations, Recipe, SimulatedMarker};
use crate::error::Result;
use crate::genotypes::{Genotypes, NO_ALLELE, Ploidy};
use crate::progress::Progress;
use crate::random::{Task, TaskRng, create_rng};
use crate::sampling::{compute_thresholds, sample_thresholds};

/// The approximate number of genotypes drawn in parallel before they are stored.
const GENOTYPES_PER_BATCH: usize = 1 << 21;

pub struct SimulatedGenotypes {
    pub sample: Genotypes,
    pub baseline: Genotypes,
    pub names: Vec<LocusNames>,
}

pub fn draw_genotypes(
    populations: &Populations,
    recipe: &Recipe,
    pedigree: &Pedigree,
    seed: u32,
    progress: &Progress,
) -> Result<SimulatedGenotypes> {
    let individuals = [&pedigree.sample[..], &pedigree.baseline].concat();
    let mut matrices = SimulatedGenotypes {
        sample: Genotypes::new(pedigree.sample.len(), recipe.loci)?,
        baseline: Genotypes::new(pedigree.baseline.len(), recipe.loci)?,
        names: Vec::with_capacity(recipe.loci),
    };
    let draw_columns = |segment: usize| -> Result<Vec<Column>> {
        let rng = &mut create_rng(seed, Task::SimulatedGenotypes { segment });
        let markers = Marker::draw_for_segment(segment, recipe, rng);
        let pairs =
            AlleleSampler::new(populations, segment, recipe, rng).draw_pairs(&individuals, rng);
        let build_column = |marker: Marker| {
            let names = marker.names.clone();
            Column::new(
                names,
                pairs.iter().map(|&pair| marker.call_genotype(pair, recipe.error_rate, rng)),
            )
        };
        progress.complete_step().map(|()| markers.into_iter().map(build_column).collect())
    };
    let is_dominant = recipe.marker == SimulatedMarker::Aflp;
    let ploidy = if is_dominant { Ploidy::Haploid } else { Ploidy::Diploid };
    let batch_size =
        (GENOTYPES_PER_BATCH / individuals.len() / recipe.count_loci_per_segment()).clamp(8, 4_096);
    progress.begin_stage("Simulating genotypes", recipe.count_segments());
    for start in (0..recipe.count_segments()).step_by(batch_size) {
        let segments = (start..recipe.count_segments().min(start + batch_size)).into_par_iter();
        let columns: Vec<Vec<Column>> = segments.map(draw_columns).collect::<Result<_>>()?;
        for Column { names, genotypes, calls } in columns.into_iter().flatten() {
            let (sample, baseline) = calls.split_at(pedigree.sample.len());
            matrices.sample.push_locus(ploidy, names.alleles.len(), &genotypes, sample)?;
            matrices.baseline.push_locus(ploidy, names.alleles.len(), &genotypes, baseline)?;
            matrices.names.push(names);
        }
    }
    Ok(matrices)
}

/// Samples gene copies from each population at one segment.
struct AlleleSampler<'a> {
    recipe: &'a Recipe,
    /// For each population, `threshold_count` cumulative frequencies scaled to `u32`: the lower
    /// bound of each allele except the first.
    thresholds: Vec<u32>,
    threshold_count: usize,
    null_frequency: f64,
}

impl<'a> AlleleSampler<'a> {
    fn new(
        populations: &Populations,
        segment: usize,
        recipe: &'a Recipe,
        rng: &mut TaskRng,
    ) -> Self {
        let threshold_count = recipe.count_segment_alleles() - 1;
        let thresholds = populations.iter_frequencies(segment).flat_map(compute_thresholds);
        let has_null = rng.random_bool(recipe.null_loci) && recipe.marker != SimulatedMarker::Aflp;
        let null_frequency = if has_null { recipe.null_alleles } else { 0.0 };
        Self { recipe, thresholds: thresholds.collect(), threshold_count, null_frequency }
    }

    /// One gene copy. A null allele is `NO_ALLELE`.
    #[inline]
    fn draw_copy(&self, population: usize, rng: &mut TaskRng) -> u16 {
        if draw_bernoulli(self.null_frequency, rng) {
            return NO_ALLELE;
        }
        sample_thresholds(
            &self.thresholds[population * self.threshold_count..][..self.threshold_count],
            rng,
        ) as u16
    }

    /// Each individual's amplified alleles. Either both or neither are `NO_ALLELE`.
    fn draw_pairs(&self, individuals: &[Individual], rng: &mut TaskRng) -> Vec<[u16; 2]> {
        let (mut previous_family, mut parents) = (None, [[0; 2]; 2]);
        let draw_pair = |&Individual { population, descent }: &Individual| {
            let [a, b] = match descent {
                Descent::Unrelated => {
                    [self.draw_copy(population, rng), self.draw_copy(population, rng)]
                }
                Descent::Admixed { other_population, proportion } => [(); 2].map(|()| {
                    self.draw_copy(
                        if rng.random_bool(proportion) { other_population } else { population },
                        rng,
                    )
                }),
                Descent::Sibling { family } => {
                    if previous_family.replace(family) != Some(family) {
                        parents =
                            parents.map(|parent| parent.map(|_| self.draw_copy(population, rng)));
                    }
                    parents.map(|parent| parent[usize::from(rng.random::<bool>())])
                }
            };
            let b = if draw_bernoulli(self.recipe.inbreeding, rng) { a } else { b };
            match draw_bernoulli(self.recipe.missing, rng) {
                true => [NO_ALLELE; 2],
                // A null heterozygote is called as a homozygote.
                false if a == NO_ALLELE || b == NO_ALLELE => [a.min(b); 2],
                false => [a, b],
            }
        };
        individuals.iter().map(draw_pair).collect()
    }
}

/// One locus, encoded as the file parsers encode it: unobserved alleles are omitted.
struct Column {
    names: LocusNames,
    genotypes: Vec<[u16; 2]>,
    calls: Vec<u16>,
}

impl Column {
    fn new(mut names: LocusNames, pairs: impl Iterator<Item = [u16; 2]>) -> Self {
        // `NO_ALLELE` wraps to row and column 0, which holds the code of a missing call.
        let dimension = names.alleles.len() + 1;
        let to_table_index = |allele: u16| usize::from(allele.wrapping_add(1));
        let (mut codes, mut genotypes) =
            (vec![u16::MAX; dimension * dimension], vec![[NO_ALLELE; 2]]);
        codes[0] = 0;
        let encode_pair = |[a, b]: [u16; 2]| {
            let pair = [a.min(b), a.max(b)];
            let code = &mut codes[to_table_index(pair[0]) * dimension + to_table_index(pair[1])];
            if *code == u16::MAX {
                *code = genotypes.len() as u16;
                genotypes.push(pair);
            }
            *code
        };
        let calls = pairs.map(encode_pair).collect();

        let mut observed_alleles = Vec::from_iter(genotypes.as_flattened().iter().copied());
        observed_alleles.retain(|&allele| allele != NO_ALLELE);
        observed_alleles.sort_unstable();
        observed_alleles.dedup();
        for allele in genotypes.as_flattened_mut() {
            *allele =
                observed_alleles.binary_search(allele).map_or(NO_ALLELE, |index| index as u16);
        }
        let take_name = |&allele: &u16| std::mem::take(&mut names.alleles[usize::from(allele)]);
        names.alleles = observed_alleles.iter().map(take_name).collect();
        Self { names, genotypes, calls }
    }
}

/// Consumes no random number if `probability` is 0.
#[inline]
pub fn draw_bernoulli(probability: f64, rng: &mut TaskRng) -> bool {
    probability > 0.0 && rng.random_bool(probability)
}

//! Each specialised predictive kernel and categorical sampler beside its shared definition.
//! `predictive.ts` times them as WebAssembly.
//!
//! Each export returns the number of operations that it did. The host subtracts the time of a call
//! with `repeat_count` 0, which is the set-up.

use std::hint::black_box;

use crate::baps::{model::Model, partition::Partition};
use crate::clusters::{Chain, Markers, Pool};
use crate::genotypes::{Genotypes, Ploidy};
use crate::index::LocusIndex;
use crate::likelihood::{Counts, GeneCopies, GenotypeEntries, LANES, compute_ln_predictive};
use crate::random::{Task, create_rng};
use crate::sampling::*;
use bytemuck::cast_slice;
use rand::RngExt;
use wide::f32x4;

const INDIVIDUAL_COUNT: usize = 200;
const LOCUS_COUNT: usize = 100;
const ALLELE_COUNT: u16 = 8;

fn create_genotypes() -> Genotypes {
    let mut rng = create_rng(1, Task::Named("benchmark", &[]));
    let mut genotypes = Genotypes::new(INDIVIDUAL_COUNT, LOCUS_COUNT).unwrap();
    for _ in 0..LOCUS_COUNT {
        let pairs =
            Vec::from_fn(INDIVIDUAL_COUNT, |_| [(); 2].map(|()| rng.random_range(0..ALLELE_COUNT)));
        genotypes.push_pairs(Ploidy::Diploid, ALLELE_COUNT.into(), &pairs).unwrap();
    }
    genotypes
}

/// Individual i is in cluster i mod `k`.
fn create_partition(k: usize) -> Vec<usize> {
    Vec::from_fn(INDIVIDUAL_COUNT, |individual| individual % k)
}

/// Each individual's entries, and each cluster's counts.
fn create_entries_and_counts(k: usize) -> (Vec<Vec<GenotypeEntries>>, Vec<Counts>) {
    let genotypes = create_genotypes();
    let layout = genotypes.create_count_layout();
    let entries = genotypes.iter_individuals().map(|individual| {
        let loci = genotypes.iter_genotypes(individual).zip(layout.allele_count() as u32..);
        Vec::from_iter(loci.map(|((_, genotype), total)| GenotypeEntries {
            first: genotype.copies()[0],
            second: Some(genotype.copies()[1]),
            total,
        }))
    });
    let counts = Vec::from_fn(k, |cluster| {
        let members = genotypes.iter_individuals().skip(cluster).step_by(k);
        let mut counts =
            Vec::from_iter(genotypes.count_alleles(members).into_iter().map(f64::from));
        counts.resize(layout.entry_count(), 0.0);
        layout.add_uniform_prior(&mut counts);
        counts
    });
    (entries.collect(), counts)
}

/// Calls `operation` with each individual's index, `repeat_count` times over.
fn repeat_operation<T>(repeat_count: usize, mut operation: impl FnMut(usize) -> T) -> usize {
    for _ in 0..repeat_count {
        (0..INDIVIDUAL_COUNT).for_each(|individual| _ = black_box(operation(individual)));
    }
    repeat_count * INDIVIDUAL_COUNT
}

/// One operation scores one individual in all `k` clusters.
#[unsafe(no_mangle)]
pub extern "C" fn score_by_definition(repeat_count: usize, k: usize) -> usize {
    let (entries, counts) = create_entries_and_counts(k);
    repeat_operation(repeat_count, |i| {
        (0..k).map(|c| compute_ln_predictive(&entries[i], &counts[c], c == i % k)).sum::<f64>()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn score_by_product(repeat_count: usize, k: usize) -> usize {
    let (entries, counts) = create_entries_and_counts(k);
    let copies =
        Vec::from_iter(entries.into_iter().map(|entries| GeneCopies::new(entries.into_iter())));
    repeat_operation(repeat_count, |i| {
        (0..k).map(|c| copies[i].compute_ln_predictive(&counts[c], c == i % k)).sum::<f64>()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn score_by_baps_tables(repeat_count: usize, k: usize) -> usize {
    let genotypes = create_genotypes();
    let model =
        Model::new(&genotypes, genotypes.iter_individuals().map(|i| vec![i]).collect(), &[]);
    let (mut partition, mut scores) = (Partition::new(&model, k), Vec::new());
    partition.set_unit_slots(&create_partition(k));
    repeat_operation(repeat_count, |i| {
        partition.approximate_ln_predictives(i, &mut scores);
        black_box(&scores);
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn score_by_cluster_chain(repeat_count: usize, k: usize) -> usize {
    let genotypes = create_genotypes();
    let markers = Markers::new(
        &genotypes,
        &genotypes.list_individuals(),
        &[],
        &LocusIndex::list_all(LOCUS_COUNT),
    );
    let pool = Pool::from_markers(&markers);
    let chain = Chain::new(&pool, k, create_partition(k), 0.1);
    let mut ln_weights = vec![f32x4::ZERO; k.div_ceil(LANES)];
    repeat_operation(repeat_count, |i| chain.compute_log_weights(i, black_box(&mut ln_weights)))
}

/// Defines an export whose operation is one draw from `k` equally likely categories. `k` is a
/// multiple of [`LANES`]. `$prepare` converts the probabilities to the sampler's input.
macro_rules! define_sampler_benchmark {
    ($name:ident, |$probabilities:ident| $prepare:expr, |$input:pat_param, $rng:ident| $sample:expr) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(repeat_count: usize, k: usize) -> usize {
            let $probabilities = vec![1.0 / k as f64; k];
            let (mut input, $rng) = ($prepare, &mut create_rng(1, Task::Named("benchmark", &[])));
            repeat_operation(repeat_count, |_| {
                let $input = black_box(&mut input);
                $sample
            })
        }
    };
}

fn to_vectors(probabilities: &[f64]) -> Vec<f32x4> {
    probabilities
        .as_chunks::<LANES>()
        .0
        .iter()
        .map(|lanes| lanes.map(|p| p as f32).into())
        .collect()
}

define_sampler_benchmark!(draw_by_definition, |p| p, |p, rng| {
    sample_weighted(p.iter().copied(), 1.0, rng)
});
define_sampler_benchmark!(
    draw_cumulative,
    |p| Vec::from_fn(p.len(), |index| p[..=index].iter().sum()),
    |sums, rng| sample_cumulative(sums, rng)
);
define_sampler_benchmark!(draw_normalised, |p| to_vectors(&p), |p, rng| {
    sample_normalised(cast_slice(p), rng)
});
define_sampler_benchmark!(
    draw_by_thresholds,
    |p| Vec::from_iter(compute_thresholds(&p)),
    |thresholds, rng| sample_thresholds(thresholds, rng)
);
define_sampler_benchmark!(
    draw_product,
    |p| (ProductSampler::new(p.len()), to_vectors(&p)),
    |(sampler, p), rng| sampler.sample_category(p, p, rng)
);

//! Each specialised kernel of the Dirichlet-multinomial predictive against the shared definition.

use std::f64::consts::LN_2;

use crate::baps::{model::Model, partition::Partition};
use crate::clusters::{Chain, Markers, Pool};
use crate::genotypes::Genotypes;
use crate::index::{IndividualIndex, LocusIndex};
use crate::likelihood::{
    CountLayout, Counts, GeneCopies, GenotypeEntries, LANES, compute_ln_predictive,
};
use bytemuck::cast_slice;
use proptest::{prop_assume, proptest};
use rand::RngExt;
use wide::f32x4;

use crate::support::random_data::{DataGenerator, assert_close, create_seeded_config};

/// An individual's called copies in [`Genotypes::create_count_layout`], half calls included.
fn list_entries(genotypes: &Genotypes, individual: IndividualIndex) -> Vec<GenotypeEntries> {
    let totals = genotypes.allele_count() as u32..;
    (genotypes.iter_genotypes(individual).zip(totals))
        .filter_map(|((_, genotype), total)| {
            let copies = genotype.copies();
            Some(GenotypeEntries { first: *copies.first()?, second: copies.get(1).copied(), total })
        })
        .collect()
}

fn add_copies(entries: &[GenotypeEntries], counts: &mut [f64]) {
    for genotype in entries {
        for allele in genotype.second.into_iter().chain([genotype.first]) {
            counts[allele as usize] += 1.0;
            counts[genotype.total as usize] += 1.0;
        }
    }
}

/// The log of the number of orders of the copies, which BAPS and the cluster sampler omit.
fn compute_ln_orders(entries: &[GenotypeEntries]) -> f64 {
    LN_2 * entries.iter().filter(|g| g.second.is_some_and(|second| second != g.first)).count()
        as f64
}

/// A prior weight of 1/A for each of the A alleles that occur at a locus.
fn create_baps_prior(genotypes: &Genotypes) -> Counts {
    let (layout, pooled) =
        (genotypes.create_count_layout(), genotypes.count_alleles(genotypes.iter_individuals()));
    let mut counts = vec![1.0; layout.entry_count()];
    for (alleles, _) in layout.iter_loci() {
        let seen_count = pooled[alleles.clone()].iter().filter(|&&count| count > 0).count();
        counts[alleles].fill(1.0 / seen_count.max(1) as f64);
    }
    counts
}

#[test]
fn the_definition_matches_values_worked_by_hand() {
    // Allele counts 3 and 1 with a prior of 1/2 each give parameters 3.5, 1.5 and a total of 5.
    let mut counts = [3.0, 1.0, 0.0];
    CountLayout::new([2]).add_uniform_prior(&mut counts);
    for (first, second, is_counted, expected) in [
        (0, Some(0), false, 3.5 * 4.5 / 30.0),
        (0, Some(1), false, 2.0 * 3.5 * 1.5 / 30.0),
        (1, None, false, 1.5 / 5.0),
        (0, Some(0), true, 1.5 * 2.5 / 12.0),
        (0, Some(1), true, 2.0 * 2.5 * 0.5 / 12.0),
        (1, None, true, 0.5 / 4.0),
    ] {
        let genotype = GenotypeEntries { first, second, total: 2 };
        assert_close(genotype.compute_predictive(&counts, is_counted), expected, 1e-15);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn the_product_kernel_agrees_with_the_definition(seed: u32, locus_count in 1..300usize, unit_size in 1..5usize) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let individuals = generator.draw_individuals(unit_size, 1);
        let genotypes = generator.build_genotypes(&individuals);
        let layout = genotypes.create_count_layout();
        let mut before = Vec::from_fn(layout.entry_count(), |_| f64::from(generator.rng.random_range(0..20)));
        layout.add_uniform_prior(&mut before);
        let unit = Vec::from_iter(genotypes.iter_individuals().map(|i| list_entries(&genotypes, i)));
        let (mut after, mut expected) = (before.clone(), 0.0);
        for entries in &unit {
            expected += compute_ln_predictive(entries, &after, false);
            add_copies(entries, &mut after);
        }
        let copies = GeneCopies::new(unit.concat().into_iter());
        assert_close(copies.compute_ln_predictive(&before, false), expected, 1e-9);
        assert_close(copies.compute_ln_predictive(&after, true), expected, 1e-9);
        // Each ln Γ is accurate to 1e-9, and there are at most 2 × 7 × 300 of them.
        let ln_beta_gain = layout.compute_ln_beta(&after) - layout.compute_ln_beta(&before);
        assert_close(ln_beta_gain + compute_ln_orders(&unit.concat()), expected, 5e-6);
    }

    #[test]
    fn the_baps_kernel_agrees_with_the_definition(seed: u32, locus_count in 1..100usize, k in 1..7usize) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let individuals = generator.draw_populations(&[7, 7]).concat();
        let genotypes = generator.build_genotypes(&individuals);
        let model = Model::new(&genotypes, genotypes.iter_individuals().map(|i| vec![i]).collect(), &[]);
        let unit_slots = Vec::from_fn(individuals.len(), |unit| unit % k);
        let mut partition = Partition::new(&model, k);
        partition.set_unit_slots(&unit_slots);
        let mut counts = vec![create_baps_prior(&genotypes); k];
        for individual in genotypes.iter_individuals() {
            add_copies(&list_entries(&genotypes, individual), &mut counts[unit_slots[individual]]);
        }
        let mut f32_scores = Vec::new();
        for individual in genotypes.iter_individuals() {
            let entries = list_entries(&genotypes, individual);
            partition.approximate_ln_predictives(individual.0, &mut f32_scores);
            for (slot, counts) in counts.iter().enumerate() {
                let expected = compute_ln_predictive(&entries, counts, slot == unit_slots[individual]) - compute_ln_orders(&entries);
                assert_close(partition.compute_ln_predictive(individual.0, slot), expected, 1e-9);
                // At most 200 terms, each below ln 30 in magnitude.
                assert_close(f32_scores[slot], expected, crate::likelihood::compute_rounding_bound(700.0));
            }
        }
    }

    /// A non-member's log weight is its log predictive plus ln(cluster size + 1), up to a constant.
    #[test]
    fn the_cluster_kernel_agrees_with_the_definition(seed: u32, locus_count in 1..100usize, k in 2..20usize) {
        const MEMBER_COUNT: usize = 40;
        let mut generator = DataGenerator::new(seed, locus_count);
        let individuals = generator.draw_populations(&[20, 20, 4]).concat();
        let genotypes = generator.build_genotypes(&individuals);
        let all = genotypes.list_individuals();
        let (members, non_members) = all.split_at(MEMBER_COUNT);
        let markers = Markers::new(&genotypes, members, non_members, &LocusIndex::list_all(locus_count));
        prop_assume!(!markers.loci.is_empty());
        let pool = Pool::from_markers(&markers);
        let cluster_of = Vec::from_fn(MEMBER_COUNT, |_| generator.rng.random_range(0..k));
        let chain = Chain::new(&pool, k, cluster_of.clone(), 0.1);

        // The markers' rows serve as entries: offset 0 is the total, and marks an absent copy.
        let (pooled, theta) = (markers.count_alleles(0..MEMBER_COUNT), 1.0 / chain.drift - 1.0);
        let list_marker_entries = |individual| {
            let calls = markers.get_calls(individual).iter().zip(markers.iter_spans());
            Vec::from_iter(calls.filter(|(call, _)| call[0] > 0).map(|(&[a, b], span)| {
                let total = span.start as u32;
                GenotypeEntries { first: total + u32::from(a), second: (b > 0).then(|| total + u32::from(b)), total }
            }))
        };
        let prior = markers.iter_spans().flat_map(|span| {
            let total = pooled[span.start];
            pooled[span].iter().map(move |count| theta * f64::from(count / total))
        });
        let (mut counts, mut sizes) = (vec![Vec::from_iter(prior); k], vec![0.0f64; k]);
        for (member, &cluster) in cluster_of.iter().enumerate() {
            add_copies(&list_marker_entries(member), &mut counts[cluster]);
            sizes[cluster] += 1.0;
        }
        let mut ln_weights = vec![f32x4::ZERO; k.div_ceil(LANES)];
        for individual in MEMBER_COUNT..all.len() {
            chain.compute_non_member_log_weights(individual, &mut ln_weights);
            let (actual, entries) = (cast_slice::<_, f32>(&ln_weights), list_marker_entries(individual));
            let expected = Vec::from_fn(k, |c| compute_ln_predictive(&entries, &counts[c], false) + sizes[c].ln_1p());
            for cluster in 1..k {
                // Two logarithms accurate to 2e-5, and about 8 f32 roundings a locus in each product.
                assert_close((actual[cluster] - actual[0]).into(), expected[cluster] - expected[0], 2e-4);
            }
        }
    }
}

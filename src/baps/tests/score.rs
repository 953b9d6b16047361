//! The lookup tables and incremental counts against a direct implementation of eq. 3.

use proptest::proptest;
use rand::RngExt;

use super::naive::{collect_copies, collect_distinct, compute_naive_score, count_allele};
use crate::baps::divergence::Divergences;
use crate::baps::model::Model;
use crate::baps::partition::Partition;
use crate::genotypes::{Genotypes, Ploidy};
use crate::support::random_data::{
    DataGenerator, assert_close, create_seeded_config, wrap_individuals,
};
use crate::support::reference_data;

#[test]
fn homozygote_in_empty_cluster_matches_closed_form() {
    let mut genotypes = Genotypes::new(2, 1).unwrap();
    genotypes.push_pairs(Ploidy::Diploid, 2, &[[0, 0], [1, 1]]).unwrap();
    // Two alleles with a prior of 1/2 each: P(AA) = 1/2 × 3/4.
    let model = Model::new(&genotypes, wrap_individuals(&[vec![0], vec![1]]), &[]);
    assert_close(model.compute_score(&[0, 1]).exp(), 0.375 * 0.375, 1e-12);
}

#[test]
fn scores_match_baps_six_on_its_partitions() {
    for (name, bound, expected) in [("microbov", 20, -62921.5065), ("nancycats", 40, -7334.9672)] {
        let Some(sample) = reference_data::read_genepop(&format!("clusters/{name}.gen")) else {
            return;
        };
        let partition =
            reference_data::read_text(&format!("expected/baps/{name}_max{bound}.partition.txt"));
        let unit_slots: Vec<usize> =
            partition.unwrap().split_whitespace().map(|s| s.parse().unwrap()).collect();
        let model = Model::new(&sample.genotypes, sample.list_unit_members(), &[]);
        assert_close(model.compute_score(&unit_slots), expected, 5e-5);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn gains_and_incremental_scores_match_recomputation(seed: u32, locus_count in 1..40usize, stock_count in 0..4usize) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let (stocks, catch) = (generator.draw_populations(&vec![3; stock_count]), generator.draw_populations(&[5, 4]).concat());
        let study = generator.build_study(&catch, &stocks, None);
        let units = vec![vec![0, 5, 6], vec![1], vec![2], vec![3, 4], vec![7], vec![8]];
        let counts = study.baseline().map(|baseline| baseline.count_alleles()).unwrap_or_default();
        let model = Model::new(&study.sample().genotypes, wrap_individuals(&units), &counts);
        let recompute_score = |unit_slots: &[usize]| {
            let get_slot = |i| unit_slots[units.iter().position(|members| members.contains(&i)).unwrap()];
            compute_naive_score(&catch, &stocks, &Vec::from_iter((0..catch.len()).map(get_slot)))
        };
        let mut partition = Partition::new(&model, stocks.len() + 3);
        partition.set_unit_slots(&[0; 6]);
        for _ in 0..12 {
            let unit = generator.rng.random_range(0..units.len());
            let (current_slot, initial_score) = (partition.unit_slots()[unit], recompute_score(partition.unit_slots()));
            assert_close(partition.score(), initial_score, 1e-9);
            assert_close(model.compute_score(partition.unit_slots()), initial_score, 1e-9);
            let mut moved_slots = partition.unit_slots().to_vec();
            let gains: Vec<f64> = (0..partition.slot_count()).map(|slot| { moved_slots[unit] = slot; recompute_score(&moved_slots) - initial_score }).collect();
            for (slot, &gain) in gains.iter().enumerate() {
                assert_close(partition.compute_ln_predictive(unit, slot) - partition.compute_ln_predictive(unit, current_slot), gain, 1e-9);
            }
            let best = partition.find_best_move(unit, 0.0, &mut Vec::new()).map_or(0.0, |(_, gain)| gain.max(0.0));
            assert_close(best, gains.into_iter().fold(0.0, f64::max), 1e-9);
            partition.move_unit(unit, generator.rng.random_range(0..partition.slot_count()));
        }
    }

    #[test]
    fn divergences_are_kullback_leibler(seed: u32, locus_count in 1..20usize, unit_count in 1..40usize) {
        let mut generator = DataGenerator::new(seed, locus_count);
        let catch = generator.draw_individuals(2 * unit_count, 1);
        let genotypes = generator.build_genotypes(&catch);
        let units: Vec<Vec<usize>> = (0..unit_count).map(|u| (2 * u..=2 * u + u % 2).collect()).collect();
        let all_units = Vec::from_iter(0..units.len());
        let actual = Divergences::new(&Model::new(&genotypes, wrap_individuals(&units), &[])).compute_matrix(&all_units, &all_units);
        for (u, v) in all_units.iter().flat_map(|&u| all_units.iter().map(move |&v| (u, v))) {
            let mut expected = 0.0;
            for locus in 0..locus_count {
                let observed_alleles = collect_distinct(collect_copies(units.iter().flatten().map(|&i| &catch[i]), locus));
                for &allele in &observed_alleles {
                    let [p, q] = [u, v].map(|unit| {
                        let unit_copies = collect_copies(units[unit].iter().map(|&i| &catch[i]), locus);
                        (count_allele(&unit_copies, allele) + 1.0 / observed_alleles.len() as f64) / (unit_copies.len() + 1) as f64
                    });
                    expected += (p - q) * (p / q).ln();
                }
            }
            assert_close(actual[u][v].into(), expected, 1e-3);
        }
    }
}

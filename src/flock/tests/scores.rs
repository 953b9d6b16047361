//! FLOCK's optimised scoring against a naive implementation.

use proptest::proptest;

use crate::flock::Withdrawal;
use crate::flock::references::{References, UNASSIGNED};
use crate::flock::run::Runner;
use crate::flock::sample::FlockSample;
use crate::index::IndividualIndex;
use crate::likelihood::find_max_index;
use crate::progress::Progress;
use crate::random::{Task, create_rng};
use crate::simulate::{Recipe, SimulatedMarker, simulate};
use crate::support::random_data::{
    DataGenerator, Individual, Loci, assert_close, create_seeded_config,
};

struct NaiveScorer<'a> {
    loci: &'a Loci,
    individuals: &'a [Individual],
    partition: &'a [u16],
}

impl NaiveScorer<'_> {
    fn compute_score(
        &self,
        individual: usize,
        cluster: usize,
        withdrawal: Option<Withdrawal>,
    ) -> f64 {
        let withdrawal = withdrawal.filter(|_| usize::from(self.partition[individual]) == cluster);
        let mut score = 0.0;
        for (locus, &(ploidy, _)) in self.loci.iter().enumerate() {
            let get_complete_genotype =
                |i: usize| Some(&self.individuals[i][locus]).filter(|g| g.len() == ploidy as usize);
            let collect_copies = |is_included: &dyn Fn(usize) -> bool| -> Vec<u16> {
                (0..self.individuals.len())
                    .filter(|&i| is_included(i))
                    .filter_map(get_complete_genotype)
                    .flatten()
                    .copied()
                    .collect()
            };
            let Some(genotype) = get_complete_genotype(individual) else { continue };
            let is_member = |i: usize| usize::from(self.partition[i]) == cluster;
            let other_copies =
                collect_copies(&|i| is_member(i) && (i != individual || withdrawal.is_none()));
            for (copy, allele) in genotype.iter().enumerate() {
                let mut reference = other_copies.clone();
                if other_copies.is_empty() {
                    reference = collect_copies(&|_| true);
                } else if withdrawal == Some(Withdrawal::GeneCopy) {
                    reference.extend(genotype.get(1 - copy));
                }
                score += match reference.iter().filter(|&a| a == allele).count() {
                    0 => 1.0 / (other_copies.len() + 1) as f64,
                    count => count as f64 / reference.len() as f64,
                }
                .log10();
            }
            score += if genotype.first() != genotype.last() { 2f64.log10() } else { 0.0 };
        }
        score
    }
}

proptest! {
    #![proptest_config(create_seeded_config(60))]

    #[test]
    fn iterations_match_the_naive_scorer(seed: u32, locus_count in 1..90usize, k in 2..11usize, withdraws_gene_copy: bool) {
        let rule = if withdraws_gene_copy { Withdrawal::GeneCopy } else { Withdrawal::Genotype };
        let mut generator = DataGenerator::new(seed, locus_count);
        let individuals = generator.draw_populations(&[9, 8, 7]).concat();
        let genotypes = generator.build_genotypes(&individuals);
        let flock = FlockSample::new(&genotypes, rule);
        let mut runner = Runner::new(&flock, k);
        let mut partition = runner.draw_initial_partition(&mut create_rng(seed, Task::Named("start", &[])));
        for _ in 0..3 {
            let next = runner.run_iteration(&partition);
            let naive = NaiveScorer { loci: &generator.loci, individuals: &individuals, partition: &partition };
            let mut llod_sum = 0.0;
            for &i in &flock.typed_individuals {
                let scores: Vec<f64> = (0..k).map(|c| naive.compute_score(i.0, c, Some(rule))).collect();
                let mut full_scores: Vec<f64> = (0..k).map(|c| naive.compute_score(i.0, c, None)).collect();
                for cluster in 0..k {
                    assert_close(runner.references.compute_leave_one_out_score(i, cluster), scores[cluster], 1e-9);
                    assert_close(runner.references.compute_scores(&[i], cluster)[0], full_scores[cluster], 1e-9);
                }
                let max_score = scores.iter().copied().fold(f64::MIN, f64::max);
                let mut tie_break_order = [usize::from(partition[i])].into_iter().chain(0..k);
                assert_eq!(Some(next[i].into()), tie_break_order.find(|&c| scores[c] > max_score - 1e-10));
                full_scores.sort_by(|a, b| b.total_cmp(a));
                llod_sum += full_scores[0] - full_scores[1];
            }
            assert_close(runner.compute_mean_llod(&partition), llod_sum / flock.typed_individuals.len() as f64, 1e-9);
            partition = next;
        }
    }
}

#[test]
fn combined_snp_rows_match_per_locus_scores() {
    let recipe = Recipe {
        marker: SimulatedMarker::Snp,
        loci: 500,
        individuals: 600,
        missing: 0.03,
        ..Recipe::default()
    };
    let simulated = simulate(&recipe, 1, &Progress::unwatched()).unwrap();
    let genotypes = &simulated.study.sample().genotypes;
    let (flock, k) = (FlockSample::new(genotypes, Withdrawal::Genotype), 5);
    let mut runner = Runner::new(&flock, k);
    let mut partition =
        runner.draw_initial_partition(&mut create_rng(1, Task::Named("start", &[])));
    for _ in 0..6 {
        let next = runner.run_iteration(&partition);
        // A single move takes the `count_by_locus` path.
        let (mut naive, mut partial_partition) =
            (References::new(&flock, k), vec![UNASSIGNED; 600]);
        for (i, &cluster) in partition.iter().enumerate() {
            partial_partition[i] = cluster;
            naive.set_partition(&partial_partition);
        }
        for i in IndividualIndex::iter_all(600) {
            let scores =
                Vec::from_iter((0..k).map(|cluster| naive.compute_leave_one_out_score(i, cluster)));
            assert_eq!(usize::from(next[i]), find_max_index(&scores));
            let other_cluster = (usize::from(partition[i]) + 1) % k;
            assert_close(
                runner.references.compute_scores(&[i], other_cluster)[0],
                scores[other_cluster],
                1e-9,
            );
        }
        partition = next;
    }
}

//! Comparison with the FLOCK program's output, as archived by Anderson and Barry (2015).

use serde::Deserialize;

use crate::flock::references::{References, UNASSIGNED};
use crate::flock::run::Runner;
use crate::flock::sample::FlockSample;
use crate::flock::{Allocation, RunEnding, Withdrawal};
use crate::genotypes::Sample;
use crate::progress::Progress;
use crate::support::random_data::assert_close;
use crate::support::reference_data;

#[derive(Deserialize)]
struct ArchivedRun {
    k: usize,
    initial_partition: Option<Vec<u16>>,
    reallocation_matrices: Vec<Vec<Vec<usize>>>,
    final_reference: Vec<u16>,
    allocation: Vec<usize>,
    log10_likelihood: Vec<Vec<f64>>,
    mean_llod: f64,
    p_values: std::collections::BTreeMap<String, f64>,
}

fn read_archived_run(run: &str, data_file: &str) -> Option<(ArchivedRun, Sample)> {
    let run = reference_data::read_text(&format!("expected/flock/{run}.json"))?;
    Some((
        serde_json::from_str(&run).unwrap(),
        reference_data::read_genepop(&format!("expected/flock/{data_file}"))?,
    ))
}

fn to_zero_based(clusters: &[u16]) -> Vec<u16> {
    clusters.iter().map(|cluster| cluster.checked_sub(1).unwrap_or(UNASSIGNED)).collect()
}

#[test]
fn replays_all_twenty_reallocation_matrices() {
    for run in ["small_a", "small_b"] {
        let Some((archived, sample)) = read_archived_run(run, "small.gen") else { return };
        let flock = FlockSample::new(&sample.genotypes, Withdrawal::GeneCopy);
        let mut runner = Runner::new(&flock, archived.k);
        let mut partition = to_zero_based(&archived.initial_partition.unwrap());
        assert_eq!(archived.reallocation_matrices.len(), 20);
        for expected in archived.reallocation_matrices {
            let next = runner.run_iteration(&partition);
            let mut move_counts = vec![vec![0; archived.k]; archived.k];
            partition
                .iter()
                .zip(&next)
                .for_each(|(&from, &to)| move_counts[from as usize][to as usize] += 1);
            assert_eq!(move_counts, expected);
            partition = next;
        }
    }
}

#[test]
fn cycle_partition_is_invariant_to_labels_and_entry_point() {
    let mut final_partitions = Vec::new();
    for run in ["small_a", "small_b"] {
        let Some((archived, sample)) = read_archived_run(run, "small.gen") else { return };
        let flock = FlockSample::new(&sample.genotypes, Withdrawal::GeneCopy);
        let mut runner = Runner::new(&flock, archived.k);
        let mut start = to_zero_based(&archived.initial_partition.unwrap());
        for _ in 0..8 {
            let run = runner.run_to_convergence(start.clone(), 20, &Progress::unwatched()).unwrap();
            assert_eq!(run.ending, RunEnding::Cycle);
            final_partitions.push(run.partition);
            start = runner.run_iteration(&start);
        }
    }
    assert!(final_partitions.iter().all(|partition| *partition == final_partitions[0]));
}

#[test]
fn reproduces_the_final_tables() {
    for (run, data_file) in
        [("sim1_k5", "sim1.gen.gz"), ("small_a", "small.gen"), ("small_b", "small.gen")]
    {
        let Some((archived, sample)) = read_archived_run(run, data_file) else { return };
        let flock = FlockSample::new(&sample.genotypes, Withdrawal::GeneCopy);
        let mut references = References::new(&flock, archived.k);
        references.set_partition(&to_zero_based(&archived.final_reference));
        let (assignment, allocation) = Allocation::new(&references, sample.sites.as_ref(), 0.0);

        assert_eq!(
            Vec::from_iter(assignment.iter().map(|c| c.unwrap().0 + 1)),
            archived.allocation
        );
        let scores: Vec<_> = allocation.individuals.into_iter().flatten().collect();
        let table = scores.iter().flat_map(|scores| &scores.log10_likelihoods);
        assert_eq!(table.clone().count(), archived.allocation.len() * archived.k);
        for (&actual, &expected) in table.zip(archived.log10_likelihood.iter().flatten()) {
            assert_close(actual, expected, 1e-12);
        }
        let mean_llod = scores.iter().map(|scores| scores.llod).sum::<f64>() / scores.len() as f64;
        assert_close(mean_llod, archived.mean_llod, 1e-12);

        let sites = allocation.sites.unwrap();
        let global_p_value = archived.p_values["Global"];
        assert_close(sites.test.unwrap().p_value, global_p_value, 1e-8 * global_p_value);
        assert_eq!(sites.pairwise.len() + 1, archived.p_values.len());
        for pair in sites.pairwise {
            let expected = archived.p_values
                [&format!("r{} vs r{}", pair.clusters[0].0 + 1, pair.clusters[1].0 + 1)];
            assert_close(pair.test.p_value, expected, 1e-8 * expected);
        }
    }
}

//! The public data sets.

use homewater::clusters::ClusterKind;
use homewater::genotypes::{Sample, Study};
use homewater::simulate::compare_with_truth;

use crate::methods::{Method, MethodOutcome, cluster_sample, map_data_sets};
use crate::report::print_table;
use crate::support::reference_data;

const SEED_COUNT: usize = 5;

fn format_outcome(sample: &Sample, outcome: &MethodOutcome) -> String {
    if outcome.assignment.is_empty() {
        return outcome.verdict.to_string();
    }
    let sites = &sample.sites.as_ref().expect("read_genepop sets sample.sites").index;
    format!(
        "{} ({:.2})",
        outcome.verdict,
        compare_with_truth(sites, &outcome.assignment).adjusted_rand
    )
}

pub fn print_report(seed: u32) {
    println!("## How many populations: public data\n");
    println!(
        "Each verdict is followed by its adjusted Rand index against the labelled samples; \"15+\" is \
         \"at least 15\". Leaves of the tree include admixed clusters, kin and outliers. The evidence \
         is estimated under {SEED_COUNT} seeds. eHGDP has one, and FLOCK and BAPS are not run on it.\n"
    );
    let files =
        ["microbov.gen", "dapcIllus_a.gen", "dapcIllus_c.gen", "nancycats.gen", "eHGDP.gen.gz"];
    let format_row = |file: &str| {
        let study =
            Study::new(reference_data::read_genepop(&format!("clusters/{file}"))?, None).unwrap();
        let (sample, is_large) = (study.sample(), file.ends_with(".gz"));
        let results =
            map_data_sets((seed, file), if is_large { 1 } else { SEED_COUNT }, |_, seed| {
                cluster_sample(sample, seed)
            });
        let leaves = Vec::from_iter(results.iter().map(|result| result.chosen_k.to_string()));
        let admixed = results.iter().map(|result| {
            result.clusters.iter().filter(|c| c.kind == ClusterKind::Admixed).count().to_string()
        });
        let admixed = Vec::from_iter(admixed);
        let verdicts = Vec::from_iter(
            results.into_iter().map(|result| format_outcome(sample, &result.into())),
        );
        let run_reference_method = |method: Method| {
            if is_large { String::new() } else { format_outcome(sample, &method.run(&study, seed)) }
        };
        Some(vec![
            file.split('.').next()?.to_string(),
            sample.sites.as_ref()?.names.len().to_string(),
            verdicts.join(", "),
            leaves.join(", "),
            admixed.join(", "),
            run_reference_method(Method::Flock),
            run_reference_method(Method::Baps),
        ])
    };
    print_table(
        &["Data", "Samples", "Evidence", "Leaves", "Admixed leaves", "FLOCK", "BAPS"],
        files.into_iter().filter_map(format_row),
    );
}

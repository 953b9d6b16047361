//! False positives in samples from one population.

use homewater::clusters::ClusterKind;
use homewater::genotypes::{Genotypes, NO_ALLELE, Sample, Study};
use homewater::index::ClusterIndex;
use homewater::random::{Task, create_rng};
use homewater::simulate::{Recipe, SimulatedMarker};
use rand::seq::SliceRandom;

use crate::methods::{
    Method, MethodOutcome, Verdict, cluster_sample, format_count, map_data_sets, simulate_data_set,
};
use crate::report::print_table;
use crate::support::reference_data;

const SAMPLE_SIZES: [usize; 10] = [30, 60, 100, 200, 30, 60, 100, 300, 500, 1_000];
const SET_COUNT: usize = 50;
const REFERENCE_SET_COUNT: usize = 3;

fn create_one_population_recipe() -> Recipe {
    Recipe { populations: 1, ..Recipe::default() }
}

fn list_recipes() -> [(&'static str, Recipe); 8] {
    let snps = Recipe { marker: SimulatedMarker::Snp, loci: 100, ..create_one_population_recipe() };
    [
        ("10 microsatellites", Recipe { loci: 10, ..create_one_population_recipe() }),
        (
            "30 microsatellites, many rare alleles",
            Recipe { loci: 30, alleles: 20, evenness: 0.2, ..create_one_population_recipe() },
        ),
        ("100 SNPs", snps.clone()),
        ("100 bands", Recipe { marker: SimulatedMarker::Aflp, ..snps.clone() }),
        (
            "20 microsatellites, 20% missing",
            Recipe { missing: 0.2, ..create_one_population_recipe() },
        ),
        ("100 RAD tags of 3 SNPs", Recipe { loci: 300, snps_per_tag: 3, ..snps }),
        (
            "20 microsatellites, FIS 0.15",
            Recipe { inbreeding: 0.15, ..create_one_population_recipe() },
        ),
        (
            "20 microsatellites, half with nulls at 0.15",
            Recipe { null_alleles: 0.15, null_loci: 0.5, ..create_one_population_recipe() },
        ),
    ]
}

/// Permutes genotypes among individuals independently at each locus, which keeps the excess of
/// homozygotes.
fn shuffle_genotypes(genotypes: &Genotypes, seed: u32) -> Study {
    let mut shuffled =
        Genotypes::new(genotypes.individual_count(), genotypes.locus_count()).unwrap();
    for (index, locus) in genotypes.loci().iter().enumerate() {
        let get_pair = |individual| {
            let copies = genotypes.iter_genotypes(individual).nth(index).unwrap().1.copies();
            [0, 1].map(|copy| {
                copies.get(copy).map_or(NO_ALLELE, |&a| (a as usize - locus.alleles.start) as u16)
            })
        };
        let mut pairs = Vec::from_iter(genotypes.iter_individuals().map(get_pair));
        pairs.shuffle(&mut create_rng(seed, Task::Named("shuffle", &[index])));
        shuffled.push_pairs(locus.ploidy, locus.alleles.len(), &pairs).unwrap();
    }
    Study::new(Sample::new(shuffled), None).unwrap()
}

fn simulate_study(recipe: &Recipe, set: usize, seed: u32) -> Study {
    simulate_data_set(
        &Recipe { individuals: SAMPLE_SIZES[set % SAMPLE_SIZES.len()], ..recipe.clone() },
        seed,
    )
    .study
}

pub fn print_report(seed: u32) {
    println!("## How many populations: one\n");
    println!(
        "Simulated sets take these sizes in turn: {SAMPLE_SIZES:?}. Shuffled sets permute real genotypes \
         independently at each locus. A false positive is any verdict of two or more. FLOCK and BAPS run on \
         the first {REFERENCE_SET_COUNT} sets of each row.\n"
    );
    let run_methods = |name: &str, create_study: &(dyn Fn(usize, u32) -> Study + Sync)| {
        let get_set_count =
            |method| if method == Method::Evidence { SET_COUNT } else { REFERENCE_SET_COUNT };
        (
            name.to_string(),
            Method::ALL.map(|method| {
                method.list_verdicts((seed, name), get_set_count(method), create_study)
            }),
        )
    };
    let mut rows =
        Vec::from_iter(list_recipes().map(|(name, recipe)| {
            run_methods(name, &|set, seed| simulate_study(&recipe, set, seed))
        }));
    for name in ["nancycats", "microbov"] {
        let Some(sample) = reference_data::read_genepop(&format!("clusters/{name}.gen")) else {
            continue;
        };
        rows.push(run_methods(&format!("{name}, shuffled"), &|_, seed| {
            shuffle_genotypes(&sample.genotypes, seed)
        }));
    }
    let pooled_verdicts =
        [0, 1, 2].map(|method| Vec::from_iter(rows.iter().flat_map(|row| row.1[method].clone())));
    rows.push(("**All**".into(), pooled_verdicts));
    print_table(
        &["Data", "\"No structure\"", "False positives", "FLOCK's", "BAPS's"],
        rows.into_iter().map(|(name, verdicts)| {
            let no_structure_count =
                format_count(&verdicts[0], |verdict| verdict == Verdict::Exactly(1));
            [name, no_structure_count]
                .into_iter()
                .chain(
                    verdicts.iter().map(|verdicts| format_count(verdicts, |c| c.is_incorrect(1))),
                )
                .collect()
        }),
    );
    print_sibship_report(seed);
}

fn print_sibship_report(seed: u32) {
    println!("One population of 200 at 20 microsatellites, 40 of them in full sibships:\n");
    let format_row = |family_size: usize| {
        let recipe = Recipe { siblings: 0.2, family_size, ..create_one_population_recipe() };
        let sets = map_data_sets((seed, &format!("families of {family_size}")), 20, |_, seed| {
            let set = simulate_data_set(&recipe, seed);
            let result = cluster_sample(set.study.sample(), seed);
            let is_kin = |c: &Option<ClusterIndex>| {
                c.is_some_and(|c| result.clusters[c].kind == ClusterKind::Family)
            };
            let classified_as_kin = result.by_k[result.chosen_k - 1].assignment.iter().map(is_kin);
            let pairs = Vec::from_iter(
                set.truth.families.iter().map(Option::is_some).zip(classified_as_kin),
            );
            (MethodOutcome::from(result).verdict, pairs)
        });
        let (verdicts, pairs): (Vec<_>, Vec<_>) = sets.into_iter().unzip();
        let (siblings, others): (Vec<_>, Vec<_>) =
            pairs.concat().into_iter().partition(|pair| pair.0);
        vec![
            family_size.to_string(),
            format_count(&verdicts, |verdict| verdict.is_incorrect(1)),
            format_count(&siblings, |pair| pair.1),
            format_count(&others, |pair| pair.1),
        ]
    };
    print_table(
        &["Sibship size", "False positives", "Siblings called family", "Others called family"],
        [4, 10, 20].map(format_row),
    );
}

#[test]
fn false_positives_are_rare_in_one_population() {
    let verdicts = list_recipes().map(|(name, recipe)| {
        Method::Evidence.list_verdicts((1, name), 3, |set, seed| simulate_study(&recipe, set, seed))
    });
    // At a rate of 3%, three or more of 24 happen once in 30 runs.
    assert!(
        verdicts.concat().iter().filter(|verdict| verdict.is_incorrect(1)).count() <= 2,
        "{verdicts:?}"
    );
}

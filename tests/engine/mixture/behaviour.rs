//! Strata, regrouping, thread counts and degenerate input.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use homewater::error::EngineError;
use homewater::genotypes::{Baseline, Grouping, Ploidy, Sample, Study};
use homewater::index::IndividualIndex;
use homewater::mixture::{MixtureSettings, analyse};
use homewater::progress::Progress;

use super::{list_model_settings, run_mixture};
use crate::support::random_data::{DataGenerator, assert_close, create_grouping};

/// Four collections in groups of three and one, and strata of 12 and 8 fish.
fn create_stratified_study() -> Study {
    let mut generator = DataGenerator::new(5, 25);
    let (stocks, catch) =
        (generator.draw_populations(&[20; 4]), generator.draw_populations(&[9, 3, 0, 8]).concat());
    let study = generator.build_study(&catch, &stocks, None);
    let strata = Some(create_grouping((0..20).map(|fish| fish / 12)));
    let groups = Some(create_grouping([0, 0, 0, 1]));
    let baseline = Baseline { groups, ..study.baseline().unwrap().clone() };
    Study::new(Sample { strata, ..study.sample().clone() }, Some(baseline)).unwrap()
}

fn relabel_sample(study: &Study, modify_sample: impl FnOnce(&mut Sample)) -> Study {
    let mut sample = study.sample().clone();
    modify_sample(&mut sample);
    Study::new(sample, study.baseline().cloned()).unwrap()
}

#[test]
fn result_is_independent_of_thread_count() {
    for model in list_model_settings(60) {
        let settings = MixtureSettings { bias_correct: true, bootstrap_replicates: 5, ..model };
        let [one_thread, three_threads] = [1, 3].map(|thread_count| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            pool.install(|| run_mixture(&create_stratified_study(), &settings))
        });
        assert_eq!(one_thread, three_threads);
    }
}

#[test]
fn stratum_is_independent_of_novel_alleles_in_another_stratum() {
    let mut generator = DataGenerator::new(2, 20);
    let (stocks, catch) =
        (generator.draw_populations(&[15; 3]), generator.draw_populations(&[5, 5]).concat());
    let set_strata = |study: &Study, names: &[&str], index: Vec<Option<usize>>| {
        let names = names.iter().map(|&name| name.into()).collect();
        relabel_sample(study, |sample| sample.strata = Some(Grouping { names, index }))
    };
    let single_stratum =
        set_strata(&generator.build_study(&catch, &stocks, None), &["June"], vec![Some(0); 10]);
    generator.loci.iter_mut().for_each(|locus| locus.1 += 1);
    let novel =
        generator.loci.iter().map(|&(ploidy, count)| vec![count as u16 - 1; ploidy as usize]);
    let two_strata = generator.build_study(&[catch, vec![novel.collect()]].concat(), &stocks, None);
    let two_strata =
        set_strata(&two_strata, &["May", "June"], [vec![Some(1); 10], vec![Some(0)]].concat());
    for model in list_model_settings(60) {
        assert_eq!(
            run_mixture(&single_stratum, &model).mixtures[0],
            run_mixture(&two_strata, &model).mixtures[1]
        );
    }
}

#[test]
fn regrouping_sums_the_same_draws() {
    let settings = MixtureSettings { sweeps: Some(200), ..Default::default() };
    let (result, draws) =
        analyse(&create_stratified_study(), &settings, 1, &Progress::unwatched()).unwrap();
    assert_eq!(draws.regroup_collections(&create_grouping([0, 0, 0, 1]), 0.9).unwrap(), result);
    assert!(
        !draws.regroup_collections(&create_grouping([1, 1, 1, 0]), 0.9).unwrap().is_provisional
    );
    assert!(draws.regroup_collections(&create_grouping([0, 1]), 0.9).is_err());

    let regrouped = draws.regroup_collections(&create_grouping([0, 1, 1, 0]), 0.9).unwrap();
    assert!(regrouped.is_provisional);
    let (before, after) = (&result.mixtures[0].collections, &regrouped.mixtures[0].groups);
    assert_close(after[0].mean, before[0].mean + before[3].mean, 1e-6);
    assert_close(after[1].mean, before[1].mean + before[2].mean, 1e-6);
}

#[test]
fn failed_stratum_does_not_abort_the_others() {
    let create_with_known = |fish: &'static [usize]| {
        let index = (0..20).map(|index| fish.contains(&index).then_some(0)).collect();
        let known = Some(Grouping { names: vec!["Atlantis".into()], index });
        relabel_sample(&create_stratified_study(), |sample| sample.known_collections = known)
    };
    let result = run_mixture(&create_with_known(&[0]), &list_model_settings(40)[0]);
    assert_eq!((&*result.failures[0].name, &*result.mixtures[0].name), ("set 0", "set 1"));
    let error = analyse(
        &create_with_known(&[0, 19]),
        &list_model_settings(40)[0],
        1,
        &Progress::unwatched(),
    )
    .unwrap_err();
    assert!(error.to_string().contains("Atlantis"));
}

#[test]
fn reaching_max_sweeps_reports_non_convergence() {
    let result = run_mixture(
        &create_stratified_study(),
        &MixtureSettings { max_sweeps: 40, ..Default::default() },
    );
    let convergence = &result.mixtures[0].convergence;
    assert_eq!((convergence.converged, convergence.sweep_count), (false, 40));
}

#[test]
fn progress_completes_and_cancellation_returns_an_error() {
    let last_fraction = Mutex::new(0.0);
    let listener = |_: &str, fraction: f64| *last_fraction.lock().unwrap() = fraction;
    let run_analysis = |is_cancelled| {
        let cancelled = AtomicBool::new(is_cancelled);
        analyse(
            &create_stratified_study(),
            &Default::default(),
            1,
            &Progress::new(&cancelled, &listener),
        )
    };
    assert_eq!(run_analysis(true).unwrap_err(), EngineError::Cancelled);
    assert!(run_analysis(false).is_ok());
    assert_eq!(*last_fraction.lock().unwrap(), 1.0);
}

#[test]
fn degenerate_data_give_finite_normalised_results() {
    let mut studies = Vec::new();
    for (seed, locus_count, stocks, fish_count) in
        [(1, 1, &[3][..], 1), (2, 3, &[1, 1], 2), (3, 2, &[6, 1], 9)]
    {
        let mut generator = DataGenerator::new(seed, locus_count);
        let (stocks, catch) =
            (generator.draw_populations(stocks), generator.draw_individuals(fish_count, 1));
        studies.push(generator.build_study(
            &[catch, vec![vec![vec![]; locus_count]]].concat(),
            &stocks,
            None,
        ));
    }
    let mut generator = DataGenerator::new(4, 0);
    generator.loci = vec![(Ploidy::Diploid, 1), (Ploidy::Diploid, 0), (Ploidy::Diploid, 300)];
    let create_identical_fish = |third: Vec<u16>| vec![vec![vec![0, 0], vec![], third]; 4];
    studies.push(generator.build_study(
        &create_identical_fish(vec![]),
        &[create_identical_fish(vec![]), create_identical_fish(vec![])],
        None,
    ));
    let varied = Vec::from_iter(
        (0..150).map(|allele| create_identical_fish(vec![allele, 299 - allele]).remove(0)),
    );
    studies.push(generator.build_study(
        &create_identical_fish(vec![299, 299]),
        &[varied, create_identical_fish(vec![7, 7])],
        None,
    ));
    let set_all_known =
        |sample: &mut Sample| sample.known_collections = Some(create_grouping([0, 1, 1, 1]));
    studies.push(relabel_sample(&studies[4], set_all_known));

    for (study, model) in
        studies.iter().flat_map(|study| list_model_settings(20).map(|model| (study, model)))
    {
        let settings = MixtureSettings { bias_correct: true, bootstrap_replicates: 2, ..model };
        let result = run_mixture(study, &settings);
        let (text, mixture) = (format!("{result:?}"), &result.mixtures[0]);
        assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        let known: f64 = mixture.groups.iter().map(|group| group.mean).sum();
        assert_close(known + mixture.unknown.mean, 1.0, 1e-6);
        assert_close(
            mixture.groups.iter().map(|group| group.corrected.unwrap()).sum(),
            known,
            1e-6,
        );
        let genotypes = &study.sample().genotypes;
        assert_eq!(mixture.fish.len(), genotypes.individual_count());
        assert_eq!(
            mixture.size,
            (0..mixture.fish.len())
                .filter(|&fish| genotypes.is_typed(IndividualIndex(fish)))
                .count()
        );
    }
}

#[test]
fn many_loci_do_not_underflow() {
    let mut generator = DataGenerator::new(6, 20_000);
    let (stocks, catch) =
        (generator.draw_populations(&[6, 6]), generator.draw_populations(&[3, 1]).concat());
    let study = generator.build_study(&catch, &stocks, None);
    for model in list_model_settings(20) {
        let result = run_mixture(&study, &MixtureSettings { chains: 1, ..model });
        let best = result.mixtures[0].fish.iter().map(|fish| fish.groups[0]);
        assert!(
            best.map(|origin| (origin.index, origin.probability))
                .eq([0, 0, 0, 1].map(|group| (group, 1.0)))
        );
    }
}

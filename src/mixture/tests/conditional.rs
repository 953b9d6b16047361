//! The prior on shares, and the conditional model on rows of leave-one-out likelihoods.

use crate::genotypes::Baseline;
use crate::mixture::{
    MixturePrior, MixtureSettings, PriorWeight, Reference, ScaledLikelihoods, Scorer,
};
use crate::progress::Progress;
use crate::support::random_data::{DataGenerator, assert_close, create_grouping};

/// Four collections of 20 fish, in groups of three and one.
fn create_baseline() -> Baseline {
    let mut generator = DataGenerator::new(5, 25);
    let (stocks, catch) =
        (generator.draw_populations(&[20; 4]), generator.draw_populations(&[9, 3, 0, 8]).concat());
    let study = generator.build_study(&catch, &stocks, None);
    Baseline { groups: Some(create_grouping([0, 0, 0, 1])), ..study.baseline().unwrap().clone() }
}

#[test]
fn prior_is_uniform_unless_overridden() {
    let baseline = create_baseline();
    let reference = Reference::new(&baseline).unwrap();
    let compute_prior = |prior, given: &[(&str, f64)]| {
        let weights = given.iter().map(|&(name, weight)| PriorWeight { name: name.into(), weight });
        MixtureSettings { prior, prior_weights: weights.collect(), ..Default::default() }
            .compute_prior(&reference)
    };
    assert_eq!(
        compute_prior(MixturePrior::Groups, &[]).unwrap(),
        [0.5 / 3.0, 0.5 / 3.0, 0.5 / 3.0, 0.5]
    );
    let given = compute_prior(MixturePrior::Collections, &[("set 0", 6.0), ("set 2", 0.0)]);
    assert_eq!(given.unwrap(), [2.0, 2.0, 0.0, 0.25]);
    assert!(compute_prior(MixturePrior::Groups, &[("Atlantis", 1.0)]).is_err());
    assert!(compute_prior(MixturePrior::Groups, &[("set 0", f64::NAN)]).is_err());
}

#[test]
fn conditional_model_estimates_a_mixture_of_leave_one_out_rows() {
    let baseline = create_baseline();
    let reference = Reference::new(&baseline).unwrap();
    let likelihoods = ScaledLikelihoods::new(&Scorer::new(&reference).score_leave_one_out());
    let rows = Vec::from_iter((0..20).chain(0..20).chain(60..80));
    let prior = (&reference.groups.compute_uniform_weights()[..], &reference.groups);
    let (settings, progress) = (MixtureSettings::default(), Progress::unwatched());
    let draws = likelihoods.sample_shares(&rows, prior, &settings, 1, &progress).unwrap();
    assert!(draws.compute_convergence(&reference.groups).converged);
    assert_close(draws.sum_by_group(&reference.groups)[1].compute_mean(), 20.5 / 61.0, 0.02);
}

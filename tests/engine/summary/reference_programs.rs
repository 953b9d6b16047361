//! Values that independent programs give on public data.

use homewater::genotypes::Sample;
use homewater::progress::Progress;
use homewater::summary::compute_differentiation;

use super::assert_option_close;
use super::hardy_weinberg::{compute_permutation_tolerance, run_tests};
use crate::support::random_data::assert_close;

fn read_microbov() -> Option<Sample> {
    crate::support::reference_data::read_genepop("clusters/microbov.gen")
}

/// P at each locus of the first population.
fn compute_p_values(mut sample: Sample) -> impl Fn(usize) -> f64 {
    sample
        .sites
        .as_mut()
        .unwrap()
        .index
        .iter_mut()
        .for_each(|site| *site = site.filter(|&index| index == 0));
    let tests = run_tests(&sample, 1.0, 1).departures;
    move |locus| tests.iter().find(|test| test.locus.0 == locus).unwrap().p
}

/// From `weir_cockerham_fst` of scikit-allel 1.3.13.
#[test]
fn fst_agrees_with_scikit_allel() {
    let (Some(microbov), Some((chinook, _))) = (read_microbov(), super::read_chinook()) else {
        return;
    };
    for (sample, [overall, pair_0_1, pair_3_14]) in [
        (microbov, [0.129_525_720_605, 0.038_175_857_604, 0.214_185_802_324]),
        (chinook, [0.180_444_877_171, 0.035_493_698_547, 0.117_834_102_421]),
    ] {
        let actual = compute_differentiation(&sample, &Progress::unwatched()).unwrap();
        assert_option_close(actual.fst, Some(overall));
        assert_option_close(actual.pairwise_fst[0][1], Some(pair_0_1));
        assert_option_close(actual.pairwise_fst[3][14], Some(pair_3_14));
    }
}

/// From `--hardy` of PLINK 1.90b6.26, which prints four digits.
#[test]
fn exact_tests_agree_with_plink() {
    let Some((chinook, _)) = super::read_chinook() else { return };
    let get_p_value = compute_p_values(chinook);
    for (locus, expected) in [(0, 0.07331), (1, 0.2984), (2, 0.5732), (65, 0.006926), (78, 0.00647)]
    {
        assert_close(get_p_value(locus) / expected, 1.0, 5e-4);
    }
}

/// From `hw.test` of pegas 1.4, with 10,000 permutations.
#[test]
fn permutation_tests_agree_with_pegas() {
    let Some(microbov) = read_microbov() else { return };
    let get_p_value = compute_p_values(microbov);
    for (locus, expected) in [(0, 0.8577), (1, 0.0521), (2, 0.6126), (3, 0.3749), (5, 0.5111)] {
        assert_close(get_p_value(locus), expected, compute_permutation_tolerance(expected));
    }
}

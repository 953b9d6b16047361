//! The three real mixtures of chinook_mix, compared with the archived results of rubias.

use homewater::genotypes::Study;
use homewater::mixture::{GroupShare, MixtureEstimate, MixtureSettings, analyse};
use homewater::progress::Progress;

use crate::report::{Estimate, print_table};
use crate::support::rubias_files::Csv;

type Statistic = fn(&GroupShare) -> f64;

/// The maximum difference from the mean over rubias's seeds, and the maximum range over those
/// seeds.
fn compute_max_differences(
    mixtures: &[MixtureEstimate],
    file: &str,
    heading: &str,
    get_statistic: Statistic,
) -> [f64; 2] {
    let expected = Csv::read_expected(&format!("mixture_chinook_{file}"))
        .expect("the archived rubias results exist");
    let groups = mixtures
        .iter()
        .flat_map(|mixture| mixture.groups.iter().map(move |group| (&mixture.name, group)));
    groups.fold([0.0; 2], |[difference, range], (mixture, group)| {
        let mut seeds = expected.get_values_by_seed(heading, mixture, &group.name);
        seeds.sort_by(f64::total_cmp);
        let range = range.max(seeds[seeds.len() - 1] - seeds[0]);
        [
            difference.max((get_statistic(group) - Estimate::from_replicates(seeds).mean).abs()),
            range,
        ]
    })
}

pub fn print_section(study: &Study, seed: u32) {
    let run_analysis =
        |settings| analyse(study, &settings, seed, &Progress::unwatched()).unwrap().0.mixtures;
    let rubias = MixtureSettings { level: 0.95, ..MixtureSettings::rubias() };
    let conditional = run_analysis(MixtureSettings { bias_correct: true, ..rubias.clone() });
    let updating = run_analysis(MixtureSettings { conditional: false, ..rubias });
    println!("## Stock composition: agreement with rubias\n");
    println!(
        "The three mixtures of chinook_mix (2,256 fish) against the chinook baseline, under each \
         of rubias's models. Each figure is the largest over 39 groups in 3 mixtures. rubias ran 2 \
         seeds of 20,000 sweeps for the first three rows, and 3 seeds of 2,000 for the others.\n"
    );
    let rows: [(_, _, _, _, Statistic); 5] = [
        ("Conditional mean", &conditional, "repunit", "mean", |group| group.mean),
        ("2.5% limit", &conditional, "repunit", "q025", |group| group.lower),
        ("97.5% limit", &conditional, "repunit", "q975", |group| group.upper),
        ("Bias-corrected mean", &conditional, "pb", "corrected", |group| group.corrected.unwrap()),
        ("Mean with baseline updating", &updating, "br", "mean", |group| group.mean),
    ];
    print_table(
        &["Figure", "Difference from rubias", "Range of rubias's own seeds"],
        rows.map(|(name, mixtures, file, heading, get_statistic)| {
            let [difference, range] =
                compute_max_differences(mixtures, file, heading, get_statistic);
            vec![name.into(), format!("{difference:.4}"), format!("{range:.4}")]
        }),
    );

    println!("The same mixtures under the default settings.\n");
    let headings =
        ["Mixture", "Unknown share", "P(unknown)", "Largest difference from rubias", "Converged"];
    print_table(
        &headings,
        run_analysis(MixtureSettings::default()).chunks(1).map(|single| {
            let MixtureEstimate { name, unknown, convergence, .. } = &single[0];
            vec![
                name.clone(),
                format!("{:.3}", unknown.mean),
                format!("{:.2}", unknown.probability),
                format!(
                    "{:.3}",
                    compute_max_differences(single, "repunit", "mean", |group| group.mean)[0]
                ),
                match convergence.converged {
                    true => format!("in {} sweeps", convergence.sweep_count),
                    false => "no".into(),
                },
            ]
        }),
    );
}

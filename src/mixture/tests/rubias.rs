//! Agreement of scores with the archived results of rubias 0.4.0.

use crate::index::IndividualIndex;
use crate::likelihood::find_max_index;
use crate::mixture::{Reference, Scorer};
use crate::support::random_data::assert_close;
use crate::support::rubias_files::{self, Csv};

#[test]
fn leave_one_out_scores_match_rubias() {
    for name in ["chinook", "blueback"] {
        let Some(baseline) = rubias_files::read_baseline(name) else { return };
        let expected = Csv::read_expected(&format!("self_assign_{name}")).unwrap();
        let reference = Reference::new(&baseline).unwrap();
        let scorer = Scorer::new(&reference);
        let scores = scorer.score_leave_one_out();
        let best = Vec::from_iter(scores.iter_rows().map(find_max_index));
        let names = Vec::from_iter(best.iter().map(|&best| &reference.collections[best].name));
        assert_eq!(names, expected.get_column("top_collection"));

        let labelled = baseline.collections.index.iter().flatten().copied().collect();
        for (prefix, collections) in [("top", best), ("own", labelled)] {
            let [log_likelihoods, z_scores] = ["log_likelihood", "z_score"]
                .map(|suffix| expected.parse_column(&format!("{prefix}_{suffix}")));
            for (fish, collection) in collections.into_iter().enumerate() {
                let log_likelihood = scores.row(fish)[collection];
                let z = scorer.compute_z_score(
                    (&baseline.genotypes, IndividualIndex(fish)),
                    collection,
                    log_likelihood,
                );
                assert_close(log_likelihood, log_likelihoods[fish], 1e-4);
                assert_close(z.unwrap(), z_scores[fish], 1e-4);
            }
        }
    }
}

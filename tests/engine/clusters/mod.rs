mod edge_cases;
mod verdicts;

use homewater::clusters::{self, ClustersResult, ClustersSettings};
use homewater::genotypes::Sample;
use homewater::progress::Progress;

fn analyse_with_defaults(sample: &Sample) -> ClustersResult {
    clusters::analyse(sample, &ClustersSettings::default(), 1, &Progress::unwatched(), |_| ())
        .unwrap()
}

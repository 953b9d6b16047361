//! Saved seeds reproduce their results only while every task keeps its random stream.

use homewater::index::LocusIndex;
use homewater::random::{BaselineTest, ClusterStep, Task, create_rng};
use rand::Rng;

#[test]
fn every_task_keeps_its_first_draws() {
    let cluster_task = |step| Task::ClusterSearch { step, search: 1, fit_count: 2, index: 3 };
    let trial_task = |test| Task::BaselineTrial { test, case: 1, replicate: 2 };
    for (task, expected) in [
        (Task::HardyWeinbergTest { population: 1, locus: LocusIndex(2) }, [1808782942, 104815421]),
        (Task::PcaStart, [194935198, 3959522768]),
        (Task::SimulatedFrequencies { segment: 1 }, [3519303697, 16111468]),
        (Task::SimulatedPedigree, [1145435508, 2915900135]),
        (Task::SimulatedGenotypes { segment: 1 }, [873366313, 4020719687]),
        (Task::FlockRun { k: 1, run: 2 }, [2993351627, 3209066238]),
        (Task::BapsRun { run: 1 }, [918973536, 817390417]),
        (Task::MixtureChain { chain: 1 }, [3538633875, 2259300171]),
        (Task::MixtureBootstrap { replicate: 1 }, [1282763618, 2478532593]),
        (Task::ClusterInbreeding { search: 1, k: 2 }, [3954784064, 3126391631]),
        (cluster_task(ClusterStep::Refit), [2939727061, 4180791795]),
        (cluster_task(ClusterStep::Start), [523605680, 1555928745]),
        (cluster_task(ClusterStep::Evidence), [1539460023, 2148299501]),
        (cluster_task(ClusterStep::Merge), [1011260161, 3654928799]),
        (cluster_task(ClusterStep::Split), [242673877, 2452361204]),
        (Task::HarvestError { stratum: "June" }, [1944869961, 1906218352]),
        (Task::SeasonShuffle { stratum: "June" }, [4103653477, 4195257120]),
        (trial_task(BaselineTest::Pure), [855775679, 1448876603]),
        (trial_task(BaselineTest::Mixtures), [2037115357, 3199563190]),
        (trial_task(BaselineTest::Proof), [827269570, 3096965722]),
        (trial_task(BaselineTest::SampleSizes), [1223689402, 1342372578]),
        (trial_task(BaselineTest::Sweep), [77325056, 501670514]),
        (trial_task(BaselineTest::UnknownStock), [3518798493, 4254433886]),
        (Task::BaselineTrialChain { chain: 1 }, [2097870386, 2058060155]),
        (Task::LocusRanking, [1435912111, 1182792699]),
        (Task::Named("test", &[1, 2]), [1849633452, 1791148951]),
    ] {
        let mut rng = create_rng(7, task);
        assert_eq!([rng.next_u32(), rng.next_u32()], expected, "{task:?}");
    }
}

//! Random number generators are seeded by task, never by thread, so that results do not depend on
//! scheduling.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::index::LocusIndex;

/// The generator of one [`Task`]. Its output is the same on every platform.
pub type TaskRng = Xoshiro256PlusPlus;

/// Generated seeds have at most nine digits, so that they are easy to copy.
const GENERATED_SEED_COUNT: u64 = 1_000_000_000;

/// A unit of work with its own random stream.
#[derive(Debug, Clone, Copy)]
pub enum Task<'a> {
    HardyWeinbergTest {
        population: usize,
        locus: LocusIndex,
    },
    PcaStart,
    SimulatedFrequencies {
        segment: usize,
    },
    SimulatedPedigree,
    SimulatedGenotypes {
        segment: usize,
    },
    FlockRun {
        k: usize,
        run: usize,
    },
    BapsRun {
        run: usize,
    },
    /// Does not depend on the stratum's name, which may be only a file name.
    MixtureChain {
        chain: usize,
    },
    MixtureBootstrap {
        replicate: usize,
    },
    /// `search` is 0 for the whole sample, and otherwise identifies a search within one cluster.
    ClusterInbreeding {
        search: usize,
        k: usize,
    },
    ClusterSearch {
        step: ClusterStep,
        search: usize,
        fit_count: usize,
        index: usize,
    },
    HarvestError {
        stratum: &'a str,
    },
    SeasonShuffle {
        stratum: &'a str,
    },
    BaselineTrial {
        test: BaselineTest,
        case: usize,
        replicate: usize,
    },
    BaselineTrialChain {
        chain: usize,
    },
    LocusRanking,
    /// A task outside the engine, such as a test's data: its key and its indexes.
    Named(&'a str, &'a [usize]),
}

/// The randomised steps of the cluster search at one K.
#[derive(Debug, Clone, Copy)]
pub enum ClusterStep {
    Refit,
    Start,
    Evidence,
    Merge,
    Split,
}

/// The tests of a baseline that run replicate mixtures.
#[derive(Debug, Clone, Copy)]
pub enum BaselineTest {
    Pure,
    Mixtures,
    Proof,
    SampleSizes,
    Sweep,
    UnknownStock,
}

/// A seed from the operating system's entropy source, for a run that was given none.
pub fn generate_seed() -> u32 {
    let entropy = getrandom::u64().expect("the platform provides an entropy source");
    (entropy % GENERATED_SEED_COUNT) as u32
}

/// The generator of `task` under `seed`.
///
/// The key strings and the order of the indexes are frozen: changing either changes the result of
/// every saved seed. They are hash input only, even where they equal a progress label. A new task
/// needs a new key.
pub fn create_rng(seed: u32, task: Task) -> TaskRng {
    let derive = |key: &str, indexes: &[usize]| derive_rng(seed, key, indexes);
    match task {
        Task::HardyWeinbergTest { population, locus } => {
            derive("hardy-weinberg", &[population, locus.0])
        }
        Task::PcaStart => derive("pca start", &[]),
        Task::SimulatedFrequencies { segment } => derive("simulated frequencies", &[segment]),
        Task::SimulatedPedigree => derive("simulated pedigree", &[]),
        Task::SimulatedGenotypes { segment } => derive("simulated genotypes", &[segment]),
        Task::FlockRun { k, run } => derive("flock run", &[k, run]),
        Task::BapsRun { run } => derive("baps run", &[run]),
        Task::MixtureChain { chain } => derive("mixture chain of stratum", &[chain]),
        Task::MixtureBootstrap { replicate } => derive("bootstrap of stratum", &[replicate]),
        Task::ClusterInbreeding { search, k } => derive("cluster inbreeding", &[search, k]),
        Task::ClusterSearch { step, search, fit_count, index } => {
            let key = match step {
                ClusterStep::Refit => "cluster refit",
                ClusterStep::Start => "cluster start",
                ClusterStep::Evidence => "cluster evidence",
                ClusterStep::Merge => "cluster merge",
                ClusterStep::Split => "cluster split",
            };
            derive(key, &[search, fit_count, index])
        }
        Task::HarvestError { stratum } => derive(&format!("harvest of {stratum}"), &[]),
        Task::SeasonShuffle { stratum } => derive(&format!("season draws of {stratum}"), &[]),
        Task::BaselineTrial { test, case, replicate } => {
            let key = match test {
                BaselineTest::Pure => "Simulating each group alone",
                BaselineTest::Mixtures => "Simulating mixtures",
                BaselineTest::Proof => "Running proof tests",
                BaselineTest::SampleSizes => "Varying the sample size",
                BaselineTest::Sweep => "Sweeping each group from 1% to 100%",
                BaselineTest::UnknownStock => "Leaving out each group",
            };
            derive(key, &[case, replicate])
        }
        Task::BaselineTrialChain { chain } => derive("mixture chain of a test", &[chain]),
        Task::LocusRanking => derive("halves for ranking loci", &[]),
        Task::Named(key, indexes) => derive(key, indexes),
    }
}

/// Hashes `seed`, the bytes of `key` and `indexes` with SplitMix64.
fn derive_rng(seed: u32, key: &str, indexes: &[usize]) -> TaskRng {
    let words = key.bytes().map(u64::from).chain(indexes.iter().map(|&index| index as u64));
    let mix = |state: u64| SplitMix64::seed_from_u64(state).next_u64();
    TaskRng::seed_from_u64(words.fold(mix(seed.into()), |state, word| mix(state ^ word)))
}

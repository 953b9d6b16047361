//! Runs the three methods with their default settings, and converts their verdicts to one type.

use homewater::clusters::{self, ClustersResult, ClustersSettings, ClustersVerdict};
use homewater::flock::{self, FlockVerdict};
use homewater::genotypes::{Sample, Study};
use homewater::index::ClusterIndex;
use homewater::progress::Progress;
use homewater::random::{Task, create_rng};
use homewater::simulate::{Recipe, Simulated, simulate};
use rand::RngExt;
use rayon::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Evidence,
    Flock,
    Baps,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// `Exactly(1)` is no structure.
    Exactly(usize),
    AtLeast(usize),
    Undecided,
}

pub struct MethodOutcome {
    pub verdict: Verdict,
    /// Empty if FLOCK is undecided.
    pub assignment: Vec<Option<ClusterIndex>>,
}

impl Verdict {
    /// The number of populations in the verdict, or 0 if it is undecided.
    pub fn population_count(self) -> usize {
        match self {
            Self::Exactly(k) | Self::AtLeast(k) => k,
            Self::Undecided => 0,
        }
    }

    /// A lower bound is correct if it does not exceed `true_k`, as in the FLOCK paper.
    pub fn is_correct(self, true_k: usize) -> bool {
        self.population_count() == true_k || matches!(self, Self::AtLeast(k) if k < true_k)
    }

    /// "No structure" and "undecided" are never incorrect.
    pub fn is_incorrect(self, true_k: usize) -> bool {
        self.population_count() > 1 && !self.is_correct(true_k)
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Exactly(k) => write!(f, "{k}"),
            Self::AtLeast(k) => write!(f, "{k}+"),
            Self::Undecided => write!(f, "undecided"),
        }
    }
}

impl From<ClustersResult> for MethodOutcome {
    fn from(result: ClustersResult) -> Self {
        let verdict = match result.verdict {
            ClustersVerdict::Exactly { k } | ClustersVerdict::NoStructure { k } => {
                Verdict::Exactly(k)
            }
            ClustersVerdict::AtLeast { k } => Verdict::AtLeast(k),
            ClustersVerdict::Undecided => Verdict::Undecided,
        };
        Self { verdict, assignment: result.assignment }
    }
}

/// Skips ancestry, which is estimated after the verdict and does not affect it.
pub fn cluster_sample(sample: &Sample, seed: u32) -> ClustersResult {
    let settings = ClustersSettings { ancestry: false, ..Default::default() };
    clusters::analyse(sample, &settings, seed, &Progress::unwatched(), |_| ()).unwrap()
}

impl Method {
    pub const ALL: [Self; 3] = [Self::Evidence, Self::Flock, Self::Baps];

    pub fn get_name(self) -> String {
        ["Evidence", "FLOCK", "BAPS"][self as usize].into()
    }

    pub fn run(self, study: &Study, seed: u32) -> MethodOutcome {
        let progress = &Progress::unwatched();
        match self {
            Self::Evidence => cluster_sample(study.sample(), seed).into(),
            Self::Flock => {
                let result =
                    flock::analyse(study.sample(), &Default::default(), seed, progress).unwrap();
                let verdict = match result.verdict {
                    FlockVerdict::Exactly { k } => Verdict::Exactly(k),
                    FlockVerdict::AtLeast { k } => Verdict::AtLeast(k),
                    FlockVerdict::Undecided => Verdict::Undecided,
                };
                let at_k =
                    result.by_k.into_iter().find(|at_k| at_k.k == verdict.population_count());
                MethodOutcome {
                    verdict,
                    assignment: at_k.map(|at_k| at_k.assignment).unwrap_or_default(),
                }
            }
            Self::Baps => {
                let result =
                    homewater::baps::analyse(study, &Default::default(), seed, progress).unwrap();
                MethodOutcome { verdict: Verdict::Exactly(result.k), assignment: result.assignment }
            }
        }
    }

    /// The method's verdict on each of the first `set_count` data sets of `series`.
    pub fn list_verdicts(
        self,
        (seed, series): (u32, &str),
        set_count: usize,
        create_study: impl Fn(usize, u32) -> Study + Sync,
    ) -> Vec<Verdict> {
        map_data_sets((seed, series), set_count, |set, seed| {
            self.run(&create_study(set, seed), seed).verdict
        })
    }
}

/// Runs `task` with the index and seed of each data set of `series`.
pub fn map_data_sets<T: Send>(
    (seed, series): (u32, &str),
    set_count: usize,
    task: impl Fn(usize, u32) -> T + Sync,
) -> Vec<T> {
    (0..set_count)
        .into_par_iter()
        .map(|set| task(set, create_rng(seed, Task::Named(series, &[set])).random()))
        .collect()
}

pub fn simulate_data_set(recipe: &Recipe, seed: u32) -> Simulated {
    simulate(recipe, seed, &Progress::unwatched()).unwrap()
}

/// The number of `items` that satisfy `predicate`, as "3 of 10".
pub fn format_count<T: Copy>(items: &[T], predicate: impl Fn(T) -> bool) -> String {
    format!("{} of {}", items.iter().filter(|&&item| predicate(item)).count(), items.len())
}

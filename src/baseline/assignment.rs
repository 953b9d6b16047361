//! Leave-one-out self-assignment with a uniform prior over collections, as in rubias.

use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use super::cut_offs::{CUT_OFFS, GroupCutOffs};
use super::settings::AssignSettings;
use super::{compute_fraction, compute_mean};
use crate::analysis::{Analysis, Context, PartialListener};
use crate::error::Result;
use crate::genotypes::{CrossTable, Study};
use crate::index::IndividualIndex;
use crate::likelihood::find_max_index;
use crate::memory::{MemoryBudget, count_bytes};
use crate::mixture::{LogLikelihoods, OriginProbability, Reference, Scorer};
use crate::progress::Progress;

/// A collection whose log-likelihood relative to the best is at most this has probability 0.
const LN_NEGLIGIBLE: f64 = -25.0;

/// The maximum number of groups listed for a fish, and the minimum probability of any but the
/// first.
const MAX_LISTED_GROUPS: usize = 3;
const MIN_LISTED_PROBABILITY: f64 = 0.001;
/// A cell of a confusion matrix, including its serialised and exported forms.
const BYTES_PER_TABLE_CELL: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct AssignResult {
    /// The collections that have a typed fish. Indexes of collections refer to these.
    pub collections: Vec<String>,
    pub groups: Vec<String>,
    /// The group of each collection.
    pub group_of: Vec<usize>,
    /// Every fish of the baseline, in file order.
    pub individuals: Vec<AssignedFish>,
    pub by_collection: ConfusionMatrix,
    pub by_group: ConfusionMatrix,
    /// The probabilities at which each group's curve is given.
    pub cut_offs: Vec<f64>,
    /// For each group.
    pub curves: Vec<GroupCutOffs>,
    /// In file order.
    pub mislabelled: Vec<MislabelledFish>,
}

/// A fish with no genotype has only `collection`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct AssignedFish {
    /// The index of the collection that it is labelled with.
    pub collection: Option<usize>,
    pub best_collection: Option<String>,
    /// The most probable group, which need not be that of the best collection.
    pub best_group: Option<String>,
    /// At most three groups, by descending probability.
    pub probabilities: Vec<OriginProbability>,
    pub best_collection_probability: Option<f64>,
    #[serde(rename = "ownGroupProbability")]
    pub labelled_group_probability: Option<f64>,
    /// The leave-one-out log-likelihood in the labelled collection, in natural logs.
    #[serde(rename = "ownLogLikelihood")]
    pub labelled_log_likelihood: Option<f64>,
    /// The z-score in the labelled collection. Absent if its members' scores have no variance.
    #[serde(rename = "ownZ")]
    pub labelled_z: Option<f64>,
    /// The z-score in the best collection.
    pub best_z: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ConfusionMatrix {
    /// Typed fish, with a row for each label and a column for each assignment.
    pub counts: CrossTable,
    /// The fraction of each row that is on the diagonal.
    pub recall: Vec<f64>,
    /// The fraction of all fish that is on the diagonal.
    pub accuracy: f64,
    /// The mean of `recall`. By chance it is 1 over the number of rows.
    pub mean_recall: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct MislabelledFish {
    pub individual: IndividualIndex,
    pub kind: MislabelledKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum MislabelledKind {
    /// The probability of the labelled group is below `minOwnProbability`.
    OtherGroup,
    /// The best z-score is below `minZ`, as for another species or a contaminated sample.
    NoGroup,
}

/// The assignment of one typed fish.
#[derive(Clone, Copy)]
pub(super) struct Assignment {
    pub collection: usize,
    collection_probability: f64,
    pub groups: [OriginProbability; MAX_LISTED_GROUPS],
    /// The labelled collection, and the probability of that collection's group.
    pub labelled: Option<(usize, f64)>,
}

/// Assigns each fish of the study's baseline, with that fish left out of the allele counts.
pub fn assign(
    study: &Study,
    settings: &AssignSettings,
    progress: &Progress,
) -> Result<AssignResult> {
    settings.check_ranges()?;
    progress.begin_stage("Assigning the baseline's fish", 3);
    let (reference, budget) =
        Reference::new_within_budget(study.try_get_baseline()?, MemoryBudget::snapshot())?;
    _ = reserve_assignment_memory(&reference, budget)?;
    let scorer = Scorer::new(&reference);
    let scores = scorer.score_leave_one_out();
    progress.complete_step()?;
    let assignments = Assignment::assign_all(&reference, &scores);
    progress.complete_step()?;

    let (groups, labels) = (&reference.groups, list_labels(&reference));
    let build_record = |(fish, assignment): (usize, &Option<Assignment>)| {
        let collection = labels[fish];
        let Some(assignment) = assignment else {
            return AssignedFish { collection, ..AssignedFish::default() };
        };
        let compute_z = |collection: usize| {
            scorer.compute_z_score(
                (reference.genotypes, IndividualIndex(fish)),
                collection,
                scores.row(fish)[collection],
            )
        };
        let best_z = compute_z(assignment.collection);
        let others = assignment.groups[1..]
            .iter()
            .filter(|group| group.probability >= MIN_LISTED_PROBABILITY);
        AssignedFish {
            collection,
            best_collection: Some(reference.collections[assignment.collection].name.clone()),
            best_group: Some(groups.names[assignment.groups[0].index].clone()),
            probabilities: assignment.groups[..1].iter().chain(others).copied().collect(),
            best_collection_probability: Some(assignment.collection_probability),
            labelled_group_probability: assignment.labelled.map(|(_, probability)| probability),
            labelled_log_likelihood: collection.map(|labelled| scores.row(fish)[labelled]),
            labelled_z: if collection == Some(assignment.collection) {
                best_z
            } else {
                collection.and_then(compute_z)
            },
            best_z,
        }
    };
    let individuals: Vec<_> = assignments.par_iter().enumerate().map(build_record).collect();
    let best =
        Vec::from_iter(assignments.iter().map(|assignment| Some(assignment.as_ref()?.collection)));
    let mislabelled = individuals.iter().enumerate().filter_map(|(individual, fish)| {
        Some(MislabelledFish {
            individual: IndividualIndex(individual),
            kind: fish.detect_mislabelling(settings)?,
        })
    });
    progress.complete_step()?;
    Ok(AssignResult {
        collections: reference.list_collection_names(),
        groups: groups.names.clone(),
        group_of: groups.group_of.clone(),
        by_collection: ConfusionMatrix::new(&labels, &best, groups.group_of.len()),
        by_group: ConfusionMatrix::from_group_assignments(&reference, &assignments),
        cut_offs: CUT_OFFS.into(),
        curves: GroupCutOffs::compute_all(groups, &assignments, settings.min_precision),
        mislabelled: mislabelled.collect(),
        individuals,
    })
}

/// Reserves the leave-one-out scores, and the tables of each collection against each.
pub(super) fn reserve_assignment_memory(
    reference: &Reference,
    budget: MemoryBudget,
) -> Result<MemoryBudget> {
    let table_bytes = count_bytes::<[u8; BYTES_PER_TABLE_CELL]>(&[reference.collections.len(); 2]);
    budget
        .reserve(table_bytes, "Check the collection column, or pool collections.")?
        .reserve(Scorer::estimate_leave_one_out_bytes(reference), "Use fewer fish or loci.")
}

/// Each individual's collection.
fn list_labels(reference: &Reference) -> Vec<Option<usize>> {
    let mut labels = vec![None; reference.genotypes.individual_count()];
    for (index, collection) in reference.collections.iter().enumerate() {
        collection.members.iter().for_each(|&fish| labels[fish] = Some(index));
    }
    labels
}

impl Assignment {
    pub fn assign_all(reference: &Reference, scores: &LogLikelihoods) -> Vec<Option<Self>> {
        let groups = &reference.groups;
        let assign_individual = |sums: &mut Vec<f64>, (fish, labelled): (usize, Option<usize>)| {
            let row =
                reference.genotypes.is_typed(IndividualIndex(fish)).then(|| scores.row(fish))?;
            let collection = find_max_index(row);
            sums.fill(0.0);
            for (ln_likelihood, &group) in row.iter().zip(&groups.group_of) {
                if ln_likelihood - row[collection] > LN_NEGLIGIBLE {
                    sums[group] += (ln_likelihood - row[collection]).exp();
                }
            }
            let total: f64 = sums.iter().sum();
            let labelled =
                labelled.map(|labelled| (labelled, sums[groups.group_of[labelled]] / total));
            let groups = [(); MAX_LISTED_GROUPS].map(|()| {
                let index = find_max_index(sums);
                OriginProbability { index, probability: std::mem::take(&mut sums[index]) / total }
            });
            Some(Self { collection, collection_probability: 1.0 / total, groups, labelled })
        };
        (list_labels(reference).into_par_iter().enumerate().with_min_len(256))
            .map_init(|| vec![0.0; groups.names.len()], assign_individual)
            .collect()
    }
}

impl AssignedFish {
    fn detect_mislabelling(&self, settings: &AssignSettings) -> Option<MislabelledKind> {
        let probability = self.labelled_group_probability?;
        if self.best_z.is_some_and(|z| z < settings.min_z) {
            return Some(MislabelledKind::NoGroup);
        }
        (probability < settings.min_labelled_group_probability)
            .then_some(MislabelledKind::OtherGroup)
    }
}

impl ConfusionMatrix {
    fn new(labels: &[Option<usize>], assigned: &[Option<usize>], class_count: usize) -> Self {
        let counts = CrossTable::new((labels, class_count), (assigned, class_count));
        let rows = (counts.0.iter().enumerate())
            .map(|(class, row)| (row[class] as usize, row.iter().sum::<u32>() as usize));
        let compute_recall = |(correct_count, total_count)| {
            compute_fraction(correct_count, total_count).unwrap_or(0.0)
        };
        let recall = Vec::from_iter(rows.clone().map(compute_recall));
        let accuracy =
            compute_recall(rows.fold((0, 0), |sums, row| (sums.0 + row.0, sums.1 + row.1)));
        Self { mean_recall: compute_mean(recall.iter().copied()), recall, accuracy, counts }
    }

    pub(super) fn from_group_assignments(
        reference: &Reference,
        assignments: &[Option<Assignment>],
    ) -> Self {
        let groups = &reference.groups;
        let (labels, assigned): (Vec<_>, Vec<_>) = (assignments.iter().flatten())
            .map(|fish| {
                (
                    fish.labelled.map(|(collection, _)| groups.group_of[collection]),
                    Some(fish.groups[0].index),
                )
            })
            .unzip();
        Self::new(&labels, &assigned, groups.names.len())
    }
}

impl Analysis for AssignSettings {
    type Output = AssignResult;

    fn run(&self, context: Context, _: PartialListener<AssignResult>) -> Result<AssignResult> {
        assign(context.study, self, context.progress)
    }
}

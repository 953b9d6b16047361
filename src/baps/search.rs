//! The greedy search of Corander et al. (2006): its initialisation and its five operations.

use rand::seq::SliceRandom;

use super::divergence::Divergences;
use super::linkage;
use super::partition::{Partition, select_max_gain};
use super::top_scores::TopScores;
use crate::error::Result;
use crate::progress::Progress;
use crate::random::TaskRng;

/// A change must raise the score by more than this.
pub(super) const MIN_GAIN: f64 = 1e-5;

pub(super) struct Search<'a> {
    pub partition: Partition<'a>,
    pub top_scores: TopScores,
    pub divergences: &'a Divergences,
    pub rng: TaskRng,
    pub progress: &'a Progress<'a>,
    pub scores: Vec<f64>,
    /// Each slot's last split, valid until its members change.
    split_cache: Vec<CachedSplit>,
}

#[derive(Default, Clone)]
struct CachedSplit {
    members: Vec<usize>,
    /// The parts for operation 3, and those for operation 4.
    parts: [Vec<Vec<usize>>; 2],
}

#[derive(Clone, Copy)]
enum SplitKind {
    Multiway,
    Binary,
}

impl<'a> Search<'a> {
    pub fn new(
        partition: Partition<'a>,
        divergences: &'a Divergences,
        rng: TaskRng,
        progress: &'a Progress<'a>,
    ) -> Self {
        let split_cache = vec![CachedSplit::default(); partition.slot_count()];
        Self {
            partition,
            top_scores: TopScores::default(),
            divergences,
            rng,
            progress,
            scores: Vec::new(),
            split_cache,
        }
    }

    /// Assigns each unit, in random order, to the slot with the largest gain.
    pub fn initialise_greedily(&mut self) {
        for unit in self.shuffle_items(0..self.partition.unit_slots().len()) {
            let best = self.partition.find_best_move(unit, f64::NEG_INFINITY, &mut self.scores);
            self.partition.move_unit(unit, best.expect("slot_count is at least 1").0);
        }
    }

    /// Runs the operations, in the order of the BAPS program, until none raises the score.
    pub fn run_hill_climbing(&mut self) -> Result<()> {
        type Operation<'a> = fn(&mut Search<'a>) -> bool;
        let stages: [&[Operation]; 3] = [
            &[Self::reassign_all_units],
            &[Self::merge_clusters, Self::reassign_all_units],
            &[
                Self::evict_worst_units,
                |search| search.split_cluster(SplitKind::Binary),
                |search| search.split_cluster(SplitKind::Multiway),
                Self::reassign_all_units,
                Self::merge_clusters,
            ],
        ];
        self.record_score();
        for operations in stages {
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for operation in operations {
                    self.progress.check_cancelled()?;
                    has_changed |= operation(self);
                }
            }
        }
        Ok(())
    }

    /// Operation 1: in random order, each unit moves to its best slot.
    pub fn reassign_all_units(&mut self) -> bool {
        let units = self.shuffle_items(0..self.partition.unit_slots().len());
        self.reassign_units(&units)
    }

    pub fn reassign_units(&mut self, units: &[usize]) -> bool {
        let mut has_changed = false;
        for &unit in units {
            let best = self.partition.find_best_move(unit, MIN_GAIN, &mut self.scores);
            if let Some((to, _)) = best.filter(|&(_, gain)| gain > MIN_GAIN) {
                self.partition.move_unit(unit, to);
                self.record_score();
                has_changed = true;
            }
        }
        has_changed
    }

    /// Operation 2: all the catch in one slot moves to another, which may be a stock with none.
    fn merge_clusters(&mut self) -> bool {
        let partition = &self.partition;
        let best = select_max_gain(partition.iter_occupied().filter_map(|from| {
            let (to, gain) = partition.find_best_group_move(&partition.count_slot(from), from)?;
            Some(((from, to), gain))
        }));
        best.is_some_and(|((from, to), gain)| {
            self.apply_move_if_improving(&self.partition.list_members(from), to, gain)
        })
    }

    /// Operations 3 and 4: the best move of any part of any cluster.
    fn split_cluster(&mut self, kind: SplitKind) -> bool {
        let slots: Vec<usize> = self
            .partition
            .iter_occupied()
            .filter(|&slot| self.partition.get_size(slot) > 2)
            .collect();
        slots.iter().for_each(|&slot| self.refresh_split_cache(slot));
        let partition = &self.partition;
        let best = select_max_gain(slots.iter().flat_map(|&from| {
            self.split_cache[from].parts[kind as usize].iter().filter_map(move |units| {
                let (to, gain) =
                    partition.find_best_group_move(&partition.model.count_units(units), from)?;
                Some(((units, to), gain))
            })
        }));
        let best = best.map(|((units, to), gain)| (units.clone(), to, gain));
        best.is_some_and(|(units, to, gain)| self.apply_move_if_improving(&units, to, gain))
    }

    fn refresh_split_cache(&mut self, slot: usize) {
        let members = self.partition.list_members(slot);
        if members != self.split_cache[slot].members {
            let parts = linkage::split_units(
                self.divergences,
                &members,
                [(members.len() / 5).clamp(1, 20), 2],
            );
            self.split_cache[slot] = CachedSplit { members, parts };
        }
    }

    /// Operation 5: evicts a cluster's units, the worst fitting first, until the total gain
    /// is positive. If it never is, the moves are reverted and the next cluster is tried.
    fn evict_worst_units(&mut self) -> bool {
        let occupied: Vec<usize> = self.partition.iter_occupied().collect();
        for from in self.shuffle_items(occupied) {
            let mut ranked: Vec<(usize, f64)> = (self.partition.list_members(from).into_iter())
                .map(|unit| (unit, self.partition.compute_ln_predictive(unit, from)))
                .collect();
            ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
            let initial_score = self.partition.score();
            for &(unit, _) in &ranked {
                self.evict_unit(unit);
                if self.partition.score() > initial_score + MIN_GAIN {
                    self.record_score();
                    return true;
                }
            }
            self.partition.move_units_to(ranked.iter().map(|&(unit, _)| (unit, from)));
        }
        false
    }

    /// Moves a unit to the best of the other slots, even if the score falls.
    pub fn evict_unit(&mut self, unit: usize) {
        if let Some((to, _)) =
            self.partition.find_best_move(unit, f64::NEG_INFINITY, &mut self.scores)
        {
            self.partition.move_unit(unit, to);
        }
    }

    fn apply_move_if_improving(&mut self, units: &[usize], to: usize, gain: f64) -> bool {
        if gain <= MIN_GAIN {
            return false;
        }
        self.partition.move_units_to(units.iter().map(|&unit| (unit, to)));
        self.record_score();
        true
    }

    pub fn record_score(&mut self) {
        if self.top_scores.can_insert(self.partition.score()) {
            self.top_scores
                .insert_score(self.partition.score(), self.partition.iter_occupied().count());
        }
    }

    pub fn shuffle_items(&mut self, items: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut items = Vec::from_iter(items);
        items.shuffle(&mut self.rng);
        items
    }
}

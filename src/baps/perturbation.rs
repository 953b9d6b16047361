//! Iterated local search, which is not in the paper. Under the 1/A prior a singleton cluster scores
//! poorly, so single moves seldom create a cluster; a perturbation moves many similar units to one.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::search::{MIN_GAIN, Search};
use crate::error::Result;

/// The probability that a perturbation removes a cluster and creates none.
const REMOVAL_ONLY_PROBABILITY: f64 = 0.3;
/// The probability that a new cluster takes units from all clusters, not from one.
const GLOBAL_POOL_PROBABILITY: f64 = 0.3;
const ANNEALING_TEMPERATURES: [f64; 2] = [1.2, 0.3];
const ANNEALING_SWEEP_COUNT: usize = 10;
/// A perturbation that loses less than this score is followed by sweeps over all units.
const MAX_LOSS_FOR_FULL_SWEEP: f64 = 10.0;

impl Search<'_> {
    /// Perturbs the partition, reoptimises the affected units, and reverts unless the score rose.
    pub(super) fn perturb_partition(&mut self) -> Result<()> {
        let (previous_slots, score) =
            (self.partition.unit_slots().to_vec(), self.partition.score());
        let is_removal_only = self.rng.random_bool(REMOVAL_ONLY_PROBABILITY);
        if is_removal_only || self.partition.find_empty_slot().is_none() {
            self.remove_random_cluster();
        }
        if let (false, Some(empty_slot)) = (is_removal_only, self.partition.find_empty_slot()) {
            self.create_random_cluster(empty_slot);
        }

        let affected_units = self.list_affected_units(&previous_slots);
        self.anneal_units(&affected_units, ANNEALING_TEMPERATURES, ANNEALING_SWEEP_COUNT)?;
        while self.reassign_units(&affected_units) {}
        let gain = self.partition.score() - score;
        if gain > -MAX_LOSS_FOR_FULL_SWEEP && gain.abs() > MIN_GAIN {
            while self.reassign_all_units() {}
        }
        self.record_score();
        if self.partition.score() < score + MIN_GAIN {
            self.partition.set_unit_slots(&previous_slots);
        }
        Ok(())
    }

    fn remove_random_cluster(&mut self) {
        let occupied: Vec<usize> = self.partition.iter_occupied().collect();
        let slot = *occupied.choose(&mut self.rng).expect("at least one slot is occupied");
        for unit in self.shuffle_items(self.partition.list_members(slot)) {
            self.evict_unit(unit);
        }
    }

    /// Moves a random unit and its nearest neighbours, up to half its cluster, to `empty_slot`.
    fn create_random_cluster(&mut self, empty_slot: usize) {
        let unit_count = self.partition.unit_slots().len();
        let seed_unit = self.rng.random_range(0..unit_count);
        let mut pool = self.partition.list_members(self.partition.unit_slots()[seed_unit]);
        let size = (pool.len() as f64 / 2.0).powf(self.rng.random_range(0.3..1.0)).ceil() as usize;
        if self.rng.random_bool(GLOBAL_POOL_PROBABILITY) {
            pool = (0..unit_count).collect();
        }
        let divergences = self.divergences.compute_row(seed_unit, &pool);
        let mut nearest: Vec<(f32, usize)> = divergences.into_iter().zip(pool).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.partition.move_units_to(nearest[..size].iter().map(|&(_, unit)| (unit, empty_slot)));
    }

    fn list_affected_units(&mut self, previous_slots: &[usize]) -> Vec<usize> {
        let current_slots = self.partition.unit_slots();
        let mut is_changed = vec![false; self.partition.slot_count()];
        for (&from, &to) in previous_slots.iter().zip(current_slots).filter(|(from, to)| from != to)
        {
            (is_changed[from], is_changed[to]) = (true, true);
        }
        self.shuffle_items(Vec::from_iter(
            (0..current_slots.len()).filter(|&unit| is_changed[current_slots[unit]]),
        ))
    }
}

//! An assignment of sampling units to slots, with counts for the incremental scoring of moves.

use std::collections::BTreeMap;

use super::model::{Model, SparseCounts, get_row_index};
use crate::genotypes::Ploidy;
use crate::likelihood::{Table, compute_rounding_bound, pad_to_lanes};
use crate::memory::count_bytes;

/// The slot of a unit that has not been assigned.
const UNASSIGNED_SLOT: usize = usize::MAX;

pub(crate) struct Partition<'a> {
    pub model: &'a Model<'a>,
    unit_slots: Vec<usize>,
    slots: Vec<Slot>,
    /// The score increment of inserting each copy of each entry into each slot. Columns are added
    /// on demand, because with many loci a sweep is memory-bound.
    insertion_table: Table,
    score: f64,
    /// The table rows of `cached_unit`.
    rows: Vec<u32>,
    cached_unit: usize,
    tolerance: f64,
}

struct Slot {
    unit_count: usize,
    offsets: Vec<u32>,
    /// Eq. 3's denominators over all loci, for a non-member and for a member.
    ln_insertion_denominator: f64,
    ln_member_denominator: f64,
}

impl<'a> Partition<'a> {
    /// An offset and two table cells for each entry and slot.
    pub fn estimate_bytes(model: &Model, slot_count: usize) -> f64 {
        count_bytes::<(u32, [f32; 2])>(&[model.entry_count(), pad_to_lanes(slot_count)])
    }

    /// A partition with no unit assigned. `slot_count` is the paper's K.
    pub fn new(model: &'a Model<'a>, slot_count: usize) -> Self {
        let row_count = 2 * model.genotypes.locus_count();
        let max_magnitude =
            model.ln.iter().fold(0.0, |max_magnitude, ln| ln.abs().max(max_magnitude));
        let mut partition = Self {
            model,
            unit_slots: vec![UNASSIGNED_SLOT; model.units.len()],
            slots: Vec::with_capacity(slot_count),
            insertion_table: Table::zeros(0, 0),
            score: 0.0,
            rows: vec![0; row_count],
            cached_unit: usize::MAX,
            tolerance: 2.0 * compute_rounding_bound(row_count as f64 * max_magnitude),
        };
        for slot in 0..slot_count {
            partition.slots.push(Slot {
                unit_count: 0,
                offsets: model.get_prior_offsets(slot).to_vec(),
                ln_insertion_denominator: 0.0,
                ln_member_denominator: 0.0,
            });
            partition.slots[slot].update_denominators(model);
        }
        partition
    }

    fn grow_table(&mut self, min_width: usize) {
        if min_width <= self.insertion_table.width() {
            return;
        }
        let column_count =
            pad_to_lanes(min_width + min_width / 4).min(pad_to_lanes(self.slot_count()));
        self.insertion_table = Table::zeros(0, 0);
        self.insertion_table =
            Table::zeros(get_row_index(self.model.entry_count(), 0), column_count);
        for entry in 0..self.model.entry_count() {
            for (slot, Slot { offsets, .. }) in self.slots.iter().enumerate().take(column_count) {
                for copy in 0..2 {
                    let ln = self.model.ln[offsets[entry] as usize + copy];
                    self.insertion_table.set(get_row_index(entry, copy), slot, ln as f32);
                }
            }
        }
    }

    /// Eq. 3 for the units assigned so far, updated incrementally.
    pub fn score(&self) -> f64 {
        self.score
    }

    pub fn unit_slots(&self) -> &[usize] {
        &self.unit_slots
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn get_size(&self, slot: usize) -> usize {
        self.slots[slot].unit_count
    }

    /// The slots that contain catch. Their number is the paper's k.
    pub fn iter_occupied(&self) -> impl Iterator<Item = usize> {
        (0..self.slot_count()).filter(|&slot| self.get_size(slot) > 0)
    }

    /// The first empty non-baseline slot, unless the bound is reached.
    pub fn find_empty_slot(&self) -> Option<usize> {
        (self.model.stock_count..self.slot_count()).find(|&slot| self.get_size(slot) == 0)
    }

    /// The distinct target slots: empty non-baseline slots are equivalent, so only one counts.
    pub fn iter_destinations(&self) -> impl Iterator<Item = usize> + Clone {
        let empty_slot = self.find_empty_slot();
        (0..self.slot_count()).filter(move |&slot| {
            slot < self.model.stock_count || self.get_size(slot) > 0 || Some(slot) == empty_slot
        })
    }

    pub fn list_members(&self, slot: usize) -> Vec<usize> {
        (0..self.unit_slots.len()).filter(|&unit| self.unit_slots[unit] == slot).collect()
    }

    pub(super) fn count_slot(&self, slot: usize) -> SparseCounts {
        self.model.count_slot(slot, &self.slots[slot].offsets)
    }

    /// The best other slot for the units of slot `from` with these `counts`, and the gain.
    pub(super) fn find_best_group_move(
        &self,
        counts: &SparseCounts,
        from: usize,
    ) -> Option<(usize, f64)> {
        let member_score = self.model.compute_ln_contribution(counts, &self.slots[from].offsets);
        let compute_gain = |to: usize| {
            self.model.compute_ln_insertion(counts, &self.slots[to].offsets) - member_score
        };
        select_max_gain(
            self.iter_destinations().filter(|&to| to != from).map(|to| (to, compute_gain(to))),
        )
    }

    /// The log probability of a unit's genotypes given everything else in a slot. A move changes
    /// the score by the difference between two of these.
    pub fn compute_ln_predictive(&mut self, unit: usize, slot: usize) -> f64 {
        let (model, is_member) = (self.model, self.unit_slots[unit] == slot);
        if let Some(counts) = &model.unit_counts[unit] {
            let compute_term = if is_member {
                Model::compute_ln_contribution
            } else {
                Model::compute_ln_insertion
            };
            return compute_term(model, counts, &self.slots[slot].offsets);
        }
        self.cache_unit_rows(unit);
        let Slot { offsets, ln_insertion_denominator, ln_member_denominator, .. } =
            &self.slots[slot];
        let decode_row = |row: u32| (offsets[row as usize / 2] as usize, row as usize % 2);
        let pairs = self.rows.as_chunks().0.iter().map(|pair: &[u32; 2]| pair.map(decode_row));
        let ln = &model.ln;
        match is_member {
            true => {
                pairs.map(|[(a, i), (b, j)]| ln[a - 1 - i] + ln[b - 1 - j]).sum::<f64>()
                    - ln_member_denominator
            }
            false => {
                pairs.map(|[(a, i), (b, j)]| ln[a + i] + ln[b + j]).sum::<f64>()
                    - ln_insertion_denominator
            }
        }
    }

    /// [`Self::compute_ln_predictive`] in every slot at once, to f32 precision except in the unit's
    /// current slot. Slots that are not destinations get −∞, or are truncated.
    pub fn approximate_ln_predictives(&mut self, unit: usize, scores: &mut Vec<f64>) {
        let (current_slot, is_one_individual) =
            (self.unit_slots[unit], self.model.unit_counts[unit].is_none());
        // Slots past the first empty one and the last cluster are skipped, so a high K has no cost.
        let last =
            self.slots.iter().rposition(|slot| slot.unit_count > 0).map_or(0, |last| last + 1);
        let active_count = (last.max(self.model.stock_count) + 1).min(self.slot_count());
        scores.clear();
        scores.resize(pad_to_lanes(active_count), 0.0);
        if is_one_individual {
            self.cache_unit_rows(unit);
            self.grow_table(active_count);
            self.insertion_table.add_rows(&self.rows, scores);
        }
        scores.truncate(active_count);
        // For a singleton in a new cluster, moving to an empty slot gives the same partition.
        let mut has_seen_empty_slot = current_slot != UNASSIGNED_SLOT
            && current_slot >= self.model.stock_count
            && self.get_size(current_slot) == 1;
        for (slot, score) in scores.iter_mut().enumerate() {
            let is_empty = self.slots[slot].unit_count == 0 && slot >= self.model.stock_count;
            *score = if is_empty && std::mem::replace(&mut has_seen_empty_slot, true) {
                f64::NEG_INFINITY
            } else if is_one_individual && slot != current_slot {
                *score - self.slots[slot].ln_insertion_denominator
            } else {
                self.compute_ln_predictive(unit, slot)
            };
        }
    }

    /// The best other slot for `unit` and the exact gain of the move, unless the gain is below
    /// `min_gain` by more than the rounding error. `scores` is scratch space.
    pub fn find_best_move(
        &mut self,
        unit: usize,
        min_gain: f64,
        scores: &mut Vec<f64>,
    ) -> Option<(usize, f64)> {
        self.approximate_ln_predictives(unit, scores);
        let member_score = match scores.get_mut(self.unit_slots[unit]) {
            Some(score) => std::mem::replace(score, f64::NEG_INFINITY),
            None => 0.0,
        };
        let max_score =
            scores.iter().fold(
                member_score + min_gain,
                |max_score, &s| if s > max_score { s } else { max_score },
            );
        let cutoff = max_score - self.tolerance;
        let candidates = (0..scores.len()).filter(|&slot| scores[slot] > cutoff);
        select_max_gain(
            candidates.map(|slot| (slot, self.compute_ln_predictive(unit, slot) - member_score)),
        )
    }

    pub fn move_unit(&mut self, unit: usize, to: usize) {
        let from = std::mem::replace(&mut self.unit_slots[unit], to);
        if from == to {
            return;
        }
        if from != UNASSIGNED_SLOT {
            self.slots[from].unit_count -= 1;
            self.apply_unit::<false>(unit, from);
        }
        self.slots[to].unit_count += 1;
        self.apply_unit::<true>(unit, to);
    }

    /// Moves each unit whose slot differs from `unit_slots`.
    pub fn set_unit_slots(&mut self, unit_slots: &[usize]) {
        self.move_units_to(unit_slots.iter().copied().enumerate());
    }

    /// Moves each unit to its slot. Large groups with the same source and target are batched.
    pub fn move_units_to(&mut self, moves: impl Iterator<Item = (usize, usize)>) {
        let mut groups: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
        for (unit, to) in moves.filter(|&(unit, to)| self.unit_slots[unit] != to) {
            groups.entry([self.unit_slots[unit], to]).or_default().push(unit);
        }
        for ([from, to], units) in groups {
            if units.len() * self.model.genotypes.locus_count() < self.model.entry_count() {
                units.iter().for_each(|&unit| self.move_unit(unit, to));
                continue;
            }
            let counts = self.model.count_units(&units);
            units.iter().for_each(|&unit| self.unit_slots[unit] = to);
            if from != UNASSIGNED_SLOT {
                self.slots[from].unit_count -= units.len();
                self.apply_counts::<false>(&counts, from);
            }
            self.slots[to].unit_count += units.len();
            self.apply_counts::<true>(&counts, to);
        }
    }

    fn cache_unit_rows(&mut self, unit: usize) {
        if std::mem::replace(&mut self.cached_unit, unit) != unit {
            self.model.write_rows(self.model.units[unit][0], &mut self.rows);
        }
    }

    fn apply_unit<const IS_INSERTION: bool>(&mut self, unit: usize, slot: usize) {
        let model = self.model;
        if let Some(counts) = &model.unit_counts[unit] {
            return self.apply_counts::<IS_INSERTION>(counts, slot);
        }
        self.grow_table(slot + 1);
        let mut column =
            Column::<IS_INSERTION>::new(model, &mut self.slots, &mut self.insertion_table, slot);
        let (genotypes, mut ln_predictive) = (model.genotypes, 0.0);
        for (total, code) in
            (model.layout.allele_count()..).zip(genotypes.iter_codes(model.units[unit][0]))
        {
            let copies = genotypes.dictionary()[code].copies();
            let alleles: f64 =
                copies.iter().map(|&allele| column.update_count(allele as usize, 1)).sum();
            ln_predictive += alleles - column.update_count(total, copies.len() as u32);
        }
        self.score += ln_predictive;
        self.slots[slot].update_denominators(model);
    }

    fn apply_counts<const IS_INSERTION: bool>(&mut self, counts: &SparseCounts, slot: usize) {
        self.grow_table(slot + 1);
        let mut column = Column::<IS_INSERTION>::new(
            self.model,
            &mut self.slots,
            &mut self.insertion_table,
            slot,
        );
        self.score += counts.sum_terms(|entry, copies| column.update_count(entry, copies));
        self.slots[slot].update_denominators(self.model);
    }
}

/// One slot's counts and its column of the table, for inserting or removing copies.
struct Column<'a, const IS_INSERTION: bool> {
    logs: &'a [f64],
    ln_gamma: &'a [f64],
    offsets: &'a mut [u32],
    cells: &'a mut [f32],
    width: usize,
}

impl<'a, const IS_INSERTION: bool> Column<'a, IS_INSERTION> {
    #[inline(always)]
    fn new(
        model: &'a Model,
        slots: &'a mut [Slot],
        insertion_table: &'a mut Table,
        slot: usize,
    ) -> Self {
        let (width, cells) = (insertion_table.width(), insertion_table.column_mut(slot));
        let offsets = &mut slots[slot].offsets;
        Self { logs: &model.ln, ln_gamma: &model.ln_gamma, offsets, cells, width }
    }

    /// Returns the change in the entry's term of the score.
    #[inline(always)]
    fn update_count(&mut self, entry: usize, copies: u32) -> f64 {
        let old_offset = self.offsets[entry];
        let new_offset = if IS_INSERTION { old_offset + copies } else { old_offset - copies };
        self.offsets[entry] = new_offset;
        for copy in [1, 0] {
            self.cells[get_row_index(entry, copy) * self.width] =
                self.logs[new_offset as usize + copy] as f32;
        }
        self.ln_gamma[new_offset as usize] - self.ln_gamma[old_offset as usize]
    }
}

impl Slot {
    fn update_denominators(&mut self, model: &Model) {
        let totals = &self.offsets[model.layout.allele_count()..];
        let (mut insertion_sum, mut member_sum) = (0.0, 0.0);
        for (locus, &offset) in model.genotypes.loci().iter().zip(totals) {
            let ln = &model.ln[offset as usize - 2..][..4];
            let diploid_weight = if locus.ploidy == Ploidy::Diploid { 1.0 } else { 0.0 };
            insertion_sum += ln[2] + diploid_weight * ln[3];
            member_sum += ln[1] + diploid_weight * ln[0];
        }
        (self.ln_insertion_denominator, self.ln_member_denominator) = (insertion_sum, member_sum);
    }
}

/// The candidate with the largest gain. The paper gives no tie rule; the first wins.
pub(super) fn select_max_gain<T>(candidates: impl Iterator<Item = (T, f64)>) -> Option<(T, f64)> {
    candidates.reduce(|best, candidate| if candidate.1 > best.1 { candidate } else { best })
}

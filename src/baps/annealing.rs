//! Simulated annealing, which optimises many uncertain units jointly. It is not in the paper.

use super::search::Search;
use crate::error::Result;
use crate::likelihood::find_top_two;
use crate::sampling::sample_cumulative;

/// A slot has weight 0 if its score is below the maximum by this multiple of the temperature.
const MAX_SCALED_SCORE_GAP: f64 = 14.0;

impl Search<'_> {
    /// Gibbs sampling of `units` with a linear cooling schedule.
    pub(super) fn anneal_units(
        &mut self,
        units: &[usize],
        [initial_temperature, final_temperature]: [f64; 2],
        sweep_count: usize,
    ) -> Result<()> {
        // A unit with a large score margin skips up to 12 sweeps.
        let mut next_sweeps = vec![0; units.len()];
        for sweep in 0..sweep_count {
            self.progress.check_cancelled()?;
            let temperature = initial_temperature
                + (final_temperature - initial_temperature) * sweep as f64 / sweep_count as f64;
            for (&unit, next_sweep) in
                units.iter().zip(&mut next_sweeps).filter(|(_, next_sweep)| **next_sweep <= sweep)
            {
                let margin = self.draw_slot(unit, temperature);
                *next_sweep = sweep + 1 + ((margin / temperature - 2.0).clamp(0.0, 12.0)) as usize;
            }
        }
        Ok(())
    }

    /// Moves `unit` to a slot drawn by its tempered probability. Returns that slot's margin over
    /// the second best, or 0 if it is not the best.
    fn draw_slot(&mut self, unit: usize, temperature: f64) -> f64 {
        self.partition.approximate_ln_predictives(unit, &mut self.scores);
        let [best, second] = find_top_two(self.scores.iter().copied());
        let (cutoff, mut cumulative_weight) = (best - MAX_SCALED_SCORE_GAP * temperature, 0.0);
        let best_slot = self.scores.iter().position(|&score| score == best).unwrap_or(0);
        for score in &mut self.scores {
            if *score > cutoff {
                cumulative_weight += if *score == best {
                    1.0
                } else {
                    f64::from((((*score - best) / temperature) as f32).exp())
                };
            }
            *score = cumulative_weight;
        }
        let slot = sample_cumulative(&self.scores, &mut self.rng).unwrap_or(best_slot);
        self.partition.move_unit(unit, slot);
        if slot == best_slot { best - second } else { 0.0 }
    }
}

//! Progress reporting and cancellation.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{EngineError, Result};

/// Progress callback and cancellation flag for one job.
pub struct Progress<'a> {
    is_cancelled: &'a AtomicBool,
    listener: &'a (dyn Fn(&str, f64) + Sync),
    stage: Mutex<Stage>,
}

#[derive(Default)]
struct Stage {
    label: String,
    step_count: usize,
    completed_count: usize,
}

impl Stage {
    fn compute_percent(&self) -> u64 {
        (self.completed_count as u64 * 100 / self.step_count.max(1) as u64).min(100)
    }
}

impl<'a> Progress<'a> {
    /// `listener` receives the stage's label and its completed fraction, on any thread.
    pub fn new(is_cancelled: &'a AtomicBool, listener: &'a (dyn Fn(&str, f64) + Sync)) -> Self {
        Self { is_cancelled, listener, stage: Mutex::default() }
    }

    /// A `Progress` with no listener and no cancellation.
    pub fn unwatched() -> Self {
        static NEVER_CANCELLED: AtomicBool = AtomicBool::new(false);
        Self::new(&NEVER_CANCELLED, &|_, _| {})
    }

    /// Starts a stage of `step_count` steps. `label` is display text: no result depends on it.
    pub fn begin_stage(&self, label: impl Into<String>, step_count: usize) {
        let mut stage = self.stage.lock().expect("the listener does not panic");
        *stage = Stage { label: label.into(), step_count, completed_count: 0 };
        (self.listener)(&stage.label, 0.0);
    }

    /// Counts one step of the current stage, then checks for cancellation. Calls the listener only
    /// if the integer percentage increases.
    pub fn complete_step(&self) -> Result<()> {
        let mut stage = self.stage.lock().expect("the listener does not panic");
        let previous_percent = stage.compute_percent();
        stage.completed_count += 1;
        let percent = stage.compute_percent();
        if percent > previous_percent {
            (self.listener)(&stage.label, percent as f64 / 100.0);
        }
        self.check_cancelled()
    }

    /// Returns [`EngineError::Cancelled`] if the cancellation flag is set.
    pub fn check_cancelled(&self) -> Result<()> {
        match self.is_cancelled.load(Ordering::Relaxed) {
            true => Err(EngineError::Cancelled),
            false => Ok(()),
        }
    }
}

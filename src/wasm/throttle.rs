//! Rate limiting for intermediate results.

use std::cell::Cell;

use wasm_bindgen::JsCast;
use web_sys::{Performance, WorkerGlobalScope};

/// The largest fraction of a job's time that throttled calls may take.
const MAX_TIME_FRACTION: f64 = 0.1;

pub(super) struct Throttle {
    clock: Performance,
    next_allowed_ms: Cell<f64>,
}

impl Throttle {
    pub fn new() -> Self {
        // Node's global object has the same `performance` property as a worker's.
        let scope: WorkerGlobalScope = js_sys::global().unchecked_into();
        let clock = scope.performance().expect("the global object has `performance`");
        Self { clock, next_allowed_ms: Cell::new(0.0) }
    }

    /// Runs `task`, unless the previous call was too recent for its duration.
    pub fn run_if_due(&self, task: impl FnOnce()) {
        let start_ms = self.clock.now();
        if start_ms >= self.next_allowed_ms.get() {
            task();
            self.next_allowed_ms.set(start_ms + (self.clock.now() - start_ms) / MAX_TIME_FRACTION);
        }
    }
}

//! The memory budget, which rejects a job before it allocates more than fits.
//!
//! Data that outlive a job hold a [`ResidentMemory`]. A job takes one [`MemoryBudget::snapshot`]
//! on entry and passes the value down. Parallel tasks never read the global counter, so whether a
//! job is rejected does not depend on thread scheduling.
//!
//! Sizes are `f64` bytes, because a product of dimensions can overflow a 32-bit `usize`.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::error::{EngineError, Result};

/// The address space of 32-bit WebAssembly.
pub const MAX_GRANTED_BYTES: u64 = 1 << 32;
/// The rest of the granted memory covers stacks, fragmentation and small allocations.
const BUDGETED_FRACTION: f64 = 0.75;

static GRANTED_BYTES: AtomicU64 = AtomicU64::new(MAX_GRANTED_BYTES);
static RESIDENT_BYTES: AtomicU64 = AtomicU64::new(0);

/// Sets the memory that the platform grants, up to [`MAX_GRANTED_BYTES`], which is the default.
pub fn set_granted_bytes(bytes: u64) {
    GRANTED_BYTES.store(bytes.min(MAX_GRANTED_BYTES), Ordering::Relaxed);
}

/// The size of an array of `T` with these `dimensions`.
pub fn count_bytes<T>(dimensions: &[usize]) -> f64 {
    dimensions.iter().fold(size_of::<T>() as f64, |bytes, &length| bytes * length as f64)
}

/// Counts its owner's bytes against every later snapshot, until it is dropped.
#[derive(Debug, PartialEq)]
pub struct ResidentMemory {
    bytes: u64,
}

impl ResidentMemory {
    pub fn new(bytes: f64) -> Self {
        let mut resident = Self { bytes: 0 };
        resident.add_bytes(bytes);
        resident
    }

    pub fn add_bytes(&mut self, bytes: f64) {
        self.bytes += bytes as u64;
        RESIDENT_BYTES.fetch_add(bytes as u64, Ordering::Relaxed);
    }
}

impl Clone for ResidentMemory {
    fn clone(&self) -> Self {
        Self::new(self.bytes as f64)
    }
}

impl Drop for ResidentMemory {
    fn drop(&mut self) {
        RESIDENT_BYTES.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// A memory limit, and the part of it that is resident or reserved.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use = "later reservations must be made from the remaining budget"]
pub struct MemoryBudget {
    limit_bytes: f64,
    used_bytes: f64,
}

impl MemoryBudget {
    /// The current limit, less all [`ResidentMemory`]. Do not call this from a parallel task.
    pub fn snapshot() -> Self {
        Self {
            limit_bytes: BUDGETED_FRACTION * GRANTED_BYTES.load(Ordering::Relaxed) as f64,
            used_bytes: RESIDENT_BYTES.load(Ordering::Relaxed) as f64,
        }
    }

    pub fn get_available_bytes(self) -> f64 {
        self.limit_bytes - self.used_bytes
    }

    /// The budget that remains after `bytes`, or an [`EngineError::Resource`] that advises `fix`.
    pub fn reserve(self, bytes: f64, fix: &str) -> Result<Self> {
        self.check_available(bytes, fix)?;
        Ok(Self { used_bytes: self.used_bytes + bytes, ..self })
    }

    /// As [`Self::reserve`], for an allocation with no others nested inside it.
    pub fn check_available(self, bytes: f64, fix: &str) -> Result<()> {
        (bytes <= self.get_available_bytes()).ok_or_else(|| {
            let needed = ((self.used_bytes + bytes) / 1e6).ceil();
            let limit = (self.limit_bytes / 1e6).floor();
            let is_reduced = self.limit_bytes < BUDGETED_FRACTION * MAX_GRANTED_BYTES as f64;
            let scope = if is_reduced { " on this device" } else { "" };
            EngineError::Resource {
                found: format!(
                    "This needs about {needed} MB of memory, and the limit{scope} is {limit} MB."
                ),
                fix: fix.into(),
            }
        })
    }

    /// Runs `task` on each of `items` in parallel, in consecutive batches whose summed
    /// `estimate_bytes` fit. Results are in the order of `items`. An item that does not fit on its
    /// own is not run, and has a resource error that advises `fix`.
    ///
    /// The thread count is no bound on the tasks in progress: a thread that waits in a nested
    /// parallel call starts another task.
    pub fn map_in_batches<I: Sync, T: Send>(
        self,
        items: &[I],
        estimate_bytes: impl Fn(&I) -> f64 + Sync,
        fix: &str,
        task: impl Fn(&I) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let run_item =
            |item| self.check_available(estimate_bytes(item), fix).and_then(|()| task(item));
        let (mut results, mut pending) = (Vec::with_capacity(items.len()), items);
        while !pending.is_empty() {
            let mut batch_bytes = 0.0;
            let fitting = pending.iter().take_while(|item| {
                batch_bytes += estimate_bytes(item);
                batch_bytes <= self.get_available_bytes()
            });
            let batch;
            (batch, pending) = pending.split_at(fitting.count().max(1));
            results.par_extend(batch.par_iter().with_max_len(1).map(run_item));
        }
        results
    }
}

//! Population clustering and genetic stock identification.
//!
//! A [`job::Job`] run on a [`genotypes::Study`] gives a [`job::Outcome`]. The same study, job and
//! seed give the same outcome on any number of threads.
//!
//! ```
#![doc = include_str!("../examples/native.rs")]
//! ```
#![warn(unnameable_types)]

pub mod analysis;
pub mod arrays;
pub mod baps;
pub mod baseline;
pub mod clusters;
pub mod error;
pub mod flock;
pub mod genotypes;
pub mod index;
pub mod job;
mod likelihood;
#[cfg(any(target_arch = "wasm32", test))]
mod matching;
pub mod memory;
pub mod mixture;
pub mod progress;
pub mod random;
mod sampling;
pub mod season;
pub mod simulate;
pub mod summary;
#[cfg(target_arch = "wasm32")]
#[expect(unnameable_types, reason = "wasm-bindgen exports these types to JavaScript only")]
mod wasm;

// The test support module names this crate as the integration tests do.
#[cfg(test)]
extern crate self as homewater;
#[cfg(all(test, not(target_arch = "wasm32")))]
#[path = "../tests/engine/support/mod.rs"]
mod support;

// Compiled into the crate because the kernels that they time are private.
#[cfg(feature = "benchmarks")]
#[path = "../benches/kernel.rs"]
mod kernel_benchmark;
#[cfg(feature = "benchmarks")]
#[path = "../benches/predictive.rs"]
mod predictive_benchmark;

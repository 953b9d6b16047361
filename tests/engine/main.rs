//! Native tests of the engine, in one binary so that it links once.
#![cfg(not(target_arch = "wasm32"))]

mod baps;
mod baseline;
mod clusters;
mod flock;
mod jobs;
mod mixture;
mod random;
mod season;
mod simulate;
mod summary;
mod support;

//! Data and assertions for the integration tests, the crate's unit tests and the validation programs.
#![allow(dead_code, reason = "each crate that includes this module uses a part of it")]

pub mod random_data;
pub mod reference_data;
pub mod rubias_files;

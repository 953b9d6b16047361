//! The error type of every fallible operation.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::Serialize;
use tsify::Tsify;

/// The reason that a job has no result. An internal bug is a panic, not an `EngineError`.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum EngineError {
    /// The data or settings are invalid.
    #[error("{found} {fix}")]
    Input { found: String, fix: String },
    /// The input is valid, but the job exceeds the memory limit.
    #[error("{found} {fix}")]
    Resource { found: String, fix: String },
    #[error("Cancelled.")]
    Cancelled,
}

pub type Result<T> = std::result::Result<T, EngineError>;

impl EngineError {
    pub fn input(found: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Input { found: found.into(), fix: fix.into() }
    }
}

/// Returns an input error that names the setting `name`, unless `value` is in `allowed`. NaN is in
/// no range.
pub fn check_range<T: PartialOrd + Display>(
    name: &str,
    value: T,
    allowed: RangeInclusive<T>,
) -> Result<()> {
    allowed.contains(&value).ok_or_else(|| {
        EngineError::input(
            format!("{name} is {value}."),
            format!("Give a value from {} to {}.", allowed.start(), allowed.end()),
        )
    })
}

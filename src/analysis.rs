//! The interface that every analysis implements. [`crate::job`] lists the implementations.

use crate::error::Result;
use crate::genotypes::Study;
use crate::progress::Progress;

/// The arguments that every analysis receives.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub study: &'a Study,
    pub seed: u32,
    pub progress: &'a Progress<'a>,
}

/// Receives intermediate results lazily: the inner closure builds one only if it is called.
pub type PartialListener<'a, T> = &'a dyn Fn(&dyn Fn() -> T);

/// Implemented by the settings type of an analysis, whose `Default` gives the default settings.
pub trait Analysis: Default {
    type Output;

    /// The output depends on the settings, `context.study` and `context.seed` only.
    fn run(
        &self,
        context: Context,
        on_partial: PartialListener<Self::Output>,
    ) -> Result<Self::Output>;
}

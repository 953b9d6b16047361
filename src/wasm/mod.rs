//! The JavaScript boundary. A call that fails throws an `EngineError` as a plain object.

mod convert;
mod draws;
mod host;
mod jobs;
mod matching;
mod memory;
mod pool;
mod simulation;
mod study;
#[cfg(test)]
mod tests;
mod throttle;

//! Callbacks into the host program, and the cancellation flag that it sets.

use std::sync::atomic::AtomicBool;

use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::progress::Progress;

// Not browser APIs: the host defines `homewaterHost` in the JavaScript realm of each thread.
#[wasm_bindgen(js_namespace = homewaterHost)]
extern "C" {
    #[wasm_bindgen(js_name = onProgress)]
    fn on_progress(stage: &str, fraction: f64);
    #[wasm_bindgen(js_name = onPanic)]
    pub(super) fn on_panic(message: &str);
    #[wasm_bindgen(js_name = onOutOfMemory)]
    pub(super) fn on_out_of_memory();
}

static CANCELLED: AtomicBool = AtomicBool::new(false);

/// The address of a byte that any thread may set to 1 to cancel the running job. The host resets it.
#[wasm_bindgen(js_name = getCancelFlagAddress)]
pub fn get_cancel_flag_address() -> usize {
    CANCELLED.as_ptr() as usize
}

/// Runs `task` with a `Progress` that reports to the host and reads its cancellation flag.
pub(super) fn run_with_progress<T>(task: impl FnOnce(&Progress) -> Result<T>) -> Result<T> {
    task(&Progress::new(&CANCELLED, &on_progress))
}

//! Rayon's threads, on workers that the host starts.
//!
//! The thread that creates the pool is also its thread 0, and does not wait for the others, so a
//! job starts at once. wasm-bindgen-rayon needs one more worker and waits for all of them, which
//! slows short jobs: see docs/architecture.md.

use std::sync::Mutex;

use rayon::{ThreadBuilder, ThreadPoolBuilder};
use wasm_bindgen::prelude::*;

static PENDING_THREADS: Mutex<Vec<ThreadBuilder>> = Mutex::new(Vec::new());

/// Call once, on the thread that will run jobs.
#[wasm_bindgen(js_name = createPool)]
pub fn create_pool(thread_count: usize) -> Result<(), JsError> {
    // A panic on a pool thread would block the job indefinitely, so the host must be notified.
    std::panic::set_hook(Box::new(|panic| super::host::on_panic(&panic.to_string())));
    let pool = (ThreadPoolBuilder::new().num_threads(thread_count).use_current_thread())
        .spawn_handler(|thread| {
            PENDING_THREADS.lock().expect("the lock is not poisoned").push(thread);
            Ok(())
        })
        .build()?;
    std::mem::forget(pool);
    Ok(())
}

/// Call on each of the other workers, after [`create_pool`]. It does not return.
#[wasm_bindgen(js_name = joinPool)]
pub fn join_pool() {
    let thread = PENDING_THREADS.lock().expect("the lock is not poisoned").pop();
    thread.expect("at most `thread_count - 1` workers join the pool").run();
}

/// Panics on the pool's last thread, to test the host's recovery.
#[wasm_bindgen(js_name = forcePanic)]
pub fn force_panic() {
    rayon::broadcast(|thread| {
        assert!(
            thread.index() + 1 < thread.num_threads(),
            "forced panic on thread {}",
            thread.index()
        );
    });
}

//! Reports allocation failures that the memory budget did not predict.

use std::alloc::{GlobalAlloc, Layout, System};

use wasm_bindgen::prelude::*;

/// For a device that grants less than WebAssembly can address.
#[wasm_bindgen(js_name = setMemoryGranted)]
pub fn set_memory_granted(bytes: f64) {
    crate::memory::set_granted_bytes(bytes as u64);
}

/// Notifies the host of a failed allocation, which would otherwise trap with no message.
struct ReportingAllocator;

#[global_allocator]
static ALLOCATOR: ReportingAllocator = ReportingAllocator;

fn report_if_null(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() {
        super::host::on_out_of_memory();
    }
    pointer
}

// SAFETY: every call is forwarded unchanged to the system allocator.
unsafe impl GlobalAlloc for ReportingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        report_if_null(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        report_if_null(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        report_if_null(unsafe { System.realloc(pointer, layout, size) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

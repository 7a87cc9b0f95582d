//! Memory for ufbx. It fills its long arrays on one thread, which is twice as quick once their pages are there.

#![allow(unsafe_code, reason = "ufbx takes an allocator only as C functions")]

use std::alloc::{self, Layout};
use std::ffi::c_void;

use crate::mesh::bulk;

/// Compressed arrays let a few bytes name any amount, so ufbx may take this much, and more for each byte of the file.
const FREE_BYTES: usize = 256 << 20;
const BYTES_PER_BYTE: usize = 256;

pub(super) fn options(file_size: usize) -> ufbx::AllocatorOpts {
    let functions = ufbx::RawAllocator { alloc_fn: Some(allocate), free_fn: Some(free), ..Default::default() };
    ufbx::AllocatorOpts {
        // SAFETY: the two make an allocator, and need no state.
        allocator: ufbx::Allocator::Raw(unsafe { ufbx::Unsafe::new(functions) }),
        memory_limit: file_size.saturating_mul(BYTES_PER_BYTE).saturating_add(FREE_BYTES),
        ..Default::default()
    }
}

/// Aligned as by `malloc`, and never empty.
fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), 16).ok()
}

extern "C" fn allocate(_: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the layout is not empty.
    let start = layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) });
    if !start.is_null() {
        // SAFETY: nothing else has this memory yet.
        bulk::prepare(unsafe { std::slice::from_raw_parts_mut(start.cast(), size) });
    }
    start.cast()
}

unsafe extern "C" fn free(_: *mut c_void, start: *mut c_void, size: usize) {
    if let Some(layout) = layout(size).filter(|_| !start.is_null()) {
        // SAFETY: ufbx gives back what `allocate` gave it, with the size that it asked for.
        unsafe { alloc::dealloc(start.cast(), layout) };
    }
}

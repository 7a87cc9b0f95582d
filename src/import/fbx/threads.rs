//! Our threads, lent to ufbx for unpacking and parsing a file's long arrays.

#![allow(unsafe_code, reason = "ufbx takes a pool of threads only as C functions")]

use std::ffi::c_void;

use crate::mesh::bulk;

pub(super) fn options() -> ufbx::ThreadOpts {
    let pool = ufbx::RawThreadPool { run_fn: Some(run), wait_fn: Some(wait), ..Default::default() };
    // SAFETY: `run` does each task that it is given once, and has done them all when it returns.
    ufbx::ThreadOpts { pool: ufbx::ThreadPool::Raw(unsafe { ufbx::Unsafe::new(pool) }), ..Default::default() }
}

unsafe extern "C" fn run(_: *mut c_void, context: ufbx::ThreadPoolContext, _group: u32, first: u32, count: u32) {
    // SAFETY: these are the tasks that ufbx asks to have run, on any threads, in the context that it gives.
    bulk::for_each(count as usize, &|task| unsafe { ufbx::thread_pool_run_task(context, first + task as u32) });
}

/// Nothing is left to wait for.
extern "C" fn wait(_: *mut c_void, _: ufbx::ThreadPoolContext, _group: u32, _end: u32) {}

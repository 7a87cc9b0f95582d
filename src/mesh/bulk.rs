//! Work on large arrays, on all cores.
//!
//! Everything here goes through one call of rayon's. Each of its iterators takes as long to compile as a page of ours.

#![allow(unsafe_code, reason = "the standard library has no safe form of filling spare capacity, or of the hint")]

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// So many items of light work are worth waking a thread for.
pub(crate) const SPAN: usize = 1 << 14;
const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Does each of `count` tasks once, in any order.
pub(crate) fn for_each(count: usize, task: &(dyn Fn(usize) + Sync)) {
    match count {
        0 => {}
        1 => task(0),
        // Tasks differ in length, so a thread may not commit to more than a small share of them.
        _ => (0..count).into_par_iter().with_max_len(count / 256 + 1).for_each(task),
    }
}

/// The result for each job, in their order.
pub(crate) fn map<T: Send, R: Send>(jobs: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let slots: Vec<_> = jobs.into_iter().map(|job| Mutex::new((Some(job), None))).collect();
    for_each(slots.len(), &|number| {
        let (job, result) = &mut *lock(&slots[number]);
        *result = job.take().map(&work);
    });
    slots.iter().map(|slot| lock(slot).1.take().expect("every job was done")).collect()
}

/// The numbers below `count` in runs of `size`. They do not depend on the number of threads, so neither do sums over them.
pub(crate) fn spans(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}

/// The item for each number below `count`.
pub(crate) fn tabulate<T: Send>(count: usize, item: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut items = Vec::with_capacity(count);
    advise_huge_pages(&items);
    fill(&mut items.spare_capacity_mut()[..count], |number| MaybeUninit::new(item(number)));
    // SAFETY: `fill` has returned, so each of the first `count` places was written.
    unsafe { items.set_len(count) };
    items
}

/// Sets each item from its number.
pub(crate) fn fill<T: Send>(items: &mut [T], item: impl Fn(usize) -> T + Sync) {
    let fill_span = |(span, places): (usize, &mut [T])| {
        places.iter_mut().zip(span * SPAN..).for_each(|(place, number)| *place = item(number));
    };
    if items.len() <= SPAN { fill_span((0, items)) } else { drop(map(items.chunks_mut(SPAN).enumerate(), fill_span)) }
}

/// Makes room for more items, and has all cores take its page faults, which one that fills it would take alone.
pub(crate) fn reserve<T: Send>(items: &mut Vec<T>, more: usize) {
    items.reserve_exact(more);
    advise_huge_pages(items);
    let [per_page, per_task] = [PAGE, 2 * HUGE_PAGE].map(|bytes| (bytes / size_of::<T>()).max(1));
    map(items.spare_capacity_mut()[..more].chunks_mut(per_task), |places| {
        places.iter_mut().step_by(per_page).for_each(|place| *place = MaybeUninit::zeroed());
    });
}

/// As `extend`, for an array that may grow large.
pub(crate) fn append<T>(items: &mut Vec<T>, more: impl ExactSizeIterator<Item = T>) {
    if items.capacity() - items.len() < more.len() {
        items.reserve(more.len());
        advise_huge_pages(items);
    }
    items.extend(more);
}

/// Zeros whose pages are not touched until they are used.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Vec<T> {
    let items = bytemuck::zeroed_vec(count);
    advise_huge_pages(&items);
    items
}

/// Cuts the first `count` items off a slice.
pub(crate) fn take<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    items.split_off_mut(..count).expect("the lengths add up")
}

/// A panic in one task is passed on by rayon, so the others need not add theirs.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Huge pages spare an array's filling most page faults, and its readers most TLB misses. Only Linux needs asking.
pub(crate) fn advise_huge_pages<T>(#[cfg_attr(not(target_os = "linux"), expect(unused_variables))] items: &Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        use std::ffi::{c_int, c_void};
        unsafe extern "C" {
            fn madvise(start: *mut c_void, length: usize, advice: c_int) -> c_int;
        }
        const MADV_HUGEPAGE: c_int = 14;
        let bytes = items.capacity() * size_of::<T>();
        if bytes >= 2 * HUGE_PAGE {
            // Every page that it touches: advice on a part would split the mapping, which could then not grow in place.
            let before = items.as_ptr().addr() % PAGE;
            // SAFETY: this advice leaves the contents of memory as they are.
            unsafe {
                madvise(items.as_ptr().wrapping_byte_sub(before).cast_mut().cast(), before + bytes, MADV_HUGEPAGE)
            };
        }
    }
}

//! Work on large arrays, on all cores. No result depends on the number of threads.
//!
//! Everything here goes through two calls of rayon's. Each of its iterators takes as long to compile as a page of ours.

#![allow(unsafe_code, reason = "the standard library has no safe form of filling spare capacity, or of the hint")]

mod pages;
mod reorder;

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

#[cfg(feature = "fbx")]
pub(crate) use pages::prepare;
pub(crate) use pages::{advise_huge_pages, append, joined, reserve, zeroed};
pub(crate) use reorder::{PIECE, partition, partition_on_all_cores, sort, sort_by};

/// So many items of light work are worth waking a thread for.
pub(crate) const SPAN: usize = 1 << 14;

/// Does each of `count` tasks once, in any order.
pub(crate) fn for_each(count: usize, task: &(dyn Fn(usize) + Sync)) {
    match count {
        0 => {}
        1 => task(0),
        // Tasks differ in length, so a thread may not commit to more than a small share of them.
        _ => (0..count).into_par_iter().with_max_len(count / 256 + 1).for_each(task),
    }
}

/// Two jobs side by side.
pub(crate) fn both<A: Send, B: Send>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
    #[inline(never)]
    fn run(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
        rayon::join(first, second);
    }
    let (mut first, mut second, mut a, mut b) = (Some(first), Some(second), None, None);
    run(&mut || a = first.take().map(|job| job()), &mut || b = second.take().map(|job| job()));
    a.zip(b).expect("each was run once")
}

/// The numbers below `count` in runs of `size`.
pub(crate) fn spans(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}

#[inline(never)]
fn for_each_span(count: usize, size: usize, task: &(dyn Fn(Range<usize>) + Sync)) {
    for_each(count.div_ceil(size), &|nth| task(nth * size..count.min((nth + 1) * size)));
}

/// How many jobs go together, where each may be long or short.
pub(crate) fn batch_size(jobs: usize) -> usize {
    (jobs / 256).clamp(1, 1024)
}

/// The result for each job, in their order.
pub(crate) fn map<T: Send, R: Send>(jobs: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let mut jobs: Vec<T> = jobs.into_iter().collect();
    let (count, places) = (jobs.len(), Places(jobs.as_mut_ptr()));
    // SAFETY: the list gives up its items, and keeps only their memory.
    unsafe { jobs.set_len(0) };
    // SAFETY: each number below `count` comes once, so each job is moved out once.
    tabulate_in(batch_size(count), count, |number| work(unsafe { places.at(number).read() }))
}

/// The same, or the first error. The other jobs still run, so a cancelled one must return at once.
pub(crate) fn try_map<T: Send, R: Send, E: Send>(
    jobs: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let results = map(jobs, work);
    let mut values = Vec::with_capacity(results.len());
    for result in results {
        values.push(result?);
    }
    Ok(values)
}

/// All that the numbers below `count` give, in order.
pub(crate) fn gather<R: Send, Found: IntoIterator<Item = R>>(
    count: usize,
    find: impl Fn(usize) -> Found + Sync,
) -> Vec<R> {
    joined(in_spans(count, batch_size(count), &|span| {
        let mut found = Vec::new();
        for number in span {
            for item in find(number) {
                found.push(item);
            }
        }
        found
    }))
}

/// What `work` makes of each of the [`spans`], in order.
pub(crate) fn in_spans<R: Send>(count: usize, size: usize, work: &(dyn Fn(Range<usize>) -> R + Sync)) -> Vec<R> {
    tabulate_in(1, count.div_ceil(size), |nth| work(nth * size..count.min((nth + 1) * size)))
}

/// The item for each number below `count`, where each is light work.
pub(crate) fn tabulate<T: Send>(count: usize, item: impl Fn(usize) -> T + Sync) -> Vec<T> {
    tabulate_in(SPAN, count, item)
}

/// The same for triangles from here and there in a mesh, each of which is a wait for memory.
pub(crate) fn look_up<T: Send>(count: usize, item: impl Fn(usize) -> T + Sync) -> Vec<T> {
    tabulate_in(SPAN / 8, count, item)
}

#[inline]
fn tabulate_in<T: Send>(span: usize, count: usize, item: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut items: Vec<T> = Vec::with_capacity(count);
    advise_huge_pages(&items);
    let places = Places(items.as_mut_ptr());
    for_each_span(count, span, &|numbers| {
        for number in numbers {
            // SAFETY: the spans lie within the capacity, and no two share a number.
            unsafe { places.at(number).write(item(number)) };
        }
    });
    // SAFETY: the spans have covered every place. After a panic this is not reached, and the items leak.
    unsafe { items.set_len(count) };
    items
}

/// An array of which each thread uses other places.
struct Places<T>(*mut T);

// SAFETY: an item is only ever moved in or out, by one thread.
unsafe impl<T: Send> Sync for Places<T> {}

impl<T> Places<T> {
    #[inline]
    fn at(&self, number: usize) -> *mut T {
        self.0.wrapping_add(number)
    }
}

/// Sets each item from its number.
pub(crate) fn fill<T: Send>(items: &mut [T], item: impl Fn(usize) -> T + Sync) {
    map(items.chunks_mut(SPAN).enumerate(), |(span, places)| {
        places.iter_mut().zip(span * SPAN..).for_each(|(place, number)| *place = item(number));
    });
}

/// A table of `len` numbers that are `rest`, but where `entry` gives a place and a value for a number below `count`.
/// Entries with the same place must have the same value.
pub(crate) fn scatter(len: usize, rest: u32, count: usize, entry: impl Fn(usize) -> (u32, u32) + Sync) -> Vec<u32> {
    let table = tabulate(len, |_| AtomicU32::new(rest));
    for_each_span(count, SPAN, &|numbers| {
        numbers.map(&entry).for_each(|(place, value)| table[place as usize].store(value, Relaxed));
    });
    table.into_iter().map(AtomicU32::into_inner).collect()
}

/// Cuts the first `count` items off a slice.
pub(crate) fn take<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    items.split_off_mut(..count).expect("the lengths add up")
}

/// A panic in one task is passed on by rayon, so the others need not add theirs.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn each_job_is_done_once_and_dropped_once_and_results_keep_their_order() {
        for count in [0, 1, 255, 3 * SPAN + 1] {
            let shared = Arc::new(());
            let results = map((0..count).map(|number| (number, Arc::clone(&shared))), |(number, _)| number.to_string());
            assert!(results.into_iter().eq((0..count).map(|number| number.to_string())));
            assert_eq!(Arc::strong_count(&shared), 1);
            assert!(gather(count, |number| 0..number % 3).into_iter().eq((0..count).flat_map(|number| 0..number % 3)));
        }
        assert_eq!(try_map(0..5000, |number| if number % 1000 == 999 { Err(number) } else { Ok(()) }), Err(999));
        assert_eq!(scatter(4, 9, 2, |number| (3 - number as u32, number as u32)), [9, 9, 1, 0]);
    }
}

//! Large arrays whose pages are cheap to get and to use.

use std::mem::MaybeUninit;

use super::{map, take};

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Memory of any type. What works on this is compiled once.
type Bytes = [MaybeUninit<u8>];

fn bytes_of<T>(places: &mut [MaybeUninit<T>]) -> &mut Bytes {
    // SAFETY: it is the same memory, and both types may hold anything.
    unsafe { std::slice::from_raw_parts_mut(places.as_mut_ptr().cast(), size_of_val(places)) }
}

/// Makes room for more items, and has all cores take its page faults, which one that fills it would take alone.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) {
    items.reserve_exact(more);
    advise_huge_pages(items);
    touch_pages(bytes_of(&mut items.spare_capacity_mut()[..more]));
}

/// The same for memory that is no list.
#[cfg(feature = "fbx")]
pub(crate) fn prepare(memory: &mut Bytes) {
    if memory.len() >= 2 * HUGE_PAGE {
        advise(memory.as_ptr().cast(), memory.len());
        touch_pages(memory);
    }
}

fn touch_pages(memory: &mut Bytes) {
    // Two threads that both touch a huge page would both clear one.
    let (first, rest) = memory.split_at_mut(memory.as_ptr().align_offset(HUGE_PAGE).min(memory.len()));
    map(std::iter::once(first).chain(rest.chunks_mut(HUGE_PAGE)), |bytes| {
        bytes.iter_mut().step_by(PAGE).for_each(|byte| *byte = MaybeUninit::new(0));
    });
}

/// Lists end to end.
pub(crate) fn joined<T>(mut lists: Vec<Vec<T>>) -> Vec<T> {
    let (mut count, mut pieces) = (0, Vec::with_capacity(lists.len()));
    for list in &mut lists {
        let length = list.len();
        count += length;
        // SAFETY: the list gives up its items, and keeps only their memory.
        unsafe { list.set_len(0) };
        pieces.push(&*bytes_of(&mut list.spare_capacity_mut()[..length]));
    }
    let mut all = Vec::with_capacity(count);
    advise_huge_pages(&all);
    copy_end_to_end(&pieces, bytes_of(&mut all.spare_capacity_mut()[..count]));
    // SAFETY: each item has been moved here, once.
    unsafe { all.set_len(count) };
    all
}

fn copy_end_to_end(pieces: &[&Bytes], mut whole: &mut Bytes) {
    /// So many bytes are worth waking a thread for.
    const WORTH_A_THREAD: usize = 1 << 18;
    if whole.len() < WORTH_A_THREAD {
        return pieces.iter().for_each(|piece| take(&mut whole, piece.len()).copy_from_slice(piece));
    }
    map(pieces.iter().map(|&piece| (take(&mut whole, piece.len()), piece)), |(to, from)| to.copy_from_slice(from));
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

/// Huge pages spare an array's filling most page faults, and its readers most TLB misses.
pub(crate) fn advise_huge_pages<T>(items: &Vec<T>) {
    advise(items.as_ptr().cast(), items.capacity() * size_of::<T>());
}

#[cfg(target_os = "linux")]
fn advise(start: *const u8, bytes: usize) {
    use std::ffi::{c_int, c_void};
    unsafe extern "C" {
        fn madvise(start: *mut c_void, length: usize, advice: c_int) -> c_int;
    }
    const MADV_HUGEPAGE: c_int = 14;

    if bytes >= 2 * HUGE_PAGE {
        // Every page that it touches: advice on a part would split the mapping, which could then not grow in place.
        let before = start.addr() % PAGE;
        // SAFETY: this advice leaves the contents of memory as they are.
        unsafe { madvise(start.wrapping_sub(before).cast_mut().cast(), before + bytes, MADV_HUGEPAGE) };
    }
}

/// Only Linux needs asking.
#[cfg(not(target_os = "linux"))]
fn advise(_start: *const u8, _bytes: usize) {}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn joined_lists_keep_their_order_and_each_item_is_dropped_once() {
        for longest in [0, 1, 20, 600] {
            let shared = Arc::new(());
            let list = |length: usize| (0..length).map(|nth| (nth, Arc::clone(&shared))).collect();
            let all = joined((0..=longest).map(list).collect());
            assert_eq!(Arc::strong_count(&shared), 1 + all.len());
            assert!(all.into_iter().map(|item| item.0).eq((0..=longest).flat_map(|length| 0..length)));
            assert_eq!(Arc::strong_count(&shared), 1);
        }
    }

    #[test]
    fn making_room_leaves_the_items_as_they_are() {
        for more in [0, 1, HUGE_PAGE] {
            let mut items = vec![u32::MAX; 3000];
            reserve(&mut items, more);
            assert!(items.capacity() >= 3000 + more && items == [u32::MAX; 3000]);
        }
    }
}

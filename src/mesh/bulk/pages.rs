//! Large arrays whose pages are cheap to get and to use.

use std::mem::MaybeUninit;

use super::map;
use crate::arrays::Mapped;

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Makes room for more items, and has all cores take its page faults, which one that fills it would take alone.
pub(crate) fn reserve<T: Send>(items: &mut Vec<T>, more: usize) {
    items.reserve_exact(more);
    advise_huge_pages(items);
    let [per_page, per_task] = [PAGE, 2 * HUGE_PAGE].mapped(|bytes| (bytes / size_of::<T>()).max(1));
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

//! Two hints to the machine. Neither can change a result, and each does nothing where it is unknown.

#![allow(unsafe_code, reason = "the standard library has no safe form of either hint")]

/// Starts fetching a value that will be needed soon.
#[inline(always)]
pub(super) fn prefetch<T>(value: &T) {
    for offset in (0..size_of::<T>()).step_by(64) {
        fetch_line(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset));
    }
}

#[inline(always)]
fn fetch_line(#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))] address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
}

/// An empty vector on huge pages, which spare its filling most page faults and its readers most TLB misses.
pub(super) fn large_vec<T>(capacity: usize) -> Vec<T> {
    let vec = Vec::<T>::with_capacity(capacity);
    #[cfg(target_os = "linux")]
    {
        use std::ffi::{c_int, c_void};
        unsafe extern "C" {
            fn madvise(start: *mut c_void, length: usize, advice: c_int) -> c_int;
        }
        const MADV_HUGEPAGE: c_int = 14;
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = vec.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let length = (capacity * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within the vector, and this advice leaves its contents as they are.
            unsafe { madvise(vec.as_ptr().wrapping_byte_add(skipped).cast_mut().cast(), length, MADV_HUGEPAGE) };
        }
    }
    vec
}

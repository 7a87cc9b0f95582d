//! A hint to the processor. It cannot change a result, and does nothing where it is unknown.

#![allow(unsafe_code, reason = "the standard library has no safe form of the hint")]

/// Starts fetching the cache lines at these offsets, which will be needed soon.
#[inline(always)]
pub(super) fn prefetch<const LINES: usize>(start: *const i8, offsets: [usize; LINES]) {
    for offset in offsets {
        fetch_line(start.wrapping_add(offset));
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

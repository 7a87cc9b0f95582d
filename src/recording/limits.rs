//! How much a recording may hold. docs/recordings.md lists these.

use super::error::Cause;

/// A mesh is one line.
pub(super) const LINE_BYTES: usize = 256 << 20;
pub(super) const NAME_BYTES: usize = 500;
/// A longer note is cut short.
pub(super) const NOTE_BYTES: usize = 2000;
/// At one time.
pub(super) const BODIES: usize = 1_000_000;
/// Of all the bodies at one time. Shared shapes could otherwise turn a small file into any amount of memory.
pub(super) const TRIANGLES: usize = 50_000_000;
/// Squares and products of such numbers still fit an `f32`.
pub(super) const LARGEST: f64 = 1e12;
/// Every whole number up to here is an `f64`, in which other programs read it.
pub(super) const LAST_TICK: u64 = 1 << 53;

pub(super) fn check(count: usize, most: usize, what: &'static str) -> Result<(), Cause> {
    if count > most { Err(Cause::PastLimit { most, what }) } else { Ok(()) }
}

//! Blocks of 4×4×4 cells, and their order.

use std::cmp::Ordering;

use super::CellIndex;
use crate::arrays::Mapped;

/// How many cells a brick spans on each axis.
pub(super) const SIDE: i64 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Brick {
    /// Its lowest cell.
    pub corner: CellIndex,
    /// A bit for each cell that exists.
    pub cells: u64,
    /// How many cells the bricks before it have.
    pub first: usize,
}

impl Brick {
    /// A cell's place among all cells, if it exists.
    pub fn slot(&self, bit: u32) -> Option<usize> {
        (self.cells >> bit & 1 == 1).then(|| self.rank(bit))
    }

    /// How many cells of the whole grid come before this one.
    #[inline]
    pub fn rank(&self, bit: u32) -> usize {
        self.first + (self.cells & ((1 << bit) - 1)).count_ones() as usize
    }

    /// Each cell that exists, with its slot.
    pub fn cells(&self) -> impl Iterator<Item = (CellIndex, usize)> {
        let rest = |bits: u64| Some(bits).filter(|&bits| bits != 0);
        let bits = std::iter::successors(rest(self.cells), move |&bits| rest(bits & (bits - 1)));
        let cell = |bit: i64| [0, 1, 2].mapped(|axis| self.corner[axis] + (bit >> (2 * axis) & 3));
        bits.map(move |bits| cell(bits.trailing_zeros().into())).zip(self.first..)
    }
}

/// The corner of a cell's brick, and the cell's bit in it.
#[inline]
pub(super) fn locate([x, y, z]: CellIndex) -> (CellIndex, u32) {
    ([x & -SIDE, y & -SIDE, z & -SIDE], ((x & 3) | (y & 3) << 2 | (z & 3) << 4) as u32)
}

/// Compares along a Morton curve without interleaving 192 bits: the axis with the highest differing
/// bit decides (Chan 2002).
pub(super) fn morton_order(a: &CellIndex, b: &CellIndex) -> Ordering {
    let axis = (0..3).min_by_key(|&axis| (a[axis] ^ b[axis]).leading_zeros()).unwrap_or(0);
    a[axis].cmp(&b[axis])
}

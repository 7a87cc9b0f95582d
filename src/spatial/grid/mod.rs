//! A sparse uniform grid: a cell exists only where a triangle passes.
//!
//! Cells are grouped in bricks of 4×4×4, each with a bit for every cell that exists. The bricks are
//! sorted along a Morton curve and all lists lie end to end, so a cell costs four bytes.

mod brick;
mod build;
mod lattice;
mod sizing;
mod survey;
#[cfg(test)]
mod tests;
mod traverse;

use glam::DVec3;
use serde::Serialize;

use crate::geometry::Aabb;
use crate::{Cancelled, Mesh, text};
use brick::Brick;
use lattice::Lattice;
pub(crate) use survey::{CellSurvey, SizeEstimate};

/// Cell `[i, j, k]` is the cube from `i × size` up to `(i + 1) × size` on each axis.
pub(crate) type CellIndex = [i64; 3];

/// The triangles of a mesh, listed by the cells that they touch.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    lattice: Lattice,
    bricks: Vec<Brick>,
    /// The box round each run of [`traverse::GROUP`] bricks.
    groups: Vec<Aabb>,
    /// Where each cell's list starts in `references`, and then where the last one ends.
    starts: Vec<u32>,
    references: Vec<u32>,
    max_per_cell: usize,
    oversized: Vec<u32>,
}

/// Why a grid was not built.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The cell size is zero, negative or not finite.
    #[error("the cell size must be a finite number above zero, not {0:?}")]
    BadSize(f64),
    /// The cell size would make more cells than memory holds.
    #[error(
        "a cell size of {size:?} would make more cells than memory holds; the smallest that works for this mesh \
         is {smallest:?}, or leave it at auto"
    )]
    TooFine {
        /// The size that was asked for.
        size: f64,
        /// The smallest size that is accepted.
        smallest: f64,
    },
    /// The build was stopped.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A grid in numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct GridStats {
    pub cell_size: f64,
    pub cells: usize,
    /// The lengths of all cells' lists, added up.
    pub references: usize,
    pub max_per_cell: usize,
    pub bytes: usize,
}

/// How many cells hold from `least` to `most` triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HistogramBar {
    pub least: usize,
    pub most: usize,
    pub cells: usize,
}

impl Grid {
    pub fn cell_size(&self) -> f64 {
        self.lattice.size()
    }

    pub fn stats(&self) -> GridStats {
        let lists = size_of_val(&*self.starts) + size_of_val(&*self.references);
        GridStats {
            cell_size: self.cell_size(),
            cells: self.starts.len() - 1,
            references: self.references.len(),
            max_per_cell: self.max_per_cell,
            bytes: size_of_val(&*self.bricks) + size_of_val(&*self.groups) + lists,
        }
    }

    /// The few triangles, ascending, that `auto` left out of the cells. Every query tests them.
    pub fn oversized(&self) -> &[u32] {
        &self.oversized
    }

    /// What to tell the user about the oversized triangles, if there are any.
    pub fn warning(&self, mesh: &Mesh) -> Option<String> {
        let &first = self.oversized.first()?;
        let line = mesh.source_line(first).map(|line| format!(", line {line}")).unwrap_or_default();
        Some(format!(
            "the grid keeps {} far larger than the rest of the scene out of its cells, in a list that every query \
             tests (first: triangle {first}{line}); look for a stray vertex",
            text::count(self.oversized.len(), "triangle")
        ))
    }

    /// The cell that holds a point, whether or not it exists.
    pub fn cell_of(&self, point: DVec3) -> CellIndex {
        self.lattice.cell_of(point)
    }

    pub fn cell_bounds(&self, cell: CellIndex) -> Aabb {
        self.lattice.bounds(cell, 1)
    }

    /// A cell's list, ascending. It is empty where there is no cell.
    pub fn triangles_in(&self, cell: CellIndex) -> &[u32] {
        let (corner, bit) = brick::locate(cell);
        let brick = self.bricks.binary_search_by(|brick| brick::morton_order(&brick.corner, &corner));
        brick.ok().and_then(|brick| self.bricks[brick].slot(bit)).map_or(&[], |slot| self.list(slot))
    }

    /// A cell's list together with the oversized triangles that touch it, ascending.
    pub fn triangles_touching(&self, mesh: &Mesh, cell: CellIndex) -> Vec<u32> {
        let oversized = self.oversized.iter().filter(|&&index| self.lattice.touches(mesh, index, [cell, cell]));
        let mut triangles: Vec<u32> = self.triangles_in(cell).iter().chain(oversized).copied().collect();
        triangles.sort_unstable();
        triangles
    }

    /// Every cell with its list, along a Morton curve, so that any run of them lies close together.
    pub fn cells(&self) -> impl Iterator<Item = (CellIndex, &[u32])> {
        self.bricks.iter().flat_map(Brick::cells).map(|(cell, slot)| (cell, self.list(slot)))
    }

    /// The cells by their number of triangles, in at most `bars` bars of equal width.
    pub fn histogram(&self, bars: usize) -> Vec<HistogramBar> {
        let width = self.max_per_cell.div_ceil(bars.max(1)).max(1);
        let empty = |least| HistogramBar { least, most: least + width - 1, cells: 0 };
        let mut histogram: Vec<_> = (1..=self.max_per_cell).step_by(width).map(empty).collect();
        for count in counts(&self.starts) {
            histogram[(count - 1) / width].cells += 1;
        }
        histogram
    }

    fn list(&self, slot: usize) -> &[u32] {
        &self.references[self.starts[slot] as usize..self.starts[slot + 1] as usize]
    }
}

fn counts(starts: &[u32]) -> impl Iterator<Item = usize> {
    starts.windows(2).map(|pair| (pair[1] - pair[0]) as usize)
}

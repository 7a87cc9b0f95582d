//! Filling the grid: runs of triangles find their cells side by side, then a counting sort joins them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::brick::{self, Brick};
use super::traverse::GROUP;
use super::{CellIndex, Grid, GridError, Lattice, counts, sizing};
use crate::geometry::Aabb;
use crate::{Cancelled, Mesh, Progress};

/// How many triangles one thread takes at a time.
const BATCH: usize = 1 << 13;

impl Grid {
    /// With no cell size, one is chosen. A size that would exhaust memory is refused before any work.
    pub fn build(mesh: &Mesh, cell_size: Option<f64>, progress: &Progress) -> Result<Self, GridError> {
        progress.begin("Building the grid", mesh.triangle_count())?;
        let (size, oversized) = match cell_size {
            Some(size) => (sizing::check(mesh, size)?, Vec::new()),
            None => sizing::choose(mesh),
        };
        let lattice = Lattice::new(size);
        let firsts = (0..mesh.triangle_count()).into_par_iter().step_by(BATCH);
        let batches = firsts.map(|first| Batch::scan(mesh, lattice, first, &oversized, progress));
        let mut batches = batches.collect::<Result<Vec<_>, _>>()?;

        let bricks = merge_bricks(&mut batches);
        batches.par_iter_mut().for_each(|batch| batch.resolve(&bricks));
        progress.advance(0)?;
        let cells = bricks.last().map_or(0, |brick| brick.first + brick.cells.count_ones() as usize);
        let (starts, references) = sort_by_cell(&batches, cells);
        let bounds = |brick: &Brick| lattice.bounds(brick.corner, brick::SIDE);
        let groups =
            bricks.chunks(GROUP).map(|group| group.iter().map(bounds).fold(Aabb::EMPTY, Aabb::union)).collect();
        let max_per_cell = counts(&starts).max().unwrap_or(0);
        Ok(Self { lattice, bricks, groups, starts, references, max_per_cell, oversized })
    }
}

/// The cells of a run of triangles.
#[derive(Default)]
struct Batch {
    bricks: Vec<BatchBrick>,
    references: Vec<Reference>,
    /// The bricks by their corners.
    numbers: FxHashMap<(i64, i64, i64), usize>,
    /// The brick of the previous cell, which is nearly always that of the next.
    recent: usize,
}

struct BatchBrick {
    corner: CellIndex,
    cells: u64,
    /// Its number among the whole grid's bricks, once those are known.
    merged: usize,
}

#[derive(Clone, Copy)]
struct Reference {
    /// At first 64 × the number of a brick in the batch + the cell's bit; later the cell's slot.
    cell: u32,
    triangle: u32,
}

impl Batch {
    fn scan(mesh: &Mesh, lattice: Lattice, first: usize, skip: &[u32], progress: &Progress) -> Result<Self, Cancelled> {
        let triangles = first as u32..(first + BATCH).min(mesh.triangle_count()) as u32;
        let mut batch = Self { references: Vec::with_capacity(2 * triangles.len()), ..Self::default() };
        for triangle in triangles.clone().filter(|index| skip.binary_search(index).is_err()) {
            let before = batch.references.len();
            lattice.for_each_cell(
                mesh,
                triangle,
                #[inline(always)]
                |cell| batch.add(cell, triangle),
            );
            if batch.references.len() - before > BATCH {
                progress.advance(0)?;
            }
        }
        progress.advance(triangles.len())?;
        Ok(Self { numbers: FxHashMap::default(), ..batch })
    }

    #[inline(always)]
    fn add(&mut self, cell: CellIndex, triangle: u32) {
        let ([x, y, z], bit) = brick::locate(cell);
        let is_same = |brick: &BatchBrick| (brick.corner[0] ^ x) | (brick.corner[1] ^ y) | (brick.corner[2] ^ z) == 0;
        if !self.bricks.get(self.recent).is_some_and(is_same) {
            self.recent = self.find_brick(x, y, z);
        }
        self.bricks[self.recent].cells |= 1 << bit;
        self.references.push(Reference { cell: (self.recent as u32) << 6 | bit, triangle });
    }

    #[inline(never)]
    fn find_brick(&mut self, x: i64, y: i64, z: i64) -> usize {
        *self.numbers.entry((x, y, z)).or_insert_with(|| {
            self.bricks.push(BatchBrick { corner: [x, y, z], cells: 0, merged: 0 });
            self.bricks.len() - 1
        })
    }

    fn resolve(&mut self, bricks: &[Brick]) {
        for Reference { cell, .. } in &mut self.references {
            let brick = &bricks[self.bricks[*cell as usize >> 6].merged];
            *cell = brick.rank(*cell & 63) as u32;
        }
    }
}

/// The bricks of all batches, each once, in order.
fn merge_bricks(batches: &mut [Batch]) -> Vec<Brick> {
    let mut found: Vec<&mut BatchBrick> = batches.iter_mut().flat_map(|batch| &mut batch.bricks).collect();
    found.par_sort_unstable_by(|a, b| brick::morton_order(&a.corner, &b.corner));
    let mut bricks = Vec::new();
    let mut first = 0;
    for copies in found.chunk_by_mut(|a, b| a.corner == b.corner) {
        let mut brick = Brick { corner: copies[0].corner, cells: 0, first };
        for copy in copies {
            brick.cells |= copy.cells;
            copy.merged = bricks.len();
        }
        first += brick.cells.count_ones() as usize;
        bricks.push(brick);
    }
    bricks
}

/// Where each cell's list starts, and the lists. Filling them from the back leaves each ascending.
fn sort_by_cell(batches: &[Batch], cells: usize) -> (Vec<u32>, Vec<u32>) {
    let all = || batches.iter().flat_map(|batch| &batch.references);
    let mut starts = vec![0_u32; cells + 1];
    all().for_each(|reference| starts[reference.cell as usize] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += *start;
        *start = total;
    }
    let mut references = vec![0; total as usize];
    all().rev().for_each(|reference| {
        let start = &mut starts[reference.cell as usize];
        *start -= 1;
        references[*start as usize] = reference.triangle;
    });
    (starts, references)
}

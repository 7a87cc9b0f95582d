//! Filling the grid: runs of triangles find their cells side by side, then runs of cells gather their triangles.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::brick::{self, Brick};
use super::traverse::GROUP;
use super::{CellIndex, Grid, GridError, Lattice, sizing};
use crate::geometry::Aabb;
use crate::mesh::bulk;
use crate::{Cancelled, Mesh, Progress};

/// How many triangles one thread takes at a time.
const BATCH: usize = 1 << 13;
/// The cells are shared out in at most this many runs to be filled.
const BANDS: usize = 64;

impl Grid {
    /// With no cell size, one is chosen. A size that would exhaust memory is refused before any work.
    pub fn build(mesh: &Mesh, cell_size: Option<f64>, progress: &Progress) -> Result<Self, GridError> {
        progress.begin("Building the grid", mesh.triangle_count())?;
        let (size, oversized) = match cell_size {
            Some(size) => (sizing::check(mesh, size)?, Vec::new()),
            None => sizing::choose(mesh),
        };
        let lattice = Lattice::new(size);
        let scan = |triangles| Batch::scan(mesh, lattice, triangles, &oversized, progress);
        let batches = bulk::map(bulk::spans(mesh.triangle_count(), BATCH), scan);
        let mut batches = batches.into_iter().collect::<Result<Vec<_>, _>>()?;

        let bricks = merge_bricks(&mut batches);
        let cells = bricks.last().map_or(0, |brick| brick.first + brick.cells.count_ones() as usize);
        let band_bits = cells.div_ceil(BANDS).max(BATCH).next_power_of_two().ilog2();
        let batches = bulk::map(batches, |batch| batch.into_bands(&bricks, band_bits));
        progress.advance(0)?;
        let (starts, references, max_per_cell) = sort_by_cell(&batches, cells, band_bits);
        bulk::map(batches, drop);
        let bounds = |brick: &Brick| lattice.bounds(brick.corner, brick::SIDE);
        let groups =
            bricks.chunks(GROUP).map(|group| group.iter().map(bounds).fold(Aabb::EMPTY, Aabb::union)).collect();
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

#[derive(Clone, Copy, Default)]
struct Reference {
    /// At first 64 × the number of a brick in the batch + the cell's bit; later the cell's slot.
    cell: u32,
    triangle: u32,
}

impl Batch {
    fn scan(
        mesh: &Mesh,
        lattice: Lattice,
        triangles: Range<usize>,
        skip: &[u32],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let triangles = triangles.start as u32..triangles.end as u32;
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

    /// Gives each reference its cell's slot, and groups them by all but the lowest `band_bits` of that.
    fn into_bands(mut self, bricks: &[Brick], band_bits: u32) -> Banded {
        let mut starts = [0; BANDS + 1];
        for Reference { cell, .. } in &mut self.references {
            let brick = &bricks[self.bricks[*cell as usize >> 6].merged];
            *cell = brick.rank(*cell & 63) as u32;
            starts[(*cell >> band_bits) as usize] += 1;
        }
        add_up(&mut starts, 0);
        let mut references = vec![Reference::default(); self.references.len()];
        for &reference in self.references.iter().rev() {
            let start = &mut starts[(reference.cell >> band_bits) as usize];
            *start -= 1;
            references[*start as usize] = reference;
        }
        Banded { references, starts }
    }
}

/// The references of a batch, by the band that their cell is in, and then by triangle.
struct Banded {
    references: Vec<Reference>,
    starts: [u32; BANDS + 1],
}

impl Banded {
    fn band(&self, band: usize) -> &[Reference] {
        &self.references[self.starts[band] as usize..self.starts[band + 1] as usize]
    }
}

/// The bricks of all batches, each once, in order.
fn merge_bricks(batches: &mut [Batch]) -> Vec<Brick> {
    // Each with its batch and its number there.
    let mut found: Vec<(CellIndex, u32, u32)> = Vec::new();
    for (batch, number) in batches.iter().zip(0..) {
        found.extend(batch.bricks.iter().zip(0..).map(|(brick, nth)| (brick.corner, number, nth)));
    }
    bulk::sort_by(&mut found, &|a, b| brick::morton_order(&a.0, &b.0));
    let mut bricks = Vec::new();
    let mut first = 0;
    for copies in found.chunk_by(|a, b| a.0 == b.0) {
        let mut brick = Brick { corner: copies[0].0, cells: 0, first };
        for &(_, batch, nth) in copies {
            let copy = &mut batches[batch as usize].bricks[nth as usize];
            brick.cells |= copy.cells;
            copy.merged = bricks.len();
        }
        first += brick.cells.count_ones() as usize;
        bricks.push(brick);
    }
    bricks
}

/// Where each cell's list starts, the lists, and the length of the longest. Filling them from the back leaves each
/// ascending.
fn sort_by_cell(batches: &[Banded], cells: usize, band_bits: u32) -> (Vec<u32>, Vec<u32>, usize) {
    let total = batches.iter().map(|batch| batch.references.len()).sum();
    let (mut starts, mut references) = (bulk::zeroed::<u32>(cells + 1), bulk::zeroed(total));
    starts[cells] = total as u32;
    let mut unclaimed = &mut references[..];
    let bands = starts[..cells].chunks_mut(1 << band_bits).enumerate().map(|(band, starts)| {
        let first = (total - unclaimed.len()) as u32;
        (band, starts, first, bulk::take(&mut unclaimed, batches.iter().map(|batch| batch.band(band).len()).sum()))
    });
    let longest = bulk::map(bands, |(band, starts, first, lists)| {
        let place = |reference: &Reference| reference.cell as usize - (band << band_bits);
        for batch in batches {
            batch.band(band).iter().for_each(|reference| starts[place(reference)] += 1);
        }
        let longest = starts.iter().copied().max().unwrap_or(0);
        add_up(starts, first);
        for batch in batches.iter().rev() {
            for reference in batch.band(band).iter().rev() {
                let start = &mut starts[place(reference)];
                *start -= 1;
                lists[(*start - first) as usize] = reference.triangle;
            }
        }
        longest as usize
    });
    (starts, references, longest.into_iter().max().unwrap_or(0))
}

/// Turns the lengths of lists that lie end to end from `first` into their ends.
fn add_up(lengths: &mut [u32], first: u32) {
    let mut total = first;
    for length in lengths {
        total += *length;
        *length = total;
    }
}

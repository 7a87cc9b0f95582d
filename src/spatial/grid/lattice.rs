//! Which cells a point or a triangle lies in.
//!
//! A triangle is clipped to each slab of cells and then to each column, which gives the run of cells
//! in that column. That is exact, and unlike a separating-axis test of every cell in its box, it
//! costs only as much as the cells that it finds.

use glam::{DVec3, Vec3};

use super::CellIndex;
use crate::Mesh;
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::geometry::clip::Slab;
use crate::geometry::rounding;

/// How far, in cells, clipping may round a point that lies on a cell's side.
const CLIP_SLACK: f64 = 1e-8;

/// The endless pattern of cells of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    size: f64,
    cells_per_unit: f64,
}

impl Lattice {
    pub fn new(size: f64) -> Self {
        Self { size, cells_per_unit: size.recip() }
    }

    pub fn size(&self) -> f64 {
        self.size
    }

    #[inline]
    pub fn cell_of(&self, point: DVec3) -> CellIndex {
        let place = point * self.cells_per_unit;
        [cell_at(place.x), cell_at(place.y), cell_at(place.z)]
    }

    /// The box of `side` cells each way from a corner.
    pub fn bounds(&self, corner: CellIndex, side: i64) -> Aabb {
        let place = |offset: i64| DVec3::from_array(corner.mapped(|i| (i + offset) as f64)) * self.size;
        Aabb { min: place(0), max: place(side) }
    }

    /// Each cell that a triangle touches, once.
    #[inline]
    pub fn for_each_cell(&self, mesh: &Mesh, index: u32, mut visit: impl FnMut(CellIndex)) {
        let corners = mesh.local_corners(index);
        let [low, high] = self.span(mesh, corners);
        let spread = [high[0] - low[0], high[1] - low[1], high[2] - low[2]];
        let longest = spread[0].max(spread[1]).max(spread[2]);
        if longest < spread[0] + spread[1] + spread[2] {
            return self.scan(mesh, corners, [low, high], visit);
        }
        // Within one row of cells, a triangle touches all that lie between its ends.
        for step in 0..=longest {
            visit([low[0] + step.min(spread[0]), low[1] + step.min(spread[1]), low[2] + step.min(spread[2])]);
        }
    }

    /// Whether a triangle touches the block of cells from `first` to `last`.
    pub fn touches(&self, mesh: &Mesh, index: u32, [first, last]: [CellIndex; 2]) -> bool {
        let corners = mesh.local_corners(index);
        let [low, high] = self.span(mesh, corners);
        let (outline, below) = self.outline(mesh, corners);
        let clipped = (0..3).fold(outline.to_vec(), |outline, axis| {
            let mut inside = Vec::new();
            slab_of_cells(axis, first[axis], last[axis], below).clip(&outline, |point| inside.push(point));
            inside
        });
        !clipped.is_empty() && (0..3).all(|axis| low[axis] <= last[axis] && first[axis] <= high[axis])
    }

    /// The lowest and the highest cell of a triangle's box.
    #[inline(always)]
    fn span(&self, mesh: &Mesh, [a, b, c]: [Vec3; 3]) -> [CellIndex; 2] {
        [self.cell_of(mesh.to_world(a.min(b).min(c))), self.cell_of(highest_meaning(mesh, a.max(b).max(c)))]
    }

    /// A triangle measured in cells, and how far below a cell it may pass and still touch it.
    #[inline]
    fn outline(&self, mesh: &Mesh, corners: [Vec3; 3]) -> ([DVec3; 3], DVec3) {
        let outline = corners.mapped(|corner| mesh.to_world(corner) * self.cells_per_unit);
        // A corner so far away that `f32` blurs whole cells says nothing about the others.
        let lift = |i: usize| as_vector(self.cell_of(highest_meaning(mesh, corners[i]))) - outline[i];
        let lift = |i: usize| lift(i).map(|lift| if lift < 0.01 { lift } else { 0.0 });
        (outline, lift(0).max(lift(1)).max(lift(2)).max(DVec3::ZERO) + CLIP_SLACK)
    }

    fn scan(&self, mesh: &Mesh, corners: [Vec3; 3], [low, high]: [CellIndex; 2], mut visit: impl FnMut(CellIndex)) {
        let (outline, below) = self.outline(mesh, corners);
        let slab = |axis: usize, i: i64| slab_of_cells(axis, i, i, below);
        let cells_of = |axis: usize, (min, max): (f64, f64)| {
            cell_at(min - CLIP_SLACK).max(low[axis])..=cell_at(max + below[axis]).min(high[axis])
        };
        // The longest axis needs no clipping.
        let z = (as_vector(high) - as_vector(low)).max_position();
        let (x, y) = ((z + 1) % 3, (z + 2) % 3);
        let mut cell = low;
        for i in low[x]..=high[x] {
            let (mut strip, mut count) = ([DVec3::ZERO; 6], 0);
            slab(x, i).clip(&outline, |point| {
                strip[count] = point;
                count += 1;
            });
            let strip = &strip[..count];
            for j in cells_of(y, strip.iter().fold(NO_RANGE, |range, point| widened(range, point[y]))) {
                let mut range = NO_RANGE;
                slab(y, j).clip(strip, |point| range = widened(range, point[z]));
                for k in cells_of(z, range) {
                    (cell[x], cell[y], cell[z]) = (i, j, k);
                    visit(cell);
                }
            }
        }
    }
}

/// The highest point that the file may have given for a stored corner. A wall at 0.7 is stored at
/// 0.69999999, and must still be listed in the cell that starts at 0.7.
#[inline]
fn highest_meaning(mesh: &Mesh, local: Vec3) -> DVec3 {
    mesh.to_world(local) + rounding::per_axis(local.as_dvec3())
}

/// Rounds a place, in cells, down. One that is whole but for rounding, as 0.3 / 0.1 is, stays whole.
#[inline]
fn cell_at(place: f64) -> i64 {
    const FURTHEST: f64 = (1_u64 << 50) as f64;
    // Adding this rounds to a whole number and leaves it in the low bits. `floor` would be a library
    // call on baseline x86-64.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    let place = place.clamp(-FURTHEST, FURTHEST);
    let place = place + place.abs() * (2.0 * f64::EPSILON);
    let shifted = place + SHIFT;
    (shifted.to_bits() as i64).wrapping_sub(SHIFT.to_bits() as i64) - i64::from(shifted - SHIFT > place)
}

#[inline]
fn as_vector([x, y, z]: CellIndex) -> DVec3 {
    DVec3::new(x as f64, y as f64, z as f64)
}

const NO_RANGE: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

#[inline]
fn widened((min, max): (f64, f64), value: f64) -> (f64, f64) {
    (if value < min { value } else { min }, if value > max { value } else { max })
}

#[inline]
fn slab_of_cells(axis: usize, first: i64, last: i64, below: DVec3) -> Slab {
    Slab { axis, low: first as f64 - below[axis], high: (last + 1) as f64 + CLIP_SLACK }
}

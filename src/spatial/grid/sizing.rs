//! What a cell size would cost, and which to choose.

use std::ops::Range;

use glam::DVec3;

use super::GridError;
use crate::Mesh;
use crate::arrays::Mapped;
use crate::geometry::{Aabb, Triangle};
use crate::mesh::bulk::{self, SPAN};
use crate::sorting::Order;

/// `auto` aims for this many cells along the scene's longest side,
const CELLS_ACROSS: f64 = 32.0;
/// but for no cell wider than this many typical triangles.
const TRIANGLES_ACROSS: f64 = 4.0;

/// An oversized triangle is this many times as long as the rest of the scene,
const OVERSIZE: f64 = 100.0;
/// and there are at most this many of them.
const MOST_OVERSIZED: usize = 256;

/// No cell has a higher number, so that `f64` places a point well inside one.
const HIGHEST_CELL: f64 = (1_u64 << 40) as f64;

/// What some triangles add to a grid.
///
/// A convex shape at a random place touches 1 + length / size + area / size² cells on average, where
/// length and area are those of its shadows on the three axes and the three planes (Steiner's formula).
#[derive(Clone, Copy, Debug)]
pub(super) struct Load {
    pub triangles: f64,
    pub length: f64,
    pub area: f64,
    bounds: Aabb,
}

impl Load {
    pub const NONE: Self = Self { triangles: 0.0, length: 0.0, area: 0.0, bounds: Aabb::EMPTY };

    #[inline]
    pub fn of(triangle: &Triangle) -> Self {
        let [a, b, c] = triangle.0;
        let bounds = Aabb { min: a.min(b).min(c), max: a.max(b).max(c) };
        let area = triangle.scaled_normal().abs().element_sum() / 2.0;
        Self { triangles: 1.0, length: bounds.size().element_sum(), area, bounds }
    }

    /// Of a whole mesh but for some triangles, which must be ascending.
    pub fn of_mesh(mesh: &Mesh, skip: &[u32]) -> Self {
        // Fixed chunks, added in order, give the same sum on any number of threads.
        let add = |load: Self, index: u32| match skip.binary_search(&index) {
            Ok(_) => load,
            Err(_) => load.plus(Self::of(&mesh.local_triangle(index))),
        };
        let of_span = |span: Range<usize>| span.map(|index| index as u32).fold(Self::NONE, add);
        let chunks = bulk::map(bulk::spans(mesh.triangle_count(), SPAN), of_span);
        chunks.into_iter().fold(Self::NONE, Self::plus)
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self {
            triangles: self.triangles + other.triangles,
            length: self.length + other.length,
            area: self.area + other.area,
            bounds: self.bounds.union(other.bounds),
        }
    }

    fn span(&self) -> f64 {
        self.bounds.size().max_element()
    }

    /// The size that makes about a gigabyte of references, or more for a mesh that is itself large.
    pub fn smallest_size(&self, origin: DVec3) -> f64 {
        let size = self.size_for((32e6 + 8.0 * self.triangles).min(f64::from(u32::MAX) / 8.0), origin);
        // Two digits, rounded up, make a number to type.
        format!("{:.1e}", size * 1.05).parse().unwrap_or(size)
    }

    /// The smallest size that is expected to make no more than this many references.
    fn size_for(&self, references: f64, origin: DVec3) -> f64 {
        let spare = (references - self.triangles).max(self.triangles);
        let size = (self.length + (self.length * self.length + 4.0 * spare * self.area).sqrt()) / (2.0 * spare);
        let Aabb { min, max } = self.bounds.moved(origin);
        size.max(min.abs().max(max.abs()).max_element() / HIGHEST_CELL).max(1e-30)
    }

    /// The smallest size that `auto` allows: one that costs little more than the mesh itself.
    fn modest_size(&self, origin: DVec3) -> f64 {
        self.size_for(250e3 + 2.5 * self.triangles, origin)
    }
}

pub(super) fn check(mesh: &Mesh, size: f64) -> Result<f64, GridError> {
    if !(size > 0.0 && size.is_finite()) {
        return Err(GridError::BadSize(size));
    }
    let smallest = Load::of_mesh(mesh, &[]).smallest_size(mesh.origin());
    if size < smallest { Err(GridError::TooFine { size, smallest }) } else { Ok(size) }
}

/// The size for `auto`, and the triangles that it leaves out.
pub(super) fn choose(mesh: &Mesh) -> (f64, Vec<u32>) {
    let extents = sample_extents(mesh, &[]);
    let mut load = Load::of_mesh(mesh, &[]);
    let mut size = wanted_size(&load, &extents);
    // The lowest extent stands in for the rest of the scene where a stray vertex is in most triangles.
    let least = extents.first().copied().unwrap_or(f64::INFINITY);
    let costly = size.min(TRIANGLES_ACROSS * least) < load.modest_size(mesh.origin());
    let oversized = if costly { find_oversized(mesh, least) } else { Vec::new() };
    if !oversized.is_empty() {
        load = Load::of_mesh(mesh, &oversized);
        size = wanted_size(&load, &sample_extents(mesh, &oversized));
    }
    // The nearest round size, give or take, that is not too costly.
    (round_sizes_from((0.7 * size).max(load.modest_size(mesh.origin()))).next().unwrap_or(size), oversized)
}

fn wanted_size(load: &Load, extents: &[f64]) -> f64 {
    let typical = extents.get(extents.len().saturating_sub(1) / 2).copied().unwrap_or(f64::INFINITY);
    if load.span() > 0.0 { (load.span() / CELLS_ACROSS).min(TRIANGLES_ACROSS * typical) } else { 1.0 }
}

/// The numbers 1, 2, 2.5 and 5 times a power of ten, from `least` up.
pub(super) fn round_sizes_from(least: f64) -> impl Iterator<Item = f64> {
    let decade = |power: i32| ["1", "2", "2.5", "5"].mapped(|digits| format!("{digits}e{power}").parse::<f64>());
    (least.log10().floor() as i32..=f64::MAX_10_EXP).flat_map(decade).flatten().filter(move |&size| size >= least)
}

fn extent(mesh: &Mesh, index: u32) -> f64 {
    mesh.local_triangle(index).bounds().size().max_element()
}

/// The extents of a sample of the triangles, ascending, without those that are mere points.
fn sample_extents(mesh: &Mesh, skip: &[u32]) -> Vec<f64> {
    let sample = (0..mesh.triangle_count() as u32).step_by((mesh.triangle_count() / 2048) | 1);
    let kept = sample.filter(|index| skip.binary_search(index).is_err());
    let mut extents: Vec<f64> = kept.map(|index| extent(mesh, index)).filter(|&extent| extent > 0.0).collect();
    extents.sort_unstable_by(f64::total_cmp);
    extents
}

/// The few largest triangles, ascending, if even the least of them dwarfs all the others together.
/// `small` is the extent of some triangle that is to stay.
fn find_oversized(mesh: &Mesh, small: f64) -> Vec<u32> {
    let least = OVERSIZE * small;
    let of_span = |span: Range<usize>| -> Vec<(f64, u32)> {
        span.map(|index| (extent(mesh, index as u32), index as u32)).filter(|&(extent, _)| extent > least).collect()
    };
    let mut suspects = bulk::map(bulk::spans(mesh.triangle_count(), SPAN), of_span).concat();
    suspects.order_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    suspects.truncate(MOST_OVERSIZED);
    if suspects.is_empty() {
        return Vec::new();
    }
    let ascending = |suspects: &[(f64, u32)]| {
        let mut indices: Vec<u32> = suspects.iter().map(|&(_, index)| index).collect();
        indices.sort_unstable();
        indices
    };
    let mut rest = Load::of_mesh(mesh, &ascending(&suspects));
    while let Some(&(_, index)) = suspects.last().filter(|(extent, _)| *extent <= OVERSIZE * rest.span()) {
        rest = rest.plus(Load::of(&mesh.local_triangle(index)));
        suspects.pop();
    }
    ascending(&suspects)
}

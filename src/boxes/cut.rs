//! The planes at which a piece of a part might be cut.

use crate::arrays::Mapped;
use crate::geometry::{Aabb, Triangle, clip};
use crate::sorting::Order;

/// Evenly spaced planes divide a piece into this many slabs, which gives halves, thirds and quarters.
const EVEN_SLABS: usize = 12;
/// How many planes through corners, and how many along faces, are tried on each axis.
const FEATURE_PLANES: usize = 8;

/// The plane where the coordinate on an axis has a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub axis: usize,
    pub at: f64,
}

/// What cutting at a plane would leave.
pub(super) struct Cut {
    pub plane: Plane,
    /// The boxes round the surface below the plane and above it.
    pub halves: [Aabb; 2],
    /// The space in front of the faces that lie along the plane. Later cuts may free it.
    pub hollow: f64,
}

impl Plane {
    pub fn divide_box(self, whole: Aabb) -> [Aabb; 2] {
        let mut halves = [whole; 2];
        halves[0].max[self.axis] = self.at;
        halves[1].min[self.axis] = self.at;
        halves
    }
}

/// The cuts across one axis that are worth weighing. `noise` is how far rounding may have moved a corner.
pub(super) fn candidates(triangles: &[Triangle], cell: Aabb, axis: usize, noise: f64) -> Vec<Cut> {
    let (low, high) = (cell.min[axis], cell.max[axis]);
    let even = (1..EVEN_SLABS).map(|step| low + (high - low) * step as f64 / EVEN_SLABS as f64);
    let mut planes = face_planes(triangles, cell, axis, noise);
    planes.extend(even.chain(corner_planes(triangles, axis)).map(|at| (at, 0.0)));
    planes.retain(|&(at, _)| low < at && at < high);
    planes.order_by(|a, b| a.0.total_cmp(&b.0));
    planes.dedup_by_key(|plane| plane.0);

    let slabs = slab_bounds(triangles, axis, &planes.iter().map(|plane| plane.0).collect::<Vec<_>>());
    let grow = |all: &mut Aabb, slab: &Aabb| {
        *all = all.union(*slab);
        Some(*all)
    };
    let above: Vec<Aabb> = slabs[1..].iter().rev().scan(Aabb::EMPTY, grow).collect();
    let halves = slabs.iter().scan(Aabb::EMPTY, grow).zip(above.into_iter().rev());
    (planes.into_iter().zip(halves))
        .map(|((at, hollow), (below, above))| Cut { plane: Plane { axis, at }, halves: [below, above], hollow })
        .filter(|cut| !cut.halves.iter().any(Aabb::is_empty))
        .collect()
}

/// The box round the surface in each slab between ascending planes.
fn slab_bounds(triangles: &[Triangle], axis: usize, planes: &[f64]) -> Vec<Aabb> {
    let mut slabs = vec![Aabb::EMPTY; planes.len() + 1];
    for triangle in triangles {
        let bounds = triangle.bounds();
        let last = planes.partition_point(|&at| at < bounds.max[axis]);
        let first = planes[..last].partition_point(|&at| at <= bounds.min[axis]);
        if first == last {
            slabs[last] = slabs[last].union(bounds);
            continue;
        }
        for [a, b] in triangle.edges() {
            let mut slab = first + planes[first..last].partition_point(|&at| at < a[axis]);
            slabs[slab] = slabs[slab].including(a);
            slab = first + planes[first..last].partition_point(|&at| at < a[axis].min(b[axis]));
            while a[axis] != b[axis] && slab < last && planes[slab] <= a[axis].max(b[axis]) {
                let point = clip::crossing(&a, &b, axis, planes[slab]);
                slabs[slab] = slabs[slab].including(point);
                slab += 1;
                slabs[slab] = slabs[slab].including(point);
            }
        }
    }
    slabs
}

/// A spread of the corners' coordinates, where an outline may turn.
fn corner_planes(triangles: &[Triangle], axis: usize) -> Vec<f64> {
    let sample = triangles.iter().step_by(triangles.len().div_ceil(64));
    let mut corners: Vec<f64> = sample.flat_map(|triangle| triangle.0.mapped(|corner| corner[axis])).collect();
    corners.sort_unstable_by(f64::total_cmp);
    corners.dedup();
    corners.iter().copied().step_by(corners.len().div_ceil(FEATURE_PLANES)).collect()
}

/// The planes just in front of the faces that look across the most space, each with that space.
fn face_planes(triangles: &[Triangle], cell: Aabb, axis: usize, noise: f64) -> Vec<(f64, f64)> {
    let along_plane = |triangle: &Triangle| {
        let bounds = triangle.bounds();
        (bounds.size()[axis] <= noise).then(|| {
            let area = triangle.scaled_normal()[axis] / 2.0;
            let at = bounds.center()[axis] + 2.0 * noise.copysign(area);
            (at, area * (if area > 0.0 { cell.max[axis] } else { cell.min[axis] } - at))
        })
    };
    let mut faces: Vec<(f64, f64)> = triangles.iter().filter_map(along_plane).collect();
    faces.order_by(|a, b| a.0.total_cmp(&b.0));
    let mut planes: Vec<(f64, f64)> = (faces.chunk_by(|a, b| b.0 - a.0 <= noise))
        .map(|faces| (faces[faces.len() / 2].0, faces.iter().map(|face| face.1).sum()))
        .collect();
    planes.order_by(|a, b| b.1.total_cmp(&a.1));
    planes.truncate(FEATURE_PLANES);
    planes
}

//! Cutting outlines and triangles at planes that lie across an axis.

use glam::DVec3;

use super::Triangle;
use crate::arrays::Mapped;

/// The space between two planes. Either may be at infinity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slab {
    pub axis: usize,
    pub low: f64,
    pub high: f64,
}

impl Slab {
    /// The corners, in order, of the part of a convex outline that is inside: at most two for each edge.
    #[inline]
    pub fn clip(&self, outline: &[DVec3], mut visit: impl FnMut(DVec3)) {
        let Some(mut from) = outline.last() else { return };
        for to in outline {
            let (start, end) = (from[self.axis], to[self.axis]);
            let [entry, exit] = [start, end].mapped(|place| place.clamp(self.low, self.high));
            if entry != exit && entry != start {
                visit(crossing(from, to, self.axis, entry));
            }
            if exit == end {
                visit(*to);
            } else if entry != exit {
                visit(crossing(from, to, self.axis, exit));
            }
            from = to;
        }
    }
}

/// Where an edge crosses a plane, measured from the nearer end so that a far one rounds nothing away.
#[inline]
pub(crate) fn crossing(a: &DVec3, b: &DVec3, axis: usize, at: f64) -> DVec3 {
    let (near, far) = if (a[axis] - at).abs() <= (b[axis] - at).abs() { (a, b) } else { (b, a) };
    let mut point = near + (far - near) * ((at - near[axis]) / (far[axis] - near[axis]));
    point[axis] = at;
    point
}

/// Hands on the triangle's pieces, each with its side: 0 below the plane and 1 above it.
pub(crate) fn divide(triangle: &Triangle, axis: usize, at: f64, mut keep: impl FnMut(usize, Triangle)) {
    let sides = triangle.0.mapped(|corner| corner[axis] - at);
    if sides.iter().all(|&side| side <= 0.0) {
        return keep(0, *triangle);
    }
    if sides.iter().all(|&side| side >= 0.0) {
        return keep(1, *triangle);
    }
    let is_above = sides.mapped(|side| side > 0.0);
    let alone = (0..2).find(|&i| is_above[i] != is_above[2] && is_above[i] != is_above[1 - i]).unwrap_or(2);
    let [a, b, c] = [0, 1, 2].mapped(|step| triangle.0[(alone + step) % 3]);
    let (on_ab, on_ac) = (crossing(&a, &b, axis, at), crossing(&a, &c, axis, at));
    let side = usize::from(is_above[alone]);
    keep(side, Triangle([a, on_ab, on_ac]));
    keep(1 - side, Triangle([on_ab, b, c]));
    keep(1 - side, Triangle([on_ab, c, on_ac]));
}

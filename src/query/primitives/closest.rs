//! Nearest points on segments and triangles.

use glam::DVec3;

use super::Face;
use crate::geometry::Triangle;

/// The point of a triangle nearest to `point`. A triangle with no area is still its edges.
///
/// The usual walk through Voronoi regions (Ericson) subtracts products of dot products, which
/// cancel on slivers. This projects onto the plane, and falls back on the edges.
#[inline]
pub(crate) fn closest_on_triangle(point: DVec3, triangle: &Triangle) -> DVec3 {
    if let Some(face) = Face::of(triangle).filter(|face| face.triangle_covers(point)) {
        return face.foot(point);
    }
    let [a, b, c] = triangle.0;
    let nearer = |p: DVec3, q: DVec3| if (q - p).dot((point - p) + (point - q)) > 0.0 { q } else { p };
    nearer(
        nearer(closest_on_segment(point, [a, b]), closest_on_segment(point, [b, c])),
        closest_on_segment(point, [c, a]),
    )
}

/// The point of a segment nearest to `point`.
#[inline]
pub(crate) fn closest_on_segment(point: DVec3, ends: [DVec3; 2]) -> DVec3 {
    let [start, end] = nearer_end_first(point, ends);
    let along = end - start;
    // `max` also turns the NaN of a segment with no length into zero.
    start + along * ((point - start).dot(along) / along.length_squared()).max(0.0)
}

/// Measuring from the nearer end keeps a far one from rounding the answer away.
#[inline]
pub(super) fn nearer_end_first(point: DVec3, [a, b]: [DVec3; 2]) -> [DVec3; 2] {
    if point.distance_squared(a) <= point.distance_squared(b) { [a, b] } else { [b, a] }
}

/// A point on `a` and a point on `b` that are as near to each other as any.
pub(crate) fn closest_between_segments(a: [DVec3; 2], b: [DVec3; 2]) -> [DVec3; 2] {
    let a = nearer_end_first(b[0], a);
    let b = nearer_end_first(a[0], b);
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    // Cross products stay accurate for nearly parallel lines, where Cramer's rule on dot products does not.
    let normal = along_a.cross(along_b);
    let share = (b[0] - a[0]).cross(along_b).dot(normal) / normal.length_squared();
    let on_a = if share.is_finite() { a[0] + along_a * share.clamp(0.0, 1.0) } else { a[0] };
    let on_b = closest_on_segment(on_a, b);
    [closest_on_segment(on_b, a), on_b]
}

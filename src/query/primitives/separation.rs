//! How far the core of a sphere or a capsule is from a triangle, and in which direction.

use glam::DVec3;

use super::{Face, Ray, closest_between_segments, closest_on_triangle};
use crate::arrays::Mapped;
use crate::geometry::Triangle;

/// The gap between a triangle and a core: the point or segment `center ± half_axis`.
#[derive(Clone, Copy, Debug)]
pub(in crate::query) struct Separation {
    /// Negative where the core passes through the triangle: the lift that would free it.
    pub distance: f64,
    /// On the triangle.
    pub point: DVec3,
    /// From `point` to the core's nearest point.
    offset: DVec3,
}

impl Separation {
    #[inline]
    pub fn new(center: DVec3, half_axis: DVec3, triangle: &Triangle) -> Self {
        if half_axis == DVec3::ZERO {
            Self::between([center, closest_on_triangle(center, triangle)])
        } else {
            Self::of_segment(center, half_axis, triangle)
        }
    }

    #[inline]
    fn between([core, point]: [DVec3; 2]) -> Self {
        Self { distance: core.distance(point), point, offset: core - point }
    }

    fn of_segment(center: DVec3, half_axis: DVec3, triangle: &Triangle) -> Self {
        let ends = [center - half_axis, center + half_axis];
        let axis = 2.0 * half_axis;
        let crossing = if Ray::has_length(axis) { Ray::new(ends[0], axis).crossing(triangle) } else { None };
        if let Some((t, face)) = crossing.and_then(|t| Some((t, Face::of(triangle)?))) {
            // The way out is along the normal. The shortest one might be sideways, into a neighbour.
            let lift = 2.0 * t.min(1.0 - t) * face.normal.normalize().dot(half_axis).abs();
            return Self { distance: -lift, point: ends[0].lerp(ends[1], t), offset: DVec3::ZERO };
        }
        let from_end = |end: DVec3| Self::between([end, closest_on_triangle(end, triangle)]);
        let from_edges = triangle.edges().mapped(|edge| Self::between(closest_between_segments(ends, edge)));
        let nearer = |a: Self, b: Self| if b.distance < a.distance { b } else { a };
        from_edges.into_iter().fold(nearer(from_end(ends[0]), from_end(ends[1])), nearer)
    }

    /// The unit vector from the triangle to the core. Where they meet, it is the face's normal on
    /// the centre's side, and the front for a centre in the face.
    #[inline]
    pub fn normal(&self, center: DVec3, triangle: &Triangle) -> DVec3 {
        let noise = self.noise(center, triangle);
        // Over a short offset rounding would tilt the normal, so the face's own is better if it fits.
        let face = if self.distance > 1e7 * noise { None } else { Face::of(triangle) };
        let face = face.map(|face| face.normal.normalize());
        let normal = match face.filter(|&normal| self.offset.cross(normal).length() <= noise) {
            Some(normal) => {
                let side = if self.distance > noise { self.offset } else { center - self.point };
                if normal.dot(side) < -noise { -normal } else { normal }
            }
            None if self.distance > noise => self.offset / self.distance,
            None => across_line(triangle),
        };
        // Adding zero turns -0 into 0.
        normal + 0.0
    }

    /// How far rounding may have moved the nearest points, with a wide margin.
    #[inline]
    fn noise(&self, center: DVec3, Triangle([a, b, c]): &Triangle) -> f64 {
        let reach = |corner: &DVec3| (*corner - self.point).abs().element_sum();
        let size = center.abs().element_sum() + self.point.abs().element_sum() + self.distance.abs();
        1e-14 * (size + reach(a).min(reach(b)).min(reach(c)))
    }
}

/// Some unit vector across a triangle that has no area.
fn across_line(Triangle([a, b, c]): &Triangle) -> DVec3 {
    (b - a).try_normalize().or((c - a).try_normalize()).map_or(DVec3::Y, |along| along.any_orthonormal_vector())
}

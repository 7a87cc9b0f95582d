//! How far the core of a sphere or a capsule is from a triangle, and in which direction.

use glam::DVec3;

use super::{Face, Ray, closest_between_segments, closest_on_triangle};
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
        let crossing = Ray::new(ends[0], 2.0 * half_axis).and_then(|ray| ray.crossing(triangle));
        if let Some((t, face)) = crossing.and_then(|t| Some((t, Face::of(triangle)?))) {
            // The way out is along the normal. The shortest one might be sideways, into a neighbour.
            let lift = 2.0 * t.min(1.0 - t) * face.normal.normalize().dot(half_axis).abs();
            return Self { distance: -lift, point: ends[0].lerp(ends[1], t), offset: DVec3::ZERO };
        }
        let from_end = |end: DVec3| Self::between([end, closest_on_triangle(end, triangle)]);
        let from_edges = triangle.edges().map(|edge| Self::between(closest_between_segments(ends, edge)));
        let nearer = |a: Self, b: Self| if b.distance < a.distance { b } else { a };
        from_edges.into_iter().fold(nearer(from_end(ends[0]), from_end(ends[1])), nearer)
    }

    /// The unit vector from the triangle to the core. Where they meet, it is the face's normal on
    /// the centre's side, and the front for a centre in the face.
    #[inline]
    pub fn normal(&self, center: DVec3, triangle: &Triangle) -> DVec3 {
        // An offset as small as the rounding of the coordinates points nowhere in particular.
        let noise = 1e-13 * center.abs().max(self.point.abs()).max_element().max(self.size_near(triangle));
        if self.distance > noise {
            return self.offset / self.distance + 0.0;
        }
        let [a, b, c] = triangle.0;
        let across_edge = || (b - a).try_normalize().or((c - a).try_normalize()).map(|e| e.any_orthonormal_vector());
        let normal = Face::of(triangle).map(|face| face.normal.normalize()).or_else(across_edge).unwrap_or(DVec3::Y);
        (if normal.dot(center - self.point) < -noise { -normal } else { normal }) + 0.0
    }

    /// How far the nearest corner is, from which the point was worked out.
    #[inline]
    fn size_near(&self, Triangle([a, b, c]): &Triangle) -> f64 {
        let reach = |corner: &DVec3| (*corner - self.point).abs().element_sum();
        reach(a).min(reach(b)).min(reach(c))
    }
}

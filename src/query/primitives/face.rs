//! A triangle as a corner and two sides, chosen so that slivers keep their precision.

use glam::DVec3;

use crate::geometry::Triangle;

/// Below this squared sine, the corner is too sharp or too blunt to measure from.
const POOR_CORNER: f64 = 1e-6;

/// Below this squared sine at the widest corner, rounding would decide the normal.
const NO_AREA: f64 = 1e-20;

/// The plane of a triangle or a parallelogram that has an area.
#[derive(Clone, Copy)]
pub(in crate::query) struct Face {
    pub corner: DVec3,
    pub sides: [DVec3; 2],
    /// The cross product of the sides.
    pub normal: DVec3,
}

impl Face {
    #[inline]
    pub fn spanning(corner: DVec3, sides: [DVec3; 2]) -> Option<Self> {
        Self::with_sine_above(NO_AREA, corner, sides)
    }

    #[inline]
    pub fn of(triangle: &Triangle) -> Option<Self> {
        let [a, b, c] = triangle.0;
        Self::with_sine_above(POOR_CORNER, a, [b - a, c - a]).or_else(|| Self::at_widest_corner(triangle))
    }

    #[cold]
    fn at_widest_corner(triangle: &Triangle) -> Option<Self> {
        let mut corners = triangle.0;
        let [a, b, c] = corners;
        let opposite = DVec3::new(b.distance_squared(c), c.distance_squared(a), a.distance_squared(b));
        corners.rotate_left(opposite.max_position());
        let [a, b, c] = corners;
        Self::spanning(a, [b - a, c - a])
    }

    #[inline]
    fn with_sine_above(squared_sine: f64, corner: DVec3, sides: [DVec3; 2]) -> Option<Self> {
        let normal = sides[0].cross(sides[1]);
        let least = squared_sine * sides[0].length_squared() * sides[1].length_squared();
        (normal.length_squared() > least).then_some(Self { corner, sides, normal })
    }

    /// How far along each side a point's foot lies, and the value that stands for a whole side.
    #[inline]
    pub fn coordinates(&self, point: DVec3) -> ([f64; 2], f64) {
        let across = self.normal.cross(point - self.corner);
        ([self.sides[1].dot(across), -self.sides[0].dot(across)], self.normal.length_squared())
    }

    /// Whether a point's foot lies in the triangle between the sides.
    #[inline]
    pub fn triangle_covers(&self, point: DVec3) -> bool {
        let ([u, v], whole) = self.coordinates(point);
        (u >= 0.0) & (v >= 0.0) & (u + v <= whole)
    }

    pub fn parallelogram_covers(&self, point: DVec3) -> bool {
        let (along, whole) = self.coordinates(point);
        along.iter().all(|share| (0.0..=whole).contains(share))
    }

    /// The point of the plane nearest to `point`.
    #[inline]
    pub fn foot(&self, point: DVec3) -> DVec3 {
        point - self.normal * (self.normal.dot(point - self.corner) / self.normal.length_squared())
    }
}

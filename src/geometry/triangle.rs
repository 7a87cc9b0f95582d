use glam::DVec3;

use super::Aabb;

/// Three corners, anticlockwise when seen from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle(pub [DVec3; 3]);

impl Triangle {
    /// The mean of the corners.
    #[inline]
    pub fn centroid(&self) -> DVec3 {
        let [a, b, c] = self.0;
        a + ((b - a) + (c - a)) / 3.0
    }

    /// The unit normal given by the corner order, or zero for a triangle with no area.
    #[inline]
    pub fn normal(&self) -> DVec3 {
        self.scaled_normal().normalize_or_zero()
    }

    /// The area of one side.
    #[inline]
    pub fn area(&self) -> f64 {
        self.scaled_normal().length() / 2.0
    }

    /// The normal with a length of twice the area.
    #[inline]
    pub(crate) fn scaled_normal(&self) -> DVec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    #[inline]
    pub(crate) fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.0;
        [[a, b], [b, c], [c, a]]
    }

    #[inline]
    pub(crate) fn longest_edge(&self) -> f64 {
        self.edges().iter().map(|[a, b]| a.distance_squared(*b)).fold(0.0, f64::max).sqrt()
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::around(self.0)
    }
}

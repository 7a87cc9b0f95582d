//! Which side of a surface a point is on.

use std::f64::consts::PI;

use glam::DVec3;

use crate::geometry::Aabb;
use crate::query::inside::Solids;
use crate::query::primitives::closest_on_triangle;

/// A point is behind a surface when it lies within 60° of straight behind. That takes in all that is
/// behind a square corner, and nothing that is beside a rim.
const BEHIND: f64 = -0.5;

impl Solids<'_> {
    /// The surface's normal at its point `nearest`, if `point` lies behind it there.
    pub(super) fn normal_if_behind(&self, point: DVec3, nearest: DVec3) -> Option<DVec3> {
        let normal = self.normal_at(nearest)?;
        ((point - nearest).normalize_or_zero().dot(normal) < BEHIND).then_some(normal)
    }

    /// The mean normal of the faces that meet at a point, weighted by their angles there (Bærentzen and Aanæs,
    /// 2005). A two-sided surface has none.
    fn normal_at(&self, point: DVec3) -> Option<DVec3> {
        let mut sum = DVec3::ZERO;
        self.collider.for_each_overlapping(&Aabb::around([point]).grown(self.slack), |index| {
            let triangle = self.collider.mesh().triangle(index);
            let normal = triangle.normal();
            if normal != DVec3::ZERO && closest_on_triangle(point, &triangle).distance(point) <= self.slack {
                let corner = (0..3).find(|&corner| triangle.0[corner].distance(point) <= self.slack);
                let edge = |corner: usize, step: usize| triangle.0[(corner + step) % 3] - triangle.0[corner];
                sum += normal * corner.map_or(PI, |corner| edge(corner, 1).angle_between(edge(corner, 2)));
            }
        });
        // Faces back to back cancel but for rounding, and one sliver's corner is still more than this.
        (sum.length() > 1e-3).then(|| sum.normalize())
    }
}

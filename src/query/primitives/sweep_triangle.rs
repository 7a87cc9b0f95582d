//! When a moving sphere or capsule first touches a triangle, solved for each face, edge and corner.
//!
//! A capsule against a triangle is a sphere against the prism that the triangle sweeps out along
//! the capsule's axis. Each quadratic is solved about the point of closest approach, because the
//! textbook discriminant cancels when the move is long beside the radius.

use glam::DVec3;

use super::Face;
use super::closest::nearer_end_first;
use crate::arrays::Mapped;
use crate::geometry::Triangle;

/// The multiple of `step`, zero or more, at which the core `from ± half_axis` first comes within
/// `radius` of the triangle. It must start no nearer than that.
pub(in crate::query) fn first_touch(
    from: DVec3,
    step: DVec3,
    half_axis: DVec3,
    radius: f64,
    triangle: &Triangle,
) -> Option<f64> {
    let sphere = |from| MovingSphere { from, step, radius };
    if half_axis == DVec3::ZERO {
        return sphere(from).triangle(triangle);
    }
    let (bottom, axis) = (sphere(from - half_axis), -2.0 * half_axis);
    let caps = [bottom.triangle(triangle), sphere(from + half_axis).triangle(triangle)];
    let uprights = triangle.0.mapped(|corner| bottom.edge([corner, corner + axis]));
    let walls = triangle.edges().mapped(|edge| {
        let [a, b] = nearer_end_first(from, edge);
        let wall = Face::spanning(a, [b - a, axis])?;
        bottom.plane(&wall).filter(|&t| wall.parallelogram_covers(bottom.at(t)))
    });
    caps.into_iter().chain(uprights).chain(walls).flatten().reduce(f64::min)
}

/// Each test clamps its answer at zero, so that a touch which rounds to just before the start is kept.
struct MovingSphere {
    from: DVec3,
    step: DVec3,
    radius: f64,
}

impl MovingSphere {
    fn at(&self, t: f64) -> DVec3 {
        self.from + self.step * t
    }

    fn triangle(&self, triangle: &Triangle) -> Option<f64> {
        let on_face =
            Face::of(triangle).and_then(|face| self.plane(&face).filter(|&t| face.triangle_covers(self.at(t))));
        on_face.or_else(|| {
            let edges = triangle.edges().mapped(|edge| self.edge(edge));
            let corners = triangle.0.mapped(|corner| self.approach(self.from - corner, self.step));
            edges.into_iter().chain(corners).flatten().reduce(f64::min)
        })
    }

    fn plane(&self, face: &Face) -> Option<f64> {
        let height = face.normal.dot(self.from - face.corner);
        let descent = -face.normal.dot(self.step) * height.signum();
        (descent > 0.0).then(|| ((height.abs() - self.radius * face.normal.length()) / descent).max(0.0))
    }

    fn edge(&self, ends: [DVec3; 2]) -> Option<f64> {
        let [start, end] = nearer_end_first(self.from, ends);
        let along = end - start;
        let scaled = along / along.length_squared();
        let across = |vector: DVec3| vector - along * vector.dot(scaled);
        let t = self.approach(across(self.from - start), across(self.step))?;
        (0.0..=1.0).contains(&(self.at(t) - start).dot(scaled)).then_some(t)
    }

    /// When `offset + t × step` shrinks to the radius. The NaN of a zero step or edge gives `None`.
    fn approach(&self, offset: DVec3, step: DVec3) -> Option<f64> {
        let speed_squared = step.length_squared();
        let nearest = -offset.dot(step) / speed_squared;
        let spare = self.radius * self.radius - (offset + step * nearest).length_squared();
        (nearest > 0.0 && spare >= 0.0).then(|| (nearest - (spare / speed_squared).sqrt()).max(0.0))
    }
}

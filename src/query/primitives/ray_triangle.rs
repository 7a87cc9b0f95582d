//! The watertight ray test of Woop, Benthin and Wald (2013), in `f64` with exact signs.
//!
//! Each corner is sheared into the ray's frame on its own, so triangles that share it agree on
//! where it is. Whether the ray passes left or right of an edge is then decided exactly.

use glam::DVec3;

use super::closest_on_triangle;
use crate::geometry::{Triangle, rounding};
use crate::spatial::{longest_axis, other_axes};

/// How far outside 0 to 1 a `t` may round when an end of the ray lies on the triangle.
const END_SLACK: f64 = 1e-12;
/// The sine of the least angle at which a ray meets a triangle that it starts or ends on. Below it, it runs along it.
const GRAZING: f64 = 1e-4;

/// A segment prepared for tests against many triangles.
pub(in crate::query) struct Ray {
    from: DVec3,
    step: DVec3,
    /// The axis on which it moves furthest comes last.
    axes: [usize; 3],
    shear: DVec3,
}

impl Ray {
    /// Whether a step is long enough to divide by.
    #[inline(always)]
    pub fn has_length(step: DVec3) -> bool {
        step.abs().element_sum() >= 3.0 * f64::MIN_POSITIVE
    }

    /// The step must have a length.
    #[inline(always)]
    pub fn new(from: DVec3, step: DVec3) -> Self {
        let z = longest_axis(step.abs());
        let [x, y] = other_axes(z);
        let along = step.to_array();
        let shear = DVec3::new(along[x], along[y], 1.0) / along[z];
        Self { from, step, axes: [x, y, z], shear }
    }

    /// How far to the side of the ray a corner may be that was written at one of its ends.
    #[inline]
    fn blur(&self) -> f64 {
        rounding::between([self.from.abs().max((self.from + self.step).abs())])
    }

    /// The share of the step at which it crosses the triangle, edges included.
    #[inline(always)]
    pub fn crossing(&self, triangle: &Triangle) -> Option<f64> {
        let [a, b, c] = triangle.0;
        let [a, b, c] = [self.sheared(a), self.sheared(b), self.sheared(c)];
        let weights = DVec3::new(turn(b, c), turn(c, a), turn(a, b));
        if weights.cmplt(DVec3::ZERO).any() & weights.cmpgt(DVec3::ZERO).any() {
            // A weight is the length of an edge times its distance from the ray.
            let outside = weights.max_element().min(-weights.min_element());
            let extent = (a.abs() + b.abs() + c.abs()).truncate().element_sum();
            return if outside <= self.blur() * extent { self.end_on_rim(triangle) } else { None };
        }
        // A ray in the triangle's plane has no weights, and the NaN fails the comparison.
        let t = weights.dot(DVec3::new(a.z, b.z, c.z)) / weights.element_sum() * self.shear.z;
        let within = t.clamp(0.0, 1.0) + 0.0;
        let excess = (t - within).abs();
        if excess <= END_SLACK || self.ends_on(triangle, within, excess) {
            return Some(within);
        }
        if excess * GRAZING <= self.blur() * self.shear.z.abs() { self.end_on_rim(triangle) } else { None }
    }

    /// The `t` of an end that lay on the triangle as the file was written, and that rounding has put beside it.
    #[cold]
    fn end_on_rim(&self, triangle: &Triangle) -> Option<f64> {
        let is_on = |&t: &f64| {
            let end = self.from + self.step * t;
            closest_on_triangle(end, triangle).distance(end) <= rounding::per_axis(end).length()
        };
        let meets = self.step.dot(triangle.normal()).abs() > GRAZING * self.step.length();
        [0.0, 1.0].into_iter().filter(|_| meets).find(is_on)
    }

    /// Whether the end at `t`, which falls short of the triangle by `excess`, lay on it as the file was written.
    #[inline]
    fn ends_on(&self, triangle: &Triangle, t: f64, excess: f64) -> bool {
        let (end, short) = (self.from + self.step * t, self.step * excess);
        // The first test keeps out a ray that only runs beside the triangle's plane.
        short.abs().max_element() <= rounding::along(end, DVec3::splat(16.0))
            && short.dot(triangle.normal()).abs() <= rounding::along(end, triangle.normal())
    }

    #[inline]
    fn sheared(&self, corner: DVec3) -> DVec3 {
        let offset = (corner - self.from).to_array();
        let [x, y, z] = [offset[self.axes[0]], offset[self.axes[1]], offset[self.axes[2]]];
        DVec3::new(x - self.shear.x * z, y - self.shear.y * z, z)
    }
}

/// Twice the signed area between the ray and an edge, with the right sign however small it is.
#[inline]
fn turn(a: DVec3, b: DVec3) -> f64 {
    let (left, right) = (a.x * b.y, a.y * b.x);
    let difference = left - right;
    if difference.abs() >= 1e-4 * left.abs() {
        return difference;
    }
    // Kahan's determinant: fused multiply-adds recover what the products rounded away.
    a.x.mul_add(b.y, -right) - a.y.mul_add(b.x, -right)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mesh;
    use crate::query::Collider;
    use crate::spatial::{Crosshair, Packet};

    #[test]
    fn a_ray_that_starts_or_ends_on_a_corner_as_it_was_written_hits_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut point = || DVec3::from_array([(); 3].map(|()| f64::from(rng.i32(-300..300)) / 10.0));
        for _ in 0..2000 {
            let (corners, other) = ([point(), point(), point()], point());
            let collider = Collider::new(Mesh::from_indexed(&corners, &[[0, 1, 2]]).unwrap());
            let (corner, normal) = (corners[0], Triangle(corners).normal());
            if (other - corner).normalize().dot(normal).abs() > 1e-3 {
                let [starts, ends] =
                    [collider.ray(corner, other), collider.ray(other, corner)].map(|hit| hit.map(|hit| hit.t));
                assert!(starts.is_some_and(|t| t < 1e-3) && ends.is_some_and(|t| t > 0.999), "{corners:?} {other}");
                let beside = (corner - Triangle(corners).centroid()).normalize() * 1e-4;
                assert_eq!(collider.ray(corner + beside, other + beside), None);
            }
        }
    }

    #[test]
    fn the_glance_in_f32_never_drops_what_the_exact_test_hits() {
        let mut rng = fastrand::Rng::with_seed(2);
        let (mut hits, mut dropped) = (0, 0);
        for _ in 0..60_000 {
            let mut scale = |powers| 10_f64.powi(rng.i32(powers));
            let unit = [1.0, 1.0, scale(-30..25)][hits % 3];
            let [place, size, length] = [(); 3].map(|()| unit * scale(-4..5));
            let mut vector = |scale: f64| DVec3::ZERO.map(|_| (rng.f64() - 0.5) * scale);
            let (middle, step) = (vector(place), vector(length));
            let corners = [(); 3].map(|()| (middle + vector(size)).as_vec3());
            let triangle = Triangle(corners.map(glam::Vec3::as_dvec3));
            // Aimed at an edge or its line, and off by about a rounding; half start or end there.
            let aim = vector(place * 1e-7) + triangle.0[0].lerp(triangle.0[1], [0.0, rng.f64(), 3.0][rng.usize(..3)]);
            let from = aim - step * [0.0, 1.0, rng.f64(), rng.f64()][rng.usize(..4)];
            let may_meet = Crosshair::new(from, step).may_meet(&Packet::of_one(corners)) != 0;
            let is_hit = Ray::new(from, step).crossing(&triangle).is_some();
            assert!(may_meet || !is_hit, "{triangle:?} {from} {step}");
            (hits, dropped) = (hits + usize::from(is_hit), dropped + usize::from(!may_meet));
        }
        assert!(hits > 10_000 && dropped > 3000, "{hits} hits, {dropped} dropped");
    }
}

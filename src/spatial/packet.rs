//! Four triangles side by side, and `f32` bounds on how far away they are.

use glam::{DVec3, Vec4};

use super::Boxes;
use super::boxes::splat;
use crate::Mesh;
use crate::geometry::{Aabb, Triangle};

/// Covers the dozen `f32` roundings in a bound, as a share of the distance to the furthest corner.
const SLACK: f32 = 2e-6;

type Vector = [Vec4; 3];

/// Up to four triangles, one in each lane. Spare lanes repeat the first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Packet {
    pub(super) corners: [Vector; 3],
    pub(super) triangles: [u32; 4],
}

impl Packet {
    #[inline]
    pub(super) fn new(mesh: &Mesh, triangles: [u32; 4]) -> Self {
        let (positions, indices) = (mesh.positions(), mesh.indices());
        let [a, b, c, d] = triangles;
        let [a, b, c, d] = [&indices[a as usize], &indices[b as usize], &indices[c as usize], &indices[d as usize]];
        let plane = |i: usize, k: usize| {
            let of = |corners: &[u32; 3]| positions[corners[i] as usize][k];
            Vec4::from_array([of(a), of(b), of(c), of(d)])
        };
        Self { corners: [each(|k| plane(0, k)), each(|k| plane(1, k)), each(|k| plane(2, k))], triangles }
    }

    #[cfg(test)]
    pub fn of_one(corners: [glam::Vec3; 3]) -> Self {
        Self { corners: corners.map(splat), triangles: [0; 4] }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        1 + self.triangles[1..].iter().filter(|&&index| index != self.triangles[0]).count()
    }

    /// The box of each triangle.
    #[inline]
    pub fn boxes(&self) -> Boxes {
        let [a, b, c] = &self.corners;
        Boxes([each(|k| a[k].min(b[k]).min(c[k])), each(|k| a[k].max(b[k]).max(c[k]))])
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb::around((0..4).flat_map(|lane| self.triangle(lane).0))
    }

    #[inline]
    pub(super) fn triangle(&self, lane: usize) -> Triangle {
        let corner =
            |[x, y, z]: &Vector| DVec3::new(x.as_ref()[lane].into(), y.as_ref()[lane].into(), z.as_ref()[lane].into());
        let [a, b, c] = &self.corners;
        Triangle([corner(a), corner(b), corner(c)])
    }
}

/// The point or segment `center ± half_axis`, from which triangles are measured.
pub(crate) struct Gauge {
    center: Vector,
    half_axis: Vector,
    /// How far rounding to `f32` moved it.
    error: Vec4,
}

/// For four triangles, a range that surely holds the distance. A bound that overflowed is NaN or infinite.
pub(crate) struct Gaps {
    /// Never negative and never NaN.
    pub least: Vec4,
    pub most: Vec4,
    /// The whole triangle lies at least `least` along this unit vector.
    toward: Vector,
}

impl Gauge {
    #[inline]
    pub fn new(center: DVec3, half_axis: DVec3) -> Self {
        let rounded = center.as_vec3();
        let half_axis = half_axis.as_vec3();
        // Rounding both shortens the axis and turns it.
        let error = (center - rounded.as_dvec3()).abs().element_sum() as f32 * (1.0 + SLACK)
            + half_axis.abs().element_sum() * SLACK;
        Self { center: splat(rounded), half_axis: splat(half_axis), error: Vec4::splat(error) }
    }

    /// Any point of a triangle bounds its distance from above, and the plane across the direction to
    /// that point bounds it from below. So the search for the point may round as badly as it likes.
    #[inline(always)]
    pub fn gaps(&self, packet: &Packet) -> Gaps {
        let from_center = |i: usize| each(|k| packet.corners[i][k] - self.center[k]);
        let [a, b, c] = [from_center(0), from_center(1), from_center(2)];
        let near = roughly_nearest(a, each(|k| b[k] - a[k]), each(|k| c[k] - a[k]));
        // The addition keeps a square that underflows from making the direction too long.
        let distance = (dot(near, near) + f32::MIN_POSITIVE).sqrt();
        let scale = Vec4::ONE / distance;
        let toward = each(|k| near[k] * scale);

        let reach = |k: usize| a[k].abs().max(b[k].abs()).max(c[k].abs());
        let error = (reach(0) + reach(1) + reach(2)) * SLACK + self.error;
        let nearest_corner = dot(a, toward).min(dot(b, toward)).min(dot(c, toward));
        let least = nearest_corner - dot(self.half_axis, toward).abs() - error;
        Gaps { least: Vec4::select(least.cmpgt(Vec4::ZERO), least, Vec4::ZERO), most: distance + error, toward }
    }
}

impl Gaps {
    /// A share of `step` before which the core comes within `radius` of no triangle; infinite for never.
    #[inline]
    pub fn earliest_touch(&self, step: DVec3, radius: f64) -> Vec4 {
        let step = step.as_vec3();
        let closing = dot(splat(step), self.toward) + (step.abs().element_sum() * SLACK + f32::MIN_POSITIVE);
        let gap = self.least - radius as f32 * (1.0 + SLACK);
        Vec4::select(gap.cmpgt(Vec4::ZERO), gap / closing.max(Vec4::ZERO), Vec4::ZERO)
    }
}

/// A point of the triangle `corner + u × first + v × second` that is about the nearest to zero.
#[inline(always)]
fn roughly_nearest(corner: Vector, first: Vector, second: Vector) -> Vector {
    let (zero, one) = (Vec4::ZERO, Vec4::ONE);
    let (uu, uv, vv) = (dot(first, first), dot(first, second), dot(second, second));
    let (pull_u, pull_v) = (-dot(corner, first), -dot(corner, second));
    // For an edge, the best share of it, and how much that takes off the squared distance to its start.
    let along = |pull: Vec4, length_squared: Vec4| {
        let share = (pull / length_squared).max(zero).min(one);
        (share, share * (pull + pull - share * length_squared))
    };
    let ((on_first, first_gain), (on_second, second_gain)) = (along(pull_u, uu), along(pull_v, vv));
    let (on_third, third_gain) = along(pull_v - pull_u + uu - uv, uu + vv - uv - uv);
    let first_wins = first_gain.cmpge(second_gain);
    let third_wins = (third_gain + pull_u + pull_u - uu).cmpgt(first_gain.max(second_gain));
    let edge_u = Vec4::select(third_wins, one - on_third, Vec4::select(first_wins, on_first, zero));
    let edge_v = Vec4::select(third_wins, on_third, Vec4::select(first_wins, zero, on_second));

    let scale = one / (uu * vv - uv * uv);
    let (u, v) = ((pull_u * vv - pull_v * uv) * scale, (pull_v * uu - pull_u * uv) * scale);
    let inside = u.cmpge(zero) & v.cmpge(zero) & (u + v).cmple(one);
    let (u, v) = (Vec4::select(inside, u, edge_u), Vec4::select(inside, v, edge_v));
    each(|k| corner[k] + first[k] * u + second[k] * v)
}

#[inline(always)]
fn each(component: impl Fn(usize) -> Vec4) -> Vector {
    [component(0), component(1), component(2)]
}

#[inline(always)]
fn dot(a: Vector, b: Vector) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

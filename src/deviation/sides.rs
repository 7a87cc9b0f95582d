//! Which side of a mesh a point is on.
//!
//! Levels are open pieces that overlap, so neither the parity of one ray nor the nearest face alone
//! tells inside from outside. Several rays vote, and each counts the faces that it enters and leaves.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};

use crate::World;
use crate::geometry::Aabb;
use crate::query::primitives::closest_on_triangle;
use crate::query::{Collider, RayHit};

/// Up, down and four ways round, as ground and height. Each is a little askew, to miss the edges and
/// planes that a level is built along.
const RAYS: [DVec3; 6] = [
    dvec3(0.0113, 0.0071, 1.0),
    dvec3(-0.0089, 0.0127, -1.0),
    dvec3(0.9563, 0.2924, 0.0103),
    dvec3(-0.9511, -0.3090, 0.0079),
    dvec3(-0.2756, 0.9613, 0.0131),
    dvec3(0.3256, -0.9455, 0.0067),
];
/// How many rays may get out of a solid without meeting it: a tree trunk is open at both ends.
const OPENINGS: usize = 2;
/// A point is behind a surface when it lies within 60° of straight behind. That takes in all that is
/// behind a square corner, and nothing that is beside a rim.
const BEHIND: f64 = -0.5;

/// A mesh with the means to tell its sides apart.
#[derive(Clone, Copy)]
pub(crate) struct Sides<'a> {
    pub collider: &'a Collider,
    pub world: &'a World,
    /// Faces that are nearer than this are taken to touch.
    pub slack: f64,
}

impl Sides<'_> {
    /// Whether the point is inside a solid or under the ground.
    pub fn is_buried(&self, point: DVec3) -> bool {
        let bounds = self.collider.mesh().bounds();
        let length = bounds.including(point).diagonal() + self.slack;
        let cast = |ray: DVec3| self.crossings(point, point + self.world.up.compose(ray.truncate(), ray.z) * length);
        let leaves = |crossings: &[RayHit]| depths(crossings).any(|depth| depth < 0);

        let is_covered = leaves(&cast(RAYS[0]));
        let below = cast(RAYS[1]);
        if is_covered && depths(&below).all(|depth| depth <= 0) {
            return true;
        }
        let open_ends = usize::from(!is_covered) + usize::from(!leaves(&below));
        RAYS[2..].iter().filter(|&&ray| !leaves(&cast(ray))).nth(OPENINGS - open_ends).is_none()
    }

    /// The faces on a segment, in order. Where solids touch, the next is entered before the last is left.
    pub fn crossings(&self, from: DVec3, to: DVec3) -> Vec<RayHit> {
        let mut hits = Vec::new();
        self.collider.for_each_ray_hit(from, to, |hit| hits.push(hit));
        let delay = self.slack / from.distance(to);
        let place = |hit: &RayHit| if hit.back_face { hit.t + delay } else { hit.t };
        hits.sort_by(|a, b| place(a).total_cmp(&place(b)).then(a.triangle.cmp(&b.triangle)));
        hits
    }

    /// The surface's normal at its point `nearest`, if `point` lies behind it there.
    pub fn normal_if_behind(&self, point: DVec3, nearest: DVec3) -> Option<DVec3> {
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

/// After each crossing, how many more solids have been entered than left.
pub(crate) fn depths(crossings: &[RayHit]) -> impl Iterator<Item = i32> {
    crossings.iter().scan(0, |depth, hit| {
        *depth += if hit.back_face { -1 } else { 1 };
        Some(*depth)
    })
}

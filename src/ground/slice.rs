//! The part of a triangle between two heights, seen from above.

use glam::{DVec2, DVec3};

use crate::Up;
use crate::arrays::Mapped;
use crate::geometry::clip::Slab;
use crate::geometry::{Aabb, Triangle};

/// A convex polygon in (ground x, ground y, height) about some point. Three level cuts leave at most six corners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slice {
    corners: [DVec3; 6],
    count: usize,
}

/// The box of everything within `range` of a point on the ground, and between two heights over it.
pub(crate) fn slab(up: Up, about: DVec3, range: f64, [low, high]: [f64; 2]) -> Aabb {
    Aabb::around([about + up.compose(DVec2::splat(-range), low), about + up.compose(DVec2::splat(range), high)])
}

/// The point of a segment that is nearest the origin.
pub(crate) fn nearest_on([a, b]: [DVec2; 2]) -> DVec2 {
    let along = b - a;
    // A segment with no length gives NaN, which `max` turns into 0.
    a + along * 1.0_f64.min(0.0_f64.max(-a.dot(along) / along.length_squared()))
}

impl Slice {
    /// What there is of a triangle between two heights over a point.
    pub fn new(triangle: Triangle, up: Up, about: DVec3, [low, high]: [f64; 2]) -> Option<Self> {
        let mut corners = [DVec3::ZERO; 6];
        corners[..3].copy_from_slice(&triangle.0.mapped(|p| up.ground(p - about).extend(up.height(p - about))));
        Self { corners, count: 3 }.between(low, high)
    }

    /// Keeps the part between two heights.
    fn between(&self, low: f64, high: f64) -> Option<Self> {
        let mut kept = Self { count: 0, ..*self };
        Slab { axis: 2, low, high: high.max(low) }.clip(&self.corners[..self.count], |corner| {
            if let Some(slot) = kept.corners.get_mut(kept.count) {
                *slot = corner;
                kept.count += 1;
            }
        });
        (kept.count > 0).then_some(kept)
    }

    fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        (0..self.count).map(|i| [self.corners[i], self.corners[if i + 1 == self.count { 0 } else { i + 1 }]])
    }

    /// Its highest part, to this depth.
    pub fn top(&self, depth: f64) -> Self {
        let highest = self.corners[..self.count].iter().map(|corner| corner.z).fold(f64::MIN, f64::max);
        self.between(highest - depth, f64::INFINITY).unwrap_or(*self)
    }

    /// The point of its outline that is nearest on the ground, and the edge that the point is on.
    pub fn nearest(&self) -> (DVec3, [DVec2; 2]) {
        let (mut point, mut edge, mut least) = (self.corners[0].truncate(), [self.corners[0]; 2], f64::INFINITY);
        for [a, b] in self.edges() {
            let nearest = nearest_on([a.truncate(), b.truncate()]);
            // Of edges that share their nearest point, the longest says most about the side's direction.
            let rank = nearest.length_squared() - 1e-12 * (b - a).truncate().length_squared();
            if rank < least {
                (point, edge, least) = (nearest, [a, b], rank);
            }
        }
        let ([a, b], ends) = (edge, edge.mapped(DVec3::truncate));
        let length = ends[0].distance(ends[1]);
        let height = if length > 0.0 { a.z + (b.z - a.z) * point.distance(ends[0]) / length } else { a.z.max(b.z) };
        (point.extend(height), ends)
    }

    /// Whether it lies straight over or under the point.
    pub fn covers_origin(&self) -> bool {
        let turns = || self.edges().map(|[a, b]| a.truncate().perp_dot(b.truncate()));
        turns().all(|turn| turn > 0.0) || turns().all(|turn| turn < 0.0)
    }
}

//! The inside of a closed part, which splitting must not hollow out.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::geometry::BoxTree;
use crate::geometry::{Aabb, Triangle};

/// The faces of a closed surface cancel out, but for this share of their area, which is rounding.
const CLOSED: f64 = 1e-5;

pub(super) struct Interior {
    /// Empty where the part is open or faces inward.
    triangles: Vec<Triangle>,
    index: BoxTree,
    pub volume: f64,
}

impl Interior {
    pub fn new(triangles: &[Triangle]) -> Self {
        let apex = triangles[0].0[0];
        let (mut net, mut area, mut volume) = (DVec3::ZERO, 0.0, 0.0);
        for triangle in triangles {
            let normal = triangle.scaled_normal();
            net += normal;
            area += normal.length();
            volume += normal.dot(triangle.0[0] - apex) / 6.0;
        }
        let (triangles, volume) = if net.length() <= CLOSED * area && volume > 0.0 {
            (triangles.to_vec(), volume)
        } else {
            (Vec::new(), 0.0)
        };
        Self { index: BoxTree::new(triangles.iter().map(Triangle::bounds)), triangles, volume }
    }

    /// Whether a ray along +Z leaves more faces than it enters. A point on the surface may go either way.
    pub fn contains(&self, point: DVec3) -> bool {
        let ray = Aabb { min: point, max: point.with_z(f64::INFINITY) };
        let mut leaving = 0;
        self.index.for_each(|bounds| bounds.overlaps(&ray), |index| leaving += crossing(&self.triangles[index], point));
        leaving > 0
    }
}

/// 1 where the ray from the point along +Z leaves through the triangle, -1 where it enters, else 0.
fn crossing(triangle: &Triangle, point: DVec3) -> i32 {
    let [first, second, third] = triangle.edges().map(|[a, b]| side(a.xy() - point.xy(), b.xy() - point.xy()));
    let is_ahead = triangle.scaled_normal().dot(triangle.0[0] - point) * f64::from(first) > 0.0;
    if first == second && second == third && is_ahead { first } else { 0 }
}

/// The side of an edge on which zero lies. On the edge itself, the two triangles that share it agree on one side.
fn side(a: DVec2, b: DVec2) -> i32 {
    let deciding = [a.perp_dot(b), a.y - b.y, b.x - a.x].into_iter().find(|&value| value != 0.0);
    deciding.map_or(0, |value| value.signum() as i32)
}

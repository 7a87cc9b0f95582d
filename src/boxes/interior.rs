//! The inside of a closed part, which splitting must not hollow out.

use glam::{DVec3, dvec3};

use crate::geometry::Triangle;
use crate::query::Collider;
use crate::query::inside::{Solids, depths};
use crate::{Mesh, World};

/// The faces of a closed surface cancel out, but for this share of their area, which is rounding.
const CLOSED: f64 = 1e-5;
/// A unit vector that runs along no edge or diagonal of a box.
const WAY_OUT: DVec3 = dvec3(0.301_6, 0.487_9, 0.819_1);

pub(super) struct Interior {
    /// None where the part is open or faces inward.
    collider: Option<Collider>,
    world: World,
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
        let is_solid = net.length() <= CLOSED * area && volume > 0.0;
        let mesh = is_solid.then(|| Mesh::from_parts([("", triangles.to_vec())]).ok()).flatten();
        // Boxes are fitted in any units, so no length in metres may cut a ray short.
        let world = World { units: (1.0 / area.sqrt()).try_into().unwrap_or_default(), ..World::default() };
        Self { volume: if mesh.is_some() { volume } else { 0.0 }, collider: mesh.map(Collider::new), world }
    }

    /// A point on the surface may go either way.
    pub fn contains(&self, point: DVec3) -> bool {
        self.collider.as_ref().is_some_and(|collider| {
            let crossings = Solids::of_one_part(collider, &self.world, 0.0).crossings_toward(point, WAY_OUT);
            depths(&crossings).last().is_some_and(|depth| depth < 0)
        })
    }
}

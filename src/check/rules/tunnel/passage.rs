//! How thick a wall is at a point, and whether the agent could go through it there.

use glam::DVec3;

use crate::arrays::Mapped;
use crate::query::Shape;
use crate::query::inside::{Solids, depths};

/// The far face of a wall is within 45° of parallel to the near one. Beyond that it is a corner.
const PARALLEL: f64 = 0.7;
/// Faces within about 35° of each other are one wall, curved or leaning.
const SAME_FACE: f64 = 0.8;
/// The agent's room is tested with a body this much slimmer, so that it may touch the wall.
const SLIMMER: f64 = 0.9;

/// A place where a wall is thin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// On the near face.
    pub point: DVec3,
    pub triangle: u32,
    /// The level direction that the near face looks in.
    pub outward: DVec3,
    /// Measured level, as the agent moves.
    pub thickness: f64,
}

impl Spot {
    pub fn middle(&self) -> DVec3 {
        self.point - self.outward * self.thickness / 2.0
    }
}

pub(super) struct Prober<'a> {
    pub solids: Solids<'a>,
    /// A wall is thin when it is thinner than this.
    pub limit: f64,
}

impl Prober<'_> {
    /// The wall behind a point of a triangle, if it is thin there.
    pub fn thin_spot(&self, point: DVec3, triangle: u32) -> Option<Spot> {
        let Solids { collider, world, slack, .. } = self.solids;
        let outward = collider.mesh().local_triangle(triangle).normal().reject_from(world.up.vector()).normalize();
        // Looking past the limit tells a thick wall with no top or ends from two walls of one face each.
        let reach = self.limit.min(collider.mesh().bounds().diagonal()) + world.agent.height;
        let crossings = self.solids.crossings(point - outward * slack, point - outward * reach);
        let thickness = match crossings.iter().zip(depths(&crossings)).find(|&(_, depth)| depth < 0) {
            Some((exit, _)) if exit.normal.dot(outward) >= PARALLEL => exit.point.distance(point),
            None if !self.solids.contains(point - outward * world.agent.radius) => 0.0,
            _ => return None,
        };
        (thickness < self.limit).then_some(Spot { point, triangle, outward, thickness })
    }

    /// The agent's centre as it touches the wall, if the wall bars its way there and it has room on both sides.
    pub fn start(&self, spot: &Spot) -> Option<DVec3> {
        let Solids { collider, world, .. } = self.solids;
        let (agent, up) = (world.agent, world.up.vector());
        let normal = collider.mesh().local_triangle(spot.triangle).normal();
        let lean = normal.dot(up) / normal.dot(spot.outward);
        let before = spot.point + spot.outward * (agent.radius + lean.abs() * agent.height);

        let depth = collider.mesh().bounds().including(before).diagonal();
        let rise = match collider.ray(before, before - up * depth) {
            Some(ground) => {
                let above_ground = (before - ground.point).dot(up);
                let bars_the_way = (agent.step..=agent.height).contains(&above_ground);
                (bars_the_way && world.is_walkable(ground.normal)).then_some(agent.height / 2.0 - above_ground)?
            }
            None => 0.0,
        };
        let on_face = spot.point + (up - spot.outward * lean) * rise;
        let clearance =
            agent.radius / normal.dot(spot.outward) + lean.abs() * (agent.height / 2.0 - agent.radius).max(0.0);
        let [near, far] = [clearance, -spot.thickness - clearance].mapped(|offset| on_face + spot.outward * offset);
        (self.is_broad(spot) && self.has_room(near) && self.has_room(far)).then_some(near)
    }

    /// Whether the wall is as wide as the agent, which slides round a post.
    fn is_broad(&self, spot: &Spot) -> bool {
        let Solids { collider, world, .. } = self.solids;
        let (sideways, depth) = (spot.outward.cross(world.up.vector()), spot.outward * world.agent.radius / 2.0);
        let meets_wall = |radii: f64| {
            let point = spot.point + sideways * radii * world.agent.radius;
            collider.ray(point + depth, point - depth).is_some_and(|hit| hit.normal.dot(spot.outward) > SAME_FACE)
        };
        [1.0, 0.6, 1.4].into_iter().any(|radii| meets_wall(radii) && meets_wall(radii - 2.0))
    }

    /// Whether the agent's body is clear, from what it steps over to its head.
    fn has_room(&self, center: DVec3) -> bool {
        let Solids { collider, world, .. } = self.solids;
        let height = world.agent.height - world.agent.step;
        let center = center + world.up.vector() * world.agent.step / 2.0;
        let body = Shape::capsule(SLIMMER * world.agent.radius.min(height / 2.0), height, world.up);
        body.is_ok_and(|body| collider.contact(center, body).triangles.is_empty()) && !self.solids.contains(center)
    }
}

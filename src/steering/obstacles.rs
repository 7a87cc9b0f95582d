//! What is in the agent's way, asked of the mesh itself.

use glam::{DVec2, DVec3};

use crate::arrays::Mapped;
use crate::ground::slice::{Slice, slab};
use crate::ground::standing::is_floor;
use crate::query::Collider;
use crate::{Mesh, NameFilter, NormalSource, World};

/// In radii: how far in front of a face its step is looked for. It clears the nosing of a stair.
const TOE: f64 = 0.1;

/// In radii: what rounding may add to a height or take from a distance.
pub(super) const SLACK: f64 = 1e-3;

/// For each triangle, whether its part is named. Empty when no names are given.
pub(super) fn named_triangles(mesh: &Mesh, names: &NameFilter) -> Vec<bool> {
    let mut named = vec![false; if names.is_empty() { 0 } else { mesh.triangle_count() }];
    for part in mesh.parts().iter().filter(|part| names.matches(&part.name)) {
        part.triangle_indices().for_each(|triangle| named[triangle as usize] = true);
    }
    named
}

/// The nearest piece of an obstacle's outline, on the ground and about the agent's feet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub point: DVec2,
    pub edge: [DVec2; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Obstacles<'a> {
    pub collider: &'a Collider,
    pub world: &'a World,
    pub named: &'a [bool],
}

impl Obstacles<'_> {
    /// The nearest side within `range` of what repels: the named parts, or with no names, whatever blocks.
    pub fn repelling(&self, feet: DVec3, range: f64) -> Option<Side> {
        self.nearest(feet, range, self.named.is_empty())
    }

    /// The distance to the nearest side within `range` of anything that is named or that blocks.
    pub fn distance(&self, feet: DVec3, range: f64) -> Option<f64> {
        self.nearest(feet, range, true).map(|side| side.point.length())
    }

    fn nearest(&self, feet: DVec3, range: f64, unnamed_too: bool) -> Option<Side> {
        let World { up, agent, .. } = *self.world;
        let body = [agent.step + SLACK * agent.radius, agent.height];
        // A named part is an obstacle even when it lies flat on the ground.
        let whole = if self.named.is_empty() { body } else { [-body[0], agent.height] };
        let is_named = |triangle: u32| self.named.get(triangle as usize) == Some(&true);

        let slice = |triangle| {
            Slice::new(self.collider.mesh().triangle(triangle), up, feet, if is_named(triangle) { whole } else { body })
        };
        let mut candidates: Vec<(Side, u32)> = Vec::new();
        self.collider.for_each_overlapping(&slab(up, feet, range, whole), |triangle| {
            if (unnamed_too || is_named(triangle))
                && let Some(slice) = slice(triangle)
            {
                let (point, edge) = slice.nearest();
                let point = if is_named(triangle) && slice.covers_origin() { DVec2::ZERO } else { point.truncate() };
                candidates.extend((point.length() <= range).then_some((Side { point, edge }, triangle)));
            }
        });
        candidates.sort_unstable_by_key(|&(side, triangle)| (side.point.length_squared().to_bits(), triangle));
        let counts =
            |triangle| is_named(triangle) || slice(triangle).is_some_and(|slice| self.blocks(feet, &slice, triangle));
        candidates.into_iter().find(|&(_, triangle)| counts(triangle)).map(|(side, _)| side)
    }

    /// Whether a face at the height of the body is more than the hill or the stairs ahead.
    fn blocks(&self, feet: DVec3, slice: &Slice, triangle: u32) -> bool {
        let Self { collider, world, .. } = *self;
        let World { up, agent, .. } = *world;
        let slack = SLACK * agent.radius;
        let is_flat = is_floor(collider, world, triangle);
        let (point, _) = if is_flat { slice.nearest() } else { slice.top(slack).nearest() };

        // From just past the rim of a hill, there is no floor in front of the hill itself.
        let normal = collider.mesh().normal(triangle, NormalSource::Winding);
        let face = feet + up.compose(point.truncate(), point.z);
        if is_flat && (normal.dot(face - feet) / up.height(normal)).abs() <= agent.step / 2.0 {
            return false;
        }
        let toe = point.truncate().move_towards(DVec2::ZERO, TOE * agent.radius);
        let [over, under] =
            [slack, -agent.step - 2.0 * slack].mapped(|height| feet + up.compose(toe, point.z + height));
        if collider.ray_where(over, under, |triangle| is_floor(collider, world, triangle)).is_some() {
            return false;
        }
        // A table top or a low ceiling is in sight from knee height. The far side of a hill is not.
        let knee = feet + up.vector() * (agent.step + slack);
        !is_flat || collider.ray(knee, face.move_towards(knee, TOE * agent.radius / 2.0)).is_none()
    }
}

/// The least distance to an obstacle along a walk. It asks the mesh only when that may have changed.
pub(super) struct Gauge<'a> {
    obstacles: Obstacles<'a>,
    horizon: f64,
    least: Option<f64>,
    /// Where the mesh was last asked, and how far from there nothing can be nearer than the least.
    asked: Option<(DVec3, f64)>,
}

impl<'a> Gauge<'a> {
    /// Obstacles further than `horizon` from the agent's middle are not measured.
    pub fn new(obstacles: Obstacles<'a>, horizon: f64) -> Self {
        Self { obstacles, horizon, least: None, asked: None }
    }

    /// Whether the agent at about this point could be nearer an obstacle than it has been.
    pub fn is_due(&self, near_feet: DVec3) -> bool {
        let World { up, agent, .. } = *self.obstacles.world;
        // On a slope, things pass into the height of the body without coming nearer.
        self.asked.is_none_or(|(at, free)| {
            at.distance(near_feet) >= free || up.height(near_feet - at).abs() > agent.radius / 2.0
        })
    }

    pub fn measure(&mut self, near_feet: DVec3, feet: DVec3) {
        let least = self.least.unwrap_or(self.horizon);
        let range = least + (2.0 * self.obstacles.world.agent.radius).max(least / 4.0);
        let distance = self.obstacles.distance(feet, range).unwrap_or(range);
        if distance < least {
            self.least = Some(distance);
        }
        self.asked = Some((near_feet, distance - least));
    }

    /// The least room between the agent's side and an obstacle so far.
    pub fn clearance(&self) -> Option<f64> {
        self.least.map(|least| least - self.obstacles.world.agent.radius)
    }

    pub fn has_collided(&self) -> bool {
        self.clearance().is_some_and(|clearance| clearance < -SLACK * self.obstacles.world.agent.radius)
    }
}

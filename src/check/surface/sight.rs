//! What lies round a place. A fault that no player can come upon is no finding.

use glam::DVec3;

use super::Surface;
use crate::query::RayHit;

/// How far off a surface, in metres, the space beside it is tested.
const BESIDE: f64 = 0.000_5;

impl Surface<'_> {
    /// The face that one of the crossings of [`Self::solids`] is on.
    pub fn crossed(&self, hit: &RayHit) -> u32 {
        self.face_of[hit.triangle as usize]
    }

    pub fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.collider.ray_where(from, to, |triangle| self.face_of(triangle).is_some()).is_none()
    }

    /// The point just off another, on the side of the unit vector `side`.
    pub fn beside(&self, point: DVec3, side: DVec3) -> DVec3 {
        point + side * self.touch([point]).max(self.metres(BESIDE))
    }

    /// Whether the agent gets to a point of a face, on the side of the unit vector `side`.
    pub fn is_met(&self, point: DVec3, side: DVec3) -> bool {
        // Far enough out that the agent cannot touch it from the other side.
        let outside = point + side * self.world.agent.radius / 2.0;
        self.reach.is_some_and(|reach| {
            self.is_clear(self.beside(point, side), outside) && reach.touches(self.collider, outside)
        })
    }

    /// Whether the space just off a point is inside a solid.
    pub fn is_buried(&self, point: DVec3, side: DVec3) -> bool {
        self.solids.buries(self.beside(point, side), side)
    }
}

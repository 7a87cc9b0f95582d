//! The settings that turn an obstacle's distance into a force.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::SteerError;
use crate::World;

/// What the distance in "force = strength / distance" is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Falloff {
    /// The obstacle's nearest side, which suits long walls
    #[default]
    Surface,
    /// The obstacle's centre
    Center,
}

/// A round obstacle that is not in the mesh. It reaches through every height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoGoZone {
    /// Its middle.
    pub center: DVec3,
    /// Its radius on the ground.
    pub radius: f64,
}

/// How hard and how far obstacles repel. Lengths are in the file's units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// Where distance is measured from.
    pub falloff: Falloff,
    /// The distance from an obstacle at which its force is 1, as strong as the wish to go on.
    pub strength: f64,
    /// The distance from an obstacle's outline beyond which it has no force.
    pub reach: f64,
    /// How far the agent walks in a second.
    pub speed: f64,
    /// Whether a force counts only as far as the agent heads against it.
    pub heading_weight: bool,
    /// Obstacles besides those in the mesh.
    pub zones: Vec<NoGoZone>,
}

/// The obstacle that is nearest a point, on the ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nearest {
    /// To its outline; zero inside it.
    pub distance: f64,
    /// Of unit length, but shorter between two obstacles, where their directions cancel.
    pub away: DVec2,
    pub from_center: DVec2,
    /// From its centre to the furthest point of its outline.
    pub size: f64,
}

impl Tuning {
    /// A strength of the agent's width, a reach of 2 m, a speed of 1.4 m/s and the heading weight on.
    pub fn new(world: &World) -> Self {
        Self {
            falloff: Falloff::default(),
            // The two sides of a gap then hold the agent back exactly when the gap is narrower than it is.
            strength: 2.0 * world.agent.radius,
            reach: world.units.metres(2.0),
            speed: world.units.metres(1.4),
            heading_weight: true,
            zones: Vec::new(),
        }
    }

    /// Names the first setting that makes no sense.
    pub(crate) fn validate(&self) -> Result<(), SteerError> {
        let settings = [("strength", self.strength), ("reach", self.reach)];
        let radii = self.zones.iter().map(|zone| ("radius of a no-go zone", zone.radius));
        if let Some((name, value)) = settings.into_iter().chain(radii).find(|(_, v)| !(0.0..=1e30).contains(v)) {
            return Err(SteerError::Invalid(format!("the {name} must be from 0 to 1e30, not {value}")));
        }
        if !(self.speed.is_normal() && self.speed > 0.0) {
            return Err(SteerError::Invalid(format!("the speed must be above zero, not {}", self.speed)));
        }
        self.zones.iter().try_for_each(|zone| super::require_finite("centre of a no-go zone", zone.center))
    }

    /// The force of an obstacle. Distances count as no less than `closest`, which keeps it finite.
    #[inline]
    pub(super) fn force(&self, nearest: Nearest, closest: f64) -> DVec2 {
        if nearest.distance > self.reach {
            return DVec2::ZERO;
        }
        match self.falloff {
            Falloff::Surface => nearest.away * self.strength / nearest.distance.max(closest),
            Falloff::Center => {
                // The centre of a room's walls lies in the room, and away from it is into the wall.
                let outward = nearest.from_center.try_normalize().filter(|outward| outward.dot(nearest.away) >= 0.0);
                // Scaled by its size, the force is at least 1 within `strength` of any part of it.
                let strength = if self.strength > 0.0 { self.strength + nearest.size } else { 0.0 };
                outward.unwrap_or(nearest.away) * strength / nearest.from_center.length().max(closest)
            }
        }
    }

    /// How much of a force counts for an agent with this heading, from 0 to 1.
    pub(super) fn weight(&self, force: DVec2, heading: DVec2) -> f64 {
        if self.heading_weight { opposition(force, heading) } else { 1.0 }
    }
}

/// 1 for heading straight against a force, falling to 0 for heading across it or with it.
pub(super) fn opposition(force: DVec2, heading: DVec2) -> f64 {
    (-force.normalize_or_zero().dot(heading.normalize_or_zero())).max(0.0)
}

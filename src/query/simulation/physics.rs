//! The rules that a thrown probe follows.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::query::QueryError;
use crate::query::error::check_point;
use crate::{NormalSource, World};

/// How the simulation looks for collisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CollisionTest {
    /// At the end of each tick, against the triangles that face the probe
    Facing,
    /// At the end of each tick, against both sides of every triangle
    BothSides,
    /// Along the whole move of each tick
    #[default]
    Swept,
}

/// Lengths are in the file's units and times in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Physics {
    /// The acceleration, which may be zero.
    pub gravity: DVec3,
    /// The share of its speed into a surface that the probe keeps, from 0 to 1.
    pub bounce: f64,
    /// Coulomb's coefficient: the probe rests on slopes whose tangent is lower.
    pub friction: f64,
    pub tick_rate: f64,
    pub test: CollisionTest,
    /// For [`CollisionTest::Facing`].
    pub normals: NormalSource,
}

impl Physics {
    /// Earth's gravity and a lively ball, at 60 ticks a second.
    pub fn new(world: &World) -> Self {
        Self {
            gravity: world.up.vector() * -world.units.metres(9.81),
            bounce: 0.5,
            friction: 0.4,
            tick_rate: 60.0,
            test: CollisionTest::default(),
            normals: NormalSource::default(),
        }
    }

    pub fn validate(&self) -> Result<(), QueryError> {
        check_point("gravity", self.gravity)?;
        let rules = [
            ("bounce", self.bounce, 0.0..=1.0, "a number from 0 to 1"),
            ("friction", self.friction, 0.0..=100.0, "a number from 0 to 100"),
            ("tick rate", self.tick_rate, 0.1..=100_000.0, "a number from 0.1 to 100000"),
        ];
        match rules.into_iter().find(|(_, value, range, _)| !range.contains(value)) {
            Some((name, value, _, wanted)) => Err(QueryError::BadNumber { name, wanted, value }),
            None => Ok(()),
        }
    }

    /// The speed that gravity adds in one tick.
    pub(super) fn tick_gain(&self) -> DVec3 {
        self.gravity / self.tick_rate
    }

    /// Whether an impact is hard enough to bounce. One that gravity would undo within two ticks is
    /// not, or the probe would tremble for ever.
    pub(super) fn rebounds(&self, velocity: DVec3, normal: DVec3) -> bool {
        -velocity.dot(normal) * self.bounce > 2.0 * self.tick_gain().length()
    }

    /// What friction leaves of a velocity along a surface that pushed back by `impulse`.
    pub(super) fn after_friction(&self, along: DVec3, impulse: f64) -> DVec3 {
        along.normalize_or_zero() * (along.length() - self.friction * impulse).max(0.0)
    }
}

//! What to check, and why a check could not be made.

use std::sync::Arc;

use glam::DVec3;

use super::{ReachError, Rule};
use crate::boxes::BoxOptions;
use crate::{Cancelled, Mesh, NameFilter, World};

/// What [`check`](super::check) looks for. Lengths and speeds are in the file's units.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The up axis, the units and the agent.
    pub world: World,
    /// The rules to report. Empty means all that the other options allow.
    pub rules: Vec<Rule>,
    /// The rules not to report.
    pub skip: Vec<Rule>,
    /// What is seen, when the mesh that is checked is its collision.
    pub visual: Option<Arc<Mesh>>,
    /// The parts that collide and are not seen, besides those named in the Unreal or Godot way.
    pub collision: NameFilter,
    /// Takes these parts' boxes as their collision, for `invisible-wall` and `walk-through` only.
    pub boxes: Option<BoxOptions>,
    /// How far collision and what is seen may be apart; 0.1 m if not given.
    pub tolerance: Option<f64>,
    /// The agent's top speed for each second, which turns on `tunnel`.
    pub speed: Option<f64>,
    /// Collision tests in a second; 60 by default.
    pub tick_rate: f64,
    /// Where the agent starts, which turns on `leak` and says which findings can be reached.
    pub spawn: Option<DVec3>,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            world: World::default(),
            rules: Vec::new(),
            skip: Vec::new(),
            visual: None,
            collision: NameFilter::default(),
            boxes: None,
            tolerance: None,
            speed: None,
            tick_rate: 60.0,
            spawn: None,
        }
    }
}

/// Why a check could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// An option has a value that makes no sense, or does not suit this mesh.
    #[error("{0}")]
    BadOption(String),
    /// The agent cannot start at the spawn, or reaches too much ground.
    #[error(transparent)]
    Reach(ReachError),
    /// The check was stopped.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<ReachError> for CheckError {
    fn from(error: ReachError) -> Self {
        if error == ReachError::Cancelled(Cancelled) { Cancelled.into() } else { Self::Reach(error) }
    }
}

impl CheckOptions {
    pub(super) fn wants(&self, rule: Rule) -> bool {
        (self.rules.is_empty() || self.rules.contains(&rule)) && !self.skip.contains(&rule)
    }

    pub(super) fn validate(&self) -> Result<(), CheckError> {
        self.world.validate().map_err(CheckError::BadOption)?;
        for (name, value) in [("tolerance", self.tolerance), ("speed", self.speed), ("tick rate", Some(self.tick_rate))]
        {
            if let Some(value) = value.filter(|value| !(value.is_finite() && *value > 0.0)) {
                return Err(CheckError::BadOption(format!("the {name} must be a number above zero, not {value}")));
            }
        }
        match self.spawn {
            Some(spawn) if !spawn.is_finite() => Err(CheckError::BadOption("the spawn must be a finite point".into())),
            _ => Ok(()),
        }
    }
}

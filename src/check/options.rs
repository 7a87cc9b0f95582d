//! What to check, and why a check could not be made.

use std::sync::Arc;

use glam::DVec3;

use super::play::Course;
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
    /// The agent's top speed for each second, which turns on `tunnel`. An agent that jumps then leaps gaps too.
    pub speed: Option<f64>,
    /// Collision tests in a second; 60 by default.
    pub tick_rate: f64,
    /// Where the agent starts, which turns on `leak` and `stuck` and says which findings can be reached.
    pub spawn: Option<DVec3>,
    /// Other places where it starts.
    pub more_spawns: Vec<DVec3>,
    /// The points that it must be able to get to, for `unreachable`.
    pub goals: Vec<DVec3>,
    /// For each second squared; 9.81 m if not given.
    pub gravity: Option<f64>,
    /// Falling below this height is part of the game, and no leak.
    pub kill_height: Option<f64>,
    /// So is touching these parts or triggers, which do not collide.
    pub kill: NameFilter,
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
            more_spawns: Vec::new(),
            goals: Vec::new(),
            gravity: None,
            kill_height: None,
            kill: NameFilter::default(),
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
    pub(crate) fn all_spawns(&self) -> Vec<DVec3> {
        self.spawn.iter().chain(&self.more_spawns).copied().collect()
    }

    /// What there is to play, if there is a spawn.
    pub(crate) fn course(&self) -> Option<Course> {
        let Self { world, speed, kill_height, .. } = *self;
        let gravity = self.gravity.unwrap_or(world.earth_gravity());
        let (spawns, goals) = (self.all_spawns(), self.goals.clone());
        let course = Course { world, spawns, goals, speed, gravity, kill_height, endless: Vec::new() };
        Some(course).filter(|course| !course.spawns.is_empty())
    }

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
        let spawns = self.all_spawns();
        let needs = [
            (spawns.iter().all(|spawn| spawn.is_finite()), "the spawn must be a finite point"),
            (self.goals.iter().all(|goal| goal.is_finite()), "a goal must be a finite point"),
            (self.goals.is_empty() || !spawns.is_empty(), "a goal needs a spawn to be reached from"),
            (self.kill_height.is_none_or(f64::is_finite), "the kill height must be finite"),
        ];
        needs.iter().find(|(holds, _)| !holds).map_or(Ok(()), |&(_, need)| Err(CheckError::BadOption(need.into())))
    }
}

//! What a report keeps of an exploration.

use std::fmt;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::check::Defect;

/// How much ground there is, in the file's units squared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReachArea {
    /// The ground that the agent gets to.
    pub area: f64,
    /// All the ground that it could stand on.
    pub walkable: f64,
}

/// Whether a spawn leads to a goal.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Goal {
    /// The point that was given.
    pub position: DVec3,
    /// Whether the agent gets there.
    pub reached: bool,
    /// If so, its feet from a spawn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<DVec3>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Played {
    pub reach: ReachArea,
    pub goals: Vec<Goal>,
}

/// What a baseline keeps of the ground that was in reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReachRecord {
    area: f64,
}

impl Played {
    pub fn record(&self) -> ReachRecord {
        ReachRecord { area: self.reach.area }
    }

    pub fn lost_since(&self, _: &ReachRecord) -> Option<Defect> {
        None
    }
}

impl fmt::Display for Played {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

//! Walking to one goal from all over the map, to see where the map fails.

use glam::DVec3;

use super::obstacles::Gauge;
use super::{InfluenceMap, Outcome, SteerError, Tuning};
use crate::Progress;
use crate::ground::standing;
use crate::mesh::bulk;
use crate::query::Collider;

/// The starts are at least a radius apart, and further apart when there would be more than this many.
const MOST_STARTS: f64 = 6000.0;

/// One walk of a [`TrapMap`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// Where it began, on the floor.
    pub start: DVec3,
    /// How it ended.
    pub outcome: Outcome,
    /// Where it ended.
    pub end: DVec3,
}

/// Walks to one goal from a square grid of starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrapMap {
    /// The distance between neighbouring starts.
    pub spacing: f64,
    /// A walk from each start at which the agent has room to stand.
    pub trials: Vec<Trial>,
}

impl InfluenceMap {
    /// Walks to `to` from all over the map, in parallel. `collider` must be the one that was mapped.
    pub fn traps(
        &self,
        collider: &Collider,
        to: DVec3,
        tuning: &Tuning,
        progress: &Progress,
    ) -> Result<TrapMap, SteerError> {
        let goal = self.goal(collider, to, tuning)?;
        let ground = self.storey.columns(1).count();
        let stride = (ground as f64 / MOST_STARTS).sqrt().ceil().max(2.0) as usize;
        let columns: Vec<_> = self.storey.columns(stride).collect();
        progress.begin("Finding traps", columns.len())?;
        let trials: Vec<Option<Trial>> = bulk::try_map(columns, |column| {
            progress.advance(1).map(|()| self.trial(collider, self.storey.point(column), goal, tuning))
        })?;
        Ok(TrapMap { spacing: self.spacing() * stride as f64, trials: trials.into_iter().flatten().collect() })
    }

    pub(super) fn trial(&self, collider: &Collider, near_start: DVec3, goal: DVec3, tuning: &Tuning) -> Option<Trial> {
        let obstacles = self.obstacles(collider);
        let start =
            standing::floor_under(collider, &self.world, near_start).filter(|&floor| obstacles.has_room(floor))?;
        let mut gauge = Gauge::new(obstacles, self.world.agent.radius);
        let mut end = start;
        let outcome = self.run(collider, [start, goal], tuning, &mut gauge, |at, _| end = at);
        Some(Trial { start, outcome, end })
    }
}

//! Where the agent can get to, and where it falls out of the level. [`explore`] finds both.

mod leak;
mod opening;
mod path;
mod played;
mod shore;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use glam::{DVec3, IVec2};
use rayon::prelude::*;

use crate::check::Defect;
pub use crate::ground::barrier::BlockedBy;
use crate::ground::flood::Flood;
use crate::ground::standing::{self, Misplaced, Obstruction};
use crate::ground::{Ground, Lattice, Survey};
use crate::query::Collider;
use crate::{Cancelled, Progress, World, text};
pub use played::{Goal, ReachArea};
pub(crate) use played::{Played, ReachRecord};

/// Who plays the level, from where and to where.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Course {
    pub world: World,
    /// At least one.
    pub spawns: Vec<DVec3>,
    pub goals: Vec<DVec3>,
    pub speed: Option<f64>,
    pub gravity: f64,
    pub kill_height: Option<f64>,
}

/// The lattice's spacing in radii. Each is tried when the ground is too large for the one before.
/// The first is the widest at which the default agent is sure to find a round hole of 0.95 m.
const SPACINGS: [f64; 3] = [0.24, 0.48, 0.96];

/// With the flood's own records, this many spans take about 1.3 GB. A level of one storey has two on each column.
const MOST_SPANS: usize = 50_000_000;

/// Why the ground that the agent reaches could not be found.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReachError {
    /// One of the agent's measures, or the spawn, makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The agent cannot stand at the spawn.
    #[error("the spawn {0}")]
    Spawn(Misplaced),
    /// There is too much ground for the agent's size.
    #[error(
        "the agent reaches too much ground to explore, about 4,500 of its radii each way; \
         check --units and --agent-radius, or check the level in pieces"
    )]
    TooLarge,
    /// The caller stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Everywhere that the agent can get to from a spawn.
pub(crate) struct Reach {
    /// The `leak` rule's findings.
    pub leaks: Vec<Defect>,
    /// Set when the level was too large for the finest lattice.
    pub warning: Option<String>,
    flood: Flood,
}

/// Points of the reachable ground, each at the middle of a square.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReachCells {
    pub spacing: f64,
    pub points: Vec<DVec3>,
}

/// Walks, steps, jumps and drops everywhere that the agent can from `spawn`.
pub(crate) fn explore(
    collider: &Collider,
    world: &World,
    spawn: DVec3,
    progress: &Progress,
) -> Result<Reach, ReachError> {
    explore_within(MOST_SPANS, collider, world, spawn, progress)
}

fn explore_within(
    most_spans: usize,
    collider: &Collider,
    world: &World,
    spawn: DVec3,
    progress: &Progress,
) -> Result<Reach, ReachError> {
    world.validate_walker().map_err(ReachError::Invalid)?;
    if !spawn.is_finite() {
        return Err(ReachError::Invalid(format!("the spawn must be finite, not {}", text::vector(spawn))));
    }
    let misplaced = |obstruction| ReachError::Spawn(Misplaced::new(collider, world, spawn, obstruction));
    let floor = standing::land(collider, world, spawn).map_err(misplaced)?;
    let survey = Survey { collider, barred: &[], progress };
    for radii in SPACINGS {
        let mut ground = Ground::new(Lattice::new(world, radii * world.agent.radius, floor));
        progress.begin("Exploring", ground.steps_to_cover(collider))?;
        let start = ground.place_at(floor, survey)?.ok_or_else(|| misplaced(Obstruction::NoRoom))?;
        if let Some(mut flood) = Flood::spread(ground, start, most_spans, survey)? {
            let warning = (radii > SPACINGS[0]).then(|| {
                let width = world.units.describe(flood.ground.lattice.narrowest_sure_hole());
                format!("the level is very large for its agent, so a leak narrower than {width} may be missed")
            });
            return Ok(Reach { leaks: leak::find(&mut flood, floor, survey)?, warning, flood });
        }
    }
    Err(ReachError::TooLarge)
}

impl Reach {
    pub fn explore(
        collider: &Collider,
        _kill_volumes: Option<&Collider>,
        course: &Course,
        progress: &Progress,
    ) -> Result<Self, ReachError> {
        explore(collider, &course.world, course.spawns[0], progress)
    }

    pub fn defects(&self) -> &[Defect] {
        &self.leaks
    }

    pub fn played(&self) -> Arc<Played> {
        Arc::default()
    }

    pub fn is_complete(&self) -> bool {
        true
    }

    /// Whether the agent can stand on a point, or get close enough to touch it with nothing in between.
    pub fn touches(&self, collider: &Collider, point: DVec3) -> bool {
        let lattice = self.flood.ground.lattice;
        let World { up, agent, .. } = lattice.world;
        // Far enough to take in the corner of a room, which a round body never quite fills.
        let range = 1.5 * (agent.radius + lattice.spacing);
        let mut places = lattice.columns_near(point, range).flat_map(|column| self.flood.reached(column));
        places.any(|place| {
            let feet = self.flood.ground.feet(place);
            let leap = agent.jump.min(f64::from(place.span.ceiling - place.span.floor));
            let height = up.height(point - feet);
            let eye = feet + up.vector() * height.min(agent.height + leap - agent.radius).max(agent.radius);
            // The point may lie a little inside what it marks.
            let short_of_point = point.move_towards(eye, agent.radius / 4.0);
            (-agent.radius..=agent.height + leap + lattice.spacing).contains(&height)
                && collider.ray(eye, short_of_point).is_none()
        })
    }

    /// The reachable ground, thinned out until a storey has no more than about `most` points.
    pub fn cells(&self, collider: &Collider, most: usize) -> ReachCells {
        let Flood { ground, extent: [first, last], .. } = &self.flood;
        let columns = (*last - *first + 1).as_dvec2().element_product().min(ground.span_count() as f64 / 2.0);
        let stride = (columns / most.max(1) as f64).sqrt().ceil().max(1.0) as usize;
        let rows: Vec<i32> = (first.y..=last.y).step_by(stride).collect();
        let points = rows.into_par_iter().flat_map_iter(|y| {
            ((first.x..=last.x).step_by(stride))
                .flat_map(move |x| self.flood.reached(IVec2::new(x, y)))
                .filter(|place| place.span.is_firm())
                .filter_map(|place| standing::floor_under(collider, &ground.lattice.world, ground.feet(place)))
        });
        ReachCells { spacing: ground.lattice.spacing * stride as f64, points: points.collect() }
    }
}

impl fmt::Debug for Reach {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Reach").field("leaks", &self.leaks).field("warning", &self.warning).finish_non_exhaustive()
    }
}

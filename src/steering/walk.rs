//! Walking the agent to a goal, and saying how it went.

use std::fmt;

use glam::DVec3;
use serde::Serialize;

use super::obstacles::Gauge;
use super::walker::{Pull, Walker};
use super::{InfluenceMap, SteerError, Tuning, require_finite};
use crate::arrays::Mapped;
use crate::ground::standing;
use crate::query::Collider;
use crate::{World, text};

/// In radii: the length of a step. It is the same at any speed, and so is the path.
const STRIDE: f64 = 1.0 / 16.0;

/// In radii: how far the agent may walk without getting half a radius nearer its goal.
const PATIENCE: f64 = 60.0;

/// In radii: how far it may walk without getting half a radius from where it was.
const DITHER: f64 = 5.0;

/// In radii: obstacles further than this are not measured.
const HORIZON: f64 = 26.0;

/// How a walk ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// At the goal.
    Arrived,
    /// In a trap, at the edge of the ground, or over or under the goal on another storey.
    Stuck,
    /// Touching an obstacle.
    Collided,
}

/// The agent at one tick. The vectors are level, and `wanted` is of unit length until the goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Its point on the floor.
    pub feet: DVec3,
    /// The unit vector that it faces along: the result, smoothed over a few ticks.
    pub heading: DVec3,
    /// Straight for the goal.
    pub wanted: DVec3,
    /// The map's force, after the heading weight.
    pub repulsion: DVec3,
    /// Those two and the push round the obstacle's side. It walks along this.
    pub result: DVec3,
}

/// A whole walk.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Walk {
    /// How it ended.
    pub outcome: Outcome,
    /// The feet, at most half a radius apart.
    pub path: Vec<DVec3>,
    /// The length of the path.
    pub length: f64,
    /// The least room between the agent's side and the mesh's obstacles, if any came within 25 radii.
    pub min_clearance: Option<f64>,
    /// Every tick, from the start to the end.
    #[serde(skip)]
    pub steps: Vec<Step>,
    /// The seconds from one tick to the next.
    #[serde(skip)]
    pub time_step: f64,
}

impl InfluenceMap {
    /// Walks the agent straight for `to`, bent only by the map. `collider` must be the one that was mapped.
    pub fn walk(&self, collider: &Collider, from: DVec3, to: DVec3, tuning: &Tuning) -> Result<Walk, SteerError> {
        let World { up, agent, .. } = self.world;
        let goal = self.goal(collider, to, tuning)?;
        let start = self.obstacles(collider).stand(from)?;
        self.storey.ground_near(start).ok_or(SteerError::OffMap(from))?;

        let mut gauge = Gauge::new(self.obstacles(collider), HORIZON * agent.radius);
        let mut steps: Vec<Step> = Vec::new();
        let outcome = self.run(collider, [start, goal], tuning, &mut gauge, |near_feet, pull| {
            let [wanted, repulsion, result] = [pull.wanted, pull.repulsion, pull.result].mapped(|v| up.compose(v, 0.0));
            let facing = steps.last().map_or(wanted, |step| step.heading);
            let heading = facing.lerp(result.normalize_or(facing), 0.25).normalize_or(DVec3::X);
            steps.push(Step { feet: self.feet(collider, near_feet), heading, wanted, repulsion, result });
        });
        let path = thinned(&steps, agent.radius / 2.0);
        Ok(Walk {
            outcome,
            length: path.windows(2).map(|leg| leg[0].distance(leg[1])).fold(0.0, |sum, leg| sum + leg),
            path,
            min_clearance: gauge.clearance(),
            steps,
            time_step: STRIDE * agent.radius / tuning.speed,
        })
    }

    /// The floor that a goal stands for: the one under it, or else the one that it is sunk into.
    pub(super) fn goal(&self, collider: &Collider, to: DVec3, tuning: &Tuning) -> Result<DVec3, SteerError> {
        require_finite("goal", to)?;
        tuning.validate()?;
        let sky = to + self.world.up.vector() * collider.mesh().bounds().including(to).diagonal();
        Ok(match standing::land(collider, &self.world, to) {
            Ok(floor) => floor,
            Err(_) => collider.ray(to, sky).map_or(to, |hit| hit.point),
        })
    }

    /// Runs a walk between two points of the floor, and shows `visit` each tick's point on the raster's ground.
    pub(super) fn run(
        &self,
        collider: &Collider,
        [start, goal]: [DVec3; 2],
        tuning: &Tuning,
        gauge: &mut Gauge,
        mut visit: impl FnMut(DVec3, Pull),
    ) -> Outcome {
        let World { up, agent, .. } = self.world;
        let stride = STRIDE * agent.radius;
        let mut walker = Walker::new(self, tuning, up.ground(goal));
        let (mut at, mut watch) = (start, Watch::new(start, agent.radius));
        loop {
            let pull = walker.pull(up.ground(at));
            visit(at, pull);
            if gauge.is_due(at) {
                gauge.measure(at, self.feet(collider, at));
            }
            let remaining = up.ground(goal - at).length();
            if gauge.has_collided() {
                return Outcome::Collided;
            } else if remaining == 0.0 {
                return if up.height(goal - at).abs() < agent.height { Outcome::Arrived } else { Outcome::Stuck };
            }
            let next = if remaining <= stride {
                up.ground(goal)
            } else {
                walker.advance(up.ground(at), pull.result.normalize_or_zero() * stride)
            };
            match self.storey.ground_near(up.compose(next, up.height(at))) {
                Some(next) if watch.is_getting_on(at, remaining) => at = next,
                _ => return Outcome::Stuck,
            }
        }
    }

    /// The floor itself under a point of the raster's ground. Over a crack, the point stands.
    fn feet(&self, collider: &Collider, near_feet: DVec3) -> DVec3 {
        let World { up, agent, .. } = self.world;
        standing::floor_under(collider, &self.world, near_feet)
            .filter(|&floor| up.height(near_feet - floor) <= agent.step.max(agent.radius))
            .unwrap_or(near_feet)
    }
}

/// The step budget. Each half radius gained renews it, and the map is finite, so every walk ends.
struct Watch {
    radius: f64,
    nearest: f64,
    since_nearer: f64,
    spot: DVec3,
    since_moved: f64,
}

impl Watch {
    fn new(start: DVec3, radius: f64) -> Self {
        Self { radius, nearest: f64::INFINITY, since_nearer: 0.0, spot: start, since_moved: 0.0 }
    }

    fn is_getting_on(&mut self, at: DVec3, remaining: f64) -> bool {
        self.since_nearer += STRIDE;
        self.since_moved += STRIDE;
        if self.nearest - remaining >= self.radius / 2.0 {
            (self.nearest, self.since_nearer) = (remaining, 0.0);
        }
        if at.distance(self.spot) >= self.radius / 2.0 {
            (self.spot, self.since_moved) = (at, 0.0);
        }
        self.since_nearer < PATIENCE && self.since_moved < DITHER
    }
}

/// The feet with no two neighbours further apart than `most`, even up a stair.
fn thinned(steps: &[Step], most: f64) -> Vec<DVec3> {
    // Short of the limit, so that rounding the points for print cannot pass it.
    let most = 0.9 * most;
    let mut path = vec![steps[0].feet];
    for (index, &Step { feet, .. }) in steps.iter().enumerate() {
        let last = path[path.len() - 1];
        if steps.get(index + 1).is_none_or(|next| next.feet.distance(last) > most) {
            let legs = (last.distance(feet) / most).ceil() as u32;
            path.extend((1..legs).map(|leg| last + (feet - last) * f64::from(leg) / f64::from(legs)));
            path.extend((legs > 0).then_some(feet));
        }
    }
    path
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Arrived => "arrived",
            Self::Stuck => "stuck",
            Self::Collided => "collided",
        })
    }
}

impl fmt::Display for Walk {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let end = self.path.last().map_or_else(String::new, |&end| format!(" at {}", text::vector(end)));
        let clearance = self.min_clearance.map_or_else(|| "no obstacle came near".to_owned(), text::number);
        writeln!(f, "outcome        {}{end}", self.outcome)?;
        writeln!(f, "length         {}", text::number(self.length))?;
        writeln!(f, "min clearance  {clearance}")?;
        write!(f, "path           {}", text::count(self.path.len(), "point"))
    }
}

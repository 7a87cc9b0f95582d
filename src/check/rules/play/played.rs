//! What a report keeps of an exploration, and the `reach-lost` rule, which compares that with a baseline's.

use std::fmt;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Flight, survey};
use crate::arrays::Mapped;
use crate::check::{Defect, Rule, Severity};
use crate::geometry::Aabb;
use crate::ground::Site;
use crate::ground::explored::Explored;
use crate::mesh::bulk;
use crate::{World, text};

/// How many points of the reach a baseline keeps. Each stands for a quarter of one percent.
const RECORDED: usize = 400;

/// The share of them that may be lost.
const BEARABLE: f64 = 0.1;

/// How much ground there is, seen from above, in the file's units squared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReachArea {
    /// The ground that the agent gets to.
    pub area: f64,
    /// All the ground that it could stand on. The part that it does not get to is estimated from a sample.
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
    /// The parts of the path that are leaps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flights: Vec<Flight>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Played {
    pub reach: ReachArea,
    pub goals: Vec<Goal>,
    #[serde(skip)]
    world: World,
    #[serde(skip)]
    points: Vec<DVec3>,
    /// Boxes round the feet in each region, unless the exploration was cut short.
    #[serde(skip)]
    footprint: Option<Vec<Aabb>>,
}

/// What a baseline keeps of the ground that was in reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReachRecord {
    area: f64,
    /// The feet, spread evenly over that area.
    points: Vec<DVec3>,
}

impl Played {
    /// With no goals yet.
    pub(super) fn new(explored: &Explored, site: Site, is_complete: bool) -> Self {
        let (atlas, areas) = (&explored.atlas, survey::areas(explored, site.collider));
        let area = areas.iter().sum::<f64>();
        let regions = &explored.flood.regions;
        let firm_bounds = |nth: usize| atlas.anchor(regions[nth]).span.is_firm().then(|| atlas.bounds(regions[nth]));
        Self {
            reach: ReachArea { area, walkable: area + survey::unreached_area(explored, site) },
            goals: Vec::new(),
            world: atlas.lattice.world,
            points: survey::spread(explored, &areas, site.collider, RECORDED),
            footprint: is_complete.then(|| bulk::gather(regions.len(), firm_bounds)),
        }
    }

    pub fn record(&self) -> ReachRecord {
        // To a few hundredths of the radius, which keeps the file short.
        let scale = 10_f64.powf((10.0 / self.world.agent.radius).log10().ceil());
        let points = self.points.iter().map(|&point| (point * scale).round() / scale + 0.0).collect();
        ReachRecord { area: (self.reach.area * scale).round() / scale, points }
    }

    /// A finding, if too much of the ground that was in reach no longer is.
    pub fn lost_since(&self, before: &ReachRecord) -> Option<Defect> {
        let (World { up, agent, units }, footprint) = (self.world, self.footprint.as_ref()?);
        // Ground that has been raised or lowered a little is the same ground. That behind a new wall is not.
        let leeway = up.compose(glam::DVec2::splat(agent.radius / 2.0), agent.height / 2.0).abs();
        let is_lost = |point: &DVec3| {
            let around = Aabb { min: point - leeway, max: point + leeway };
            !footprint.iter().any(|region| region.overlaps(&around))
        };
        let lost: Vec<DVec3> = bulk::gather(before.points.len(), |nth| Some(before.points[nth]).filter(is_lost));
        let share = lost.len() as f64 / before.points.len().max(1) as f64;
        if share <= BEARABLE {
            return None;
        }
        let message = format!(
            "the agent no longer gets to {} of the {} that it reached in the baseline; \
             reopen the way, or write a new baseline if that is meant",
            self.describe(share * before.area),
            self.describe(before.area)
        );
        let post = up.vector() * units.metres(1.0).min(agent.height);
        Some(Defect {
            position: lost[crate::check::groups::most_central(lost.iter().copied())],
            size: share * before.area,
            message,
            edges: lost.iter().map(|&point| [point, point + post]).collect(),
            facing: up.vector(),
            ..Defect::new(Rule::ReachLost, Severity::Error)
        })
    }

    fn describe(&self, area: f64) -> String {
        match area * self.world.units.to_metres(1.0).powi(2) {
            square_metres @ 100.0.. => format!("{} m²", text::thousands(square_metres.round() as usize)),
            square_metres => format!("{} m²", text::significant(square_metres, 3)),
        }
    }
}

impl fmt::Display for Played {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [area, walkable] = [self.reach.area, self.reach.walkable].mapped(|area| self.describe(area));
        write!(f, "The agent reaches {area} of the {walkable} that it could stand on")?;
        match self.goals.iter().filter(|goal| goal.reached).count() {
            _ if self.goals.is_empty() => write!(f, "."),
            reached => write!(f, ", and {reached} of {}.", text::count(self.goals.len(), "goal")),
        }
    }
}

impl fmt::Debug for Played {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Played").field("reach", &self.reach).field("goals", &self.goals).finish_non_exhaustive()
    }
}

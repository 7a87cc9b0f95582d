//! The rules that play the level: `leak`, `stuck`, `unreachable` and `reach-lost`. [`Reach::explore`] runs them.

mod goal;
mod leak;
mod opening;
mod played;
mod shore;
mod stuck;
mod survey;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashSet;

use crate::arrays::Mapped;
use crate::check::Defect;
use crate::geometry::Triangle;
use crate::ground::arc::Ballistics;
pub use crate::ground::arc::Jump;
use crate::ground::atlas::{Atlas, Region};
pub use crate::ground::barrier::BlockedBy;
use crate::ground::explored::{Explored, Spot};
use crate::ground::flood::Exit;
use crate::ground::homeward::Homeward;
pub use crate::ground::path::Flight;
use crate::ground::standing::{self, Misplaced, Obstruction};
use crate::ground::{FINE_SPACING, Lattice, MOST_SPANS, Site};
use crate::level::Shapes;
use crate::mesh::bulk;
use crate::query::Collider;
use crate::{Cancelled, Mesh, Part, Progress, World, text};
pub use played::{Goal, ReachArea};
pub(crate) use played::{Played, ReachRecord};

/// The lattice's spacing in radii. Each is tried when the level has too much detail for the one before.
const SPACINGS: [f64; 3] = [FINE_SPACING, 2.0 * FINE_SPACING, 4.0 * FINE_SPACING];

/// The border of the reach is drawn column by column up to this many regions, and twice as coarsely for each four
/// times as many.
const FINELY_DRAWN: usize = 12_000;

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
    /// The triangles that stand for planes with no end. Their rims are no way out.
    pub endless: Vec<u32>,
}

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
    /// There is too much ground for the agent's size. A check gives this as a warning, and its other rules report.
    #[error("the agent reaches more walls, edges and steep ground than can be explored")]
    TooLarge,
    /// The caller stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Everywhere that the agent can get to from the spawns.
pub(crate) struct Reach {
    /// Set when the level was too large for the finest lattice.
    pub warning: Option<String>,
    defects: Vec<Defect>,
    played: Arc<Played>,
    explored: Explored,
    trapped: FxHashSet<Region>,
    is_complete: bool,
}

/// Faces that lie on the reachable ground.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ReachFaces {
    pub free: Vec<Triangle>,
    /// Where the agent cannot return from.
    pub trapped: Vec<Triangle>,
}

impl Reach {
    /// Walks, steps, jumps, leaps and drops everywhere that the agent can.
    pub fn explore(
        collider: &Collider,
        kill_volumes: Option<&Collider>,
        course: &Course,
        progress: &Progress,
    ) -> Result<Self, ReachError> {
        let site = Site { collider, kill_volumes, kill_height: course.kill_height, progress };
        // A flood is thousands of short waves. From outside the pool, each would have to wake it and wait to be woken.
        rayon::scope(|_| Self::explore_within(MOST_SPANS, site, course))
    }

    fn explore_within(most_spans: usize, site: Site, course: &Course) -> Result<Self, ReachError> {
        course.validate()?;
        let mut spacings = SPACINGS.into_iter().peekable();
        let mut explored = loop {
            let explored = course.explore(spacings.next().unwrap_or(FINE_SPACING), most_spans, site)?;
            if !explored.atlas.is_full || spacings.peek().is_none() {
                break explored;
            }
        };
        let (lattice, is_complete) = (explored.atlas.lattice, !explored.atlas.is_full);
        let warning = if is_complete {
            (lattice.spacing > SPACINGS[0] * course.world.agent.radius).then(|| {
                let width = course.world.units.describe(lattice.narrowest_sure_hole());
                format!("the level is very large for its agent, so an opening narrower than {width} may be missed")
            })
        } else {
            let advice = "check the units and the agent's radius, or check the level in pieces";
            Some(format!("{}, so only some leaks are listed, and no traps or goals; {advice}", ReachError::TooLarge))
        };

        let stretches = shore::stretches(&mut explored, site)?;
        // Each of these is partly work for one thread, and none needs another.
        let (leaks, (homeward, mut played)) = bulk::both(
            || leak::find(&explored, stretches, site),
            || {
                (
                    is_complete.then(|| Homeward::new(&explored.atlas, &explored.flood)),
                    Played::new(&explored, site, is_complete),
                )
            },
        );
        let (mut defects, mut trapped) = (leaks?, FxHashSet::default());
        if let Some(homeward) = homeward {
            site.progress.begin("Finding goals and traps", 1)?;
            let sought = goal::seek(&mut explored, &course.goals, site)?;
            let traps = explored.traps(homeward, &sought.places, site)?;
            defects.extend(sought.defects);
            defects
                .extend(bulk::gather(traps.len(), |nth| stuck::defect(&explored, site.collider, &traps[nth], course)));
            (played.goals, trapped) = (sought.goals, traps.into_iter().flat_map(|trap| trap.regions).collect());
        }
        Ok(Self { warning, defects, played: Arc::new(played), explored, trapped, is_complete })
    }

    pub fn defects(&self) -> &[Defect] {
        &self.defects
    }

    pub fn played(&self) -> Arc<Played> {
        Arc::clone(&self.played)
    }

    /// Whether all the ground in reach was explored. If not, what the agent did not touch says nothing.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Whether the agent can stand on a point, or get close enough to touch it with nothing in between.
    pub fn touches(&self, collider: &Collider, point: DVec3) -> bool {
        self.explored.touching(collider, point).is_some()
    }

    pub fn faces(&self, collider: &Collider) -> ReachFaces {
        let Explored { atlas, flood, .. } = &self.explored;
        let firm = flood.regions.iter().filter(|&&region| atlas.anchor(region).span.is_firm()).count();
        let finest = (firm.div_ceil(FINELY_DRAWN) as f64).sqrt().ceil().clamp(1.0, 8.0) as u32;
        let [free, trapped] = [false, true].mapped(|is_trapped| {
            let regions = flood.regions.iter().filter(|region| self.trapped.contains(region) == is_trapped);
            let regions: Vec<_> = regions.copied().collect();
            bulk::gather(regions.len(), |nth| atlas.faces(regions[nth], finest.next_power_of_two() as i32, collider))
        });
        ReachFaces { free, trapped }
    }
}

impl Course {
    /// The same, in a level that may have endless planes.
    pub fn in_level(self, shapes: &Shapes) -> Self {
        let is_endless = |part: &&Part| part.triangle_indices().take(1).any(|it| shapes.body_of(it).shape.is_endless());
        let endless = shapes.collision().parts().iter().filter(is_endless).flat_map(Part::triangle_indices).collect();
        Self { endless, ..self }
    }

    fn validate(&self) -> Result<(), ReachError> {
        self.world.validate_walker().map_err(ReachError::Invalid)?;
        let mut points = self.spawns.iter().map(|at| ("spawn", at)).chain(self.goals.iter().map(|at| ("goal", at)));
        if let Some((name, &point)) = points.find(|(_, point)| !point.is_finite()) {
            return Err(ReachError::Invalid(format!("the {name} must be finite, not {}", text::vector(point))));
        }
        let leaps = self.speed.is_some() && self.world.agent.jump > 0.0;
        if leaps && !(self.gravity.is_finite() && self.gravity > 0.0) {
            return Err(ReachError::Invalid(format!("gravity must be above zero for a jump, not {}", self.gravity)));
        }
        Ok(())
    }

    fn explore(&self, spacing: f64, most_spans: usize, site: Site) -> Result<Explored, ReachError> {
        let (collider, world) = (site.collider, &self.world);
        let misplaced = |spawn, obstruction| ReachError::Spawn(Misplaced::new(collider, world, spawn, obstruction));
        let land = |&spawn: &DVec3| standing::land(collider, world, spawn).map_err(|cause| misplaced(spawn, cause));
        let floors: Vec<DVec3> = self.spawns.iter().map(land).collect::<Result<_, _>>()?;
        let (lattice, bounds) =
            (Lattice::new(world, spacing * world.agent.radius, floors[0]), collider.mesh().bounds());
        let mut atlas = Atlas::new(lattice, bounds, most_spans, site);
        site.progress.begin("Exploring", Atlas::steps_in(lattice.rect_over(bounds)))?;
        let mut starts: Vec<Spot> = Vec::new();
        for (&spawn, floor) in self.spawns.iter().zip(floors) {
            let start = atlas.spot_at(floor, site)?.ok_or_else(|| misplaced(spawn, Obstruction::NoRoom))?;
            if atlas.kills(start.place, start.place.span.floor) {
                let cause = "lands under the kill height or in a kill volume";
                return Err(ReachError::Invalid(format!("the spawn {} {cause}", text::vector(spawn))));
            }
            starts.push(start);
        }
        let mut explored = Explored::new(atlas, starts, Ballistics::new(world, self.speed, self.gravity), site)?;
        if !self.endless.is_empty() {
            let underfoot = |exit: &Exit| collider.closest(lattice.contact_in(exit.brink)).triangle;
            explored.flood.exits.retain(|exit| !self.endless.contains(&underfoot(exit)));
        }
        Ok(explored)
    }
}

impl Defect {
    /// With these triangles, their parts and a source line.
    fn touching(self, mesh: &Mesh, mut triangles: Vec<u32>) -> Self {
        triangles.sort_unstable();
        triangles.dedup();
        let mut parts: Vec<String> = triangles.iter().map(|&triangle| part_name(mesh, triangle).to_owned()).collect();
        parts.sort();
        parts.dedup();
        Self { parts, line: triangles.first().and_then(|&triangle| mesh.source_line(triangle)), triangles, ..self }
    }
}

fn part_name(mesh: &Mesh, triangle: u32) -> &str {
    &mesh.parts()[mesh.part_of(triangle)].name
}

/// Up, and back toward where the agent came from.
fn facing(world: &World, position: DVec3, came_from: DVec3) -> DVec3 {
    world.up.compose(world.up.ground(came_from - position).normalize_or(glam::DVec2::X), 1.0).normalize()
}

impl fmt::Debug for Reach {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Reach").field("defects", &self.defects).field("warning", &self.warning).finish_non_exhaustive()
    }
}

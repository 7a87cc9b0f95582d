//! Putting the agent down at a point that a person chose.

use std::fmt;

use glam::{DVec2, DVec3};

use super::{Columns, Ground, Lattice, Place, Survey};
use crate::arrays::Mapped;
use crate::query::Collider;
use crate::query::inside::Solids;
use crate::sorting::Order;
use crate::{Cancelled, NormalSource, Progress, World, text};

/// The search for a place to stand gives up this many radii away.
const SEARCH_RADII: [f64; 3] = [4.0, 16.0, 64.0];

/// Why the agent cannot be put at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstruction {
    InsideSolid,
    OverNothing,
    NoRoom,
}

/// The agent cannot stand where it was put.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct Misplaced {
    /// The point that was given.
    pub at: DVec3,
    /// The nearest point on which it can stand, if there is one close by.
    pub nearest: Option<DVec3>,
    pub(crate) obstruction: Obstruction,
}

impl Misplaced {
    pub(crate) fn new(collider: &Collider, world: &World, at: DVec3, obstruction: Obstruction) -> Self {
        Self { at, nearest: nearest_place(collider, world, at, |_| true), obstruction }
    }
}

impl fmt::Display for Misplaced {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cause = match self.obstruction {
            Obstruction::InsideSolid => "is inside a solid obstacle",
            Obstruction::OverNothing => "is off the ground, with nothing under it",
            Obstruction::NoRoom => {
                "leaves the agent no room to stand: it is inside an obstacle or on too steep a slope"
            }
        };
        write!(f, "{} {cause}; ", text::vector(self.at))?;
        match self.nearest {
            Some(nearest) => write!(f, "the nearest place to stand is {}", text::vector(nearest)),
            None => write!(f, "the agent can stand nowhere near it, so check --up, --units and the agent's size"),
        }
    }
}

/// The point of the ground that the agent lands on from `at`, which may be up to a step under it.
pub(crate) fn land(collider: &Collider, world: &World, at: DVec3) -> Result<DVec3, Obstruction> {
    let (up, agent) = (world.up, world.agent);
    let knee = at + up.vector() * (agent.step + 0.01 * agent.radius);
    if is_inside_solid(collider, world, knee) {
        return Err(Obstruction::InsideSolid);
    }
    let bounds = collider.mesh().bounds().grown(agent.height);
    let [top, bottom] = [up.height(knee).min(up.height(bounds.max)), up.height(bounds.min)];
    // A ray can slip down a crack that the agent stands across.
    let hits = [DVec2::ZERO, DVec2::new(0.5, 0.2), DVec2::new(-0.2, 0.5)].mapped(|offset| {
        let ground = up.ground(at) + offset * agent.radius;
        collider.ray(up.compose(ground, top), up.compose(ground, bottom.min(top))).map(|hit| up.height(hit.point))
    });
    let height = hits.into_iter().flatten().next().ok_or(Obstruction::OverNothing)?;
    Ok(up.compose(up.ground(at), height))
}

/// Whether there is something over a point, and every way out sideways leaves a solid.
fn is_inside_solid(collider: &Collider, world: &World, point: DVec3) -> bool {
    let slack = 1e-3 * world.agent.radius;
    let holds = |solids: Solids| {
        !solids.is_open_toward(point, world.up.vector()) && (solids.walls_in(point) || is_in_fitting(&solids, point))
    };
    // Finding a box round the level, which is no solid, takes a hundred rays. Few points need it.
    collider.mesh().bounds().contains(point)
        && holds(Solids::of_one_part(collider, world, slack))
        && holds(Solids::new(collider, world, slack))
}

/// Whether a point is in a prop that stands flush against the one-sided walls of a room, which hide its far sides.
fn is_in_fitting(solids: &Solids, point: DVec3) -> bool {
    // Skewed, so that the rays miss the edges and diagonals of boxes.
    let (side, mesh) = (DVec2::new(0.963, 0.271), solids.collider.mesh());
    [side, side.perp(), -side, -side.perp()].into_iter().all(|way| {
        let hits = solids.crossings_toward(point, solids.world.up.compose(way, 0.0));
        let first = || hits.iter().take_while(|hit| hit.point.distance(hits[0].point) <= solids.slack);
        // Back to back in one part, two faces are a two-sided sheet.
        let has_front = |part| first().any(|hit| !hit.back_face && mesh.part_of(hit.triangle) == part);
        first().any(|hit| hit.back_face && !has_front(mesh.part_of(hit.triangle)))
    })
}

/// Whether the agent can stand on a triangle, whichever way it is wound.
pub(crate) fn is_floor(collider: &Collider, world: &World, triangle: u32) -> bool {
    let normal = collider.mesh().normal(triangle, NormalSource::Winding);
    world.is_walkable(normal) || world.is_walkable(-normal)
}

/// The floor under feet that may lean over an edge or hover over a slope.
pub(crate) fn floor_under(collider: &Collider, world: &World, feet: DVec3) -> Option<DVec3> {
    let (up, agent) = (world.up.vector(), world.agent);
    let (from, to) = (feet + up * agent.radius, feet - up * (agent.step + agent.radius));
    let hit = collider.ray_where(from, to, |triangle| is_floor(collider, world, triangle))?;
    Some(world.up.compose(world.up.ground(feet), world.up.height(hit.point)))
}

/// The point nearest `at` on which the agent stands with room to spare, among those that are wanted.
pub(crate) fn nearest_place(
    collider: &Collider,
    world: &World,
    at: DVec3,
    is_wanted: impl Fn(DVec3) -> bool,
) -> Option<DVec3> {
    let radius = world.agent.radius;
    let closest = collider.closest(at).point;
    let center = if closest.distance(at) > radius * SEARCH_RADII[1] { closest } else { at };
    let mut ground = Ground::new(Lattice::new(world, radius / 2.0, center));
    let survey = Survey { collider, barred: &[], progress: &Progress::default() };
    SEARCH_RADII.into_iter().find_map(|radii| {
        let range = radii * radius;
        let mut candidates = Vec::new();
        for column in ground.lattice.columns_near(center, range) {
            ground.extend_around(column, survey).ok()?;
            let level = ground.places(column).filter(|place| place.span.is_sure());
            candidates
                .extend(level.map(|place| ground.lattice.feet_in(place)).filter(|feet| feet.distance(center) <= range));
        }
        candidates.order_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)));
        (candidates.into_iter())
            .filter_map(|feet| floor_under(collider, world, feet))
            .find(|&floor| land(collider, world, floor).is_ok() && is_wanted(floor))
    })
}

impl Lattice {
    /// How far a place may be from a point of the ground that it stands in for.
    pub(super) fn stand_in_range(&self) -> f64 {
        self.world.agent.radius + 2.0 * self.spacing
    }
}

/// The place that stands in for a point of the ground: the nearest that is in plain sight of it.
pub(super) fn stand_in(collider: &Collider, lattice: &Lattice, floor: DVec3, mut places: Vec<Place>) -> Option<Place> {
    let World { up, agent, .. } = lattice.world;
    let offset = |place: &Place| lattice.feet_in(*place) - floor;
    places.retain(|place| place.span.is_firm() && up.height(offset(place)).abs() <= lattice.stand_in_range());
    places.order_by(|a, b| offset(a).length_squared().total_cmp(&offset(b).length_squared()));
    let waist = floor + up.vector() * agent.height / 2.0;
    places.into_iter().find(|place| collider.ray(waist, waist + offset(place)).is_none())
}

impl Ground {
    /// The place that stands in for a point of the ground, if the agent has room about there.
    pub fn place_at(&mut self, floor: DVec3, survey: Survey) -> Result<Option<Place>, Cancelled> {
        let mut places = Vec::new();
        for column in self.lattice.columns_near(floor, self.lattice.stand_in_range()) {
            self.extend_around(column, survey)?;
            places.extend(self.places(column));
        }
        Ok(stand_in(survey.collider, &self.lattice, floor, places))
    }
}

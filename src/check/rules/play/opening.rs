//! What a stretch of brink is to a level designer: a hole in the floor, gaps in a wall, or an open edge.

use glam::{DVec2, DVec3, IVec2};

use crate::World;
use crate::ground::flood::{Exit, Flood};
use crate::ground::slice::{Slice, nearest_on, slab};
use crate::ground::standing::is_floor;
use crate::ground::{DIRECTIONS, Place};
use crate::query::Collider;

/// In radii: how far before the brink a gap in a wall is still the way out, and how far from the path its sides may be.
const APPROACH: f64 = 10.0;
const WIDEST_GAP: f64 = 16.0;

/// The share of a brink that must lie outside a wall. With less, it is an open edge that has clutter along it.
const WALLED: f64 = 0.5;

/// A brink is straight while its exits lead toward its middle, or away, by less than this mean cosine.
const CURVED: f64 = 0.3;

/// The cosine of the angle within which one side of an opening counts as opposite the other.
const OPPOSITE: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Hole(Narrows),
    Gap(Narrows),
    Edge,
}

/// One way out of the level.
pub(super) struct Opening {
    pub form: Form,
    /// The nearest to the spawn first; never empty.
    pub exits: Vec<Exit>,
}

/// Two points of the mesh that face each other across an opening, level with the ground.
#[derive(Clone, Copy, Debug)]
pub(super) struct Narrows {
    pub sides: [DVec3; 2],
    pub triangles: [u32; 2],
}

impl Narrows {
    pub fn width(&self) -> f64 {
        self.sides[0].distance(self.sides[1])
    }

    pub fn middle(&self) -> DVec3 {
        self.sides[0].midpoint(self.sides[1])
    }

    fn is_crossed_by(&self, [from, to]: [DVec3; 2], world: &World) -> bool {
        let [a, b, p, q] = [self.sides[0], self.sides[1], from, to].map(|point| world.up.ground(point - from));
        let parts = |a: DVec2, b: DVec2, p: DVec2, q: DVec2| (b - a).perp_dot(p - a) * (b - a).perp_dot(q - a) <= 0.0;
        parts(a, b, p, q) && parts(p, q, a, b) && world.up.height(from - self.middle()).abs() < world.agent.height
    }
}

/// The openings that lead to one stretch of brink.
pub(super) fn openings(collider: &Collider, flood: &Flood, exits: Vec<Exit>) -> Vec<Opening> {
    match hole(collider, flood, &exits) {
        Some(narrows) => vec![Opening { form: Form::Hole(narrows), exits }],
        None => gaps(collider, flood, &exits).unwrap_or_else(|| vec![Opening { form: Form::Edge, exits }]),
    }
}

/// Measures across the void at the middle of the exits, unless they lead away from it or it has only one side.
fn hole(collider: &Collider, flood: &Flood, exits: &[Exit]) -> Option<Narrows> {
    let lattice = flood.ground.lattice;
    let World { up, agent, .. } = lattice.world;
    let mean = exits.iter().map(|exit| exit.void.as_dvec2()).sum::<DVec2>() / exits.len() as f64;
    let to_mean = |exit: &Exit| mean - exit.brink.column.as_dvec2();
    let inward = |exit: &Exit| to_mean(exit).normalize_or_zero().dot((exit.void - exit.brink.column).as_dvec2());
    let inward = exits.iter().map(inward).sum::<f64>() / exits.len() as f64;
    let central = exits.iter().min_by(|a, b| to_mean(a).length().total_cmp(&to_mean(b).length()))?;
    if inward < -CURVED {
        return None;
    }
    // The middle of a wide hole is too far from any brink to have been built. That of a bent one is on the floor.
    let middle = mean.round().as_ivec2();
    let is_void = inward > CURVED
        && flood.ground.places(middle).next().is_none_or(|place| place.span.ceiling >= central.brink.span.floor);
    let at = lattice.point(if is_void { middle } else { central.void }, central.brink.span.contact);
    // The far side may be out of the agent's reach, but scenery beyond an open edge is no side of a hole.
    let range =
        exits.iter().map(|exit| to_mean(exit).length()).fold(0.0, f64::max) * lattice.spacing + 2.0 * agent.radius;
    // On a slope, the far side is lower.
    let depth = agent.radius + to_mean(central).length() * lattice.spacing;
    // Where walls bound two sides of a hole, the middle of its exits lies off toward the other two.
    let outward: IVec2 = exits.iter().map(|exit| exit.void - exit.brink.column).sum();
    let further = up.compose(outward.as_dvec2().normalize_or_zero() * agent.radius / 2.0, 0.0);
    [at, at + further].into_iter().find_map(|at| {
        narrows(collider, &lattice.world, at, range, [-depth, agent.radius], |_| true)
            .filter(|narrows| narrows.sides.iter().all(|&side| up.ground(side - at).length() <= range))
    })
}

/// The gaps in walls that the exits lie beyond, unless one of them can be reached without passing any.
///
/// A floor often runs on a little outside its walls, so that one brink lies beyond several gaps.
fn gaps(collider: &Collider, flood: &Flood, exits: &[Exit]) -> Option<Vec<Opening>> {
    let lattice = flood.ground.lattice;
    let contact = |place: Place| lattice.point(place.column, place.span.contact);
    let mut gaps: Vec<(Narrows, Vec<Exit>)> = Vec::new();
    for &exit in exits {
        let way = || flood.way_back(exit.brink).map(contact);
        let passed = way().zip(way().skip(1)).find_map(|(to, from)| {
            gaps.iter().position(|(narrows, _)| narrows.is_crossed_by([from, to], &lattice.world))
        });
        let gap = match passed {
            Some(gap) => gap,
            None => {
                let approach = (APPROACH * lattice.world.agent.radius / lattice.spacing) as usize;
                let narrows = last_gap(collider, &lattice.world, way().take(approach))?;
                // A way that begins inside a gap never crosses it.
                let is_same =
                    |(known, _): &(Narrows, _)| known.middle().distance(narrows.middle()) < known.width() / 2.0;
                gaps.iter().position(is_same).unwrap_or_else(|| {
                    gaps.push((narrows, Vec::new()));
                    gaps.len() - 1
                })
            }
        };
        gaps[gap].1.push(exit);
    }
    let walled = gaps
        .iter()
        .flat_map(|(narrows, exits)| exits.iter().filter(|exit| is_outside_wall(collider, flood, narrows, exit)));
    (walled.count() as f64 >= WALLED * exits.len() as f64)
        .then(|| gaps.into_iter().map(|(narrows, exits)| Opening { form: Form::Gap(narrows), exits }).collect())
}

/// Whether an exit is in front of its gap, or has a wall close behind it.
fn is_outside_wall(collider: &Collider, flood: &Flood, gap: &Narrows, exit: &Exit) -> bool {
    let lattice = flood.ground.lattice;
    let World { up, agent, .. } = lattice.world;
    let outward: IVec2 = DIRECTIONS.into_iter().filter(|&way| flood.ground.falls_toward(exit.brink, way)).sum();
    let knee = lattice.point(exit.brink.column, exit.brink.span.contact + flood.ground.climb());
    let behind = knee - up.compose(outward.as_dvec2().normalize_or_zero() * APPROACH * agent.radius, 0.0);
    up.ground(knee - gap.middle()).length() <= gap.width() / 2.0 + 2.0 * agent.radius
        || collider.ray_where(knee, behind, |triangle| !is_floor(collider, &lattice.world, triangle)).is_some()
}

/// The narrowest point of the first gap between walls that is met in going back from the brink.
fn last_gap(collider: &Collider, world: &World, way_back: impl Iterator<Item = DVec3>) -> Option<Narrows> {
    let agent = world.agent;
    let heights = [agent.step + 0.01 * agent.radius, agent.height];
    let is_wall = |triangle| !is_floor(collider, world, triangle);
    (way_back.map(|at| narrows(collider, world, at, WIDEST_GAP * agent.radius, heights, is_wall)))
        .skip_while(Option::is_none)
        .map_while(|narrows| narrows)
        // Stairs and sills come between the heights too, but whatever the agent passed is as wide as it is.
        .filter(|narrows| narrows.width() >= 2.0 * agent.radius)
        .reduce(|best, next| if next.width() < best.width() - 0.01 * agent.radius { next } else { best })
}

/// The nearest geometry between two heights over a point, and the nearest that faces it across the point.
fn narrows(
    collider: &Collider,
    world: &World,
    at: DVec3,
    range: f64,
    heights: [f64; 2],
    counts: impl Fn(u32) -> bool,
) -> Option<Narrows> {
    let mut sides: Vec<(DVec2, [DVec2; 2], u32)> = Vec::new();
    collider.for_each_overlapping(&slab(world.up, at, range, heights), |triangle| {
        if counts(triangle)
            && let Some(slice) = Slice::new(collider.mesh().triangle(triangle), world.up, at, heights)
        {
            let (point, edge) = slice.nearest();
            sides.push((point.truncate(), edge, triangle));
        }
    });
    // A square hole is all ties, and neither rounding nor the order of the faces may break them: the id would change.
    sides.sort_by_cached_key(|&(point, [a, b], triangle)| {
        let measures = [point.length(), point.x, point.y, -a.distance(b), (a + b).x, (a + b).y];
        (measures.map(|length| (length / world.agent.radius * 1e4 + 0.371).floor() as i64), triangle)
    });
    let &(near, near_edge, near_triangle) = sides.first()?;
    let across = -near.try_normalize()?;
    let &(far, far_edge, far_triangle) = sides.iter().find(|side| side.0.dot(across) > OPPOSITE * side.0.length())?;

    // Sliding each end to the point nearest the other squares the line up with the sides.
    let nearest_to = |point: DVec2, edge: [DVec2; 2]| point + nearest_on(edge.map(|end| end - point));
    let near = nearest_to(far, near_edge);
    let far = nearest_to(near, far_edge);
    // In the corner of a room, or along one tessellated wall, the mesh cuts into the circle on the two points.
    let (middle, radius) = (near.midpoint(far), near.distance(far) / 2.0);
    let is_open = sides.iter().all(|&(_, edge, _)| nearest_to(middle, edge).distance(middle) >= 0.8 * radius);
    let sides = [near, far].map(|side| at + world.up.compose(side, 0.0));
    is_open.then_some(Narrows { sides, triangles: [near_triangle, far_triangle] })
}

//! What a stretch of brink is to a level designer: a hole in the floor, gaps in a wall, or an open edge.

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;

use crate::World;
use crate::ground::atlas::Region;
use crate::ground::explored::Explored;
use crate::ground::flood::Exit;
use crate::ground::narrows::{Narrows, narrows};
use crate::ground::standing::is_floor;
use crate::ground::ways::Passage;
use crate::ground::{Columns, DIRECTIONS};
use crate::query::Collider;

/// In radii: how far before the brink a gap in a wall is still the way out, and how far from the path its sides may be.
const APPROACH: f64 = 10.0;
const WIDEST_GAP: f64 = 16.0;

/// The share of a brink that must lie outside a wall. With less, it is an open edge that has clutter along it.
const WALLED: f64 = 0.5;

/// A brink is straight while its exits lead toward its middle, or away, by less than this mean cosine.
const CURVED: f64 = 0.3;

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Hole(Narrows),
    Gap(Narrows),
    Edge,
}

/// One way out of the level.
pub(super) struct Opening {
    pub form: Form,
    /// Never empty.
    pub exits: Vec<Exit>,
}

/// The openings that lead to one stretch of brink.
pub(super) fn openings(collider: &Collider, explored: &Explored, exits: Vec<Exit>) -> Vec<Opening> {
    match hole(collider, explored, &exits) {
        Some(narrows) => vec![Opening { form: Form::Hole(narrows), exits }],
        None => gaps(collider, explored, &exits).unwrap_or_else(|| vec![Opening { form: Form::Edge, exits }]),
    }
}

/// Measures across the void at the middle of the exits, unless they lead away from it or it has only one side.
fn hole(collider: &Collider, explored: &Explored, exits: &[Exit]) -> Option<Narrows> {
    let lattice = explored.atlas.lattice;
    let World { up, agent, .. } = lattice.world;
    let mean = exits.iter().map(|exit| exit.void.as_dvec2()).sum::<DVec2>() / exits.len() as f64;
    let to_mean = |exit: &Exit| mean - exit.brink.column.as_dvec2();
    let inward = |exit: &Exit| to_mean(exit).normalize_or_zero().dot((exit.void - exit.brink.column).as_dvec2());
    let inward = exits.iter().map(inward).sum::<f64>() / exits.len() as f64;
    let central = exits.iter().min_by(|a, b| to_mean(a).length().total_cmp(&to_mean(b).length()))?;
    if inward < -CURVED {
        return None;
    }
    // The middle of a bent hole is on the floor.
    let middle = mean.round().as_ivec2();
    let (body, waist) = lattice.world.body();
    let over_middle = lattice.feet(middle, central.brink.span.floor) + waist;
    let bottom = up.compose(up.ground(over_middle), up.height(collider.mesh().bounds().min));
    let is_void = inward > CURVED && collider.sweep(over_middle, bottom, body).is_none();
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
fn gaps(collider: &Collider, explored: &Explored, exits: &[Exit]) -> Option<Vec<Opening>> {
    let lattice = explored.atlas.lattice;
    let mut gaps: Vec<(Narrows, Vec<Exit>)> = Vec::new();
    // The gap that each region lies beyond, which saves following every way back to it.
    let mut beyond: FxHashMap<Option<Region>, usize> = FxHashMap::default();
    // The nearest exit is right in front of its gap, and those round the corner are then traced back to that.
    for &exit in exits {
        let way = || explored.way_back(collider, exit.brink);
        let mut regions = vec![explored.atlas.region(exit.brink)];
        let mut to = lattice.contact_in(exit.brink);
        let follow = || {
            way().take_while(|_| !gaps.is_empty()).find_map(|stop| {
                let (from, region) = (lattice.contact_in(stop.place), explored.atlas.region(stop.place));
                let leg = [from, std::mem::replace(&mut to, from)];
                let crossed = gaps.iter().position(|(narrows, _)| narrows.is_crossed_by(leg, &lattice.world));
                regions.extend(crossed.is_none().then_some(region));
                crossed.or_else(|| beyond.get(&region).copied())
            })
        };
        let passed = beyond.get(&explored.atlas.region(exit.brink)).copied().or_else(follow);
        let gap = match passed {
            Some(gap) => gap,
            None => {
                regions.truncate(1);
                let narrows = last_gap(collider, &lattice.world, approach(collider, explored, exit))?;
                // A way that begins inside a gap never crosses it.
                let is_same =
                    |(known, _): &(Narrows, _)| known.middle().distance(narrows.middle()) < known.width() / 2.0;
                gaps.iter().position(is_same).unwrap_or_else(|| {
                    gaps.push((narrows, Vec::new()));
                    gaps.len() - 1
                })
            }
        };
        beyond.extend(regions.into_iter().map(|region| (region, gap)));
        gaps[gap].1.push(exit);
    }
    let walled = gaps
        .iter()
        .flat_map(|(narrows, exits)| exits.iter().filter(|exit| is_outside_wall(collider, explored, narrows, exit)));
    (walled.count() as f64 >= WALLED * exits.len() as f64)
        .then(|| gaps.into_iter().map(|(narrows, exits)| Opening { form: Form::Gap(narrows), exits }).collect())
}

/// Points of the last of the way to an exit, a column apart and from the brink back, as far as any jump.
fn approach(collider: &Collider, explored: &Explored, exit: Exit) -> impl Iterator<Item = DVec3> {
    let lattice = explored.atlas.lattice;
    let walk = explored
        .way_back(collider, exit.brink)
        .take_while(|stop| !matches!(stop.passage, Passage::Jump | Passage::Leap(_)));
    let legs = walk.scan(exit.brink, |last, stop| Some([std::mem::replace(last, stop.place), stop.place]));
    let points = legs.flat_map(move |[from, to]| {
        let count = (to.column - from.column).abs().max_element().max(1);
        (1..=count)
            .map(move |step| lattice.contact_in(from).lerp(lattice.contact_in(to), f64::from(step) / f64::from(count)))
    });
    points.take((APPROACH * lattice.world.agent.radius / lattice.spacing) as usize)
}

/// Whether an exit is in front of its gap, or has a wall close behind it.
fn is_outside_wall(collider: &Collider, explored: &Explored, gap: &Narrows, exit: &Exit) -> bool {
    let lattice = explored.atlas.lattice;
    let World { up, agent, .. } = lattice.world;
    let outward: IVec2 = DIRECTIONS.into_iter().filter(|&way| explored.atlas.falls_toward(exit.brink, way)).sum();
    let knee = lattice.point(exit.brink.column, exit.brink.span.contact + lattice.climb());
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

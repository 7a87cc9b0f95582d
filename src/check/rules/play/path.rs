//! A leak's path: straightened on the lattice, then confirmed against the mesh itself.

use glam::{DVec3, IVec2};

use crate::ground::flood::{Exit, Flood};
use crate::ground::{Ground, Place};
use crate::query::{Collider, Shape, primitives};

/// The agent's feet from the spawn to a body's length under the brink, if exact sweeps agree with every leg.
pub(super) fn confirmed(collider: &Collider, flood: &Flood, spawn: DVec3, exit: Exit) -> Option<Vec<DVec3>> {
    let lattice = flood.ground.lattice;
    let (up, agent) = (lattice.world.up, lattice.world.agent);
    let height = agent.height.max(2.0 * agent.radius);
    let body = Shape::capsule(agent.radius, height, up).ok()?;
    let waist = up.vector() * height / 2.0;
    let is_clear = |from: DVec3, to: DVec3| collider.sweep(from + waist, to + waist, body).is_none();

    let mut way: Vec<Place> = flood.way_back(exit.brink).collect();
    way.reverse();
    let mut corners = corners(&flood.ground, &straightened(&flood.ground, &way)?);
    let over_void = lattice.feet(exit.void, exit.brink.span.floor);
    corners.push(over_void);
    let spawn = up.compose(up.ground(spawn), up.height(corners[0]));
    if is_clear(spawn, corners[0]) {
        corners.insert(0, spawn);
    }

    let mut path = simplified(&corners, lattice.spacing, is_clear)?;
    let bottom = up.height(collider.mesh().bounds().min) - 2.0 * height;
    path.push(over_void - 2.0 * waist);
    is_clear(over_void, up.compose(up.ground(over_void), bottom)).then_some(path)
}

/// Swaps the flood's staircase of moves for straight runs, wherever the agent can make those too.
fn straightened(ground: &Ground, way: &[Place]) -> Option<Vec<Place>> {
    let mut places = vec![way[0]];
    let mut done = 0;
    while done + 1 < way.len() {
        // Halving from the far end finds a long run in few tries.
        let mut lengths =
            std::iter::successors(Some(way.len() - 1 - done), |&length| (length > 1).then_some(length / 2));
        let (length, run) = lengths.find_map(|length| Some((length, run(ground, way[done], way[done + length])?)))?;
        places.extend(run);
        done += length;
    }
    Some(places)
}

/// The places passed in moving along the straight line from one place to another.
fn run(ground: &Ground, from: Place, to: Place) -> Option<Vec<Place>> {
    let line = to.column - from.column;
    let count = line.abs().max_element();
    let column_at = |step: usize| from.column + (line.as_dvec2() * step as f64 / f64::from(count)).round().as_ivec2();
    let mut places: Vec<Place> = Vec::new();
    let mut at = from;
    while places.len() < count as usize {
        let direction: IVec2 = column_at(places.len() + 1) - at.column;
        let mut best: Vec<Place> = Vec::new();
        // Of several moves, the one that ends at the goal, or else on firm ground nearest the goal's height.
        let miss = |trail: &[Place]| {
            trail.last().map(|end| (end.id != to.id, !end.span.is_firm(), (end.span.floor - to.span.floor).abs()))
        };
        ground.for_each_move(at, direction, |trail| {
            let end = trail[trail.len() - 1];
            let is_on_line = end.span.floor.is_finite() && end.column == column_at(places.len() + trail.len());
            if is_on_line
                && places.len() + trail.len() <= count as usize
                && (best.is_empty() || miss(trail) < miss(&best))
            {
                best = trail.to_vec();
            }
        });
        at = *best.last()?;
        places.extend(best);
    }
    (at.id == to.id).then_some(places)
}

/// The feet at each place, and where they turn between rising, going level and dropping.
fn corners(ground: &Ground, places: &[Place]) -> Vec<DVec3> {
    let mut corners = vec![ground.feet(places[0])];
    for pair in places.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let height = from.span.floor.max(to.span.floor);
        corners.extend([ground.lattice.feet(from.column, height), ground.lattice.feet(to.column, height)]);
        corners.push(ground.feet(to));
    }
    corners.dedup();
    corners
}

/// Leaves out the corners that a clear leg passes within `tolerance` (Douglas and Peucker).
fn simplified(corners: &[DVec3], tolerance: f64, is_clear: impl Fn(DVec3, DVec3) -> bool) -> Option<Vec<DVec3>> {
    let mut path = vec![corners[0]];
    let mut legs = vec![(0, corners.len() - 1)];
    while let Some((first, last)) = legs.pop() {
        let leg = [corners[first], corners[last]];
        let strays =
            |index: usize| (primitives::closest_on_segment(corners[index], leg).distance(corners[index]), index);
        let furthest = (first + 1..last).map(strays).max_by(|a, b| a.0.total_cmp(&b.0));
        if furthest.is_none_or(|(distance, _)| distance <= tolerance) && is_clear(leg[0], leg[1]) {
            path.push(leg[1]);
        } else {
            let (_, middle) = furthest?;
            legs.extend([(middle, last), (first, middle)]);
        }
    }
    Some(path)
}

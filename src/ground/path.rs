//! A path for the agent's feet: straightened on the lattice, then confirmed against the mesh itself.

use glam::{DVec3, IVec2};
use serde::Serialize;

use super::arc::Jump;
use super::atlas::Atlas;
use super::explored::Explored;
use super::ways::{Passage, Stop};
use super::{Footing, Place};
use crate::arrays::Mapped;
use crate::query::{Collider, primitives};

/// A part of a path on which the agent is in the air, moving straight across at a steady speed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Flight {
    /// The index in the path of the point that it leaps from.
    pub from: usize,
    /// The index of the point that it lands on.
    pub to: usize,
    /// The jump from the ground, and then those in the air.
    pub jumps: Vec<Jump>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Path {
    pub feet: Vec<DVec3>,
    pub flights: Vec<Flight>,
    /// For each jump or leap, what the agent stands on before it and after.
    pub footholds: Vec<[Place; 2]>,
}

impl Explored {
    /// The feet from a spawn to a place, if exact sweeps agree with every leg. It goes on level to `beyond` if it can.
    pub fn path_to(&self, collider: &Collider, place: Place, beyond: Option<DVec3>) -> Option<Path> {
        let (atlas, lattice) = (&self.atlas, self.atlas.lattice);
        let (up, (body, waist)) = (lattice.world.up, lattice.world.body());
        let is_clear = |from: DVec3, to: DVec3| collider.sweep(from + waist, to + waist, body).is_none();
        let level_with = |point: DVec3, feet: DVec3| {
            Some(up.compose(up.ground(point), up.height(feet))).filter(|&point| point != feet && is_clear(feet, point))
        };

        let mut way: Vec<Stop> = self.way_back(collider, place).collect();
        way.reverse();
        let mut path = Path::default();
        let mut walks = way.chunk_by(|_, next| !matches!(next.passage, Passage::Leap(_))).peekable();
        while let Some(walk) = walks.next() {
            let mut corners = corners(atlas, collider, &straightened(atlas, walk)?);
            match walk[0].passage {
                Passage::Start(index) => {
                    corners.splice(..0, level_with(self.starts[index as usize].floor, corners[0]));
                }
                Passage::Leap(index) => {
                    let (leap, from) = (&self.flood.leaps[index as usize], path.feet.len().checked_sub(1)?);
                    let arc = self.ballistics?.feet(&lattice.world, [path.feet[from], corners[0]], &leap.jumps);
                    arc.windows(2).all(|leg| is_clear(leg[0], leg[1])).then_some(())?;
                    path.feet.extend(&arc[1..arc.len() - 1]);
                    path.flights.push(Flight { from, to: path.feet.len(), jumps: leap.jumps.clone() });
                    path.footholds.push([leap.from, leap.to]);
                }
                Passage::Walk | Passage::Jump => return None,
            }
            if walks.peek().is_none() {
                corners.extend(beyond.and_then(|point| level_with(point, corners[corners.len() - 1])));
            }
            path.feet.extend(simplified(&corners, lattice.spacing, is_clear)?);
            let mut before = walk[0].place;
            for stop in walk.iter().filter(|stop| stop.place.span.is_firm()) {
                path.footholds.extend((stop.passage == Passage::Jump).then_some([before, stop.place]));
                before = stop.place;
            }
        }
        (!path.feet.is_empty()).then_some(path)
    }
}

/// Swaps the flood's staircase of moves for straight runs, wherever the agent can make those too.
fn straightened(atlas: &Atlas, way: &[Stop]) -> Option<Vec<Place>> {
    let is_unsure = |place: &Place| place.span.footing != Footing::Level;
    let mut places = vec![way[0].place];
    let mut done = 0;
    while done + 1 < way.len() {
        let (from, next) = (way[done].place, way[done + 1].place);
        // Shortening from the far end finds a long run in few tries.
        let lengths =
            std::iter::successors(Some(way.len() - 1 - done), |&length| (length > 1).then_some(length * 2 / 3));
        let mut runs = lengths.filter_map(|length| {
            // A short cut must not lean over edges that the way kept off.
            let leans = way[done + 1..=done + length].iter().filter(|stop| is_unsure(&stop.place)).count();
            let run = run(atlas, from, way[done + length].place)?;
            (run.iter().filter(|place| is_unsure(place)).count() <= leans).then_some((length, run))
        });
        let is_next_door = (next.column - from.column).abs().max_element() <= 1;
        let (length, run) = runs.next().or_else(|| is_next_door.then(|| (1, vec![next])))?;
        places.extend(run);
        done += length;
    }
    Some(places)
}

/// The places passed in moving along the straight line from one place to another, without a jump.
fn run(atlas: &Atlas, from: Place, to: Place) -> Option<Vec<Place>> {
    let line = to.column - from.column;
    let count = line.abs().max_element();
    let column_at = |step: usize| from.column + (line.as_dvec2() * step as f64 / f64::from(count)).round().as_ivec2();
    let (mut places, mut best): (Vec<Place>, Vec<Place>) = Default::default();
    let mut at = from;
    while places.len() < count as usize {
        let direction: IVec2 = column_at(places.len() + 1) - at.column;
        // Of several moves, the one that ends at the goal, or else on firm ground nearest the goal's height.
        let miss = |trail: &[Place]| {
            trail.last().map(|end| (end.id != to.id, !end.span.is_firm(), (end.span.floor - to.span.floor).abs()))
        };
        atlas.around(atlas.region(at)?).for_each_step(at, direction, |step| {
            let passed = places.len() + step.trail.len();
            if !(step.is_jump || step.is_deadly || step.to.span.footing == Footing::Void)
                && passed <= count as usize
                && step.to.column == column_at(passed)
                && (best.is_empty() || miss(step.trail) < miss(&best))
            {
                best.clear();
                best.extend(step.trail);
            }
        });
        at = *best.last()?;
        places.append(&mut best);
    }
    (at.id == to.id).then_some(places)
}

/// The feet at each place, and where they turn between rising, going level and dropping.
fn corners(atlas: &Atlas, collider: &Collider, places: &[Place]) -> Vec<DVec3> {
    let lattice = &atlas.lattice;
    let is_flat = |place: Place| {
        let plain = atlas.region(place).and_then(|region| atlas.plain(region));
        plain.is_some_and(|(plain, floor)| plain.is_flat(floor, lattice))
    };
    let mut corners = Vec::new();
    let mut last: Option<Place> = None;
    for stretch in places.chunk_by(|&a, &b| a.id == b.id && is_flat(a)) {
        let [entry, exit] = [stretch[0], stretch[stretch.len() - 1]].mapped(|place| atlas.settled(place, collider));
        if let Some(from) = last.replace(exit) {
            let height = from.span.floor.max(entry.span.floor);
            corners.extend([from, entry].mapped(|place| lattice.feet(place.column, height)));
        }
        corners.extend([entry, exit].mapped(|place| lattice.feet_in(place)));
    }
    corners.dedup();
    corners
}

/// Leaves out the corners that a clear leg passes within `tolerance` (Douglas and Peucker).
fn simplified(corners: &[DVec3], tolerance: f64, is_clear: impl Fn(DVec3, DVec3) -> bool) -> Option<Vec<DVec3>> {
    let mut path = vec![corners[0]];
    let mut legs = if corners.len() > 1 { vec![(0, corners.len() - 1)] } else { Vec::new() };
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

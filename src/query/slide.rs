//! A move that carries on along whatever it meets.
//!
//! Every leg is swept, the pushes out of an overlap too, so the shape cannot end beyond a surface.
//! Each leg follows what is left of the move that was asked for, not the last leg's direction, so a
//! corner stops it dead instead of throwing it back.

use glam::DVec3;
use serde::Serialize;

use super::session::Session;
use super::sweep::Mover;
use super::{Shape, SweepHit};
use crate::World;
use crate::spatial::{Index, Observer};

/// The shape stops where it is after this many sweeps.
const MAX_LEGS: usize = 256;

/// How many pushes may free an overlapping shape. One that is wedged stays overlapping.
const MAX_PUSHES: usize = 16;
/// The triangles of one flat floor have normals that differ by less than this.
const SAME_NORMAL: f64 = 1e-5;
/// A shape that is no more than this many skins from a surface rests on it.
const RESTING_SKINS: f64 = 4.0;

/// Where a sliding shape's centre went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Slide {
    /// Where it stopped.
    pub end: DVec3,
    /// The start, each turn, and the end.
    pub path: Vec<DVec3>,
    /// The triangles that turned or pushed it, ascending.
    #[serde(skip)]
    pub(crate) triangles: Vec<u32>,
    /// The normals of what turned or pushed it, each once, in the order in which it met them.
    pub normals: Vec<DVec3>,
    /// The normals of what it touches where it stopped, whether or not it ran into that.
    #[serde(skip)]
    pub(crate) resting: Vec<DVec3>,
}

impl Slide {
    /// Whether it ended on ground that the agent of this world can stand on.
    pub fn ended_on_ground(&self, world: &World) -> bool {
        self.resting.iter().any(|&normal| world.is_walkable(normal))
    }

    pub(crate) fn unhindered(from: DVec3, to: DVec3) -> Self {
        let path = if from == to || !to.is_finite() { vec![from] } else { vec![from, to] };
        Self { end: path[path.len() - 1], path, triangles: Vec::new(), normals: Vec::new(), resting: Vec::new() }
    }
}

/// A slide in progress, about the mesh's origin.
struct Track {
    mover: Mover,
    position: DVec3,
    turns: Vec<DVec3>,
    triangles: Vec<u32>,
    normals: Vec<DVec3>,
}

impl Track {
    fn meet(&mut self, hit: &SweepHit) {
        self.triangles.push(hit.triangle);
        if !self.normals.iter().any(|known| known.abs_diff_eq(hit.normal, SAME_NORMAL)) {
            self.normals.push(hit.normal);
        }
    }

    /// Records the position, unless it is within a hair of the last one that was recorded.
    fn mark(&mut self) -> bool {
        let hair = 1e-6 * self.mover.shape().radius();
        let moved = self.turns.last().is_none_or(|last| last.distance(self.position) > hair);
        if moved {
            self.turns.push(self.position);
        }
        moved
    }
}

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    pub fn slide(&mut self, from: DVec3, to: DVec3, shape: Shape) -> Slide {
        let (Some(start), Some(goal)) = (self.local(from), self.local(to)) else {
            return Slide::unhindered(from, from);
        };
        let mover = self.mover(shape, start, goal);
        let mut track =
            Track { mover, position: start, turns: vec![start], triangles: Vec::new(), normals: Vec::new() };
        if self.push_out(&mut track) {
            track.mark();
        }
        self.glide(&mut track, goal - start);
        self.push_out(&mut track);

        let end = if track.triangles.is_empty() { to } else { self.world(track.position) };
        if !track.mark() && track.turns.len() == 1 && end != from {
            track.turns.push(track.position);
        }
        let mut path: Vec<DVec3> = track.turns.iter().map(|&turn| self.world(turn)).collect();
        let last = path.len() - 1;
        (path[0], path[last]) = (from, end);
        track.triangles.sort_unstable();
        track.triangles.dedup();
        let touching = mover.shape().grown(RESTING_SKINS * mover.skin(track.position, DVec3::ONE));
        let resting = self.local_contacts(track.position, touching).iter().map(|contact| contact.normal).collect();
        Slide { end, path, triangles: track.triangles, normals: track.normals, resting }
    }

    /// Frees the shape from what it overlaps, deepest first, and says whether there was any.
    fn push_out(&mut self, track: &mut Track) -> bool {
        let turns = track.turns.len();
        let mut pushed = false;
        for _ in 0..MAX_PUSHES {
            let (before, mover) = (track.position, track.mover);
            let overlap = self.deepest(before, &mover).filter(|hit| hit.depth > mover.skin(before, hit.normal) / 2.0);
            let Some(overlap) = overlap else { break };
            pushed = true;
            track.meet(&overlap);
            self.glide(track, overlap.normal * overlap.depth);
            if track.position == before {
                break;
            }
        }
        track.turns.truncate(turns);
        pushed
    }

    fn glide(&mut self, track: &mut Track, mut wanted: DVec3) {
        // The normals of what the shape has run into since it last moved.
        let mut blocks: Vec<DVec3> = Vec::new();
        for _ in 0..MAX_LEGS {
            let step = nearest_allowed(wanted, &blocks);
            let Some(hit) = self.first_block(track.position, step, &track.mover) else {
                track.position += step;
                return;
            };
            track.position += step * hit.t;
            wanted *= 1.0 - hit.t;
            if track.mark() {
                blocks.clear();
            } else if blocks.contains(&hit.normal) {
                return;
            }
            blocks.push(hit.normal);
            track.meet(&hit);
        }
    }
}

/// The vector nearest to `wanted` that goes into none of the planes with these unit normals:
/// itself, its part along one plane, its part along the crease of two, or nothing.
pub(super) fn nearest_allowed(wanted: DVec3, normals: &[DVec3]) -> DVec3 {
    let rounding = 1e-12 * wanted.length();
    let along_planes = normals.iter().map(|&normal| wanted.reject_from_normalized(normal));
    let pairs = normals.iter().enumerate().flat_map(|(i, a)| normals[..i].iter().map(|b| a.cross(*b)));
    let along_creases = pairs.filter_map(DVec3::try_normalize).map(|crease| wanted.project_onto_normalized(crease));
    (std::iter::once(wanted).chain(along_planes).chain(along_creases))
        .filter(|step| step.length() > rounding && normals.iter().all(|normal| normal.dot(*step) >= -rounding))
        .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
        .unwrap_or(DVec3::ZERO)
}

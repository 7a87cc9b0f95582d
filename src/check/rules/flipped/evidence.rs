//! Which of two sides is the wrong one, where they make no closed piece.

use glam::DVec3;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::patches::{Patches, Sides};
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::check::groups;
use crate::check::rules::inside_out;
use crate::check::surface::{Shell, Surface};
use crate::sorting;

/// How many points of a side the agent is asked about.
const SAMPLES: usize = 48;
/// Against a side this many times larger, only what the agent sees counts: a level may simply lie on its back.
const OVERWHELMING: f64 = 16.0;

/// The patches of the side that is wrong.
pub(super) fn wrong_side(surface: &Surface, sides: Sides) -> Vec<Vec<u32>> {
    let [smaller, larger] = smaller_first(surface, sides);
    let [few, many] = [&smaller, &larger].mapped(|side| side.concat());
    let larger_is_wrong = match Sightings::of(surface, &many) {
        Sightings { fronts: 0, backs: 0 } => {
            surface.area(&many) < OVERWHELMING * surface.area(&few) && faces_nobody(surface, &many, &few)
        }
        seen => seen.backs > 4 * seen.fronts && !Sightings::of(surface, &few).are_mostly_backs(),
    };
    if larger_is_wrong { larger } else { smaller }
}

/// Of two halves, the first is the one that the file's normals contradict, or that faces down.
pub(super) fn smaller_first(surface: &Surface, [first, second]: Sides) -> Sides {
    let area = |side: &[Vec<u32>]| side.iter().map(|faces| surface.area(faces)).sum::<f64>();
    let doubts = |side: &[Vec<u32>]| {
        let faces = || side.iter().flatten();
        let contradicted = faces().any(|&face| surface.mesh.normals_disagree(surface.faces[face as usize].triangle));
        let rise: f64 = faces().map(|&face| surface.world.up.height(surface.shape(face).scaled_normal())).sum();
        (contradicted, rise < -1e-3 * area(side))
    };
    let halves = (area(&first) - area(&second)).abs() < 1e-3 * area(&first);
    let is_in_order = if halves { doubts(&first) > doubts(&second) } else { area(&first) < area(&second) };
    if is_in_order { [first, second] } else { [second, first] }
}

/// Whether the surface, if it were all wound as `kept` is, would be a floor that faces down or a solid that faces in.
fn faces_nobody(surface: &Surface, kept: &[u32], turned: &[u32]) -> bool {
    // A crate with no bottom has a fifth of its area to spare upward.
    const LEAST_TILT: f64 = 0.1;
    let sum = |faces: &[u32]| faces.iter().map(|&face| surface.shape(face).scaled_normal() / 2.0).sum::<DVec3>();
    let mut faces = [kept, turned].concat();
    faces.sort_unstable();
    let (net, area, up) = (sum(kept) - sum(turned), surface.area(&faces), surface.world.up.vector());
    if net.length() < 1e-3 * area {
        let apex = surface.shape(kept[0]).0[0];
        let is_inward = surface.volume_about(apex, kept) < surface.volume_about(apex, turned);
        return is_inward && !inside_out::is_room(surface, &Shell::new(surface, faces, false), kept);
    }
    // What faces down is a ceiling where there is room to stand under it.
    let is_ceiling = |&(point, normal): &(DVec3, DVec3)| {
        let below = surface.solids.first_toward(surface.beside(point, normal), -up);
        below.is_some_and(|hit| !hit.back_face && hit.point.distance(point) >= surface.agent.height)
    };
    let mut undersides = surface.spread_over(kept, SAMPLES);
    undersides.retain(|(_, normal)| surface.world.is_walkable(-*normal));
    -net.dot(up) > (LEAST_TILT * area).max(0.7 * net.length())
        && 2 * undersides.iter().filter(|sample| is_ceiling(sample)).count() < undersides.len()
}

/// At how many points of some faces the agent meets their fronts, and their backs.
struct Sightings {
    fronts: usize,
    backs: usize,
}

impl Sightings {
    fn of(surface: &Surface, faces: &[u32]) -> Self {
        let samples = if surface.reach.is_some() { surface.spread_over(faces, SAMPLES) } else { Vec::new() };
        let count = |sign: f64| samples.iter().filter(|&&(point, normal)| surface.is_met(point, normal * sign)).count();
        Self { fronts: count(1.0), backs: count(-1.0) }
    }

    fn are_mostly_backs(&self) -> bool {
        self.backs > 2 * self.fronts
    }
}

/// The patches whose backs the agent walks on, whether or not they are welded to anything. `named` are the triangles
/// that are known to be wrong.
pub(super) fn trodden_backs(
    surface: &Surface,
    patches: &Patches,
    named: &FxHashSet<u32>,
) -> Result<Vec<Vec<u32>>, Cancelled> {
    if surface.reach.is_none() {
        return Ok(Vec::new());
    }
    let (up, agent) = (surface.world.up.vector(), surface.world.agent);
    let is_trodden = |point: DVec3| {
        let feet = surface.beside(point, up);
        // A sheet with a face on each side has one that holds, and so has a mat on a sound floor.
        let is_held = || surface.solids.crossings(feet, point - up * surface.narrow()).iter().any(|hit| !hit.back_face);
        surface.is_clear(feet, feet + up * agent.height)
            && surface.is_met(point, up)
            && !is_held()
            // An agent that fell into a solid stands on its bottom, and the way in is the fault.
            && !surface.solids.walls_in(surface.beside(feet, up))
    };
    let trodden = surface.scan("Checking floors", surface.faces.len(), |index, trodden| {
        let (face, triangle) = (index as u32, surface.faces[index].triangle);
        if surface.world.is_walkable(-surface.normal(face)) && !named.contains(&triangle) {
            let count = (surface.shape(face).area() / agent.height.powi(2)).ceil().min(SAMPLES as f64) as usize;
            let samples = surface.spread_over(&[face], count);
            trodden.extend(samples.iter().any(|&(point, _)| is_trodden(point)).then_some(patches.of_face[index]));
        }
    })?;
    let mut suspects: FxHashMap<u32, Vec<u32>> = trodden.into_iter().map(|patch| (patch, Vec::new())).collect();
    for (face, patch) in (0..).zip(&patches.of_face) {
        suspects.get_mut(patch).into_iter().for_each(|faces| faces.push(face));
    }
    // An agent that has got out of a level walks on the backs of sound ceilings, whose patch also holds the floors.
    let is_wrong = |faces: &Vec<u32>| {
        let is_all_ground = groups::spread(faces, SAMPLES).all(|&face| surface.normal(face).dot(up) < 0.0);
        let seen = Sightings::of(surface, faces);
        if is_all_ground { seen.backs >= seen.fronts } else { seen.are_mostly_backs() }
    };
    Ok(sorting::by_key(suspects).into_iter().map(|(_, faces)| faces).filter(is_wrong).collect())
}

//! Faces wound against their neighbours.
//!
//! Patches that are wound one way meet other patches at conflicting edges. Colouring the patches in turn
//! gives the two sides, and the one with less area is wrong.

use std::collections::{BTreeMap, BTreeSet};

use super::by_count;
use crate::check::surface::{Span, Surface};
use crate::check::{Defect, Rule, Severity};
use crate::disjoint_sets::DisjointSets;
use crate::{Cancelled, text};

#[derive(Default)]
struct Patch {
    faces: Vec<u32>,
    area: f64,
    /// The patches that it is wound against.
    opposed: BTreeSet<u32>,
}

pub(super) fn find(surface: &Surface) -> Result<Vec<Defect>, Cancelled> {
    // Separate pieces meet along seams at any angle, so only one that carries the surface on says anything.
    let carries_on = |[a, b]: [Span; 2]| surface.outward(a).dot(surface.outward(b)) < -0.7;
    let seams = surface.open.seams.iter().filter(|&&[a, b]| !a.agrees_with(b) && carries_on([a, b]));
    let conflicts: Vec<[Span; 2]> = surface.edges.conflicts.iter().chain(seams).copied().collect();
    if conflicts.is_empty() {
        return Ok(Vec::new());
    }
    let patch_of_face = patches_across_crowded_edges(surface);
    let patch_of = |span: Span| patch_of_face[span.face() as usize];

    let mut patches: BTreeMap<u32, Patch> =
        conflicts.as_flattened().iter().map(|&span| (patch_of(span), Patch::default())).collect();
    for (face, patch) in (0..).zip(&patch_of_face) {
        if let Some(patch) = patches.get_mut(patch) {
            patch.faces.push(face);
            patch.area += surface.shape(face).area();
        }
    }
    let opposed = surface.scan("Checking winding", conflicts.len(), |index, opposed| {
        let [a, b] = conflicts[index];
        let is_larger = |a, b| patches[&patch_of(a)].area >= patches[&patch_of(b)].area;
        let [larger, smaller] = if is_larger(a, b) { [a, b] } else { [b, a] };
        let is_floor = |span| is_stood_on(surface, span) && is_in_the_open(surface, &patches[&patch_of(span)]);
        if patch_of(a) != patch_of(b) && !is_stood_on(surface, larger) && !is_floor(smaller) {
            opposed.extend([[a, b], [b, a]].map(|pair| pair.map(patch_of)));
        }
    })?;
    for [patch, other] in opposed {
        patches.entry(patch).or_default().opposed.insert(other);
    }

    let mut defects = Vec::new();
    while let Some((_, start)) = patches.pop_first() {
        let wrong = wrong_side(surface, two_sides(start, &mut patches));
        defects.extend(wrong.iter().map(|patch| defect(surface, &patch.faces)));
    }
    Ok(defects)
}

/// For each face, its patch. A floor stays one patch where something stands on its edges.
fn patches_across_crowded_edges(surface: &Surface) -> Vec<u32> {
    let patch_of = &surface.shells.patch_of;
    let mut sets = DisjointSets::new(patch_of.len());
    for spans in surface.edges.crowded.iter().filter(|spans| spans.len() <= 4) {
        for (&a, &b) in spans.iter().flat_map(|a| spans.iter().map(move |b| (a, b))) {
            if surface.carries_on(a, b) {
                sets.join(patch_of[a.face() as usize], patch_of[b.face() as usize]);
            }
        }
    }
    patch_of.iter().map(|&patch| sets.find(patch)).collect()
}

/// Whether any of a patch looks onto open space. A flipped side of a solid looks into the solid.
fn is_in_the_open(surface: &Surface, patch: &Patch) -> bool {
    let mut samples = patch.faces.iter().step_by(patch.faces.len().div_ceil(16)).map(|&face| surface.shape(face));
    samples.any(|shape| !surface.is_buried(shape.centroid(), shape.normal()))
}

/// A crate with no bottom that stands on a floor's very edge conflicts with it, but hides that floor.
fn is_stood_on(surface: &Surface, span: Span) -> bool {
    let shape = surface.shape(span.face());
    surface.is_buried(surface.middle(span).move_towards(shape.centroid(), surface.metres(0.01)), shape.normal())
}

/// Takes out all the patches that are connected to `start`, sorted by which way they are wound.
fn two_sides(start: Patch, patches: &mut BTreeMap<u32, Patch>) -> [Vec<Patch>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    let mut waiting = vec![(start, 0)];
    while let Some((patch, side)) = waiting.pop() {
        waiting.extend(patch.opposed.iter().filter_map(|other| patches.remove(other)).map(|other| (other, 1 - side)));
        sides[side].push(patch);
    }
    sides
}

/// The smaller side. Of two halves, it is the one that the file's normals contradict, or that faces down.
fn wrong_side(surface: &Surface, [first, second]: [Vec<Patch>; 2]) -> Vec<Patch> {
    let area = |side: &[Patch]| side.iter().map(|patch| patch.area).sum::<f64>();
    let doubts = |side: &[Patch]| {
        let faces = || side.iter().flat_map(|patch| &patch.faces);
        let contradicted = faces().any(|&face| surface.mesh.normals_disagree(surface.faces[face as usize].triangle));
        let rise: f64 = faces().map(|&face| surface.world.up.height(surface.shape(face).scaled_normal())).sum();
        (contradicted, rise < -1e-3 * area(side))
    };
    let halves = (area(&first) - area(&second)).abs() < 1e-3 * area(&first);
    let first_is_wrong = if halves { doubts(&first) > doubts(&second) } else { area(&first) < area(&second) };
    if first_is_wrong { first } else { second }
}

fn defect(surface: &Surface, faces: &[u32]) -> Defect {
    let defect = surface.defect_over(Rule::Flipped, Severity::Error, faces);
    Defect { facing: -defect.facing, ..defect }.with_message(|defect| {
        format!(
            "{} {} {} wound against the faces around, so one-sided collision lets players through; flip {}",
            text::count(faces.len(), "triangle"),
            defect.place(),
            by_count(faces.len(), "is", "are"),
            by_count(faces.len(), "it", "them"),
        )
    })
}

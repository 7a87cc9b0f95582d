//! Patches that are wound one way, and the sides that they take where they conflict.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::is_smooth;
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::check::groups;
use crate::check::surface::{Link, Span, Surface};

/// The patches that are wound one way, and those that are wound the other. Each is its faces, ascending.
pub(super) type Sides = [Vec<Vec<u32>>; 2];

pub(super) struct Patches<'a> {
    surface: &'a Surface<'a>,
    /// For each face, the lowest of its patch.
    pub of_face: Vec<u32>,
}

#[derive(Default)]
struct Patch {
    faces: Vec<u32>,
    area: f64,
    /// The patches that it is wound against.
    opposed: BTreeSet<u32>,
}

impl<'a> Patches<'a> {
    pub fn across_smooth_seams(surface: &'a Surface<'a>) -> Self {
        Self::new(surface, |seam| is_smooth(surface, seam))
    }

    pub fn across_all_seams(surface: &'a Surface<'a>) -> Self {
        Self::new(surface, |_| true)
    }

    fn new(surface: &'a Surface<'a>, joins: impl Fn([Span; 2]) -> bool) -> Self {
        let mut sets = surface.joined_across_twins();
        for [a, b] in surface.open.seams.iter().filter(|&&[a, b]| a.agrees_with(b) && joins([a, b])) {
            sets.join(a.face(), b.face());
        }
        // A floor stays one patch where something stands on its edges.
        for spans in surface.edges.crowded.iter().filter(|spans| spans.len() <= 4) {
            for (&a, &b) in spans.iter().flat_map(|a| spans.iter().map(move |b| (a, b))) {
                if surface.carries_on(a, b) {
                    sets.join(a.face(), b.face());
                }
            }
        }
        Self { surface, of_face: (0..surface.faces.len() as u32).map(|face| sets.find(face)).collect() }
    }

    fn of(&self, span: Span) -> u32 {
        self.of_face[span.face() as usize]
    }

    /// Each set of patches that conflict with each other. With `trusts_smooth`, a conflict in a smooth surface counts
    /// whatever stands on it.
    pub fn opposed_sides(&self, conflicts: &[[Span; 2]], trusts_smooth: bool) -> Result<Vec<Sides>, Cancelled> {
        let surface = self.surface;
        let mut patches: BTreeMap<u32, Patch> =
            conflicts.as_flattened().iter().map(|&span| (self.of(span), Patch::default())).collect();
        for (face, patch) in (0..).zip(&self.of_face) {
            if let Some(patch) = patches.get_mut(patch) {
                patch.faces.push(face);
                patch.area += surface.shape(face).area();
            }
        }
        let opposed = surface.scan("Checking winding", conflicts.len(), |index, opposed| {
            let [a, b] = conflicts[index];
            let [larger, smaller] =
                if patches[&self.of(a)].area >= patches[&self.of(b)].area { [a, b] } else { [b, a] };
            let is_floor = |span| is_stood_on(surface, span) && is_in_the_open(surface, &patches[&self.of(span)]);
            let is_plain = || trusts_smooth && is_smooth(surface, [a, b]) && !is_stood_on(surface, smaller);
            if self.of(a) != self.of(b) && (!is_stood_on(surface, larger) && !is_floor(smaller) || is_plain()) {
                opposed.extend([[a, b], [b, a]].mapped(|pair| pair.mapped(|span| self.of(span))));
            }
        })?;
        for [patch, other] in opposed {
            patches.entry(patch).or_default().opposed.insert(other);
        }
        let mut all = Vec::new();
        while let Some((_, start)) = patches.pop_first() {
            all.extend((!start.opposed.is_empty()).then(|| two_sides(start, &mut patches)));
        }
        Ok(all)
    }

    /// Among overlapping pieces, a flipped face may agree by chance with some face at its other edges, and so join a
    /// sound patch. It still looks into the solid, with its back to the air that its neighbour faces.
    pub fn wrong_within(&self, conflicts: &[[Span; 2]]) -> Vec<Vec<u32>> {
        let surface = self.surface;
        let is_turned_in = |face: u32| {
            let (middle, normal) = (surface.shape(face).centroid(), surface.normal(face));
            surface.is_buried(middle, normal) && !surface.is_buried(middle, -normal)
        };
        let (mut taken, mut wrong) = (FxHashSet::default(), Vec::new());
        for [own, other] in conflicts.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            let is_telling = self.of(own) == self.of(other) || is_smooth(surface, [own, other]);
            if is_telling && !taken.contains(&own.face()) && is_turned_in(own.face()) && !is_stood_on(surface, other) {
                let mut faces = flat_round(surface, own.face());
                // Sound ground that is only hidden here comes out into the open somewhere.
                if groups::spread(&faces, 16).all(|&face| is_turned_in(face)) {
                    faces.sort_unstable();
                    wrong.push(faces.clone());
                }
                taken.extend(faces);
            }
        }
        wrong
    }
}

/// The faces that carry this one on in about its plane.
fn flat_round(surface: &Surface, start: u32) -> Vec<u32> {
    let (mut faces, mut waiting) = (FxHashSet::from_iter([start]), vec![start]);
    while let Some(face) = waiting.pop() {
        for edge in 3 * face..3 * face + 3 {
            if let Link::Twin(twin) = surface.edges.across(edge)
                && surface.carries_on(surface.span(edge), surface.span(twin))
                && faces.insert(twin / 3)
            {
                waiting.push(twin / 3);
            }
        }
    }
    faces.into_iter().collect()
}

/// Whether any of a patch looks onto open space. A flipped side of a solid looks into the solid.
fn is_in_the_open(surface: &Surface, patch: &Patch) -> bool {
    let mut samples = groups::spread(&patch.faces, 16).map(|&face| surface.shape(face));
    samples.any(|shape| !surface.is_buried(shape.centroid(), shape.normal()))
}

/// A crate with no bottom that stands on a floor's very edge conflicts with it, but hides that floor.
fn is_stood_on(surface: &Surface, span: Span) -> bool {
    let shape = surface.shape(span.face());
    surface.is_buried(surface.middle(span).move_towards(shape.centroid(), surface.metres(0.01)), shape.normal())
}

/// Takes out all the patches that are connected to `start`.
fn two_sides(start: Patch, patches: &mut BTreeMap<u32, Patch>) -> Sides {
    let mut sides = [Vec::new(), Vec::new()];
    let mut waiting = vec![(start, 0)];
    while let Some((patch, side)) = waiting.pop() {
        waiting.extend(patch.opposed.iter().filter_map(|other| patches.remove(other)).map(|other| (other, 1 - side)));
        sides[side].push(patch.faces);
    }
    sides
}

//! A mesh while it is being read: exact positions, and polygons that are still plain fans.
//!
//! Neither the origin nor the right split of a polygon is known until every vertex has been read.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::error::{Cause, vertex_count};
use super::limits;
use super::polygon::{self, Split};
use super::warnings::{Oddities, Oddity};
use crate::arrays::{self, Mapped};
use crate::mesh::{NO_NORMAL, RawMesh, Run, bulk, choose_origin, sample_of};
use crate::text::{count, significant};
use crate::{Mesh, Progress};

/// Rounding that moves a vertex by more than this share of a typical edge is worth a warning.
const NOTICEABLE_ROUNDING: f64 = 1e-3;

/// Positions are rounded in this many steps, and the exact ones freed after each, so that little is held twice.
const ROUNDING_STEPS: usize = 4;

/// A position as the file gives it.
#[derive(Clone, Copy)]
pub(super) struct Position(pub DVec3);

/// Where the faces of one stretch of a file count vertices and normals from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbering {
    FromFile,
    FromStretch,
}

#[derive(Default)]
pub(super) struct Draft {
    pub positions: Vec<Position>,
    /// All but the origin and the positions.
    pub raw: RawMesh,
    /// The triangles of each face that has more than three corners.
    pub fans: Vec<Range<u32>>,
    pub oddities: Oddities,
    /// What else the file holds, to tell when it has no triangles: a count and a noun.
    pub others: Vec<(usize, &'static str)>,
}

impl Draft {
    /// Has all cores take the page faults of so many, which would else fall to the one thread that joins stretches on.
    pub fn reserve(&mut self, vertices: u64, triangles: u64) {
        bulk::reserve(&mut self.positions, vertices as usize);
        bulk::reserve(&mut self.raw.triangles, triangles as usize);
    }

    /// Adds a face as a fan. `line` is 0 in a binary file.
    #[inline(always)]
    pub fn push_face(&mut self, mut corners: impl ExactSizeIterator<Item = u32>, line: u32) -> Result<(), Cause> {
        let (count, first) = (corners.len(), self.raw.triangles.len() as u32);
        if let (Some(apex), Some(mut last)) = (corners.next(), corners.next()) {
            for next in corners {
                self.raw.triangles.push([apex, std::mem::replace(&mut last, next), next]);
            }
        }
        match count {
            ..3 => self.oddities.note(Oddity::ShortFace, line),
            3 => {}
            4.. => self.fans.push(first..self.raw.triangles.len() as u32),
        }
        if line > 0 {
            arrays::pad(&mut self.raw.lines, self.raw.triangles.len(), line);
        }
        self.check_limits()
    }

    #[inline]
    pub fn check_limits(&self) -> Result<(), Cause> {
        limits::TRIANGLES.check(self.raw.triangles.len() as u64)?;
        limits::VERTICES.check(self.positions.len().max(self.raw.normals.len()) as u64)
    }

    pub fn has_room_for(&self, later: &Self) -> bool {
        let triangles = self.raw.triangles.len() + later.raw.triangles.len();
        let vertices = self.positions.len() + later.positions.len();
        limits::TRIANGLES.check(triangles as u64).and(limits::VERTICES.check(vertices as u64)).is_ok()
    }

    /// Adds what a later stretch of the file holds, whose lines count on from `lines_before`.
    pub fn append(&mut self, later: &mut Self, numbering: Numbering, lines_before: u32) {
        let (raw, more) = (&mut self.raw, &mut later.raw);
        let shift = |before: usize| if numbering == Numbering::FromStretch { before as u32 } else { 0 };
        let (vertices, normals) = (shift(self.positions.len()), shift(raw.normals.len()));
        let (first, parts) = (raw.triangles.len() as u32, raw.part_names.len() as u32);
        bulk::append(&mut self.positions, later.positions.iter().copied());
        bulk::append(&mut raw.normals, more.normals.iter().copied());
        bulk::append(
            &mut raw.triangles,
            more.triangles.iter().map(|corners| corners.mapped(|corner| corner + vertices)),
        );
        if !more.corner_normals.is_empty() {
            raw.corner_normals.resize(first as usize, [NO_NORMAL; 3]);
            let shifted = |slots: &[u32; 3]| slots.mapped(|slot| slot.saturating_add(normals));
            bulk::append(&mut raw.corner_normals, more.corner_normals.iter().map(shifted));
        }
        bulk::append(&mut raw.lines, more.lines.iter().map(|line| line.saturating_add(lines_before)));
        raw.runs.extend(more.runs.iter().map(|run| Run { first: first + run.first, part: parts + run.part, ..*run }));
        raw.part_names.append(&mut more.part_names);
        self.fans.extend(later.fans.iter().map(|fan| first + fan.start..first + fan.end));
        self.oddities.absorb(&mut later.oddities, lines_before);
    }

    /// Empties all that [`Self::append`] takes, and keeps the large arrays' memory.
    pub fn clear(&mut self) {
        self.positions.clear();
        self.raw.normals.clear();
        self.raw.triangles.clear();
        self.raw.corner_normals.clear();
        self.raw.lines.clear();
        self.raw.runs.clear();
        self.raw.part_names.clear();
        self.fans.clear();
        self.oddities = Oddities::default();
    }

    /// Every index must be in range by now.
    pub fn finish(mut self, warnings: &mut Vec<String>, progress: &Progress) -> Result<Mesh, Cause> {
        if self.raw.triangles.is_empty() {
            return Err(self.no_triangles(self.positions.len()));
        }
        self.split_polygons(progress)?;
        warnings.extend(self.oddities.warnings());
        self.round_positions(warnings).finish().map_err(|_| Cause::NothingFinite)
    }

    /// The error that says what the file holds instead.
    pub fn no_triangles(&self, vertices: usize) -> Cause {
        let skipped = [
            (self.oddities.times(Oddity::ShortFace), "incomplete face"),
            (self.oddities.times(Oddity::Curve), "curve or surface statement"),
            (self.oddities.times(Oddity::UnknownStatement), "unknown statement"),
        ];
        let others = self.others.iter().chain(&skipped).filter(|(times, _)| *times > 0);
        let vertices = (vertices > 0).then(|| vertex_count(vertices));
        let items: Vec<String> = vertices.into_iter().chain(others.map(|&(times, noun)| count(times, noun))).collect();
        let holds = match items.as_slice() {
            [] => "no geometry at all".to_owned(),
            [only] => format!("only {only}"),
            [most @ .., last] => format!("only {} and {last}", most.join(", ")),
        };
        Cause::NoTriangles { holds }
    }

    /// Splits afresh each polygon that its fan does not cover.
    fn split_polygons(&mut self, progress: &Progress) -> Result<(), Cause> {
        const BATCH: usize = 1024;
        let fans = std::mem::take(&mut self.fans);
        progress.begin("Splitting polygons", fans.len())?;
        let split_batch = |batch: &[Range<u32>]| {
            let mut outline = Vec::new();
            let mut splits = Vec::new();
            for fan in batch.iter().map(|fan| fan.start as usize..fan.end as usize) {
                outline.clear();
                outline.extend(ring(&self.raw.triangles[fan.clone()]).map(|vertex| self.positions[vertex as usize].0));
                if !polygon::fan_covers(&outline) {
                    progress.advance(0)?;
                    splits.push((fan, polygon::split(&outline)));
                }
            }
            progress.advance(batch.len()).map(|()| splits)
        };
        let batches: Vec<_> = bulk::map(fans.chunks(BATCH), split_batch).into_iter().collect::<Result<_, _>>()?;
        for (fan, Split { triangles, is_exact }) in batches.into_iter().flatten() {
            if !is_exact {
                self.oddities.note(Oddity::CrossedPolygon, self.raw.lines.get(fan.start).copied().unwrap_or(0));
            }
            for slots in [&mut self.raw.triangles, &mut self.raw.corner_normals] {
                if let Some(slots) = slots.get_mut(fan.clone()) {
                    let ring: Vec<u32> = ring(slots).collect();
                    for (slot, corners) in slots.iter_mut().zip(&triangles) {
                        *slot = corners.mapped(|corner| ring[corner as usize]);
                    }
                }
            }
        }
        Ok(())
    }

    fn round_positions(mut self, warnings: &mut Vec<String>) -> RawMesh {
        // Sampled through the triangles, so that unused vertices have no say.
        let corners = |triangle: &[u32; 3]| triangle.mapped(|vertex| self.positions[vertex as usize].0);
        let sample: Vec<[DVec3; 3]> = sample_of(&self.raw.triangles).map(corners).collect();
        let origin = choose_origin(sample.as_flattened());
        let noticeable = NOTICEABLE_ROUNDING * typical_edge(&sample);

        let round = |(exact, rounded): (&[Position], &mut [Vec3])| {
            let (mut moved, mut furthest) = (0, 0.0_f64);
            for (&Position(exact), local) in exact.iter().zip(rounded) {
                *local = (exact - origin).as_vec3();
                let error = (exact - origin - local.as_dvec3()).abs().max_element();
                if error > noticeable && local.is_finite() {
                    (moved, furthest) = (moved + 1, furthest.max(error));
                }
            }
            (moved, furthest)
        };
        let mut positions = bulk::zeroed(self.positions.len());
        let (step, mut tallies) = (positions.len().div_ceil(ROUNDING_STEPS).max(64 * bulk::SPAN), Vec::new());
        for rounded in positions.rchunks_mut(step) {
            let first = self.positions.len() - rounded.len();
            let exact = self.positions[first..].chunks(bulk::SPAN);
            tallies.extend(bulk::map(exact.zip(rounded.chunks_mut(bulk::SPAN)), round));
            self.positions.truncate(first);
            self.positions.shrink_to_fit();
        }
        let (moved, furthest) = tallies.into_iter().fold((0, 0.0_f64), |all, one| (all.0 + one.0, all.1.max(one.1)));
        if moved > 0 {
            warnings.push(format!(
                "rounded {} far from the rest of the mesh by up to {}; open distant pieces one at a time for full precision",
                vertex_count(moved),
                significant(furthest, 2),
            ));
        }
        RawMesh { origin, positions, ..self.raw }
    }
}

/// The corners of the polygon that a fan was made from.
fn ring(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2]))
}

/// The median length of the edges, or infinity where none has a length.
fn typical_edge(triangles: &[[DVec3; 3]]) -> f64 {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [a.distance(b), b.distance(c), c.distance(a)]);
    let mut lengths: Vec<f64> = edges.filter(|length| length.is_normal()).collect();
    match lengths.len() {
        0 => f64::INFINITY,
        count => *lengths.select_nth_unstable_by(count / 2, f64::total_cmp).1,
    }
}

//! A mesh while it is being read: exact positions, and polygons that are still plain fans.
//!
//! Neither the origin nor the right split of a polygon is known until every vertex has been read.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::error::{Cause, vertex_count};
use super::limits;
use super::polygon::{self, Split};
use super::warnings::{Oddities, Oddity};
use crate::mesh::{RawMesh, choose_origin, sample_of};
use crate::text::{count, significant};
use crate::{Mesh, Progress};

/// Rounding that moves a vertex by more than this share of a typical edge is worth a warning.
const NOTICEABLE_ROUNDING: f64 = 1e-3;

/// A position as the file gives it. It is aligned like a `Vec3`, so that an array of them is
/// rounded to `f32` in place and the two arrays never exist side by side.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
pub(super) struct Position(pub DVec3);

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
    /// Adds a face as a fan. `line` is 0 in a binary file.
    pub fn push_face(&mut self, mut corners: impl ExactSizeIterator<Item = u32>, line: u32) -> Result<(), Cause> {
        let (count, first) = (corners.len(), self.raw.triangles.len() as u32);
        if let (Some(apex), Some(mut last)) = (corners.next(), corners.next()) {
            self.raw.triangles.extend(corners.map(|next| [apex, std::mem::replace(&mut last, next), next]));
        }
        match count {
            ..3 => self.oddities.note(Oddity::ShortFace, line),
            3 => {}
            4.. => self.fans.push(first..self.raw.triangles.len() as u32),
        }
        if line > 0 {
            self.raw.lines.resize(self.raw.triangles.len(), line);
        }
        self.check_limits()
    }

    pub fn check_limits(&self) -> Result<(), Cause> {
        limits::TRIANGLES.check(self.raw.triangles.len() as u64)?;
        limits::VERTICES.check(self.positions.len().max(self.raw.normals.len()) as u64)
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
        let batches: Vec<_> = fans.par_chunks(BATCH).map(split_batch).collect::<Result<_, _>>()?;
        for (fan, Split { triangles, is_exact }) in batches.into_iter().flatten() {
            if !is_exact {
                self.oddities.note(Oddity::CrossedPolygon, self.raw.lines.get(fan.start).copied().unwrap_or(0));
            }
            for slots in [&mut self.raw.triangles, &mut self.raw.corner_normals] {
                if let Some(slots) = slots.get_mut(fan.clone()) {
                    let ring: Vec<u32> = ring(slots).collect();
                    for (slot, corners) in slots.iter_mut().zip(&triangles) {
                        *slot = corners.map(|corner| ring[corner as usize]);
                    }
                }
            }
        }
        Ok(())
    }

    fn round_positions(self, warnings: &mut Vec<String>) -> RawMesh {
        // Sampled through the triangles, so that unused vertices have no say.
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| self.positions[vertex as usize].0);
        let sample: Vec<[DVec3; 3]> = sample_of(&self.raw.triangles).map(corners).collect();
        let origin = choose_origin(sample.as_flattened());
        let noticeable = NOTICEABLE_ROUNDING * typical_edge(&sample);

        let (mut moved, mut furthest) = (0, 0.0_f64);
        let round = |Position(exact): Position| {
            let local = (exact - origin).as_vec3();
            let error = (exact - origin - local.as_dvec3()).abs().max_element();
            if error > noticeable && local.is_finite() {
                (moved, furthest) = (moved + 1, furthest.max(error));
            }
            local
        };
        let mut positions: Vec<_> = self.positions.into_iter().map(round).collect();
        positions.shrink_to_fit();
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
    lengths.sort_unstable_by(f64::total_cmp);
    lengths.get(lengths.len() / 2).copied().unwrap_or(f64::INFINITY)
}

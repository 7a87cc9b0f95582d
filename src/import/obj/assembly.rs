//! Joining parsed chunks, in file order, into one draft.

use super::chunk::{Chunk, resolve};
use super::parts::Parts;
use crate::arrays::Mapped;
use crate::import::draft::Draft;
use crate::import::error::{Cause, Fault, Place};
use crate::import::warnings::Oddity;
use crate::mesh::{NO_NORMAL, bulk};

pub(super) struct Assembly {
    draft: Draft,
    parts: Parts,
    lines: u32,
    polylines: usize,
    points: usize,
    /// How many vertices and normals the faces so far need. A face may come before its vertices.
    vertices_needed: u32,
    normals_needed: u32,
}

impl Assembly {
    pub fn new(stem: &str) -> Self {
        let (draft, parts) = (Draft::default(), Parts::new(stem));
        Self { draft, parts, lines: 0, polylines: 0, points: 0, vertices_needed: 0, normals_needed: 0 }
    }

    pub fn append(&mut self, chunk: &mut Chunk) -> Result<(), Fault> {
        self.check(chunk)?;
        let Draft { positions, raw, fans, oddities, .. } = &mut self.draft;
        if chunk.has_relative_slots {
            resolve_all(&mut chunk.triangles, positions.len());
            resolve_all(&mut chunk.corner_normals, raw.normals.len());
        }
        self.vertices_needed = self.vertices_needed.max(needed(&chunk.triangles));
        self.normals_needed = self.normals_needed.max(needed(&chunk.corner_normals));

        let (first, lines) = (raw.triangles.len() as u32, self.lines);
        bulk::append(positions, chunk.positions.iter().copied());
        bulk::append(&mut raw.normals, chunk.normals.iter().copied());
        bulk::append(&mut raw.triangles, chunk.triangles.iter().copied());
        if !chunk.corner_normals.is_empty() {
            raw.corner_normals.resize(first as usize, [NO_NORMAL; 3]);
            bulk::append(&mut raw.corner_normals, chunk.corner_normals.iter().copied());
        }
        bulk::append(&mut raw.lines, chunk.lines.iter().map(|line| line.saturating_add(lines)));
        fans.extend(chunk.fans.iter().map(|fan| first + fan.start..first + fan.end));
        for (triangles, label) in chunk.labels.drain(..) {
            self.parts.apply(label, first + triangles, raw);
        }
        oddities.absorb(&mut chunk.oddities, lines);
        self.lines = lines.saturating_add(chunk.line);
        self.polylines += chunk.polylines;
        self.points += chunk.points;
        Ok(self.draft.check_limits()?)
    }

    /// Reports the chunk's first fault, now that its place in the file is known.
    fn check(&self, chunk: &mut Chunk) -> Result<(), Fault> {
        let in_file = |line: u32| Place::Line(line.saturating_add(self.lines));
        if let Some(reach) = chunk.reaches.iter().find(|reach| reach.needs > self.draft.positions.len()) {
            return Err(Cause::BeforeFirstVertex { index: reach.index }.at(in_file(reach.line)));
        }
        match chunk.fault.take() {
            Some(Fault { place: Place::Line(line), cause }) => Err(cause.at(in_file(line))),
            Some(fault) => Err(fault),
            None => Ok(()),
        }
    }

    /// The draft, and the arguments of each `mtllib`.
    pub fn finish(mut self) -> Result<(Draft, Vec<String>), Fault> {
        self.check_vertex_indices()?;
        self.forget_missing_normals();
        self.parts.cover(self.draft.raw.triangles.len() as u32, &mut self.draft.raw);
        self.draft.others = vec![(self.polylines, "line"), (self.points, "point")];
        Ok((self.draft, self.parts.libraries))
    }

    fn check_vertex_indices(&self) -> Result<(), Fault> {
        let (raw, vertices) = (&self.draft.raw, self.draft.positions.len());
        if self.vertices_needed as usize <= vertices {
            return Ok(());
        }
        let mut corners = raw.triangles.as_flattened().iter().enumerate();
        corners.find(|&(_, &vertex)| vertex as usize >= vertices).map_or(Ok(()), |(corner, &vertex)| {
            Err(Cause::NoSuchVertex { index: i64::from(vertex) + 1, vertices }.at(Place::Line(raw.lines[corner / 3])))
        })
    }

    fn forget_missing_normals(&mut self) {
        let Draft { raw, oddities, .. } = &mut self.draft;
        let normals = raw.normals.len() as u32;
        if self.normals_needed > normals {
            for (slots, &line) in raw.corner_normals.iter_mut().zip(&raw.lines) {
                let known = slots.mapped(|slot| if slot < normals { slot } else { NO_NORMAL });
                if known != *slots {
                    oddities.note(Oddity::MissingNormal, line);
                    *slots = known;
                }
            }
        }
        if normals == 0 {
            raw.corner_normals = Vec::new();
        }
    }
}

fn resolve_all(slots: &mut [[u32; 3]], before: usize) {
    slots.as_flattened_mut().iter_mut().for_each(|slot| *slot = resolve(*slot, before as u32));
}

/// One past the highest index. `NO_NORMAL` wraps round to 0, and so needs nothing.
fn needed(slots: &[[u32; 3]]) -> u32 {
    slots.as_flattened().iter().fold(0, |most, slot| most.max(slot.wrapping_add(1)))
}

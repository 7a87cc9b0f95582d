//! What one chunk of an OBJ file holds. Its lines and triangles count from its own start.

use std::ops::Range;

use glam::Vec3;

use super::{common, statement};
use crate::import::draft::Position;
use crate::import::error::{Cause, Fault, Place};
use crate::import::warnings::{Oddities, Oddity};
use crate::mesh::NO_NORMAL;

/// A negative index counts back from the last vertex read, and a chunk does not know how many came
/// before it. So it stores this plus the offset from its own first vertex. Offsets are under 2³⁰
/// either way, so the top bit of a slot tells the two kinds apart.
const RELATIVE: u32 = 3 << 30;

/// The index that a slot stands for, in a chunk with `before` vertices or normals before it.
/// One that reaches back past the first gives an index that no array has.
pub(super) fn resolve(slot: u32, before: u32) -> u32 {
    if slot >= 1 << 31 && slot != NO_NORMAL {
        slot.wrapping_sub(RELATIVE).wrapping_add(before).min(NO_NORMAL - 1)
    } else {
        slot
    }
}

/// A face's corner as written: from 1, or negative to count back. `normal` is 0 where there is none.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub vertex: i32,
    pub normal: i32,
}

/// A statement that names something.
pub(super) enum Label {
    Object(String),
    Group(String),
    Material(String),
    Library(String),
}

/// A negative index that needs vertices from before the chunk.
pub(super) struct Reach {
    pub needs: usize,
    pub index: i32,
    pub line: u32,
}

#[derive(Default)]
pub(super) struct Chunk {
    pub positions: Vec<Position>,
    pub normals: Vec<Vec3>,
    /// Slots for [`resolve`].
    pub triangles: Vec<[u32; 3]>,
    /// Slots for [`resolve`], up to the last triangle that has any.
    pub corner_normals: Vec<[u32; 3]>,
    pub lines: Vec<u32>,
    pub fans: Vec<Range<u32>>,
    /// Each with the number of triangles before it.
    pub labels: Vec<(u32, Label)>,
    /// Each reaches further back than the one before.
    pub reaches: Vec<Reach>,
    pub has_relative_slots: bool,
    pub polylines: usize,
    pub points: usize,
    pub oddities: Oddities,
    /// The line being parsed, and in the end the number of lines.
    pub line: u32,
    /// Parsing stopped here.
    pub fault: Option<Fault>,
}

impl Chunk {
    pub fn parse(&mut self, mut text: &[u8]) {
        self.clear();
        let mut corners = Vec::new();
        loop {
            text = common::parse_run(self, text, &mut corners);
            if text.is_empty() {
                return;
            }
            let line = self.line + 1;
            match statement::parse(self, text, &mut corners) {
                Ok(rest) => text = rest,
                Err(cause) => return self.fault = Some(cause.at(Place::Line(line))),
            }
        }
    }

    pub fn fail_to_read(&mut self, cause: Cause) {
        self.clear();
        let place = if matches!(cause, Cause::PastLimit(_)) { Place::Line(1) } else { Place::Nowhere };
        self.fault = Some(cause.at(place));
    }

    /// Keeps the large arrays' memory. Labels, oddities and the fault were taken by the assembly.
    fn clear(&mut self) {
        self.positions.clear();
        self.normals.clear();
        self.triangles.clear();
        self.corner_normals.clear();
        self.lines.clear();
        self.fans.clear();
        self.reaches.clear();
        (self.has_relative_slots, self.polylines, self.points, self.line) = (false, 0, 0, 0);
    }

    #[inline]
    pub fn push_normal(&mut self, normal: Vec3) {
        if !normal.is_finite() {
            self.oddities.note(Oddity::UnusableNormal, self.line);
        }
        self.normals.push(normal);
    }

    pub fn push_label(&mut self, label: Label) {
        self.labels.push((self.triangles.len() as u32, label));
    }

    /// Adds a face as a fan. No vertex index may be 0, and no index past the limit on vertices.
    #[inline]
    pub fn push_face(&mut self, corners: &[Corner]) {
        match *corners {
            [a, b, c] => self.push_triangle([a, b, c]),
            [apex, ref rim @ ..] if rim.len() > 2 => {
                let first = self.triangles.len() as u32;
                rim.windows(2).for_each(|edge| self.push_triangle([apex, edge[0], edge[1]]));
                self.fans.push(first..self.triangles.len() as u32);
            }
            _ => self.oddities.note(Oddity::ShortFace, self.line),
        }
    }

    #[inline(always)]
    fn push_triangle(&mut self, corners: [Corner; 3]) {
        let [a, b, c] = corners;
        let any_normal = a.normal | b.normal | c.normal;
        let (vertices, normals) = if (a.vertex | b.vertex | c.vertex | any_normal) < 0 {
            self.relative_slots(corners)
        } else {
            // A normal of 0 wraps round to `NO_NORMAL`.
            (corners.map(|corner| (corner.vertex - 1) as u32), corners.map(|corner| (corner.normal - 1) as u32))
        };
        if any_normal != 0 {
            if self.corner_normals.len() < self.triangles.len() {
                self.corner_normals.resize(self.triangles.len(), [NO_NORMAL; 3]);
            }
            self.corner_normals.push(normals);
        }
        self.triangles.push(vertices);
        self.lines.push(self.line);
    }

    fn relative_slots(&mut self, corners: [Corner; 3]) -> ([u32; 3], [u32; 3]) {
        self.has_relative_slots = true;
        let (vertices, normals) = (self.positions.len(), self.normals.len());
        for Corner { vertex: index, .. } in corners {
            let needs = (index.min(0).unsigned_abs() as usize).saturating_sub(vertices);
            if needs > self.reaches.last().map_or(0, |reach| reach.needs) {
                self.reaches.push(Reach { needs, index, line: self.line });
            }
        }
        let slot = |index: i32, count: usize| match index {
            ..0 => (RELATIVE + count as u32).wrapping_add_signed(index),
            0.. => (index - 1) as u32,
        };
        (corners.map(|corner| slot(corner.vertex, vertices)), corners.map(|corner| slot(corner.normal, normals)))
    }
}

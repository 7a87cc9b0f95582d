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
#[derive(Clone, Copy)]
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

    /// Adds a face as a fan.
    pub fn push_face(&mut self, corners: &[Corner]) {
        let first = self.triangles.len() as u32;
        for next in 2..corners.len() {
            self.push_triangle(corners[0], corners[next - 1], corners[next]);
        }
        match corners.len() {
            ..3 => self.oddities.note(Oddity::ShortFace, self.line),
            3 => {}
            4.. => self.fans.push(first..self.triangles.len() as u32),
        }
    }

    /// No vertex index may be 0, and no index past the limit on vertices.
    #[inline(always)]
    pub fn push_triangle(&mut self, a: Corner, b: Corner, c: Corner) {
        if (a.normal | b.normal | c.normal) != 0 {
            if self.corner_normals.len() < self.triangles.len() {
                self.corner_normals.resize(self.triangles.len(), [NO_NORMAL; 3]);
            }
            let slots = [self.normal_slot(a.normal), self.normal_slot(b.normal), self.normal_slot(c.normal)];
            self.corner_normals.push(slots);
        }
        let slots = [self.vertex_slot(a.vertex), self.vertex_slot(b.vertex), self.vertex_slot(c.vertex)];
        self.triangles.push(slots);
        self.lines.push(self.line);
    }

    #[inline(always)]
    fn vertex_slot(&mut self, index: i32) -> u32 {
        let needs = (index.min(0).unsigned_abs() as usize).saturating_sub(self.positions.len());
        if index < 0 && needs > self.reaches.last().map_or(0, |reach| reach.needs) {
            self.reaches.push(Reach { needs, index, line: self.line });
        }
        self.slot(index, self.positions.len())
    }

    /// An index of 0 wraps round to `NO_NORMAL`.
    #[inline(always)]
    fn normal_slot(&mut self, index: i32) -> u32 {
        self.slot(index, self.normals.len())
    }

    #[inline(always)]
    fn slot(&mut self, index: i32, count: usize) -> u32 {
        if index >= 0 {
            return (index - 1) as u32;
        }
        self.has_relative_slots = true;
        (RELATIVE + count as u32).wrapping_add_signed(index)
    }
}

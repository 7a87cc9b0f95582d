//! The whole scene as one surface, joined by position across parts.
//!
//! Vertices and faces are numbered by where they are, not by where the file lists them. So whatever
//! the rules derive from these numbers is the same for any order of faces, and ids stay put.

mod beam;
mod cards;
mod chunks;
mod edges;
mod loops;
mod neighbours;
mod pieces;
mod seams;
mod shells;
mod sight;
mod weld;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::causes::Prop;
use super::play::Reach;
use super::{CheckOptions, Defect, Rule, Severity, Subject};
use crate::arrays::Mapped;
use crate::geometry::{Triangle, rounding};
use crate::mesh::bulk;
use crate::query::Collider;
use crate::query::inside::Solids;
use crate::{Agent, Cancelled, Mesh, Progress, World};
use beam::Beam;
use chunks::in_chunks;
pub(super) use edges::{Edges, Link, Span};
pub(super) use loops::Loop;
pub(super) use seams::{Alongside, OpenEdges, PARALLEL};
pub(super) use shells::{Shell, Shells};

/// The widest gap that is a crack and the highest step that is a lip, in metres, with room for rounding.
const NARROW: f64 = 0.0501;
/// Points nearer than this, in metres, are one. It is just short of the narrowest crack.
const TOUCH: f64 = 0.000_095;

/// Exporters write six decimals, which leaves three points in a line up to this many metres off it.
pub(super) const WRITTEN: f64 = 2e-6;

/// A triangle with its corners as joined vertices, the lowest first and the winding kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Face {
    pub corners: [u32; 3],
    pub triangle: u32,
}

pub(super) struct Surface<'a> {
    pub collider: &'a Collider,
    /// Without the copies and the triangles that have no area.
    pub solids: Solids<'a>,
    pub mesh: &'a Mesh,
    pub world: &'a World,
    /// The agent that sizes are judged against, which in a small model is smaller than the world's.
    pub agent: Agent,
    /// The middle of the agent at each spawn.
    pub spawns: Vec<DVec3>,
    pub reach: Option<&'a Reach>,
    pub progress: &'a Progress,
    vertices: Vec<Vec3>,
    /// The triangles that have an area, each once, sorted.
    pub faces: Vec<Face>,
    pub degenerate: Vec<Face>,
    /// The triangles that repeat one of `faces`.
    pub copies: Vec<Face>,
    /// For each triangle, its place in `faces`, or [`NO_FACE`].
    face_of: Vec<u32>,
    /// The face that each copy repeats, by its triangle.
    originals: FxHashMap<u32, u32>,
    pub edges: Edges,
    pub open: OpenEdges,
    pub shells: Shells,
    looseness: Vec<cards::Looseness>,
    pub neighbours: neighbours::Neighbours,
    part_areas: Vec<f64>,
}

const NO_FACE: u32 = u32::MAX;

impl<'a> Surface<'a> {
    pub fn new(subject: &'a Subject, options: &'a CheckOptions, progress: &'a Progress) -> Result<Self, Cancelled> {
        let (collider, world): (&Collider, _) = (&subject.collider, &options.world);
        let mesh: &Mesh = collider.mesh();
        let weld::Welded { vertices, mut faces, degenerate } = weld::weld(mesh, world.units, progress)?;
        let solids = Solids::new(collider, world, crate::deviation::slack(mesh, world)).turned_with_level();
        let part_areas = bulk::map(mesh.parts(), |part| mesh.area_of(part));
        let copies =
            bulk::gather(faces.len(), |at| (at > 0 && faces[at].corners == faces[at - 1].corners).then(|| faces[at]));
        if !copies.is_empty() {
            faces.dedup_by_key(|face| face.corners);
        }
        let face_of = bulk::scatter(mesh.triangle_count(), NO_FACE, faces.len(), |at| (faces[at].triangle, at as u32));
        let original = |copy: &Face| faces.partition_point(|face| face.corners < copy.corners) as u32;
        let originals = copies.iter().map(|copy| (copy.triangle, original(copy))).collect();
        let solids = solids.without(copies.iter().chain(&degenerate).map(|face| face.triangle));
        let (edges, open, shells, looseness, neighbours) = Default::default();
        let mut surface = Self {
            collider,
            solids,
            mesh,
            world,
            agent: super::rules::judged_agent(world, mesh),
            // A spawn is given at the feet, which lie in a room's own floor.
            spawns: options
                .all_spawns()
                .iter()
                .map(|&feet| feet + world.up.vector() * world.agent.height / 2.0)
                .collect(),
            reach: subject.reach.as_deref(),
            progress,
            vertices,
            faces,
            degenerate,
            copies,
            face_of,
            originals,
            edges,
            open,
            shells,
            looseness,
            neighbours,
            part_areas,
        };
        surface.edges = Edges::new(&surface)?;
        surface.open = OpenEdges::new(&surface)?;
        surface.shells = Shells::new(&surface)?;
        surface.looseness = surface.find_looseness()?;
        surface.neighbours = neighbours::Neighbours::new(&surface)?;
        Ok(surface)
    }

    #[inline]
    pub fn point(&self, vertex: u32) -> DVec3 {
        self.mesh.to_world(self.vertices[vertex as usize])
    }

    #[inline]
    pub fn shape(&self, face: u32) -> Triangle {
        Triangle(self.faces[face as usize].corners.mapped(|vertex| self.point(vertex)))
    }

    #[inline]
    pub fn normal(&self, face: u32) -> DVec3 {
        self.shape(face).normal()
    }

    pub fn area(&self, faces: &[u32]) -> f64 {
        faces.iter().map(|&face| self.shape(face).area()).sum()
    }

    /// The face that a triangle is. A copy or a degenerate triangle is none.
    pub fn face_of(&self, triangle: u32) -> Option<u32> {
        Some(self.face_of[triangle as usize]).filter(|&face| face != NO_FACE)
    }

    /// As [`Self::face_of`], but a copy gives the face that it repeats.
    pub fn face_or_original(&self, triangle: u32) -> Option<u32> {
        self.face_of(triangle).or_else(|| self.originals.get(&triangle).copied())
    }

    /// Points spread over faces by area, each with the normal there.
    pub fn spread_over(&self, faces: &[u32], count: usize) -> Vec<(DVec3, DVec3)> {
        super::groups::spread_over(&faces.iter().map(|&face| self.shape(face)).collect::<Vec<_>>(), count)
    }

    /// The signed volume of the cone from a point to the faces.
    pub fn volume_about(&self, apex: DVec3, faces: &[u32]) -> f64 {
        let cone = |shape @ Triangle([corner, ..]): Triangle| shape.scaled_normal().dot(corner - apex) / 6.0;
        faces.iter().map(|&face| cone(self.shape(face))).sum()
    }

    pub fn is_walkable(&self, face: u32) -> bool {
        self.world.is_walkable(self.normal(face))
    }

    pub fn metres(&self, metres: f64) -> f64 {
        self.world.units.metres(metres)
    }

    /// The widest crack and the highest lip.
    pub fn narrow(&self) -> f64 {
        self.metres(NARROW)
    }

    /// How near something must be to touch an edge with these ends. Far from the origin, rounding decides.
    pub fn touch(&self, ends: impl IntoIterator<Item = DVec3>) -> f64 {
        rounding::between(ends.into_iter().map(|end| end - self.mesh.origin())).max(self.metres(TOUCH))
    }

    /// Runs `visit` for every number below `count` on all threads, and gathers what it finds in order.
    pub fn scan<T: Send>(
        &self,
        stage: &'static str,
        count: usize,
        visit: impl Fn(usize, &mut Vec<T>) + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        self.progress.begin(stage, count)?;
        let batches = bulk::in_spans(count, bulk::batch_size(count), &|range| {
            let mut found = Vec::new();
            self.progress.advance(range.len())?;
            range.for_each(|index| visit(index, &mut found));
            Ok(found)
        });
        batches.into_iter().collect::<Result<_, _>>().map(bulk::joined)
    }

    /// A defect that names these triangles, their parts and the first one's line. The rule adds the rest.
    pub fn defect(&self, rule: Rule, severity: Severity, triangles: impl IntoIterator<Item = u32>) -> Defect {
        let mut triangles: Vec<u32> = triangles.into_iter().collect();
        let line = triangles.first().and_then(|&first| self.mesh.source_line(first));
        triangles.sort_unstable();
        triangles.dedup();
        let mut parts: Vec<&str> = triangles.iter().map(|&t| &*self.mesh.parts()[self.mesh.part_of(t)].name).collect();
        parts.sort_unstable();
        parts.dedup();
        let parts = parts.into_iter().map(str::to_owned).collect();
        let prop = triangles.iter().map(|&triangle| self.prop_of(triangle)).min_by(|a, b| a.area.total_cmp(&b.area));
        Defect { parts, triangles, line, prop, facing: self.world.up.vector(), ..Defect::new(rule, severity) }
    }

    /// The smaller of a triangle's part and its shell: a level may be one part with many props, or many welded parts.
    fn prop_of(&self, triangle: u32) -> Prop {
        let part = self.mesh.part_of(triangle);
        let whole =
            Prop { placing: [part, 0], triangles: self.mesh.parts()[part].triangles, area: self.part_areas[part] };
        let shell = self.face_of(triangle).map(|face| (self.shells.number_of(face), self.shells.of(face)));
        shell.filter(|(_, shell)| shell.faces.len() < whole.triangles).map_or(whole, |(number, shell)| Prop {
            placing: [part, number + 1],
            triangles: shell.faces.len(),
            area: shell.area,
        })
    }

    /// A defect that runs along edges, seen from in front of the first.
    pub fn defect_along(&self, rule: Rule, severity: Severity, spans: &[Span]) -> Defect {
        Defect {
            edges: spans.iter().map(|&span| self.ends(span)).collect(),
            facing: self.normal(spans[0].face()),
            ..self.defect(rule, severity, spans.iter().map(|span| self.faces[span.face() as usize].triangle))
        }
    }

    /// A defect that covers faces: placed on the one nearest their middle, with their area as its size.
    pub fn defect_over(&self, rule: Rule, severity: Severity, faces: &[u32]) -> Defect {
        let shapes: Vec<Triangle> = faces.iter().map(|&face| self.shape(face)).collect();
        let middle = shapes[super::groups::most_central(shapes.iter().map(Triangle::centroid))];
        let defect = self.defect(rule, severity, faces.iter().map(|&face| self.faces[face as usize].triangle));
        Defect {
            position: middle.centroid(),
            size: self.area(faces),
            line: self.mesh.source_line(defect.triangles[0]),
            faces: shapes,
            facing: middle.normal(),
            ..defect
        }
    }
}

//! The triangle mesh: `f32` positions about an `f64` origin, with parts and source lines.

pub(crate) mod bulk;
mod materials;
mod merge;
mod origin;
mod raw;

use std::ops::Range;

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::arrays::Mapped;
use crate::geometry::{Aabb, Triangle};
pub(crate) use origin::{choose_origin, sample_of};
pub(crate) use raw::{Dropped, Material, NO_NORMAL, RawMesh, Run};

/// Triangles in named parts. It always holds at least one, and every corner is finite.
#[derive(Clone, Debug)]
pub struct Mesh {
    raw: RawMesh,
    parts: Vec<Part>,
    bounds: Aabb,
}

/// The faces that share an OBJ object and group, a glTF node or an STL solid.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// The name in the file. Several parts may share one.
    pub name: String,
    /// How many triangles it has; never zero.
    pub triangles: usize,
    /// The box round those triangles.
    pub bounds: Aabb,
    /// The triangles' numbers: several ranges where an OBJ group is reopened.
    #[serde(skip)]
    pub(crate) ranges: Vec<Range<u32>>,
    /// Which of the scene's files it came from.
    #[serde(skip)]
    pub(crate) file: usize,
    /// Its place among the parts that the reader began, some of which may have been left with no triangles.
    #[serde(skip)]
    pub(crate) number_as_read: usize,
}

impl Part {
    /// The numbers of its triangles, ascending.
    pub fn triangle_indices(&self) -> impl Iterator<Item = u32> + '_ {
        self.ranges.iter().flat_map(Range::clone)
    }
}

/// Where a face's normal comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum NormalSource {
    /// The order of the corners
    #[default]
    Winding,
    /// The normalised sum of the file's vertex normals, or the winding where a face has none
    File,
}

/// Why triangles given in memory make no mesh.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// Nothing is left once triangles with a non-finite corner are dropped.
    #[error("there are no triangles with finite corners")]
    NoTriangles,
    /// A corner names a position that is not there.
    #[error("a triangle uses position {index}, but there are only {positions}")]
    BadIndex {
        /// The index that was given.
        index: u32,
        /// How many positions there are.
        positions: usize,
    },
}

impl Mesh {
    /// A mesh of one part from positions and the indices of each triangle's corners.
    pub fn from_indexed(positions: &[DVec3], triangles: &[[u32; 3]]) -> Result<Self, MeshError> {
        if let Some(&index) = triangles.as_flattened().iter().find(|&&i| i as usize >= positions.len()) {
            return Err(MeshError::BadIndex { index, positions: positions.len() });
        }
        let mut raw = RawMesh::with_positions(positions);
        raw.start_part("mesh");
        raw.triangles = triangles.to_vec();
        raw.finish()
    }

    /// A mesh from named lists of triangles.
    pub fn from_parts<Name: Into<String>>(
        parts: impl IntoIterator<Item = (Name, Vec<Triangle>)>,
    ) -> Result<Self, MeshError> {
        let parts: Vec<_> = parts.into_iter().collect();
        let corners: Vec<DVec3> = parts.iter().flat_map(|(_, triangles)| triangles).flat_map(|t| t.0).collect();
        let mut raw = RawMesh::with_positions(&corners);
        for (name, triangles) in parts {
            raw.start_part(name);
            let first = raw.triangles.len() as u32;
            raw.triangles.extend((first..).take(triangles.len()).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]));
        }
        raw.finish()
    }

    /// How many triangles there are. They are numbered from 0 in file order.
    pub fn triangle_count(&self) -> usize {
        self.raw.triangles.len()
    }

    /// The corners of a triangle.
    ///
    /// # Panics
    /// When `index` is not below [`Self::triangle_count`], as does every method that takes one.
    #[inline]
    pub fn triangle(&self, index: u32) -> Triangle {
        Triangle(self.local_corners(index).mapped(|corner| self.to_world(corner)))
    }

    /// About so many triangles from all through the mesh, or all of a smaller one.
    pub(crate) fn sample(&self, about: usize) -> Vec<Triangle> {
        // An odd stride does not fall in step with the rows of a terrain.
        let stride = (self.triangle_count() / about) | 1;
        bulk::look_up(self.triangle_count().div_ceil(stride), |nth| self.triangle((nth * stride) as u32))
    }

    /// A triangle's unit normal, or zero where it has none.
    pub fn normal(&self, index: u32, source: NormalSource) -> DVec3 {
        let from_file = match source {
            NormalSource::Winding => None,
            NormalSource::File => self.file_normal(index),
        };
        from_file.unwrap_or_else(|| self.local_triangle(index).normal())
    }

    /// The parts, in the order of their first triangles.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The index in [`Self::parts`] of the part that holds a triangle.
    pub fn part_of(&self, index: u32) -> usize {
        self.run_of(index).part as usize
    }

    /// The line of its file, counted from 1, that a triangle was read from. Binary files have none.
    pub fn source_line(&self, index: u32) -> Option<u32> {
        self.raw.lines.get(index as usize).copied().filter(|&line| line > 0)
    }

    /// The box round the corners of all triangles.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The area of all triangles.
    pub fn area(&self) -> f64 {
        self.area_within(&(0..self.triangle_count() as u32))
    }

    pub(crate) fn area_of(&self, part: &Part) -> f64 {
        part.ranges.iter().map(|range| self.area_within(range)).sum()
    }

    fn area_within(&self, range: &Range<u32>) -> f64 {
        // Fixed chunks, added in order, give the same sum on any number of threads.
        let chunk_area = |chunk: &[[u32; 3]]| -> f64 {
            let corner = |vertex: u32| self.raw.positions[vertex as usize].as_dvec3();
            chunk.iter().map(|&[a, b, c]| Triangle([corner(a), corner(b), corner(c)]).area()).sum()
        };
        bulk::map(self.raw.triangles[range.start as usize..range.end as usize].chunks(bulk::SPAN), chunk_area)
            .iter()
            .sum()
    }

    /// The faces that were left out because a corner is not finite.
    pub(crate) fn dropped(&self) -> &[Dropped] {
        &self.raw.dropped
    }

    pub(crate) fn origin(&self) -> DVec3 {
        self.raw.origin
    }

    /// Positions about [`Self::origin`]. One that no triangle uses may be non-finite.
    pub(crate) fn positions(&self) -> &[Vec3] {
        &self.raw.positions
    }

    /// Each triangle's corners, as indices into [`Self::positions`].
    pub(crate) fn indices(&self) -> &[[u32; 3]] {
        &self.raw.triangles
    }

    #[inline]
    pub(crate) fn local_corners(&self, index: u32) -> [Vec3; 3] {
        self.raw.triangles[index as usize].mapped(|vertex| self.raw.positions[vertex as usize])
    }

    /// A triangle about [`Self::origin`], exactly as it is stored.
    #[inline]
    pub(crate) fn local_triangle(&self, index: u32) -> Triangle {
        Triangle(self.local_corners(index).mapped(Vec3::as_dvec3))
    }

    #[inline]
    pub(crate) fn to_world(&self, local: Vec3) -> DVec3 {
        self.raw.origin + local.as_dvec3()
    }

    /// A stored position as the file most likely wrote it: 0.1, not 0.10000000149.
    pub(crate) fn as_written(&self, local: Vec3) -> DVec3 {
        origin::as_written(self.raw.origin, local)
    }

    pub(crate) fn has_vertex_normals(&self) -> bool {
        !self.raw.corner_normals.is_empty()
    }

    /// The file's normal at each corner, as written, where it gives a usable one.
    #[inline]
    pub(crate) fn vertex_normals(&self, index: u32) -> [Option<Vec3>; 3] {
        let slots = self.raw.corner_normals.get(index as usize).unwrap_or(&[NO_NORMAL; 3]);
        let usable = |normal: &Vec3| normal.is_finite() && *normal != Vec3::ZERO;
        slots.mapped(|slot| self.raw.normals.get(slot as usize).copied().filter(usable))
    }

    /// The normalised sum of the file's vertex normals.
    #[inline]
    pub(crate) fn file_normal(&self, index: u32) -> Option<DVec3> {
        self.vertex_normals(index).iter().flatten().map(|normal| normal.as_dvec3()).sum::<DVec3>().try_normalize()
    }

    /// Whether the file's normals point against the winding.
    #[inline]
    pub(crate) fn normals_disagree(&self, index: u32) -> bool {
        self.file_normal(index).is_some_and(|normal| normal.dot(self.local_triangle(index).scaled_normal()) < 0.0)
    }

    pub(crate) fn material_of(&self, index: u32) -> Option<&Material> {
        self.run_of(index).material.map(|material| &self.raw.materials[material as usize])
    }

    /// Gives each material the colour that a library has for its name.
    pub(crate) fn color_materials(&mut self, color_of: impl Fn(&str) -> Option<[f32; 3]>) {
        self.raw.materials.iter_mut().for_each(|material| material.color = color_of(&material.name));
    }

    fn run_of(&self, index: u32) -> &Run {
        &self.raw.runs[self.raw.runs.partition_point(|run| run.first <= index) - 1]
    }
}

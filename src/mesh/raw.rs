//! The arrays that a reader fills, and the one step that makes a [`Mesh`] of them.

use glam::{DVec3, Vec3, Vec3A};

use super::origin::{as_written, choose_origin};
use super::{Mesh, MeshError, Part, bulk};
use crate::arrays::Mapped;
use crate::geometry::Aabb;

/// The normal slot of a corner that has none.
pub(crate) const NO_NORMAL: u32 = u32::MAX;

/// A mesh as read. Indices must be in range; non-finite corners and empty parts are fine.
#[derive(Clone, Debug, Default)]
pub(crate) struct RawMesh {
    pub origin: DVec3,
    /// About `origin`.
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub normals: Vec<Vec3>,
    /// Indices into `normals` for each triangle. Triangles past its end have none.
    pub corner_normals: Vec<[u32; 3]>,
    /// The source line of each triangle. It is 0, or past the end, where there is none.
    pub lines: Vec<u32>,
    /// Ascending, and starting at triangle 0.
    pub runs: Vec<Run>,
    pub part_names: Vec<String>,
    pub materials: Vec<Material>,
    pub dropped: Vec<Dropped>,
}

/// The part and material of the triangles from `first` up to the next run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run {
    pub first: u32,
    pub part: u32,
    pub material: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Material {
    pub name: String,
    /// The diffuse colour in sRGB, from 0 to 1.
    pub color: Option<[f32; 3]>,
    /// Whether it is unlit and see-through, as shafts of light, glows and haze are drawn.
    pub is_light: bool,
}

impl Material {
    pub fn new(name: impl Into<String>, color: Option<[f32; 3]>) -> Self {
        Self { name: name.into(), color, is_light: false }
    }
}

/// A triangle that was left out because a corner is not finite.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dropped {
    pub part: String,
    pub line: Option<u32>,
    pub finite_corner: Option<DVec3>,
}

impl Mesh {
    /// How many triangles were left out, and given no number, because a corner is NaN or infinite.
    pub fn dropped_count(&self) -> usize {
        self.raw.dropped.len()
    }
}

impl RawMesh {
    pub fn with_positions(positions: &[DVec3]) -> Self {
        let origin = choose_origin(positions);
        Self { origin, positions: positions.iter().map(|p| (*p - origin).as_vec3()).collect(), ..Self::default() }
    }

    /// Puts the triangles pushed from now on into a new part.
    pub fn start_part(&mut self, name: impl Into<String>) {
        self.runs.push(Run { first: self.triangles.len() as u32, part: self.part_names.len() as u32, material: None });
        self.part_names.push(name.into());
    }

    /// Adds a part from points in the file's coordinates. None of its triangles is ever dropped.
    pub fn push_part(&mut self, name: &str, points: &[DVec3], faces: &[[u32; 3]]) {
        let first = self.positions.len() as u32;
        let stored = |point: &DVec3| (*point - self.origin).as_vec3().max(Vec3::MIN).min(Vec3::MAX);
        self.positions
            .extend(points.iter().map(stored).map(|point| Vec3::select(point.is_nan_mask(), Vec3::ZERO, point)));
        self.start_part(name);
        self.triangles.extend(faces.iter().map(|face| face.mapped(|corner| first + corner)));
    }

    /// Drops triangles with a non-finite corner and parts with no triangles, and measures the rest.
    pub fn finish(mut self) -> Result<Mesh, MeshError> {
        if !self.corner_normals.is_empty() {
            self.corner_normals.resize(self.triangles.len(), [NO_NORMAL; 3]);
        }
        if !self.lines.is_empty() {
            self.lines.resize(self.triangles.len(), 0);
        }
        if bulk::map(self.positions.chunks(4 * bulk::SPAN), are_finite).contains(&false) {
            self.drop_non_finite();
        }
        if self.triangles.is_empty() {
            return Err(MeshError::NoTriangles);
        }
        let mut parts = self.gather_parts();
        let per_task = (parts.len() * bulk::SPAN).div_ceil(self.triangles.len());
        bulk::map(parts.chunks_mut(per_task), |parts| {
            parts.iter_mut().for_each(|part| part.bounds = self.bounds_of(part));
        });
        let bounds = parts.iter().fold(Aabb::EMPTY, |all, part| all.union(part.bounds));
        Ok(Mesh { raw: self, parts, bounds })
    }

    /// One past the last triangle of a run.
    pub(super) fn end_of_run(&self, run: usize) -> u32 {
        self.runs.get(run + 1).map_or(self.triangles.len() as u32, |next| next.first)
    }

    fn drop_non_finite(&mut self) {
        let mut kept = 0;
        for run in 0..self.runs.len() {
            let range = self.runs[run].first as usize..self.end_of_run(run) as usize;
            self.runs[run].first = kept as u32;
            for index in range {
                let corners = self.triangles[index].mapped(|vertex| self.positions[vertex as usize]);
                if corners.iter().all(|corner| corner.is_finite()) {
                    move_down(&mut self.triangles, index, kept);
                    move_down(&mut self.corner_normals, index, kept);
                    move_down(&mut self.lines, index, kept);
                    kept += 1;
                } else {
                    self.dropped.push(Dropped {
                        part: self.part_names[self.runs[run].part as usize].clone(),
                        line: self.lines.get(index).copied().filter(|&line| line > 0),
                        finite_corner: corners.iter().find(|c| c.is_finite()).map(|&c| as_written(self.origin, c)),
                    });
                }
            }
        }
        self.triangles.truncate(kept);
        self.corner_normals.truncate(kept);
        self.lines.truncate(kept);
    }

    /// Lists the parts that have triangles, and renumbers the runs to match.
    fn gather_parts(&mut self) -> Vec<Part> {
        let mut names = std::mem::take(&mut self.part_names);
        let mut renumbered: Vec<Option<u32>> = vec![None; names.len()];
        let mut parts: Vec<Part> = Vec::new();
        let mut runs = Vec::new();
        for (index, run) in self.runs.iter().enumerate() {
            let range = run.first..self.end_of_run(index);
            if range.is_empty() {
                continue;
            }
            let number = *renumbered[run.part as usize].get_or_insert_with(|| {
                let name = std::mem::take(&mut names[run.part as usize]);
                parts.push(Part {
                    name,
                    triangles: 0,
                    bounds: Aabb::EMPTY,
                    ranges: Vec::new(),
                    file: 0,
                    number_as_read: run.part as usize,
                });
                parts.len() as u32 - 1
            });
            let part = &mut parts[number as usize];
            part.triangles += range.len();
            match part.ranges.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => part.ranges.push(range),
            }
            runs.push(Run { part: number, ..*run });
        }
        self.runs = runs;
        parts
    }

    fn bounds_of(&self, part: &Part) -> Aabb {
        let nothing = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        let join = |a: (Vec3A, Vec3A), b: (Vec3A, Vec3A)| (a.0.min(b.0), a.1.max(b.1));
        let of_chunk = |chunk: &[[u32; 3]]| {
            let corner = |vertex: u32| self.positions[vertex as usize].to_vec3a();
            let corners = chunk.iter().map(|&[a, b, c]| (corner(a), corner(b), corner(c)));
            corners.map(|(a, b, c)| (a.min(b).min(c), a.max(b).max(c))).fold(nothing, join)
        };
        let (min, max) = (part.ranges.iter())
            .map(|range| &self.triangles[range.start as usize..range.end as usize])
            .flat_map(|triangles| bulk::map(triangles.chunks(bulk::SPAN), of_chunk))
            .fold(nothing, join);
        Aabb { min: as_written(self.origin, min.into()), max: as_written(self.origin, max.into()) }
    }
}

/// With no early exit, so that it is vectorised.
fn are_finite(positions: &[Vec3]) -> bool {
    bytemuck::cast_slice::<_, f32>(positions).iter().fold(true, |all, coordinate| all & coordinate.is_finite())
}

/// Does nothing to an array that the file does not have.
fn move_down<T: Copy>(values: &mut [T], from: usize, to: usize) {
    if let Some(&value) = values.get(from) {
        values[to] = value;
    }
}

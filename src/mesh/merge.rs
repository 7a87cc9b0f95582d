//! New meshes from the parts of others, and what that costs in precision.

use glam::DVec3;

use super::{Mesh, MeshError, NO_NORMAL, Part, RawMesh, Run};
use crate::arrays::Mapped;
use crate::geometry::{Aabb, rounding};
use crate::text;

impl Mesh {
    /// Several meshes as one, with triangles numbered on from each to the next.
    pub fn merge<'a>(meshes: impl IntoIterator<Item = &'a Self>) -> Result<Self, MeshError> {
        let meshes: Vec<&Self> = meshes.into_iter().collect();
        // The mesh with the most triangles keeps its positions bit for bit.
        let largest = meshes.iter().rev().max_by_key(|mesh| mesh.triangle_count()).ok_or(MeshError::NoTriangles)?;
        Self::merge_about(largest.origin(), meshes)
    }

    pub(crate) fn merge_about<'a>(
        origin: DVec3,
        meshes: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, MeshError> {
        let mut raw = RawMesh { origin, ..RawMesh::default() };
        let mut files = Vec::new();
        for (file, mesh) in meshes.into_iter().enumerate() {
            raw.append(mesh, &|_| true);
            files.resize(raw.part_names.len(), file);
        }
        Ok(raw.finish()?.with_files(files))
    }

    /// Says which of the scene's files each part came from.
    pub(crate) fn with_files(mut self, files: Vec<usize>) -> Self {
        for (part, file) in self.parts.iter_mut().zip(files) {
            part.file = file;
        }
        self
    }

    /// How far rounding may have moved corners within these bounds against each other.
    pub(crate) fn rounding_within(&self, bounds: Aabb) -> f64 {
        rounding::between([self.furthest_within(bounds)])
    }

    fn furthest_within(&self, bounds: Aabb) -> DVec3 {
        (bounds.min - self.origin()).abs().max((bounds.max - self.origin()).abs())
    }

    /// Names the parts that are so far from the origin that storing them as `f32` has bent their triangles.
    pub(crate) fn rounding_warning(&self) -> Option<String> {
        let rounding = |part: &Part| rounding::STORED * self.furthest_within(part.bounds).max_element();
        let edge = |part: &Part| part.bounds.diagonal() / (part.triangles as f64).sqrt();
        let bent = || self.parts.iter().filter(|part| rounding(part) > (edge(part) * 0.005).max(1e-3));
        let worst = bent().map(rounding).reduce(f64::max)?;
        Some(format!(
            "rounded {}, far from the rest of the scene, by up to {}; open distant pieces one at a time for full precision",
            text::some_of(bent().map(|part| part.name.as_str()), 3),
            text::significant(worst, 2)
        ))
    }
}

impl RawMesh {
    /// Adds the chosen parts of a mesh, with their lines, normals and materials.
    pub fn append(&mut self, mesh: &Mesh, keep: &dyn Fn(usize) -> bool) {
        let source = &mesh.raw;
        let [vertices, normals, parts, materials] =
            [self.positions.len(), self.normals.len(), self.part_names.len(), self.materials.len()]
                .mapped(|n| n as u32);
        let shift = source.origin - self.origin;
        self.positions.extend(source.positions.iter().map(|position| (position.as_dvec3() + shift).as_vec3()));
        self.normals.extend(&source.normals);
        self.part_names.extend(mesh.parts.iter().map(|part| part.name.clone()));
        self.materials.extend_from_slice(&source.materials);
        self.dropped.extend_from_slice(&source.dropped);

        for (index, run) in source.runs.iter().enumerate().filter(|(_, run)| keep(run.part as usize)) {
            let range = run.first as usize..source.end_of_run(index) as usize;
            let first = self.triangles.len();
            let material = run.material.map(|material| material + materials);
            self.runs.push(Run { first: first as u32, part: run.part + parts, material });
            self.triangles.extend(source.triangles[range.clone()].iter().map(|t| t.mapped(|vertex| vertex + vertices)));
            if let Some(slots) = source.corner_normals.get(range.clone()) {
                self.corner_normals.resize(first, [NO_NORMAL; 3]);
                self.corner_normals.extend(slots.iter().map(|t| t.mapped(|slot| slot.saturating_add(normals))));
            }
            if let Some(lines) = source.lines.get(range) {
                self.lines.resize(first, 0);
                self.lines.extend(lines);
            }
        }
    }
}

//! A mesh made of some parts of another, which remembers where its triangles came from.

use std::sync::Arc;

use super::facets::Facets;
use crate::Mesh;
use crate::mesh::RawMesh;

/// A mesh made from an opened one.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub mesh: Arc<Mesh>,
    pub opened: Arc<Mesh>,
    /// The opened triangle that each stands for; nothing where the two meshes are one.
    pub sources: Option<Arc<[u32]>>,
}

impl Selection {
    pub(super) fn whole(mesh: &Arc<Mesh>) -> Self {
        Self { mesh: Arc::clone(mesh), opened: Arc::clone(mesh), sources: None }
    }

    pub fn source(&self, triangle: u32) -> u32 {
        self.sources.as_ref().map_or(triangle, |sources| sources[triangle as usize])
    }

    /// Ascending, and each once.
    pub fn sources_of(&self, triangles: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut sources: Vec<u32> = triangles.map(|triangle| self.source(triangle)).collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// The opened part that a part comes from.
    pub fn source_part(&self, part: usize) -> usize {
        self.opened.part_of(self.source(self.mesh.parts()[part].ranges[0].start))
    }
}

/// Some parts of a selection, to which other shapes can be added.
pub(crate) struct SelectionBuilder {
    raw: RawMesh,
    opened: Arc<Mesh>,
    sources: Vec<u32>,
}

impl SelectionBuilder {
    pub fn empty(opened: &Arc<Mesh>) -> Self {
        let raw = RawMesh { origin: opened.origin(), ..RawMesh::default() };
        Self { raw, opened: Arc::clone(opened), sources: Vec::new() }
    }

    pub fn new(from: &Selection, keep: impl Fn(usize) -> bool) -> Self {
        let Self { mut raw, opened, .. } = Self::empty(&from.opened);
        raw.append(&from.mesh, &keep);
        let parts = from.mesh.parts().iter().enumerate().filter(|&(part, _)| keep(part));
        let mut kept: Vec<u32> = parts.flat_map(|(_, part)| part.triangle_indices()).collect();
        kept.sort_unstable();
        let sources = kept.into_iter().map(|triangle| from.source(triangle)).collect();
        Self { raw, opened, sources }
    }

    pub fn opened(&self) -> &Mesh {
        &self.opened
    }

    /// Adds a part. Each face comes with the opened triangle that it stands for.
    pub fn add_part(&mut self, name: &str, facets: &Facets, sources: impl IntoIterator<Item = u32>) {
        self.raw.lines.resize(self.raw.triangles.len(), 0);
        self.raw.push_part(name, &facets.points, &facets.faces);
        for source in sources.into_iter().take(facets.faces.len()) {
            self.raw.lines.push(self.opened.source_line(source).unwrap_or(0));
            self.sources.push(source);
        }
    }

    /// Nothing where there are no triangles.
    pub fn finish(self) -> Option<Selection> {
        Some(Selection {
            mesh: Arc::new(self.raw.finish().ok()?),
            opened: self.opened,
            sources: Some(self.sources.into()),
        })
    }
}

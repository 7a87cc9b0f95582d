//! Solids as the file gives them, where joining by position has lost them.
//!
//! A block that faces inward and is snapped to another has faces that repeat its neighbour's, so the two
//! make no closed shell. Its own part, or the vertices that its triangles share in the file, still do.

use super::{Shell, Surface};
use crate::Cancelled;
use crate::disjoint_sets::DisjointSets;
use crate::sorting::Order;

pub(in crate::check) struct Piece {
    pub shell: Shell,
    /// Ascending.
    pub triangles: Vec<u32>,
}

impl Surface<'_> {
    /// The closed pieces that face inward and are no shell of their own.
    pub fn entangled_inward_pieces(&self) -> Result<Vec<Piece>, Cancelled> {
        if self.edges.crowded.is_empty() && self.copies.is_empty() {
            return Ok(Vec::new());
        }
        let as_piece = |triangles: Vec<u32>| {
            let mut faces: Vec<u32> =
                triangles.iter().filter_map(|&triangle| self.face_or_original(triangle)).collect();
            faces.sort_unstable();
            let is_entangled = faces.iter().any(|&face| self.shells.of(face).volume.is_none());
            (is_entangled && self.volume_about(self.shape(faces[0]).0[0], &faces) < 0.0 && self.is_closed(&faces))
                .then(|| Piece { shell: Shell::new(self, faces, true), triangles })
        };
        let parts = self.mesh.parts();
        let mut pieces = self.scan("Finding closed surfaces", parts.len(), |part, pieces| {
            let triangles: Vec<u32> = parts[part].triangle_indices().collect();
            let (connected, before) = (self.connected_in_file(&triangles), pieces.len());
            if connected.len() > 1 {
                pieces.extend(connected.into_iter().filter_map(as_piece));
            }
            if pieces.len() == before {
                pieces.extend(as_piece(triangles));
            }
        })?;
        pieces.order_by(|a, b| a.shell.faces.cmp(&b.shell.faces));
        pieces.dedup_by(|a, b| a.shell.faces == b.shell.faces);
        Ok(pieces)
    }

    /// The triangles in groups that share vertex numbers in the file.
    pub fn connected_in_file(&self, triangles: &[u32]) -> Vec<Vec<u32>> {
        let corners = |&triangle: &u32| self.mesh.indices()[triangle as usize];
        let (first, last) = triangles.iter().flat_map(corners).fold((u32::MAX, 0), |(a, b), v| (a.min(v), b.max(v)));
        // Parts that draw on one pool of vertices would each need a table for all of it.
        if (last - first) as usize > 8 * triangles.len() {
            return Vec::new();
        }
        let mut sets = DisjointSets::new(triangles.len());
        let mut first_at = vec![None; (last - first) as usize + 1];
        for (index, triangle) in (0..).zip(triangles) {
            for vertex in corners(triangle) {
                sets.join(index, *first_at[(vertex - first) as usize].get_or_insert(index));
            }
        }
        let members = |group: Vec<u32>| group.into_iter().map(|index| triangles[index as usize]).collect();
        sets.into_groups().into_iter().map(members).collect()
    }

    /// Whether each edge is run along once each way.
    fn is_closed(&self, faces: &[u32]) -> bool {
        let spans = || faces.iter().flat_map(|&face| 3 * face..3 * face + 3).map(|edge| self.span(edge));
        let mut forward: Vec<[u32; 2]> = spans().map(|span| [span.from, span.to]).collect();
        let mut backward: Vec<[u32; 2]> = spans().map(|span| [span.to, span.from]).collect();
        forward.sort_unstable();
        backward.sort_unstable();
        forward == backward && forward.windows(2).all(|pair| pair[0] != pair[1])
    }
}

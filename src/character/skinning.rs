//! Vertices in a pose: morph targets first, then linear blend skinning or the node's transform.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use rayon::prelude::*;

use super::{Piece, Pose, Rig, Surface};
use crate::mesh::{NO_NORMAL, RawMesh, Run, choose_origin};
use crate::{Mesh, MeshError};

/// Fewer vertices than this are not worth waking another thread for.
const VERTICES_PER_TASK: usize = 1 << 14;

/// A rig in a pose, ready to place any vertex.
pub(super) struct Skinning<'a> {
    pose: &'a Pose,
    /// For each skin, the transform of each slot from the surface to the world.
    palettes: Vec<Vec<DAffine3>>,
}

/// One piece in a pose.
pub(super) struct PosedPiece<'a> {
    surface: &'a Surface,
    morph_weights: &'a [f64],
    carrier: Carrier<'a>,
}

enum Carrier<'a> {
    Node(DAffine3),
    Skin(&'a [DAffine3]),
}

impl<'a> Skinning<'a> {
    pub fn new(rig: &Rig, pose: &'a Pose) -> Self {
        let palettes = rig.skins.iter().map(|skin| {
            let slots = skin.nodes.iter().zip(&skin.joint_from_surface);
            slots.map(|(&node, joint_from_surface)| pose.world_from_node[node] * *joint_from_surface).collect()
        });
        Self { pose, palettes: palettes.collect() }
    }

    pub fn piece<'b>(&'b self, piece: &'b Piece) -> PosedPiece<'b> {
        let carrier = match piece.skin {
            Some(skin) => Carrier::Skin(&self.palettes[skin]),
            None => Carrier::Node(self.pose.world_from_node[piece.node] * piece.node_from_surface),
        };
        PosedPiece { surface: &piece.surface, morph_weights: &self.pose.morph_weights[piece.node], carrier }
    }
}

impl PosedPiece<'_> {
    #[inline]
    pub fn position(&self, vertex: usize) -> DVec3 {
        let morphs = self.surface.morphs.get(vertex).iter();
        let offset: DVec3 = morphs.map(|morph| morph.position.as_dvec3() * self.morph_weight(morph.target)).sum();
        let position = self.surface.positions[vertex].as_dvec3() + offset;
        match self.carrier {
            Carrier::Node(transform) => transform.transform_point3(position),
            Carrier::Skin(palette) => (self.surface.influences.get(vertex).iter())
                .map(|influence| palette[influence.slot].transform_point3(position) * influence.weight)
                .sum(),
        }
    }

    fn normal(&self, vertex: usize) -> Vec3 {
        let morphs = self.surface.morphs.get(vertex).iter();
        let offset: DVec3 = morphs.map(|morph| morph.normal.as_dvec3() * self.morph_weight(morph.target)).sum();
        let linear = match self.carrier {
            Carrier::Node(transform) => transform.matrix3,
            Carrier::Skin(palette) => (self.surface.influences.get(vertex).iter())
                .map(|influence| palette[influence.slot].matrix3 * influence.weight)
                .sum(),
        };
        // Cofactors give the direction of the inverse transpose, and exist for a flattened node too.
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let turned = cofactors * (self.surface.normals[vertex].as_dvec3() + offset);
        (if linear.determinant() < 0.0 { -turned } else { turned }).normalize_or_zero().as_vec3()
    }

    fn morph_weight(&self, target: u32) -> f64 {
        self.morph_weights.get(target as usize).copied().unwrap_or(0.0)
    }

    /// A mirror turns a surface inside out, unless its triangles are wound the other way.
    fn is_mirrored(&self, vertex: usize) -> bool {
        let transform = match &self.carrier {
            Carrier::Node(transform) => transform,
            Carrier::Skin(palette) => &palette[self.surface.influences.get(vertex)[0].slot],
        };
        transform.matrix3.determinant() < 0.0
    }

    fn append_to(&self, raw: &mut RawMesh) {
        let vertices = || (0..self.surface.positions.len()).into_par_iter().with_min_len(VERTICES_PER_TASK);
        let (first_vertex, first_triangle, origin) = (raw.positions.len() as u32, raw.triangles.len(), raw.origin);
        raw.positions.par_extend(vertices().map(|vertex| {
            let position = (self.position(vertex) - origin).as_vec3();
            // Only the file's own bad vertices may drop triangles, or numbers would change with the pose.
            if self.surface.positions[vertex].is_finite() { saturated(position) } else { Vec3::NAN }
        }));
        raw.triangles.extend(self.surface.triangles.iter().map(|&[a, b, c]| {
            let corners = if self.is_mirrored(a as usize) { [a, c, b] } else { [a, b, c] };
            corners.map(|vertex| first_vertex + vertex)
        }));
        if !self.surface.normals.is_empty() {
            let first_normal = raw.normals.len() as u32;
            raw.normals.par_extend(vertices().map(|vertex| self.normal(vertex)));
            raw.corner_normals.resize(first_triangle, [NO_NORMAL; 3]);
            let slots = |corners: &[u32; 3]| corners.map(|vertex| vertex - first_vertex + first_normal);
            raw.corner_normals.extend(raw.triangles[first_triangle..].iter().map(slots));
        }
    }
}

fn saturated(position: Vec3) -> Vec3 {
    position.map(|value| if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) })
}

impl Rig {
    pub(crate) fn mesh(&self, pose: &Pose) -> Result<Mesh, MeshError> {
        let skinning = Skinning::new(self, pose);
        let mut raw =
            RawMesh { origin: self.origin(&skinning), materials: self.materials.clone(), ..RawMesh::default() };
        for (part, pieces) in self.pieces.chunk_by(|a, b| a.node == b.node).enumerate() {
            raw.part_names.push(self.nodes[pieces[0].node].name.clone());
            for piece in pieces {
                let first = raw.triangles.len() as u32;
                raw.runs.push(Run { first, part: part as u32, material: piece.surface.material });
                skinning.piece(piece).append_to(&mut raw);
            }
        }
        raw.finish()
    }

    /// An origin from a sample of the vertices, so that they need not all be held in `f64`.
    fn origin(&self, skinning: &Skinning) -> DVec3 {
        let vertices: usize = self.pieces.iter().map(|piece| piece.surface.positions.len()).sum();
        let stride = (vertices / 256) | 1;
        let sample = self.pieces.iter().flat_map(|piece| {
            let posed = skinning.piece(piece);
            (0..piece.surface.positions.len()).step_by(stride).map(move |vertex| posed.position(vertex))
        });
        choose_origin(&sample.collect::<Vec<_>>())
    }
}

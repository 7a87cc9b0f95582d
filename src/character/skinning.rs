//! Vertices in a pose: morph targets first, then linear blend skinning or the node's transform.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::{Piece, Pose, Rig, Surface};
use crate::arrays::Mapped;
use crate::mesh::{NO_NORMAL, RawMesh, Run, bulk, choose_origin};
use crate::{Mesh, MeshError};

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
    #[inline]
    fn is_mirrored(&self, vertex: usize) -> bool {
        let transform = match &self.carrier {
            Carrier::Node(transform) => transform,
            Carrier::Skin(palette) => &palette[self.surface.influences.get(vertex)[0].slot],
        };
        transform.matrix3.determinant() < 0.0
    }

    /// Fills the start of each array, and moves it on to where the next piece goes.
    fn write(&self, origin: DVec3, places: &mut Places<'_>) {
        let (first, surface) = (places.first, self.surface);
        let Places { positions, normals, triangles, corner_normals, .. } = places.take(Counts::of(surface));
        bulk::fill(positions, |vertex| {
            let position = (self.position(vertex) - origin).as_vec3();
            // Only the file's own bad vertices may drop triangles, or numbers would change with the pose.
            if surface.positions[vertex].is_finite() { saturated(position) } else { Vec3::NAN }
        });
        bulk::fill(normals, |vertex| self.normal(vertex));
        bulk::fill(triangles, |index| {
            let [a, b, c] = surface.triangles[index];
            let corners = if self.is_mirrored(a as usize) { [a, c, b] } else { [a, b, c] };
            corners.mapped(|vertex| first.vertices as u32 + vertex)
        });
        let slot = |vertex: u32| vertex - first.vertices as u32 + first.normals as u32;
        bulk::fill(
            corner_normals,
            |index| if normals.is_empty() { [NO_NORMAL; 3] } else { triangles[index].mapped(slot) },
        );
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    vertices: usize,
    normals: usize,
    triangles: usize,
}

impl Counts {
    fn of(surface: &Surface) -> Self {
        let vertices = surface.positions.len();
        Self {
            vertices,
            normals: if surface.normals.is_empty() { 0 } else { vertices },
            triangles: surface.triangles.len(),
        }
    }

    fn of_all(pieces: &[Piece]) -> Self {
        pieces.iter().map(|piece| Self::of(&piece.surface)).fold(Self::default(), Self::plus)
    }

    fn plus(self, other: Self) -> Self {
        Self {
            vertices: self.vertices + other.vertices,
            normals: self.normals + other.normals,
            triangles: self.triangles + other.triangles,
        }
    }
}

/// The stretch of a mesh's arrays that some pieces are to fill.
struct Places<'a> {
    /// How much lies before it.
    first: Counts,
    positions: &'a mut [Vec3],
    normals: &'a mut [Vec3],
    triangles: &'a mut [[u32; 3]],
    /// Empty where no piece of the mesh has normals.
    corner_normals: &'a mut [[u32; 3]],
}

impl<'a> Places<'a> {
    fn take(&mut self, counts: Counts) -> Places<'a> {
        let (first, with_normals) = (self.first, counts.triangles.min(self.corner_normals.len()));
        self.first = first.plus(counts);
        Places {
            first,
            positions: bulk::take(&mut self.positions, counts.vertices),
            normals: bulk::take(&mut self.normals, counts.normals),
            triangles: bulk::take(&mut self.triangles, counts.triangles),
            corner_normals: bulk::take(&mut self.corner_normals, with_normals),
        }
    }
}

#[inline]
fn saturated(position: Vec3) -> Vec3 {
    position.map(|value| if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) })
}

impl Rig {
    pub(crate) fn mesh(&self, pose: &Pose) -> Result<Mesh, MeshError> {
        let skinning = Skinning::new(self, pose);
        let (origin, all) = (self.origin(&skinning), Counts::of_all(&self.pieces));
        let mut raw = RawMesh {
            origin,
            positions: bulk::zeroed(all.vertices),
            normals: bulk::zeroed(all.normals),
            triangles: bulk::zeroed(all.triangles),
            corner_normals: bulk::zeroed(if all.normals > 0 { all.triangles } else { 0 }),
            materials: self.materials.clone(),
            ..RawMesh::default()
        };
        let mut first = 0;
        for (part, pieces) in self.pieces.chunk_by(|a, b| a.node == b.node).enumerate() {
            raw.part_names.push(self.nodes[pieces[0].node].name.clone());
            for piece in pieces {
                raw.runs.push(Run { first, part: part as u32, material: piece.surface.material });
                first += piece.surface.triangles.len() as u32;
            }
        }

        let RawMesh { positions, normals, triangles, corner_normals, .. } = &mut raw;
        let mut places = Places { first: Counts::default(), positions, normals, triangles, corner_normals };
        let per_task = (self.pieces.len() * bulk::SPAN).div_ceil(all.triangles.max(1)).max(1);
        let tasks = self.pieces.chunks(per_task).map(|pieces| (pieces, places.take(Counts::of_all(pieces))));
        bulk::map(tasks, |(pieces, mut places)| {
            pieces.iter().for_each(|piece| skinning.piece(piece).write(origin, &mut places));
        });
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

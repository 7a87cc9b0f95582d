//! An FBX mesh as surfaces, one for each material, and its skin.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{affine, vector};
use crate::arrays::Mapped;
use crate::character::{Influence, Skin, Surface};
use crate::mesh::bulk;
use crate::sorting::Order;

/// A mesh with more faces than this is made into several surfaces, side by side.
const MOST_FACES: usize = 1 << 16;

/// The last slot is the mesh's own node, for vertices that no bone moves.
pub(super) fn skin(mesh: &ufbx::Mesh, node: &ufbx::Node) -> Option<Skin> {
    let own = (node.element.typed_id as usize, affine(&node.geometry_to_node));
    let slot = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
        cluster
            .bone_node
            .as_ref()
            .map_or(own, |bone| (bone.element.typed_id as usize, affine(&cluster.geometry_to_bone)))
    };
    let (nodes, joint_from_surface) = deformer(mesh)?.clusters.iter().map(slot).chain([own]).unzip();
    Some(Skin { nodes, joint_from_surface })
}

fn deformer(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    mesh.skin_deformers.iter().next().map(|skin| &**skin)
}

/// None for a mesh that no node draws. The mesh goes by its number, since only the whole scene may be shared by threads.
pub(super) fn of_mesh(scene: &ufbx::SceneRoot, mesh: usize) -> Vec<Arc<Surface>> {
    let is_drawn = !scene.meshes[mesh].element.instances.is_empty();
    let spans = bulk::spans(if is_drawn { scene.meshes[mesh].faces.len() } else { 0 }, MOST_FACES);
    let mut surfaces = bulk::joined(bulk::map(spans, |faces| of_faces(&scene.meshes[mesh], faces)));
    surfaces.order_by_key(|&(slot, _)| slot);
    surfaces.into_iter().map(|(_, surface)| surface).collect()
}

/// Each with the slot of its material.
fn of_faces(mesh: &ufbx::Mesh, faces: Range<usize>) -> Vec<(u32, Arc<Surface>)> {
    let mut by_material: FxHashMap<u32, Builder> = FxHashMap::default();
    let mut corners = vec![0; 3 * mesh.max_face_triangles];
    for (index, face) in faces.map(|index| (index, mesh.faces[index])).filter(|(_, face)| face.num_indices >= 3) {
        let count = ufbx::triangulate_face(&mut corners, mesh, face) as usize;
        let builder = by_material.entry(mesh.face_material.get(index).copied().unwrap_or(0)).or_default();
        for &triangle in &corners.as_chunks::<3>().0[..count] {
            let triangle = triangle.mapped(|corner| builder.vertex(mesh, corner as usize));
            builder.surface.triangles.push(triangle);
        }
    }
    let finish = |(slot, builder): (u32, Builder)| {
        let material = mesh.materials.get(slot as usize).map(|material| material.element.typed_id);
        (slot, Arc::new(Surface { material, ..builder.surface }))
    };
    by_material.into_iter().filter(|(_, builder)| !builder.surface.triangles.is_empty()).map(finish).collect()
}

#[derive(Default)]
struct Builder {
    surface: Surface,
    /// FBX gives a normal for each corner, so a vertex here is a position and a normal.
    vertices: FxHashMap<(u32, Option<[u32; 3]>), u32>,
}

impl Builder {
    fn vertex(&mut self, mesh: &ufbx::Mesh, corner: usize) -> u32 {
        let vertex = mesh.vertex_indices[corner];
        let normal = mesh.vertex_normal.exists.then(|| vector(mesh.vertex_normal[corner]).as_vec3());
        *self.vertices.entry((vertex, normal.map(|normal| normal.to_array().mapped(f32::to_bits)))).or_insert_with(
            || {
                let vertex = vertex as usize;
                let offsets =
                    mesh.blend_deformers.iter().map(|blend| vector(ufbx::get_blend_vertex_offset(blend, vertex)));
                self.surface
                    .positions
                    .push(offsets.fold(vector(mesh.vertices[vertex]), |sum, offset| sum + offset).as_vec3());
                self.surface.normals.extend(normal);
                if let Some(skin) = deformer(mesh) {
                    self.surface.influences.push(influences(skin, vertex));
                }
                self.surface.positions.len() as u32 - 1
            },
        )
    }
}

/// The strongest first, and summing to one.
fn influences(skin: &ufbx::SkinDeformer, vertex: usize) -> Vec<Influence> {
    let weights = skin
        .vertices
        .get(vertex)
        .and_then(|it| skin.weights.get(it.weight_begin as usize..)?.get(..it.num_weights as usize));
    let usable = weights.into_iter().flatten().filter(|it| it.weight.is_finite() && it.weight > 0.0);
    let mut list: Vec<Influence> =
        usable.map(|it| Influence { slot: it.cluster_index as usize, weight: it.weight }).collect();
    if list.is_empty() {
        list.push(Influence { slot: skin.clusters.len(), weight: 1.0 });
    }
    list.order_by(|a, b| b.weight.total_cmp(&a.weight));
    let total: f64 = list.iter().map(|influence| influence.weight).sum();
    list.iter_mut().for_each(|influence| influence.weight /= total);
    list
}

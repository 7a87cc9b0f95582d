//! glTF 2.0, as text or as GLB.
//!
//! gltf-json gives the types of the JSON. The gltf crate is not used: it refuses compressed and quantized
//! files, and files whose only fault is in a texture, and its readers panic on a bad offset.

mod accessor;
mod animation;
mod buffers;
mod container;
mod document;
mod draco;
mod error;
mod meshopt;
mod nodes;
pub(crate) mod physics;
mod scene;
mod surface;

use std::path::Path;

use buffers::Buffers;
pub(crate) use error::GltfError;
use nodes::NodeTree;

use super::{Model, rigged};
use crate::level::{BodyKind, Description, PartFacts};
use crate::text;

/// The extension of a material that takes no light.
pub(crate) const KHR_UNLIT: &str = "KHR_materials_unlit";

/// Triangles in the scene, with every instance counted.
const MAX_TRIANGLES: usize = 200_000_000;
/// Primitives in the scene, with every instance counted.
const MAX_PIECES: usize = 4_000_000;
/// Skin weights and morph offsets in the scene, with every instance counted. Each is applied for every pose.
const MAX_DEFORMATIONS: usize = 1_000_000_000;
const MAX_WEIGHTS_PER_VERTEX: usize = 256;
const MAX_NODE_DEPTH: usize = 10_000;
/// The bytes of all nodes' names and morph weights, which each node may copy from a shared mesh.
const MAX_NODE_BYTES: usize = 1 << 29;
/// The bytes that one compressed view or Draco primitive may unpack to.
const MAX_UNPACKED_BYTES: usize = 1 << 30;

/// The default scene as it stands with no clip, with its colliders, and its character if it has a skin or an
/// animation. External buffers are looked for in `folder`.
pub(crate) fn read(bytes: &[u8], folder: Option<&Path>, warnings: &mut Vec<String>) -> Result<Model, GltfError> {
    let (json, binary_chunk) = container::split(bytes)?;
    let document = document::parse(json)?;
    let buffers = Buffers::new(&document, binary_chunk, folder, bytes.len());
    let tree = NodeTree::read(&document)?;
    let clips = animation::read(&document, &buffers, &tree, warnings)?;
    let colliders = physics::read(&buffers, &tree, warnings)?;
    let facts = node_facts(&document, &tree, &colliders.kinds)?;
    let facets = colliders.declared.iter().map(|it| it.body.shape.most_facets()).fold(0, usize::saturating_add);
    let rig = scene::read(&document, &buffers, tree, facets, warnings)?;
    if let Some(node) = rig.node_out_of_range() {
        let place = format!("node \"{}\"", text::printable(&node.name));
        return Err(GltfError::damaged(place, "its transform is not finite, or too large to be meant"));
    }

    let ours = &document.extras["colliscope"];
    let mut description = Description {
        declared: colliders.declared,
        is_complete: ours["isComplete"] == true,
        player: ours.get("player").map(|player| document::extension("the player", player)).transpose()?,
        ..Description::default()
    };
    let model = match rig.pieces.is_empty() {
        true => description.mesh_of_colliders().ok().map(|mesh| Model::new(mesh, description)),
        false => rigged::model(rig, clips, &facts, description),
    };
    let model =
        model.ok_or_else(|| GltfError::NoTriangles("only triangles whose corners are not finite".to_owned()))?;
    warnings.extend(model.mesh.rounding_warning());
    let (companions, buffers_hash) = buffers.external_files();
    Ok(Model { buffers_hash, companions, ..model })
}

/// For each node of the tree, what the file says of its mesh.
fn node_facts(document: &document::Document, tree: &NodeTree, kinds: &[BodyKind]) -> Result<Vec<PartFacts>, GltfError> {
    let mut facts = vec![PartFacts::default(); tree.nodes.len()];
    for &number in &tree.shown {
        let (node, place) = (&document.nodes[number], tree.place(number)?);
        let hides = node.extensions.others.get("KHR_node_visibility").is_some_and(|it| it["visible"] == false);
        facts[place] = PartFacts {
            mesh_name: node
                .mesh
                .and_then(|mesh| document.meshes[mesh].name.clone())
                .map(|name| super::limits::shortened(&name).to_owned()),
            is_hidden: hides || tree.nodes[place].parent.is_some_and(|parent| facts[parent].is_hidden),
            kind: kinds[place],
            ..PartFacts::default()
        };
    }
    Ok(facts)
}

/// The entry that an index in the file refers to.
fn entry<'a, T>(list: &'a [T], kind: &str, index: usize) -> Result<&'a T, GltfError> {
    let cause = || format!("it is used, but the file has only {}", text::count(list.len(), kind));
    list.get(index).ok_or_else(|| GltfError::damaged(format!("{kind} {index}"), cause()))
}

//! glTF 2.0, as text or as GLB.
//!
//! The gltf crate gives the types of the JSON. Its loader is not used: it refuses compressed and quantized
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
mod scene;
mod surface;

use std::path::Path;

use buffers::Buffers;
pub(crate) use error::GltfError;
use nodes::NodeTree;

use crate::character::Character;
use crate::{Mesh, text};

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

/// The default scene as it stands with no clip, and its character if it has a skin or an animation.
///
/// External buffers are looked for in `folder`, and their hash is left in `buffers_hash`.
pub(crate) fn read(
    bytes: &[u8],
    folder: Option<&Path>,
    buffers_hash: &mut u64,
    warnings: &mut Vec<String>,
) -> Result<(Mesh, Option<Character>), GltfError> {
    let (json, binary_chunk) = container::split(bytes)?;
    let document = document::parse(json)?;
    let buffers = Buffers::new(&document, binary_chunk, folder, bytes.len());
    let tree = NodeTree::read(&document)?;
    let clips = animation::read(&document, &buffers, &tree, warnings)?;
    let rig = scene::read(&document, &buffers, tree, warnings)?;
    if let Some(node) = rig.node_out_of_range() {
        let place = format!("node \"{}\"", text::printable(&node.name));
        return Err(GltfError::damaged(place, "its transform is not finite, or too large to be meant"));
    }
    let mesh = rig.mesh(&rig.pose(&[], 0.0));
    let mesh = mesh.map_err(|_| GltfError::NoTriangles("only triangles whose corners are not finite".to_owned()))?;
    warnings.extend(mesh.rounding_warning());
    *buffers_hash = buffers.external_hash.get();
    let is_character = !rig.skins.is_empty() || !clips.is_empty();
    Ok((mesh, is_character.then(|| Character::new(rig, clips))))
}

/// The entry that an index in the file refers to.
fn entry<'a, T>(list: &'a [T], kind: &str, index: usize) -> Result<&'a T, GltfError> {
    let cause = || format!("it is used, but the file has only {}", text::count(list.len(), kind));
    list.get(index).ok_or_else(|| GltfError::damaged(format!("{kind} {index}"), cause()))
}

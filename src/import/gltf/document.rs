//! The parts of the JSON that bear on geometry. Images, textures and cameras are not even parsed.
//!
//! Where the gltf crate's type would lose something, there is one of our own: its nodes are `f32`, which
//! is half a metre at map coordinates, and it needs fields that valid files leave out.

use std::collections::BTreeMap;

use gltf_json::{self as json, validation::Checked};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{GltfError, physics};

/// The required extensions that change geometry and are understood.
const GEOMETRY_EXTENSIONS: [&str; 11] = [
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
    "KHR_animation_pointer",
    physics::KHR_BODIES,
    physics::KHR_SHAPES,
    physics::OMI_BODY,
    physics::OMI_SHAPE,
];
/// An extension with one of these in its name cannot change where a triangle is.
const HARMLESS_WORDS: [&str; 9] = [
    "_material",
    "_texture",
    "_light",
    "_technique",
    "_audio",
    "_xmp",
    "_metadata",
    "_node_selectability",
    "_node_hoverability",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub accessors: Vec<json::Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    pub cameras: Vec<IgnoredAny>,
    pub extensions: serde_json::Value,
    pub extensions_used: Vec<String>,
    pub extras: serde_json::Value,
    pub materials: Vec<Material>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<Node>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: String,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub matrix: Option<[f64; 16]>,
    pub translation: [f64; 3],
    pub rotation: [f64; 4],
    pub scale: Option<[f64; 3]>,
    pub weights: Option<Vec<f64>>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(flatten)]
    pub others: BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Material {
    pub name: String,
    pub pbr_metallic_roughness: serde_json::Value,
    pub alpha_mode: serde_json::Value,
    pub extensions: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
    pub samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub node: Option<usize>,
    pub path: Checked<json::animation::Property>,
    #[serde(default)]
    pub extensions: serde_json::Value,
}

impl Target {
    /// The node and what of it is animated, also where a `KHR_animation_pointer` says so.
    pub fn of_node(&self) -> Option<(usize, json::animation::Property)> {
        if let (Some(node), Checked::Valid(property)) = (self.node, self.path) {
            return Some((node, property));
        }
        let pointer = self.extensions["KHR_animation_pointer"]["pointer"].as_str()?;
        let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
        match Checked::deserialize(serde_json::Value::from(path)).ok()? {
            Checked::Valid(property) => Some((node.parse().ok()?, property)),
            Checked::Invalid => None,
        }
    }
}

/// Read first and alone, because glTF 1.0 lays out everything else differently.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
struct Asset {
    /// Text, but a number in some old files, and absent in older ones.
    version: Option<serde_json::Value>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Document, GltfError> {
    // This follows a byte order mark, and lets through a name that is not UTF-8.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim_end_matches(['\0', ' ']);
    let invalid = |error: serde_json::Error| GltfError::Json(error.to_string());
    let header: Header = serde_json::from_str(text).map_err(invalid)?;
    let version = header.asset.version.map_or("1.0".to_owned(), |version| version.to_string().replace('"', ""));
    if version.split('.').next() != Some("2") {
        return Err(GltfError::Version(version));
    }
    let is_fine = |name: &str| {
        GEOMETRY_EXTENSIONS.contains(&name)
            || HARMLESS_WORDS.iter().chain(&physics::WITHOUT_SHAPES).any(|word| name.contains(word))
    };
    match header.extensions_required.into_iter().find(|name| !is_fine(name)) {
        Some(name) => Err(GltfError::Extension(name)),
        None => serde_json::from_str(text).map_err(invalid),
    }
}

/// An extension's object, which the gltf crate leaves as plain JSON.
pub(super) fn extension<T: DeserializeOwned>(name: &str, value: &serde_json::Value) -> Result<T, GltfError> {
    T::deserialize(value).map_err(|error| GltfError::damaged(name, error.to_string()))
}

/// A size from the file. One too large for memory fails whichever bounds check comes next.
pub(super) fn size(value: json::validation::USize64) -> usize {
    usize::try_from(value.0).unwrap_or(usize::MAX)
}

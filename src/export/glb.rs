//! The meshes, accessors and container of a GLB file.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::arrays::Mapped;
use crate::geometry::Triangle;
use crate::import::gltf::KHR_UNLIT;
use crate::mesh::Material;

const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

#[derive(Default)]
pub(super) struct Glb {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Material>,
}

/// The triangles of a mesh that have one material.
pub(super) struct Surface {
    pub material: Option<Material>,
    pub faces: Vec<Triangle>,
}

impl Glb {
    /// Adds a mesh, stored about `origin`, and gives its index.
    pub fn mesh(&mut self, surfaces: &[Surface], origin: DVec3) -> usize {
        let primitives: Vec<Value> = surfaces.iter().map(|surface| self.primitive(surface, origin)).collect();
        self.meshes.push(json!({ "primitives": primitives }));
        self.meshes.len() - 1
    }

    pub fn scalars(&mut self, values: &[f32]) -> usize {
        self.accessor(
            values.iter().map(|value| value.to_le_bytes()),
            json!({ "componentType": FLOAT, "type": "SCALAR", "count": values.len() }),
        )
    }

    fn primitive(&mut self, surface: &Surface, origin: DVec3) -> Value {
        let (mut positions, mut numbers): (Vec<Vec3>, FxHashMap<_, u32>) = Default::default();
        let number = |corner: DVec3| {
            let stored = (corner - origin).as_vec3();
            *numbers.entry(stored.to_array().mapped(f32::to_bits)).or_insert_with(|| {
                positions.push(stored);
                positions.len() as u32 - 1
            })
        };
        let indices: Vec<u32> = surface.faces.iter().flat_map(|face| face.0).map(number).collect();
        let (min, max) = positions.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &it| (min.min(it), max.max(it)));
        let of_positions =
            json!({ "componentType": FLOAT, "type": "VEC3", "count": positions.len(), "min": min, "max": max });
        let of_indices = json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len() });
        let mut primitive = json!({
            "attributes": { "POSITION": self.accessor(positions.iter().flat_map(|it| it.to_array()).map(f32::to_le_bytes), of_positions) },
            "indices": self.accessor(indices.into_iter().map(u32::to_le_bytes), of_indices),
        });
        if let Some(material) = &surface.material {
            let known = self.materials.iter().position(|known| known == material);
            primitive["material"] = known.unwrap_or(self.materials.len()).into();
            self.materials.extend(known.is_none().then(|| material.clone()));
        }
        primitive
    }

    fn accessor(&mut self, words: impl Iterator<Item = [u8; 4]>, mut fields: Value) -> usize {
        let start = self.binary.len();
        self.binary.extend(words.flatten());
        fields["bufferView"] = self.views.len().into();
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start }));
        self.accessors.push(fields);
        self.accessors.len() - 1
    }

    /// The file. `asset` comes first in it, so that its start tells who wrote it and in what units.
    pub fn finish(self, asset: &Value, mut document: Value) -> Vec<u8> {
        let buffers = Vec::from_iter((!self.binary.is_empty()).then(|| json!({ "byteLength": self.binary.len() })));
        let materials = self.materials.iter().map(material).collect();
        let lists = [
            ("buffers", buffers),
            ("bufferViews", self.views),
            ("accessors", self.accessors),
            ("meshes", self.meshes),
            ("materials", materials),
        ];
        // glTF allows no empty list.
        for (name, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            document[name] = list.into();
        }
        let mut json = format!("{{\"asset\":{asset},{}", &document.to_string()[1..]).into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');

        let chunks = [(b"JSON", json), (b"BIN\0", self.binary)];
        let mut file = [*b"glTF", 2_u32.to_le_bytes(), [0; 4]].concat();
        for (kind, bytes) in chunks.iter().filter(|(_, bytes)| !bytes.is_empty()) {
            file.extend((bytes.len() as u32).to_le_bytes().iter().chain(*kind).chain(bytes));
        }
        let length = file.len() as u32;
        file[8..12].copy_from_slice(&length.to_le_bytes());
        file
    }
}

fn material(material: &Material) -> Value {
    let linear = |srgb: f32| if srgb <= 0.040_45 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) };
    let mut written = json!({ "name": material.name });
    if let Some([red, green, blue]) = material.color.map(|color| color.mapped(linear)) {
        written["pbrMetallicRoughness"] = json!({ "baseColorFactor": [red, green, blue, 1.0] });
    }
    if material.is_light {
        written["alphaMode"] = json!("BLEND");
        written["extensions"] = json!({ KHR_UNLIT: {} });
    }
    written
}

//! Primitives compressed with `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf_json::accessor::Type;
use gltf_json::mesh::Primitive;
use serde::Deserialize;

use super::accessor::Accessor;
use super::{Buffers, GltfError, MAX_UNPACKED_BYTES, document};
use crate::arrays::Mapped;

const EXTENSION: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packing {
    buffer_view: usize,
    /// The id in the stream of each attribute.
    attributes: BTreeMap<String, u32>,
}

pub(super) struct Draco {
    packing: Packing,
    mesh: draco_core::Mesh,
}

impl Draco {
    /// Decodes a primitive if it is compressed. The stream may hold no more faces than its accessors declare.
    pub fn decode(buffers: &Buffers, primitive: &Primitive, declared_faces: usize) -> Result<Option<Self>, GltfError> {
        let Some(packing) = primitive.extensions.as_ref().and_then(|extensions| extensions.others.get(EXTENSION))
        else {
            return Ok(None);
        };
        let packing: Packing = document::extension(EXTENSION, packing)?;
        let packed = buffers.view(packing.buffer_view)?;
        buffers.allow(3 * declared_faces)?;
        let limits = DecodeLimits::default()
            .with_max_faces(declared_faces as u64)
            .with_max_points(3 * declared_faces as u64)
            .with_max_decoded_bytes(MAX_UNPACKED_BYTES as u64);
        let mut mesh = draco_core::Mesh::new();
        match MeshDecoder::new().decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh) {
            Ok(_) => Ok(Some(Self { packing, mesh })),
            Err(error) => Err(packing.damaged(format!("its Draco data cannot be decoded ({error})"))),
        }
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.mapped(|point| point.0)).collect()
    }

    /// An attribute's decoded values, unless it is stored outside the stream.
    pub fn attribute(
        &self,
        buffers: &Buffers,
        name: &str,
        accessor: usize,
        kind: Type,
    ) -> Result<Option<Accessor<'static>>, GltfError> {
        let Some(&id) = self.packing.attributes.get(name) else { return Ok(None) };
        let (points, width) = (self.mesh.num_points(), kind.multiplicity());
        let attribute =
            self.mesh.attribute_by_unique_id(id).filter(|found| usize::from(found.num_components()) == width);
        let attribute = attribute.ok_or_else(|| self.packing.damaged(format!("its Draco data lacks {name}")))?;
        buffers.allow(points.saturating_mul(width))?;
        let numbers = attribute.read_f32s(points, width);
        Accessor::of_decoded(buffers, accessor, kind, &numbers, attribute.data_type().is_integral()).map(Some)
    }
}

impl Packing {
    fn damaged(&self, cause: String) -> GltfError {
        GltfError::damaged(format!("buffer view {}", self.buffer_view), cause)
    }
}

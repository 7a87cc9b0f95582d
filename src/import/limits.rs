//! How much a file may hold. docs/formats.md lists these.

use super::error::Cause;

/// The most that there may be of something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub most: u64,
    pub what: &'static str,
}

pub(super) const FILE_BYTES: Limit = Limit { most: 32 << 30, what: "bytes in a file" };
/// A glTF file is read whole, and a GLB cannot give a greater length.
pub(super) const GLTF_BYTES: Limit = Limit { most: 4 << 30, what: "bytes in a glTF file" };
#[cfg(feature = "fbx")]
pub(super) const FBX_BYTES: Limit = Limit { most: 4 << 30, what: "bytes in an FBX file" };
pub(super) const MAP_BYTES: Limit = Limit { most: 512 << 20, what: "bytes in a .map file" };
/// Each side is cut by every other.
pub(super) const BRUSH_SIDES: Limit = Limit { most: 1024, what: "sides in a brush" };
pub(super) const MTL_BYTES: Limit = Limit { most: 64 << 20, what: "bytes in a material file" };
pub(super) const LINE_BYTES: Limit = Limit { most: 16 << 20, what: "bytes in a line" };
pub(super) const PLY_HEADER_LINES: Limit = Limit { most: 100_000, what: "lines in a PLY header" };
pub(super) const TRIANGLES: Limit = Limit { most: 300_000_000, what: "triangles" };
/// Below 2³⁰, which leaves the OBJ reader two bits to mark relative indices with.
pub(super) const VERTICES: Limit = Limit { most: 1_000_000_000, what: "vertices" };
/// Splitting a concave polygon takes time that grows with the square of this.
pub(super) const POLYGON_CORNERS: Limit = Limit { most: 20_000, what: "corners in a polygon" };

impl Limit {
    pub fn check(self, count: u64) -> Result<(), Cause> {
        if count > self.most { Err(Cause::PastLimit(self)) } else { Ok(()) }
    }
}

/// The start of a name. A part's name is copied for each group and each dropped triangle, so an
/// absurd one could otherwise turn a small file into any amount of memory.
pub(super) fn shortened(name: &str) -> &str {
    const NAME_BYTES: usize = 500;
    &name[..name.floor_char_boundary(NAME_BYTES)]
}

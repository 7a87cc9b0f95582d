//! Why a glTF file cannot be read.

use crate::text::{printable, thousands};

/// Text from the file is made printable on display.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum GltfError {
    #[error(
        "{}: it is cut off after {} of {} bytes; copy or export it again",
        printable(.place), thousands(*.found), thousands(*.expected)
    )]
    CutOff { place: String, found: usize, expected: usize },
    #[error("the glTF JSON is not valid: {}; export it again", printable(.0))]
    Json(String),
    #[error("this is glTF {}, and only glTF 2.0 can be read; export or convert it to 2.0", printable(.0))]
    Version(String),
    #[error("it requires the glTF extension {}, which is not supported; export it without that", printable(.0))]
    Extension(String),
    #[error("cannot read its buffer \"{}\": {cause}; keep that file beside it, or export a .glb", printable(.uri))]
    Buffer { uri: String, cause: String },
    #[error(
        "its buffer \"{}\" is not a local file, and buffers are never fetched; save it beside the .gltf and name it there",
        printable(.0)
    )]
    RemoteBuffer(String),
    #[error("{place}: {}; export the file again", printable(.cause))]
    Damaged { place: String, cause: String },
    #[error("it goes past the limit of {} {what}; split or simplify it", thousands(*.limit))]
    Limit { what: &'static str, limit: usize },
    #[error("it has no triangles: it holds {0}; export it with its faces")]
    NoTriangles(String),
    #[error(transparent)]
    Memory(#[from] crate::import::memory::OutOfMemory),
}

impl GltfError {
    pub(super) fn damaged(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::Damaged { place: place.into(), cause: cause.into() }
    }

    /// `amount`, unless it is past the limit.
    pub(super) fn within(amount: usize, limit: usize, what: &'static str) -> Result<usize, Self> {
        if amount > limit { Err(Self::Limit { what, limit }) } else { Ok(amount) }
    }
}

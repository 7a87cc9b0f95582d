//! Why a file did not open: the file, the place in it, the cause and what to do.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::encoding;
use super::gltf::GltfError;
use super::godot::GodotError;
use super::limits::Limit;
use super::memory::OutOfMemory;
use crate::Cancelled;
use crate::text::{printable, thousands};

/// Why a file did not open. Its text names the file, the line or offset, the cause and what to do.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {}", printable(&path.to_string_lossy()), fault.place, printable(&fault.cause.to_string()))]
pub struct ImportError {
    path: PathBuf,
    fault: Box<Fault>,
}

/// The broad reason for an [`ImportError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file is missing, is not a plain file, or could not be read.
    Unreadable,
    /// It is in none of the formats that can be read.
    UnknownFormat,
    /// It is broken, cut off, or uses a feature that cannot be read.
    Malformed,
    /// It is past one of the limits.
    TooLarge,
    /// It holds no triangles.
    NoTriangles,
    /// The load was cancelled.
    Cancelled,
}

impl ImportError {
    pub(super) fn new(path: &Path, fault: Fault) -> Self {
        Self { path: path.to_owned(), fault: Box::new(fault) }
    }

    /// The file, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, counted from 1, in a text file.
    pub fn line(&self) -> Option<u32> {
        match self.fault.place {
            Place::Line(line) => Some(line),
            Place::Offset(_) | Place::Nowhere => None,
        }
    }

    /// The broad reason.
    pub fn kind(&self) -> ErrorKind {
        use Cause::*;
        match self.fault.cause {
            Missing | Folder | NotAFile | Changed | Io(_) | Gltf(GltfError::Buffer { .. }) => ErrorKind::Unreadable,
            NotAMesh | Foreign { .. } => ErrorKind::UnknownFormat,
            PastLimit(_) | Memory(_) | Gltf(GltfError::Limit { .. } | GltfError::Memory(_)) => ErrorKind::TooLarge,
            Empty | NoTriangles { .. } | NothingFinite | Gltf(GltfError::NoTriangles(_)) => ErrorKind::NoTriangles,
            Godot(GodotError::Empty) => ErrorKind::NoTriangles,
            Godot(GodotError::Failed { .. } | GodotError::NoMainScene) => ErrorKind::Malformed,
            Godot(_) => ErrorKind::Unreadable,
            Cancelled => ErrorKind::Cancelled,
            _ => ErrorKind::Malformed,
        }
    }
}

/// An error that does not know its file yet.
#[derive(Debug)]
pub(super) struct Fault {
    pub place: Place,
    pub cause: Cause,
}

impl<T: Into<Cause>> From<T> for Fault {
    fn from(cause: T) -> Self {
        cause.into().at(Place::Nowhere)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Nowhere,
    Line(u32),
    Offset(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nowhere => Ok(()),
            Self::Line(line) => write!(f, ", line {line}"),
            Self::Offset(offset) => write!(f, ", byte {offset}"),
        }
    }
}

const MEND: &str = "mend the file or export it again";

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("no such file; check the path")]
    Missing,
    #[error("this is a folder; name a mesh file inside it")]
    Folder,
    #[error("this is a pipe or a device, not a plain file; save the mesh to a file and open that")]
    NotAFile,
    #[error("the file changed while it was being read; open it again once it has been written")]
    Changed,
    #[error("cannot read the file: {0}; check its path and its permissions")]
    Io(io::Error),
    #[error("cancelled")]
    Cancelled,

    #[error("the file is empty, so it has no triangles; export it again")]
    Empty,
    #[error("this is not a mesh file; the formats are OBJ, glTF, GLB, STL and PLY, FBX, .map and Godot scenes")]
    NotAMesh,
    #[error("this is {what}; {advice}")]
    Foreign { what: &'static str, advice: &'static str },
    #[error("past the limit of {} {}; split it into smaller ones", thousands(.0.most as usize), .0.what)]
    PastLimit(Limit),
    #[error("the file has no triangles: it holds {holds}; export it as a mesh with faces")]
    NoTriangles { holds: String },
    #[error("the file has no triangles with finite corners: each has one that is NaN or infinite; {MEND}")]
    NothingFinite,

    #[error("expected {wanted} but found {found}; {MEND}")]
    Expected { wanted: &'static str, found: String },
    #[error("the file is cut off: {0}; copy or export it again")]
    CutOff(String),
    #[error(
        "the commas in {0} could mark decimals or separate numbers; \
         export with decimal points, and spaces between numbers"
    )]
    AmbiguousCommas(String),
    #[error("a face uses vertex 0, but OBJ counts vertices from 1; add 1 to each index")]
    ZeroIndex,
    #[error("a face uses vertex {index}, but the file has {}; {MEND}", vertex_count(*vertices))]
    NoSuchVertex { index: i64, vertices: usize },
    #[error("a face uses vertex {index}, which counts back past the first vertex; {MEND}")]
    BeforeFirstVertex { index: i32 },
    #[error("the header {0}; {MEND}")]
    BadHeader(&'static str),
    #[error(transparent)]
    Gltf(#[from] GltfError),
    #[cfg(feature = "fbx")]
    #[error("the FBX cannot be read: {0}; export it again")]
    Fbx(String),
    #[error(transparent)]
    Godot(#[from] GodotError),
    #[error(transparent)]
    Memory(OutOfMemory),
}

impl Cause {
    pub fn at(self, place: Place) -> Fault {
        Fault { place, cause: self }
    }

    /// `found` is empty at the end of a line.
    pub fn expected(wanted: &'static str, found: &[u8]) -> Self {
        let found = if found.is_empty() { "the end of the line".to_owned() } else { quoted(found) };
        Self::Expected { wanted, found }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            _ if error.get_ref().is_some_and(|inner| inner.is::<Cancelled>()) => Self::Cancelled,
            _ => Self::Io(error),
        }
    }
}

impl From<Cancelled> for Cause {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// Text from a file, cut short enough for a message.
pub(super) fn quoted(bytes: &[u8]) -> String {
    const MOST: usize = 60;
    let text = encoding::name(bytes);
    match text.char_indices().nth(MOST) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

pub(super) fn vertex_count(count: usize) -> String {
    format!("{} {}", thousands(count), if count == 1 { "vertex" } else { "vertices" })
}

//! Why a recording did not open.

use std::io;
use std::path::{Path, PathBuf};

use super::{SIGNATURE, VERSION};
use crate::Cancelled;
use crate::import::ImportError;
use crate::text::{printable, thousands};

/// Why a recording did not open. Its text names the file, the line and the cause.
#[derive(Debug, thiserror::Error)]
#[error(
    "{}{}: {}",
    printable(&path.to_string_lossy()),
    line.map(|line| format!(", line {line}")).unwrap_or_default(),
    printable(&cause.to_string())
)]
pub struct RecordingError {
    path: PathBuf,
    line: Option<u64>,
    cause: Box<Cause>,
}

impl RecordingError {
    pub(super) fn new(path: &Path, line: Option<u64>, cause: impl Into<Cause>) -> Self {
        Self { path: path.to_owned(), line, cause: Box::new(cause.into()) }
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("cannot read it: {0}")]
    Io(#[from] io::Error),
    #[error("this is not a plain file")]
    NotAFile,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("this is no recording, which starts with the line {{\"{SIGNATURE}\": {VERSION}}}")]
    NoHeader,
    #[error("the recording has version {0}, and this colliscope reads version {VERSION}; upgrade colliscope")]
    Newer(u64),
    #[error("a second recording starts here; write each run to a file of its own")]
    SecondHeader,
    #[error("it is not JSON: {0}")]
    NotJson(String),
    #[error("it stops in the middle")]
    CutOff,
    #[error("it holds `{0}`, which JSON does not allow; the game has computed a number that is not finite")]
    NotFinite(&'static str),
    #[error("`{field}` must be {wanted}, not {found}")]
    WrongType { field: &'static str, wanted: &'static str, found: String },
    #[error("`{of}` needs `{field}`")]
    Missing { of: &'static str, field: &'static str },
    #[error("tick {tick} comes after tick {last}; ticks must rise")]
    TickFalls { tick: u64, last: u64 },
    #[error("no `define` line before this one names the shape \"{0}\"")]
    UnknownShape(String),
    #[error("{0}")]
    Invalid(String),
    #[error("past the limit of {} {what}", thousands(*most))]
    PastLimit { most: usize, what: &'static str },
    #[error("its level does not open: {0}")]
    Level(#[from] ImportError),
}

//! The hitbox file: JSON, with each box in its joint's space.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;

use super::{HitboxError, Hitboxes, JointBox};
use crate::character::Character;
use crate::files;

pub(super) const FORMAT: u64 = 1;
/// Room for some 200,000 boxes. A larger file is something else, given by mistake.
const MAX_BYTES: u64 = 64 << 20;

/// Read first and alone, because a newer format may lay out the rest differently.
#[derive(Deserialize)]
struct Header {
    format: std::num::NonZeroU64,
}

#[derive(Deserialize)]
struct Body {
    boxes: Vec<JointBox>,
}

impl Hitboxes {
    /// The text of a hitbox file, with a line for each box so that changes compare well.
    pub fn to_json(&self) -> String {
        let lines: Vec<String> = self.boxes().iter().map(|entry| format!("    {}", serde_json::json!(entry))).collect();
        format!("{{\n  \"format\": {FORMAT},\n  \"boxes\": [\n{}\n  ]\n}}\n", lines.join(",\n"))
    }

    /// Reads the text of a hitbox file.
    pub fn from_json(character: &Character, text: &str) -> Result<Self, HitboxError> {
        let text = text.trim_start_matches('\u{feff}');
        let malformed = |error: serde_json::Error| HitboxError::Malformed(error.to_string());
        let format = serde_json::from_str::<Header>(text).map_err(malformed)?.format.get();
        if format > FORMAT {
            return Err(HitboxError::NewerFormat(format));
        }
        Self::from_boxes(character, &serde_json::from_str::<Body>(text).map_err(malformed)?.boxes)
    }

    /// Writes a hitbox file, whole or not at all.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<(), HitboxError> {
        let path = path.as_ref();
        files::write_whole(path, self.to_json().as_bytes()).map_err(|error| in_file(path, HitboxError::Io(error)))
    }

    /// Reads a hitbox file.
    pub fn load(character: &Character, path: impl AsRef<Path>) -> Result<Self, HitboxError> {
        let path = path.as_ref();
        read_text(path).and_then(|text| Self::from_json(character, &text)).map_err(|cause| in_file(path, cause))
    }
}

fn read_text(path: &Path) -> Result<String, HitboxError> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(HitboxError::Io)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(HitboxError::Malformed(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    // PowerShell's redirection writes UTF-16, which its byte order mark gives away.
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn in_file(path: &Path, cause: HitboxError) -> HitboxError {
    HitboxError::InFile { path: path.to_owned(), cause: Box::new(cause) }
}

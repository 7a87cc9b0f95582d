//! The hitbox file: JSON, with each box in its joint's space.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{HitboxError, Hitboxes, JointBox};
use crate::character::Character;
use crate::files;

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
    /// The format that is written, and the newest that can be read.
    pub(crate) const FORMAT: u64 = 1;

    /// The text of a hitbox file, with a line for each box so that changes compare well.
    pub fn to_json(&self) -> String {
        self.to_json_over(&Value::Null)
    }

    /// With the fields that were added to an `old` file, and to its boxes.
    fn to_json_over(&self, old: &Value) -> String {
        let line = |JointBox { joint, center, half_axes }| {
            let old = old["boxes"].as_array().and_then(|boxes| boxes.iter().find(|old| old["joint"] == joint));
            let added = old.into_iter().flat_map(|old| added_fields(old, &["joint", "center", "half_axes"]));
            let added: String = added.map(|(name, value)| format!(",{name}:{value}")).collect();
            let [joint, center, half_axes] = [json!(joint), json!(center), json!(half_axes)];
            format!(r#"    {{"joint":{joint},"center":{center},"half_axes":{half_axes}{added}}}"#)
        };
        let lines: Vec<String> = self.boxes().into_iter().map(line).collect();
        let added: String =
            added_fields(old, &["format", "boxes"]).map(|(name, value)| format!("  {name}: {value},\n")).collect();
        format!("{{\n  \"format\": {},\n{added}  \"boxes\": [\n{}\n  ]\n}}\n", Self::FORMAT, lines.join(",\n"))
    }

    /// Reads the text of a hitbox file.
    pub fn from_json(character: &Character, text: &str) -> Result<Self, HitboxError> {
        let text = text.trim_start_matches('\u{feff}');
        let malformed = |error: serde_json::Error| HitboxError::Malformed(error.to_string());
        let format = serde_json::from_str::<Header>(text).map_err(malformed)?.format.get();
        if format > Self::FORMAT {
            return Err(HitboxError::NewerFormat(format));
        }
        Self::from_boxes(character, &serde_json::from_str::<Body>(text).map_err(malformed)?.boxes)
    }

    /// Writes a hitbox file, whole or not at all. Where there is one already, the fields that its owner added stay.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<(), HitboxError> {
        let path = path.as_ref();
        let old = path.is_file().then(|| serde_json::from_str(&read_text(path).ok()?).ok()).flatten();
        let text = self.to_json_over(&old.filter(is_hitbox_file).unwrap_or_default());
        files::write_whole(path, text.as_bytes()).map_err(|error| in_file(path, HitboxError::Io(error)))
    }

    /// Reads a hitbox file.
    pub fn load(character: &Character, path: impl AsRef<Path>) -> Result<Self, HitboxError> {
        let path = path.as_ref();
        read_text(path).and_then(|text| Self::from_json(character, &text)).map_err(|cause| in_file(path, cause))
    }
}

fn is_hitbox_file(document: &Value) -> bool {
    document["format"] == Hitboxes::FORMAT && document["boxes"].is_array()
}

/// The fields of an object but for `ours`, each as its quoted name and its value.
fn added_fields<'a>(object: &'a Value, ours: &'a [&str]) -> impl Iterator<Item = (Value, &'a Value)> {
    let fields = object.as_object().into_iter().flat_map(Map::iter);
    fields.filter(|(name, _)| !ours.contains(&name.as_str())).map(|(name, value)| (json!(name), value))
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

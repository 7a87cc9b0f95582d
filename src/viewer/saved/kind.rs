//! The kinds of file that colliscope writes, told by their contents. A name proves nothing.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use super::{png, scene_file};
use crate::boxes::PartBoxes;
use crate::character::Hitboxes;
use crate::recording;

/// How much is read of a file's start. No text of ours is longer, and pictures carry their scene in front.
const START_BYTES: u64 = scene_file::LARGEST;
/// How much is read of its end, where a report is signed.
const END_BYTES: u64 = 1024;
/// The newest format of baseline that can be read.
const BASELINE_VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Any PNG, since an optimiser may have taken the scene out of one of ours.
    Picture,
    Report,
    Baseline,
    Scene,
    Hitboxes,
    Recording,
    Boxes,
    /// glTF or GLB whose `asset.generator` starts with "colliscope".
    Mesh,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Picture => "a picture",
            Self::Report => "a report",
            Self::Baseline => "a baseline",
            Self::Scene => "a scene file",
            Self::Hitboxes => "a hitbox file",
            Self::Boxes => "a file of collision boxes",
            Self::Recording => "a recording",
            Self::Mesh => "a mesh that colliscope wrote",
        })
    }
}

/// What a file that is already there holds.
#[derive(Debug, PartialEq)]
pub(super) enum Content {
    Empty,
    Known(Kind),
    /// In a later format, which may hold what this version would drop.
    Newer(Kind),
    Foreign,
}

impl Content {
    pub fn of(path: &Path) -> io::Result<Self> {
        let (mut file, mut start, mut end) = (File::open(path)?, Vec::new(), Vec::new());
        file.by_ref().take(START_BYTES).read_to_end(&mut start)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(END_BYTES)))?;
        file.take(END_BYTES).read_to_end(&mut end)?;

        if start.starts_with(png::SIGNATURE) {
            let version = png::scene_text(&start).ok().and_then(|text| scene_file::version_of(&text));
            return Ok(Self::versioned(Kind::Picture, version.unwrap_or(1), scene_file::VERSION));
        }
        if let Some(header) = recording::header_in(&start[..start.len().min(recording::HEAD_BYTES as usize)]) {
            let version = serde_json::from_str(&header).ok().and_then(|it: Value| it["colliscope_recording"].as_u64());
            return Ok(version.map_or(Self::Foreign, |it| Self::versioned(Kind::Recording, it, recording::VERSION)));
        }
        let text = encoding_rs::UTF_8.decode(glb_json(&start).unwrap_or(&start)).0;
        let is_signed = String::from_utf8_lossy(&end).contains("Written by colliscope");
        Ok(match text.trim_start() {
            "" if !start.starts_with(b"glTF") => Self::Empty,
            page if page.starts_with("<!doctype html>") && is_signed => Self::Known(Kind::Report),
            json if json.starts_with('{') => serde_json::from_str(json).map_or(Self::Foreign, |it| Self::of_json(&it)),
            toml => scene_file::version_of(toml)
                .map_or(Self::Foreign, |version| Self::versioned(Kind::Scene, version, scene_file::VERSION)),
        })
    }

    fn of_json(document: &Value) -> Self {
        let is_hitbox = |entry: &Value| entry["joint"].is_string();
        let has_hitboxes = document["boxes"].as_array().is_some_and(|boxes| boxes.iter().any(is_hitbox));
        if let Some(version) = document["colliscope_baseline"].as_u64() {
            Self::versioned(Kind::Baseline, version, BASELINE_VERSION)
        } else if let Some(version) = document["colliscope_boxes"].as_u64() {
            Self::versioned(Kind::Boxes, version, PartBoxes::FORMAT)
        } else if let Some(format) = document["format"].as_u64().filter(|_| has_hitboxes) {
            Self::versioned(Kind::Hitboxes, format, Hitboxes::FORMAT)
        } else if document["asset"]["generator"].as_str().is_some_and(|name| name.starts_with("colliscope")) {
            Self::Known(Kind::Mesh)
        } else {
            Self::Foreign
        }
    }

    fn versioned<Version: Ord>(kind: Kind, version: Version, newest: Version) -> Self {
        if version > newest { Self::Newer(kind) } else { Self::Known(kind) }
    }
}

/// The first chunk of a GLB.
fn glb_json(bytes: &[u8]) -> Option<&[u8]> {
    let (header, chunks) = bytes.split_first_chunk::<20>().filter(|_| bytes.starts_with(b"glTF"))?;
    chunks.get(..u32::from_le_bytes(*header[12..].first_chunk()?) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mesh_is_ours_by_its_generator_as_text_and_as_glb() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (generator, expected) in [("colliscope 0.1.0", Content::Known(Kind::Mesh)), ("Blender", Content::Foreign)] {
            let json = format!(r#"{{"asset": {{"generator": "{generator}"}}, "extras": "colliscope"}}"#).into_bytes();
            let glb = [&b"glTF\x02\0\0\0\0\0\0\0"[..], &(json.len() as u32).to_le_bytes(), b"JSON", &json, &[7; 40]];
            for bytes in [glb.concat(), json.clone()] {
                std::fs::write(&file, bytes).unwrap();
                assert_eq!(Content::of(file.path()).unwrap(), expected);
            }
        }
    }
}

//! Telling a file's format by its content. The extension only settles what the content leaves open.

use std::path::Path;

use super::error::Cause;
use super::source::Source;
use super::{encoding, stl};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    Obj,
    /// As text or as GLB.
    Gltf,
    BinaryStl,
    TextStl,
    Ply,
    Map,
    #[cfg(feature = "fbx")]
    Fbx,
}

/// A kind of file that people bring and that cannot be read.
struct Foreign {
    /// How it starts, in any letter case.
    starts: &'static [&'static [u8]],
    extensions: &'static [&'static str],
    what: &'static str,
    advice: &'static str,
}

const CONVERT: &str = "export it as glTF (.glb) or OBJ from the program that made it, or convert it in Blender";

const FBX_STARTS: &[&[u8]] = &[b"Kaydara FBX", b"; FBX", b"FBXHeaderExtension"];

const FOREIGN: &[Foreign] = &[
    Foreign {
        starts: &[b"version https://git-lfs", b"version https://hawser"],
        extensions: &[],
        what: "a Git LFS pointer, not the mesh itself",
        advice: "install Git LFS and run `git lfs pull`",
    },
    Foreign {
        starts: &[b"<!doctype html", b"<html"],
        extensions: &[],
        what: "a web page, not a mesh",
        advice: "download the raw file that the page shows",
    },
    #[cfg(not(feature = "fbx"))]
    Foreign {
        starts: FBX_STARTS,
        extensions: &["fbx"],
        what: "an FBX file, and colliscope was built without its `fbx` feature",
        advice: CONVERT,
    },
    Foreign {
        starts: &[b"[gd_scene", b"; Engine configuration file"],
        extensions: &["tscn", "scn", "escn", "godot"],
        what: "a Godot scene, which only Godot can build",
        advice: "open it under its own name in its project; in the library, use `import::Godot`",
    },
    Foreign {
        starts: &[b"{\"colliscope_recording\""],
        extensions: &["jsonl"],
        what: "a recording or other JSON Lines, not a mesh",
        advice: "a recording starts with the line {\"colliscope_recording\": 1}, and in the library, `Recording` opens it",
    },
    Foreign {
        starts: &[b"BLENDER_", b"BLENDER-", b"BLENDER17"],
        extensions: &["blend", "blend1"],
        what: "a Blender project (.blend), which cannot be read",
        advice: "in Blender, export it as glTF (.glb) or OBJ with File > Export",
    },
    Foreign {
        starts: &[b"PXR-USDC", b"#usda"],
        extensions: &["usd", "usda", "usdc", "usdz"],
        what: "a USD file, which cannot be read",
        advice: CONVERT,
    },
    Foreign {
        starts: &[],
        extensions: &["3ds", "3mf", "abc", "c4d", "dae", "iges", "igs", "ma", "max", "mb", "off", "skp", "step", "stp"],
        what: "a 3D format that cannot be read",
        advice: CONVERT,
    },
    Foreign {
        starts: &[b"PK\x03\x04", b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"\xfd7zXZ", b"Rar!\x1a"],
        extensions: &[],
        what: "a compressed file, not a mesh",
        advice: "unpack it and open the mesh inside",
    },
    Foreign {
        starts: &[b"\xff\xfe\0\0", b"\0\0\xfe\xff"],
        extensions: &[],
        what: "UTF-32 text, which cannot be read",
        advice: "save it as UTF-8",
    },
];

impl Foreign {
    fn cause(&self) -> Cause {
        Cause::Foreign { what: self.what, advice: self.advice }
    }
}

impl Format {
    pub fn of(source: &Source<'_>, path: &Path) -> Result<Self, Cause> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let head = source.head.as_slice();
        let text = encoding::text(head);
        let text = text.trim_ascii_start();
        if text.is_empty() && head.len() as u64 == source.len {
            return Err(Cause::Empty);
        }
        // First, because the header of a binary STL may hold anything, even "solid".
        if stl::binary::has_promised_length(head, source.len) {
            return Ok(Self::BinaryStl);
        }
        if head.starts_with(b"glTF") {
            return Ok(Self::Gltf);
        }
        if first_word(text).eq_ignore_ascii_case(b"ply") {
            return Ok(Self::Ply);
        }
        let starts_so = |start: &&[u8]| starts_with(head, start) || starts_with(text, start);
        #[cfg(feature = "fbx")]
        if FBX_STARTS.iter().any(starts_so) {
            return Ok(Self::Fbx);
        }
        let by_content = FOREIGN.iter().position(|foreign| foreign.starts.iter().any(starts_so));
        let by_extension = FOREIGN.iter().position(|foreign| foreign.extensions.contains(&extension.as_str()));
        // Where both speak, the earlier entry wins: an LFS pointer named .fbx, a compressed .blend.
        let foreign = by_content.into_iter().chain(by_extension).min().map(|index| FOREIGN[index].cause());
        let format = match by_content {
            Some(_) => None,
            None if extension == "jsonl" => None,
            None if is_binary(text) => Self::of_binary(head, &extension),
            None => Self::of_text(text, &extension),
        };
        // Text FBX need not start with its usual comment.
        #[cfg(feature = "fbx")]
        let format = format.or((foreign.is_none() && extension == "fbx").then_some(Self::Fbx));
        format.ok_or(foreign.unwrap_or(Cause::NotAMesh))
    }

    /// What is left of the binary formats is an STL of the wrong length.
    fn of_binary(head: &[u8], extension: &str) -> Option<Self> {
        let is_picture = head.starts_with(b"\x89PNG") || head.starts_with(b"\xff\xd8\xff");
        (!is_picture && (extension == "stl" || starts_with(head, b"solid"))).then_some(Self::BinaryStl)
    }

    fn of_text(text: &[u8], extension: &str) -> Option<Self> {
        let lines = || text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
        // Both start with a brace, but an entity has no colon between a key and its value.
        let is_entity_key = |line: &[u8]| {
            line.strip_prefix(b"\"classname\"").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
        };
        if lines().any(is_entity_key)
            || extension == "map"
                && (text.starts_with(b"//") || lines().next() == Some(b"{"))
                && !lines().any(|line| line.starts_with(b"\"asset\""))
        {
            Some(Self::Map)
        } else if text.starts_with(b"{") {
            Some(Self::Gltf)
        } else if starts_with(text, b"solid") || lines().any(|line| starts_with(line, b"facet normal")) {
            Some(Self::TextStl)
        } else {
            (extension == "obj" || lines().any(is_obj_geometry)).then_some(Self::Obj)
        }
    }
}

/// Text may hold a stray control character, as where a C string was written with its end. Binary data is full of them.
fn is_binary(text: &[u8]) -> bool {
    let controls = text.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    controls > 1 && controls > text.len() / 50
}

fn is_obj_geometry(line: &[u8]) -> bool {
    let keyword = first_word(line);
    let has_number = matches!(line[keyword.len()..].trim_ascii_start(), [b'0'..=b'9' | b'-' | b'+' | b'.', ..]);
    has_number && matches!(keyword, b"v" | b"vn" | b"vt" | b"f")
}

fn first_word(text: &[u8]) -> &[u8] {
    text.split(u8::is_ascii_whitespace).next().unwrap_or_default()
}

fn starts_with(text: &[u8], start: &[u8]) -> bool {
    text.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start))
}

//! What users save: scene files, and pictures that carry a scene.

pub mod compare;
mod guard;
mod kind;
mod packed_rows;
pub mod png;
pub mod scene_file;

use std::path::{Path, PathBuf};

pub use guard::{Guard, WouldDestroy};
pub use kind::Kind;

pub const MESH_EXTENSIONS: &[&str] = &["obj", "gltf", "glb", "stl", "ply", "fbx", "map", "tscn", "scn", "godot"];

/// The folder that holds a file, which need not exist yet.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `level.toml` in the current folder, or else the first of `level-2.toml`, `level-3.toml`… that is not there.
pub fn free_name(wanted: &str) -> PathBuf {
    let (stem, extension) = wanted.rsplit_once('.').unwrap_or((wanted, ""));
    let (mut name, mut number) = (PathBuf::from(wanted), 1);
    while name.symlink_metadata().is_ok() {
        number += 1;
        name = format!("{stem}-{number}.{extension}").into();
    }
    name
}

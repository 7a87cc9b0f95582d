//! What users save: scene files, and pictures that carry a scene.

pub mod compare;
mod guard;
mod kind;
pub mod png;
pub mod scene_file;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::files;
use crate::viewer::settings::Settings;
pub use guard::{Guard, WouldDestroy};
pub use kind::Kind;

/// Writes a file whole or not at all, and never over one that the scene reads.
pub fn write_output(path: &Path, bytes: &[u8], settings: &Settings) -> anyhow::Result<()> {
    refuse_inputs(path, settings.paths())?;
    files::write_whole(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

pub fn refuse_inputs<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    for input in inputs {
        let is_input = same_file::is_same_file(input, output).unwrap_or(false);
        ensure!(!is_input, "{} is an input, and writing there would destroy it; choose another name", output.display());
    }
    // A mesh that is not open is as dear: `-o *.obj` or a slip of the tab key must not cost it.
    let target = output.canonicalize().unwrap_or_else(|_| output.to_owned());
    let extension = target.extension().unwrap_or_default().to_ascii_lowercase();
    let is_mesh = MESH_EXTENSIONS.iter().chain(&["mtl", "bin"]).any(|known| extension == *known);
    ensure!(!is_mesh, "{} is named like a mesh, and colliscope writes none; choose another name", target.display());
    Ok(())
}

pub const MESH_EXTENSIONS: &[&str] = &["obj", "gltf", "glb", "stl", "ply"];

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

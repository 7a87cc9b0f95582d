//! Reading OBJ, STL and PLY files, telling formats apart, and the public corpus.

#[path = "../support/mod.rs"]
pub mod support;

mod cases;
mod corpus;
mod files;
mod long_files;
mod mutation;
mod obj;
mod ply;
mod polygons;
mod spellings;
mod stl;

use std::path::PathBuf;

use colliscope::Mesh;
use colliscope::geometry::Triangle;
use colliscope::import::{Model, load_bytes};

fn in_repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
fn read(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    load_bytes(name, bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

/// Asserts that the file is refused with a message that holds each of `mentions`.
#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, mentions: &[&str]) {
    let Err(error) = load_bytes(name, bytes.as_ref()) else { panic!("{name} opened; expected {mentions:?}") };
    let message = error.to_string();
    assert!(message.starts_with(name) && mentions.iter().all(|word| message.contains(word)), "{mentions:?}: {message}");
}

fn triangles(mesh: &Mesh) -> Vec<Triangle> {
    (0..mesh.triangle_count() as u32).map(|index| mesh.triangle(index)).collect()
}

fn part_names(mesh: &Mesh) -> Vec<&str> {
    mesh.parts().iter().map(|part| part.name.as_str()).collect()
}

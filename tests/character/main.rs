//! glTF files, animation and hitboxes.

#[path = "../../examples/make_character/glb.rs"]
mod glb;
#[path = "../../examples/make_character/humanoid/mod.rs"]
mod humanoid;
#[path = "../support/mod.rs"]
pub mod support;

mod animation;
mod bad_gltf;
mod compressed;
mod corpus;
mod demo;
mod files;
mod hitbox_file;
mod hitboxes;
mod measure;
mod scenes;
mod shots;

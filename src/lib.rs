//! Exact collision queries and fault checks on triangle meshes.
//!
//! Every position and length, in and out, is an `f64` in the file's own coordinates.

#![cfg_attr(
    not(feature = "viewer"),
    expect(dead_code, unused_imports, reason = "the viewer draws internals that the library only computes")
)]

pub mod boxes;
pub mod character;
pub mod check;
pub mod geometry;
pub mod import;
pub mod query;
pub mod steering;

mod disjoint_sets;
mod files;
mod fit;
mod mesh;
mod names;
mod progress;
mod reach;
mod spatial;
mod text;
mod world;

#[cfg(feature = "viewer")]
mod app;
#[cfg(feature = "viewer")]
mod camera;
#[cfg(feature = "viewer")]
mod cli;
#[cfg(feature = "viewer")]
mod draw;
#[cfg(feature = "viewer")]
mod overlay;
#[cfg(feature = "viewer")]
mod render;
#[cfg(feature = "viewer")]
mod saved;
#[cfg(feature = "viewer")]
mod scene;
#[cfg(feature = "viewer")]
mod settings;
#[cfg(feature = "viewer")]
mod terminal;

/// The `colliscope` program, for its `main` alone.
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub use cli::run as run_program;
pub use glam;
pub use mesh::{Mesh, MeshError, NormalSource, Part};
pub use names::NameFilter;
pub use progress::{Cancelled, Progress};
pub use world::{Agent, Units, Up, World};

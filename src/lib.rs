//! Exact collision queries and fault checks on triangle meshes.
//!
//! Every position and length, in and out, is an `f64` in the file's own coordinates.

#![cfg_attr(
    not(feature = "viewer"),
    expect(dead_code, unused_imports, reason = "the viewer draws internals that the library only computes")
)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

pub mod boxes;
pub mod character;
pub mod check;
pub mod geometry;
pub mod import;
pub mod level;
pub mod query;
pub mod recording;
pub mod steering;

mod arrays;
mod deviation;
mod disjoint_sets;
mod export;
mod files;
mod ground;
mod mesh;
mod names;
mod progress;
mod sorting;
mod spatial;
mod text;
mod world;

#[cfg(feature = "viewer")]
mod cli;
#[cfg(feature = "viewer")]
mod viewer;

/// The `colliscope` program, for its `main` alone.
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub use cli::run as run_program;
pub use glam;
pub use mesh::{Mesh, MeshError, NormalSource, Part};
pub use names::NameFilter;
pub use progress::{Cancelled, Progress};
pub use world::{Agent, Units, Up, World};

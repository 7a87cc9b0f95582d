//! The `colliscope` program, run as a user runs it.
#![cfg(feature = "viewer")]

mod assumptions;
mod bodies;
mod commands;
mod folder;
mod levels;
mod outputs;
mod picture;
mod pictures;
mod query;
mod recordings;
mod saved;
#[path = "../support/mod.rs"]
pub mod support;
#[cfg(target_os = "linux")]
mod window;

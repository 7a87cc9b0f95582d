//! The queries and the grid, through the public API, against `f64` brute force.

mod bad_input;
mod brute_force;
mod closed_meshes;
mod grid;
mod oracle;
mod resting;
mod scenes;
#[path = "../support/mod.rs"]
pub mod support;
mod turned_probes;

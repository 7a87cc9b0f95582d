//! Steering and playing, on levels that are built here.

mod controller;
mod forces;
mod goals;
mod godot;
mod jumps;
mod leaks;
mod level;
mod open_worlds;
mod played;
mod refusals;
#[path = "../support/mod.rs"]
pub mod support;
mod traps;
mod walks;

//! Steering, reach and leaks, on levels that are built here.

mod forces;
mod leaks;
mod level;
mod refusals;
#[path = "../support/mod.rs"]
pub mod support;
mod walks;

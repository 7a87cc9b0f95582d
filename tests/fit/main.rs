//! The demo level, part boxes, and the rules that compare collision with what is seen.

#[path = "../support/mod.rs"]
pub mod support;

mod boxes;
mod demo;
mod misfits;
mod stage;
mod thin_walls;

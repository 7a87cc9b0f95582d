//! `colliscope::check`: planted faults, sound levels, ids, baselines and what is printed.

mod baseline;
mod corpus;
mod output;
mod planted;
mod scene;
mod sound;
#[path = "../support/mod.rs"]
pub mod support;
mod yard;

//! `colliscope::check`: planted faults, sound levels, ids, baselines and what is printed.

mod advice;
mod baseline;
mod causes;
mod corpus;
mod missing_faces;
mod output;
mod planted;
mod sabotage;
mod scene;
mod sound;
#[path = "../support/mod.rs"]
pub mod support;
mod yard;

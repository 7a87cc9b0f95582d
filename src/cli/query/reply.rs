//! The answer to any op.

use std::fmt;

use glam::DVec3;
use serde::Serialize;

use super::level_answer::LevelAnswer;
use crate::boxes::BoxQuery;
use crate::character::{PointTest, Shot};
use crate::text;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Mesh(LevelAnswer),
    Boxes(BoxQuery),
    Hitbox(PointTest),
    Shoot(Shot),
    Influence { force: DVec3 },
}

impl fmt::Display for Reply {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mesh(answer) => answer.fmt(out),
            Self::Boxes(found) => found.fmt(out),
            Self::Hitbox(found) => found.fmt(out),
            Self::Shoot(shot) => shot.fmt(out),
            Self::Influence { force } => {
                write!(out, "force {}, of strength {}", text::vector(*force), text::number(force.length()))
            }
        }
    }
}

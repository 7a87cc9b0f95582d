//! The answer to any op.

use std::fmt;

use glam::DVec3;
use serde::Serialize;

use crate::boxes::BoxQuery;
use crate::character::{PointTest, Shot};
use crate::level::Shapes;
use crate::query::{Answer, Outcome};
use crate::text;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Mesh(Answer),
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

/// An answer on the collision mesh, with the numbers that its triangles have in the files.
pub fn renumbered(mut answer: Answer, shapes: &Shapes) -> Answer {
    if !shapes.is_renumbered() {
        return answer;
    }
    let renumber = |index: &mut u32| *index = shapes.opened_triangle(*index);
    match &mut answer.outcome {
        Outcome::Cell(cell) => cell.triangles.iter_mut().for_each(|triangle| renumber(&mut triangle.index)),
        Outcome::Closest(closest) => closest.iter_mut().for_each(|closest| renumber(&mut closest.triangle)),
        Outcome::Ray { hit } => hit.iter_mut().for_each(|hit| renumber(&mut hit.triangle)),
        Outcome::Sweep { hit } => hit.iter_mut().for_each(|hit| renumber(&mut hit.triangle)),
        Outcome::Slide(slide) => slide.triangles.iter_mut().for_each(renumber),
        Outcome::Contact(contact) => {
            contact.triangles.iter_mut().for_each(renumber);
            contact.triangles.sort_unstable();
            contact.triangles.dedup();
        }
    }
    answer.explanation.iter_mut().flat_map(|it| &mut it.triangles).for_each(|tested| renumber(&mut tested.index));
    answer
}

//! A point, and its next move, against all the boxes.

use std::fmt;

use glam::DVec3;
use serde::Serialize;

use super::PartBoxes;
use crate::text;

/// What a point is in, and what its next move meets.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BoxQuery {
    /// The name of each part with a box that holds the point, once however many of its boxes do.
    pub inside: Vec<String>,
    /// The boxes that hold the point, as ascending indices into [`PartBoxes::boxes`].
    #[serde(skip)]
    pub inside_indices: Vec<usize>,
    /// The first box on the move.
    pub hit: Option<BoxHit>,
    #[serde(skip)]
    moved: bool,
}

/// The first box that a move touches.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BoxHit {
    /// The name of the box's part.
    pub name: String,
    /// The share of the move: 0 when it starts inside.
    pub t: f64,
    /// Where the move touches the box.
    pub point: DVec3,
    /// The box's index in [`PartBoxes::boxes`].
    pub index: usize,
}

impl PartBoxes {
    /// The boxes that hold `at`, and the first on the move from there to `to`. Faces count as inside.
    pub fn query(&self, at: DVec3, to: Option<DVec3>) -> BoxQuery {
        let mut inside_indices = Vec::new();
        self.index.for_each(|bounds| bounds.contains(at), |index| inside_indices.push(index));
        inside_indices.retain(|&index| self.boxes[index].contains(at));
        inside_indices.sort_unstable();
        let by_part = inside_indices.chunk_by(|&a, &b| self.boxes[a].part == self.boxes[b].part);
        let inside = by_part.map(|indices| self.boxes[indices[0]].name.clone()).collect();
        BoxQuery { inside, inside_indices, hit: to.and_then(|to| self.first_hit(at, to)), moved: to.is_some() }
    }

    /// Of boxes that are touched at once, the earliest in the list.
    fn first_hit(&self, from: DVec3, to: DVec3) -> Option<BoxHit> {
        if !(from.is_finite() && to.is_finite()) {
            return None;
        }
        let mut first: Option<(f64, usize)> = None;
        self.index.for_each(
            |bounds| bounds.entry(from, to).is_some(),
            |index| {
                if let Some(t) = self.boxes[index].entry(from, to)
                    && first.is_none_or(|first| (t, index) < first)
                {
                    first = Some((t, index));
                }
            },
        );
        // Adding zero turns -0 into 0.
        first.map(|(t, index)| BoxHit {
            name: self.boxes[index].name.clone(),
            t: t + 0.0,
            point: from.lerp(to, t),
            index,
        })
    }
}

impl fmt::Display for BoxQuery {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.inside.as_slice() {
            [] => write!(f, "inside no box")?,
            names => write!(f, "inside {}", text::some_of(names.iter().map(String::as_str), 20))?,
        }
        match &self.hit {
            Some(BoxHit { name, t, point, .. }) => {
                let (name, t, point) = (text::printable(name), text::number(*t), text::vector(*point));
                write!(f, "\nthe move hits {name} at t = {t}, at {point}")
            }
            None if self.moved => write!(f, "\nthe move hits no box"),
            None => Ok(()),
        }
    }
}

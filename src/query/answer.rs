//! The reply to a [`Request`](super::Request), as JSON and as text.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::explain::some_triangles;
use super::{Cell, Closest, Contact, Explanation, RayHit, Slide, SweepHit};
use crate::arrays::Mapped;
use crate::text::{count, number, vector};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Answer {
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(rename = "explain", skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Outcome {
    Cell(Cell),
    /// `None` when only front faces count and there are none. Each field is then null.
    #[serde(serialize_with = "closest_or_nulls")]
    Closest(Option<Closest>),
    Contact(Contact),
    Ray {
        hit: Option<RayHit>,
    },
    Sweep {
        hit: Option<SweepHit>,
    },
    Slide(Slide),
}

fn closest_or_nulls<S: serde::Serializer>(closest: &Option<Closest>, serializer: S) -> Result<S::Ok, S::Error> {
    match closest {
        Some(closest) => closest.serialize(serializer),
        None => serializer.collect_map(["distance", "point", "triangle"].mapped(|field| (field, ()))),
    }
}

impl Outcome {
    /// The triangles that make up the answer, ascending.
    pub fn triangles(&self) -> Vec<u32> {
        match self {
            Self::Cell(cell) => cell.triangles.iter().filter(|t| t.facing).map(|t| t.index).collect(),
            Self::Closest(closest) => closest.iter().map(|closest| closest.triangle).collect(),
            Self::Contact(Contact { triangles, .. }) | Self::Slide(Slide { triangles, .. }) => triangles.clone(),
            Self::Ray { hit } => hit.iter().map(|hit| hit.triangle).collect(),
            Self::Sweep { hit } => hit.iter().map(|hit| hit.triangle).collect(),
        }
    }
}

/// One or more lines, with no newline at the end.
impl Display for Answer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.outcome)?;
        self.explanation.iter().try_for_each(|explanation| write!(f, "\n{explanation}"))
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(cell) => write_cell(f, cell),
            Self::Closest(None) => write!(f, "no triangle faces the point"),
            Self::Closest(Some(Closest { distance, point, triangle })) => {
                write!(f, "distance {} to triangle {triangle}, at {}", number(*distance), vector(*point))
            }
            Self::Contact(Contact { normal: None, .. }) => write!(f, "no contact"),
            Self::Contact(Contact { triangles, normal: Some(normal), depth }) => {
                writeln!(f, "touches {}: {}", count(triangles.len(), "triangle"), some_triangles(triangles))?;
                write!(f, "depth {}, normal {}", number(*depth), vector(*normal))
            }
            Self::Ray { hit: None } | Self::Sweep { hit: None } => write!(f, "no hit"),
            Self::Ray { hit: Some(RayHit { t, point, normal, triangle, back_face }) } => {
                let side = if *back_face { "back" } else { "front" };
                writeln!(f, "hit the {side} of triangle {triangle} at t = {}", number(*t))?;
                write!(f, "point {}, normal {}", vector(*point), vector(*normal))
            }
            Self::Sweep { hit: Some(SweepHit { t, point, normal, triangle, started_inside, depth }) } => {
                if *started_inside {
                    writeln!(f, "started inside triangle {triangle}, at depth {}", number(*depth))?;
                } else {
                    writeln!(f, "hit triangle {triangle} at t = {}", number(*t))?;
                }
                write!(f, "point {}, normal {}", vector(*point), vector(*normal))
            }
            Self::Slide(Slide { end, path, .. }) => {
                let path: Vec<String> = path.iter().copied().map(vector).collect();
                write!(f, "ends at {}\npath {}", vector(*end), path.join(" -> "))
            }
        }
    }
}

fn write_cell(f: &mut Formatter<'_>, Cell { cell: [i, j, k], triangles }: &Cell) -> fmt::Result {
    if triangles.is_empty() {
        return write!(f, "cell {i},{j},{k}: no triangles");
    }
    let facing = triangles.iter().filter(|triangle| triangle.facing).count();
    write!(f, "cell {i},{j},{k}: {}, {facing} facing the point", count(triangles.len(), "triangle"))?;
    triangles.iter().try_for_each(|triangle| {
        let side = if triangle.facing { "facing" } else { "facing away" };
        let (centroid, normal) = (vector(triangle.centroid), vector(triangle.normal));
        write!(f, "\n  triangle {}: centroid {centroid}, normal {normal}, {side}", triangle.index)
    })
}

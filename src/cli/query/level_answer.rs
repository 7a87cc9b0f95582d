//! An answer in the level's terms: the triangle numbers of its files, and the names of its bodies.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::level::Level;
use crate::query::{Answer, Closest, Contact, Explanation, Outcome, RayHit, Slide, SweepHit};
use crate::sorting::Order;
use crate::{World, text};

pub struct LevelAnswer {
    answer: Answer,
    /// Those of the answer's triangles, with the names of their shapes.
    bodies: Vec<(String, &'static str)>,
    on_ground: bool,
}

impl LevelAnswer {
    /// `answer` has the triangle numbers of the mesh that the level's queries run on.
    pub fn new(mut answer: Answer, level: &Level, world: &World) -> Self {
        let renumber = |index: &mut u32| *index = level.source_of(*index);
        match &mut answer.outcome {
            Outcome::Cell(cell) => cell.triangles.iter_mut().for_each(|triangle| renumber(&mut triangle.index)),
            Outcome::Closest(closest) => closest.iter_mut().for_each(|closest| renumber(&mut closest.triangle)),
            Outcome::Ray { hit } => hit.iter_mut().for_each(|hit| renumber(&mut hit.triangle)),
            Outcome::Sweep { hit } => hit.iter_mut().for_each(|hit| renumber(&mut hit.triangle)),
            Outcome::Slide(Slide { triangles, .. }) | Outcome::Contact(Contact { triangles, .. }) => {
                triangles.iter_mut().for_each(renumber);
                triangles.sort_unstable();
                triangles.dedup();
            }
        }
        answer.explanation.iter_mut().flat_map(|it| &mut it.triangles).for_each(|tested| renumber(&mut tested.index));

        let mut bodies: Vec<_> =
            answer.outcome.triangles().into_iter().map(|triangle| level.body_of(triangle)).collect();
        bodies.order_by_key(|body| &body.name);
        bodies.dedup_by_key(|body| &body.name);
        let on_ground = matches!(&answer.outcome, Outcome::Slide(slide) if slide.ended_on_ground(world));
        Self { answer, bodies: bodies.iter().map(|body| (body.name.clone(), body.shape.name())).collect(), on_ground }
    }
}

/// The released fields of each op, and then the bodies.
#[derive(Serialize)]
#[serde(untagged)]
enum Fields<'a> {
    Closest(OnBody<'a, Closest>),
    Ray {
        hit: OnBody<'a, RayHit>,
    },
    Sweep {
        hit: OnBody<'a, SweepHit>,
    },
    Several {
        #[serde(flatten)]
        outcome: &'a Outcome,
        bodies: Vec<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        on_ground: Option<bool>,
    },
    Plain(&'a Outcome),
}

#[derive(Serialize)]
struct OnBody<'a, T> {
    #[serde(flatten)]
    found: &'a T,
    body: &'a str,
}

impl Serialize for LevelAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Document<'a> {
            #[serde(flatten)]
            fields: Fields<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            explain: &'a Option<Explanation>,
        }
        let names = || self.bodies.iter().map(|(name, _)| name.as_str());
        let (outcome, body) = (&self.answer.outcome, names().next().unwrap_or_default());
        let fields = match outcome {
            Outcome::Closest(Some(found)) => Fields::Closest(OnBody { found, body }),
            Outcome::Ray { hit: Some(found) } => Fields::Ray { hit: OnBody { found, body } },
            Outcome::Sweep { hit: Some(found) } => Fields::Sweep { hit: OnBody { found, body } },
            Outcome::Contact(_) => Fields::Several { outcome, bodies: names().collect(), on_ground: None },
            Outcome::Slide(_) => {
                Fields::Several { outcome, bodies: names().collect(), on_ground: Some(self.on_ground) }
            }
            _ => Fields::Plain(outcome),
        };
        Document { fields, explain: &self.answer.explanation }.serialize(serializer)
    }
}

impl fmt::Display for LevelAnswer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.answer.outcome)?;
        if self.on_ground {
            write!(out, "\nends on the ground")?;
        }
        if !self.bodies.is_empty() && !matches!(self.answer.outcome, Outcome::Cell(_)) {
            let bodies: Vec<String> = self.bodies.iter().map(|(name, shape)| format!("{name} ({shape})")).collect();
            let noun = if bodies.len() == 1 { "body" } else { "bodies" };
            write!(out, "\n{noun} {}", text::some_of(bodies.iter().map(String::as_str), 6))?;
        }
        self.answer.explanation.iter().try_for_each(|explanation| write!(out, "\n{explanation}"))
    }
}

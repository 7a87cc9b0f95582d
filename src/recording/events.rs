//! What happens in a tick besides moves: contacts, queries and notes.

use std::sync::Arc;

use glam::DVec3;

use super::error::Cause;
use super::fields::{Fields, needed, wrong_type};
use super::limits;
use crate::Up;
use crate::query::{Faces, Op, Request, Shape};

/// A contact that the engine found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecordedContact {
    /// The body that touched something.
    pub body: Arc<str>,
    /// What it touched, if the game says.
    pub with: Option<Arc<str>>,
    /// Where.
    pub point: DVec3,
    /// The engine's normal, at a length of one.
    pub normal: DVec3,
    pub(crate) line: u64,
}

/// A query that the game made, with its own answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecordedQuery {
    /// Where it starts, or the one point that it is about.
    pub from: DVec3,
    /// Where it ends.
    pub to: DVec3,
    /// The body that asked.
    pub by: Option<Arc<str>>,
    pub(crate) op: Op,
    pub(crate) faces: Faces,
    /// For an op that has a shape, the query as it was written and that shape.
    probe: Option<Box<(Request, Shape)>>,
    pub(crate) ignores: Box<[String]>,
    pub(crate) mask: u32,
    pub(crate) margin: f64,
    pub(crate) claim: Claim,
    /// The body that the game says it hit.
    pub(crate) claimed_body: Option<Arc<str>>,
    pub(crate) line: u64,
}

/// The game's answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Claim {
    Nothing,
    Miss,
    /// How far along, from 0 to 1. A game may say that it hit and not where.
    Hit(Option<f64>),
    Distance(f64),
    /// How deep, if it says.
    Touch(Option<f64>),
    End(DVec3),
}

/// Words that the game left on the timeline.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Note {
    /// When.
    pub tick: u64,
    /// The words, as they were written. They may hold control characters.
    pub text: String,
    /// Where, if the game says.
    pub at: Option<DVec3>,
}

/// Gives a name's one copy.
pub(super) type Intern<'a> = &'a dyn Fn(&str) -> Arc<str>;

impl RecordedContact {
    /// `None` for one whose normal is zero, which engines give for bodies that start inside each other.
    pub(super) fn read(body: &str, fields: &Fields, intern: Intern, line: u64) -> Result<Option<Self>, Cause> {
        let point = needed(fields.vector("point")?, "contact", "point")?;
        let normal = needed(fields.vector("normal")?, "contact", "normal")?.try_normalize();
        let with = fields.name("with")?.map(|name| intern(&name));
        Ok(normal.map(|normal| Self { body: intern(body), with, point, normal, line }))
    }
}

impl Note {
    pub(super) fn read(text: &str, fields: &Fields, tick: u64) -> Result<Self, Cause> {
        let kept = &text[..text.floor_char_boundary(limits::NOTE_BYTES)];
        let text = format!("{kept}{}", if kept.len() < text.len() { "…" } else { "" });
        Ok(Self { tick, text, at: fields.vector("at")? })
    }
}

impl RecordedQuery {
    pub(super) fn read(op: Op, fields: &Fields, up: Up, intern: Intern, line: u64) -> Result<Self, Cause> {
        let point = |field| needed(fields.vector(field)?, op.name(), field);
        let (from, to) = if op.moves() { (point("from")?, point("to")?) } else { (point("at")?, point("at")?) };
        let faces = fields.get("faces", "\"both\" or \"front\"")?.unwrap_or_default();
        let read_probe = || {
            let request = Request {
                radius: fields.length("radius")?,
                height: fields.length("height")?,
                half_extents: fields.vector("half_extents")?,
                rotation: fields.rotation()?,
                faces,
                ..Request::for_probe(op, from, to, 0.0, None)
            };
            let shape = request.shape(up).map_err(|error| Cause::Invalid(error.to_string()))?;
            Ok::<_, Cause>(Box::new((request, shape)))
        };
        let hit = fields.given("hit").filter(|hit| hit.get().starts_with('{'));
        let hit: Option<Fields> = hit.and_then(|hit| serde_json::from_str(hit.get()).ok());
        Ok(Self {
            from,
            to,
            by: fields.name("by")?.map(|name| intern(&name)),
            op,
            faces,
            probe: op.has_shape().then(read_probe).transpose()?,
            ignores: fields.names("ignores")?.unwrap_or_default(),
            mask: fields.bits("mask")?.unwrap_or(u32::MAX),
            margin: fields.length("margin")?.unwrap_or(0.0),
            claim: Claim::read(op, [from, to], fields, hit.as_ref())?,
            claimed_body: hit.as_ref().unwrap_or(fields).name("body")?.map(|name| intern(&name)),
            line,
        })
    }

    /// `ray`, `sweep`, `slide`, `contact` or `closest`.
    pub fn op_name(&self) -> &'static str {
        self.op.name()
    }

    /// Its probe, unless it is about a line or a point.
    pub fn shape(&self) -> Option<Shape> {
        self.probe.as_ref().map(|probe| probe.1)
    }

    /// Where the game says that the ray or the probe's centre stopped, unless it missed or does not say.
    pub fn stop(&self) -> Option<DVec3> {
        match self.claim {
            Claim::Hit(t) => t.map(|t| self.from.lerp(self.to, t)),
            Claim::End(end) => Some(end),
            _ => None,
        }
    }

    /// The same question, to ask again.
    pub(crate) fn request(&self) -> Request {
        let plain = || Request { faces: self.faces, ..Request::for_probe(self.op, self.from, self.to, 0.0, None) };
        self.probe.as_ref().map_or_else(plain, |probe| probe.0)
    }
}

impl Claim {
    /// It has the fields that `query --batch` would answer with. `hit` is that field, if it is an object.
    fn read(op: Op, [from, to]: [DVec3; 2], fields: &Fields, hit: Option<&Fields>) -> Result<Self, Cause> {
        let said = match fields.raw("hit") {
            None => None,
            Some(_) if hit.is_some() => Some(true),
            Some(value) => match value.get() {
                "null" | "false" | "0" => Some(false),
                "true" | "1" => Some(true),
                _ => return Err(wrong_type("hit", "null for a miss, or as in {\"t\": 0.5}", value)),
            },
        };
        let answer = hit.unwrap_or(fields);
        Ok(match op {
            Op::Closest => {
                let distance = answer.length("distance")?.or(answer.vector("point")?.map(|point| point.distance(from)));
                distance.map_or(Self::Nothing, Self::Distance)
            }
            Op::Slide => answer.vector("end")?.map_or(Self::Nothing, Self::End),
            Op::Contact => {
                let (depth, normal) = (answer.length("depth")?, fields.raw("normal").map(|it| it.get() != "null"));
                match said.or(normal).or(depth.map(|depth| depth > 0.0)) {
                    Some(true) => Self::Touch(depth),
                    Some(false) => Self::Miss,
                    None => Self::Nothing,
                }
            }
            _ if said == Some(true) => {
                /// Engines overshoot the ends by rounding.
                const SLACK: f64 = 0.01;
                let is_share = |t: f64| (-SLACK..=1.0 + SLACK).contains(&t).then(|| t.clamp(0.0, 1.0));
                let t = answer.checked("t", "a share of the way, from 0 to 1", is_share)?;
                let along = |point: DVec3| ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
                let by_point = answer.vector("point")?.filter(|_| op == Op::Ray && from != to).map(along);
                Self::Hit(t.or(by_point).filter(|t| t.is_finite()))
            }
            _ => said.map_or(Self::Nothing, |_| Self::Miss),
        })
    }
}

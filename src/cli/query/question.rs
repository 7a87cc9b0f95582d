//! One line of a batch, and what answering it needs from the scene.

use anyhow::{anyhow, ensure};
use glam::DVec3;
use serde::Deserialize;
use serde_json::Value;

use super::level_answer::LevelAnswer;
use super::reply::Reply;
use crate::query::{Op, Request};
use crate::text;
use crate::viewer::scene::Scene;

pub const OPS: [&str; 10] =
    ["cell", "boxes", "closest", "contact", "ray", "sweep", "slide", "hitbox", "shoot", "influence"];

pub enum Question {
    Mesh(Request),
    Other(Other),
}

/// The ops that are not about triangles.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
pub enum Other {
    Boxes { at: DVec3, to: Option<DVec3> },
    Hitbox { at: DVec3 },
    Shoot { from: DVec3, to: DVec3 },
    Influence { at: DVec3, heading: Option<DVec3> },
}

/// The rest of the work, which any thread can do.
pub type Prepared = Box<dyn FnOnce() -> anyhow::Result<Reply> + Send>;

impl Question {
    pub fn parse(mut line: Value) -> anyhow::Result<Self> {
        let op = line.get("op").and_then(Value::as_str).filter(|op| !Op::ALL.iter().any(|known| known.name() == *op));
        let Some(op) = op.map(|op| text::printable(&op.chars().take(40).collect::<String>())) else {
            let request = Request::try_from(line)?;
            request.validate()?;
            return Ok(Self::Mesh(request));
        };
        ensure!(OPS.contains(&op.as_str()), "unknown op `{op}`; the ops are {}", OPS.join(", "));
        for name in ["at", "from", "to", "heading"] {
            let is_sound =
                |value: &Value| DVec3::deserialize(value).is_ok_and(|point| point.abs().max_element() < 1e30);
            ensure!(
                line.get(name).is_none_or(|value| value.is_null() || is_sound(value)),
                "`{name}` must be three numbers below 1e30, as in [0, 1, 0]"
            );
        }
        // These test no triangles, so there is nothing to explain and no side to choose.
        line.as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|name, _| name != "explain" && name != "faces"));
        Other::deserialize(line)
            .map(Self::Other)
            .map_err(|error| anyhow!("`{op}`: {}", text::printable(&error.to_string())))
    }

    pub fn prepare(&self, scene: &Scene) -> anyhow::Result<Prepared> {
        Ok(match *self {
            Self::Mesh(request) => {
                let (asked, world) = (scene.collision().ask(request)?, scene.settings.world());
                Box::new(move || Ok(Reply::Mesh(LevelAnswer::new(asked.answer()?, &asked.level, &world))))
            }
            Self::Other(Other::Boxes { at, to }) => {
                let boxes = scene.collision().boxes()?;
                Box::new(move || Ok(Reply::Boxes(boxes.query(at, to))))
            }
            Self::Other(Other::Hitbox { at }) => {
                let hitboxes = scene.actor().posed_hitboxes()?;
                Box::new(move || Ok(Reply::Hitbox(hitboxes.test_point(at))))
            }
            Self::Other(Other::Shoot { from, to }) => {
                let hitboxes = scene.actor().posed_hitboxes()?;
                Box::new(move || Ok(Reply::Shoot(hitboxes.shoot(from, to))))
            }
            Self::Other(Other::Influence { at, heading }) => {
                let force = scene.steering().influence_at(at, heading)?;
                Box::new(move || Ok(Reply::Influence { force }))
            }
        })
    }
}

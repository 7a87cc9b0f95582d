//! The character's settings and flags.

use std::path::PathBuf;

use glam::DVec3;

use super::flags::Takes::{Choice, File, Names, Number, Text, Vector};
use super::flags::{Group, choices, flag};
use super::table::table;
use super::validate::require;
use crate::character::{FitOver, JointBox};

table!(CharacterSettings {
    clip: Option<String>,
    time: f64,
    position: Option<DVec3>,
    /// Degrees about the up axis.
    turn: f64,
    scale: Option<f64>,
    fit: FitOver = FitOver::Surface,
    /// Parts that hitboxes neither fit nor are scored on.
    fit_without: Vec<String>,
    /// Whether the hidden parts are among those.
    fit_without_hidden: bool,
    hitboxes: Option<PathBuf>,
    /// Boxes that replace the fitted or loaded ones.
    adjusted: Vec<JointBox>,
    /// The joints whose boxes were deleted.
    removed: Vec<String>,
    hierarchy_level: u32 = 1,
    bullet_speed: Option<f64>,
    swept_bullets: bool = true,
});

#[rustfmt::skip]
pub(super) const CHARACTER: Group = Group { heading: "Character", flags: &[
    flag("clip", "character.clip", Text("NAME|INDEX"), "Pose the character by this clip"),
    flag("time", "character.time", Number("T"), "Seconds into the clip"),
    flag("character-position", "character.position", Vector("P"), "Where the character stands"),
    flag("character-turn", "character.turn", Number("DEGREES"), "Turn it about the up axis"),
    flag("character-scale", "character.scale", Number("X"), "Scale it"),
    flag("fit", "character.fit", Choice(choices::<FitOver>), "What hitboxes must hold [default: surface]"),
    flag("fit-without", "character.fit-without", Names, "Fit and score hitboxes without these parts, such as spare weapons"),
    flag("hitboxes", "character.hitboxes", File("FILE.json"), "Load hitboxes instead of fitting them"),
]};

impl CharacterSettings {
    pub(super) fn validate(&self) -> anyhow::Result<()> {
        let above_zero = [("the character's scale", self.scale), ("the bullet speed", self.bullet_speed)];
        require(above_zero, "above zero", |value| value > 0.0)
    }
}

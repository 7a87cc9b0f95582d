//! The settings and flags that say which bodies collide.

use std::collections::BTreeSet;

use super::Settings;
use super::flags::Takes::{Choice, Count, File, Names, Number};
use super::flags::{Group, choices, flag};
use super::table::table;
use crate::NameFilter;
use crate::level::{Body, BodyKind, Engine, LevelOptions, shares_a_layer};

table!(BodySettings {
    engine: Engine,
    solid: Vec<String>,
    ignore: Vec<String>,
    hull: Vec<String>,
    /// `None` is every layer.
    mask: Option<u32>,
    ground: Option<f64>,
    /// These two choose what is drawn and listed, and change nothing that collides.
    hidden_kinds: BTreeSet<BodyKind>,
    shown_layers: Option<u32>,
});

#[rustfmt::skip]
pub(super) const BODIES: Group = Group { heading: "What collides", flags: &[
    flag("engine", "bodies.engine", Choice(choices::<Engine>), "Whose naming rules say what collides [default: auto]"),
    flag("solid", "bodies.solid", Names, "Only these parts or bodies collide, and they are still seen"),
    flag("ignore", "bodies.ignore", Names, "These neither collide nor count as seen"),
    flag("hull", "bodies.hull", Names, "These are seen, and each collides as its convex hull"),
    flag("collision", "check.collision", Names, "Parts that collide but are not seen"),
    flag("visual", "check.visual", File("FILE"), "The visible mesh, when the others are its collision"),
    flag("mask", "bodies.mask", Count, "Only bodies that share a bit of their layers with N collide [default: all]"),
    flag("ground", "bodies.ground", Number("H"), "Add an endless floor at this height"),
]};

impl BodySettings {
    /// Whether a body that collides is drawn and listed.
    pub fn shows(&self, body: &Body) -> bool {
        !self.hidden_kinds.contains(&body.kind) && shares_a_layer(body.layers, self.shown_layers.unwrap_or(u32::MAX))
    }
}

impl Settings {
    /// All but the second file, which the scene has.
    pub fn level_options(&self) -> LevelOptions {
        let bodies = &self.bodies;
        LevelOptions {
            engine: bodies.engine,
            solid: NameFilter::new(&bodies.solid),
            ignore: NameFilter::new(&bodies.ignore),
            hull: NameFilter::new(&bodies.hull),
            collision: NameFilter::new(&self.check.collision),
            kill: NameFilter::new(&self.check.kill),
            mask: bodies.mask.unwrap_or(u32::MAX),
            ground: bodies.ground,
            up: self.up,
            units: self.units,
            visual: None,
        }
    }
}

//! The one list that ties each flag to its key in [`Settings`]. Parsing and "Copy as command" both read it.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::bodies::BODIES;
use super::character::CHARACTER;
use super::play::{CHECK, STEERING};
use super::recording::{REPLAY, TICK};
use super::{ColorBy, Look, ShownShape};
use crate::boxes::BoxKind;
use crate::check::Rule;
use crate::query::{CollisionTest, Faces, IndexKind, Op};
use crate::{NormalSource, Up};

pub struct Flag {
    pub name: &'static str,
    pub key: &'static str,
    pub takes: Takes,
    pub help: &'static str,
}

/// What follows a flag. The texts are its placeholder in `--help`.
#[derive(Clone, Copy)]
pub enum Takes {
    /// Nothing: it sets its key to this.
    Nothing(bool),
    Number(&'static str),
    NumberOrAuto(&'static str),
    Count,
    Vector(&'static str),
    /// A vector, which can be repeated.
    Vectors(&'static str),
    /// Repeated too: the first goes to the flag's key, and the rest to `check.more-spawns`.
    Spawns,
    Quaternion,
    Text(&'static str),
    File(&'static str),
    /// A `NAME` option, which can be repeated.
    Names,
    Choice(fn() -> Vec<PossibleValue>),
    Rules,
    Units,
    Resolution,
    NoGoZones,
    PartFits,
    ClipPlane,
}

pub struct Group {
    pub heading: &'static str,
    pub flags: &'static [Flag],
}

pub fn choices<T: ValueEnum>() -> Vec<PossibleValue> {
    T::value_variants().iter().filter_map(T::to_possible_value).collect()
}

pub fn rules() -> Vec<PossibleValue> {
    choices::<Rule>()
}

pub(super) const fn flag(name: &'static str, key: &'static str, takes: Takes, help: &'static str) -> Flag {
    Flag { name, key, takes, help }
}

use Takes::{Choice, Count, Names, Nothing, Number, NumberOrAuto, Text, Vector};

pub const ALL: &[Group] = &[SCENE, BODIES, CHARACTER, STEERING, CHECK, GRAVITY, TICK, REPLAY, PROBE, PICTURE];
/// The groups that every command takes.
pub const SHARED: &[Group] = &[SCENE, BODIES, CHARACTER, STEERING, TICK];
pub const CHECKING: &[Group] = &[CHECK, GRAVITY, SCENE, BODIES, CHARACTER, STEERING, TICK];

#[rustfmt::skip]
const SCENE: Group = Group { heading: "Scene", flags: &[
    flag("up", "up", Choice(choices::<Up>), "Which axis is up [default: y]"),
    flag("units", "units", Takes::Units, "The file's unit: m, cm, mm, in, or the metres in one [default: m]"),
    flag("cell-size", "grid.cell-size", NumberOrAuto("S"), "The grid's cell size [default: auto]"),
    flag("boxes", "boxes.parts", Names, "The parts that get a collision box [default: all]"),
    flag("box-kind", "boxes.kind", Choice(choices::<BoxKind>), "Whether boxes may turn to fit [default: aabb]"),
    flag("box-splits", "boxes.splits", Count, "Split each part's box into up to N tighter ones"),
    flag("box-fit", "boxes.part-fits", Takes::PartFits, "Box one part in its own way, as in Wall3=obb,4; can be repeated"),
    flag("normals", "normals.source", Choice(choices::<NormalSource>), "Where face normals come from [default: winding]"),
]};

#[rustfmt::skip]
const GRAVITY: Group = Group { heading: "Checks", flags: &[
    flag("gravity", "throw.gravity", Number("G"), "For jumps and throws, in units a second squared [default: 9.81 m]"),
]};

#[rustfmt::skip]
const PROBE: Group = Group { heading: "Probe", flags: &[
    flag("probe", "probe.position", Vector("P"), "The probe's centre [default: on a surface near the middle]"),
    flag("radius", "probe.radius", Number("R"), "Its radius"),
    flag("height", "probe.height", Number("H"), "Make it an upright capsule of this total height"),
    flag("half-extents", "probe.half-extents", Vector("X,Y,Z"), "Make it a box that reaches this far from its centre"),
    flag("rotation", "probe.rotation", Takes::Quaternion, "Turn a box or a capsule by this quaternion"),
    flag("to", "probe.to", Vector("Q"), "The end of its next move"),
    flag("query", "probe.query", Choice(choices::<Op>), "The query to draw [default: contact; slide with --to]"),
    flag("faces", "probe.faces", Choice(choices::<Faces>), "The sides that collide [default: both]"),
    flag("index", "probe.index", Choice(choices::<IndexKind>), "What the explain layer shows it on [default: grid]"),
    flag("throw", "throw.velocity", Vector("V"), "Throw the probe at this velocity; 0,0,0 drops it"),
    flag("throw-time", "throw.time", Number("T"), "Seconds into the throw [default: its end]"),
    flag("tick-test", "throw.test", Choice(choices::<CollisionTest>), "How the thrown probe is tested [default: swept]"),
    flag("bounce", "throw.bounce", Number("X"), "The share of its speed that a bounce keeps [default: 0.5]"),
    flag("friction", "throw.friction", Number("X"), "The coefficient of friction [default: 0.4]"),
]};

#[rustfmt::skip]
const PICTURE: Group = Group { heading: "Picture", flags: &[
    flag("walk-from", "steering.from", Vector("P"), "Where the walker starts"),
    flag("walk-to", "steering.to", Vector("Q"), "Its goal"),
    flag("walk-time", "steering.time", Number("T"), "Seconds into the walk [default: half way]"),
    flag("finding", "check.finding", Text("ID"), "Go to this finding"),
    flag("shape", "check.shape", Choice(choices::<ShownShape>), "With a collision shape of its own, which to draw"),
    flag("camera-position", "camera.position", Vector("P"), "Where the camera is [default: framing everything]"),
    flag("camera-focal-point", "camera.focal-point", Vector("P"), "What it looks at"),
    flag("camera-direction", "camera.direction", Vector("D"), "The way that it looks"),
    flag("camera-orthographic", "camera.orthographic", Nothing(true), "No perspective"),
    flag("look", "view.look", Choice(choices::<Look>), "How the scene is drawn [default: solid]"),
    flag("caption", "view.caption", Text("TEXT"), "Your own words, at the top of the picture"),
    flag("color-by", "view.color-by", Choice(choices::<ColorBy>), "The mesh's colours [default: material]"),
    flag("opacity", "view.opacity", Number("X"), "The mesh's opacity, from 0 to 1"),
    flag("cull-back-faces", "view.cull-back-faces", Nothing(true), "Draw no back faces, as a game would"),
    flag("clip-plane", "view.clip-plane", Takes::ClipPlane, "Cut away one side: y=2.5 above that height, -y=2.5 below"),
    flag("normal-length", "normals.length", Number("L"), "The length of the normal lines"),
    flag("tree-depth", "grid.tree-depth", Count, "The depth that the tree layer shows [default: 2]"),
    flag("resolution", "view.resolution", Takes::Resolution, "The picture's size [default: 1280x720]"),
    flag("panel", "view.panel", Nothing(true), "Draw the panel into the picture too"),
]};

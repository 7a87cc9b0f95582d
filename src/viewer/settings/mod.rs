//! The one value that flags parse into, the panel edits and a scene file stores.
//!
//! The field names are the keys of scene files, which open in every later version: never rename one.
//! A `None` length stands for a default that depends on the mesh or on the units.

pub mod arguments;
mod bodies;
mod character;
pub mod command_line;
pub mod flags;
mod keys;
mod layer;
mod play;
mod recording;
mod table;
mod validate;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use clap::ValueEnum;
use glam::{DQuat, DVec3, UVec2};
use serde::{Deserialize, Serialize};

use crate::boxes::{BoxKind, PartFit};
use crate::query::{CollisionTest, Faces, IndexKind, Op, QueryError, Shape};
use crate::{NormalSource, Units, Up, text};
pub use bodies::BodySettings;
pub use character::CharacterSettings;
pub use layer::Layer;
pub use play::{AgentSettings, CheckSettings, SteeringSettings};
pub use recording::RecordingSettings;
use table::table;
pub use validate::LARGEST_PICTURE;

table!(Settings {
    #[serde(serialize_with = "keys::paths_as_text")]
    files: Vec<PathBuf>,
    up: Up,
    #[serde(deserialize_with = "keys::units")]
    units: Units,
    agent: AgentSettings,
    bodies: BodySettings,
    grid: GridSettings,
    boxes: BoxSettings,
    normals: NormalSettings,
    probe: ProbeSettings,
    throw: ThrowSettings,
    character: CharacterSettings,
    steering: SteeringSettings,
    check: CheckSettings,
    recording: RecordingSettings,
    camera: CameraSettings,
    view: ViewSettings,
    /// The layers that were chosen. The rest follow `Scene::shows`.
    layers: BTreeMap<Layer, bool>,
});

table!(GridSettings {
    #[serde(deserialize_with = "keys::number_or_auto")]
    cell_size: Option<f64>,
    color_by_count: bool,
    tree_depth: u32 = 2,
});

table!(BoxSettings {
    parts: Vec<String>,
    kind: BoxKind,
    splits: u32 = 1,
    part_fits: Vec<PartFit>,
});

table!(NormalSettings {
    source: NormalSource,
    length: Option<f64>,
});

table!(ProbeSettings {
    position: Option<DVec3>,
    radius: Option<f64>,
    height: Option<f64>,
    /// Makes it a box, whatever its radius and height.
    half_extents: Option<DVec3>,
    rotation: Option<DQuat>,
    to: Option<DVec3>,
    /// `None` is `contact`, or `slide` once there is a move.
    query: Option<Op>,
    faces: Faces,
    index: IndexKind,
    solid: bool,
});

table!(ThrowSettings {
    /// `None` while the probe is at rest; zero drops it.
    velocity: Option<DVec3>,
    gravity: Option<f64>,
    bounce: f64 = 0.5,
    friction: f64 = 0.4,
    tick_rate: f64 = 60.0,
    test: CollisionTest,
    /// Seconds since the throw; `None` is its end.
    time: Option<f64>,
});

table!(CameraSettings {
    position: Option<DVec3>,
    focal_point: Option<DVec3>,
    /// Used once, to place the camera.
    direction: Option<DVec3>,
    orthographic: bool,
});

table!(ViewSettings {
    resolution: UVec2 = UVec2::new(1280, 720),
    /// Physical pixels for each point of text and line width.
    scale: f64 = 1.0,
    panel: bool,
    look: Look,
    color_by: ColorBy,
    opacity: f64 = 1.0,
    cull_back_faces: bool,
    /// Names, and not numbers, so that the choice survives a re-export.
    hidden_parts: BTreeSet<String>,
    clip_plane: Option<ClipPlane>,
    ruler: Vec<DVec3>,
    /// The triangle in the inspector.
    triangle: Option<u32>,
    /// The user's own words, over the verdict.
    caption: Option<String>,
    /// What was last done, and so whose verdict is shown.
    verdict: Option<Topic>,
    legend_folded: bool,
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    /// Creases, shaded corners, shadows and verdicts
    #[default]
    Solid,
    /// Flat shading and plain lines, as in scenes and screenshots of version 1
    Classic,
}

/// What a verdict is about. Where nothing has been done yet, the first that has one is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Play,
    Finding,
    Shot,
    Walk,
    Ruler,
    /// At rest, on its move or thrown.
    Probe,
    /// What the game noted or got wrong then.
    Tick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ColorBy {
    /// One grey
    Plain,
    /// A colour for each part
    Part,
    /// The materials' diffuse colours, muted
    #[default]
    Material,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ShownShape {
    /// What is seen, with the collision shape as glass round it
    #[default]
    Both,
    /// What the player collides with
    Collision,
    /// What the player sees
    Visible,
}

/// Cuts away what lies beyond `at` along an axis, or before it when flipped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClipPlane {
    pub axis: Axis,
    pub at: f64,
    #[serde(default)]
    pub flipped: bool,
}

impl ClipPlane {
    /// Takes away all that is over a height.
    pub fn over(up: Up, at: f64) -> Self {
        Self { axis: if up == Up::Y { Axis::Y } else { Axis::Z }, at, flipped: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// Across X
    X,
    /// Across Y
    Y,
    /// Across Z
    Z,
}

impl ClipPlane {
    pub fn plane(self) -> crate::viewer::draw::Plane {
        let axis = DVec3::AXES[self.axis as usize];
        crate::viewer::draw::Plane { point: axis * self.at, normal: if self.flipped { -axis } else { axis } }
    }

    pub fn keeps(self, point: DVec3) -> bool {
        (point[self.axis as usize] <= self.at) != self.flipped
    }
}

/// The name by which flags and scene files know a choice.
pub fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

impl ProbeSettings {
    /// Its shape, for a radius that may not have been settled yet.
    pub fn shape(&self, radius: f64, up: Up) -> Result<Shape, QueryError> {
        let shape = self.half_extents.map_or_else(|| Shape::new(radius, self.height, up), Shape::cuboid)?;
        self.rotation.map_or(Ok(shape), |rotation| shape.rotated(rotation))
    }
}

impl Settings {
    /// The settings that open these files, in the up axis and the units of the first that is known to have its own.
    pub fn for_files(files: Vec<PathBuf>) -> Self {
        let of_recording = files.iter().find_map(|file| crate::recording::Recording::conventions(file));
        let (up, units) =
            of_recording.or_else(|| files.iter().find_map(crate::import::conventions)).unwrap_or_default();
        Self { files, up, units, ..Self::default() }
    }

    pub fn is_classic(&self) -> bool {
        self.view.look == Look::Classic
    }

    pub fn set_layers(&mut self, layers: &[Layer], on: bool) {
        self.layers.extend(layers.iter().map(|&layer| (layer, on)));
    }

    pub fn show_only(&mut self, layers: &[Layer]) {
        self.set_layers(Layer::value_variants(), false);
        self.set_layers(layers, true);
    }

    /// The first few meshes' names, for a title.
    pub fn file_names(&self) -> String {
        let names: Vec<_> =
            self.files.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
        text::some_of(names.iter().map(AsRef::as_ref), 3)
    }

    /// Every file that the scene reads, meshes first.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.check.visual).chain(&self.character.hitboxes).chain(&self.check.baseline)
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.files
            .iter_mut()
            .chain(&mut self.check.visual)
            .chain(&mut self.character.hitboxes)
            .chain(&mut self.check.baseline)
    }
}

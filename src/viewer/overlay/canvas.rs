//! What the layers draw on.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::{Drawn, mesh, palette};
use crate::arrays::Mapped;
use crate::viewer::camera::View;
use crate::viewer::draw::{Color, DrawList, Item, Sketch};
use crate::viewer::scene::{Derived, Same, Scene};
use crate::viewer::settings::{Layer, Topic};

/// One frame's worth of drawing and words.
#[derive(Default)]
pub struct Picture {
    pub list: DrawList,
    pub legend: Vec<Entry>,
    /// The most important first.
    pub labels: Vec<Label>,
    /// Of which the window shows one.
    pub verdicts: BTreeMap<Topic, String>,
}

pub struct Entry {
    pub swatch: Swatch,
    pub text: String,
}

pub enum Swatch {
    Line(Color, f32),
    Dot(Color),
    Fill(Color),
    Scale { stops: &'static [Color], ends: [String; 2] },
}

pub struct Label {
    pub point: DVec3,
    pub text: String,
    pub color: Color,
}

/// What a kept sketch was made from, and the numbers that tuned it.
type Recipe = (Same<dyn Any + Send + Sync>, Vec<f64>);
type KeptSketch = Derived<(), Recipe, Sketch>;

/// The large drawings, kept from frame to frame.
#[derive(Default)]
pub struct Drawings {
    pub(super) surfaces: mesh::Surfaces,
    pub(super) recorded: super::recording::Kept,
    sketches: RefCell<FxHashMap<(Layer, usize), KeptSketch>>,
}

pub struct Canvas<'a> {
    scene: &'a Scene,
    pub drawings: &'a Drawings,
    pub view: &'a View,
    pub layer: Layer,
    /// How many sketches each layer has kept in this frame.
    kept: FxHashMap<Layer, usize>,
    /// For this frame only. It shows faintly where the mesh hides it.
    pub live: Sketch,
    /// The same, for what nothing may hide.
    pub on_top: Sketch,
    /// The same, for what would be clutter where the mesh hides it. It lies under the other two.
    pub glass: Sketch,
    pub picture: Picture,
}

impl<'a> Canvas<'a> {
    pub fn new(scene: &'a Scene, drawings: &'a Drawings, view: &'a View) -> Self {
        let section = scene.settings.view.clip_plane.map(|clip| clip.plane());
        let list = DrawList {
            section,
            has_depth_cues: !scene.settings.is_classic(),
            background: palette::BACKGROUND,
            ..DrawList::default()
        };
        let origin = view.camera.focal_point;
        let (live, on_top) = (Sketch::showing_through(origin), Sketch { hidden_opacity: 1.0, ..Sketch::new(origin) });
        Self {
            scene,
            drawings,
            view,
            layer: Layer::Mesh,
            kept: FxHashMap::default(),
            live,
            on_top,
            glass: Sketch::new(origin),
            picture: Picture { list, ..Picture::default() },
        }
    }

    /// Adds a sketch that is drawn off the UI thread, and again only when `source` or `tuning` changes.
    pub fn keep<T: Send + Sync + 'static>(
        &mut self,
        source: &Arc<T>,
        tuning: &[f64],
        draw: impl FnOnce(&T, &mut Sketch) + Send + 'static,
    ) -> Drawn {
        let shared = source.clone();
        self.keep_by((Same(source.clone()), tuning.to_vec()), Box::new(move |sketch| draw(&shared, sketch)))
    }

    fn keep_by(&mut self, recipe: Recipe, draw: Box<dyn FnOnce(&mut Sketch) + Send>) -> Drawn {
        let origin = self.scene.mesh().origin();
        let build = move |progress: &crate::Progress| {
            progress.begin("Drawing", 1)?;
            let mut sketch = Sketch::new(origin);
            draw(&mut sketch);
            Ok(sketch.baked())
        };
        let nth = self.kept.entry(self.layer).and_modify(|nth| *nth += 1).or_default();
        let mut sketches = self.drawings.sketches.borrow_mut();

        let sketch = sketches.entry((self.layer, *nth)).or_default().get(&self.scene.workshop, (), recipe, build)?;
        self.picture.list.still.push(Item::Sketch(sketch));
        Ok(())
    }

    pub fn legend(&mut self, swatch: Swatch, text: impl Into<String>) {
        // A character in a level is seldom what the picture is about.
        if matches!(self.layer, Layer::Bare | Layer::Hitboxes) && self.scene.has_level() {
            return self.minor_legend(swatch, text);
        }
        self.picture.legend.push(Entry { swatch, text: text.into() });
    }

    /// A row that is the first to go when the legend is full.
    pub fn minor_legend(&mut self, swatch: Swatch, text: impl Into<String>) {
        let legend = &mut self.picture.legend;
        legend.insert(
            if self.scene.settings.is_classic() { legend.len() } else { 0 },
            Entry { swatch, text: text.into() },
        );
    }

    pub fn verdict(&mut self, topic: Topic, text: impl Into<Option<String>>) {
        self.picture.verdicts.extend(text.into().map(|text| (topic, text)));
    }

    /// Ties something that may hang in the air to the ground: a shadow under it, and a line down to that.
    /// `depth` is how far it reaches below its centre.
    pub fn drop_line(&mut self, center: DVec3, radius: f64, depth: f64, color: Color) {
        let (up, scene) = (self.scene.settings.up.vector(), self.scene);
        let lowest = scene.settings.up.height(center - scene.extent().min).max(0.0) + scene.extent().diagonal() * 0.01;
        let ground = (!scene.settings.is_classic()).then(|| scene.collision().pick([center, center - up * lowest]));
        let Some(ground) = ground.flatten() else { return };
        let (radius, (u, v)) = (radius.max(self.on_screen(4.0, ground.point)), ground.normal.any_orthonormal_pair());
        let rim = |step: u32| {
            let way = DVec2::from_angle(f64::from(step) / 24.0 * std::f64::consts::TAU) * radius * 1.25;
            (ground.point + u * way.x + v * way.y, palette::EDGE.with_alpha(0.0))
        };
        for step in 0..24 {
            self.glass.shaded_face([(ground.point, palette::EDGE.with_alpha(0.95)), rim(step), rim(step + 1)]);
        }
        if center.distance(ground.point) > depth + radius * 0.5 {
            self.live.line([center - up * depth, ground.point], 1.3, color.with_alpha(0.85));
            self.live.circle(ground.point, ground.normal, radius, 1.3, color.with_alpha(0.85));
        }
    }

    pub fn label(&mut self, point: DVec3, text: impl Into<String>, color: Color) {
        self.picture.labels.push(Label { point, text: text.into(), color });
    }

    /// The length in the scene that looks `points` long at a place.
    pub fn on_screen(&self, points: f64, place: DVec3) -> f64 {
        points * self.view.point_size_at(place).abs()
    }

    pub fn finish(mut self) -> Picture {
        self.picture
            .list
            .moving
            .extend([self.glass, self.live, self.on_top].mapped(|sketch| Item::Sketch(Arc::new(sketch))));
        self.picture.labels.reverse();
        self.picture
    }
}

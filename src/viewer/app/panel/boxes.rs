//! The Boxes section.

use egui::Ui;

use super::widgets::{choice, layers, names, note, slider};
use crate::text;
use crate::viewer::app::App;
use crate::viewer::settings::Layer;

pub fn show(app: &mut App, ui: &mut Ui) {
    let scene = &mut app.scene;
    layers(ui, scene, &[(Layer::Boxes, "Show boxes")]);
    let settings = &mut scene.settings.boxes;
    let changes = [
        names(
            ui,
            "Boxed parts",
            &mut settings.parts,
            "all",
            "The parts that get a box, with commas between names (--boxes)",
        ),
        choice(ui, "Kind", &mut settings.kind, "Whether a box may turn to fit"),
        slider(ui, "Splits", &mut settings.splits, 1..=16, "Split each part's box into up to this many tighter ones"),
    ];
    if changes.contains(&true) {
        scene.settings.layers.insert(Layer::Boxes, true);
    }
    if let Some(boxes) = scene.shows(Layer::Boxes).then(|| scene.collision().boxes().ok()).flatten() {
        note(ui, format!("{}; {}", text::count(boxes.boxes().len(), "box"), boxes.volume()));
    }
}

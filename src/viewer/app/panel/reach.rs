//! The spawn, and where the agent can get to from it.

use egui::Ui;

use super::widgets::{fold, layers, presence, vector};
use crate::viewer::app::App;
use crate::viewer::settings::Layer;

pub fn show(app: &mut App, ui: &mut Ui) {
    let (step, probe) = (app.scene.drag_step(), app.scene.probing().probe().map(|probe| probe.center));
    let start = probe.unwrap_or(app.view().camera.focal_point);
    let tip = "Find all that the agent can get to from one place, and where it falls out. It starts at the probe";
    presence(ui, &mut app.scene.settings.check.spawn, "Spawn", tip, || start);
    if let Some(spawn) = &mut app.scene.settings.check.spawn {
        vector(ui, "Spawn at", spawn, step, "Drag its ring in the view, or type");
        layers(ui, &mut app.scene, &[(Layer::Reach, "Show reach")]);
        fold(ui, "Agent", false, |ui| super::steering::agent(app, ui));
    }
}

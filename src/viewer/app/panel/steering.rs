//! The Steering section: the route, the forces and the agent.

use egui::Ui;

use super::widgets::{self, button, choice, fold, layers, result, slider, slider_or, switch, vector};
use crate::viewer::app::{App, Tool};
use crate::viewer::scene::{Scene, words};
use crate::viewer::settings::Layer;

pub fn matters(scene: &Scene) -> bool {
    scene.has_level() && [Layer::Path, Layer::Influence, Layer::Traps].iter().any(|&layer| scene.shows(layer))
}

pub fn show(app: &mut App, ui: &mut Ui) {
    layers(ui, &mut app.scene, &[(Layer::Path, "Walker"), (Layer::Influence, "Influence"), (Layer::Traps, "Traps")]);
    if !matters(&app.scene) {
        return;
    }
    app.scene.walk_verdict().into_iter().for_each(|verdict| result(ui, verdict));

    let unit = words::unit(app.scene.settings.units);
    let (tuning, step, metre) =
        (app.scene.steering().tuning(), app.scene.drag_step(), app.scene.settings.units.metres(1.0));
    let settings = &mut app.scene.settings.steering;
    for (label, end) in [("Start", &mut settings.from), ("Goal", &mut settings.to)] {
        if let Some(end) = end {
            vector(ui, (label, unit), end, step, "Drag its ring in the view, or type");
        }
    }
    slider_or(
        ui,
        ("Strength", unit),
        &mut settings.strength,
        tuning.strength,
        0.0..=metre * 4.0,
        "The distance at which repulsion matches the wish to go on",
    );
    slider_or(
        ui,
        ("Reach", unit),
        &mut settings.reach,
        tuning.reach,
        metre * 0.1..=metre * 10.0,
        "How far from its outline an obstacle repels",
    );
    slider_or(
        ui,
        ("Walk speed", &*format!("{unit}/s")),
        &mut settings.speed,
        tuning.speed,
        metre * 0.2..=metre * 10.0,
        "On open ground",
    );
    choice(ui, "Repel from", &mut settings.falloff, "What the distance is measured from");
    widgets::names(
        ui,
        "Obstacles",
        &mut settings.obstacles,
        "all that block the agent",
        "The parts that repel, with commas between names",
    );
    ui.vertical(|ui| {
        switch(
            ui,
            &mut settings.heading_weight,
            "Repel only when heading at it",
            "A force counts only as far as the walker heads against it",
        );
        switch(
            ui,
            &mut settings.compare,
            "Draw the path with and without that",
            "The path with the heading weight, and the one without",
        );
        switch(ui, &mut settings.arrows, "Force arrows", "Show which way the force points");
    });
    zones(app, ui, metre);
    fold(ui, "Agent", false, |ui| agent(app, ui));
}

fn zones(app: &mut App, ui: &mut Ui, metre: f64) {
    let (tip, unit) =
        ("Then click the ground. Drag its middle or its rim to change it (Z)", words::unit(app.scene.settings.units));
    if ui.add(egui::Button::new("Add a no-go zone").selected(app.tool == Tool::Zone)).on_hover_text(tip).clicked() {
        app.toggle_tool(Tool::Zone);
    }
    let mut number = 0;
    app.scene.settings.steering.no_go.retain_mut(|zone| {
        number += 1;
        let row = |ui: &mut Ui| {
            ui.spacing_mut().slider_width -= 30.0;
            slider(ui, (&*format!("Zone {number}"), unit), &mut zone.radius, metre * 0.1..=metre * 20.0, "Its radius");
            !button(ui, "×", "Remove this zone (Delete, with the cursor on it)")
        };
        ui.horizontal(row).inner
    });
}

pub fn agent(app: &mut App, ui: &mut Ui) {
    let (now, metre) = (app.scene.settings.world().agent, app.scene.settings.units.metres(1.0));
    let (unit, agent) = (words::unit(app.scene.settings.units), &mut app.scene.settings.agent);
    slider_or(ui, ("Its radius", unit), &mut agent.radius, now.radius, metre * 0.05..=metre * 2.0, "Half its width");
    slider_or(
        ui,
        ("Its height", unit),
        &mut agent.height,
        now.height,
        metre * 0.4..=metre * 5.0,
        "From its feet to the top of its head",
    );
    slider_or(
        ui,
        ("Steps up", unit),
        &mut agent.step,
        now.step,
        0.0..=now.height * 0.9,
        "The highest ledge that it walks over",
    );
    slider_or(
        ui,
        ("Climbs", "°"),
        &mut agent.slope,
        now.slope,
        0.0..=85.0,
        "The steepest ground that it stands on, in degrees",
    );
    slider_or(
        ui,
        ("Jumps", unit),
        &mut agent.jump,
        now.jump,
        0.0..=metre * 4.0,
        "How high it jumps. The walker never does",
    );
}

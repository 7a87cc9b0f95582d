//! The Steering section: the route, the forces and the agent.

use egui::Ui;

use super::widgets::{self, button, choice, fold, layers, note, slider, slider_or, switch, vector};
use crate::steering::Outcome;
use crate::viewer::app::{App, Tool};
use crate::viewer::scene::Clock;
use crate::viewer::settings::Layer;

pub fn show(app: &mut App, ui: &mut Ui) {
    layers(ui, &mut app.scene, &[(Layer::Path, "Walker"), (Layer::Influence, "Influence"), (Layer::Traps, "Traps")]);
    if ![Layer::Path, Layer::Influence, Layer::Traps].iter().any(|&layer| app.scene.shows(layer)) {
        return;
    }
    super::transport(app, ui, Clock::Walk);
    if let Ok(walk) = app.scene.steering().walk() {
        let units = app.scene.settings.units;
        let clearance = walk.min_clearance.map(|room| format!("; least clearance {}", units.describe(room)));
        note(
            ui,
            format!("Outcome: {} after {}{}", walk.outcome, units.describe(walk.length), clearance.unwrap_or_default()),
        );
        if walk.outcome == Outcome::Stuck
            && let Ok(barrier) = app.scene.steering().barrier()
        {
            let cause = barrier.as_ref().as_ref().map(|barrier| format!("In the way is {}", barrier.message));
            note(ui, cause.as_deref().unwrap_or("There is a way to the goal, but the forces do not lead along it"));
        }
    }

    let (tuning, step, metre) =
        (app.scene.steering().tuning(), app.scene.drag_step(), app.scene.settings.units.metres(1.0));
    let settings = &mut app.scene.settings.steering;
    for (label, end) in [("Start", &mut settings.from), ("Goal", &mut settings.to)] {
        if let Some(end) = end {
            vector(ui, label, end, step, "Drag its ring in the view, or type");
        }
    }
    slider_or(
        ui,
        "Strength",
        &mut settings.strength,
        tuning.strength,
        0.0..=metre * 4.0,
        "The distance at which repulsion matches the wish to go on",
    );
    slider_or(
        ui,
        "Reach",
        &mut settings.reach,
        tuning.reach,
        metre * 0.1..=metre * 10.0,
        "How far from its outline an obstacle repels",
    );
    slider_or(ui, "Walk speed", &mut settings.speed, tuning.speed, metre * 0.2..=metre * 10.0, "In units a second");
    choice(ui, "Falloff", &mut settings.falloff, "What the distance is measured from");
    widgets::names(
        ui,
        "Obstacles",
        &mut settings.obstacles,
        "all that block the agent",
        "The parts that repel, with commas between names",
    );
    ui.horizontal_wrapped(|ui| {
        switch(
            ui,
            &mut settings.heading_weight,
            "Heading weight",
            "A force counts only as far as the walker heads against it",
        );
        switch(ui, &mut settings.compare, "Both", "Show the path with and without the heading weight");
        switch(ui, &mut settings.arrows, "Arrows", "Show which way the force points");
    });
    zones(app, ui, metre);
    fold(ui, "Agent", false, |ui| agent(app, ui));
}

fn zones(app: &mut App, ui: &mut Ui, metre: f64) {
    super::tool_button(
        app,
        ui,
        Tool::Zone,
        "Add a no-go zone",
        "Then click the ground. Drag its middle or its rim to change it (Z)",
    );
    let mut number = 0;
    app.scene.settings.steering.no_go.retain_mut(|zone| {
        number += 1;
        let row = |ui: &mut Ui| {
            ui.spacing_mut().slider_width -= 30.0;
            slider(ui, &format!("Zone {number}"), &mut zone.radius, metre * 0.1..=metre * 20.0, "Its radius");
            !button(ui, "×", "Remove this zone (Delete, with the cursor on it)")
        };
        ui.horizontal(row).inner
    });
}

pub fn agent(app: &mut App, ui: &mut Ui) {
    let (now, metre) = (app.scene.settings.world().agent, app.scene.settings.units.metres(1.0));
    let agent = &mut app.scene.settings.agent;
    slider_or(ui, "Half width", &mut agent.radius, now.radius, metre * 0.05..=metre * 2.0, "The agent's radius");
    slider_or(
        ui,
        "Stature",
        &mut agent.height,
        now.height,
        metre * 0.4..=metre * 5.0,
        "From its feet to the top of its head",
    );
    slider_or(ui, "Step", &mut agent.step, now.step, 0.0..=now.height * 0.9, "The highest ledge that it walks over");
    slider_or(
        ui,
        "Slope",
        &mut agent.slope,
        now.slope,
        0.0..=85.0,
        "The steepest ground that it stands on, in degrees",
    );
    slider_or(ui, "Jump", &mut agent.jump, now.jump, 0.0..=metre * 4.0, "How high it jumps. The walker never does");
}

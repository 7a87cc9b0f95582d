//! The section on playing the level: walking the level yourself, the spawns and goals, and where the agent can get to.

use egui::Ui;
use glam::DVec3;

use super::widgets::{self, button, fold, layers, note, presence, row, slider, slider_or, switch, vector};
use crate::viewer::app::{App, Tool};
use crate::viewer::scene::{Scene, words};
use crate::viewer::settings::Layer;

pub fn matters(scene: &Scene) -> bool {
    scene.shows(Layer::Reach) || scene.settings.check.spawn.is_some() && scene.adopted.is_none()
}

pub fn show(app: &mut App, ui: &mut Ui) {
    playtest(app, ui);
    layers(ui, &mut app.scene, &[(Layer::Reach, "Show reach"), (Layer::Slope, "Show slope")]);
    points(app, ui);
    if app.scene.settings.check.spawn.is_some()
        && let Ok(reach) = app.scene.exploring().reach()
    {
        widgets::result(ui, reach.played());
    }
    fold(ui, "Agent", false, |ui| {
        super::steering::agent(app, ui);
        leaps(app, ui);
    });
    fold(ui, "What kills", false, |ui| deaths(app, ui));
}

fn playtest(app: &mut App, ui: &mut Ui) {
    if let Ok(finding) = app.scene.chosen().finding()
        && button(ui, "Play from the finding", "Start a few steps before the chosen finding, facing it")
    {
        app.play_finding(&finding);
    }
    let Some(test) = app.scene.playtest_mut() else { return };
    let (mut restarts, mut ends) = (false, false);
    ui.horizontal_wrapped(|ui| {
        switch(ui, &mut test.is_first_person, "First person", "See through its eyes, or follow it (V)");
        restarts = button(ui, "Restart", "Back to where you began (Backspace)");
        ends = button(ui, "Stop playing", "Remove the capsule and its trail");
    });
    if app.scene.settings.agent.jump.is_none() {
        note(ui, "You jump 1 m. The agent of the checks has no jump until you give it one.");
    }
    if restarts {
        app.play_again();
    } else if ends {
        (*app.scene.playtest_mut(), app.tool) = (None, Tool::Inspect);
    }
}

fn points(app: &mut App, ui: &mut Ui) {
    let (step, probe) = (app.scene.drag_step(), app.scene.probing().probe().map(|probe| probe.center));
    let capsule = app.scene.playtest().map(|test| app.scene.tidy(test.controller.feet()));
    let here = capsule.or(probe).unwrap_or(app.view().camera.focal_point);
    let (unit, check) = (words::unit(app.scene.settings.units), &mut app.scene.settings.check);
    let tip = "Find all that the agent can get to, where it falls out and where it is trapped. It starts at the probe";
    presence(ui, &mut check.spawn, "Find leaks and traps from a spawn", tip, || here);
    let Some(spawn) = &mut check.spawn else {
        check.more_spawns.clear();
        return check.goals.clear();
    };
    vector(ui, ("Spawn", unit), spawn, step, "Drag its ring in the view, or type");
    list(ui, ["Spawn", unit], 2, &mut check.more_spawns, step);
    list(ui, ["Goal", unit], 1, &mut check.goals, step);
    ui.horizontal(|ui| {
        for (label, points) in [("Add a spawn", &mut check.more_spawns), ("Add a goal", &mut check.goals)] {
            points.extend(button(ui, label, "At your capsule, or else at the probe").then_some(here));
        }
    });
}

fn list(ui: &mut Ui, [noun, unit]: [&str; 2], first: usize, points: &mut Vec<DVec3>, step: f64) {
    let mut number = first;
    points.retain_mut(|point| {
        let label = format!("{noun} {number}");
        number += 1;
        vector(ui, (&*label, unit), point, step, "Drag its ring in the view, or type");
        !button(ui, &format!("Remove {}", label.to_lowercase()), "Or press Delete over its ring")
    });
}

fn leaps(app: &mut App, ui: &mut Ui) {
    let (world, settings) = (app.scene.settings.world(), &mut app.scene.settings);
    let (metre, mut air_jumps) = (world.units.metres(1.0), world.agent.air_jumps);
    if slider(ui, "Air jumps", &mut air_jumps, 0..=3, "How many more times it can jump before it lands") {
        settings.agent.air_jumps = Some(air_jumps);
    }
    presence(ui, &mut settings.check.speed, "Leaps gaps", "With a speed and a jump, it leaps from edges", || {
        5.0 * metre
    });
    if let Some(speed) = &mut settings.check.speed {
        slider(
            ui,
            ("Run speed", &*format!("{}/s", words::unit(world.units))),
            speed,
            metre * 0.5..=metre * 30.0,
            "Its top speed",
        );
    }
    let range = metre..=metre * 50.0;
    slider_or(
        ui,
        ("Falls at", &*format!("{}/s²", words::unit(world.units))),
        &mut settings.throw.gravity,
        world.earth_gravity(),
        range,
        "Gravity",
    );
}

fn deaths(app: &mut App, ui: &mut Ui) {
    let (world, step) = (app.scene.settings.world(), app.scene.drag_step());
    let under_all = app.scene.tidy(app.scene.mesh().bounds().min - world.up.vector() * world.agent.height);
    let check = &mut app.scene.settings.check;
    let tip = "Falling below this is part of the game, and no leak";
    presence(ui, &mut check.kill_height, "Kill height", tip, || world.up.height(under_all));
    if let Some(height) = &mut check.kill_height {
        row(ui, "Kills below", tip, |ui| {
            ui.add(egui::DragValue::new(height).speed(step).suffix(format!(" {}", words::unit(world.units))))
        });
    }
    widgets::names(
        ui,
        "Kill parts",
        &mut check.kill,
        "none",
        "The parts or triggers that kill, with commas between names",
    );
}

//! The Throw section: the probe's flight, and how a game would test it.

use egui::Ui;
use glam::DVec3;

use super::widgets::{button, fold, named_choice, note, result, slider, slider_or, vector};
use crate::query::CollisionTest;
use crate::viewer::app::App;
use crate::viewer::scene::{Clock, words};

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(probe) = app.scene.probing().at_rest() else {
        return note(ui, "Ctrl + click a surface to put the probe there.");
    };
    let (units, right) = (app.scene.settings.units, app.view().camera.right());
    let (metre, gravity, mut speed) =
        (units.metres(1.0), app.scene.probing().gravity(), app.scene.probing().throw_speed());
    let (per_second, squared) = (format!("{}/s", words::unit(units)), format!("{}/s²", words::unit(units)));
    ui.horizontal(|ui| buttons(app, ui));

    let settings = &mut app.scene.settings.throw;
    if slider(ui, ("Speed", &*per_second), &mut speed, metre..=metre * 300.0, "At the start") {
        settings.velocity = Some(settings.velocity.and_then(DVec3::try_normalize).unwrap_or(right) * speed);
        settings.time = None;
    }
    slider(ui, ("Tick rate", "Hz"), &mut settings.tick_rate, 5.0..=240.0, "The game's fixed time steps in a second");
    let names = ["fronts", "both sides", "swept"];
    named_choice(ui, "Game's test", &mut settings.test, &names, "How the game looks for collisions");
    let [step, width] = [speed / settings.tick_rate, 2.0 * probe.radius].map(|length| units.describe(length));
    result(ui, format!("It moves {step} in a tick, and is {width} wide."));
    note(
        ui,
        match settings.test {
            CollisionTest::Swept => {
                "It is tested along its whole path, so it never tunnels. To see tunnelling, choose another test and a high speed."
            }
            _ => "It is tested only where each tick ends, so a long step can pass a thin wall.",
        },
    );
    fold(ui, "Gravity, bounce and direction", false, |ui| {
        slider_or(ui, ("Gravity", &*squared), &mut settings.gravity, gravity, 0.0..=metre * 30.0, "Downward");
        slider(ui, "Bounce", &mut settings.bounce, 0.0..=1.0, "The share of its speed into a surface that it keeps");
        slider(ui, "Friction", &mut settings.friction, 0.0..=1.5, "It rests on slopes whose tangent is lower");
        if let Some(velocity) = &mut settings.velocity {
            vector(ui, ("Velocity", &*per_second), velocity, speed * 0.02, "At the start");
        }
    });
}

fn buttons(app: &mut App, ui: &mut Ui) {
    let velocity = &mut app.scene.settings.throw.velocity;
    let drops = button(ui, "Let it fall", "Drop the probe from where it is");
    let repeats = velocity.is_some() && button(ui, "Throw again", "Play the throw from its start");
    if velocity.is_some() && button(ui, "End the throw", "Put the probe back") {
        *velocity = None;
    }
    if drops {
        *velocity = Some(DVec3::ZERO);
    }
    if drops || repeats {
        app.playback.restart(&mut app.scene, Clock::Throw);
    }
}

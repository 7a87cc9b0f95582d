//! The Throw section: the probe's flight, and how a game would test it.

use egui::Ui;
use glam::DVec3;

use super::widgets::{button, fold, named_choice, note, result, slider, slider_or, vector};
use crate::arrays::Mapped;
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

    if slider(ui, ("Speed", &*per_second), &mut speed, metre..=metre * 300.0, "At the start") {
        // At another speed, the same direction would miss what was aimed at.
        let velocity = app.scene.settings.throw.velocity;
        let target = app.panel.aim.filter(|&[_, given]| Some(given) == velocity).map(|[target, _]| target);
        let aimed = target.and_then(|target| app.scene.probing().velocity_to(target, speed));
        let velocity = aimed.or(velocity).and_then(DVec3::try_normalize).unwrap_or(right) * speed;
        (app.scene.settings.throw.velocity, app.scene.settings.throw.time) = (Some(velocity), None);
        app.panel.aim = target.map(|target| [target, velocity]);
    }
    let settings = &mut app.scene.settings.throw;
    slider(ui, ("Tick rate", "Hz"), &mut settings.tick_rate, 5.0..=240.0, "The game's fixed time steps in a second");
    let names = ["fronts", "both sides", "swept"];
    named_choice(ui, "Game's test", &mut settings.test, &names, "How the game looks for collisions");
    let [step, width] = [speed / settings.tick_rate, 2.0 * probe.radius].mapped(|length| units.describe(length));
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

impl App {
    /// Throws the probe through a point, at the speed that it has or the least that gets there.
    pub(in crate::viewer::app) fn aim_throw(&mut self, target: DVec3) {
        let probing = self.scene.probing();
        if let Some(velocity) = probing.velocity_to(target, probing.throw_speed()) {
            (self.scene.settings.throw.velocity, self.scene.settings.throw.time) = (Some(velocity), None);
            self.panel.aim = Some([target, velocity]);
        }
    }
}

//! The Probe section: its shape, its move, its query and its throw.

use egui::Ui;
use glam::{DQuat, DVec3, EulerRot};

use super::widgets::{button, choice, fold, layers, note, presence, slider, slider_or, switch, vector};
use crate::query::SimulationState;
use crate::text;
use crate::viewer::app::App;
use crate::viewer::scene::{Clock, Scene};
use crate::viewer::settings::Layer;

pub fn matters(scene: &Scene) -> bool {
    scene.shows(Layer::Probe) && !scene.shows(Layer::Findings)
}

pub fn show(app: &mut App, ui: &mut Ui) {
    layers(
        ui,
        &mut app.scene,
        &[(Layer::Probe, "Show probe"), (Layer::Contacts, "Contacts"), (Layer::Explain, "Explain")],
    );
    let Some(mut probe) = app.scene.probing().at_rest() else { return };
    let (step, size, camera) = (app.scene.drag_step(), app.scene.extent().diagonal(), app.view().camera);
    let settings = &mut app.scene.settings.probe;
    if vector(
        ui,
        "Position",
        &mut probe.center,
        step,
        "Its centre. Or drag it, use the arrow keys, or Ctrl + click a surface",
    ) {
        settings.position = Some(probe.center);
    }
    if settings.half_extents.is_none() {
        slider_or(ui, "Radius", &mut settings.radius, probe.radius, size * 1e-4..=size * 0.25, "Half its width");
    }
    let radius = settings.radius.unwrap_or(probe.radius);
    let first_move =
        app.scene.tidy(probe.center + (camera.right() - camera.up.vector() * 0.3) * (radius * 8.0).max(step * 20.0));
    let settings = &mut app.scene.settings.probe;
    ui.horizontal(|ui| {
        let had_height = settings.height.is_some();
        presence(ui, &mut settings.height, "Capsule", "Make it a capsule, as many players are", || radius * 4.5);
        settings.half_extents.take_if(|_| settings.height.is_some() && !had_height);
        presence(ui, &mut settings.half_extents, "Box", "Make it a box, as other players are", || DVec3::splat(radius));
        settings.height.take_if(|_| settings.half_extents.is_some());
        presence(ui, &mut settings.to, "Move", "Give it a next move, whose end has its own handle", || first_move);
        switch(ui, &mut settings.solid, "Solid", "When dragged, it slides along the mesh instead of passing through");
    });
    if let Some(height) = &mut settings.height {
        slider(ui, "Height", height, radius * 2.0..=radius * 12.0, "From tip to tip");
        *height = height.max(radius * 2.0);
    }
    if let Some(half_extents) = &mut settings.half_extents {
        vector(ui, "Half extents", half_extents, step, "From its centre to its faces");
        *half_extents = half_extents.max(DVec3::ZERO);
    }
    if settings.half_extents.is_some() || settings.height.is_some() {
        rotation(ui, &mut settings.rotation);
    }
    if let Some(to) = &mut settings.to {
        vector(ui, "Move to", to, step, "The end of the move");
    }
    fold(ui, "Query", app.scene.settings.probe.to.is_some(), |ui| query(app, ui));
    fold(ui, "Throw", app.scene.settings.throw.velocity.is_some(), |ui| throw(app, ui));
}

fn rotation(ui: &mut Ui, rotation: &mut Option<DQuat>) {
    const ORDER: EulerRot = EulerRot::YXZ;
    let (y, x, z) = rotation.unwrap_or_default().normalize().to_euler(ORDER);
    let mut degrees = DVec3::new(x, y, z).map(f64::to_degrees);
    if vector(ui, "Turn", &mut degrees, 1.0, "Degrees about each axis") {
        let DVec3 { x, y, z } = degrees.map(f64::to_radians);
        *rotation = Some(DQuat::from_euler(ORDER, y, x, z)).filter(|_| degrees != DVec3::ZERO);
    }
}

fn query(app: &mut App, ui: &mut Ui) {
    let Some(mut request) = app.scene.probing().request() else { return };
    let explains = app.scene.shows(Layer::Explain);
    let settings = &mut app.scene.settings.probe;
    if choice(ui, "Ask", &mut request.op, "The query that is drawn") {
        settings.query = Some(request.op);
        if request.op.moves() && settings.to.is_none() {
            app.notices.news(format!("A {} needs a move: tick Move.", request.op.name()));
        }
    }
    choice(ui, "Faces", &mut settings.faces, "Which sides of a triangle collide");
    if explains {
        choice(ui, "Explain on", &mut settings.index, "Both give the same answer, in different steps");
    }
    if let Ok(found) = app.scene.probing().answer() {
        let text = found.answer.outcome.to_string();
        note(
            ui,
            text.lines().take(4).map(|line| line.chars().take(160).collect::<String>()).collect::<Vec<_>>().join("\n"),
        );
    }
    if button(ui, "Copy query as command", "The command line that gives this answer") {
        let words = crate::viewer::scene::query_command::arguments(&app.scene, &request);
        app.copy_command(ui.ctx(), words);
    }
}

fn throw(app: &mut App, ui: &mut Ui) {
    let (camera, gravity, metre) =
        (app.view().camera, app.scene.probing().gravity(), app.scene.settings.units.metres(1.0));
    let speed = (app.scene.extent().diagonal() * 0.15 * gravity.max(metre)).sqrt();
    ui.horizontal(|ui| {
        let lob = app.scene.tidy((camera.right() + camera.up.vector()).normalize() * speed);
        for (label, tip, velocity) in
            [("Drop", "Let it fall", DVec3::ZERO), ("Lob", "Throw it up and to the right", lob)]
        {
            if button(ui, label, tip) {
                app.scene.settings.throw.velocity = Some(velocity);
                app.playback.restart(&mut app.scene, Clock::Throw);
            }
        }
        if app.scene.settings.throw.velocity.is_some() && button(ui, "Put back", "End the throw") {
            app.scene.settings.throw.velocity = None;
        }
    });
    super::transport(app, ui, Clock::Throw);
    let settings = &mut app.scene.settings.throw;
    if let Some(velocity) = &mut settings.velocity {
        vector(ui, "Velocity", velocity, speed * 0.02, "At the start, in units a second");
    }
    choice(ui, "Test", &mut settings.test, "How the game would look for collisions");
    slider(ui, "Tick rate", &mut settings.tick_rate, 5.0..=240.0, "Fixed time steps in a second");
    slider_or(ui, "Gravity", &mut settings.gravity, gravity, 0.0..=metre * 30.0, "In units a second squared");
    slider(ui, "Bounce", &mut settings.bounce, 0.0..=1.0, "The share of its speed into a surface that it keeps");
    slider(ui, "Friction", &mut settings.friction, 0.0..=1.5, "It rests on slopes whose tangent is lower");
    if let Ok(throw) = app.scene.probing().throw() {
        let end = match throw.state() {
            SimulationState::AtRest => "Comes to rest",
            SimulationState::Gone => "Leaves the scene",
            SimulationState::Moving | SimulationState::OutOfTicks => "Still moving",
        };
        note(
            ui,
            format!(
                "{end} after {}, with {}",
                text::count(throw.tick(), "tick"),
                text::count(throw.misses().len(), "miss")
            ),
        );
    }
}

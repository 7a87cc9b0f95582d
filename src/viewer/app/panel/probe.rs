//! The Probe section: its shape, its move and its query.

use egui::Ui;
use glam::{DQuat, DVec3, EulerRot};

use super::widgets::{button, choice, fold, layers, named_choice, presence, result, slider, slider_or, switch, vector};
use crate::viewer::app::App;
use crate::viewer::scene::{Scene, words};
use crate::viewer::settings::Layer;

pub fn matters(scene: &Scene) -> bool {
    scene.shows(Layer::Probe) && !scene.shows(Layer::Findings)
}

pub fn show(app: &mut App, ui: &mut Ui) {
    layers(
        ui,
        &mut app.scene,
        &[(Layer::Probe, "Show probe"), (Layer::Contacts, "Contacts"), (Layer::Explain, "Tests made")],
    );
    let Some(mut probe) = app.scene.probing().at_rest() else { return };
    let (step, size, camera) = (app.scene.drag_step(), app.scene.extent().diagonal(), app.view().camera);
    let (unit, settings) = (words::unit(app.scene.settings.units), &mut app.scene.settings.probe);
    if vector(
        ui,
        ("Position", unit),
        &mut probe.center,
        step,
        "Its centre. Or drag it, use the arrow keys, or Ctrl + click a surface",
    ) {
        settings.position = Some(probe.center);
    }
    if settings.half_extents.is_none() {
        slider_or(
            ui,
            ("Radius", unit),
            &mut settings.radius,
            probe.radius,
            size * 1e-4..=size * 0.25,
            "Half its width",
        );
    }
    let radius = settings.radius.unwrap_or(probe.radius);
    let settings = &mut app.scene.settings.probe;
    ui.horizontal(|ui| {
        let had_height = settings.height.is_some();
        presence(ui, &mut settings.height, "Make it a capsule", "As many players are", || radius * 4.5);
        settings.half_extents.take_if(|_| settings.height.is_some() && !had_height);
        presence(ui, &mut settings.half_extents, "Make it a box", "As other players are", || DVec3::splat(radius));
        settings.height.take_if(|_| settings.half_extents.is_some());
    });
    if let Some(height) = &mut settings.height {
        slider(ui, ("Height", unit), height, radius * 2.0..=radius * 12.0, "From tip to tip");
        *height = height.max(radius * 2.0);
    }
    if let Some(half_extents) = &mut settings.half_extents {
        vector(ui, ("Half size", unit), half_extents, step, "From its centre to its faces");
        *half_extents = half_extents.max(DVec3::ZERO);
    }
    if settings.half_extents.is_some() || settings.height.is_some() {
        rotation(ui, &mut settings.rotation);
    }
    let mut moves = settings.to.is_some();
    ui.horizontal(|ui| {
        switch(ui, &mut moves, "Give it a move", "A next move, whose end has its own handle");
        switch(
            ui,
            &mut settings.solid,
            "Stop at walls",
            "When dragged, it slides along the mesh instead of passing through",
        );
    });
    if moves != settings.to.is_some() {
        let end = app.scene.probing().first_move(camera.right(), (radius * 8.0).max(step * 20.0));
        app.scene.settings.probe.to = end.filter(|_| moves);
    }
    if let Some(to) = &mut app.scene.settings.probe.to {
        vector(ui, ("Move to", unit), to, step, "The end of the move");
    }
    if let Some(bounds) = app.scene.probing().surroundings()
        && button(ui, "Zoom to the probe", "Fly to it and its cell (F)")
    {
        app.frame_bounds(bounds);
    }
    fold(ui, "Query", app.scene.settings.probe.to.is_some(), |ui| query(app, ui));
}

fn rotation(ui: &mut Ui, rotation: &mut Option<DQuat>) {
    const ORDER: EulerRot = EulerRot::YXZ;
    let (y, x, z) = rotation.unwrap_or_default().normalize().to_euler(ORDER);
    let mut degrees = DVec3::new(x, y, z).map(f64::to_degrees);
    if vector(ui, ("Turn", "°"), &mut degrees, 1.0, "Degrees about each axis") {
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
            app.notices.news(format!("A {} needs a move: tick \"Give it a move\".", request.op.name()));
        }
    }
    named_choice(
        ui,
        "Collide with",
        &mut settings.faces,
        &["both sides", "fronts only"],
        "Which sides of a triangle collide",
    );
    if explains {
        choice(ui, "Search with", &mut settings.index, "Both give the same answer, in different steps");
    }
    if let Ok(found) = app.scene.probing().answer() {
        let text = found.answer.outcome.to_string();
        result(
            ui,
            text.lines().take(4).map(|line| line.chars().take(160).collect::<String>()).collect::<Vec<_>>().join("\n"),
        );
    }
    if button(ui, "Copy query as command", "The command line that gives this answer") {
        let words = crate::viewer::scene::query_command::arguments(&app.scene, &request);
        app.copy_command(ui.ctx(), words);
    }
}

//! The View section: how the mesh is drawn, and the camera; and the Measuring section.

use egui::Ui;

use super::widgets::{button, choice, layers, note, presence, result, row, slider, switch};
use crate::Up;
use crate::viewer::app::App;
use crate::viewer::scene::words;
use crate::viewer::settings::{Axis, ClipPlane, Layer};

pub fn show(app: &mut App, ui: &mut Ui) {
    layers(
        ui,
        &mut app.scene,
        &[(Layer::Mesh, "Mesh"), (Layer::Edges, "Edges"), (Layer::BackFaces, "Tint back faces")],
    );
    let unit = words::unit(app.scene.settings.units);
    let (extent, up, view) = (app.scene.extent(), app.scene.settings.up, &mut app.scene.settings.view);
    switch(ui, &mut view.cull_back_faces, "Cull back faces", "Draw no back faces, as a game would");
    choice(ui, "Look", &mut view.look, "How the scene is drawn (--look)");
    choice(ui, "Colour by", &mut view.color_by, "The mesh's colours");
    slider(ui, "Opacity", &mut view.opacity, 0.0..=1.0, "Lower it to see through the mesh");

    let through_middle = |axis: Axis| ClipPlane { axis, at: extent.center()[axis as usize], flipped: false };
    let level = || through_middle(if up == Up::Y { Axis::Y } else { Axis::Z });
    presence(ui, &mut view.clip_plane, "Clip plane", "Cut the mesh open, to see inside buildings", level);
    if let Some(clip) = &mut view.clip_plane {
        if choice(ui, "Across", &mut clip.axis, "The axis that the plane cuts") {
            *clip = through_middle(clip.axis);
        }
        slider(
            ui,
            ("At", unit),
            &mut clip.at,
            extent.min[clip.axis as usize]..=extent.max[clip.axis as usize],
            "Where it cuts",
        );
        switch(ui, &mut clip.flipped, "Keep the other side", "Cut away what lies before the plane instead");
    }

    layers(ui, &mut app.scene, &[(Layer::Ground, "Ground grid"), (Layer::Axes, "Axes"), (Layer::Legend, "Legend")]);
    switch(ui, &mut app.scene.settings.camera.orthographic, "Orthographic", "No perspective (5)");
    let caption = &mut app.scene.settings.view.caption;
    let mut typed = caption.clone().unwrap_or_default();
    let field =
        egui::TextEdit::singleline(&mut typed).hint_text("your words, for a screenshot").desired_width(f32::INFINITY);
    if row(ui, "Caption", "Written at the top of the view (--caption)", |ui| ui.add(field)).changed() {
        *caption = Some(typed).filter(|typed| !typed.is_empty());
    }
    if button(ui, "Frame everything", "Fly back until all of it is in view (Home)") {
        app.frame_everything();
    }
}

pub fn measuring(app: &mut App, ui: &mut Ui) {
    match (app.scene.ruler_verdict(), &app.scene.settings.view.ruler[..]) {
        (Some(verdict), &[from, to]) => {
            result(ui, verdict);
            note(ui, format!("{}, in {}", words::vector(to - from), words::unit(app.scene.settings.units)));
        }
        (_, [_]) => note(ui, "Click the second point."),
        _ => return note(ui, "Click the first point."),
    }
    if button(ui, "Remove the ruler", "Or press Delete over one of its ends") {
        app.scene.settings.view.ruler.clear();
    }
}

//! The View section: how the mesh is drawn, the camera and the tools.

use egui::Ui;

use super::widgets::{button, choice, layers, presence, slider, switch};
use crate::Up;
use crate::viewer::app::{App, Tool};
use crate::viewer::settings::{Axis, ClipPlane, Layer};

pub fn show(app: &mut App, ui: &mut Ui) {
    layers(
        ui,
        &mut app.scene,
        &[(Layer::Mesh, "Mesh"), (Layer::Edges, "Edges"), (Layer::BackFaces, "Tint back faces")],
    );
    let (extent, up, view) = (app.scene.extent(), app.scene.settings.up, &mut app.scene.settings.view);
    switch(ui, &mut view.cull_back_faces, "Cull back faces", "Draw no back faces, as a game would");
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
            "At",
            &mut clip.at,
            extent.min[clip.axis as usize]..=extent.max[clip.axis as usize],
            "Where it cuts",
        );
        switch(ui, &mut clip.flipped, "Keep the other side", "Cut away what lies before the plane instead");
    }

    layers(ui, &mut app.scene, &[(Layer::Ground, "Ground"), (Layer::Axes, "Axes"), (Layer::Legend, "Legend")]);
    switch(ui, &mut app.scene.settings.camera.orthographic, "Orthographic", "No perspective (5)");
    ui.horizontal(|ui| {
        if button(ui, "Frame all", "Show everything (Home)") {
            app.frame_everything();
        }
        super::tool_button(app, ui, Tool::Ruler, "Ruler", "Click two points to measure between them (R)");
        if !app.scene.settings.view.ruler.is_empty() && button(ui, "Clear", "Remove the ruler") {
            app.scene.settings.view.ruler.clear();
        }
    });
}

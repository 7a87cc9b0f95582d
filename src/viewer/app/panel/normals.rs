//! The Normals section.

use egui::Ui;

use super::widgets::{choice, layers, slider_or};
use crate::viewer::app::App;
use crate::viewer::scene::words;
use crate::viewer::settings::Layer;

pub fn show(app: &mut App, ui: &mut Ui) {
    let scene = &mut app.scene;
    layers(
        ui,
        scene,
        &[(Layer::Normals, "In the cell"), (Layer::AllNormals, "Whole mesh"), (Layer::Centroids, "Centroids")],
    );
    if scene.mesh().has_vertex_normals() {
        layers(ui, scene, &[(Layer::VertexNormals, "Vertex normals"), (Layer::Mismatched, "Against the winding")]);
        choice(ui, "Taken from", &mut scene.settings.normals.source, "Where a face's normal comes from");
    }
    let (length, size) = (scene.probing().near_normal_length(), scene.extent().diagonal());
    slider_or(
        ui,
        ("Length", words::unit(scene.settings.units)),
        &mut scene.settings.normals.length,
        length,
        size * 1e-4..=size * 0.2,
        "The length of the normal lines",
    );
}

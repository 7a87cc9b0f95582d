//! The card that describes whatever was clicked.

use egui::Ui;
use glam::{DMat3, DQuat, DVec3, EulerRot};

use super::widgets::{button, vector};
use crate::geometry::OrientedBox;
use crate::viewer::app::{App, theme};
use crate::viewer::overlay::Selection;
use crate::viewer::scene::Scene;
use crate::{NormalSource, text};

impl App {
    pub(in crate::viewer::app) fn show_inspector(&mut self, context: &egui::Context, viewport: egui::Rect) {
        let triangle = self.scene.inspected_triangle();
        if triangle.is_none() && self.selected.is_none() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("inspector"))
            .pivot(egui::Align2::RIGHT_TOP)
            .fixed_pos(viewport.right_top() + egui::vec2(-12.0, 12.0));
        area.show(context, |ui| {
            theme::card().show(ui, |ui| {
                ui.set_max_width(290.0);
                ui.style_mut().interaction.selectable_labels = true;
                match (triangle, self.selected) {
                    (Some(index), _) => describe_triangle(ui, &self.scene, index),
                    (_, Some(Selection::Part(part))) => describe_part(ui, &self.scene, part),
                    (_, Some(Selection::Hitbox(joint))) => edit_hitbox(ui, &mut self.scene, joint),
                    (None, None) => {}
                }
                ui.horizontal(|ui| {
                    if button(ui, "Frame", "Fly to it (F)") {
                        self.frame_selection();
                    }
                    if button(ui, "Close", "Clear the selection (Esc)") {
                        self.select(None);
                    }
                });
            });
        });
    }
}

fn facts(ui: &mut Ui, title: &str, facts: impl IntoIterator<Item = (&'static str, String)>) {
    ui.strong(title);
    egui::Grid::new("facts").spacing([10.0, 2.0]).max_col_width(210.0).show(ui, |ui| {
        for (name, value) in facts {
            ui.weak(name);
            ui.label(value);
            ui.end_row();
        }
    });
}

fn describe_triangle(ui: &mut Ui, scene: &Scene, index: u32) {
    let mesh = scene.mesh();
    let (triangle, part) = (mesh.triangle(index), &mesh.parts()[mesh.part_of(index)]);
    let file =
        scene.level_files().nth(part.file).and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
    let source = mesh.source_line(index).map_or(file.to_string(), |line| format!("{file}, line {line}"));
    let [a, b, c] = mesh.local_corners(index).map(|corner| text::vector(mesh.as_written(corner)));
    let against = if mesh.normals_disagree(index) { " (against the winding)" } else { "" };
    let rows = [
        ("Part", text::printable(&part.name)),
        ("Source", source),
        ("Corners", a),
        ("", b),
        ("", c),
        ("Centroid", text::vector(triangle.centroid())),
        ("By winding", text::vector(mesh.normal(index, NormalSource::Winding))),
        ("File normal", mesh.file_normal(index).map_or("none".to_owned(), |normal| text::vector(normal) + against)),
        ("Area", text::number(triangle.area())),
    ];
    let material = mesh.material_of(index).map(|material| ("Material", text::printable(&material.name)));
    facts(ui, &format!("Triangle {index}"), rows.into_iter().chain(material));
}

fn describe_part(ui: &mut Ui, scene: &Scene, part: usize) {
    let mesh = scene.mesh();
    let Some(part) = mesh.parts().get(part) else { return };
    let corners = [("From", part.bounds.min), ("To", part.bounds.max), ("Size", part.bounds.size())];
    let rows = corners.map(|(name, corner)| (name, text::vector(corner)));
    facts(ui, &text::printable(&part.name), [("Triangles", text::thousands(part.triangles))].into_iter().chain(rows));
}

fn edit_hitbox(ui: &mut Ui, scene: &mut Scene, joint: usize) {
    ui.strong(format!("Hitbox of {}", scene.actor().joint_name(joint)));
    let Some(joint_box) = scene.actor().hitboxes().ok().and_then(|hitboxes| hitboxes.box_of(joint)) else { return };
    let mut shape = joint_box.shape();
    let mut size = DVec3::from_array(shape.half_axes.map(|axis| axis.length() * 2.0));
    let step = size.max_element() * 0.005;
    let mut turn = DVec3::ZERO;
    let changes = [
        vector(ui, "Centre", &mut shape.center, step, "In the joint's space"),
        vector(ui, "Size", &mut size, step, "The length of the box along each of its own axes"),
        vector(ui, "Turn by", &mut turn, 0.5, "Degrees about each of the box's own axes"),
    ];
    let adjusted = &mut scene.settings.character.adjusted;
    let is_adjusted = adjusted.iter().any(|known| known.joint == joint_box.joint);
    let reverts = is_adjusted && button(ui, "Revert", "Back to the fitted or loaded box");
    if reverts || changes.contains(&true) {
        adjusted.retain(|known| known.joint != joint_box.joint);
    }
    if changes.contains(&true) {
        let [x, y, z] = shape.half_axes.map(DVec3::normalize);
        let turn = turn.map(f64::to_radians);
        let axes =
            DMat3::from_cols(x, y, z) * DMat3::from_quat(DQuat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z));
        let half_axes = [0, 1, 2].map(|axis| axes.col(axis) * size[axis].max(step) / 2.0);
        adjusted.push(crate::character::JointBox::new(joint_box.joint, OrientedBox { half_axes, ..shape }));
    }
}

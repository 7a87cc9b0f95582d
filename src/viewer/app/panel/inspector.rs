//! The card that describes whatever was clicked.

use egui::Ui;

use super::widgets::button;
use crate::arrays::Mapped;
use crate::viewer::app::{App, theme};
use crate::viewer::overlay::Selection;
use crate::viewer::scene::{Scene, words};
use crate::{NormalSource, text};

/// In points.
pub const WIDTH: f32 = 290.0;

impl App {
    pub(in crate::viewer::app) fn shows_inspector(&self) -> bool {
        let scene = &self.scene;
        let has_selection =
            self.selected.is_some_and(|it| matches!(it, Selection::Hitbox(_)) || it.outline(scene).is_some());
        has_selection || scene.inspected_triangle().is_some() || super::bodies::facts(scene).is_some()
    }

    pub(in crate::viewer::app) fn show_inspector(&mut self, context: &egui::Context, viewport: egui::Rect) {
        let (triangle, body) = (self.scene.inspected_triangle(), super::bodies::facts(&self.scene));
        if !self.shows_inspector() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("inspector"))
            .pivot(egui::Align2::RIGHT_TOP)
            .fixed_pos(viewport.right_top() + egui::vec2(-12.0, 12.0));
        area.show(context, |ui| {
            theme::card().show(ui, |ui| {
                ui.set_max_width(WIDTH - 16.0);
                ui.style_mut().interaction.selectable_labels = true;
                if let Some((title, rows)) = body {
                    ui.push_id("body", |ui| facts(ui, &title, rows));
                }
                match (triangle, self.selected) {
                    (Some(index), _) => describe_triangle(ui, &self.scene, index),
                    (_, Some(Selection::Part(part))) => describe_part(ui, &self.scene, part),
                    (_, Some(Selection::Hitbox(joint))) => super::hitboxes::edit(self, ui, joint),
                    (_, Some(selection @ Selection::Box { .. })) => {
                        selection
                            .part_box(&self.scene)
                            .iter()
                            .for_each(|part_box| super::boxes::edit(self, ui, part_box));
                    }
                    (_, Some(Selection::Recorded)) => super::recording::inspect(self, ui),
                    (None, None) => {}
                }
                ui.horizontal(|ui| {
                    if button(ui, "Zoom to it", "Fly there (F)") {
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

pub fn facts(ui: &mut Ui, title: &str, facts: impl IntoIterator<Item = (&'static str, String)>) {
    ui.strong(title);
    egui::Grid::new("facts").spacing([10.0, 2.0]).max_col_width(210.0).show(ui, |ui| {
        for (name, value) in facts {
            ui.weak(name);
            ui.colored_label(theme::BRIGHT_TEXT, value);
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
    let [a, b, c] = mesh.local_corners(index).mapped(|corner| words::vector(mesh.as_written(corner)));
    let against = if mesh.normals_disagree(index) { " (against the winding)" } else { "" };
    let rows = [
        ("Part", text::printable(&part.name)),
        ("Source", source),
        ("Corners", a),
        ("", b),
        ("", c),
        ("Centroid", words::vector(triangle.centroid())),
        ("Normal", words::vector(mesh.normal(index, NormalSource::Winding))),
        ("File normal", mesh.file_normal(index).map_or("none".to_owned(), |normal| words::vector(normal) + against)),
        ("Area", words::area(triangle.area(), scene.settings.units)),
    ];
    let material = mesh.material_of(index).map(|material| ("Material", text::printable(&material.name)));
    facts(ui, &format!("Triangle {index}"), rows.into_iter().chain(material));
}

fn describe_part(ui: &mut Ui, scene: &Scene, part: usize) {
    let mesh = scene.mesh();
    let Some(part) = mesh.parts().get(part) else { return };
    let size = words::size(part.bounds.size(), scene.settings.units);
    let rows = [("From", words::vector(part.bounds.min)), ("To", words::vector(part.bounds.max)), ("Size", size)];
    facts(ui, &text::printable(&part.name), [("Triangles", text::thousands(part.triangles))].into_iter().chain(rows));
}

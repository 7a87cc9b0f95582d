//! The status bar.

use egui::{Align, Layout, Ui};

use crate::text;
use crate::viewer::app::App;
use crate::viewer::overlay::palette;
use crate::viewer::settings::Layer;

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal_centered(|ui| {
        let scene = &app.scene;
        ui.label(text::count(scene.mesh().triangle_count(), "triangle"));
        if let Ok(grid) = scene.collision().grid() {
            ui.separator();
            let size = scene.settings.units.describe(grid.cell_size());
            ui.label(format!("{} of {size}", text::count(grid.stats().cells, "cell")));
        }
        if let Ok(cell) = scene.probing().cell() {
            let [i, j, k] = cell.cell;
            ui.separator();
            ui.label(format!("probe in cell [{i}, {j}, {k}] with {}", text::count(cell.triangles.len(), "triangle")));
        }
        findings(app, ui);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(time) = app.frame_time {
                ui.weak(format!("{:.1} ms", time.as_secs_f64() * 1000.0))
                    .on_hover_text("The time that the last frame took");
            }
            app.panel.shows_progress = !app.status.running.is_empty();
            if let Some(progress) = app.status.running.last() {
                if ui.small_button("Cancel").on_hover_text("Stop this work. F5 starts it again").clicked() {
                    progress.cancel();
                }
                super::progress_bar(ui, progress, 120.0);
                ui.label(progress.stage());
            }
        });
    });
}

fn findings(app: &mut App, ui: &mut Ui) {
    let Some(findings) = app.scene.checks().last_findings() else {
        if app.scene.is_live() && app.scene.has_level() && !app.status.running.is_empty() {
            ui.separator();
            ui.weak("Checking…");
        }
        return;
    };
    ui.separator();
    let mut label = egui::RichText::new(format!("Check: {}", findings.counts()));
    if let Some(worst) = findings.causes().first() {
        label = label.color(palette::of_severity(worst.severity).mix(palette::WHITE, 0.3));
    }
    if ui
        .selectable_label(false, label)
        .on_hover_text("List them, and mark them in the view. ] goes to the next")
        .clicked()
    {
        app.scene.settings.layers.insert(Layer::Findings, true);
        app.panel.reveal = Some(super::Section::Findings);
    }
}

//! The status bar.

use egui::{Align, Layout, Ui};

use crate::text;
use crate::viewer::app::App;
use crate::viewer::overlay::palette;
use crate::viewer::settings::Layer;

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal_centered(|ui| {
        findings(app, ui);
        // The work comes before the counts, which are cut short in a narrow window.
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            work(app, ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(counts(app)).truncate()));
        });
    });
}

fn counts(app: &App) -> String {
    let scene = &app.scene;
    let of_grid = scene.collision().grid().ok().map(|grid| {
        format!("{} of {}", text::count(grid.stats().cells, "cell"), scene.settings.units.describe(grid.cell_size()))
    });
    let of_probe = scene.probing().cell().ok().map(|cell| {
        let [i, j, k] = cell.cell;
        format!("probe in cell [{i}, {j}, {k}] with {}", text::count(cell.triangles.len(), "triangle"))
    });
    let counts = [Some(text::count(scene.mesh().triangle_count(), "triangle")), of_grid, of_probe];
    counts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")
}

fn work(app: &mut App, ui: &mut Ui) {
    if let Some(time) = app.frame_time {
        ui.weak(format!("{:.1} ms", time.as_secs_f64() * 1000.0)).on_hover_text("The time that the last frame took");
    }
    app.panel.shows_progress = !app.status.running.is_empty();
    if let Some(progress) = app.status.running.last() {
        if ui.small_button("Cancel").on_hover_text("Stop this work. F5 starts it again").clicked() {
            progress.cancel();
        }
        super::progress_bar(ui, progress, 90.0);
        ui.label(progress.stage());
    }
}

fn findings(app: &mut App, ui: &mut Ui) {
    let Some(findings) = app.scene.checks().last_findings() else {
        if app.scene.is_live() && app.scene.has_level() && !app.status.running.is_empty() {
            ui.weak("Checking…");
            ui.separator();
        }
        return;
    };
    let mut label = egui::RichText::new(format!("Check: {}", findings.counts()));
    if let Some(worst) = findings.causes().first() {
        label = label.color(palette::of_severity(worst.severity).mix(palette::WHITE, 0.3));
    }
    let button =
        ui.add(egui::Button::new(label).shortcut_text(if findings.causes().is_empty() { "" } else { "Show them" }));
    if button.on_hover_text("List them, and mark them in the view. ] goes to the next").clicked() {
        app.scene.settings.layers.insert(Layer::Findings, true);
        app.panel.reveal = Some(super::Section::Findings);
    }
}

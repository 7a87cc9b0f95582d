//! The status bar.

use egui::{Align, Layout, Ui};

use crate::text;
use crate::viewer::app::App;

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal_centered(|ui| {
        let scene = &app.scene;
        ui.label(text::count(scene.mesh().triangle_count(), "triangle"));
        if let Ok(grid) = scene.collision().grid() {
            ui.separator();
            ui.label(format!(
                "{} of size {}",
                text::count(grid.stats().cells, "cell"),
                text::significant(grid.cell_size(), 4)
            ));
        }
        if let Ok(cell) = scene.probing().cell() {
            let [i, j, k] = cell.cell;
            ui.separator();
            ui.label(format!("probe in cell [{i}, {j}, {k}] with {}", text::count(cell.triangles.len(), "triangle")));
        }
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

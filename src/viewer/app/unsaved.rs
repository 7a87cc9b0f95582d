//! Asking before edits to hitboxes are lost. Other settings take a moment to make again; these may take an hour.

use std::path::PathBuf;

use super::App;
use crate::character::JointBox;
use crate::viewer::scene::tours::Tour;
use crate::viewer::settings::Settings;

/// What would end the open scene.
pub enum Leaving {
    Open(Vec<PathBuf>),
    Tour(Tour),
    Close,
}

#[derive(Default, PartialEq)]
pub struct Edits {
    adjusted: Vec<JointBox>,
    removed: Vec<String>,
}

impl Edits {
    pub fn of(settings: &Settings) -> Self {
        Self { adjusted: settings.character.adjusted.clone(), removed: settings.character.removed.clone() }
    }
}

impl App {
    pub(super) fn has_unsaved_edits(&self) -> bool {
        let edits = Edits::of(&self.scene.settings);
        edits != self.saved_edits && edits != Edits::default()
    }

    /// The edits as they stand are in a file.
    pub(super) fn mark_edits_saved(&mut self) {
        self.saved_edits = Edits::of(&self.scene.settings);
    }

    /// At once, or after a question if edits would be lost.
    pub(super) fn leave(&mut self, leaving: Leaving) {
        if self.has_unsaved_edits() { self.leaving = Some(leaving) } else { self.leave_now(leaving) }
    }

    fn leave_now(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Open(paths) => self.load_paths(paths),
            Leaving::Tour(tour) => self.load_tour(&tour),
            Leaving::Close => self.is_closed = true,
        }
    }

    pub(super) fn ask_about_edits(&mut self, context: &egui::Context) {
        let Some(leaving) = self.leaving.take() else { return };
        let (mut discards, mut cancels) = (false, false);
        let question = egui::Modal::new(egui::Id::unique("unsaved")).show(context, |ui| {
            ui.strong("The hitboxes have edits that are not saved.");
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                if ui.button("Save the scene").on_hover_text("The edits, with the rest of this view").clicked() {
                    self.save_scene();
                }
                if ui.button("Export the hitboxes…").on_hover_text("Write the boxes for an engine").clicked() {
                    self.export_hitboxes();
                }
                discards = ui.button("Discard the edits").clicked();
                cancels = ui.button("Cancel").on_hover_text("Keep this scene open (Esc)").clicked();
            });
        });
        if discards || !self.has_unsaved_edits() {
            self.leave_now(leaving);
        } else if !cancels && !question.should_close() {
            return self.leaving = Some(leaving);
        }
        context.request_repaint();
    }
}

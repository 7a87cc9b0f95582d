//! The Play tool: the user in the agent's capsule.

use glam::DVec3;

use super::App;

impl App {
    pub(super) fn play_on(&mut self, _: &egui::Context, _: f64) {}

    pub(super) fn play_key(&mut self, _: egui::Key) -> bool {
        false
    }

    pub(super) fn play_from(&mut self, _: DVec3) {}
}

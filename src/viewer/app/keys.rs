//! The keyboard. The help lists the keys too.

use egui::{Key, Modifiers};
use glam::DVec2;

use super::{App, Tool};
use crate::viewer::camera::View;
use crate::viewer::settings::Layer;

const LAYER_KEYS: [(Key, Layer); 7] = [
    (Key::M, Layer::Mesh),
    (Key::L, Layer::Edges),
    (Key::B, Layer::Boxes),
    (Key::G, Layer::Cells),
    (Key::C, Layer::Cell),
    (Key::N, Layer::Normals),
    (Key::T, Layer::Facing),
];

pub fn of_layer(layer: Layer) -> Option<Key> {
    LAYER_KEYS.iter().find(|&&(_, bound)| bound == layer).map(|&(key, _)| key)
}

impl App {
    pub(super) fn handle_keys(&mut self, context: &egui::Context, view: &View) {
        let typing = context.egui_wants_keyboard_input();
        let pressed = |event: &egui::Event| match *event {
            egui::Event::Key { key, pressed: true, modifiers, .. } => Some((key, modifiers)),
            _ => None,
        };
        for (key, modifiers) in context.input(|input| input.events.iter().filter_map(pressed).collect::<Vec<_>>()) {
            match key {
                Key::F12 => self.wanted_screenshot = Some(modifiers.shift),
                Key::S if modifiers.command => self.save_scene(),
                _ if typing => {}
                _ if modifiers.command => self.handle_shortcut(key, modifiers),
                _ if self.play_key(key) => {}
                _ => self.handle_key(key, modifiers, view),
            }
            context.request_repaint();
        }
    }

    fn handle_shortcut(&mut self, key: Key, modifiers: Modifiers) {
        match key {
            Key::O => self.ask_what_to_open(),
            Key::Z if !modifiers.shift => self.history.undo(&mut self.scene.settings),
            Key::Z | Key::Y => self.history.redo(&mut self.scene.settings),
            _ => {}
        }
    }

    fn handle_key(&mut self, key: Key, modifiers: Modifiers, view: &View) {
        let up = self.scene.settings.up;
        let right = view.camera.right();
        let away = up.vector().cross(right);
        let nudge = if modifiers.shift { 2.0 } else { 0.2 };
        match key {
            Key::ArrowLeft => self.nudge_probe(-right * nudge),
            Key::ArrowRight => self.nudge_probe(right * nudge),
            Key::ArrowUp => self.nudge_probe(away * nudge),
            Key::ArrowDown => self.nudge_probe(-away * nudge),
            Key::PageUp => self.nudge_probe(up.vector() * nudge),
            Key::PageDown => self.nudge_probe(-up.vector() * nudge),
            Key::F => self.frame_selection(),
            Key::Home => self.frame_everything(),
            Key::Num1 => self.look_along(up.compose(DVec2::Y, 0.0)),
            Key::Num3 => self.look_along(up.compose(-DVec2::X, 0.0)),
            Key::Num7 => self.look_along(-up.vector()),
            Key::Num5 => self.scene.settings.camera.orthographic ^= true,
            Key::Space => self.playback.toggle(&mut self.scene),
            Key::Comma => self.playback.step(&mut self.scene, -1.0),
            Key::Period => self.playback.step(&mut self.scene, 1.0),
            Key::Z => self.toggle_tool(Tool::Zone),
            Key::Delete => self.delete_chosen_hitbox(),
            Key::CloseBracket => self.step_finding(1),
            Key::OpenBracket => self.step_finding(-1),
            Key::F5 => self.reload(),
            Key::H | Key::F1 => self.help_open ^= true,
            Key::Escape => self.back_out(),
            _ => {
                for (tool, ..) in Tool::STRIP.into_iter().filter(|&(.., bound)| bound == key) {
                    self.toggle_tool(tool);
                }
                for (_, layer) in LAYER_KEYS.into_iter().filter(|&(bound, _)| bound == key) {
                    let shown = self.scene.shows(layer);
                    self.scene.settings.layers.insert(layer, !shown);
                }
            }
        }
    }

    fn back_out(&mut self) {
        if self.menu.take().is_some() {
            return;
        }
        if self.tool == Tool::Inspect && !self.help_open {
            self.select(None);
            self.leave_finding();
            self.notices.clear();
        }
        (self.tool, self.help_open) = (Tool::Inspect, false);
    }
}

/// A shortcut with the names that this system's keyboards carry.
pub(super) fn as_printed(keys: &str) -> String {
    if cfg!(target_os = "macos") { keys.replace("Ctrl", "Cmd") } else { keys.to_owned() }
}

//! The strip of tools over the view, with its hint line, and the offer to correct the up axis and the units.

use egui::{RichText, Ui};

use crate::viewer::app::{App, Tool, theme};
use crate::viewer::settings::name_of;

/// In points.
pub const HEIGHT: f32 = 50.0;

#[derive(Default)]
pub struct Offer {
    is_declined: bool,
}

pub fn show(app: &mut App, ui: &mut Ui) {
    egui::Panel::top("tools").exact_size(HEIGHT).resizable(false).show(ui, |ui| {
        ui.add_space(3.0);
        ui.horizontal(|ui| tools(app, ui));
        let is_dropping = ui.input(|input| !input.raw.hovered_files.is_empty());
        let hint =
            is_dropping.then_some("Drop to open. Hold Shift to add to this scene.").or(app.panel.handle_hint.take());
        ui.add(egui::Label::new(RichText::new(hint.unwrap_or(app.tool.hint())).weak()).truncate());
    });
    offer(app, ui);
}

fn tools(app: &mut App, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (tool, name, key) in Tool::STRIP {
        let is_active = app.tool == tool || app.tool == Tool::Zone && tool == Tool::Steer;
        let (lack, button) = (tool.lacks(&app.scene), egui::Button::new(name).shortcut_text(key.name()));
        let response = ui.add_enabled(lack.is_none(), button.selected(is_active));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(format!("{name} tool")));
        if response.on_hover_text(tool.hint()).on_disabled_hover_text(lack.unwrap_or_default()).clicked() {
            app.choose_tool(tool);
        }
    }
}

fn offer(app: &mut App, ui: &mut Ui) {
    let (scene, state) = (&mut app.scene, &mut app.panel.offer);
    if state.is_declined || !scene.has_level() {
        return;
    }
    let assumed = scene.assumptions();
    let up = assumed.likelier_up.map(|up| format!("{} up", name_of(&up).to_uppercase()));
    let words: Vec<String> =
        up.into_iter().chain(assumed.likelier_units.map(|(name, _)| format!("in {name}"))).collect();
    if words.is_empty() {
        return;
    }
    let frame =
        egui::Frame::new().fill(theme::WARNING.lerp_to_gamma(theme::PANEL, 0.8)).inner_margin(egui::vec2(8.0, 5.0));
    egui::Panel::top("offer").frame(frame).resizable(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.colored_label(theme::BRIGHT_TEXT, format!("This file seems to be {}.", words.join(" and ")));
            if ui.add(egui::Button::new("Take it that way").fill(theme::ACCENT)).clicked() {
                let settings = &mut scene.settings;
                settings.units = assumed.likelier_units.map_or(settings.units, |(_, units)| units);
                assumed.likelier_up.into_iter().for_each(|up| scene.turn_up(up));
            }
            state.is_declined = ui.button("Leave it").clicked();
        });
    });
}

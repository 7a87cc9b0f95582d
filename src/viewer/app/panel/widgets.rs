//! The controls that the sections are made of. Each has a label and a tooltip.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use egui::{Response, Ui};
use glam::DVec3;

use crate::text;
use crate::viewer::app::keys;
use crate::viewer::scene::Scene;
use crate::viewer::settings::{Layer, name_of};

const LABEL_WIDTH: f32 = 78.0;

/// A label in the left column, and a control beside it.
pub fn row(ui: &mut Ui, label: &str, tip: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    let contents = |ui: &mut Ui| {
        let start = ui.cursor().left();
        let label = ui.label(label).on_hover_text(tip);
        ui.add_space((start + LABEL_WIDTH - ui.cursor().left()).max(0.0));
        control(ui).labelled_by(label.id).on_hover_text(tip)
    };
    ui.horizontal(contents).inner
}

pub fn note(ui: &mut Ui, text: impl ToString) {
    ui.add(egui::Label::new(egui::RichText::new(text.to_string()).weak()).wrap());
}

pub fn button(ui: &mut Ui, label: &str, tip: &str) -> bool {
    ui.button(label).on_hover_text(tip).clicked()
}

pub fn switch(ui: &mut Ui, value: &mut bool, label: &str, tip: &str) -> bool {
    ui.checkbox(value, label).on_hover_text(tip).changed()
}

/// A switch for whether there is a value at all.
pub fn presence<T>(ui: &mut Ui, value: &mut Option<T>, label: &str, tip: &str, initial: impl FnOnce() -> T) {
    let mut present = value.is_some();
    if switch(ui, &mut present, label, tip) {
        *value = present.then(initial);
    }
}

pub fn layers(ui: &mut Ui, scene: &mut Scene, layers: &[(Layer, &str)]) {
    ui.horizontal_wrapped(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for &(layer, label) in layers {
            let key = keys::of_layer(layer).map(|key| format!(" ({})", key.name())).unwrap_or_default();
            let mut shown = scene.shows(layer);
            if switch(ui, &mut shown, label, &format!("{}{key}\n--show {}", help_of(&layer), name_of(&layer))) {
                scene.settings.layers.insert(layer, shown);
            }
        }
    });
}

pub fn help_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string)).unwrap_or_default()
}

/// One of a few, side by side, under the names that the flags use.
pub fn choice<T: ValueEnum + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, tip: &str) -> bool {
    let before = value.clone();
    row(ui, label, tip, |ui| {
        let options = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for option in T::value_variants() {
                ui.selectable_value(value, option.clone(), name_of(option)).on_hover_text(help_of(option));
            }
        };
        ui.horizontal_wrapped(options).response
    });
    *value != before
}

/// A range that starts above zero and spans decades is logarithmic. A typed number may lie outside it.
pub fn slider<T: egui::emath::Numeric>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    range: RangeInclusive<T>,
    tip: &str,
) -> bool {
    let (low, high) = (range.start().to_f64(), range.end().to_f64());
    let slider = egui::Slider::new(value, range)
        .logarithmic(low > 0.0 && high > low * 20.0)
        .clamping(egui::SliderClamping::Never);
    let slider = slider.custom_formatter(|value, _| text::significant(value, 4)).update_while_editing(false);
    row(ui, label, tip, |ui| ui.add(slider)).changed()
}

/// A slider that shows `default` until it is moved.
pub fn slider_or(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<f64>,
    default: f64,
    range: RangeInclusive<f64>,
    tip: &str,
) {
    let mut shown = value.unwrap_or(default);
    if slider(ui, label, &mut shown, range, tip) {
        *value = Some(shown);
    }
}

/// Three numbers to drag or type. `step` is how far one point of dragging moves them.
pub fn vector(ui: &mut Ui, label: &str, value: &mut DVec3, step: f64, tip: &str) -> bool {
    let before = *value;
    let decimals = (-step.log10()).ceil().clamp(0.0, 9.0) as usize;
    row(ui, label, tip, |ui| {
        let fields = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
                let field = egui::DragValue::new(&mut value[axis]).speed(step).update_while_editing(false);
                let response =
                    ui.add(field.custom_formatter(|value, _| format!("{:.decimals$}", value + 0.0))).on_hover_text(tip);
                ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(format!("{label} {name}")));
            }
        };
        ui.horizontal_wrapped(fields).response
    });
    *value != before
}

/// The patterns of a `NAME` option, with commas between them.
pub fn names(ui: &mut Ui, label: &str, patterns: &mut Vec<String>, hint: &str, tip: &str) -> bool {
    // While it is being typed, the text is kept as it is, trailing comma and all.
    let id = ui.make_persistent_id(label);
    let typing = ui.memory(|memory| memory.has_focus(id));
    let mut typed =
        ui.data(|data| data.get_temp::<String>(id)).filter(|_| typing).unwrap_or_else(|| patterns.join(", "));
    let field = egui::TextEdit::singleline(&mut typed).id(id).hint_text(hint).desired_width(f32::INFINITY);
    let changed = row(ui, label, tip, |ui| ui.add(field)).changed();
    if changed {
        *patterns = typed.split(',').map(str::trim).filter(|pattern| !pattern.is_empty()).map(String::from).collect();
    }
    ui.data_mut(|data| data.insert_temp(id, typed));
    changed
}

pub fn search(ui: &mut Ui, label: &str, query: &mut String) {
    let field = egui::TextEdit::singleline(query).hint_text("search").desired_width(f32::INFINITY);
    row(ui, label, "Lists only the names that hold this text, or match it with * and ?", |ui| ui.add(field));
}

/// A list that draws only the rows in view.
pub fn list(ui: &mut Ui, id: &str, rows: usize, most_shown: usize, mut draw_row: impl FnMut(&mut Ui, usize)) {
    const SPACING: f32 = 2.0;
    let height = ui.spacing().interact_size.y;
    let shown = rows.min(most_shown) as f32 * (height + SPACING);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = SPACING;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        let area = egui::ScrollArea::vertical()
            .id_salt(id)
            .max_height(shown)
            .min_scrolled_height(shown)
            .auto_shrink([false, true]);
        area.show_rows(ui, height, rows, |ui, visible| {
            for index in visible {
                ui.horizontal(|ui| draw_row(ui, index));
            }
        });
    });
}

/// A heading inside a section, closed at first unless `open`.
pub fn fold(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.visuals_mut().collapsing_header_frame = false;
        egui::CollapsingHeader::new(title).default_open(open).show_unindented(ui, contents);
    });
}

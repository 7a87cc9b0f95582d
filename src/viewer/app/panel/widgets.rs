//! The controls that the sections are made of. Each has a label and a tooltip.
//!
//! They take their contents boxed or by reference, since egui's containers are compiled anew for each type of closure.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use egui::{Response, Ui};
use glam::DVec3;

use crate::text;
use crate::viewer::app::{keys, theme};
use crate::viewer::scene::Scene;
use crate::viewer::settings::{Layer, name_of};

const LABEL_WIDTH: f32 = 78.0;

/// A number's label, and the unit that is written after it.
#[derive(Clone, Copy)]
pub struct Quantity<'a> {
    label: &'a str,
    unit: &'a str,
}

impl<'a> From<&'a str> for Quantity<'a> {
    fn from(label: &'a str) -> Self {
        Self { label, unit: "" }
    }
}

impl<'a> From<(&'a str, &'a str)> for Quantity<'a> {
    fn from((label, unit): (&'a str, &'a str)) -> Self {
        Self { label, unit }
    }
}

/// A label in the left column, and a control beside it.
pub fn row(ui: &mut Ui, label: &str, tip: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    boxed_row(ui, label, tip, Box::new(control))
}

fn boxed_row(ui: &mut Ui, label: &str, tip: &str, control: Box<dyn FnOnce(&mut Ui) -> Response + '_>) -> Response {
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

/// What was found, which is the brightest text of a section.
pub fn result(ui: &mut Ui, text: impl ToString) {
    ui.add(egui::Label::new(egui::RichText::new(text.to_string()).color(theme::BRIGHT_TEXT)).wrap());
}

pub fn menu_item(ui: &mut Ui, label: &str, shortcut: &str) -> bool {
    let shortcut = keys::as_printed(shortcut);
    let response = ui.add(egui::Button::new(label).shortcut_text(shortcut));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(label));
    response.clicked()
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
    named_choice(ui, label, value, &[], tip)
}

/// The same under plainer names, in the order of the choices.
pub fn named_choice<T: ValueEnum + PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    names: &[&str],
    tip: &str,
) -> bool {
    let choices = T::value_variants();
    let described = choices.iter().enumerate().map(|(index, choice)| {
        [names.get(index).map_or_else(|| name_of(choice), ToString::to_string), help_of(choice)]
    });
    let before = choices.iter().position(|choice| choice == value);
    let clicked = side_by_side(ui, label, tip, described.collect(), before).filter(|&index| Some(index) != before);
    clicked.map(|index| *value = choices[index].clone()).is_some()
}

/// Each choice has a name and a tooltip. Returns the one that was clicked.
fn side_by_side(
    ui: &mut Ui,
    label: &str,
    tip: &str,
    choices: Vec<[String; 2]>,
    chosen: Option<usize>,
) -> Option<usize> {
    let mut clicked = None;
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (index, [name, help]) in choices.into_iter().enumerate() {
            if ui.selectable_label(chosen == Some(index), name).on_hover_text(help).clicked() {
                clicked = Some(index);
            }
        }
    };
    row(ui, label, tip, |ui| ui.horizontal_wrapped(buttons).response);
    clicked
}

/// A range that starts above zero and spans decades is logarithmic. A typed number may lie outside it.
pub fn slider<'a, T: egui::emath::Numeric>(
    ui: &mut Ui,
    quantity: impl Into<Quantity<'a>>,
    value: &mut T,
    range: RangeInclusive<T>,
    tip: &str,
) -> bool {
    let (low, high) = (range.start().to_f64(), range.end().to_f64());
    let Quantity { label, unit } = quantity.into();
    let slider = egui::Slider::new(value, range)
        .suffix(if matches!(unit, "" | "°" | "×") { unit.to_owned() } else { format!(" {unit}") })
        .logarithmic(low > 0.0 && high > low * 20.0)
        .clamping(egui::SliderClamping::Never);
    let slider = slider.custom_formatter(|value, _| text::significant(value, 4)).update_while_editing(false);
    row(ui, label, tip, |ui| ui.add(slider)).changed()
}

/// A slider that shows `default` until it is moved.
pub fn slider_or<'a>(
    ui: &mut Ui,
    quantity: impl Into<Quantity<'a>>,
    value: &mut Option<f64>,
    default: f64,
    range: RangeInclusive<f64>,
    tip: &str,
) {
    let mut shown = value.unwrap_or(default);
    if slider(ui, quantity, &mut shown, range, tip) {
        *value = Some(shown);
    }
}

/// Three numbers to drag or type. `step` is how far one point of dragging moves them.
pub fn vector<'a>(ui: &mut Ui, quantity: impl Into<Quantity<'a>>, value: &mut DVec3, step: f64, tip: &str) -> bool {
    let (before, Quantity { label, unit }) = (*value, quantity.into());
    let decimals = (-step.log10()).ceil().clamp(0.0, 9.0) as usize;
    row(ui, &if unit.is_empty() { label.to_owned() } else { format!("{label}, {unit}") }, tip, |ui| {
        let fields = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
                let field = egui::DragValue::new(&mut value[axis]).speed(step).update_while_editing(false);
                let field = field.prefix(format!("{} ", name.to_uppercase()));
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

pub fn search(ui: &mut Ui, label: &str, query: &mut String, hint: &str) {
    let field = egui::TextEdit::singleline(query).hint_text(hint).desired_width(f32::INFINITY);
    row(ui, label, "Lists only the names that hold this text, or match it with * and ?", |ui| ui.add(field));
}

/// Says that a search found nothing.
pub fn no_match(ui: &mut Ui, what: &str, query: &str) {
    let words = format!("No {what} matches \"{}\".", text::printable(query));
    ui.add(egui::Label::new(egui::RichText::new(words).color(theme::WARNING)).wrap());
}

/// A list that turns pages, since the panel that it lies in scrolls.
pub fn list(ui: &mut Ui, id: &str, rows: usize, page_rows: usize, draw_row: &mut dyn FnMut(&mut Ui, usize)) {
    let id = ui.make_persistent_id((id, rows));
    let page = paged(ui, ui.data(|data| data.get_temp(id)).unwrap_or(0), [rows, page_rows], draw_row);
    ui.data_mut(|data| data.insert_temp(id, page));
}

/// Draws one page of rows, and buttons to turn it. Returns the page to show next.
pub fn paged(
    ui: &mut Ui,
    page: usize,
    [rows, page_rows]: [usize; 2],
    draw_row: &mut dyn FnMut(&mut Ui, usize),
) -> usize {
    let last = rows.saturating_sub(1) / page_rows;
    let mut page = page.min(last);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        for row in page * page_rows..rows.min((page + 1) * page_rows) {
            ui.horizontal(|ui| draw_row(ui, row));
        }
    });
    if last > 0 {
        ui.horizontal(|ui| {
            let words = format!("Page {} of {}", page + 1, text::thousands(last + 1));
            page -= usize::from(ui.add_enabled(page > 0, egui::Button::new("Earlier").small()).clicked());
            page += usize::from(ui.add_enabled(page < last, egui::Button::new("Later").small()).clicked());
            ui.weak(words);
        });
    }
    page
}

/// A heading inside a section, closed at first unless `open`.
pub fn fold(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    boxed_fold(ui, title, open, Box::new(contents));
}

fn boxed_fold(ui: &mut Ui, title: &str, open: bool, contents: Box<dyn FnOnce(&mut Ui) + '_>) {
    ui.scope(|ui| {
        ui.visuals_mut().collapsing_header_frame = false;
        egui::CollapsingHeader::new(title).default_open(open).show_unindented(ui, contents);
    });
}

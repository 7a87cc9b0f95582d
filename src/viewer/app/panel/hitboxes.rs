//! The hitboxes: their score, their list, how they are fitted, and the inspector for one.

use egui::{RichText, Ui};
use glam::{DMat3, DQuat, DVec3, EulerRot};

use super::widgets::{self, button, choice, layers, names, note, switch, vector};
use crate::arrays::Mapped;
use crate::character::{ClipCoverage, Score, TakenShots};
use crate::geometry::OrientedBox;
use crate::text;
use crate::viewer::app::viewport::BoxTool;
use crate::viewer::app::{App, dialogs, theme};
use crate::viewer::overlay::{Selection, palette};
use crate::viewer::scene::Clock;
use crate::viewer::settings::Layer;

/// The headings of [`Score::percentages`], with their tips.
const COLUMNS: [(&str, &str); 3] = [
    ("missed", "The shots at the body, from all round, that hit no box"),
    ("phantom", "The shots that hit a box and not the body, as a share of those at the body"),
    ("surface", "The skin that is in some box, at the worst frame"),
];
const NAME_WIDTH: f32 = 96.0;
const FIGURE_WIDTH: f32 = 55.0;
/// More missed shots than this are shown as a warning. It is what the surface fit keeps to.
const MANY_MISSED: f64 = 0.005;
const MOST_TAKERS: usize = 3;

pub fn score(app: &mut App, ui: &mut Ui) {
    let actor = app.scene.actor();
    // A moving pose would never be done.
    let of_pose = app.playback.is_idle().then(|| actor.score().ok()).flatten();
    let (clips, is_current) = (actor.coverage().unwrap_or_default(), actor.is_scored());
    if clips.is_empty() && of_pose.is_none() {
        return note(ui, "Shooting at the boxes…");
    }
    ui.horizontal(|ui| {
        cell(ui, NAME_WIDTH, |ui| ui.weak(if is_current { "worst first" } else { "updating…" }));
        for (heading, tip) in COLUMNS {
            cell(ui, FIGURE_WIDTH, |ui| ui.weak(heading).on_hover_text(tip));
        }
    });
    let order = ClipCoverage::worst_first(&clips);
    widgets::list(ui, "coverage", order.len(), 4, &mut |ui, row| {
        let (index, clip) = (order[row], &clips[order[row]]);
        let barest =
            clip.score.bare_joint.as_deref().map(|joint| format!(". Most of it is {}'s", text::printable(joint)));
        let name = text::printable(&clip.clip);
        let tip = format!(
            "{name}: go to the frame with the most bare skin, at {:.2} s{}",
            clip.surface_time,
            barest.unwrap_or_default()
        );
        let label = cell(ui, NAME_WIDTH, |ui| ui.selectable_label(false, &name).on_hover_text(tip));
        ui.ctx().accesskit_node_builder(label.id, |node| node.set_label(format!("Worst frame of {name}")));
        if label.clicked() {
            super::character::choose_clip(app, Some(index), clip.surface_time);
            app.playback.pause(Clock::Clip);
            app.scene.settings.layers.insert(Layer::Bare, true);
        }
        figures(ui, &clip.score, is_current);
    });
    ui.horizontal(|ui| {
        cell(ui, NAME_WIDTH, |ui| ui.weak("this pose"));
        match &of_pose {
            Some(score) => figures(ui, score, app.scene.actor().is_pose_scored()),
            None => _ = ui.weak("pause to score it"),
        }
    });
    let scores = clips.iter().map(|clip| &clip.score).chain(of_pose.as_deref().filter(|_| clips.is_empty()));
    for (_, taken) in TakenShots::worst_of(scores).into_iter().take(MOST_TAKERS) {
        note(ui, format!("{taken}."));
    }
    layers(ui, &mut app.scene, &[(Layer::Bare, "Bare skin"), (Layer::Air, "Air"), (Layer::Uncovered, "Bare vertices")]);
}

fn cell(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> egui::Response) -> egui::Response {
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let contents = |ui: &mut Ui| {
        ui.set_min_width(width);
        contents(ui)
    };
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), contents).inner
}

fn figures(ui: &mut Ui, score: &Score, is_current: bool) {
    for (column, figure) in score.percentages().into_iter().enumerate() {
        let color = match (is_current, column == 0 && score.missed > MANY_MISSED) {
            (false, _) => theme::FAINT_TEXT,
            (true, true) => theme::WARNING,
            (true, false) => egui::Color32::WHITE,
        };
        cell(ui, FIGURE_WIDTH, |ui| ui.label(RichText::new(figure).color(color)).on_hover_text(COLUMNS[column].1));
    }
}

pub fn list(app: &mut App, ui: &mut Ui) {
    let (Ok(hitboxes), Some(character)) = (app.scene.actor().hitboxes(), app.scene.character().cloned()) else {
        return;
    };
    let (joints, limbs, settings) = (character.joints(), hitboxes.limbs(), app.scene.settings.character.clone());
    let is_removed = |joint: usize| settings.removed.contains(&joints[joint].name);
    let listed: Vec<usize> =
        (0..joints.len()).filter(|&joint| is_removed(joint) || hitboxes.box_of(joint).is_some()).collect();
    widgets::list(ui, "hitboxes", listed.len(), 8, &mut |ui, row| {
        let (joint, name) = (listed[row], app.scene.actor().joint_name(listed[row]));
        let (dot, _) = ui.allocate_exact_size(egui::vec2(8.0, 8.0), egui::Sense::hover());
        if is_removed(joint) {
            if ui.small_button("Restore").on_hover_text("Bring this box back").clicked() {
                app.scene.settings.character.removed.retain(|removed| *removed != joints[joint].name);
            }
            ui.label(RichText::new(name).weak().strikethrough());
            return;
        }
        ui.painter().circle_filled(dot.center(), 4.0, palette::of_limb(limbs[joint]));
        let label = ui.selectable_label(app.chosen_hitbox() == Some(joint), name);
        if label.hovered() {
            app.hovered_hitbox = Some(joint);
        }
        if label.on_hover_text("Click to move, size, turn or delete it").clicked() {
            app.select(Some(Selection::Hitbox(joint)));
        }
        if settings.adjusted.iter().any(|known| known.joint == joints[joint].name) {
            ui.weak("edited");
        }
    });
}

pub fn fit(app: &mut App, ui: &mut Ui) {
    let settings = &mut app.scene.settings.character;
    match &settings.hitboxes {
        Some(file) => note(ui, format!("Loaded from {}", file.display())),
        None => _ = choice(ui, "Fit to", &mut settings.fit, "What the boxes must hold (--fit)"),
    }
    let tip = "Parts that the boxes neither fit nor are scored on, with commas between names (--fit-without)";
    names(ui, "Without", &mut settings.fit_without, "parts such as spare weapons", tip);
    let tip = "The same for the parts that are hidden under Scene > Parts";
    switch(ui, &mut settings.fit_without_hidden, "Leave out hidden parts", tip);
}

pub fn files(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        if button(ui, "Export…", "Write the boxes in joint space, for an engine") {
            app.export_hitboxes();
        }
        let settings = &mut app.scene.settings.character;
        let loaded = button(ui, "Load…", "Score the boxes of a hitbox file (--hitboxes)")
            .then(|| dialogs::open_one(&mut app.notices, "Hitboxes", &["json"]))
            .flatten();
        let is_fitted = settings.hitboxes.is_none() && settings.adjusted.is_empty() && settings.removed.is_empty();
        if !is_fitted && button(ui, "Refit", "Drop the loaded boxes and the edits. Undo brings them back")
            || loaded.is_some()
        {
            (settings.hitboxes, settings.adjusted, settings.removed) = (loaded, Vec::new(), Vec::new());
        }
        if app.has_unsaved_edits() {
            ui.colored_label(theme::WARNING, "unsaved edits").on_hover_text("Export the boxes, or save the scene");
        }
    });
}

/// The inspector's contents.
pub fn edit(app: &mut App, ui: &mut Ui, joint: usize) {
    ui.strong(format!("Hitbox of {}", app.scene.actor().joint_name(joint)));
    let Some(joint_box) = app.scene.actor().hitboxes().ok().and_then(|hitboxes| hitboxes.box_of(joint)) else { return };
    widgets::row(ui, "Handles", "What dragging the box's handles does", |ui| {
        let tools = [(BoxTool::Move, "Move it"), (BoxTool::Size, "Size it"), (BoxTool::Turn, "Turn it")];
        ui.horizontal(|ui| tools.mapped(|(tool, label)| ui.selectable_value(&mut app.box_tool, tool, label))).response
    });
    let mut shape = joint_box.shape();
    let mut size = DVec3::from_array(shape.half_axes.mapped(|axis| axis.length() * 2.0));
    let step = size.max_element() * 0.005;
    let mut turn = DVec3::ZERO;
    let changes = [
        vector(ui, "Centre", &mut shape.center, step, "In the joint's space"),
        vector(ui, "Size", &mut size, step, "The length of the box along each of its own axes"),
        vector(ui, ("Turn by", "°"), &mut turn, 0.5, "Degrees about each of the box's own axes"),
    ];
    if changes.contains(&true) {
        let [x, y, z] = shape.half_axes.mapped(DVec3::normalize);
        let turn = turn.map(f64::to_radians);
        let axes =
            DMat3::from_cols(x, y, z) * DMat3::from_quat(DQuat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z));
        let half_axes = [0, 1, 2].mapped(|axis| axes.col(axis) * size[axis].max(step) / 2.0);
        app.scene.set_hitbox(joint, OrientedBox { half_axes, ..shape });
    }
    let airs = app.scene.shows(Layer::Air).then(|| app.scene.actor().air().ok()).flatten().unwrap_or_default();
    if let Some(air) = airs.iter().find(|air| air.joint == joint) {
        note(ui, format!("{:.0}% of it is air.", air.share * 100.0));
    }
    ui.horizontal(|ui| {
        if button(ui, "Delete", "Leave this joint without a box (Delete)") {
            app.delete_chosen_hitbox();
        }
        let adjusted = &mut app.scene.settings.character.adjusted;
        let is_adjusted = adjusted.iter().any(|known| known.joint == joint_box.joint);
        if is_adjusted && button(ui, "Revert", "Back to the fitted or loaded box") {
            adjusted.retain(|known| known.joint != joint_box.joint);
        }
    });
}

impl App {
    pub(in crate::viewer::app) fn delete_chosen_hitbox(&mut self) {
        let Some((joint, hitboxes)) = self.chosen_hitbox().zip(self.scene.actor().hitboxes().ok()) else { return };
        match hitboxes.box_of(joint) {
            Some(_) if hitboxes.boxes().len() == 1 => self.notices.news("The last box cannot be deleted."),
            Some(deleted) => {
                self.scene.settings.character.removed.push(deleted.joint);
                self.select(None);
            }
            None => {}
        }
    }
}

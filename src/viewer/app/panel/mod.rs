//! The left panel with a file for each section, the menu, the strip of tools and the status bar.

mod bodies;
mod boxes;
mod character;
mod findings;
mod grid;
mod hitboxes;
mod inspector;
mod menu;
mod normals;
mod probe;
mod reach;
mod recording;
mod scene;
mod status;
mod steering;
mod strip;
mod throw;
mod view;
mod widgets;
mod work_list;

use egui::Ui;
use glam::{DVec2, DVec3};

use super::{App, theme};
use crate::Progress;
use crate::sorting::Order;
use crate::viewer::scene::{Files, Memo, Same, Scene};
use crate::viewer::settings::Layer;
pub use inspector::WIDTH as INSPECTOR_WIDTH;
pub use widgets::menu_item;

/// In points.
const WIDTH: f32 = 300.0;
const STATUS_HEIGHT: f32 = 26.0;
/// What the panel, the strip and the status bar take of the window.
pub const CHROME: DVec2 = DVec2::new(WIDTH as f64, (STATUS_HEIGHT + strip::HEIGHT) as f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Recording,
    Scene,
    Bodies,
    Boxes,
    Grid,
    Normals,
    Probe,
    Throw,
    Shooting,
    Character,
    Steering,
    Playing,
    Measuring,
    Findings,
    View,
}

struct Row {
    section: Section,
    title: &'static str,
    /// The active tool's section is listed whatever this says, and comes first.
    applies: fn(&Scene) -> bool,
    starts_open: fn(&Scene) -> bool,
    show: fn(&mut App, &mut Ui),
}

const fn row(
    section: Section,
    title: &'static str,
    applies: fn(&Scene) -> bool,
    starts_open: fn(&Scene) -> bool,
    show: fn(&mut App, &mut Ui),
) -> Row {
    Row { section, title, applies, starts_open, show }
}

#[rustfmt::skip]
const SECTIONS: &[Row] = &[
    row(Section::Recording, "Recording", |scene| scene.replay().is_some(), |_| true, recording::show),
    row(Section::Scene, "Scene", |_| true, |scene| scene.replay().is_none(), scene::show),
    row(Section::Bodies, "Bodies", Scene::has_level, |scene| scene.replay().is_none() && bodies::matters(scene), bodies::show),
    row(Section::Boxes, "Boxes", |_| true, |scene| scene.shows(Layer::Boxes), boxes::show),
    row(Section::Grid, "Grid", |_| true, |scene| scene.shows(Layer::Cell), grid::show),
    row(Section::Normals, "Normals", |_| true, |_| false, normals::show),
    row(Section::Probe, "Probe", |_| true, probe::matters, probe::show),
    row(Section::Throw, "Throw", |scene| scene.settings.throw.velocity.is_some(), |_| true, throw::show),
    row(Section::Shooting, "Shooting", |scene| !scene.shooting.log.is_empty(), |_| true, character::shooting),
    row(Section::Character, "Character", |scene| scene.character().is_some(), character::matters, character::show),
    row(Section::Steering, "Steering", steering::matters, |_| true, steering::show),
    row(Section::Playing, "Playing the level", Scene::has_level, reach::matters, reach::show),
    row(Section::Measuring, "Measuring", |scene| !scene.settings.view.ruler.is_empty(), |_| true, view::measuring),
    row(Section::Findings, "Findings", |_| true, |scene| scene.shows(Layer::Findings) || scene.replay().is_some(), findings::show),
    row(Section::View, "View", |_| true, |_| false, view::show),
];

/// What the panel remembers that is no setting.
#[derive(Default)]
pub struct State {
    /// How many scenes have been opened. Each starts with the sections that suit it.
    generation: usize,
    pub shows_progress: bool,
    /// The section to open and scroll to.
    pub reveal: Option<Section>,
    /// What a drag does where the cursor was in the last frame, if that was on a handle.
    pub handle_hint: Option<&'static str>,
    /// The point that the throw was last aimed at, and the velocity that this gave.
    aim: Option<[DVec3; 2]>,
    offer: strip::Offer,
    part_search: String,
    listed_parts: Memo<(Same<Files>, String), Vec<scene::Listed>>,
    clip_search: String,
    recorded_search: String,
    bodies: bodies::State,
    findings: findings::Filter,
}

impl State {
    /// For a scene that has just been opened.
    pub fn start_afresh(&mut self) {
        (self.generation, self.offer) = (self.generation + 1, Default::default());
    }
}

impl App {
    pub(super) fn show_panel(&mut self, ui: &mut Ui) {
        egui::Panel::bottom("status").exact_size(STATUS_HEIGHT).resizable(false).show(ui, |ui| status::show(self, ui));
        egui::Panel::left("panel").default_size(WIDTH).size_range(WIDTH..=520.0).show(ui, |ui| {
            ui.add_space(4.0);
            menu::show(self, ui);
            egui::ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| self.show_sections(ui));
        });
        strip::show(self, ui);
    }

    fn show_sections(&mut self, ui: &mut Ui) {
        let (of_tool, reveal) = (self.tool.section(), self.panel.reveal.take());
        let mut rows: Vec<&Row> =
            SECTIONS.iter().filter(|row| Some(row.section) == of_tool || (row.applies)(&self.scene)).collect();
        rows.order_by_key(|row| Some(row.section) != of_tool);
        for row in rows {
            let is_revealed = reveal == Some(row.section);
            let count = (row.section == Section::Findings).then(|| self.scene.checks().last_findings()).flatten();
            let title = count.map_or(row.title.to_owned(), |findings| format!("{}: {}", row.title, findings.counts()));
            let shown = egui::CollapsingHeader::new(egui::RichText::new(title).strong())
                .id_salt((row.title, self.panel.generation))
                .default_open((row.starts_open)(&self.scene) || is_revealed)
                .open(is_revealed.then_some(true))
                // Two sections may have folds of one name.
                .show_unindented(ui, |ui| ui.push_id(row.title, |ui| (row.show)(self, ui)));
            if is_revealed {
                let whole =
                    shown.body_response.iter().fold(shown.header_response.rect, |all, body| all.union(body.rect));
                let height = whole.height().min(ui.clip_rect().height() - 8.0);
                ui.scroll_to_rect(whole.with_max_y(whole.top() + height), None);
                // It has its full height only once it has finished opening.
                self.panel.reveal = self.panel.reveal.or(reveal.filter(|_| shown.openness < 1.0));
            }
        }
    }
}

fn progress_bar(ui: &mut Ui, progress: &Progress, width: f32) {
    ui.add(egui::ProgressBar::new(progress.fraction()).desired_width(width).desired_height(8.0).fill(theme::ACCENT));
}

/// What the window shows until its first scene has been read.
pub fn loading_screen(ui: &mut Ui, progress: &Progress) {
    egui::CentralPanel::default_margins().show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(ui.available_height() * 0.45);
            ui.label(format!("{}…", progress.stage()));
            progress_bar(ui, progress, 320.0);
        });
    });
    ui.ctx().request_repaint_after(std::time::Duration::from_millis(50));
}

//! The left panel with a file for each section, the menu and the status bar.

mod bodies;
mod boxes;
mod character;
mod findings;
mod grid;
mod hitboxes;
mod inspector;
mod normals;
mod probe;
mod reach;
mod scene;
mod status;
mod steering;
mod view;
mod widgets;
mod work_list;

use egui::Ui;
use glam::DVec2;

use super::{App, Tool, theme};
use crate::Progress;
use crate::viewer::scene::{Clock, Files, Memo, Same, Scene};
use crate::viewer::settings::Layer;
use widgets::button;

/// What the panel and the status bar take of the window, in points.
pub const CHROME: DVec2 = DVec2::new(300.0, 26.0);

struct Section {
    title: &'static str,
    applies: fn(&Scene) -> bool,
    starts_open: fn(&Scene) -> bool,
    show: fn(&mut App, &mut Ui),
}

#[rustfmt::skip]
const SECTIONS: [Section; 11] = [
    Section { title: "Scene", applies: |_| true, starts_open: |_| true, show: scene::show },
    Section { title: "Bodies", applies: Scene::has_level, starts_open: bodies::matters, show: bodies::show },
    Section { title: "Boxes", applies: |_| true, starts_open: |scene| scene.shows(Layer::Boxes), show: boxes::show },
    Section { title: "Grid", applies: |_| true, starts_open: |scene| scene.shows(Layer::Cell), show: grid::show },
    Section { title: "Normals", applies: |_| true, starts_open: |_| false, show: normals::show },
    Section { title: "Probe", applies: |_| true, starts_open: probe::matters, show: probe::show },
    Section { title: "Character", applies: |scene| scene.character().is_some(), starts_open: character::matters, show: character::show },
    Section { title: "Steering", applies: Scene::has_level, starts_open: |scene| scene.shows(Layer::Path), show: steering::show },
    Section { title: "Play", applies: Scene::has_level, starts_open: |scene| scene.settings.check.spawn.is_some(), show: reach::show },
    Section { title: "Findings", applies: |_| true, starts_open: |scene| scene.shows(Layer::Findings), show: findings::show },
    Section { title: "View", applies: |_| true, starts_open: |_| false, show: view::show },
];

/// What the panel remembers that is no setting.
#[derive(Default)]
pub struct State {
    /// How many scenes have been opened. Each starts with the sections that suit it.
    pub generation: usize,
    pub shows_progress: bool,
    part_search: String,
    listed_parts: Memo<(Same<Files>, String), Vec<usize>>,
    clip_search: String,
    bodies: bodies::State,
    findings: findings::Filter,
}

impl App {
    pub(super) fn show_panel(&mut self, ui: &mut Ui) {
        let bar = egui::Panel::bottom("status").exact_size(CHROME.y as f32).resizable(false);
        bar.show(ui, |ui| status::show(self, ui));
        let panel = egui::Panel::left("panel").default_size(CHROME.x as f32).size_range(CHROME.x as f32..=520.0);
        panel.show(ui, |ui| {
            ui.add_space(4.0);
            self.menu(ui);
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                for section in &SECTIONS {
                    if (section.applies)(&self.scene) {
                        let header = egui::CollapsingHeader::new(egui::RichText::new(section.title).strong());
                        let header = header
                            .id_salt((section.title, self.panel.generation))
                            .default_open((section.starts_open)(&self.scene));
                        header.show_unindented(ui, |ui| (section.show)(self, ui));
                    }
                }
            });
        });
    }

    fn menu(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.menu_button("File", |ui| self.file_menu(ui)).response.on_hover_text("Open, save and copy");
            if ui
                .add_enabled_ui(self.history.can_undo(), |ui| button(ui, "Undo", "Take back the last edit (Ctrl + Z)"))
                .inner
            {
                self.history.undo(&mut self.scene.settings);
            }
            if ui
                .add_enabled_ui(self.history.can_redo(), |ui| button(ui, "Redo", "Make it again (Ctrl + Shift + Z)"))
                .inner
            {
                self.history.redo(&mut self.scene.settings);
            }
            if button(ui, "Screenshot", "A picture that reopens as this scene (F12; with the panel, Shift + F12)") {
                self.wanted_screenshot = Some(false);
            }
            self.help_open ^= button(ui, "Help", "The list of keys (H)");
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        if button(ui, "Open…", "A mesh, a scene file or a screenshot. Or drop one on the window (Ctrl + O)") {
            self.ask_what_to_open();
        }
        if button(ui, "Add to scene…", "Another mesh, or a character. Or drop one with Shift held") {
            self.ask_what_to_add();
        }
        ui.add_enabled_ui(!self.recent.paths.is_empty(), |ui| {
            ui.menu_button("Recent", |ui| {
                for path in self.recent.paths.clone() {
                    if button(ui, &path.file_name().unwrap_or_default().to_string_lossy(), &path.to_string_lossy()) {
                        self.open_paths(vec![path]);
                    }
                }
            })
        });
        if button(ui, "Demo", "The built-in village") {
            self.open_paths(Vec::new());
        }
        ui.separator();
        if button(ui, "Save scene", "As TOML, in the current folder or over the open scene file (Ctrl + S)") {
            self.save_scene();
        }
        if button(ui, "Save scene as…", "As TOML, under a name of your choice") {
            self.ask_where_to_save();
        }
        if button(ui, "Export level…", "Its bodies as one glTF file, which opens with no engine") {
            let (name, level) = (format!("{}-bodies.glb", self.scene.stem()), self.scene.collision().exported());
            self.export(&name, crate::viewer::saved::Kind::Mesh, |path| Ok(crate::files::write_whole(path, &level?)?));
        }
        if button(ui, "Copy as command", "The command line that opens this view") {
            self.record_view(false);
            self.copy_command(ui.ctx(), self.scene.settings.to_arguments());
        }
    }
}

fn tool_button(app: &mut App, ui: &mut Ui, tool: Tool, label: &str, tip: &str) {
    if ui.add(egui::Button::new(label).selected(app.tool == tool)).on_hover_text(tip).clicked() {
        app.toggle_tool(tool);
    }
}

/// Play, pause, step, reset and a timeline for one clock, when it has something to run.
fn transport(app: &mut App, ui: &mut Ui, clock: Clock) {
    let Ok(mut line) = app.scene.timeline(clock) else { return };
    let (playback, scene) = (&mut app.playback, &mut app.scene);
    ui.horizontal(|ui| {
        let playing = playback.is_playing(clock);
        let play = egui::Button::new(if playing { "Pause" } else { "Play" }).min_size(egui::vec2(48.0, 0.0));
        if ui.add(play).on_hover_text("Play or pause (Space)").clicked() {
            if playing { playback.pause(clock) } else { playback.play(scene, clock) }
        }
        for (label, ticks, tip) in [("Back", -1.0, "One tick back (,)"), ("Step", 1.0, "One tick on (.)")] {
            if button(ui, label, tip) {
                playback.pause(clock);
                playback.step(scene, ticks);
            }
        }
        if button(ui, "Reset", "Back to the start") {
            playback.pause(clock);
            scene.set_time(clock, 0.0);
        }
        let speed = egui::DragValue::new(&mut playback.speed).range(0.01..=10.0).speed(0.01).suffix("×");
        ui.add(speed).on_hover_text("The speed of playback");
    });
    if widgets::slider(ui, "Time", &mut line.time, 0.0..=line.duration, "Drag to scrub, in seconds") {
        playback.pause(clock);
        scene.set_time(clock, line.time.clamp(0.0, line.duration));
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

//! The viewer: one [`App`] that makes frames, for the window and for pictures alike.

pub mod benchmark;
mod dialogs;
mod documents;
mod exports;
mod history;
mod keys;
mod notices;
mod panel;
pub mod picture;
mod play;
mod playback;
mod recent;
pub mod report;
#[cfg(test)]
mod tests;
mod theme;
mod unsaved;
mod viewport;
mod watcher;
pub mod window;

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, UVec2};

use crate::check::Report;
use crate::viewer::camera::View;
use crate::viewer::overlay::{self, Selection};
use crate::viewer::render::Shot;
use crate::viewer::scene::{Clock, Scene, Status};
use crate::viewer::settings::Settings;

/// The longest step of the clocks, so that a slow frame slows the motion and skips none of it.
const LONGEST_FRAME: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Window,
    /// No input, handles or messages, and the panel only if the settings ask for it.
    Picture,
}

/// What a click in the viewport does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tool {
    #[default]
    Inspect,
    Shoot,
    Ruler,
    Zone,
    Play,
}

/// The scene, and the state of the window that is no part of it.
pub struct App {
    pub scene: Scene,
    drawings: overlay::Drawings,
    /// The work and problems that the last frame ran into.
    pub status: Status,
    tool: Tool,
    selected: Option<Selection>,
    /// The joint whose box the cursor is on in this frame, in the view or in the list.
    hovered_hitbox: Option<usize>,
    box_tool: viewport::BoxTool,
    drag: Option<viewport::Drag>,
    flight: Option<viewport::Flight>,
    /// In points, and the pixels in a point.
    viewport: (DVec2, f64),
    window_size: DVec2,
    panel: panel::State,
    help_open: bool,
    playback: playback::Playback,
    history: history::History,
    notices: notices::Notices,
    loading: Option<documents::Loading>,
    /// The meshes that the scene was read from, which the settings may since have left behind.
    meshes_read: documents::Meshes,
    /// The edits to hitboxes as they were last opened, saved or exported.
    saved_edits: unsaved::Edits,
    /// What waits for the user to say what becomes of the edits.
    leaving: Option<unsaved::Leaving>,
    is_closed: bool,
    watches: bool,
    watcher: Option<watcher::Watcher>,
    findings_before_reload: Option<Arc<Report>>,
    recent: recent::Recent,
    /// Whether with the panel.
    wanted_screenshot: Option<bool>,
    frame_time: Option<Duration>,
}

impl App {
    pub fn new(scene: Scene) -> Self {
        let size = scene.settings.view.resolution.as_dvec2();
        Self {
            meshes_read: documents::Meshes::of(&scene.settings),
            saved_edits: unsaved::Edits::of(&scene.settings),
            leaving: None,
            is_closed: false,
            scene,
            drawings: Default::default(),
            status: Status::default(),
            tool: Tool::default(),
            selected: None,
            hovered_hitbox: None,
            box_tool: Default::default(),
            drag: None,
            flight: None,
            viewport: (size, 1.0),
            window_size: size,
            panel: Default::default(),
            help_open: false,
            playback: Default::default(),
            history: Default::default(),
            notices: Default::default(),
            loading: None,
            watches: false,
            watcher: None,
            findings_before_reload: None,
            recent: Default::default(),
            wanted_screenshot: None,
            frame_time: None,
        }
    }

    fn in_window(scene: Scene, window::Start { watches, plays }: window::Start) -> Self {
        let mut app = Self { watches, recent: recent::Recent::of_this_user(), ..Self::new(scene) };
        app.greet_scene();
        if let Some(clock) = plays {
            app.playback.restart(&mut app.scene, clock);
        }
        app
    }

    /// Runs the interface, and returns what to draw under it, unless no room is left for that.
    fn frame(&mut self, ui: &mut egui::Ui, output: Output) -> Option<Shot> {
        let context = ui.ctx().clone();
        if output == Output::Window {
            self.follow_files(&context);
            let seconds = f64::from(context.input(|input| input.stable_dt).min(LONGEST_FRAME));
            self.playback.advance(&mut self.scene, seconds);
            self.fly_on(seconds);
            self.play_on(&context, seconds);
        }
        let before = self.scene.settings.clone();
        if output == Output::Window || before.view.panel {
            self.show_panel(ui);
        }

        let (rect, scale) = (ui.available_rect_before_wrap(), f64::from(context.pixels_per_point()));
        let pixels = |point: egui::Pos2| (viewport::to_glam(point.to_vec2()) * scale).round().as_uvec2();
        let (window, low, high) = (pixels(context.content_rect().max), pixels(rect.min), pixels(rect.max));
        if high.cmple(low).any() {
            return None;
        }
        self.viewport = ((high - low).as_dvec2() / scale, scale);
        self.window_size = window.as_dvec2() / scale;

        if output == Output::Window {
            if self.leaving.is_none() {
                self.handle_keys(&context, &self.view());
            }
            self.handle_pointer(ui, rect);
            self.accept_edits(before, &context);
        }
        self.scene.settle(self.viewport.0);
        if output == Output::Window {
            self.record_undo_step(&context);
        }

        let view = self.view();
        let is_animated =
            output == Output::Window && [Clock::Clip, Clock::Walk].iter().any(|&clock| self.playback.is_playing(clock));
        let picture = overlay::compose(
            &self.scene,
            &self.drawings,
            &view,
            self.selected,
            self.hovered_hitbox.take(),
            is_animated,
        );
        viewport::hud::show(ui, rect, &view, &self.scene, &picture);
        if output == Output::Window || self.scene.settings.view.panel {
            self.show_inspector(&context, rect);
        }
        self.status = self.scene.workshop.take_status();
        if output == Output::Window {
            self.show_window_furniture(ui, rect, &view);
        }
        Some(Shot {
            list: picture.list,
            view,
            corner: UVec2::new(low.x, window.y.saturating_sub(high.y)),
            size: high - low,
        })
    }

    fn view(&self) -> View {
        self.scene.view(self.viewport.0)
    }

    /// Takes back an edit that left a number out of range.
    fn accept_edits(&mut self, before: Settings, context: &egui::Context) {
        if self.scene.settings != before {
            context.request_repaint();
            if let Err(error) = self.scene.settings.validate() {
                self.notices.news(format!("Not changed: {error}"));
                self.scene.settings = before;
            }
        }
    }

    /// After settling, because what that fills in is no edit.
    fn record_undo_step(&mut self, context: &egui::Context) {
        let mid_gesture = context.input(|input| input.pointer.any_down()) || context.egui_wants_keyboard_input();
        if !mid_gesture && self.scene.is_settled() {
            self.history.record(&self.scene.settings);
        }
    }

    fn show_window_furniture(&mut self, ui: &egui::Ui, rect: egui::Rect, view: &View) {
        let context = ui.ctx();
        // In the background, so that the list is there when it is wanted and a reload can say what changed.
        if self.scene.has_level() && self.scene.is_settled() && self.status.running.is_empty() {
            self.scene.checks().findings().ok();
            self.status.absorb(self.scene.workshop.take_status());
        }
        self.paint_handles(ui, rect, view);
        self.paint_box_handles(ui, rect, view);
        viewport::hud::tool_hint(ui, rect, self.tool);
        viewport::hud::help(context, rect, &mut self.help_open);
        self.ask_about_edits(context);
        self.notices.show(context, rect, &self.status.problems);

        self.status.running.extend(self.loading.iter().map(|loading| loading.job.progress.clone()));
        if !self.playback.is_idle() || self.flight.is_some() || self.scene.has_bullets_in_flight() {
            context.request_repaint();
        } else if !self.status.running.is_empty() || self.panel.shows_progress {
            context.request_repaint_after(Duration::from_millis(80));
        }
    }

    /// Puts the window's size into the settings, so that what is saved repeats what is on screen.
    fn record_view(&mut self, with_panel: bool) {
        let ((viewport, scale), view) = (self.viewport, &mut self.scene.settings.view);
        view.resolution = (if with_panel { self.window_size } else { viewport } * scale).round().as_uvec2();
        (view.scale, view.panel) = (scale, with_panel);
    }

    fn toggle_tool(&mut self, tool: Tool) {
        self.tool = if self.tool == tool { Tool::Inspect } else { tool };
    }

    /// The inspected triangle is a setting, so that a screenshot keeps it; it gives way to any other selection.
    fn select(&mut self, selection: Option<Selection>) {
        self.selected = selection;
        self.scene.settings.view.triangle = None;
    }
}

fn title(settings: &Settings, has_unsaved_edits: bool) -> String {
    format!("{}{} - colliscope", if has_unsaved_edits { "* " } else { "" }, settings.file_names())
}

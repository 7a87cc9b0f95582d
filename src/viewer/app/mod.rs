//! The viewer: one [`App`] that makes frames, for the window and for pictures alike.

pub mod benchmark;
mod dialogs;
mod documents;
mod exports;
mod fonts;
mod help;
mod history;
mod keys;
mod live;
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
mod timeline;
mod tools;
mod unsaved;
mod viewport;
mod watcher;
pub mod window;

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, UVec2};

use crate::check::Report;
use crate::geometry::OrientedBox;
use crate::viewer::camera::View;
use crate::viewer::overlay::{self, Selection};
use crate::viewer::render::Shot;
use crate::viewer::scene::{Clock, Memo, Scene, Status};
use crate::viewer::settings::{Settings, Topic};
use tools::Tool;

/// The longest step of the clocks, so that a slow frame slows the motion and skips none of it.
const LONGEST_FRAME: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Window,
    /// No input, handles or messages, and the panel only if the settings ask for it.
    Picture,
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
    /// The handle that has the axis arrows.
    chosen_handle: viewport::Handle,
    menu: Option<viewport::Menu>,
    legend_page: usize,
    box_overhang: Memo<(OrientedBox, usize), Option<f64>>,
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
    feed: Option<live::Following>,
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
            chosen_handle: viewport::Handle::Probe,
            menu: None,
            legend_page: 0,
            box_overhang: Memo::default(),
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
            feed: None,
            findings_before_reload: None,
            recent: Default::default(),
            wanted_screenshot: None,
            frame_time: None,
        }
    }

    fn in_window(scene: Scene, window::Start { watches, tour }: window::Start) -> Self {
        let mut app = Self { watches, recent: recent::Recent::of_this_user(), ..Self::new(scene) };
        app.greet_scene();
        tour.into_iter().for_each(|tour| app.set_up_for(tour));
        app
    }

    /// Runs the interface, and returns what to draw under it, unless no room is left for that.
    fn frame(&mut self, ui: &mut egui::Ui, output: Output) -> Option<Shot> {
        let context = ui.ctx().clone();
        if output == Output::Window {
            self.follow_files(&context);
            self.follow_recording(&context);
            let seconds = f64::from(context.input(|input| input.stable_dt).min(LONGEST_FRAME));
            self.playback.advance(&mut self.scene, seconds);
            self.fly_on(seconds);
            self.play_on(&context, seconds);
        }
        if self.selected.is_none() && self.scene.settings.recording.body.is_some() {
            self.selected = Some(Selection::Recorded);
        }
        let before = self.scene.settings.clone();
        let has_panel = output == Output::Window || before.view.panel;
        if has_panel {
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

        // It lies over the view, so that the picture does not jump when something starts to play.
        let above_timeline = if has_panel { self.show_timeline(&context, rect) } else { rect };
        if has_panel {
            self.show_inspector(&context, above_timeline);
        }
        if output == Output::Window {
            if self.leaving.is_none() {
                self.handle_keys(&context, &self.view());
            }
            self.handle_pointer(ui, rect);
            self.show_menu(&context);
            self.accept_edits(before, &context);
        }
        self.scene.settle(self.viewport.0);
        self.scene.keep_following(self.viewport.0, false);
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
        self.show_hud(ui, [rect, above_timeline], &view, &picture, output);
        self.status = self.scene.workshop.take_status();
        if output == Output::Window {
            self.show_window_furniture(ui, above_timeline, &view);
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
            } else if let Some(topic) = topic_of_edit(&before, &self.scene.settings) {
                self.scene.settings.view.verdict = Some(topic);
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
        help::show(context, &mut self.help_open);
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
        self.keep_the_pipe();
        let ((viewport, scale), view) = (self.viewport, &mut self.scene.settings.view);
        view.resolution = (if with_panel { self.window_size } else { viewport } * scale).round().as_uvec2();
        (view.scale, view.panel) = (scale, with_panel);
    }

    /// The inspected triangle is a setting, so that a screenshot keeps it; it gives way to any other selection.
    fn select(&mut self, selection: Option<Selection>) {
        self.selected = selection;
        (self.scene.settings.view.triangle, self.scene.settings.recording.body) = (None, None);
    }
}

/// What an edit was about, and so whose verdict the user now wants.
fn topic_of_edit(before: &Settings, now: &Settings) -> Option<Topic> {
    let changes = [
        (Topic::Finding, before.check.finding != now.check.finding),
        (Topic::Ruler, before.view.ruler != now.view.ruler),
        (Topic::Probe, before.probe != now.probe || before.throw != now.throw || before.boxes != now.boxes),
        (Topic::Walk, before.steering != now.steering),
        (Topic::Tick, before.recording.tick != now.recording.tick),
    ];
    changes.into_iter().find(|&(_, has_changed)| has_changed).map(|(topic, _)| topic)
}

fn title(settings: &Settings, has_unsaved_edits: bool) -> String {
    format!("{}{} - colliscope", if has_unsaved_edits { "* " } else { "" }, settings.file_names())
}

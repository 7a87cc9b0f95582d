//! Opening, reloading and saving, without ever losing the scene that is open.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::unsaved::Leaving;
use super::watcher::Watcher;
use super::{App, dialogs, history::History, playback::Playback};
use crate::viewer::saved::scene_file::Opening;
use crate::viewer::saved::{self, Kind};
use crate::viewer::scene::tours::Tour;
use crate::viewer::scene::{Clock, Job, Scene, Use};
use crate::viewer::settings::Settings;
use crate::viewer::settings::command_line::command_line;
use crate::{files, text};

pub struct Loading {
    pub job: Job<Scene>,
    kind: Load,
}

#[derive(Clone, Copy, PartialEq)]
enum Load {
    AnotherScene,
    /// This scene with more files.
    Addition,
    /// It keeps the settings as they are when it ends.
    Reload,
}

/// The settings that say which meshes to read.
#[derive(Clone, PartialEq)]
pub struct Meshes {
    files: Vec<PathBuf>,
    visual: Option<PathBuf>,
}

impl Meshes {
    pub fn of(settings: &Settings) -> Self {
        Self { files: settings.files.clone(), visual: settings.check.visual.clone() }
    }
}

impl App {
    pub(super) fn open_paths(&mut self, paths: Vec<PathBuf>) {
        self.leave(Leaving::Open(paths));
    }

    pub(super) fn load_paths(&mut self, paths: Vec<PathBuf>) {
        let job = Job::start(move |progress| Scene::open(Opening::of(&paths)?, Use::Window, progress));
        self.loading = Some(Loading { job, kind: Load::AnotherScene });
    }

    fn load(&mut self, settings: Settings, kind: Load) {
        let job = Job::start(|progress| Scene::open(settings.into(), Use::Window, progress));
        self.loading = Some(Loading { job, kind });
    }

    /// Reads the files again.
    pub(super) fn reload(&mut self) {
        self.load(self.scene.settings.clone(), Load::Reload);
    }

    pub(super) fn ask_what_to_open(&mut self) {
        if let Some(paths) = dialogs::open_scene_files(&mut self.notices) {
            self.open_paths(paths);
        }
    }

    /// Adds files to the scene, as a character to a level.
    pub(super) fn add_paths(&mut self, paths: Vec<PathBuf>) {
        let mut settings = self.scene.settings.clone();
        settings.files.extend(paths);
        self.load(settings, Load::Addition);
    }

    pub(super) fn ask_what_to_add(&mut self) {
        if let Some(paths) = dialogs::open_meshes(&mut self.notices) {
            self.add_paths(paths);
        }
    }

    /// Over the scene file that is open, or else under a name that is free in the current folder.
    pub(super) fn save_scene(&mut self) {
        let own_file = self
            .scene
            .saved_as
            .clone()
            .filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")));
        self.save_scene_as(own_file.unwrap_or_else(|| saved::free_name(&format!("{}.toml", self.scene.stem()))));
    }

    pub(super) fn ask_where_to_save(&mut self) {
        if let Some(path) = dialogs::save_or_free_name(&format!("{}.toml", self.scene.stem())) {
            self.save_scene_as(path.with_extension("toml"));
        }
    }

    fn save_scene_as(&mut self, path: PathBuf) {
        self.record_view(false);
        let text = self.scene.to_text(&path);
        let write = |path: &Path| {
            files::write_whole(path, text?.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
        };
        if let Some(path) = self.write_to(path, Kind::Scene, write) {
            self.recent.add(&path);
            self.mark_edits_saved();
            self.scene.saved_as = Some(path);
        }
    }

    pub(super) fn copy_command(&mut self, context: &egui::Context, words: anyhow::Result<Vec<String>>) {
        let copied = words.map(|words| command_line(&words)).inspect(|command| context.copy_text(command.clone()));
        self.notices.outcome(copied.map(|command| format!("Copied: {}", text::printable(&command))));
    }

    /// Takes in dropped files, changes on disk, and loads that have ended.
    pub(super) fn follow_files(&mut self, context: &egui::Context) {
        let (dropped, adding) = context.input(|input| (dropped_paths(input), input.modifiers.shift));
        match (dropped.is_empty(), adding) {
            (true, _) => {}
            (false, true) => self.add_paths(dropped),
            (false, false) => self.open_paths(dropped),
        }

        if let Some(loading) = &self.loading
            && let Some(loaded) = loading.job.wait(Duration::ZERO)
        {
            match (loaded, loading.kind) {
                (Ok(scene), Load::Reload) => self.take_reloaded(scene),
                (Ok(scene), kind) => self.take_opened(scene, kind),
                (Err(error), _) => {
                    self.notices.error(format!("{error:#}\nThe scene that was open is kept."));
                    let (settings, read) = (&mut self.scene.settings, self.meshes_read.clone());
                    (settings.files, settings.check.visual) = (read.files, read.visual);
                }
            }
            self.loading = None;
            self.watch(context);
        }
        if self.watches != self.watcher.is_some() {
            self.watch(context);
        }

        let is_opening = self.loading.as_ref().is_some_and(|loading| loading.kind != Load::Reload);
        // As after choosing a visible mesh, or undoing that.
        let names_other_meshes = self.loading.is_none() && Meshes::of(&self.scene.settings) != self.meshes_read;
        if names_other_meshes || !is_opening && self.watcher.as_ref().is_some_and(Watcher::take_change) {
            self.reload();
        }
        self.tell_changed_findings();
    }

    /// A watcher of the right files stays, so that a change during a load is not lost.
    fn watch(&mut self, context: &egui::Context) {
        // A recording is followed as it grows, and not read again.
        let is_read_again = |path: &&PathBuf| self.scene.replay().is_none_or(|replay| replay.path() != *path);
        let files =
            self.scene.settings.paths().chain(&self.scene.files().sources).filter(is_read_again).cloned().collect();
        let kept = self.watcher.take().filter(|watcher| watcher.files == files);
        self.watcher = self.watches.then(|| kept.unwrap_or_else(|| Watcher::start(files, context)));
    }

    fn take_reloaded(&mut self, mut scene: Scene) {
        self.findings_before_reload = self.scene.checks().last_findings().or(self.findings_before_reload.take());
        self.meshes_read = Meshes::of(&scene.settings);
        scene.settings = self.scene.settings.clone();
        scene.saved_as = self.scene.saved_as.take();
        // Numbers mean nothing in the new export.
        self.replace_scene(scene);
        self.select(None);
        let triangles = || text::count(self.scene.mesh().triangle_count(), "triangle");
        let holds = self.scene.replay().map_or_else(triangles, |replay| replay.recording().summary().to_string());
        self.notices.news(format!("Reloaded: {holds}"));
    }

    fn take_opened(&mut self, scene: Scene, kind: Load) {
        self.meshes_read = Meshes::of(&scene.settings);
        self.replace_scene(scene);
        if kind == Load::AnotherScene {
            self.mark_edits_saved();
        }
        (self.history, self.playback, self.watcher) = (History::default(), Playback::default(), None);
        (self.findings_before_reload, self.selected, self.flight) = (None, None, None);
        (self.tool, self.menu) = (Default::default(), None);
        self.panel.start_afresh();
        self.greet_scene();
    }

    pub(super) fn start_tour(&mut self, tour: &Tour) {
        self.leave(Leaving::Tour(tour.clone()));
    }

    /// The demo's files are built in and small, so this does not wait for another frame.
    pub(super) fn load_tour(&mut self, tour: &Tour) {
        match Scene::open(tour.settings().into(), Use::Window, &Default::default()) {
            Ok(scene) => self.take_opened(scene, Load::AnotherScene),
            Err(error) => self.notices.error(error),
        }
        self.set_up_for(tour);
    }

    fn replace_scene(&mut self, scene: Scene) {
        self.notices.clear();
        (self.scene, self.drawings, self.feed) = (scene, Default::default(), None);
    }

    /// What happens once for each scene that a window opens.
    pub(super) fn greet_scene(&mut self) {
        crate::viewer::terminal::warn(self.scene.warnings());
        let scene = &mut self.scene;
        if scene.saved_as.is_none() {
            scene.adopt_player();
        }
        for path in scene.saved_as.clone().map_or_else(|| scene.settings.files.clone(), |saved| vec![saved]) {
            if !crate::recording::is_pipe(&path) {
                self.recent.add(&path);
            }
        }
        // A character alone starts moving, unless a saved scene or --time asks for one moment.
        let wants_a_moment = scene.saved_as.is_some() || scene.settings.character.time != 0.0;
        if !scene.has_level()
            && !wants_a_moment
            && scene.character().is_some_and(|character| !character.clips().is_empty())
        {
            scene.settings.character.clip.get_or_insert_with(|| "0".to_owned());
            self.playback.play(scene, Clock::Clip);
        }
    }

    fn tell_changed_findings(&mut self) {
        if let Some(before) = &self.findings_before_reload
            && let Ok(now) = self.scene.checks().findings()
        {
            self.notices.news(crate::viewer::scene::changes_in_findings(before, &now));
            self.findings_before_reload = None;
        }
    }
}

fn dropped_paths(input: &egui::InputState) -> Vec<PathBuf> {
    input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()
}

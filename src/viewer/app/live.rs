//! Following a recording while the game writes it.

use std::time::{Duration, Instant};

use anyhow::Context;

use super::App;
use crate::recording::{self, Feed, News};
use crate::viewer::saved;
use crate::viewer::scene::Clock;

/// The rules are given the new ticks this often. Each time sorts and lists all the findings anew.
const JUDGING: Duration = Duration::from_millis(500);
/// The tick counts as running for this long after it has changed with the recording.
const LULL: Duration = Duration::from_millis(300);

pub struct Following {
    feed: Feed,
    /// Whether nothing has come from it yet.
    is_new: bool,
    last_move: Option<Instant>,
    last_judged: Instant,
}

impl App {
    /// A pipe is always followed, and a file while files are watched.
    pub(super) fn follow_recording(&mut self, context: &egui::Context) {
        let path = self.scene.replay().map(|replay| replay.path().clone());
        let path = path.filter(|path| recording::is_pipe(path) || self.watches && path.is_file());
        if path.is_some() != self.feed.is_some() {
            let feed = path.and_then(|it| {
                if recording::is_pipe(&it) { Feed::of_standard_input() } else { Some(Feed::of_file(it)) }
            });
            self.feed = feed.map(|feed| {
                let context = context.clone();
                feed.wake_with(move || context.request_repaint());
                Following { feed, is_new: true, last_move: None, last_judged: Instant::now() }
            });
        }
        self.take_news(context);
        let has_just_moved = self.feed.as_ref().and_then(|it| it.last_move).is_some_and(|when| when.elapsed() < LULL);
        if has_just_moved {
            context.request_repaint_after(LULL);
        }
        let is_scrubbed = context.is_being_dragged(egui::Id::unique("track"));
        if let Some(playhead) = &mut self.scene.playhead {
            playhead.is_running = has_just_moved || is_scrubbed || self.playback.is_playing(Clock::Recording);
        }
    }

    fn take_news(&mut self, context: &egui::Context) {
        let Some(following) = &mut self.feed else { return };
        match following.feed.take_news() {
            Some(News::Grew(recording, error)) => {
                let before = self.scene.settings.recording.tick;
                self.scene.extend_recording(recording, std::mem::take(&mut following.is_new));
                if self.scene.settings.recording.tick != before {
                    following.last_move = Some(Instant::now());
                }
                if let Some(error) = error {
                    self.notices.error(format!("{error}\nThe recording is shown up to there."));
                }
            }
            Some(News::Restarted) => {
                (self.scene.settings.recording.tick, self.scene.settings.check.finding) = (None, None);
                return self.reload();
            }
            None => {}
        }
        if self.scene.replay().is_some_and(|replay| !replay.is_all_judged()) {
            context.request_repaint_after(JUDGING);
            if following.last_judged.elapsed() >= JUDGING {
                self.scene.judge_the_rest();
                following.last_judged = Instant::now();
            }
        }
    }

    /// What is saved of a pipe could never be opened again, so a copy goes into the current folder.
    pub(super) fn keep_the_pipe(&mut self) {
        let is_piped = self.scene.replay().is_some_and(|replay| recording::is_pipe(replay.path()));
        let (Some(following), Some(playhead), true) = (&self.feed, &mut self.scene.playhead, is_piped) else { return };
        let path = playhead.kept_as.clone().unwrap_or_else(|| saved::free_name("piped.jsonl"));
        let copy = || {
            let mut file = tempfile::NamedTempFile::new_in(saved::folder_of(&path))?;
            following.feed.copy_to(file.as_file_mut())?;
            file.persist(&path).map_err(|failure| failure.error)
        };
        match copy().with_context(|| format!("cannot keep the recording as {}", path.display())) {
            Ok(_) => playhead.kept_as = Some(path),
            Err(error) => self.notices.error(format!("{error:#}")),
        }
    }
}

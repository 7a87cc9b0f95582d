//! Noticing that an export has finished.
//!
//! Events are prompt, and on Linux tell when the exporter has closed the file. But they end with the folder that
//! was watched, and network shares and virtual machines may give none. So the files are also polled.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant, SystemTime};

use notify::Watcher as _;
use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};

use crate::sorting;
use crate::viewer::saved::folder_of;

/// An exporter writes in bursts. It is taken to be done once it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(400);
/// Linux also says when a file is closed. Until then half an OBJ would pass for a whole one, so the wait is longer.
const QUIET_WHILE_OPEN: Duration = if cfg!(target_os = "linux") { Duration::from_secs(15) } else { QUIET };
const POLL: Duration = Duration::from_millis(500);
/// After a change that only a poll saw. It spans two more polls, since nothing says that the file is closed.
const QUIET_UNHEARD: Duration = Duration::from_millis(1200);

/// Dropping it ends its thread.
pub struct Watcher {
    pub files: BTreeSet<PathBuf>,
    has_changed: Arc<AtomicBool>,
    messages: Sender<Message>,
}

enum Message {
    Event(notify::Event),
    Stop,
}

/// A file's length and time of change, or `None` while it is missing.
type Stamp = Option<(u64, Option<SystemTime>)>;

struct Lookout {
    stamps: BTreeMap<PathBuf, Stamp>,
    /// Each file by the path that events give, which has no links.
    heard_as: Vec<(PathBuf, PathBuf)>,
    /// `None` where the system has no watches to give.
    watches: Option<notify::RecommendedWatcher>,
    messages: Sender<Message>,
    /// When the last change can be taken as finished.
    due: Option<Instant>,
}

impl Watcher {
    pub fn start(files: BTreeSet<PathBuf>, context: &egui::Context) -> Self {
        let (messages, inbox) = channel();
        let stamps = files.iter().map(|file| (file.clone(), stamp(file))).collect();
        let mut lookout =
            Lookout { stamps, heard_as: Vec::new(), watches: None, messages: messages.clone(), due: None };
        lookout.watch_folders();
        let has_changed = Arc::new(AtomicBool::new(false));
        let (flag, context) = (has_changed.clone(), context.clone());
        std::thread::spawn(move || {
            lookout.run(&inbox, || {
                flag.store(true, Relaxed);
                context.request_repaint();
            });
        });
        Self { files, has_changed, messages }
    }

    /// True once for each finished change.
    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Relaxed)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.messages.send(Message::Stop).ok();
    }
}

impl Lookout {
    fn run(&mut self, inbox: &Receiver<Message>, report: impl Fn()) {
        let mut next_poll = Instant::now() + POLL;
        loop {
            let wakes = self.due.map_or(next_poll, |due| due.min(next_poll));
            match inbox.recv_timeout(wakes.saturating_duration_since(Instant::now())) {
                Ok(Message::Stop) => return,
                Ok(Message::Event(event)) => self.hear(&event),
                Err(_) => {}
            }
            let is_due = |due: Option<Instant>| due.is_some_and(|due| due <= Instant::now());
            if is_due(self.due) || is_due(Some(next_poll)) {
                self.poll();
                next_poll = Instant::now() + POLL;
            }
            if is_due(self.due) {
                self.due = None;
                report();
            }
        }
    }

    /// The folders, because a watch on a file is lost when an exporter renames a new one over it.
    fn watch_folders(&mut self) {
        let resolved = |file: &PathBuf| Some((file.canonicalize().ok()?, file.clone()));
        self.heard_as = self.stamps.keys().filter_map(resolved).collect();
        let messages = self.messages.clone();
        let forward = move |event: notify::Result<_>| drop(event.map(|event| messages.send(Message::Event(event))));
        let mut watches = notify::recommended_watcher(forward).ok();
        for folder in sorting::distinct(self.heard_as.iter().map(|(file, _)| folder_of(file))) {
            // Polling covers for a folder that cannot be watched.
            watches.as_mut().and_then(|watches| watches.watch(folder, notify::RecursiveMode::NonRecursive).ok());
        }
        self.watches = watches;
    }

    fn hear(&mut self, event: &notify::Event) {
        let wait = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => QUIET,
            // Our own reading raises these, which would start the next reload.
            EventKind::Access(_) => return,
            EventKind::Modify(ModifyKind::Data(_)) => QUIET_WHILE_OPEN,
            _ => QUIET,
        };
        for (heard_as, file) in &self.heard_as {
            if event.paths.iter().any(|path| belongs_to(path, heard_as)) {
                self.stamps.insert(file.clone(), stamp(file));
                self.due = Some(Instant::now() + wait);
            }
        }
    }

    fn poll(&mut self) {
        let mut has_changed = false;
        for (file, known) in &mut self.stamps {
            let now = stamp(file);
            has_changed |= std::mem::replace(known, now) != now;
        }
        if has_changed {
            self.due = self.due.max(Some(Instant::now() + QUIET_UNHEARD));
            // No event told of it, so the folder may be a new one. A file that is open is being heard, though.
            if self.due.is_some_and(|due| due <= Instant::now() + QUIET_UNHEARD) {
                self.watch_folders();
            }
        }
    }
}

fn stamp(file: &Path) -> Stamp {
    file.metadata().ok().map(|found| (found.len(), found.modified().ok()))
}

/// Whether `path` is the file itself, or materials or a buffer that its next export may use.
fn belongs_to(path: &Path, file: &Path) -> bool {
    let has =
        |path: &Path, wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let is_companion = has(file, "obj") && has(path, "mtl") || has(file, "gltf") && has(path, "bin");
    path == file || is_companion && path.parent() == file.parent()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn watching(folder: &Path) -> (Watcher, PathBuf) {
        let file = folder.join("export/level.obj");
        export(&file, "first");
        (Watcher::start([file.clone()].into(), &egui::Context::default()), file)
    }

    fn export(file: &Path, text: &str) {
        std::fs::create_dir_all(folder_of(file)).unwrap();
        std::fs::write(file, text).unwrap();
    }

    #[track_caller]
    fn wait_for_change(watcher: &Watcher) {
        let started = Instant::now();
        while !watcher.take_change() {
            assert!(started.elapsed() < Duration::from_secs(60), "no change was reported");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[test]
    fn it_outlives_the_export_folder() {
        let folder = tempfile::tempdir().unwrap();
        let (watcher, file) = watching(folder.path());
        std::fs::remove_dir_all(folder_of(&file)).unwrap();
        wait_for_change(&watcher);
        for text in ["second", "and third"] {
            export(&file, text);
            wait_for_change(&watcher);
        }
    }

    #[test]
    fn a_change_that_raises_no_event_is_reported_once() {
        let folder = tempfile::tempdir().unwrap();
        // A write through another name of the file is told only to that name's folder.
        let (file, other_name) = (folder.path().join("export/level.obj"), folder.path().join("other"));
        export(&file, "");
        std::fs::hard_link(&file, &other_name).unwrap();
        let (watcher, _) = watching(folder.path());
        export(&other_name, "second");
        wait_for_change(&watcher);
        std::thread::sleep(POLL + QUIET_UNHEARD + QUIET);
        assert!(!watcher.take_change());
    }
}

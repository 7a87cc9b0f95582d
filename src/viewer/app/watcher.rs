//! Noticing that an export has finished.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use notify::Watcher as _;
use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};

use crate::viewer::saved::folder_of;

/// An exporter writes in bursts. It is taken to be done once it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(400);
/// Linux also says when a file is closed. Until then half an OBJ would pass for a whole one, so the wait is longer.
const QUIET_WHILE_OPEN: Duration = if cfg!(target_os = "linux") { Duration::from_secs(15) } else { QUIET };

pub struct Watcher {
    /// When the last change can be taken as finished.
    due: Arc<Mutex<Option<Instant>>>,
    _watches: notify::RecommendedWatcher,
}

impl Watcher {
    /// Watches the folders, because a watch on a file is lost when an exporter renames a new one over it.
    pub fn start<'a>(files: impl Iterator<Item = &'a PathBuf>, context: &egui::Context) -> anyhow::Result<Self> {
        let files: Vec<PathBuf> = files.filter_map(|file| file.canonicalize().ok()).collect();
        let folders: BTreeSet<PathBuf> = files.iter().map(|file| folder_of(file).to_owned()).collect();
        let due = Arc::<Mutex<_>>::default();
        let (changed, context) = (due.clone(), context.clone());
        let mut watches = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let wait = match event.kind {
                EventKind::Access(AccessKind::Close(AccessMode::Write)) => QUIET,
                // Our own reading raises these, which would start the next reload.
                EventKind::Access(_) => return,
                EventKind::Modify(ModifyKind::Data(_)) => QUIET_WHILE_OPEN,
                _ => QUIET,
            };
            if event.paths.iter().any(|path| files.iter().any(|file| belongs_to(path, file))) {
                *changed.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now() + wait);
                context.request_repaint_after(wait);
            }
        })?;
        for folder in folders {
            watches
                .watch(&folder, notify::RecursiveMode::NonRecursive)
                .with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        Ok(Self { due, _watches: watches })
    }

    /// True once for each finished change.
    pub fn take_change(&self, context: &egui::Context) -> bool {
        let (mut due, now) = (self.due.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        let finished = due.take_if(|when| *when <= now).is_some();
        if let Some(when) = *due {
            context.request_repaint_after(when - now);
        }
        finished
    }
}

/// Whether `path` is the file itself, or materials or a buffer that it may use.
fn belongs_to(path: &Path, file: &Path) -> bool {
    let has =
        |path: &Path, wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let is_companion = has(file, "obj") && has(path, "mtl") || has(file, "gltf") && has(path, "bin");
    path == file || is_companion && path.parent() == file.parent()
}

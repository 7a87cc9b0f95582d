//! Noticing that an export has finished.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use notify::Watcher as _;

use crate::saved::folder_of;

/// An exporter writes in bursts. It is taken to be done once it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(400);

pub struct Watcher {
    last_change: Arc<Mutex<Option<Instant>>>,
    _watches: notify::RecommendedWatcher,
}

impl Watcher {
    /// Watches the folders, because a watch on a file is lost when an exporter renames a new one over it.
    pub fn start<'a>(files: impl Iterator<Item = &'a PathBuf>, context: &egui::Context) -> anyhow::Result<Self> {
        let files: Vec<PathBuf> = files.filter_map(|file| file.canonicalize().ok()).collect();
        let folders: BTreeSet<PathBuf> = files.iter().map(|file| folder_of(file).to_owned()).collect();
        let last_change = Arc::<Mutex<_>>::default();
        let (changed, context) = (last_change.clone(), context.clone());
        let mut watches = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Our own reading raises access events, which would start the next reload.
            let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
            if event.paths.iter().any(|path| files.iter().any(|file| belongs_to(path, file))) {
                *changed.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
                context.request_repaint_after(QUIET);
            }
        })?;
        for folder in folders {
            watches
                .watch(&folder, notify::RecursiveMode::NonRecursive)
                .with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        Ok(Self { last_change, _watches: watches })
    }

    /// True once for each finished change.
    pub fn take_change(&self, context: &egui::Context) -> bool {
        let mut last_change = self.last_change.lock().unwrap_or_else(PoisonError::into_inner);
        let finished = last_change.take_if(|when| when.elapsed() >= QUIET).is_some();
        if let Some(when) = *last_change {
            context.request_repaint_after(QUIET.saturating_sub(when.elapsed()));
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

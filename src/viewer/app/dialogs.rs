//! The system's file dialogs.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rfd::FileDialog;

use super::notices::Notices;
use crate::viewer::saved::{self, MESH_EXTENSIONS};

/// No person cancels a dialog this quickly.
const NEVER_SHOWN: Duration = Duration::from_millis(300);

pub fn open_scene_files(notices: &mut Notices) -> Option<Vec<PathBuf>> {
    ask(notices, || {
        filtered("Meshes, recordings and saved scenes", &[MESH_EXTENSIONS, &["jsonl", "toml", "png"]].concat())
            .pick_files()
    })
}

pub fn open_meshes(notices: &mut Notices) -> Option<Vec<PathBuf>> {
    ask(notices, || filtered("Meshes", MESH_EXTENSIONS).pick_files())
}

pub fn open_one(notices: &mut Notices, kind: &str, extensions: &[&str]) -> Option<PathBuf> {
    ask(notices, || filtered(kind, extensions).pick_file())
}

/// A free name in the current folder where no dialog can be opened, so `None` only when the user cancels.
pub fn save_or_free_name(suggested_name: &str) -> Option<PathBuf> {
    let started = Instant::now();
    let answer = FileDialog::new().set_file_name(suggested_name).save_file();
    answer.or_else(|| (started.elapsed() < NEVER_SHOWN).then(|| saved::free_name(suggested_name)))
}

fn filtered(kind: &str, extensions: &[&str]) -> FileDialog {
    let either_case: Vec<String> = extensions.iter().flat_map(|it| [it.to_string(), it.to_uppercase()]).collect();
    FileDialog::new().add_filter(kind, &either_case).add_filter("All files", &["*"])
}

/// rfd gives a dialog that could not open as one that was cancelled.
fn ask<T>(notices: &mut Notices, dialog: impl FnOnce() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    let answer = dialog();
    if answer.is_none() && started.elapsed() < NEVER_SHOWN {
        notices.error(
            "no file dialog could be opened. Install zenity or an XDG desktop portal; \
             or drop the file on the window, or name it on the command line",
        );
    }
    answer
}

//! Writing files from the window.

use std::path::{Path, PathBuf};

use super::{App, dialogs};
use crate::viewer::saved::{Guard, Kind};

impl App {
    /// Asks where to write, has the place checked, calls `write`, and says how it went. Returns the file written.
    ///
    /// With no file dialog, the file gets a free name in the current folder.
    pub(super) fn export(
        &mut self,
        suggested_name: &str,
        kind: Kind,
        write: impl FnOnce(&Path) -> anyhow::Result<()>,
    ) -> Option<PathBuf> {
        let path = dialogs::save_or_free_name(suggested_name)?;
        self.write_to(path, kind, write)
    }

    pub(super) fn export_hitboxes(&mut self) {
        if let Ok(hitboxes) = self.scene.actor().hitboxes()
            && self.export("hitboxes.json", Kind::Hitboxes, |path| Ok(hitboxes.export(path)?)).is_some()
        {
            self.mark_edits_saved();
        }
    }

    pub(super) fn export_boxes(&mut self) {
        let (name, boxes) = (format!("{}-boxes.json", self.scene.stem()), self.scene.collision().boxes());
        self.export(&name, Kind::Boxes, |path| Ok(crate::files::write_whole(path, boxes?.to_json().as_bytes())?));
    }

    pub(super) fn write_to(
        &mut self,
        path: PathBuf,
        kind: Kind,
        write: impl FnOnce(&Path) -> anyhow::Result<()>,
    ) -> Option<PathBuf> {
        let guard = Guard::new(&self.scene.settings, false).reading(&self.scene.files().sources);
        let written = guard.check(&path, kind).and_then(|()| write(&path));
        let is_written = written.is_ok();
        let whole_path = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
        self.notices.outcome(written.map(|()| format!("Saved {}", whole_path.display())));
        is_written.then_some(path)
    }
}

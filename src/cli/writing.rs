//! What the commands that write files share.

use std::path::Path;

use anyhow::anyhow;
use clap::FromArgMatches;

use super::Given;
use crate::viewer::saved::scene_file::Opening;
use crate::viewer::saved::{Guard, Kind, WouldDestroy};
use crate::viewer::scene::{Scene, Use};

#[derive(Clone, Copy, clap::Args)]
pub struct Force {
    /// Let an output replace any file: one of another kind, a read-only one, or an input
    #[arg(long)]
    pub force: bool,
}

impl<Options: FromArgMatches> Given<'_, Options> {
    /// Opens the scene, once its outputs have proved safe to write. A slip then costs no wait.
    pub(super) fn open_to_write(
        &self,
        used_for: Use,
        Force { force }: Force,
        outputs: &[(Option<&Path>, Kind)],
    ) -> anyhow::Result<(Scene, Guard)> {
        let opening = self.override_settings(Opening::of(&self.files)?)?;
        let guard = Guard::new(&opening.settings, force);
        guard.check_all(outputs).map_err(offering_force)?;
        let scene = self.open_scene(opening, used_for)?;
        // Only now is it known what else the files refer to.
        let guard = guard.reading(&scene.files().sources);
        guard.check_all(outputs).map_err(offering_force)?;
        Ok((scene, guard))
    }
}

pub fn offering_force(error: anyhow::Error) -> anyhow::Error {
    if error.is::<WouldDestroy>() { anyhow!("{error}, or add --force") } else { error }
}

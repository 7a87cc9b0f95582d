//! The recording among a scene's files, as it was read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};

use super::{Use, godot};
use crate::Progress;
use crate::geometry::Aabb;
use crate::import::Godot;
use crate::level::{BodyKind, Contents};
use crate::recording::{self, Feed, RecordedBody, Recording};
use crate::viewer::demo;

#[derive(Clone)]
pub struct Recorded {
    /// As the settings name it.
    pub path: PathBuf,
    /// As it was when the scene's level was made.
    pub recording: Arc<Recording>,
    /// The other files, and those that its header names.
    pub level_files: Option<Arc<Contents>>,
    /// Their paths, and then its own.
    pub level_paths: Vec<PathBuf>,
}

pub fn is_recording(path: &Path) -> bool {
    recording::is_pipe(path) || path.as_os_str() == demo::RUN || Recording::opens(path)
}

pub fn read(path: &Path, used_for: Use, progress: &Progress) -> anyhow::Result<Recording> {
    if recording::is_pipe(path) {
        let feed =
            Feed::of_standard_input().context("`-` reads a recording from a pipe, as in: game | colliscope -")?;
        return feed.wait(used_for == Use::Window, progress).map_err(|error| anyhow!("{error}"));
    }
    Ok(match demo::bytes(path) {
        Some(bytes) => Recording::from_bytes(demo::RUN, bytes)?,
        None => Recording::open(path, progress)?,
    })
}

/// The Godot of this process's flags, to run a scene that its command line names.
pub fn godot_to_run(scene: &Path) -> Godot {
    godot::for_scene(scene, false)
}

impl Recorded {
    /// The level's files and the bodies that never change, which are drawn and uploaded as any level is.
    pub fn scenery(&self) -> Contents {
        let start = self.recording.at(0);
        recording::with_bodies(self.level_files.as_deref(), start.bodies().filter(|it| self.recording.is_lasting(it)))
    }

    /// Round the bodies at the start, and round whatever is fixed at the end. A body that flies off does not count,
    /// unless nothing is fixed.
    pub fn extent_of_bodies(&self) -> Aabb {
        let (start, end) = (self.recording.at(0), self.recording.at(u64::MAX));
        let is_fixed = |body: &&RecordedBody| body.kind() == BodyKind::Fixed && !body.traits.figure.is_endless();
        let has_level = self.level_files.is_some() || end.bodies().any(|body| is_fixed(&body));
        let bodies = start.bodies().chain(end.bodies().filter(|body| is_fixed(body) || !has_level));
        let apart = bodies.filter(|body| !self.recording.is_lasting(body) && !body.traits.figure.is_endless());
        apart.map(RecordedBody::bounds).fold(Aabb::EMPTY, Aabb::union)
    }
}

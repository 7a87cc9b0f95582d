//! A recording's world as a level, for all that works on levels.

use std::sync::Arc;

use super::error::Cause;
use super::{RecordedBody, Recording, RecordingError};
use crate::level::{BodyKind, Contents, Level, LevelOptions};
use crate::{Mesh, Progress, import};

impl Recording {
    /// The level's files and every body, as they were at a tick. Its queries see the fixed ones.
    pub fn level_at(&self, tick: u64, options: &LevelOptions, progress: &Progress) -> Result<Level, RecordingError> {
        let contents = with_bodies(self.read_level_files(progress)?.as_ref(), self.at(tick).bodies());
        Level::new(&contents, options, progress).map_err(|cancelled| RecordingError::new(&self.path, None, cancelled))
    }

    /// Whether a body is fixed, and is there unchanged from the first tick to the last.
    pub(crate) fn is_lasting(&self, body: &RecordedBody) -> bool {
        body.kind() == BodyKind::Fixed
            && body.traits.serial < self.founders
            && !self.disturbed.contains(&body.traits.serial)
    }

    /// Changes, as the recording grows, whenever the lasting bodies do.
    pub(crate) fn scenery_stamp(&self) -> (u64, usize) {
        (self.founders, self.disturbed.len())
    }

    pub(crate) fn has_had_bodies(&self) -> bool {
        self.body_count > 0
    }

    /// `None` where the header names none.
    pub(crate) fn read_level_files(&self, progress: &Progress) -> Result<Option<Contents>, RecordingError> {
        let error = |cause: Cause| RecordingError::new(&self.path, None, cause);
        let load = |path| import::load_with(path, progress).map(|model| (model.mesh, Arc::new(model.description)));
        let loaded: Result<(Vec<Mesh>, Vec<_>), _> = self.level_files().iter().map(load).collect();
        let (meshes, descriptions) = loaded.map_err(|cause| error(cause.into()))?;
        let merged = (!meshes.is_empty()).then(|| Mesh::merge(&meshes)).transpose();
        let merged = merged.map_err(|cause| error(Cause::Invalid(cause.to_string())))?;
        Ok(merged.map(|mesh| Contents::new(Arc::new(mesh), &descriptions)))
    }
}

/// The level's files, if there are any, and after them these bodies.
pub(crate) fn with_bodies<'a>(files: Option<&Contents>, bodies: impl Iterator<Item = &'a RecordedBody>) -> Contents {
    Contents::with_bodies(files, bodies.flat_map(RecordedBody::as_level_bodies).collect())
}

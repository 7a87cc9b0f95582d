//! The one check that every output passes, so that a slip of the tab key costs no work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::folder_of;
use super::kind::{Content, Kind};
use crate::viewer::settings::Settings;
use crate::{files, text};

/// Decides what may be replaced: an empty file, or one of the output's own kind that is no input.
pub struct Guard {
    /// Each with the kind of output that may bring it up to date, as a baseline may a baseline.
    inputs: Vec<(PathBuf, Option<Kind>)>,
    force: bool,
}

/// Writing would destroy something. Only this refusal can be overruled.
#[derive(Debug, thiserror::Error)]
#[error("{} {reason}, and writing there would destroy it; choose another name", shown(.path))]
pub struct WouldDestroy {
    path: PathBuf,
    reason: String,
}

impl Guard {
    /// With `force`, any file may be replaced.
    pub fn new(settings: &Settings, force: bool) -> Self {
        files::interrupts::wait_for_writes();
        let renewed_by = |path: &PathBuf| {
            let renewable =
                [(&settings.check.baseline, Kind::Baseline), (&settings.character.hitboxes, Kind::Hitboxes)];
            renewable.into_iter().find(|(input, _)| input.as_ref() == Some(path)).map(|(_, kind)| kind)
        };
        Self { inputs: settings.paths().map(|path| (path.clone(), renewed_by(path))).collect(), force }
    }

    /// The same, with more files that are read and so must stay.
    pub fn reading<'a>(mut self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let is_new = |input: &&PathBuf| self.inputs.iter().all(|(known, _)| known != *input);
        let added: Vec<_> = inputs.into_iter().filter(is_new).map(|input| (input.clone(), None)).collect();
        self.inputs.extend(added);
        self
    }

    /// Checks all the outputs of one job, which must also differ from each other.
    pub fn check_all(&self, outputs: &[(Option<&Path>, Kind)]) -> anyhow::Result<()> {
        let mut taken = BTreeSet::new();
        for (path, kind) in outputs.iter().filter_map(|&(path, kind)| Some((path?, kind))) {
            self.check(path, kind)?;
            if !is_stream(path) {
                let place = path.canonicalize().unwrap_or_else(|_| super::scene_file::in_resolved_folder(path));
                ensure!(taken.insert(place), "{} is given for two outputs; give each its own name", shown(path));
            }
        }
        Ok(())
    }

    /// Whether a file of this kind can be written there, with nothing lost.
    pub fn check(&self, path: &Path, kind: Kind) -> anyhow::Result<()> {
        if is_stream(path) {
            return Ok(());
        }
        if path.is_dir() {
            bail!("cannot write {}: it is a folder; add the name of a file", shown(path));
        }
        if let Some(reason) = (!self.force && path.exists()).then(|| self.reason_to_keep(path, kind)).flatten() {
            return Err(WouldDestroy { path: path.to_owned(), reason }.into());
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = folder_of(&target);
        ensure!(folder.is_dir(), "cannot write {}: there is no folder {}", shown(path), shown(folder));
        files::try_folder(folder).with_context(|| format!("cannot write {}", shown(path)))
    }

    /// Checks, and then writes the file whole or not at all.
    pub fn write(&self, path: &Path, kind: Kind, bytes: &[u8]) -> anyhow::Result<()> {
        self.check(path, kind)?;
        files::write_whole(path, bytes).with_context(|| format!("cannot write {}", shown(path)))
    }

    fn reason_to_keep(&self, path: &Path, kind: Kind) -> Option<String> {
        let is_same = |input: &Path| same_file::is_same_file(input, path).unwrap_or(false);
        if self.inputs.iter().any(|(input, renewed_by)| *renewed_by != Some(kind) && is_same(input)) {
            return Some("is an input".to_owned());
        }
        if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
            return Some("is read-only".to_owned());
        }
        match Content::of(path) {
            Ok(Content::Empty) => None,
            Ok(Content::Known(found)) if found == kind => None,
            Ok(Content::Known(found)) => Some(format!("is {found}, not {kind}")),
            Ok(Content::Newer(found)) => Some(format!("is {found} from a newer colliscope")),
            Ok(Content::Foreign) => Some(format!("is not {kind}")),
            Err(error) => Some(format!("cannot be read ({error})")),
        }
    }
}

/// A device or a pipe, which holds nothing to lose.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn shown(path: &Path) -> String {
    text::printable(&path.to_string_lossy())
}

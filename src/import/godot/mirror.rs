//! A copy of a project for Godot to import, since importing rewrites files that the user keeps in version control.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::{Progress, files};

/// Godot skips a name that starts with a dot.
const MANIFEST: &str = ".colliscope-copied.json";
/// There from an import of the whole copy until anything in it changes.
const ALL_IMPORTED: &str = ".colliscope-imported";

/// Enough to tell that a file has changed, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stamp {
    length: u64,
    pub modified: SystemTime,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let found = path.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(Self { length: found.len(), modified: found.modified().ok()? })
    }
}

/// Copies what has changed since the last time, and removes what is gone. What Godot imported in the copy stays.
pub(super) fn update(project: &Path, copy: &Path, progress: &Progress) -> io::Result<()> {
    let read = fs::read(copy.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let before: BTreeMap<String, Stamp> = read.unwrap_or_default();
    let mut found = Vec::new();
    // The copy may lie inside the project.
    list(project, Path::new(""), &mut BTreeSet::from([copy.canonicalize()?]), &mut found)?;

    progress.begin("Copying the project", found.len()).map_err(io::Error::other)?;
    let mut now = BTreeMap::new();
    for (path, stamp) in found {
        progress.advance(1).map_err(io::Error::other)?;
        let (key, to) = (path.to_string_lossy().into_owned(), copy.join(&path));
        if before.get(&key) != Some(&stamp) || !to.exists() {
            fs::remove_file(copy.join(ALL_IMPORTED)).ok();
            fs::create_dir_all(to.parent().unwrap_or(copy))?;
            // Not `fs::copy`, which would keep a file read-only, as Perforce leaves them.
            let mut file = fs::File::create(&to)?;
            io::copy(&mut fs::File::open(project.join(&path))?, &mut file)?;
        }
        now.insert(key, stamp);
    }
    for gone in before.keys().filter(|key| !now.contains_key(*key)) {
        fs::remove_file(copy.join(ALL_IMPORTED)).ok();
        fs::remove_file(copy.join(gone)).ok();
    }
    files::write_whole(&copy.join(MANIFEST), &serde_json::to_vec(&now)?)
}

pub(super) fn is_all_imported(copy: &Path) -> bool {
    copy.join(ALL_IMPORTED).is_file()
}

pub(super) fn mark_all_imported(copy: &Path) {
    // Without it, the next run only imports again.
    fs::write(copy.join(ALL_IMPORTED), "").ok();
}

/// `above` holds the folders on the way here, so that a link back to one of them ends the descent.
fn list(
    project: &Path,
    folder: &Path,
    above: &mut BTreeSet<PathBuf>,
    found: &mut Vec<(PathBuf, Stamp)>,
) -> io::Result<()> {
    let real = project.join(folder).canonicalize()?;
    if !above.insert(real.clone()) {
        return Ok(());
    }
    for entry in real.read_dir()? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        // What the user's editor has imported saves doing it again. Godot checks it against the sources.
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_name() != ".gdignore";
        let is_wanted = if path.starts_with(".godot") {
            Path::new(".godot/imported").starts_with(&path) || path.starts_with(".godot/imported")
        } else {
            !is_hidden
        };
        match Stamp::of(&entry.path()) {
            Some(stamp) if is_wanted => found.push((path, stamp)),
            None if is_wanted && entry.path().is_dir() => list(project, &path, above, found)?,
            _ => {}
        }
    }
    above.remove(&real);
    Ok(())
}

//! Writing a file whole or not at all.

#[cfg(feature = "viewer")]
pub(crate) mod interrupts;

use std::io::{self, Write};
use std::path::Path;

#[cfg(feature = "viewer")]
use interrupts::uninterrupted;

#[cfg(not(feature = "viewer"))]
fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Writes beside `path` and then renames, so that a failure leaves what was there untouched.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, the file that it points to is replaced and the link stays.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        // A device or a pipe cannot be renamed over, and holds nothing to lose.
        return std::fs::write(path, bytes);
    }
    uninterrupted(|| staged(&path, bytes)?.persist(&path).map(drop).map_err(|failure| failure.error))
}

/// As [`write_whole`], but fails with `AlreadyExists` rather than replace anything.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    uninterrupted(|| staged(path, bytes)?.persist_noclobber(path).map(drop).map_err(|failure| failure.error))
}

/// Fails as a write into this folder would.
pub(crate) fn try_folder(folder: &Path) -> io::Result<()> {
    uninterrupted(|| tempfile::tempfile_in(folder).map(drop))
}

fn staged(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened by hand, because tempfile's own files are private to their owner.
    let create = |name: &Path| std::fs::File::create_new(name);
    let mut file = tempfile::Builder::new().prefix(".colliscope-").make_in(folder, create)?;
    file.write_all(bytes)?;
    if let Ok(existing) = path.metadata() {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(file)
}

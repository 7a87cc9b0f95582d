//! Reading mesh files: OBJ, glTF and GLB, FBX, .map, STL and PLY, and Godot scenes through [`Godot`].
//!
//! A file opens whole or not at all. Whatever is skipped or guessed at is a warning.

mod draft;
mod encoding;
mod error;
#[cfg(feature = "fbx")]
mod fbx;
mod format;
pub(crate) mod gltf;
mod godot;
mod limits;
mod map;
mod memory;
mod numbers;
mod obj;
mod pipeline;
mod ply;
mod polygon;
mod records;
mod rigged;
mod source;
mod stl;
mod warnings;
mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::character::Character;
use crate::level::{Contents, Description, Level, LevelOptions};
use crate::{Cancelled, Mesh, Progress, Units, Up, World, text};
use draft::Draft;
use error::Fault;
pub use error::{ErrorKind, ImportError};
use format::Format;
pub use godot::{Godot, RecordOptions, RunningGame};
use source::{OpenFile, Source};

/// What a file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model {
    /// Its triangles. Those of a character stand as the file's nodes place them. For a file that has only
    /// colliders, they are the triangles of those. [`Self::into_level`] gives what collides.
    pub mesh: Mesh,
    /// Its skeleton and clips, if it is a glTF file with a skin or an animation.
    pub character: Option<Character>,
    /// What was skipped or guessed at: one line for each kind, starting with the file's name.
    pub warnings: Vec<String>,
    /// Of the other files that its geometry came from; zero for none.
    pub(crate) buffers_hash: u64,
    /// The other files that it was made from.
    pub(crate) companions: Vec<PathBuf>,
    pub(crate) description: Description,
    /// The share of its surface that nothing animates.
    still_share: f64,
}

impl Model {
    fn new(mesh: Mesh, description: Description) -> Self {
        let (warnings, companions) = (Vec::new(), Vec::new());
        Self { mesh, character: None, warnings, buffers_hash: 0, companions, description, still_share: 1.0 }
    }

    /// Starts each warning with the file's name.
    fn named(mut self, path: &Path) -> Self {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        self.warnings.iter_mut().for_each(|warning| *warning = text::printable(&format!("{name}: {warning}")));
        self
    }

    /// Its bodies: those that the file declares, or else those that its names and the options give.
    pub fn into_level(self, options: &LevelOptions, progress: &Progress) -> Result<Level, Cancelled> {
        Level::new(&Contents::new(Arc::new(self.mesh), &[Arc::new(self.description)]), options, progress)
    }

    /// Whether it is a place rather than a character, although a door or a windmill in it may be animated.
    pub(crate) fn is_level(&self, world: &World) -> bool {
        /// In heights of the agent. A turret also stands mostly still, but is smaller than this.
        const LEAST_SIZE: f64 = 3.0;
        let is_large = self.mesh.bounds().size().max_element() > LEAST_SIZE * world.agent.height;
        self.character.is_none() || self.still_share > 0.5 && (is_large || self.description.declares_collision())
    }
}

/// Where a glTF file that we wrote records its up axis and its units, in the extras of its `asset`.
pub(crate) const WORLD_KEY: &str = "colliscopeWorld";

/// The up axis and the units that a file is known to have: Z up and 32 units to the metre for a .map file, and its
/// own for a level that colliscope exported. Only the start of the file is read.
pub fn conventions(path: impl AsRef<Path>) -> Option<(Up, Units)> {
    #[derive(serde::Deserialize)]
    struct Recorded {
        up: Up,
        units: Units,
    }
    let (file, progress) = (OpenFile::new(path.as_ref()).ok()?, Progress::default());
    let source = Source::new(file.reader(), file.len(), &progress).ok()?;
    match Format::of(&source, path.as_ref()).ok()? {
        Format::Map => Some((Up::Z, Units::try_from(1.0 / map::UNITS_PER_METRE).ok()?)),
        Format::Gltf => {
            let key = format!("\"{WORLD_KEY}\":");
            let value = &source.head[memchr::memmem::find(&source.head, key.as_bytes())? + key.len()..];
            let Recorded { up, units } = serde_json::Deserializer::from_slice(value).into_iter().next()?.ok()?;
            Some((up, units))
        }
        _ => None,
    }
}

/// The folder of the Godot project that a file lies in.
fn godot_project_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let path = path.parent()?.canonicalize().ok()?;
    path.ancestors().find(|folder| folder.join("project.godot").is_file()).map(Path::to_owned)
}

/// Reads a mesh file. Its content tells the format, whatever the extension says.
pub fn load(path: impl AsRef<Path>) -> Result<Model, ImportError> {
    load_with(path, &Progress::default())
}

/// As [`load`], reporting to `progress` and stopping when that is cancelled.
pub(crate) fn load_with(path: impl AsRef<Path>, progress: &Progress) -> Result<Model, ImportError> {
    let path = path.as_ref();
    let attempt = || {
        let file = OpenFile::new(path)?;
        let mut source = Source::new(file.reader(), file.len(), progress)?;
        source.file = Some(&file);
        let model = read(path, path.parent(), source, progress);
        // Half of an export can look like a whole mesh, or like a broken one.
        file.check_unchanged()?;
        model
    };
    attempt().map_err(|fault| ImportError::new(path, fault))
}

/// Reads a mesh file that is already in memory. `name` stands for it in messages. No other file is opened.
pub fn load_bytes(name: &str, bytes: &[u8]) -> Result<Model, ImportError> {
    let (path, progress) = (Path::new(name), Progress::default());
    let attempt = || read(path, None, Source::new(bytes, bytes.len() as u64, &progress)?, &progress);
    attempt().map_err(|fault| ImportError::new(path, fault))
}

/// The XXH3 hash of a file's bytes, by which a scene file knows that its mesh has changed.
pub(crate) fn content_hash(path: &Path) -> Result<u64, ImportError> {
    OpenFile::new(path).and_then(|file| file.hash()).map_err(|cause| ImportError::new(path, cause.into()))
}

fn read(path: &Path, folder: Option<&Path>, source: Source<'_>, progress: &Progress) -> Result<Model, Fault> {
    let stem = path.file_stem().unwrap_or("mesh".as_ref()).to_string_lossy();
    let mut warnings = Vec::new();
    let finish = |draft: Draft, warnings: &mut _| {
        draft.finish(warnings, progress).map(|mesh| Model::new(mesh, Description::default()))
    };
    let mut model = match Format::of(&source, path)? {
        Format::Obj => finish(obj::read(source.into_text(), &stem, folder, &mut warnings)?, &mut warnings)?,
        Format::BinaryStl => finish(stl::binary::read(source, &stem, &mut warnings)?, &mut warnings)?,
        Format::TextStl => finish(stl::text::read(source.into_text(), &stem, &mut warnings)?, &mut warnings)?,
        Format::Ply => finish(ply::read(source, &stem, &mut warnings)?, &mut warnings)?,
        Format::Map => map::read(&source.into_whole(limits::MAP_BYTES)?, &mut warnings, progress)?,
        #[cfg(feature = "fbx")]
        Format::Fbx => fbx::read(&source.into_whole(limits::FBX_BYTES)?, &mut warnings, progress)?,
        Format::Gltf => gltf::read(&source.into_whole(limits::GLTF_BYTES)?, folder, &mut warnings)?,
    };
    model.description.is_in_godot_project = folder.is_some() && godot_project_of(path).is_some();
    warnings.extend(warnings::about_dropped(&model.mesh));
    Ok(Model { warnings, ..model }.named(path))
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    const TRIANGLE: &[u8] = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

    /// Does something when the stream before it has been read.
    struct Then<F>(F);

    impl<F: FnMut()> Read for Then<F> {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            self.0();
            Ok(0)
        }
    }

    #[test]
    fn a_load_shows_its_progress_and_stops_when_cancelled() {
        let (half, progress) = (TRIANGLE.repeat(20_000), Progress::default());
        let stream = half.chain(Then(|| progress.cancel())).chain(&half[..]);
        let source = Source::new(stream, 2 * half.len() as u64, &progress).unwrap();
        let fault = read(Path::new("a.obj"), None, source, &progress).unwrap_err();
        assert_eq!(ImportError::new(Path::new("a.obj"), fault).kind(), ErrorKind::Cancelled);
        assert!(progress.stage() == "Reading" && (0.5..0.9).contains(&progress.fraction()));
    }

    #[test]
    fn a_file_that_changes_while_it_is_open_is_noticed_and_hashes_differently() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, TRIANGLE).unwrap();
        let (open, hash) = (OpenFile::new(file.path()).unwrap(), content_hash(file.path()).unwrap());
        assert!(open.check_unchanged().is_ok() && hash == xxhash_rust::xxh3::xxh3_64(TRIANGLE));

        std::fs::write(&file, TRIANGLE.repeat(2)).unwrap();
        assert!(open.check_unchanged().is_err() && hash != content_hash(file.path()).unwrap());
    }
}

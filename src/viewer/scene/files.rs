//! The files of a scene, as they were read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use super::recorded::{self, Recorded};
use super::{Use, godot};
use crate::arrays::Mapped;
use crate::character::Character;
use crate::geometry::{Aabb, Triangle};
use crate::import::{self, Godot, Model};
use crate::level::{Contents, Description};
use crate::mesh::bulk;
use crate::recording::Recording;
use crate::viewer::demo;
use crate::viewer::saved::scene_file::{Hashes, Opening};
use crate::{Mesh, MeshError, Progress, text};

/// About how many triangles stand for the whole mesh.
const SAMPLE: usize = 4096;

#[derive(Clone)]
pub struct Files {
    /// Each file's mesh, in order. Once merged, they are kept only to be merged again round a posed character.
    pub meshes: Vec<Arc<Mesh>>,
    /// The index of its file, and the character.
    pub character: Option<(usize, Character)>,
    /// Whether that is a level with an animated door or the like, and so is part of `level` too.
    pub character_is_level: bool,
    /// The files that are no character, as one.
    pub level: Option<Arc<Contents>>,
    /// One for each file.
    pub descriptions: Vec<Arc<Description>>,
    /// Every file that was read, also those that the others refer to.
    pub sources: Vec<PathBuf>,
    pub visual: Option<Arc<Mesh>>,
    /// The bounds of the level, or else of the character at rest, less any stray triangles.
    pub extent: Aabb,
    /// Where the detail is, if that is a small part of the extent, as a town is of the plain round it.
    pub detail: Option<Aabb>,
    /// The median of their triangles' longest edges.
    pub typical_edge: f64,
    pub recorded: Option<Recorded>,
    pub hashes: Hashes,
    pub warnings: Vec<String>,
}

impl Files {
    pub fn read(opening: &Opening, used_for: Use, progress: &Progress) -> anyhow::Result<Self> {
        let settings = &opening.settings;
        let (mut warnings, mut hashes, mut sources) = (opening.warnings.clone(), Hashes::new(), Vec::new());
        let (recordings, mut paths): (Vec<PathBuf>, Vec<PathBuf>) =
            settings.files.iter().cloned().partition(|path| recorded::is_recording(path));
        if let [first, second, ..] = &recordings[..] {
            anyhow::bail!("{} and {} are both recordings; open one at a time", first.display(), second.display());
        }
        // Hashed now, because by the time of a screenshot the file may be another export.
        let hash_of = |path: &Path| {
            let wants_hash = matches!(used_for, Use::Window | Use::Picture) || opening.hashes.contains_key(path);
            (wants_hash && path.is_file()).then(|| import::content_hash(path).ok()).flatten()
        };
        let recording_hash = recordings.first().and_then(|path| hash_of(path));
        let recording = recordings.first().map(|path| recorded::read(path, used_for, progress)).transpose()?;
        let is_given =
            |file: &PathBuf| settings.files.iter().any(|it| same_file::is_same_file(it, file).unwrap_or(false));
        // One that is given stands in for a namesake that the recording has lost.
        let is_replaced =
            |file: &PathBuf| !file.exists() && settings.files.iter().any(|it| it.file_name() == file.file_name());
        let named = recording.iter().flat_map(Recording::level_files);
        paths.extend(named.filter(|file| !is_given(file) && !is_replaced(file)).cloned());

        let mut note = |path: &Path, hash: Option<u64>, more_warnings: Vec<String>, companions: Vec<PathBuf>| {
            warnings.extend(more_warnings);
            sources.extend(std::iter::once(path.to_owned()).chain(companions));
            if let Some(hash) = hash.map(|hash| format!("{hash:016x}")) {
                if opening.hashes.get(path).is_some_and(|saved| *saved != hash) {
                    warnings.push(format!("{} has changed since this scene was saved", path.display()));
                }
                hashes.insert(path.to_owned(), hash);
            }
        };
        recordings.iter().for_each(|path| note(path, recording_hash, Vec::new(), Vec::new()));
        let mut read = |path: &Path| {
            let is_asked_for = settings.paths().any(|given| given == path);
            let (model, hash) = match demo::load(path) {
                Some(built_in) => (built_in, None),
                None if Godot::opens(path) => {
                    let (godot, hash) =
                        (godot::for_scene(path, opening.saved_as.is_some() || !is_asked_for), hash_of(path));
                    (Ok(godot.load(path, progress)?), hash)
                }
                None => bulk::both(|| import::load_with(path, progress).map_err(Into::into), || hash_of(path)),
            };
            let mut model = if is_asked_for { model? } else { model.context("the recording's level does not open")? };
            let (warnings, companions) = (std::mem::take(&mut model.warnings), std::mem::take(&mut model.companions));
            note(path, hash.map(|hash| hash ^ model.buffers_hash), warnings, companions);
            anyhow::Ok(model)
        };
        let models: Vec<Model> = paths.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
        let visual = settings.check.visual.as_deref().map(&mut read).transpose()?.map(|model| Arc::new(model.mesh));

        let are_levels: Vec<bool> = models.iter().map(|model| model.is_level(&settings.world())).collect();
        let characters =
            || models.iter().enumerate().filter_map(|(file, model)| Some((file, model.character.as_ref()?)));
        let has_clip = |it: &Character| settings.character.clip.as_ref().is_some_and(|clip| it.find_clip(clip).is_ok());
        let character =
            characters().min_by_key(|&(file, it)| (it.skin_joint_count() == 0, !has_clip(it), are_levels[file]));
        let character = character.map(|(file, character)| (file, character.clone()));
        let animated = character.as_ref().map(|&(file, _)| file);
        for (file, _) in characters().filter(|&(file, _)| Some(file) != animated && !are_levels[file]) {
            let name = text::printable(&paths[file].to_string_lossy());
            warnings.push(format!("{name} stands still, because only one file is animated at a time"));
        }
        let character_is_level = animated.is_some_and(|file| are_levels[file]);
        let (mut meshes, descriptions): (Vec<Arc<Mesh>>, Vec<Arc<Description>>) =
            models.into_iter().map(|model| (Arc::new(model.mesh), Arc::new(model.description))).unzip();
        let of_level: Vec<usize> =
            (0..meshes.len()).filter(|&file| Some(file) != animated || character_is_level).collect();
        let level = match of_level[..] {
            [] => None,
            [only] => Some(meshes[only].clone()),
            _ => Some(Arc::new(Mesh::merge(of_level.iter().map(|&file| &*meshes[file]))?)),
        };
        let level = level.map(|mesh| {
            Arc::new(Contents::new(mesh, &Vec::from_iter(of_level.iter().map(|&file| descriptions[file].clone()))))
        });
        let recorded = recordings.first().zip(recording).map(|(path, recording)| Recorded {
            path: path.clone(),
            recording: Arc::new(recording),
            level_files: level.clone(),
            level_paths: of_level.iter().map(|&file| paths[file].clone()).chain([path.clone()]).collect(),
        });
        let level = recorded.as_ref().map(|recorded| Arc::new(recorded.scenery())).or(level);
        let main = level.as_ref().map(|level| &level.mesh).or(meshes.first()).ok_or(MeshError::NoTriangles)?.clone();
        if character.is_none() {
            meshes.clear();
        }
        let files = Self {
            meshes,
            character,
            character_is_level,
            level,
            descriptions,
            sources,
            visual,
            extent: Aabb::EMPTY,
            detail: None,
            typical_edge: 0.0,
            recorded,
            hashes,
            warnings,
        };
        Ok(files.measured(&main))
    }

    /// The same, for a recording that has grown and so has other scenery.
    pub fn with_recording(&self, recording: Arc<Recording>) -> Self {
        let Some(recorded) = self.recorded.clone().map(|before| Recorded { recording, ..before }) else {
            return self.clone();
        };
        let level = Arc::new(recorded.scenery());
        Self { level: Some(level.clone()), recorded: Some(recorded), ..self.clone() }.measured(&level.mesh)
    }

    fn measured(mut self, main: &Mesh) -> Self {
        self.extent = self.visual.iter().map(|mesh| extent_of(mesh)).fold(extent_of(main), Aabb::union);
        if let Some(bodies) = self.recorded.as_ref().map(Recorded::extent_of_bodies).filter(|it| !it.is_empty()) {
            // With no scenery, the mesh is a speck at the origin.
            let all = if main.bounds().diagonal() > 0.0 { self.extent.union(bodies) } else { bodies };
            self.extent = if all.diagonal() > 0.0 { all } else { all.grown(0.5) };
        }
        self.detail = detail_of(main, self.extent).filter(|_| self.level.is_some() && self.recorded.is_none());
        let mut edges: Vec<f64> = sample(main).map(|triangle| triangle.longest_edge()).collect();
        let middle = edges.len() / 2;
        self.typical_edge = *edges.select_nth_unstable_by(middle, f64::total_cmp).1;
        self
    }
}

/// Triangles from all through the mesh.
pub fn sample(mesh: &Mesh) -> std::vec::IntoIter<Triangle> {
    mesh.sample(SAMPLE).into_iter()
}

/// The box that holds all but the outermost twentieth of the corners on each side.
fn core_of(mesh: &Mesh) -> Aabb {
    let corners: Vec<_> = sample(mesh).flat_map(|triangle| triangle.0).collect();
    let mut core = Aabb::EMPTY;
    for axis in 0..3 {
        let mut values: Vec<f64> = corners.iter().map(|corner| corner[axis]).collect();
        let ranks = [values.len() / 20, values.len() - 1 - values.len() / 20];
        [core.min[axis], core.max[axis]] = ranks.mapped(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1);
    }
    core
}

fn detail_of(mesh: &Mesh, extent: Aabb) -> Option<Aabb> {
    /// Framed whole, a place this many times smaller than its ground cannot be made out.
    const SPECK: f64 = 4.0;
    let core = core_of(mesh);
    let near = core.grown(core.diagonal() / 2.0);
    let detail = Aabb::around(sample(mesh).flat_map(|triangle| triangle.0).filter(|&corner| near.contains(corner)));
    (core.diagonal() > 0.0 && detail.diagonal() * SPECK < extent.diagonal()).then_some(detail)
}

/// The bounds to frame. One vertex a thousand kilometres off would otherwise shrink the rest to a speck.
fn extent_of(mesh: &Mesh) -> Aabb {
    let count = mesh.triangle_count() as u32;
    let core = core_of(mesh);
    let near = core.grown(core.diagonal() * 200.0);
    let bounds = if near.contains(mesh.bounds().min) && near.contains(mesh.bounds().max) || core.diagonal() == 0.0 {
        mesh.bounds()
    } else {
        Aabb::around((0..count).flat_map(|index| mesh.triangle(index).0).filter(|&corner| near.contains(corner)))
    };
    // A mesh that is one point still needs a camera.
    if bounds.diagonal() > 0.0 { bounds } else { bounds.grown(0.5) }
}

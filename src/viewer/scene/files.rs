//! The files of a scene, as they were read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Use, godot};
use crate::character::Character;
use crate::geometry::{Aabb, Triangle};
use crate::import::{self, Godot, Model};
use crate::level::{Contents, Description};
use crate::viewer::demo;
use crate::viewer::saved::scene_file::{Hashes, Opening};
use crate::{Mesh, MeshError, Progress, text};

/// About how many triangles stand for the whole mesh.
const SAMPLE: usize = 4096;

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
    pub hashes: Hashes,
    pub warnings: Vec<String>,
}

impl Files {
    pub fn read(opening: &Opening, used_for: Use, progress: &Progress) -> anyhow::Result<Self> {
        let settings = &opening.settings;
        let (mut warnings, mut hashes, mut sources) = (opening.warnings.clone(), Hashes::new(), Vec::new());
        let mut read = |path: &Path| {
            // Hashed now, because by the time of a screenshot the file may be another export.
            let wants_hash = matches!(used_for, Use::Window | Use::Picture) || opening.hashes.contains_key(path);
            let hash = (wants_hash && path.is_file()).then(|| import::content_hash(path).ok()).flatten();
            let mut model = match demo::load(path) {
                Some(built_in) => built_in?,
                None if Godot::opens(path) => {
                    godot::for_scene(path, opening.saved_as.is_some()).load(path, progress)?
                }
                None => import::load_with(path, progress)?,
            };
            warnings.append(&mut model.warnings);
            sources.extend(std::iter::once(path.to_owned()).chain(model.companions.drain(..)));
            if let Some(hash) = hash.map(|hash| format!("{:016x}", hash ^ model.buffers_hash)) {
                if opening.hashes.get(path).is_some_and(|saved| *saved != hash) {
                    warnings.push(format!("{} has changed since this scene was saved", path.display()));
                }
                hashes.insert(path.to_owned(), hash);
            }
            anyhow::Ok(model)
        };
        let models: Vec<Model> = settings.files.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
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
            let name = text::printable(&settings.files[file].to_string_lossy());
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
        let level =
            level.map(|mesh| Arc::new(Contents::new(mesh, of_level.iter().map(|&file| descriptions[file].clone()))));
        let main = level.as_ref().map(|level| &level.mesh).or(meshes.first()).ok_or(MeshError::NoTriangles)?;
        let extent = visual.iter().map(|mesh| extent_of(mesh)).fold(extent_of(main), Aabb::union);
        let detail = detail_of(main, extent).filter(|_| level.is_some());
        let mut edges: Vec<f64> = sample(main).map(|triangle| triangle.longest_edge()).collect();
        edges.sort_by(f64::total_cmp);
        let typical_edge = edges[edges.len() / 2];
        if character.is_none() {
            meshes.clear();
        }
        Ok(Self {
            meshes,
            character,
            character_is_level,
            level,
            descriptions,
            sources,
            visual,
            extent,
            detail,
            typical_edge,
            hashes,
            warnings,
        })
    }
}

/// Triangles from all through the mesh. An odd stride does not fall in step with the rows of a terrain.
pub fn sample(mesh: &Mesh) -> impl Iterator<Item = Triangle> {
    (0..mesh.triangle_count() as u32).step_by((mesh.triangle_count() / SAMPLE) | 1).map(|index| mesh.triangle(index))
}

/// The box that holds all but the outermost twentieth of the corners on each side.
fn core_of(mesh: &Mesh) -> Aabb {
    let corners: Vec<_> = sample(mesh).flat_map(|triangle| triangle.0).collect();
    let mut core = Aabb::EMPTY;
    for axis in 0..3 {
        let mut values: Vec<f64> = corners.iter().map(|corner| corner[axis]).collect();
        values.sort_by(f64::total_cmp);
        let trimmed = values.len() / 20;
        (core.min[axis], core.max[axis]) = (values[trimmed], values[values.len() - 1 - trimmed]);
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

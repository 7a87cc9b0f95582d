//! The files of a scene, as they were read.

use std::path::Path;
use std::sync::Arc;

use super::Use;
use crate::character::Character;
use crate::geometry::{Aabb, Triangle};
use crate::import::{self, Model};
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
    /// All the other files as one mesh.
    pub level: Option<Arc<Mesh>>,
    pub visual: Option<Arc<Mesh>>,
    /// The bounds of the level, or else of the character at rest, less any stray triangles.
    pub extent: Aabb,
    /// The median of their triangles' longest edges.
    pub typical_edge: f64,
    pub hashes: Hashes,
    pub warnings: Vec<String>,
}

impl Files {
    pub fn read(opening: &Opening, used_for: Use, progress: &Progress) -> anyhow::Result<Self> {
        let settings = &opening.settings;
        let (mut warnings, mut hashes) = (Vec::new(), Hashes::new());
        let mut read = |path: &Path| {
            // Hashed now, because by the time of a screenshot the file may be another export.
            let wants_hash = matches!(used_for, Use::Window | Use::Picture) || opening.hashes.contains_key(path);
            let hash = (wants_hash && path.is_file()).then(|| import::content_hash(path).ok()).flatten();
            let mut model = demo::load(path).unwrap_or_else(|| Ok(import::load_with(path, progress)?))?;
            warnings.append(&mut model.warnings);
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

        // A level with a moving door is animated too, so one with a skin comes first.
        let characters =
            || models.iter().enumerate().filter_map(|(file, model)| Some((file, model.character.as_ref()?)));
        let has_clip = |it: &Character| settings.character.clip.as_ref().is_some_and(|clip| it.find_clip(clip).is_ok());
        let character = characters().min_by_key(|(_, it)| (it.skin_joint_count() == 0, !has_clip(it)));
        let character = character.map(|(file, character)| (file, character.clone()));
        for (file, _) in characters().filter(|(file, _)| character.as_ref().is_some_and(|(own, _)| own != file)) {
            let name = text::printable(&settings.files[file].to_string_lossy());
            warnings.push(format!("{name} stands still, because only one file is animated at a time"));
        }
        let mut meshes: Vec<Arc<Mesh>> = models.into_iter().map(|model| Arc::new(model.mesh)).collect();
        let is_level = |file: usize| character.as_ref().is_none_or(|&(own, _)| own != file);
        let level = match meshes.iter().enumerate().filter(|&(file, _)| is_level(file)).collect::<Vec<_>>()[..] {
            [] => None,
            [(_, only)] => Some(only.clone()),
            ref several => Some(Arc::new(Mesh::merge(several.iter().map(|(_, mesh)| &***mesh))?)),
        };
        let main = level.as_ref().or(meshes.first()).ok_or(MeshError::NoTriangles)?;
        let extent = visual.iter().map(|mesh| extent_of(mesh)).fold(extent_of(main), Aabb::union);
        let mut edges: Vec<f64> = sample(main).map(|triangle| triangle.longest_edge()).collect();
        edges.sort_by(f64::total_cmp);
        let typical_edge = edges[edges.len() / 2];
        if character.is_none() {
            meshes.clear();
        }
        Ok(Self { meshes, character, level, visual, extent, typical_edge, hashes, warnings })
    }
}

/// Triangles from all through the mesh. An odd stride does not fall in step with the rows of a terrain.
pub fn sample(mesh: &Mesh) -> impl Iterator<Item = Triangle> {
    (0..mesh.triangle_count() as u32).step_by((mesh.triangle_count() / SAMPLE) | 1).map(|index| mesh.triangle(index))
}

/// The bounds to frame. One vertex a thousand kilometres off would otherwise shrink the rest to a speck.
fn extent_of(mesh: &Mesh) -> Aabb {
    let count = mesh.triangle_count() as u32;
    let corners: Vec<_> = sample(mesh).flat_map(|triangle| triangle.0).collect();
    let mut core = Aabb::EMPTY;
    for axis in 0..3 {
        let mut values: Vec<f64> = corners.iter().map(|corner| corner[axis]).collect();
        values.sort_by(f64::total_cmp);
        let trimmed = values.len() / 20;
        (core.min[axis], core.max[axis]) = (values[trimmed], values[values.len() - 1 - trimmed]);
    }
    let near = core.grown(core.diagonal() * 200.0);
    let bounds = if near.contains(mesh.bounds().min) && near.contains(mesh.bounds().max) || core.diagonal() == 0.0 {
        mesh.bounds()
    } else {
        Aabb::around((0..count).flat_map(|index| mesh.triangle(index).0).filter(|&corner| near.contains(corner)))
    };
    // A mesh that is one point still needs a camera.
    if bounds.diagonal() > 0.0 { bounds } else { bounds.grown(0.5) }
}

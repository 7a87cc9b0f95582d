//! What is built over the mesh: its collision shape, the tree, the grid and the part boxes.

use std::sync::Arc;

use glam::DVec3;

use super::{Derived, Memo, Outcome, Same, Scene, Unready};
use crate::boxes::{BoxOptions, PartBoxes};
use crate::level::{BodyKind, Contents, Level, LevelOptions, NOTHING_COLLIDES, Shapes};
use crate::mesh::bulk;
use crate::query::{Answer, Collider, IndexKind, RayHit, Request, RequestError, Target};
use crate::spatial::{CellSurvey, Grid, HistogramBar, SizeEstimate};
use crate::viewer::settings::ShownShape;
use crate::{Mesh, NameFilter, NormalSource, Up};

const HISTOGRAM_BARS: usize = 24;

#[derive(Default)]
pub struct Caches {
    level: Derived<Same<Contents>, LevelOptions, Level>,
    /// Over the collision mesh with its planes reaching to the horizon, where it has any.
    query_collider: Derived<Same<Mesh>, (), Collider>,
    kill_mesh: Memo<Same<Level>, Option<Arc<Mesh>>>,
    kill_volumes: Derived<Same<Mesh>, (), Collider>,
    collider: Derived<Same<Mesh>, (), Collider>,
    /// Over the mesh as it was opened, where that is not what collides.
    opened_collider: Derived<Same<Mesh>, (), Collider>,
    grid: Derived<Same<Mesh>, Option<f64>, Grid>,
    histogram: Derived<(), Same<Grid>, Vec<HistogramBar>>,
    estimates: Derived<Same<Collider>, f64, Vec<SizeEstimate>>,
    boxes: Derived<Same<Mesh>, BoxOptions, PartBoxes>,
    mismatched: Derived<Same<Mesh>, (), Vec<u32>>,
}

/// A request with all that it needs, so that any thread can answer it.
pub struct Asked {
    request: Request,
    pub level: Arc<Level>,
    mesh: Arc<Mesh>,
    up: Up,
    normals: NormalSource,
    collider: Option<Arc<Collider>>,
    pub(super) grid: Option<Arc<Grid>>,
}

impl Asked {
    /// With the triangle numbers of the collision mesh.
    pub fn answer(&self) -> Result<Answer, RequestError> {
        const FETCHED: &str = "Scene::ask fetches the index that the request uses";
        let (collider, grid) =
            (|| self.collider.as_deref().expect(FETCHED), || Ok(self.grid.as_deref().expect(FETCHED)));
        self.request.answer(&Target {
            mesh: &self.mesh,
            up: self.up,
            normals: self.normals,
            admits: &|triangle, start| self.level.admits(triangle, start, u32::MAX),
            collider: &collider,
            grid: &grid,
        })
    }
}

/// What collides, and the indexes over it.
#[derive(Clone, Copy)]
pub struct Collision<'a> {
    scene: &'a Scene,
    caches: &'a Caches,
}

impl Scene {
    pub fn collision(&self) -> Collision<'_> {
        Collision { scene: self, caches: &self.collision_caches }
    }
}

impl Collision<'_> {
    pub fn level(&self) -> Outcome<Level> {
        let (contents, settings) = (self.scene.contents(), &self.scene.settings);
        // The file stays loaded when choosing it is undone.
        let visual = self.scene.files.visual.clone().filter(|_| settings.check.visual.is_some());
        let options = LevelOptions { visual, ..settings.level_options() };
        self.caches.level.get(&self.scene.workshop, Same(contents.clone()), options.clone(), move |progress| {
            Ok(Level::new(&contents, &options, progress)?)
        })
    }

    /// Which geometry collides and which is seen.
    pub fn shapes(&self) -> Outcome<Shapes> {
        self.level()?.shapes().cloned().ok_or(Unready::Absent(NOTHING_COLLIDES))
    }

    /// The level as a GLB file.
    pub fn exported(&self) -> anyhow::Result<Vec<u8>> {
        let level = self.level()?;
        anyhow::ensure!(
            level.bodies().iter().any(|body| body.collides || body.seen),
            "every body is ignored, so there is nothing to export"
        );
        let bytes = level.to_glb(&self.scene.settings.world());
        anyhow::ensure!(
            u32::try_from(bytes.len()).is_ok(),
            "the level is larger than the 4 GiB that a GLB file can hold"
        );
        Ok(bytes)
    }

    /// What kills the player, if anything does.
    pub fn kill_volumes(&self) -> Result<Option<Arc<Collider>>, Unready> {
        let level = self.level()?;
        let mesh = self.caches.kill_mesh.get(Same(level.clone()), || level.kill_volumes());
        Option::clone(&mesh).map(|mesh| self.collider_of(&self.caches.kill_volumes, mesh)).transpose()
    }

    /// What queries run on. It numbers the collision mesh's triangles alike, and may have more.
    pub fn query_collider(&self) -> Outcome<Collider> {
        match self.level()?.query_mesh() {
            None => self.opened_collider(),
            Some(mesh) if Arc::ptr_eq(mesh, &self.mesh()?) => self.collider(),
            Some(mesh) => self.collider_of(&self.caches.query_collider, mesh.clone()),
        }
    }

    pub fn mesh(&self) -> Outcome<Mesh> {
        Ok(self.shapes()?.collision().clone())
    }

    pub fn collider(&self) -> Outcome<Collider> {
        self.collider_of(&self.caches.collider, self.mesh()?)
    }

    pub(super) fn opened_collider(&self) -> Outcome<Collider> {
        let level = self.level()?;
        match level.collision_mesh() {
            Some(collision) if Arc::ptr_eq(collision, level.mesh()) => self.collider(),
            _ => self.collider_of(&self.caches.opened_collider, level.mesh().clone()),
        }
    }

    fn collider_of(&self, cache: &Derived<Same<Mesh>, (), Collider>, mesh: Arc<Mesh>) -> Outcome<Collider> {
        cache.get(&self.scene.workshop, Same(mesh.clone()), (), |progress| {
            progress.begin("Building the tree", 1)?;
            Ok(Collider::new(mesh))
        })
    }

    pub fn grid(&self) -> Outcome<Grid> {
        let (mesh, size) = (self.mesh()?, self.scene.settings.grid.cell_size);
        self.caches.grid.get(&self.scene.workshop, Same(mesh.clone()), size, move |progress| {
            Ok(Grid::build(&mesh, size, progress)?)
        })
    }

    pub fn grid_histogram(&self) -> Outcome<Vec<HistogramBar>> {
        let grid = self.grid()?;
        self.caches
            .histogram
            .get(&self.scene.workshop, (), Same(grid.clone()), move |_| Ok(grid.histogram(HISTOGRAM_BARS)))
    }

    /// What other cell sizes would cost, for a probe of the present radius.
    pub fn grid_estimates(&self) -> Outcome<Vec<SizeEstimate>> {
        let (collider, grid, radius) =
            (self.collider()?, self.grid()?, self.scene.settings.probe.radius.unwrap_or(0.0));
        self.caches.estimates.get(&self.scene.workshop, Same(collider.clone()), radius, move |_| {
            let mesh = collider.mesh();
            Ok(CellSurvey::new(mesh, &grid).estimates(mesh, collider.tree(), grid.cell_size(), radius))
        })
    }

    pub fn box_options(&self) -> BoxOptions {
        let (settings, mut options) = (&self.scene.settings.boxes, BoxOptions::default());
        (options.parts, options.kind, options.splits) =
            (NameFilter::new(&settings.parts), settings.kind, settings.splits);
        options.part_fits = settings.part_fits.clone();
        options
    }

    pub fn boxes(&self) -> Outcome<PartBoxes> {
        let (mesh, options) = (self.scene.mesh(), self.box_options());
        self.caches.boxes.get(&self.scene.workshop, Same(mesh.clone()), options.clone(), move |progress| {
            Ok(PartBoxes::build(&mesh, &options, progress)?)
        })
    }

    /// The triangles whose file normals point against their winding.
    pub fn mismatched_faces(&self) -> Outcome<Vec<u32>> {
        let mesh = self.scene.mesh();
        self.caches.mismatched.get(&self.scene.workshop, Same(mesh.clone()), (), move |_| {
            let with_normals = if mesh.has_vertex_normals() { mesh.triangle_count() } else { 0 };
            Ok(bulk::gather(with_normals, |index| Some(index as u32).filter(|&it| mesh.normals_disagree(it))))
        })
    }

    pub fn ask(&self, request: Request) -> Result<Asked, Unready> {
        let uses = |index| request.index_used() == index;
        let collider = uses(IndexKind::Tree).then(|| self.query_collider()).transpose()?;
        Ok(Asked {
            request,
            level: self.level()?,
            mesh: collider.as_ref().map_or_else(|| self.mesh(), |collider| Ok(collider.mesh().clone()))?,
            up: self.scene.settings.up,
            normals: self.scene.settings.normals.source,
            collider,
            grid: uses(IndexKind::Grid).then(|| self.grid()).transpose()?,
        })
    }

    /// The name of the body or part that a triangle of [`Self::query_collider`] belongs to.
    pub fn name_of(&self, triangle: u32) -> String {
        let Ok(collider) = self.query_collider() else { return String::new() };
        let mesh = Some(collider.mesh()).filter(|mesh| (triangle as usize) < mesh.triangle_count());
        mesh.map_or_else(String::new, |mesh| super::words::name(&mesh.parts()[mesh.part_of(triangle)].name))
    }

    /// The first triangle of [`Scene::mesh`] that can be seen along a line.
    pub fn pick(&self, [from, to]: [DVec3; 2]) -> Option<RayHit> {
        let (collider, level, settings) = (self.opened_collider().ok()?, self.level().ok()?, &self.scene.settings);
        let (view, has_second_file) = (&settings.view, settings.check.visual.is_some());
        let is_seen = |hit: &RayHit| {
            let Some(body) = level.body_at(hit.triangle) else { return false };
            // A trigger would catch every click on what is in it.
            let is_collision = body.collides && body.kind != BodyKind::Trigger && settings.bodies.shows(body);
            let is_drawn = match settings.check.shape {
                ShownShape::Both => body.seen || is_collision,
                ShownShape::Collision => is_collision,
                ShownShape::Visible => body.seen || has_second_file,
            };
            let is_hidden = !is_drawn || view.hidden_parts.contains(&body.name);
            !(is_hidden || view.cull_back_faces && hit.back_face)
                && view.clip_plane.is_none_or(|clip| clip.keeps(hit.point))
        };
        // A collider often lies in the very faces of its mesh, and of the two it is the one that is wanted.
        let tie = level.mesh().rounding_within(level.mesh().bounds()) / from.distance(to);
        let rank = |hit: &RayHit| {
            if level.body_at(hit.triangle).is_some_and(|body| body.collides) { hit.t - tie } else { hit.t }
        };
        let mut first: Option<RayHit> = None;
        collider.for_each_ray_hit(from, to, |hit| {
            if first.is_none_or(|first| rank(&hit) < rank(&first)) && is_seen(&hit) {
                first = Some(hit);
            }
        });
        first
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let Some(level) = self.caches.level.peek() else { return Vec::new() };
        let of_grid = |mesh: &Arc<Mesh>| {
            self.caches.grid.peek().filter(|_| self.caches.grid.is_based_on(&Same(mesh.clone())))?.warning(mesh)
        };
        let of_collision = level
            .collision_mesh()
            .map_or_else(|| self.scene.replay().is_none().then(|| NOTHING_COLLIDES.to_owned()), of_grid);
        level.warnings().iter().cloned().chain(of_collision).collect()
    }
}

//! What is built over the mesh: its collision shape, the tree, the grid and the part boxes.

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::{Derived, Outcome, Same, Scene, Unready};
use crate::boxes::{BoxOptions, PartBoxes};
use crate::level::Shapes;
use crate::query::{Answer, Collider, IndexKind, RayHit, Request, RequestError, Target};
use crate::spatial::{CellSurvey, Grid, HistogramBar, SizeEstimate};
use crate::viewer::settings::ShownShape;
use crate::{Mesh, NameFilter, NormalSource, Up};

const HISTOGRAM_BARS: usize = 24;

#[derive(Default)]
pub struct Caches {
    shapes: Derived<Same<Mesh>, Vec<String>, Shapes>,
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
    /// Which geometry collides and which is seen.
    pub fn shapes(&self) -> Outcome<Shapes> {
        let (mesh, visual, named) =
            (self.scene.mesh(), self.scene.files.visual.clone(), self.scene.settings.check.collision.clone());
        self.caches.shapes.get(&self.scene.workshop, Same(mesh.clone()), named.clone(), move |progress| {
            Ok(Shapes::new(mesh, visual, &NameFilter::new(named), progress)?)
        })
    }

    pub fn mesh(&self) -> Outcome<Mesh> {
        Ok(self.shapes()?.collision().clone())
    }

    pub fn collider(&self) -> Outcome<Collider> {
        self.collider_of(&self.caches.collider, self.mesh()?)
    }

    pub(super) fn opened_collider(&self) -> Outcome<Collider> {
        if self.shapes()?.is_renumbered() {
            self.collider_of(&self.caches.opened_collider, self.scene.mesh())
        } else {
            self.collider()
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

    fn box_options(&self) -> BoxOptions {
        let (settings, mut options) = (&self.scene.settings.boxes, BoxOptions::default());
        (options.parts, options.kind, options.splits) =
            (NameFilter::new(&settings.parts), settings.kind, settings.splits);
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
            Ok((0..mesh.triangle_count() as u32)
                .into_par_iter()
                .filter(|&index| mesh.normals_disagree(index))
                .collect())
        })
    }

    pub fn ask(&self, request: Request) -> Result<Asked, Unready> {
        let uses = |index| request.index_used() == index;
        Ok(Asked {
            request,
            mesh: self.mesh()?,
            up: self.scene.settings.up,
            normals: self.scene.settings.normals.source,
            collider: uses(IndexKind::Tree).then(|| self.collider()).transpose()?,
            grid: uses(IndexKind::Grid).then(|| self.grid()).transpose()?,
        })
    }

    /// The first triangle of [`Scene::mesh`] that can be seen along a line.
    pub fn pick(&self, [from, to]: [DVec3; 2]) -> Option<RayHit> {
        let (collider, shapes, view) = (self.opened_collider().ok()?, self.shapes().ok()?, &self.scene.settings.view);
        let is_seen = |hit: &RayHit| {
            let part = collider.mesh().part_of(hit.triangle);
            let is_other_shape = self.scene.settings.check.shape == ShownShape::Visible
                && self.scene.files.visual.is_none()
                && !shapes.role(part).is_seen();
            let is_hidden = is_other_shape || view.hidden_parts.contains(&collider.mesh().parts()[part].name);
            !(is_hidden || view.cull_back_faces && hit.back_face)
                && view.clip_plane.is_none_or(|clip| clip.keeps(hit.point))
        };
        let mut first: Option<RayHit> = None;
        collider.for_each_ray_hit(from, to, |hit| {
            if first.is_none_or(|first| hit.t < first.t) && is_seen(&hit) {
                first = Some(hit);
            }
        });
        first
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let Some(shapes) = self.caches.shapes.peek() else { return Vec::new() };
        let grid = self.caches.grid.peek().filter(|_| self.caches.grid.is_based_on(&Same(shapes.collision().clone())));
        shapes.warnings().into_iter().chain(grid.and_then(|grid| grid.warning(shapes.collision()))).collect()
    }
}

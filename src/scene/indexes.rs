//! What is built over the mesh: its collision shape, the tree, the grid and the part boxes.

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::{Derived, Outcome, Same, Scene, Unready};
use crate::boxes::{BoxOptions, PartBoxes};
use crate::fit::Shapes;
use crate::query::{Answer, Collider, IndexKind, RayHit, Request, RequestError, Target};
use crate::settings::ShownShape;
use crate::spatial::{CellSurvey, Grid, HistogramBar, SizeEstimate};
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

impl Scene {
    /// Which geometry collides and which is seen.
    pub fn shapes(&self) -> Outcome<Shapes> {
        let (mesh, visual, named) = (self.mesh(), self.files.visual.clone(), self.settings.check.collision.clone());
        self.index_caches.shapes.get(&self.workshop, Same(mesh.clone()), named.clone(), move |progress| {
            Ok(Shapes::new(mesh, visual, &NameFilter::new(named), progress)?)
        })
    }

    pub fn collision_mesh(&self) -> Outcome<Mesh> {
        Ok(self.shapes()?.collision().clone())
    }

    pub fn collider(&self) -> Outcome<Collider> {
        self.collider_of(&self.index_caches.collider, self.collision_mesh()?)
    }

    pub(super) fn opened_collider(&self) -> Outcome<Collider> {
        if self.shapes()?.is_renumbered() {
            self.collider_of(&self.index_caches.opened_collider, self.mesh())
        } else {
            self.collider()
        }
    }

    fn collider_of(&self, cache: &Derived<Same<Mesh>, (), Collider>, mesh: Arc<Mesh>) -> Outcome<Collider> {
        cache.get(&self.workshop, Same(mesh.clone()), (), |progress| {
            progress.begin("Building the tree", 1)?;
            Ok(Collider::new(mesh))
        })
    }

    pub fn grid(&self) -> Outcome<Grid> {
        let (mesh, size) = (self.collision_mesh()?, self.settings.grid.cell_size);
        self.index_caches
            .grid
            .get(&self.workshop, Same(mesh.clone()), size, move |progress| Ok(Grid::build(&mesh, size, progress)?))
    }

    pub fn grid_histogram(&self) -> Outcome<Vec<HistogramBar>> {
        let grid = self.grid()?;
        self.index_caches
            .histogram
            .get(&self.workshop, (), Same(grid.clone()), move |_| Ok(grid.histogram(HISTOGRAM_BARS)))
    }

    /// What other cell sizes would cost, for a probe of the present radius.
    pub fn grid_estimates(&self) -> Outcome<Vec<SizeEstimate>> {
        let (collider, grid, radius) = (self.collider()?, self.grid()?, self.settings.probe.radius.unwrap_or(0.0));
        self.index_caches.estimates.get(&self.workshop, Same(collider.clone()), radius, move |_| {
            let mesh = collider.mesh();
            Ok(CellSurvey::new(mesh, &grid).estimates(mesh, collider.tree(), grid.cell_size(), radius))
        })
    }

    fn box_options(&self) -> BoxOptions {
        let (settings, mut options) = (&self.settings.boxes, BoxOptions::default());
        (options.parts, options.kind, options.splits) =
            (NameFilter::new(&settings.parts), settings.kind, settings.splits);
        options
    }

    pub fn boxes(&self) -> Outcome<PartBoxes> {
        let (mesh, options) = (self.mesh(), self.box_options());
        self.index_caches.boxes.get(&self.workshop, Same(mesh.clone()), options.clone(), move |progress| {
            Ok(PartBoxes::build(&mesh, &options, progress)?)
        })
    }

    /// The triangles whose file normals point against their winding.
    pub fn mismatched_faces(&self) -> Outcome<Vec<u32>> {
        let mesh = self.mesh();
        self.index_caches.mismatched.get(&self.workshop, Same(mesh.clone()), (), move |_| {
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
            mesh: self.collision_mesh()?,
            up: self.settings.up,
            normals: self.settings.normals.source,
            collider: uses(IndexKind::Tree).then(|| self.collider()).transpose()?,
            grid: uses(IndexKind::Grid).then(|| self.grid()).transpose()?,
        })
    }

    /// The first triangle of [`Self::mesh`] that can be seen along a line.
    pub fn pick(&self, [from, to]: [DVec3; 2]) -> Option<RayHit> {
        let (collider, shapes, view) = (self.opened_collider().ok()?, self.shapes().ok()?, &self.settings.view);
        let is_seen = |hit: &RayHit| {
            let part = collider.mesh().part_of(hit.triangle);
            let is_other_shape = self.settings.check.shape == ShownShape::Visible
                && self.files.visual.is_none()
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

    pub(super) fn index_warnings(&self) -> Vec<String> {
        let Some(shapes) = self.index_caches.shapes.peek() else { return Vec::new() };
        let grid = self
            .index_caches
            .grid
            .peek()
            .filter(|_| self.index_caches.grid.is_based_on(&Same(shapes.collision().clone())));
        shapes.warnings().into_iter().chain(grid.and_then(|grid| grid.warning(shapes.collision()))).collect()
    }
}

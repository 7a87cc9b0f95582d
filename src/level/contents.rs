//! The files of a level, with triangles for every body that they declare.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::description::{Declared, Description, PartFacts, Player};
use super::facets::Facets;
use super::{Body, BodyShape};
use crate::geometry::{Aabb, OrientedBox};
use crate::mesh::{RawMesh, bulk};
use crate::{Mesh, MeshError, Progress};

/// All that can be known of a level before any option is.
#[derive(Clone, Debug)]
pub(crate) struct Contents {
    /// The files' own triangles, and after them a part for each declared body that had none.
    pub mesh: Arc<Mesh>,
    /// The files' own triangles alone.
    pub own: Arc<Mesh>,
    pub(super) files: Vec<File>,
    /// For each part of `mesh`.
    declared: Arc<Vec<Option<Box<Body>>>>,
    /// Planes, which get their triangles once the size of the rest is known. Each has the number of its file.
    pub(super) endless: Vec<(usize, Body)>,
}

#[derive(Clone, Debug)]
pub(super) struct File {
    pub description: Arc<Description>,
    first_part: usize,
}

impl Contents {
    /// `descriptions` has one entry for each file that `own` was merged from.
    pub fn new(own: Arc<Mesh>, descriptions: &[Arc<Description>]) -> Self {
        let first_part = |file: usize| own.parts().partition_point(|part| part.file < file);
        let files = descriptions.iter().cloned().enumerate();
        let files: Vec<File> =
            files.map(|(file, description)| File { description, first_part: first_part(file) }).collect();
        let (mut declared, mut endless, mut lacking) = (vec![None; own.parts().len()], Vec::new(), Vec::new());
        for (number, file) in files.iter().enumerate() {
            for each in &file.description.declared {
                match each.part {
                    // A posed character may have lost a part.
                    Some(part) if file.first_part + part >= declared.len() => {}
                    Some(part) => declared[file.first_part + part] = Some(&each.body),
                    None if each.body.shape.is_endless() => endless.push((number, each.body.clone())),
                    None => lacking.push((number, each.body.clone())),
                }
            }
        }
        let declared = Arc::new(bulk::map(declared, |body| body.cloned().map(Box::new)));
        let mut contents = Self { mesh: Arc::clone(&own), own, files, declared, endless };
        let mut shared = SharedFacets::default();
        contents.add(lacking.into_iter().map(|(file, body)| (file, shared.in_world(&body), body)));
        contents
    }

    pub fn of_mesh(mesh: Arc<Mesh>) -> Self {
        let files = mesh.parts().last().map_or(0, |part| part.file) + 1;
        Self::new(mesh, &vec![Arc::default(); files])
    }

    /// The files, if there are any, and after them bodies that belong to none.
    pub fn with_bodies(files: Option<&Self>, bodies: Vec<Body>) -> Self {
        let declared = bodies.into_iter().map(|body| Declared { body, part: None, node: None }).collect();
        let mut description = Description { declared, is_complete: true, has_no_triangles: true, ..Default::default() };
        let Some(mut contents) = files.cloned() else {
            // A mesh needs a triangle. This one has no area, and neither collides nor is seen.
            let speck = || Mesh::from_indexed(&[DVec3::ZERO], &[[0; 3]]).expect("its corner is there");
            let mesh = description.mesh_of_colliders().unwrap_or_else(|_| speck());
            return Self::new(Arc::new(mesh), &[Arc::new(description)]);
        };
        let (file, mut shared) = (contents.files.len(), SharedFacets::default());
        let bodies = std::mem::take(&mut description.declared).into_iter().map(|declared| declared.body);
        let (planes, bounded): (Vec<Body>, Vec<Body>) = bodies.partition(|body| body.shape.is_endless());
        contents.files.push(File { description: Arc::new(description), first_part: contents.mesh.parts().len() });
        contents.endless.extend(planes.into_iter().map(|body| (file, body)));
        contents.add(bounded.iter().map(|body| (file, shared.in_world(body), body.clone())));
        contents
    }

    /// The same, with each plane cut off `margin` beyond everything else.
    pub(super) fn with_planes(&self, planes: Vec<(usize, Body)>, margin: f64) -> Self {
        let (mut contents, around) = (self.clone(), self.mesh.bounds());
        contents.add(planes.into_iter().map(|(file, body)| (file, plane_facets(&body, around, margin), body)));
        contents
    }

    fn add(&mut self, bodies: impl Iterator<Item = (usize, Facets, Body)>) {
        let mut bodies = bodies.filter(|(_, facets, _)| !facets.faces.is_empty()).peekable();
        if bodies.peek().is_none() {
            return;
        }
        let mut raw = RawMesh { origin: self.mesh.origin(), ..RawMesh::default() };
        raw.append(&self.mesh, &|_| true);
        let mut files: Vec<usize> = self.mesh.parts().iter().map(|part| part.file).collect();
        for (file, facets, body) in bodies {
            raw.push_part(&body.name, &facets.points, &facets.faces);
            Arc::make_mut(&mut self.declared).push(Some(Box::new(body)));
            files.push(file);
        }
        self.mesh = Arc::new(raw.finish().expect("it had triangles before").with_files(files));
    }

    pub fn has_declared_bodies(&self) -> bool {
        self.declared.iter().any(Option::is_some) || !self.endless.is_empty()
    }

    /// The body that a file declares for a part.
    pub(super) fn declared(&self, part: usize) -> Option<&Body> {
        self.declared.get(part)?.as_deref()
    }

    pub fn player(&self) -> Option<&Player> {
        self.files.iter().find_map(|file| file.description.player.as_ref())
    }

    /// Whether an author drew a part, which is not so of those made for declared bodies.
    pub fn is_own(&self, part: usize) -> bool {
        part < self.own.parts().len() && !self.description_of(part).has_no_triangles
    }

    /// Whether a part's triangles stand for a declared shape that is no mesh.
    pub fn is_faceted_by_us(&self, part: usize) -> bool {
        self.declared(part).is_some_and(|body| body.shape.is_faceted_by_us())
    }

    pub(super) fn description_of(&self, part: usize) -> &Description {
        &self.files[self.mesh.parts()[part].file].description
    }

    pub(super) fn facts_of(&self, part: usize) -> Option<&PartFacts> {
        self.description_of(part).parts.get(self.number_in_file(part)?)
    }

    pub(super) fn ancestors(&self, part: usize) -> impl Iterator<Item = &str> {
        self.number_in_file(part).into_iter().flat_map(move |number| self.description_of(part).ancestors(number))
    }

    fn number_in_file(&self, part: usize) -> Option<usize> {
        Some(part - self.files[self.own.parts().get(part)?.file].first_part)
    }
}

/// Makes the triangles of each shape once, however many instances it has.
#[derive(Default)]
struct SharedFacets(FxHashMap<*const BodyShape, Facets>);

impl SharedFacets {
    fn in_world(&mut self, body: &Body) -> Facets {
        let make = || body.shape.facets(&Progress::default()).expect("nothing can cancel it");
        self.0.entry(Arc::as_ptr(&body.shape)).or_insert_with(make).placed(&body.transform)
    }
}

/// The piece of a plane that lies under a box and `margin` beyond it, in the world.
pub(super) fn plane_facets(plane: &Body, around: Aabb, margin: f64) -> Facets {
    let BodyShape::Plane { half_extents } = *plane.shape else { return Facets::default() };
    // Whole multiples of a round number, so that the rim does not move with every edit of the level.
    let step = 10_f64.powf(margin.log10().floor());
    let around = around.grown(margin);
    let around = Aabb { min: (around.min / step).floor() * step, max: (around.max / step).ceil() * step };
    let local = OrientedBox::from(around).transformed(&plane.transform.inverse()).bounds();
    let pick = |sized: DVec2, cut: DVec2| DVec2::select(half_extents.is_finite_mask(), sized, cut);
    Facets::of_rectangle(pick(-half_extents, local.min.xz()), pick(half_extents, local.max.xz()))
        .placed(&plane.transform)
}

impl Description {
    /// The mesh of a file that has colliders and nothing to see.
    pub fn mesh_of_colliders(&mut self) -> Result<Mesh, MeshError> {
        /// How far a plane with nothing else to go by is drawn, until a level gives it its size.
        const LONE_PLANE: f64 = 10.0;
        let mut shared = SharedFacets::default();
        let mut parts: Vec<(String, Facets)> = Vec::new();
        for declared in &mut self.declared {
            let facets = shared.in_world(&declared.body);
            if !facets.faces.is_empty() {
                declared.part = Some(parts.len());
                parts.push((declared.body.name.clone(), facets));
            }
        }
        if let (true, Some(plane)) = (parts.is_empty(), self.declared.iter().find(|it| it.body.shape.is_endless())) {
            let middle = Aabb::around([plane.body.transform.translation]);
            parts.push((plane.body.name.clone(), plane_facets(&plane.body, middle, LONE_PLANE)));
        }
        let sample: Vec<DVec3> = parts.iter().flat_map(|(_, facets)| facets.points.iter().take(64)).copied().collect();
        let mut raw = RawMesh { origin: crate::mesh::choose_origin(&sample), ..RawMesh::default() };
        parts.iter().for_each(|(name, facets)| raw.push_part(name, &facets.points, &facets.faces));
        (self.has_no_triangles, self.parts) = (true, Vec::new());
        raw.finish()
    }
}

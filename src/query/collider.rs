//! The public face of the queries.

use std::sync::Arc;

use glam::DVec3;

use super::session::{Filter, Session, faces};
use super::{Closest, Contact, ContactPoint, RayHit, Shape, Slide, SweepHit};
use crate::geometry::Aabb;
use crate::spatial::Tree;
use crate::{Mesh, NormalSource};

/// A mesh with the tree that makes queries on it fast. Any number of threads may share one.
///
/// Both sides of a triangle collide, unless asked through [`Self::front_faces`]. A position that is
/// not finite, or is over 1e37 away, touches nothing.
#[derive(Clone, Debug)]
pub struct Collider {
    mesh: Arc<Mesh>,
    tree: Tree,
}

impl Collider {
    /// Builds the tree, on all cores.
    pub fn new(mesh: impl Into<Arc<Mesh>>) -> Self {
        let mesh = mesh.into();
        Self { tree: Tree::build(&mesh), mesh }
    }

    /// The mesh that it was made from.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// The nearest point of the mesh. The distance and the point are NaN if `at` is not finite.
    pub fn closest(&self, at: DVec3) -> Closest {
        let nowhere = Closest { distance: f64::NAN, point: DVec3::NAN, triangle: 0 };
        self.session(any).closest(at, f64::INFINITY).unwrap_or(nowhere)
    }

    /// What a shape touches when its centre is at `at`.
    pub fn contact(&self, at: DVec3, shape: Shape) -> Contact {
        self.session(any).contact(at, shape)
    }

    /// The point, normal and depth for each triangle of [`Self::contact`].
    pub fn contact_points(&self, at: DVec3, shape: Shape) -> Vec<ContactPoint> {
        self.session(any).contact_points(at, shape)
    }

    /// The first triangle on the segment, ends included. No ray slips between triangles that share corners.
    pub fn ray(&self, from: DVec3, to: DVec3) -> Option<RayHit> {
        self.session(any).ray(from, to)
    }

    /// The first thing that a moving shape hits, at any speed. A shape that rests on a surface is
    /// free to move along it or away.
    pub fn sweep(&self, from: DVec3, to: DVec3, shape: Shape) -> Option<SweepHit> {
        self.session(any).sweep(from, to, shape)
    }

    /// Moves a shape, sliding along what it meets. One that starts overlapping is pushed out first.
    pub fn slide(&self, from: DVec3, to: DVec3, shape: Shape) -> Slide {
        self.session(any).slide(from, to, shape)
    }

    /// The same queries against only the triangles that face the point where each query starts.
    pub fn front_faces(&self, normals: NormalSource) -> FrontFaces<'_> {
        FrontFaces { collider: self, normals }
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Each triangle whose box overlaps `bounds`, once, in an order that depends only on the mesh.
    pub(crate) fn for_each_overlapping(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        self.session(any).for_each_overlapping(bounds, visit);
    }

    /// The same triangles as a list, unless there are more than `most`.
    pub(crate) fn overlapping(&self, bounds: &Aabb, most: usize) -> Option<Vec<u32>> {
        let mut triangles = Vec::with_capacity(64);
        self.session(any).each_overlapping_while(bounds, |index| {
            triangles.push(index);
            triangles.len() <= most
        });
        (triangles.len() <= most).then_some(triangles)
    }

    /// The nearest point within `max_distance` on the triangles that `keep` accepts.
    pub(crate) fn closest_where(&self, at: DVec3, max_distance: f64, keep: impl Fn(u32) -> bool) -> Option<Closest> {
        self.filtered(&keep).closest(at, max_distance)
    }

    pub(crate) fn ray_where(&self, from: DVec3, to: DVec3, keep: impl Fn(u32) -> bool) -> Option<RayHit> {
        self.filtered(&keep).ray(from, to)
    }

    /// Every triangle on the segment, not sorted. A ray through a shared edge hits both neighbours.
    pub(crate) fn for_each_ray_hit(&self, from: DVec3, to: DVec3, mut visit: impl FnMut(RayHit)) {
        self.session(any).for_each_ray_hit(from, to, &mut visit);
    }

    /// As [`Self::sweep`], but what the shape overlaps at the start stops it only from going deeper.
    pub(crate) fn first_block(&self, from: DVec3, to: DVec3, shape: Shape) -> Option<SweepHit> {
        let mut session = self.session(any);
        let (from, to) = (session.local(from)?, session.local(to)?);
        let hit = session.first_block(from, to - from, &session.mover(shape, from, to))?;
        Some(SweepHit { point: session.world(hit.point), ..hit })
    }

    /// Any query, against the triangles that `keep` accepts.
    pub(crate) fn only<'a>(&'a self, keep: impl Fn(u32) -> bool + 'a) -> Session<'a, Tree, Box<Filter<'a>>, ()> {
        self.session(Box::new(keep))
    }

    fn filtered<'a>(&'a self, keep: &'a Filter<'a>) -> Session<'a, Tree, &'a Filter<'a>, ()> {
        self.session(keep)
    }

    fn session<K>(&self, keep: K) -> Session<'_, Tree, K, ()> {
        Session { mesh: &self.mesh, index: &self.tree, keep, observer: () }
    }
}

fn any(_: u32) -> bool {
    true
}

/// A [`Collider`] that skips each triangle for which (start − centroid) · normal < 0.
#[derive(Clone, Copy, Debug)]
pub struct FrontFaces<'a> {
    collider: &'a Collider,
    normals: NormalSource,
}

impl FrontFaces<'_> {
    /// As [`Collider::closest`], or `None` when no triangle faces the point.
    pub fn closest(&self, at: DVec3) -> Option<Closest> {
        self.seen_from(at).closest(at, f64::INFINITY)
    }

    /// As [`Collider::contact`].
    pub fn contact(&self, at: DVec3, shape: Shape) -> Contact {
        self.seen_from(at).contact(at, shape)
    }

    /// As [`Collider::contact_points`].
    pub fn contact_points(&self, at: DVec3, shape: Shape) -> Vec<ContactPoint> {
        self.seen_from(at).contact_points(at, shape)
    }

    /// As [`Collider::ray`].
    pub fn ray(&self, from: DVec3, to: DVec3) -> Option<RayHit> {
        self.seen_from(from).ray(from, to)
    }

    /// As [`Collider::sweep`].
    pub fn sweep(&self, from: DVec3, to: DVec3, shape: Shape) -> Option<SweepHit> {
        self.seen_from(from).sweep(from, to, shape)
    }

    /// As [`Collider::slide`].
    pub fn slide(&self, from: DVec3, to: DVec3, shape: Shape) -> Slide {
        self.seen_from(from).slide(from, to, shape)
    }

    fn seen_from(&self, start: DVec3) -> Session<'_, Tree, Box<Filter<'_>>, ()> {
        self.collider.only(move |index| faces(&self.collider.mesh, index, start, self.normals))
    }
}

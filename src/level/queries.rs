//! Queries on a level, as the game would answer them.

use glam::DVec3;

use super::Level;
use crate::NormalSource;
use crate::query::{Closest, Collider, Contact, ContactPoint, RayHit, Shape, Slide, SweepHit, faces};

/// The queries of a [`Collider`] on a level's fixed bodies.
///
/// A one-sided body counts only with the faces that face the start. Triangles have the numbers of the level's files,
/// and [`Level::body_of`] gives their bodies.
#[derive(Clone, Copy, Debug)]
pub struct Queries<'a> {
    level: &'a Level,
    mask: u32,
}

impl Level {
    /// Queries against the bodies that share a layer with `mask`; `u32::MAX` is all of them. The first builds a tree.
    pub fn queries(&self, mask: u32) -> Queries<'_> {
        Queries { level: self, mask }
    }

    /// The tree over [`Self::query_mesh`], which is built on first use.
    pub(crate) fn query_collider(&self) -> Option<&Collider> {
        let mesh = self.query_mesh()?;
        Some(self.collider.get_or_init(|| Collider::new(mesh.clone())))
    }

    /// Whether a triangle of [`Self::query_mesh`] takes part in a query that starts at a point.
    pub(crate) fn admits(&self, triangle: u32, start: DVec3, mask: u32) -> bool {
        let Some(solid) = &self.with_horizon else { return false };
        if !self.has_one_sided && mask == u32::MAX {
            return true;
        }
        let body = self.body_of(solid.source(triangle));
        shares_a_layer(body.layers, mask)
            && (!body.one_sided || faces(&solid.mesh, triangle, start, NormalSource::Winding))
    }

    /// The number in the level's files of a triangle of [`Self::query_mesh`].
    pub(crate) fn source_of(&self, triangle: u32) -> u32 {
        self.with_horizon.as_ref().map_or(triangle, |solid| solid.source(triangle))
    }
}

/// All layers take in a body that is on none.
pub(crate) fn shares_a_layer(layers: u32, mask: u32) -> bool {
    mask == u32::MAX || layers & mask != 0
}

impl Queries<'_> {
    /// As [`Collider::closest`], or `None` when nothing takes part.
    pub fn closest(&self, at: DVec3) -> Option<Closest> {
        let closest = self.collider()?.only(self.keep(at)).closest(at, f64::INFINITY)?;
        Some(Closest { triangle: self.level.source_of(closest.triangle), ..closest })
    }

    /// As [`Collider::contact`].
    pub fn contact(&self, at: DVec3, shape: Shape) -> Contact {
        let contact =
            self.collider().map(|collider| collider.only(self.keep(at)).contact(at, shape)).unwrap_or_default();
        Contact { triangles: self.sources(&contact.triangles), ..contact }
    }

    /// As [`Collider::contact_points`].
    pub fn contact_points(&self, at: DVec3, shape: Shape) -> Vec<ContactPoint> {
        let points =
            self.collider().into_iter().flat_map(|collider| collider.only(self.keep(at)).contact_points(at, shape));
        points.map(|point| ContactPoint { triangle: self.level.source_of(point.triangle), ..point }).collect()
    }

    /// As [`Collider::ray`].
    pub fn ray(&self, from: DVec3, to: DVec3) -> Option<RayHit> {
        let hit = self.collider()?.only(self.keep(from)).ray(from, to)?;
        Some(RayHit { triangle: self.level.source_of(hit.triangle), ..hit })
    }

    /// As [`Collider::sweep`].
    pub fn sweep(&self, from: DVec3, to: DVec3, shape: Shape) -> Option<SweepHit> {
        let hit = self.collider()?.only(self.keep(from)).sweep(from, to, shape)?;
        Some(SweepHit { triangle: self.level.source_of(hit.triangle), ..hit })
    }

    /// As [`Collider::slide`].
    pub fn slide(&self, from: DVec3, to: DVec3, shape: Shape) -> Slide {
        let Some(collider) = self.collider() else { return Slide::unhindered(from, to) };
        let slide = collider.only(self.keep(from)).slide(from, to, shape);
        Slide { triangles: self.sources(&slide.triangles), ..slide }
    }

    fn collider(&self) -> Option<&Collider> {
        self.level.query_collider()
    }

    fn keep(&self, start: DVec3) -> impl Fn(u32) -> bool {
        move |triangle| self.level.admits(triangle, start, self.mask)
    }

    fn sources(&self, triangles: &[u32]) -> Vec<u32> {
        self.level.with_horizon.as_ref().map(|solid| solid.sources_of(triangles.iter().copied())).unwrap_or_default()
    }
}

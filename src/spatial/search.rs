//! What a query and an index ask of each other.

use glam::Vec4;

use super::{Beam, Boxes, Packet};
use crate::Mesh;
use crate::geometry::{Aabb, Triangle};

/// One query in progress. All coordinates are about the mesh's origin.
pub(crate) trait Search {
    /// Whether the limit falls as triangles are tested, so that it pays to visit near boxes first.
    const NARROWS: bool;

    /// For four boxes, a lower bound on the cost of anything inside, and a bit for each that is
    /// within the limit.
    fn rate(&self, boxes: &Boxes) -> (Vec4, u32);

    /// The highest cost that can still change the answer.
    fn limit(&self) -> f32;

    /// Settles what it can about four triangles without the exact test.
    #[inline]
    fn sift(&mut self, packet: &Packet) -> Sifted {
        let (costs, to_test) = self.rate(&packet.boxes());
        Sifted { costs, to_test, certain: 0 }
    }

    /// Takes a triangle that [`Self::sift`] was certain of.
    fn accept(&mut self, _index: u32) {}

    /// The exact test. Its result must not depend on the order of the calls.
    fn test(&mut self, index: u32, triangle: &Triangle);
}

/// What a search makes of a packet at a glance. Lanes in neither mask cannot matter.
pub(crate) struct Sifted {
    /// A lower bound on each triangle's cost.
    pub costs: Vec4,
    pub to_test: u32,
    pub certain: u32,
}

impl Sifted {
    /// Leaves the triangles whose cost is within the limit to the exact test.
    #[inline]
    pub fn within(costs: Vec4, limit: f32) -> Self {
        Self { costs, to_test: costs.cmple(Vec4::splat(limit)).bitmask(), certain: 0 }
    }
}

/// Watches a search at work. `()` watches nothing and compiles to nothing.
pub(crate) trait Observer {
    /// The search entered a cell or a node, whose box is in the file's coordinates.
    fn visit(&mut self, bounds: impl FnOnce() -> Aabb);

    /// The search looked at these triangles.
    fn test(&mut self, triangles: &[u32]);
}

impl Observer for () {
    #[inline]
    fn visit(&mut self, _: impl FnOnce() -> Aabb) {}

    #[inline]
    fn test(&mut self, _: &[u32]) {}
}

impl<O: Observer> Observer for Option<O> {
    #[inline]
    fn visit(&mut self, bounds: impl FnOnce() -> Aabb) {
        if let Some(observer) = self {
            observer.visit(bounds);
        }
    }

    #[inline]
    fn test(&mut self, triangles: &[u32]) {
        if let Some(observer) = self {
            observer.test(triangles);
        }
    }
}

/// A structure that finds the triangles which may matter to a search.
pub(crate) trait Index {
    /// Offers each such triangle of `mesh`, which the index was built from, once.
    fn search<S: Search>(&self, mesh: &Mesh, search: &mut S, observer: &mut impl Observer);

    /// The same for a search that rates boxes by this thin beam, and wants only the first hit.
    #[inline]
    fn search_along(&self, mesh: &Mesh, _: &Beam, search: &mut impl Search, observer: &mut impl Observer) {
        self.search(mesh, search, observer);
    }
}

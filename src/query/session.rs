//! What every query runs in: a mesh, an index, a choice of triangles and an observer.

use glam::{DVec3, Vec4};

use super::error::LARGEST;
use crate::geometry::{Triangle, rounding};
use crate::spatial::{Beam, Boxes, Index, Observer, Packet, Search, Sifted};
use crate::{Mesh, NormalSource};

/// A query is compiled once for all filters, which are asked only about the few triangles that reach the exact test.
pub(crate) type Filter<'a> = dyn Fn(u32) -> bool + 'a;

/// Each query is a method of this, in a file of its own.
pub(crate) struct Session<'a, I, K, O> {
    pub mesh: &'a Mesh,
    pub index: &'a I,
    /// Whether a triangle takes part.
    pub keep: K,
    pub observer: O,
}

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    #[inline]
    pub fn run<S: Search>(&mut self, search: S) -> S {
        let mut filtered = Filtered { search, keep: &self.keep };
        self.index.search(self.mesh, &mut filtered, &mut self.observer);
        filtered.search
    }

    /// For a search that rates boxes by `beam`, and wants only the first hit.
    #[inline(always)]
    pub fn run_along<S: Search>(&mut self, beam: Beam, search: S) {
        self.index.search_along(self.mesh, &beam, &mut Filtered { search, keep: &self.keep }, &mut self.observer);
    }

    /// A point about the mesh's origin, unless it is not finite or is too far away to compute with.
    #[inline]
    pub fn local(&self, point: DVec3) -> Option<DVec3> {
        let local = point - self.mesh.origin();
        local.abs().cmple(DVec3::splat(10.0 * LARGEST)).all().then_some(local)
    }

    #[inline]
    pub fn world(&self, local: DVec3) -> DVec3 {
        self.mesh.origin() + local
    }

    /// How far a point near `local` may move in rounding to the file's coordinates and back.
    #[inline]
    pub fn rounding(&self, local: DVec3) -> f64 {
        4.0 * f64::EPSILON * (self.mesh.origin().abs() + local.abs()).max_element()
    }
}

struct Filtered<S, K> {
    search: S,
    keep: K,
}

impl<S: Search, K: Fn(u32) -> bool> Search for Filtered<S, K> {
    const NARROWS: bool = S::NARROWS;

    #[inline]
    fn rate(&self, boxes: &Boxes) -> (Vec4, u32) {
        self.search.rate(boxes)
    }

    #[inline]
    fn limit(&self) -> f32 {
        self.search.limit()
    }

    #[inline(always)]
    fn sift(&mut self, packet: &Packet) -> Sifted {
        self.search.sift(packet)
    }

    #[inline]
    fn accept(&mut self, index: u32) {
        if (self.keep)(index) {
            self.search.accept(index);
        }
    }

    #[inline(always)]
    fn test(&mut self, index: u32, triangle: &Triangle) {
        if (self.keep)(index) {
            self.search.test(index, triangle);
        }
    }
}

/// The facing test: whether (point − centroid) · normal ≥ 0.
pub(crate) fn faces(mesh: &Mesh, index: u32, point: DVec3, normals: NormalSource) -> bool {
    let local = point - mesh.origin();
    let centroid = mesh.local_triangle(index).centroid();
    let normal = mesh.normal(index, normals);
    // A point in the plane faces it, whichever way the sum happens to round.
    let rounding = 4.0 * f64::EPSILON * normal.abs().dot(point.abs() + local.abs() + centroid.abs());
    (local - centroid).dot(normal) >= -rounding - rounding::along(centroid, normal)
}

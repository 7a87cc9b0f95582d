//! The triangles near a box.

use wide::f32x4;

use super::session::Session;
use crate::geometry::{Aabb, Triangle};
use crate::spatial::{Boxes, Index, Observer, Region, Search, squared_limit};

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    /// Each triangle whose box overlaps `bounds`, which is in the file's coordinates.
    pub fn for_each_overlapping(&mut self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        if !bounds.min.cmple(bounds.max).all() {
            return;
        }
        let origin = self.mesh.origin();
        let local = bounds.moved(-origin).grown(self.rounding(origin));
        self.for_each_near(local, 0.0, |index, triangle| {
            if triangle.bounds().moved(origin).overlaps(bounds) {
                visit(index);
            }
        });
    }

    /// At least each triangle within `distance` of a box, all about the mesh's origin.
    #[inline]
    pub fn for_each_near(&mut self, bounds: Aabb, distance: f64, visit: impl FnMut(u32, &Triangle)) {
        self.run(NearSearch { region: Region::new(bounds), limit: squared_limit(distance), visit });
    }
}

struct NearSearch<V> {
    region: Region,
    limit: f32,
    visit: V,
}

impl<V: FnMut(u32, &Triangle)> Search for NearSearch<V> {
    const NARROWS: bool = false;

    #[inline]
    fn rate(&self, boxes: &Boxes) -> (f32x4, u32) {
        self.region.rate(boxes, self.limit)
    }

    #[inline]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline]
    fn test(&mut self, index: u32, triangle: &Triangle) {
        (self.visit)(index, triangle);
    }
}

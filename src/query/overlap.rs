//! The triangles near a box.

use glam::Vec4;

use super::session::Session;
use crate::geometry::{Aabb, Triangle};
use crate::spatial::{Boxes, Index, Observer, Region, Search};

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    /// Each triangle whose box overlaps `bounds`, which is in the file's coordinates.
    pub fn for_each_overlapping(&mut self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        if !bounds.min.cmple(bounds.max).all() {
            return;
        }
        let origin = self.mesh.origin();
        let local = bounds.moved(-origin).grown(self.rounding(origin));
        let visit = |index, triangle: &Triangle| {
            if triangle.bounds().moved(origin).overlaps(bounds) {
                visit(index);
            }
        };
        self.for_each_near(local, visit);
    }

    /// Each triangle whose box may overlap `local`, which is about the mesh's origin, as the triangles are.
    pub(super) fn for_each_near(&mut self, local: Aabb, visit: impl FnMut(u32, &Triangle)) {
        self.run(OverlapSearch { region: Region::new(local), visit });
    }
}

struct OverlapSearch<V> {
    region: Region,
    visit: V,
}

impl<V: FnMut(u32, &Triangle)> Search for OverlapSearch<V> {
    const NARROWS: bool = false;

    #[inline]
    fn rate(&self, boxes: &Boxes) -> (Vec4, u32) {
        self.region.rate(boxes, 0.0)
    }

    #[inline]
    fn limit(&self) -> f32 {
        0.0
    }

    #[inline]
    fn test(&mut self, index: u32, triangle: &Triangle) {
        (self.visit)(index, triangle);
    }
}

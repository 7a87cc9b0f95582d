//! The triangles near a box.

use glam::Vec4;

use super::session::Session;
use crate::geometry::{Aabb, Triangle};
use crate::spatial::{Boxes, Index, Observer, Region, Search};

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    /// Each triangle whose box overlaps `bounds`, which is in the file's coordinates.
    #[inline]
    pub fn for_each_overlapping(&mut self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        self.each_overlapping_while(bounds, |index| {
            visit(index);
            true
        });
    }

    /// The same, for as long as `visit` wants more. A few more may come after that.
    #[inline]
    pub fn each_overlapping_while(&mut self, bounds: &Aabb, mut visit: impl FnMut(u32) -> bool) {
        if !bounds.min.cmple(bounds.max).all() {
            return;
        }
        let origin = self.mesh.origin();
        let local = bounds.moved(-origin).grown(self.rounding(origin));
        let visit = |index, triangle: &Triangle| !triangle.bounds().moved(origin).overlaps(bounds) || visit(index);
        self.run(OverlapSearch { region: Region::new(local), limit: 0.0, visit });
    }

    /// Each triangle whose box may overlap `local`, which is about the mesh's origin, as the triangles are.
    pub(super) fn for_each_near(&mut self, local: Aabb, mut visit: impl FnMut(u32, &Triangle)) {
        let visit = |index, triangle: &Triangle| {
            visit(index, triangle);
            true
        };
        self.run(OverlapSearch { region: Region::new(local), limit: 0.0, visit });
    }
}

struct OverlapSearch<V> {
    region: Region,
    /// Zero, until no more is wanted. Then it is less than any distance.
    limit: f32,
    visit: V,
}

impl<V: FnMut(u32, &Triangle) -> bool> Search for OverlapSearch<V> {
    const NARROWS: bool = false;

    #[inline]
    fn rate(&self, boxes: &Boxes) -> (Vec4, u32) {
        self.region.rate(boxes, self.limit)
    }

    #[inline]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline]
    fn test(&mut self, index: u32, triangle: &Triangle) {
        if !(self.visit)(index, triangle) {
            self.limit = -1.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::Mesh;
    use crate::query::Collider;

    #[test]
    fn a_list_with_a_limit_is_whole_or_none_and_the_search_stops_soon_after_it() {
        let triangle = |nth: u32| Triangle([DVec3::ZERO, DVec3::Y, DVec3::Z].map(|at| at + DVec3::X * f64::from(nth)));
        let collider = Collider::new(Mesh::from_parts([("row", (0..3000).map(triangle).collect())]).unwrap());
        let bounds = collider.mesh().bounds();
        assert_eq!([3000, 2999].map(|most| collider.overlapping(&bounds, most).map(|it| it.len())), [Some(3000), None]);
        let mut visited = 0;
        collider.only(|_| true).each_overlapping_while(&bounds, |_| {
            visited += 1;
            false
        });
        assert!(visited < 100, "{visited}");
    }
}

//! A quick estimate of how many triangles lie in a box, however many that is.

use super::{Child, Tree};
use crate::geometry::Aabb;

impl Tree {
    /// About how many triangles touch `region`, which is about the mesh's origin. A node that is
    /// small beside the region counts wholly or not at all; other triangles are put to `touches`.
    pub fn estimate_count(&self, region: &Aabb, touches: impl Fn(u32) -> bool) -> usize {
        let small = region.size().min_element() / 4.0;
        let mut count = 0;
        let mut waiting = vec![(Child::ROOT, self.node(0).bounds())];
        while let Some((child, bounds)) = waiting.pop() {
            match self.branch(child) {
                Some(node) if bounds.size().max_element() < small => {
                    count += if region.contains(bounds.center()) { node.triangles as usize } else { 0 };
                }
                Some(node) => waiting.extend(node.children().filter(|(_, bounds)| bounds.overlaps(region))),
                None => {
                    let leaf = &self.leaves[child.number()];
                    let counts = |&lane: &usize| {
                        let triangle = leaf.triangle(lane);
                        let has_corner_inside = triangle.0.iter().any(|&corner| region.contains(corner));
                        has_corner_inside || (triangle.bounds().overlaps(region) && touches(leaf.triangles[lane]))
                    };
                    count += (0..leaf.len()).filter(counts).count();
                }
            }
        }
        count
    }
}

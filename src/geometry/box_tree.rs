//! Finding a few among many boxes.
//!
//! The tree in `spatial` holds a mesh's triangles in `f32`. This one holds any boxes, in `f64`.

use crate::geometry::Aabb;

/// A node with no more boxes than this tests them one by one.
const LEAF: usize = 8;

/// The halves of a node with more boxes than this are built side by side.
const WORTH_A_THREAD: usize = 2048;

/// A balanced tree, halved at the median.
#[derive(Clone, Debug)]
pub(crate) struct BoxTree {
    /// The root, then the nodes of its lower half, and then as many for the upper one. Leaves have none.
    nodes: Vec<Aabb>,
    /// Each box with its place in the list that was given.
    entries: Vec<(Aabb, usize)>,
}

impl BoxTree {
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut entries: Vec<(Aabb, usize)> = boxes.into_iter().zip(0..).collect();
        let mut nodes = vec![Aabb::EMPTY; entries.len().div_ceil(LEAF).next_power_of_two() - 1];
        build(&mut nodes, &mut entries);
        Self { nodes, entries }
    }

    /// Visits each box that passes a test. Any box round one that passes must pass too.
    pub fn for_each(&self, passes: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(usize)) {
        descend(&self.nodes, &self.entries, &passes, &mut visit);
    }
}

fn descend(nodes: &[Aabb], entries: &[(Aabb, usize)], passes: &impl Fn(&Aabb) -> bool, visit: &mut impl FnMut(usize)) {
    if entries.len() <= LEAF {
        entries.iter().filter(|(bounds, _)| passes(bounds)).for_each(|&(_, index)| visit(index));
    } else if passes(&nodes[0]) {
        let (low_nodes, high_nodes) = nodes[1..].split_at(nodes.len() / 2);
        let (low, high) = entries.split_at(entries.len() / 2);
        descend(low_nodes, low, passes, visit);
        descend(high_nodes, high, passes, visit);
    }
}

fn build(nodes: &mut [Aabb], entries: &mut [(Aabb, usize)]) {
    if entries.len() <= LEAF {
        return;
    }
    nodes[0] = entries.iter().fold(Aabb::EMPTY, |all, entry| all.union(entry.0));
    let axis = Aabb::around(entries.iter().map(|entry| entry.0.center())).size().max_position();
    let half = entries.len() / 2;
    entries.select_nth_unstable_by(half, |a, b| a.0.center()[axis].total_cmp(&b.0.center()[axis]));
    let (is_large, nodes_of_half) = (entries.len() > WORTH_A_THREAD, nodes.len() / 2);
    let ((low, high), (low_nodes, high_nodes)) = (entries.split_at_mut(half), nodes[1..].split_at_mut(nodes_of_half));
    if is_large {
        rayon::join(|| build(low_nodes, low), || build(high_nodes, high));
    } else {
        build(low_nodes, low);
        build(high_nodes, high);
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn a_tree_of_any_size_finds_what_a_scan_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut any_box = || Aabb::around([DVec3::new(rng.f64(), rng.f64(), rng.f64())]).grown(rng.f64() / 5.0);
        for count in (0..9 * LEAF).chain([2 * WORTH_A_THREAD + 1]) {
            let (boxes, wanted): (Vec<Aabb>, _) = ((0..count).map(|_| any_box()).collect(), any_box());
            let mut found = Vec::new();
            BoxTree::new(boxes.iter().copied()).for_each(|bounds| bounds.overlaps(&wanted), |index| found.push(index));
            found.sort_unstable();
            assert!(found.into_iter().eq((0..count).filter(|&index| boxes[index].overlaps(&wanted))), "{count} boxes");
        }
    }
}

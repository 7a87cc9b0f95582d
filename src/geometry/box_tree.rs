//! Finding a few among many boxes.
//!
//! The tree in `spatial` holds a mesh's triangles in `f32`. This one holds any boxes, in `f64`.

use crate::geometry::Aabb;

/// A node with no more boxes than this tests them one by one.
const LEAF: usize = 8;

/// A balanced tree, halved at the median. The children of node `n` are `2n + 1` and `2n + 2`.
#[derive(Clone, Debug)]
pub(crate) struct BoxTree {
    nodes: Vec<Aabb>,
    /// Each box with its place in the list that was given.
    entries: Vec<(Aabb, usize)>,
}

impl BoxTree {
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut entries: Vec<(Aabb, usize)> = boxes.into_iter().zip(0..).collect();
        let mut nodes = vec![Aabb::EMPTY; 2 * entries.len().div_ceil(LEAF).next_power_of_two()];
        build(&mut nodes, 0, &mut entries);
        Self { nodes, entries }
    }

    /// Visits each box that passes a test. Any box round one that passes must pass too.
    pub fn for_each(&self, passes: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(usize)) {
        self.descend(0, &self.entries, &passes, &mut visit);
    }

    fn descend(
        &self,
        node: usize,
        entries: &[(Aabb, usize)],
        passes: &impl Fn(&Aabb) -> bool,
        visit: &mut impl FnMut(usize),
    ) {
        if entries.len() <= LEAF {
            entries.iter().filter(|(bounds, _)| passes(bounds)).for_each(|&(_, index)| visit(index));
        } else if passes(&self.nodes[node]) {
            let (low, high) = entries.split_at(entries.len() / 2);
            self.descend(2 * node + 1, low, passes, visit);
            self.descend(2 * node + 2, high, passes, visit);
        }
    }
}

fn build(nodes: &mut [Aabb], node: usize, entries: &mut [(Aabb, usize)]) {
    if entries.len() <= LEAF {
        return;
    }
    nodes[node] = entries.iter().fold(Aabb::EMPTY, |all, entry| all.union(entry.0));
    let axis = Aabb::around(entries.iter().map(|entry| entry.0.center())).size().max_position();
    let half = entries.len() / 2;
    entries.select_nth_unstable_by(half, |a, b| a.0.center()[axis].total_cmp(&b.0.center()[axis]));
    let (low, high) = entries.split_at_mut(half);
    build(nodes, 2 * node + 1, low);
    build(nodes, 2 * node + 2, high);
}

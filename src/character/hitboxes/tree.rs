//! The shape of the hierarchy: which boxes each volume encloses. Poses change only the volumes' bounds.
//!
//! The skeleton itself would be a poor tree, because a spine or a tail is as deep as it is long.

use crate::character::Character;
use crate::geometry::{Aabb, OrientedBox};

/// A binary tree in depth-first order: a node's first child comes right after it.
#[derive(Debug)]
pub(super) struct Tree {
    pub nodes: Vec<TreeNode>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TreeNode {
    pub level: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Group { second_child: usize },
    Hitbox { joint: usize },
}

type Leaf = (usize, Aabb);

impl Tree {
    /// Groups the boxes that are near each other at rest.
    pub fn build(character: &Character, boxes: &[Option<OrientedBox>]) -> Self {
        let rest = character.pose(None, 0.0);
        let bounds = |joint: usize| Some(boxes[joint]?.transformed(&character.world_from_joint(&rest, joint)).bounds());
        let mut leaves: Vec<Leaf> = (0..boxes.len()).filter_map(|joint| Some((joint, bounds(joint)?))).collect();
        let mut tree = Self { nodes: Vec::with_capacity(2 * leaves.len()) };
        tree.add(&mut leaves, 0);
        tree
    }

    fn add(&mut self, leaves: &mut [Leaf], level: usize) {
        let Some(&(joint, _)) = leaves.first() else { return };
        let index = self.nodes.len();
        self.nodes.push(TreeNode { level, kind: Kind::Hitbox { joint } });
        if leaves.len() > 1 {
            let (first, second) = split(leaves);
            self.add(first, level + 1);
            self.nodes[index].kind = Kind::Group { second_child: self.nodes.len() };
            self.add(second, level + 1);
        }
    }
}

/// The cut with the least surface area cost that leaves each side a quarter, which keeps the depth logarithmic.
fn split(leaves: &mut [Leaf]) -> (&mut [Leaf], &mut [Leaf]) {
    let sort = |leaves: &mut [Leaf], axis: usize| {
        leaves.sort_unstable_by(|a, b| a.1.center()[axis].total_cmp(&b.1.center()[axis]).then(a.0.cmp(&b.0)));
    };
    let (count, least) = (leaves.len(), leaves.len().div_ceil(4));
    let mut best = (f64::INFINITY, 0, count / 2);
    for axis in 0..3 {
        sort(leaves, axis);
        let (from_start, from_end) = (running_costs(leaves.iter()), running_costs(leaves.iter().rev()));
        for cut in least..=count - least {
            let cost = from_start[cut - 1] + from_end[count - cut - 1];
            if cost < best.0 {
                best = (cost, axis, cut);
            }
        }
    }
    sort(leaves, best.1);
    leaves.split_at_mut(best.2)
}

/// The cost of grouping the first leaf, the first two, and so on.
fn running_costs<'a>(leaves: impl Iterator<Item = &'a Leaf>) -> Vec<f64> {
    let mut bounds = Aabb::EMPTY;
    let costs = leaves.enumerate().map(|(index, leaf)| {
        bounds = bounds.union(leaf.1);
        let size = bounds.size();
        (size.x * size.y + size.y * size.z + size.z * size.x) * (index + 1) as f64
    });
    costs.collect()
}

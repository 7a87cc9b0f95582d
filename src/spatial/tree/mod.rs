//! A bounding-volume tree with eight children to a node and four triangles to a leaf.
//!
//! On a large mesh a query spends its time waiting for memory. So a node is four cache lines that
//! are fetched together, and a leaf carries its own corners instead of indices into the mesh.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod build;
mod count;
mod split;
#[cfg(test)]
mod tests;
mod traverse;

use super::{Boxes, Packet};
use crate::Mesh;
use crate::geometry::Aabb;

/// No node lies deeper than this, which bounds the traversal's stack.
const MAX_DEPTH: usize = 24;
/// The most children of a node.
const WIDTH: usize = 8;

/// Nested boxes round a mesh's triangles. The root is the first node.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    leaves: Vec<Packet>,
    depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
struct Node {
    boxes: [Boxes; 2],
    children: [Child; WIDTH],
    /// A bit for each lane that has a child.
    occupied: u32,
    /// How many triangles lie below.
    triangles: u32,
}

/// The number of a node or of a leaf, told apart by the top bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Child(u32);

impl Tree {
    /// How many levels of boxes lie below the one round the whole mesh.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The boxes at one depth, in the file's coordinates. Depth 0 is the one round the whole mesh.
    /// Leaves that end higher up are included, so that the boxes always hold every triangle.
    pub fn boxes_at(&self, mesh: &Mesh, depth: usize) -> Vec<Aabb> {
        let mut level = vec![(Child::ROOT, self.nodes[0].bounds())];
        for _ in 0..depth.min(self.depth) {
            let mut next = Vec::with_capacity(4 * level.len());
            for (child, bounds) in level {
                match child.node() {
                    Some(node) => next.extend(self.nodes[node].children()),
                    None => next.push((child, bounds)),
                }
            }
            level = next;
        }
        level.into_iter().map(|(_, bounds)| bounds.moved(mesh.origin())).collect()
    }
}

impl Node {
    const EMPTY: Self = Self { boxes: [Boxes::EMPTY; 2], children: [Child::ROOT; WIDTH], occupied: 0, triangles: 0 };

    fn children(&self) -> impl Iterator<Item = (Child, Aabb)> {
        lanes(self.occupied).map(|lane| (self.children[lane], self.boxes[lane / 4].get(lane % 4)))
    }

    fn bounds(&self) -> Aabb {
        self.children().fold(Aabb::EMPTY, |all, (_, bounds)| all.union(bounds))
    }
}

impl Child {
    const ROOT: Self = Self(0);
    const LEAF: u32 = 1 << 31;

    fn of_node(number: usize) -> Self {
        Self(number as u32)
    }

    fn of_leaf(number: usize) -> Self {
        Self(number as u32 | Self::LEAF)
    }

    #[inline]
    fn node(self) -> Option<usize> {
        (self.0 & Self::LEAF == 0).then_some(self.0 as usize)
    }

    #[inline]
    fn number(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// The lanes whose bits are set, ascending.
#[inline]
fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % WIDTH)?;
        mask &= mask - 1;
        Some(lane)
    })
}

//! A bounding-volume tree with eight children to a node and four triangles to a leaf.
//!
//! On a large mesh a query spends its time waiting for memory. So a node is four cache lines that
//! are fetched together, and a leaf carries its own corners instead of indices into the mesh. The lowest nodes are
//! packed into [twigs](Twig), which lie behind their parent and are fetched with it. That spares a whole wait.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod build;
mod count;
mod split;
#[cfg(test)]
mod tests;
mod traverse;
mod twig;

use bytemuck::{Pod, Zeroable};

use super::{Boxes, Packet};
use crate::Mesh;
use crate::geometry::Aabb;
use twig::Twig;

/// No node lies deeper than this, which bounds the traversal's stack.
const MAX_DEPTH: usize = 24;
/// The most children of a node.
const WIDTH: usize = 8;

/// Nested boxes round a mesh's triangles. The root is the first node.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tree {
    /// Each node, and behind it the twigs among its children.
    lines: Vec<Line>,
    leaves: Vec<Packet>,
    depth: usize,
}

/// A cache line: a quarter of a node, or a twig.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u32; 16]);

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Node {
    boxes: [Boxes; 2],
    children: [Child; WIDTH],
    /// A bit for each lane that has a child.
    occupied: u32,
    /// How many triangles lie below.
    triangles: u32,
    /// Roughly where the leaves below each child start, as the sum of these. They serve only to fetch ahead.
    first_leaf: u32,
    leaves_before: [u16; WIDTH],
    padding: u32,
}

/// The first line of a node or a twig, or the number of a leaf. The top two bits tell which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
struct Child(u32);

impl Tree {
    /// How many levels of boxes lie below the one round the whole mesh.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The boxes at one depth, in the file's coordinates. Depth 0 is the one round the whole mesh.
    /// Leaves that end higher up are included, so that the boxes always hold every triangle.
    pub fn boxes_at(&self, mesh: &Mesh, depth: usize) -> Vec<Aabb> {
        let mut level = vec![(Child::ROOT, self.node(0).bounds())];
        for _ in 0..depth.min(self.depth) {
            let mut next = Vec::with_capacity(4 * level.len());
            for (child, bounds) in level {
                match self.branch(child) {
                    Some(node) => next.extend(node.children()),
                    None => next.push((child, bounds)),
                }
            }
            level = next;
        }
        level.into_iter().map(|(_, bounds)| bounds.moved(mesh.origin())).collect()
    }

    #[inline(always)]
    fn node(&self, line: usize) -> &Node {
        &bytemuck::cast_slice(&self.lines[line..line + Node::LINES])[0]
    }

    #[inline(always)]
    fn twig(&self, line: usize) -> &Twig {
        bytemuck::cast_ref(&self.lines[line])
    }

    /// A node, or the node that a twig was made from. It is `None` for a leaf.
    fn branch(&self, child: Child) -> Option<Node> {
        let Some(twig) = child.twig().map(|line| self.twig(line)) else {
            return child.node().map(|line| *self.node(line));
        };
        let mut node = Node { occupied: twig.occupied(), ..Node::EMPTY };
        for lane in lanes(node.occupied) {
            node.children[lane] = Child::of_leaf(twig.first_leaf as usize + lane);
            let leaf = &self.leaves[node.children[lane].number()];
            let Aabb { min, max } = leaf.bounds();
            node.boxes[lane / 4].set(lane % 4, min.as_vec3(), max.as_vec3());
            node.triangles += leaf.len() as u32;
        }
        Some(node)
    }
}

impl Node {
    const LINES: usize = size_of::<Self>() / size_of::<Line>();
    const EMPTY: Self = Self {
        boxes: [Boxes::EMPTY; 2],
        children: [Child::ROOT; WIDTH],
        occupied: 0,
        triangles: 0,
        first_leaf: 0,
        leaves_before: [0; WIDTH],
        padding: 0,
    };

    fn children(&self) -> impl Iterator<Item = (Child, Aabb)> {
        lanes(self.occupied).map(|lane| (self.children[lane], self.boxes[lane / 4].get(lane % 4)))
    }

    fn bounds(&self) -> Aabb {
        self.children().fold(Aabb::EMPTY, |all, (_, bounds)| all.union(bounds))
    }
}

impl Child {
    const ROOT: Self = Self(0);
    const NODE_WITH_TWIGS: u32 = 1 << 30;
    const TWIG: u32 = 2 << 30;
    const LEAF: u32 = 3 << 30;
    const KIND: u32 = 3 << 30;

    fn of_node(line: usize, has_twigs: bool) -> Self {
        Self(line as u32 | if has_twigs { Self::NODE_WITH_TWIGS } else { 0 })
    }

    fn of_twig(line: usize) -> Self {
        Self(line as u32 | Self::TWIG)
    }

    #[inline]
    fn of_leaf(number: usize) -> Self {
        Self(number as u32 | Self::LEAF)
    }

    #[inline]
    fn node(self) -> Option<usize> {
        (self.0 < Self::TWIG).then_some(self.number())
    }

    #[inline]
    fn twig(self) -> Option<usize> {
        (self.0 & Self::KIND == Self::TWIG).then_some(self.number())
    }

    #[inline]
    fn is_leaf(self) -> bool {
        self.0 >= Self::LEAF
    }

    #[inline]
    fn has_twigs(self) -> bool {
        self.0 & Self::KIND == Self::NODE_WITH_TWIGS
    }

    #[inline]
    fn number(self) -> usize {
        (self.0 & !Self::KIND) as usize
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

//! A bounding-volume tree with four children to a node and four triangles to a leaf.
//!
//! On a large mesh a query spends its time waiting for memory. So a node is two cache lines that
//! one SIMD test answers, and a leaf carries its own corners instead of indices into the mesh.

mod build;
mod count;
mod split;
mod traverse;

use glam::DVec3;
use wide::f32x4;

use super::Boxes;
use crate::Mesh;
use crate::geometry::{Aabb, Triangle};

/// No node lies deeper than this, which bounds the traversal's stack.
const MAX_DEPTH: usize = 32;

/// Nested boxes round a mesh's triangles. The root is the first node.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    depth: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
struct Node {
    boxes: Boxes,
    children: [Child; 4],
    /// A bit for each lane that has a child.
    occupied: u32,
    /// How many triangles lie below.
    triangles: u32,
}

/// The number of a node or of a leaf, told apart by the top bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Child(u32);

/// Up to four triangles, one in each lane. Spare lanes repeat the first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(32))]
struct Leaf {
    corners: [[f32x4; 3]; 3],
    triangles: [u32; 4],
}

impl Tree {
    /// How many levels of boxes lie below the one round the whole mesh.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The bytes that it takes up.
    pub fn memory(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.leaves)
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
    fn children(&self) -> impl Iterator<Item = (Child, Aabb)> {
        lanes(self.occupied).map(|lane| (self.children[lane], self.boxes.get(lane)))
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

impl Leaf {
    #[inline]
    fn new(mesh: &Mesh, triangles: [u32; 4]) -> Self {
        let [a, b, c, d] = triangles.map(|index| mesh.local_corners(index));
        let corner = |i: usize| std::array::from_fn(|k| f32x4::from_array([a[i][k], b[i][k], c[i][k], d[i][k]]));
        Self { corners: [corner(0), corner(1), corner(2)], triangles }
    }

    #[inline]
    fn len(&self) -> usize {
        1 + self.triangles[1..].iter().filter(|&&index| index != self.triangles[0]).count()
    }

    /// The box of each triangle.
    #[inline]
    fn boxes(&self) -> Boxes {
        let [a, b, c] = &self.corners;
        let min = |k: usize| a[k].fast_min(b[k]).fast_min(c[k]);
        let max = |k: usize| a[k].fast_max(b[k]).fast_max(c[k]);
        Boxes([[min(0), min(1), min(2)], [max(0), max(1), max(2)]])
    }

    fn bounds(&self) -> Aabb {
        Aabb::around((0..4).flat_map(|lane| self.triangle(lane).0))
    }

    #[inline]
    fn triangle(&self, lane: usize) -> Triangle {
        let corner = |[x, y, z]: &[f32x4; 3]| {
            DVec3::new(x.as_array()[lane].into(), y.as_array()[lane].into(), z.as_array()[lane].into())
        };
        let [a, b, c] = &self.corners;
        Triangle([corner(a), corner(b), corner(c)])
    }
}

/// The lanes whose bits are set, ascending.
#[inline]
fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize & 3)?;
        mask &= mask - 1;
        Some(lane)
    })
}

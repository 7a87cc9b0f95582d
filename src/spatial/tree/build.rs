//! Top-down construction. Threads share out whole subtrees, so their number changes nothing.

use rayon::prelude::*;

use super::split::{self, Extent, Item};
use super::{Child, MAX_DEPTH, Node, Tree, lanes};
use crate::Mesh;
use crate::spatial::Packet;
use crate::spatial::memory::large_vec;

/// A subtree of up to this many triangles is one thread's job, and fits its cache.
const JOB: usize = 1 << 14;

/// From this depth on every cut halves its run, and fourteen such levels finish any mesh.
const LAST_FREE_DEPTH: usize = MAX_DEPTH - 16;

impl Tree {
    pub fn build(mesh: &Mesh) -> Self {
        let indices = (0..mesh.triangle_count() as u32).into_par_iter().with_min_len(JOB);
        let mut items = large_vec(mesh.triangle_count());
        indices.map(|index| Item::new(index, mesh.local_corners(index))).collect_into_vec(&mut items);
        let plan = Plan::new(Run::new(&mut items), 0);
        // Freed before the leaves are filled, which keeps the peak near the tree's final size.
        drop(items);

        let (nodes, leaves) = plan.size();
        let mut whole = Subtree { nodes: large_vec(nodes), leaves: large_vec(leaves), depth: 0 };
        whole.append(plan);
        let mut leaves = large_vec(leaves);
        whole
            .leaves
            .par_iter()
            .with_min_len(JOB)
            .map(|&triangles| Packet::new(mesh, triangles))
            .collect_into_vec(&mut leaves);
        Self { nodes: whole.nodes, leaves, depth: whole.depth }
    }
}

/// The triangles of one child.
struct Run<'a> {
    items: &'a mut [Item],
    extent: Extent,
}

impl<'a> Run<'a> {
    fn new(items: &'a mut [Item]) -> Self {
        Self { extent: Extent::of(items), items }
    }

    /// Cuts the run into up to four, and makes the node that holds their boxes.
    fn divide(self, depth: usize) -> (Node, [Option<Self>; 4]) {
        let triangles = self.items.len();
        // A run that fills no more than one node is not spread over several.
        let whole = if triangles > 16 { 16 } else { 4 };
        let free = depth < LAST_FREE_DEPTH;
        let urgency = |run: &Self| if free { run.extent.half_area() } else { run.items.len() as f32 };
        let mut runs = [Some(self), None, None, None];
        for spare in 1..4 {
            let divisible = |lane: usize| runs[lane].as_ref().filter(|run| run.items.len() > whole);
            let candidates = (0..spare).filter_map(|lane| Some((lane, urgency(divisible(lane)?))));
            let Some((lane, _)) = candidates.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let Some(Self { items, extent }) = runs[lane].take() else { break };
            let middle = if free { split::split(items, &extent) } else { split::by_count(items, &extent) };
            let (first, second) = items.split_at_mut(middle);
            (runs[lane], runs[spare]) = (Some(Self::new(first)), Some(Self::new(second)));
        }
        let mut node = Node { triangles: triangles as u32, ..Node::default() };
        for (lane, run) in runs.iter().flatten().enumerate() {
            let (min, max) = run.extent.corners();
            node.boxes.set(lane, min, max);
            node.occupied |= 1 << lane;
        }
        (node, runs)
    }
}

/// The top of the tree, over subtrees that were built side by side.
enum Plan {
    Branch(Box<Node>, Vec<Plan>),
    Built(Subtree),
}

impl Plan {
    fn new(run: Run<'_>, depth: usize) -> Self {
        if run.items.len() <= JOB {
            let mut subtree = Subtree::default();
            subtree.add_node(run, depth);
            return Self::Built(subtree);
        }
        let (node, runs) = run.divide(depth);
        Self::Branch(Box::new(node), runs.into_par_iter().flatten().map(|run| Self::new(run, depth + 1)).collect())
    }

    /// The counts of nodes and of leaves.
    fn size(&self) -> (usize, usize) {
        match self {
            Self::Branch(_, plans) => plans.iter().map(Self::size).fold((1, 0), |a, b| (a.0 + b.0, a.1 + b.1)),
            Self::Built(subtree) => (subtree.nodes.len(), subtree.leaves.len()),
        }
    }
}

/// Nodes in depth-first order, and the triangles of their leaves.
#[derive(Default)]
struct Subtree {
    nodes: Vec<Node>,
    leaves: Vec<[u32; 4]>,
    depth: usize,
}

impl Subtree {
    fn add_node(&mut self, run: Run<'_>, depth: usize) -> Child {
        self.depth = self.depth.max(depth + 1);
        let (node, runs) = run.divide(depth);
        let number = self.nodes.len();
        self.nodes.push(node);
        for (lane, run) in runs.into_iter().flatten().enumerate() {
            let child = if run.items.len() > 4 { self.add_node(run, depth + 1) } else { self.add_leaf(run.items) };
            self.nodes[number].children[lane] = child;
        }
        Child::of_node(number)
    }

    fn add_leaf(&mut self, items: &[Item]) -> Child {
        self.leaves.push(std::array::from_fn(|lane| items.get(lane).unwrap_or(&items[0]).index()));
        Child::of_leaf(self.leaves.len() - 1)
    }

    fn append(&mut self, plan: Plan) -> Child {
        let (first_node, first_leaf) = (self.nodes.len(), self.leaves.len());
        match plan {
            Plan::Branch(node, plans) => {
                self.nodes.push(*node);
                for (lane, plan) in plans.into_iter().enumerate() {
                    self.nodes[first_node].children[lane] = self.append(plan);
                }
            }
            Plan::Built(subtree) => {
                self.nodes.extend(subtree.nodes.into_iter().map(|mut node| {
                    for lane in lanes(node.occupied) {
                        let child = &mut node.children[lane];
                        child.0 += if child.node().is_some() { first_node } else { first_leaf } as u32;
                    }
                    node
                }));
                self.leaves.extend(subtree.leaves);
                self.depth = self.depth.max(subtree.depth);
            }
        }
        Child::of_node(first_node)
    }
}

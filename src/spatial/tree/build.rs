//! Top-down construction. Threads share out whole subtrees, so their number changes nothing.

use arrayvec::ArrayVec;

use super::split::{self, Care, Extent, Item, LEAF};
use super::{Child, Line, MAX_DEPTH, Node, Tree, Twig, WIDTH, lanes};
use crate::Mesh;
use crate::arrays;
use crate::mesh::bulk;
use crate::spatial::Packet;

/// A subtree of up to this many triangles is one thread's job, and fits its cache.
const JOB: usize = 1 << 14;

/// From this depth on every cut halves its run, and eleven such levels finish any mesh.
const LAST_FREE_DEPTH: usize = MAX_DEPTH - 12;

/// Up to this many triangles, weighing every cut takes under a tenth of a second.
const SMALL_MESH: usize = 1 << 18;

impl Tree {
    pub fn build(mesh: &Mesh) -> Self {
        let item = |index: usize| Item::new(index as u32, mesh.local_corners(index as u32));
        let mut items = bulk::tabulate(mesh.triangle_count(), item);
        let care = if items.len() <= SMALL_MESH { Care::Everywhere } else { Care::WhereUneven };
        let plan = Plan::new(Run::new(&mut items, care), 0);
        // Freed before the leaves are filled, which keeps the peak near the tree's final size.
        drop(items);

        let mut layout = Layout::default();
        layout.place(plan);
        bulk::map(&mut layout.placed, Placed::renumber);
        let lines = bulk::tabulate(layout.lines, |number| layout.line(number));
        layout.placed.iter_mut().for_each(|placed| placed.subtree.lines = Vec::new());
        let leaves = bulk::tabulate(layout.leaves, |number| Packet::new(mesh, layout.leaf(number)));
        Self { lines, leaves, depth: layout.placed.iter().map(|placed| placed.subtree.depth).fold(0, usize::max) }
    }
}

/// The triangles of one child.
struct Run<'a> {
    items: &'a mut [Item],
    extent: Extent,
    care: Care,
}

impl<'a> Run<'a> {
    fn new(items: &'a mut [Item], care: Care) -> Self {
        Self { extent: Extent::of(items), items, care }
    }

    fn deserves_care(&self) -> bool {
        self.care == Care::Everywhere || self.extent.is_uneven(self.items.len())
    }

    /// Cuts the run into up to eight, and makes the node that holds their boxes.
    fn divide(self, depth: usize) -> (Node, ArrayVec<Self, WIDTH>) {
        let (triangles, care) = (self.items.len(), self.care);
        let free = depth < LAST_FREE_DEPTH;
        // An even run that fills no more than one node, or one node of nodes, is not spread over several.
        let whole = split::unit_within(triangles);
        let urgency = |run: &Self| match run.items.len() {
            ..=LEAF => None,
            count if count <= whole && !(free && run.deserves_care()) => None,
            count => Some(if free { run.extent.half_area() } else { count as f32 }),
        };
        let mut urgencies: ArrayVec<_, WIDTH> = ArrayVec::from_iter([urgency(&self)]);
        let mut runs: ArrayVec<_, WIDTH> = ArrayVec::from_iter([self]);
        while !runs.is_full() {
            let candidates = urgencies.iter().enumerate().filter_map(|(lane, &urgency)| Some((lane, urgency?)));
            let Some((lane, _)) = candidates.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let deserves_care = runs[lane].deserves_care();
            let (items, extent) = (std::mem::take(&mut runs[lane].items), &runs[lane].extent);
            let middle = match (free, deserves_care) {
                (true, true) => split::with_care(items, extent),
                (true, false) => split::quickly(items, extent),
                (false, _) => split::by_count(items, extent),
            };
            let (first, second) = items.split_at_mut(middle);
            let (first, second) = (Self::new(first, care), Self::new(second, care));
            urgencies[lane] = urgency(&first);
            urgencies.push(urgency(&second));
            runs[lane] = first;
            runs.push(second);
        }
        let mut node = Node { triangles: triangles as u32, occupied: (1 << runs.len()) - 1, ..Node::EMPTY };
        for (lane, run) in runs.iter().enumerate() {
            let (min, max) = run.extent.corners();
            node.boxes[lane / 4].set(lane % 4, min, max);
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
            let (node, runs) = run.divide(depth);
            subtree.root = subtree.add_node(node, runs, depth);
            return Self::Built(subtree);
        }
        let (node, runs) = run.divide(depth);
        Self::Branch(Box::new(node), bulk::map(runs, |run| Self::new(run, depth + 1)))
    }
}

/// Nodes in depth-first order, and the triangles of their leaves. Both are numbered from its own first.
#[derive(Default)]
struct Subtree {
    root: Child,
    lines: Vec<Line>,
    /// The first line of each node.
    nodes: Vec<usize>,
    leaves: Vec<[u32; LEAF]>,
    depth: usize,
}

impl Subtree {
    fn add_node(&mut self, mut node: Node, runs: ArrayVec<Run<'_>, WIDTH>, depth: usize) -> Child {
        let (first, mut later) = (self.make_room_for_node(), Vec::new());
        node.first_leaf = self.leaves.len() as u32;
        self.depth = self.depth.max(depth + 1);
        for (lane, run) in runs.into_iter().enumerate() {
            if run.items.len() <= LEAF {
                node.children[lane] = self.add_leaf(run.items);
                continue;
            }
            let (below, runs) = run.divide(depth + 1);
            match self.add_twig(&below, &runs, depth + 1) {
                Some(twig) => node.children[lane] = twig,
                None => later.push((lane, below, runs)),
            }
        }
        let has_twigs = self.lines.len() > first + Node::LINES;
        for (lane, below, runs) in later {
            node.leaves_before[lane] = (self.leaves.len() as u32 - node.first_leaf) as u16;
            node.children[lane] = self.add_node(below, runs, depth + 1);
        }
        *self.node_mut(first) = node;
        Child::of_node(first, has_twigs)
    }

    fn make_room_for_node(&mut self) -> usize {
        let first = self.lines.len();
        self.lines.extend([Line([0; 16]); Node::LINES]);
        self.nodes.push(first);
        first
    }

    fn node_mut(&mut self, first: usize) -> &mut Node {
        &mut bytemuck::cast_slice_mut(&mut self.lines[first..first + Node::LINES])[0]
    }

    fn add_twig(&mut self, node: &Node, runs: &[Run<'_>], depth: usize) -> Option<Child> {
        // A small mesh stays in the cache, where unpacking a twig costs more than it saves.
        runs.iter().all(|run| run.care == Care::WhereUneven && run.items.len() <= LEAF).then_some(())?;
        self.lines.push(bytemuck::cast(Twig::new(node, self.leaves.len() as u32)?));
        self.depth = self.depth.max(depth + 1);
        runs.iter().for_each(|run| _ = self.add_leaf(run.items));
        Some(Child::of_twig(self.lines.len() - 1))
    }

    fn add_leaf(&mut self, items: &[Item]) -> Child {
        self.leaves.push(arrays::from_fn(|lane| items.get(lane).unwrap_or(&items[0]).index()));
        Child::of_leaf(self.leaves.len() - 1)
    }
}

/// Where each subtree goes in the whole, so that all can be copied there at once. A branch is a subtree of one node.
#[derive(Default)]
struct Layout {
    placed: Vec<Placed>,
    lines: usize,
    leaves: usize,
}

struct Placed {
    first_line: usize,
    first_leaf: usize,
    subtree: Subtree,
}

impl Placed {
    /// Counts its children from the start of the whole.
    fn renumber(&mut self) {
        let (subtree, first_line, first_leaf) = (&mut self.subtree, self.first_line as u32, self.first_leaf as u32);
        for first in std::mem::take(&mut subtree.nodes) {
            let Node { mut children, occupied, .. } = *subtree.node_mut(first);
            for lane in lanes(occupied) {
                if let Some(line) = children[lane].twig() {
                    bytemuck::cast_mut::<_, Twig>(&mut subtree.lines[line]).first_leaf += first_leaf;
                }
                children[lane].0 += if children[lane].is_leaf() { first_leaf } else { first_line };
            }
            let node = subtree.node_mut(first);
            node.children = children;
            node.first_leaf += first_leaf;
        }
    }
}

impl Layout {
    /// Returns its root, as counted from the start of the whole.
    fn place(&mut self, plan: Plan) -> Child {
        let (subtree, below) = match plan {
            Plan::Branch(node, plans) => {
                let mut subtree = Subtree::default();
                let first = subtree.make_room_for_node();
                *subtree.node_mut(first) = *node;
                (subtree, plans)
            }
            Plan::Built(subtree) => (subtree, Vec::new()),
        };
        let (own, first_line, first_leaf, root) = (self.placed.len(), self.lines, self.leaves, subtree.root);
        (self.lines, self.leaves) = (first_line + subtree.lines.len(), first_leaf + subtree.leaves.len());
        self.placed.push(Placed { first_line, first_leaf, subtree });
        for (lane, plan) in below.into_iter().enumerate() {
            let child = self.place(plan);
            self.placed[own].subtree.node_mut(0).children[lane] = Child(child.0 - first_line as u32);
        }
        Child(root.0 + first_line as u32)
    }

    #[inline]
    fn line(&self, number: usize) -> Line {
        let placed = &self.placed[self.placed.partition_point(|placed| placed.first_line <= number) - 1];
        placed.subtree.lines[number - placed.first_line]
    }

    #[inline]
    fn leaf(&self, number: usize) -> [u32; LEAF] {
        let placed = &self.placed[self.placed.partition_point(|placed| placed.first_leaf <= number) - 1];
        placed.subtree.leaves[number - placed.first_leaf]
    }
}

//! The walk down the tree, nearest box first.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use glam::Vec4;

use super::{Child, MAX_DEPTH, Node, Tree, Twig, WIDTH, lanes};
use crate::Mesh;
use crate::geometry::Aabb;
use crate::spatial::memory::prefetch;
use crate::spatial::{Index, Observer, Packet, Search, Sifted};

/// A child under the bits of its cost, so that comparing the numbers compares the costs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    #[inline]
    fn new(child: Child, cost: f32) -> Self {
        Self(u64::from(cost.to_bits()) << 32 | u64::from(child.0))
    }

    #[inline]
    fn child(self) -> Child {
        Child(self.0 as u32)
    }

    #[inline]
    fn cost(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }
}

/// The cost of each of a node's children, and a bit for each that is within the limit.
pub(super) type Rated = ([f32; WIDTH], u32);

impl Index for Tree {
    #[inline]
    fn search<S: Search>(&self, mesh: &Mesh, search: &mut S, observer: &mut impl Observer) {
        self.walk(
            mesh,
            search,
            observer,
            #[inline(always)]
            |search: &S, node: &Node| {
                let ((low_costs, low), (high_costs, high)) = (search.rate(&node.boxes[0]), search.rate(&node.boxes[1]));
                (bytemuck::cast([low_costs, high_costs]), (low | high << 4) & node.occupied)
            },
            #[inline(always)]
            |search: &S, twig: &Twig| {
                let ((low_costs, low), (high_costs, high)) = (search.rate(&twig.boxes(0)), search.rate(&twig.boxes(1)));
                (bytemuck::cast([low_costs, high_costs]), (low | high << 4) & twig.occupied())
            },
        );
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn search_along(
        &self,
        mesh: &Mesh,
        beam: &crate::spatial::Beam,
        search: &mut impl Search,
        observer: &mut impl Observer,
    ) {
        if !super::avx2::try_walk(self, mesh, beam, search, observer) {
            self.search(mesh, search, observer);
        }
    }
}

impl Tree {
    #[inline(always)]
    pub(super) fn walk<S: Search>(
        &self,
        mesh: &Mesh,
        search: &mut S,
        observer: &mut impl Observer,
        rate: impl Fn(&S, &Node) -> Rated,
        rate_twig: impl Fn(&S, &Twig) -> Rated,
    ) {
        // The children that wait their turn, the next one last.
        let mut waiting: ArrayVec<Entry, { WIDTH * MAX_DEPTH }> = ArrayVec::new();
        let mut child = Child::ROOT;
        loop {
            if let Some(line) = child.node() {
                let node = self.node(line);
                observer.visit(|| node.bounds().moved(mesh.origin()));
                let (costs, within) = rate(search, node);
                if within.is_power_of_two() {
                    let lane = within.trailing_zeros() as usize % WIDTH;
                    self.prefetch(node, lane);
                    child = node.children[lane];
                    continue;
                }
                let mut entries = lanes(within).map(|lane| {
                    self.prefetch(node, lane);
                    Entry::new(node.children[lane], costs[lane])
                });
                if let Some(first) = entries.next() {
                    child = keep_all_but_cheapest::<S>(first, entries, &mut waiting).child();
                    continue;
                }
            } else if let Some(line) = child.twig() {
                let twig = self.twig(line);
                observer.visit(|| self.branch(child).map_or(Aabb::EMPTY, |node| node.bounds().moved(mesh.origin())));
                let (costs, within) = rate_twig(search, twig);
                let mut entries = lanes(within).map(|lane| {
                    let number = twig.first_leaf as usize + lane;
                    prefetch(self.leaves.as_ptr().wrapping_add(number).cast(), [0, 64, 128]);
                    Entry::new(Child::of_leaf(number), costs[lane])
                });
                if let Some(first) = entries.next() {
                    child = keep_all_but_cheapest::<S>(first, entries, &mut waiting).child();
                    continue;
                }
            } else {
                offer(mesh, &self.leaves[child.number()], search, observer);
            }
            child = loop {
                let Some(entry) = waiting.pop() else { return };
                // The search may have outgrown it since it was rated.
                if !S::NARROWS || entry.cost() <= search.limit() {
                    break entry.child();
                }
            };
        }
    }

    #[inline(always)]
    fn prefetch(&self, parent: &Node, lane: usize) {
        let child = parent.children[lane];
        // A twig came with its parent.
        if child.twig().is_some() {
            return;
        }
        let leaf = |number: usize| self.leaves.as_ptr().wrapping_add(number).cast();
        let node = self.lines.as_ptr().wrapping_add(child.number()).cast();
        // Chosen with no branch, so that the fetch is under way while the walk finds out which it has.
        let (start, last_line) = select_unpredictable(child.is_leaf(), (leaf(child.number()), 128), (node, 192));
        prefetch(start, [0, 64, 128, last_line]);
        if child.has_twigs() {
            prefetch(node, [256, 320, 384, 448, 512, 576, 640, 704]);
            // Which leaf will be wanted is not known yet, but their two pages can be looked up meanwhile.
            prefetch(leaf(parent.first_leaf as usize + usize::from(parent.leaves_before[lane])), [1500, 5600]);
        }
    }
}

/// Gives the cheapest entry, and leaves the others to come off in order. The insertion sort never stops early, and so
/// has no branch on the costs to mispredict.
#[inline(always)]
fn keep_all_but_cheapest<S: Search>(
    first: Entry,
    mut others: impl Iterator<Item = Entry>,
    waiting: &mut ArrayVec<Entry, { WIDTH * MAX_DEPTH }>,
) -> Entry {
    let ordered = |a: Entry, b: Entry| if S::NARROWS { (a.min(b), a.max(b)) } else { (a, b) };
    let Some(second) = others.next() else { return first };
    let (mut cheapest, mut held) = ordered(first, second);
    let start = waiting.len();
    waiting.push(held);
    for entry in others {
        (cheapest, held) = ordered(cheapest, entry);
        if S::NARROWS {
            for place in &mut waiting[start..] {
                (held, *place) = ordered(held, *place);
            }
        }
        waiting.push(held);
    }
    cheapest
}

#[inline(always)]
fn offer<S: Search>(mesh: &Mesh, leaf: &Packet, search: &mut S, observer: &mut impl Observer) {
    observer.visit(|| leaf.bounds().moved(mesh.origin()));
    observer.test(&leaf.triangles[..leaf.len()]);
    let Sifted { costs, to_test, certain } = search.sift(leaf);
    if to_test | certain == 0 {
        return;
    }
    let used = (1 << leaf.len()) - 1;
    for lane in lanes(certain & used) {
        search.accept(leaf.triangles[lane]);
    }
    let mut to_test = to_test & used;
    // The likeliest triangle goes first, in the hope that it rules out the rest.
    let cheapest = |mask: u32| lanes(mask).map(|lane| lane % 4).min_by_key(|&lane| costs.as_ref()[lane].to_bits());
    while let Some(lane) = if S::NARROWS { cheapest(to_test) } else { lanes(to_test).next() } {
        search.test(leaf.triangles[lane], &leaf.triangle(lane));
        to_test &= !(1 << lane) & costs.cmple(Vec4::splat(search.limit())).bitmask();
    }
}

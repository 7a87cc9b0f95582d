//! The walk down the tree, nearest box first.

use wide::f32x4;

use super::{Child, MAX_DEPTH, Tree, lanes};
use crate::Mesh;
use crate::spatial::memory::prefetch;
use crate::spatial::{Index, Observer, Packet, Search, Sifted};

/// A child under the bits of its cost, so that comparing the numbers compares the costs.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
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

/// The children that wait their turn. Each level leaves at most three.
struct Stack {
    entries: [Entry; 3 * MAX_DEPTH],
    count: usize,
}

impl Stack {
    #[inline]
    fn push(&mut self, entry: Entry) {
        self.entries[self.count] = entry;
        self.count += 1;
    }

    /// The next child that the search has not outgrown since it was rated.
    #[inline]
    fn pop<S: Search>(&mut self, search: &S) -> Option<Child> {
        loop {
            self.count = self.count.checked_sub(1)?;
            let entry = self.entries[self.count];
            if !S::NARROWS || entry.cost() <= search.limit() {
                return Some(entry.child());
            }
        }
    }

    /// Gives the cheapest of up to four entries, and leaves the others to come off in order.
    #[inline(always)]
    fn keep_all_but_first<S: Search>(&mut self, mut entries: impl Iterator<Item = Entry>) -> Option<Child> {
        let ordered = |a: Entry, b: Entry| if S::NARROWS { (a.min(b), a.max(b)) } else { (a, b) };
        let a = entries.next()?;
        let Some(b) = entries.next() else { return Some(a.child()) };
        let (a, b) = ordered(a, b);
        let Some(c) = entries.next() else {
            self.push(b);
            return Some(a.child());
        };
        let (b, c) = ordered(b, c);
        let (a, b) = ordered(a, b);
        let Some(d) = entries.next() else {
            self.push(c);
            self.push(b);
            return Some(a.child());
        };
        let (c, d) = ordered(c, d);
        let (b, c) = ordered(b, c);
        let (a, b) = ordered(a, b);
        self.push(d);
        self.push(c);
        self.push(b);
        Some(a.child())
    }
}

impl Index for Tree {
    #[inline]
    fn search<S: Search>(&self, mesh: &Mesh, search: &mut S, observer: &mut impl Observer) {
        let mut waiting = Stack { entries: [Entry::default(); 3 * MAX_DEPTH], count: 0 };
        let mut next = Some(Child::ROOT);
        while let Some(child) = next.take().or_else(|| waiting.pop(search)) {
            if let Some(number) = child.node() {
                let node = &self.nodes[number];
                observer.visit(|| node.bounds().moved(mesh.origin()));
                let (costs, within) = search.rate(&node.boxes);
                let entries = lanes(within & node.occupied).map(|lane| {
                    self.prefetch(node.children[lane]);
                    Entry::new(node.children[lane], costs.as_array()[lane])
                });
                next = waiting.keep_all_but_first::<S>(entries);
            } else {
                let leaf = &self.leaves[child.number()];
                observer.visit(|| leaf.bounds().moved(mesh.origin()));
                observer.test(&leaf.triangles[..leaf.len()]);
                offer(leaf, search);
            }
        }
    }
}

impl Tree {
    #[inline(always)]
    fn prefetch(&self, child: Child) {
        match child.node() {
            Some(number) => prefetch(&self.nodes[number]),
            None => prefetch(&self.leaves[child.number()]),
        }
    }
}

#[inline(always)]
fn offer<S: Search>(leaf: &Packet, search: &mut S) {
    let Sifted { costs, to_test, certain } = search.sift(leaf);
    let used = (1 << leaf.len()) - 1;
    for lane in lanes(certain & used) {
        search.accept(leaf.triangles[lane]);
    }
    let mut to_test = to_test & used;
    // The likeliest triangle goes first, in the hope that it rules out the rest.
    let cheapest = |mask: u32| lanes(mask).min_by_key(|&lane| costs.as_array()[lane].to_bits());
    while let Some(lane) = if S::NARROWS { cheapest(to_test) } else { lanes(to_test).next() } {
        search.test(leaf.triangles[lane], &leaf.triangle(lane));
        to_test &= !(1 << lane) & costs.simd_le(f32x4::splat(search.limit())).to_bitmask();
    }
}

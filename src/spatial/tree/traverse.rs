//! The walk down the tree, nearest box first.

use super::{Child, Leaf, MAX_DEPTH, Tree, lanes};
use crate::Mesh;
use crate::spatial::{Index, Observer, Search};

impl Index for Tree {
    #[inline]
    fn search<S: Search>(&self, mesh: &Mesh, search: &mut S, observer: &mut impl Observer) {
        // Each level leaves at most three siblings waiting, with the cost at which they were rated.
        let mut waiting = [(Child::ROOT, 0.0_f32); 3 * MAX_DEPTH + 1];
        let mut count = 1;
        while count > 0 {
            count -= 1;
            let (child, cost) = waiting[count];
            if S::NARROWS && cost > search.limit() {
                continue;
            }
            let Some(number) = child.node() else {
                let leaf = &self.leaves[child.number()];
                observer.visit(|| leaf.bounds().moved(mesh.origin()));
                leaf.offer(search, observer);
                continue;
            };
            let node = &self.nodes[number];
            observer.visit(|| node.bounds().moved(mesh.origin()));
            let (costs, within) = search.rate(&node.boxes);
            let first = count;
            for lane in lanes(within & node.occupied) {
                let entry = (node.children[lane], costs.as_array()[lane]);
                let mut place = count;
                while S::NARROWS && place > first && waiting[place - 1].1 < entry.1 {
                    waiting[place] = waiting[place - 1];
                    place -= 1;
                }
                waiting[place] = entry;
                count += 1;
            }
        }
    }
}

impl Leaf {
    #[inline]
    fn offer<S: Search>(&self, search: &mut S, observer: &mut impl Observer) {
        let count = self.len();
        observer.test(&self.triangles[..count]);
        let (costs, within) = search.rate(&self.boxes());
        for lane in lanes(within & ((1 << count) - 1)) {
            if !S::NARROWS || costs.as_array()[lane] <= search.limit() {
                search.test(self.triangles[lane], &self.triangle(lane));
            }
        }
    }
}

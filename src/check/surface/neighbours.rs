//! Open edges that run side by side, and so may leave a crack between them.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::{Alongside, Beam, Surface};
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::geometry::{Aabb, BoxTree};
use crate::query::primitives::closest_between_segments;

/// An edge is searched along in pieces of this many metres.
const PIECE: f64 = 2.0;
/// A piece with this many open edges near it is in a pile of panels, where comparing each with each would tell nothing.
const PILE: usize = 48;

#[derive(Default)]
pub(in crate::check) struct Neighbours {
    /// The pairs of open edges that are no further apart than the widest crack, and are not both of cards.
    pub pairs: Vec<[u32; 2]>,
    piled: FxHashSet<u32>,
}

impl Neighbours {
    pub(super) fn new(surface: &Surface) -> Result<Self, Cancelled> {
        let open = &surface.open.edges;
        let is_card: Vec<bool> =
            surface.scan("Matching open edges", open.len(), |index, all| all.push(surface.is_card(open[index] / 3)))?;
        let tree = BoxTree::new(open.iter().map(|&edge| Aabb::around(surface.ends(surface.span(edge)))));
        let search = Search { surface, is_card: &is_card, tree };
        let found = surface.scan("Matching open edges", open.len(), |index, found| {
            if !is_card[index] {
                search.round(open[index], found);
            }
        })?;
        let (piled, mut pairs): (Vec<[u32; 2]>, Vec<_>) = found.into_iter().partition(|[a, b]| a == b);
        pairs.sort_unstable();
        pairs.dedup();
        Ok(Self { pairs, piled: piled.into_iter().map(|[edge, _]| edge).collect() })
    }
}

struct Search<'a> {
    surface: &'a Surface<'a>,
    /// These two go by the list of open edges.
    is_card: &'a [bool],
    tree: BoxTree,
}

impl Search<'_> {
    /// Adds the pairs that an edge is in. One that is in a pile is also paired with itself.
    fn round(&self, edge: u32, found: &mut Vec<[u32; 2]>) {
        let (surface, span) = (self.surface, self.surface.span(edge));
        let ends @ [from, to] = surface.ends(span);
        let (touch, out) = (surface.touch(ends), surface.outward(span));
        // In a mesh of tiny triangles, the full reach would take in thousands of edges.
        let reach = surface.narrow().min(8.0 * from.distance(to)).max(touch);
        let pieces = (from.distance(to) / surface.metres(PIECE)).ceil().clamp(1.0, 64.0);
        for piece in 0..pieces as u32 {
            let own = [piece, piece + 1].mapped(|end| from.lerp(to, f64::from(end) / pieces));
            let (beam, crowd) = (Beam::new(own, reach), Cell::new(0));
            let may_be_near = |bounds: &Aabb| crowd.get() < PILE && beam.meets(bounds);
            self.tree.for_each(may_be_near, |index| {
                let other = surface.span(surface.open.edges[index]);
                let [a, b] = closest_between_segments(own, surface.ends(other));
                if other.face() == span.face() || a.distance(b) > reach {
                    return;
                }
                crowd.set(crowd.get() + usize::from(!self.is_card[index]));
                let Some(beside) = Alongside::new(ends, surface.ends(other)) else { return };
                // Edges that point the same way belong to layers, such as the two skins of a thin wall.
                if beside.length() > touch
                    && beside.gap_at(0.0).min(beside.gap_at(1.0)) <= reach
                    && surface.outward(other).dot(out) <= 0.5
                {
                    found.push([edge.min(other.edge), edge.max(other.edge)]);
                }
            });
            found.extend((crowd.get() >= PILE).then_some([edge; 2]));
        }
    }
}

impl Surface<'_> {
    /// Whether ground may end at an edge of a face that looks upward. It does not at a leaf, or under the top of a pile.
    pub fn may_end_ground(&self, edge: u32) -> bool {
        let (span, up) = (self.span(edge), self.world.up.vector());
        let is_covered = || {
            let inside = self.middle(span).move_towards(self.shape(span.face()).centroid(), self.narrow());
            !self.is_clear(inside + up * self.narrow(), inside + up * self.touch([inside]))
        };
        !(self.is_leaf(span.face()) || self.neighbours.piled.contains(&edge) && is_covered())
    }
}

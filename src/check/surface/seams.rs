//! Open edges: those that lie on each other are seams, and the rest are rims.

use glam::DVec3;

use super::{Beam, Span, Surface};
use crate::Cancelled;
use crate::arrays::Mapped;
use crate::geometry::{Aabb, BoxTree};
use crate::mesh::bulk;
use crate::sorting::Order;

/// The cosine of 15°. Edges at a wider angle make a notch, not a gap.
pub(in crate::check) const PARALLEL: f64 = 0.966;

#[derive(Default)]
pub(in crate::check) struct OpenEdges {
    /// Ascending.
    pub(super) edges: Vec<u32>,
    /// The stretches where two open edges lie on each other without sharing both ends.
    pub seams: Vec<[Span; 2]>,
    /// The stretches that no other edge closes.
    pub rims: Vec<Span>,
}

/// The stretch over which two edges run side by side, on each of them.
#[derive(Clone, Copy)]
pub(in crate::check) struct Alongside {
    pub first: [DVec3; 2],
    pub second: [DVec3; 2],
}

impl Alongside {
    pub fn new([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> Option<Self> {
        let (direction, length) = (b - a).normalize_and_length();
        let (start, end) = ((c - a).dot(direction), (d - a).dot(direction));
        let (low, high) = (start.min(end).max(0.0), start.max(end).min(length));
        ((end - start).abs() >= PARALLEL * c.distance(d) && low < high).then(|| Self {
            first: [low, high].mapped(|along| a + direction * along),
            second: [low, high].mapped(|along| c.lerp(d, (along - start) / (end - start))),
        })
    }

    pub fn length(&self) -> f64 {
        self.first[0].distance(self.first[1])
    }

    /// The points that face each other at a share of the way along.
    pub fn at(&self, share: f64) -> [DVec3; 2] {
        [self.first, self.second].mapped(|[from, to]| from.lerp(to, share))
    }

    pub fn gap_at(&self, share: f64) -> f64 {
        let [near, far] = self.at(share);
        near.distance(far)
    }
}

impl OpenEdges {
    pub(super) fn new(surface: &Surface) -> Result<Self, Cancelled> {
        let edges = surface.edges.open();
        let mut spans = split_at_vertices(surface, &edges)?;
        bulk::sort_by(&mut spans, &|a, b| a.vertices().cmp(&b.vertices()));
        let (mut seams, mut rims) = (Vec::new(), Vec::new());
        for shared in spans.chunk_by(|a, b| a.vertices() == b.vertices()) {
            if let &[alone] = shared {
                rims.push(alone);
                continue;
            }
            let meeting = surface.meeting(shared.to_vec());
            seams.extend(meeting.pairs);
            rims.extend(meeting.rest.first().filter(|_| meeting.rest.len() == 1));
        }
        Ok(Self { edges, seams, rims })
    }
}

/// Cuts each open edge wherever one that lies on it ends, so that the two sides of a seam match up.
fn split_at_vertices(surface: &Surface, open: &[u32]) -> Result<Vec<Span>, Cancelled> {
    // Each end of an open edge, over the number of that edge.
    let ends = open
        .iter()
        .flat_map(|&edge| surface.span(edge).vertices().mapped(|end| u64::from(end) << 32 | u64::from(edge)));
    let mut ends: Vec<u64> = ends.collect();
    bulk::sort(&mut ends);
    let corners: Vec<&[u64]> = ends.chunk_by(|a, b| a >> 32 == b >> 32).collect();
    let vertex_of = |corner: &[u64]| (corner[0] >> 32) as u32;
    let tree = BoxTree::new(corners.iter().map(|corner| Aabb::around([surface.point(vertex_of(corner))])));

    surface.scan("Matching open edges", open.len(), |index, spans| {
        let mut host = surface.span(open[index]);
        let ends @ [from, to] = surface.ends(host);
        let (direction, length) = (to - from).normalize_and_length();
        let lies_on_host = |other: Span, along: f64| {
            let touch = surface.touch(ends.into_iter().chain(surface.ends(other)));
            let is_flush = |it: Alongside| it.length() > touch && it.gap_at(0.0).max(it.gap_at(1.0)) <= touch;
            (touch..length - touch).contains(&along)
                && other.face() != host.face()
                && Alongside::new(ends, surface.ends(other)).is_some_and(is_flush)
        };
        // The other edge may reach further from the origin, where rounding is coarser.
        let beam = Beam::new(ends, 4.0 * surface.touch(ends));
        let mut cuts: Vec<(f64, u32)> = Vec::new();
        tree.for_each(
            |bounds| beam.meets(bounds),
            |corner| {
                let vertex = vertex_of(corners[corner]);
                let along = (surface.point(vertex) - from).dot(direction);
                let is_cut = || corners[corner].iter().any(|&end| lies_on_host(surface.span(end as u32), along));
                if !host.vertices().contains(&vertex) && is_cut() {
                    cuts.push((along, vertex));
                }
            },
        );
        cuts.order_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (_, vertex) in cuts {
            spans.push(Span { to: vertex, ..host });
            host.from = vertex;
        }
        spans.push(host);
    })
}

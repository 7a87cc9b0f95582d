//! Open edges: those that lie on each other are seams, and the rest are rims.

use glam::DVec3;
use rayon::prelude::*;

use super::{Link, Span, Surface};
use crate::Cancelled;
use crate::geometry::Aabb;

/// The cosine of 15°. Edges at a wider angle make a notch, not a gap.
pub(in crate::check) const PARALLEL: f64 = 0.966;

#[derive(Default)]
pub(in crate::check) struct OpenEdges {
    /// The pairs of open edges that run side by side, no further apart than the widest crack.
    pub neighbours: Vec<[u32; 2]>,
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
            first: [low, high].map(|along| a + direction * along),
            second: [low, high].map(|along| c.lerp(d, (along - start) / (end - start))),
        })
    }

    pub fn length(&self) -> f64 {
        self.first[0].distance(self.first[1])
    }

    /// The points that face each other at a share of the way along.
    pub fn at(&self, share: f64) -> [DVec3; 2] {
        [self.first, self.second].map(|[from, to]| from.lerp(to, share))
    }

    pub fn gap_at(&self, share: f64) -> f64 {
        let [near, far] = self.at(share);
        near.distance(far)
    }
}

impl OpenEdges {
    pub(super) fn new(surface: &Surface) -> Result<Self, Cancelled> {
        let open: Vec<u32> =
            surface.edges.all().filter(|&(_, link)| link == Link::Open).map(|(edge, _)| edge).collect();
        let mut has_open_edge = vec![false; surface.mesh.triangle_count()];
        for &edge in &open {
            has_open_edge[surface.faces[edge as usize / 3].triangle as usize] = true;
        }
        let mut neighbours = surface.scan("Matching open edges", open.len(), |index, found| {
            find_neighbours(surface, open[index], &has_open_edge, found);
        })?;
        neighbours.par_sort_unstable();
        neighbours.dedup();

        let mut spans = split_at_vertices(surface, &open, &neighbours)?;
        spans.par_sort_unstable_by_key(|span| span.vertices());
        let (mut seams, mut rims) = (Vec::new(), Vec::new());
        for shared in spans.chunk_by(|a, b| a.vertices() == b.vertices()) {
            let meeting = surface.meeting(shared.to_vec());
            seams.extend(meeting.pairs);
            rims.extend(meeting.rest.first().filter(|_| meeting.rest.len() == 1));
        }
        Ok(Self { neighbours, seams, rims })
    }
}

fn find_neighbours(surface: &Surface, edge: u32, has_open_edge: &[bool], found: &mut Vec<[u32; 2]>) {
    let ends @ [from, to] = surface.ends(surface.span(edge));
    let touch = surface.touch(ends);
    // In a mesh of tiny triangles, the full reach would take in thousands of edges.
    let reach = surface.narrow().min(8.0 * from.distance(to)).max(touch);
    // The box round a long slanted edge holds much that is nowhere near it, so it is searched in pieces.
    let extent = (to - from).abs();
    let slant = extent.element_sum() - extent.max_element();
    let pieces = (slant / surface.metres(2.0)).ceil().clamp(1.0, 64.0);

    let mut consider = |other: u32| {
        let Some(beside) = Alongside::new(ends, surface.ends(surface.span(other))) else { return };
        if beside.length() > touch && beside.gap_at(0.0).min(beside.gap_at(1.0)) <= reach {
            found.push([edge.min(other), edge.max(other)]);
        }
    };
    for piece in 0..pieces as u32 {
        let region = Aabb::around([piece, piece + 1].map(|end| from.lerp(to, f64::from(end) / pieces))).grown(reach);
        surface.collider.for_each_overlapping(&region, |triangle| {
            if has_open_edge[triangle as usize]
                && let Some(face) = surface.face_of(triangle).filter(|&face| face != edge / 3)
            {
                (3 * face..3 * face + 3).filter(|&e| surface.edges.across(e) == Link::Open).for_each(&mut consider);
            }
        });
    }
}

/// Cuts each open edge wherever one that lies on it ends, so that the two sides of a seam match up.
fn split_at_vertices(surface: &Surface, open: &[u32], neighbours: &[[u32; 2]]) -> Result<Vec<Span>, Cancelled> {
    let mut cuts = surface.scan("Matching open edges", neighbours.len(), |index, cuts| {
        let [a, b] = neighbours[index].map(|edge| surface.span(edge));
        let touch = surface.touch([a, b].into_iter().flat_map(|span| surface.ends(span)));
        let beside = Alongside::new(surface.ends(a), surface.ends(b));
        if beside.is_none_or(|beside| beside.gap_at(0.0).max(beside.gap_at(1.0)) > touch) {
            return;
        }
        for (host, vertex) in [(a, b.from), (a, b.to), (b, a.from), (b, a.to)] {
            let [from, to] = surface.ends(host);
            let (direction, length) = (to - from).normalize_and_length();
            let along = (surface.point(vertex) - from).dot(direction);
            if along > touch && along < length - touch {
                // Positive numbers sort as their bits do.
                cuts.push((host.edge, along.to_bits(), vertex));
            }
        }
    })?;
    cuts.par_sort_unstable();
    cuts.dedup();

    let (mut spans, mut cuts) = (Vec::new(), cuts.into_iter().peekable());
    for &edge in open {
        let mut rest = surface.span(edge);
        while let Some((_, _, vertex)) = cuts.next_if(|cut| cut.0 == edge) {
            spans.push(Span { to: vertex, ..rest });
            rest.from = vertex;
        }
        spans.push(rest);
    }
    Ok(spans)
}

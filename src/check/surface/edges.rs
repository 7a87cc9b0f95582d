//! Which faces meet at each edge.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::DVec3;

use super::Surface;
use super::chunks::{in_chunks, runs_from};
use crate::Cancelled;
use crate::disjoint_sets::DisjointSets;
use crate::mesh::bulk;

/// One face's edge, or a stretch of it between two vertices, in the direction that the face is wound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::check) struct Span {
    /// Three times the face, plus the corner that the edge starts at.
    pub edge: u32,
    pub from: u32,
    pub to: u32,
}

impl Span {
    pub fn face(self) -> u32 {
        self.edge / 3
    }

    #[inline]
    pub fn vertices(self) -> [u32; 2] {
        [self.from.min(self.to), self.from.max(self.to)]
    }

    /// Whether two faces that meet here are wound the same way, in which case their edges run opposite ways.
    pub fn agrees_with(self, other: Self) -> bool {
        self.from == other.to
    }
}

/// What lies across an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::check) enum Link {
    Open,
    /// The edge of the one face that carries the surface on.
    Twin(u32),
    /// Several faces, or another face lies on this one and stands for it.
    Unclear,
}

#[derive(Default)]
pub(in crate::check) struct Edges {
    /// A twin, [`OPEN`] or [`UNCLEAR`] for each edge: half the size of a list of links. All threads fill it in.
    links: Vec<AtomicU32>,
    /// The edges at which three or more faces meet.
    pub crowded: Vec<Vec<Span>>,
    /// The twins whose faces are wound against each other.
    pub conflicts: Vec<[Span; 2]>,
}

const OPEN: u32 = u32::MAX;
const UNCLEAR: u32 = u32::MAX - 1;

/// The faces at one edge, sorted out.
#[derive(Default)]
pub(super) struct Meeting {
    pub pairs: Vec<[Span; 2]>,
    /// None, one that is open, or three or more.
    pub rest: Vec<Span>,
}

impl Edges {
    pub(super) fn new(surface: &Surface) -> Result<Self, Cancelled> {
        surface.progress.begin("Joining edges", 2)?;
        let count = 3 * surface.faces.len();
        let keyed = |edge: u32| (surface.span(edge).vertices(), edge);
        let mut keys: Vec<([u32; 2], u32)> = bulk::tabulate(count, |edge| keyed(edge as u32));
        let packed = |&([low, high], _): &([u32; 2], u32)| u64::from(low) << 32 | u64::from(high);
        bulk::sort_by(&mut keys, &|a, b| packed(a).cmp(&packed(b)));
        surface.progress.advance(1)?;

        let links = bulk::tabulate(count, |_| AtomicU32::new(UNCLEAR));
        let mut edges = Self { links, ..Self::default() };
        let odd = in_chunks(count, &|range| {
            let mut odd = Vec::new();
            for shared in runs_from(&keys, range, |a, b| a.0 == b.0) {
                match *shared {
                    [(_, a), (_, b)] if surface.span(a).agrees_with(surface.span(b)) => edges.pair(a, b),
                    [(_, alone)] => edges.links[alone as usize].store(OPEN, Relaxed),
                    _ => odd.push(surface.meeting(shared.iter().map(|&(_, edge)| surface.span(edge)).collect())),
                }
            }
            odd
        });
        odd.into_iter().flatten().for_each(|meeting| edges.record(meeting));
        Ok(edges)
    }

    #[inline]
    pub fn across(&self, edge: u32) -> Link {
        match self.links[edge as usize].load(Relaxed) {
            OPEN => Link::Open,
            UNCLEAR => Link::Unclear,
            twin => Link::Twin(twin),
        }
    }

    /// Ascending.
    pub(super) fn open(&self) -> Vec<u32> {
        let open = |range: std::ops::Range<usize>| {
            range.map(|edge| edge as u32).filter(|&edge| self.across(edge) == Link::Open)
        };
        in_chunks(self.links.len(), &|range| Vec::from_iter(open(range))).concat()
    }

    fn pair(&self, a: u32, b: u32) {
        self.links[a as usize].store(b, Relaxed);
        self.links[b as usize].store(a, Relaxed);
    }

    fn record(&mut self, meeting: Meeting) {
        for [a, b] in meeting.pairs {
            self.pair(a.edge, b.edge);
            self.conflicts.extend((!a.agrees_with(b)).then_some([a, b]));
        }
        match *meeting.rest {
            [] => {}
            [alone] => self.links[alone.edge as usize].store(OPEN, Relaxed),
            _ => self.crowded.push(meeting.rest),
        }
    }
}

impl Surface<'_> {
    /// The faces, joined wherever two that are wound the same way are twins at an edge.
    pub fn joined_across_twins(&self) -> DisjointSets {
        // Faces are in order of place, so nearly all joins lie within a chunk.
        let chunks = in_chunks(self.faces.len(), &|range| {
            let (first, end) = (range.start as u32, range.end as u32);
            let (mut sets, mut onward) = (DisjointSets::new(range.len()), Vec::new());
            for edge in 3 * first..3 * end {
                if let Link::Twin(twin) = self.edges.across(edge)
                    && edge < twin
                    && self.span(edge).agrees_with(self.span(twin))
                {
                    if twin / 3 < end {
                        sets.join(edge / 3 - first, twin / 3 - first);
                    } else {
                        onward.push([edge / 3, twin / 3]);
                    }
                }
            }
            (Vec::from_iter((0..end - first).map(|face| first + sets.find(face))), onward)
        });
        let (parents, onward): (Vec<Vec<u32>>, Vec<Vec<[u32; 2]>>) = chunks.into_iter().unzip();
        let mut sets = DisjointSets::from_parents(parents.concat());
        onward.into_iter().flatten().for_each(|[a, b]| sets.join(a, b));
        sets
    }

    pub fn span(&self, edge: u32) -> Span {
        let (corners, corner) = (self.faces[edge as usize / 3].corners, edge as usize % 3);
        Span { edge, from: corners[corner], to: corners[(corner + 1) % 3] }
    }

    #[inline]
    pub fn ends(&self, span: Span) -> [DVec3; 2] {
        [self.point(span.from), self.point(span.to)]
    }

    pub fn length(&self, span: Span) -> f64 {
        self.point(span.from).distance(self.point(span.to))
    }

    pub fn middle(&self, span: Span) -> DVec3 {
        self.point(span.from).midpoint(self.point(span.to))
    }

    /// The unit vector that leaves the face over this edge, in the face's plane.
    pub fn outward(&self, span: Span) -> DVec3 {
        let [from, to] = self.ends(self.span(span.edge));
        (to - from).cross(self.normal(span.face())).normalize_or_zero()
    }

    /// Whether two faces that share an edge are one surface, wound one way and about flat.
    pub fn carries_on(&self, a: Span, b: Span) -> bool {
        a.agrees_with(b) && self.outward(a).dot(self.outward(b)) < -0.9
    }

    /// Whether two faces that share an edge lie on each other, to a quarter of a degree.
    pub fn lie_together(&self, a: Span, b: Span) -> bool {
        self.outward(a).dot(self.outward(b)) > 1.0 - 1e-5
    }

    /// Faces back to back, as in a two-sided fence or between two blocks, pair with each other, and of
    /// faces that overlap one stands for all. Only what is left can be open or crowded.
    pub(super) fn meeting(&self, mut spans: Vec<Span>) -> Meeting {
        // Comparing each with each is only worth it for the few faces that models really have at an edge.
        const MOST_SORTED_OUT: usize = 32;
        spans.sort_unstable();
        if spans.len() > MOST_SORTED_OUT {
            return Meeting { pairs: Vec::new(), rest: spans };
        }
        let mut meeting = Meeting::default();
        for span in spans {
            match meeting.rest.iter().position(|&other| self.lie_together(span, other)) {
                Some(place) if span.agrees_with(meeting.rest[place]) => {
                    meeting.pairs.push([meeting.rest.remove(place), span]);
                }
                Some(_) => {}
                None => meeting.rest.push(span),
            }
        }
        if let [a, b] = *meeting.rest {
            meeting.pairs.push([a, b]);
            meeting.rest.clear();
        }
        meeting
    }
}

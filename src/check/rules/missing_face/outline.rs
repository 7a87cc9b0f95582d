//! Following open edges round an opening for as long as they keep to one plane and turn one way.

use std::cell::Cell;
use std::collections::VecDeque;

use glam::DVec3;

use crate::Cancelled;
use crate::arrays::Mapped;
use crate::check::surface::{Span, Surface};
use crate::geometry::{Aabb, BoxTree};

/// One face has no more sides, even where T-junctions have cut them up.
const MOST_SIDES: usize = 16;
/// Where more open edges than this start in one place, the rest are not followed.
const MOST_BRANCHES: usize = 8;
/// The sine of 10°: a side may leave the plane by this much, since quads are often warped. A smaller turn is no corner.
const WARP: f64 = 0.174;
/// In radians. A sharper turn leads back along the other side of a crack.
const SHARPEST: f64 = 3.12;

/// Open edges that follow on from each other, as their faces are wound.
pub(super) struct Outline {
    /// At least two, unless there is an apex.
    pub spans: Vec<Span>,
    /// For a lone open edge, where a face that carried on from it would meet the level again.
    pub apex: Option<DVec3>,
    pub is_closed: bool,
    /// The sum of its turns, in radians.
    pub turn: f64,
    /// The open edges that lead to its start, and those that lead on from its end.
    pub beyond: [Vec<Span>; 2],
}

impl Outline {
    pub fn points(&self, surface: &Surface) -> Vec<DVec3> {
        let end = self.spans.last().filter(|_| !self.is_closed).map(|span| span.to);
        let vertices = self.spans.iter().map(|span| span.from).chain(end);
        vertices.map(|vertex| surface.point(vertex)).chain(self.apex).collect()
    }

    /// From its start to its end.
    pub fn chord(&self, surface: &Surface) -> [DVec3; 2] {
        [self.spans[0].from, self.spans[self.spans.len() - 1].to].mapped(|vertex| surface.point(vertex))
    }

    pub fn longest_side(&self, surface: &Surface) -> [DVec3; 2] {
        let longest = self.spans.iter().max_by(|&&a, &&b| surface.length(a).total_cmp(&surface.length(b)));
        surface.ends(*longest.expect("an outline has sides"))
    }
}

/// The rims, each with those that it leads to. Parts are often not welded, so ends within a crack's width meet.
pub(super) struct Rims<'a> {
    surface: &'a Surface<'a>,
    spans: Vec<Span>,
    next: Vec<Vec<usize>>,
    previous: Vec<Vec<usize>>,
}

impl<'a> Rims<'a> {
    pub fn new(surface: &'a Surface<'a>) -> Result<Self, Cancelled> {
        let counts = |span: &Span| surface.length(*span) > surface.narrow() && !surface.is_card(span.face());
        let spans: Vec<Span> = surface.open.rims.iter().copied().filter(counts).collect();
        let starts = BoxTree::new(spans.iter().map(|span| Aabb::around([surface.point(span.from)])));
        let next = surface.scan("Following open edges", spans.len(), |index, all| {
            let (end, mut next, count) = (surface.point(spans[index].to), Vec::new(), Cell::new(0));
            let is_near = |bounds: &Aabb| end.clamp(bounds.min, bounds.max).distance(end) <= surface.narrow();
            starts.for_each(
                |bounds| count.get() < MOST_BRANCHES && is_near(bounds),
                |other| {
                    count.set(count.get() + 1);
                    next.push(other);
                },
            );
            next.sort_unstable();
            all.push(next);
        })?;
        let mut previous = vec![Vec::new(); spans.len()];
        for (index, next) in next.iter().enumerate() {
            next.iter().for_each(|&other| previous[other].push(index));
        }
        previous.iter_mut().for_each(|previous| previous.truncate(MOST_BRANCHES));
        Ok(Self { surface, spans, next, previous })
    }

    /// The outline that each inner corner is part of, each once, and then those of the edges that have no such corner.
    pub fn outlines(&self) -> Result<Vec<Outline>, Cancelled> {
        let mut chains = self.surface.scan("Following open edges", self.spans.len(), |first, chains| {
            chains.extend(self.next[first].iter().filter_map(|&second| self.chain_through([first, second])));
        })?;
        chains.sort_unstable();
        chains.dedup();
        let mut is_lone = vec![true; self.spans.len()];
        chains.iter().flatten().for_each(|&rim| is_lone[rim] = false);
        let lone = self.surface.scan("Following open edges", self.spans.len(), |rim, lone| {
            let apexes = is_lone[rim].then(|| self.apexes(self.spans[rim])).into_iter().flatten();
            lone.extend(apexes.map(|apex| Outline { apex: Some(apex), ..self.outline(&[rim]) }));
        })?;
        Ok(chains.iter().map(|chain| self.outline(chain)).chain(lone).collect())
    }

    /// Where the level is met again from the middle of an edge: straight on, and round a square corner either way.
    fn apexes(&self, span: Span) -> impl Iterator<Item = DVec3> {
        let (surface, middle, normal) = (self.surface, self.surface.middle(span), self.surface.normal(span.face()));
        [surface.outward(span), normal, -normal].into_iter().filter_map(move |way| {
            surface.collider.ray(surface.beside(middle, way), middle + way * surface.agent.height).map(|hit| hit.point)
        })
    }

    fn way(&self, rim: usize) -> DVec3 {
        let [from, to] = self.surface.ends(self.spans[rim]);
        (to - from).normalize()
    }

    fn chain_through(&self, corner: [usize; 2]) -> Option<Vec<usize>> {
        let surface = self.surface;
        let [into, out] = corner.mapped(|rim| self.way(rim));
        if !(WARP..SHARPEST).contains(&into.angle_between(out)) {
            return None;
        }
        // A face that filled it would be wound against its edges.
        let front = out.cross(into).normalize();
        let lies_on_own_face = |rim: usize| surface.normal(self.spans[rim].face()).dot(front) < -0.7;
        if corner.into_iter().any(lies_on_own_face) {
            return None;
        }
        let turn = |from: usize, to: usize| {
            self.way(to).cross(self.way(from)).dot(front).atan2(self.way(from).dot(self.way(to)))
        };
        // The sharpest turn keeps to the same opening.
        let sharpest = |choices: &[usize], chain: &VecDeque<usize>, turn: &dyn Fn(usize) -> f64| {
            let fits = |&rim: &usize| {
                self.way(rim).dot(front).abs() <= WARP
                    && (-WARP..SHARPEST).contains(&turn(rim))
                    && !chain.contains(&rim)
            };
            choices.iter().copied().filter(fits).max_by(|&a, &b| turn(a).total_cmp(&turn(b)))
        };
        let mut chain = VecDeque::from(corner);
        while chain.len() < MOST_SIDES && !self.is_closed(chain.make_contiguous()) {
            let (first, last) = (chain[0], chain[chain.len() - 1]);
            if let Some(next) = sharpest(&self.next[last], &chain, &|next| turn(last, next)) {
                chain.push_back(next);
            } else if let Some(before) = sharpest(&self.previous[first], &chain, &|before| turn(before, first)) {
                chain.push_front(before);
            } else {
                break;
            }
        }
        let mut chain = Vec::from(chain);
        if self.is_closed(&chain) {
            let lowest = (0..chain.len()).min_by_key(|&place| chain[place])?;
            chain.rotate_left(lowest);
        }
        Some(chain)
    }

    fn is_closed(&self, chain: &[usize]) -> bool {
        chain.len() > 2 && self.next[chain[chain.len() - 1]].contains(&chain[0])
    }

    fn outline(&self, chain: &[usize]) -> Outline {
        let spans = |rims: &[usize]| rims.iter().map(|&rim| self.spans[rim]).collect();
        Outline {
            spans: spans(chain),
            apex: None,
            is_closed: self.is_closed(chain),
            turn: chain.windows(2).map(|pair| self.way(pair[0]).angle_between(self.way(pair[1]))).sum(),
            beyond: [spans(&self.previous[chain[0]]), spans(&self.next[chain[chain.len() - 1]])],
        }
    }
}

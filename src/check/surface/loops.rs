//! Following rims round into loops.

use std::f64::consts::TAU;

use rustc_hash::FxHashMap;

use super::{Span, Surface};

/// A closed run of rim. Span `i` joins vertex `i` to the next, in either direction.
pub(in crate::check) struct Loop {
    pub vertices: Vec<u32>,
    pub spans: Vec<Span>,
}

impl Surface<'_> {
    /// Every loop of rims, none of which passes a vertex twice. A rim that leads nowhere is in none.
    pub fn loops(&self) -> Vec<Loop> {
        let rims = &self.open.rims;
        let mut at_vertex: Vec<(u32, usize)> =
            rims.iter().enumerate().flat_map(|(index, rim)| [(rim.from, index), (rim.to, index)]).collect();
        at_vertex.sort_unstable();
        let mut followed = vec![false; rims.len()];
        let mut loops = Vec::new();

        for start in 0..rims.len() {
            let mut trail = Loop { vertices: Vec::new(), spans: Vec::new() };
            let mut place_of: FxHashMap<u32, usize> = FxHashMap::default();
            let (mut vertex, mut next) = (rims[start].from, (!followed[start]).then_some(start));
            while let Some(index) = next {
                let rim = rims[index];
                followed[index] = true;
                place_of.insert(vertex, trail.vertices.len());
                trail.vertices.push(vertex);
                trail.spans.push(rim);
                vertex = other_end(rim, vertex);
                if let Some(&place) = place_of.get(&vertex) {
                    let found = Loop { vertices: trail.vertices.split_off(place), spans: trail.spans.split_off(place) };
                    for passed in &found.vertices {
                        place_of.remove(passed);
                    }
                    loops.push(found);
                }
                let Some(&last) = trail.spans.last() else { break };
                let here = &at_vertex[at_vertex.partition_point(|&(at, _)| at < vertex)..];
                let choices = here.iter().take_while(|&&(at, _)| at == vertex).map(|&(_, index)| index);
                let turn = |&index: &usize| self.turn(last, vertex, other_end(rims[index], vertex));
                next = choices.filter(|&index| !followed[index]).min_by(|a, b| turn(a).total_cmp(&turn(b)));
            }
        }
        loops
    }

    /// The angle from a rim to a way on from its end, through the empty side. Where several rims meet,
    /// the least keeps to the same opening.
    fn turn(&self, rim: Span, end: u32, onward: u32) -> f64 {
        let back = (self.point(other_end(rim, end)) - self.point(end)).normalize_or_zero();
        let way = self.point(onward) - self.point(end);
        way.dot(self.outward(rim)).atan2(way.dot(back)).rem_euclid(TAU)
    }
}

fn other_end(span: Span, end: u32) -> u32 {
    if span.from == end { span.to } else { span.from }
}

//! The easiest way from a spawn to each region, and the places along it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Region};
use super::explored::{Explored, Spot};
use super::flood::{Effort, Flood};
use super::{DIRECTIONS, Footing, Place};
use crate::arrays::Mapped;
use crate::query::Collider;

/// In columns: what a jump costs. It is more than any walk, so a way has a jump only where it needs one.
const JUMP: f64 = 1e9;

/// In columns: the detour that is worth making so as not to cut a corner over a drop.
const LEAN: f64 = 40.0;

/// How many times as much it costs to lean over an edge or to slide as to walk.
const UNSURE: f64 = 4.0;

#[derive(Clone, Copy)]
enum Arrival {
    /// At the start of this number.
    Start(u32),
    From(Region),
    /// By the flood's leap of this number.
    Leap(u32),
}

/// For each region of a flood, by its number.
pub(super) struct Ways {
    arrivals: Vec<Arrival>,
    costs: Vec<f64>,
    /// The costs again, but of the walk by its length alone, and of the jumps.
    lengths: Vec<f64>,
    /// About where the way passes through it.
    columns: Vec<IVec2>,
}

/// How the agent gets to a place from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passage {
    /// It begins there, at the start of this number.
    Start(u32),
    /// From the next column, or across a square of open ground.
    Walk,
    Jump,
    Leap(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub place: Place,
    pub passage: Passage,
}

/// A way into a region: the place before it if there is one, and the stops from there into the region.
struct Gate {
    from: Option<Place>,
    stops: Vec<Stop>,
}

fn distance(a: IVec2, b: IVec2) -> f64 {
    (a - b).as_dvec2().length()
}

fn effort(place: Place) -> f64 {
    if place.span.footing == Footing::Level { 1.0 } else { UNSURE }
}

impl Ways {
    /// Dijkstra's search, over the regions.
    pub fn find(atlas: &Atlas, flood: &Flood, starts: &[Spot]) -> Self {
        let count = flood.regions.len();
        let mut ways = Self {
            arrivals: vec![Arrival::Start(0); count],
            costs: vec![f64::MAX; count],
            lengths: vec![0.0; count],
            columns: vec![IVec2::ZERO; count],
        };
        let mut queue = BinaryHeap::new();
        let offer = |ways: &mut Self, queue: &mut BinaryHeap<_>, to: Option<Region>, cost: f64, arrival, column| {
            if let Some(number) = to.and_then(|to| flood.number(to)).filter(|&number| cost < ways.costs[number]) {
                (ways.costs[number], ways.arrivals[number], ways.columns[number]) = (cost, arrival, column);
                // The bits of numbers that are not negative sort as they do.
                queue.push(Reverse((cost.to_bits(), number)));
            }
        };
        for (start, index) in starts.iter().zip(0..) {
            offer(&mut ways, &mut queue, atlas.region(start.place), 0.0, Arrival::Start(index), start.place.column);
        }
        let mut leaps_from: FxHashMap<Option<Region>, Vec<u32>> = FxHashMap::default();
        for (leap, index) in flood.leaps.iter().zip(0..) {
            leaps_from.entry(atlas.region(leap.from)).or_default().push(index);
        }
        while let Some(Reverse((bits, number))) = queue.pop() {
            let (region, cost, at) = (flood.regions[number], ways.costs[number], ways.columns[number]);
            if bits != cost.to_bits() {
                continue;
            }
            ways.lengths[number] = ways.length_to(flood, atlas, number, at);
            for link in flood.links(number) {
                let anchor = atlas.anchor(link.to);
                let column =
                    if atlas.plain(link.to).is_some() { atlas.rect(link.to).nearest(at) } else { anchor.column };
                let extra = match link.effort {
                    Effort::Walk => 0.0,
                    Effort::Lean => LEAN,
                    Effort::Jump => JUMP,
                };
                let cost = cost + distance(at, column) * effort(anchor) + extra;
                offer(&mut ways, &mut queue, Some(link.to), cost, Arrival::From(region), column);
            }
            for &index in leaps_from.get(&Some(region)).into_iter().flatten() {
                let leap = &flood.leaps[index as usize];
                // To a tenth, so that the walk decides between leaps that are about as easy.
                let jump = JUMP * (1.0 + (10.0 * leap.difficulty).round() / 10.0);
                let cost = cost + jump + distance(at, leap.from.column) + distance(leap.from.column, leap.to.column);
                offer(&mut ways, &mut queue, atlas.region(leap.to), cost, Arrival::Leap(index), leap.to.column);
            }
        }
        ways
    }

    /// The length of the way to a column of a region, from where it passes through the region before.
    fn length_to(&self, flood: &Flood, atlas: &Atlas, number: usize, column: IVec2) -> f64 {
        let before = match self.arrivals[number] {
            Arrival::Start(_) => None,
            Arrival::From(region) => flood.number(region),
            Arrival::Leap(index) => atlas.region(flood.leaps[index as usize].from).and_then(|it| flood.number(it)),
        };
        let (from, length) = before.map_or((number, 0.0), |before| (before, self.lengths[before]));
        let jumps = ((self.costs[number] - self.costs[from]) / JUMP * 10.0).round() / 10.0;
        length + distance(self.columns[from], column) + jumps * JUMP
    }
}

impl Explored {
    /// How hard it is to get to a place that was reached: the distance in columns, and far more for each jump.
    pub fn cost_of(&self, place: Place) -> f64 {
        self.number_of(place).map_or(f64::MAX, |number| self.ways.costs[number])
    }

    /// As [`Self::cost_of`], but to the place's own column, and with nothing added for leaning over edges.
    pub fn distance_to(&self, place: Place) -> f64 {
        let length = |number| self.ways.length_to(&self.flood, &self.atlas, number, place.column);
        self.number_of(place).map_or(f64::MAX, length)
    }

    pub fn needs_jump(&self, place: Place) -> bool {
        self.cost_of(place) >= JUMP
    }

    fn number_of(&self, place: Place) -> Option<usize> {
        self.flood.number(self.atlas.region(place)?)
    }

    /// The stops that lead to a place that was reached, from it back to a start.
    pub fn way_back(&self, collider: &Collider, place: Place) -> impl Iterator<Item = Stop> {
        let legs = std::iter::successors(self.leg_back(place), |(_, before)| self.leg_back((*before)?));
        let stops = legs.flat_map(|(stops, _)| stops);
        stops.map(|stop| Stop { place: self.atlas.settled(stop.place, collider), ..stop })
    }

    /// The stops from a place back out of its region, and the place before them.
    fn leg_back(&self, place: Place) -> Option<(Vec<Stop>, Option<Place>)> {
        let (atlas, region) = (&self.atlas, self.atlas.region(place)?);
        let gate = |from, place, passage| vec![Gate { from, stops: vec![Stop { place, passage }] }];
        let (gates, toward) = match self.ways.arrivals[self.flood.number(region)?] {
            Arrival::Start(index) => {
                (gate(None, self.starts[index as usize].place, Passage::Start(index)), place.column)
            }
            Arrival::Leap(index) => {
                let leap = &self.flood.leaps[index as usize];
                (gate(Some(leap.from), leap.to, Passage::Leap(index)), place.column)
            }
            Arrival::From(before) => {
                (self.gates(before, region, place.column), self.ways.columns[self.flood.number(before)?])
            }
        };
        let inside = atlas.plain(region).is_none().then(|| self.walks_from(place, region));
        let cost = |gate: &Gate| {
            let Stop { place: entry, passage } = gate.stops[gate.stops.len() - 1];
            let walk = match &inside {
                Some(inside) => inside.get(&entry.id).map_or(f64::MAX, |&(cost, _)| cost),
                None => distance(entry.column, place.column),
            };
            let before = gate.from.map_or(0.0, |from| distance(from.column, toward) + effort(from));
            walk + before + gate.stops.len() as f64 + if passage == Passage::Jump { JUMP } else { 0.0 }
        };
        let Gate { from, mut stops } = gates.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        let mut at = stops[stops.len() - 1].place;
        while (at.id, at.column) != (place.id, place.column) {
            at = inside.as_ref().map_or(Some(place), |inside| Some(inside.get(&at.id)?.1))?;
            stops.push(Stop { place: at, passage: Passage::Walk });
        }
        stops.reverse();
        Some((stops, from))
    }

    /// The moves from one region into the next. Between two squares of open ground, it is the one nearest a column.
    fn gates(&self, before: Region, region: Region, near: IVec2) -> Vec<Gate> {
        let (atlas, mut gates) = (&self.atlas, Vec::new());
        let rim = atlas.rect(region).grown(1).within(atlas.rect(before));
        let starts: Vec<Place> = match (atlas.plain(before), atlas.plain(region)) {
            (None, _) => atlas.members(before).collect(),
            (Some(_), None) => rim.columns(1).map(|column| Place { column, ..atlas.anchor(before) }).collect(),
            (Some(_), Some(_)) => vec![Place { column: rim.nearest(near), ..atlas.anchor(before) }],
        };
        for (from, direction) in starts.into_iter().flat_map(|from| DIRECTIONS.mapped(|direction| (from, direction))) {
            atlas.around(before).for_each_step(from, direction, |step| {
                if !step.is_deadly && atlas.region(step.to) == Some(region) {
                    let passage = if step.is_jump { Passage::Jump } else { Passage::Walk };
                    let stops = step.trail.iter().map(|&place| Stop { place, passage }).collect();
                    gates.push(Gate { from: Some(from), stops });
                }
            });
        }
        gates
    }

    /// For each place of a region, by its id, the cost of the walk to `end` and the next place on it.
    fn walks_from(&self, end: Place, region: Region) -> FxHashMap<u32, (f64, Place)> {
        let (atlas, lattice) = (&self.atlas, &self.atlas.lattice);
        let mut walks = FxHashMap::from_iter([(end.id, (0.0, end))]);
        let mut queue = VecDeque::from([end]);
        while let Some(next) = queue.pop_front() {
            let so_far = walks[&next.id].0;
            for direction in DIRECTIONS {
                atlas.around(region).for_each_step(next, direction, |step| {
                    let (place, cost) = (step.to, so_far + direction.as_dvec2().length() * effort(step.to));
                    if step.trail.len() == 1
                        && !step.is_deadly
                        && atlas.region(place) == Some(region)
                        && lattice.can_rise(place.span, next.span, direction, lattice.step())
                        && walks.get(&place.id).is_none_or(|&(known, _)| cost < known - 1e-9)
                    {
                        walks.insert(place.id, (cost, next));
                        queue.push_back(place);
                    }
                });
            }
        }
        walks
    }
}

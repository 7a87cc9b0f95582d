//! Every place that the agent can get to, and the way to each.

use std::collections::VecDeque;

use glam::IVec2;

use super::{DIRECTIONS, Footing, Ground, Place, Survey};
use crate::Cancelled;

/// How a place was first reached.
#[derive(Clone, Copy)]
struct Arrival {
    /// The place that the move began on.
    from: u32,
    /// From this column to that one's.
    back: [i8; 2],
}

/// A move that leaves the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    /// The last place that holds the agent.
    pub brink: Place,
    /// The column that it falls down.
    pub void: IVec2,
}

pub(crate) struct Flood {
    pub ground: Ground,
    start: Place,
    most_spans: usize,
    arrivals: Vec<Option<Arrival>>,
    /// The nearest to the start first, and at most one from each place.
    pub exits: Vec<Exit>,
    /// The corners of the box round the columns that were reached.
    pub extent: [IVec2; 2],
}

impl Flood {
    /// Spreads breadth first. Gives nothing when the ground outgrows `most_spans`.
    pub fn spread(ground: Ground, start: Place, most_spans: usize, survey: Survey) -> Result<Option<Self>, Cancelled> {
        let arrivals = vec![None; ground.span_count()];
        let mut flood = Self { ground, start, most_spans, arrivals, exits: Vec::new(), extent: [start.column; 2] };
        flood.arrivals[start.id as usize] = Some(Arrival { from: start.id, back: [0; 2] });
        let mut queue = VecDeque::from([start]);
        while let Some(place) = queue.pop_front() {
            if !flood.extend_around(place.column, survey)? {
                return Ok(None);
            }
            flood.leave(place, &mut queue);
        }
        Ok(Some(flood))
    }

    /// Builds the ground round a column, unless there is too much already.
    pub fn extend_around(&mut self, column: IVec2, survey: Survey) -> Result<bool, Cancelled> {
        let has_room = self.ground.span_count() <= self.most_spans;
        if has_room {
            self.ground.extend_around(column, survey)?;
            self.arrivals.resize(self.ground.span_count(), None);
        }
        Ok(has_room)
    }

    fn leave(&mut self, from: Place, queue: &mut VecDeque<Place>) {
        self.extent = [self.extent[0].min(from.column), self.extent[1].max(from.column)];
        let mut exit = None;
        for direction in DIRECTIONS {
            self.ground.for_each_move(from, direction, |trail| {
                let to = trail[trail.len() - 1];
                if to.span.footing == Footing::Void {
                    exit.get_or_insert(Exit { brink: from, void: to.column });
                } else if let arrival @ None = &mut self.arrivals[to.id as usize] {
                    let back = (from.column - to.column).to_array().map(|columns| columns as i8);
                    *arrival = Some(Arrival { from: from.id, back });
                    queue.push_back(to);
                }
            });
        }
        self.exits.extend(exit);
    }

    /// The places on a column that were reached.
    pub fn reached(&self, column: IVec2) -> impl Iterator<Item = Place> {
        self.ground.places(column).filter(|place| self.arrivals[place.id as usize].is_some())
    }

    /// The places that lead to one that was reached, from it back to the start.
    pub fn way_back(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |place| {
            let Arrival { from, back } = self.arrivals[place.id as usize].filter(|_| place.id != self.start.id)?;
            self.ground.places(place.column + IVec2::from_array(back.map(i32::from))).find(|place| place.id == from)
        })
    }
}

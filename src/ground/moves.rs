//! How the body gets from one place to the next.
//!
//! Every move rises in its own column, goes level to the next one and drops, so it never cuts a corner.

use glam::IVec2;

use super::{Footing, Lattice, Place, Span};

/// The eight neighbours of a column, the four nearer ones first.
pub(crate) const DIRECTIONS: [IVec2; 8] =
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ONE, IVec2::new(-1, 1), IVec2::NEG_ONE, IVec2::new(1, -1)];

/// A sliding body loses height at no less than this share of the steepest walkable grade. It can steer a
/// little, but cannot follow a contour across a cliff.
const LEAST_SLIDE: f32 = 0.5;

/// In columns: no stride is longer, so that it ends in the next of the largest tiles.
const LONGEST_STRIDE: f64 = 32.0;

impl Lattice {
    /// The most that one step raises the point of contact.
    #[inline]
    pub fn step(&self) -> f32 {
        self.with_slack(self.world.agent.step)
    }

    /// The most that one step or jump does, with its jumps in the air.
    #[inline]
    pub fn climb(&self) -> f32 {
        self.with_slack(self.world.agent.highest_ledge())
    }

    /// The slack keeps a ledge modelled at exactly the limit within it after rounding to f32.
    #[inline]
    fn with_slack(&self, height: f64) -> f32 {
        (height + 1e-3 * self.world.agent.radius) as f32
    }

    /// Whether a firm span is low enough to get onto from another, `apart` columns away, by walking or by `rise`.
    #[inline]
    pub fn can_rise(&self, from: Span, to: Span, apart: IVec2, rise: f32) -> bool {
        to.contact <= from.contact + rise || (to.is_sure() && to.floor <= from.floor + self.walkable_rise(apart))
    }

    #[inline]
    fn walkable_rise(&self, run: IVec2) -> f32 {
        run.as_vec2().length() * (self.spacing * self.steepest_grade) as f32
    }

    /// The most columns that one move passes.
    pub(super) fn longest_move(&self) -> i32 {
        let agent = self.world.agent;
        (((agent.radius + agent.step) / self.spacing).ceil() + 1.0).min(LONGEST_STRIDE) as i32
    }

    /// Whether a move is more than a walk or a step.
    #[inline]
    pub(super) fn is_jump(&self, from: Place, trail: &[Place]) -> bool {
        match *trail {
            [to] => {
                from.span.is_firm()
                    && to.span.is_firm()
                    && !self.can_rise(from.span, to.span, to.column - from.column, self.step())
            }
            _ => trail.iter().any(|place| place.span.contact > from.span.contact + self.step()),
        }
    }
}

/// The places on a column that are free at some height between two, from the lowest up.
pub(crate) struct Places<'a> {
    column: IVec2,
    /// Of the first of the spans that are left.
    id: u32,
    spans: &'a [Span],
    heights: [f32; 2],
}

impl Iterator for Places<'_> {
    type Item = Place;

    #[inline]
    fn next(&mut self) -> Option<Place> {
        while let [span, rest @ ..] = self.spans {
            let place = Place { column: self.column, id: self.id, span: *span };
            (self.id, self.spans) = (self.id + 1, rest);
            if span.floor <= self.heights[1] && span.ceiling >= self.heights[0] {
                return Some(place);
            }
        }
        None
    }
}

/// Built columns, and the moves between them.
pub(crate) trait Columns {
    fn lattice(&self) -> &Lattice;

    /// The number of a column's lowest span, and its spans from there up. One that has not been built has none.
    fn column(&self, column: IVec2) -> (u32, &[Span]);

    /// The places on a column, from the bottomless one up.
    #[inline]
    fn places(&self, column: IVec2) -> Places<'_> {
        let (id, spans) = self.column(column);
        Places { column, id, spans, heights: [f32::NEG_INFINITY, f32::INFINITY] }
    }

    /// The places on the next column that the body can enter level from some height above its own floor.
    #[inline]
    fn beside(&self, from: Place, direction: IVec2) -> Places<'_> {
        Places { heights: [from.span.floor, from.span.ceiling], ..self.places(from.column + direction) }
    }

    /// Visits each move from a place in one direction, as the places that it passes; the last is where it ends.
    #[inline]
    fn for_each_move(&self, from: Place, direction: IVec2, mut visit: impl FnMut(&[Place])) {
        let lattice = self.lattice();
        for to in self.beside(from, direction) {
            let rise = to.span.floor - from.span.floor;
            let is_possible = match to.span.footing {
                Footing::Void => true,
                Footing::Barred => false,
                Footing::Steep => rise < -lattice.walkable_rise(direction) * LEAST_SLIDE,
                _ if !from.span.is_firm() => rise <= 0.0,
                _ => lattice.can_rise(from.span, to.span, direction, lattice.climb()),
            };
            if is_possible {
                visit(&[to]);
            }
            if to.span.footing == Footing::Steep
                && from.span.is_firm()
                && let Some(trail) = self.stride(to, direction, from.span.contact + lattice.climb())
            {
                visit(&trail);
            }
        }
    }

    /// Carries on over steep places to firm footing, as a step over a bevelled kerb or a thin rail does.
    fn stride(&self, first: Place, direction: IVec2, highest_contact: f32) -> Option<Vec<Place>> {
        let is_low_enough = |place: &Place| place.span.contact <= highest_contact;
        let mut last = Some(first).filter(is_low_enough)?;
        let (mut trail, longest) = (vec![first], self.lattice().longest_move() as usize);
        while last.span.footing == Footing::Steep && trail.len() < longest {
            last = self.beside(last, direction).next().filter(is_low_enough)?;
            trail.push(last);
        }
        last.span.is_firm().then_some(trail)
    }

    /// Whether a move in a direction can leave the level.
    fn falls_toward(&self, from: Place, direction: IVec2) -> bool {
        self.beside(from, direction).any(|to| to.span.footing == Footing::Void)
    }
}

//! How the body gets from one place to the next.
//!
//! Every move rises in its own column, goes level to the next one and drops, so it never cuts a corner.

use glam::IVec2;

use super::tile::SIDE;
use super::{Footing, Ground, Place};

/// The eight neighbours of a column, the four nearer ones first.
pub(crate) const DIRECTIONS: [IVec2; 8] =
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ONE, IVec2::new(-1, 1), IVec2::NEG_ONE, IVec2::new(1, -1)];

/// A sliding body loses height at no less than this share of the steepest walkable grade. It can steer a
/// little, but cannot follow a contour across a cliff.
const LEAST_SLIDE: f64 = 0.5;

impl Ground {
    /// Visits each move from a place in one direction, as the places that it passes; the last is where it ends.
    #[inline]
    pub fn for_each_move(&self, from: Place, direction: IVec2, mut visit: impl FnMut(&[Place])) {
        let walkable_rise = self.walkable_rise(direction);
        let highest_contact = from.span.contact + self.climb();
        for to in self.beside(from, direction) {
            let rise = to.span.floor - from.span.floor;
            let is_possible = match to.span.footing {
                Footing::Void => true,
                Footing::Barred => false,
                Footing::Steep => rise < -walkable_rise * LEAST_SLIDE as f32,
                _ if !from.span.is_firm() => rise <= 0.0,
                _ => self.can_step_up(from, to, direction),
            };
            if is_possible {
                visit(&[to]);
            }
            if to.span.footing == Footing::Steep
                && from.span.is_firm()
                && let Some(trail) = self.stride(to, direction, highest_contact)
            {
                visit(&trail);
            }
        }
    }

    /// Whether a firm place is low enough to step, jump or walk up to from another, `apart` columns away.
    #[inline]
    pub fn can_step_up(&self, from: Place, to: Place, apart: IVec2) -> bool {
        to.span.contact <= from.span.contact + self.climb()
            || (to.span.footing == Footing::Level && to.span.floor <= from.span.floor + self.walkable_rise(apart))
    }

    #[inline]
    fn walkable_rise(&self, run: IVec2) -> f32 {
        run.as_vec2().length() * (self.lattice.spacing * self.lattice.steepest_grade) as f32
    }

    /// The places on the next column that the body can enter level from some height above its own floor.
    #[inline]
    pub fn beside(&self, from: Place, direction: IVec2) -> impl Iterator<Item = Place> {
        self.places(from.column + direction)
            .filter(move |to| to.span.floor <= from.span.ceiling && to.span.ceiling >= from.span.floor)
    }

    /// Whether a move in a direction can leave the level.
    pub fn falls_toward(&self, from: Place, direction: IVec2) -> bool {
        self.beside(from, direction).any(|to| to.span.footing == Footing::Void)
    }

    /// The most that one step or jump raises the point of contact.
    pub fn climb(&self) -> f32 {
        let agent = self.lattice.world.agent;
        // The slack keeps a ledge modelled at exactly the limit within it after rounding to f32.
        (agent.step.max(agent.jump) + 1e-3 * agent.radius) as f32
    }

    /// Carries on over steep places to firm footing, as a step over a bevelled kerb or a thin rail does.
    fn stride(&self, first: Place, direction: IVec2, highest_contact: f32) -> Option<Vec<Place>> {
        let agent = self.lattice.world.agent;
        let longest = ((agent.radius + agent.step) / self.lattice.spacing).ceil().min(f64::from(SIDE - 1)) as usize;
        let is_low_enough = |place: &Place| place.span.contact <= highest_contact;
        let mut last = Some(first).filter(is_low_enough)?;
        let mut trail = vec![first];
        while last.span.footing == Footing::Steep && trail.len() <= longest {
            last = self.beside(last, direction).next().filter(is_low_enough)?;
            trail.push(last);
        }
        last.span.is_firm().then_some(trail)
    }
}

//! Contacts and sweeps of a box.
//!
//! As with a sphere, a touch counts only if the move would go on to sink deeper than a thin skin. That is also what
//! keeps a box that lies on a floor of cubes from catching on the side of the next one.

use glam::{DVec3, Vec4};

use super::primitives::Cuboid;
use super::session::Session;
use super::sweep::{LEVEL, skin};
use super::{ContactPoint, SweepHit};
use crate::geometry::{Aabb, Triangle, rounding};
use crate::spatial::{Beam, Boxes, Index, Observer, Search};

/// A box that rests within the skin of one face meets the next, which may stand a skin higher, at up to this many.
const SEAM: f64 = 2.5;
/// Axes that differ only by rounding are told apart by less than this share of the step.
const SAME_AXIS: f64 = 1e-6;

/// A box ready to move about the mesh's origin.
#[derive(Clone, Copy)]
pub(super) struct MovingBox {
    pub cuboid: Cuboid,
    /// What the file's `f64` coordinates round by.
    pub rounding: f64,
}

impl MovingBox {
    pub fn skin(&self, center: DVec3, normal: DVec3) -> f64 {
        skin(self.cuboid.half_extents.min_element(), center.abs() + self.cuboid.half_size(), normal, self.rounding)
    }
}

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    /// Where a box touches each triangle, about the mesh's origin, by ascending number.
    pub(super) fn box_contacts(&mut self, center: DVec3, cuboid: Cuboid) -> Vec<ContactPoint> {
        let furthest = center.abs() + cuboid.half_size();
        let noise = 4.0 * self.rounding(furthest);
        let slack = noise + rounding::along(furthest, DVec3::ONE);
        let around = Aabb { min: center - cuboid.half_size(), max: center + cuboid.half_size() }.grown(slack);
        let mut contacts = Vec::new();
        self.for_each_near(around, |index, triangle| {
            let (depth, normal) = cuboid.spans(center, triangle).penetration(noise);
            if depth >= -noise - rounding::along(furthest, normal) {
                let point = cuboid.touch_point(center, triangle, normal, noise - 2.0 * depth.min(0.0));
                contacts.push(ContactPoint { triangle: index, point, normal, depth: depth.max(0.0) });
            }
        });
        contacts.sort_unstable_by_key(|contact| contact.triangle);
        contacts
    }

    /// The first triangle that stops a box, about the mesh's origin.
    pub(super) fn box_block(&mut self, from: DVec3, step: DVec3, mover: MovingBox) -> Option<SweepHit> {
        let beam = Beam::new(from, step, mover.cuboid.half_size());
        let search = self.run(BoxSweep { beam, from, step, mover, to_beat: (f64::INFINITY, u32::MAX), best: None });
        let (t, normal, triangle) = search.best?;
        let center = from + step * t;
        let slack = 4.0 * self.rounding(center.abs() + step.abs() * t + mover.cuboid.half_size());
        let point = mover.cuboid.touch_point(center, &triangle, normal, slack);
        Some(SweepHit { t, point, normal, triangle: search.to_beat.1, started_inside: false, depth: 0.0 })
    }
}

/// The deepest of some contacts; of equals, the first.
pub(super) fn deepest(contacts: &[ContactPoint]) -> Option<ContactPoint> {
    contacts.iter().copied().reduce(|deepest, next| if next.depth > deepest.depth { next } else { deepest })
}

struct BoxSweep {
    beam: Beam,
    from: DVec3,
    step: DVec3,
    mover: MovingBox,
    /// When the best hit sinks through the skin, and its triangle. A floor does so before the buried side of the next
    /// cube, although rounding may have the side touched first.
    to_beat: (f64, u32),
    best: Option<(f64, DVec3, Triangle)>,
}

impl Search for BoxSweep {
    const NARROWS: bool = true;

    #[inline]
    fn rate(&self, boxes: &Boxes) -> (Vec4, u32) {
        self.beam.rate(boxes, self.limit())
    }

    #[inline]
    fn limit(&self) -> f32 {
        self.to_beat.0.min(1.0) as f32
    }

    fn test(&mut self, index: u32, triangle: &Triangle) {
        let spans = self.mover.cuboid.spans(self.from, triangle);
        // A move that ends exactly in touch has hit, whichever way `t` rounds.
        let Some(t) = spans.entry(self.step, |_| 0.0).filter(|&t| t <= 1.0 + 1e-12) else { return };
        let t = t.clamp(0.0, 1.0) + 0.0;
        let (center, (sunk, _)) = (self.from + self.step * t, spans.penetration(0.0));
        // What the box overlaps already stops it only from going deeper.
        let allowed = |axis: DVec3| {
            let skin = self.mover.skin(center, axis);
            skin.max(sunk + skin / 8.0)
        };
        let horizon = (t + self.mover.cuboid.half_extents.min_element() / self.step.length()).max(1.0);
        let shallow = |axis: DVec3| allowed(axis) + (SEAM - 1.0) * self.mover.skin(center, axis);
        let Some(sinks) = spans.entry(self.step, allowed).filter(|&sinks| sinks <= horizon.min(self.to_beat.0)) else {
            return;
        };
        let overlaps = spans.iter().map(|span| span.overlap(self.step * sinks));
        let mut ways_out = overlaps.filter(|&(depth, way)| depth <= shallow(way)).map(|(_, way)| way);
        let Some(normal) = self.normal(ways_out.clone()) else { return };
        // A triangle that is only met at its rim gives way to one that is met squarely at the same time.
        let is_at_rim = ways_out.any(|way| way.dot(normal) < 1.0 - SAME_AXIS);
        let rank = is_at_rim.then(|| spans.entry(self.step, shallow)).flatten().unwrap_or(sinks);
        if (rank, index) < self.to_beat {
            (self.to_beat, self.best) = ((rank, index), Some((t, normal, *triangle)));
        }
    }
}

impl BoxSweep {
    /// Of the axes on which the overlap is still shallow when the box sinks in, the one that it is slowest along.
    /// At a seam that is the floor's normal. A box that does not move along it at all is not stopped.
    fn normal(&self, ways_out: impl Iterator<Item = DVec3>) -> Option<DVec3> {
        let length = self.step.length();
        let ways = ways_out.map(|way| (-way.dot(self.step) / length, way));
        let is_slower = |next: f64, least: f64| next < least - SAME_AXIS || next <= LEVEL;
        let slowest = ways.reduce(|least, next| if is_slower(next.0, least.0) { next } else { least });
        let (slope, normal) = slowest.unwrap_or((1.0, -self.step / length));
        (slope > LEVEL).then_some(normal)
    }
}

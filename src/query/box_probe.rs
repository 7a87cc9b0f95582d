//! Contacts and sweeps of a box.
//!
//! As with a sphere, a touch counts only if the move would go on to sink deeper than a thin skin. That is also what
//! keeps a box that lies on a floor of cubes from catching on the side of the next one.

use glam::{DVec3, Vec4};

use super::primitives::{Cuboid, Span};
use super::session::Session;
use super::sweep::{LEVEL, skin};
use super::{ContactPoint, SweepHit};
use crate::geometry::{Aabb, Triangle, rounding};
use crate::sorting::Order;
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
    #[inline]
    pub fn skin(&self, center: DVec3, normal: DVec3) -> f64 {
        skin(self.cuboid.half_extents.min_element(), center.abs() + self.cuboid.half_size(), normal, self.rounding)
    }
}

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    /// Where a box touches each triangle, about the mesh's origin, by ascending number.
    pub(super) fn box_contacts(&mut self, center: DVec3, cuboid: Cuboid) -> Vec<ContactPoint> {
        self.box_touches(center, cuboid, Wanted::All).iter().map(|touch| touch.contact(center, cuboid)).collect()
    }

    pub(super) fn box_touches(&mut self, center: DVec3, cuboid: Cuboid, wanted: Wanted) -> Vec<Touch> {
        let furthest = center.abs() + cuboid.half_size();
        let noise = 4.0 * self.rounding(furthest);
        let slack = noise + rounding::along(furthest, DVec3::ONE);
        let around = Aabb { min: center - cuboid.half_size(), max: center + cuboid.half_size() }.grown(slack);
        let (mut touches, mut least_depth) = (Vec::new(), 0.0);
        self.for_each_near(around, |index, &triangle| {
            let are_apart = |span: &Span| span.high.min(-span.low) < least_depth - 2.0 * slack;
            let Some(spans) = cuboid.spans(center, &triangle, are_apart) else { return };
            let (depth, normal) = spans.penetration(noise);
            if depth >= -noise - rounding::along(furthest, normal) {
                if wanted == Wanted::Deepest {
                    least_depth = depth.max(least_depth);
                }
                touches.push(Touch {
                    index,
                    triangle,
                    normal,
                    depth: depth.max(0.0),
                    slack: noise - 2.0 * depth.min(0.0),
                });
            }
        });
        touches.order_by_key(|touch| touch.index);
        touches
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

/// Which of a box's touches must be listed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    All,
    /// Those that one axis shows to be shallower than an earlier one are left out.
    Deepest,
}

/// A contact without its point, which takes as long again to find.
pub(super) struct Touch {
    pub index: u32,
    triangle: Triangle,
    normal: DVec3,
    depth: f64,
    /// How far outside the box the point may lie.
    slack: f64,
}

impl Touch {
    fn contact(&self, center: DVec3, cuboid: Cuboid) -> ContactPoint {
        let point = cuboid.touch_point(center, &self.triangle, self.normal, self.slack);
        ContactPoint { triangle: self.index, point, normal: self.normal, depth: self.depth }
    }
}

/// The deepest of a box's touches; of equals, the first.
pub(super) fn deepest(touches: &[Touch], center: DVec3, cuboid: Cuboid) -> Option<ContactPoint> {
    let deepest = touches.iter().reduce(|deepest, next| if next.depth > deepest.depth { next } else { deepest });
    deepest.map(|touch| touch.contact(center, cuboid))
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
        // A little further than the move that can still matter, so that only the tests below decide a close call.
        let step = self.step * (self.to_beat.0.clamp(0.0, 1.0) + 1e-9);
        let Some(spans) = self.mover.cuboid.spans(self.from, triangle, |span| span.is_missed_by(step)) else { return };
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

//! The first thing that a moving shape hits.
//!
//! A shape that rests on a floor must be free to move along it, though rounding puts it a little
//! above or below each triangle. So a touch counts only if the move would go on to sink deeper than
//! a thin skin. The `t` that is reported is still that of the exact touch.

use glam::{DVec3, Vec4};
use serde::Serialize;

use super::Shape;
use super::box_probe::{self, MovingBox, Wanted};
use super::closest::Nearest;
use super::primitives::{Cuboid, Face, Separation, first_touch};
use super::session::Session;
use super::shape::{Form, Round};
use crate::geometry::{Triangle, rounding};
use crate::spatial::{Beam, Boxes, Gauge, Index, Observer, Packet, Search, Sifted};

/// Where a moving shape first meets the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SweepHit {
    /// From 0 at the start of the move to 1 at its end.
    pub t: f64,
    /// The point on the mesh.
    pub point: DVec3,
    /// The unit vector from that point back to the shape.
    pub normal: DVec3,
    /// The triangle's number.
    pub triangle: u32,
    /// Whether the shape overlapped the mesh before it moved. The hit is then the deepest contact.
    pub started_inside: bool,
    /// How deep it started; zero unless `started_inside`.
    pub depth: f64,
}

/// A move that slopes into a face by no more than this runs level with it, but for rounding.
pub(super) const LEVEL: f64 = 1e-11;

/// A shape ready to move about the mesh's origin.
#[derive(Clone, Copy)]
pub(super) enum Mover {
    Round(MovingRound),
    Box(MovingBox),
}

#[derive(Clone, Copy)]
pub(super) struct MovingRound {
    shape: Round,
    /// What the file's `f64` coordinates round by.
    rounding: f64,
}

/// The overlap that still counts as resting: a millionth of the radius, and what `f32` corners as far out as
/// `furthest` round by along the normal. It never passes a hundredth of the radius.
#[inline]
pub(super) fn skin(radius: f64, furthest: DVec3, normal: DVec3, rounding: f64) -> f64 {
    (1e-6 * radius + 2.0 * rounding::along(furthest, normal) + rounding).min(0.01 * radius)
}

impl MovingRound {
    fn skin(&self, center: DVec3, normal: DVec3) -> f64 {
        skin(self.shape.radius, center.abs() + self.shape.half_axis.abs(), normal, self.rounding)
    }
}

impl Mover {
    #[inline]
    fn new(shape: Shape, rounding: f64) -> Self {
        match shape.0 {
            Form::Round(shape) => Self::Round(MovingRound { shape, rounding }),
            Form::Box(cuboid) => Self::Box(MovingBox { cuboid, rounding }),
        }
    }

    pub fn shape(&self) -> Shape {
        Shape(match self {
            Self::Round(round) => Form::Round(round.shape),
            Self::Box(moving) => Form::Box(moving.cuboid),
        })
    }

    pub fn skin(&self, center: DVec3, normal: DVec3) -> f64 {
        match self {
            Self::Round(round) => round.skin(center, normal),
            Self::Box(moving) => moving.skin(center, normal),
        }
    }

    fn rounding(&self) -> f64 {
        match *self {
            Self::Round(MovingRound { rounding, .. }) | Self::Box(MovingBox { rounding, .. }) => rounding,
        }
    }
}

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    pub fn sweep(&mut self, from: DVec3, to: DVec3, shape: Shape) -> Option<SweepHit> {
        let (from, to) = (self.local(from)?, self.local(to)?);
        let mover = self.mover(shape, from, to);
        let exact = Mover::new(shape, mover.rounding());
        let overlap = self.deepest(from, &exact).filter(|hit| hit.depth > exact.skin(from, hit.normal));
        let hit = overlap.or_else(|| self.first_block(from, to - from, &mover))?;
        Some(SweepHit { point: self.world(hit.point), ..hit })
    }

    /// A point, or a flat box, gets just enough of a thickness to stay on its own side of a surface.
    #[inline]
    pub(super) fn mover(&self, shape: Shape, from: DVec3, to: DVec3) -> Mover {
        // However far away the move starts or ends, any touch is within the mesh's box.
        let bounds = self.mesh.bounds().moved(-self.mesh.origin());
        let touch = from.abs().max(to.abs()).min(bounds.min.abs().max(bounds.max.abs()));
        let rounding = self.rounding(from.abs().max(touch));
        let least = (1e-9 * touch.max_element()).max(100.0 * rounding).max(1e-60);
        let thick = match shape.0 {
            Form::Round(round) => Form::Round(Round { radius: round.radius.max(least), ..round }),
            Form::Box(cuboid) => {
                Form::Box(Cuboid { half_extents: cuboid.half_extents.max(DVec3::splat(least)), ..cuboid })
            }
        };
        Mover::new(Shape(thick), rounding)
    }

    /// The deepest contact of a shape where it stands, about the mesh's origin.
    #[inline]
    pub(super) fn deepest(&mut self, center: DVec3, mover: &Mover) -> Option<SweepHit> {
        let (triangle, point, normal, depth) = match mover {
            Mover::Round(MovingRound { shape, .. }) => {
                let Nearest { index, triangle, separation } = self.nearest(center, *shape, shape.radius)?;
                (index, separation.point, separation.normal(center, &triangle), shape.radius - separation.distance)
            }
            Mover::Box(moving) => {
                let touches = self.box_touches(center, moving.cuboid, Wanted::Deepest);
                let contact = box_probe::deepest(&touches, center, moving.cuboid)?;
                (contact.triangle, contact.point, contact.normal, contact.depth)
            }
        };
        Some(SweepHit { t: 0.0, point, normal, triangle, started_inside: true, depth })
    }

    /// The first triangle that stops a move, about the mesh's origin. One that the shape overlaps
    /// already stops it only from going deeper.
    pub(super) fn first_block(&mut self, from: DVec3, step: DVec3, mover: &Mover) -> Option<SweepHit> {
        let mover = match *mover {
            _ if step.length_squared() == 0.0 => return None,
            Mover::Box(moving) => return self.box_block(from, step, moving),
            Mover::Round(round) => round,
        };
        let beam = Beam::new(from, step, mover.shape.half_axis.abs() + mover.shape.radius);
        let gauge = Gauge::new(from, mover.shape.half_axis);
        let search =
            SweepSearch { beam, gauge, from, step, mover, to_beat: (1.0, f64::INFINITY, u32::MAX), best: None };
        self.run(search).best
    }
}

struct SweepSearch {
    beam: Beam,
    gauge: Gauge,
    from: DVec3,
    step: DVec3,
    mover: MovingRound,
    /// The best hit's `t`, its distance at the start, and its triangle. The distance lets the face
    /// under a resting shape win over the edge of the next one.
    to_beat: (f64, f64, u32),
    best: Option<SweepHit>,
}

impl Search for SweepSearch {
    const NARROWS: bool = true;

    #[inline]
    fn rate(&self, boxes: &Boxes) -> (Vec4, u32) {
        self.beam.rate(boxes, self.limit())
    }

    #[inline]
    fn limit(&self) -> f32 {
        self.to_beat.0 as f32
    }

    #[inline]
    fn sift(&mut self, packet: &Packet) -> Sifted {
        let (entries, entered) = self.rate(&packet.boxes());
        let touches = self.gauge.gaps(packet).earliest_touch(self.step, self.mover.shape.radius);
        let soon = Sifted::within(entries.max(touches), self.limit());
        Sifted { to_test: soon.to_test & entered, ..soon }
    }

    fn test(&mut self, index: u32, triangle: &Triangle) {
        let half_axis = self.mover.shape.half_axis;
        let start = Separation::new(self.from, half_axis, triangle);
        let Some(t) = self.touch(&start, triangle).filter(|&t| (t, start.distance, index) < self.to_beat) else {
            return;
        };
        let center = self.from + self.step * t;
        let touch = Separation::new(center, half_axis, triangle);
        let normal = touch.normal(center, triangle);
        let skin = self.mover.skin(center, normal);
        if self.sinks_in(t, &start, skin, triangle)
            && let Some(normal) = self.smooth_seam(normal, skin, triangle)
        {
            self.to_beat = (t, start.distance, index);
            self.best =
                Some(SweepHit { t, point: touch.point, normal, triangle: index, started_inside: false, depth: 0.0 });
        }
    }
}

impl SweepSearch {
    /// When the shape touches the triangle, if it does within the move.
    fn touch(&self, start: &Separation, triangle: &Triangle) -> Option<f64> {
        let Round { radius, half_axis } = self.mover.shape;
        let t =
            if start.distance > radius { first_touch(self.from, self.step, half_axis, radius, triangle)? } else { 0.0 };
        // A move that ends exactly in touch has hit, whichever way `t` rounds.
        (t <= 1.0 + 1e-12).then_some(t.min(1.0))
    }

    /// Whether the shape would pass through the skin, by the end of the move or within a radius of the touch.
    fn sinks_in(&self, t: f64, start: &Separation, skin: f64, triangle: &Triangle) -> bool {
        let Round { radius, half_axis } = self.mover.shape;
        let horizon = (t + radius / self.step.length()).max(1.0);
        let inner = (radius - skin).min(start.distance - skin / 8.0);
        if inner <= 0.0 {
            // The core is on the triangle or through it, and may only move out.
            return -self.step.dot(start.normal(self.from, triangle)) * horizon > skin;
        }
        first_touch(self.from, self.step, half_axis, inner, triangle).is_some_and(|t| t <= horizon)
    }

    /// A shape that skims along a floor may be within the skin of one triangle when it meets the edge
    /// of the next. That is a hit on the floor, with the face's normal, or none if it runs level with the face.
    fn smooth_seam(&self, normal: DVec3, skin: f64, triangle: &Triangle) -> Option<DVec3> {
        let Some(face) = Face::of(triangle).map(|face| face.normal.normalize()) else { return Some(normal) };
        let face = face * face.dot(normal).signum() + 0.0;
        // Twice the skin, because that of the triangle before may be a little thicker.
        let slack = 2.0 * skin / self.mover.shape.radius;
        let slope = -face.dot(self.step) / self.step.length();
        if !(1e-15..=slack).contains(&(1.0 - face.dot(normal))) || slope > 2.0 * slack.sqrt() {
            return Some(normal);
        }
        (slope > LEVEL).then_some(face)
    }
}

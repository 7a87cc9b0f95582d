//! Animation clips, and the interpolation of their keys as glTF defines it.

use glam::{DQuat, DVec3, DVec4};
use serde::Serialize;

use super::Node;
use crate::arrays::{self, Mapped};

/// Frames are at most this many seconds apart. The slack keeps keys at 30 a second, as `f32`, whole.
const FRAME_TIME: f64 = 1.01 / 30.0;
/// A clip longer than this many frames spreads them further apart.
const MAX_TIMED_FRAMES: f64 = 20_000.0;
/// No joint turns by more than this many radians between frames, so that its path is nearly a parabola.
const FRAME_TURN: f64 = 0.35;

/// A named animation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clip {
    /// The name in the file, or `clip 3` for one that has none.
    pub name: String,
    /// The time of its last key, in seconds.
    pub duration: f64,
    #[serde(skip)]
    pub(super) tracks: Vec<Track>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key holds an incoming tangent, a value and an outgoing tangent.
    Cubic,
}

/// The keys of one property of one node. There is at least one, and every number is finite.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Never falling.
    pub times: Vec<f32>,
    pub values: Vec<f32>,
    /// How many numbers make one value.
    pub width: usize,
}

/// A moment on a track: at a key, or some share of the way to the next.
#[derive(Clone, Copy)]
struct Moment {
    key: usize,
    share: f64,
}

impl Clip {
    pub(crate) fn new(name: String, tracks: Vec<Track>) -> Self {
        let last_key = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        Self { name, duration: f64::from(last_key), tracks: tracks.into_iter().map(Track::simplified).collect() }
    }

    /// The times at which hitboxes are fitted: every key, and enough between them to follow the motion.
    pub(crate) fn frames(&self) -> Vec<f64> {
        let mut keys = vec![0.0, self.duration];
        keys.extend(self.tracks.iter().flat_map(|track| track.times.iter()).map(|&time| f64::from(time.max(0.0))));
        keys.sort_unstable_by(f64::total_cmp);
        keys.dedup();

        let frame_time = FRAME_TIME.max(self.duration / MAX_TIMED_FRAMES);
        let mut frames = Vec::new();
        for &[start, end] in keys.array_windows() {
            let turn = self.tracks.iter().map(|track| track.turn(start, end)).fold(0.0, f64::max);
            let steps = ((end - start) / frame_time).max(turn / FRAME_TURN).ceil();
            frames.extend((0..steps as u32).map(|step| start + (end - start) * f64::from(step) / steps));
        }
        frames.push(self.duration);
        frames
    }
}

impl Track {
    /// Exporters key every property of every joint. One key does for those that never change.
    fn simplified(self) -> Self {
        let first = &self.values[..self.width];
        if self.interpolation == Interpolation::Cubic || self.values.chunks(self.width).any(|value| value != first) {
            return self;
        }
        Self { times: vec![0.0], values: first.into(), ..self }
    }

    /// Whether the track ever takes its node away from where the file puts it.
    pub(super) fn moves(&self, node: &Node) -> bool {
        // A key is `f32` and the node's own value is not, so the two agree only to rounding.
        let differs = |key: DVec3, rest: DVec3| key.distance(rest) > 1e-6 * rest.length();
        let varies = self.times.len() > 1;
        match self.property {
            Property::Translation => varies || differs(self.vector_at(0.0), node.rest.translation),
            Property::Scale => varies || differs(self.vector_at(0.0), node.rest.scale),
            Property::Rotation => {
                varies || (self.rotation_at(0.0) * node.rest.rotation.inverse()).xyz().length() > 2e-7
            }
            Property::MorphWeights => false,
        }
    }

    pub(super) fn vector_at(&self, time: f64) -> DVec3 {
        let moment = self.moment(time);
        DVec3::from_array(arrays::from_fn(|component| self.blend(moment, component)))
    }

    pub(super) fn weights_at(&self, time: f64) -> Vec<f64> {
        let moment = self.moment(time);
        (0..self.width).map(|component| self.blend(moment, component)).collect()
    }

    pub(super) fn rotation_at(&self, time: f64) -> DQuat {
        let unit = |moment: Moment| {
            let blended = DVec4::from_array(arrays::from_fn(|component| self.blend(moment, component)));
            DQuat::from_vec4(blended.normalize_or(DVec4::W))
        };
        let moment @ Moment { key, share } = self.moment(time);
        if self.interpolation == Interpolation::Linear && share > 0.0 {
            return unit(Moment { key, share: 0.0 }).slerp(unit(Moment { key: key + 1, share: 0.0 }), share);
        }
        unit(moment)
    }

    /// The angle through which the track smoothly turns its node between two times with no key between them.
    fn turn(&self, start: f64, end: f64) -> f64 {
        if self.property != Property::Rotation || self.interpolation == Interpolation::Step || self.times.len() == 1 {
            return 0.0;
        }
        self.rotation_at(start).angle_between(self.rotation_at(end))
    }

    fn moment(&self, time: f64) -> Moment {
        // `max` also turns NaN into zero.
        let time = time.max(0.0);
        // A time typed as 0.1 is meant to reach a key at 0.1, which `f32` stores as a little more.
        let next = self.times.partition_point(|&key| key <= time as f32);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return Moment { key: next.saturating_sub(1), share: 0.0 };
        }
        let [start, end] = [self.times[next - 1], self.times[next]].mapped(f64::from);
        Moment { key: next - 1, share: ((time - start) / (end - start)).max(0.0) }
    }

    fn blend(&self, Moment { key, share: s }: Moment, component: usize) -> f64 {
        let at = |slot: usize| f64::from(self.values[slot * self.width + component]);
        match self.interpolation {
            Interpolation::Cubic if s == 0.0 => at(3 * key + 1),
            Interpolation::Cubic => {
                let span = f64::from(self.times[key + 1]) - f64::from(self.times[key]);
                let [start, leaving, arriving, end] = [1, 2, 3, 4].mapped(|slot| at(3 * key + slot));
                // A cubic Hermite spline, with tangents given per second.
                let eased = start + (end - start) * s * s * (3.0 - 2.0 * s);
                eased + span * s * (1.0 - s) * (leaving * (1.0 - s) - arriving * s)
            }
            _ if s == 0.0 => at(key),
            _ => at(key) + (at(key + 1) - at(key)) * s,
        }
    }
}

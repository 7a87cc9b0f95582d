//! Moving one box to lower a cost that points and shots define.
//!
//! The cost is a sum of steps, so it has no gradient. But with four faces fixed, each point or shot meets the box
//! over one interval of the third axis, and one pass finds the best place for both of the other faces. Turning is
//! tried a step at a time, with the faces placed anew after each.

use glam::{DAffine3, DMat3, DVec3, Mat3A, Vec3A};

use crate::arrays::Mapped;
use crate::geometry::OrientedBox;
use crate::mesh::bulk;

/// How far a face may move outward from where it starts, as a share of the box's mean half side.
const REACH: f64 = 0.6;
/// The least side, as a share of the shortest that the box starts with.
const LEAST_SIDE: f32 = 0.15;
/// The places that are tried on either side of a face.
const PLACES: usize = 48;
/// How far those go, as a share of the box's side.
const STRIDE: f32 = 0.3;
/// How many times a turn is tried in a round. One that fails halves the next.
const TURNS: usize = 2;

/// A point, or the line of a shot, in the space that a box starts in.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub at: Vec3A,
    /// Zero for a point.
    direction: Vec3A,
}

pub(super) struct Cost {
    /// Each with the price of leaving it outside.
    pub points: Vec<(Vec3A, f32)>,
    /// Each with the price of stopping it.
    pub shots: Vec<(Probe, f32)>,
    /// The price of a unit of the box's mean shadow.
    pub size_price: f32,
}

/// A box in the space that it starts in, where it is square with the axes, centred, and about one unit large.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    joint_from_start: DAffine3,
    start_half: Vec3A,
    /// Into the box's own axes, along which it spans `low` to `high`.
    turn: Mat3A,
    low: Vec3A,
    high: Vec3A,
}

impl Probe {
    pub fn point(at: DVec3) -> Self {
        Self { at: at.as_vec3a(), direction: Vec3A::ZERO }
    }

    pub fn line(at: DVec3, direction: DVec3) -> Self {
        // From its point nearest to the box, where single precision is enough.
        let direction = direction.normalize();
        Self { at: at.reject_from_normalized(direction).as_vec3a(), direction: direction.as_vec3a() }
    }

    pub fn is_point(&self) -> bool {
        self.direction == Vec3A::ZERO
    }

    #[inline]
    fn turned(&self, turn: &Mat3A) -> Self {
        Self { at: *turn * self.at, direction: *turn * self.direction }
    }

    /// How far along a line it enters and leaves a box.
    #[inline]
    fn span(&self, low: Vec3A, high: Vec3A) -> Option<[f32; 2]> {
        let (to_low, to_high) = ((low - self.at) / self.direction, (high - self.at) / self.direction);
        let (enter, leave) = (to_low.min(to_high).max_element(), to_low.max(to_high).min_element());
        (enter <= leave).then_some([enter, leave])
    }

    #[inline]
    fn meets(&self, low: Vec3A, high: Vec3A) -> bool {
        if self.is_point() { is_within(self.at, low, high) } else { self.span(low, high).is_some() }
    }
}

#[inline]
fn is_within(point: Vec3A, low: Vec3A, high: Vec3A) -> bool {
    (point.cmpge(low) & point.cmple(high)).all()
}

fn half_sides(shape: &OrientedBox) -> (DVec3, f64) {
    let half = DVec3::from(shape.half_axes.mapped(DVec3::length));
    (half, half.element_sum() / 3.0)
}

impl Candidate {
    /// The box's axes must be perpendicular.
    pub fn new(shape: OrientedBox) -> Self {
        let (half, unit) = half_sides(&shape);
        let [x, y, z] = shape.half_axes.mapped(|axis| axis.normalize() * unit);
        let joint_from_start = DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), shape.center);
        let half = (half / unit).as_vec3a();
        Self { joint_from_start, start_half: half, turn: Mat3A::IDENTITY, low: -half, high: half }
    }

    /// The space that a box which starts as `shape` stays in.
    pub fn reach(shape: OrientedBox) -> OrientedBox {
        let margin = REACH * half_sides(&shape).1;
        OrientedBox { half_axes: shape.half_axes.mapped(|axis| axis + axis.normalize_or_zero() * margin), ..shape }
    }

    pub fn joint_from_start(&self) -> DAffine3 {
        self.joint_from_start
    }

    pub fn can_reach(&self, probe: &Probe) -> bool {
        let reach = self.start_half + REACH as f32;
        probe.meets(-reach, reach)
    }

    pub fn meets(&self, probe: &Probe) -> bool {
        probe.turned(&self.turn).meets(self.low, self.high)
    }

    pub fn has_moved(&self) -> bool {
        (self.turn, self.low, self.high) != (Mat3A::IDENTITY, -self.start_half, self.start_half)
    }

    /// In the joint's space.
    pub fn shape(&self) -> OrientedBox {
        let axes = DMat3::from_quat(glam::DQuat::from_mat3(&self.turn.transpose().as_dmat3()).normalize());
        let (center, half) = (self.low.midpoint(self.high).as_dvec3(), (self.high - self.low).as_dvec3() / 2.0);
        let shape =
            OrientedBox { center: axes * center, half_axes: [0, 1, 2].mapped(|axis| axes.col(axis) * half[axis]) };
        shape.transformed(&self.joint_from_start)
    }

    /// A box that costs no more. `turn` is the first angle to try.
    pub fn improved(self, cost: &Cost, mut turn: f32) -> Self {
        let mut best = self.with_faces_placed(cost, &[0, 1, 2, 0, 1, 2]);
        for _ in 0..TURNS {
            let trials = bulk::map(0..6, |trial| {
                let (axis, angle) = (trial / 2, if trial % 2 == 0 { turn } else { -turn });
                let [first, second] = [(axis + 1) % 3, (axis + 2) % 3];
                best.0.turned(axis, angle).with_faces_placed(cost, &[first, second, first])
            });
            match trials.into_iter().filter(|trial| trial.1 < best.1).min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some(better) => best = better,
                None => turn /= 2.0,
            }
        }
        best.0
    }

    /// About its own centre.
    fn turned(self, axis: usize, angle: f32) -> Self {
        let step = Mat3A::from_axis_angle(glam::Vec3::AXES[axis], angle);
        let shift = step * self.low.midpoint(self.high) - self.low.midpoint(self.high);
        Self { turn: step * self.turn, low: self.low + shift, high: self.high + shift, ..self }
    }

    /// The box after the faces across each of `axes` in turn have found their best places, and what it then costs.
    fn with_faces_placed(mut self, cost: &Cost, axes: &[usize]) -> (Self, f32) {
        let points: Vec<_> = cost.points.iter().map(|&(at, price)| (self.turn * at, price)).collect();
        let shots: Vec<_> = cost.shots.iter().map(|(shot, price)| (shot.turned(&self.turn), *price)).collect();
        for &axis in axes {
            self.place_faces(axis, &points, &shots, cost.size_price);
        }
        let bare: f32 = points.iter().filter(|point| !is_within(point.0, self.low, self.high)).map(|it| it.1).sum();
        let stopped: f32 = shots.iter().filter(|shot| shot.0.span(self.low, self.high).is_some()).map(|it| it.1).sum();
        let size = self.high - self.low;
        let shadow = (size.x * size.y + size.y * size.z + size.z * size.x) / 2.0;
        (self, if self.is_in_reach() { bare + stopped + shadow * cost.size_price } else { f32::INFINITY })
    }

    fn place_faces(&mut self, axis: usize, points: &[(Vec3A, f32)], shots: &[(Probe, f32)], size_price: f32) {
        let size = self.high - self.low;
        let step = STRIDE * size[axis] / PLACES as f32;
        let (mut low, mut high) = (self.low, self.high);
        low[axis] -= step * PLACES as f32;
        high[axis] += step * PLACES as f32;

        // For each face, from its outermost place inward, what each further step saves.
        let mut savings = [[0.0_f32; 2 * PLACES + 1]; 2];
        let per_step = step.recip();
        let mut add = |from: f32, to: f32, saving: f32| {
            for (face, depth) in [to - low[axis], high[axis] - from].into_iter().enumerate() {
                if depth * per_step < (2 * PLACES) as f32 {
                    savings[face][(depth * per_step) as u32 as usize] += saving;
                }
            }
        };
        for &(at, price) in points.iter().filter(|point| is_within(point.0, low, high)) {
            add(at[axis], at[axis], -price);
        }
        for (shot, price) in shots {
            if let Some(span) = shot.span(low, high) {
                let [a, b] = span.mapped(|along| shot.at[axis] + shot.direction[axis] * along);
                add(a.min(b), a.max(b), *price);
            }
        }

        let by_size = size_price * step * (size.element_sum() - size[axis]) / 2.0;
        for (face, savings) in savings.iter().enumerate() {
            let moved = |place: usize| {
                let (mut moved, inward) = (*self, (place as f32 - PLACES as f32) * step);
                if face == 0 {
                    moved.low[axis] += inward;
                } else {
                    moved.high[axis] -= inward;
                }
                moved
            };
            let (mut saved, mut best) = (0.0, (f32::MIN, *self));
            for (place, saving) in savings.iter().enumerate() {
                if saved > best.0 && (place == PLACES || moved(place).is_allowed(axis, place < PLACES)) {
                    best = (saved, moved(place));
                }
                saved += saving + by_size;
            }
            *self = best.1;
        }
    }

    fn is_allowed(&self, axis: usize, has_grown: bool) -> bool {
        let least = 2.0 * LEAST_SIDE * self.start_half.min_element();
        if has_grown { self.is_in_reach() } else { self.high[axis] - self.low[axis] >= least }
    }

    /// Beyond its reach there are no probes to hold a box back.
    fn is_in_reach(&self) -> bool {
        let (back, half) = (self.turn.transpose(), (self.high - self.low) / 2.0);
        let furthest = (back * self.low.midpoint(self.high)).abs() + back.abs() * half;
        furthest.cmple(self.start_half + REACH as f32).all()
    }
}

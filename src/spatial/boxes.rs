//! Tests of four `f32` boxes at once, rounded so that they never reject what `f64` would accept.

use glam::{DVec3, Vec3, Vec3A, Vec4};

use crate::arrays::Mapped;
use crate::geometry::{Aabb, rounding};

/// Covers the handful of `f32` roundings, each of at most 2⁻²⁴, in one box test.
const SLACK: f64 = 1.0 / (1 << 20) as f64;

/// Covers the roundings of a beam's corner, with two units in the last place to spare.
const PLACE_SLACK: f32 = 3.0 * f32::EPSILON;

/// Keeps a padded coordinate strictly outside the exact one, even at zero.
const TINY: f64 = 1e-25;

/// Four axis-aligned boxes, one in each lane: the lower planes, then the upper ones.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Boxes(pub [[Vec4; 3]; 2]);

impl Boxes {
    /// Inside out, so that no beam enters them.
    pub const EMPTY: Self = Self([[Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]]);

    pub fn set(&mut self, lane: usize, min: Vec3, max: Vec3) {
        for axis in 0..3 {
            self.0[0][axis].as_mut()[lane] = min[axis];
            self.0[1][axis].as_mut()[lane] = max[axis];
        }
    }

    pub fn get(&self, lane: usize) -> Aabb {
        let [min, max] = self.0.mapped(|planes| DVec3::from_array(planes.mapped(|plane| plane.as_ref()[lane].into())));
        Aabb { min, max }
    }

    /// Four copies of a box that holds `bounds`.
    #[inline]
    pub fn around(bounds: Aabb) -> Self {
        Self([splat(below(bounds.min)), splat(above(bounds.max))])
    }
}

/// An `f32` point strictly below this one on every axis, by one or two units in the last place.
#[inline]
fn below(point: DVec3) -> Vec3 {
    (point - (2.0 * rounding::per_axis(point) + TINY)).as_vec3()
}

#[inline]
fn above(point: DVec3) -> Vec3 {
    -below(-point)
}

#[inline]
pub(super) fn splat(vector: Vec3) -> [Vec4; 3] {
    [Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)]
}

#[inline(always)]
pub(super) fn single(vector: DVec3) -> Vec3A {
    vector.as_vec3().into()
}

/// The limit for [`Region::rate`] that lets through every box within `distance`.
#[inline]
pub(crate) fn squared_limit(distance: f64) -> f32 {
    (distance * distance * (1.0 + SLACK)) as f32 + f32::MIN_POSITIVE
}

/// A point or a box, from which squared distances are measured.
pub(crate) struct Region(Boxes);

impl Region {
    #[inline]
    pub fn new(bounds: Aabb) -> Self {
        Self(Boxes::around(bounds))
    }

    /// The squared distance to each box, and a bit for each that is within `limit`.
    #[inline]
    pub fn rate(&self, Boxes([min, max]): &Boxes, limit: f32) -> (Vec4, u32) {
        let Self(Boxes([low, high])) = self;
        let gap = |k: usize| (min[k] - high[k]).max(low[k] - max[k]).max(Vec4::ZERO);
        let [x, y, z] = [gap(0), gap(1), gap(2)];
        let squared = x * x + y * y + z * z;
        (squared, squared.cmple(Vec4::splat(limit)).bitmask())
    }
}

/// A box moving in a straight line, for the slab test of Kay and Kajiya.
#[derive(Clone, Copy)]
pub(crate) struct Beam {
    /// Whether the move runs down each axis, and so meets the upper plane first.
    pub(super) backward: [bool; 3],
    pub(super) leading: Vec3A,
    pub(super) trailing: Vec3A,
    /// One over the step, rounded towards zero for entries and away from it for exits.
    pub(super) entry_scale: Vec3A,
    pub(super) exit_scale: Vec3A,
}

impl Beam {
    /// The box `from ± half_size`, moving by `step`.
    #[inline(always)]
    pub fn new(from: DVec3, step: DVec3, half_size: DVec3) -> Self {
        let (from, step, half_size) = (single(from), single(step), single(half_size));
        // The exact tests round too, by a few parts in 10¹⁶ of the move.
        let slack = (from.abs() + half_size) * PLACE_SLACK + (step.abs().max_element() * 1e-11 + TINY as f32);
        // A finite scale never makes 0 × ∞, and this one still carries `TINY` past the move's end.
        let scale = step.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30));
        let ahead = (half_size + slack).copysign(scale);
        Self {
            backward: scale.cmplt(Vec3A::ZERO).into(),
            leading: from + ahead,
            trailing: from - ahead,
            entry_scale: scale * (1.0 - SLACK as f32),
            exit_scale: scale * (1.0 + SLACK as f32),
        }
    }

    /// The share of the move at which each box is entered, and a bit for each entered by `limit`.
    #[inline]
    pub fn rate(&self, Boxes(planes): &Boxes, limit: f32) -> (Vec4, u32) {
        let entry = |k: usize| (planes[usize::from(self.backward[k])][k] - self.leading[k]) * self.entry_scale[k];
        let exit = |k: usize| (planes[usize::from(!self.backward[k])][k] - self.trailing[k]) * self.exit_scale[k];
        let entry = entry(0).max(entry(1)).max(entry(2).max(Vec4::ZERO));
        let exit = exit(0).min(exit(1)).min(exit(2).min(Vec4::splat(limit)));
        (entry, entry.cmple(exit).bitmask())
    }
}

impl Aabb {
    /// The same box about another origin.
    #[inline]
    pub(crate) fn moved(self, offset: DVec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }
}

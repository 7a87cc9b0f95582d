//! Tests of four `f32` boxes at once, rounded so that they never reject what `f64` would accept.

use glam::{DVec3, Vec3};
use wide::f32x4;

use crate::geometry::{Aabb, rounding};

/// Covers the handful of `f32` roundings, each of at most 2⁻²⁴, in one box test.
const SLACK: f64 = 1.0 / (1 << 20) as f64;

/// Keeps a padded coordinate strictly outside the exact one, even at zero.
const TINY: f64 = 1e-25;

/// Four axis-aligned boxes, one in each lane: the lower planes, then the upper ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Boxes(pub [[f32x4; 3]; 2]);

impl Boxes {
    pub fn set(&mut self, lane: usize, min: Vec3, max: Vec3) {
        for axis in 0..3 {
            self.0[0][axis].as_mut_array()[lane] = min[axis];
            self.0[1][axis].as_mut_array()[lane] = max[axis];
        }
    }

    pub fn get(&self, lane: usize) -> Aabb {
        let [min, max] = self.0.map(|planes| DVec3::from_array(planes.map(|plane| plane.as_array()[lane].into())));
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
pub(super) fn splat(vector: Vec3) -> [f32x4; 3] {
    [f32x4::splat(vector.x), f32x4::splat(vector.y), f32x4::splat(vector.z)]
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
    pub fn rate(&self, Boxes([min, max]): &Boxes, limit: f32) -> (f32x4, u32) {
        let Self(Boxes([low, high])) = self;
        let gap = |k: usize| (min[k] - high[k]).fast_max(low[k] - max[k]).fast_max(f32x4::ZERO);
        let [x, y, z] = [gap(0), gap(1), gap(2)];
        let squared = x * x + y * y + z * z;
        (squared, squared.simd_le(f32x4::splat(limit)).to_bitmask())
    }
}

/// A box moving in a straight line, for the slab test of Kay and Kajiya.
pub(crate) struct Beam {
    /// Whether the move runs down each axis, and so meets the upper plane first.
    backward: [bool; 3],
    leading: [f32x4; 3],
    trailing: [f32x4; 3],
    /// One over the step, rounded towards zero for entries and away from it for exits.
    entry_scale: [f32x4; 3],
    exit_scale: [f32x4; 3],
}

impl Beam {
    /// The box `from ± half_size`, moving by `step`.
    #[inline]
    pub fn new(from: DVec3, step: DVec3, half_size: DVec3) -> Self {
        // The exact tests round too, by a few parts in 10¹⁶ of the move.
        let half_size = half_size + step.abs().max_element() * 1e-11;
        let (min, max) = (below(from - half_size), above(from + half_size));
        // A finite scale never makes 0 × ∞, and this one still carries `TINY` past the move's end.
        let scale = step.recip().clamp(DVec3::splat(-1e30), DVec3::splat(1e30));
        let backward = scale.cmplt(DVec3::ZERO);
        Self {
            backward: backward.into(),
            leading: splat(Vec3::select(backward, min, max)),
            trailing: splat(Vec3::select(backward, max, min)),
            entry_scale: splat((scale * (1.0 - SLACK)).as_vec3()),
            exit_scale: splat((scale * (1.0 + SLACK)).as_vec3()),
        }
    }

    /// The share of the move at which each box is entered, and a bit for each entered by `limit`.
    #[inline]
    pub fn rate(&self, Boxes(planes): &Boxes, limit: f32) -> (f32x4, u32) {
        let entry = |k: usize| (planes[usize::from(self.backward[k])][k] - self.leading[k]) * self.entry_scale[k];
        let exit = |k: usize| (planes[usize::from(!self.backward[k])][k] - self.trailing[k]) * self.exit_scale[k];
        let entry = entry(0).fast_max(entry(1)).fast_max(entry(2).fast_max(f32x4::ZERO));
        let exit = exit(0).fast_min(exit(1)).fast_min(exit(2).fast_min(f32x4::splat(limit)));
        (entry, entry.simd_le(exit).to_bitmask())
    }
}

impl Aabb {
    /// The same box about another origin.
    pub(crate) fn moved(self, offset: DVec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }
}

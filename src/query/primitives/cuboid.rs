//! A box against a triangle, still or moving, by the thirteen separating axes.
//!
//! Both are convex, so the least overlap along those axes is the depth of penetration, and a moving box touches from
//! the latest time at which it enters along an axis until the earliest at which it leaves along one.

use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};

use super::{Face, closest_on_triangle};
use crate::geometry::Triangle;
use crate::geometry::clip::Slab;

/// Below this squared sine, two edges are parallel and their cross product is only rounding.
const PARALLEL: f64 = 1e-24;

/// A box about its middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::query) struct Cuboid {
    pub half_extents: DVec3,
    /// Orthonormal.
    pub axes: DMat3,
}

/// How the box and a triangle lie along one unit vector: they overlap while the box has moved by more than `low`
/// along it, and by less than `high`.
#[derive(Clone, Copy, Debug)]
pub(in crate::query) struct Span {
    pub axis: DVec3,
    pub low: f64,
    pub high: f64,
}

/// The spans along every axis. The triangle's normal comes first, so that it wins a tie.
pub(in crate::query) struct Spans(ArrayVec<Span, 13>);

impl Cuboid {
    /// How far it reaches from its middle along a unit vector.
    pub fn reach_along(&self, way: DVec3) -> f64 {
        (self.axes.transpose() * way).abs().dot(self.half_extents)
    }

    /// Half the size of the axis-aligned box round it.
    pub fn half_size(&self) -> DVec3 {
        self.axes.abs() * self.half_extents
    }

    /// `None` as soon as one axis shows them to be apart, which for most triangles is the first.
    #[inline]
    pub fn spans(&self, center: DVec3, triangle: &Triangle, are_apart: impl Fn(&Span) -> bool) -> Option<Spans> {
        let own = [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis];
        let [a, b, c] = triangle.0;
        let [a, b, c] = [a - center, b - center, c - center];
        let mut spans = Spans(ArrayVec::new());
        let mut add = |way: DVec3| {
            let Some(axis) = way.try_normalize() else { return Some(()) };
            let (heights, reach) = (DVec3::new(a.dot(axis), b.dot(axis), c.dot(axis)), self.reach_along(axis));
            let span = Span { axis, low: heights.min_element() - reach, high: heights.max_element() + reach };
            spans.0.push(span);
            (!are_apart(&span)).then_some(())
        };
        Face::of(triangle).map_or(Some(()), |face| add(face.normal))?;
        own.into_iter().try_for_each(&mut add)?;
        for [from, to] in triangle.edges() {
            let edge = to - from;
            for axis in own {
                let across = axis.cross(edge);
                if across.length_squared() > PARALLEL * edge.length_squared() {
                    add(across)?;
                }
            }
        }
        Some(spans)
    }

    /// The middle of the part of a triangle that lies deepest in the box, whose way out is `normal`.
    pub fn touch_point(&self, center: DVec3, triangle: &Triangle, normal: DVec3, slack: f64) -> DVec3 {
        // Each cut at most doubles the corners.
        let mut outline: ArrayVec<DVec3, { 3 << 3 }> =
            triangle.0.iter().map(|corner| self.axes.transpose() * (corner - center)).collect();
        for axis in 0..3 {
            let (reach, mut kept) = (self.half_extents[axis] + slack, ArrayVec::new());
            Slab { axis, low: -reach, high: reach }.clip(&outline, |corner| kept.push(corner));
            outline = kept;
        }
        outline.iter_mut().for_each(|corner| *corner = self.axes * *corner);
        let deepest = outline.iter().map(|corner| corner.dot(normal)).fold(f64::NEG_INFINITY, f64::max);
        outline.retain(|corner| corner.dot(normal) >= deepest - slack);
        match outline.len() {
            0 => closest_on_triangle(center, triangle),
            count => center + outline.iter().sum::<DVec3>() / count as f64,
        }
    }
}

impl Span {
    /// Whether the box stays clear along this axis for the whole of a move.
    #[inline]
    pub fn is_missed_by(&self, step: DVec3) -> bool {
        let along = step.dot(self.axis);
        self.low > along.max(0.0) || self.high < along.min(0.0)
    }

    /// How deep the overlap is once the box has moved, and the way out. It is negative across a gap.
    #[inline]
    pub fn overlap(&self, moved: DVec3) -> (f64, DVec3) {
        let along = moved.dot(self.axis);
        let (backward, forward) = (along - self.low, self.high - along);
        // Adding zero turns -0 into 0.
        if backward < forward { (backward, -self.axis + 0.0) } else { (forward, self.axis + 0.0) }
    }
}

impl Spans {
    pub fn iter(&self) -> std::slice::Iter<'_, Span> {
        self.0.iter()
    }

    /// The least move that frees the box, as a length and a unit vector. Where the length is negative, they are at
    /// least that far apart. An axis must beat an earlier one by `noise`.
    pub fn penetration(&self, noise: f64) -> (f64, DVec3) {
        let overlaps = self.iter().map(|span| span.overlap(DVec3::ZERO));
        overlaps.reduce(|least, next| if next.0 < least.0 - noise { next } else { least }).expect("a box has axes")
    }

    /// The multiple of `step` at which the overlap first exceeds `depth` on every axis, unless it never does. It is
    /// negative if it does already.
    pub fn entry(&self, step: DVec3, depth: impl Fn(DVec3) -> f64) -> Option<f64> {
        let (mut enter, mut leave) = (f64::NEG_INFINITY, f64::INFINITY);
        for &Span { axis, low, high } in self.iter() {
            let (speed, depth) = (step.dot(axis), depth(axis));
            let (low, high) = (low + depth, high - depth);
            if low > high || speed == 0.0 && (low > 0.0 || high < 0.0) {
                return None;
            } else if speed != 0.0 {
                enter = enter.max((low / speed).min(high / speed));
                leave = leave.min((low / speed).max(high / speed));
            }
        }
        (enter <= leave && leave >= 0.0).then_some(enter)
    }
}

//! Where a segment crosses the mesh.

use glam::DVec3;
use serde::Serialize;
use wide::f32x4;

use super::primitives::{Face, Ray};
use super::session::Session;
use crate::geometry::Triangle;
use crate::spatial::{Beam, Boxes, Index, Observer, Search};

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RayHit {
    /// From 0 at the ray's start to 1 at its end.
    pub t: f64,
    /// The point on the mesh.
    pub point: DVec3,
    /// The triangle's unit normal, turned to the side that the ray came from.
    pub normal: DVec3,
    /// The triangle's number.
    pub triangle: u32,
    /// Whether the ray came from the side on which the corners run clockwise.
    pub back_face: bool,
}

impl RayHit {
    #[inline]
    fn new(from: DVec3, to: DVec3, t: f64, index: u32, triangle: &Triangle) -> Self {
        let step = to - from;
        // A ray can meet a triangle with no area where that fills a T-junction.
        let front = Face::of(triangle).map_or(-step, |face| face.normal).normalize_or_zero();
        let back_face = front.dot(step) > 0.0;
        // Adding zero turns -0 into 0.
        let normal = (if back_face { -front } else { front }) + 0.0;
        Self { t, point: from + step * t, normal, triangle: index, back_face }
    }
}

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    pub fn ray(&mut self, from: DVec3, to: DVec3) -> Option<RayHit> {
        let mut first: Option<(f64, u32, Triangle)> = None;
        self.trace(from, to, |t, index, triangle| {
            let &mut (nearest, ..) = match &mut first {
                Some(held) if (held.0, held.1) < (t, index) => held,
                slot => slot.insert((t, index, *triangle)),
            };
            nearest
        });
        first.map(|(t, index, triangle)| RayHit::new(from, to, t, index, &triangle))
    }

    /// Every triangle that the ray crosses, in no particular order.
    pub fn for_each_ray_hit(&mut self, from: DVec3, to: DVec3, mut visit: impl FnMut(RayHit)) {
        self.trace(from, to, |t, index, triangle| {
            visit(RayHit::new(from, to, t, index, triangle));
            1.0
        });
    }

    /// Reports crossings to `on_hit`, which answers with the `t` beyond which it wants no more.
    #[inline]
    fn trace(&mut self, from: DVec3, to: DVec3, on_hit: impl FnMut(f64, u32, &Triangle) -> f64) {
        let (Some(from), Some(to)) = (self.local(from), self.local(to)) else { return };
        if let Some(ray) = Ray::new(from, to - from) {
            self.run(RaySearch { beam: Beam::new(from, to - from, DVec3::ZERO), limit: 1.0, ray, on_hit });
        }
    }
}

struct RaySearch<H> {
    beam: Beam,
    limit: f32,
    ray: Ray,
    on_hit: H,
}

impl<H: FnMut(f64, u32, &Triangle) -> f64> Search for RaySearch<H> {
    const NARROWS: bool = true;

    #[inline]
    fn rate(&self, boxes: &Boxes) -> (f32x4, u32) {
        self.beam.rate(boxes, self.limit)
    }

    #[inline]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline]
    fn test(&mut self, index: u32, triangle: &Triangle) {
        if let Some(t) = self.ray.crossing(triangle) {
            self.limit = (self.on_hit)(t, index, triangle) as f32;
        }
    }
}

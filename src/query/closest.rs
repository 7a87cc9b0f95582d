//! The nearest point of the mesh.

use glam::{DVec3, Vec4};
use serde::Serialize;

use super::primitives::Separation;
use super::session::Session;
use super::shape::Round;
use crate::geometry::Triangle;
use crate::spatial::{Boxes, Gauge, Index, Observer, Packet, Region, Search, Sifted, squared_limit};

/// The point of the mesh nearest to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Closest {
    /// How far away it is.
    pub distance: f64,
    /// The point on the mesh.
    pub point: DVec3,
    /// The triangle that it lies on; the lowest number where several are as near.
    pub triangle: u32,
}

/// A triangle and its gap to a shape. The corners come along because the mesh's own are not in the cache.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub index: u32,
    pub triangle: Triangle,
    pub separation: Separation,
}

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    pub fn closest(&mut self, at: DVec3, max_distance: f64) -> Option<Closest> {
        let Nearest { index, separation, .. } = self.nearest(self.local(at)?, Round::POINT, max_distance)?;
        Some(Closest { distance: separation.distance, point: self.world(separation.point), triangle: index })
    }

    /// The triangle nearest to the shape's core, about the mesh's origin.
    #[inline]
    pub(super) fn nearest(&mut self, center: DVec3, shape: Round, max_distance: f64) -> Option<Nearest> {
        let search = NearestSearch {
            region: Region::new(shape.core(center)),
            gauge: Gauge::new(center, shape.half_axis),
            limit: squared_limit(max_distance),
            center,
            half_axis: shape.half_axis,
            to_beat: (max_distance, u32::MAX),
            best: None,
        };
        self.run(search).best
    }
}

struct NearestSearch {
    region: Region,
    gauge: Gauge,
    limit: f32,
    center: DVec3,
    half_axis: DVec3,
    to_beat: (f64, u32),
    best: Option<Nearest>,
}

impl Search for NearestSearch {
    const NARROWS: bool = true;

    #[inline]
    fn rate(&self, boxes: &Boxes) -> (Vec4, u32) {
        self.region.rate(boxes, self.limit)
    }

    #[inline]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline]
    fn sift(&mut self, packet: &Packet) -> Sifted {
        let least = self.gauge.gaps(packet).least;
        Sifted::within(least * least, self.limit)
    }

    #[inline]
    fn test(&mut self, index: u32, triangle: &Triangle) {
        let separation = Separation::new(self.center, self.half_axis, triangle);
        if (separation.distance, index) < self.to_beat {
            self.to_beat = (separation.distance, index);
            self.limit = squared_limit(separation.distance.max(0.0));
            self.best = Some(Nearest { index, triangle: *triangle, separation });
        }
    }
}

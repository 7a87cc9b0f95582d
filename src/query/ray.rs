//! Where a segment crosses the mesh.

use glam::{DVec3, Vec4};
use serde::Serialize;

use super::primitives::{Face, Ray};
use super::session::Session;
use crate::geometry::Triangle;
use crate::spatial::{Beam, Boxes, Crosshair, Index, Observer, Packet, Search, Sifted};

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
    #[inline(always)]
    fn new(from: DVec3, to: DVec3, t: f64, index: u32, triangle: &Triangle) -> Self {
        let step = to - from;
        // A ray can meet a triangle with no area where that fills a T-junction.
        let front = Face::of(triangle).map_or(-step, |face| face.normal).normalize_or_zero();
        let back_face = front.dot(step) > 0.0;
        // Adding zero turns -0 into 0.
        let normal = front * (1.0 - 2.0 * f64::from(back_face)) + 0.0;
        Self { t, point: from + step * t, normal, triangle: index, back_face }
    }
}

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    pub fn ray(&mut self, from: DVec3, to: DVec3) -> Option<RayHit> {
        let (mut first, mut hit) = ((f64::INFINITY, 0), None);
        // An attribute may stand on a closure only where that is an argument.
        let on_hit = std::convert::identity(
            #[inline(always)]
            |t: f64, index: u32, triangle: &Triangle| {
                if (t, index) < first {
                    (first, hit) = ((t, index), Some(RayHit::new(from, to, t, index, triangle)));
                }
                first.0
            },
        );
        let search = RaySearch::new(self.local(from)?, self.local(to)?, on_hit)?;
        self.run_along(search.beam, search);
        hit
    }

    /// Every triangle that the ray crosses, in no particular order.
    pub fn for_each_ray_hit(&mut self, from: DVec3, to: DVec3, visit: &mut dyn FnMut(RayHit)) {
        let (Some(start), Some(end)) = (self.local(from), self.local(to)) else { return };
        let on_hit = |t, index, triangle: &Triangle| {
            visit(RayHit::new(from, to, t, index, triangle));
            1.0
        };
        if let Some(search) = RaySearch::new(start, end, on_hit) {
            self.run(search);
        }
    }
}

/// Reports crossings to `on_hit`, which answers with the `t` beyond which it wants no more.
struct RaySearch<H> {
    beam: Beam,
    limit: f32,
    from: DVec3,
    step: DVec3,
    /// Made at the first leaf, while that is on its way from memory. Many rays never reach one.
    tests: Option<(Crosshair, Ray)>,
    on_hit: H,
}

impl<H> RaySearch<H> {
    /// `None` for a step of no length.
    #[inline(always)]
    fn new(from: DVec3, to: DVec3, on_hit: H) -> Option<Self> {
        let step = to - from;
        let beam = Beam::new(from, step, DVec3::ZERO);
        Ray::has_length(step).then_some(Self { beam, limit: 1.0, from, step, tests: None, on_hit })
    }

    #[inline(always)]
    fn tests(&mut self) -> &(Crosshair, Ray) {
        self.tests.get_or_insert_with(
            #[inline(always)]
            || (Crosshair::new(self.from, self.step), Ray::new(self.from, self.step)),
        )
    }
}

impl<H: FnMut(f64, u32, &Triangle) -> f64> Search for RaySearch<H> {
    const NARROWS: bool = true;

    #[inline(always)]
    fn rate(&self, boxes: &Boxes) -> (Vec4, u32) {
        self.beam.rate(boxes, self.limit)
    }

    #[inline]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn sift(&mut self, packet: &Packet) -> Sifted {
        let may_meet = self.tests().0.may_meet(packet);
        let (costs, within) = if may_meet == 0 { (Vec4::ZERO, 0) } else { self.rate(&packet.boxes()) };
        Sifted { costs, to_test: within & may_meet, certain: 0 }
    }

    #[inline(always)]
    fn test(&mut self, index: u32, triangle: &Triangle) {
        if let Some(t) = self.tests().1.crossing(triangle) {
            self.limit = (self.on_hit)(t, index, triangle) as f32;
        }
    }
}

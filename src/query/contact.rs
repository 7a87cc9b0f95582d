//! What a shape touches where it stands.

use glam::{DVec3, Vec4};
use serde::Serialize;

use super::closest::Nearest;
use super::primitives::Separation;
use super::session::Session;
use super::shape::{Form, Round};
use super::{Shape, box_probe};
use crate::geometry::{Triangle, rounding};
use crate::spatial::{Boxes, Gauge, Index, Observer, Packet, Region, Search, Sifted, squared_limit};

/// The triangles that a shape touches, and the deepest of those contacts.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contact {
    /// Each triangle within the radius, ascending.
    pub triangles: Vec<u32>,
    /// The way out of the deepest contact, if there is any contact.
    pub normal: Option<DVec3>,
    /// How far along the normal the shape must move to only touch.
    pub depth: f64,
}

/// Where a shape touches one triangle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The triangle's number.
    pub triangle: u32,
    /// The point of the triangle that is deepest in the shape.
    pub point: DVec3,
    /// The way out of this triangle.
    pub normal: DVec3,
    /// How far along the normal the shape must move to only touch it.
    pub depth: f64,
}

impl<I: Index, K: Fn(u32) -> bool, O: Observer> Session<'_, I, K, O> {
    pub fn contact(&mut self, at: DVec3, shape: Shape) -> Contact {
        let Some(center) = self.local(at) else { return Contact::default() };
        let (triangles, deepest) = match shape.0 {
            Form::Round(round) => self.round_contact(center, round),
            Form::Box(cuboid) => {
                let touches = self.box_touches(center, cuboid, box_probe::Wanted::All);
                (touches.iter().map(|touch| touch.index).collect(), box_probe::deepest(&touches, center, cuboid))
            }
        };
        Contact {
            triangles,
            normal: deepest.map(|point| point.normal),
            depth: deepest.map_or(0.0, |point| point.depth),
        }
    }

    pub fn contact_points(&mut self, at: DVec3, shape: Shape) -> Vec<ContactPoint> {
        let Some(center) = self.local(at) else { return Vec::new() };
        let mut contacts = self.local_contacts(center, shape);
        contacts.iter_mut().for_each(|contact| contact.point = self.world(contact.point));
        contacts
    }

    /// About the mesh's origin.
    pub(super) fn local_contacts(&mut self, center: DVec3, shape: Shape) -> Vec<ContactPoint> {
        let round = match shape.0 {
            Form::Round(round) => round,
            Form::Box(cuboid) => return self.box_contacts(center, cuboid),
        };
        let (triangles, _) = self.round_contact(center, round);
        let measure = |index| {
            let triangle = self.mesh.local_triangle(index);
            Nearest { index, triangle, separation: Separation::new(center, round.half_axis, &triangle) }
        };
        triangles.into_iter().map(|index| describe(measure(index), center, round)).collect()
    }

    #[inline]
    fn round_contact(&mut self, center: DVec3, shape: Round) -> (Vec<u32>, Option<ContactPoint>) {
        // A shape that exactly touches is in contact, whichever way its distance rounds.
        let reach = shape.radius + self.rounding(center.abs() + shape.half_axis.abs() + shape.radius);
        let ContactSearch { mut triangles, deepest, .. } = self.run(ContactSearch {
            region: Region::new(shape.core(center)),
            gauge: Gauge::new(center, shape.half_axis),
            limit: squared_limit(reach + rounding::along(center.abs() + shape.half_axis.abs() + reach, DVec3::ONE)),
            center,
            half_axis: shape.half_axis,
            reach,
            triangles: Vec::new(),
            to_beat: (f64::INFINITY, u32::MAX),
            deepest: None,
        });
        triangles.sort_unstable();
        (triangles, deepest.map(|nearest| describe(nearest, center, shape)))
    }
}

#[inline]
fn describe(Nearest { index, triangle, separation }: Nearest, center: DVec3, shape: Round) -> ContactPoint {
    ContactPoint {
        triangle: index,
        point: separation.point,
        normal: separation.normal(center, &triangle),
        depth: (shape.radius - separation.distance).max(0.0),
    }
}

struct ContactSearch {
    region: Region,
    gauge: Gauge,
    limit: f32,
    center: DVec3,
    half_axis: DVec3,
    reach: f64,
    triangles: Vec<u32>,
    to_beat: (f64, u32),
    deepest: Option<Nearest>,
}

impl Search for ContactSearch {
    // The limit stays, but finding the deepest contact early spares the others the exact test.
    const NARROWS: bool = true;

    #[inline]
    fn rate(&self, boxes: &Boxes) -> (Vec4, u32) {
        self.region.rate(boxes, self.limit)
    }

    #[inline]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn sift(&mut self, packet: &Packet) -> Sifted {
        let gaps = self.gauge.gaps(packet);
        let inside = gaps.most.cmplt(Vec4::splat(self.reach as f32));
        let shallower = gaps.least.cmpgt(Vec4::splat(self.to_beat.0.max(0.0) as f32));
        let certain = (inside & shallower).bitmask();
        let near = Sifted::within(gaps.least * gaps.least, self.limit);
        Sifted { to_test: near.to_test & !certain, certain, ..near }
    }

    #[inline]
    fn accept(&mut self, index: u32) {
        if self.triangles.capacity() == 0 {
            // One allocation holds most answers, and a probe in the open makes none.
            self.triangles.reserve(64);
        }
        self.triangles.push(index);
    }

    #[inline]
    fn test(&mut self, index: u32, triangle: &Triangle) {
        let separation = Separation::new(self.center, self.half_axis, triangle);
        let beyond = separation.distance - self.reach;
        if beyond <= 0.0 || beyond <= rounding::along(separation.point, separation.normal(self.center, triangle)) {
            self.accept(index);
            if (separation.distance, index) < self.to_beat {
                self.to_beat = (separation.distance, index);
                self.deepest = Some(Nearest { index, triangle: *triangle, separation });
            }
        }
    }
}

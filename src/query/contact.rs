//! What a shape touches where it stands.

use glam::DVec3;
use serde::Serialize;

use super::Shape;
use super::primitives::Separation;
use super::session::Session;
use crate::geometry::Triangle;
use crate::spatial::{Index, Observer};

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
        let mut triangles = Vec::new();
        let mut deepest: Option<(u32, Separation, Triangle)> = None;
        self.for_each_touching(center, shape, |index, separation, triangle| {
            if triangles.is_empty() {
                // One allocation holds most answers, and a probe in the open makes none.
                triangles.reserve(64);
            }
            triangles.push(index);
            if deepest.as_ref().is_none_or(|(held, best, _)| (separation.distance, index) < (best.distance, *held)) {
                deepest = Some((index, separation, *triangle));
            }
        });
        triangles.sort_unstable();
        Contact {
            triangles,
            normal: deepest.map(|(_, separation, triangle)| separation.normal(center, &triangle)),
            depth: deepest.map_or(0.0, |(_, separation, _)| (shape.radius - separation.distance).max(0.0)),
        }
    }

    pub fn contact_points(&mut self, at: DVec3, shape: Shape) -> Vec<ContactPoint> {
        let Some(center) = self.local(at) else { return Vec::new() };
        let origin = self.mesh.origin();
        let mut points = Vec::new();
        self.for_each_touching(center, shape, |index, separation, triangle| {
            points.push(ContactPoint {
                triangle: index,
                point: origin + separation.point,
                normal: separation.normal(center, triangle),
                depth: (shape.radius - separation.distance).max(0.0),
            });
        });
        points.sort_unstable_by_key(|point| point.triangle);
        points
    }

    #[inline]
    fn for_each_touching(&mut self, center: DVec3, shape: Shape, mut visit: impl FnMut(u32, Separation, &Triangle)) {
        // A shape that exactly touches is in contact, whichever way its distance rounds.
        let reach = shape.radius + self.rounding(center.abs() + shape.half_axis + shape.radius);
        self.for_each_near(shape.core(center), reach, |index, triangle| {
            let separation = Separation::new(center, shape.half_axis, triangle);
            if separation.distance <= reach {
                visit(index, separation, triangle);
            }
        });
    }
}

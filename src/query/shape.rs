//! The probe's shape.

use glam::DVec3;

use super::QueryError;
use super::error::check_length;
use crate::Up;
use crate::geometry::Aabb;

/// A sphere or an upright capsule, placed by its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub(super) radius: f64,
    /// From the centre to the middle of the upper cap; zero for a sphere.
    pub(super) half_axis: DVec3,
}

impl Shape {
    pub(super) const POINT: Self = Self { radius: 0.0, half_axis: DVec3::ZERO };

    /// A sphere. Its radius may be zero.
    pub fn sphere(radius: f64) -> Result<Self, QueryError> {
        check_length("radius", radius)?;
        Ok(Self { radius, ..Self::POINT })
    }

    /// A capsule that measures `height` from tip to tip, which is at least twice the radius.
    pub fn capsule(radius: f64, height: f64, up: Up) -> Result<Self, QueryError> {
        check_length("radius", radius)?;
        check_length("height", height)?;
        if height < 2.0 * radius {
            return Err(QueryError::ShortCapsule { radius, height });
        }
        Ok(Self { radius, half_axis: up.vector() * (height / 2.0 - radius) })
    }

    /// A capsule where there is a height, and otherwise a sphere.
    pub(crate) fn new(radius: f64, height: Option<f64>, up: Up) -> Result<Self, QueryError> {
        height.map_or_else(|| Self::sphere(radius), |height| Self::capsule(radius, height, up))
    }

    /// Half its width.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The middles of the lower and the upper cap, which for a sphere are both its centre.
    pub(crate) fn caps(&self, center: DVec3) -> [DVec3; 2] {
        [center - self.half_axis, center + self.half_axis]
    }

    /// The box round the point or segment that the shape surrounds, which is that core itself.
    pub(super) fn core(&self, center: DVec3) -> Aabb {
        let [min, max] = self.caps(center);
        Aabb { min, max }
    }
}

//! The probe's shape.

use glam::{DMat3, DQuat, DVec3};

use super::QueryError;
use super::error::check_length;
use super::primitives::Cuboid;
use crate::Up;
use crate::arrays::Mapped;
use crate::geometry::{Aabb, OrientedBox};

/// A sphere, a capsule or a box, placed by its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape(pub(super) Form);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Round(Round),
    Box(Cuboid),
}

/// All that lies within a radius of a point or a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Round {
    pub radius: f64,
    /// From the centre to the middle of one cap; zero for a sphere.
    pub half_axis: DVec3,
}

impl Shape {
    /// A sphere. Its radius may be zero.
    pub fn sphere(radius: f64) -> Result<Self, QueryError> {
        check_length("radius", radius)?;
        Ok(Self(Form::Round(Round { radius, ..Round::POINT })))
    }

    /// An upright capsule that measures `height` from tip to tip, which is at least twice the radius.
    pub fn capsule(radius: f64, height: f64, up: Up) -> Result<Self, QueryError> {
        check_length("radius", radius)?;
        check_length("height", height)?;
        if height < 2.0 * radius {
            return Err(QueryError::ShortCapsule { radius, height });
        }
        Ok(Self(Form::Round(Round { radius, half_axis: up.vector() * (height / 2.0 - radius) })))
    }

    /// A box along the axes, by the distances from its middle to its faces.
    pub fn cuboid(half_extents: DVec3) -> Result<Self, QueryError> {
        half_extents.to_array().into_iter().try_for_each(|half| check_length("half_extents", half))?;
        Ok(Self(Form::Box(Cuboid { half_extents, axes: DMat3::IDENTITY })))
    }

    /// The same shape, turned about its centre. The quaternion need not have a length of one.
    pub fn rotated(self, rotation: DQuat) -> Result<Self, QueryError> {
        let Some(unit) = glam::DVec4::from(rotation).try_normalize() else {
            let wanted = "a quaternion with a finite length above zero";
            return Err(QueryError::BadNumber { name: "rotation", wanted, value: rotation.length() });
        };
        let turn = DMat3::from_quat(DQuat::from_vec4(unit));
        Ok(Self(match self.0 {
            Form::Round(round) => Form::Round(Round { half_axis: turn * round.half_axis, ..round }),
            Form::Box(cuboid) => Form::Box(Cuboid { axes: turn * cuboid.axes, ..cuboid }),
        }))
    }

    /// A capsule where there is a height, and otherwise a sphere.
    pub(crate) fn new(radius: f64, height: Option<f64>, up: Up) -> Result<Self, QueryError> {
        height.map_or_else(|| Self::sphere(radius), |height| Self::capsule(radius, height, up))
    }

    /// Half its least width.
    pub fn radius(&self) -> f64 {
        match self.0 {
            Form::Round(round) => round.radius,
            Form::Box(cuboid) => cuboid.half_extents.min_element(),
        }
    }

    /// How far it reaches from its centre along a unit vector.
    pub(crate) fn reach_along(&self, way: DVec3) -> f64 {
        match self.0 {
            Form::Round(round) => round.radius + round.half_axis.dot(way).abs(),
            Form::Box(cuboid) => cuboid.reach_along(way),
        }
    }

    /// No point of it is further from its centre.
    pub(crate) fn outer_radius(&self) -> f64 {
        match self.0 {
            Form::Round(round) => round.radius + round.half_axis.length(),
            Form::Box(cuboid) => cuboid.half_extents.length(),
        }
    }

    /// The same shape with its surface moved outward.
    pub(crate) fn grown(self, margin: f64) -> Self {
        Self(match self.0 {
            Form::Round(round) => Form::Round(Round { radius: round.radius + margin, ..round }),
            Form::Box(cuboid) => Form::Box(Cuboid { half_extents: cuboid.half_extents + margin, ..cuboid }),
        })
    }

    /// The middles of the two caps of a capsule. For any other shape, both are its centre.
    pub(crate) fn caps(&self, center: DVec3) -> [DVec3; 2] {
        match self.0 {
            Form::Round(round) => [center - round.half_axis, center + round.half_axis],
            Form::Box(_) => [center; 2],
        }
    }

    pub(crate) fn as_box(&self, center: DVec3) -> Option<OrientedBox> {
        let Form::Box(Cuboid { half_extents, axes }) = self.0 else { return None };
        Some(OrientedBox { center, half_axes: [0, 1, 2].mapped(|axis| axes.col(axis) * half_extents[axis]) })
    }
}

impl Round {
    pub const POINT: Self = Self { radius: 0.0, half_axis: DVec3::ZERO };

    /// The box round the point or segment that the shape surrounds.
    #[inline]
    pub fn core(&self, center: DVec3) -> Aabb {
        Aabb { min: center - self.half_axis.abs(), max: center + self.half_axis.abs() }
    }
}

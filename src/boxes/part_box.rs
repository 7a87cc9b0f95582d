//! One box, and the tests of a point and a move against it.

use glam::{DMat3, DVec3, Vec3};
use serde::Serialize;

use super::BoxKind;
use super::split::FramedBox;
use crate::Mesh;
use crate::arrays::Mapped;
use crate::geometry::rounding;
use crate::geometry::{Aabb, OrientedBox};

/// A box round a part, or round a piece of one. Its faces count as inside.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartBox {
    /// The name of its part.
    pub name: String,
    /// The index of its part in [`Mesh::parts`].
    pub part: usize,
    /// The box itself or, if it is turned, the axis-aligned box round it.
    #[serde(flatten)]
    pub bounds: Aabb,
    /// The box itself under [`BoxKind::Obb`].
    #[serde(flatten)]
    pub turned: Option<OrientedBox>,
    #[serde(skip)]
    frame: Option<Box<Frame>>,
    /// The box with the slack that rounding the mesh to `f32` calls for, in its frame if it has one.
    #[serde(skip)]
    loose: Aabb,
}

/// The coordinates in which a turned box is axis-aligned. A flat box's half axes do not give them.
#[derive(Clone, Debug, PartialEq)]
struct Frame {
    origin: DVec3,
    frame_from_world: DMat3,
    extent: Aabb,
}

impl PartBox {
    pub(super) fn aligned(mesh: &Mesh, part: usize, bounds: Aabb) -> Self {
        // Whatever the file wrote was no further than halfway to the next `f32`.
        let halfway = |corner: DVec3, next: fn(f32) -> f32| {
            let stored = (corner - mesh.origin()).as_vec3();
            mesh.to_world(stored).midpoint(mesh.to_world(stored.map(next).clamp(Vec3::MIN, Vec3::MAX)))
        };
        let loose = bounds.including(halfway(bounds.min, f32::next_down)).including(halfway(bounds.max, f32::next_up));
        Self { name: mesh.parts()[part].name.clone(), part, bounds, turned: None, frame: None, loose }
    }

    /// From a box about the mesh's origin.
    pub(super) fn from_local(mesh: &Mesh, part: usize, local: FramedBox, kind: BoxKind) -> Self {
        if local.axes == DMat3::IDENTITY {
            let [min, max] = [local.extent.min, local.extent.max].mapped(|corner| mesh.as_written(corner.as_vec3()));
            let bounds = Aabb { min, max };
            return Self { turned: (kind == BoxKind::Obb).then(|| bounds.into()), ..Self::aligned(mesh, part, bounds) };
        }
        let about_origin = local.oriented();
        let turned = OrientedBox { center: mesh.origin() + about_origin.center, ..about_origin };
        let furthest = local.extent.min.abs().max(local.extent.max.abs()).length();
        let slack = furthest * rounding::STORED + mesh.origin().length() * f64::EPSILON;
        let frame = Frame { origin: mesh.origin(), frame_from_world: local.axes.transpose(), extent: local.extent };
        Self {
            name: mesh.parts()[part].name.clone(),
            part,
            bounds: turned.bounds(),
            turned: Some(turned),
            frame: Some(Box::new(frame)),
            loose: local.extent.grown(slack),
        }
    }

    /// The box as a centre and half axes, whatever its kind.
    pub fn shape(&self) -> OrientedBox {
        self.turned.unwrap_or_else(|| self.bounds.into())
    }

    /// Whether the point lies in the box or on its faces.
    pub fn contains(&self, point: DVec3) -> bool {
        self.loose.contains(self.in_frame(point))
    }

    /// The share of the move at which it first touches the box: 0 when it starts inside.
    pub fn entry(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let (from, to) = (self.in_frame(from), self.in_frame(to));
        // The slack decides whether there is a touch, but stays out of the answer where it can.
        self.loose.entry(from, to).map(|t| if t == 0.0 { t } else { self.extent().entry(from, to).unwrap_or(t) })
    }

    pub(super) fn volume(&self) -> f64 {
        self.extent().volume()
    }

    /// An axis-aligned box round every point that counts as inside.
    pub(super) fn reach(&self) -> Aabb {
        match &self.frame {
            Some(frame) => self.bounds.grown(2.0 * frame.extent.max.distance(self.loose.max)),
            None => self.loose,
        }
    }

    fn extent(&self) -> Aabb {
        self.frame.as_ref().map_or(self.bounds, |frame| frame.extent)
    }

    fn in_frame(&self, point: DVec3) -> DVec3 {
        self.frame.as_ref().map_or(point, |frame| frame.frame_from_world * (point - frame.origin))
    }
}

//! The exact tests against one triangle, in `f64`.

mod closest;
mod face;
mod ray_triangle;
mod separation;
mod sweep_triangle;

pub(crate) use closest::{closest_between_segments, closest_on_segment, closest_on_triangle};
pub(super) use face::Face;
pub(super) use ray_triangle::Ray;
pub(super) use separation::Separation;
pub(super) use sweep_triangle::first_touch;

/// How far along a unit vector a point of the mesh may have moved when its corners were stored as `f32`.
///
/// What touches a floor that the file put at 0.1 touches it whichever way that number was rounded.
#[inline]
pub(super) fn stored_rounding(local: glam::DVec3, direction: glam::DVec3) -> f64 {
    f64::from(f32::EPSILON) / 2.0 * local.abs().dot(direction.abs())
}

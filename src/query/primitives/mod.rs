//! The exact tests against one triangle, in `f64`.

mod closest;
mod cuboid;
mod face;
mod ray_triangle;
mod separation;
mod sweep_triangle;

pub(crate) use closest::{closest_between_segments, closest_on_segment, closest_on_triangle};
pub(super) use cuboid::{Cuboid, Span};
pub(super) use face::Face;
pub(super) use ray_triangle::Ray;
pub(super) use separation::Separation;
pub(super) use sweep_triangle::first_touch;

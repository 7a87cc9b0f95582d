//! Collision against what is seen, and walls that are too thin for a speed.

mod hull;
mod naming;
mod shapes;

use crate::Mesh;
use crate::geometry::Aabb;
pub(crate) use naming::Role;
pub(crate) use shapes::Shapes;

/// How far storing it as `f32` may have moved a corner within these bounds, with room to spare.
fn rounding(mesh: &Mesh, bounds: Aabb) -> f64 {
    let furthest = (bounds.min - mesh.origin()).abs().max((bounds.max - mesh.origin()).abs()).max_element();
    2.0 * f64::from(f32::EPSILON) * furthest
}

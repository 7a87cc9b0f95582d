//! What storing positions as `f32` does to them. Every allowance for that is made from these.
//!
//! All points here are about the mesh's origin, since that is what is stored.

use glam::DVec3;

/// The largest share of a coordinate that storing it can add or take away: half a unit in the last place.
pub(crate) const STORED: f64 = f32::EPSILON as f64 / 2.0;

/// How far a point may have moved on each axis.
#[inline]
pub(crate) fn per_axis(local: DVec3) -> DVec3 {
    local.abs() * STORED
}

/// How far a point may have moved along a unit vector.
///
/// What touches a floor that the file put at 0.1 touches it whichever way that number was rounded.
#[inline]
pub(crate) fn along(local: DVec3, direction: DVec3) -> f64 {
    STORED * local.abs().dot(direction.abs())
}

/// How far any of these points may have moved against another. Each moves on three axes, and an exporter has often
/// rounded it once already.
#[inline]
pub(crate) fn between(points: impl IntoIterator<Item = DVec3>) -> f64 {
    4.0 * STORED * points.into_iter().map(|point| point.abs().max_element()).fold(0.0, f64::max)
}

//! The distance between two surfaces: a level's collision, and what is seen of it.

pub(crate) mod comparison;
pub(crate) mod gauge;
mod paint;
pub(crate) mod regions;
mod sides;

use std::cmp::Ordering;

use glam::{DVec3, dvec3};

use crate::{Mesh, World};
pub(crate) use comparison::Comparison;
pub(crate) use paint::{PaintedPatch, Painting};

/// The gap below which faces touch. It grows with the mesh, but a stray vertex cannot take it past 2 mm.
pub(crate) fn slack(mesh: &Mesh, world: &World) -> f64 {
    mesh.rounding_within(mesh.bounds()).clamp(world.units.metres(1e-4), world.units.metres(2e-3))
}

/// An order of points along a skew line, on which no two corners of a level tie or differ only by rounding.
pub(crate) fn order(a: DVec3, b: DVec3) -> Ordering {
    (a - b).dot(dvec3(0.618_034, 1.0, 0.414_214)).partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

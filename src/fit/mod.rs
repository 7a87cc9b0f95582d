//! Collision against what is seen, and walls that are too thin for a speed.
//!
//! [`Shapes`] sorts a level into what collides and what is seen. A [`Comparison`] of the two gives the rules
//! `invisible-wall` and `walk-through`, and a [`Painting`] for the `fit` layer. [`thin_walls`] is `tunnel`.

mod advice;
mod comparison;
mod gauge;
mod hull;
mod mismatch;
mod naming;
mod paint;
mod regions;
mod rules;
mod shapes;
mod sides;
#[cfg(test)]
mod tests;
mod tunnel;

use std::cmp::Ordering;

use glam::{DVec3, dvec3};
use rustc_hash::FxHashSet;

use crate::geometry::Aabb;
use crate::{Mesh, World};
pub(crate) use comparison::Comparison;
pub(crate) use paint::{PaintedPatch, Painting};
pub(crate) use shapes::Shapes;
pub(crate) use tunnel::thin_walls;

/// The most faces that one defect highlights.
const MOST_FACES: usize = 20_000;

/// How far storing it as `f32` may have moved a corner within these bounds, with room to spare.
fn rounding(mesh: &Mesh, bounds: Aabb) -> f64 {
    let furthest = (bounds.min - mesh.origin()).abs().max((bounds.max - mesh.origin()).abs()).max_element();
    2.0 * f64::from(f32::EPSILON) * furthest
}

/// The gap below which faces touch. It grows with the mesh, but a stray vertex cannot take it past 2 mm.
fn slack(mesh: &Mesh, world: &World) -> f64 {
    rounding(mesh, mesh.bounds()).clamp(world.units.metres(1e-4), world.units.metres(2e-3))
}

/// An order of points along a skew line, on which no two corners of a level tie or differ only by rounding.
fn order(a: DVec3, b: DVec3) -> Ordering {
    (a - b).dot(dvec3(0.618_034, 1.0, 0.414_214)).partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// The names of the parts that hold the triangles, each once, starting with that of `first`.
fn part_names(mesh: &Mesh, first: u32, triangles: &[u32]) -> Vec<String> {
    let mut listed = FxHashSet::default();
    let names =
        [first].into_iter().chain(triangles.iter().copied()).map(|triangle| &mesh.parts()[mesh.part_of(triangle)].name);
    names.filter(|&name| listed.insert(name)).cloned().collect()
}

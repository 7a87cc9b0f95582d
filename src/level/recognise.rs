//! The box, sphere or capsule that a collider's triangles stand for.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::BodyShape;
use super::facets::Facets;
use crate::arrays::Mapped;
use crate::geometry::{Aabb, Triangle};
use crate::sorting::Order;

/// How far a corner may lie off the true shape, as a share of its radius or of a box's diagonal.
const ROUND_ENOUGH: f64 = 0.05;
const SQUARE_ENOUGH: f64 = 2e-3;
/// A cube's corners lie on a sphere too. No round shape is drawn with fewer corners than an icosahedron has.
const FEWEST_ROUND_CORNERS: usize = 12;

pub(super) type Placed = (BodyShape, DAffine3);

pub(super) fn as_box(facets: &Facets) -> Option<Placed> {
    let largest = |faces: &mut dyn Iterator<Item = Triangle>| faces.max_by(|a, b| a.area().total_cmp(&b.area()));
    let first = largest(&mut facets.triangles())?.normal();
    let second = largest(&mut facets.triangles().filter(|face| face.normal().dot(first).abs() < 0.5))?.normal();
    let second = second.reject_from_normalized(first).try_normalize()?;
    let axes = nearest_to_world([first, second, first.cross(second)]);
    let start = facets.points[0];
    let local: Vec<DVec3> = facets.points.iter().map(|&point| axes.transpose() * (point - start)).collect();
    let extent = Aabb::around(local.iter().copied());
    let (half_extents, slack) = (extent.size() / 2.0, SQUARE_ENOUGH * extent.diagonal());
    let lies_on_a_side = |face: &[u32; 3]| {
        let bounds = Aabb::around(face.mapped(|corner| local[corner as usize]));
        (bounds.max - extent.min).min(extent.max - bounds.min).min_element() <= slack
    };
    let has_corner = |corner: &DVec3| local.iter().any(|point| point.distance(*corner) <= slack);
    let is_box = facets.faces.iter().all(lies_on_a_side)
        && crate::geometry::OrientedBox::from(extent).corners().iter().all(has_corner);
    is_box.then(|| {
        (BodyShape::Box { half_extents }, DAffine3::from_mat3_translation(axes, start + axes * extent.center()))
    })
}

/// The same three directions, ordered and signed to be nearest to X, Y and Z, so that sizes read as expected.
fn nearest_to_world(mut ways: [DVec3; 3]) -> DMat3 {
    for axis in 0..2 {
        ways[axis..].order_by(|a, b| b[axis].abs().total_cmp(&a[axis].abs()));
        ways[axis] *= ways[axis][axis].signum();
    }
    DMat3::from_cols(ways[0], ways[1], ways[0].cross(ways[1]))
}

pub(super) fn as_sphere(facets: &Facets) -> Option<Placed> {
    let (corners, center) = distinct_corners(facets)?;
    let radius = corners.iter().map(|corner| corner.distance(center)).sum::<f64>() / corners.len() as f64;
    let is_on = |corner: &DVec3| (corner.distance(center) - radius).abs() <= ROUND_ENOUGH * radius;
    corners.iter().all(is_on).then(|| (BodyShape::Sphere { radius }, DAffine3::from_translation(center)))
}

pub(super) fn as_capsule(facets: &Facets) -> Option<Placed> {
    let (corners, center) = distinct_corners(facets)?;
    let offsets = || corners.iter().map(|&corner| corner - center);
    // The corners' spread is alike all round the axis, so the axis is the one direction in which it is not.
    let outer = |offset: DVec3| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    let spread: DMat3 = offsets().map(outer).sum();
    let mean = (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z) / 3.0;
    let uneven = (spread - DMat3::from_diagonal(DVec3::splat(mean))) / mean;
    let furthest = offsets().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()?;
    let axis = (0..64).fold(furthest, |way, _| (uneven * way).normalize_or(way));
    let axis = axis * axis[axis.abs().max_position()].signum();

    let along_and_across = || offsets().map(|offset| (offset.dot(axis).abs(), offset.cross(axis).length()));
    let radius = along_and_across().map(|(_, across)| across).fold(0.0, f64::max);
    // Near the poles a corner says most about where the middle of its cap is.
    let (along, across) = along_and_across().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let half = (along - (radius * radius - across * across).sqrt()).max(0.0);
    let is_on =
        |(along, across): (f64, f64)| ((along - half).max(0.0).hypot(across) - radius).abs() <= ROUND_ENOUGH * radius;
    (across < 0.7 * radius && along_and_across().all(is_on)).then(|| {
        let turn = DQuat::from_rotation_arc(DVec3::Y, axis);
        (
            BodyShape::Capsule { radii: [radius; 2], length: 2.0 * half },
            DAffine3::from_rotation_translation(turn, center),
        )
    })
}

/// The corners, each place once although seams and poles repeat them, and their middle.
fn distinct_corners(facets: &Facets) -> Option<(Vec<DVec3>, DVec3)> {
    let bounds = facets.bounds();
    let place = |point: &DVec3| ((*point - bounds.center()) / bounds.diagonal() * 1e4).round().as_ivec3().to_array();
    let mut corners = facets.points.clone();
    corners.order_by_key(place);
    corners.dedup_by_key(|corner| place(corner));
    let center = corners.iter().sum::<DVec3>() / corners.len() as f64;
    (corners.len() >= FEWEST_ROUND_CORNERS).then_some((corners, center))
}

//! Findings that come of how we cut a shape into triangles, and that no game would meet.

use super::{Defect, Rule};
use crate::geometry::Triangle;
use crate::level::{Body, BodyShape, Shapes};

/// The defect has the triangle numbers of the collision mesh.
pub(super) fn is_our_doing(defect: &Defect, shapes: &Shapes) -> bool {
    let faces =
        || defect.triangles.iter().map(|&triangle| (shapes.body_of(triangle), shapes.collision().triangle(triangle)));
    let is_ours = |(body, _): (&Body, Triangle)| body.shape.is_faceted_by_us();
    let Some((first, _)) = faces().next().filter(|_| faces().any(is_ours)) else { return false };
    let is_of_one_body = faces().all(|(body, _)| std::ptr::eq(body, first));
    match defect.rule {
        Rule::Degenerate | Rule::Flipped | Rule::InsideOut | Rule::NormalMismatch => faces().all(is_ours),
        // Two bodies in one place are the author's doing.
        Rule::Duplicate => is_of_one_body || faces().any(|(body, _)| body.bounds != first.bounds),
        // An engine does not weld one solid to the next.
        Rule::TJunction | Rule::NonManifold => true,
        // The holes of a height field are the author's.
        Rule::Hole if matches!(*first.shape, BodyShape::HeightField(_)) => false,
        Rule::Crack | Rule::Hole | Rule::Lip => is_of_one_body || faces().any(|(body, face)| is_curved(body, &face)),
        _ => false,
    }
}

fn is_curved(body: &Body, face: &Triangle) -> bool {
    match *body.shape {
        BodyShape::Sphere { .. } | BodyShape::Capsule { .. } => true,
        BodyShape::Cylinder { .. } => {
            let cap = body.transform.x_axis.cross(body.transform.z_axis).normalize_or_zero();
            face.normal().dot(cap).abs() < 0.999
        }
        _ => false,
    }
}

//! Triangles with no area, and those that were dropped for a corner that is not finite.

use super::by_count;
use crate::arrays::Mapped;
use crate::check::surface::{Face, Surface, WRITTEN};
use crate::check::{Defect, Rule, Severity, groups};
use crate::geometry::{Triangle, rounding};
use crate::mesh::Dropped;
use crate::text;

pub(super) fn find(surface: &Surface) -> Vec<Defect> {
    let mut dropped: Vec<&Dropped> = surface.mesh.dropped().iter().collect();
    // A polygon is one fault, however many triangles it was split into.
    dropped.dedup_by(|a, b| a.line.is_some() && (a.line, &a.part) == (b.line, &b.part));
    let mut flat = groups::by_vertex(&surface.degenerate, |face| face.corners);
    flat.iter_mut().for_each(|faces| faces.retain(|face| was_written_flat(surface, face)));
    flat.retain(|faces| !faces.is_empty());
    flat.iter().map(|faces| no_area(surface, faces)).chain(dropped.iter().map(|d| not_finite(surface, d))).collect()
}

/// Far from the origin, `f32` is too coarse to give a thin triangle a normal. That is no fault of the file.
fn was_written_flat(surface: &Surface, face: &Face) -> bool {
    let (mesh, written) = (surface.mesh, surface.metres(WRITTEN));
    let shape = Triangle(mesh.local_corners(face.triangle).mapped(|corner| mesh.as_written(corner)));
    let is_precise = rounding::between(mesh.local_triangle(face.triangle).0) <= 4.0 * written;
    is_precise || shape.scaled_normal().length() <= written * shape.longest_edge()
}

fn no_area(surface: &Surface, faces: &[Face]) -> Defect {
    let shapes: Vec<Triangle> = faces.iter().map(|face| surface.mesh.triangle(face.triangle)).collect();
    Defect {
        position: shapes[groups::most_central(shapes.iter().map(Triangle::centroid))].centroid(),
        size: shapes.iter().map(Triangle::longest_edge).fold(0.0, f64::max),
        edges: shapes.iter().flat_map(Triangle::edges).collect(),
        ..surface.defect(Rule::Degenerate, Severity::Warning, faces.iter().map(|face| face.triangle))
    }
    .with_message(|defect| {
        format!(
            "{} {} {} no area and so no normal, which can fling or stall whatever touches there; dissolve {}",
            text::count(faces.len(), "triangle"),
            defect.place(),
            by_count(faces.len(), "has", "have"),
            by_count(faces.len(), "it", "them"),
        )
    })
}

fn not_finite(surface: &Surface, dropped: &Dropped) -> Defect {
    Defect {
        position: dropped.finite_corner.unwrap_or_else(|| surface.mesh.bounds().center()),
        parts: vec![dropped.part.clone()],
        line: dropped.line,
        ..surface.defect(Rule::Degenerate, Severity::Warning, [])
    }
    .with_message(|defect| {
        let place = defect.place();
        format!("a face {place} has a corner that is not a finite number, so it cannot collide; mend that vertex")
    })
}

//! File normals that point against the winding.

use rustc_hash::FxHashSet;

use crate::check::surface::Surface;
use crate::check::{Defect, Rule, Severity, groups};
use crate::{Cancelled, text};

/// The cosine of 120°. Smooth shading round a sharp edge leans normals a little past 90° on sound faces.
const AGAINST: f64 = -0.5;

/// `miswound` are the triangles whose winding is at fault, and whose normals are therefore not.
pub(super) fn find(surface: &Surface, miswound: &FxHashSet<u32>) -> Result<Vec<Defect>, Cancelled> {
    if !surface.mesh.has_vertex_normals() {
        return Ok(Vec::new());
    }
    let faces = surface.scan("Checking normals", surface.faces.len(), |index, faces| {
        let (face, triangle) = (index as u32, surface.faces[index].triangle);
        if surface.mesh.file_normal(triangle).is_some_and(|normal| normal.dot(surface.normal(face)) < AGAINST)
            && !miswound.contains(&triangle)
            // The back of a two-sided sheet often borrows the normals of its front.
            && !surface.shells.of(face).is_two_sided(surface)
        {
            faces.push(face);
        }
    })?;
    let patches = groups::by_vertex(&faces, |face| surface.faces[face as usize].corners);
    Ok(patches.iter().map(|faces| defect(surface, faces)).collect())
}

fn defect(surface: &Surface, faces: &[u32]) -> Defect {
    surface.defect_over(Rule::NormalMismatch, Severity::Warning, faces).with_message(|defect| {
        format!(
            "the file's normals point against the winding of {} {}, so code that trusts them pushes players \
             the wrong way; recalculate the normals",
            text::count(faces.len(), "triangle"),
            defect.place(),
        )
    })
}

//! The same triangle twice, wound the same way.

use super::by_count;
use crate::check::surface::{Face, Surface};
use crate::check::{Defect, Rule, Severity, groups};
use crate::text;

pub(super) fn find(surface: &Surface) -> Vec<Defect> {
    groups::by_vertex(&surface.copies, |copy| copy.corners).iter().map(|copies| defect(surface, copies)).collect()
}

fn defect(surface: &Surface, copies: &[Face]) -> Defect {
    let mut faces: Vec<u32> = copies.iter().filter_map(|copy| surface.face_or_original(copy.triangle)).collect();
    faces.dedup();
    let covered = surface.defect_over(Rule::Duplicate, Severity::Warning, &faces);
    // The first copy goes first, so that the line given is one to delete.
    let mut triangles: Vec<u32> = copies.iter().map(|copy| copy.triangle).collect();
    triangles.sort_unstable();
    triangles.extend(&covered.triangles);
    let Defect { triangles, parts, line, .. } = surface.defect(Rule::Duplicate, Severity::Warning, triangles);
    Defect { triangles, parts, line, ..covered }.with_message(|defect| {
        format!(
            "{} {} {} there more than once, so each contact pushes twice; delete the {}",
            text::count(faces.len(), "triangle"),
            defect.place(),
            by_count(faces.len(), "is", "are"),
            by_count(copies.len(), "copy", "copies"),
        )
    })
}

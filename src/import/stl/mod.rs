//! STL, in text and in binary. A facet's normal serves as the file's normal at each of its corners.

pub(super) mod binary;
pub(super) mod text;

use glam::{DVec3, Vec3};

use super::draft::{Draft, Position};
use super::error::Cause;
use super::warnings::Oddity;
use crate::arrays;
use crate::mesh::NO_NORMAL;

/// `line` is 0 in a binary file.
#[inline]
fn push_facet(draft: &mut Draft, corners: &[DVec3], normal: Vec3, line: u32) -> Result<(), Cause> {
    let (first_vertex, first_triangle) = (draft.positions.len() as u32, draft.raw.triangles.len());
    for &corner in corners {
        draft.positions.push(Position(corner));
    }
    draft.push_face(first_vertex..draft.positions.len() as u32, line)?;
    // Many exporters write zeros and leave the normal to the winding.
    if !normal.is_finite() {
        draft.oddities.note(Oddity::UnusableNormal, line);
    } else if normal != Vec3::ZERO {
        let raw = &mut draft.raw;
        arrays::pad(&mut raw.corner_normals, first_triangle, [NO_NORMAL; 3]);
        arrays::pad(&mut raw.corner_normals, raw.triangles.len(), [raw.normals.len() as u32; 3]);
        raw.normals.push(normal);
    }
    Ok(())
}

//! Brushes and patches as triangles.

use std::borrow::Cow;

use glam::DVec3;

use super::parse::{Brush, Patch, Side};
use crate::arrays::Mapped;
use crate::level::Facets;
use crate::{Cancelled, Progress};

/// Each side starts as a square that reaches this far. No engine's map is a tenth as large.
const REACH: f64 = 1e7;
/// Corners this close to a whole number are on it, as the editor shows them. The clipping is good to about 1e-8.
const SNAP: f64 = 1e-5;
/// Into how many strips each piece of a patch is cut, each way. A quarter circle is then out by 0.4% of its radius.
const PATCH_STEPS: usize = 10;

impl Side<'_> {
    /// The unit normal that points out of the brush, unless its points are in a line.
    #[inline]
    pub fn normal(&self) -> Option<DVec3> {
        let [a, b, c] = self.points;
        (a - b).cross(c - b).try_normalize()
    }
}

impl<'a> Brush<'a> {
    /// No faces where its planes enclose nothing, or leave it open.
    pub fn facets(&self, progress: &Progress) -> Result<Facets, Cancelled> {
        // A list that grows may wait for the allocator of another thread, so each gets its room at once.
        let mut planes: Vec<(DVec3, DVec3)> = Vec::with_capacity(self.sides.len());
        planes.extend(self.sides.iter().filter_map(|side| Some((side.normal()?, side.points[1]))));
        let [mut corners, mut outline, mut kept] = [6, 1, 1].mapped(|each| Vec::with_capacity(each * planes.len() + 4));
        for (index, &(normal, point)) in planes.iter().enumerate() {
            let (u, v) = normal.any_orthonormal_pair();
            outline.extend([u + v, v - u, -u - v, u - v].mapped(|way| point + way * REACH));
            for (_, &plane) in planes.iter().enumerate().filter(|&(other, _)| other != index) {
                keep_behind(&outline, plane, &mut kept);
                std::mem::swap(&mut outline, &mut kept);
            }
            corners.append(&mut outline);
        }
        if !corners.iter().all(|corner| corner.abs().max_element() < REACH / 10.0) {
            return Ok(Facets::default());
        }
        let snapped = |value: f64| if (value - value.round()).abs() < SNAP { value.round() + 0.0 } else { value };
        let mut distinct = Vec::with_capacity(corners.len());
        for corner in corners.into_iter().map(|corner| corner.map(snapped)) {
            if !distinct.contains(&corner) {
                distinct.push(corner);
            }
        }
        // The hull closes the hairlines that each side's own outline would leave to the next.
        Ok(Facets::of_hull(&distinct, SNAP, progress)?.0)
    }

    /// The textures of its faces, each with how many in a row have it.
    pub fn textures_of(&self, facets: &Facets) -> Vec<(Cow<'a, str>, u32)> {
        let mut textures: Vec<(Cow<'a, str>, u32)> = Vec::with_capacity(self.sides.len());
        for face in facets.triangles() {
            let texture = &self.side_facing(face.normal()).texture;
            match textures.last_mut() {
                Some((last, faces)) if last == texture => *faces += 1,
                _ => textures.push((texture.clone(), 1)),
            }
        }
        textures
    }

    /// The side that a face of the brush lies in.
    fn side_facing(&self, normal: DVec3) -> &Side<'a> {
        let likenesses = self.sides.iter().map(|side| (side.normal().map_or(-1.0, |own| own.dot(normal)), side));
        likenesses.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a brush with faces has sides").1
    }
}

/// Sets `kept` to the part of a convex outline that is behind a plane, or in it.
fn keep_behind(outline: &[DVec3], (normal, point): (DVec3, DVec3), kept: &mut Vec<DVec3>) {
    let height =
        |corner: DVec3| Some((corner - point).dot(normal)).filter(|height| height.abs() > SNAP / 10.0).unwrap_or(0.0);
    kept.clear();
    for (index, &from) in outline.iter().enumerate() {
        let to = outline[(index + 1) % outline.len()];
        let (start, end) = (height(from), height(to));
        if start <= 0.0 {
            kept.push(from);
        }
        if start * end < 0.0 {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
}

impl Patch {
    pub fn facets(&self) -> Facets {
        let columns: Vec<Vec<DVec3>> = self.rows.iter().map(|row| curve(row)).collect();
        let across = |column: usize| curve(&columns.iter().map(|row| row[column]).collect::<Vec<_>>());
        let grid: Vec<Vec<DVec3>> = (0..columns[0].len()).map(across).collect();
        let (width, points) = (grid[0].len(), grid.concat());
        let squares = (1..grid.len()).flat_map(|row| (1..width).map(move |column| row * width + column));
        let faces =
            squares.flat_map(|last| [[last - width - 1, last - width, last - 1], [last - 1, last - width, last]]);
        // A patch is often pinched to a point at one end.
        let has_area =
            |face: &[usize; 3]| crate::geometry::Triangle(face.mapped(|corner| points[corner])).area() > SNAP;
        Facets { faces: faces.filter(has_area).map(|face| face.mapped(|corner| corner as u32)).collect(), points }
    }
}

/// Points along quadratic Bézier pieces that share their ends.
fn curve(controls: &[DVec3]) -> Vec<DVec3> {
    let piece = |&[a, b, c]: &[DVec3; 3]| {
        (1..=PATCH_STEPS)
            .map(move |step| step as f64 / PATCH_STEPS as f64)
            .map(move |t| a.lerp(b, t).lerp(b.lerp(c, t), t))
    };
    std::iter::once(controls[0]).chain(controls.array_windows().step_by(2).flat_map(piece)).collect()
}

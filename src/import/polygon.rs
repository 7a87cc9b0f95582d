//! Splitting a polygon of n corners into n − 2 triangles that cover it and keep its winding.
//!
//! earcut finds the diagonals, in the polygon's own plane. It leaves out corners that are repeated
//! or lie on a straight edge, which would renumber triangles and open T-junctions, so those are put
//! back. Flipping diagonals then removes the flat triangles that the file never had.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

/// A triangle is flat when its height is under this share of its longest edge. That is about what
/// six decimals leave of a straight edge a centimetre long.
const FLAT: f64 = 1e-4;

pub(super) struct Split {
    /// Indices into the outline.
    pub triangles: Vec<[u32; 3]>,
    /// False when the outline crosses itself, so that no triangles cover it.
    pub is_exact: bool,
}

/// Whether the fan from the first corner will do, as it does for every strictly convex polygon.
/// It also does for one with no area or a corner that is not finite, which nothing splits better.
pub(super) fn fan_covers(outline: &[DVec3]) -> bool {
    let normal = scaled_normal(outline);
    let scale = normal.length();
    let stands = |edge: &[DVec3]| {
        let (a, b) = (edge[0] - outline[0], edge[1] - outline[0]);
        a.cross(b).dot(normal) > FLAT * scale * a.length_squared().max(b.length_squared())
    };
    !scale.is_normal() || outline[1..].windows(2).all(stands)
}

/// Twice the area, along the normal of the plane that fits best (Newell's method).
fn scaled_normal(outline: &[DVec3]) -> DVec3 {
    outline[1..].windows(2).map(|edge| (edge[0] - outline[0]).cross(edge[1] - outline[0])).sum()
}

/// Splits an outline that [`fan_covers`] turned down.
pub(super) fn split(outline: &[DVec3]) -> Split {
    let points = flatten(outline);
    let mut ears: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(|point| point.to_array()), &[], &mut ears);
    let mut triangles = complete(points.len() as u32, ears.as_chunks().0);
    flip_flat_triangles(&points, &mut triangles);
    let is_exact = triangles.iter().all(|&triangle| fullness(&points, triangle) > -FLAT);
    Split { triangles, is_exact }
}

/// The outline seen along the axis nearest its normal, and anticlockwise. Dropping a coordinate is
/// exact, so straight edges stay straight, but it would misjudge a bent polygon: each corner is first
/// moved onto the plane, unless it is as good as on it.
fn flatten(outline: &[DVec3]) -> Vec<DVec2> {
    let normal = scaled_normal(outline).normalize();
    let axis = normal.abs().max_position();
    let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
    let (x, y) = if normal[axis] > 0.0 { (next, last) } else { (last, next) };
    let project = |corner: &DVec3| {
        let offset = *corner - outline[0];
        let height = offset.dot(normal);
        let on_plane = if height.abs() > 1e-9 * offset.length() { offset - height * normal } else { offset };
        DVec2::new(on_plane[x], on_plane[y])
    };
    outline.iter().map(project).collect()
}

/// The n − 2 triangles that hold every diagonal of `ears`, each with its corners in the outline's order.
fn complete(corners: u32, ears: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let edges = ears.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let sides = (1..corners).map(|corner| (corner - 1, corner));
    let mut chords: Vec<(u32, u32)> = edges.map(|(a, b)| (a.min(b), a.max(b))).chain(sides).collect();
    chords.sort_unstable();

    let mut triangles = Vec::with_capacity(corners as usize - 2);
    let mut open = vec![(0, corners - 1)];
    while let Some((first, last)) = open.pop() {
        if last - first > 1 {
            // The longest chord from `first` that stops short of `last` crosses no other.
            let (_, apex) = chords[chords.partition_point(|&chord| chord < (first, last)) - 1];
            triangles.push([first, apex, last]);
            open.extend([(apex, last), (first, apex)]);
        }
    }
    triangles
}

/// Flips a diagonal of each flat triangle wherever that leaves the flatter of the two fuller.
fn flip_flat_triangles(points: &[DVec2], triangles: &mut [[u32; 3]]) {
    let is_flat = |triangle| fullness(points, triangle).abs() < FLAT;
    let mut suspects: Vec<usize> = (0..triangles.len()).filter(|&index| is_flat(triangles[index])).collect();
    if suspects.is_empty() {
        return;
    }
    // For each directed edge, its triangle and the corner opposite.
    let edges = |index: usize, [a, b, c]: [u32; 3]| [((a, b), (index, c)), ((b, c), (index, a)), ((c, a), (index, b))];
    let mut beside: FxHashMap<_, _> = triangles.iter().enumerate().flat_map(|(i, &t)| edges(i, t)).collect();

    while let Some(index) = suspects.pop() {
        let triangle = triangles[index];
        if !is_flat(triangle) {
            continue;
        }
        let flatter = |pair: [[u32; 3]; 2]| fullness(points, pair[0]).min(fullness(points, pair[1]));
        let flip = edges(index, triangle).into_iter().find_map(|((a, b), (_, c))| {
            let &(other, d) = beside.get(&(b, a))?;
            let flipped = [[c, a, d], [d, b, c]];
            // A real gain each time is what makes the flipping end.
            let needed = 2.0 * flatter([triangle, triangles[other]]).max(1e-12);
            (flatter(flipped) > needed).then_some(((a, b), other, flipped))
        });
        if let Some(((a, b), other, flipped)) = flip {
            beside.remove(&(a, b));
            beside.remove(&(b, a));
            for (index, triangle) in [index, other].into_iter().zip(flipped) {
                triangles[index] = triangle;
                beside.extend(edges(index, triangle));
            }
            let around = flipped.into_iter().flat_map(|triangle| edges(0, triangle));
            suspects.extend(around.filter_map(|((a, b), _)| beside.get(&(b, a))).map(|&(neighbour, _)| neighbour));
        }
    }
}

/// A triangle's height over its longest edge: negative when it is wound backwards, 0 for a point.
fn fullness(points: &[DVec2], triangle: [u32; 3]) -> f64 {
    let [a, b, c] = triangle.map(|corner| points[corner as usize]);
    let longest_squared = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    if longest_squared > 0.0 { (b - a).perp_dot(c - a) / longest_squared } else { 0.0 }
}

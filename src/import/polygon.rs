//! Splitting a polygon of n corners into n − 2 triangles that cover it and keep its winding.
//!
//! earcut finds the diagonals, in the polygon's own plane. It leaves out corners that are repeated
//! or lie on a straight edge, which would renumber triangles and open T-junctions, so those are put
//! back. Its Delaunay flips then remove the flat triangles that the file never had.

use std::collections::VecDeque;

use glam::{DVec2, DVec3};

use crate::arrays::Mapped;
use crate::sorting::Order;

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
    if is_tangled(&points) {
        return Split { triangles: complete(points.len() as u32, &[]), is_exact: false };
    }
    let (mut ears, rest) = clip_repeats(&points);
    let mut of_rest: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(rest.iter().map(|&corner| points[corner as usize]), &[], &mut of_rest);
    ears.extend(of_rest.as_chunks().0.iter().map(|ear: &[usize; 3]| ear.mapped(|index| rest[index])));
    let mut triangles = complete(points.len() as u32, &ears);

    // `refine` takes the winding of all from the first, so that must not be a flat one.
    let fullness = |triangle: &[u32; 3]| fullness(triangle.mapped(|corner| points[corner as usize].into()));
    let fullest = (0..triangles.len()).max_by(|&a, &b| fullness(&triangles[a]).total_cmp(&fullness(&triangles[b])));
    triangles.swap(0, fullest.unwrap_or(0));
    earcut::refine(triangles.as_flattened_mut(), &points);

    let is_exact = triangles.iter().all(|triangle| fullness(triangle) > -FLAT);
    Split { triangles, is_exact }
}

/// The outline as seen from the front, where it runs anticlockwise.
fn flatten(outline: &[DVec3]) -> Vec<[f64; 2]> {
    let normal = scaled_normal(outline).normalize();
    let right = normal.any_orthonormal_vector();
    let axes = [right, normal.cross(right)];
    outline.iter().map(|corner| axes.mapped(|axis| axis.dot(*corner - outline[0]))).collect()
}

/// Whether a long outline crosses or retraces itself again and again. No split covers such a one,
/// and earcut's search for one would take time that grows with the cube of its length.
fn is_tangled(points: &[[f64; 2]]) -> bool {
    const LONG: usize = 300;
    const FEW_CROSSINGS: usize = 30;
    if points.len() < LONG {
        return false;
    }
    let ends = points.iter().zip(points.iter().cycle().skip(1));
    let mut edges: Vec<[DVec2; 2]> = ends.filter(|(a, b)| a != b).map(|(&a, &b)| [a.into(), b.into()]).collect();
    let left = |[a, b]: &[DVec2; 2]| a.x.min(b.x);
    edges.order_by(|first, second| left(first).total_cmp(&left(second)));

    // Clearly on both sides: edges in one line, as along a bridge to a hole, differ only by rounding.
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        let (first, second) = ((b - a).perp_dot(c - a), (b - a).perp_dot(d - a));
        first.min(second).max(-first.max(second)) < -1e-9 * a.distance_squared(b)
    };
    let mut crossings = edges.iter().enumerate().flat_map(|(index, &edge)| {
        let alongside = edges[index + 1..].iter().take_while(move |other| left(other) <= edge[0].x.max(edge[1].x));
        alongside.filter(move |&&other| other == edge || (straddles(edge, other) && straddles(other, edge)))
    });
    crossings.nth(FEW_CROSSINGS).is_some()
}

/// Clips off repeated corners, and spikes that go out and come straight back, which mislead earcut.
/// Returns those ears, which have no area, and the corners that are left.
fn clip_repeats(points: &[[f64; 2]]) -> (Vec<[u32; 3]>, VecDeque<u32>) {
    let (mut ears, mut ring) = (Vec::new(), (0..points.len() as u32).collect::<VecDeque<_>>());
    let mut passed = 0;
    while ring.len() > 3 && passed < ring.len() {
        let ear = [ring[0], ring[1], ring[2]];
        let [a, b, c] = ear.mapped(|corner| points[corner as usize]);
        if a == b || a == c {
            ears.push(ear);
            ring.remove(1);
            ring.rotate_right(1);
            passed = 0;
        } else {
            ring.rotate_left(1);
            passed += 1;
        }
    }
    (ears, ring)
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

/// A triangle's height over its longest edge: negative when it is wound backwards, 0 for a point.
fn fullness([a, b, c]: [DVec2; 3]) -> f64 {
    let longest_squared = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    if longest_squared > 0.0 { (b - a).perp_dot(c - a) / longest_squared } else { 0.0 }
}

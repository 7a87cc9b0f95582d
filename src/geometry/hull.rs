//! The convex hull of a set of points, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! Exact predicates decide which faces a new corner sees, so the hull is always closed and convex. A
//! tolerance decides which points are worth adding, so that rounding leaves no slivers on a flat side.

use glam::DVec3;
use robust::{Coord3D, orient3d};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::arrays::Mapped;
use crate::geometry::Triangle;
use crate::{Cancelled, Progress};

/// Most hulls are a brush or a crate, which takes no more faces than this on the way.
const FEW: usize = 28;

/// The hull's faces as indices of points, wound to face outward. Points in one plane have none.
/// No point lies further outside than about `tolerance`.
pub(crate) fn convex_hull(points: &[DVec3], tolerance: f64, progress: &Progress) -> Result<Vec<[usize; 3]>, Cancelled> {
    let Some([a, b, c, d]) = first_corners(points, tolerance) else { return Ok(Vec::new()) };
    let middle = (points[a] + points[b] + points[c] + points[d]) / 4.0;
    let mut hull = Hull {
        points,
        tolerance,
        middle,
        faces: Vec::with_capacity(FEW),
        face_of_edge: FxHashMap::with_capacity_and_hasher(2 * FEW, FxBuildHasher),
        rim: Vec::with_capacity(FEW),
        orphans: (0..points.len()).collect(),
        covered: Vec::with_capacity(FEW),
    };
    hull.rim.extend([[a, c, b], [a, b, d], [b, c, d], [c, a, d]]);
    hull.close_rim();
    let mut next = 0;
    while next < hull.faces.len() {
        if let Some(corner) = hull.furthest_outside(next) {
            progress.advance(0)?;
            hull.add_corner(corner, next);
        }
        next += 1;
    }
    let mut faces = Vec::with_capacity(hull.faces.len());
    faces.extend(hull.faces.into_iter().flatten().map(|face| face.corners));
    Ok(faces)
}

struct Face {
    corners: [usize; 3],
    normal: DVec3,
    /// The points in front of it that no other face has claimed.
    outside: Vec<usize>,
}

struct Hull<'a> {
    points: &'a [DVec3],
    tolerance: f64,
    middle: DVec3,
    /// A face that a later corner has covered leaves a gap.
    faces: Vec<Option<Face>>,
    face_of_edge: FxHashMap<[usize; 2], usize>,
    /// While a corner is added: the faces to make, the points that they may claim, and the faces to look round.
    rim: Vec<[usize; 3]>,
    orphans: Vec<usize>,
    covered: Vec<Face>,
}

impl Hull<'_> {
    fn furthest_outside(&self, face: usize) -> Option<usize> {
        let face = self.faces[face].as_ref()?;
        let height = |point| self.height(face, point);
        extreme(self.points, face.outside.iter().copied(), height, self.middle, self.tolerance)
    }

    /// Replaces the faces that the corner sees, of which `seen` is one, by a cone from their rim.
    fn add_corner(&mut self, corner: usize, seen: usize) {
        self.covered.extend(self.faces[seen].take());
        while let Some(Face { corners: [a, b, c], outside, .. }) = self.covered.pop() {
            self.orphans.extend(outside);
            for [from, to] in [[a, b], [b, c], [c, a]] {
                let neighbour = self.face_of_edge[&[to, from]];
                match &self.faces[neighbour] {
                    Some(face) if self.is_in_front(face, corner) => self.covered.extend(self.faces[neighbour].take()),
                    Some(_) => self.rim.push([from, to, corner]),
                    None => {}
                }
            }
        }
        self.close_rim();
    }

    /// The orphans that no new face claims are inside for good.
    fn close_rim(&mut self) {
        let (mut rim, mut orphans) = (std::mem::take(&mut self.rim), std::mem::take(&mut self.orphans));
        for corners @ [a, b, c] in rim.drain(..) {
            let normal = Triangle(corners.mapped(|corner| self.points[corner])).normal();
            let mut face = Face { corners, normal, outside: Vec::new() };
            let is_outside =
                |point: &mut usize| self.height(&face, *point) > self.tolerance && self.is_in_front(&face, *point);
            face.outside = orphans.extract_if(.., is_outside).collect();
            for edge in [[a, b], [b, c], [c, a]] {
                self.face_of_edge.insert(edge, self.faces.len());
            }
            self.faces.push(Some(face));
        }
        orphans.clear();
        (self.rim, self.orphans) = (rim, orphans);
    }

    #[inline]
    fn height(&self, face: &Face, point: usize) -> f64 {
        face.normal.dot(self.points[point] - self.points[face.corners[0]])
    }

    fn is_in_front(&self, face: &Face, point: usize) -> bool {
        let exact =
            |index: usize| Coord3D { x: self.points[index].x, y: self.points[index].y, z: self.points[index].z };
        let [a, b, c] = face.corners.mapped(exact);
        orient3d(a, b, c, exact(point)) < 0.0
    }
}

/// Four corners far apart, the last in front of the first three.
fn first_corners(points: &[DVec3], tolerance: f64) -> Option<[usize; 4]> {
    let furthest = |from: DVec3, measure: &dyn Fn(DVec3) -> f64| {
        let corner = extreme(points, 0..points.len(), |point| measure(points[point] - from), from, tolerance)?;
        (measure(points[corner] - from) > tolerance).then_some(corner)
    };
    let a = furthest(*points.first()?, &DVec3::length)?;
    let b = furthest(points[a], &DVec3::length)?;
    let along = (points[b] - points[a]).normalize();
    let c = furthest(points[a], &|offset| offset.cross(along).length())?;
    let normal = Triangle([a, b, c].mapped(|corner| points[corner])).normal();
    let d = furthest(points[a], &|offset| offset.dot(normal).abs())?;
    Some(if normal.dot(points[d] - points[a]) > 0.0 { [a, b, c, d] } else { [a, c, b, d] })
}

/// The highest point. Of several along an edge or a side, the furthest from `inner` is a true corner.
fn extreme(
    points: &[DVec3],
    among: impl Iterator<Item = usize> + Clone,
    height: impl Fn(usize) -> f64,
    inner: DVec3,
    tolerance: f64,
) -> Option<usize> {
    let top = among.clone().map(&height).fold(f64::NEG_INFINITY, f64::max);
    let spread = |point: usize| points[point].distance_squared(inner);
    among.filter(|&point| height(point) >= top - tolerance).max_by(|&a, &b| spread(a).total_cmp(&spread(b)))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::DQuat;
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn a_hull_is_closed_and_holds_every_point() {
        let mut rng = Rng::with_seed(3);
        for round in 0..60 {
            let turn =
                if round % 2 == 0 { DQuat::IDENTITY } else { DQuat::from_scaled_axis(DVec3::new(rng.f64(), 1.0, 2.0)) };
            let mut random = || DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0;
            let lattice =
                |index: usize| DVec3::from_array([index % 5, index / 5 % 5, index / 25 % 5].map(|step| step as f64));
            let point = |index: usize| [random(), random().normalize(), lattice(index * 7 + round)][round % 3];
            let points: Vec<DVec3> = (0..200).map(point).map(|point| (turn * point).as_vec3().as_dvec3()).collect();

            let faces = convex_hull(&points, 1e-5, &Progress::default()).unwrap();
            let edges: FxHashSet<[usize; 2]> = faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
            assert_eq!(edges.len(), 3 * faces.len());
            assert!(edges.iter().all(|&[a, b]| edges.contains(&[b, a])));
            for face in faces.iter().map(|face| Triangle(face.map(|corner| points[corner]))) {
                assert!(points.iter().all(|&point| face.normal().dot(point - face.0[0]) < 2e-5), "round {round}");
            }
            // The points along a cube's edges and on its sides are no corners.
            assert!(
                if round % 3 == 2 { faces.len() == 12 } else { faces.len() > 12 },
                "round {round}: {}",
                faces.len()
            );
        }
    }

    #[test]
    fn points_in_one_plane_have_no_hull() {
        for points in [&[][..], &[DVec3::ONE; 5], &[DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::X + DVec3::Y]] {
            assert_eq!(convex_hull(points, 0.0, &Progress::default()), Ok(Vec::new()));
        }
    }
}

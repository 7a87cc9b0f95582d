//! A body's shape, and what is measured of it when it is first drawn or judged.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3};

use super::shapes::Piece;
use crate::arrays::Mapped;
use crate::geometry::Aabb;
use crate::level::{BodyShape, Facets};
use crate::mesh::{RawMesh, choose_origin};
use crate::query::{Collider, Shape};
use crate::sorting::Order;
use crate::{Mesh, Progress, Up};

/// How far an endless plane reaches from its body's origin.
const PLANE_REACH: f64 = 1e6;
/// How many faces of a shape are tried as the direction in which it is thinnest.
const MOST_DIRECTIONS: usize = 64;
/// How many pieces of a moving body feel for what it is in. The largest do.
const MOST_FEELERS: usize = 16;

/// Pieces at a scale. Bodies that are alike share one.
#[derive(Debug)]
pub(crate) struct Figure {
    pub(super) unscaled: Arc<[Piece]>,
    pub(super) scale: DVec3,
    /// No fewer than it has.
    pub(super) most_facets: usize,
    solid: OnceLock<Option<Solid>>,
}

/// A figure as triangles about its body's origin.
#[derive(Debug)]
pub(crate) struct Solid {
    /// Its mesh has a part for each of `pieces`.
    pub collider: Collider,
    pub pieces: Vec<Piece>,
    /// The middle of its largest piece. That of the whole may be in the air between them.
    pub centre: DVec3,
    pub least_width: f64,
    pub feelers: Vec<Feeler>,
}

/// What stands for a piece in asking how deep it is in something. It never reaches beyond the piece.
#[derive(Clone, Debug)]
pub(crate) struct Feeler {
    pub centre: DVec3,
    /// The piece itself if it is a sphere, a capsule or a box, and else the largest sphere about its centre.
    pub shape: Shape,
    /// In that last case, its outermost corners.
    pub corners: Vec<DVec3>,
}

impl Figure {
    pub(super) fn new(unscaled: Arc<[Piece]>, scale: DVec3) -> Self {
        let most_facets = unscaled.iter().map(|piece| piece.shape.most_facets()).sum();
        Self { unscaled, scale, most_facets, solid: OnceLock::new() }
    }

    /// In the space of the body, which is only moved and turned.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let scaled =
            |piece: &Piece| Piece { transform: DAffine3::from_scale(self.scale) * piece.transform, ..piece.clone() };
        // Games hide a body by scaling it to nothing.
        self.unscaled.iter().map(scaled).filter(|piece| piece.transform.inverse().is_finite())
    }

    /// `box`, `compound`, or `point` for a body that was given no shape.
    pub fn name(&self) -> &'static str {
        match &*self.unscaled {
            [] => "point",
            [only] => only.shape.name(),
            _ => "compound",
        }
    }

    pub fn is_endless(&self) -> bool {
        self.unscaled.iter().any(|piece| piece.shape.is_endless())
    }

    /// `None` for a figure with no surface.
    pub fn solid(&self) -> Option<&Solid> {
        self.solid.get_or_init(|| Solid::new(self.pieces())).as_ref()
    }
}

impl Piece {
    /// How much its shape is stretched along each of its own axes.
    pub fn scales(&self) -> DVec3 {
        DVec3::from([0, 1, 2].mapped(|axis| self.transform.matrix3.col(axis).length()))
    }

    fn facets(&self) -> Facets {
        let facets = if self.shape.is_endless() {
            Facets::of_rectangle(DVec2::splat(-PLANE_REACH), DVec2::splat(PLANE_REACH))
        } else {
            self.shape.facets(&Progress::default()).expect("nothing can cancel it")
        };
        facets.placed(&self.transform)
    }

    /// Itself as a probe, if there is one of its kind and its scale has not bent it out of shape.
    fn as_probe(&self) -> Option<Shape> {
        const SAME: f64 = 1e-4;
        let scales = self.scales();
        let [x, y, z] = [0, 1, 2].mapped(|axis| self.transform.matrix3.col(axis) / scales[axis]);
        let is_square = [x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() < SAME);
        let is_even = scales.max_element() < (1.0 + SAME) * scales.min_element();
        let shape = match *self.shape {
            BodyShape::Box { half_extents } if is_square => Shape::cuboid(half_extents * scales),
            BodyShape::Sphere { radius } if is_square && is_even => Shape::sphere(radius * scales.x),
            BodyShape::Capsule { radii: [radius, _], length } if is_square && is_even => {
                Shape::capsule(radius * scales.x, (length + 2.0 * radius) * scales.x, Up::Y)
            }
            _ => return None,
        };
        shape.and_then(|shape| shape.rotated(DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))))).ok()
    }
}

impl Solid {
    fn new(pieces: impl Iterator<Item = Piece>) -> Option<Self> {
        let (pieces, facets): (Vec<Piece>, Vec<Facets>) =
            pieces.map(|piece| (piece.clone(), piece.facets())).filter(|(_, it)| !it.faces.is_empty()).unzip();
        let sample: Vec<DVec3> = facets.iter().flat_map(|facets| facets.points.iter().take(64)).copied().collect();
        let mut raw = RawMesh { origin: choose_origin(&sample), ..RawMesh::default() };
        facets.iter().for_each(|facets| raw.push_part("", &facets.points, &facets.faces));
        let mesh = raw.finish().ok()?;

        let mut by_size: Vec<usize> = (0..pieces.len()).collect();
        let size = |piece: usize| mesh.parts()[piece].bounds.size().element_sum();
        by_size.order_by(|&a, &b| size(b).total_cmp(&size(a)));
        let feelers: Vec<Feeler> =
            by_size.iter().take(MOST_FEELERS).map(|&piece| Feeler::new(&pieces[piece], &facets[piece])).collect();
        let least_width = match &pieces[..] {
            [only] if only.as_probe().is_some() => 2.0 * feelers[0].shape.radius(),
            _ => least_width(&mesh),
        };
        Some(Self { collider: Collider::new(mesh), pieces, centre: feelers[0].centre, least_width, feelers })
    }

    pub fn mesh(&self) -> &Arc<Mesh> {
        self.collider.mesh()
    }

    /// Itself about its centre, if it is one sphere or one capsule.
    pub fn as_round(&self) -> Option<Shape> {
        let [only] = &self.pieces[..] else { return None };
        only.as_probe().filter(|shape| shape.as_box(DVec3::ZERO).is_none())
    }

    /// How far it reaches from its centre along a unit vector in its own space.
    pub fn reach_along(&self, way: DVec3) -> f64 {
        let of_feeler = |feeler: &Feeler| {
            let corners = feeler.corners.iter().map(|corner| (*corner - self.centre).dot(way));
            corners.fold((feeler.centre - self.centre).dot(way) + feeler.shape.reach_along(way), f64::max)
        };
        self.feelers.iter().map(of_feeler).fold(0.0, f64::max)
    }
}

impl Feeler {
    fn new(piece: &Piece, facets: &Facets) -> Self {
        if let Some(shape) = piece.as_probe() {
            return Self { centre: piece.transform.translation, shape, corners: Vec::new() };
        }
        let bounds = Aabb::around(facets.points.iter().copied());
        let centre = match *piece.shape {
            // The middle of a wedge's box is on its slope.
            BodyShape::Hull(_) => facets.points.iter().sum::<DVec3>() / facets.points.len() as f64,
            _ => bounds.center(),
        };
        let clearances =
            facets.triangles().filter(|face| face.area() > 0.0).map(|face| face.normal().dot(face.0[0] - centre));
        let radius = clearances.fold(bounds.size().min_element() / 2.0, f64::min).max(0.0);
        let ways = (0..27).map(|way| DVec3::from([way % 3, way / 3 % 3, way / 9].mapped(f64::from)) - 1.0);
        let furthest = |way: DVec3| facets.points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        let mut corners: Vec<DVec3> = ways.filter(|way| *way != DVec3::ZERO).filter_map(furthest).collect();
        corners.order_by_key(|corner| corner.to_array().mapped(f64::to_bits));
        corners.dedup();
        Self { centre, shape: Shape::sphere(radius.min(super::limits::LARGEST)).expect("the radius is sound"), corners }
    }
}

fn least_width(mesh: &Mesh) -> f64 {
    let faces = (0..mesh.triangle_count() as u32).step_by(mesh.triangle_count().div_ceil(MOST_DIRECTIONS));
    let ways = faces.map(|face| mesh.triangle(face).normal()).filter(|way| *way != DVec3::ZERO).chain(DVec3::AXES);
    let width = |way: DVec3| {
        let along = mesh.positions().iter().map(|point| point.as_dvec3().dot(way));
        along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)
    };
    ways.map(width).fold(f64::MAX, f64::min)
}

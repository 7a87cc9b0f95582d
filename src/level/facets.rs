//! Every shape as triangles, which is how the indexes and the rules take it.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DAffine3, DVec2, DVec3, dvec2, dvec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{BodyShape, HeightField, TriangleMesh};
use crate::arrays::Mapped;
use crate::geometry::{Aabb, OrientedBox, Triangle, convex_hull};
use crate::{Cancelled, Progress};

/// The sides of a full circle. The middle of a sphere's facet then lies 1 - cos²(π/48), or 0.43%, of the radius inside.
const SIDES: usize = 48;
/// Text files hold about six digits, so a flat side is rough by this share of its size even before it is stored.
const ROUGHNESS: f64 = 1e-5;

#[derive(Clone, Debug, Default)]
pub(crate) struct Facets {
    pub points: Vec<DVec3>,
    /// Anticlockwise from outside.
    pub faces: Vec<[u32; 3]>,
}

impl BodyShape {
    /// In the shape's own space. An endless plane has none until it is given a size.
    pub(crate) fn facets(&self, progress: &Progress) -> Result<Facets, Cancelled> {
        Ok(match self {
            Self::Mesh(mesh) => mesh.facets(),
            Self::Hull(mesh) => mesh.hull(progress)?.map_or_else(|| mesh.facets(), |(facets, _)| facets),
            &Self::Box { half_extents } => Facets::of_box(Aabb { min: -half_extents, max: half_extents }.into()),
            &Self::Sphere { radius } => lathe(&capsule_profile([radius; 2], 0.0)),
            &Self::Capsule { radii, length } => lathe(&capsule_profile(radii, length)),
            &Self::Cylinder { radii: [bottom, top], length } => {
                let half = length / 2.0;
                lathe(&[dvec2(0.0, -half), dvec2(bottom, -half), dvec2(top, half), dvec2(0.0, half)])
            }
            Self::HeightField(field) => field.facets(),
            Self::Plane { .. } if self.is_endless() => Facets::default(),
            &Self::Plane { half_extents } => Facets::of_rectangle(-half_extents, half_extents),
        })
    }

    /// How far its facets may lie inside it.
    pub(crate) fn facet_error(&self) -> f64 {
        let radius = match *self {
            Self::Sphere { radius } => radius,
            Self::Capsule { radii: [a, b], .. } | Self::Cylinder { radii: [a, b], .. } => a.max(b),
            _ => return 0.0,
        };
        radius * (TAU / 2.0 / SIDES as f64).sin().powi(2)
    }

    /// No fewer than it has facets, without making them.
    pub(crate) fn most_facets(&self) -> usize {
        match self {
            Self::Mesh(mesh) | Self::Hull(mesh) => mesh.len(),
            Self::Box { .. } => 12,
            Self::Sphere { .. } | Self::Capsule { .. } => SIDES * (SIDES + 4),
            Self::Cylinder { .. } => 4 * SIDES,
            Self::HeightField(field) => 2 * field.heights.len(),
            Self::Plane { .. } => 2,
        }
    }
}

impl Facets {
    /// Its axes must be right-handed.
    pub fn of_box(shape: OrientedBox) -> Self {
        const SIDES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let faces = SIDES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        Self { points: shape.corners().to_vec(), faces }
    }

    /// Of the plane Y = 0, between two corners given as X and Z.
    pub fn of_rectangle(min: DVec2, max: DVec2) -> Self {
        let corners = [min, dvec2(min.x, max.y), max, dvec2(max.x, min.y)];
        Self { points: corners.mapped(|at| dvec3(at.x, 0.0, at.y)).to_vec(), faces: vec![[0, 1, 2], [0, 2, 3]] }
    }

    /// The convex hull of points, and no faces where they lie in one plane. Only its corners are kept.
    pub fn of_hull(points: &[DVec3], rounding: f64, progress: &Progress) -> Result<(Self, Vec<usize>), Cancelled> {
        let tolerance = rounding + ROUGHNESS * Aabb::around(points.iter().copied()).diagonal();
        let faces = convex_hull(points, tolerance, progress)?;
        let mut corners = faces.as_flattened().to_vec();
        corners.sort_unstable();
        corners.dedup();
        let renumber = |corner: usize| corners.partition_point(|&other| other < corner) as u32;
        let faces = faces.iter().map(|face| face.mapped(renumber)).collect();
        Ok((Self { points: corners.iter().map(|&corner| points[corner]).collect(), faces }, corners))
    }

    /// What lies between a rectangle and a larger one that was placed alike.
    pub fn rim_out_to(&self, larger: &Self) -> Self {
        let is_mirrored = self.faces[0][1] != 1;
        let side = |corner: u32| {
            [[corner, corner + 4, (corner + 1) % 4 + 4], [corner, (corner + 1) % 4 + 4, (corner + 1) % 4]]
        };
        let faces = (0..4).flat_map(side).map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        Self { points: [&self.points[..], &larger.points].concat(), faces: faces.collect() }
    }

    /// They keep facing outward under a mirror.
    pub fn placed(&self, transform: &DAffine3) -> Self {
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        Self {
            points: self.points.iter().map(|&point| transform.transform_point3(point)).collect(),
            faces: self.faces.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }).collect(),
        }
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + '_ {
        self.faces.iter().map(|face| Triangle(face.mapped(|corner| self.points[corner as usize])))
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.triangles().flat_map(|triangle| triangle.0))
    }
}

impl TriangleMesh {
    pub(super) fn facets(&self) -> Facets {
        // A closed surface has about so many corners.
        let corners = self.len() / 2 + 2;
        let (mut points, mut faces) = (Vec::with_capacity(corners), Vec::with_capacity(self.len()));
        let mut numbers = FxHashMap::with_capacity_and_hasher(corners, FxBuildHasher);
        let mut number = |vertex: u32| {
            *numbers.entry(vertex).or_insert_with(|| {
                points.push(self.mesh.to_world(self.mesh.positions()[vertex as usize]));
                points.len() as u32 - 1
            })
        };
        faces.extend(self.indices().map(|index| self.mesh.indices()[index as usize].mapped(&mut number)));
        Facets { points, faces }.placed(&self.shape_from_mesh)
    }

    /// The hull, and for each of its faces a triangle with which it shares a corner. A flat mesh has none.
    pub(super) fn hull(&self, progress: &Progress) -> Result<Option<(Facets, Vec<u32>)>, Cancelled> {
        let mesh = &*self.mesh;
        let with_triangle = |triangle: u32| mesh.local_corners(triangle).mapped(|corner| (corner, triangle));
        let mut corners = Vec::with_capacity(3 * self.len());
        self.indices().for_each(|triangle| corners.extend(with_triangle(triangle)));
        // Ordered by position, so that the hull is the same however the faces are.
        corners.sort_by_key(|(position, _)| position.to_array().mapped(f32::to_bits));
        corners.dedup_by_key(|(position, _)| *position);
        let points: Vec<DVec3> = corners.iter().map(|(position, _)| position.as_dvec3()).collect();
        let (hull, kept) =
            Facets::of_hull(&points, crate::geometry::rounding::between(points.iter().copied()), progress)?;
        let sources = hull.faces.iter().map(|face| corners[kept[face[0] as usize]].1).collect();
        let hull = hull.placed(&(self.shape_from_mesh * DAffine3::from_translation(mesh.origin())));
        Ok((!hull.faces.is_empty()).then_some((hull, sources)))
    }
}

impl HeightField {
    /// Each square is cut from its corner at +X to its corner at +Z, as both of Godot's engines cut it.
    fn facets(&self) -> Facets {
        let (columns, rows) = (self.columns, self.heights.len() / self.columns.max(1));
        let middle = dvec3(columns as f64 - 1.0, 0.0, rows as f64 - 1.0) / 2.0;
        let point = |(index, &height): (usize, &f32)| {
            let height = if height.is_finite() { height.into() } else { 0.0 };
            dvec3((index % columns) as f64, height, (index / columns) as f64) - middle
        };
        let squares = (1..rows).flat_map(|row| (1..columns).map(move |column| row * columns + column));
        let faces = squares
            .flat_map(|last| [[last - columns - 1, last - 1, last - columns], [last - columns, last - 1, last]])
            .filter(|face| face.iter().all(|&corner| self.heights[corner].is_finite()));
        Facets {
            points: self.heights[..rows * columns].iter().enumerate().map(point).collect(),
            faces: faces.map(|face| face.mapped(|corner| corner as u32)).collect(),
        }
    }
}

/// The outline of a capsule from its lower pole to its upper one, as distances from the axis and heights.
pub(crate) fn capsule_profile([bottom, top]: [f64; 2], length: f64) -> Vec<DVec2> {
    // The latitude at which the side touches both spheres. A sphere that holds the other has no side.
    let tangent = if length > 0.0 { ((bottom - top) / length).clamp(-1.0, 1.0).asin() } else { 0.0 };
    let arc = |radius: f64, height: f64, from: f64, to: f64| {
        let steps = ((to - from) / TAU * SIDES as f64 - 1e-9).ceil().max(0.0) as usize;
        (0..=steps).filter(move |_| steps > 0).map(move |step| {
            let latitude = from + (to - from) * step as f64 / steps as f64;
            let is_pole = latitude.abs() > FRAC_PI_2 - 1e-9;
            dvec2(if is_pole { 0.0 } else { radius * latitude.cos() }, height + radius * latitude.sin())
        })
    };
    let lower = arc(bottom, -length / 2.0, -FRAC_PI_2, tangent);
    let mut profile: Vec<DVec2> = lower.chain(arc(top, length / 2.0, tangent, FRAC_PI_2)).collect();
    profile.dedup();
    profile
}

/// Turns an outline about Y.
fn lathe(profile: &[DVec2]) -> Facets {
    let mut facets = Facets::default();
    let mut rings = Vec::new();
    for &DVec2 { x: radius, y: height } in profile {
        let count = if radius > 0.0 { SIDES } else { 1 };
        rings.push((facets.points.len(), count));
        let around = (0..count).map(|side| DVec2::from_angle(TAU * side as f64 / SIDES as f64) * radius);
        facets.points.extend(around.map(|at| dvec3(at.x, height, -at.y)));
    }
    for &[lower, upper] in rings.array_windows() {
        let at = |(first, count): (usize, usize), side: usize| (first + side % count) as u32;
        for side in 0..SIDES {
            let [a, b, c, d] = [at(lower, side), at(lower, side + 1), at(upper, side + 1), at(upper, side)];
            facets.faces.extend((a != b).then_some([a, b, c]).into_iter().chain((c != d).then_some([a, c, d])));
        }
    }
    facets
}

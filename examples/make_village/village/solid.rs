//! Closed surfaces that face outward.
//!
//! Objects are made of solids that sink into each other and into the ground, so that no two share an
//! edge and no gap is left between them.

use std::f64::consts::TAU;

use colliscope::glam::{DAffine3, DVec2, DVec3, dvec2, dvec3};

use super::paint::Paint;

#[derive(Clone, Default)]
pub struct Solid {
    pub points: Vec<DVec3>,
    pub faces: Vec<Face>,
}

/// Triangles that share a material and, unless they are smooth, a normal.
#[derive(Clone)]
pub struct Face {
    pub triangles: Vec<[usize; 3]>,
    pub paint: Paint,
    pub smooth: bool,
}

impl Solid {
    /// A profile of radii and heights, from the bottom up, turned about Y. Each step of the profile
    /// paints the band above it, and a last radius of zero makes a point.
    pub fn lathe(sides: usize, profile: &[(f64, f64, Paint)]) -> Self {
        let mut solid = Self::default();
        let rings: Vec<Vec<usize>> = (profile.iter())
            .map(|&(radius, height, _)| {
                let corner = |side: usize| DVec2::from_angle(TAU * (side as f64 + 0.5) / sides as f64) * radius;
                let corners = (0..if radius == 0.0 { 1 } else { sides }).map(corner);
                solid.add_points(corners.map(|corner| dvec3(corner.x, height, corner.y)))
            })
            .collect();
        solid.add_polygon(&rings[0], profile[0].2);
        for (pair, step) in rings.windows(2).zip(profile) {
            solid.add_band(&pair[0], &pair[1], |_| step.2);
        }
        let top: Vec<usize> = rings[rings.len() - 1].iter().rev().copied().collect();
        solid.add_polygon(&top, profile[profile.len() - 1].2);
        solid
    }

    /// An anticlockwise outline in x and y, drawn out along z. Each corner paints the side that follows it.
    pub fn prism(outline: &[(f64, f64, Paint)], [back, front]: [f64; 2]) -> Self {
        let mut solid = Self::default();
        let [back, front] = [back, front].map(|z| solid.add_points(outline.iter().map(|&(x, y, _)| dvec3(x, y, z))));
        solid.add_band(&front, &back, |side| outline[side].2);

        let mut corners: Vec<usize> = Vec::new();
        earcut::Earcut::new().earcut(outline.iter().map(|&(x, y, _)| [x, y]), &[], &mut corners);
        let point = |corner: usize| dvec2(outline[corner].0, outline[corner].1);
        let anticlockwise = |&[a, b, c]: &[usize; 3]| {
            if (point(b) - point(a)).perp_dot(point(c) - point(a)) > 0.0 { [a, b, c] } else { [a, c, b] }
        };
        let cap: Vec<[usize; 3]> = corners.as_chunks().0.iter().map(anticlockwise).collect();
        solid.add_face(cap.iter().map(|corners| corners.map(|corner| front[corner])).collect(), outline[0].2);
        solid.add_face(cap.iter().map(|&[a, b, c]| [back[a], back[c], back[b]]).collect(), outline[0].2);
        solid
    }

    /// The box between two opposite corners.
    pub fn block(a: DVec3, b: DVec3, paint: Paint) -> Self {
        let (min, max) = (a.min(b), a.max(b));
        let outline = [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)];
        Self::prism(&outline.map(|(x, y)| (x, y, paint)), [min.z, max.z])
    }

    pub fn transformed(self, transform: DAffine3) -> Self {
        Self { points: self.points.into_iter().map(|point| transform.transform_point3(point)).collect(), ..self }
    }

    /// Moves each point by its own offset. The faces bend, so each triangle becomes one.
    pub fn roughened(self, mut offset: impl FnMut() -> DVec3) -> Self {
        let split = |face: &Face| -> Vec<Face> {
            face.triangles.iter().map(|&triangle| Face { triangles: vec![triangle], ..*face }).collect()
        };
        Self {
            points: self.points.iter().map(|&point| point + offset()).collect(),
            faces: self.faces.iter().flat_map(split).collect(),
        }
    }

    pub fn add_points(&mut self, points: impl IntoIterator<Item = DVec3>) -> Vec<usize> {
        let first = self.points.len();
        self.points.extend(points);
        (first..self.points.len()).collect()
    }

    /// Joins a ring to the next, which may be a single point.
    pub fn add_band(&mut self, ring: &[usize], next: &[usize], paint: impl Fn(usize) -> Paint) {
        for side in 0..ring.len() {
            let corner = |ring: &[usize], side: usize| ring[side % ring.len()];
            let mut corners = vec![ring[side], corner(next, side), corner(next, side + 1), corner(ring, side + 1)];
            corners.dedup();
            self.add_polygon(&corners, paint(side));
        }
    }

    /// Adds a convex polygon, or nothing for a single point.
    fn add_polygon(&mut self, corners: &[usize], paint: Paint) {
        if corners.len() >= 3 {
            self.add_face(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]).collect(), paint);
        }
    }

    fn add_face(&mut self, triangles: Vec<[usize; 3]>, paint: Paint) {
        self.faces.push(Face { triangles, paint, smooth: false });
    }
}

//! The triangles that shots are aimed at, and the joint that each point of them belongs to.

use glam::{DVec2, DVec3};

use crate::arrays::{self, Mapped};
use crate::character::skinning::Skinning;
use crate::character::{Character, Lists, Pose};
use crate::geometry::Triangle;

/// Every part of a character that counts for its hitboxes, as one list of triangles.
#[derive(Debug)]
pub(crate) struct Skin {
    character: Character,
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex, its joints with their weights, the strongest first.
    pulls: Lists<(usize, f64)>,
}

/// The skin in a pose.
pub(crate) struct PosedSkin<'a> {
    pub skin: &'a Skin,
    pub positions: Vec<DVec3>,
}

impl Skin {
    pub(super) fn of(character: &Character) -> Self {
        let (rig, joints) = (&character.0.rig, &character.0.joints);
        let (mut triangles, mut pulls, mut first) = (Vec::new(), Lists::default(), 0);
        for (_, piece) in character.hittable_pieces() {
            let surface = &piece.surface;
            let is_finite = |corners: &&[u32; 3]| corners.iter().all(|&it| surface.positions[it as usize].is_finite());
            triangles.extend(surface.triangles.iter().filter(is_finite).map(|corners| corners.mapped(|it| first + it)));
            for vertex in 0..surface.positions.len() {
                match piece.skin.map(|skin| &rig.skins[skin]) {
                    Some(skin) => pulls.push(
                        (surface.influences.get(vertex).iter())
                            .map(|influence| (joints.carrier(skin.nodes[influence.slot]).0, influence.weight)),
                    ),
                    None => pulls.push([(joints.carrier(piece.node).0, 1.0)]),
                }
            }
            first += surface.positions.len() as u32;
        }
        Self { character: character.clone(), triangles, pulls }
    }

    pub fn posed(&self, pose: &Pose) -> PosedSkin<'_> {
        let (skinning, mut positions) = (Skinning::new(&self.character.0.rig, pose), Vec::new());
        for (_, piece) in self.character.hittable_pieces() {
            let posed = skinning.piece(piece);
            positions.extend((0..piece.surface.positions.len()).map(|vertex| posed.position(vertex)));
        }
        PosedSkin { skin: self, positions }
    }

    /// The joint that pulls a triangle's first corner hardest.
    pub fn likely_joint(&self, triangle: usize) -> usize {
        self.pulls.get(self.triangles[triangle][0] as usize)[0].0
    }

    /// The joint that pulls hardest at the point of a triangle that has these shares of its corners.
    pub fn joint_at(&self, triangle: usize, shares: DVec3) -> usize {
        let corners = self.triangles[triangle].mapped(|vertex| self.pulls.get(vertex as usize));
        let likely = corners[0][0].0;
        if corners.iter().all(|pulls| pulls[0].0 == likely) {
            return likely;
        }
        let pull_of = |joint: usize| {
            let on = |pulls: &[(usize, f64)]| pulls.iter().filter(|pull| pull.0 == joint).map(|pull| pull.1).sum();
            shares.dot(corners.mapped(on).into())
        };
        let joints = corners.iter().flat_map(|pulls| pulls.iter()).map(|&(joint, _)| (joint, pull_of(joint)));
        joints.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(likely, |(joint, _)| joint)
    }
}

impl PosedSkin<'_> {
    #[inline]
    pub fn triangle(&self, index: usize) -> Triangle {
        Triangle(self.skin.triangles[index].mapped(|vertex| self.positions[vertex as usize]))
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.skin.triangles.len()).map(|index| self.triangle(index))
    }

    pub fn area(&self) -> f64 {
        self.triangles().map(|triangle| triangle.area()).sum()
    }

    /// The joint that a point of a triangle belongs to.
    pub fn joint_at(&self, triangle: usize, point: DVec3) -> usize {
        let Triangle([a, b, c]) = self.triangle(triangle);
        let shares = [[b, c], [c, a], [a, b]].mapped(|[from, to]| (from - point).cross(to - point).length());
        self.skin.joint_at(triangle, shares.into())
    }

    /// The share of a segment at which it first meets the skin, and the joint that it meets.
    pub fn crossing(&self, from: DVec3, to: DVec3) -> Option<(f64, usize)> {
        let crossings = self.triangles().enumerate().filter_map(|(index, triangle)| {
            let ([a, b, c], way) = (triangle.0.mapped(|corner| corner - from), to - from);
            let sides = DVec3::new(way.dot(b.cross(c)), way.dot(c.cross(a)), way.dot(a.cross(b)));
            let (shares, t) = (sides / sides.element_sum(), a.dot(b.cross(c)) / sides.element_sum());
            (shares.cmpge(DVec3::ZERO).all() && (0.0..=1.0).contains(&t)).then_some((t, index, shares))
        });
        let (t, triangle, shares) = crossings.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((t, self.skin.joint_at(triangle, shares)))
    }

    /// `count` points spread evenly by area, each with its joint. Each `round` gives other points.
    pub fn scatter(&self, count: usize, round: usize) -> Vec<(DVec3, usize)> {
        let step = self.area() / count as f64;
        let (mut points, mut until_next) = (Vec::with_capacity(count), step * evenly::<1>(round)[0]);
        for (index, triangle) in self.triangles().enumerate().filter(|_| step.is_normal()) {
            until_next -= triangle.area();
            while until_next < 0.0 {
                until_next += step;
                let place = DVec2::from(evenly(round * count + points.len()));
                let place = if place.element_sum() > 1.0 { 1.0 - place } else { place };
                let (shares, Triangle([a, b, c])) = (place.extend(1.0 - place.element_sum()), triangle);
                points.push((a * shares.x + b * shares.y + c * shares.z, self.skin.joint_at(index, shares)));
            }
        }
        points
    }
}

/// A point of the unit cube, from a sequence of which any run fills the cube more evenly than chance would.
pub(super) fn evenly<const N: usize>(index: usize) -> [f64; N] {
    // Roberts's steps: the inverse powers of the root of x^(N+1) = x + 1, which is the golden ratio for N = 1.
    let root: f64 = [1.618_033_988_749_895, 1.324_717_957_244_746, 1.220_744_084_605_76][N - 1];
    arrays::from_fn(|axis| (0.5 + index as f64 / root.powi(axis as i32 + 1)).fract())
}

//! A round island: a level square with three roads, and hills and a pond round it.

use colliscope::glam::{DVec2, DVec3, Vec3Swizzles, dvec3};
use fastrand::Rng;

use super::paint::{self, Paint};
use super::solid::{Face, Solid};

/// Ring `k` has `6k` points, so the triangles are all of a size and the square is round.
const RINGS: usize = 21;
const SPACING: f64 = 1.45;
const PAVED_RINGS: usize = 6;
/// The ground is at exactly zero this far from the middle, under everything that is built.
const LEVEL_RADIUS: f64 = 18.9;
const WATER_LEVEL: f64 = -0.7;
/// Bearings in degrees. The rings' points line up along these.
const ROADS: [f64; 3] = [0.0, 120.0, 240.0];
/// Each hill's bearing, distance, height and width. The last is the hollow of the pond.
const HILLS: [(f64, f64, f64, f64); 7] = [
    (240.0, 27.5, 4.2, 8.0),
    (287.0, 29.0, 5.6, 7.0),
    (330.0, 28.0, 3.4, 6.0),
    (185.0, 29.0, 5.0, 7.5),
    (142.0, 28.0, 2.8, 5.0),
    (25.0, 27.0, 2.4, 5.5),
    (80.0, 23.0, -3.0, 6.0),
];

pub struct Terrain {
    points: Vec<DVec3>,
    /// With the ring that each lies inside.
    triangles: Vec<([usize; 3], usize)>,
}

impl Terrain {
    pub fn new(rng: &mut Rng) -> Self {
        let mut points = vec![DVec3::ZERO];
        let mut triangles = Vec::new();
        for ring in 1..=RINGS {
            for step in 0..6 * ring {
                let jitter = if ring <= PAVED_RINGS { 0.0 } else { 0.3 };
                let place = polar(60.0 * step as f64 / ring as f64, ring as f64 * SPACING)
                    + polar(360.0 * rng.f64(), jitter * rng.f64());
                points.push(at_height(place, height(place, rng.f64())));

                let inner = step - step / ring;
                triangles.push(([index(ring, step), index(ring - 1, inner), index(ring, step + 1)], ring));
                if (step + 1) % ring != 0 {
                    triangles.push(([index(ring, step + 1), index(ring - 1, inner), index(ring - 1, inner + 1)], ring));
                }
            }
        }
        Self { points, triangles }
    }

    /// The terrain's point nearest to a place, so that what stands there meets the ground exactly.
    pub fn on_ground(&self, place: DVec2) -> DVec3 {
        let distance = |point: &DVec3| point.xz().distance(place);
        self.points.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("there are points")
    }

    /// The ground, closed by a cliff and an underside.
    pub fn solid(&self, rng: &mut Rng) -> Solid {
        let face = |&(corners, ring): &([usize; 3], usize)| {
            let paint = ground_paint(corners.map(|corner| self.points[corner]), ring, rng);
            Face { triangles: vec![corners], paint, smooth: true }
        };
        let mut solid = Solid { points: self.points.clone(), faces: self.triangles.iter().map(face).collect() };

        // Seen from below the rim runs the other way round.
        let rim: Vec<usize> = (index(RINGS, 0)..self.points.len()).rev().collect();
        let rim_points = || rim.iter().map(|&point| self.points[point]);
        let soil = solid.add_points(rim_points().map(|point| point.with_y(point.y / 2.0 - 1.3)));
        let foot = solid.add_points(rim_points().map(|point| (point * 0.98).with_y(-3.0)));
        let underside = solid.add_points([dvec3(0.0, -3.0, 0.0)]);
        solid.add_band(&rim, &soil, |_| paint::EARTH);
        solid.add_band(&soil, &foot, |_| paint::BEDROCK);
        solid.add_band(&foot, &underside, |_| paint::BEDROCK);
        solid
    }
}

/// The place at a bearing in degrees, from +X toward +Z.
pub fn polar(bearing: f64, distance: f64) -> DVec2 {
    DVec2::from_angle(bearing.to_radians()) * distance
}

pub fn at_height(place: DVec2, height: f64) -> DVec3 {
    dvec3(place.x, height, place.y)
}

/// The top of the hill where the third road ends.
pub fn summit() -> DVec2 {
    polar(ROADS[2], 19.0 * SPACING)
}

/// Whether a place is clear of the roads, the pond and the summit.
pub fn is_wild(place: DVec2) -> bool {
    distance_to_road(place) > 3.2 && height(place, 0.5) > 0.0 && place.distance(summit()) > 6.0
}

fn index(ring: usize, step: usize) -> usize {
    if ring == 0 { 0 } else { 1 + 3 * ring * (ring - 1) + step % (6 * ring) }
}

/// `roughness` runs from 0 to 1.
fn height(place: DVec2, roughness: f64) -> f64 {
    let hill = |(bearing, distance, height, width): (f64, f64, f64, f64)| {
        height * (-place.distance_squared(polar(bearing, distance)) / (width * width)).exp()
    };
    let hills: f64 = HILLS.map(hill).iter().sum();
    // A hollow has its full depth at once, while a hill rises gently enough to be climbed.
    let blend_width = if hills < 0.0 { 2.0 } else { 9.0 };
    let out = ((place.length() - LEVEL_RADIUS) / blend_width).clamp(0.0, 1.0);
    (out * (2.0 - out) * (hills + 0.55 + 0.45 * roughness)).max(WATER_LEVEL)
}

fn distance_to_road(place: DVec2) -> f64 {
    let distance = |along: DVec2| place.distance(along * place.dot(along).max(0.0));
    ROADS.map(|bearing| distance(polar(bearing, 1.0))).into_iter().fold(f64::INFINITY, f64::min)
}

fn ground_paint(corners: [DVec3; 3], ring: usize, rng: &mut Rng) -> Paint {
    let middle = corners.iter().sum::<DVec3>() / 3.0;
    if ring <= PAVED_RINGS {
        if matches!(ring, 2 | PAVED_RINGS) { paint::COBBLE } else { paint::PAVING }
    } else if corners.iter().all(|corner| corner.y == WATER_LEVEL) {
        paint::WATER
    } else if middle.y < -0.1 {
        paint::SAND
    } else if corners.iter().any(|corner| distance_to_road(corner.xz()) < 0.5) {
        paint::ROAD
    } else if middle.y + 1.5 * rng.f64() > 3.4 {
        paint::MOSS
    } else if rng.f64() < 0.3 {
        paint::MEADOW
    } else {
        paint::GRASS
    }
}

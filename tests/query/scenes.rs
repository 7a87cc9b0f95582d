//! The meshes that the tests run on.

use std::f64::consts::{PI, TAU};

use colliscope::Mesh;
use colliscope::geometry::Triangle;
use colliscope::glam::{DVec3, dvec3};
use colliscope::query::Collider;
use fastrand::Rng;

use crate::support::{between, direction, point, quad};

/// At zero, and at map coordinates.
pub const PLACES: [DVec3; 2] = [DVec3::ZERO, dvec3(500_000.0, 5_400_000.0, -5_000_000.0)];

pub const CORNER_ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [2, 1, 0], [1, 0, 2]];

pub fn mesh(triangles: &[Triangle], place: DVec3) -> Mesh {
    let moved = triangles.iter().map(|triangle| Triangle(triangle.0.map(|corner| corner + place))).collect();
    Mesh::from_parts([("scene", moved)]).unwrap()
}

pub fn collider(triangles: &[Triangle], place: DVec3) -> Collider {
    Collider::new(mesh(triangles, place))
}

/// The triangles as the mesh holds them, moved back from their place.
pub fn stored(mesh: &Mesh, place: DVec3) -> Vec<Triangle> {
    (0..mesh.triangle_count() as u32).map(|index| Triangle(mesh.triangle(index).0.map(|p| p - place))).collect()
}

/// An ordinary triangle, a needle, a cap, a segment, a point, an axis-aligned one or a huge one.
pub fn awkward_triangle(rng: &mut Rng, center: DVec3) -> Triangle {
    let [a, b, c] = [(); 3].map(|()| point(rng, 1.5));
    let corners = match rng.u32(..10) {
        0 => [a, b, b + direction(rng) * 1e-4],
        1 => [a, b, a.lerp(b, 0.4) + direction(rng) * 1e-4],
        2 => [a, b, b],
        3 => [a, a, a],
        4 => [a, b.with_y(a.y), c.with_y(a.y)],
        5 => [a, b, -a - b].map(|corner| corner * 2000.0),
        _ => [a, b, c],
    };
    Triangle(corners.map(|corner| center + corner))
}

pub fn soup(rng: &mut Rng, count: usize) -> Vec<Triangle> {
    let small = |triangle: &Triangle| triangle.0[0].length() < 20.0;
    let mut one = || {
        let center = point(rng, 6.0);
        awkward_triangle(rng, center)
    };
    let mut triangles: Vec<Triangle> = std::iter::repeat_with(&mut one).filter(small).take(count - 2).collect();
    triangles.extend(std::iter::repeat_with(&mut one).filter(|triangle| !small(triangle)).take(2));
    triangles
}

/// A closed surface of spikes and creases, from 3 to 6 from its centre, which sees all of it.
pub fn cave(rng: &mut Rng) -> Vec<Triangle> {
    const ROWS: usize = 9;
    const COLUMNS: usize = 14;
    let radii: Vec<f64> = (0..=ROWS * COLUMNS).map(|_| between(rng, 3.0, 6.0)).collect();
    let vertex = |row: usize, column: usize| {
        let column = if row.is_multiple_of(ROWS) { 0 } else { column % COLUMNS };
        let (down, round) = (PI * row as f64 / ROWS as f64, TAU * column as f64 / COLUMNS as f64);
        dvec3(down.sin() * round.cos(), down.cos(), down.sin() * round.sin()) * radii[row * COLUMNS + column]
    };
    let patch = |(r, c)| quad([vertex(r, c), vertex(r, c + 1), vertex(r + 1, c + 1), vertex(r + 1, c)]);
    (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))).flat_map(patch).collect()
}

/// Unit squares at height zero, from -8 to 8, facing up.
pub fn tiled_floor() -> Vec<Triangle> {
    let tile = |(x, z): (i32, i32)| {
        quad([(0, 0), (0, 1), (1, 1), (1, 0)].map(|(i, k)| dvec3((x + i).into(), 0.0, (z + k).into())))
    };
    (-8..8).flat_map(|x| (-8..8).map(move |z| (x, z))).flat_map(tile).collect()
}

/// Whether a closed surface winds round a point, from the solid angles of its triangles.
pub fn encloses(triangles: &[Triangle], point: DVec3) -> bool {
    let half_angle = |triangle: &Triangle| {
        let [a, b, c] = triangle.0.map(|corner| (corner - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>().abs() > PI
}

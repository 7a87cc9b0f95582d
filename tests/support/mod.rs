//! Shapes, seeded randomness and outside data that the test suites share.

use std::io::Write;
use std::path::{Path, PathBuf};

use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DQuat, DVec3};
use fastrand::Rng;

/// Two triangles, anticlockwise from the front.
pub fn quad([a, b, c, d]: [DVec3; 4]) -> Vec<Triangle> {
    vec![Triangle([a, b, c]), Triangle([a, c, d])]
}

/// A closed box that faces outward. Its faces come in the order -x, +x, -y, +y, -z, +z.
pub fn cuboid(min: DVec3, max: DVec3) -> Vec<Triangle> {
    let corner = |i: usize| DVec3::from_array(std::array::from_fn(|k| if i >> k & 1 == 1 { max[k] } else { min[k] }));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|face| quad(face.map(corner))).collect()
}

/// The triangles, moved.
pub fn transformed(triangles: &[Triangle], transform: DAffine3) -> Vec<Triangle> {
    triangles.iter().map(|triangle| Triangle(triangle.0.map(|p| transform.transform_point3(p)))).collect()
}

/// A number from `low` up to `high`.
pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// A point in the cube from `-reach` to `reach`.
pub fn point(rng: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|_| between(rng, -reach, reach)))
}

/// A unit vector, with every direction as likely as another.
pub fn direction(rng: &mut Rng) -> DVec3 {
    let (height, angle) = (between(rng, -1.0, 1.0), between(rng, 0.0, std::f64::consts::TAU));
    let ring = (1.0 - height * height).sqrt();
    DVec3::new(ring * angle.cos(), height, ring * angle.sin())
}

/// A turn about any axis.
pub fn rotation(rng: &mut Rng) -> DQuat {
    DQuat::from_axis_angle(direction(rng), between(rng, 0.0, std::f64::consts::TAU))
}

/// A path in the folder of other people's data, which is `COLLISCOPE_SHARED` or else beside the project.
pub fn shared(path: &str) -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    std::env::var_os("COLLISCOPE_SHARED").map_or_else(beside, PathBuf::from).join(path)
}

/// Says that a test could not run here. It goes past the test harness, which hides what a passing test prints.
pub fn skipped(why: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {why}\n").as_bytes()).unwrap();
}

//! A walled level of 200 m for the benchmarks that walk: hills, 2,000 turned crates, and planted gaps.

use colliscope::Mesh;
use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DQuat, DVec3, dvec3};
use fastrand::Rng;

const HALF_WIDTH: f64 = 100.0;

/// The wall on each side has one gap of this width, at its middle.
pub const GAPS: [f64; 4] = [0.95, 2.0, 1.2, 0.7];

/// A point over the middle of the level, which is kept clear.
pub const MIDDLE: DVec3 = dvec3(0.0, 5.0, 0.0);

/// The level, with ground of `squares` by `squares` pairs of triangles.
pub fn yard(squares: u32) -> Mesh {
    let corner = |i: u32, j: u32| {
        let [x, z] = [i, j].map(|index| (2.0 * f64::from(index) / f64::from(squares) - 1.0) * HALF_WIDTH);
        dvec3(x, height(x, z), z)
    };
    let square = |i, j| quad([corner(i, j), corner(i, j + 1), corner(i + 1, j + 1), corner(i + 1, j)]);
    let ground = (0..squares * squares).flat_map(|index| square(index / squares, index % squares));

    let mut rng = Rng::with_seed(3);
    let crates = std::iter::repeat_with(|| {
        let [x, z, width, depth, turn] = [(); 5].map(|()| rng.f64());
        let [x, z] = [x, z].map(|share| (2.0 * share - 1.0) * (HALF_WIDTH - 8.0));
        let place = DAffine3::from_rotation_translation(DQuat::from_rotation_y(6.3 * turn), dvec3(x, height(x, z), z));
        (x.hypot(z) > 3.0).then(|| cuboid(dvec3(0.3 + width, 1.5, 0.3 + depth), place))
    });

    let crates = crates.flatten().take(2000).flatten();
    Mesh::from_parts([("Ground", ground.collect()), ("Crates", crates.collect()), ("Walls", walls(HALF_WIDTH, 0.0))])
        .expect("the level has triangles")
}

/// Two triangles of level ground in the same walls, turned off the axes.
pub fn wide_yard(half_width: f64) -> Mesh {
    const ANGLE: f64 = 0.5;
    let corner = |[x, z]: [f64; 2]| DQuat::from_rotation_y(ANGLE) * dvec3(x, 0.0, z) * half_width;
    let ground = quad([[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(corner));
    Mesh::from_parts([("Ground", ground.into()), ("Walls", walls(half_width, ANGLE))]).expect("the level has triangles")
}

fn walls(half_width: f64, angle: f64) -> Vec<Triangle> {
    let side = |(gap, side): (f64, u32)| {
        let turn = DAffine3::from_rotation_y(angle + f64::from(side) * std::f64::consts::FRAC_PI_2);
        let half = dvec3(0.1, 8.0, (half_width - gap / 2.0) / 2.0);
        let middle = move |end: f64| dvec3(half_width - half.x, 0.0, end * (half_width - half.z));
        [-1.0, 1.0].into_iter().flat_map(move |end| cuboid(half, turn * DAffine3::from_translation(middle(end))))
    };
    GAPS.into_iter().zip(0..).flat_map(side).collect()
}

fn height(x: f64, z: f64) -> f64 {
    2.0 * (x / 11.0).sin() * (z / 13.0).cos() + 0.1 * (x * 0.9).sin() * (z * 1.1).sin()
}

fn quad([a, b, c, d]: [DVec3; 4]) -> [Triangle; 2] {
    [Triangle([a, b, c]), Triangle([a, c, d])]
}

fn cuboid(half: DVec3, place: DAffine3) -> Vec<Triangle> {
    let sign = |bits: usize, axis: usize| if bits >> axis & 1 == 1 { 1.0 } else { -1.0 };
    let corner = |bits| place.transform_point3(half * dvec3(sign(bits, 0), sign(bits, 1), sign(bits, 2)));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|face| quad(face.map(corner))).collect()
}

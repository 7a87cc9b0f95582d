//! Scenes that are written in metres with Y up, and then exported at any angle, unit, up axis and distance.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::fmt::Write;

use colliscope::check::{CheckOptions, Report, check};
use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DQuat, DVec3, dvec3};
use colliscope::{Units, Up, World, import};
use fastrand::Rng;

use crate::support::{between, point, quad, rotation};

#[derive(Clone, Default)]
pub struct Scene {
    parts: Vec<(String, Vec<Triangle>)>,
    /// The triangles whose normal in the file points against their winding.
    pub wrong_normals: Vec<Triangle>,
}

impl Scene {
    pub fn with(mut self, name: &str, triangles: Vec<Triangle>) -> Self {
        self.parts.push((name.to_owned(), triangles));
        self
    }

    /// An OBJ file to six decimals, with parts, faces and corners in an order that `order` seeds.
    pub fn export(&self, placement: &Placement, order: u64) -> String {
        let mut rng = Rng::with_seed(order);
        let (mut parts, mut text) = (self.parts.clone(), String::new());
        rng.shuffle(&mut parts);
        for (name, mut triangles) in parts {
            writeln!(text, "o {name}").unwrap();
            rng.shuffle(&mut triangles);
            for triangle in triangles {
                let mut placed = Triangle(triangle.0.map(|corner| placement.point(corner)));
                placed.0.rotate_left(rng.usize(..3));
                placed.0.iter().for_each(|p| writeln!(text, "v {:.6} {:.6} {:.6}", p.x, p.y, p.z).unwrap());
                let n = placed.normal() * if self.wrong_normals.contains(&triangle) { -1.0 } else { 1.0 };
                writeln!(text, "vn {:.4} {:.4} {:.4}\nf -3//-1 -2//-1 -1//-1", n.x, n.y, n.z).unwrap();
            }
        }
        text
    }

    pub fn check(&self, placement: &Placement, order: u64) -> Report {
        let mut options = CheckOptions::default();
        options.world = placement.world;
        check_text(&self.export(placement, order), &options)
    }
}

pub fn check_text(obj: &str, options: &CheckOptions) -> Report {
    check(import::load_bytes("scene.obj", obj.as_bytes()).unwrap().mesh, options).unwrap()
}

#[derive(Default)]
pub struct Placement {
    file_from_scene: DAffine3,
    pub world: World,
}

impl Placement {
    /// Turned about the up axis, or about any when `tumbled`. One in four keeps to the axes.
    pub fn random(rng: &mut Rng, tumbled: bool) -> Self {
        let units: Units = rng.choice(["m", "cm", "mm", "in"]).unwrap().parse().unwrap();
        let (up, stand) = rng.choice([(Up::Y, DQuat::IDENTITY), (Up::Z, DQuat::from_rotation_x(FRAC_PI_2))]).unwrap();
        let turn = match rng.u8(..4) {
            0 => DQuat::IDENTITY,
            _ if tumbled => rotation(rng),
            _ => DQuat::from_rotation_y(between(rng, 0.0, TAU)),
        };
        let reach = rng.choice([0.0, 10.0, 5_400_000.0]).unwrap();
        let (scale, offset) = (DVec3::splat(units.metres(1.0)), point(rng, reach) * units.metres(1.0));
        let file_from_scene = DAffine3::from_scale_rotation_translation(scale, stand * turn, offset);
        Self { file_from_scene, world: World::new(up, units) }
    }

    pub fn point(&self, in_scene: DVec3) -> DVec3 {
        self.file_from_scene.transform_point3(in_scene)
    }

    pub fn in_scene(&self, in_file: DVec3) -> DVec3 {
        self.file_from_scene.matrix3.inverse() * (in_file - self.file_from_scene.translation)
    }
}

/// A level rectangle that faces up.
pub fn tile([left, right]: [f64; 2], [far, near]: [f64; 2], y: f64) -> Vec<Triangle> {
    quad([dvec3(left, y, far), dvec3(left, y, near), dvec3(right, y, near), dvec3(right, y, far)])
}

/// The metre squares from 0 to `size` in x and z, each as `change` leaves it.
pub fn floor(size: u32, change: impl Fn([f64; 2], Vec<Triangle>) -> Vec<Triangle>) -> Vec<Triangle> {
    let cells = (0..size * size).map(|cell| [cell / size, cell % size].map(f64::from));
    cells.flat_map(|[x, z]| change([x, z], tile([x, x + 1.0], [z, z + 1.0], 0.0))).collect()
}

pub fn plain_floor(size: u32) -> Vec<Triangle> {
    floor(size, |_, tile| tile)
}

/// A rolling surface over the same squares.
pub fn terrain(size: u32) -> Vec<Triangle> {
    moved(&plain_floor(size), |p| p + DVec3::Y * 0.3 * (0.9 * p.x).sin() * (0.7 * p.z).cos())
}

pub fn moved(triangles: &[Triangle], to: impl Fn(DVec3) -> DVec3) -> Vec<Triangle> {
    triangles.iter().map(|triangle| Triangle(triangle.0.map(&to))).collect()
}

pub fn reversed(triangles: &[Triangle]) -> Vec<Triangle> {
    triangles.iter().map(|&Triangle([a, b, c])| Triangle([a, c, b])).collect()
}

/// Takes a side off a cuboid: 2 is its bottom and 3 its top.
pub fn without_side(mut cuboid: Vec<Triangle>, side: usize) -> Vec<Triangle> {
    cuboid.drain(2 * side..2 * side + 2);
    cuboid
}

/// A closed ball of 128 triangles.
pub fn ball(center: DVec3, radius: f64) -> Vec<Triangle> {
    let corner = |i: u32| dvec3(f64::from(i & 1), f64::from(i >> 1 & 1), f64::from(i >> 2)) * 2.0 - 1.0;
    let octant = |sign: DVec3| {
        let [x, y, z] = DVec3::AXES.map(|axis| axis * sign);
        Triangle(if sign.element_product() > 0.0 { [x, y, z] } else { [x, z, y] })
    };
    let split = |Triangle([a, b, c]): Triangle| {
        let [ab, bc, ca] = [a + b, b + c, c + a].map(DVec3::normalize);
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]].map(Triangle)
    };
    let unit: Vec<Triangle> = (0..8).map(corner).map(octant).flat_map(split).flat_map(split).collect();
    moved(&unit, |p| center + p * radius)
}

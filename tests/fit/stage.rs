//! Scenes written in metres with Y up, and checked at a random angle, unit, up axis and place.

use std::f64::consts::{FRAC_PI_2, TAU};

use colliscope::check::{CheckOptions, Finding, Rule, check};
use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DQuat, DVec3, dvec3};
use colliscope::{Mesh, Units, Up, World};
use fastrand::Rng;

use crate::support::{cuboid, point, quad, transformed};

pub type Parts = Vec<(&'static str, Vec<Triangle>)>;

pub struct Stage {
    pub rng: Rng,
    pub world: World,
    file_from_scene: DAffine3,
}

/// Twelve stages: each unit and up axis, near zero and 5,400 km from it. The first is not turned.
pub fn stages() -> impl Iterator<Item = Stage> {
    (0..12).map(|seed| {
        println!("stage {seed}");
        let mut rng = Rng::with_seed(seed as u64);
        let units: Units = ["m", "cm", "in"][seed % 3].parse().unwrap();
        let (up, tilt) = [(Up::Y, 0.0), (Up::Z, FRAC_PI_2)][seed % 2];
        let turn = DQuat::from_rotation_x(tilt) * DQuat::from_rotation_y(if seed == 0 { 0.0 } else { TAU * rng.f64() });
        let place = point(&mut rng, 30.0) + if seed < 6 { DVec3::ZERO } else { dvec3(5e5, 5.4e6, -3e4) };
        let scale = units.metres(1.0);
        let file_from_scene = DAffine3::from_scale_rotation_translation(DVec3::splat(scale), turn, place * scale);
        Stage { rng, world: World::new(up, units), file_from_scene }
    })
}

impl Stage {
    pub fn mesh(&self, parts: &Parts) -> Mesh {
        Mesh::from_parts(parts.iter().map(|(name, part)| (*name, transformed(part, self.file_from_scene)))).unwrap()
    }

    pub fn options(&self) -> CheckOptions {
        let mut options = fit_options();
        options.world = self.world;
        options
    }

    pub fn one_file(&self, parts: &Parts) -> Vec<Finding> {
        findings(self.mesh(parts), &self.options())
    }

    pub fn two_files(&self, collision: &Parts, visual: &Parts) -> Vec<Finding> {
        let mut options = self.options();
        options.visual = Some(self.mesh(visual).into());
        findings(self.mesh(collision), &options)
    }

    pub fn to_scene(&self, point: DVec3) -> DVec3 {
        self.file_from_scene.inverse().transform_point3(point)
    }

    pub fn metres(&self, length: f64) -> f64 {
        length / self.world.units.metres(1.0)
    }

    /// There is one finding, of this rule and part, and of this size in metres to within 3%.
    #[track_caller]
    pub fn expect<'a>(&self, found: &'a [Finding], rule: Rule, part: &str, size: f64) -> &'a Finding {
        assert_eq!(messages(found).len(), 1, "{:#?}", messages(found));
        let finding = &found[0];
        assert_eq!((finding.rule, finding.parts[0].as_str()), (rule, part), "{}", finding.message);
        assert!((self.metres(finding.size) / size - 1.0).abs() < 0.03, "not {size}: {}", finding.message);
        finding
    }
}

pub fn fit_options() -> CheckOptions {
    let mut options = CheckOptions::default();
    options.rules = vec![Rule::InvisibleWall, Rule::WalkThrough];
    options
}

pub fn findings(mesh: Mesh, options: &CheckOptions) -> Vec<Finding> {
    check(mesh, options).unwrap().findings().to_vec()
}

pub fn messages(found: &[Finding]) -> Vec<&str> {
    found.iter().map(|finding| finding.message.as_str()).collect()
}

#[track_caller]
pub fn expect_none(found: &[Finding]) {
    assert_eq!(messages(found), [""; 0]);
}

/// A sheet 20 m square, of this many tiles each way, at heights that a function of x and z gives.
pub fn ground(tiles: u32, height: impl Fn(f64, f64) -> f64) -> Vec<Triangle> {
    let corner = |i: u32, j: u32| {
        let [x, z] = [i, j].map(|step| 20.0 * f64::from(step) / f64::from(tiles) - 10.0);
        dvec3(x, height(x, z), z)
    };
    let tile = |i, j| quad([corner(i, j), corner(i, j + 1), corner(i + 1, j + 1), corner(i + 1, j)]);
    (0..tiles * tiles).flat_map(|index| tile(index / tiles, index % tiles)).collect()
}

pub fn floor() -> (&'static str, Vec<Triangle>) {
    ("Floor", ground(1, |_, _| 0.0))
}

/// A box whose base is centred on a point.
pub fn block(base: DVec3, size: DVec3) -> Vec<Triangle> {
    cuboid(base - size.with_y(0.0) / 2.0, base + size * dvec3(0.5, 1.0, 0.5))
}

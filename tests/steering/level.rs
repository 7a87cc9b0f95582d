//! Small levels, described in metres with Y up and then placed anywhere.

use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DQuat, DVec3, dvec3};
use colliscope::query::Collider;
use colliscope::steering::{InfluenceMap, SteerError, Tuning, Walk};
use colliscope::{Mesh, NameFilter, Progress, Units, Up, World};
use fastrand::Rng;

use crate::support::{between, cuboid, quad, transformed};

#[derive(Clone)]
pub struct Level {
    parts: Vec<(&'static str, Vec<Triangle>)>,
    pub file_from_plan: DAffine3,
    pub world: World,
}

impl Level {
    pub fn empty() -> Self {
        Self { parts: Vec::new(), file_from_plan: DAffine3::IDENTITY, world: World::default() }
    }

    /// A single-sided square floor at height 0.
    pub fn floor(half: f64) -> Self {
        Self::empty().sheet("Floor", [-half, -half], [half, half], 0.0)
    }

    /// Ground of one-metre squares.
    pub fn terrain(half: i32, height: impl Fn(f64, f64) -> f64) -> Self {
        let point = |x: i32, z: i32| dvec3(x.into(), height(x.into(), z.into()), z.into());
        let squares = (-half..half).flat_map(|x| (-half..half).map(move |z| (x, z)));
        let square = |(x, z)| quad([point(x, z), point(x, z + 1), point(x + 1, z + 1), point(x + 1, z)]);
        Self::empty().with("Terrain", squares.flat_map(square).collect())
    }

    pub fn with(mut self, name: &'static str, triangles: Vec<Triangle>) -> Self {
        self.parts.push((name, triangles));
        self
    }

    pub fn sheet(self, name: &'static str, [x0, z0]: [f64; 2], [x1, z1]: [f64; 2], y: f64) -> Self {
        self.with(name, quad([dvec3(x0, y, z0), dvec3(x0, y, z1), dvec3(x1, y, z1), dvec3(x1, y, z0)]))
    }

    pub fn block(self, name: &'static str, min: [f64; 3], max: [f64; 3]) -> Self {
        self.with(name, cuboid(min.into(), max.into()))
    }

    /// Walls 3 m high and 0.2 m thick, whose outer faces are `half` from the middle, on all sides but +x.
    pub fn three_walls(self, half: f64) -> Self {
        self.block("West", [-half, 0.0, -half], [0.2 - half, 3.0, half])
            .block("North", [-half, 0.0, -half], [half, 3.0, 0.2 - half])
            .block("South", [-half, 0.0, half - 0.2], [half, 3.0, half])
    }

    pub fn four_walls(self, half: f64) -> Self {
        self.three_walls(half).block("East", [half - 0.2, 0.0, -half], [half, 3.0, half])
    }

    /// Solid steps that climb along +x from `x`, 2 m wide.
    pub fn stairs(self, x: f64, count: u32, [run, rise]: [f64; 2]) -> Self {
        (0..count).map(f64::from).fold(self, |level, step| {
            level.block("Stairs", [x + step * run, 0.0, -1.0], [x + (step + 1.0) * run, (step + 1.0) * rise, 1.0])
        })
    }

    pub fn without(mut self, name: &str) -> Self {
        self.parts.retain(|(part, _)| *part != name);
        self
    }

    /// Winds every face of the named parts the other way.
    pub fn flipped(mut self, name: &str) -> Self {
        let parts = self.parts.iter_mut().filter(|(part, _)| *part == name);
        parts.flat_map(|(_, triangles)| triangles).for_each(|triangle| triangle.0.swap(1, 2));
        self
    }

    pub fn into_one_part(mut self) -> Self {
        self.parts = vec![("Level", self.parts.into_iter().flat_map(|(_, triangles)| triangles).collect())];
        self
    }

    /// Turns it to any angle and shifts it off the lattice.
    pub fn anywhere(mut self, rng: &mut Rng) -> Self {
        let turn = DQuat::from_rotation_y(between(rng, 0.0, std::f64::consts::TAU));
        self.file_from_plan = DAffine3::from_rotation_translation(turn, crate::support::point(rng, 3.0));
        self
    }

    /// As a survey in centimetres with Z up would give it.
    pub fn surveyed(mut self) -> Self {
        let z_up = DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2);
        let far = dvec3(500_000.0, 5_400_000.0, 300.0);
        self.file_from_plan = DAffine3::from_scale_rotation_translation(DVec3::splat(100.0), z_up, far);
        self.world = World::new(Up::Z, "cm".parse::<Units>().unwrap());
        self
    }

    pub fn point(&self, plan: [f64; 3]) -> DVec3 {
        self.file_from_plan.transform_point3(plan.into())
    }

    pub fn plan(&self, point: DVec3) -> DVec3 {
        self.file_from_plan.inverse().transform_point3(point)
    }

    pub fn mesh(&self) -> Mesh {
        let parts = self.parts.iter().map(|(name, triangles)| (*name, transformed(triangles, self.file_from_plan)));
        Mesh::from_parts(parts).unwrap()
    }

    pub fn try_map(&self, obstacles: &[&str], start: [f64; 3]) -> Result<Mapped<'_>, SteerError> {
        let (collider, names) = (Collider::new(self.mesh()), NameFilter::new(obstacles));
        let map = InfluenceMap::build(&collider, &self.world, &names, self.point(start), &Progress::default())?;
        Ok(Mapped { level: self, collider, map, tuning: Tuning::new(&self.world) })
    }

    pub fn map(&self, start: [f64; 3]) -> Mapped<'_> {
        self.try_map(&[], start).unwrap()
    }

    pub fn walk(&self, from: [f64; 3], to: [f64; 3]) -> Walk {
        self.map(from).walk(from, to)
    }
}

/// A level with its map. Points and forces are in the plan's axes.
pub struct Mapped<'a> {
    level: &'a Level,
    pub collider: Collider,
    pub map: InfluenceMap,
    pub tuning: Tuning,
}

impl Mapped<'_> {
    pub fn force(&self, at: [f64; 3]) -> DVec3 {
        let force = self.map.force(self.level.point(at), None, &self.tuning);
        self.level.file_from_plan.inverse().transform_vector3(force).normalize_or_zero() * force.length()
    }

    pub fn walk(&self, from: [f64; 3], to: [f64; 3]) -> Walk {
        self.map.walk(&self.collider, self.level.point(from), self.level.point(to), &self.tuning).unwrap()
    }
}

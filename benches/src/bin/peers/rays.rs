//! Rays with obvhs, in the compressed eight-wide tree that it recommends for them.

use std::time::Duration;

use colliscope::glam::DVec3;
use colliscope_benches::workloads::Workload;
use obvhs::BvhBuildParams;
use obvhs::cwbvh::CwBvh;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::ray::{Ray, RayHit};
use obvhs::triangle::Triangle;

pub struct Obvhs {
    tree: CwBvh,
    /// In the tree's order, which saves a look-up for each test.
    triangles: Vec<Triangle>,
}

impl Obvhs {
    pub fn new(workload: &Workload) -> Self {
        let corner = |index: u32| workload.positions[index as usize].as_vec3().to_array().into();
        let triangle = |&[a, b, c]: &[u32; 3]| Triangle { v0: corner(a), v1: corner(b), v2: corner(c) };
        let triangles: Vec<Triangle> = workload.triangles.iter().map(triangle).collect();
        let tree = build_cwbvh_from_tris(&triangles, BvhBuildParams::medium_build(), &mut Duration::default());
        Self { triangles: tree.primitive_indices.iter().map(|&index| triangles[index as usize]).collect(), tree }
    }

    pub fn ray(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let (direction, length) = (to - from).as_vec3().normalize_and_length();
        let ray = Ray::new(from.as_vec3().to_array().into(), direction.to_array().into(), 0.0, length);
        let mut hit = RayHit::none();
        let found = self.tree.ray_traverse(ray, &mut hit, |ray, index| self.triangles[index].intersect(ray));
        found.then(|| f64::from(hit.t / length))
    }
}

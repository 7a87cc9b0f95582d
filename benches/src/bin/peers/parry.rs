//! The same jobs, done with tobj and parry3d.

use std::path::Path;

use colliscope::glam::{DQuat, DVec3};
use colliscope_benches::workloads::Workload;
use parry3d::bounding_volume::Aabb;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{PointQuery, Ray, RayCast, ShapeCastHit, ShapeCastOptions, cast_shapes, intersection_test};
use parry3d::shape::{Ball, Shape, TriMesh};

type Arrays = (Vec<Vector>, Vec<[u32; 3]>);

pub fn to_f32(point: DVec3) -> Vector {
    Vector::from_array(point.as_vec3().to_array())
}

pub fn to_f64(point: Vector) -> DVec3 {
    DVec3::from_array(point.to_array().map(f64::from))
}

pub fn read_with_tobj(file: &Path) -> Result<Vec<tobj::Model>, tobj::LoadError> {
    Ok(tobj::load_obj(file, &tobj::LoadOptions { triangulate: true, ..Default::default() })?.0)
}

pub fn arrays_of_models(models: &[tobj::Model]) -> Arrays {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in models {
        let first = vertices.len() as u32;
        vertices.extend(mesh.positions.chunks_exact(3).map(Vector::from_slice));
        indices.extend(mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| first + corner)));
    }
    (vertices, indices)
}

pub fn arrays(workload: &Workload) -> Arrays {
    (workload.positions.iter().copied().map(to_f32).collect(), workload.triangles.clone())
}

pub fn build(workload: &Workload) -> crate::Result<TriMesh> {
    let (vertices, indices) = arrays(workload);
    Ok(TriMesh::new(vertices, indices)?)
}

pub fn closest(mesh: &TriMesh, at: DVec3) -> f64 {
    mesh.distance_to_local_point(to_f32(at), false).into()
}

/// The triangles within the radius, ascending. parry has no one call for this.
pub fn contact(mesh: &TriMesh, at: DVec3, radius: f64) -> Vec<u32> {
    let (at, radius) = (to_f32(at), radius as f32);
    let bounds = Aabb::from_half_extents(at, Vector::splat(radius));
    let touches = |&index: &u32| mesh.triangle(index).distance_to_local_point(at, true) <= radius;
    let mut triangles: Vec<u32> = mesh.bvh().intersect_aabb(&bounds).filter(touches).collect();
    triangles.sort_unstable();
    triangles
}

pub fn ray(mesh: &TriMesh, from: DVec3, to: DVec3) -> Option<f64> {
    let ray = Ray::new(to_f32(from), to_f32(to - from));
    mesh.cast_local_ray_and_get_normal(&ray, 1.0, false).map(|hit| hit.time_of_impact.into())
}

pub fn sweep(mesh: &TriMesh, from: DVec3, to: DVec3, radius: f64) -> Option<f64> {
    Probe { shape: &Ball::new(radius as f32), turn: DQuat::IDENTITY }.sweep(mesh, from, to)
}

/// Any of parry's shapes.
pub struct Probe<'a> {
    pub shape: &'a dyn Shape,
    pub turn: DQuat,
}

impl Probe<'_> {
    fn pose(&self, at: DVec3) -> Pose {
        Pose::from_parts(to_f32(at), Rotation::from_array(self.turn.as_quat().to_array()))
    }

    /// The triangles that it touches, ascending. We also give the deepest one's depth and normal.
    pub fn contact(&self, mesh: &TriMesh, at: DVec3) -> Vec<u32> {
        let pose = self.pose(at);
        let touches = |&index: &u32| {
            intersection_test(&pose, self.shape, &Pose::IDENTITY, &mesh.triangle(index))
                .expect("parry has this test")
                .intersecting
        };
        let mut triangles: Vec<u32> =
            mesh.bvh().intersect_aabb(&self.shape.compute_aabb(&pose)).filter(touches).collect();
        triangles.sort_unstable();
        triangles
    }

    fn cast(&self, mesh: &TriMesh, from: DVec3, step: DVec3) -> Option<ShapeCastHit> {
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        cast_shapes(&self.pose(from), to_f32(step), self.shape, &Pose::IDENTITY, Vector::ZERO, mesh, options)
            .expect("parry casts this against a mesh")
    }

    pub fn sweep(&self, mesh: &TriMesh, from: DVec3, to: DVec3) -> Option<f64> {
        self.cast(mesh, from, to - from).map(|hit| hit.time_of_impact.into())
    }

    /// The usual loop: sweep, stand off by `skin`, and go on along the surface. parry has no slide of its own.
    pub fn slide(&self, mesh: &TriMesh, from: DVec3, to: DVec3, skin: f64) -> DVec3 {
        const MOST_TURNS: usize = 4;
        let (mut at, mut step) = (from, to - from);
        for _ in 0..MOST_TURNS {
            let Some(hit) = self.cast(mesh, at, step) else { return at + step };
            let (t, normal) = (f64::from(hit.time_of_impact), to_f64(hit.normal2));
            at += step * t + normal * skin;
            step = (step * (1.0 - t)).reject_from_normalized(normal);
        }
        at
    }
}

/// The triangles whose boxes come within `margin` of the box round a move.
pub fn near(mesh: &TriMesh, from: DVec3, to: DVec3, margin: f64) -> Vec<u32> {
    let bounds = Aabb::new(to_f32(from.min(to) - margin), to_f32(from.max(to) + margin));
    mesh.bvh().intersect_aabb(&bounds).collect()
}

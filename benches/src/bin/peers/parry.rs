//! The same jobs, done with tobj and parry3d.

use std::path::Path;

use colliscope::glam::DVec3;
use colliscope_benches::workloads::Workload;
use parry3d::bounding_volume::Aabb;
use parry3d::math::{Pose, Vector};
use parry3d::query::{PointQuery, Ray, RayCast, ShapeCastOptions, cast_shapes};
use parry3d::shape::{Ball, TriMesh};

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
    let (start, ball) = (Pose::from_translation(to_f32(from)), Ball::new(radius as f32));
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let hit = cast_shapes(&start, to_f32(to - from), &ball, &Pose::IDENTITY, Vector::ZERO, mesh, options);
    hit.expect("parry casts a ball against a mesh").map(|hit| hit.time_of_impact.into())
}

/// The triangles whose boxes come within `margin` of the box round a move.
pub fn near(mesh: &TriMesh, from: DVec3, to: DVec3, margin: f64) -> Vec<u32> {
    let bounds = Aabb::new(to_f32(from.min(to) - margin), to_f32(from.max(to) + margin));
    mesh.bvh().intersect_aabb(&bounds).collect()
}

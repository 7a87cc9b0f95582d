//! What the public API does not show: roles, and the mapping of triangles.

use std::sync::Arc;

use super::{Level, LevelOptions, Role, Shapes};
use crate::deviation::Comparison;
use crate::{Mesh, Progress, World, import};

pub(crate) fn shapes(mesh: &Arc<Mesh>) -> Arc<Shapes> {
    Level::from_mesh(Arc::clone(mesh), &LevelOptions::default(), &Progress::default()).unwrap().shapes.unwrap()
}

/// An OBJ of tetrahedra, each with its name, its place along X and its size. Each takes nine lines.
pub(crate) fn tetrahedra(parts: &[(&str, f64, f64)]) -> Arc<Mesh> {
    let part = |&(name, x, size): &(&str, f64, f64)| {
        let corners = format!("v {x} 0 0\nv {} 0 0\nv {x} {size} 0\nv {x} 0 {size}", x + size);
        format!("o {name}\n{corners}\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n")
    };
    Arc::new(import::load_bytes("parts.obj", parts.iter().map(part).collect::<String>().as_bytes()).unwrap().mesh)
}

#[test]
fn a_plain_level_is_its_own_collision() {
    let mesh = tetrahedra(&[("Crate", 0.0, 1.0), ("Not_UCX_or-colonly_é", 2.0, 1.0), ("ééé", 4.0, 1.0)]);
    let shapes = shapes(&mesh);
    assert!(Arc::ptr_eq(shapes.collision(), &mesh) && !shapes.is_renumbered());
    assert!(Comparison::new(&shapes, None, &World::default(), 0.1).is_none());
}

#[test]
fn a_collider_replaces_the_part_of_its_name_or_of_several_the_one_it_overlaps() {
    let parts = [
        (("Crate", 0.0, 1.0), Role::Seen),
        (("Crate_01", 5.0, 1.0), Role::Both),
        (("UBX_Crate_01", 0.0, 1.0), Role::Collider),
        (("Rock_02", 10.0, 1.0), Role::Seen),
        (("UCX_Rock_02_00", 15.0, 1.0), Role::Collider),
        (("Tree", 20.0, 1.0), Role::Both),
        (("Tree", 25.0, 1.0), Role::Seen),
        (("Tree-colonly", 25.0, 1.0), Role::Collider),
        (("Well_Cube.001", 30.0, 1.0), Role::Seen),
        (("UCX_Well_Cube.002", 30.0, 1.0), Role::Collider),
        (("Cart_Cube", 35.0, 1.0), Role::Seen),
        (("Cart-colonly_Cube.003", 35.0, 1.0), Role::Collider),
    ];
    let shapes = shapes(&tetrahedra(&parts.map(|(part, _)| part)));
    assert_eq!(std::array::from_fn(|part| shapes.role(part)), parts.map(|(_, role)| role));
}

#[test]
fn the_collision_mesh_maps_back_to_the_opened_file() {
    let mesh = tetrahedra(&[("UCX_Rock", 0.0, 2.0), ("Rock", 0.0, 1.0), ("Tree", 5.0, 1.0)]);
    let shapes = shapes(&mesh);
    let collision = shapes.collision();
    assert_eq!(collision.triangle_count(), 8);
    for triangle in 0..8 {
        let opened = shapes.opened_triangle(triangle);
        assert_eq!(collision.source_line(triangle), mesh.source_line(opened));
        assert_eq!(collision.parts()[collision.part_of(triangle)].name, mesh.parts()[mesh.part_of(opened)].name);
        assert!(mesh.triangle(opened).0.contains(&collision.triangle(triangle).0[0]));
    }
}

#[test]
fn a_file_of_colliders_alone_says_that_nothing_is_seen() {
    let shapes = shapes(&tetrahedra(&[("UCX_Rock", 0.0, 2.0)]));
    assert!(shapes.warnings()[0].contains("--visual"));
    assert!(Comparison::new(&shapes, None, &World::default(), 0.1).is_none());
}

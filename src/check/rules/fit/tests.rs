//! What the public API does not show: roles, the mapping of triangles, and the painting.

use std::sync::Arc;

use crate::deviation::{Comparison, PaintedPatch};
use crate::level::{Role, Shapes};
use crate::{Mesh, NameFilter, Progress, World, import};

fn shapes(mesh: &Arc<Mesh>) -> Shapes {
    Shapes::new(Arc::clone(mesh), None, &NameFilter::default(), &Progress::default()).unwrap()
}

/// An OBJ of tetrahedra, each with its name, its place along X and its size. Each takes nine lines.
fn tetrahedra(parts: &[(&str, f64, f64)]) -> Arc<Mesh> {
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
        (("UCX_Rock_02_00", 15.0, 1.0), Role::Hull),
        (("Tree", 20.0, 1.0), Role::Both),
        (("Tree", 25.0, 1.0), Role::Seen),
        (("Tree-colonly", 25.0, 1.0), Role::Collider),
        (("Well_Cube.001", 30.0, 1.0), Role::Seen),
        (("UCX_Well_Cube.002", 30.0, 1.0), Role::Hull),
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

#[test]
fn the_painting_covers_both_shapes_with_true_distances_in_a_bounded_number_of_patches() {
    let shapes = shapes(&tetrahedra(&[("UBX_Rock", 0.0, 60.0), ("Rock", 0.0, 59.0), ("Tree", 80.0, 1.0)]));
    let comparison = Comparison::new(&shapes, None, &World::default(), 0.1).unwrap();
    let painting = comparison.paint(&Progress::default()).unwrap();
    for (patches, side) in [(&painting.collision, &comparison.collision), (&painting.seen, &comparison.seen)] {
        assert!((1_000..=60_008).contains(&patches.len()), "{}", patches.len());
        let area: f64 = patches.iter().map(|patch| patch.shape.area()).sum();
        assert!((area / side.mesh().area() - 1.0).abs() < 1e-9);
        assert_eq!(patches.iter().filter(|patch| patch.shared).count(), 4);
    }
    // The slanted faces are 1/√3 apart, and the visible one is inside the collider.
    let is_mid_face = |patch: &&PaintedPatch| !patch.shared && patch.shape.centroid().min_element() > 1.0;
    for (patches, hidden) in [(&painting.collision, false), (&painting.seen, true)] {
        for patch in patches.iter().filter(is_mid_face) {
            assert!((patch.distance - 3.0_f64.sqrt().recip()).abs() < 1e-6 && patch.hidden == hidden, "{patch:?}");
        }
    }
    assert!((0.57..=1.0).contains(&painting.largest));

    let cancelled = Progress::default();
    cancelled.cancel();
    assert!(comparison.paint(&cancelled).is_err() && comparison.defects(|_| true, &cancelled).is_err());
}

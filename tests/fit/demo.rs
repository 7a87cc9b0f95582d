//! The demo level is what its generator writes, and keeps what the demo relies on.

#[path = "../../examples/make_village/village/mod.rs"]
mod village;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use colliscope::glam::Vec3Swizzles;
use colliscope::{Mesh, import};

fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(name)
}

pub fn mesh() -> Mesh {
    let model = import::load(asset("village.obj")).unwrap();
    assert_eq!(model.warnings, [""; 0]);
    model.mesh
}

#[test]
fn the_assets_are_what_the_generator_writes() {
    // Another platform's sine may round a last digit the other way.
    let agree = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() < 0.0015,
        _ => a == b,
    };
    for (name, generated) in village::files() {
        let stored = std::fs::read_to_string(asset(name)).unwrap();
        assert!(stored.len() < 600_000);
        assert_eq!(stored.split_whitespace().count(), generated.split_whitespace().count(), "{name}");
        for (stored, generated) in stored.lines().zip(generated.lines()) {
            assert!(stored.split(' ').zip(generated.split(' ')).all(agree), "{name}: {stored} is now {generated}");
        }
    }
}

#[test]
fn every_solid_is_closed_and_every_part_faces_outward() {
    let mesh = mesh();
    let mut edges = HashMap::new();
    for part in mesh.parts() {
        let mut volume = 0.0;
        for [a, b, c] in part.triangle_indices().map(|index| mesh.triangle(index).0) {
            volume += a.cross(b).dot(c);
            for edge in [[a, b], [b, c], [c, a]] {
                let key = edge.map(|end| end.to_array().map(f64::to_bits));
                assert!(edges.insert(key, &part.name).is_none(), "{} has the edge {edge:?} twice", part.name);
            }
        }
        assert!(volume > 0.0, "{} faces inward", part.name);
    }
    for (&[a, b], name) in &edges {
        assert!(edges.contains_key(&[b, a]), "{name} is open");
    }
}

#[test]
fn the_square_is_level_and_holds_one_pillar() {
    let mesh = mesh();
    let walls = mesh.parts().iter().filter(|part| part.name.to_lowercase().contains("wall"));
    assert_eq!(walls.map(|part| &part.name).collect::<Vec<_>>(), ["Wall1", "Wall2", "Wall3", "Wall4"]);
    for part in mesh.parts() {
        let triangles = part.triangle_indices().map(|index| mesh.triangle(index).0);
        let mut near = triangles.filter(|corners| corners.iter().any(|corner| corner.xz().length() < 9.5));
        match part.name.as_str() {
            "Terrain" => assert!(near.all(|corners| corners.iter().all(|corner| corner.y == 0.0 || corner.y == -3.0))),
            "Pillar1" => assert_eq!(part.bounds.center().xz().length(), 0.0),
            name => assert!(near.next().is_none(), "{name} is in the square"),
        }
    }
}

//! The demo character as other people's encoders packed it. packed/README.md has the commands.

use colliscope::{Mesh, NormalSource};

use crate::files::{demo, load};

pub const PACKED: [(&str, &[u8]); 3] = [
    ("EXT_meshopt_compression", include_bytes!("packed/meshopt-ext.glb")),
    ("KHR_meshopt_compression", include_bytes!("packed/meshopt-khr.glb")),
    ("KHR_draco_mesh_compression", include_bytes!("packed/draco.glb")),
];

/// Encoders reorder triangles and round positions, so each triangle is matched by place and direction.
fn assert_same_triangles(found: &Mesh, expected: &Mesh, label: &str) {
    let describe = |mesh: &Mesh| -> Vec<_> {
        (0..mesh.triangle_count() as u32)
            .map(|index| (mesh.triangle(index).centroid(), mesh.triangle(index).normal()))
            .collect()
    };
    let (found, expected) = (describe(found), describe(expected));
    assert_eq!(found.len(), expected.len(), "{label}");
    for (centroid, normal) in expected {
        let matches = found.iter().any(|other| other.0.distance_squared(centroid) < 4e-6 && other.1.dot(normal) > 0.9);
        assert!(matches, "{label}: nothing at {centroid}");
    }
}

#[test]
fn packed_copies_pose_as_the_original_does() {
    let original = demo();
    for (extension, bytes) in PACKED {
        assert!(String::from_utf8_lossy(bytes).contains(extension));
        let packed = load(bytes).character.unwrap();
        for (clip, time) in [(None, 0.0), (Some(1), 0.4), (Some(2), 1.1)] {
            let [found, expected] = [&packed, &original].map(|character| character.mesh(&character.pose(clip, time)));
            assert_same_triangles(&found, &expected, extension);
        }
    }
}

#[test]
fn octahedral_normals_unfold_to_those_of_the_faces() {
    let mesh = load(include_bytes!("packed/meshopt-normals.glb")).mesh;
    let agreement = (0..mesh.triangle_count() as u32)
        .map(|index| mesh.normal(index, NormalSource::File).dot(mesh.normal(index, NormalSource::Winding)));
    let least = agreement.fold(1.0, f64::min);
    // Exactly 1 would mean that the file's normals were not read at all.
    assert!((0.99..0.999_999).contains(&least), "{least}");
}

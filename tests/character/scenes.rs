//! Static glTF: nodes, primitives, accessors and buffers.

use base64::Engine;
use colliscope::glam::{DVec3, dvec3};
use colliscope::{Mesh, NormalSource, import};
use serde_json::json;

use crate::files::{Glb, TRIANGLE, load};
use crate::measure::{assert_near, corners};

fn one_triangle() -> Glb {
    Glb::triangle(json!([{"mesh": 0}]))
}

fn part_names(mesh: &Mesh) -> Vec<&str> {
    mesh.parts().iter().map(|part| part.name.as_str()).collect()
}

#[test]
fn only_the_default_scene_is_read_depth_first_with_a_part_for_each_node() {
    let nodes = json!([
        {"name": "leaf", "mesh": 0, "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 1,0,0,1]},
        {"name": "elsewhere", "mesh": 0},
        {"name": "root", "mesh": 0, "children": [0], "translation": [0, 0, 5], "rotation": [0, 0, 1, 0]},
        {"mesh": 0},
    ]);
    let model = Glb::triangle(nodes)
        .with("scenes", json!([{"nodes": [1]}, {"nodes": [2, 3]}, {}]))
        .with("scene", json!(1))
        .model();
    assert_eq!(part_names(&model.mesh), ["root", "leaf", "node 3"]);
    assert_eq!(model.mesh.triangle(1).0, [dvec3(-1.0, 0.0, 5.0), dvec3(-3.0, 0.0, 5.0), dvec3(-1.0, -2.0, 5.0)]);
    assert!(model.character.is_none() && model.warnings.is_empty());
}

#[test]
fn a_mirrored_node_keeps_its_front_and_its_normals_follow_an_uneven_scale() {
    let mut glb = Glb::triangle(json!([{"mesh": 0, "scale": [-2, 1, 1]}, {"mesh": 0, "scale": [1, 1, -1]}]));
    glb.set_attribute("NORMAL", &[[0.6_f32, 0.0, 0.8]; 3]);
    let mesh = glb.model().mesh;
    assert_eq!([0, 1].map(|index| mesh.normal(index, NormalSource::Winding)), [DVec3::Z, DVec3::NEG_Z]);
    assert_near(mesh.normal(0, NormalSource::File), dvec3(-0.3, 0.0, 0.8).normalize(), 1e-6);
    assert_near(mesh.normal(1, NormalSource::File), [0.6, 0.0, -0.8], 1e-6);
}

#[test]
fn a_node_at_map_coordinates_keeps_its_centimetres() {
    let mesh = Glb::triangle(json!([{"mesh": 0, "translation": [500_000.01, 5_400_000.12, 0]}])).model().mesh;
    assert_near(mesh.bounds().max, [500_001.01, 5_400_001.12, 0.0], 1e-6);
}

#[test]
fn strips_and_fans_keep_one_winding_and_lines_are_skipped_with_a_warning() {
    let pentagon = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 1.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]];
    for (mode, order) in [(5, [0_u8, 1, 4, 2, 3]), (6, [0, 1, 2, 3, 4])] {
        let mut glb = Glb::with_mesh(&pentagon).with("nodes", json!([{"mesh": 0}]));
        let indices = glb.accessor(&order.map(|index| [index]));
        let primitive = |mode: u32| json!({"attributes": {"POSITION": 0}, "indices": indices, "mode": mode});
        glb.json["meshes"][0]["primitives"] = json!([primitive(1), primitive(mode), primitive(0)]);
        let model = glb.model();
        assert_eq!((model.mesh.triangle_count(), model.mesh.area()), (3, 5.0));
        assert!((0..3).all(|index| model.mesh.triangle(index).normal() == DVec3::Z));
        assert_eq!(model.warnings, ["test.glb: skipped 2 primitives of points or lines"]);
    }
}

#[test]
fn quantized_interleaved_positions_are_scaled_back() {
    let mut glb = one_triangle().with("extensionsRequired", json!(["KHR_mesh_quantization", "KHR_texture_basisu"]));
    let accessor = glb.set_attribute("POSITION", &[[i16::MIN, 0, 0, 77], [i16::MAX, 0, 0, 77], [0, 0, i16::MAX, 77]]);
    glb.json["bufferViews"][1]["byteStride"] = 8.into();
    glb.json["accessors"][accessor]["type"] = "VEC3".into();
    assert_eq!(corners(&glb.model().mesh)[0], dvec3(-32768.0, 0.0, 0.0));
    glb.json["accessors"][accessor]["normalized"] = true.into();
    assert_eq!(corners(&glb.model().mesh), [DVec3::NEG_X, DVec3::X, DVec3::Z]);
}

#[test]
fn a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros() {
    let mut glb = one_triangle();
    let (indices, values) = (glb.view(&[2]), glb.view(bytemuck::cast_slice(&[7_f32, 8.0, 9.0])));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    glb.json["accessors"][0]["sparse"] = sparse;
    assert_eq!(corners(&glb.model().mesh), [DVec3::ZERO, DVec3::X, dvec3(7.0, 8.0, 9.0)]);
    glb.json["accessors"][0]["bufferView"] = json!(null);
    assert_eq!(corners(&glb.model().mesh), [DVec3::ZERO, DVec3::ZERO, dvec3(7.0, 8.0, 9.0)]);
}

#[test]
fn a_primitive_may_use_a_few_vertices_of_a_large_pool() {
    let pool: Vec<[f32; 3]> = (0..100).map(|index| [index as f32, 0.0, 0.0]).collect();
    let mut glb = Glb::with_mesh(&pool).with("nodes", json!([{"mesh": 0}]));
    glb.primitive()["indices"] = glb.accessor(&[[90_u32], [7], [41], [3]]).into();
    let model = glb.model();
    assert_eq!(corners(&model.mesh), [90.0, 7.0, 41.0].map(|x| DVec3::X * x));
    assert!(model.warnings[0].contains("1 corner left over"));
}

#[test]
fn gpu_instances_stand_inside_their_node() {
    let mut glb = Glb::triangle(json!([{"mesh": 0, "translation": [0, 0, 1]}]));
    let attributes = json!({"TRANSLATION": glb.accessor(&[[0_f32; 3], [5.0, 0.0, 0.0]]), "SCALE": glb.accessor(&[[1_f32; 3], [2.0; 3]])});
    glb.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let mesh = glb.model().mesh;
    assert_eq!((mesh.triangle_count(), mesh.parts().len(), mesh.bounds().max), (2, 1, dvec3(7.0, 2.0, 1.0)));
}

#[test]
fn a_triangle_with_a_bad_corner_is_dropped_with_a_warning() {
    let positions = [[[f32::NAN; 3], [0.0; 3], [1.0; 3]], TRIANGLE].concat();
    let model = Glb::with_mesh(&positions).with("nodes", json!([{"mesh": 0}])).model();
    assert_eq!((model.mesh.triangle_count(), model.warnings.len()), (1, 1));
}

#[test]
fn buffers_may_be_embedded_or_beside_the_file_and_images_are_never_read() {
    let (mut glb, folder) = (one_triangle(), tempfile::tempdir().unwrap());
    let expected = corners(&glb.model().mesh);
    glb.push("buffers", json!({"uri": "missing image data.bin", "byteLength": 9}));
    glb.json["images"] = json!([{"uri": "missing.png", "mimeType": 7}]);
    std::fs::write(folder.path().join("é 1.bin"), &glb.binary).unwrap();
    std::fs::write(folder.path().join("50%25.bin"), &glb.binary).unwrap();
    let embedded =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&glb.binary));
    for uri in ["%C3%A9%201.bin", "./é 1.bin", "50%25.bin", &embedded] {
        glb.json["buffers"][0]["uri"] = uri.into();
        let path = folder.path().join("scene.gltf");
        std::fs::write(&path, format!("\u{feff}{:#}", glb.json)).unwrap();
        assert_eq!(corners(&import::load(path).unwrap().mesh), expected, "{uri}");
    }
}

#[test]
fn unknown_chunks_are_passed_over() {
    let mut bytes = one_triangle().bytes();
    bytes.extend(b"\x04\0\0\0NOTEabcd");
    let length = (bytes.len() as u32).to_le_bytes();
    bytes[8..12].copy_from_slice(&length);
    assert_eq!(load(&bytes).mesh.triangle_count(), 1);
}

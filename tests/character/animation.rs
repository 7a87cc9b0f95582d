//! Poses, against values worked out from glTF's definitions.

use std::f32::consts::FRAC_1_SQRT_2;

use colliscope::character::Character;
use colliscope::glam::{DAffine3, DVec3, dvec3};
use serde_json::json;

use crate::files::{Glb, demo};
use crate::measure::{assert_near, corners};

/// The corner that the file has at (1, 0, 0).
fn tip(character: &Character, time: f64) -> DVec3 {
    corners(&character.mesh(&character.pose(Some(0), time)))[1]
}

fn animated<const N: usize>(path: &str, how: &str, values: &[[f32; N]]) -> Character {
    let mut glb = Glb::triangle(json!([{"mesh": 0}]));
    glb.animate(0, path, how, &[0.1, 2.1], values);
    glb.character()
}

#[test]
fn keys_step_blend_or_curve_and_time_is_clamped() {
    let keys = [[0.0; 3], [0.0, 4.0, 0.0]];
    let (linear, step) = (animated("translation", "LINEAR", &keys), animated("translation", "STEP", &keys));
    for (time, blended, stepped) in
        [(-1.0, 0.0, 0.0), (f64::NAN, 0.0, 0.0), (0.6, 1.0, 0.0), (2.1, 4.0, 4.0), (9.0, 4.0, 4.0)]
    {
        assert_near(tip(&linear, time), [1.0, blended, 0.0], 1e-6);
        assert_near(tip(&step, time), [1.0, stepped, 0.0], 1e-6);
    }
    // y = t³ + t over two seconds, whose slopes are 1 and 13. The outer tangents must not count.
    let cubic = animated("translation", "CUBICSPLINE", &[99.0, 0.0, 1.0, 13.0, 10.0, 99.0].map(|y| [0.0, y, 0.0]));
    assert_near(tip(&cubic, 0.6), [1.0, 0.625, 0.0], 1e-5);
    assert_near(tip(&cubic, 9.0), [1.0, 10.0, 0.0], 1e-5);
}

#[test]
fn a_rotation_turns_evenly_by_the_short_way() {
    let character = animated("rotation", "LINEAR", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2]]);
    let (sin, cos) = 22.5_f64.to_radians().sin_cos();
    assert_near(tip(&character, 0.6), [cos, sin, 0.0], 1e-6);
}

#[test]
fn triangles_keep_their_numbers_and_fronts_through_a_collapse_and_a_mirror() {
    let character = animated("scale", "LINEAR", &[[1.0; 3], [-1.0, 1.0, 1.0]]);
    assert_eq!(character.mesh(&character.pose(Some(0), 1.1)).triangle_count(), 1);
    assert_eq!(character.mesh(&character.pose(Some(0), 2.1)).triangle(0).normal(), DVec3::Z);
}

#[test]
fn skins_take_eight_unnormalised_weights_and_ignore_their_node() {
    let nodes = json!([
        {"mesh": 0, "skin": 0, "translation": [100, 0, 0]}, {"mesh": 0, "skin": 1},
        {"name": "a", "translation": [0, 0, 4]}, {"name": "a", "translation": [0, 8, 0]}, {"name": "a_2"},
    ]);
    let mut glb = Glb::triangle(nodes).with("skins", json!([{"joints": [2, 3, 4]}, {"joints": [4, 2, 3]}]));
    glb.set_attribute("JOINTS_0", &[[0_u8, 2, 9, 9]; 3]);
    glb.set_attribute("WEIGHTS_0", &[[0.0; 4], [0.5_f32, 0.5, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]]);
    glb.set_attribute("JOINTS_1", &[[1_u16, 0, 0, 0]; 3]);
    glb.set_attribute("WEIGHTS_1", &[[0.0; 4], [1_f32, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]]);
    let model = glb.model();
    let found = corners(&model.mesh);
    assert_eq!([found[0], found[1], found[4]], [dvec3(0.0, 0.0, 4.0), dvec3(1.0, 4.0, 1.0), dvec3(1.0, 2.0, 2.0)]);
    assert!(model.warnings[0].contains("no weight"));
    let character = model.character.unwrap();
    assert_eq!(character.joints().iter().map(|joint| &joint.name).collect::<Vec<_>>(), ["a", "a_3", "a_2"]);
}

#[test]
fn morph_weights_come_from_the_clip_then_the_node_then_the_mesh() {
    let mut glb = Glb::triangle(json!([{"mesh": 0, "scale": [1, 2, 1]}, {"mesh": 0, "weights": [0, 1]}]));
    let targets = [[0.0, 1.0, 0.0], [0.0, 0.0, 1_f32]].map(|offset| json!({"POSITION": glb.accessor(&[offset; 3])}));
    glb.primitive()["targets"] = json!(targets);
    glb.json["meshes"][0]["weights"] = json!([0.5, 0]);
    glb.animate(0, "weights", "LINEAR", &[0.0, 1.0], &[[0.0], [0.0], [1.0], [4.0]]);
    let at_rest = corners(&glb.model().mesh);
    assert_eq!([at_rest[1], at_rest[4]], [dvec3(1.0, 1.0, 0.0), dvec3(1.0, 0.0, 1.0)]);
    assert_eq!(tip(&glb.character(), 0.25), dvec3(1.0, 0.5, 1.0));
}

#[test]
fn a_channel_for_a_material_is_skipped_with_a_warning() {
    let mut glb = Glb::triangle(json!([{"mesh": 0}]));
    glb.animate(0, "pointer", "LINEAR", &[0.0], &[[1.0]]);
    glb.json["animations"][0]["channels"][0]["target"] = json!({"path": "pointer"});
    assert!(glb.model().warnings[0].contains("1 animation channel"));
}

#[test]
fn a_placed_pose_carries_the_mesh_far_from_zero() {
    let character = demo();
    let placement = DAffine3::from_translation(dvec3(5_400_000.0, 3.0, 0.0))
        * DAffine3::from_rotation_y(1.0)
        * DAffine3::from_scale(DVec3::splat(2.0));
    let pose = character.pose(Some(1), 0.3);
    for (near, far) in
        corners(&character.mesh(&pose)).into_iter().zip(corners(&character.mesh(&pose.placed(placement))))
    {
        assert_near(far, placement.transform_point3(near), 1e-5);
    }
}

#[test]
fn clips_are_found_by_name_or_index_or_else_listed() {
    let character = demo();
    assert_eq!(["Wave", "walk", "0"].map(|wanted| character.find_clip(wanted).unwrap()), [2, 1, 0]);
    for wanted in ["Run", "3"] {
        assert!(character.find_clip(wanted).unwrap_err().to_string().contains("Idle, Walk, Wave"));
    }
}

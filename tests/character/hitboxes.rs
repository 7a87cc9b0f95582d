//! Fitting, coverage and the hierarchy.

use colliscope::character::{Character, FitOver, Hitboxes, JointBox};
use colliscope::geometry::OrientedBox;
use colliscope::glam::{DAffine3, DVec3, dvec3};
use colliscope::{Cancelled, Progress};
use fastrand::Rng;
use serde_json::json;

use crate::files::{Glb, demo, random_creature};
use crate::measure::{compare_with_every_box, corners, corners_outside, fitted, holds, random_pose};

fn boxed_joints(character: &Character) -> Vec<String> {
    fitted(character, FitOver::Clips).boxes().into_iter().map(|entry| entry.joint).collect()
}

#[test]
fn every_vertex_is_in_a_box_at_any_moment_of_any_kind_of_key() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..12 {
        let character = random_creature(&mut rng, 6).0.character();
        let hitboxes = fitted(&character, FitOver::Clips);
        for _ in 0..200 {
            assert_eq!(corners_outside(&character, &hitboxes, &random_pose(&mut rng, &character)), []);
        }
    }
}

#[test]
fn a_fit_to_faces_closes_the_gaps_between_joints() {
    let mut rng = Rng::with_seed(5);
    let (mut glb, owners) = random_creature(&mut rng, 5);
    let corners: Vec<[u16; 1]> = (0..90).map(|_| [rng.u16(..owners.len() as u16)]).collect();
    glb.primitive()["indices"] = glb.accessor(&corners).into();
    let character = glb.character();
    let [for_vertices, for_faces] = [FitOver::Clips, FitOver::Faces].map(|over| {
        let (hitboxes, mut missed) = (fitted(&character, over), 0);
        for _ in 0..50 {
            let pose = random_pose(&mut rng, &character);
            let (mesh, posed) = (character.mesh(&pose), hitboxes.posed(&pose));
            for [a, b, c] in (0..300).map(|index| mesh.triangle(index % 30).0) {
                let point = a.lerp(b.lerp(c, rng.f64()), rng.f64());
                missed += usize::from(!posed.boxes().any(|(_, shape)| holds(&shape, point)));
            }
        }
        missed
    });
    assert!(for_vertices > 0 && for_faces == 0, "{for_vertices} and {for_faces} missed");
}

#[test]
fn the_search_beats_boxes_along_the_joints_axes() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..6 {
        let (glb, owners) = random_creature(&mut rng, 5);
        let character = glb.character();
        let rest = character.pose(None, 0.0);
        let mut extents = [(DVec3::MAX, DVec3::MIN); 5];
        for pose in (0..=300).map(|step| character.pose(Some(0), f64::from(step) / 600.0)).chain([rest.clone()]) {
            for (corner, &joint) in corners(&character.mesh(&pose)).into_iter().zip(&owners) {
                let local = character.world_from_joint(&pose, joint).inverse().transform_point3(corner);
                extents[joint] = (extents[joint].0.min(local), extents[joint].1.max(local));
            }
        }
        let scale = |joint: usize| character.world_from_joint(&rest, joint).matrix3.determinant().abs();
        let aligned: f64 =
            (0..5).map(|joint| (extents[joint].1 - extents[joint].0).element_product() * scale(joint)).sum();
        let report = fitted(&character, FitOver::Clips).report(&rest, &Progress::default()).unwrap();
        assert!(report.volume < 0.8 * aligned, "{} of {aligned}", report.volume);
        assert!((report.joint_aligned_volume.unwrap() / aligned - 1.0).abs() < 0.01);
    }
}

#[test]
fn the_hierarchy_agrees_with_testing_every_box() {
    let mut rng = Rng::with_seed(3);
    for joints in [1, 2, 3, 7, 24] {
        let character = random_creature(&mut rng, joints).0.character();
        let hitboxes = fitted(&character, FitOver::Rest);
        for offset in [0.0, 0.0, 5_400_000.0] {
            let pose = random_pose(&mut rng, &character).placed(DAffine3::from_translation(DVec3::X * offset));
            compare_with_every_box(&mut rng, &character, &hitboxes, &pose);
        }
    }
}

#[test]
fn the_cost_of_a_test_grows_with_the_logarithm_of_a_long_chain() {
    let link = |joint: usize| json!({"mesh": 0, "translation": [2, 0, 0], "children": (joint + 1..1024).take(1).collect::<Vec<_>>()});
    let skin = json!([{"joints": (0..1024).collect::<Vec<_>>()}]);
    let character = Glb::triangle((0..1024).map(link).collect()).with("skins", skin).character();
    let posed = fitted(&character, FitOver::Clips).posed(&character.pose(None, 0.0));
    for joint in (0..1024).step_by(31) {
        let at = dvec3(2.0 * joint as f64 + 2.25, 0.25, 0.0);
        let (found, shot) = (posed.test_point(at), posed.shoot(at + DVec3::Z, at - DVec3::Z));
        assert_eq!((found.indices, shot.hit.unwrap().index), (vec![joint], joint));
        assert!(found.tests <= 25 && shot.tests <= 25);
    }
}

#[test]
fn props_join_the_joint_they_hang_from_and_moving_nodes_get_their_own_box() {
    let nodes = json!([
        {"name": "floor", "mesh": 0},
        {"name": "arm", "children": [2, 3]},
        {"name": "sword", "mesh": 0, "translation": [3, 0, 0], "scale": [1, -2, 1]},
        {"name": "wheel", "mesh": 0},
    ]);
    let mut glb = Glb::triangle(nodes);
    glb.animate(1, "rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]);
    glb.animate(2, "translation", "LINEAR", &[0.0, 1.0], &[[3.0, 0.0, 0.0]; 2]);
    glb.animate(3, "scale", "LINEAR", &[0.0, 1.0], &[[1.0; 3], [3.0, 1.0, 2.0]]);
    let character = glb.character();
    assert_eq!(character.skin_joint_count(), 0);
    assert_eq!(boxed_joints(&character), ["floor", "arm", "wheel"]);

    let (hitboxes, pose) = (fitted(&character, FitOver::Clips), character.pose(Some(0), 0.7));
    assert_eq!(corners_outside(&character, &hitboxes, &pose), []);
    let report = hitboxes.report(&pose, &Progress::default()).unwrap();
    assert_eq!(report.boxes[2].parent.as_deref(), Some("arm"));
    assert!(report.boxes.iter().flat_map(|entry| entry.half_axes).all(|axis| axis.length() > 0.004), "a box is flat");
}

#[test]
fn a_joint_that_only_shares_vertices_gets_a_box_and_an_idle_one_none() {
    let nodes = json!([{"mesh": 0, "skin": 0}, {"name": "main"}, {"name": "twist"}, {"name": "idle"}]);
    let mut glb = Glb::triangle(nodes).with("skins", json!([{"joints": [1, 2, 3]}]));
    glb.set_attribute("JOINTS_0", &[[0_u8, 1, 2, 0]; 3]);
    glb.set_attribute("WEIGHTS_0", &[[0.7_f32, 0.3, 0.0, 0.0]; 3]);
    assert_eq!(boxed_joints(&glb.character()), ["main", "twist"]);
}

#[test]
fn a_joint_that_is_scaled_away_keeps_a_sane_box_that_cannot_be_hit_meanwhile() {
    let nodes = json!([{"mesh": 0, "skin": 0}, {"name": "hidden", "scale": [0, 0, 0]}, {}]);
    let mut glb = Glb::triangle(nodes).with("skins", json!([{"joints": [1, 2]}]));
    glb.set_attribute("JOINTS_0", &[[0_u8, 1, 0, 0]; 3]);
    glb.set_attribute("WEIGHTS_0", &[[0.99_f32, 0.01, 0.0, 0.0]; 3]);
    glb.animate(1, "scale", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [1.0; 3]]);
    let character = glb.character();
    let hitboxes = fitted(&character, FitOver::Clips);
    assert!(hitboxes.boxes()[0].half_axes.iter().all(|axis| axis.length() < 1.0));
    let is_hit =
        |time: f64| hitboxes.posed(&character.pose(Some(0), time)).test_point(DVec3::ZERO).indices.contains(&0);
    assert_eq!([0.0, 1.0].map(is_hit), [false, true]);
}

#[test]
fn a_character_that_is_always_scaled_away_can_still_be_shot_at() {
    let nodes = json!([{"mesh": 0, "skin": 0}, {"scale": [0, 0, 0], "children": [2]}, {}]);
    let mut glb = Glb::triangle(nodes).with("skins", json!([{"joints": [1, 2]}]));
    glb.set_attribute("JOINTS_0", &[[0_u8, 1, 0, 0]; 3]);
    glb.set_attribute("WEIGHTS_0", &[[0.5_f32, 0.5, 0.0, 0.0]; 3]);
    let character = glb.character();
    let hitboxes = Hitboxes::from_json(&character, &fitted(&character, FitOver::Clips).to_json()).unwrap();
    assert_eq!(hitboxes.posed(&character.pose(None, 0.0)).shoot(DVec3::Z, DVec3::NEG_Z).hit, None);
}

#[test]
fn coverage_names_the_worst_frame_joint_and_gap() {
    let mut glb = Glb::triangle(json!([{"name": "face", "mesh": 0}]));
    glb.primitive()["targets"] = json!([{"POSITION": glb.accessor(&[[0.0; 3], [3_f32, 0.0, 6.0], [0.0; 3]])}]);
    glb.animate(0, "weights", "LINEAR", &[0.0, 0.5, 2.0], &[[0.0], [1.0], [0.0]]);
    let character = glb.character();
    let mut hitboxes = fitted(&character, FitOver::Clips);
    let worst = |hitboxes: &Hitboxes| {
        let all = json!(hitboxes.coverage(&Progress::default()).unwrap()[0]);
        let of_vertices = ["clip", "covered", "worst_time", "worst_joint", "worst_gap", "outside"];
        serde_json::Value::from_iter(of_vertices.map(|field| (field, all.get(field).unwrap().clone())))
    };
    assert_eq!(
        worst(&hitboxes),
        json!({"clip": "clip 0", "covered": 1.0, "worst_time": 0.0, "worst_joint": null, "worst_gap": 0.0, "outside": 0})
    );

    let shape = OrientedBox { center: DVec3::ZERO, half_axes: [DVec3::X, DVec3::Y, DVec3::Z * 2.0] };
    hitboxes.set_box(&JointBox::new("face", shape)).unwrap();
    let covered = 1.0 - 1.0 / 3.0;
    assert_eq!(
        worst(&hitboxes),
        json!({"clip": "clip 0", "covered": covered, "worst_time": 0.5, "worst_joint": "face", "worst_gap": 5.0, "outside": 1})
    );
    let text = hitboxes.report(&character.pose(None, 0.0), &Progress::default()).unwrap().to_string();
    assert!(text.contains("66.66%, face out by 5 at 0.5 s\n"), "{text}");
}

#[test]
fn coverage_counts_what_a_plain_scan_counts() {
    let character = random_creature(&mut Rng::with_seed(4), 6).0.character();
    let hitboxes = Hitboxes::from_boxes(&character, &fitted(&character, FitOver::Rest).boxes()[1..]).unwrap();
    let worst = hitboxes.coverage(&Progress::default()).unwrap().remove(0);
    let outside_at = |time: f64| corners_outside(&character, &hitboxes, &character.pose(Some(0), time)).len();
    assert_eq!(outside_at(worst.worst_time), worst.outside);
    assert!(worst.outside > 18 && outside_at(0.0).max(outside_at(0.5)) <= worst.outside);
}

#[test]
fn any_number_of_threads_fits_the_same_boxes_and_a_fit_can_be_cancelled() {
    let character = demo();
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| [FitOver::Clips, FitOver::Surface].map(|over| fitted(&character, over).to_json()))
    };
    assert_eq!(on(1), on(3));
    let progress = Progress::default();
    Hitboxes::fit(&character, FitOver::Rest, &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    assert_eq!(Hitboxes::fit(&character, FitOver::Clips, &progress).unwrap_err(), Cancelled);
}

//! The colliders that glTF files declare.

use std::sync::Arc;

use colliscope::check::{CheckOptions, Rule, Severity};
use colliscope::glam::{DQuat, DVec3, dvec3};
use colliscope::import::{self, ErrorKind};
use colliscope::level::{BodyShape, Engine, LevelOptions};
use colliscope::query::{CellGrid, Shape};
use colliscope::{NormalSource, Progress, World};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{direction, point, rotation};
use crate::{body, census, first_on, folder_from, read, read_with, rules_raised};

/// A file with these shapes and nodes, and one mesh: the triangle (0,0,0), (1,0,0), (0,1,0).
pub fn khronos(shapes: Value, nodes: Value) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_physics_rigid_bodies", "KHR_implicit_shapes", "KHR_node_selectability"],
        "extensions": {
            "KHR_implicit_shapes": {"shapes": shapes},
            "KHR_physics_rigid_bodies": {"collisionFilters": [{"collisionSystems": ["layer 3"]}, {"collisionSystems": ["debris"]}]},
        },
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
    })
}

fn node(name: &str, at: [f64; 3], physics: Value) -> Value {
    json!({"name": name, "translation": at, "extensions": {"KHR_physics_rigid_bodies": physics}})
}

fn collider(shape: usize) -> Value {
    json!({"collider": {"geometry": {"shape": shape}}})
}

fn shape(kind: &str, measures: Value) -> Value {
    json!({"type": kind, kind: measures})
}

/// One body of each shape on an endless floor, with a moving one and a trigger.
pub fn every_shape() -> Value {
    let shapes = json!([
        shape("plane", json!({})),
        shape("box", json!({"size": [2, 2, 2]})),
        shape("sphere", json!({"radius": 1})),
        shape("capsule", json!({"height": 1, "radiusBottom": 1, "radiusTop": 0.5})),
        shape("cylinder", json!({"height": 2, "radiusBottom": 1, "radiusTop": 1})),
    ]);
    let mut cart = node("Cart", [0.0, 1.0, 6.0], json!({"motion": {"mass": 3}}));
    cart["children"] = json!([7]);
    khronos(
        shapes,
        json!([
            node("Floor", [0.0; 3], collider(0)),
            node("Box", [0.0, 1.0, 0.0], collider(1)),
            node("Twin", [2.0, 1.0, 0.0], json!({"collider": {"geometry": {"shape": 1}, "collisionFilter": 0}})),
            node("Ball", [6.0, 1.0, 0.0], json!({"collider": {"geometry": {"shape": 2}, "collisionFilter": 1}})),
            node("Pill", [10.0, 1.5, 0.0], collider(3)),
            node(
                "Drum",
                [14.0, 1.0, 0.0],
                json!({"motion": {"isKinematic": true}, "collider": {"geometry": {"shape": 4}}})
            ),
            cart,
            node("Wheel", [0.0; 3], collider(4)),
            node("Gate", [6.0, 1.0, 6.0], json!({"trigger": {"geometry": {"shape": 1}}})),
        ]),
    )
}

#[test]
fn a_file_of_primitives_alone_has_each_with_its_kind_and_layers() {
    let (level, warnings) = read("shapes.gltf", every_shape().to_string());
    let expected = "Box: fixed box, Twin: fixed box, Ball: fixed sphere, Pill: fixed capsule, Drum: fixed cylinder, \
        Wheel: moving cylinder, Gate: trigger box, Floor: fixed plane";
    assert_eq!((census(&level).join(", ").as_str(), warnings.as_str()), (expected, ""));
    assert_eq!(["Box", "Twin", "Ball"].map(|name| body(&level, name).layers), [1, 4, 2]);
    assert!(Arc::ptr_eq(&body(&level, "Box").shape, &body(&level, "Twin").shape));

    // Only what is fixed stops a ray, and the plane has no end.
    for (x, z) in [(0.0, 6.0), (6.0, 6.0), (30_000.0, -50_000.0)] {
        assert_eq!(first_on(&level, [x, 9.0, z], [x, -9.0, z]), Some("Floor"));
    }
    let along = |mask| {
        level
            .queries(mask)
            .ray(dvec3(-5.0, 1.0, 0.1), dvec3(20.0, 1.0, 0.1))
            .map(|hit| &level.body_of(hit.triangle).name[..])
    };
    assert_eq!([1, 4, 2, 8].map(along), [Some("Box"), Some("Twin"), Some("Ball"), None]);
    let mut options = LevelOptions::default();
    options.mask = 6;
    assert_eq!(
        census(&read_with("shapes.gltf", every_shape().to_string(), &options).0),
        ["Twin: fixed box", "Ball: fixed sphere"]
    );
}

#[test]
fn no_rule_reports_a_facet_that_we_made_and_the_grid_and_slides_work_on_them() {
    let (level, _) = read("shapes.gltf", every_shape().to_string());
    let mut options = CheckOptions::default();
    options.spawn = Some(dvec3(4.0, 0.0, 3.0));
    assert_eq!(rules_raised(&level, &options, Severity::Note), []);

    let grid = CellGrid::new(level.collision_mesh().unwrap().clone(), Some(0.5)).unwrap();
    let cell = grid.cell(dvec3(6.1, 1.9, 0.1), NormalSource::Winding).unwrap();
    assert!(
        cell.triangles.len() > 10
            && cell.triangles.iter().all(|face| face.normal.dot(face.centroid - dvec3(6.0, 1.0, 0.0)) > 0.99)
    );

    let (queries, world, ball) = (level.queries(u32::MAX), World::default(), Shape::sphere(0.5).unwrap());
    let fall = queries.slide(dvec3(-3.0, 2.0, 0.0), dvec3(0.0, -5.0, 0.0), ball);
    assert_eq!((&fall.normals[..], fall.ended_on_ground(&world)), (&[DVec3::Y, DVec3::NEG_X][..], true));
    assert!(queries.slide(fall.end, fall.end - DVec3::X, ball).ended_on_ground(&world), "though it ran into nothing");
    assert!(!queries.slide(fall.end, fall.end + DVec3::Y * 0.01, ball).ended_on_ground(&world), "a wall is no ground");
}

#[test]
fn faults_between_primitives_are_still_found() {
    let slab = shape("box", json!({"size": [4, 1, 4]}));
    let rules = |second: [f64; 3]| {
        let file = khronos(json!([slab]), json!([node("A", [0.0; 3], collider(0)), node("B", second, collider(0))]));
        rules_raised(&read("slabs.gltf", file.to_string()).0, &CheckOptions::default(), Severity::Note)
    };
    assert_eq!(rules([4.0, 0.0, 0.0]), []);
    assert_eq!(rules([4.0, 0.01, 0.0]), [Rule::Lip]);
    assert_eq!(rules([0.0; 3]), [Rule::Duplicate]);
}

#[test]
fn round_shapes_are_within_half_a_percent_of_their_radius_at_any_rotation() {
    let mut rng = Rng::with_seed(14);
    // Each with the exact distance from a point outside it, for a radius of 1 and a length of 3.
    type Distance = fn(DVec3) -> f64;
    let kinds: [(&str, Distance); 3] = [
        ("sphere", |at| at.length() - 1.0),
        ("capsule", |at| at.with_y((at.y.abs() - 1.5).max(0.0)).length() - 1.0),
        ("cylinder", |at| (at.x.hypot(at.z) - 1.0).max(0.0).hypot((at.y.abs() - 1.5).max(0.0))),
    ];
    for (kind, exact) in kinds {
        let (turn, at): (DQuat, DVec3) = (rotation(&mut rng), point(&mut rng, 100.0));
        let mut placed = node("It", at.into(), collider(0));
        // A mirror must leave it facing outward.
        (placed["rotation"], placed["scale"]) = (json!(turn), json!([2, -2, 2]));
        let measures = json!({"radius": 1, "radiusBottom": 1, "radiusTop": 1, "height": 3});
        let (level, _) = read("round.gltf", khronos(json!([shape(kind, measures)]), json!([placed])).to_string());
        for _ in 0..500 {
            let local = direction(&mut rng) * 3.0;
            let (queries, from) = (level.queries(1), at + turn * local * 2.0);
            let excess = queries.closest(from).unwrap().distance / 2.0 - exact(local);
            assert!((-1e-5..=0.005).contains(&excess), "{kind}: {excess}");
            assert!(!queries.ray(from, at).unwrap().back_face);
        }
    }
}

#[test]
fn godot_and_omi_measure_a_capsule_differently() {
    let height_of = |measures: Value| {
        let mut file =
            khronos(json!([]), json!([{"name": "It", "extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}}]));
        file["extensions"]["OMI_physics_shape"] = json!({"shapes": [shape("capsule", measures)]});
        body(&read("omi.gltf", file.to_string()).0, "It").bounds.size().y
    };
    assert_eq!(height_of(json!({"radius": 0.5, "height": 3})), 3.0);
    assert_eq!(height_of(json!({"radiusBottom": 0.5, "radiusTop": 0.5, "height": 3})), 4.0);
}

#[test]
fn collision_that_cannot_be_read_is_a_warning_and_the_rest_opens() {
    let shapes = json!([shape("box", json!({})), shape("torus", json!({})), shape("sphere", json!({"radius": -1}))]);
    for (bad, says) in [
        (collider(1), "\"torus\" is not known"),
        (collider(2), "a size of -1"),
        (collider(9), "shape 9"),
        (json!({"collider": {"geometry": {"node": 0}}}), "no triangles"),
        (json!({"collider": {"geometry": {"shape": 0}, "collisionFilter": 7}}), "collision filter 7"),
        (json!({"collider": 5}), "invalid type"),
    ] {
        let file = khronos(shapes.clone(), json!([node("Good", [0.0; 3], collider(0)), node("Bad", [0.0; 3], bad)]));
        let (level, warnings) = read("bad.gltf", file.to_string());
        assert!(
            warnings.contains("1 collider") && warnings.contains("\"Bad\"") && warnings.contains(says),
            "{warnings}"
        );
        assert_eq!(census(&level), ["Good: fixed box"]);
    }
    let file = khronos(json!([]), json!([{"mesh": 0, "extensions": {"MSFT_rigid_bodies": {}}}]));
    assert!(read("other.gltf", file.to_string()).1.contains("collision data of MSFT_rigid_bodies"));
}

#[test]
fn what_a_file_declares_is_all_that_collides_unless_the_user_says_otherwise() {
    let nodes = json!([{"name": "Sign", "mesh": 0}, node("Post", [5.0, 0.0, 0.0], collider(0))]);
    let file = khronos(json!([shape("box", json!({}))]), nodes).to_string();
    assert_eq!(census(&read("sign.gltf", &file).0), ["Post: fixed box"]);
    let mut options = LevelOptions::default();
    options.engine = Engine::None;
    assert_eq!(census(&read_with("sign.gltf", &file, &options).0), ["Sign: fixed mesh"]);
}

#[test]
fn a_pointer_animates_a_transform_and_a_hidden_parent_hides_its_children() {
    let nodes = json!([{"name": "Door", "mesh": 0}, {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"name": "Ghost", "mesh": 0}]);
    let mut file = khronos(json!([]), nodes);
    let target =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/translation"}}});
    file["animations"] =
        json!([{"channels": [{"sampler": 0, "target": target}], "samplers": [{"input": 1, "output": 2}]}]);
    // The buffer's floats 2 and 3 are the times 0 and 1, and its first two points are the keys.
    file["accessors"].as_array_mut().unwrap().extend([
        json!({"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR"}),
        json!({"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"}),
    ]);
    let character = import::load_bytes("door.gltf", file.to_string().as_bytes()).unwrap().character.unwrap();
    assert_eq!(character.mesh(&character.pose(Some(0), 0.25)).triangle(0).0[0], dvec3(0.25, 0.0, 0.0));
    let (level, _) = read("door.gltf", file.to_string());
    assert_eq!(["Door", "Ghost"].map(|name| body(&level, name).seen), [true, false]);
}

#[test]
fn too_many_round_shapes_are_refused_before_they_are_made() {
    let nodes = vec![json!({"extensions": {"KHR_physics_rigid_bodies": collider(0)}}); 90_000];
    let file = khronos(json!([shape("sphere", json!({}))]), nodes.into());
    assert_eq!(import::load_bytes("balls.gltf", file.to_string().as_bytes()).unwrap_err().kind(), ErrorKind::TooLarge);
}

/// The samples draw each collider as the mesh of its own node, so the two must fill about the same box. One is a
/// rounded bar of soap in a tilted box, which leaves 7% of its size.
#[test]
fn the_samples_of_the_khronos_extension_have_the_shapes_that_they_draw() {
    let Some(folder) = folder_from("COLLISCOPE_KHRONOS_PHYSICS") else { return };
    let folders =
        ["samples", "tests"].iter().flat_map(|it| folder.join(it).read_dir().unwrap()).map(|it| it.unwrap().path());
    let files = folders.filter(|it| it.is_dir()).flat_map(|it| it.read_dir().unwrap()).map(|it| it.unwrap().path());
    let (mut opened, mut compared, mut differing) = (0, 0, Vec::new());
    for file in files.filter(|it| it.extension().is_some_and(|it| it == "gltf")) {
        let model = import::load(&file).unwrap();
        assert_eq!(model.warnings, [""; 0]);
        let level = model.into_level(&LevelOptions::default(), &Progress::default()).unwrap();
        opened += 1;
        for collider in
            level.bodies().iter().filter(|body| body.collides && !matches!(*body.shape, BodyShape::Plane { .. }))
        {
            for drawn in level.bodies().iter().filter(|body| body.seen && body.name == collider.name) {
                let [a, b] = [drawn.bounds, collider.bounds];
                compared += 1;
                if a.min.distance(b.min).max(a.max.distance(b.max)) > 0.1 * a.size().length() {
                    differing.push(format!("{} in {}: {a:?} {b:?}", collider.name, file.display()));
                }
            }
        }
    }
    eprintln!("{opened} files, {compared} colliders, {} differ", differing.len());
    assert!(opened > 60 && compared > 100 && differing.is_empty(), "{differing:#?}");
}

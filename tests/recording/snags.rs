//! `snag`.

use colliscope::glam::{DVec3, dvec3};
use serde_json::json;

use crate::{Script, cuboid, point, rotation, sheet, sphere};

/// The angles that are found for one contact of a ball, which lies on the point from that side and above.
fn angles(level: &Script, point: DVec3, normal: DVec3) -> Vec<f64> {
    let script =
        level.clone().moving("Ball", sphere(0.3)).path("Ball", [point + (normal.normalize() + DVec3::Y) * 0.3]);
    let contact = json!({"contact": "Ball", "point": point, "normal": normal});
    script.line(contact).findings().iter().map(|finding| finding.size.round()).collect()
}

/// Two tiles that meet at X = 0, with the second so much higher.
fn tiles(step: f64) -> Script {
    Script::new().fixed("A", cuboid([1.0; 3]), [-1.0, -1.0, 0.0]).fixed("B", cuboid([1.0; 3]), [1.0, step - 1.0, 0.0])
}

#[test]
fn a_seam_snags_and_a_real_step_does_not() {
    let slant = dvec3(-1.0, 3.0_f64.sqrt(), 0.0);
    assert_eq!(angles(&tiles(0.0), DVec3::ZERO, -DVec3::X), [90.0]);
    assert_eq!(angles(&tiles(0.0), DVec3::ZERO, slant), [30.0]);
    assert_eq!(angles(&tiles(0.0), DVec3::ZERO, dvec3(-0.1, 1.0, 0.0)), [0.0; 0]);
    for normal in [-DVec3::X, slant, DVec3::Y] {
        assert_eq!(angles(&tiles(0.02), DVec3::Y * 0.02, normal), [0.0; 0]);
    }
    let diagonal = Script::new().fixed("Deck", sheet(true), [0.0; 3]);
    assert_eq!(angles(&diagonal, DVec3::ZERO, dvec3(1.0, 0.0, -1.0)), [90.0]);
    assert_eq!(angles(&diagonal, DVec3::X * 4.0, dvec3(1.0, 1.0, 0.0)), [0.0; 0], "the rim is a real edge");
}

#[test]
fn the_foot_of_a_wall_has_the_normals_of_both() {
    for normal in [-DVec3::X, DVec3::Y] {
        let script = tiles(1.0).moving("Crate", cuboid([0.3; 3])).path("Crate", [[-0.3, 0.3, 0.0]]);
        assert_eq!(script.line(json!({"contact": "Crate", "point": [0, 0, 0], "normal": normal})).found(), []);
    }
}

#[test]
fn a_contact_with_a_moving_body_is_no_snag() {
    let with_crate = tiles(0.0).moving("Crate", cuboid([0.2; 3])).line(json!({"body": "Crate", "at": [0.2, 0.2, 0]}));
    assert_eq!(angles(&with_crate, DVec3::ZERO, -DVec3::X), [0.0; 0]);
}

#[test]
fn a_body_that_stays_caught_is_one_finding() {
    let contact = json!({"contact": "Crate", "point": [0, 0, 0], "normal": [-1, 0, 0], "with": "B"});
    let start = tiles(0.0).moving("Crate", cuboid([0.3; 3])).path("Crate", [[-0.4, 0.3, 0.0], [-0.3, 0.3, 0.0]]);
    let [found] = &(0..50).fold(start, |script, _| script.line(contact.clone()).tick()).findings()[..] else {
        panic!()
    };
    assert!(found.message.starts_with("Crate caught on B in tick 1, on a normal 90° off"), "{}", found.message);
}

#[test]
fn the_true_normal_at_any_face_edge_or_corner_of_a_box_is_sound() {
    let (mut random, mut script) = (fastrand::Rng::with_seed(5), Script::new());
    for _ in 0..300 {
        let (half, turn, at) = (point(&mut random, 1.0).abs() + 0.1, rotation(&mut random), point(&mut random, 200.0));
        let centre = point(&mut random, 1.0).normalize() * 2.2;
        let nearest = centre.clamp(-half, half);
        script = script
            .tick()
            .line(json!({"body": "Box", "kind": "fixed", "shape": cuboid(half.into()), "at": at, "rotation": turn}));
        script = script.moving("Ball", sphere(centre.distance(nearest)));
        script = script.line(json!({"body": "Ball", "at": at + turn * centre, "teleport": true})).tick();
        script =
            script.line(json!({"contact": "Ball", "point": at + turn * nearest, "normal": turn * (centre - nearest)}));
    }
    assert_eq!(script.findings(), []);
}

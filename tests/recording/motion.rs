//! `passed-through` and `sunk`.

use colliscope::check::Rule::{PassedThrough, Sunk};
use colliscope::glam::{DVec3, dvec3};
use colliscope::recording::Recording;
use serde_json::json;

use crate::{Script, cuboid, findings_of, point, rotation, sheet, sphere};

fn ball_and_wall() -> Script {
    Script::new().fixed("Wall", cuboid([0.05, 2.0, 2.0]), [0.0; 3]).moving("Ball", sphere(0.1))
}

fn along_x(places: &[f64]) -> Vec<DVec3> {
    places.iter().map(|&x| DVec3::X * x).collect()
}

fn heights(places: &[f64]) -> Vec<DVec3> {
    places.iter().map(|&y| dvec3(0.3, y, 0.1)).collect()
}

fn on_floor(shape: serde_json::Value) -> Script {
    Script::new().fixed("Floor", cuboid([9.0, 2.0, 9.0]), [0.0, -2.0, 0.0]).moving("Body", shape)
}

#[test]
fn a_fast_ball_is_found_at_its_tick_with_a_plain_cause() {
    let [found] = &ball_and_wall().path("Ball", along_x(&[-5.3, -2.0, 1.3, 4.6])).findings()[..] else { panic!() };
    assert_eq!(found.message, "Ball moved 3.3 m in tick 2, and Wall is 0.1 m thick; turn on continuous collision");
    assert_eq!(
        (found.rule, found.tick, &found.bodies[..]),
        (PassedThrough, Some(2), &["Ball", "Wall"].map(String::from)[..])
    );
    assert!((found.size - 3.3).abs() < 1e-9 && found.position.distance(DVec3::X * -0.05) < 1e-6);
}

#[test]
fn what_is_meant_to_pass_raises_nothing() {
    let across = |change| ball_and_wall().line(change).path("Ball", along_x(&[-2.0, 2.0])).found();
    for mask in [json!(3), json!(3.0), json!(-1)] {
        assert_eq!(across(json!({"body": "Ball", "mask": mask})), [(PassedThrough, 1)]);
    }
    for change in [
        json!({"body": "Ball", "mask": 2}),
        json!({"body": "Ball", "ignores": ["Wall"]}),
        json!({"body": "Ball", "kind": "trigger"}),
        json!({"body": "Wall", "ignores": ["Ball"]}),
        json!({"body": "Wall", "kind": "trigger"}),
        json!({"body": "Wall", "layers": 0}),
        json!({"remove": "Wall"}),
    ] {
        assert_eq!(across(change.clone()), [], "{change}");
    }
}

#[test]
fn a_teleport_holds_for_its_tick_alone_and_a_body_that_comes_back_is_new() {
    let jumped = ball_and_wall().path("Ball", along_x(&[-2.0, 2.0])).line(json!({"body": "Ball", "teleport": true}));
    assert_eq!(jumped.path("Ball", along_x(&[-2.0])).found(), [(PassedThrough, 2)]);
    let again = ball_and_wall().path("Ball", along_x(&[-2.0])).tick().line(json!({"remove": "Ball"}));
    assert_eq!(again.moving("Ball", sphere(0.1)).line(json!({"body": "Ball", "at": [2, 0, 0]})).found(), []);
}

#[test]
fn a_one_sided_face_stops_only_what_comes_from_its_front() {
    let through = |one_sided, places: &[f64]| {
        Script::new()
            .fixed("Deck", sheet(one_sided), [0.0; 3])
            .moving("Ball", sphere(0.2))
            .path("Ball", heights(places))
            .found()
    };
    assert_eq!(through(true, &[1.0, -1.0]), [(PassedThrough, 1)]);
    assert_eq!(through(true, &[-1.0, 1.0]), []);
    assert_eq!(through(false, &[-1.0, 1.0]), [(PassedThrough, 1)]);
    assert_eq!(through(true, &[1.0, -0.1, 0.1, 0.2]), [], "it was pushed back");
    assert_eq!(through(true, &[1.0, -0.1, -1.2]), [(PassedThrough, 1)]);
}

#[test]
fn going_in_is_judged_by_the_way_out() {
    let fall = |places: &[f64]| on_floor(sphere(0.2)).path("Body", heights(places)).found();
    assert_eq!(fall(&[1.0, -0.3, -0.1, 0.1, 0.19, 0.2]), []);
    assert_eq!(fall(&[1.0, -1.0, -3.0, -5.0]), [(PassedThrough, 1)]);
    let tiles =
        Script::new().fixed("A", cuboid([1.0; 3]), [-1.0, -1.0, 0.0]).fixed("B", cuboid([1.0; 3]), [1.0, -1.0, 0.0]);
    let slant = tiles.moving("Ball", sphere(0.1)).path("Ball", [[-1.0, 1.0, 0.0], [1.0, -3.0, 0.0]]);
    assert_eq!(slant.found(), [(PassedThrough, 1)]);
}

#[test]
fn a_slide_round_a_corner_is_sound_but_a_flight_through_it_is_not() {
    let block = Script::new().fixed("Block", cuboid([2.0; 3]), [0.0; 3]).moving("Ball", sphere(0.1));
    let cut = [[-2.1, 0.0, 1.0], [-1.0, 0.0, 2.1]];
    assert_eq!(block.clone().path("Ball", [[-2.1, 0.0, -0.5]]).path("Ball", cut).found(), []);
    assert_eq!(block.path("Ball", [[-3.2, 0.0, -0.1]]).path("Ball", cut).found(), [(PassedThrough, 2)]);
}

#[test]
fn a_platform_carries_its_rider_and_runs_over_what_stands_still() {
    let start = Script::new().fixed("Lift", cuboid([2.0, 0.05, 2.0]), [0.0; 3]).moving("Ball", sphere(0.1));
    let ride = |rise: f64| {
        let step = |script: Script, tick: i32| {
            let ball = json!({"body": "Ball", "at": [0.0, 0.15 + rise * f64::from(tick), 0.0]});
            script.path("Lift", [DVec3::Y * f64::from(tick)]).line(ball)
        };
        (0..9).fold(start.clone(), step).findings()
    };
    assert_eq!(ride(1.0), []);
    assert!(
        matches!(&ride(0.0)[..], [found] if found.message.starts_with("Lift moved 1 m in tick 1, right over Ball"))
    );
}

#[test]
fn the_centre_is_that_of_the_shape_and_not_the_origin_at_its_feet() {
    let standing = json!({"compound": [{"shape": {"capsule": {"radius": 0.4, "height": 1.8}}, "at": [0, 0.9, 0]}]});
    let walk = (0..20).map(|step| dvec3(f64::from(step) * 0.1, if step % 2 == 0 { 0.01 } else { -0.03 }, 0.0));
    assert_eq!(
        Script::new().fixed("Deck", sheet(false), [0.0; 3]).moving("Player", standing).path("Player", walk).found(),
        []
    );
}

#[test]
fn straight_flights_agree_with_the_slab_test_in_any_frame() {
    let (mut random, mut crossed) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..400 {
        let (half, turn, at) = (point(&mut random, 1.5).abs() + 0.05, rotation(&mut random), point(&mut random, 500.0));
        let [from, to] = [(); 2].map(|()| point(&mut random, 1.0).normalize() * 3.0);
        // Where the path is within the box, once that has grown by so much.
        let chord = |grown: f64| {
            let [entry, exit] = crate::slab_test(half + grown, from, to);
            entry.max(0.0) < exit.min(1.0)
        };
        let script =
            Script::new().fixed("Box", cuboid(half.into()), at.into()).line(json!({"body": "Box", "rotation": turn}));
        let found = script.moving("Shot", sphere(0.002)).path("Shot", [from, to].map(|end| at + turn * end)).found();
        if chord(-0.02) == chord(0.001) {
            assert_eq!(found.len(), usize::from(chord(0.0)), "{half} {from} {to}");
            crossed += found.len();
        }
    }
    assert!(crossed > 30, "{crossed}");
}

#[test]
fn a_stay_is_one_finding_with_its_depth_for_every_shape() {
    let corners: Vec<[f64; 3]> =
        (0..8).map(|corner| [1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 })).collect();
    for shape in [
        sphere(0.5),
        cuboid([2.0, 0.5, 1.0]),
        json!({"capsule": {"radius": 0.5, "height": 1.0}}),
        json!({"cylinder": {"radius": 0.8, "height": 1.0}}),
        json!({"hull": {"points": corners}}),
    ] {
        let stay = |depth: f64| heights(&[0.5 - depth; 6]);
        let script = [0.0, 0.24, 0.3, 0.0, 0.9, 0.0]
            .into_iter()
            .fold(on_floor(shape.clone()), |it, depth| it.path("Body", stay(depth)));
        let found: Vec<_> = script.findings().iter().map(|it| (it.rule, it.tick, (it.size * 1000.0).round())).collect();
        assert_eq!(found, [(Sunk, Some(12), 300.0), (Sunk, Some(24), 900.0)], "{shape}");
    }
}

#[test]
fn a_margin_is_allowed_and_a_sleeping_body_still_stays() {
    let asleep = |margin: f64| {
        let script =
            on_floor(sphere(0.5)).line(json!({"body": "Body", "margin": margin})).path("Body", heights(&[0.2]));
        (0..10).fold(script, |script, _| script.tick()).findings()
    };
    assert_eq!(asleep(0.06), []);
    assert!(asleep(0.04)[0].message.contains("0.3 m inside Floor from tick 0 to tick 10; it was put there"));
}

#[test]
fn the_files_of_the_level_are_solid_too_in_its_own_units_and_axis() {
    let folder = tempfile::tempdir().unwrap();
    let floor = "o Floor\nv -900 -900 0\nv 900 -900 0\nv 0 900 0\nf 1 2 3\n";
    std::fs::write(folder.path().join("level.obj"), floor).unwrap();
    let mut script = Script::new();
    script.text = format!("{}\n", json!({"colliscope_recording": 1, "up": "z", "units": 0.01, "level": ["level.obj"]}));
    let places = [90.0, 90.0, 60.0, 60.0, 60.0, 60.0, -200.0].map(|height| DVec3::Z * height);
    let script = script.moving("Pawn", json!({"capsule": {"radius": 40, "height": 180}})).path("Pawn", places);
    std::fs::write(folder.path().join("run.jsonl"), script.text).unwrap();
    let found = findings_of(&Recording::open(folder.path().join("run.jsonl"), &Default::default()).unwrap());
    assert!(found[0].message.starts_with("Pawn was up to 0.3 m inside Floor from tick 2"), "{found:?}");
    assert!(found[1].message.starts_with("Pawn moved 2.6 m in tick 6, and Floor has no thickness"), "{found:?}");
}

#[test]
fn a_wall_is_found_among_many_that_come_and_go() {
    let post = |script: Script, number: u32| {
        script.fixed(&format!("Post{number}"), cuboid([0.1; 3]), [0.0, 0.0, number.into()])
    };
    let script = (0..100).fold(Script::new(), post).moving("Ball", sphere(0.05)).path("Ball", [[-1.0, 0.0, 70.0]; 3]);
    let script = script.path("Ball", [[1.0, 0.0, 70.0]]).path("Post70", [[0.0, 9.0, 70.0]]).tick();
    let script = script.path("Ball", [[-1.0, 0.0, 70.0], [-1.0, 9.0, 70.0], [-2.0, 9.0, 70.0], [1.0, 9.0, 70.0]]);
    assert_eq!(script.found(), [(PassedThrough, 3), (PassedThrough, 9)]);
}

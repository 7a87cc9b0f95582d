//! Our paths, followed by a `CharacterBody3D` in the real Godot that `$GODOT` names.

use std::process::Command;

use colliscope::glam::{DAffine3, DQuat, DVec3, dvec3};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::level::Level;
use crate::support::{between, cuboid, quad, skipped, transformed};

const COURSES: usize = 40;

/// Five platforms that wind off in any direction. Each is a leap, a ramp, a ledge or a drop from the one before, and
/// has a pillar in its middle. It gives a point on the last one.
fn obstacle_course(rng: &mut Rng, speed: f64, jump: f64, gravity: f64) -> (Level, DVec3) {
    let (mut level, mut frame) = (Level::empty(), DAffine3::from_rotation_y(between(rng, 0.0, 6.3)));
    for platform in 0..5 {
        let pieces = [
            cuboid(dvec3(-2.5, -0.5, -2.5), dvec3(2.5, 0.0, 2.5)),
            cuboid(dvec3(-0.4, 0.0, -0.4), dvec3(0.4, 6.0, 0.4)),
        ];
        level = level.with("Platform", transformed(&pieces.concat(), frame));
        if platform == 4 {
            break;
        }
        let (gap, rise) = match rng.usize(..5) {
            0 => {
                let rise = between(rng, -2.5, 2.5);
                let ramp =
                    quad([dvec3(2.5, 0.0, -1.0), dvec3(2.5, 0.0, 1.0), dvec3(6.5, rise, 1.0), dvec3(6.5, rise, -1.0)]);
                level = level.with("Ramp", transformed(&ramp, frame));
                (4.0, rise)
            }
            1 => (0.0, between(rng, 0.3, 0.9) * jump),
            2 => (0.0, -between(rng, 0.5, 3.0)),
            _ => {
                let rise = between(rng, -2.0, 0.7 * jump);
                let seconds = (2.0 * jump / gravity).sqrt() + (2.0 * (jump - rise) / gravity).sqrt();
                (between(rng, 0.4, 0.85) * speed * seconds, rise)
            }
        };
        let turn = DQuat::from_rotation_y(
            [0.0, 1.0, 0.0, -1.0][(platform + rng.usize(..2) * 2 * (platform % 2)) % 4] * std::f64::consts::FRAC_PI_2,
        );
        frame *= DAffine3::from_rotation_translation(turn, dvec3(5.0 + gap, rise, 0.0));
    }
    (level, frame.transform_point3(dvec3(1.6, 0.0, 0.0)))
}

#[test]
fn a_character_body_that_follows_our_paths_ends_where_we_said_in_nine_of_ten() {
    let Some(godot) = std::env::var_os("GODOT") else {
        return skipped("set GODOT to a Godot 4 program");
    };
    let mut rng = Rng::with_seed(1);
    let course = |index: usize| {
        let [speed, jump, gravity] =
            [(4.0, 8.0), (0.8, 1.6), (9.8, 25.0)].map(|(low, high)| between(&mut rng, low, high));
        let air_jumps = u32::from(index % 4 == 3);
        let (level, goal) = obstacle_course(&mut rng, speed * (1.0 + 0.8 * f64::from(air_jumps)), jump, gravity);
        let mut level = level.jumping(jump, air_jumps);
        // Godot's controller has no step: it rolls over what meets its round base within its slope.
        level.world.agent.step = 0.1;
        let mut options = level.platformer([-1.2, 0.0, -1.2], &[goal.into()], speed);
        options.gravity = Some(gravity);
        let (report, mesh) = (level.assert_sound(&options), level.mesh());
        let corners: Vec<DVec3> = (0..mesh.triangle_count() as u32).flat_map(|index| mesh.triangle(index).0).collect();
        let goal = &report.goals()[0];
        json!({
            "corners": corners, "path": goal.path, "flights": goal.flights, "radius": 0.4, "height": 1.8,
            "speed": speed, "jump": jump, "air_jumps": air_jumps, "gravity": gravity,
        })
    };
    let courses: Vec<Value> = (0..COURSES).map(course).collect();
    let flights: usize = courses.iter().map(|course| course["flights"].as_array().unwrap().len()).sum();
    assert!(flights >= COURSES, "only {flights} leaps are tried");

    let project = tempfile::tempdir().unwrap();
    let files = [
        ("project.godot", ""),
        ("follower.gd", include_str!("follower.gd")),
        ("courses.json", &json!(courses).to_string()),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(project.path().join(name), text).unwrap());
    let mut command = Command::new(godot);
    command.args(["--headless", "--fixed-fps", "60", "--quit-after", "4000", "--script", "follower.gd", "--path"]);
    let output = command.arg(project.path()).output().unwrap();
    let ends = std::fs::read(project.path().join("ends.json")).unwrap_or_else(|_| panic!("{output:?}"));
    let ends: Vec<DVec3> = serde_json::from_slice(&ends).unwrap();

    let said = |course: &Value| serde_json::from_value::<Vec<DVec3>>(course["path"].clone()).unwrap().pop().unwrap();
    let astray: Vec<_> =
        ends.iter().zip(&courses).enumerate().filter(|(_, (end, course))| end.distance(said(course)) > 0.2).collect();
    println!("{} of {COURSES} ended within 20 cm, over {flights} leaps", COURSES - astray.len());
    for (index, (end, course)) in &astray {
        println!("course {index} ended at {end}, on the path {}", course["path"]);
    }
    assert!(ends.len() == COURSES && astray.len() * 10 <= COURSES);
}

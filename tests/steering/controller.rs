//! The character controller obeys the agent's measures, and never ends inside anything.

use colliscope::glam::{DVec3, dvec3};
use colliscope::query::{Collider, Shape};
use colliscope::steering::Controller;
use fastrand::Rng;

use crate::level::Level;
use crate::support::{between, direction, quad};

const TICK: f64 = 1.0 / 60.0;

/// The feet in the plan at each tick of a run along x from -3, with jumps at some ticks.
fn run(level: &Level, speed: f64, ticks: usize, jumps: &[usize]) -> Vec<DVec3> {
    let (collider, wish) = (Collider::new(level.mesh()), level.file_from_plan.transform_vector3(DVec3::X));
    let mut player = Controller::new(&level.world, level.point([-3.0, 0.0, 0.0])).unwrap();
    player.speed = speed;
    let tick = |index| {
        player.tick(&collider, wish, jumps.contains(&index), TICK);
        level.plan(player.feet())
    };
    (0..ticks).map(tick).collect()
}

fn end(level: &Level, speed: f64, jumps: &[usize]) -> DVec3 {
    *run(level, speed, (6.0 / speed / TICK) as usize, jumps).last().unwrap()
}

#[test]
fn it_steps_up_to_its_step_at_any_speed() {
    let mut rng = Rng::with_seed(1);
    for speed in [0.5, 2.0, 5.0, 12.0] {
        for (height, is_climbed) in [(0.1, true), (0.34, true), (0.37, false), (0.6, false)] {
            let level = Level::floor(9.0).block("Step", [0.0, 0.0, -5.0], [9.0, height, 5.0]).anywhere(&mut rng);
            let feet = end(&level, speed, &[]);
            let wanted = if is_climbed { dvec3(3.0, height, 0.0) } else { dvec3(-0.4, 0.0, 0.0) };
            assert!(
                (feet.x - wanted.x).abs() < 0.25 && (feet.y - wanted.y).abs() < 1e-3,
                "{height} at {speed}: {feet}"
            );
        }
    }
}

#[test]
fn it_walks_up_to_its_slope() {
    let mut rng = Rng::with_seed(2);
    for (degrees, is_climbed) in [(20.0_f64, true), (44.0, true), (47.0, false), (70.0, false)] {
        let top = 9.0 * degrees.to_radians().tan();
        let ramp = quad([dvec3(0.0, 0.0, -5.0), dvec3(0.0, 0.0, 5.0), dvec3(9.0, top, 5.0), dvec3(9.0, top, -5.0)]);
        let feet = end(&Level::floor(9.0).with("Ramp", ramp).anywhere(&mut rng), 4.0, &[]);
        assert!(if is_climbed { feet.x > 2.7 } else { feet.y < 0.01 }, "{degrees}: {feet}");
    }
}

#[test]
fn it_jumps_as_high_and_as_often_as_the_agent() {
    for (air_jumps, highest) in [(0, 1.2), (1, 2.4)] {
        let feet = run(&Level::floor(30.0).jumping(1.2, air_jumps), 5.0, 150, &[1, 31, 50]);
        assert!((feet.iter().map(|feet| feet.y).fold(0.0, f64::max) - highest).abs() < 0.01);
        assert!(feet[149].y.abs() < 1e-3);
    }
    let under_roof = Level::floor(30.0).sheet("Roof", [-9.0, -9.0], [9.0, 9.0], 2.1).jumping(1.2, 0);
    assert!(run(&under_roof, 5.0, 25, &[1])[24].y < 0.01, "a ceiling ends the jump");
}

#[test]
fn it_stays_in_a_closed_room_and_out_of_its_clutter_whatever_is_pressed() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..6 {
        let room = Level::floor(4.0).four_walls(4.0).sheet("Roof", [-4.0, -4.0], [4.0, 4.0], 3.0).jumping(1.0, 1);
        let clutter = (0..12).map(|_| {
            let middle = dvec3(between(&mut rng, -1.0, 3.0), 0.3, between(&mut rng, -3.0, 3.0));
            colliscope::geometry::Triangle([(); 3].map(|()| middle + direction(&mut rng)))
        });
        let level = room.with("Clutter", clutter.collect());
        let (collider, body) = (Collider::new(level.mesh()), Shape::capsule(0.4, 1.8, level.world.up).unwrap());
        let mut player = Controller::new(&level.world, dvec3(-3.0, 0.0, 0.0)).unwrap();
        player.speed = between(&mut rng, 2.0, 60.0);
        for wish in std::iter::repeat_with(|| direction(&mut rng)).take(60).collect::<Vec<_>>() {
            for tick in 0..20 {
                player.tick(&collider, wish, tick == 0 && wish.y > 0.3, TICK);
                assert!(collider.contact(player.feet() + DVec3::Y * 0.9, body).depth < 1e-3);
                assert!(player.feet().abs().max_element() < 3.41 && player.feet().y > -1e-3);
            }
        }
    }
}

#[test]
fn numbers_that_make_no_sense_move_nothing() {
    let level = Level::floor(4.0);
    assert!(Controller::new(&level.world, DVec3::NAN).is_err());
    let (collider, mut player) = (Collider::new(level.mesh()), Controller::new(&level.world, DVec3::ZERO).unwrap());
    for (wish, seconds) in [(DVec3::NAN, TICK), (DVec3::X, f64::NAN), (DVec3::X, -1.0), (DVec3::X, f64::INFINITY)] {
        player.tick(&collider, wish, true, seconds);
        assert!(player.feet().length() < 1e-6);
    }
}

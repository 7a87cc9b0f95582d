use glam::{DQuat, dvec3};

use super::*;
use crate::{Mesh, Up, World};

const TESTS: [CollisionTest; 3] = [CollisionTest::Facing, CollisionTest::BothSides, CollisionTest::Swept];

/// A square floor 80 wide, tilted so that it falls towards -x.
fn slope(degrees: f64) -> Collider {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    let corners = corners.map(|(x, z)| DQuat::from_rotation_z(degrees.to_radians()) * dvec3(x, 0.0, z) * 40.0);
    Collider::new(Mesh::from_indexed(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap())
}

/// A funnel with three steep sides.
fn funnel() -> Collider {
    let corners = [DVec3::ZERO, dvec3(-6.0, 9.0, -4.0), dvec3(0.0, 9.0, 7.0), dvec3(6.0, 9.0, -4.0)];
    Collider::new(Mesh::from_indexed(&corners, &[[0, 1, 2], [0, 2, 3], [0, 3, 1]]).unwrap())
}

fn earth(test: CollisionTest) -> Physics {
    Physics { test, ..Physics::new(&World::default()) }
}

fn run(collider: &Collider, start: DVec3, velocity: DVec3, physics: Physics) -> Simulation {
    let mut simulation = Simulation::new(start, velocity, Shape::sphere(0.5).unwrap(), physics).unwrap();
    simulation.run_to(collider, 5000);
    simulation
}

#[test]
fn a_dropped_probe_bounces_lower_each_time_and_comes_to_rest() {
    for test in TESTS {
        let drop = run(&slope(0.0), dvec3(1.0, 4.5, 1.0), DVec3::ZERO, earth(test));
        assert_eq!((drop.state(), drop.velocity, drop.misses()), (SimulationState::AtRest, DVec3::ZERO, &[][..]));
        assert!(drop.position.abs_diff_eq(dvec3(1.0, 0.5, 1.0), 1e-3), "{test:?}: {}", drop.position);
        let speeds: Vec<f64> = drop.bounces().iter().map(|bounce| bounce.velocity.y).collect();
        assert!((speeds[0] - 0.5 * (2.0 * 9.81 * 4.0_f64).sqrt()).abs() < 0.1 && speeds.is_sorted_by(|a, b| a > b));
        assert!(speeds.len() >= 3 && drop.tick() < 240);
    }
}

#[test]
fn friction_stops_a_throw_where_coulomb_says() {
    for test in TESTS {
        let throw = run(&slope(0.0), dvec3(-5.0, 0.5, 1.0), DVec3::X * 8.0, earth(test));
        assert_eq!(throw.state(), SimulationState::AtRest);
        assert!((throw.position.x + 5.0 - 64.0 / (2.0 * 0.4 * 9.81)).abs() < 0.15, "{test:?}: {}", throw.position);
    }
}

#[test]
fn it_rests_on_a_gentle_slope_and_slides_off_a_steep_one() {
    for test in TESTS {
        assert_eq!(
            run(&slope(15.0), DVec3::Y * 2.0, DVec3::ZERO, earth(test)).state(),
            SimulationState::AtRest,
            "{test:?}"
        );
        let steep = run(&slope(30.0), DVec3::Y * 2.0, DVec3::ZERO, earth(test));
        assert!(steep.state() == SimulationState::Gone && steep.position.x < -34.0 && steep.misses().is_empty());
    }
}

#[test]
fn it_settles_in_the_point_of_a_funnel() {
    for (test, friction) in TESTS.into_iter().flat_map(|test| [(test, 0.0), (test, 0.4)]) {
        for shape in [Shape::sphere(0.5).unwrap(), Shape::capsule(0.4, 1.8, Up::Y).unwrap()] {
            let physics = Physics { friction, ..earth(test) };
            let mut throw = Simulation::new(dvec3(0.5, 6.0, 0.2), dvec3(2.0, 0.0, 1.0), shape, physics).unwrap();
            throw.run_to(&funnel(), 3000);
            assert_eq!(throw.state(), SimulationState::AtRest, "{test:?}, {friction}, {shape:?}: {}", throw.velocity);
            assert!(throw.position.y < 2.5 && funnel().contact(throw.position, shape).depth < 1e-3);
        }
    }
}

#[test]
fn the_tick_tests_lose_a_fast_probe_and_say_when() {
    let shoot = |test, speed: f64| {
        run(&slope(0.0), DVec3::Y * 3.0, DVec3::NEG_Y * speed, Physics { gravity: DVec3::ZERO, ..earth(test) })
    };
    // At 48 a second the fourth tick leaves the centre 0.2 below the floor; at 120 the second clears it.
    for (test, speed, tick) in [(TESTS[0], 48.0, 4), (TESTS[0], 120.0, 2), (TESTS[1], 120.0, 2)] {
        let shot = shoot(test, speed);
        assert_eq!(shot.misses().iter().map(|miss| miss.tick).collect::<Vec<_>>(), [tick], "{test:?} at {speed}");
        assert!(shot.state() == SimulationState::Gone && shot.position.y < 0.0);
        assert_eq!(shot.misses()[0].hit.normal, DVec3::Y);
    }
    for (test, speed) in [(TESTS[1], 48.0), (TESTS[2], 48.0), (TESTS[2], 120.0), (TESTS[2], 1e9)] {
        let shot = shoot(test, speed);
        assert!(shot.misses().is_empty() && shot.bounces().len() == 1 && shot.position.y > 0.0);
        assert!(shot.trail().iter().any(|point| (point.y - 0.5).abs() < 1e-6));
    }
}

#[test]
fn stepping_is_running_and_nothing_moves_without_a_cause() {
    let whole = run(&funnel(), DVec3::Y * 6.0, DVec3::X, earth(CollisionTest::Swept));
    let mut stepped = Simulation::new(DVec3::Y * 6.0, DVec3::X, whole.shape, whole.physics).unwrap();
    let collider = funnel();
    (0..whole.tick() + 9).for_each(|_| stepped.step(&collider));
    assert!(stepped == whole && whole.tick_positions().len() == whole.tick() + 1);

    let adrift = run(&collider, DVec3::Y * 900.0, DVec3::ZERO, Physics { gravity: DVec3::ZERO, ..whole.physics });
    assert_eq!((adrift.state(), adrift.trail()), (SimulationState::AtRest, &[DVec3::Y * 900.0][..]));
}

#[test]
fn bad_numbers_are_refused() {
    let (sphere, sound) = (Shape::sphere(0.5).unwrap(), earth(CollisionTest::Swept));
    assert!(Simulation::new(DVec3::ZERO, DVec3::NAN, sphere, sound).is_err());
    for physics in [
        Physics { bounce: 1.5, ..sound },
        Physics { friction: -1.0, ..sound },
        Physics { tick_rate: 0.0, ..sound },
        Physics { gravity: DVec3::INFINITY, ..sound },
    ] {
        assert!(Simulation::new(DVec3::ZERO, DVec3::ZERO, sphere, physics).is_err());
    }
}

//! Goals, what is in the way of them, the area in reach, and losing it.

use colliscope::check::{Baseline, BlockedBy, Rule, check};
use colliscope::glam::dvec3;
use colliscope::query::Collider;
use colliscope::{Progress, steering};
use fastrand::Rng;

use crate::level::Level;
use crate::support::{between, quad};

const SPAWN: [f64; 3] = [-4.0, 0.0, 3.0];

/// A walled 12 m floor, parted at x = 0 by a wall that has a doorway at z = -4, far from the straight line.
fn two_rooms(door: f64) -> Level {
    (Level::floor(6.0).four_walls(6.0).block("Partition", [-0.1, 0.0, -6.0], [0.1, 3.0, -4.0 - door / 2.0])).block(
        "Partition",
        [-0.1, 0.0, -4.0 + door / 2.0],
        [0.1, 3.0, 6.0],
    )
}

/// Both `check` and `steer` name the obstacle in the doorway, and its measure.
#[track_caller]
fn assert_blocked(level: Level, goal_height: f64, kind: BlockedBy, size: f64, rng: &mut Rng) -> String {
    let (level, goal) = (level.anywhere(rng), [4.0, goal_height, 3.0]);
    let mut options = level.options(SPAWN, &[goal]);
    options.kill_height = Some(-20.0);
    let finding = level.only(&options, Rule::Unreachable, [-0.5, 0.0, -4.0], 1.5);
    assert!(finding.blocked_by == Some(kind) && (finding.size / size - 1.0).abs() < 0.05, "{size}: {finding:#?}");
    let route = [SPAWN, goal].map(|point| level.point(point));
    let barrier = steering::barrier(&Collider::new(level.mesh()), &level.world, route, &Progress::default());
    assert!(finding.message.ends_with(&barrier.unwrap().unwrap().message));
    finding.message
}

#[test]
fn the_obstacle_on_the_best_route_is_named_and_measured() {
    let mut rng = Rng::with_seed(1);
    let raised = |height| two_rooms(1.6).block("Dais", [0.1, 0.0, -6.0], [6.0, height, 6.0]);
    let message = assert_blocked(raised(0.41), 0.41, BlockedBy::Step, 0.41, &mut rng);
    assert!(message.ends_with("at Dais there is a step of 41 cm; the agent climbs 35 cm"), "{message}");
    for _ in 0..4 {
        let size = between(&mut rng, 0.4, 1.0);
        assert_blocked(raised(size), size, BlockedBy::Step, size, &mut rng);
        let sill = two_rooms(1.6).block("Sill", [-0.1, 0.0, -4.8], [0.1, size * 0.9 + 0.01, -3.2]);
        assert_blocked(sill, 0.0, BlockedBy::Step, size * 0.9 + 0.01, &mut rng);

        let size = between(&mut rng, 1.0, 1.75);
        let lintel = two_rooms(1.6).block("Lintel", [-0.1, size, -4.8], [0.1, 3.0, -3.2]);
        assert_blocked(lintel, 0.0, BlockedBy::Headroom, size, &mut rng);

        let size = between(&mut rng, 0.55, 0.78);
        assert_blocked(two_rooms(size), 0.0, BlockedBy::Wall, size, &mut rng);

        let degrees = between(&mut rng, 48.0, 65.0);
        let foot = 0.1 - 1.0 / degrees.to_radians().tan();
        let ramp = quad([dvec3(foot, 0.0, -5.0), dvec3(foot, 0.0, -3.0), dvec3(0.1, 1.0, -3.0), dvec3(0.1, 1.0, -5.0)]);
        assert_blocked(raised(1.0).with("Ramp", ramp), 1.0, BlockedBy::Slope, degrees, &mut rng);
    }
}

#[test]
fn a_goal_behind_a_whole_wall_is_blocked_by_it_and_one_through_a_door_has_a_path() {
    let goal = [4.0, 0.0, 3.0];
    let sealed = two_rooms(0.0);
    let finding = sealed.only(&sealed.options(SPAWN, &[goal]), Rule::Unreachable, [-0.5, 0.0, 3.0], 1.0);
    assert!(finding.blocked_by == Some(BlockedBy::Wall) && (finding.size - 3.0).abs() < 1e-6, "{finding:#?}");

    let open = two_rooms(1.0).anywhere(&mut Rng::with_seed(2));
    let path = open.assert_sound(&open.options(SPAWN, &[goal])).goals()[0].path.clone();
    let length: f64 = path.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    assert!(open.plan(path[path.len() - 1]).distance(goal.into()) < 0.02 && length < 1.15 * 16.2, "{path:?}");
    let route = [SPAWN, goal].map(|point| open.point(point));
    assert_eq!(steering::barrier(&Collider::new(open.mesh()), &open.world, route, &Progress::default()), Ok(None));
}

#[test]
fn a_floating_platform_that_is_too_high_is_a_step_over_a_floor_or_a_short_gap() {
    let mut rng = Rng::with_seed(4);
    for (x, height) in [(0.0, 1.5), (0.0, 3.0), (7.0, 1.5), (7.0, 3.0)] {
        let level = Level::floor(6.0).block("Shelf", [x, height - 0.2, -1.0], [x + 2.0, height, 1.0]);
        let level = level.jumping(1.0, 0).anywhere(&mut rng);
        let options = level.platformer(SPAWN, &[[x + 1.0, height, 0.0]], 5.0);
        let finding = level.only(&options, Rule::Unreachable, [x, 0.0, 0.0], 2.5);
        assert!(finding.blocked_by == Some(BlockedBy::Step) && (finding.size - height).abs() < 0.01, "{finding:#?}");
    }
}

#[test]
fn any_spawn_will_do_for_a_goal() {
    let level = two_rooms(0.0);
    let mut options = level.options(SPAWN, &[[4.0, 0.0, 3.0], [-4.0, 0.0, -3.0]]);
    options.more_spawns = vec![dvec3(3.0, 0.0, -3.0)];
    let report = level.assert_sound(&options);
    assert!(report.goals()[0].path[0].x > 0.0 && report.goals()[1].path[0].x < 0.0);
}

#[test]
fn a_goal_in_a_solid_over_nothing_or_far_away_is_unreachable() {
    let level = Level::floor(6.0).block("Rock", [0.0, 0.0, -2.0], [4.0, 3.0, 2.0]);
    for goal in [[2.0, 0.0, 0.0], [-20.0, 0.0, 0.0], [1e15, 0.0, 0.0], [0.0, -9.0, 5.0]] {
        let report = level.play(&level.platformer(SPAWN, &[goal], 5.0));
        assert!(matches!(report.findings(), [only] if only.rule == Rule::Unreachable), "{report}");
    }
}

#[test]
fn the_reach_and_the_walkable_ground_are_measured() {
    let level = two_rooms(0.0).block("Roofs", [-6.0, 3.0, -6.0], [6.0, 3.2, 6.0]).anywhere(&mut Rng::with_seed(3));
    let reach = level.play(&level.options(SPAWN, &[])).reach().unwrap();
    // The feet keep a radius from each wall.
    let room = (5.7 - 0.8) * (11.6 - 0.8);
    assert!((reach.area / room - 1.0).abs() < 0.03, "{reach:?}");
    assert!((reach.walkable / (2.0 * room + 144.0) - 1.0).abs() < 0.05, "{reach:?}");
}

#[test]
fn losing_over_a_tenth_of_the_reach_fails_against_a_baseline() {
    let field = || Level::floor(10.0).four_walls(10.0);
    let options = field().options(SPAWN, &[]);
    let baseline = Baseline::new(&field().play(&options));
    let lost = |level: Level| {
        let mut report = check(level.mesh(), &options).unwrap();
        report.remove_accepted(&baseline);
        report.findings().iter().find(|finding| finding.rule == Rule::ReachLost).cloned()
    };
    let fenced = |x: f64| field().block("Fence", [x, 0.0, -10.0], [x + 0.1, 3.0, 10.0]);
    let finding = lost(fenced(6.0)).unwrap();
    assert!((finding.size / (3.8 * 18.8) - 1.0).abs() < 0.15 && finding.position.x > 6.0, "{finding:#?}");
    assert_eq!(lost(fenced(8.8)), None);
    assert_eq!(lost(field().block("Carpet", [-10.0, 0.0, -10.0], [10.0, 0.1, 10.0])), None);
}

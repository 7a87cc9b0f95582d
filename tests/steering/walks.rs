//! Where the walker ends up.

use colliscope::Progress;
use colliscope::glam::{DAffine3, DQuat, DVec3, dvec3};
use colliscope::steering::{Falloff, NoGoZone, Outcome, Walk};
use fastrand::Rng;

use crate::level::Level;
use crate::support::{between, cuboid, quad, transformed};

const WEST: [f64; 3] = [-8.0, 0.0, 0.0];
const EAST: [f64; 3] = [8.0, 0.0, 0.0];

fn post(half: f64) -> Level {
    Level::floor(12.0).block("Post", [-half, 0.0, -half], [half, 3.0, half])
}

#[track_caller]
fn assert_arrives_untouched(walk: &Walk) {
    assert_eq!(walk.outcome, Outcome::Arrived, "{walk}");
    assert!(walk.min_clearance.is_none_or(|clearance| clearance > 0.0), "{walk}");
    assert!(walk.path.windows(2).all(|leg| leg[0].distance(leg[1]) <= 0.2));
}

#[test]
fn a_post_dead_ahead_is_passed_under_both_falloffs() {
    let mut rng = Rng::with_seed(3);
    for half in [0.05, 0.25, 0.5, 1.0, 2.0] {
        for level in [post(half), post(half).anywhere(&mut rng)] {
            let mut mapped = level.map(WEST);
            for falloff in [Falloff::Surface, Falloff::Center] {
                mapped.tuning.falloff = falloff;
                let walk = mapped.walk(WEST, EAST);
                assert_arrives_untouched(&walk);
                assert!(walk.length < 16.5 + 3.0 * half, "{walk}");
                assert!(walk.path.last().unwrap().distance(level.point(EAST)) < 1e-4);
            }
        }
    }
}

#[test]
fn a_walker_beside_a_wall_drifts_only_with_the_weight_off() {
    let mut rng = Rng::with_seed(4);
    // Half a metre from its middle and from its side; a wall that runs on, and one that ends with the walk.
    for (gap, half_length) in [(0.5, 10.0), (0.9, 10.0), (0.5, 8.0)] {
        let wall = Level::floor(12.0).block("Wall", [-half_length, 0.0, -gap - 0.3], [half_length, 3.0, -gap]);
        for level in [wall.clone(), wall.clone().anywhere(&mut rng), wall.anywhere(&mut rng)] {
            let mut mapped = level.map(WEST);
            let drift = |walk: &Walk| walk.path.iter().map(|&feet| level.plan(feet).z.abs()).fold(0.0, f64::max);
            let weighted = mapped.walk(WEST, EAST);
            assert_arrives_untouched(&weighted);
            assert!(drift(&weighted) < 0.05, "{}", drift(&weighted));
            assert!((weighted.min_clearance.unwrap() - (gap - 0.4)).abs() < 0.005);
            mapped.tuning.heading_weight = false;
            assert!(drift(&mapped.walk(WEST, EAST)) > 0.5);
        }
    }
}

#[test]
fn a_walled_in_goal_is_stuck() {
    let mut rng = Rng::with_seed(5);
    for half in [1.0, 2.0, 5.0] {
        let walk = Level::floor(12.0).four_walls(half).anywhere(&mut rng).walk(WEST, [0.0; 3]);
        assert_eq!(walk.outcome, Outcome::Stuck);
        assert!(walk.min_clearance.unwrap() > 0.0 && walk.length < 50.0, "{walk}");
    }
}

/// The boxes of a field, each as its half size and its place, with at least 2 m between any two.
fn scattered_boxes(rng: &mut Rng) -> Vec<(DVec3, DAffine3)> {
    let mut boxes: Vec<(DVec3, DAffine3)> = Vec::new();
    for _ in 0..150 {
        let half = dvec3(between(rng, 0.2, 1.5), 0.0, between(rng, 0.2, 1.5));
        let center = dvec3(between(rng, -11.0, 11.0), 0.0, between(rng, -11.0, 11.0));
        let new = (half, DAffine3::from_rotation_translation(DQuat::from_rotation_y(between(rng, 0.0, 6.3)), center));
        let is_clear_of = |a: &(DVec3, DAffine3), b| {
            let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, z)| a.0 * dvec3(x, 0.0, z));
            corners.iter().all(|&corner| distance_to(b, a.1.transform_point3(corner)) >= 2.0)
        };
        if boxes.iter().all(|old| is_clear_of(old, new) && is_clear_of(&new, *old)) {
            boxes.push(new);
        }
    }
    boxes
}

fn distance_to((half, place): (DVec3, DAffine3), point: DVec3) -> f64 {
    let local = place.inverse().transform_point3(point);
    local.distance(local.clamp(-half, half))
}

#[test]
fn in_200_fields_of_turned_boxes_98_percent_arrive_and_none_touches() {
    let mut arrived = 0;
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let boxes = scattered_boxes(&mut rng);
        let level = boxes.iter().fold(Level::floor(18.0), |level, &(half, place)| {
            level.with("Box", transformed(&cuboid(-half, half.with_y(2.0)), place))
        });
        let [from, to] = [-15.0, 15.0].map(|x| [x, 0.0, between(&mut rng, -9.0, 9.0)]);
        let walk = level.walk(from, to);
        let distances = walk.steps.iter().flat_map(|step| boxes.iter().map(|&shape| distance_to(shape, step.feet)));
        let clearance = distances.fold(f64::MAX, f64::min) - 0.4;
        assert!(clearance > 0.0 && walk.outcome != Outcome::Collided, "seed {seed}: {walk}");
        assert!((walk.min_clearance.unwrap() - clearance).abs() < 1e-3, "seed {seed}: {walk}, not {clearance}");
        arrived += usize::from(walk.outcome == Outcome::Arrived);
    }
    println!("{arrived} of 200 arrived");
    assert!(arrived >= 196, "{arrived} arrived");
}

#[test]
fn a_map_that_lets_the_walker_in_is_reported() {
    let level = post(0.5).block("Crate", [5.0, 0.0, 5.0], [6.0, 1.0, 6.0]);
    let mut weak = level.map(WEST);
    weak.tuning.strength = 0.01;
    for walk in [weak.walk(WEST, EAST), level.try_map(&["Crate"], WEST).unwrap().walk(WEST, EAST)] {
        assert_eq!(walk.outcome, Outcome::Collided);
        assert!(walk.min_clearance.unwrap() < 0.0 && (walk.path.last().unwrap().x + 0.9).abs() < 0.05, "{walk}");
    }
}

#[test]
fn a_doorway_is_passed_only_if_the_agent_fits() {
    let mut rng = Rng::with_seed(6);
    for (width, outcome) in [(1.2, Outcome::Arrived), (0.9, Outcome::Arrived), (0.6, Outcome::Stuck)].repeat(5) {
        let level = (Level::floor(10.0).four_walls(10.0))
            .block("Left", [0.0, 0.0, -10.0], [0.2, 3.0, -width / 2.0])
            .block("Right", [0.0, 0.0, width / 2.0], [0.2, 3.0, 10.0]);
        assert_eq!(level.anywhere(&mut rng).walk(WEST, EAST).outcome, outcome, "{width} m");
    }
}

#[test]
fn a_goal_close_to_a_wall_is_reached() {
    assert_arrives_untouched(&post(2.0).walk(WEST, [-2.45, 0.0, 0.5]));
}

#[test]
fn the_feet_follow_hills_round_a_post_that_is_sunk_in_them() {
    let height = |x: f64, z: f64| 1.5 * (x / 3.0).sin() + (z / 2.5).cos();
    let level = Level::terrain(12, height).block("Post", [-0.5, -3.0, -0.5], [0.5, 5.0, 0.5]).into_one_part();
    let walk = level.walk([-8.0, 5.0, 0.0], [8.0, -4.0, 0.0]);
    assert_arrives_untouched(&walk);
    assert!(walk.min_clearance.unwrap() > 0.3, "{walk}");
    assert!(walk.path.iter().all(|feet| (feet.y - height(feet.x, feet.z)).abs() < 0.06));
    assert_eq!(Level::terrain(12, height).walk([-8.0, 5.0, -7.0], [8.0, 5.0, 6.0]).min_clearance, None);
}

#[test]
fn stairs_and_ramps_are_climbed_and_are_no_obstacles() {
    let landing = |level: Level| level.block("Landing", [3.0, 0.0, -4.0], [10.0, 2.0, 4.0]);
    let ramp = quad([dvec3(0.0, 0.0, -2.0), dvec3(0.0, 0.0, 2.0), dvec3(3.0, 2.0, 2.0), dvec3(3.0, 2.0, -2.0)]);
    let mut rng = Rng::with_seed(7);
    for _ in 0..4 {
        for level in [Level::floor(12.0).stairs(0.0, 10, [0.3, 0.2]), Level::floor(12.0).with("Ramp", ramp.clone())] {
            let level = landing(level).anywhere(&mut rng);
            assert_arrives_untouched(&level.walk(WEST, [8.0, 2.0, 0.0]));
            assert_arrives_untouched(&level.walk([8.0, 2.0, 0.0], WEST));
        }
    }
}

#[test]
fn floors_may_be_wound_either_way_or_sunk_into_each_other() {
    let level = post(0.5).flipped("Floor").block("Slab", [-6.0, -0.5, -6.0], [3.0, 0.02, 6.0]);
    assert_arrives_untouched(&level.sheet("Rug", [-9.0, -3.0], [9.0, 3.0], 0.0).walk(WEST, EAST));
}

#[test]
fn the_walker_goes_round_a_pit_and_stops_at_the_rim() {
    let level = (Level::empty().sheet("West", [-10.0, -10.0], [-1.0, 10.0], 0.0))
        .sheet("East", [1.0, -10.0], [10.0, 10.0], 0.0)
        .sheet("North", [-1.0, -10.0], [1.0, -1.0], 0.0)
        .sheet("South", [-1.0, 1.0], [1.0, 10.0], 0.0);
    let round = level.walk(WEST, EAST);
    assert_arrives_untouched(&round);
    assert!(round.path.iter().all(|feet| feet.x.abs().max(feet.z.abs()) > 1.2));
    let off = level.walk(WEST, [-20.0, 0.0, 0.0]);
    assert_eq!(off.outcome, Outcome::Stuck);
    assert!((off.path.last().unwrap().x + 10.0).abs() < 0.45);
}

#[test]
fn a_goal_on_another_storey_is_not_arrived_at() {
    let level = Level::floor(12.0).sheet("Balcony", [6.0, -2.0], [10.0, 2.0], 3.0);
    assert_eq!(level.walk(WEST, [8.0, 3.0, 0.0]).outcome, Outcome::Stuck);
    assert_arrives_untouched(&level.walk(WEST, EAST));
}

#[test]
fn a_no_go_zone_is_walked_round() {
    let level = Level::floor(12.0);
    let mut mapped = level.map(WEST);
    mapped.tuning.zones.push(NoGoZone { center: DVec3::ZERO, radius: 2.0 });
    let walk = mapped.walk(WEST, EAST);
    assert_arrives_untouched(&walk);
    assert!(walk.path.iter().all(|feet| feet.length() > 2.4));
}

#[test]
fn speed_changes_the_time_step_and_not_the_path() {
    let level = post(0.5);
    let mut mapped = level.map(WEST);
    let slow = mapped.walk(WEST, EAST);
    assert!((slow.steps.len() as f64 * slow.time_step * 1.4 - slow.length).abs() < 0.1);
    mapped.tuning.speed *= 100.0;
    let fast = mapped.walk(WEST, EAST);
    assert_eq!(slow.path, fast.path);
    assert!((slow.time_step / fast.time_step - 100.0).abs() < 1e-9);
}

#[test]
fn the_walk_is_the_same_in_centimetres_with_z_up_far_from_zero() {
    let (plain, surveyed) = (post(0.5).walk(WEST, EAST), post(0.5).surveyed().walk(WEST, EAST));
    assert_eq!(surveyed.outcome, Outcome::Arrived);
    assert!((surveyed.length / 100.0 - plain.length).abs() < 0.02);
    assert!((surveyed.min_clearance.unwrap() / 100.0 - plain.min_clearance.unwrap()).abs() < 0.01);
}

#[test]
fn the_report_has_the_documented_fields() {
    let report = serde_json::to_value(post(0.5).walk(WEST, EAST)).unwrap();
    let fields: Vec<_> = report.as_object().unwrap().keys().collect();
    assert_eq!(fields, ["outcome", "path", "length", "min_clearance"]);
    assert_eq!(report["outcome"], "arrived");
    assert_eq!(report["path"][0], serde_json::json!(WEST));
}

#[test]
fn the_trap_map_finds_a_dead_end_on_any_number_of_threads() {
    let level = Level::floor(10.0).three_walls(3.0);
    let mapped = level.map(EAST);
    let traps = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| mapped.map.traps(&mapped.collider, WEST.into(), &mapped.tuning, &Progress::default()).unwrap())
    };
    let trials = traps(1).trials;
    assert_eq!(trials, traps(3).trials);
    assert!(trials.len() > 2000);
    for trial in trials {
        let is_inside = |point: DVec3| point.x.abs().max(point.z.abs()) < 3.0;
        match trial.outcome {
            Outcome::Arrived => assert!(!is_inside(trial.start), "{trial:?}"),
            Outcome::Stuck => assert!(is_inside(trial.end), "{trial:?}"),
            Outcome::Collided => panic!("{trial:?}"),
        }
    }
}

#[test]
fn a_funnel_is_a_trap_and_not_a_collision() {
    let mut rng = Rng::with_seed(8);
    for half_angle in [0.15, 0.3, 0.5, 0.7] {
        let wall = |angle| {
            transformed(&cuboid(dvec3(-7.0, 0.0, -0.1), dvec3(0.0, 3.0, 0.1)), DAffine3::from_rotation_y(angle))
        };
        let level =
            Level::floor(12.0).with("Left", wall(half_angle)).with("Right", wall(-half_angle)).anywhere(&mut rng);
        let mapped = level.map(WEST);
        for z in [0.0, 1.0, 3.0] {
            let walk = mapped.walk([-10.0, 0.0, 0.0], [8.0, 0.0, z]);
            assert!(walk.min_clearance.unwrap() > 0.0, "{walk}");
            assert!(z > 0.0 || walk.outcome == Outcome::Stuck, "{walk}");
        }
    }
}

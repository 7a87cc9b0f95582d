//! The `stuck` rule, and what kills: each planted trap is found once, and its sound twin raises nothing.

use colliscope::NameFilter;
use colliscope::check::{Rule, Severity, check};
use colliscope::glam::dvec3;
use fastrand::Rng;

use crate::level::Level;
use crate::support::{between, quad};

const SPAWN: [f64; 3] = [-4.5, 0.0, -4.5];

/// A walled floor of 12 m, with a shaft from `[x0, z0]` to `[x1, z1]` that is 6 m deep and has no bottom.
fn shaft([x0, z0]: [f64; 2], [x1, z1]: [f64; 2]) -> Level {
    (Level::empty().four_walls(6.0).block("Floor", [-6.0, -6.0, -6.0], [x0, 0.0, 6.0]))
        .block("Floor", [x1, -6.0, -6.0], [6.0, 0.0, 6.0])
        .block("Floor", [x0, -6.0, -6.0], [x1, 0.0, z0])
        .block("Floor", [x0, -6.0, z1], [x1, 0.0, 6.0])
}

fn pit([x0, z0]: [f64; 2], [x1, z1]: [f64; 2], depth: f64) -> Level {
    shaft([x0, z0], [x1, z1]).block("Pit", [x0, -7.0, z0], [x1, -depth, z1])
}

#[test]
fn a_pit_is_a_trap_only_when_it_is_deeper_than_the_agent_climbs() {
    let mut rng = Rng::with_seed(1);
    for round in 0..24 {
        let [x, z, width, length] =
            [(-2.0, 1.0), (-2.0, 1.0), (1.0, 4.0), (1.0, 4.0)].map(|(a, b)| between(&mut rng, a, b));
        let jump = if round % 3 == 0 { 0.0 } else { between(&mut rng, 0.5, 1.5) };
        let climb = f64::max(jump, 0.35);
        for depth in [climb + between(&mut rng, 0.1, 3.0), climb - 0.03] {
            let level = pit([x, z], [x + width, z + length], depth).jumping(jump, 0).anywhere(&mut rng);
            let mut options = level.options(SPAWN, &[]);
            options.speed = (round % 2 == 0).then_some(6.0);
            if depth < climb {
                level.assert_sound(&options);
            } else {
                let trap = level.only(&options, Rule::Stuck, [x + width / 2.0, -depth, z + length / 2.0], 0.8);
                assert!(trap.severity == Severity::Error && trap.parts == ["Pit"], "{trap:#?}");
                assert!(trap.size <= width * length && trap.size >= 0.8 * (width - 1.0) * (length - 1.0), "{trap:#?}");
                assert!((level.plan(trap.path[trap.path.len() - 1]).y + depth).abs() < 0.01);
            }
        }
    }
}

#[test]
fn a_pit_with_a_goal_a_spawn_or_a_death_in_it_is_no_trap() {
    let level = pit([0.0, 0.0], [3.0, 3.0], 2.0);
    let bottom = [1.5, -2.0, 1.5];
    level.assert_sound(&level.options(SPAWN, &[bottom]));
    let mut options = level.options(SPAWN, &[]);
    options.more_spawns = vec![bottom.into()];
    level.assert_sound(&options);
    (options.more_spawns, options.kill_height) = (Vec::new(), Some(-1.5));
    level.assert_sound(&options);
    (options.kill_height, options.kill) = (Some(-2.5), NameFilter::new(["Lava"]));
    level.only(&options, Rule::Stuck, bottom, 1.0);
    level.clone().block("Lava", [2.5, -2.0, 2.5], [3.0, -1.0, 3.0]).assert_sound(&options);
    level.block("Lava", [0.0, 2.5, 0.0], [3.0, 2.6, 3.0]).only(&options, Rule::Stuck, bottom, 1.0);
}

#[test]
fn a_fall_into_a_kill_volume_is_no_leak_but_one_past_it_is() {
    let under = |x: f64| shaft([0.0, 0.0], [3.0, 3.0]).block("Lava", [-1.0, -9.0, -1.0], [x, -8.0, 4.0]);
    let mut options = under(4.0).options(SPAWN, &[]);
    options.kill = NameFilter::new(["Lava"]);
    under(4.0).assert_sound(&options);
    under(1.0).only(&options, Rule::Leak, [1.5, 0.0, 1.5], 1.5);
}

#[test]
fn a_kill_volume_across_the_way_ends_it_and_a_spawn_in_one_is_refused() {
    let level = Level::floor(6.0).four_walls(6.0).block("Lava", [0.0, -1.0, -6.0], [1.0, 0.5, 6.0]);
    let mut options = level.options(SPAWN, &[[4.0, 0.0, 0.0]]);
    options.kill = NameFilter::new(["Lava"]);
    let finding = level.only(&options, Rule::Unreachable, [-0.4, 0.0, 0.0], 6.0);
    assert!(finding.message.contains("kill"), "{}", finding.message);
    options.spawn = Some(dvec3(0.1, 0.0, 0.0));
    assert!(check(level.mesh(), &options).unwrap_err().to_string().contains("kill volume"));
}

#[test]
fn a_leap_from_a_block_in_a_pit_is_a_way_out() {
    let level = pit([-2.0, -2.0], [4.0, 4.0], 2.0).block("Block", [0.5, -2.0, 0.5], [1.5, -1.0, 1.5]).jumping(1.2, 0);
    let mut options = level.options(SPAWN, &[]);
    level.only(&options, Rule::Stuck, [1.0, -2.0, 1.0], 2.0);
    options.speed = Some(5.0);
    level.assert_sound(&options);
}

#[test]
fn a_crevice_between_steep_faces_wedges_the_agent_unless_it_is_shallow() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..8 {
        let degrees = between(&mut rng, 55.0, 78.0);
        let deep = between(&mut rng, 3.0, 5.0);
        // In the shallow one, the round base sinks by a finger's length.
        for depth in [deep, 0.4 / degrees.to_radians().cos() - 0.25] {
            let half = depth / degrees.to_radians().tan();
            let side = |x: f64| {
                quad([dvec3(x, 0.0, -2.0), dvec3(x, 0.0, 2.0), dvec3(0.0, -depth, 2.0), dvec3(0.0, -depth, -2.0)])
            };
            let level = (shaft([-half, -2.0], [half, 2.0]).with("Crevice", side(-half)).with("Crevice", side(half)))
                .jumping(1.2, 0)
                .anywhere(&mut rng);
            if depth == deep {
                let trap = level.only(&level.options(SPAWN, &[]), Rule::Stuck, [0.0, -depth, 0.0], 2.6);
                assert!(trap.message.contains("wedged") && trap.parts.contains(&"Crevice".into()), "{trap:#?}");
            } else {
                level.assert_sound(&level.options(SPAWN, &[]));
            }
        }
    }
}

#[test]
fn a_slot_that_the_agent_can_walk_out_of_is_no_trap_however_tight() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..24 {
        let width = between(&mut rng, 0.7, 0.95);
        let level = (Level::floor(5.0).four_walls(5.0).block("Crate", [-2.0, 0.0, -2.0], [0.0, 1.0, 2.0]))
            .block("Crate", [width, 0.0, -2.0], [2.5, 1.0, 2.0])
            .anywhere(&mut rng);
        let mut options = level.options([-1.0, 1.0, 0.0], &[]);
        options.more_spawns = vec![level.point([-3.5, 0.0, -3.5])];
        level.assert_sound(&options);
    }
}

#[test]
fn a_large_lower_floor_is_a_warning_until_it_is_backstage_or_there_is_a_goal() {
    let arena = || Level::floor(10.0).four_walls(10.0);
    let level = arena().block("Balcony", [-9.8, 0.0, -9.8], [-6.0, 2.0, -6.0]);
    let (spawn, middle) = ([-8.0, 2.0, -8.0], [0.0; 3]);
    let severity = |level: &Level, goals| level.only(&level.options(spawn, goals), Rule::Stuck, middle, 6.0).severity;
    assert_eq!(severity(&level, &[]), Severity::Warning);
    assert_eq!(severity(&level, &[[-7.0, 2.0, -7.0]]), Severity::Error);
    let behind = arena().sheet("Room", [-8.5, -8.5], [3.0, 3.0], 2.0);
    assert_eq!(severity(&behind, &[]), Severity::Error);
}

#[test]
fn a_box_that_has_lost_its_top_is_a_solid_to_fall_into() {
    let mut open = crate::support::cuboid(dvec3(0.0, -5.0, 0.0), dvec3(3.0, 0.0, 3.0));
    open.drain(6..8);
    let level = shaft([-0.1, -0.1], [3.1, 3.1]).with("Box", open).block("Base", [-1.0, -7.0, -1.0], [4.0, -5.5, 4.0]);
    let trap = level.only(&level.options(SPAWN, &[]), Rule::Stuck, [1.5, -5.0, 1.5], 1.0);
    assert!(trap.message.contains("into a solid"), "{}", trap.message);
}

#[test]
fn an_island_suggests_a_kill_height_and_a_gap_in_a_wall_does_not() {
    let island = Level::floor(6.0);
    assert!(island.play(&island.options(SPAWN, &[])).findings()[0].message.ends_with("give --kill-height -4"));
    let yard = island.three_walls(6.0);
    assert!(!yard.play(&yard.options(SPAWN, &[])).findings()[0].message.contains("kill"));
}

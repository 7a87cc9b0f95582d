//! The `leak` rule: each planted opening is found once, and its sound twin raises nothing.

use colliscope::check::{CheckError, CheckOptions, Finding, Rule, check};
use colliscope::geometry::Triangle;
use colliscope::glam::{DVec3, dvec3};
use colliscope::query::{Collider, Shape};
use fastrand::Rng;

use crate::level::Level;
use crate::support::{between, quad};

const SPAWN: [f64; 3] = [-2.0, 0.0, -1.5];

fn try_leaks(level: &Level, spawn: [f64; 3]) -> Result<Vec<Finding>, CheckError> {
    let mut options = CheckOptions::default();
    (options.world, options.rules, options.spawn) = (level.world, vec![Rule::Leak], Some(level.point(spawn)));
    Ok(check(level.mesh(), &options)?.findings().to_vec())
}

/// The leaks, each with a path that starts at the spawn, touches nothing, never hovers and ends over nothing.
#[track_caller]
fn leaks(level: &Level, spawn: [f64; 3]) -> Vec<Finding> {
    let leaks = try_leaks(level, spawn).unwrap();
    let (collider, agent, up) = (Collider::new(level.mesh()), level.world.agent, level.world.up);
    let (body, waist) = (Shape::capsule(agent.radius, agent.height, up).unwrap(), up.vector() * agent.height / 2.0);
    for Finding { path, .. } in &leaks {
        assert!(level.plan(path[0]).distance(spawn.into()) < 0.15);
        for leg in path.windows(2) {
            assert_eq!(collider.sweep(leg[0] + waist, leg[1] + waist, body), None);
            let is_level = (level.plan(leg[1]) - level.plan(leg[0])).with_y(0.0).length() > 0.3;
            let middle = leg[0].midpoint(leg[1]) + waist;
            assert!(!is_level || collider.sweep(middle, middle - up.vector() * agent.step, body).is_some());
        }
        let end = path[path.len() - 1] + waist;
        assert_eq!(collider.sweep(end, end - 100.0 * waist, body), None);
    }
    leaks
}

#[track_caller]
fn assert_one_leak(level: &Level, spawn: [f64; 3], near: [f64; 3], width: f64) {
    let found = leaks(level, spawn);
    assert_eq!(found.len(), 1, "{found:#?}");
    assert!(level.plan(found[0].position).distance(near.into()) < 0.3, "{:#?}", found[0]);
    assert!((found[0].size / level.world.units.metres(width) - 1.0).abs() < 0.03, "{:#?}", found[0]);
}

/// An 8 m room whose east wall has a gap at z = 1, on a floor that runs `apron` past the walls.
fn room_with_gap(width: f64, apron: f64) -> Level {
    (Level::floor(4.0 + apron).three_walls(4.0))
        .block("EastLeft", [3.8, 0.0, -4.0], [4.0, 3.0, 1.0 - width / 2.0])
        .block("EastRight", [3.8, 0.0, 1.0 + width / 2.0], [4.0, 3.0, 4.0])
}

const GAP: [f64; 3] = [3.9, 0.0, 1.0];

/// A walled 8 m room with a rectangular hole about (1, 1).
fn room_with_hole(width: f64, length: f64) -> Level {
    let ([x0, x1], [z0, z1]) = ([1.0 - width / 2.0, 1.0 + width / 2.0], [1.0 - length / 2.0, 1.0 + length / 2.0]);
    (Level::empty().four_walls(4.0).sheet("Floor", [-4.0, -4.0], [x0, 4.0], 0.0))
        .sheet("Floor", [x1, -4.0], [4.0, 4.0], 0.0)
        .sheet("Floor", [x0, -4.0], [x1, z0], 0.0)
        .sheet("Floor", [x0, z1], [x1, 4.0], 0.0)
}

fn fence(x: f64, [z0, z1]: [f64; 2], height: f64) -> Vec<Triangle> {
    quad([dvec3(x, 0.0, z0), dvec3(x, height, z0), dvec3(x, height, z1), dvec3(x, 0.0, z1)])
}

#[test]
fn a_gap_of_95_cm_is_found_and_one_of_70_is_not_at_any_angle() {
    let mut rng = Rng::with_seed(1);
    assert_one_leak(&room_with_gap(0.95, 0.0), SPAWN, GAP, 0.95);
    for _ in 0..30 {
        assert_one_leak(&room_with_gap(0.95, 0.0).anywhere(&mut rng), SPAWN, GAP, 0.95);
        assert_eq!(leaks(&room_with_gap(0.7, 0.0).anywhere(&mut rng), SPAWN), []);
    }
}

#[test]
fn a_gap_between_sheets_is_measured_too() {
    let mut rng = Rng::with_seed(2);
    let room = |width: f64| {
        (Level::floor(4.0).three_walls(4.0).with("Fence", fence(4.0, [-4.0, 1.0 - width / 2.0], 3.0)))
            .with("Fence", fence(4.0, [1.0 + width / 2.0, 4.0], 3.0))
    };
    for _ in 0..8 {
        assert_one_leak(&room(0.95).anywhere(&mut rng), SPAWN, [4.0, 0.0, 1.0], 0.95);
        assert_eq!(leaks(&room(0.7).anywhere(&mut rng), SPAWN), []);
    }
}

#[test]
fn a_gap_is_measured_whatever_its_width_and_the_floor_outside() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..20 {
        let (width, apron) = (between(&mut rng, 1.0, 4.5), between(&mut rng, 0.0, 2.0));
        assert_one_leak(&room_with_gap(width, apron).anywhere(&mut rng), SPAWN, GAP, width);
    }
}

#[test]
fn two_gaps_are_two_findings_even_onto_one_ledge() {
    let mut rng = Rng::with_seed(4);
    for apron in [0.0, 0.15, 1.0].repeat(3) {
        let level = (Level::floor(4.0 + apron).three_walls(4.0).block("East", [3.8, 0.0, -4.0], [4.0, 3.0, -2.5]))
            .block("East", [3.8, 0.0, -1.5], [4.0, 3.0, 0.5])
            .block("East", [3.8, 0.0, 2.0], [4.0, 3.0, 4.0]);
        let mut widths: Vec<_> =
            leaks(&level.anywhere(&mut rng), SPAWN).iter().map(|leak| (leak.size * 10.0).round()).collect();
        widths.sort_by(f64::total_cmp);
        assert_eq!(widths, [10.0, 15.0], "with {apron} m of floor outside");
    }
}

#[test]
fn a_hole_of_95_cm_is_found_and_a_slot_of_70_is_not() {
    let mut rng = Rng::with_seed(5);
    for (width, length) in [(0.95, 0.95), (0.95, 3.0), (2.0, 2.0), (3.0, 4.0)].repeat(4) {
        assert_one_leak(&room_with_hole(width, length).anywhere(&mut rng), SPAWN, [1.0, 0.0, 1.0], width);
        assert_eq!(leaks(&room_with_hole(0.7, length).anywhere(&mut rng), SPAWN), []);
    }
}

#[test]
fn a_hole_over_a_sound_cellar_is_no_leak() {
    let cellar = crate::support::cuboid(dvec3(-4.0, -4.0, -4.0), dvec3(4.0, 4.0, 4.0));
    assert_eq!(leaks(&room_with_hole(2.0, 2.0).with("Shell", cellar).flipped("Shell"), SPAWN), []);
}

#[test]
fn a_sill_of_25_cm_is_stepped_over_and_one_of_60_is_not() {
    let mut rng = Rng::with_seed(6);
    let solid = |height| room_with_gap(1.2, 0.0).block("Sill", [3.8, 0.0, 0.4], [4.0, height, 1.6]);
    let thin = |height| room_with_gap(1.2, 0.0).with("Sill", fence(3.9, [0.4, 1.6], height));
    for _ in 0..6 {
        for sill in [solid, thin] {
            assert_one_leak(&sill(0.25).anywhere(&mut rng), SPAWN, [3.9, 0.2, 1.0], 1.2);
            for height in [0.4, 0.6] {
                assert_eq!(leaks(&sill(height).anywhere(&mut rng), SPAWN), [], "{height} m");
            }
        }
    }
}

#[test]
fn a_jump_or_a_crate_gets_over_a_low_wall() {
    let low_wall = |height| room_with_gap(2.0, 0.0).block("Low", [3.8, 0.0, 0.0], [4.0, height, 2.0]);
    let jumping = |mut level: Level| {
        level.world.agent.jump = 1.0;
        level
    };
    assert_eq!(leaks(&jumping(low_wall(0.9)), SPAWN).len(), 1);
    assert_eq!(leaks(&jumping(low_wall(1.1)), SPAWN), []);
    assert_eq!(leaks(&low_wall(0.6).block("Crate", [3.0, 0.0, 0.5], [3.8, 0.3, 1.5]), SPAWN).len(), 1);
}

#[test]
fn a_doorway_too_low_for_the_agent_is_no_leak() {
    let lintel = |height| room_with_gap(2.0, 0.0).block("Lintel", [3.8, height, 0.0], [4.0, 3.0, 2.0]);
    assert_one_leak(&lintel(1.9), SPAWN, GAP, 2.0);
    assert_eq!(leaks(&lintel(1.7), SPAWN), []);
}

#[test]
fn a_bank_is_climbed_only_up_to_the_agents_slope() {
    let mut rng = Rng::with_seed(7);
    let bank = |degrees: f64| {
        let foot = 4.0 - 2.0 / degrees.to_radians().tan();
        let ramp = quad([dvec3(foot, 0.0, -4.0), dvec3(foot, 0.0, 4.0), dvec3(4.0, 2.0, 4.0), dvec3(4.0, 2.0, -4.0)]);
        Level::floor(4.0).three_walls(4.0).with("Bank", ramp)
    };
    for _ in 0..5 {
        assert_eq!(leaks(&bank(43.0).anywhere(&mut rng), SPAWN).len(), 1);
        assert_eq!(leaks(&bank(50.0).anywhere(&mut rng), SPAWN), []);
    }
}

#[test]
fn the_whole_rim_of_an_open_terrain_is_one_finding() {
    let mut rng = Rng::with_seed(8);
    for roughness in [0.0, 0.5, 1.5, 2.5] {
        let hills = Level::terrain(12, |x, z| roughness * (x / 2.0).sin() * (z / 2.0).sin());
        let level = hills.block("Rock", [11.0, -3.0, 0.0], [13.0, 5.0, 2.0]).anywhere(&mut rng);
        let found = leaks(&level, [0.0; 3]);
        assert_eq!(found.len(), 1, "roughness {roughness}: {found:#?}");
        assert!(found[0].size > 24.0);
        assert!((level.plan(found[0].position).with_y(0.0).abs().max_element() - 12.0).abs() < 0.01);
    }
}

#[test]
fn a_window_upstairs_leaks_only_while_the_stairs_lead_to_it() {
    let house = (Level::floor(6.0).block("Upstairs", [2.0, 2.8, -6.0], [6.0, 3.0, 6.0]))
        .block("West", [-6.0, 0.0, -6.0], [-5.8, 6.0, 6.0])
        .block("North", [-6.0, 0.0, -6.0], [6.0, 6.0, -5.8])
        .block("South", [-6.0, 0.0, 5.8], [6.0, 6.0, 6.0])
        .block("East", [5.8, 0.0, -6.0], [6.0, 3.0, 6.0])
        .block("East", [5.8, 3.0, -6.0], [6.0, 6.0, 2.0])
        .block("East", [5.8, 3.0, 3.0], [6.0, 6.0, 6.0]);
    let mut rng = Rng::with_seed(9);
    let downstairs = [4.0, 0.0, 2.5];
    assert_eq!(leaks(&house.clone().anywhere(&mut rng), downstairs), []);
    for step in [[0.3, 0.2], [0.25, 0.3]] {
        let count = (3.0_f64 / step[1]).round();
        let level = house.clone().stairs(2.0 - count * step[0], count as u32, step).anywhere(&mut rng);
        assert_one_leak(&level, downstairs, [5.9, 3.0, 2.5], 1.0);
    }
}

#[test]
fn a_drop_leads_to_the_storey_below() {
    let level = room_with_gap(1.0, 0.0).sheet("Loft", [-3.8, -3.8], [-1.0, 0.0], 2.0);
    assert_one_leak(&level, [-2.0, 2.0, -1.5], GAP, 1.0);
}

#[test]
fn floors_may_be_wound_either_way_or_sunk_into_each_other() {
    let odd = |level: Level| level.flipped("Floor").block("Slab", [-3.0, -0.5, -3.0], [2.0, 0.0, 2.0]);
    assert_one_leak(&odd(room_with_gap(0.95, 0.0)), SPAWN, GAP, 0.95);
    assert_eq!(leaks(&odd(room_with_gap(0.7, 0.0)), SPAWN), []);
}

#[test]
fn the_leak_is_the_same_in_centimetres_with_z_up_far_from_zero() {
    assert_one_leak(&room_with_gap(0.95, 0.0).surveyed(), SPAWN, GAP, 0.95);
    assert_eq!(leaks(&room_with_gap(0.7, 0.0).surveyed(), SPAWN), []);
}

#[test]
fn the_findings_are_the_same_on_any_number_of_threads() {
    let level = room_with_gap(1.0, 0.5).anywhere(&mut Rng::with_seed(10));
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| leaks(&level, SPAWN))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_bad_spawn_names_the_cause_and_a_place_that_works() {
    let level = Level::floor(4.0).four_walls(4.0).block("Rock", [0.0, 0.0, -1.5], [3.0, 3.0, 1.5]);
    for (spawn, cause) in [([1.0, 0.0, 0.0], "inside a solid"), ([-20.0, 0.0, 0.0], "nothing under it")] {
        let message = try_leaks(&level, spawn).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        let (_, place) = message.split_once("the nearest place to stand is ").unwrap();
        let place = DVec3::from_slice(&place.split(',').map(|number| number.parse().unwrap()).collect::<Vec<f64>>());
        assert!(try_leaks(&level, place.into()).is_ok());
    }
}

#[test]
fn a_balcony_over_a_hole_adds_no_finding() {
    let level = room_with_hole(3.0, 3.0).sheet("Balcony", [-2.5, 0.0], [0.5, 2.0], 2.0);
    assert_one_leak(&level, [-1.5, 2.0, 1.0], [1.0, 0.0, 1.0], 3.0);
}

#[test]
fn a_hill_is_not_taken_for_a_hole() {
    let found = leaks(&Level::terrain(10, |x, z| 4.0 - 0.02 * (x * x + z * z)), [0.0, 4.0, 0.0]);
    assert!(found.len() == 1 && found[0].message.contains("open edge"), "{found:#?}");
}

#[test]
fn a_spawn_in_a_pillar_or_a_cupboard_of_a_single_sided_room_is_inside_a_solid() {
    let shell = crate::support::cuboid(dvec3(-4.0, 0.0, -4.0), dvec3(4.0, 3.0, 4.0));
    let room = (Level::empty().with("Room", shell).flipped("Room").block("Pillar", [-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]))
        .block("Cupboard", [2.0, 0.0, 2.0], [4.0, 2.5, 4.0]);
    assert_eq!(leaks(&room, SPAWN), []);
    for spawn in [[0.0; 3], [3.0, 0.0, 3.0]] {
        assert!(try_leaks(&room, spawn).unwrap_err().to_string().contains("inside a solid"));
    }
}

#[test]
fn crates_along_an_open_rim_do_not_part_it_into_gaps() {
    let ring = (-1..=1).flat_map(|x| (-1..=1).map(move |z| [x, z])).filter(|&at| at != [0, 0]);
    let level = ring.map(|at| at.map(|index| 3.5 * f64::from(index))).fold(Level::floor(5.5), |level, [x, z]| {
        level.block("Crate", [x - 0.4, 0.0, z - 0.4], [x + 0.4, 1.0, z + 0.4])
    });
    assert_eq!(leaks(&level, SPAWN).len(), 1);
}

#[test]
fn floor_that_is_missing_against_a_wall_is_one_hole() {
    let mut rng = Rng::with_seed(11);
    let room = || Level::empty().four_walls(4.0).sheet("Floor", [-4.0, -4.0], [2.3, 4.0], 0.0);
    for _ in 0..12 {
        assert_one_leak(&room().anywhere(&mut rng), SPAWN, [3.05, 0.0, 0.0], 1.5);
        let corner = room().sheet("Floor", [2.3, -4.0], [4.0, 2.3], 0.0);
        assert_one_leak(&corner.anywhere(&mut rng), SPAWN, [3.05, 0.0, 3.05], 1.5);
    }
}

#[test]
fn a_missing_wall_is_as_wide_as_the_room() {
    let found = leaks(&Level::floor(10.0).three_walls(10.0).anywhere(&mut Rng::with_seed(12)), SPAWN);
    assert!(found.len() == 1 && (found[0].size - 19.6).abs() < 0.6, "{found:#?}");
}

#[test]
fn a_square_hole_is_one_finding_whose_id_does_not_depend_on_the_order_of_faces() {
    let mut rng = Rng::with_seed(13);
    let squares = (0..64).map(|index| [index / 8, index % 8].map(|step| f64::from(step) - 4.0));
    let squares: Vec<[f64; 2]> = squares.filter(|&corner| corner != [0.0, 0.0]).collect();
    let ids = [(); 8].map(|()| {
        let mut squares = squares.clone();
        rng.shuffle(&mut squares);
        let level = (squares.into_iter()).fold(Level::empty().four_walls(4.0), |level, [x, z]| {
            level.sheet("Floor", [x, z], [x + 1.0, z + 1.0], 0.0)
        });
        let mut options = CheckOptions::default();
        (options.rules, options.spawn) = (vec![Rule::Leak, Rule::Hole], Some(SPAWN.into()));
        let report = check(level.mesh(), &options).unwrap();
        assert!(report.findings().len() == 1 && report.findings()[0].rule == Rule::Leak, "{report}");
        report.findings()[0].id.clone()
    });
    assert!(ids.iter().all(|id| *id == ids[0]), "{ids:?}");
}

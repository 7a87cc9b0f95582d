//! Leaps: what is in range is crossed, what is not is not, and a chain of props leads over a fence.

use colliscope::check::{BlockedBy, Rule};
use fastrand::Rng;

use crate::level::Level;
use crate::support::between;

const SPAWN: [f64; 3] = [-1.5, 0.0, 0.0];

/// Two small platforms, the second `gap` further along x and `rise` higher.
fn platforms(gap: f64, rise: f64) -> (Level, [f64; 3]) {
    let near = Level::empty().block("Near", [-3.0, -0.5, -1.0], [0.0, 0.0, 1.0]);
    (near.block("Far", [gap, rise - 0.5, -1.0], [gap + 2.0, rise, 1.0]), [gap + 1.0, rise, 0.0])
}

/// By the schoolbook, with each jump gaining as much as the others.
fn longest_leap(speed: f64, jump: f64, jumps: u32, gravity: f64, rise: f64) -> f64 {
    let fall = |height: f64| (2.0 * height / gravity).sqrt();
    speed * f64::from(jumps) * (fall(jump) + fall(jump - rise / f64::from(jumps)))
}

#[test]
fn a_gap_of_85_percent_of_the_longest_leap_is_crossed_and_one_that_no_arc_spans_is_not() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        let [speed, jump, gravity] =
            [(3.0, 10.0), (0.5, 2.0), (9.0, 25.0)].map(|(low, high)| between(&mut rng, low, high));
        let jumps = rng.u32(1..=2);
        let rise = if rng.bool() { 0.0 } else { between(&mut rng, -4.0, 0.9 * jump * f64::from(jumps)) };
        let longest = longest_leap(speed, jump, jumps, gravity, rise);
        // The round base can lean 0.28 m out at each end, and its feet are then 0.12 m lower.
        let beyond = longest_leap(speed, jump, jumps, gravity, rise - 0.12) + 0.6;
        for gap in [0.85 * longest, beyond] {
            let (level, goal) = platforms(gap, rise);
            let level = level.jumping(jump, jumps - 1).anywhere(&mut rng);
            let mut options = level.platformer(SPAWN, &[goal], speed);
            options.gravity = Some(gravity);
            let report = level.play(&options);
            assert_eq!(report.goals()[0].reached, gap < longest, "{gap} of {longest}, rising {rise}: {report}");
        }
    }
}

#[test]
fn a_gap_is_measured_against_the_leap() {
    let (level, goal) = platforms(8.0, 0.0);
    let level = level.jumping(1.2, 0).anywhere(&mut Rng::with_seed(2));
    let finding = level.only(&level.platformer(SPAWN, &[goal], 6.0), Rule::Unreachable, [0.0; 3], 1.1);
    assert!(finding.blocked_by == Some(BlockedBy::Gap) && (finding.size - 8.0).abs() < 0.05, "{finding:#?}");
    assert!(finding.message.ends_with("a gap of 8 m; the agent leaps 5.94 m"), "{}", finding.message);
}

#[test]
fn a_leap_needs_headroom_and_ducks_under_what_it_can() {
    let mut rng = Rng::with_seed(3);
    // At 6 m/s, a 3 m gap takes an arc 0.31 m high, or 0.2 m from edges that the agent leans over.
    for (ceiling, is_crossed) in [(2.3, true), (1.85, false)].repeat(4) {
        let (level, goal) = platforms(3.0, 0.0);
        let level = level.block("Roof", [-9.0, ceiling, -9.0], [12.0, 5.0, 9.0]).jumping(1.2, 0).anywhere(&mut rng);
        assert_eq!(level.play(&level.platformer(SPAWN, &[goal], 6.0)).goals()[0].reached, is_crossed);
    }
}

#[test]
fn no_leap_passes_through_a_wall_or_a_kill_volume() {
    for name in ["Wall", "Lava"] {
        let (level, goal) = platforms(3.0, 0.0);
        let level = level.block(name, [1.45, -9.0, -9.0], [1.55, 9.0, 9.0]).jumping(1.2, 0);
        let mut options = level.platformer(SPAWN, &[goal], 6.0);
        options.kill = colliscope::NameFilter::new(["Lava"]);
        assert!(!level.play(&options).goals()[0].reached, "{name}");
    }
}

#[test]
fn a_chain_of_props_over_a_fence_is_a_leak_that_names_the_foothold() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..10 {
        let (z, apart) = (between(&mut rng, -1.0, 1.0), between(&mut rng, 1.2, 2.5));
        let yard = |crate_height: f64| {
            (Level::floor(9.0).four_walls(9.0).jumping(1.2, 0))
                .block("Barrel", [5.5 - 2.0 * apart, 0.0, z], [6.1 - 2.0 * apart, 1.0, z + 0.6])
                .block("Crate", [7.5 - apart, 0.0, z], [8.3 - apart, crate_height, z + 0.8])
        };
        let level = yard(2.0).anywhere(&mut rng);
        let mut options = level.options([-5.0, 0.0, 0.0], &[]);
        options.speed = Some(5.0);
        let leak = level.only(&options, Rule::Leak, [9.0, 3.0, z], 3.5);
        assert!(
            leak.message.contains("Barrel to Crate to East") && leak.message.contains("move Crate"),
            "{}",
            leak.message
        );

        let mut sound = yard(1.7);
        sound.file_from_plan = level.file_from_plan;
        sound.assert_sound(&options);
        options.speed = None;
        level.assert_sound(&options);
    }
}

#[test]
fn a_hillside_of_open_ground_is_a_foothold_too() {
    let hill = |height: f64| Level::terrain(14, move |x, z| height * (-(x * x + z * z) / 40.0).exp());
    for (height, is_reached) in [(3.5, true), (1.0, false)] {
        let level = hill(height).block("Pillar", [6.0, -1.0, -0.5], [7.0, 3.5, 0.5]).jumping(1.0, 0);
        let options = level.platformer([-10.0, level_height(height), 0.0], &[[6.5, 3.5, 0.0]], 7.0);
        assert_eq!(level.play(&options).goals()[0].reached, is_reached);
    }
}

fn level_height(hill: f64) -> f64 {
    hill * (-2.5_f64).exp()
}

#[test]
fn jumps_in_the_air_add_up_to_a_ledge_even_without_a_speed() {
    for (air_jumps, is_reached) in [(0, false), (1, true)] {
        let level = Level::floor(4.0).block("Ledge", [1.0, 0.0, -1.0], [3.0, 1.8, 1.0]).jumping(1.0, air_jumps);
        assert_eq!(level.play(&level.options(SPAWN, &[[2.0, 1.8, 0.0]])).goals()[0].reached, is_reached);
    }
}

#[test]
fn a_leap_is_the_same_in_centimetres_with_z_up_far_from_zero() {
    let (level, goal) = platforms(4.5, 0.5);
    let level = level.surveyed().jumping(120.0, 0);
    let mut options = level.options(SPAWN, &[goal]);
    (options.speed, options.kill_height) = (Some(600.0), Some(-1000.0));
    assert_eq!(level.assert_sound(&options).goals()[0].flights.len(), 1);
}

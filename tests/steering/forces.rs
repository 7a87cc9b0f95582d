//! What the map holds.

use colliscope::glam::{DVec3, dvec3};
use colliscope::steering::{Falloff, NoGoZone};
use fastrand::Rng;

use crate::level::Level;
use crate::support::{between, quad};

const START: [f64; 3] = [-6.0, 0.0, 0.0];

fn post() -> Level {
    Level::floor(10.0).block("Post", [-0.5, 0.0, -0.5], [0.5, 3.0, 0.5])
}

#[track_caller]
fn assert_near(force: DVec3, expected: DVec3) {
    assert!(force.distance(expected) <= 0.04 * expected.length(), "{force} is not {expected}");
}

#[test]
fn the_force_matches_the_nearest_point_of_a_turned_box() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20 {
        let half = dvec3(between(&mut rng, 0.05, 3.0), 0.0, between(&mut rng, 0.05, 3.0));
        let level = Level::floor(10.0).block("Box", [-half.x, 0.0, -half.z], [half.x, 2.0, half.z]).anywhere(&mut rng);
        let mapped = level.map(START);
        for _ in 0..300 {
            let at = dvec3(between(&mut rng, -6.0, 6.0), 0.0, between(&mut rng, -6.0, 6.0));
            let away = at - at.clamp(-half, half);
            match away.length() {
                0.6..1.98 => assert_near(mapped.force(at.into()), away * 0.8 / away.length_squared()),
                0.12..0.6 => assert!(mapped.force(at.into()).length() < 1.05 * 0.8 / away.length(), "at {at}"),
                2.01.. => assert_eq!(mapped.force(at.into()), DVec3::ZERO),
                _ => {}
            }
        }
    }
}

#[test]
fn the_centre_falloff_goes_by_the_distance_from_the_centre() {
    let level = post();
    let mut mapped = level.map(START);
    mapped.tuning.falloff = Falloff::Center;
    assert_near(mapped.force([1.0, 0.0, 0.4]), 2.0 * mapped.force([2.0, 0.0, 0.8]));
    assert_near(mapped.force([2.0, 0.0, 0.4]).normalize(), dvec3(2.0, 0.0, 0.4).normalize());
    assert_eq!(mapped.force([2.6, 0.0, 0.0]), DVec3::ZERO);
}

#[test]
fn the_force_is_finite_and_outward_on_and_inside_an_obstacle() {
    let level = post();
    let mut mapped = level.map(START);
    for falloff in [Falloff::Surface, Falloff::Center] {
        mapped.tuning.falloff = falloff;
        assert!(mapped.force([0.0; 3]).length() < 20.0);
        for x in [0.35, 0.5] {
            assert!((1.0..20.0).contains(&mapped.force([x, 0.0, 0.0]).x));
        }
    }
}

#[test]
fn each_side_of_a_sheet_is_pushed_its_own_way() {
    let sheet = quad([dvec3(0.0, 0.0, -3.0), dvec3(0.0, 3.0, -3.0), dvec3(0.0, 3.0, 3.0), dvec3(0.0, 0.0, 3.0)]);
    let mut rng = Rng::with_seed(2);
    for _ in 0..10 {
        let level = Level::floor(10.0).with("Fence", sheet.clone()).anywhere(&mut rng);
        let mapped = level.map(START);
        assert_near(mapped.force([0.4, 0.0, 1.0]), DVec3::X * 2.0);
        assert_near(mapped.force([-0.4, 0.0, 1.0]), DVec3::X * -2.0);
    }
}

#[test]
fn the_heading_scales_the_force_by_how_squarely_it_opposes_it() {
    let level = post();
    let mut mapped = level.map(START);
    let at = dvec3(1.5, 0.0, 0.0);
    for (heading, share) in [(-DVec3::X, 1.0), (dvec3(-1.0, 0.0, 3_f64.sqrt()), 0.5), (DVec3::Z, 0.0), (DVec3::X, 0.0)]
    {
        assert!((mapped.map.force(at, Some(heading), &mapped.tuning).x - 0.8 * share).abs() < 0.01);
    }
    mapped.tuning.heading_weight = false;
    assert_near(mapped.map.force(at, Some(DVec3::X), &mapped.tuning), DVec3::X * 0.8);
}

#[test]
fn strength_reach_and_zones_change_without_a_new_map() {
    let level = post();
    let mut mapped = level.map(START);
    (mapped.tuning.strength, mapped.tuning.reach) = (2.0, 6.0);
    assert_near(mapped.force([5.5, 0.0, 0.0]), DVec3::X * 0.4);
    mapped.tuning.zones.push(NoGoZone { center: dvec3(5.5, 0.0, 3.0), radius: 2.0 });
    assert_near(mapped.force([5.5, 0.0, 0.0]), DVec3::Z * -2.0);
}

#[test]
fn only_what_blocks_the_agent_repels_even_in_one_part() {
    let repels = |low: f64, high: f64| {
        let level = Level::floor(10.0).block("Thing", [-1.0, low, -1.0], [1.0, high, 1.0]).into_one_part();
        level.map(START).force([2.0, 0.0, 0.0]) != DVec3::ZERO
    };
    assert!(!repels(0.0, 0.25), "a kerb");
    assert!(repels(0.0, 0.45), "a crate");
    assert!(repels(1.2, 1.3), "a shelf");
    assert!(!repels(2.0, 2.3), "a beam overhead");
    assert!(!repels(-2.0, -0.1), "a cellar");
}

#[test]
fn named_parts_alone_repel_even_when_flat() {
    let level = post().sheet("Lava", [4.0, 4.0], [7.0, 7.0], 0.0);
    let mapped = level.try_map(&["lava"], START).unwrap();
    assert_eq!(mapped.force([1.5, 0.0, 0.0]), DVec3::ZERO);
    assert_near(mapped.force([3.0, 0.0, 5.0]), DVec3::X * -0.8);
}

#[test]
fn the_start_picks_the_storey() {
    let level =
        post().sheet("Upstairs", [-10.0, -10.0], [10.0, 10.0], 3.0).block("Desk", [4.0, 3.0, 4.0], [5.0, 4.0, 6.0]);
    let (down, up) = (level.map(START), level.map([-6.0, 3.0, 0.0]));
    assert_near(down.force([1.5, 0.0, 0.0]), DVec3::X * 0.8);
    assert_eq!(down.force([3.0, 0.0, 5.0]), DVec3::ZERO);
    assert_eq!(up.force([1.5, 3.0, 0.0]), DVec3::ZERO);
    assert_near(up.force([3.0, 3.0, 5.0]), DVec3::X * -0.8);
    assert!(!down.map.covers(&down.collider, dvec3(-6.0, 3.0, 0.0)));
}

#[test]
fn the_force_is_the_same_in_centimetres_with_z_up_far_from_zero() {
    assert_near(post().surveyed().map(START).force([1.5, 0.0, 0.2]), DVec3::X * 0.8);
}

#[test]
fn bare_hills_have_no_force_even_at_their_rim() {
    let level = Level::terrain(8, |x, z| 1.3 * (x / 2.0).sin() * (z / 2.0).sin()).anywhere(&mut Rng::with_seed(3));
    let mapped = level.map([0.0; 3]);
    for (x, z) in (-8..=8).flat_map(|x| (-8..=8).map(move |z| (x, z))) {
        assert_eq!(mapped.force([x.into(), 0.0, z.into()]), DVec3::ZERO, "at {x}, {z}");
    }
}

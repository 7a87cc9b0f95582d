//! What levels are made of on purpose raises nothing.

use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DVec3, dvec3};
use fastrand::Rng;

use crate::scene::{Placement, Scene, ball, floor, moved, plain_floor, reversed, terrain, tile, without_side};
use crate::support::{between, cuboid, point, quad, rotation, transformed};

fn assert_sound(tumbled: bool, build: impl Fn(&mut Rng) -> Vec<Vec<Triangle>>) {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let scene = build(rng).into_iter().fold(Scene::default(), |scene, part| scene.with("Piece", part));
        let report = scene.check(&Placement::random(rng, tumbled), seed);
        assert!(report.findings().is_empty(), "seed {seed}:\n{report}");
    }
}

fn wooden_crate(rng: &mut Rng, bottom: f64) -> Vec<Triangle> {
    let min = dvec3(between(rng, 0.5, 3.5), bottom, between(rng, 0.5, 3.5));
    cuboid(min, (min + between(rng, 0.5, 2.0)).with_y(1.5))
}

/// Two floors with a gap along x = 0.
fn parted_floors(gap: f64) -> Vec<Vec<Triangle>> {
    vec![tile([-4.0, 0.0], [0.0, 4.0], 0.0), tile([gap, 4.0], [0.0, 4.0], 0.0)]
}

#[test]
fn the_rim_of_a_terrain_with_or_without_a_skirt() {
    assert_sound(true, |_| vec![terrain(8)]);
    assert_sound(true, |_| vec![without_side(cuboid(DVec3::ZERO, dvec3(20.0, 1.0, 20.0)), 2)]);
}

#[test]
fn closed_models_large_small_and_hollow() {
    assert_sound(true, |rng| vec![ball(DVec3::ZERO, rng.choice([0.001, 0.03, 1.0, 500.0]).unwrap())]);
    assert_sound(true, |_| vec![ball(DVec3::ZERO, 2.0), reversed(&ball(DVec3::ZERO, 1.5))]);
}

#[test]
fn pieces_that_sink_into_each_other() {
    assert_sound(true, |rng| {
        let mut piece = || {
            let place = DAffine3::from_rotation_translation(rotation(rng), point(rng, 1.0) + dvec3(3.0, 0.0, 3.0));
            transformed(&cuboid(DVec3::NEG_ONE, DVec3::ONE), place)
        };
        vec![piece(), piece(), piece(), terrain(6)]
    });
    assert_sound(true, |rng| {
        vec![tile([0.0, 4.0], [0.0, 4.0], 0.0), tile([between(rng, 3.0, 3.999), 8.0], [0.0, 4.0], 0.0)]
    });
}

#[test]
fn a_ramp_that_sinks_into_the_floor() {
    assert_sound(false, |rng| {
        let rise = between(rng, 0.05, 0.6);
        let ramp = moved(&cuboid(dvec3(1.0, -3.0, 1.0), dvec3(5.0, 0.0, 3.0)), |p| p + DVec3::Y * rise * (p.x - 2.0));
        vec![plain_floor(6), ramp]
    });
}

#[test]
fn a_crate_with_no_bottom_on_or_in_the_ground() {
    assert_sound(true, |rng| vec![plain_floor(6), without_side(wooden_crate(rng, 0.0), 2)]);
    assert_sound(true, |rng| vec![terrain(6), without_side(wooden_crate(rng, -0.8), 2)]);
    assert_sound(false, |rng| vec![without_side(wooden_crate(rng, 0.0), 2)]);
}

#[test]
fn a_crate_with_no_bottom_in_the_very_corner_of_a_floor() {
    assert_sound(true, |_| vec![tile([0.0, 6.0], [0.0, 6.0], 0.0), without_side(cuboid(DVec3::ZERO, DVec3::ONE), 2)]);
}

#[test]
fn a_crate_with_no_bottom_on_the_very_edges_of_a_tile() {
    assert_sound(true, |_| vec![plain_floor(6), without_side(cuboid(dvec3(2.0, 0.0, 2.0), dvec3(3.0, 1.0, 3.0)), 2)]);
}

#[test]
fn a_wall_with_no_bottom_that_overhangs_a_slab() {
    let slab = || cuboid(dvec3(0.0, -0.3, 0.0), dvec3(6.0, 0.0, 6.0));
    assert_sound(false, |_| vec![slab(), without_side(cuboid(dvec3(-0.5, 0.0, 1.0), dvec3(0.5, 3.0, 5.0)), 2)]);
}

#[test]
fn a_ring_of_single_walls_on_a_floor() {
    assert_sound(true, |rng| {
        let ring = without_side(without_side(wooden_crate(rng, 0.0), 3), 2);
        vec![plain_floor(6), if rng.bool() { reversed(&ring) } else { ring }]
    });
}

#[test]
fn flush_tiles_and_blocks_that_share_no_vertex() {
    assert_sound(true, |rng| {
        let jitter = |tile: &[Triangle]| {
            let offset = point(&mut rng.fork(), 0.000_02);
            moved(tile, |p| p + offset)
        };
        plain_floor(5).chunks(2).map(jitter).collect()
    });
    assert_sound(true, |_| {
        let corners = (0..9).map(|i| dvec3(f64::from(i / 3), 0.0, f64::from(i % 3)));
        corners.map(|min| cuboid(min, min + 1.0)).collect()
    });
}

#[test]
fn a_two_sided_fence_however_its_back_is_split() {
    assert_sound(true, |rng| {
        let panel = |z: f64| [(0.0, z), (0.0, z + 1.0), (1.0, z + 1.0), (1.0, z)].map(|(y, z)| dvec3(2.0, y, z));
        let panels = [1.0, 2.0, 3.0].map(panel);
        let same_diagonal = rng.bool();
        let back = |[a, b, c, d]: [DVec3; 4]| quad(if same_diagonal { [a, d, c, b] } else { [d, c, b, a] });
        vec![plain_floor(6), panels.map(quad).concat(), panels.map(back).concat()]
    });
}

#[test]
fn rooms_and_sky_boxes_that_face_inward() {
    let room = || reversed(&cuboid(DVec3::ZERO, dvec3(6.0, 3.0, 6.0)));
    assert_sound(true, |rng| vec![room(), wooden_crate(rng, 0.0)]);
    assert_sound(true, |_| vec![room(), cuboid(dvec3(2.0, -0.5, 2.0), dvec3(3.0, 3.5, 3.0))]);
    assert_sound(true, |rng| vec![without_side(room(), rng.usize(..6))]);
    assert_sound(true, |_| vec![terrain(6), reversed(&ball(DVec3::ZERO, 300.0))]);
}

#[test]
fn a_gap_that_is_backed_covered_or_buried() {
    assert_sound(false, |rng| {
        let closers = [
            tile([-0.5, 0.5], [0.0, 4.0], -0.06),
            cuboid(dvec3(-0.2, 0.0, -0.1), dvec3(0.2, 2.0, 4.1)),
            cuboid(dvec3(-1.0, -1.0, -1.0), dvec3(1.0, 1.0, 5.0)),
            without_side(cuboid(dvec3(-0.5, -0.5, -0.1), dvec3(0.5, 2.0, 4.1)), 2),
        ];
        [parted_floors(between(rng, 0.001, 0.04)), vec![rng.choice(closers).unwrap()]].concat()
    });
}

#[test]
fn gaps_and_steps_outside_the_limits() {
    assert_sound(true, |rng| parted_floors(rng.choice([0.000_05, 1.0]).unwrap()));
    assert_sound(false, |_| [parted_floors(0.06), vec![tile([-9.0, 9.0], [-9.0, 9.0], -3.0)]].concat());
    assert_sound(false, |rng| {
        let height = rng.choice([0.000_5, 0.06, 0.18]).unwrap();
        vec![plain_floor(6), cuboid(dvec3(1.5, -0.1, 1.5), dvec3(3.5, height, 3.5))]
    });
}

#[test]
fn a_hole_with_a_lid_a_patch_or_a_crate_over_it() {
    assert_sound(true, |rng| {
        let (min, max) = (dvec3(1.8, 0.0, 1.8), dvec3(3.2, 1.0, 3.2));
        let covers = [tile([1.8, 3.2], [1.8, 3.2], 0.0), cuboid(min, max), without_side(cuboid(min, max), 2)];
        vec![floor(6, |at, tile| if at == [2.0, 2.0] { Vec::new() } else { tile }), rng.choice(covers).unwrap()]
    });
}

#[test]
fn a_step_that_nobody_can_walk_over() {
    let uneven = || vec![tile([-4.0, 0.0], [0.0, 4.0], 0.0), tile([0.0, 4.0], [0.0, 4.0], 0.02)];
    assert_sound(false, |_| [uneven(), vec![cuboid(dvec3(-0.3, -0.1, -0.1), dvec3(0.3, 3.0, 4.1))]].concat());
    assert_sound(false, |_| [uneven(), vec![cuboid(dvec3(-2.0, 0.5, -0.1), dvec3(2.0, 0.7, 4.1))]].concat());
}

#[test]
fn pieces_with_no_bottom_that_are_flush_with_the_rim_of_a_floor() {
    let block = |min: DVec3, max: DVec3| without_side(cuboid(min, max), 2);
    assert_sound(true, |rng| {
        let min = DVec3::X * f64::from(rng.u32(0..3));
        vec![plain_floor(6), block(min, min + 1.0)]
    });
    assert_sound(true, |rng| {
        let floor = if rng.bool() { plain_floor(6) } else { tile([0.0, 6.0], [0.0, 6.0], 0.0) };
        vec![floor, block(DVec3::ZERO, dvec3(6.0, 9.0, 1.0)), block(dvec3(0.0, 0.0, 5.0), dvec3(6.0, 9.0, 6.0))]
    });
}

#[test]
fn a_sky_dome_over_ground_that_is_far_wider() {
    assert_sound(true, |_| vec![tile([-300.0, 300.0], [-300.0, 300.0], 0.0), reversed(&ball(DVec3::Y, 50.0))]);
}

//! Faces that are missing where no clean loop shows it, and the shapes like that which levels have on purpose.

use colliscope::Mesh;
use colliscope::check::{CheckOptions, Finding, Rule, Severity, check};
use colliscope::geometry::Triangle;
use colliscope::glam::{DVec3, dvec3};
use fastrand::Rng;

use crate::scene::{Placement, floor, moved, plain_floor, reversed, tile, without_side};
use crate::support::{cuboid, quad};

/// The holes above a note, with their places in the scene, at a few random angles, units and distances.
fn assert_holes(parts: &[Vec<Triangle>], spawn: DVec3, expected: &[(DVec3, Severity)]) {
    for seed in 0..3 {
        let placement = Placement::random(&mut Rng::with_seed(seed), false);
        let mesh = Mesh::from_parts(parts.iter().map(|part| ("Piece", moved(part, |p| placement.point(p))))).unwrap();
        let mut options = CheckOptions::default();
        (options.world, options.spawn, options.rules) =
            (placement.world, Some(placement.point(spawn)), vec![Rule::Hole]);
        let report = check(mesh, &options).unwrap();
        let found: Vec<&Finding> = report.findings().iter().filter(|it| it.severity > Severity::Note).collect();
        assert_eq!(found.len(), expected.len(), "seed {seed}:\n{report}");
        for (finding, &(place, severity)) in found.iter().zip(expected) {
            assert!(placement.in_scene(finding.position).distance(place) < 0.3, "seed {seed}:\n{report}");
            assert_eq!(finding.severity, severity, "seed {seed}:\n{report}");
        }
    }
}

/// An upright rectangle that faces +z.
fn panel([left, right]: [f64; 2], [low, high]: [f64; 2], z: f64) -> Vec<Triangle> {
    quad([dvec3(left, low, z), dvec3(right, low, z), dvec3(right, high, z), dvec3(left, high, z)])
}

const SPAWN: DVec3 = dvec3(0.7, 0.0, 4.7);

#[test]
fn a_quad_out_of_a_skirt_but_not_the_end_of_one() {
    let skirt = |missing: &[usize]| {
        let whole = (0..6).flat_map(|x| panel([f64::from(x), f64::from(x + 1)], [-1.0, 0.0], 6.0));
        whole.enumerate().filter(|(index, _)| !missing.contains(index)).map(|(_, triangle)| triangle).collect()
    };
    assert_holes(&[plain_floor(6), skirt(&[])], SPAWN, &[]);
    assert_holes(&[plain_floor(6), skirt(&[0, 1, 2, 3])], SPAWN, &[]);
    assert_holes(&[plain_floor(6), skirt(&[4, 5])], SPAWN, &[(dvec3(2.5, -0.5, 6.0), Severity::Warning)]);
}

#[test]
fn a_side_of_a_prop_that_has_no_bottom() {
    let hut = |bottom: f64| without_side(cuboid(dvec3(1.5, bottom, 0.5), dvec3(4.5, 2.5, 3.0)), 2);
    for bottom in [0.0, -0.2] {
        assert_holes(&[plain_floor(6), hut(bottom)], SPAWN, &[]);
        let open = without_side(hut(bottom), 4);
        assert_holes(&[plain_floor(6), open], SPAWN, &[(dvec3(3.0, 1.2, 3.0), Severity::Error)]);
    }
}

#[test]
fn a_tread_between_two_risers_and_walls() {
    // Its rim turns up at the back and down at the front, so it is neither inside a surface nor the side of a solid.
    let wall = |x: f64| quad([dvec3(x, 0.3, 1.0), dvec3(x, 2.0, 1.0), dvec3(x, 2.0, 1.5), dvec3(x, 0.3, 1.5)]);
    let risers =
        [panel([0.0, 3.0], [0.0, 0.3], 1.5), panel([0.0, 3.0], [0.3, 2.0], 1.0), wall(0.0), reversed(&wall(3.0))];
    let stairs = [tile([0.0, 3.0], [1.5, 6.0], 0.0), risers.concat()];
    assert_holes(&[&stairs[..], &[tile([0.0, 3.0], [1.0, 1.5], 0.3)]].concat(), SPAWN, &[]);
    assert_holes(&stairs, SPAWN, &[(dvec3(1.5, 0.3, 1.25), Severity::Warning)]);
}

#[test]
fn a_tile_beside_a_seam_that_is_not_welded() {
    let pierced = floor(6, |at, tile| if at == [5.0, 2.0] { Vec::new() } else { tile });
    let road = tile([6.003, 9.0], [0.0, 6.0], 0.0);
    assert_holes(&[pierced, road], SPAWN, &[(dvec3(5.5, 0.0, 2.5), Severity::Error)]);
}

#[test]
fn a_bite_out_of_a_rim_but_no_bay_or_inner_corner() {
    let without = |is_gone: fn([f64; 2]) -> bool| [floor(6, |at, tile| if is_gone(at) { Vec::new() } else { tile })];
    assert_holes(&without(|at| at == [3.0, 0.0]), SPAWN, &[(dvec3(3.5, 0.0, 0.5), Severity::Warning)]);
    assert_holes(&without(|[x, z]| (2.0..4.0).contains(&x) && z < 3.0), SPAWN, &[]);
    assert_holes(&without(|[x, z]| x >= 5.0 && z < 1.0), SPAWN, &[]);
}

#[test]
fn a_hilly_rim_the_open_side_of_a_room_and_a_lined_pit_are_no_holes() {
    assert_holes(&[moved(&plain_floor(6), |p| p.with_y(0.8 * (1.0 - (p.x - 3.0).abs()).max(0.0)))], SPAWN, &[]);
    let room = reversed(&cuboid(DVec3::ZERO, dvec3(4.0, 3.0, 6.0)));
    assert_holes(&[without_side(room.clone(), 4)], SPAWN, &[]);
    assert_holes(&[without_side(without_side(room, 4), 3)], SPAWN, &[]);
    let pierced = floor(6, |at, tile| if at == [2.0, 2.0] { Vec::new() } else { tile });
    let pit = reversed(&without_side(cuboid(dvec3(2.0, -0.3, 2.0), dvec3(3.0, 0.02, 3.0)), 3));
    assert_holes(&[pierced, pit], SPAWN, &[]);
}

#[test]
fn doorways_between_rooms_of_single_walls_are_no_holes() {
    let wall = |z: f64| {
        [panel([0.0, 2.0], [0.0, 3.0], z), panel([2.0, 3.0], [2.0, 3.0], z), panel([3.0, 6.0], [0.0, 3.0], z)].concat()
    };
    assert_holes(&[plain_floor(6), wall(3.0)], SPAWN, &[]);
    assert_holes(&[plain_floor(6), wall(3.0), reversed(&wall(2.8))], SPAWN, &[]);
}

//! Shapes that rest on a floor of many triangles, level or tilted.

use colliscope::glam::{DAffine3, DQuat, DVec3, dvec3};
use colliscope::query::Shape;
use colliscope::{NormalSource, Up};
use fastrand::Rng;

use crate::scenes::{PLACES, collider, tiled_floor};
use crate::support::{between, cuboid, point, rotation, transformed};

#[test]
fn a_resting_shape_crosses_seams_freely_and_is_blocked_going_in() {
    let mut rng = Rng::with_seed(9);
    for round in 0..60 {
        let turn = if round % 3 == 0 { DQuat::IDENTITY } else { rotation(&mut rng) };
        let pose = DAffine3::from_rotation_translation(turn, point(&mut rng, 10.0));
        let (place, normal) = (PLACES[round % 2], turn * DVec3::Y);
        let collider = collider(&transformed(&tiled_floor(), pose), place);
        for half in [0.0, 0.5].repeat(20) {
            let shape = Shape::capsule(0.4, 0.8 + 2.0 * half, Up::Y).unwrap();
            let mut resting =
                || place + pose.transform_point3(point(&mut rng, 6.0).with_y(0.4 + half * normal.y.abs()));
            let (from, to) = (resting(), resting());
            assert_eq!(collider.sweep(from, to, shape), None);
            assert_eq!(collider.sweep(from, to + normal, shape), None);

            let hit = collider.sweep(from, to - normal, shape).expect("the floor blocks it");
            assert!(hit.t < 1e-5 && !hit.started_inside && hit.normal.abs_diff_eq(normal, 1e-4), "{hit:?} {normal}");
            let slide = collider.slide(from + normal, to - normal, shape);
            assert!(slide.end.abs_diff_eq(to, 1e-4), "{slide:?} did not reach {to}");
        }
    }
}

#[test]
fn a_sphere_that_skims_down_onto_a_seam_gets_no_sideways_normal() {
    let mut rng = Rng::with_seed(10);
    let (floor, sphere) = (collider(&tiled_floor(), DVec3::ZERO), Shape::sphere(0.5).unwrap());
    for _ in 0..3000 {
        let slope = 10_f64.powf(between(&mut rng, -5.0, 0.0));
        let touch = dvec3(-(10_f64.powf(between(&mut rng, -7.0, -1.0))), 0.5, between(&mut rng, -2.0, 2.0));
        let step = dvec3(2.0, -2.0 * slope, 0.0);
        let hit = floor.sweep(touch - step, touch + step, sphere).expect("it sinks into the floor");
        assert!(hit.normal.abs_diff_eq(DVec3::Y, 1e-6), "{hit:?} at slope {slope}");
    }
}

#[test]
fn a_move_that_ends_in_touch_hits_and_a_tiny_one_going_in_is_blocked() {
    let (floor, sphere) = (collider(&tiled_floor(), DVec3::ZERO), Shape::sphere(0.3).unwrap());
    let resting = dvec3(0.2, 0.3, 0.7);
    assert!(floor.sweep(resting.with_y(1.1), resting, sphere).is_some_and(|hit| hit.t > 0.999_999));
    assert_eq!(floor.sweep(resting, resting.with_y(0.3 - 1e-9), sphere).map(|hit| hit.t), Some(0.0));
    assert_eq!(floor.sweep(resting, resting, sphere), None);
    assert_eq!(floor.contact(resting, sphere).normal, Some(DVec3::Y));
}

#[test]
fn a_capsule_through_the_floor_is_lifted_straight_out_on_its_centres_side() {
    let (floor, capsule) = (collider(&tiled_floor(), DVec3::ZERO), Shape::capsule(0.4, 1.8, Up::Y).unwrap());
    for (at, side) in [(dvec3(0.0, 0.2, 0.0), 1.0), (dvec3(0.01, -0.2, 0.5), -1.0), (dvec3(0.3, 0.0, 0.3), 1.0)] {
        let contact = floor.contact(at, capsule);
        assert_eq!(contact.normal, Some(DVec3::Y * side));
        assert!((contact.depth - (0.9 - at.y.abs())).abs() < 1e-12, "{contact:?}");
        assert!(floor.slide(at, at, capsule).end.abs_diff_eq(at.with_y(0.9 * side), 1e-9));
    }
}

#[test]
fn a_slide_follows_a_crease_and_stops_dead_in_a_corner() {
    let (room, sphere) = (collider(&cuboid(DVec3::ZERO, DVec3::splat(10.0)), DVec3::ZERO), Shape::sphere(1.0).unwrap());
    let slide = room.slide(dvec3(3.0, 2.0, 2.0), dvec3(-1.0, -2.0, 6.0), sphere);
    let expected = [dvec3(3.0, 2.0, 2.0), dvec3(2.0, 1.0, 3.0), dvec3(1.0, 1.0, 4.0), dvec3(1.0, 1.0, 6.0)];
    assert_eq!(slide.path.len(), expected.len());
    assert!(slide.path.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(b, 1e-9)), "{slide:?}");
    assert!(room.slide(DVec3::splat(5.0), dvec3(-90.0, -70.0, -20.0), sphere).end.abs_diff_eq(DVec3::ONE, 1e-9));
}

#[test]
fn what_touches_a_floor_as_it_was_written_touches_it_however_its_height_was_rounded() {
    for tenths in 1..60 {
        let on = dvec3(0.3, f64::from(tenths) / 10.0, 0.2);
        let floor =
            collider(&transformed(&tiled_floor(), DAffine3::from_translation(on.with_x(0.0).with_z(0.0))), DVec3::ZERO);
        let (front, sphere) = (floor.front_faces(NormalSource::Winding), Shape::sphere(0.5).unwrap());
        assert!(front.ray(on, on - DVec3::Y).is_some_and(|hit| hit.t < 1e-6), "{on}");
        assert!(floor.ray(on + DVec3::Y, on).is_some_and(|hit| hit.t > 1.0 - 1e-6), "{on}");
        assert!(floor.contact(on + DVec3::Y * 0.5, sphere).normal.is_some(), "{on}");

        let off = on + DVec3::Y * 1e-5;
        assert!(
            floor.ray(off + DVec3::Y, off).is_none() && floor.contact(off + DVec3::Y * 0.5, sphere).normal.is_none()
        );
    }
}

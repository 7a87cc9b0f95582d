//! Nothing gets out of a closed mesh.

use colliscope::Up;
use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DVec3, dvec3};
use colliscope::query::{Collider, Shape};
use fastrand::Rng;

use crate::oracle;
use crate::scenes::{PLACES, cave, collider, encloses, stored};
use crate::support::{between, cuboid, direction, point, rotation, transformed};

#[test]
fn no_ray_aimed_at_a_vertex_or_an_edge_escapes() {
    let mut rng = Rng::with_seed(4);
    let room = cuboid(DVec3::splat(-3.0), DVec3::splat(3.0));
    let turned = transformed(&room, DAffine3::from_quat(rotation(&mut rng)));
    for (triangles, place) in [cave(&mut rng), room, turned].iter().flat_map(|t| PLACES.map(|place| (t, place))) {
        let collider = collider(triangles, place);
        for index in (0..triangles.len() as u32).cycle().take(3000) {
            let [a, b, c] = collider.mesh().triangle(index).0;
            for target in [a, b, c, a.midpoint(b), b.lerp(c, rng.f64()), c.lerp(a, rng.f64())] {
                let from = place + if rng.bool() { DVec3::ZERO } else { point(&mut rng, 1.0) };
                let hit = collider.ray(from, from + (target - from) * 8.0);
                assert!(hit.is_some(), "the ray from {from} through {target} escaped");
            }
        }
    }
}

#[test]
fn a_ray_along_an_axis_meets_flat_boxes_at_their_edges_and_at_its_own_end() {
    let collider = collider(&cuboid(DVec3::ZERO, DVec3::ONE), DVec3::ZERO);
    for [x, z] in [[0.0, 0.0], [1.0, 1.0], [0.5, 0.0], [0.5, 0.5], [-0.0, 0.25]] {
        assert_eq!(collider.ray(dvec3(x, 2.0, z), dvec3(x, -2.0, z)).map(|hit| hit.t), Some(0.25));
        assert_eq!(collider.ray(dvec3(x, 2.0, z), dvec3(x, 1.0, z)).map(|hit| hit.t), Some(1.0));
        assert_eq!(collider.ray(dvec3(x, 1.0, z), dvec3(x, 2.0, z)).map(|hit| hit.t), Some(0.0));
    }
    assert_eq!(collider.ray(dvec3(1.000_000_001, 2.0, 0.5), dvec3(1.000_000_001, -2.0, 0.5)), None);
}

#[test]
fn a_ray_in_a_triangles_plane_does_not_hit_it_from_afar() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..2000 {
        let collider = collider(&[Triangle([(); 3].map(|()| point(&mut rng, 2.0)))], DVec3::ZERO);
        let triangle @ Triangle([a, b, c]) = collider.mesh().triangle(0);
        let mut in_plane = || a + (b - a) * between(&mut rng, -1.0, 2.0) + (c - a) * between(&mut rng, -1.0, 2.0);
        if let Some(hit) = collider.ray(in_plane(), in_plane()) {
            assert!(oracle::distance(hit.point, &triangle) < 1e-9, "{hit:?}");
        }
    }
}

/// Slides on from wherever the last slide ended, so that the shape works its way into the creases.
fn wander(collider: &Collider, place: DVec3, shape: Shape, slides: usize, rng: &mut Rng, clearance: f64) {
    let triangles = stored(collider.mesh(), place);
    let mut position = place;
    let mut heading = direction(rng);
    for _ in 0..slides {
        heading = if rng.u32(..3) == 0 { direction(rng) } else { (heading + direction(rng) * 0.2).normalize() };
        let step = heading * 10_f64.powf(between(rng, -3.0, 3.0));
        let slide = collider.slide(position, position + step, shape);
        assert_eq!((slide.path[0], slide.path[slide.path.len() - 1]), (position, slide.end));
        assert!(slide.end.distance(position) <= step.length() + 1e-4, "it gained speed");
        position = slide.end;
        assert!(encloses(&triangles, position - place), "it left, for {position}");
        let gap = triangles.iter().map(|t| oracle::distance(position - place, t)).fold(f64::INFINITY, f64::min);
        assert!(gap >= clearance - 1e-5, "it ended {gap} from a surface");
        assert!(collider.contact(position, shape).depth < 1e-5);
        assert!(collider.sweep(position, position, shape).is_none(), "the next sweep would start inside");
    }
}

#[test]
fn ten_thousand_slides_inside_a_cave_stay_inside() {
    let mut rng = Rng::with_seed(6);
    for place in PLACES {
        for (radius, height) in [(0.5, 1.0), (0.02, 0.04), (1.5, 3.0), (0.4, 1.8), (0.05, 2.0)] {
            let shape = Shape::capsule(radius, height, Up::Y).unwrap();
            wander(&collider(&cave(&mut rng), place), place, shape, 1000, &mut rng, radius);
        }
    }
}

#[test]
fn slides_stay_inside_a_room_and_a_sharp_wedge() {
    let mut rng = Rng::with_seed(7);
    let [a, b, c, tip] =
        [dvec3(-3.0, -2.0, -2.0), dvec3(-3.0, -2.0, 2.0), dvec3(-3.0, 2.0, 0.0), dvec3(90.0, 0.0, 0.0)];
    let wedge = [[a, b, c], [a, tip, b], [b, tip, c], [c, tip, a]].map(Triangle).to_vec();
    for triangles in [wedge, cuboid(DVec3::splat(-2.0), DVec3::splat(2.0))] {
        for (radius, height) in [(0.3, 0.6), (0.3, 1.2), (0.0, 0.0)] {
            let shape = Shape::capsule(radius, height, Up::Z).unwrap();
            wander(&collider(&triangles, DVec3::ZERO), DVec3::ZERO, shape, 1500, &mut rng, radius);
        }
    }
}

#[test]
fn a_shape_too_large_for_its_room_is_not_pushed_through_a_wall() {
    let mut rng = Rng::with_seed(8);
    let half = dvec3(4.0, 0.2, 4.0);
    let collider = collider(&cuboid(-half, half), DVec3::ZERO);
    for _ in 0..500 {
        let from = point(&mut rng, 0.99) * half;
        let shape = Shape::capsule(0.5, if rng.bool() { 1.0 } else { 1.8 }, Up::Y).unwrap();
        let end = collider.slide(from, from + direction(&mut rng) * 20.0, shape).end;
        assert!(end.abs().cmplt(half).all(), "from {from} to {end}");
    }
}

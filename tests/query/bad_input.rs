//! Numbers that make no sense, and meshes that barely do.

use colliscope::geometry::Triangle;
use colliscope::glam::{DVec3, dvec3};
use colliscope::query::{CellGrid, QueryError, Shape};
use colliscope::{NormalSource, Up};

use crate::scenes::{collider, mesh, tiled_floor};

#[test]
fn a_shape_names_its_bad_number() {
    for radius in [-1.0, f64::NAN, f64::INFINITY, 1e300] {
        assert!(matches!(Shape::sphere(radius), Err(QueryError::BadNumber { name: "radius", .. })));
    }
    assert!(matches!(Shape::capsule(1.0, f64::NAN, Up::Y), Err(QueryError::BadNumber { name: "height", .. })));
    assert_eq!(Shape::capsule(1.0, 1.5, Up::Y), Err(QueryError::ShortCapsule { radius: 1.0, height: 1.5 }));
    assert_eq!(Shape::capsule(1.0, 2.0, Up::Y), Shape::sphere(1.0));
}

#[test]
fn a_position_that_is_not_finite_touches_nothing() {
    let (floor, sphere) = (collider(&tiled_floor(), DVec3::ZERO), Shape::sphere(1.0).unwrap());
    let grid = CellGrid::new(floor.mesh().clone(), None).unwrap();
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX].map(|value| dvec3(0.0, value, 0.0)) {
        assert!(floor.closest(bad).distance.is_nan());
        assert!(floor.contact(bad, sphere).triangles.is_empty() && floor.contact_points(bad, sphere).is_empty());
        assert_eq!((floor.ray(bad, DVec3::Y), floor.ray(DVec3::Y, bad)), (None, None));
        assert_eq!((floor.sweep(bad, DVec3::Y, sphere), floor.sweep(DVec3::Y, bad, sphere)), (None, None));
        assert_eq!(floor.slide(DVec3::Y, bad, sphere).end, DVec3::Y);
        assert!(grid.cell(bad, NormalSource::Winding).is_err());
    }
}

#[test]
fn extreme_but_finite_numbers_give_finite_answers() {
    let floor = collider(&tiled_floor(), DVec3::ZERO);
    let lengths = [0.0, 1e-300, 1e-30, 1.0, 1e9, 1e15, 1e35];
    for (radius, reach) in lengths.iter().flat_map(|&radius| lengths.map(|reach| (radius, reach))) {
        let (from, to) = (dvec3(0.3, reach, 0.2), dvec3(0.3, -reach, 0.2));
        assert!((floor.closest(from).distance - reach).abs() <= 1e-9 * reach + 1e-100);
        for shape in [Shape::sphere(radius).unwrap(), Shape::capsule(radius, 3.0 * radius, Up::Y).unwrap()] {
            let Some(hit) = floor.sweep(from, to, shape) else {
                assert!(radius == 0.0 && reach <= 1e-300, "only a point that rests on the floor may miss it");
                continue;
            };
            assert!(hit.t <= 0.5 && hit.point.is_finite() && hit.normal.is_normalized(), "{hit:?}");
            let end = floor.slide(from, to, shape).end;
            // From further away than this, `f64` cannot tell the floor from a speck to slide past.
            assert!(end.is_finite() && (end.y >= 0.0 || reach > 1e9), "radius {radius}, reach {reach}: {end}");
        }
    }
}

#[test]
fn a_long_move_does_not_swell_a_small_shape() {
    let (floor, sphere) = (collider(&tiled_floor(), DVec3::ZERO), Shape::sphere(0.5).unwrap());
    assert_eq!(floor.sweep(DVec3::Y, DVec3::Y * 1e30, sphere), None);
    assert!(floor.slide(DVec3::Y, DVec3::Y * -1e30, sphere).end.abs_diff_eq(DVec3::Y * 0.5, 1e-9));
}

#[test]
fn a_stray_vertex_puts_nothing_where_there_is_no_triangle() {
    for far in [1e8, 1e20, 3e38] {
        let corners = [dvec3(5.0, 0.0, 0.0), dvec3(5.0, 0.0, 1.0), dvec3(far, 0.0, 0.0)];
        for order in crate::scenes::CORNER_ORDERS {
            let mut triangles = vec![Triangle(order.map(|i| corners[i]))];
            triangles.extend(tiled_floor().iter().map(|tile| Triangle(tile.0.map(|corner| corner.with_y(-50.0)))));
            let spike = collider(&triangles, DVec3::ZERO);
            assert_eq!(spike.closest(dvec3(0.0, 0.0, 0.5)).distance, 5.0);
            assert!((spike.closest(dvec3(7.0, 2.0, 0.5)).distance - 2.0).abs() < 1e-9);
            let hit = spike.sweep(dvec3(7.0, 3.0, 0.5), dvec3(7.0, -1.0, 0.5), Shape::sphere(1.0).unwrap());
            assert_eq!(hit.map(|hit| (hit.t, hit.normal)), Some((0.5, DVec3::Y)));
            let hit = spike.ray(dvec3(7.0, 3.0, 0.5), dvec3(7.0, -1.0, 0.5));
            assert!(hit.is_some_and(|hit| (hit.t - 0.75).abs() < 1e-9), "{hit:?}");
        }
    }
}

#[test]
fn many_copies_of_one_triangle_tie_on_the_lowest_number() {
    let copies = vec![Triangle([DVec3::ZERO, DVec3::Z, DVec3::X]); 40_000];
    let (pile, above) = (collider(&copies, DVec3::ZERO), dvec3(0.2, 1.0, 0.2));
    assert_eq!(pile.closest(above).triangle, 0);
    assert_eq!(pile.ray(above, above.with_y(-1.0)).map(|hit| hit.triangle), Some(0));
    assert_eq!(pile.contact(above, Shape::sphere(1.0).unwrap()).triangles.len(), copies.len());
    let cell = CellGrid::new(mesh(&copies, DVec3::ZERO), None).unwrap().cell(DVec3::ZERO, NormalSource::Winding);
    assert_eq!(cell.unwrap().triangles.len(), copies.len());
}

//! The grid's lists against a separating-axis test, and its choice of size.

use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DVec3, I64Vec3, dvec3};
use colliscope::query::{CellGrid, GridError};
use colliscope::{Mesh, NormalSource, import};
use fastrand::Rng;

use crate::scenes::{PLACES, mesh, soup, stored, tiled_floor};
use crate::support::{cuboid, point, transformed};

/// Whether no axis of the thirteen separates a triangle from a cube.
fn touches(triangle: &Triangle, center: DVec3, half: f64) -> bool {
    let [a, b, c] = triangle.0.map(|corner| corner - center);
    let across_edges = [b - a, c - b, a - c].into_iter().flat_map(|edge| DVec3::AXES.map(|axis| axis.cross(edge)));
    DVec3::AXES.into_iter().chain([(b - a).cross(c - a)]).chain(across_edges).all(|axis| {
        let (heights, reach) = (dvec3(a.dot(axis), b.dot(axis), c.dot(axis)), half * axis.abs().element_sum());
        heights.min_element() <= reach && heights.max_element() >= -reach
    })
}

fn listed(grid: &CellGrid, at: DVec3) -> Vec<u32> {
    grid.cell(at, NormalSource::Winding).unwrap().triangles.iter().map(|triangle| triangle.index).collect()
}

#[test]
fn a_cell_lists_the_triangles_that_touch_it_and_no_others() {
    let mut rng = Rng::with_seed(11);
    for (place, size) in PLACES.into_iter().flat_map(|place| [0.25, 0.7, 5.0].map(|size| (place, size))) {
        let mut triangles = soup(&mut rng, 152);
        triangles.truncate(150);
        triangles.push(Triangle([dvec3(-30.0, -9.0, -20.0), dvec3(35.0, 2.0, -11.0), dvec3(1.0, 8.0, 40.0)]));
        let mesh = mesh(&triangles, place);
        let (triangles, grid) = (stored(&mesh, place), CellGrid::new(mesh, Some(size)).unwrap());
        for round in 0..3000 {
            let at = place + triangles[round % triangles.len()].centroid() + point(&mut rng, 1.0);
            let cell = grid.cell(at, NormalSource::Winding).unwrap();
            assert_eq!(cell.cell, (at / size).floor().as_i64vec3().to_array());
            let center = (I64Vec3::from(cell.cell).as_dvec3() + 0.5) * size - place;
            let listed = listed(&grid, at);
            assert!(listed.is_sorted_by(|a, b| a < b));
            for (index, triangle) in (0..).zip(&triangles) {
                let is_listed = listed.contains(&index);
                let margin = if is_listed { 1e-6 } else { -1e-8 };
                assert_eq!(touches(triangle, center, size / 2.0 + margin), is_listed, "{triangle:?} in {cell:?}");
            }
        }
    }
}

#[test]
fn each_point_of_a_triangle_on_cell_boundaries_finds_it() {
    let mut rng = Rng::with_seed(12);
    for (place, size) in PLACES.into_iter().flat_map(|place| [0.1, 0.35, 1.0].map(|size| (place, size))) {
        let mut corner = || dvec3(rng.i32(-12..12).into(), rng.i32(-2..2).into(), rng.i32(-12..12).into()) * 7.0 / 10.0;
        let triangles: Vec<Triangle> = (0..100).map(|_| Triangle([corner(), corner(), corner()])).collect();
        let grid = CellGrid::new(mesh(&triangles, place), Some(size)).unwrap();
        for (index, triangle @ Triangle([a, b, c])) in (0..).zip(triangles.clone()) {
            for at in [a, b, c, a + (b - a) * 0.371_93, b + (c - b) * 0.617_31] {
                assert!(listed(&grid, at + place).contains(&index), "{at} of {triangle:?} at size {size}");
            }
        }
    }
}

#[test]
fn a_floor_on_a_boundary_belongs_to_the_cells_above_it() {
    let grid = CellGrid::new(mesh(&tiled_floor(), DVec3::ZERO), Some(0.1)).unwrap();
    assert_eq!(listed(&grid, dvec3(0.35, 0.0, 0.75)).len(), 1);
    assert!(listed(&grid, dvec3(0.35, -0.01, 0.75)).is_empty());
    assert_eq!(grid.cell(dvec3(0.3, -0.3, 0.7), NormalSource::Winding).unwrap().cell, [3, -3, 7]);
}

#[test]
fn a_size_too_fine_is_refused_with_the_smallest_that_is_not() {
    let room = mesh(&cuboid(DVec3::ZERO, DVec3::splat(100.0)), DVec3::ZERO);
    for size in [1e-3, 1e-300, f64::MIN_POSITIVE / 4.0] {
        let error = CellGrid::new(room.clone(), Some(size)).unwrap_err();
        assert_eq!(error, GridError::TooFine { size, smallest: 0.046 });
        assert!(error.to_string().contains("smallest that works for this mesh is 0.046"));
    }
    for size in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(CellGrid::new(room.clone(), Some(size)), Err(GridError::BadSize(_))));
    }
    assert_eq!(listed(&CellGrid::new(room, Some(1e300)).unwrap(), DVec3::ONE).len(), 12);

    // A speck far from zero is limited by precision instead, so its smallest size is quick to try.
    let speck = mesh(&[Triangle([DVec3::ONE; 3])], PLACES[1]);
    let Err(GridError::TooFine { smallest, .. }) = CellGrid::new(speck.clone(), Some(1e-12)) else { panic!() };
    assert!(CellGrid::new(speck.clone(), Some(smallest * 0.99)).is_err());
    assert_eq!(listed(&CellGrid::new(speck, Some(smallest)).unwrap(), PLACES[1] + 1.0), [0]);
}

#[test]
fn one_stray_vertex_does_not_change_the_automatic_size() {
    for clean in [tiled_floor(), cuboid(DVec3::ZERO, DVec3::splat(8.0))] {
        let size = CellGrid::new(mesh(&clean, DVec3::ZERO), None).unwrap().cell_size();
        for stray in [dvec3(1e7, 0.0, 0.0), dvec3(1e12, -1e12, 3e11), DVec3::splat(3e38)] {
            let misplace = |corner: DVec3| if corner == DVec3::ZERO { stray } else { corner };
            let broken: Vec<Triangle> = clean.iter().map(|triangle| Triangle(triangle.0.map(misplace))).collect();
            let grid = CellGrid::new(mesh(&broken, DVec3::ZERO), None).unwrap();
            assert_eq!(grid.cell_size(), size, "with a vertex at {stray}");
            for (index, triangle) in (0..).zip(&broken) {
                let near_corners = triangle.0.into_iter().filter(|&corner| corner != stray);
                near_corners.for_each(|corner| assert!(listed(&grid, corner).contains(&index), "{triangle:?}"));
            }
            assert!(listed(&grid, dvec3(-40.0, -30.0, 50.0)).is_empty());
        }
    }
}

#[test]
fn auto_copes_with_flat_tiny_huge_and_degenerate_meshes() {
    let scaled = |scale: f64| transformed(&tiled_floor(), DAffine3::from_scale(DVec3::splat(scale)));
    let line = vec![Triangle([DVec3::ZERO, DVec3::X * 16.0, DVec3::X])];
    let speck = vec![Triangle([DVec3::ONE; 3])];
    for (triangles, size) in
        [(scaled(1.0), 0.5), (scaled(1e-9), 5e-10), (scaled(1e20), 5e19), (line, 0.5), (speck, 1.0)]
    {
        let grid = CellGrid::new(mesh(&triangles, DVec3::ZERO), None).unwrap();
        assert_eq!(grid.cell_size(), size);
        assert!(listed(&grid, triangles[0].centroid()).contains(&0));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn auto_suits_real_levels() {
    for level in ["recast/dungeon.obj", "recast/undulating.obj", "assimp_house/regr01.obj", "bullet/terrain.obj"] {
        let mesh: Mesh = import::load(crate::support::shared("corpus/levels").join(level)).unwrap().mesh;
        let grid = CellGrid::new(mesh.clone(), None).unwrap();
        let across = mesh.bounds().size().max_element() / grid.cell_size();
        assert!((20.0..100.0).contains(&across), "{level} spans {across} cells");
        for index in 0..mesh.triangle_count() as u32 {
            assert!(listed(&grid, mesh.triangle(index).centroid()).contains(&index), "{level}: triangle {index}");
        }
    }
}

use glam::dvec3;

use super::*;
use crate::Progress;
use crate::geometry::Triangle;
use crate::spatial::Tree;

/// Rolling ground of unit squares round the origin.
fn hills(side: i32) -> Vec<Triangle> {
    let vertex = |x: i32, z: i32| {
        let (x, z) = (f64::from(x) + 0.37, f64::from(z) + 0.21);
        dvec3(x, 3.0 * (x / 7.0).sin() + 2.0 * (z / 5.0).cos(), z)
    };
    let squares = (-side / 2..side / 2).flat_map(|x| (-side / 2..side / 2).map(move |z| (x, z)));
    let halves = |(x, z)| [[(x, z), (x, z + 1), (x + 1, z + 1)], [(x, z), (x + 1, z + 1), (x + 1, z)]];
    squares.flat_map(halves).map(|corners| Triangle(corners.map(|(x, z)| vertex(x, z)))).collect()
}

fn mesh_of(triangles: Vec<Triangle>) -> Mesh {
    Mesh::from_parts([("hills", triangles)]).unwrap()
}

fn build(mesh: &Mesh, size: Option<f64>) -> Grid {
    Grid::build(mesh, size, &Progress::default()).unwrap()
}

#[test]
fn cells_counts_and_histogram_tell_one_story() {
    let grid = build(&mesh_of(hills(100)), Some(2.5));
    let (stats, cells) = (grid.stats(), grid.cells().collect::<Vec<_>>());
    assert!(cells.iter().all(|&(cell, list)| !list.is_empty() && grid.triangles_in(cell) == list));
    assert!(cells.iter().all(|&(cell, _)| grid.cell_of(grid.cell_bounds(cell).min) == cell));
    assert_eq!(cells.len(), stats.cells);
    assert_eq!(cells.iter().map(|(_, list)| list.len()).sum::<usize>(), stats.references);
    assert_eq!(cells.iter().map(|(_, list)| list.len()).max(), Some(stats.max_per_cell));
    let histogram = grid.histogram(10);
    assert!(histogram.len() <= 10 && histogram.iter().map(|bar| bar.cells).sum::<usize>() == stats.cells);
    for HistogramBar { least, most, cells: count } in histogram {
        assert_eq!(cells.iter().filter(|(_, list)| (least..=most).contains(&list.len())).count(), count);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let mesh = mesh_of(hills(140));
    let on =
        |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| build(&mesh, None));
    assert!(on(1) == on(5));
}

#[test]
fn a_cancelled_build_stops() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(Grid::build(&mesh_of(hills(4)), None, &progress), Err(GridError::Cancelled(Cancelled)));
}

#[test]
fn only_a_triangle_that_dwarfs_the_scene_is_set_aside_and_with_a_warning() {
    let with_ground = |half: f64| {
        let mut triangles = hills(20);
        triangles.insert(3, Triangle([dvec3(-half, -9.0, -half), dvec3(0.0, -9.0, half), dvec3(half, -9.0, -half)]));
        mesh_of(triangles)
    };
    let (modest, vast) = (with_ground(300.0), with_ground(1e6));
    assert_eq!(build(&modest, None).warning(&modest), None);
    let grid = build(&vast, None);
    assert_eq!(grid.oversized(), [3]);
    assert!(
        grid.warning(&vast).is_some_and(|warning| warning.contains("1 triangle") && warning.contains("triangle 3"))
    );
    assert_eq!(grid.triangles_touching(&vast, grid.cell_of(dvec3(500.0, -9.0, 0.0))), [3]);
    assert_eq!(grid.triangles_touching(&vast, grid.cell_of(dvec3(500.0, 9.0, 0.0))), [0; 0]);
    assert!(build(&vast, Some(1e5)).oversized().is_empty());
}

#[test]
fn estimates_are_near_what_building_gives() {
    let mut triangles = hills(60);
    triangles.push(Triangle([dvec3(-90.0, -9.3, -90.0), dvec3(0.0, -20.0, 90.0), dvec3(90.0, -9.3, -90.0)]));
    let mesh = mesh_of(triangles);
    let estimates = CellSurvey::new(&mesh, &build(&mesh, None)).estimates(&mesh, &Tree::build(&mesh), 4.0, 0.5);
    assert!(estimates.len() >= 10 && estimates.is_sorted_by(|a, b| a.bytes > b.bytes && a.tested <= b.tested));
    for estimate in estimates.iter().filter(|estimate| estimate.cell_size <= 5.0) {
        let built = build(&mesh, Some(estimate.cell_size)).stats();
        let near = |guess: f64, truth: usize, factor: f64| (1.0 / factor..factor).contains(&(guess / truth as f64));
        assert!(near(estimate.references, built.references, 1.1), "{estimate:?} {built:?}");
        assert!(
            near(estimate.cells, built.cells, 1.5) && near(estimate.bytes, built.bytes, 1.3),
            "{estimate:?} {built:?}"
        );
    }
}

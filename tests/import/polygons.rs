//! Polygons split into n − 2 triangles that cover them exactly and keep their winding.

use std::f64::consts::TAU;

use colliscope::NormalSource;
use colliscope::glam::{DQuat, DVec2, DVec3, dvec2, dvec3};
use colliscope::import::Model;
use fastrand::Rng;

use crate::{read, support, triangles};

/// One face whose corners each have a normal that tells which corner it is.
fn open(corners: &[DVec3]) -> Model {
    let vertices = corners.iter().map(|DVec3 { x, y, z }| format!("v {x:.6} {y:.6} {z:.6}\nvn {x:.6} {y:.6} 1000\n"));
    let face: String = (1..=corners.len()).map(|index| format!(" {index}//{index}")).collect();
    read("a.obj", format!("{}f{face}\n", vertices.collect::<String>()))
}

/// By the even-odd rule.
fn holds(outline: &[DVec2], point: DVec2) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let is_to_the_right = |(a, b): &(&DVec2, &DVec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    edges.filter(is_to_the_right).count() % 2 == 1
}

/// Checks an anticlockwise outline from each of several first corners, in random planes.
/// Returns the least area of any triangle.
fn check(rng: &mut Rng, outline: &[DVec2]) -> f64 {
    let mut least_area = f64::INFINITY;
    for round in 0..6 {
        let mut outline = outline.to_vec();
        let first = rng.usize(..outline.len());
        outline.rotate_left(first);
        let turn = if round == 0 { DQuat::IDENTITY } else { support::rotation(rng) };
        let model = open(&outline.iter().map(|corner| turn * corner.extend(0.0)).collect::<Vec<_>>());
        assert_eq!((model.mesh.triangle_count(), &model.warnings), (outline.len() - 2, &vec![]), "{outline:?} {turn}");

        let found = triangles(&model.mesh);
        let flat: Vec<[DVec2; 3]> = found.iter().map(|t| t.0.map(|c| (turn.inverse() * c).truncate())).collect();
        for (index, [a, b, c]) in (0..).zip(&flat) {
            least_area = least_area.min((*b - *a).perp_dot(*c - *a) / 2.0);
            let normal = model.mesh.normal(index, NormalSource::File);
            assert!(normal.abs_diff_eq(found[index as usize].centroid().with_z(1000.0).normalize(), 1e-6));
        }
        for _ in 0..60 {
            let point = support::point(rng, 10.0).truncate();
            let layers = flat.iter().filter(|triangle| holds(*triangle, point)).count();
            assert_eq!(layers, usize::from(holds(&outline, point)), "{point} of {outline:?} {turn}");
        }
    }
    assert!(least_area > -1e-4, "a triangle of {outline:?} is wound backwards");
    least_area
}

#[test]
fn stars_are_covered_exactly() {
    let mut rng = Rng::with_seed(1);
    for corners in (4..40).chain([90, 400]) {
        let corner =
            |i| DVec2::from_angle(TAU * f64::from(i) / f64::from(corners)) * support::between(&mut rng, 1.0, 10.0);
        let outline: Vec<DVec2> = (0..corners).map(corner).collect();
        assert!(check(&mut rng, &outline) > 0.0);
    }
}

#[test]
fn corners_on_straight_edges_make_no_flat_triangles() {
    let mut rng = Rng::with_seed(2);
    for columns in (1..14).cycle().take(60) {
        // A skyline with a corner at every whole step of its outline.
        let mut outline: Vec<DVec2> = (0..=columns).map(|x| dvec2(x.into(), 0.0)).collect();
        for height in (0..columns).map(|_| rng.i32(1..5)).chain([1]).map(f64::from) {
            while let Some(&last) = outline.last().filter(|last| last.y != height) {
                outline.push(last + DVec2::Y * (height - last.y).signum());
            }
            outline.extend(outline.last().filter(|last| last.x > 0.0).map(|last| *last - DVec2::X));
        }
        assert!(check(&mut rng, &outline) > 0.49, "{outline:?}");
    }
}

#[test]
fn repeated_corners_spikes_and_bridged_holes_keep_the_count() {
    let outlines: [&[[i8; 2]]; 5] = [
        &[[0, 0], [6, 0], [8, 0], [8, 5], [8, 0], [6, 0], [6, 6], [0, 6]],
        &[[0, 0], [6, 0], [6, 0], [6, 6], [3, 2], [0, 6], [0, 0]],
        &[[0, 0], [6, 0], [9, -3], [6, 0], [6, 6], [0, 6]],
        &[[-8, -8], [8, -8], [8, 8], [-8, 8], [-8, -8], [-3, -3], [-3, 3], [3, 3], [3, -3], [-3, -3]],
        &[[0, 0], [3, 0], [6, 0], [0, 6]],
    ];
    let mut rng = Rng::with_seed(3);
    for outline in outlines.iter().cycle().take(200) {
        check(&mut rng, &outline.iter().map(|&[x, y]| dvec2(x.into(), y.into())).collect::<Vec<_>>());
    }
}

#[test]
fn a_bent_concave_polygon_is_split_in_its_own_plane() {
    let corners = [[3.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0], [0.0, 0.0], [3.0, 0.0]];
    let mesh = open(&corners.map(|[y, z]| dvec3(0.1 * y * z, y, z))).mesh;
    let shadows = triangles(&mesh).into_iter().map(|triangle| triangle.normal().x * triangle.area());
    assert!((shadows.map(f64::abs).sum::<f64>() - 5.0).abs() < 1e-9);
}

#[test]
fn an_outline_that_crosses_itself_keeps_the_count_and_is_told() {
    let bow_tie = [dvec3(0.0, 0.0, 0.0), dvec3(4.0, 0.0, 0.0), dvec3(1.0, 3.0, 0.0), dvec3(2.0, 3.0, 0.0)];
    // earcut alone would take minutes over this one.
    let retraced =
        [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 1.0], [0.0, 4.0]].map(|[x, y]| dvec3(x, y, 0.0)).repeat(4000);
    for corners in [&bow_tie[..], &retraced] {
        let model = open(corners);
        assert_eq!(model.mesh.triangle_count(), corners.len() - 2);
        assert!(model.warnings[0].contains("crosses itself"), "{:?}", model.warnings);
    }
}

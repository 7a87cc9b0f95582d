//! Boxes and capsules at any rotation, against brute force that knows nothing of separating axes.

use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DQuat, DVec3, dvec3};
use colliscope::query::{Collider, Shape};
use colliscope::{Mesh, Up, World};
use fastrand::Rng;

use crate::oracle::{distance, first_zero, lowest};
use crate::support::{between, cuboid, direction, point, rotation, transformed};

fn collider(triangles: Vec<Triangle>) -> (Collider, Vec<Triangle>) {
    let mesh = Mesh::from_parts([("all", triangles)]).unwrap();
    let stored = (0..mesh.triangle_count() as u32).map(|index| mesh.triangle(index)).collect();
    (Collider::new(mesh), stored)
}

fn scattered(rng: &mut Rng, count: usize) -> (Collider, Vec<Triangle>) {
    let triangle = |_| {
        let (middle, size) = (point(rng, 3.0), between(rng, 0.05, 3.0));
        Triangle([0; 3].map(|_| middle + point(rng, size)))
    };
    collider((0..count).map(triangle).collect())
}

/// The least, over the triangle, of how far a point lies outside the box along any of its axes. It is convex in the
/// point and in the box's place, and zero where the two touch.
fn box_gap(center: DVec3, turn: DQuat, half: DVec3, triangle: &Triangle) -> f64 {
    let [a, b, c] = triangle.0.map(|corner| turn.inverse() * (corner - center));
    let outside = |point: DVec3| (point.abs() - half).max_element();
    // A maximum of six linear functions is least at a corner of the triangle, or where they cross each other or an edge.
    let sides: Vec<(f64, f64, f64)> = (0..6)
        .map(|side| {
            let (axis, sign) = (side / 2, [1.0, -1.0][side % 2]);
            (sign * (b - a)[axis], sign * (c - a)[axis], sign * a[axis] - half[axis])
        })
        .collect();
    let mut lines = vec![(1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (1.0, 1.0, -1.0)];
    lines.extend(
        (0..6)
            .flat_map(|i| (0..i).map(move |j| (i, j)))
            .map(|(i, j)| (sides[i].0 - sides[j].0, sides[i].1 - sides[j].1, sides[i].2 - sides[j].2)),
    );
    let crossings = (0..lines.len()).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| {
        let (p, q) = (lines[i], lines[j]);
        let determinant = p.0 * q.1 - p.1 * q.0;
        ((p.1 * q.2 - p.2 * q.1) / determinant, (p.2 * q.0 - p.0 * q.2) / determinant)
    });
    let within = crossings.filter(|&(u, v)| u >= -1e-12 && v >= -1e-12 && u + v <= 1.0 + 1e-12);
    within.map(|(u, v)| outside(a + (b - a) * u + (c - a) * v)).fold(f64::MAX, f64::min)
}

/// A probe of either kind, and its gap to a triangle when its centre is at a point.
type Gap = Box<dyn Fn(DVec3, &Triangle) -> f64>;

fn probe(rng: &mut Rng, is_box: bool) -> (Shape, Gap) {
    let (turn, half) = (rotation(rng), point(rng, 0.5).abs() + 0.05);
    if is_box {
        return (
            Shape::cuboid(half).unwrap().rotated(turn).unwrap(),
            Box::new(move |at, face| box_gap(at, turn, half, face)),
        );
    }
    let (radius, axis) = (half.x, turn * DVec3::Y * half.y * 3.0);
    let gap = move |at: DVec3, face: &Triangle| {
        let along = |share: f64| distance(at + axis * (2.0 * share - 1.0), face);
        along(lowest(along)) - radius
    };
    (Shape::capsule(radius, 2.0 * (radius + axis.length()), Up::Y).unwrap().rotated(turn).unwrap(), Box::new(gap))
}

#[test]
fn contacts_are_those_of_brute_force_and_their_depths_free_the_probe() {
    let (mut rng, mut touched) = (Rng::with_seed(1), 0);
    for round in 0..1000 {
        let ((collider, faces), (shape, gap), at) =
            (scattered(&mut rng, 12), probe(&mut rng, round % 2 == 0), point(&mut rng, 3.0));
        let expected: Vec<u32> =
            (0..).zip(&faces).filter(|(_, face)| gap(at, face) <= 0.0).map(|(index, _)| index).collect();
        assert_eq!(collider.contact(at, shape).triangles, expected, "round {round}");
        for contact in collider.contact_points(at, shape) {
            let face = &faces[contact.triangle as usize];
            assert!(
                distance(contact.point, face) < 1e-9
                    && gap(at, &Triangle([contact.point, contact.point + 1e-9, contact.point - DVec3::X * 1e-9]))
                        < 1e-6
            );
            assert!(gap(at + contact.normal * contact.depth, face) > -1e-9, "round {round}");
            // For a box it is the least move that does so.
            assert!(
                round % 2 == 1 || (0..20).all(|_| gap(at + direction(&mut rng) * contact.depth * 0.999, face) < 0.0)
            );
            touched += 1;
        }
    }
    assert!(touched > 150, "{touched}");
}

#[test]
fn sweeps_stop_where_brute_force_first_touches() {
    let (mut rng, mut hits) = (Rng::with_seed(2), 0);
    for round in 0..400 {
        let ((collider, faces), (shape, gap)) = (scattered(&mut rng, 5), probe(&mut rng, round % 2 == 0));
        let (from, to) = (direction(&mut rng) * 9.0, point(&mut rng, 2.0));
        let expected = faces.iter().filter_map(|face| first_zero(|t| gap(from.lerp(to, t), face))).reduce(f64::min);
        let hit = collider.sweep(from, to, shape);
        assert!(
            (hit.map_or(2.0, |hit| hit.t) - expected.unwrap_or(2.0)).abs() < 1e-9,
            "round {round}: {hit:?} {expected:?}"
        );
        if let Some(hit) = hit {
            let (face, at) = (&faces[hit.triangle as usize], from.lerp(to, hit.t));
            assert!(
                distance(hit.point, face) < 1e-9
                    && gap(at + hit.normal * 1e-4, face) > 0.0
                    && hit.normal.dot(to - from) < 0.0
            );
            hits += 1;
        }
        let end = collider.slide(from, to, shape).end;
        assert!(faces.iter().all(|face| gap(end, face) > -1e-5), "round {round}");
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn a_box_slides_over_a_floor_of_cubes_without_catching() {
    let mut rng = Rng::with_seed(3);
    for round in 0..40 {
        let tilt = if round % 2 == 0 { DQuat::IDENTITY } else { rotation(&mut rng) };
        let place = DAffine3::from_rotation_translation(tilt, point(&mut rng, 300.0));
        let corners = (0..144).map(|index| dvec3(f64::from(index % 12), -1.0, f64::from(index / 12)));
        let (floor, _) =
            collider(transformed(&corners.flat_map(|min| cuboid(min, min + 1.0)).collect::<Vec<_>>(), place));
        let yaw = DQuat::from_rotation_y(if round % 4 < 2 { 0.0 } else { rng.f64() });
        let shape = Shape::cuboid(dvec3(0.5, 0.9, 0.5)).unwrap().rotated(tilt * yaw).unwrap();
        // In steps that end exactly on seams, with and without gravity, and then in one go.
        for (steps, fall) in [(32, 0.1), (32, 0.0), (16, 2.0), (1, 3.0)] {
            let step = place.transform_vector3(dvec3(8.0, 0.0, 4.0) / f64::from(steps) - DVec3::Y * fall);
            let mut at = place.transform_point3(dvec3(1.5, 0.9, 1.5));
            for _ in 0..steps {
                let slide = floor.slide(at, at + step, shape);
                assert!(round % 2 == 1 || slide.ended_on_ground(&World::default()), "round {round}");
                at = slide.end;
            }
            let end = place.inverse().transform_point3(at);
            assert!(end.distance(dvec3(9.5, 0.9, 5.5)) < 1e-3, "round {round}, {steps} steps: {end}");
        }
    }
}

#[test]
fn a_box_stops_at_a_low_step_and_a_flat_one_at_a_thin_wall() {
    let (level, _) = collider(
        [cuboid(dvec3(-9.0, -1.0, -9.0), dvec3(9.0, 0.0, 9.0)), cuboid(dvec3(2.0, 0.0, -9.0), dvec3(9.0, 0.001, 9.0))]
            .concat(),
    );
    let slide = level.slide(dvec3(0.0, 0.5, 0.0), dvec3(5.0, 0.0, 1.0), Shape::cuboid(DVec3::splat(0.5)).unwrap());
    assert!(
        slide.end.abs_diff_eq(dvec3(1.5, 0.5, 1.0), 1e-9) && slide.normals == [DVec3::Y, DVec3::NEG_X],
        "{slide:?}"
    );
    let flat = Shape::cuboid(dvec3(0.5, 0.0, 0.5)).unwrap();
    assert!(level.slide(dvec3(0.0, 1e6, 0.0), dvec3(0.0, -1e6, 0.0), flat).end.y.abs() < 1e-3);
    assert!(Shape::cuboid(DVec3::NEG_ONE).is_err() && flat.rotated(DQuat::from_array([0.0; 4])).is_err());
}

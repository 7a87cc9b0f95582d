//! Plain geometry to hold the hitboxes against. It shares no code with them.

use colliscope::character::{Character, FitOver, Hitboxes, Pose};
use colliscope::geometry::OrientedBox;
use colliscope::glam::DVec3;
use colliscope::{Mesh, Progress};
use fastrand::Rng;

pub fn fitted(character: &Character, over: FitOver) -> Hitboxes {
    Hitboxes::fit(character, over, &Progress::default()).unwrap()
}

pub fn corners(mesh: &Mesh) -> Vec<DVec3> {
    (0..mesh.triangle_count() as u32).flat_map(|index| mesh.triangle(index).0).collect()
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, expected {expected}");
}

pub fn random_pose(rng: &mut Rng, character: &Character) -> Pose {
    let clip = rng.choice(0..character.clips().len());
    character.pose(clip, clip.map_or(0.0, |clip| rng.f64() * character.clips()[clip].duration))
}

/// The six planes of a box, each as its outward normal and its distance from the centre.
fn planes(shape: &OrientedBox) -> [(DVec3, f64); 6] {
    std::array::from_fn(|face| {
        let [a, b, c] = [0, 1, 2].map(|k| shape.half_axes[(face + k) % 3]);
        let normal = b.cross(c).normalize();
        (if face < 3 { normal } else { -normal }, normal.dot(a).abs())
    })
}

pub fn holds(shape: &OrientedBox, point: DVec3) -> bool {
    planes(shape).iter().all(|(normal, distance)| normal.dot(point - shape.center) <= *distance)
}

/// Clips the segment by each plane in turn.
pub fn entry(shape: &OrientedBox, from: DVec3, to: DVec3) -> Option<f64> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (normal, distance) in planes(shape) {
        let [start, end] = [from, to].map(|point| normal.dot(point - shape.center) - distance);
        match (start > 0.0, end > 0.0) {
            (true, true) => return None,
            (true, false) => enter = enter.max(start / (start - end)),
            (false, true) => leave = leave.min(start / (start - end)),
            (false, false) => {}
        }
    }
    (enter <= leave).then_some(enter)
}

/// The triangle corners that lie in no box.
pub fn corners_outside(character: &Character, hitboxes: &Hitboxes, pose: &Pose) -> Vec<DVec3> {
    let boxes: Vec<_> = hitboxes.posed(pose).boxes().map(|(_, shape)| (shape.center, planes(&shape))).collect();
    let is_outside = |corner: &DVec3| {
        boxes
            .iter()
            .all(|(center, planes)| planes.iter().any(|(normal, distance)| normal.dot(corner - center) > *distance))
    };
    corners(&character.mesh(pose)).into_iter().filter(is_outside).collect()
}

/// Asserts that the hierarchy answers as a test of every box does, near the surface.
/// Gives the mean count of volumes tested for a point.
pub fn compare_with_every_box(rng: &mut Rng, character: &Character, hitboxes: &Hitboxes, pose: &Pose) -> f64 {
    const POINTS: usize = 150;
    let (mesh, posed) = (character.mesh(pose), hitboxes.posed(pose));
    let (corners, size) = (corners(&mesh), mesh.bounds().size().length());
    let (mut tests, mut inside, mut hits) = (0, 0, 0);
    for index in 0..POINTS {
        // Some boxes are very thin beside their character, so the points come at several distances.
        let close = [1e-2, 1e-3, 1e-5][index % 3];
        let mut near = |reach: f64| corners[rng.usize(..corners.len())] + crate::support::point(rng, reach * size);
        let (at, from, to) = (near(close), near(0.2), near(close));
        let found = posed.test_point(at);
        let holding: Vec<usize> = posed.boxes().filter(|(_, shape)| holds(shape, at)).map(|(joint, _)| joint).collect();
        assert_eq!(found.indices, holding);
        tests += found.tests;
        inside += holding.len();

        let entries = || posed.boxes().filter_map(|(joint, shape)| Some((joint, entry(&shape, from, to)?)));
        let (hit, first) = (posed.shoot(from, to).hit, entries().map(|(_, t)| t).min_by(f64::total_cmp));
        assert_eq!(hit.is_some(), first.is_some());
        if let Some((hit, first)) = hit.zip(first) {
            assert!((hit.t - first).abs() < 1e-7 && entries().any(|(joint, t)| joint == hit.index && t < first + 1e-7));
            hits += 1;
        }
    }
    assert!(inside > 0 && hits > 0, "the queries missed the character");
    tests as f64 / POINTS as f64
}

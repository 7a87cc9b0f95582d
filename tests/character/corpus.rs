//! Public glTF files, against figures from separate readers.

use std::path::PathBuf;

use colliscope::character::{Character, FitOver};
use colliscope::glam::DVec3;
use colliscope::{Mesh, Progress, import};
use fastrand::Rng;

use crate::measure::{compare_with_every_box, corners_outside, fitted, random_pose};
use crate::shots::shoot;
use crate::support::shared;

fn corpus() -> PathBuf {
    shared("corpus")
}

fn gltf_rows(table: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(corpus().join(table)).unwrap();
    let rows = text.lines().map(|line| line.split('\t').map(String::from).collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row[0].ends_with(".glb") || row[0].ends_with(".gltf")).collect();
    assert!(rows.len() >= 20);
    rows
}

fn character(path: &str) -> Character {
    import::load(corpus().join(path)).unwrap().character.unwrap()
}

fn assert_bounds(mesh: &Mesh, expected: &[String], row: &[String]) {
    let numbers: Vec<f64> = expected.iter().map(|number| number.parse().unwrap()).collect();
    let (min, max, found) = (DVec3::from_slice(&numbers), DVec3::from_slice(&numbers[3..]), mesh.bounds());
    let tolerance = 1e-5 * min.distance(max);
    assert!(found.min.abs_diff_eq(min, tolerance) && found.max.abs_diff_eq(max, tolerance), "{row:?}: {found:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn triangles_bounds_and_joints_are_as_expected() {
    for row in gltf_rows("expected.tsv") {
        let model = import::load(corpus().join(&row[0])).unwrap();
        let joints = model.character.map_or(0, |character| character.skin_joint_count());
        assert_eq!([&model.mesh.triangle_count().to_string(), &joints.to_string()], [&row[1], &row[8]], "{row:?}");
        if !row[2].is_empty() {
            assert_bounds(&model.mesh, &row[2..8], &row);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn poses_are_as_expected() {
    for rows in gltf_rows("poses.tsv").chunk_by(|a, b| a[0] == b[0]) {
        let character = character(&rows[0][0]);
        for row in rows {
            let pose = character.pose(Some(row[1].parse().unwrap()), row[2].parse().unwrap());
            assert_bounds(&character.mesh(&pose), &row[3..9], row);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn hitboxes_cover_every_character_within_their_volume_and_test_budgets() {
    let most_volume = [
        ("khronos/Fox.glb", 0.8),
        ("khronos/RiggedFigure.glb", 0.8),
        ("khronos/RiggedSimple.glb", 1.0),
        ("kaykit/Knight.glb", 1.0),
        ("raylib/robot.glb", 1.0),
        // Already square with their joints, so the room for rounding is all that shows.
        ("kenney/character.glb", 1.0001),
        ("khronos/BoxAnimated.glb", 1.0001),
        // Its joints' vertices are flat rings, so aligned boxes have no volume to compare with.
        ("khronos/RecursiveSkeletons.glb", f64::INFINITY),
    ];
    let mut rng = Rng::with_seed(1);
    for (name, most) in most_volume {
        let character = character(&format!("characters/{name}"));
        let hitboxes = fitted(&character, FitOver::Clips);
        let report = hitboxes.report(&character.pose(None, 0.0), &Progress::default()).unwrap();
        let ratio = report.volume / report.joint_aligned_volume.unwrap();
        assert!(ratio <= most, "{name}: {ratio}");
        assert!(report.coverage.iter().all(|clip| clip.covered == 1.0), "{name}: {report}");
        for _ in 0..30 {
            assert_eq!(corners_outside(&character, &hitboxes, &random_pose(&mut rng, &character)), [], "{name}");
        }
        for _ in 0..3 {
            let pose = random_pose(&mut rng, &character);
            assert!(compare_with_every_box(&mut rng, &character, &hitboxes, &pose) <= 80.0, "{name}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_surface_fit_stops_the_shots_at_every_character_in_every_clip() {
    let most_phantom = [
        ("khronos/Fox.glb", 0.45),
        ("khronos/RiggedFigure.glb", 0.2),
        ("khronos/RiggedSimple.glb", 1.0),
        ("khronos/SimpleSkin.gltf", 1.0),
        ("khronos/BoxAnimated.glb", 1.0),
        ("khronos/InterpolationTest.glb", 1.0),
        ("khronos/RecursiveSkeletons.glb", 1.0),
        ("kaykit/Knight.glb", 1.0),
        ("kenney/character.glb", 1.0),
        ("raylib/robot.glb", 1.0),
    ];
    for (name, most) in most_phantom {
        let character = character(&format!("characters/{name}"));
        let [surface, faces] = [FitOver::Surface, FitOver::Faces].map(|over| fitted(&character, over));
        // Enough that 0.5% is at least ten shots, and more where there are few clips to pay for.
        let shots = if character.clips().len() > 5 { [4, 500] } else { [10, 600] };
        let mut worst = [0.0_f64; 3];
        for clip in 0..character.clips().len() {
            let [[missed, phantom], [_, of_faces]] = shoot(&character, Some(clip), [&surface, &faces], shots);
            assert!(missed <= 0.005 && phantom <= of_faces.min(most), "{name}, {clip}: {missed} {phantom} {of_faces}");
            worst = [worst[0].max(missed), worst[1].max(phantom), worst[2].max(of_faces)];
        }
        println!("{name}: missed, phantom, and phantom of the fit to faces are at most {worst:.4?}");
    }
}

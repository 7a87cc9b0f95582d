//! The score and the surface fit, against random shots that share no code with either.

use colliscope::Progress;
use colliscope::character::{Character, FitOver, Hitboxes, JointBox, Score};
use colliscope::geometry::{Aabb, OrientedBox};
use colliscope::glam::{DVec3, dvec3};
use colliscope::query::Collider;
use fastrand::Rng;
use serde_json::json;

use crate::files::{Glb, demo, random_creature};
use crate::measure::{entry, fitted, holds};
use crate::support::{cuboid, direction};

/// `missed` and `phantom` through a clip for each set of boxes, from the same shots: `at_body` in each of `poses`.
///
/// Each shot has a direction of its own, and starts anywhere on a disc as wide as the character.
pub fn shoot<const N: usize>(
    character: &Character,
    clip: Option<usize>,
    sets: [&Hitboxes; N],
    [poses, at_body]: [usize; 2],
) -> [[f64; 2]; N] {
    let (mut rng, mut counts) = (Rng::with_seed(7), [[0; 2]; N]);
    for nth in 0..poses {
        let share = (nth as f64 + rng.f64()) / poses as f64;
        let pose = character.pose(clip, clip.map_or(0.0, |clip| share * character.clips()[clip].duration));
        let (mesh, boxes) = (character.mesh(&pose), sets.map(|set| set.posed(&pose).boxes().collect::<Vec<_>>()));
        let middle = mesh.bounds().center();
        let corners = boxes.iter().flatten().flat_map(|(_, shape)| shape.corners());
        let radius = corners.map(|corner| corner.distance(middle)).fold(mesh.bounds().size().length() / 2.0, f64::max);
        let body = Collider::new(mesh);
        let mut left = at_body;
        while left > 0 {
            let way = direction(&mut rng);
            let aside = direction(&mut rng).cross(way).normalize() * radius * rng.f64().sqrt();
            let [from, to] = [-radius, radius].map(|along| middle + aside + way * along);
            let hits_body = body.ray(from, to).is_some();
            left -= usize::from(hits_body);
            let is_hit = |(_, shape): &(usize, OrientedBox)| {
                let reach: f64 = shape.half_axes.iter().map(|axis| axis.length()).sum();
                (shape.center - from).cross(way).length() <= reach && entry(shape, from, to).is_some()
            };
            for (boxes, [missed, phantom]) in boxes.iter().zip(&mut counts) {
                match (hits_body, boxes.iter().any(is_hit)) {
                    (true, false) => *missed += 1,
                    (false, true) => *phantom += 1,
                    _ => {}
                }
            }
        }
    }
    counts.map(|counts| counts.map(|count| f64::from(count) / (poses * at_body) as f64))
}

fn score(hitboxes: &Hitboxes, character: &Character) -> Score {
    hitboxes.score(&character.pose(None, 0.0), &Progress::default()).unwrap()
}

/// Rigid parts, each the cube from -1 to 1 about its place.
fn cubes(parts: &[(&str, [f64; 3])]) -> Character {
    let corners = cuboid(DVec3::NEG_ONE, DVec3::ONE).into_iter().flat_map(|triangle| triangle.0);
    let nodes: Vec<_> = parts.iter().map(|(name, at)| json!({"name": name, "mesh": 0, "translation": at})).collect();
    let mut glb = Glb::with_mesh(&corners.map(|corner| corner.as_vec3().to_array()).collect::<Vec<_>>())
        .with("nodes", nodes.into());
    glb.animate(0, "scale", "LINEAR", &[0.0, 1.0], &[[1.0; 3]; 2]);
    glb.character()
}

fn boxes(character: &Character, boxes: &[(&str, [f64; 3], [f64; 3])]) -> Hitboxes {
    let joint_box = |&(joint, min, max): &(&str, [f64; 3], [f64; 3])| {
        JointBox::new(joint, Aabb { min: min.into(), max: max.into() }.into())
    };
    Hitboxes::from_boxes(character, &boxes.iter().map(joint_box).collect::<Vec<_>>()).unwrap()
}

/// The mean shadow of a convex body is a quarter of its area, so boxes in or round a cube have exact scores.
#[test]
fn the_score_of_a_cube_is_what_its_area_says() {
    let cube = cubes(&[("cube", [0.0; 3])]);
    for (min, max, [surface, missed, phantom]) in [
        ([-1.0; 3], [1.0; 3], [1.0, 0.0, 0.0]),
        ([-2.0; 3], [2.0; 3], [1.0, 0.0, 3.0]),
        ([-0.5; 3], [0.5; 3], [0.0, 0.75, 0.0]),
        ([-1.0; 3], [1.0, 0.0, 1.0], [0.5, 1.0 / 3.0, 0.0]),
    ] {
        let hitboxes = boxes(&cube, &[("cube", min, max)]);
        for found in [score(&hitboxes, &cube), hitboxes.coverage(&Progress::default()).unwrap().remove(0).score] {
            let is_near = |found: f64, expected: f64| (found - expected).abs() <= 0.015 * expected;
            assert!(is_near(found.missed, missed) && is_near(found.phantom, phantom), "{max:?}: {found:?}");
            assert!(
                (found.surface - surface).abs() < 1e-9 && found.bare_joint.is_some() == (surface < 1.0),
                "{found:?}"
            );
        }
    }
}

#[test]
fn the_score_of_boxes_with_gaps_is_what_random_shots_and_points_count() {
    let character = demo();
    let mut few = fitted(&character, FitOver::Rest);
    ["spine", "head"].iter().for_each(|joint| few.remove_box(joint).unwrap());
    let walk = few.coverage(&Progress::default()).unwrap().remove(1);
    let [[missed, phantom]] = shoot(&character, Some(1), [&few], [8, 1500]);
    assert!(missed > 0.05 && (walk.score.missed - missed).abs() < 0.012, "{missed} {walk:?}");
    assert!((walk.score.phantom - phantom).abs() < 0.02, "{phantom} {walk:?}");

    let (mut rng, pose) = (Rng::with_seed(1), character.pose(Some(1), walk.surface_time));
    let (mesh, posed) = (character.mesh(&pose), few.posed(&pose));
    let held = (0..mesh.triangle_count() as u32).map(|index| mesh.triangle(index)).map(|triangle| {
        let [a, b, c] = triangle.0;
        let points = (0..20).map(|_| a.lerp(b.lerp(c, rng.f64()), rng.f64().sqrt()));
        triangle.area() * points.filter(|&at| posed.boxes().any(|(_, shape)| holds(&shape, at))).count() as f64 / 20.0
    });
    let surface = held.sum::<f64>() / mesh.area();
    assert!((walk.score.surface - surface).abs() < 0.004, "{surface} {walk:?}");
    assert_eq!(walk.score.bare_joint.as_deref(), Some("head"));
}

#[test]
fn a_neck_box_that_covers_the_face_is_named() {
    let figure = cubes(&[("neck", [0.0; 3]), ("head", [0.0, 2.0, 0.0])]);
    let head = ("head", [-1.0; 3], [1.0; 3]);
    assert_eq!(score(&boxes(&figure, &[("neck", [-1.0; 3], [1.0; 3]), head]), &figure).taken, []);
    let greedy = boxes(&figure, &[("neck", [-1.1; 3], [1.1, 3.1, 1.1]), head]);
    assert_eq!(json!(score(&greedy, &figure).taken), json!([{"from": "head", "by": "neck", "share": 1.0}]));
    let text = greedy.report(&figure.pose(None, 0.0), &Progress::default()).unwrap().to_string();
    assert!(text.contains("The box of neck takes 100% of the shots at head"), "{text}");
}

#[test]
fn the_text_leads_with_the_worst_clip() {
    let mut glb = Glb::triangle(json!([{"name": "face", "mesh": 0}]));
    glb.primitive()["targets"] = json!([{"POSITION": glb.accessor(&[[0.0; 3], [3_f32, 0.0, 0.0], [0.0; 3]])}]);
    glb.animate(0, "weights", "LINEAR", &[0.0, 1.0], &[[0.0], [0.0]]);
    let mut stretch = glb.json["animations"][0].clone();
    (stretch["name"], stretch["samplers"][0]["output"]) = (json!("Stretch"), json!(glb.accessor(&[[0_f32], [1.0]])));
    glb.json["animations"].as_array_mut().unwrap().push(stretch);
    let character = glb.character();
    let report = fitted(&character, FitOver::Rest).report(&character.pose(None, 0.0), &Progress::default()).unwrap();
    let text = report.to_string();
    let starts: Vec<_> = text.lines().take(3).map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!((starts, &*report.coverage[1].clip), (vec!["clip", "Stretch", "clip"], "Stretch"), "{text}");
    assert_eq!(report.coverage[1].surface_time, 1.0);
}

#[test]
fn a_part_that_is_left_out_is_neither_fitted_nor_scored() {
    let armed = cubes(&[("body", [0.0; 3]), ("spare", [5.0, 0.0, 0.0])]);
    let unarmed = armed.without_hitting(|part| part == "spare").unwrap();
    let hitboxes = fitted(&unarmed, FitOver::Surface);
    assert_eq!(hitboxes.posed(&armed.pose(None, 0.0)).test_point(dvec3(5.0, 0.0, 0.0)).joints, [""; 0]);
    assert_eq!((score(&hitboxes, &armed).missed, score(&hitboxes, &armed).surface), (0.0, 1.0));
    let on_all = score(&Hitboxes::from_boxes(&armed, &hitboxes.boxes()).unwrap(), &armed);
    assert!(on_all.missed > 0.4 && (on_all.surface - 0.5).abs() < 1e-9, "{on_all:?}");
    assert!(armed.without_hitting(|_| true).is_none() && hitboxes.clone().remove_box("body").is_err());
}

#[test]
fn the_surface_fit_stops_the_shots_with_less_air_than_the_fit_to_faces() {
    let mut rng = Rng::with_seed(5);
    let (mut tangle, owners) = random_creature(&mut rng, 5);
    let corners: Vec<[u16; 1]> = (0..90).map(|_| [rng.u16(..owners.len() as u16)]).collect();
    tangle.primitive()["indices"] = tangle.accessor(&corners).into();
    for character in [demo(), tangle.character()] {
        let [surface, faces] = [FitOver::Surface, FitOver::Faces].map(|over| fitted(&character, over));
        for clip in 0..character.clips().len() {
            let [[missed, phantom], [_, of_faces]] = shoot(&character, Some(clip), [&surface, &faces], [6, 500]);
            assert!(missed <= 0.005 && phantom < of_faces, "clip {clip}: {missed}, and {phantom} against {of_faces}");
        }
        for [x, y, z] in surface.boxes().iter().map(|entry| entry.half_axes.map(DVec3::normalize)) {
            assert!(x.dot(y).abs().max(y.dot(z).abs()).max(z.dot(x).abs()) < 1e-9);
        }
    }
}

#[test]
fn a_skin_with_no_area_has_a_fit_and_a_score() {
    let mut glb = Glb::triangle(json!([{"mesh": 0, "scale": [0, 0, 0]}]));
    glb.animate(0, "translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [1.0; 3]]);
    let character = glb.character();
    let found = fitted(&character, FitOver::Surface).coverage(&Progress::default()).unwrap().remove(0).score;
    assert_eq!([found.surface, found.missed, found.phantom], [1.0, 0.0, 0.0]);
}

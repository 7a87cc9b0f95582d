use std::path::Path;

use glam::dvec3;
use serde_json::{Value, json};

use super::*;
use crate::geometry::{Aabb, Triangle};
use crate::query::{Answer, Collider, Verdict};
use crate::spatial::Grid;
use crate::{Mesh, NormalSource, Progress, Up, import};

struct Scene {
    collider: Collider,
    grid: Grid,
    normals: NormalSource,
}

impl Scene {
    fn new(mesh: Mesh, cell_size: Option<f64>) -> Self {
        let grid = Grid::build(&mesh, cell_size, &Progress::default()).unwrap();
        Self { collider: Collider::new(mesh), grid, normals: NormalSource::Winding }
    }

    fn of_case(file: &str, cell_size: Option<f64>) -> Self {
        Self::new(
            import::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(file)).unwrap().mesh,
            cell_size,
        )
    }

    fn answer(&self, request: Request) -> Result<Answer, RequestError> {
        let needs = |index| assert_eq!(request.index_used(), index, "it fetched an index that it does not need");
        let collider = || {
            needs(IndexKind::Tree);
            &self.collider
        };
        let grid = || {
            needs(IndexKind::Grid);
            Ok(&self.grid)
        };
        let mesh = self.collider.mesh();
        request.answer(&Target {
            mesh,
            up: Up::Y,
            normals: self.normals,
            admits: &|_, _| true,
            collider: &collider,
            grid: &grid,
        })
    }

    fn ask(&self, line: Value) -> Result<Answer, RequestError> {
        self.answer(line.try_into()?)
    }
}

/// Whether `actual` has all that `expected` lists.
fn holds(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(fields), _) => {
            fields.iter().all(|(name, value)| actual.get(name).is_some_and(|a| holds(value, a)))
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| holds(a, b)),
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-5,
        _ => expected == actual,
    }
}

#[test]
fn the_listed_cases_hold_on_both_indexes() {
    let cases = include_str!("../../../tests/cases/query.jsonl").lines().map(|line| line.parse::<Value>().unwrap());
    for case in cases.filter(|case| case["query"]["op"] != "boxes") {
        let options = case["options"].as_array().unwrap();
        let option = |flag: &str| options.chunks(2).find(|pair| pair[0] == flag).and_then(|pair| pair[1].as_str());
        let mut scene =
            Scene::of_case(case["file"].as_str().unwrap(), option("--cell-size").map(|s| s.parse().unwrap()));
        scene.normals = if option("--normals") == Some("file") { NormalSource::File } else { NormalSource::Winding };
        for index in [IndexKind::Grid, IndexKind::Tree] {
            let request = Request { index: Some(index), ..case["query"].clone().try_into().unwrap() };
            let answer = json!(scene.answer(request).unwrap());
            assert!(holds(&case["expect"], &answer), "{}: {answer}", case["what"]);
        }
    }
}

/// Corners and queries on a coarse lattice, so that ties and cell boundaries come up all the time.
fn lattice_point(rng: &mut fastrand::Rng, reach: i32) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| f64::from(rng.i32(-reach..=reach)) * 0.35))
}

fn lattice_soup(rng: &mut fastrand::Rng, place: DVec3) -> Vec<Triangle> {
    let mut triangle = || {
        let center = place + lattice_point(rng, 10);
        Triangle([(); 3].map(|()| center + lattice_point(rng, 2)))
    };
    std::iter::repeat_with(&mut triangle).take(400).collect()
}

#[test]
fn grid_and_tree_give_identical_answers_explained_or_not() {
    let mut rng = fastrand::Rng::with_seed(1);
    let far = dvec3(5e5, 5.4e6, 0.0);
    for (place, cell_size) in [(DVec3::ZERO, Some(0.35)), (far, Some(0.7)), (far, Some(0.1)), (DVec3::ZERO, None)] {
        let mut triangles = lattice_soup(&mut rng, place);
        triangles.extend(cell_size.is_none().then_some(Triangle([DVec3::ZERO, DVec3::Z, DVec3::splat(1e9)])));
        let scene = Scene::new(Mesh::from_parts([("soup", triangles)]).unwrap(), cell_size);
        assert_eq!(scene.grid.oversized().len(), usize::from(cell_size.is_none()));
        for &op in Op::ALL[1..].iter().cycle().take(1000) {
            let [from, to] = [(); 2].map(|()| place + lattice_point(&mut rng, 12));
            let (radius, height) = (f64::from(rng.u8(..3)) * 0.35, rng.bool().then_some(1.75));
            let faces = if rng.bool() { Faces::Both } else { Faces::Front };
            let request = Request { faces, ..Request::for_probe(op, from, to, radius, height) };
            let plain = scene.answer(request).unwrap();
            for index in [IndexKind::Grid, IndexKind::Tree] {
                let answer = scene.answer(Request { index: Some(index), explain: true, ..request }).unwrap();
                assert_eq!(answer.outcome, plain.outcome, "{request:?} on the {index:?}");
                let mut hits: Vec<u32> = answer.explanation.unwrap().with_verdict(Verdict::Hit).collect();
                hits.sort_unstable();
                assert_eq!(hits, plain.outcome.triangles());
            }
        }
    }
}

#[test]
fn the_crates_own_searches_agree_with_a_plain_scan() {
    let mut rng = fastrand::Rng::with_seed(2);
    let place = dvec3(5e5, 5.4e6, 0.0);
    let collider = Collider::new(Mesh::from_parts([("soup", lattice_soup(&mut rng, place))]).unwrap());
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| place + lattice_point(&mut rng, 12));
        let (bounds, mut found, mut crossed) = (Aabb::around([from, to]), Vec::new(), Vec::new());
        collider.for_each_overlapping(&bounds, |index| found.push(index));
        collider.for_each_ray_hit(from, to, |hit| crossed.push(hit.triangle));
        found.sort_unstable();
        crossed.sort_unstable();
        assert!(
            found.into_iter().eq((0..400).filter(|&index| collider.mesh().triangle(index).bounds().overlaps(&bounds)))
        );
        assert!(crossed.into_iter().eq((0..400).filter(|&only| collider.ray_where(from, to, |i| i == only).is_some())));
        let closest = collider.closest(from);
        assert_eq!(collider.closest_where(from, closest.distance, |_| true), Some(closest));
        assert_eq!(collider.closest_where(from, closest.distance - 1e-9, |_| true), None);
    }
}

#[test]
fn an_explanation_gives_the_cells_and_each_verdict() {
    let scene = Scene::of_case("query/floor.obj", Some(4.0));
    let explain = |y: f64| {
        scene.ask(json!({"op": "contact", "at": [1, y, 3], "radius": 0.5, "faces": "front", "explain": true})).unwrap()
    };
    let expected = json!({"triangles": [2], "explain": {
        "index": "grid", "cells": [{"min": [0, 0, 0], "max": [4, 4, 4]}], "tested": 4, "brute_force": 4,
        "triangles": [{"index": 0, "verdict": "too-far"}, {}, {"index": 2, "verdict": "hit"}, {}],
    }});
    assert!(holds(&expected, &json!(explain(0.25))), "{}", json!(explain(0.25)));
    assert_eq!(
        explain(-0.25).to_string(),
        "no contact\nvisited 1 cell and tested 4 triangles; brute force tests 4\n  facing away: 0, 1, 2, 3"
    );
    let none_facing = scene.ask(json!({"op": "closest", "at": [1, -1, 3], "faces": "front"})).unwrap();
    assert_eq!(json!(none_facing), json!({"distance": null, "point": null, "triangle": null}));
}

#[test]
fn a_bad_request_names_its_fault() {
    let scene = Scene::of_case("query/floor.obj", None);
    for (line, fault) in [
        (json!([1]), "must be a JSON object"),
        (json!({"at": [0, 0, 0]}), "needs an `op`"),
        (json!({"op": "rays"}), "not \"rays\""),
        (json!({"op": "closest"}), "`closest` needs `at`"),
        (json!({"op": "closest", "at": [0, 0]}), "`at` must be three numbers"),
        (json!({"op": "closest", "at": [0, 0, 0, 0]}), "`at` must be three numbers"),
        (json!({"op": "closest", "at": [0, 1e300, 0]}), "not 1e300"),
        (json!({"op": "closest", "at": [0, 0, 0], "radius": 1}), "takes no `radius`"),
        (json!({"op": "contact", "at": [0, 0, 0], "raduis": 1}), "did you mean `radius`"),
        (json!({"op": "contact", "at": [0, 0, 0], "radius": -1}), "`radius` must be a number from 0"),
        (json!({"op": "contact", "at": [0, 0, 0], "radius": 1, "height": 1}), "twice the radius"),
        (json!({"op": "ray", "from": [0, 0, 0], "to": [0, 0, 0], "faces": "back"}), "\"both\" or \"front\""),
    ] {
        let message = scene.ask(line).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
    assert!(Request::for_probe(Op::Ray, DVec3::ZERO, DVec3::NAN, 0.0, None).validate().is_err());
}

#[test]
fn a_request_survives_a_round_trip() {
    for op in Op::ALL {
        let request = Request::for_probe(op, DVec3::X, DVec3::Y, 0.5, Some(2.0));
        assert_eq!(serde_json::from_value::<Request>(json!(request)).unwrap(), request);
        assert_eq!((request.validate(), &json!(request)["op"]), (Ok(()), &json!(op.name())));
    }
}

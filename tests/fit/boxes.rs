//! Part boxes: what they hold, what splitting and turning save, and the `boxes` query.

use colliscope::boxes::{BoxKind, BoxOptions, PartBoxes};
use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DQuat, DVec3, dvec3};
use colliscope::{Mesh, NameFilter};
use fastrand::Rng;
use serde_json::json;

use crate::support::{between, cuboid, point, quad, rotation, transformed};

const FAR: DVec3 = dvec3(500_000.01, 100.1, 5_400_000.12);
const KINDS: [BoxKind; 2] = [BoxKind::Aabb, BoxKind::Obb];

pub fn options(parts: &[&str], kind: BoxKind, splits: u32) -> BoxOptions {
    let mut options = BoxOptions::default();
    (options.parts, options.kind, options.splits) = (NameFilter::new(parts), kind, splits);
    options
}

fn boxes_of(triangles: Vec<Triangle>, kind: BoxKind, splits: u32) -> PartBoxes {
    PartBoxes::new(&Mesh::from_parts([("Wall", triangles)]).unwrap(), &options(&[], kind, splits))
}

fn turned_wall(degrees: f64) -> Vec<Triangle> {
    transformed(&cuboid(dvec3(0.0, 0.0, -0.1), dvec3(10.0, 3.0, 0.1)), DAffine3::from_rotation_y(degrees.to_radians()))
}

#[test]
fn only_matching_parts_get_boxes_and_each_knows_its_part() {
    let parts = [("Floor", 0.0), ("far_WALL", 2.0), ("Wall1", 4.0)];
    let mesh = Mesh::from_parts(parts.map(|(name, x)| (name, cuboid(DVec3::X * x, dvec3(x + 1.0, 3.0, 0.1))))).unwrap();
    assert_eq!(PartBoxes::new(&mesh, &BoxOptions::default()).boxes().len(), 3);
    assert_eq!(
        serde_json::to_value(PartBoxes::new(&mesh, &options(&["wall"], BoxKind::Aabb, 1))).unwrap(),
        json!([
            {"name": "far_WALL", "part": 1, "min": [2.0, 0.0, 0.0], "max": [3.0, 3.0, 0.1]},
            {"name": "Wall1", "part": 2, "min": [4.0, 0.0, 0.0], "max": [5.0, 3.0, 0.1]},
        ])
    );
    let turned = serde_json::to_value(PartBoxes::new(&mesh, &options(&["floor"], BoxKind::Obb, 1))).unwrap();
    assert_eq!(turned[0]["center"], json!([0.5, 1.5, 0.05]));
    assert_eq!(turned[0]["half_axes"][1], json!([0.0, 1.5, 0.0]));

    let none = PartBoxes::new(&mesh, &options(&["roof"], BoxKind::Obb, 4));
    assert_eq!(none.query(DVec3::ZERO, Some(DVec3::ONE)).to_string(), "inside no box\nthe move hits no box");
    assert_eq!(none.volume().saved, 0.0);
}

#[test]
fn faces_count_as_inside_however_their_numbers_round() {
    for (min, kind, splits) in [DVec3::splat(0.1), dvec3(-0.7, 0.123_456_789, 1e-3), FAR]
        .into_iter()
        .flat_map(|min| KINDS.into_iter().flat_map(move |kind| [1, 4].map(|splits| (min, kind, splits))))
    {
        for size in [dvec3(4.3, 2.9, 0.3), dvec3(4.3, 0.0, 0.3)] {
            let boxes = boxes_of(cuboid(min, min + size), kind, splits);
            for (corner, out) in [(min, -1e-5), (min + size, 1e-5)] {
                assert_eq!(boxes.query(corner, None).inside, ["Wall"], "{corner} {kind:?}");
                for axis in DVec3::AXES {
                    assert!(boxes.query(corner + axis * out, None).inside.is_empty(), "{corner} {axis} {kind:?}");
                }
            }
            // The move runs along an edge.
            let hit = boxes.query(min - DVec3::Z, Some(min + DVec3::Z)).hit.unwrap();
            assert!((hit.t - 0.5).abs() < 1e-7, "{hit:?}");
        }
    }
}

#[test]
fn a_query_gives_the_documented_json_and_text() {
    let boxes = boxes_of(cuboid(DVec3::ZERO, dvec3(4.0, 3.0, 1.0)), BoxKind::Aabb, 1);
    let jump = boxes.query(dvec3(0.0, 1.0, -2.0), Some(dvec3(0.0, 1.0, 2.0)));
    assert_eq!(
        serde_json::to_value(&jump).unwrap(),
        json!({"inside": [], "hit": {"name": "Wall", "t": 0.5, "point": [0.0, 1.0, 0.0], "index": 0}})
    );
    assert_eq!(jump.to_string(), "inside no box\nthe move hits Wall at t = 0.5, at 0,1,0");
    let resting = boxes.query(DVec3::ONE, Some(DVec3::ONE));
    assert_eq!((resting.inside_indices, resting.hit.unwrap().t), (vec![0], 0.0));
    assert!(boxes.query(DVec3::NAN, Some(DVec3::ONE)).hit.is_none());
}

#[test]
fn a_slanted_wall_of_twelve_triangles_splits_and_turns() {
    let saved = |kind, splits| {
        let boxes = boxes_of(turned_wall(45.0), kind, splits);
        assert_eq!(boxes.boxes().len(), if kind == BoxKind::Aabb { splits as usize } else { 1 });
        boxes.volume()
    };
    assert_eq!(saved(BoxKind::Aabb, 1).saved, 0.0);
    for (splits, least) in [(2, 0.47), (4, 0.7), (8, 0.82)] {
        assert!(saved(BoxKind::Aabb, splits).saved > least, "{splits}");
    }
    assert!((saved(BoxKind::Obb, 8).fitted - 6.0).abs() < 1e-3);
    assert_eq!(saved(BoxKind::Obb, 1).to_string(), "volume 6, 96% less than the 156.1 of one axis-aligned box a part");
    assert_eq!(boxes_of(turned_wall(0.0), BoxKind::Aabb, 8).boxes().len(), 1);
}

#[test]
fn walls_that_share_a_part_get_a_box_each() {
    let yard = [(0.0, 0.0, 0.3, 8.0), (9.7, 0.0, 10.0, 8.0), (0.3, 0.0, 9.7, 0.3), (0.3, 7.7, 9.7, 8.0)]
        .map(|(x0, z0, x1, z1)| cuboid(dvec3(x0, 0.0, z0), dvec3(x1, 3.0, z1)))
        .concat();
    let bent = [turned_wall(0.0), turned_wall(130.0)].concat();
    let turned_yard = transformed(&yard, DAffine3::from_rotation_y(0.5));
    for (triangles, kind, walls, volume) in
        [(yard, BoxKind::Aabb, 4, 31.32), (turned_yard, BoxKind::Obb, 4, 31.32), (bent, BoxKind::Obb, 2, 12.0)]
    {
        let boxes = boxes_of(triangles, kind, walls);
        assert!(boxes.volume().fitted < volume * 1.1, "{kind:?} {walls}: {:?}", boxes.volume());
    }
}

#[test]
fn boxes_hold_every_triangle_and_the_inside_of_every_solid() {
    let mut rng = Rng::with_seed(1);
    for round in 0..60 {
        let place = if round % 3 == 0 { FAR } else { point(&mut rng, 20.0) };
        let solids: Vec<DAffine3> = (0..rng.usize(1..4))
            .map(|_| {
                let (scale, turn) = (point(&mut rng, 3.0).abs() + 0.05, rotation(&mut rng));
                let turn = if round % 5 == 0 { DQuat::IDENTITY } else { turn };
                DAffine3::from_scale_rotation_translation(scale, turn, place + point(&mut rng, 3.0))
            })
            .collect();
        let is_flat = round % 4 == 3;
        let square = [DVec3::ZERO, DVec3::X, dvec3(1.0, 1.0, 0.0), DVec3::Y];
        let unit = if is_flat { quad(square) } else { cuboid(DVec3::ZERO, DVec3::ONE) };
        let triangles: Vec<Triangle> = solids.iter().flat_map(|&solid| transformed(&unit, solid)).collect();
        let (kind, splits) = (KINDS[round % 2], rng.u32(1..40));
        let boxes = boxes_of(triangles.clone(), kind, splits);
        assert!(boxes.boxes().len() <= splits as usize);
        assert!(boxes.volume().fitted <= boxes.volume().plain * 1.0001);

        let stored = Mesh::from_parts([("Wall", triangles)]).unwrap();
        for _ in 0..300 {
            let [a, b, c] = stored.triangle(rng.u32(..stored.triangle_count() as u32)).0;
            let on_surface = a.lerp(b.lerp(c, rng.f64()), between(&mut rng, -0.2, 1.2).clamp(0.0, 1.0));
            let inside = solids[rng.usize(..solids.len())].transform_point3(point(&mut rng, 0.499) + 0.5);
            for at in [on_surface].into_iter().chain((!is_flat).then_some(inside)) {
                assert_eq!(boxes.query(at, None).inside, ["Wall"], "round {round}: {at}");
            }
        }
    }
}

#[test]
fn queries_agree_with_each_box_tested_by_its_corners() {
    let mut rng = Rng::with_seed(2);
    let unit = cuboid(DVec3::ZERO, dvec3(3.0, 2.0, 1.0));
    let place = |rng: &mut Rng| DAffine3::from_rotation_translation(rotation(rng), FAR + point(rng, 8.0));
    let mesh = Mesh::from_parts((0..150).map(|part| (part.to_string(), transformed(&unit, place(&mut rng))))).unwrap();
    for kind in KINDS {
        let boxes = PartBoxes::new(&mesh, &options(&[], kind, 2));
        let holding = |at: DVec3, slack: f64| -> Vec<usize> {
            let holds = |&index: &usize| {
                let shape = boxes.boxes()[index].shape();
                shape
                    .half_axes
                    .iter()
                    .all(|axis| (at - shape.center).dot(axis.normalize()).abs() <= axis.length() + slack)
            };
            (0..boxes.boxes().len()).filter(holds).collect()
        };
        for _ in 0..100 {
            let (at, to) = (FAR + point(&mut rng, 12.0), FAR + point(&mut rng, 12.0));
            let answer = boxes.query(at, Some(to));
            assert_eq!(answer.inside_indices, holding(at, 0.0));
            let free = answer.hit.as_ref().map_or(1.0, |hit| hit.t);
            assert!(
                free == 0.0 || (0..40).all(|step| holding(at.lerp(to, free * f64::from(step) / 40.0), 0.0).is_empty())
            );
            assert!(answer.hit.is_none_or(|hit| holding(hit.point, 1e-5).contains(&hit.index)));
        }
    }
}

#[test]
fn parts_with_no_extent_and_absurd_counts_of_splits_are_harmless() {
    let dot = vec![Triangle([DVec3::ONE; 3])];
    let line = vec![Triangle([DVec3::ZERO, DVec3::ONE, DVec3::splat(2.0)])];
    let vast = vec![Triangle([DVec3::ONE, DVec3::X * 3e38, DVec3::Y * -3e38])];
    for (triangles, kind, splits) in [dot, line, vast]
        .iter()
        .flat_map(|t| KINDS.into_iter().flat_map(move |kind| [0, u32::MAX].map(|n| (t, kind, n))))
    {
        let boxes = boxes_of(triangles.clone(), kind, splits);
        assert!(boxes.boxes().len() <= BoxOptions::MAX_SPLITS as usize);
        assert_eq!(boxes.query(DVec3::ONE, None).inside, ["Wall"], "{triangles:?} {kind:?} {splits}");
    }
}

//! What the names of parts, and the user's options, make collide.

use std::f64::consts::{PI, TAU};

use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DVec3, dvec3};
use colliscope::level::{BodyShape, Engine, Level, LevelOptions};
use colliscope::{Mesh, NameFilter, Progress, Up, import};
use fastrand::Rng;

use crate::support::{cuboid, point, quad, rotation, transformed};
use crate::{body, census, first_on, in_project};

fn level_of(parts: Vec<(&str, Vec<Triangle>)>, change: impl FnOnce(&mut LevelOptions)) -> Level {
    let mut options = LevelOptions::default();
    change(&mut options);
    Level::from_mesh(Mesh::from_parts(parts).unwrap(), &options, &Progress::default()).unwrap()
}

/// Unit cubes in a row, with gaps between them.
fn row<'a>(names: &[&'a str]) -> Vec<(&'a str, Vec<Triangle>)> {
    let cube = |index: usize| cuboid(DVec3::X * 3.0 * index as f64, DVec3::X * 3.0 * index as f64 + 1.0);
    names.iter().enumerate().map(|(index, &name)| (name, cube(index))).collect()
}

fn arch() -> Vec<Triangle> {
    let blocks = [([-2.0, 0.0], [-1.0, 2.0]), ([1.0, 0.0], [2.0, 2.0]), ([-2.0, 2.0], [2.0, 3.0])];
    blocks.into_iter().flat_map(|([a, b], [c, d])| cuboid(dvec3(a, b, -0.5), dvec3(c, d, 0.5))).collect()
}

/// A coarse capsule of radius 1, as a modeller makes one, or with no length a sphere.
fn coarse_capsule(length: f64) -> Vec<Triangle> {
    let at = |ring: u32, side: u32| {
        let (latitude, longitude) =
            (PI * (f64::from(ring - u32::from(ring > 3)) / 6.0 - 0.5), TAU * f64::from(side % 8) / 8.0);
        let lift = if ring > 3 { length / 2.0 } else { -length / 2.0 };
        dvec3(latitude.cos() * longitude.cos(), latitude.sin() + lift, -latitude.cos() * longitude.sin())
    };
    let quads = (0..7).flat_map(|ring| {
        (0..8).map(move |side| [at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)])
    });
    quads.flat_map(quad).collect()
}

#[test]
fn each_of_godots_hints_does_what_its_importer_does() {
    for (name, expected) in [
        ("A-col", "fixed mesh, seen"),
        ("A_COL.001", "fixed mesh, seen"),
        ("A$col of stone", "fixed mesh, seen"),
        ("A-convcol", "fixed hull, seen"),
        ("A-colonly2", "fixed mesh"),
        ("A_convcolonly", "fixed hull"),
        ("A-rigid", "moving hull, seen"),
        ("A-vehicle", "seen"),
        ("A-wheel", "seen"),
        ("A-occ", "seen"),
        ("A-occonly", ""),
        ("A-navmesh", ""),
        ("A-noimp", ""),
        ("A-column", "seen"),
        ("Protocol", "seen"),
        ("UCX_A", "seen"),
        ("é-é", "seen"),
    ] {
        let level = level_of(row(&[name]), |options| options.engine = Engine::Godot);
        let body = &level.bodies()[0];
        let words = [
            body.collides.then(|| format!("{} {}", body.kind.name(), body.shape.name())),
            body.seen.then(|| "seen".into()),
        ];
        assert_eq!(words.into_iter().flatten().collect::<Vec<_>>().join(", "), expected, "{name}");
    }
}

#[test]
fn auto_takes_godots_rules_only_on_a_sure_sign_and_else_says_that_they_differ() {
    let level = level_of(row(&["Floor-col", "Wall"]), |_| {});
    assert_eq!((census(&level), level.warnings()), (vec!["Floor-col: fixed mesh".to_owned()], &[][..]));
    // Godot's triangle shapes stop nothing that comes from behind.
    assert_eq!([0.5, -1.0].map(|x| first_on(&level, [x, 0.5, 0.4], [2.0, 0.5, 0.4])), [None, Some("Floor-col")]);

    let level = level_of(row(&["Floor_col", "Wall"]), |_| {});
    assert!(census(&level).len() == 2 && level.warnings()[0].contains("--engine godot"));
    assert!(level_of(row(&["Front_Wheel", "Wall"]), |_| {}).warnings().is_empty());

    let project = tempfile::tempdir().unwrap();
    std::fs::write(project.path().join("project.godot"), "").unwrap();
    let in_godot = |name: &str| {
        let file = project.path().join(name);
        std::fs::copy(in_project("tests/cases/levels").join(name), &file).unwrap();
        import::load(file).unwrap().into_level(&LevelOptions::default(), &Progress::default()).unwrap()
    };
    assert_eq!(census(&in_godot("godot-other-name.gltf")), ["Collision-colonly: fixed mesh"]);
    let unmarked = in_godot("floor.obj");
    assert!(census(&unmarked).len() == 1 && unmarked.warnings()[0].contains("no collision hints"));
}

#[test]
fn unreals_marks_give_true_shapes_at_any_place_and_turn() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..8 {
        let place = DAffine3::from_rotation_translation(rotation(&mut rng), point(&mut rng, 50.0));
        let half = dvec3(1.0, 2.0, 3.0);
        let parts = [
            ("A", arch()),
            ("UBX_A", cuboid(-half, half)),
            ("USP_A", coarse_capsule(0.0)),
            ("UCP_A_01", coarse_capsule(3.0)),
        ];
        let level = level_of(parts.iter().map(|(name, faces)| (*name, transformed(faces, place))).collect(), |_| {});
        assert_eq!(census(&level), ["UBX_A: fixed box", "USP_A: fixed sphere", "UCP_A_01: fixed capsule"]);
        assert!(level.warnings().is_empty());
        for body in &level.bodies()[1..] {
            let is_near = |found: f64, wanted: f64| (found - wanted).abs() < 1e-3;
            assert!(body.transform.translation.distance(place.translation) < 1e-3);
            assert!(
                match *body.shape {
                    BodyShape::Box { half_extents } =>
                        is_near(half_extents.element_product(), 6.0) && is_near(half_extents.element_sum(), 6.0),
                    BodyShape::Sphere { radius } => is_near(radius, 1.0),
                    BodyShape::Capsule { radii, length } =>
                        is_near(radii[0], 1.0)
                            && is_near(length, 3.0)
                            && is_near(body.transform.y_axis.dot(place.y_axis).abs(), 1.0),
                    _ => false,
                },
                "{:?}",
                body.shape
            );
        }
    }
}

#[test]
fn a_deformed_collider_keeps_its_triangles_with_a_warning() {
    let sheared = DAffine3::from_cols(DVec3::X, dvec3(0.3, 1.0, 0.0), DVec3::Z, DVec3::ZERO);
    let squashed = DAffine3::from_scale(dvec3(1.0, 1.0, 0.6));
    for (name, faces) in [
        ("UBX_A", transformed(&cuboid(DVec3::ZERO, DVec3::ONE), sheared)),
        ("UBX_A", arch()),
        ("USP_A", transformed(&coarse_capsule(0.0), squashed)),
        ("UCP_A", transformed(&coarse_capsule(3.0), squashed)),
    ] {
        let level = level_of(vec![("A", arch()), (name, faces)], |_| {});
        assert_eq!(census(&level), [format!("{name}: fixed mesh")]);
        assert!(level.warnings()[0].contains(name) && level.warnings()[0].contains("deformed"));
    }
}

#[test]
fn only_the_finest_level_of_detail_counts() {
    let level =
        level_of(row(&["Rock_LOD0", "Rock_LOD1", "Tree_LOD0", "Tree_lod2", "UCX_Tree_00", "Lone_LOD1"]), |_| {});
    assert_eq!(census(&level), ["Rock_LOD0: fixed mesh", "UCX_Tree_00: fixed hull", "Lone_LOD1: fixed mesh"]);
    assert!(!body(&level, "Rock_LOD1").seen && level.warnings().is_empty());
}

#[test]
fn the_user_has_the_last_word() {
    let with = |change: fn(&mut LevelOptions)| {
        let mut parts = row(&["Rug", "Crate", "Lava"]);
        parts.extend([
            ("UCX_Crate", parts[1].1.clone()),
            ("Gate", transformed(&arch(), DAffine3::from_translation(DVec3::Z * 9.0))),
        ]);
        level_of(parts, change)
    };
    let solid = with(|options| options.solid = NameFilter::new(["crate", "gate"]));
    assert_eq!(census(&solid), ["UCX_Crate: fixed hull", "Gate: fixed mesh"]);
    assert!(body(&solid, "Gate").seen && body(&solid, "Rug").seen);
    assert_eq!(first_on(&solid, [0.0, 1.0, 12.0], [0.0, 1.0, 6.0]), None);

    let changed = with(|options| {
        (options.hull, options.ignore, options.kill) = [["Gate"], ["Rug"], ["Lava"]].map(NameFilter::new).into();
        (options.ground, options.up) = (Some(-3.0), Up::Z);
    });
    assert_eq!(
        census(&changed),
        ["Lava: trigger mesh", "UCX_Crate: fixed hull", "Gate: fixed hull", "ground: fixed plane"]
    );
    assert!(body(&changed, "Gate").seen && !body(&changed, "Rug").seen);
    assert_eq!(first_on(&changed, [0.0, 1.0, 12.0], [0.0, 1.0, 6.0]), Some("Gate"));
    let far = changed.queries(1).ray(dvec3(9e4, 9e4, 1.0), dvec3(9e4, 9e4, -7.0)).unwrap();
    assert_eq!((far.t, far.back_face), (0.5, false));

    let misspelt = with(|options| options.solid = NameFilter::new(["Crat3"]));
    assert!(misspelt.warnings()[0].contains("matches no part") && misspelt.collision_mesh().is_none());
    assert!(misspelt.check(&Default::default(), &Progress::default()).is_err(), "nothing collides, which is no pass");
}

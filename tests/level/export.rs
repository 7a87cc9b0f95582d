//! A level that is saved as glTF opens again with the same bodies.

use colliscope::level::{Level, LevelOptions};
use colliscope::{NameFilter, Progress, Units, Up, World, import};
use fastrand::Rng;

use crate::support::point;
use crate::{in_project, read};

#[track_caller]
pub fn assert_survives(level: &Level) {
    let (again, _) = read("saved.glb", level.to_glb(&World::default()));
    let listed = |level: &Level| {
        let bodies = level.bodies().iter().filter(|body| body.collides || body.seen);
        let describe = |body: &colliscope::level::Body| {
            // The piece of a plane that is shown goes by the rest of the mesh, of which ignored parts are not saved.
            let bounds = (body.shape.name() != "plane")
                .then(|| [body.bounds.min, body.bounds.max].map(|it| (it * 500.0 + 0.37).floor()));
            format!(
                "{} {} {:?}",
                body.name,
                body.shape.name(),
                (body.kind, body.collides.then_some(body.layers), body.seen, body.one_sided, bounds)
            )
        };
        let mut lines: Vec<String> = bodies.map(describe).collect();
        lines.sort();
        lines
    };
    assert_eq!(listed(&again), listed(level));
    assert_eq!(again.player(), level.player());

    let (mut rng, mut hits) = (Rng::with_seed(1), 0);
    let solids: Vec<_> = level.bodies().iter().filter(|body| body.is_solid()).collect();
    for _ in 0..300 {
        let bounds = solids[rng.usize(..solids.len())].bounds;
        let (aim, away) =
            (bounds.center() + point(&mut rng, 0.4) * bounds.size(), point(&mut rng, bounds.size().length()));
        let [before, after] =
            [level, &again].map(|it| it.queries(u32::MAX).ray(aim + away, aim - away).map(|hit| hit.t));
        assert!((before.unwrap_or(9.0) - after.unwrap_or(9.0)).abs() < 1e-3, "{before:?} and {after:?} at {aim}");
        hits += u32::from(before.is_some());
    }
    assert!(hits > 100);
}

#[test]
fn every_shape_kind_and_layer_survives() {
    assert_survives(&read("shapes.gltf", crate::declared::every_shape().to_string()).0);
    assert_survives(&read("yard.map", std::fs::read(in_project("tests/level/yard.map")).unwrap()).0);
}

#[test]
fn what_names_and_options_made_of_a_file_survives() {
    let mut options = LevelOptions::default();
    (options.ground, options.hull) = (Some(-1.0), NameFilter::new(["Wall*"]));
    let cases =
        ["godot-convcol.gltf", "godot-noimp.gltf", "unreal-sphere.gltf", "instanced-hull.gltf", "hidden-node.gltf"];
    let files = cases.map(|name| format!("tests/cases/levels/{name}")).into_iter();
    for file in files.chain(["assets/village.obj", "tests/cases/obj/georeferenced.obj"].map(String::from)) {
        assert_survives(&import::load(in_project(&file)).unwrap().into_level(&options, &Progress::default()).unwrap());
    }
}

#[test]
fn the_file_knows_its_up_axis_and_units_and_is_valid_to_another_reader() {
    let (level, _) = read("yard.map", std::fs::read(in_project("tests/level/yard.map")).unwrap());
    let (file, units) = (tempfile::NamedTempFile::new().unwrap(), Units::try_from(0.25).unwrap());
    std::fs::write(&file, level.to_glb(&World::new(Up::Z, units))).unwrap();
    assert_eq!(import::conventions(&file), Some((Up::Z, units)));
    assert!(gltf::Gltf::open(&file).unwrap().meshes().count() > 3);
}

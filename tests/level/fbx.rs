//! FBX files.

use std::sync::Arc;

use colliscope::character::{FitOver, Hitboxes};
use colliscope::geometry::Aabb;
use colliscope::glam::{DMat3, DVec3};
use colliscope::import::{self, ErrorKind};
use colliscope::query::Collider;
use colliscope::{Mesh, Progress};
use fastrand::Rng;

use crate::{body, census, folder_from, in_project, read};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(in_project("tests/level").join(name)).unwrap()
}

#[track_caller]
fn assert_spans(bounds: Aabb, min: [f64; 3], max: [f64; 3]) {
    assert!(bounds.min.abs_diff_eq(min.into(), 1e-5) && bounds.max.abs_diff_eq(max.into(), 1e-5), "{bounds:?}");
}

#[test]
fn units_axes_pivots_instances_and_marks_are_followed() {
    let (level, warnings) = read("props.obj", sample("props.fbx"));
    let expected = ["UCX_Crate_00: fixed hull", "Hinged: fixed mesh", "Raised: fixed mesh", "Fine: fixed mesh"];
    assert_eq!((census(&level), warnings.as_str()), (expected.map(String::from).to_vec(), ""));
    assert_spans(body(&level, "UCX_Crate_00").bounds, [-0.5, 0.0, -3.5], [0.5, 1.0, -2.5]);
    assert_spans(body(&level, "Hinged").bounds, [0.5, 0.0, -1.5], [1.5, 1.0, -0.5]);
    assert_spans(body(&level, "Raised").bounds, [-3.5, 2.0, -0.5], [-2.5, 3.0, 0.5]);
    assert!(Arc::ptr_eq(&body(&level, "Hinged").shape, &body(&level, "Raised").shape));
    assert!(!level.queries(1).ray([1.0, 9.0, -1.1].into(), [1.0, 0.5, -1.1].into()).unwrap().back_face);
}

#[test]
fn a_skin_follows_its_clip_and_gets_hitboxes() {
    let character = import::load_bytes("limb.fbx", &sample("limb.fbx")).unwrap().character.unwrap();
    assert_eq!((character.clips()[0].name.as_str(), character.clips()[0].duration), ("Stretch", 2.0));
    // The bone carries the top of the cube, and the bottom, which has no weights, stays.
    assert_spans(character.mesh(&character.pose(Some(0), 0.5)).bounds(), [-0.5, 0.0, -0.5], [0.5, 1.25, 0.5]);
    let hitboxes = Hitboxes::fit(&character, FitOver::default(), &Progress::default()).unwrap();
    assert!(
        hitboxes
            .posed(&character.pose(Some(0), 2.0))
            .shoot([0.1, 9.0, 0.1].into(), [0.1, 1.9, 0.1].into())
            .hit
            .is_some()
    );
}

#[test]
fn a_broken_file_is_an_error_and_no_change_of_it_panics() {
    let sound = sample("limb.fbx");
    let error = import::load_bytes("limb.fbx", &sound[..sound.len() / 2]).unwrap_err();
    assert!(error.kind() == ErrorKind::Malformed && error.to_string().contains("FBX"), "{error}");
    let (mut rng, mut opened) = (Rng::with_seed(3), 0);
    for _ in 0..400 {
        let (mut bytes, at) = (sound.clone(), rng.usize(..sound.len()));
        let words: [&[u8]; 6] = [b"", b"-", b"9", b"e300", b"99999999", b","];
        bytes.splice(at..at + rng.usize(..2), words[rng.usize(..words.len())].iter().copied());
        if let Ok(model) = import::load_bytes("limb.fbx", &bytes) {
            model
                .character
                .iter()
                .filter(|it| !it.clips().is_empty())
                .for_each(|it| drop(it.mesh(&it.pose(Some(0), 1.0))));
            opened += 1;
        }
    }
    assert!((50..390).contains(&opened), "{opened}");
}

/// The largest distance from a corner of either mesh to the other, as a share of their size.
fn difference(ours: &Arc<Mesh>, theirs: &Mesh, ours_from_theirs: DMat3) -> f64 {
    let corners =
        |mesh: &Mesh| (0..mesh.triangle_count() as u32).flat_map(|index| mesh.triangle(index).0).collect::<Vec<_>>();
    let moved: Vec<DVec3> = corners(theirs).iter().map(|&corner| ours_from_theirs * corner).collect();
    let faces: Vec<[u32; 3]> =
        (0..moved.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
    let (size, own) = (ours.bounds().size().length(), corners(ours));
    let furthest =
        |points: &[DVec3], to: Collider| points.iter().map(|&point| to.closest(point).distance).fold(0.0, f64::max);
    furthest(&own, Collider::new(Mesh::from_indexed(&moved, &faces).unwrap()))
        .max(furthest(&moved, Collider::new(Arc::clone(ours))))
        / size
}

/// An OBJ states no axes or units. It has those of its FBX, or of the program that wrote it.
fn metres_from_obj(scene: &ufbx::Scene) -> impl Iterator<Item = DMat3> {
    let way = |axis: ufbx::CoordinateAxis| {
        DVec3::AXES[axis as usize / 2 % 3] * if (axis as usize).is_multiple_of(2) { 1.0 } else { -1.0 }
    };
    let axes = scene.settings.axes;
    let own = DMat3::from_cols(way(axes.right), way(axes.up), way(axes.front)).transpose();
    let turns = [own, DMat3::IDENTITY, DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y)];
    [scene.settings.unit_meters, 0.01, 1.0].into_iter().flat_map(move |unit| turns.map(|turn| turn * unit))
}

#[test]
fn the_samples_of_ufbx_agree_with_the_obj_beside_them() {
    let Some(folder) = folder_from("COLLISCOPE_UFBX_DATA") else { return };
    let (mut opened, mut compared, mut left_out, mut differing) = (0, 0, 0, Vec::new());
    let mut files: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| it.extension().is_some_and(|it| it == "fbx"))
        .collect();
    files.sort();
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let model = match import::load(&file) {
            Ok(model) => model,
            Err(error) if error.kind() == ErrorKind::NoTriangles => continue,
            Err(error) => {
                eprintln!("{error}");
                continue;
            }
        };
        opened += 1;
        let Ok(reference) = import::load(folder.join(name.rsplitn(3, '_').last().unwrap()).with_extension("obj"))
        else {
            continue;
        };
        // The OBJ has the subdivided surface or lacks one of the objects, or the skin is one that we warn of.
        if ["subsurf", "crease", "blender_340_z_up"].iter().any(|word| name.contains(word))
            || model.warnings.concat().contains("dual quaternion")
        {
            left_out += 1;
            continue;
        }
        let scene = ufbx::load_memory(&std::fs::read(&file).unwrap(), Default::default()).unwrap();
        let ours = Arc::new(model.mesh);
        compared += 1;
        if !metres_from_obj(&scene).any(|turn| difference(&ours, &reference.mesh, turn) <= 1e-3) {
            differing.push(format!("{name}: {:?}", model.warnings));
        }
    }
    eprintln!("{opened} opened, {left_out} left out, {compared} compared, {} differ", differing.len());
    assert!(compared > 90 && differing.is_empty(), "{differing:#?}");
}

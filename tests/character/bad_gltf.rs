//! Damaged, unsupported and oversized glTF files get an error that names the cause.

use colliscope::character::FitOver;
use colliscope::{Progress, import};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::compressed::PACKED;
use crate::files::{Glb, random_creature};
use crate::measure::fitted;

fn one_triangle() -> Glb {
    Glb::triangle(json!([{"mesh": 0}]))
}

#[track_caller]
fn assert_refused(glb: &Glb, cause: &str) {
    let error = glb.error();
    assert!(error.contains("test.glb") && error.contains(cause), "{error}");
}

#[test]
fn each_fault_is_named() {
    let faults = [
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/nodes/0/mesh", json!(3), "mesh 3"),
        ("/nodes/0", json!({"mesh": 0, "children": [0]}), "cycle"),
        ("/nodes", json!([{"mesh": 0, "children": [1]}, {"children": [2]}, {"children": [1]}]), "cycle"),
        ("/nodes/0", json!({"mesh": 0, "scale": [1e300, 1, 1]}), "too large"),
        ("/nodes/0", json!({"mesh": "first"}), "line 1"),
        ("/nodes/0", json!({}), "1 mesh outside the default scene"),
        ("/meshes/0/primitives/0", json!({"attributes": {"POSITION": 0}, "mode": 0}), "points or lines"),
        ("/accessors/0/count", json!(6), "accessor 0: it needs 72 bytes"),
        ("/accessors/0/type", json!("VEC2"), "VEC3"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "buffer view 0"),
        ("/buffers/0/byteLength", json!(4000), "cut off"),
        ("/buffers/0", json!({"byteLength": 36, "uri": "data:;base64,!"}), "base64"),
    ];
    for (pointer, value, cause) in faults {
        let mut glb = one_triangle();
        *glb.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(&glb, cause);
    }
    assert_refused(&one_triangle().with("extensionsRequired", json!(["ACME_voxels\u{1b}"])), "ACME_voxels\\u{1b}");

    let mut glb = one_triangle();
    glb.primitive()["indices"] = glb.accessor(&[[0_u8], [1], [3]]).into();
    assert_refused(&glb, "position 3");
}

#[test]
fn faults_in_skins_and_clips_are_named() {
    let mut glb = Glb::triangle(json!([{"mesh": 0, "skin": 0}])).with("skins", json!([{"joints": [0]}]));
    glb.set_attribute("JOINTS_0", &[[1_u8, 0, 0, 0]; 3]);
    assert_refused(&glb, "no weights");
    glb.set_attribute("WEIGHTS_0", &[[1_f32, 0.0, 0.0, 0.0]; 3]);
    assert_refused(&glb, "uses joint 1, but the skin has 1 joint");

    for (times, x, cause) in
        [(&[1.0, 0.0][..], 0.0, "earlier"), (&[0.0], 0.0, "1 key"), (&[0.0, 1.0], f32::NAN, "not finite")]
    {
        let mut glb = one_triangle();
        glb.animate(0, "translation", "LINEAR", times, &[[x; 3]; 2]);
        assert_refused(&glb, cause);
    }
}

#[test]
fn version_one_is_named_as_text_and_as_binary() {
    let text = import::load_bytes("old.gltf", br#"{"asset": {"version": "1.0"}, "meshes": {"a": {}}}"#);
    let binary = import::load_bytes("old.glb", b"glTF\x01\0\0\0\x16\0\0\0\x02\0\0\0\0\0\0\0{}");
    assert!([text, binary].into_iter().all(|result| result.unwrap_err().to_string().contains("glTF 1.0")));
}

#[test]
fn a_buffer_must_be_a_whole_local_file() {
    let (mut glb, folder) = (one_triangle(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("short.bin"), &glb.binary[..20]).unwrap();
    std::fs::create_dir(folder.path().join("folder.bin")).unwrap();
    // A listener of the test's own, which must never be called.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let cases = [
        ("gone.bin".to_owned(), "gone.bin"),
        ("short.bin".to_owned(), "cut off after 20 of 36 bytes"),
        ("folder.bin".to_owned(), "not a regular file"),
        (format!("http://{address}/a.bin"), "never fetched"),
        (format!("//{address}/a.bin"), "never fetched"),
        (format!("%5C%5C{address}%5Ca.bin"), "never fetched"),
    ];
    for (uri, cause) in cases {
        glb.json["buffers"][0]["uri"] = uri.into();
        let path = folder.path().join("scene.gltf");
        std::fs::write(&path, glb.json.to_string()).unwrap();
        let error = import::load(path).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn a_glb_cut_anywhere_is_an_error() {
    let bytes = one_triangle().bytes();
    for length in 4..bytes.len() {
        let error = import::load_bytes("cut.glb", &bytes[..length]).unwrap_err().to_string();
        assert!(error.contains("cut off"), "{length}: {error}");
    }
}

#[test]
fn counts_that_no_bytes_back_meet_a_limit() {
    let mut zeros = one_triangle();
    zeros.json["accessors"][0] = json!({"componentType": 5126, "type": "VEC3", "count": 300_000_000});
    assert_refused(&zeros, "decoded numbers");

    let copies = Glb::with_mesh(&vec![[0.0; 3]; 90_000]).with("nodes", vec![json!({"mesh": 0}); 7000].into());
    assert_refused(&copies, "200,000,000 triangles");

    let mut weighty = one_triangle();
    for set in 0..65 {
        weighty.set_attribute(&format!("JOINTS_{set}"), &[[0_u8; 4]; 3]);
        weighty.set_attribute(&format!("WEIGHTS_{set}"), &[[1_f32; 4]; 3]);
    }
    assert_refused(&weighty, "256 weights for a vertex");

    let mut morphing = Glb::with_mesh(&[[1.0; 3]; 999]).with("nodes", vec![json!({"mesh": 0}); 6000].into());
    morphing.primitive()["targets"] = vec![json!({"POSITION": 0}); 200].into();
    assert_refused(&morphing, "morph offsets");

    let chain = |depth: usize| (1..depth).map(|next| json!({"children": [next]})).chain([json!({"mesh": 0})]).collect();
    assert_eq!(Glb::triangle(chain(10_000)).model().mesh.triangle_count(), 1);
    assert_refused(&Glb::triangle(chain(10_001)), "10,000 levels");
}

/// Replaces one value somewhere in the document.
fn mutate(rng: &mut Rng, value: &mut Value) {
    let mut children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !children.is_empty() && rng.u8(..16) > 0 {
        let child = rng.usize(..children.len());
        return mutate(rng, children[child]);
    }
    let near = value.as_u64().unwrap_or(0).saturating_add_signed(rng.i64(-4..=4));
    let others =
        json!([near, near, near, 0, 1, -1, 1e-300, 1e25, 5121, 5126, u32::MAX, u64::MAX, null, [], {}, "VEC4", "STEP"]);
    *value = rng.choice(others.as_array().unwrap()).unwrap().clone();
}

fn parts(bytes: &[u8]) -> Glb {
    let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    Glb { json: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].to_vec() }
}

/// `COLLISCOPE_MUTATIONS` sets how many mutants of each file are tried.
#[test]
fn mutated_files_load_and_pose_or_fail_without_a_panic() {
    let rounds = std::env::var("COLLISCOPE_MUTATIONS").map_or(250, |rounds| rounds.parse().unwrap());
    let mut rng = Rng::with_seed(3);
    let originals = [random_creature(&mut rng, 3).0].into_iter().chain(PACKED.map(|(_, bytes)| parts(bytes)));
    for (index, original) in originals.enumerate() {
        let mut loaded = 0;
        for _ in 0..rounds {
            let mut glb = original.clone();
            for _ in 0..rng.u8(1..4) {
                match rng.bool() {
                    true => mutate(&mut rng, &mut glb.json),
                    false => glb.binary[rng.usize(..original.binary.len())] = rng.u8(..),
                }
            }
            let Ok(model) = import::load_bytes("mutant.glb", &glb.bytes()) else { continue };
            loaded += 1;
            let Some(character) = model.character else { continue };
            let pose = character.pose((!character.clips().is_empty()).then_some(0), 0.3);
            assert_eq!(character.mesh(&pose).triangle_count(), model.mesh.triangle_count());
            if index == 0 {
                let report = fitted(&character, FitOver::Clips).report(&pose, &Progress::default()).unwrap();
                assert!(report.coverage.iter().all(|clip| (0.0..=1.0).contains(&clip.covered)));
            }
        }
        assert!(0 < loaded && loaded < rounds, "file {index}: {loaded} mutants loaded");
    }
}

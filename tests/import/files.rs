//! Telling formats by content, and files that are no mesh at all.

use std::fs::{self, File};

use colliscope::import::{ErrorKind, load};

use crate::{assert_refused, in_repository, part_names, read, triangles};

#[test]
fn content_wins_over_any_extension() {
    let samples = [
        "tests/cases/obj/concave.obj",
        "tests/cases/obj/utf16-le.obj",
        "fuzz/seeds/stl/text.stl",
        "fuzz/seeds/stl/binary.stl",
        "fuzz/seeds/ply/text.ply",
        "fuzz/seeds/ply/big-endian.ply",
    ];
    for sample in samples.map(in_repository) {
        let expected = triangles(&load(&sample).unwrap().mesh);
        for name in ["a.obj", "a.OBJ", "a.Stl", "a.ply", "a.glb", "a.gltf", "a.fbx", "a.txt", "a"] {
            assert_eq!(triangles(&read(name, fs::read(&sample).unwrap()).mesh), expected, "{sample:?} as {name}");
        }
    }
}

#[test]
fn gltf_is_told_by_content_too() {
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Ramp", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}"#;
    for (name, text) in [("a.gltf", gltf.to_owned()), ("a.obj", format!("\u{feff}\n{gltf}"))] {
        let mesh = read(name, text).mesh;
        assert_eq!((mesh.area(), part_names(&mesh)), (0.5, vec!["Ramp"]));
    }
}

#[test]
fn other_formats_are_named_with_advice() {
    let files: [(&str, &[u8], &[&str]); 11] = [
        ("a.obj", b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0", &["FBX", "export it"]),
        ("a.obj", b"; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n", &["FBX"]),
        ("a.stl", b"BLENDER-v405REND\0\0\0\0", &["Blender", "File > Export"]),
        ("a.BLEND", b"\x28\xb5\x2f\xfd\0\0\0\0", &["Blender"]),
        ("a.glb", b"PXR-USDC\0\x08\0\0", &["USD"]),
        ("a.obj", b"#usda 1.0\n", &["USD"]),
        ("a.usdz", b"PK\x03\x04\0\0\0\0", &["USD"]),
        ("a.fbx", b"version https://git-lfs.github.com/spec/v1\n", &["git lfs pull"]),
        ("a.obj", b"\n\n<!DOCTYPE html>\n<html>", &["web page"]),
        ("a.obj.gz", b"\x1f\x8b\x08\0\0\0\0\0", &["unpack"]),
        ("a.obj", b"\xff\xfe\0\0v\0\0\0", &["UTF-32"]),
    ];
    for (name, bytes, mentions) in files {
        assert_refused(name, bytes, mentions);
    }
}

#[test]
fn a_picture_a_settings_file_and_a_compiled_object_are_not_meshes() {
    let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0";
    for name in ["a.png", "a.obj", "a.stl"] {
        assert_refused(name, png, &["not a mesh"]);
    }
    assert_refused("scene.toml", "v = 1\nf = [1, 2, 3]\n", &["not a mesh"]);
    assert_refused("main.obj", b"\x64\x86\x05\0\x12\x34\x56\x78\0\x02\0\0\x11\0\0\0", &["not a mesh"]);
}

#[test]
fn what_is_not_a_plain_file_with_content_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let refusal =
        |name: &str| load(folder.path().join(name)).map(drop).map_err(|e| (e.kind(), e.to_string())).unwrap_err();
    fs::write(folder.path().join("empty.obj"), "").unwrap();
    let mut expected = vec![
        ("", ErrorKind::Unreadable, "folder"),
        ("missing.obj", ErrorKind::Unreadable, "missing.obj: no such file"),
        ("empty.obj", ErrorKind::NoTriangles, "is empty"),
    ];
    if cfg!(unix) {
        assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe.obj")).status().unwrap().success());
        // It takes no room on the disk.
        File::create(folder.path().join("huge.obj")).unwrap().set_len(33 << 30).unwrap();
        expected.extend([
            ("pipe.obj", ErrorKind::Unreadable, "a pipe"),
            ("empty.obj/inside.obj", ErrorKind::Unreadable, "cannot read"),
            ("huge.obj", ErrorKind::TooLarge, "limit of 34,359,738,368 bytes"),
        ]);
    }
    for (name, kind, mention) in expected {
        let (found, message) = refusal(name);
        assert!(found == kind && message.contains(mention), "{name}: {found:?}, {message}");
    }
}

#[test]
fn text_from_the_file_cannot_drive_the_terminal() {
    assert_refused("a.obj", "v 0 \u{1b}[2J 0\n", &["`\\u{1b}[2J`"]);
    let warnings = read("a.obj", "\u{1b}[2J\nv 0 0 0\nf 1 1 1\n").warnings;
    assert_eq!(warnings, ["a.obj: skipped 1 unknown statement (line 1: `\\u{1b}[2J`)"]);
}

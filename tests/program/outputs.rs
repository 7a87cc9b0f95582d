//! What an output may replace.

use serde_json::{Value, json};

use crate::folder::{Folder, ROOM, in_project};

/// Each command that writes, up to the path, and a name that suits it.
const WRITERS: &[(&str, &str)] = &[
    ("room.obj --resolution 64x64 -o", "out.png"),
    ("room.obj --save-scene", "out.toml"),
    ("hitboxes demo:character.glb --fit rest --export", "boxes.json"),
    ("check room.obj --write-baseline", "accepted.json"),
    ("check room.obj --rules hole --report", "report.fbx"),
    ("check room.obj --markers", "markers.glb"),
];

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

#[test]
fn an_output_replaces_only_an_empty_file_or_its_own_kind_unless_forced() {
    let folder = Folder::new();
    let mut others: Vec<Vec<u8>> = [
        "BLENDER-v304\0\u{1}",
        ROOM,
        r#"{"name": "game", "version": "1.0.0"}"#,
        r#"{"format": 1, "boxes": [], "triangles": 14}"#,
        "version = 1\n[package]\nname = 'game'",
        "<!doctype html>\n<p>The game's home page",
        r#"{"asset": {"version": "2.0", "generator": "Khronos glTF Blender I/O"}}"#,
    ]
    .map(Vec::from)
    .into();
    let first_of_ours = others.len();
    for (command, name) in WRITERS {
        // Over an empty file, and then over its own.
        folder.write(name, "");
        for _ in 0..2 {
            assert!(folder.run(&format!("{command} {name}")).status < 2, "{command}");
        }
        others.push(bytes(&folder, name));
    }
    for (writer, (command, name)) in WRITERS.iter().enumerate() {
        for (_, other) in others.iter().enumerate().filter(|(kind, _)| *kind != first_of_ours + writer) {
            folder.write(name, other);
            let run = folder.run(&format!("{command} {name}")).exits(2).says(&[name, "--force"]);
            assert!(run.stdout.is_empty() && bytes(&folder, name) == *other, "{command}");
        }
        assert!(folder.run(&format!("{command} {name} --force")).status < 2);
        assert_eq!(bytes(&folder, name), others[first_of_ours + writer], "{command}");
    }
}

#[test]
fn a_read_only_file_and_a_newer_one_are_kept() {
    let folder = Folder::new();
    let newer = [
        ("out.toml", "version = 99\nfiles = ['room.obj']\nwholly = 'new'"),
        ("boxes.json", r#"{"format": 99, "boxes": [{"joint": "head"}]}"#),
        ("accepted.json", r#"{"colliscope_baseline": 99}"#),
    ];
    for (command, name) in WRITERS {
        for (_, text) in newer.iter().filter(|(of, _)| of == name) {
            folder.write(name, text);
            folder.run(&format!("{command} {name}")).exits(2).says(&["newer colliscope", "--force"]);
            assert_eq!(folder.read(name), *text);
        }
        folder.write(name, "");
        let mut permissions = folder.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(name), permissions).unwrap();
        folder.run(&format!("{command} {name}")).exits(2).says(&["read-only", "--force"]);
        assert_eq!(folder.read(name), "");
    }
}

#[test]
fn a_refusal_comes_before_the_level_is_read_and_before_any_other_output() {
    let folder = Folder::new();
    folder.write("room.obj", "f 1 2 3");
    for (command, name) in WRITERS {
        let command = command.replace("demo:character.glb", "room.obj");
        folder.write(name, "notes");
        folder.run(&format!("{command} {name}")).exits(2).says(&["--force"]);
        folder.run(&format!("{command} lost/{name}")).exits(2).says(&["no folder lost"]);
    }
    folder.write("take-0003.png", "notes");
    folder.run("demo:character.glb --clip Walk --frames 3 -o take.png").exits(2).says(&["take-0003.png", "--force"]);
    assert!(!folder.path("take-0001.png").exists());
}

#[test]
fn a_mesh_that_colliscope_wrote_is_kept_while_it_is_an_input() {
    let folder = Folder::new();
    folder.run("check room.obj --markers markers.glb").exits(1);
    let before = bytes(&folder, "markers.glb");
    folder.run("check markers.glb --markers ./markers.glb").exits(2).says(&["is an input", "--force"]);
    folder.run("check room.obj --write-baseline new --report ./new").exits(2).says(&["two outputs"]);
    assert!(bytes(&folder, "markers.glb") == before && !folder.path("new").exists());
}

#[test]
fn an_export_over_a_hitbox_file_keeps_the_fields_that_its_owner_added() {
    let folder = Folder::new();
    let mut own: Value =
        serde_json::from_slice(&std::fs::read(in_project("tests/samples/hitboxes-v1.json")).unwrap()).unwrap();
    (own["game"], own["boxes"][1]["damage"]) = (json!({"name": "\"Ours\""}), json!(2.5));
    let utf16 = format!("\u{feff}{own}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    folder.write("ours.blend", utf16);
    folder.run("hitboxes demo:character.glb --hitboxes ours.blend --export ours.blend").exits(0);
    folder.run("hitboxes demo:character.glb --fit rest --export ours.blend").exits(0);
    let new: Value = serde_json::from_str(&folder.read("ours.blend")).unwrap();
    let boxes = new["boxes"].as_array().unwrap();
    let marked: Vec<_> = boxes.iter().filter(|entry| entry["damage"] == 2.5).collect();
    assert_eq!((boxes.len(), marked.len(), &marked[0]["joint"], &new["game"]), (17, 1, &json!("head"), &own["game"]));
    assert_ne!(marked[0]["center"], own["boxes"][1]["center"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_in_the_middle_of_a_write_leaves_no_temporary_file() {
    use std::io::Write;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    for _ in 0..6 {
        let folder = Folder::new();
        let is_writing = || {
            let mut names = folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
            names.any(|name| name.to_string_lossy().starts_with(".colliscope-"))
        };
        let arguments = "demo:character.glb --clip Walk --only mesh --resolution 16x16 --frames 2000 -o take.png";
        let mut program = folder.command(arguments).spawn().unwrap();
        // Started beforehand, because a write is over sooner than a shell starts.
        let script = format!("read line; kill -INT {}", program.id());
        let mut sender = Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).spawn().unwrap();
        while !is_writing() {
            assert!(program.try_wait().unwrap().is_none(), "no write was seen");
        }
        sender.stdin.take().unwrap().write_all(b"\n").unwrap();
        assert!(sender.wait().unwrap().success());
        assert_eq!((program.wait().unwrap().signal(), is_writing()), (Some(2), false));
    }
}

//! A level's bodies through the commands: queries, export, and scenes that an engine must build.

use serde_json::json;

use crate::folder::{Folder, assert_holds, in_project};

fn with(file: &str) -> Folder {
    let folder = Folder::new();
    folder.write(file.rsplit('/').next().unwrap(), std::fs::read(in_project(file)).unwrap());
    folder
}

#[test]
fn a_tilted_box_lands_on_its_edge_and_the_body_is_named() {
    let folder = with("tests/cases/levels/khr-box.gltf");
    let fall = "--from 0.2,9,0.1 --to 0.2,-5,0.1";
    let tilted = "--half-extents 0.5,0.5,0.5 --rotation 0,0,0.38268343,0.92387953";
    assert_holds(
        &folder.json(&format!("query khr-box.gltf slide {fall} {tilted}")),
        json!({"end": [0.2, 3.0 + 0.5_f64.sqrt(), 0.1], "normals": [[0, 1, 0]], "bodies": ["Blocker"], "on_ground": true}),
    );
    assert_holds(&folder.json(&format!("query khr-box.gltf ray {fall}")), json!({"hit": {"body": "Blocker"}}));
    let passing = folder.json(&format!("query khr-box.gltf ray {fall} --ignore Blocker --ground -2"));
    assert_holds(&passing, json!({"hit": {"point": [0.2, -2, 0.1]}}));
}

#[test]
fn a_map_is_exported_with_its_bodies_its_axes_and_its_spawns() {
    let folder = with("tests/level/yard.map");
    assert_holds(&folder.json("export yard.map -o yard.glb"), json!({"written": ["yard.glb"], "bodies": 8}));
    let [map, exported] = ["yard.map", "yard.glb"].map(|file| {
        let mut info = folder.json(&format!("info {file}"));
        info["bodies"].as_array_mut().unwrap().sort_by_key(|body| body["name"].to_string());
        info
    });
    assert_holds(&map["assumed"], json!({"up": "z", "size": [16, 16, 4.5]}));
    assert_holds(&exported, json!({"bodies": map["bodies"], "assumed": map["assumed"]}));
    assert!(folder.run("check yard.glb").exits(1).stdout.contains("leak-"));
    folder.run("export yard.map -o yard.map").exits(2).says(&["is an input"]);
}

#[cfg(unix)]
#[test]
fn a_saved_scene_never_starts_godot() {
    let folder = Folder::new();
    folder.write("project.godot", "config_version=5\n");
    folder.write("level.tscn", "[gd_scene format=3]\n");
    folder.write("view.toml", "version = 1\nfiles = [\"level.tscn\"]\n");
    let run = |arguments: &str| -> crate::folder::Run {
        let mut command = folder.command(arguments);
        command.env("GODOT", "no-such-godot").env("XDG_CACHE_HOME", folder.path("cache")).output().unwrap().into()
    };
    run("info level.tscn").exits(2).says(&["there is no program no-such-godot"]);
    let unasked = run("info view.toml").exits(2).says(&["level.tscn", "Godot"]);
    assert!(!unasked.stderr.contains("no-such-godot"), "{}", unasked.stderr);
    run("info view.toml level.tscn").exits(2).says(&["there is no program no-such-godot"]);
}

#[cfg(target_os = "linux")]
#[test]
fn instances_that_would_not_fit_in_memory_are_refused() {
    let (folder, corners) = (Folder::new(), 30_000);
    folder.write("many.bin", vec![0; 12 * corners]);
    let file = json!({
        "asset": {"version": "2.0"},
        "nodes": vec![json!({"mesh": 0}); 18_000],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": corners, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 12 * corners}],
        "buffers": [{"byteLength": 12 * corners, "uri": "many.bin"}],
    });
    folder.write("many.gltf", file.to_string());
    let mut capped = std::process::Command::new("sh");
    capped.args(["-c", "ulimit -v 4194304; exec \"$0\" info \"$1\"", env!("CARGO_BIN_EXE_colliscope")]);
    let run = crate::folder::Run::from(capped.arg(folder.path("many.gltf")).output().unwrap());
    run.exits(2).says(&["180,000,000 triangles", "GiB of memory"]);
}

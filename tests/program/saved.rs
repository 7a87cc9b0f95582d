//! Scene files, screenshots that reopen, reference pictures and frames.

use crate::folder::{Folder, ROOM, in_project};
use crate::picture::{Picture, RED};

const VIEW: &str =
    "room.obj --boxes Wall --probe -1,1,1 --to 1,-1,1 --show cells --camera-direction 1,-1,-2 --resolution 480x360";

#[test]
fn a_screenshot_and_a_scene_file_reopen_as_the_same_picture() {
    let folder = Folder::new();
    folder.write("shots/keep", "");
    for view in [
        VIEW,
        "room.obj --panel",
        "room.obj demo:character.glb --clip Wave --time 0.7 --show skeleton",
        "--demo steering",
    ] {
        folder.run(&format!("--resolution 640x400 {view} -o shots/first.png --save-scene shots/scene.toml")).exits(0);
        let first = Picture::read(&folder.path("shots/first.png"));
        for saved in ["shots/first.png", "shots/scene.toml"] {
            assert_eq!(folder.run(&format!("{saved} -o shots/again.png")).exits(0).stderr, "");
            assert!(Picture::read(&folder.path("shots/again.png")) == first, "{view} through {saved}");
        }
    }
}

#[test]
fn flags_override_a_saved_scene_and_commands_open_one() {
    let folder = Folder::new();
    folder.run(&format!("{VIEW} --save-scene scene.toml")).exits(0);
    let picture = folder.picture("scene.toml --probe 0,2,0");
    assert_eq!(
        (picture.setting("probe", "position"), picture.setting("probe", "to")),
        ([0.0, 2.0, 0.0], [1.0, -1.0, 1.0])
    );
    assert_eq!(folder.json("info scene.toml")["boxes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_changed_mesh_is_noticed_and_a_missing_one_can_be_given() {
    let folder = Folder::new();
    folder.run(&format!("{VIEW} -o bug.png")).exits(0);
    folder.write("room.obj", format!("{ROOM}# exported again\n"));
    folder.run("bug.png -o again.png").exits(0).says(&["room.obj has changed"]);

    std::fs::remove_file(folder.path("room.obj")).unwrap();
    folder.run("bug.png -o again.png").exits(2).says(&["room.obj", "second argument"]);
    folder.write("elsewhere/renamed.obj", ROOM);
    assert_eq!(folder.run("bug.png elsewhere/renamed.obj -o again.png").exits(0).stderr, "");
    assert_eq!(Picture::read(&folder.path("again.png")).differences(&Picture::read(&folder.path("bug.png"))), 0);
}

#[test]
fn a_screenshot_reopens_without_its_baseline() {
    let folder = Folder::new();
    folder.run("check room.obj --write-baseline accepted.json").exits(0);
    folder.run(&format!("{VIEW} --baseline accepted.json -o bug.png")).exits(0);
    std::fs::rename(folder.path("accepted.json"), folder.path("moved.json")).unwrap();
    folder.run("bug.png -o again.png").exits(0).says(&["warning", "accepted.json"]);
    folder.run("check bug.png").exits(1);
    folder.run("check bug.png moved.json").exits(0);
    folder.write("more.obj", ROOM);
    assert_eq!(folder.json("info bug.png more.obj")["triangles"], 28);
}

#[test]
#[cfg(unix)]
fn a_picture_outside_the_home_folder_does_not_name_it() {
    let folder = Folder::new();
    folder.write("private-name/level.obj", ROOM);
    let mut command = folder.command("private-name/level.obj --resolution 64x64 -o bug.png");
    assert!(command.env("HOME", folder.path("private-name")).status().unwrap().success());
    let scene = Picture::read(&folder.path("bug.png")).scene;
    assert!(scene.contains("\"level.obj\"") && !scene.contains("private-name"), "{scene}");
}

#[test]
fn a_faulty_scene_file_says_what_is_wrong() {
    let folder = Folder::new();
    let cases: &[(&str, &[&str])] = &[
        ("version = 1\nfiles = ['room.obj']\n[probe]\nraduis = 1", &["`raduis`", "did you mean `radius`"]),
        ("version = 1\nfiles = ['room.obj']\n[layers]\ncels = true", &["`cels`", "`cells`"]),
        ("version = 1\nfiles = ['room.obj']\n[probe]\nradius = nan", &["probe.radius", "finite"]),
        ("version = 1\nfiles = ['room.obj']\n[probe]\nradius = 'big'", &["probe.radius", "big"]),
        ("version = 3\nwholly = 'new'", &["format 3", "update"]),
        ("version = 1", &["no mesh"]),
        ("[package]", &["no colliscope scene"]),
        ("version = 1\nfiles = [", &["line 2"]),
    ];
    for (text, words) in cases {
        folder.write("scene.toml", text);
        folder.run("info scene.toml").exits(2).says(&["scene.toml"]).says(words);
    }
}

#[test]
fn a_picture_with_no_scene_or_cut_short_is_refused() {
    let folder = Folder::new();
    let mut plain = Vec::new();
    png::Encoder::new(&mut plain, 1, 1).write_header().unwrap().write_image_data(&[0]).unwrap();
    folder.write("plain.png", &plain);
    folder.run("info plain.png").exits(2).says(&["plain.png", "carries no scene"]);
    folder.write("cut.png", &plain[..20]);
    folder.run("info cut.png").exits(2).says(&["cut.png", "not a readable PNG"]);
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::new();
    folder.write("disguised.png", ROOM);
    for arguments in [
        "room.obj -o room.obj",
        "disguised.png -o ./disguised.png",
        "room.obj --save-scene room.obj",
        "check room.obj --report room.obj",
        "check room.obj --write-baseline room.obj",
        "hitboxes demo:character.glb room.obj --export room.obj",
    ] {
        folder.run(arguments).exits(2).says(&["is an input"]);
        assert!(folder.read("room.obj") == ROOM && folder.read("disguised.png") == ROOM, "{arguments}");
    }
}

#[test]
fn a_reference_fails_when_a_layer_or_a_box_changes() {
    let folder = Folder::new();
    folder.run(&format!("{VIEW} -o reference.png")).exits(0);
    let same = |more: &str| folder.run(&format!("{VIEW} {more} -o new.png --reference reference.png"));
    same("").exits(0);
    assert!(!folder.path("new-diff.png").exists());
    same("--hide cells").exits(1).says(&["differs", "new-diff.png"]);
    assert!(Picture::read(&folder.path("new-diff.png")).count(RED) > 100);
    same("--hide cells --reference-threshold 0.5").exits(0);
    same("--resolution 100x100").exits(1).says(&["100x100", "480x360"]);
    folder.write("room.obj", ROOM.replace("v 3 2 -", "v 3.2 2 -"));
    same("").exits(1);
}

/// Each was drawn by release 1, with these arguments.
#[test]
fn a_reference_of_version_1_is_matched_in_its_own_look() {
    let folder = Folder::new();
    for (name, view) in [
        ("village", "demo:village.obj --boxes Wall"),
        (
            "move",
            "demo:village.obj --probe 3,2.5,3 --to -1.5,-0.5,-0.5 --radius 0.35 --show cells --camera-direction 1,-2,-3",
        ),
        ("hitboxes", "--demo hitboxes"),
        ("boxes", "--demo boxes"),
    ] {
        folder.write("old.png", std::fs::read(in_project(&format!("tests/samples/{name}-v1.png"))).unwrap());
        let compare = |more: &str| folder.run(&format!("{view} --resolution 400x260 --reference old.png {more}"));
        compare("").exits(0);
        folder.run("old.png --reference old.png").exits(0);
        compare("--look solid").exits(1).says(&["earlier release", "-o old.png"]);
    }
}

#[test]
fn boxes_are_fitted_part_by_part_and_exported() {
    let folder = Folder::new();
    let export = "demo:village.obj --boxes Wall1 --box-fit Wall3=aabb,4 --export-boxes boxes.json";
    for _ in 0..2 {
        assert_eq!(folder.json(export)["written"][0], "boxes.json");
    }
    let file: serde_json::Value = serde_json::from_str(&folder.read("boxes.json")).unwrap();
    let names: Vec<_> = file["boxes"].as_array().unwrap().iter().map(|each| each["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["Wall1", "Wall3", "Wall3", "Wall3", "Wall3"]);
    let listed = folder.json("info demo:village.obj --boxes Wall1 --box-kind obb");
    assert!(file["colliscope_boxes"] == 1 && file["boxes"][0]["center"] == listed["boxes"][0]["center"]);
    folder.run("info room.obj --box-fit Wall=obb").exits(0).says(&["no part is named Wall"]);
    folder.run("info room.obj --box-fit Wall1=obb,0").exits(2).says(&["from 1 to 256"]);
    folder.run("room.obj --export-boxes room.obj").exits(2).says(&["is an input"]);
}

#[test]
fn frames_run_from_the_start_to_the_end() {
    let folder = Folder::new();
    for moving in [
        "demo:character.glb --clip Wave",
        "room.obj --probe 0,3,0 --radius 0.3 --throw 1,0,0",
        "room.obj --walk-from -3,0,1 --walk-to 3,0,1",
    ] {
        folder.run(&format!("{moving} --resolution 320x240 --hide legend --frames 3 -o take.png")).exits(0);
        let [first, second, third] =
            [1, 2, 3].map(|frame| Picture::read(&folder.path(&format!("take-000{frame}.png"))));
        assert!(first.differences(&second) > 30 && second.differences(&third) > 30, "{moving}");
        assert!(!folder.path("take-0004.png").exists());
    }
}

#[test]
fn a_scene_of_format_1_that_names_no_fit_keeps_the_fit_to_clips() {
    let folder = Folder::new();
    let boxes = |arguments: &str| folder.json(&format!("query {arguments} shoot --from 0.02,1.2,2 --to 0.02,1.2,-2"));
    for (version, fit) in [(1, "clips"), (2, "surface")] {
        folder.write("scene.toml", format!("version = {version}\nfiles = ['demo:character.glb']"));
        folder.run("scene.toml --save-scene again.toml").exits(0);
        let again: toml::Table = folder.read("again.toml").parse().unwrap();
        assert_eq!((&again["version"], &again["character"]["fit"]), (&2.into(), &fit.into()));
        assert_eq!(boxes("scene.toml"), boxes(&format!("demo:character.glb --fit {fit}")));
    }
    assert_ne!(boxes("demo:character.glb"), boxes("demo:character.glb --fit clips"));
}

/// These were written when their formats were new. They must open whole for ever, and are never rewritten.
#[test]
fn the_samples_of_every_format_open_whole() {
    fn assert_kept(old: &toml::Table, new: &toml::Table) {
        for (key, value) in old.iter().filter(|(key, _)| *key != "version") {
            match value.as_table() {
                Some(table) => assert_kept(table, new[key].as_table().unwrap()),
                None => assert_eq!(Some(value), new.get(key), "{key}"),
            }
        }
    }

    let folder = Folder::new();
    for name in
        ["scene-v1.toml", "scene-v2.toml", "screenshot-v1.png", "tile.obj", "hitboxes-v1.json", "baseline-v1.json"]
    {
        folder.write(name, std::fs::read(in_project("tests/samples").join(name)).unwrap());
    }
    for (name, old) in [
        ("scene-v1.toml", folder.read("scene-v1.toml")),
        ("scene-v2.toml", folder.read("scene-v2.toml")),
        ("screenshot-v1.png", Picture::read(&folder.path("screenshot-v1.png")).scene),
    ] {
        assert_eq!(folder.run(&format!("{name} --save-scene again.toml")).exits(0).stderr, "");
        assert_kept(&old.parse().unwrap(), &folder.read("again.toml").parse().unwrap());
    }
}

#[test]
fn a_changed_gltf_buffer_is_noticed() {
    let folder = Folder::new();
    let gltf = serde_json::json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "sheet.bin", "byteLength": 36}]
    });
    let corners = |x: f32| [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, x, 0.0, 0.0].map(f32::to_le_bytes).concat();
    folder.write("sheet.gltf", gltf.to_string());
    folder.write("sheet.bin", corners(1.0));
    assert_eq!(folder.json("sheet.gltf --save-scene scene.toml")["written"][0], "scene.toml");
    assert_eq!(folder.run("info scene.toml").exits(0).stderr, "");
    folder.write("sheet.bin", corners(2.0));
    folder.run("info scene.toml").exits(0).says(&["sheet.gltf has changed"]);
}

#[test]
fn a_scene_file_may_spell_units_and_the_cell_size_as_the_flags_do() {
    let folder = Folder::new();
    folder.write("scene.toml", "version = 1\nfiles = ['room.obj']\nunits = 'cm'\n[grid]\ncell-size = 'auto'");
    folder.run("scene.toml --save-scene again.toml").exits(0);
    assert!(folder.read("again.toml").contains("units = 0.01") && !folder.read("again.toml").contains("cell-size"));
}

//! `info`, `hitboxes`, `steer`, `check`, and what all commands share.

use serde_json::json;

use crate::folder::{Folder, ROOM, assert_holds};

#[test]
fn info_describes_several_files_as_one_scene() {
    let folder = Folder::new();
    folder.write("ramp.obj", "v 10 0 0\nv 10 0 3\nv 14 0 0\nv nan 0 0\nf 1 2 3\nf 1 2 4\n");
    let info = folder.json("info room.obj ramp.obj --boxes wALL --cell-size 100");
    assert_holds(
        &info,
        json!({
            "triangles": 15, "dropped": 1, "area": 110, "bounds": {"min": [-4, 0, -4], "max": [14, 2, 4]},
            "parts": [{"name": "Floor", "triangles": 2}, {"name": "Wall1", "triangles": 12}, {"name": "ramp", "triangles": 1}],
            "boxes": [{"name": "Wall1", "min": [-3, 0, -3], "max": [3, 2, -2]}],
            "grid": {"cell_size": 100, "cells": 4}, "joints": 0, "clips": []
        }),
    );
    assert_eq!(info["warnings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_name_that_matches_nothing_lists_the_names_there_are() {
    Folder::new().run("info room.obj --boxes Door").exits(0).says(&["warning", "Door", "Floor, Wall1"]);
}

#[test]
fn a_part_name_cannot_drive_the_terminal() {
    let folder = Folder::new();
    folder.write("evil.obj", ROOM.replace("Floor", "\u{1b}[2JFloor"));
    for command in ["info evil.obj --boxes x", "check evil.obj", "query evil.obj boxes --at 0,0,0"] {
        let run = folder.run(command);
        assert!(!run.stdout.is_empty() && !(run.stdout + &run.stderr).contains('\u{1b}'), "{command}");
    }
}

#[test]
fn bad_input_is_exit_2_with_the_cause() {
    let folder = Folder::new();
    folder.write("bad.obj", "v 0 0 0\nv 0 abc 0\n");
    let cases: &[(&str, &[&str])] = &[
        ("info bad.obj", &["bad.obj", "2", "abc"]),
        ("bad.obj -o a.png", &["bad.obj", "abc"]),
        ("info missing.obj", &["missing.obj"]),
        ("info room.obj --cell-size 0", &["cell size", "above zero"]),
        ("info room.obj --units furlongs", &["furlongs", "cm"]),
        ("info room.obj --clip Walk", &["no character"]),
        ("info demo:character.glb --clip Run", &["Run", "Walk"]),
        ("info room.obj --set grid.cellsize=1", &["cellsize", "cell-size"]),
        ("hitboxes room.obj", &["no character"]),
        ("steer room.obj --from 0,0,0", &["--to"]),
        ("steer room.obj --from 50,0,0 --to 0,0,0", &["start"]),
        ("check room.obj --rules crak", &["crak", "crack"]),
        ("check room.obj --baseline room.obj", &["room.obj"]),
        ("check room.obj --spawn 50,0,0", &["nearest"]),
        ("room.obj --show cels -o a.png", &["cels", "cells"]),
        ("room.obj --radius -1 -o a.png", &["radius"]),
        ("room.obj --resolution 99999x10 -o a.png", &["8192"]),
        ("room.obj --cell-size 1e-7 --show cells -o a.png", &["smallest that works"]),
        ("room.obj --finding crack-000000 -o a.png", &["crack-000000", "normal-mismatch-"]),
        ("room.obj --frames 3 -o a.png", &["--clip"]),
        ("room.obj -o nowhere/a.png", &["nowhere"]),
    ];
    for (arguments, words) in cases {
        folder.run(arguments).exits(2).says(words);
        assert!(!folder.path("a.png").exists(), "{arguments}");
    }
}

#[test]
fn hitboxes_export_and_load_back() {
    let folder = Folder::new();
    let fitted = folder.json("hitboxes demo:character.glb --clip Walk --time 0.3 --fit clips --export boxes.json");
    assert!(fitted["boxes"].as_array().unwrap().len() > 10);
    assert_holds(
        &fitted["coverage"],
        json!([{"clip": "Idle", "covered": 1}, {"clip": "Walk", "covered": 1}, {"clip": "Wave", "covered": 1}]),
    );
    let loaded = folder.json("hitboxes demo:character.glb --clip 1 --time 0.3 --hitboxes boxes.json");
    assert_holds(&loaded["boxes"], fitted["boxes"].clone());
}

#[test]
fn steer_arrives_round_the_demo_pillar_and_fails_at_a_walled_in_goal() {
    let folder = Folder::new();
    let walk = folder.json("steer demo:village.obj demo:character.glb --from -7,0,0 --to 7,0,0");
    assert_eq!(walk["outcome"], "arrived");
    assert!(walk["length"].as_f64().unwrap() > 14.0 && walk["min_clearance"].as_f64().unwrap() > 0.0);
    let trapped = folder.run("steer room.obj --from -3,0,2 --to 2,0,2 --no-go 2,0,2,1 --traps --json").exits(1).json();
    assert_ne!(trapped["outcome"], "arrived");
    assert!(!trapped["traps"]["failures"].as_array().unwrap().is_empty());
}

#[test]
fn check_fails_by_severity_and_a_baseline_leaves_only_what_is_new() {
    let folder = Folder::new();
    let found = folder.run("check room.obj --json").exits(1).json();
    assert_holds(
        &found["findings"],
        json!([{"rule": "normal-mismatch", "severity": "warning", "parts": ["Floor"], "triangles": [1], "line": 9}]),
    );
    folder.run("check room.obj --fail-on error").exits(0);
    folder.run("check room.obj --skip normal-mismatch").exits(0);
    folder.run("check room.obj --write-baseline accepted.json").exits(0);
    folder.run("check room.obj --baseline accepted.json").exits(0);
    folder.write("room.obj", format!("{ROOM}f 9 10 11\n"));
    assert_holds(
        &folder.run("check room.obj --baseline accepted.json --json").exits(1).json()["findings"],
        json!([{"rule": "duplicate"}]),
    );
}

#[test]
fn a_baseline_that_is_written_for_one_rule_keeps_the_others_and_markers_open_as_a_mesh() {
    let folder = Folder::new();
    folder.run("check demo:faults.obj --write-baseline b.json --markers pins.glb").exits(0);
    let whole = folder.read("b.json");
    for used in ["--baseline b.json", ""] {
        folder.run(&format!("check demo:faults.obj {used} --write-baseline b.json --rules crack")).exits(0);
        assert_eq!(folder.read("b.json"), whole);
    }
    assert_eq!(folder.json("info pins.glb")["parts"].as_array().unwrap().len(), 12);
    folder.run("check demo:faults.obj --markers pins.glb").exits(1);
    assert_eq!(folder.run("check demo:faults.obj --all").stdout.matches("\n  ").count(), 12);
}

#[test]
fn the_report_has_a_map_and_a_picture_of_each_cause() {
    let folder = Folder::new();
    let found = folder
        .run("check demo:faults.obj --spawn 0,0,4 --speed 15 --tick-rate 30 --report report.html --json")
        .exits(1)
        .json();
    assert_eq!(found["findings"].as_array().unwrap().len(), 14);
    assert_eq!(folder.read("report.html").matches("data:image/png;base64,").count(), 1 + 14);
}

#[test]
fn every_finding_can_be_flown_to_and_is_in_sight_there() {
    let (folder, scene) = (Folder::new(), "demo:faults.obj --spawn 0,0,4 --speed 15 --tick-rate 30");
    for finding in folder.run(&format!("check {scene} --json")).json()["findings"].as_array().unwrap() {
        let picture = folder.picture(&format!("{scene} --finding {}", finding["id"]));
        assert_holds(&json!(picture.setting("camera", "focal-point")), finding["position"].clone());
        let probe = picture.setting("probe", "position");
        assert!(
            (0..3).all(|axis| (probe[axis] - finding["position"][axis].as_f64().unwrap()).abs() < 2.0),
            "{finding}"
        );
    }
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    let folder = Folder::new();
    for command in ["", "info", "query", "hitboxes", "steer", "check"] {
        assert!(folder.run(&format!("{command} --help")).exits(0).stdout.contains("Examples:"), "{command}");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.run(&format!("completions {shell}")).exits(0).stdout.contains("write-baseline"), "{shell}");
    }
}

#[test]
fn files_far_apart_say_which_parts_were_rounded_and_a_character_never_costs_the_level_its_precision() {
    let folder = Folder::new();
    folder.write("far.obj", "o Far\nv 5400000 0 7000000.2\nv 5400001 0 7000000.2\nv 5400000 1 7000000.2\nf 1 2 3\n");
    folder.run("info room.obj far.obj").exits(0).says(&["rounded Far", "one at a time"]);
    let closest = folder.json("query far.obj demo:character.glb closest --at 5400000,0,7000001");
    assert_holds(&closest, json!({"distance": 0.8}));
}

#[test]
fn a_character_is_moved_only_where_it_must_be_and_then_with_a_warning() {
    let folder = Folder::new();
    assert_eq!(folder.run("room.obj demo:character.glb --save-scene kept.toml").exits(0).stderr, "");
    assert_holds(&folder.json("query kept.toml hitbox --at 0,1.7,0"), json!({"joints": ["head"]}));
    folder.write("away.obj", "v 90 0 90\nv 90 0 99\nv 99 0 90\nf 1 2 3\n");
    folder.run("away.obj demo:character.glb --save-scene moved.toml").exits(0).says(&["--character-position 9"]);
    folder.run("info demo:character.glb demo:character.glb").exits(0).says(&["one file is animated"]);
}

#[test]
fn a_misplaced_or_misspelt_word_is_named() {
    let folder = Folder::new();
    folder.run("--up z info room.obj").exits(2).says(&["colliscope info FILE"]);
    folder.run("query room.obj closet --at 0,0,0").exits(2).says(&["`closet` is no op"]);
    folder.run("query room.obj --batch - --explain").exits(2).says(&["--explain", "each line"]);
    folder.run("hitboxes room.obj").exits(2).says(&["no character in room.obj"]);
    folder.run("query room.obj boxes --at 0,0,0 --explain").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_name_need_not_be_unicode_and_a_link_leads_no_output_onto_a_mesh() {
    use std::os::unix::ffi::OsStrExt;

    let (folder, name) = (Folder::new(), std::ffi::OsStr::from_bytes(b"caf\xe9.obj"));
    std::fs::write(folder.path("").join(name), ROOM).unwrap();
    assert!(folder.command("info --up z").arg(name).output().unwrap().status.success());

    std::os::unix::fs::symlink("room.obj", folder.path("link.png")).unwrap();
    folder.run("demo:faults.obj -o link.png").exits(2).says(&["link.png is not a picture"]);
    assert_eq!(folder.read("room.obj"), ROOM);
}

//! Recordings on the command line and in pictures.

use serde_json::json;

use crate::folder::{Folder, assert_holds, in_project};
use crate::picture::{ORANGE, Picture, RED};

/// A ball goes through the room's wall in tick 12, and a lift rises.
const RUN: &str = r#"{"colliscope_recording": 1, "level": ["../room.obj"]}
{"body": "<b>Ball", "kind": "moving", "shape": {"sphere": {"radius": 0.3}}, "at": [0, 1, 3]}
{"body": "Lift", "kind": "fixed", "shape": {"box": {"half_extents": [0.5, 0.25, 0.5]}}, "at": [3, 1, 2]}
{"tick": 10}
{"tick": 11}
{"body": "<b>Ball", "at": [0, 1, -0.5]}
{"op": "ray", "from": [0, 1, 0], "to": [0, 1, -4], "by": "<b>Ball", "hit": {"t": 0.5}}
{"tick": 12}
{"body": "<b>Ball", "at": [0, 1, -4]}
{"body": "Lift", "at": [3, 2, 2]}
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("runs/run.jsonl", RUN);
    folder
}

#[test]
fn check_info_and_query_take_a_recording() {
    let folder = folder();
    let report = folder.run("check runs/run.jsonl --json --report report.html").exits(1).json();
    let expected = json!({"rule": "passed-through", "tick": 12, "size": 3.5, "bodies": ["<b>Ball", "Wall1"]});
    assert_holds(&report["findings"][0], expected);
    assert_eq!(report["findings"][1]["rule"], "normal-mismatch", "the level's own rules run too");
    let page = folder.read("report.html");
    assert!(
        page.contains("&lt;b&gt;Ball moved 3.5 m") && !page.contains("<b>Ball") && page.matches("<img").count() == 3
    );
    folder.run("check runs/run.jsonl --write-baseline known.json").exits(0);
    folder.run("check runs/run.jsonl --baseline known.json").exits(0);
    folder.run("check runs/run.jsonl --rules passed-through --ignore Wall1").exits(0);
    folder.run("check room.obj --rules sunk").says(&["sunk did not run; it needs a recording"]);

    let info = folder.json("info runs/run.jsonl --tick 12");
    assert_holds(&info["recording"], json!({"first_tick": 10, "last_tick": 12, "tick": 12, "bodies": 2, "queries": 1}));
    assert_eq!(info["bodies"].as_array().unwrap().len(), 4);
    for (tick, top) in [("", 1.25), ("--tick 12", 2.25)] {
        let answer = folder.json(&format!("query runs/run.jsonl {tick} ray --from 3,9,2 --to 3,0,2"));
        assert_holds(&answer["hit"], json!({"body": "Lift", "point": [3, top, 2]}));
    }
}

#[test]
fn a_pipe_may_hold_other_output_and_be_cut_off() {
    let (folder, piped) =
        (folder(), RUN.replace("../", "").replace("{\"tick\": 11}", "Loading…\n{\"tick\": 11}") + "{\"bo");
    let run = folder.run_with_input("check - --json", piped.as_bytes()).exits(1);
    assert_eq!(run.says(&["skipped 1 line of other output", "line 12 is cut off"]).json()["findings"][0]["tick"], 12);
    let in_centimetres = br#"{"colliscope_recording": 1, "up": "z", "units": 0.01}"#;
    assert!(folder.run_with_input("check -", in_centimetres).exits(0).stdout.contains("Z is up and a unit is 1 cm"));
    folder.run_with_input("info -", b"v 0 0 0\n").exits(2).says(&["standard input: this is no recording"]);
}

#[test]
fn what_cannot_be_done_with_a_recording_is_refused_in_words() {
    let folder = folder();
    folder.write("bad.jsonl", RUN.replace("[3, 2, 2]", "[3, 2]"));
    folder.write("lost.jsonl", RUN);
    folder.write("game/project.godot", "config_version=5");
    folder.write("sly.jsonl", RUN.replace("../room.obj", "game/project.godot"));
    for (arguments, words) in [
        ("check bad.jsonl", "bad.jsonl, line 10: `at` must be three numbers"),
        ("check lost.jsonl", "the recording's level does not open: ../room.obj: no such file"),
        ("check sly.jsonl", "opening it starts Godot"),
        ("info runs/run.jsonl --tick 13", "there is no tick 13; the recording has 10 to 12"),
        ("info room.obj --tick 1", "need a recording"),
        ("info runs/run.jsonl lost.jsonl", "are both recordings"),
        ("runs/run.jsonl --follow Lyft -o a.png", "did you mean \"Lift\"?"),
        ("runs/run.jsonl --recorded-query 1 -o a.png", "tick 10 has no query 1"),
        ("query - --batch -", "cannot hold both"),
        ("record room.obj", "is no Godot scene"),
        ("record game/project.godot -o room.obj", "is not a recording, and writing there would destroy it"),
        ("check room.obj --report lost.jsonl", "is a recording, not a report"),
    ] {
        folder.run(arguments).exits(2).says(&[words]);
    }
    folder.run("info lost.jsonl room.obj").exits(0);
}

#[test]
fn a_picture_shows_its_tick_and_reopens_there() {
    let folder = folder();
    let view = "runs/run.jsonl --only mesh,replay --camera-position 14,6,0 --camera-focal-point 0,1,0";
    let [early, late] = [10, 11].map(|tick| folder.picture(&format!("{view} --tick {tick}")));
    assert!(late.extent(ORANGE)[0] > early.extent(ORANGE)[0] + 50 && late.count(RED) == 0);
    folder.run("picture.png -o again.png").exits(0);
    assert_eq!(Picture::read(&folder.path("again.png")).differences(&late), 0);

    let id = folder.run("check runs/run.jsonl --json").json()["findings"][0]["id"].clone();
    let found = folder.picture(&format!("runs/run.jsonl --finding {id}"));
    assert!(found.scene.contains("tick = 12") && found.count(RED) > 100);
    let taken = folder.picture("runs/run.jsonl --tick 11 --recorded-query 1 --follow '<b>Ball'");
    assert_eq!(
        [taken.setting("probe", "to"), taken.setting("camera", "focal-point")],
        [[0.0, 1.0, -4.0], [0.0, 1.0, -0.5]]
    );
}

#[test]
fn record_runs_a_scene_with_a_driver_and_keeps_what_a_crash_leaves() {
    if std::env::var_os("GODOT").is_none() {
        return eprintln!("skipped, since $GODOT is not set");
    }
    let folder = Folder::new();
    for name in ["project.godot", "faulty.tscn", "yard.gd"] {
        folder.write(&format!("game/{name}"), std::fs::read(in_project("tests/recording/godot").join(name)).unwrap());
    }
    let crash = "extends Node\nfunc _physics_process(_delta):\n\tif Engine.get_physics_frames() == 20:\n\t\tOS.kill(OS.get_process_id())\n";
    folder.write("crash.gd", crash);
    let record = |more: &str| -> crate::folder::Run {
        let mut command = folder.command(&format!("record game/faulty.tscn --headless {more}"));
        command.env("XDG_CACHE_HOME", folder.path("cache")).output().unwrap().into()
    };
    let written = record("--ticks 9 --json").exits(0).json();
    assert_holds(&written, json!({"written": ["faulty.jsonl"], "recording": {"last_tick": 8, "notes": 1}}));
    record("--ticks 99 --driver crash.gd").exits(2).says(&["the game crashed or was killed"]);
    assert!((16..20).contains(&folder.json("info faulty.jsonl")["recording"]["last_tick"].as_u64().unwrap()));
    assert!(folder.run("check faulty.jsonl").exits(1).stdout.contains("Ball moved 3.3 m in tick 6"));
}

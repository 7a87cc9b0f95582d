//! `colliscope query`, singly and in batches.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::folder::{Folder, Run, assert_holds, in_project};

const CLOSEST: &str = "{\"op\": \"closest\", \"at\": [0, 1, 1]}\n";

fn lines(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_shared_case_holds_by_flags_and_in_a_batch() {
    let (folder, cases) = (Folder::new(), std::fs::read_to_string(in_project("tests/cases/query.jsonl")).unwrap());
    assert_eq!(cases.lines().count(), 27);
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        folder
            .write("case.obj", std::fs::read(in_project("tests/cases").join(case["file"].as_str().unwrap())).unwrap());
        let plain = |value: &Value| value.to_string().replace(['[', ']', '"'], "");
        let start = format!("query case.obj {}", plain(&case["options"]).replace(',', " "));
        let word = |(name, value): (&String, &Value)| {
            if name == "op" { format!(" {}", plain(value)) } else { format!(" --{name} {}", plain(value)) }
        };
        let flags: String = case["query"].as_object().unwrap().iter().map(word).collect();
        assert_holds(&folder.json(&format!("{start}{flags}")), case["expect"].clone());
        let batch = folder.run_with_input(&format!("{start} --batch -"), case["query"].to_string().as_bytes()).exits(0);
        assert_holds(&lines(&batch)[0], case["expect"].clone());
        assert!(!folder.run(&format!("{start}{flags}")).exits(0).stdout.trim().is_empty());
    }
}

#[test]
fn a_bad_line_gets_an_error_and_the_rest_are_answered() {
    let bad = [
        ("{\"op\": \"closest\"", "not JSON"),
        ("[1]", "object"),
        ("{\"op\": \"swept\"}", "swept"),
        ("{\"op\": \"closest\", \"at\": [1, 2]}", "`at`"),
        ("{\"op\": \"boxes\", \"at\": \"here\"}", "`at`"),
        ("{\"op\": \"boxes\", \"at\": [0, 0, 0], \"too\": [1, 1, 1]}", "too"),
        ("{\"op\": \"contact\", \"at\": [0, 0, 0], \"radius\": -1}", "radius"),
        ("{\"op\": \"hitbox\", \"at\": [0, 0, 0]}", "no character"),
        (&"x".repeat(2 << 20), "longer"),
    ];
    let input: String = bad.iter().map(|(line, _)| format!("{line}\n{CLOSEST}")).collect();
    let answers = lines(&Folder::new().run_with_input("query room.obj --batch -", input.as_bytes()).exits(2));
    assert_eq!(answers.len(), bad.len() * 2);
    for (index, (pair, (_, cause))) in answers.chunks(2).zip(&bad).enumerate() {
        let error = pair[0]["error"].as_str().unwrap();
        assert!(error.contains(cause) && error.starts_with(&format!("line {}:", 2 * index + 1)), "{error}");
        assert_holds(&pair[1], json!({"distance": 1}));
    }
}

#[test]
fn a_batch_saved_on_windows_reads_the_same() {
    let (folder, text) = (Folder::new(), format!("\u{feff}{CLOSEST}\n{CLOSEST}").replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        folder.write("batch.jsonl", bytes);
        assert_holds(
            &lines(&folder.run("query room.obj --batch batch.jsonl").exits(0)).into(),
            json!([{"distance": 1}, {"distance": 1}]),
        );
    }
}

#[test]
fn a_large_batch_keeps_its_order_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write(
        "batch.jsonl",
        (0..30_000).map(|height| format!("{{\"op\": \"closest\", \"at\": [0, -{height}, 1]}}\n")).collect::<String>(),
    );
    for threads in ["1", "5"] {
        let run = Run::from(
            folder.command("query room.obj --batch batch.jsonl").env("RAYON_NUM_THREADS", threads).output().unwrap(),
        )
        .exits(0);
        assert!(lines(&run).iter().map(|answer| answer["distance"].as_f64().unwrap()).eq((0..30_000).map(f64::from)));
    }
}

#[test]
fn a_pipe_is_answered_line_by_line_and_may_close_early() {
    let folder = Folder::new();
    let mut child =
        folder.command("query room.obj --batch -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for _ in 0..3 {
        stdin.write_all(CLOSEST.as_bytes()).unwrap();
        assert!(answers.next().unwrap().unwrap().contains("distance"));
    }
    drop(answers);
    stdin.write_all(CLOSEST.as_bytes()).unwrap();
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_numbers_and_missing_fields_are_named() {
    for (arguments, cause) in [
        ("closest --at 1,2", "x,y,z"),
        ("closest --at nan,0,0", "nan"),
        ("contact --at 0,0,0 --radius -1", "radius"),
        ("contact --at 0,0,0 --radius 1 --height 1", "twice"),
        ("sweep --from 0,0,0 --radius 1", "to"),
        ("shoot --from 0,0,0", "to"),
        ("--at 0,0,0", "name an op"),
        ("cell --at 0,0,0 --cell-size 1e-7", "smallest that works"),
    ] {
        Folder::new().run(&format!("query room.obj {arguments}")).exits(2).says(&[cause]);
    }
}

#[test]
fn colliders_replace_their_part_and_answers_keep_the_files_numbers() {
    let folder = Folder::new();
    folder.write(
        "crate.obj",
        "o Crate\nv 0 0 0\nv 0 0 2\nv 2 0 0\nf 1 2 3\no UBX_Crate_01\nv 0 1 0\nv 0 1 2\nv 2 1 0\nf 4 5 6\n",
    );
    assert_holds(&folder.json("query crate.obj closest --at 0.5,-1,0.5"), json!({"distance": 2, "triangle": 1}));
}

#[test]
fn a_posed_character_is_what_the_ops_see() {
    let folder = Folder::new();
    let shot = folder.json("query demo:character.glb shoot --from 0,1.68,2 --to 0,1.68,-2");
    assert!(shot["hit"]["joint"].as_str().unwrap().to_lowercase().contains("head"), "{shot}");
    assert_holds(&folder.json("query demo:character.glb hitbox --at 0,3,0"), json!({"joints": [], "tests": 1}));
    let distance = |pose: &str| {
        folder.json(&format!("query demo:character.glb closest --at -0.5,2,0 {pose}"))["distance"].as_f64().unwrap()
    };
    assert!(distance("--clip Wave --time 0.8") < distance("--clip Idle") - 0.1);
}

#[test]
fn influence_points_away_from_a_wall_and_is_finite_inside_it() {
    let folder = Folder::new();
    let force = |more: &str| {
        serde_json::from_value::<[f64; 3]>(folder.json(&format!("query room.obj influence {more}"))["force"].clone())
            .unwrap()
    };
    let (near, far) = (force("--at 0,0,-1.5"), force("--at 0,0,-1"));
    assert!(near[0].abs() < 1e-6 && (near[2] / far[2] - 2.0).abs() < 0.1 && far[2] > 0.0, "{near:?} {far:?}");
    assert_eq!(force("--at 0,0,-1.5 --heading 0,0,1"), [0.0; 3]);
    assert_eq!(force("--at 0,0,3"), [0.0; 3]);
    assert!(force("--at 0,0,-2")[2] > near[2]);
    assert!(force("--at 0,0,-2.3")[2] > near[2]);
}

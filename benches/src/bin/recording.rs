//! Opening, seeking in and judging ten minutes of 200 moving bodies at 60 Hz, against parsing the file as bare JSON.
//!
//! With `$GODOT`, also what the recorder adds to a tick of that engine.

#[path = "peers/heap.rs"]
mod heap;

use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use colliscope::Progress;
use colliscope::check::CheckOptions;
use colliscope::glam::DQuat;
use colliscope::import::{Godot, RecordOptions};
use colliscope::recording::Recording;
use serde_json::value::RawValue;

const BODIES: u32 = 200;
const TICKS: u64 = 10 * 60 * 60;
const ROUNDS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, progress) = (tempfile::tempdir()?, Progress::default());
    let path = folder.path().join("run.jsonl");
    write_run(&path)?;
    let mebibytes = path.metadata()?.len() as f64 / f64::from(1 << 20);
    println!("{BODIES} bodies that move and turn for {TICKS} ticks: {mebibytes:.0} MiB. Each on one thread.");

    let open = || Recording::open(&path, &progress).expect("it was just written");
    let [mut opening, mut checking] = [f64::MAX; 2];
    for _ in 0..ROUNDS {
        opening = opening.min(seconds(open));
        checking = checking.min(seconds(|| each_line(&path, |line| serde_json::from_str::<&RawValue>(line).is_ok())));
    }
    let parsing = seconds(|| each_line(&path, |line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
    println!("  open                                  {opening:.2} s");
    println!("  serde_json, to values that it drops   {parsing:.2} s; opening takes {:.2} of that", opening / parsing);
    println!(
        "  serde_json, only checking the syntax  {checking:.2} s; opening takes {:.2} of that",
        opening / checking
    );
    let usage = heap::measure(open);
    println!("  heap: {:.0} MiB kept, and at most {:.2} of the file's size", usage.kept, usage.peak / mebibytes);

    let (recording, mut random) = (open(), fastrand::Rng::with_seed(1));
    for (place, first) in [("first", 0), ("middle", TICKS / 2), ("last", TICKS - 3600)] {
        let mut thousand =
            || seconds(|| (0..1000).for_each(|_| drop(black_box(recording.at(first + random.u64(..3600))))));
        println!("  a seek in the {place} minute: {:.3} ms", (0..ROUNDS).map(|_| thousand()).fold(f64::MAX, f64::min));
    }
    let started = Instant::now();
    let report = recording.check(&Default::default(), &CheckOptions::default(), &progress)?;
    println!("  check: {:.1} s, {} findings", started.elapsed().as_secs_f64(), report.findings().len());
    if std::env::var_os("GODOT").is_some() { in_godot(folder.path()) } else { Ok(()) }
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let _result = black_box(work());
    started.elapsed().as_secs_f64()
}

fn each_line(path: &Path, is_json: impl Fn(&str) -> bool) {
    let mut file = BufReader::with_capacity(128 << 10, File::open(path).expect("it was just written"));
    let mut line = String::new();
    while file.read_line(&mut line).expect("it is text") > 0 {
        assert!(is_json(&line));
        line.clear();
    }
}

/// Balls and boxes that circle and hop over a floor, with the digits that `printf` gives.
fn write_run(path: &Path) -> std::io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    writeln!(out, r#"{{"colliscope_recording":1}}"#)?;
    writeln!(out, r#"{{"body":"Floor","kind":"fixed","shape":{{"box":{{"half_extents":[99,1,99]}}}},"at":[0,-1,0]}}"#)?;
    for body in 0..BODIES {
        let shape = [r#"{"sphere":{"radius":0.5}}"#, r#"{"box":{"half_extents":[0.3,0.3,0.3]}}"#][body as usize % 2];
        writeln!(out, r#"{{"body":"Body{body}","kind":"moving","shape":{shape}}}"#)?;
    }
    for tick in 0..TICKS {
        writeln!(out, r#"{{"tick":{tick}}}"#)?;
        for body in 0..BODIES {
            let (angle, radius) = (tick as f64 / 300.0 + f64::from(body), 5.0 + f64::from(body) * 0.4);
            let (x, y, z) = (radius * angle.cos(), 0.5 + (angle * 9.0).sin().abs(), radius * angle.sin());
            let [i, j, k, w] = (DQuat::from_rotation_y(angle) * DQuat::from_rotation_x(angle * 3.0)).to_array();
            writeln!(
                out,
                r#"{{"body":"Body{body}","at":[{x:.6},{y:.6},{z:.6}],"rotation":[{i:.6},{j:.6},{k:.6},{w:.6}]}}"#
            )?;
        }
    }
    out.flush()
}

/// The game times the recorder itself, and notes the result.
fn in_godot(folder: &Path) -> Result<(), Box<dyn Error>> {
    let game = folder.join("game");
    fs::create_dir(&game)?;
    fs::write(game.join("project.godot"), "config_version=5\n")?;
    fs::write(game.join("empty.tscn"), "[gd_scene format=3]\n[node name=\"Empty\" type=\"Node3D\"]\n")?;
    let (mut options, output, progress) = (RecordOptions::default(), folder.join("godot.jsonl"), Progress::default());
    options.driver = Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/recording.gd"));
    // In real time, as a game runs.
    options.headless = true;
    Godot::default().record(game.join("empty.tscn"), &output, &options, &progress)?.wait(&progress)?;
    Recording::open(output, &progress)?.notes().for_each(|note| println!("In Godot, {}", note.text));
    Ok(())
}

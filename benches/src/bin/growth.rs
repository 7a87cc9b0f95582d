//! How the time of `check` grows with its input, and shrinks with a second thread.
//!
//! Name `input` or `threads` to run only that table.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use colliscope::boxes::{BoxKind, BoxOptions, PartBoxes};
use colliscope::check::{CheckOptions, Rule, check};
use colliscope::geometry::Triangle;
use colliscope::glam::{DQuat, DVec3, dvec3};
use colliscope::{Mesh, import};
use colliscope_benches::workloads;
use colliscope_benches::yard::{MIDDLE, yard};
use fastrand::Rng;

/// Ten times the input may take this many times as long, and two threads are to be this many times as fast as one.
const MOST_GROWTH: f64 = 15.0;
const LEAST_GAIN: f64 = 1.8;
/// Each time is the least of this many.
const RUNS: usize = 3;

const JOBS: [(&str, &str); 3] = [
    ("check", "check, on 2M triangles of terrain"),
    ("spawn", "check with a spawn, on 200 m of hills and crates"),
    ("reach", "only the reach, leaks and traps of that"),
];

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().nth(1).as_deref() {
        None => input().and_then(|()| threads()),
        Some("input") => input(),
        Some("threads") => threads(),
        Some(job) => one_job(job),
    }
}

fn input() -> Result<(), Box<dyn Error>> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets");
    println!("On {} threads. The target is {MOST_GROWTH} times at most.", rayon::current_num_threads());
    println!("{:44} {:>9} {:>9} {:>6}", "input", "ms", "10× ms", "times");
    let row = |name: &str, [small, large]: [f64; 2]| {
        let verdict = if large / small > MOST_GROWTH { "MISSED" } else { "" };
        println!("{name:44} {:9.1} {:9.1} {:6.1} {verdict}", small * 1e3, large * 1e3, large / small);
    };
    let plain = |mesh: Mesh| time_of_check(&mesh, &CheckOptions::default());
    for (name, across) in [("upright", DVec3::Y), ("level", DVec3::Z)] {
        row(&format!("100 {name} panels within 2 cm"), [100, 1000].map(|count| plain(panels(count, across, false))));
    }
    row("100 warped panels within 2 cm", [100, 1000].map(|count| plain(panels(count, DVec3::Y, true))));
    row("10,000 leaf cards in one crown", [10_000, 100_000].map(|count| plain(crown(count))));
    let faults = import::load(assets.join("faults.obj"))?.mesh;
    let at_tolerance = |tolerance| {
        let mut options = CheckOptions::default();
        options.tolerance = Some(tolerance);
        time_of_check(&faults, &options)
    };
    row("faults.obj at a tolerance of 0.1, and 0.01", [0.1, 0.01].map(at_tolerance));

    let (village, mut options) = (import::load(assets.join("village.obj"))?.mesh, BoxOptions::default());
    (options.kind, options.splits) = (BoxKind::Obb, 16);
    let seconds = least_time(|| drop(black_box(PartBoxes::new(&village, &options))));
    let volume = PartBoxes::new(&village, &options).volume();
    println!("16 turned boxes for each part of the village take {seconds:.2} s, with a target of 1: {volume}");
    Ok(())
}

/// Each count of threads gets a process of its own, as it does for a user.
fn threads() -> Result<(), Box<dyn Error>> {
    println!("From the mesh in memory, with its tree. The target is {LEAST_GAIN} times at least.");
    println!("{:50} {:>9} {:>9} {:>6}", "job", "1 thread", "2 threads", "times");
    for (job, about) in JOBS {
        let seconds = |threads: &str| -> Result<f64, Box<dyn Error>> {
            let output = Command::new(std::env::current_exe()?).arg(job).env("RAYON_NUM_THREADS", threads).output()?;
            Ok(String::from_utf8(output.stdout)?.trim().parse()?)
        };
        let [one, two] = [seconds("1")?, seconds("2")?];
        let verdict = if one / two < LEAST_GAIN { "MISSED" } else { "" };
        println!("{about:50} {one:7.2} s {two:7.2} s {:6.2} {verdict}", one / two);
    }
    Ok(())
}

fn one_job(job: &str) -> Result<(), Box<dyn Error>> {
    let mut options = CheckOptions::default();
    let mesh = match job {
        "check" => workloads::terrain(workloads::TERRAIN_TRIANGLES).mesh(),
        "spawn" | "reach" => yard(700),
        _ => return Err("the tables are `input` and `threads`".into()),
    };
    options.spawn = (job != "check").then_some(MIDDLE);
    if job == "reach" {
        options.rules = vec![Rule::Leak, Rule::Stuck];
    }
    println!("{}", time_of_check(&mesh, &options));
    Ok(())
}

fn time_of_check(mesh: &Mesh, options: &CheckOptions) -> f64 {
    let mesh = std::sync::Arc::new(mesh.clone());
    least_time(|| drop(black_box(check(mesh.clone(), options).expect("the options are sound"))))
}

fn least_time(work: impl Fn()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(once).fold(f64::INFINITY, f64::min)
}

fn point(rng: &mut Rng) -> DVec3 {
    dvec3(rng.f64(), rng.f64(), rng.f64())
}

fn quad([a, b, c, d]: [DVec3; 4]) -> [Triangle; 2] {
    [Triangle([a, b, c]), Triangle([a, c, d])]
}

/// Squares of 2 m over nothing, each moved by up to 2 cm. If they are warped, each corner moves by itself.
fn panels(count: usize, across: DVec3, are_warped: bool) -> Mesh {
    let mut rng = Rng::with_seed(1);
    let panel = |_| {
        let shift = point(&mut rng);
        let moved = |corner: DVec3| 2.0 * corner + 0.02 * if are_warped { point(&mut rng) } else { shift };
        quad([DVec3::ZERO, across, across + DVec3::X, DVec3::X].map(moved))
    };
    Mesh::from_parts([("Panels", (0..count).flat_map(panel).collect())]).expect("there are panels")
}

/// Squares of 30 cm, turned every way, in a ball of 6 m.
fn crown(count: usize) -> Mesh {
    let mut rng = Rng::with_seed(2);
    let cards = std::iter::repeat_with(|| {
        let (place, turn) = (2.0 * point(&mut rng) - 1.0, DQuat::from_scaled_axis(20.0 * point(&mut rng)));
        let corners = [DVec3::ZERO, DVec3::X, DVec3::X + DVec3::Y, DVec3::Y];
        (place.length() <= 1.0).then(|| quad(corners.map(|corner| 3.0 * place + turn * corner * 0.3)))
    });
    Mesh::from_parts([("Crown", cards.flatten().take(count).flatten().collect())]).expect("there are cards")
}

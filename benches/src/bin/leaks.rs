//! How long, and how much memory, it takes to play a level: its reach, leaks and traps.
//!
//! Each level runs in a process of its own, so that its peak memory is its own. Name one to run it alone.

use std::error::Error;
use std::process::Command;
use std::time::Instant;

use colliscope::check::{CheckOptions, Report, Rule, check};
use colliscope::glam::dvec3;
use colliscope::{Progress, import};
use colliscope_benches::peak_mebibytes;
use colliscope_benches::yard::{GAPS, MIDDLE, wide_yard, yard};

const TOWN: &str = "../shared/games/town_model.gltf";

const LEVELS: [(&str, &str); 4] = [
    ("hills", "200 m of hills and crates, 1M triangles"),
    ("jumps", "the same, for an agent that runs at 6 m/s and jumps 1.2 m"),
    ("wide", "a walled yard of 4 km, at an angle"),
    ("town", TOWN),
];

fn main() -> Result<(), Box<dyn Error>> {
    let Some(name) = std::env::args().nth(1) else {
        println!(
            "On {} threads. The walls have gaps of {GAPS:?} m, and the agent is 0.8 m wide.",
            rayon::current_num_threads()
        );
        for (name, about) in LEVELS {
            println!("{name}: {about}");
            Command::new(std::env::current_exe()?).arg(name).status()?;
        }
        return Ok(());
    };
    let mut options = CheckOptions::default();
    (options.rules, options.spawn) = (vec![Rule::Leak, Rule::Stuck], Some(MIDDLE));
    if name == "jumps" {
        (options.speed, options.world.agent.jump) = (Some(6.0), 1.2);
    }
    let mesh = match &*name {
        "hills" | "jumps" => Some(yard(700)),
        "wide" => Some(wide_yard(2000.0)),
        "town" => None,
        _ => return Err(format!("the levels are {:?}", LEVELS.map(|(name, _)| name)).into()),
    };

    let started = Instant::now();
    let report: Report = match mesh {
        Some(mesh) => check(mesh, &options)?,
        None => {
            (options.spawn, options.kill_height) = (Some(dvec3(35.48, 8.72, 14.33)), Some(-20.0));
            let progress = Progress::default();
            import::load(TOWN)?.into_level(&Default::default(), &progress)?.check(&options, &progress)?
        }
    };
    println!("  tree, reach, leaks and traps  {:.2} s", started.elapsed().as_secs_f64());
    if let Some(peak) = peak_mebibytes() {
        println!("  peak memory                   {peak:.0} MiB");
    }
    let (leaks, traps): (Vec<_>, Vec<_>) = report.findings().iter().partition(|finding| finding.rule == Rule::Leak);
    leaks.iter().for_each(|leak| println!("  {}", leak.message));
    println!("  {} traps, in {:.0} m² of reach", traps.len(), report.reach().unwrap_or_default().area);
    Ok(())
}

//! The rows about whole programs, from start to exit. GNU time reports their peak memory.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use colliscope::glam::DVec3;
use parry3d::shape::TriMesh;

use crate::report::{Agreement, Report, Row};
use crate::timing::{best_of, timed};
use crate::{Result, parry};

/// Makes this program the peer of `colliscope query closest`: each loads a file, builds a tree and asks it once.
pub const PEER_FLAG: &str = "--tobj-and-parry";

const TIME: &str = "/usr/bin/time";
const ROUNDS: usize = 3;

pub fn run_as_peer(file: &Path) -> Result<()> {
    let (vertices, indices) = parry::arrays_of_models(&parry::read_with_tobj(file)?);
    println!("{{\"distance\": {}}}", parry::closest(&TriMesh::new(vertices, indices)?, DVec3::ZERO));
    Ok(())
}

pub fn first_query(program: &Path, file: &Path, report: &mut Report) -> Result<()> {
    let time = Row::new("load, tree and one query", "tobj + parry", "ms", 5.0).threads("all:1");
    let peak = Row::new("the same, peak", "tobj + parry", "MiB", 1.0);
    if let Some(reason) = missing(program) {
        [time, peak].into_iter().for_each(|row| report.add(row.not_run(&reason)));
        return Ok(());
    }
    let distance = |run: &Run| -> Result<f64> {
        Ok(serde_json::from_slice::<serde_json::Value>(&run.output)?["distance"].as_f64().ok_or("no distance")?)
    };
    let [query, closest, flags @ ..] = ["query", "closest", "--at=0,0,0", "--index=tree", "--json"].map(OsStr::new);
    let mut agrees = true;
    let [our_time, their_time, our_peak, their_peak] = best_of(ROUNDS, || {
        let ours = Run::of(&[&[program.as_ref(), query, closest, file.as_ref()], &flags[..]].concat(), false)?;
        let theirs = Run::of(&[std::env::current_exe()?.as_ref(), PEER_FLAG.as_ref(), file.as_ref()], false)?;
        agrees &= (distance(&ours)? - distance(&theirs)?).abs() < 1e-3;
        Ok([ours.milliseconds, theirs.milliseconds, ours.peak, theirs.peak])
    })?;
    report.add(time.measured(our_time, their_time).checked(Agreement::of_one(agrees)));
    report.add(peak.measured(our_peak, their_peak));
    Ok(())
}

pub fn picture(program: &Path, file: &Path, report: &mut Report) -> Result<()> {
    let time = Row::new("picture, 1280x720", "f3d", "ms", 2.0).threads("all:all");
    let peak = Row::new("picture, peak", "f3d", "MiB", 1.0);
    // f3d needs a display even to write a file.
    let headless = std::env::var_os("DISPLAY").is_none();
    let absent = ["f3d", "xvfb-run"].into_iter().take(1 + usize::from(headless)).find(|tool| !on_path(tool));
    if let Some(reason) = missing(program).or(absent.map(|tool| format!("{tool} is not installed"))) {
        [time, peak].into_iter().for_each(|row| report.add(row.not_run(&reason)));
        return Ok(());
    }
    let png = file.with_extension("png");
    let draw = |program: &OsStr, flags: &[&str], own_display: bool| -> Result<Run> {
        let common = [program, file.as_ref(), "--output".as_ref(), png.as_ref(), "--resolution=1280,720".as_ref()];
        let run = Run::of(&common.into_iter().chain(flags.iter().map(OsStr::new)).collect::<Vec<_>>(), own_display)?;
        std::fs::remove_file(&png).map_err(|error| format!("{} wrote no picture: {error}", program.display()))?;
        Ok(run)
    };
    let [our_time, their_time, our_peak, their_peak] = best_of(ROUNDS, || {
        let ours = draw(program.as_ref(), &["--only", "mesh"], false)?;
        let theirs = draw("f3d".as_ref(), &[], headless)?;
        Ok([ours.milliseconds, theirs.milliseconds, ours.peak, theirs.peak])
    })?;
    report.add(time.measured(our_time, their_time));
    report.add(peak.measured(our_peak, their_peak));
    Ok(())
}

pub fn missing(program: &Path) -> Option<String> {
    if !program.is_file() {
        return Some("no colliscope program; run `cargo build --release`, or give --colliscope".to_owned());
    }
    let is_gnu = Command::new(TIME).arg("--version").output().is_ok_and(|output| output.status.success());
    (!is_gnu).then(|| format!("{TIME} is not GNU time (Debian package `time`)"))
}

fn on_path(tool: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(tool).is_file())
}

struct Run {
    milliseconds: f64,
    /// Resident MiB.
    peak: f64,
    output: Vec<u8>,
}

impl Run {
    /// Starting a display of its own counts towards neither figure.
    fn of(command_line: &[&OsStr], own_display: bool) -> Result<Self> {
        let figures = tempfile::NamedTempFile::new()?;
        let mut command = Command::new(if own_display { "xvfb-run" } else { TIME });
        if own_display {
            command.args(["-a", TIME]);
        }
        command.args(["-f", "%e %M", "-o"]).arg(figures.path()).args(command_line).stdin(Stdio::null());
        let (output, whole) = timed(|| command.output());
        let output = output?;
        if !output.status.success() {
            return Err(format!("{command_line:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
        let figures = std::fs::read_to_string(figures.path())?;
        let (seconds, kibibytes) = figures.trim().split_once(' ').ok_or("time printed no figures")?;
        // GNU time counts only hundredths of a second.
        let milliseconds = if own_display { seconds.parse::<f64>()? * 1e3 } else { whole };
        Ok(Self { milliseconds, peak: kibibytes.parse::<f64>()? / 1024.0, output: output.stdout })
    }
}

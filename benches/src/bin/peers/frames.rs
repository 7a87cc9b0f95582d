//! The rows about the window's frames, which the program times itself under `--benchmark-frames`.

use std::path::Path;
use std::process::Command;

use colliscope_benches::workloads::Workload;
use serde_json::Value;

use crate::report::{Report, Row, Target};
use crate::timing::best_of;
use crate::{Result, processes};

const ROUNDS: usize = 3;

pub fn compare(program: &Path, workload: &Workload, file: &Path, report: &mut Report) -> Result<()> {
    let drag = Row::new("dragging the probe", "10k triangles", "ms", Target::Within(1.5));
    let orbit = Row::new("orbit, all cells on", "a plain draw", "ms", Target::Faster(5.0));
    if let Some(reason) = processes::missing(program) {
        [drag, orbit].into_iter().for_each(|row| report.add(row.not_run(&reason)));
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let small_file = workload.resized(10_000).write_obj(folder.path())?;
    let [large, small, draft, plain] = best_of(ROUNDS, || {
        let [large, draft, plain] = frame_times(program, file, ["drag", "orbit", "plain"])?;
        let [small] = frame_times(program, &small_file, ["drag"])?;
        Ok([large, small, draft, plain])
    })?;
    report.add(drag.measured(large, small));
    report.add(orbit.measured(draft, plain));
    Ok(())
}

fn frame_times<const N: usize>(program: &Path, file: &Path, kinds: [&str; N]) -> Result<[f64; N]> {
    let output = Command::new(program).arg(file).args(["--show", "cells", "--benchmark-frames"]).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let figures: Value = serde_json::from_slice(&output.stdout)?;
    Ok(kinds.map(|kind| figures[kind]["ms"].as_f64().unwrap_or(f64::NAN)))
}

//! The rows about the window's frames, which the program times itself under `--benchmark-frames`.

use std::path::Path;
use std::process::Command;

use colliscope_benches::workloads::Workload;
use serde_json::Value;

use crate::report::{Report, Row};
use crate::timing::best_of;
use crate::{Result, processes};

const ROUNDS: usize = 3;

pub fn compare(program: &Path, workload: &Workload, file: &Path, report: &mut Report) -> Result<()> {
    let drag = Row::new("dragging the probe", "10k triangles", "ms", 1.0 / 1.5).threads("all:all");
    let orbit = Row::new("orbit, all cells on", "a plain draw", "ms", 5.0).threads("all:all");
    let wait = Row::new("longest wait for input", "100 ms", "ms", 1.0);
    if let Some(reason) = processes::missing(program) {
        [drag, orbit, wait].into_iter().for_each(|row| report.add(row.not_run(&reason)));
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let small_file = workload.resized(10_000).write_obj(folder.path())?;
    let [large, small, draft, plain, longest] = best_of(ROUNDS, || {
        let (large, small) = (frame_times(program, file)?, frame_times(program, &small_file)?);
        let time = |times: &Value, path: &str| times.pointer(path).and_then(Value::as_f64).ok_or(format!("no {path}"));
        let (draft, plain) = (time(&large, "/orbit/ms")?, time(&large, "/plain/ms")?);
        let longest = draft.max(time(&large, "/refine/longest_slice_ms")?);
        Ok([time(&large, "/drag/ms")?, time(&small, "/drag/ms")?, draft, plain, longest])
    })?;
    report.add(drag.measured(large, small));
    report.add(orbit.measured(draft, plain));
    report.add(wait.measured(longest, 100.0));
    Ok(())
}

fn frame_times(program: &Path, file: &Path) -> Result<Value> {
    let output = Command::new(program).arg(file).args(["--show", "cells", "--benchmark-frames"]).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

//! The rows about what a second thread gains: in `colliscope info` for each format, and in the longer commands.

use std::ffi::OsStr;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use colliscope_benches::formats::{self, FORMATS};
use colliscope_benches::workloads::Workload;

use crate::report::{Agreement, Report, Row};
use crate::timing::{ROUNDS, best_of, timed};
use crate::{Result, processes};

const TARGET: f64 = 1.8;

pub fn compare(program: &Path, workload: &Workload, obj: &Path, report: &mut Report) -> Result<()> {
    if let Some(reason) = processes::missing(program) {
        report.add(row("each command").not_run(&reason));
        return Ok(());
    }
    let folder = obj.parent().ok_or("no folder")?;
    report.add(arithmetic()?);
    report.add(race("info, OBJ", program, &["info".as_ref(), obj.as_ref()])?);
    for (format, name, writer) in FORMATS {
        let file = formats::write(workload, folder, name, writer)?;
        report.add(race(&format!("info, {format}"), program, &["info".as_ref(), file.as_ref()])?);
    }

    let (ply, picture) = (folder.join(FORMATS[0].1), folder.join("cores.png"));
    let spawn = format!("--spawn=0,{},0", workload.mesh().bounds().max.y);
    report.add(race("check", program, &["check".as_ref(), ply.as_ref()])?);
    report.add(race(
        "reach",
        program,
        &["check".as_ref(), ply.as_ref(), spawn.as_ref(), "--rules=leak,stuck".as_ref()],
    )?);
    report.add(race("a picture, less the drawing", program, &[ply.as_ref(), "-o".as_ref(), picture.as_ref()])?);
    Ok(())
}

fn row(name: &str) -> Row {
    Row::new(name, "ours", "ms", TARGET).threads("2:1")
}

/// Work that shares nothing, and so the most that this machine gives for a second thread.
fn arithmetic() -> Result<Row> {
    const STEPS: u64 = 1_000_000_000;
    let work = |steps: u64| (0..steps).fold(0, |sum, step| sum ^ black_box(step).wrapping_mul(step));
    let on = |threads: u64| {
        timed(|| {
            std::thread::scope(|scope| {
                (0..threads).for_each(|_| drop(scope.spawn(|| black_box(work(STEPS / threads)))))
            })
        })
        .1
    };
    let [two, one] = best_of(2 * ROUNDS, || Ok([on(2), on(1)]))?;
    Ok(row("plain arithmetic").measured(two, one))
}

fn race(name: &str, program: &Path, arguments: &[&OsStr]) -> Result<Row> {
    let run = |threads: &str| -> Result<_> {
        let mut command = Command::new(program);
        // Mesa then takes every call and draws nothing.
        command.args(arguments).env("RAYON_NUM_THREADS", threads).env("GALLIUM_NOOP", "1");
        let (output, milliseconds) = timed(|| command.output());
        let output = output?;
        // A check that has findings ends with 1.
        if !matches!(output.status.code(), Some(0 | 1)) {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok((output.stdout, milliseconds))
    };
    let mut agrees = true;
    let [two, one] = best_of(2 * ROUNDS, || {
        let (two, one) = (run("2")?, run("1")?);
        agrees &= two.0 == one.0;
        Ok([two.1, one.1])
    })?;
    Ok(row(name).measured(two, one).checked(Agreement::of_one(agrees)))
}

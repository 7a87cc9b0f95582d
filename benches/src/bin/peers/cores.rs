//! The rows about what a second thread gains in `colliscope info`, for each format.

use std::path::Path;
use std::process::Command;

use colliscope_benches::formats::{self, FORMATS};
use colliscope_benches::workloads::Workload;

use crate::report::{Agreement, Report, Row};
use crate::timing::{ROUNDS, best_of, timed};
use crate::{Result, processes};

pub fn compare(program: &Path, workload: &Workload, obj: &Path, report: &mut Report) -> Result<()> {
    let row = |format: &str| Row::new(format!("info, {format}"), "ours", "ms", 1.8).threads("2:1");
    if let Some(reason) = processes::missing(program) {
        report.add(row("each format").not_run(&reason));
        return Ok(());
    }
    report.add(race(row("OBJ"), program, obj)?);
    for (format, name, writer) in FORMATS {
        let file = formats::write(workload, obj.parent().ok_or("no folder")?, name, writer)?;
        report.add(race(row(format), program, &file)?);
    }
    Ok(())
}

fn race(row: Row, program: &Path, file: &Path) -> Result<Row> {
    let info = |threads: &str| -> Result<_> {
        let mut command = Command::new(program);
        let (output, milliseconds) = timed(|| command.arg("info").arg(file).env("RAYON_NUM_THREADS", threads).output());
        let output = output?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok((output.stdout, milliseconds))
    };
    let mut agrees = true;
    let [two, one] = best_of(ROUNDS, || {
        let (two, one) = (info("2")?, info("1")?);
        agrees &= two.0 == one.0;
        Ok([two.1, one.1])
    })?;
    Ok(row.measured(two, one).checked(Agreement::of_one(agrees)))
}

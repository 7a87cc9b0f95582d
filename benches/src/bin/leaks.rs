//! How long, and how much memory, it takes to find the leaks of a 200 m level of a million triangles.

use std::time::Instant;

use colliscope::check::{CheckError, CheckOptions, Rule, check};
use colliscope_benches::peak_mebibytes;
use colliscope_benches::yard::{GAPS, MIDDLE, yard};

fn main() -> Result<(), CheckError> {
    let mesh = yard(700);
    println!(
        "200 m of hills and crates, {} triangles, on {} threads",
        mesh.triangle_count(),
        rayon::current_num_threads()
    );
    println!("gaps planted in its walls: {GAPS:?} m, for an agent 0.8 m wide");
    let mut options = CheckOptions::default();
    (options.rules, options.spawn) = (vec![Rule::Leak], Some(MIDDLE));

    let started = Instant::now();
    let report = check(mesh, &options)?;
    println!("tree, reach and leaks  {:.2} s", started.elapsed().as_secs_f64());
    if let Some(peak) = peak_mebibytes() {
        println!("peak memory            {peak:.0} MiB");
    }
    for leak in report.findings() {
        println!("  {}", leak.message);
    }
    Ok(())
}

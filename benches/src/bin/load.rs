//! Loading an OBJ file, against tobj. The one argument scales the workloads (default 1).
//!
//! Each load runs in a process of its own, as it does for a user: no memory is left over from the
//! last one, and the peak is that load's alone.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use colliscope::geometry::Triangle;
use colliscope::glam::Vec3;
use colliscope_benches::workloads;
use serde_json::{Value, json};

const ROUNDS: usize = 5;
const READERS: [&str; 2] = ["colliscope", "tobj"];

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [] => compare(1.0),
        [scale] => compare(scale.parse()?),
        [reader, file, ..] => load_once(reader, Path::new(file)).map(|figures| println!("{figures}")),
    }
}

fn compare(scale: f64) -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    println!("Medians of {ROUNDS} loads, on {} threads\n", rayon::current_num_threads());
    println!("| workload | triangles | MB | ms | tobj ms | speed | peak MiB | tobj peak MiB |");
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    for workload in workloads::both(scale) {
        let file = workload.write_obj(folder.path())?;
        let mut runs = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            for (reader, runs) in READERS.iter().zip(&mut runs) {
                let output = Command::new(std::env::current_exe()?).arg(reader).arg(&file).output()?;
                runs.push(serde_json::from_slice::<Value>(&output.stdout)?);
            }
        }
        let medians = |figure| runs.each_ref().map(|runs| median(runs, figure));
        let ([ms, their_ms], [peak, their_peak], [area, their_area]) =
            (medians("ms"), medians("peak"), medians("area"));
        assert_eq!(medians("triangles"), [workload.triangles.len() as f64; 2], "the counts differ");
        assert!((area / their_area - 1.0).abs() < 1e-6, "the areas differ: {area} and {their_area}");

        let (name, triangles, megabytes) =
            (workload.name, workload.triangles.len(), file.metadata()?.len() / 1_000_000);
        let speed = their_ms / ms;
        println!(
            "| {name} | {triangles} | {megabytes} | {ms:.0} | {their_ms:.0} | {speed:.1}× | {peak:.0} | {their_peak:.0} |"
        );
    }
    Ok(())
}

fn median(runs: &[Value], figure: &str) -> f64 {
    let mut values: Vec<f64> = runs.iter().map(|run| run[figure].as_f64().unwrap_or(f64::NAN)).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn load_once(reader: &str, file: &Path) -> Outcome<Value> {
    let start = Instant::now();
    let cost = || (start.elapsed().as_secs_f64() * 1e3, colliscope_benches::peak_mebibytes());
    let ((ms, peak), triangles, area) = if reader == "tobj" {
        let (models, _) = tobj::load_obj(file, &tobj::LoadOptions { triangulate: true, ..Default::default() })?;
        let cost = cost();
        let areas: Vec<f64> = models.iter().flat_map(|model| triangles_of(&model.mesh)).map(|t| t.area()).collect();
        (cost, areas.len(), areas.iter().sum())
    } else {
        let mesh = colliscope::import::load(file)?.mesh;
        (cost(), mesh.triangle_count(), mesh.area())
    };
    Ok(json!({"ms": ms, "peak": peak, "triangles": triangles, "area": area}))
}

fn triangles_of(mesh: &tobj::Mesh) -> impl Iterator<Item = Triangle> {
    let corner = |index: u32| Vec3::from_slice(&mesh.positions[3 * index as usize..]).as_dvec3();
    mesh.indices.as_chunks().0.iter().map(move |corners| Triangle(corners.map(corner)))
}

//! `check` against the time that tobj takes merely to load the same file, at three sizes.
//!
//! Each file is measured in a process of its own, so that the peak memory is that file's alone.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use colliscope::check::{CheckOptions, check};
use colliscope::import;
use colliscope_benches::workloads;

const SIZES: [usize; 3] = [500_000, 1_000_000, 2_000_000];

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(path) = std::env::args_os().nth(1) {
        return measure(Path::new(&path));
    }
    let folder = tempfile::tempdir()?;
    println!(
        "{} threads. The time of a check includes loading the file and building the tree.",
        rayon::current_num_threads()
    );
    println!("scene      triangles  findings  tobj ms  check ms  ratio  ns/triangle  peak MiB");
    let writers: [fn(usize, &Path) -> io::Result<PathBuf>; 3] = [
        |size, folder| workloads::terrain(size).write_obj(folder),
        |size, folder| workloads::level(size).write_obj(folder),
        write_kit,
    ];
    for (write, size) in writers.into_iter().flat_map(|write| SIZES.map(|size| (write, size))) {
        if !Command::new(std::env::current_exe()?).arg(write(size, folder.path())?).status()?.success() {
            return Err("a measurement failed".into());
        }
    }
    Ok(())
}

fn measure(path: &Path) -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let mesh = import::load(path)?.mesh;
    let triangles = mesh.triangle_count();
    let findings = check(mesh, &CheckOptions::default())?.findings().len();
    let ours = start.elapsed().as_secs_f64() * 1e3;
    let peak = colliscope_benches::peak_mebibytes().map_or("?".to_owned(), |peak| format!("{peak:.0}"));

    let start = Instant::now();
    let loaded = tobj::load_obj(path, &tobj::LoadOptions { triangulate: true, ..Default::default() })?;
    let theirs = start.elapsed().as_secs_f64() * 1e3;
    drop(loaded);

    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let (ratio, each) = (ours / theirs, ours * 1e6 / triangles as f64);
    println!("{name:10} {triangles:9} {findings:9} {theirs:8.0} {ours:9.0} {ratio:6.2} {each:12.0} {peak:>9}");
    Ok(())
}

/// A floor of separate 2 m tiles of 32 triangles, of which one in ten is raised, shrunken or missing.
fn write_kit(triangles: usize, folder: &Path) -> io::Result<PathBuf> {
    let path = folder.join("kit.obj");
    let mut file = BufWriter::new(File::create(&path)?);
    let mut rng = fastrand::Rng::with_seed(3);
    let side = (triangles as f64 / 32.0 / (29.0 / 30.0)).sqrt().round() as u32;
    for tile in 0..side * side {
        let (lift, inset) = match rng.u8(..30) {
            0 => (0.01, 0.0),
            1 => (0.0, 0.004),
            2 => continue,
            _ => (0.0, 0.0),
        };
        let along = |tile: u32, step: u32| 2.0 * f64::from(tile) + inset + (1.0 - inset) * f64::from(step) / 2.0;
        writeln!(file, "o Tile{tile}")?;
        for vertex in 0..25 {
            writeln!(file, "v {:.6} {lift:.6} {:.6}", along(tile / side, vertex / 5), along(tile % side, vertex % 5))?;
        }
        for low in (0..16).map(|cell| cell / 4 * 5 + cell % 4 - 25) {
            writeln!(file, "f {low} {} {}\nf {low} {} {}", low + 1, low + 6, low + 6, low + 5)?;
        }
    }
    file.flush()?;
    Ok(path)
}

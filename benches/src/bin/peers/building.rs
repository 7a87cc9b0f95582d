//! The rows about loading a file and building the tree and the grid.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use colliscope::query::{CellGrid, Collider};
use colliscope::{Mesh, import};
use colliscope_benches::workloads::Workload;
use parry3d::shape::TriMesh;

use crate::report::{Agreement, Report, Row};
use crate::timing::{best_of, timed};
use crate::{Result, heap, parry};

/// Makes this program open one file and print how long that took.
pub const OPEN_FLAG: &str = "--time-to-open";

/// These rows take seconds each, so they get fewer rounds than the queries.
const ROUNDS: usize = 3;

pub fn load(file: &Path, report: &mut Report) -> Result<()> {
    let mut agrees = true;
    let one_thread = one_thread()?;
    let [ours, alone, theirs] = best_of(ROUNDS, || {
        let alone = one_thread.install(|| timed(|| import::load(file)).1);
        let (model, ours) = timed(|| import::load(file));
        let (models, theirs) = timed(|| parry::read_with_tobj(file));
        agrees &= same_triangles(&model?.mesh, &models?);
        Ok([ours, alone, theirs])
    })?;
    let row = Row::new("OBJ load", "tobj", "ms", 6.0).threads("all:1");
    report.add(row.measured(ours, theirs).checked(Agreement::of_one(agrees)));
    report.add(Row::new("OBJ load, one thread", "tobj", "ms", None).threads("1:1").measured(alone, theirs));
    Ok(())
}

fn one_thread() -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(1).build()?)
}

fn same_triangles(mesh: &Mesh, models: &[tobj::Model]) -> bool {
    let (vertices, indices) = parry::arrays_of_models(models);
    let same = |(index, corners): (u32, &[u32; 3])| {
        let theirs = corners.map(|corner| parry::to_f64(vertices[corner as usize]));
        mesh.triangle(index).0.iter().zip(theirs).all(|(ours, theirs)| ours.abs_diff_eq(theirs, 1e-3))
    };
    mesh.triangle_count() == indices.len() && (0..).zip(&indices).all(same)
}

pub fn build(workload: &Workload, report: &mut Report) -> Result<()> {
    let mesh = Arc::new(workload.mesh());
    let auto = CellGrid::new(mesh.clone(), None)?.cell_size();
    let one_thread = one_thread()?;
    let [tree, alone, grid, theirs] = best_of(ROUNDS, || {
        let (vertices, indices) = parry::arrays(workload);
        let tree = timed(|| Collider::new(mesh.clone())).1;
        let alone = one_thread.install(|| timed(|| Collider::new(mesh.clone())).1);
        let grid = timed(|| CellGrid::new(mesh.clone(), Some(auto))).1;
        Ok([tree, alone, grid, timed(|| TriMesh::new(vertices, indices)).1])
    })?;
    report.add(Row::new("tree build", "parry", "ms", 3.0).threads("all:1").measured(tree, theirs));
    report.add(Row::new("tree build, one thread", "parry", "ms", None).threads("1:1").measured(alone, theirs));
    report.add(Row::new("a new cell size", "parry's build", "ms", 5.0).threads("all:1").measured(grid, theirs));

    // Each side is charged for its own copy of the positions and indices.
    let ours = heap::measure(|| Collider::new(Mesh::clone(&mesh)));
    let theirs = heap::measure(|| parry::build(workload));
    report.add(Row::new("mesh and tree, kept", "parry", "MiB", 1.0 / 0.7).measured(ours.kept, theirs.kept));
    report.add(Row::new("mesh and tree, peak", "parry", "MiB", 1.0 / 0.7).measured(ours.peak, theirs.peak));
    Ok(())
}

fn open(file: &Path) -> Result<(Collider, CellGrid)> {
    let mesh = Arc::new(import::load(file)?.mesh);
    Ok((Collider::new(mesh.clone()), CellGrid::new(mesh, None)?))
}

pub fn print_time_to_open(file: &Path) -> Result<()> {
    let (opened, milliseconds) = timed(|| open(file));
    opened.map(|_| println!("{milliseconds}"))
}

/// Loading a file and building both indexes, at ten times the triangles.
pub fn scaling(workload: &Workload, file: &Path, report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let large_file = workload.resized(10 * workload.triangles.len()).write_obj(folder.path())?;
    // In one process, the small file would reuse pages that the large one must get from the system.
    let time = |file: &Path| -> Result<f64> {
        let output = Command::new(std::env::current_exe()?).arg(OPEN_FLAG).arg(file).output()?;
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    };
    let [large, small] = best_of(ROUNDS, || Ok([time(&large_file)?, time(file)?]))?;
    report.add(
        Row::new("10x: load, tree and grid", "ten of 1x", "ms", 10.0 / 12.0)
            .threads("all:all")
            .measured(large, 10.0 * small),
    );
    let [large, small] = [&large_file, file].map(|file| heap::measure(|| open(file)).peak);
    report.add(Row::new("10x: peak", "ten of 1x", "MiB", 10.0 / 11.0).measured(large, 10.0 * small));
    Ok(())
}

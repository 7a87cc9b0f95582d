//! Public meshes from many exporters, against the counts and bounds of a separate reader.

use std::path::PathBuf;

use colliscope::glam::DVec3;
use colliscope::import::{ErrorKind, load};

use crate::support;

#[test]
#[ignore = "needs ../shared"]
fn every_file_gives_its_triangles_bounds_and_joints() {
    let shared = support::shared("");
    let table = std::fs::read_to_string(shared.join("corpus/expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() >= 147);
    let failures = rows.iter().filter_map(|row| {
        let failure = check(shared.join("corpus").join(row[0]), row).err()?;
        Some(format!("{}: {failure}", row[0]))
    });
    assert_eq!(failures.collect::<Vec<_>>(), Vec::<String>::new());
}

fn check(file: PathBuf, row: &[&str]) -> Result<(), String> {
    let model = match load(file) {
        Err(error) if row[1] == "0" && error.kind() == ErrorKind::NoTriangles => return Ok(()),
        outcome => outcome.map_err(|error| error.to_string())?,
    };
    let triangles = model.mesh.triangle_count() + model.mesh.dropped_count();
    let joints = model.character.map_or(0, |character| character.skin_joint_count());
    if [triangles.to_string(), joints.to_string()] != [row[1], row[8]] {
        return Err(format!("{triangles} triangles and {joints} joints"));
    }
    if row[2].is_empty() {
        return Ok(());
    }
    let corner = |first: usize| DVec3::from_array(std::array::from_fn(|axis| row[first + axis].parse().unwrap()));
    let (min, max, bounds) = (corner(2), corner(5), model.mesh.bounds());
    // A few steps of an `f32` across the mesh, and the table's nine digits.
    let tolerance = 1e-6 * min.distance(max) + 1e-8 * max.length();
    let agrees = bounds.min.abs_diff_eq(min, tolerance) && bounds.max.abs_diff_eq(max, tolerance);
    if agrees { Ok(()) } else { Err(format!("{bounds:?}")) }
}

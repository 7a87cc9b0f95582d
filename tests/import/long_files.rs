//! Files of many chunks, which are read on all cores, and what is odd or wrong in the middle of one.

use std::fmt::Write;

use colliscope::NormalSource;
use colliscope::geometry::Triangle;
use colliscope::glam::{DVec3, dvec3};
use colliscope::import::load_bytes;

use crate::{assert_refused, part_names, read, triangles};

/// Enough for three chunks or more in every format.
const QUADS: usize = 22_000;
/// A quad that lies in neither the first chunk nor the last.
const MIDDLE: usize = 13_000;

fn corners(quad: usize) -> [DVec3; 4] {
    let start = dvec3((quad % 150) as f64, (quad % 7) as f64 / 4.0, (quad / 150) as f64);
    [DVec3::ZERO, DVec3::Z, dvec3(1.0, 0.0, 1.0), DVec3::X].map(|offset| start + offset)
}

fn expected() -> Vec<Triangle> {
    (0..QUADS).map(corners).flat_map(|[a, b, c, d]| [Triangle([a, b, c]), Triangle([a, c, d])]).collect()
}

fn ply_header(format: &str, length_type: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n\
         element face {QUADS}\nproperty list {length_type} int vertex_indices\nend_header\n",
        4 * QUADS
    )
}

/// Its lines, and the index of the first face among them.
fn text_ply() -> (Vec<String>, usize) {
    let mut lines: Vec<String> = ply_header("ascii", "uchar").lines().map(String::from).collect();
    lines.extend((0..QUADS).flat_map(corners).map(|DVec3 { x, y, z }| format!("{x} {y} {z}")));
    let first_face = lines.len();
    lines.extend((0..QUADS).map(|quad| 4 * quad).map(|a| format!("4 {a} {} {} {}", a + 1, a + 2, a + 3)));
    (lines, first_face)
}

#[test]
fn a_text_ply_keeps_its_triangles_and_lines_past_any_odd_spelling() {
    let (plain, first_face) = text_ply();
    let odd = first_face + MIDDLE;
    for (ending, respelt, extra_lines) in [
        ("\n", plain[odd].clone(), 0),
        ("\r\n", plain[odd].clone() + " ", 0),
        ("\n", plain[odd].replacen(' ', "\n", 1), 1),
        ("\r\n", plain[odd].clone() + "\r", 1),
        ("\n", plain[odd].replace(' ', ", "), 0),
    ] {
        let mut lines = plain.clone();
        lines[odd] = respelt;
        let model = read("a.ply", lines.join(ending));
        assert!(triangles(&model.mesh) == expected() && model.warnings.is_empty(), "{:?}", lines[odd]);
        for quad in (0..QUADS).filter(|&quad| quad != MIDDLE) {
            let line = first_face + quad + 1 + if quad > MIDDLE { extra_lines } else { 0 };
            assert_eq!(model.mesh.source_line(2 * quad as u32 + 1), Some(line as u32), "{:?}", lines[odd]);
        }
    }
}

#[test]
fn the_first_fault_of_a_text_ply_is_reported_on_its_line() {
    let (mut lines, first_face) = text_ply();
    lines[first_face + QUADS - 5] = "4 0 1 2 x".to_owned();
    lines[first_face + MIDDLE] = "4 0 1 2 99999999".to_owned();
    let error = load_bytes("a.ply", lines.join("\n").as_bytes()).unwrap_err();
    assert!(error.line() == Some((first_face + MIDDLE + 1) as u32) && error.to_string().contains("99"), "{error}");
}

#[test]
fn a_binary_ply_opens_in_both_byte_orders_and_a_fault_has_its_offset() {
    for (format, length_type, length_bytes) in [("binary_little_endian", "uchar", 1), ("binary_big_endian", "int", 4)] {
        let word = |bits: u32| if length_bytes == 1 { bits.to_le_bytes() } else { bits.to_be_bytes() };
        let mut bytes = ply_header(format, length_type).into_bytes();
        let coordinates = (0..QUADS).flat_map(corners).flat_map(|corner| corner.as_vec3().to_array());
        bytes.extend(coordinates.flat_map(|value| word(value.to_bits())));
        let bad_offset = bytes.len() + MIDDLE * (length_bytes + 16) + length_bytes;
        for quad in 0..QUADS as u32 {
            bytes.extend(&word(4)[..length_bytes]);
            bytes.extend((4 * quad..4 * quad + 4).flat_map(word));
        }
        assert!(triangles(&read("a.ply", &bytes).mesh) == expected());
        assert_refused("a.ply", &bytes[..bytes.len() - 3], &["ends before all"]);
        bytes[bad_offset..][..4].copy_from_slice(&word(7_000_000));
        let message = load_bytes("a.ply", &bytes).unwrap_err().to_string().replace(',', "");
        assert!(message.contains(&bad_offset.to_string()) && message.contains("7000000"), "{message}");
    }
}

/// Only some facets have a normal, and it is not that of their winding.
fn stl_normal(facet: usize) -> DVec3 {
    [DVec3::ZERO, DVec3::X, DVec3::Z][if facet < MIDDLE / 2 { 0 } else { facet % 3 }]
}

fn assert_stl_normals(mesh: &colliscope::Mesh) {
    for facet in 0..mesh.triangle_count() {
        assert_eq!(mesh.normal(facet as u32, NormalSource::File), stl_normal(facet).normalize_or(DVec3::Y));
    }
}

#[test]
fn a_binary_stl_keeps_each_normal_with_its_facet() {
    let mut bytes = [&[0; 80][..], &(2 * QUADS as u32).to_le_bytes()].concat();
    for (facet, Triangle([a, b, c])) in expected().into_iter().enumerate() {
        let numbers = [stl_normal(facet), a, b, c].map(|vector| vector.as_vec3().to_array());
        bytes.extend(numbers.as_flattened().iter().flat_map(|number| number.to_le_bytes()).chain([0, 0]));
    }
    let mesh = read("a.stl", bytes).mesh;
    assert!(triangles(&mesh) == expected());
    assert_stl_normals(&mesh);
}

#[test]
fn a_text_stl_keeps_its_solids_lines_and_warnings() {
    const PER_SOLID: usize = 3000;
    let (facets, mut text) = (&expected()[..3 * PER_SOLID], String::new());
    for (facet, triangle) in facets.iter().enumerate() {
        if facet % PER_SOLID == 0 {
            writeln!(text, "solid endfacet {}", facet / PER_SOLID).unwrap();
        }
        let [normal, a, b, c] = [stl_normal(facet), triangle.0[0], triangle.0[1], triangle.0[2]]
            .map(|DVec3 { x, y, z }| format!("{x} {y} {z}"));
        let c = if facet == 5000 { c.replacen(' ', ",0 ", 1) } else { c };
        writeln!(text, "facet normal {normal}\nouter loop\nvertex {a}\nvertex {b}\nvertex {c}\nendloop\n endfacet")
            .unwrap();
    }
    let line_of = |facet: usize| 7 * facet + facet / PER_SOLID + 2;
    let model = read("a.stl", &text);
    assert!(triangles(&model.mesh) == facets);
    assert_stl_normals(&model.mesh);
    assert_eq!(part_names(&model.mesh), ["endfacet 0", "endfacet 1", "endfacet 2"]);
    assert!(model.mesh.parts().iter().all(|part| part.triangles == PER_SOLID));
    assert!((0..facets.len()).all(|facet| model.mesh.source_line(facet as u32) == Some(line_of(facet) as u32)));
    let warnings = model.warnings.join("\n");
    assert!(
        warnings.contains(&format!("(line {})", line_of(5000) + 4)) && warnings.contains("no `endsolid`"),
        "{warnings}"
    );

    let error = load_bytes("a.stl", text.replace(",0 ", "m ").as_bytes()).unwrap_err();
    assert_eq!(error.line(), Some(line_of(5000) as u32 + 4), "{error}");
}

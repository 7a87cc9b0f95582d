//! STL, in text and in binary.

use colliscope::NormalSource;
use colliscope::geometry::Triangle;
use colliscope::glam::DVec3;
use colliscope::import::load_bytes;
use fastrand::Rng;

use crate::{assert_refused, part_names, read, support, triangles};

fn soup(seed: u64, count: usize) -> Vec<Triangle> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|_| Triangle([(); 3].map(|()| (support::point(&mut rng, 50.0) * 8.0).round() / 8.0))).collect()
}

/// Every facet's normal is +X.
fn binary(header: &str, count: u32, facets: &[Triangle]) -> Vec<u8> {
    let mut bytes = [format!("{header:80}").as_bytes(), &count.to_le_bytes()].concat();
    for Triangle([a, b, c]) in facets {
        bytes.extend([DVec3::X, *a, *b, *c].iter().flat_map(|v| v.as_vec3().to_array()).flat_map(f32::to_le_bytes));
        bytes.extend([0x1f, 0x80]);
    }
    bytes
}

fn solid(name: &str, facets: &[Triangle]) -> String {
    let vertex = |DVec3 { x, y, z }| format!("  vertex {x} {y:e} {z:+.6}\n");
    let facet =
        |t: &Triangle| format!("facet normal 1 0 0\n outer loop\n{} endloop\nendfacet\n", t.0.map(vertex).concat());
    format!("solid {name}\n{}endsolid {name}\n", facets.iter().map(facet).collect::<String>())
}

#[test]
fn every_spelling_reads_back() {
    for seed in 0..20 {
        let facets = soup(seed, 20);
        let text = solid("Rock", &facets);
        let files = [
            binary("", 20, &facets),
            binary("solid Rock\nfacet normal 0 0 1", 20, &facets),
            binary("ply", 20, &facets),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.to_uppercase().replace('\n', "\r\n").into(),
            text.replace('\n', "\r").replace(' ', "\t").into(),
            text.replace('\n', " ").into(),
            text.replace(" 0", "\u{a0}0").replace('.', ",").into(),
            text.replace("end", "end ").replace("outer loop", "outerloop").replacen('\n', "\ncolor 1 0 0\n", 1).into(),
            text.into(),
        ];
        for file in files {
            let mesh = read("a.stl", file).mesh;
            assert_eq!((triangles(&mesh), mesh.normal(19, NormalSource::File)), (facets.clone(), DVec3::X));
        }
    }
}

#[test]
fn each_solid_is_a_part_and_each_facet_knows_its_line() {
    let facets = soup(1, 2);
    let text = solid("solid facet of wall", &facets) + &solid("empty", &[]) + &solid("", &facets[..1]);
    let model = read("room.stl", text);
    assert_eq!((part_names(&model.mesh), model.warnings), (vec!["solid facet of wall", "room"], vec![]));
    assert_eq!([0, 1, 2].map(|index| model.mesh.source_line(index).unwrap()), [2, 9, 20]);
}

#[test]
fn a_binary_file_cut_off_anywhere_is_an_error() {
    for header in ["", "solid Rock"] {
        let whole = binary(header, 3, &soup(2, 3));
        assert!((0..whole.len()).all(|length| load_bytes("a.stl", &whole[..length]).is_err()));
        assert_refused("a.stl", &whole[..184], &["byte 184", "cut off", "promises 3 triangles", "room for 2"]);
    }
    assert_refused("a.stl", binary("", u32::MAX, &soup(2, 1)), &["4,294,967,295 triangles"]);
}

#[test]
fn a_text_file_cut_off_anywhere_is_an_error_or_says_so() {
    let whole = solid("", &soup(3, 3));
    for length in 0..whole.trim_end().len() {
        if let Ok(model) = load_bytes("a.stl", &whole.as_bytes()[..length]) {
            assert!(model.warnings[0].contains("may be cut off"), "{length}");
        }
    }
    assert_refused("a.stl", whole.replacen("vertex ", "vertex x", 1), &["line 4", "a number", "`x"]);
}

#[test]
fn a_count_that_is_too_low_loses_nothing() {
    let facets = soup(4, 5);
    for (bytes, mention) in [
        (binary("", 0, &facets), "all of them were read"),
        (binary("", 2, &facets), "all of them were read"),
        ([binary("", 5, &facets), b"\r\n".to_vec()].concat(), "ignored 2 bytes"),
    ] {
        let model = read("a.stl", bytes);
        assert!(triangles(&model.mesh) == facets && model.warnings[0].contains(mention), "{:?}", model.warnings);
    }
}

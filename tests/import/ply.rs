//! PLY, in text and in both byte orders.

use colliscope::NormalSource;
use colliscope::geometry::Triangle;
use colliscope::glam::DVec3;
use colliscope::import::{load, load_bytes};
use fastrand::Rng;

use crate::{assert_refused, in_repository, read, support, triangles};

const TYPES: [&str; 10] = ["char", "uint8", "short", "ushort", "int32", "uint", "int64", "uint64", "float", "float64"];

/// Writes a whole number from 0 to 127, which every type can hold.
fn put(body: &mut Vec<u8>, format: &str, kind: &str, value: usize) {
    let mut bytes = match kind {
        _ if format == "ascii" => return body.extend(format!("{value} ").bytes()),
        "float" => (value as f32).to_le_bytes().to_vec(),
        "float64" => (value as f64).to_le_bytes().to_vec(),
        _ => (value as u64).to_le_bytes()[..1 << (TYPES.iter().position(|known| *known == kind).unwrap() / 2)].to_vec(),
    };
    if format == "binary_big_endian" {
        bytes.reverse();
    }
    body.extend(bytes);
}

/// A name, whether it is a list, and its values in each record.
type Column<'a> = (&'a str, bool, &'a dyn Fn(usize) -> Vec<usize>);

/// An element's header and body, with its columns shuffled and of random types.
fn element(rng: &mut Rng, format: &str, name: &str, count: usize, columns: &mut [Column]) -> (String, Vec<u8>) {
    rng.shuffle(columns);
    let kinds: Vec<[&str; 2]> = columns.iter().map(|_| [(); 2].map(|()| rng.choice(TYPES).unwrap())).collect();
    let (mut header, mut body) = (format!("element {name} {count}\n"), Vec::new());
    for ((name, is_list, _), [length, kind]) in columns.iter().zip(&kinds) {
        header += &if *is_list {
            format!("property list {length} {kind} {name}\n")
        } else {
            format!("property {kind} {name}\n")
        };
    }
    for record in 0..count {
        for ((_, is_list, values), [length, kind]) in columns.iter().zip(&kinds) {
            if *is_list {
                put(&mut body, format, length, values(record).len());
            }
            values(record).into_iter().for_each(|value| put(&mut body, format, kind, value));
        }
        body.extend((format == "ascii").then_some(b'\n'));
    }
    (header, body)
}

#[test]
fn any_types_in_any_order_read_back() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let format = rng.choice(["ascii", "binary_little_endian", "binary_big_endian"]).unwrap();
        let points: Vec<DVec3> = (0..20).map(|_| support::point(rng, 100.0).abs().round()).collect();
        let faces: Vec<[usize; 3]> = (0..10).map(|_| [(); 3].map(|()| rng.usize(..20))).collect();
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let points = &points;
            move |record: usize| vec![points[record][axis] as usize]
        });
        let (zero, one, noise) = (|_| vec![0], |_| vec![1], |record| vec![10; record % 4]);
        let corners = |record: usize| faces[record].to_vec();
        let vertex: &mut [Column] = &mut [
            ("x", false, &x),
            ("y", false, &y),
            ("z", false, &z),
            ("nx", false, &zero),
            ("ny", false, &one),
            ("nz", false, &zero),
            ("bones", true, &noise),
        ];
        let face: &mut [Column] = &mut [("vertex_index", true, &corners), ("uv", true, &noise), ("red", false, &one)];
        let mut elements = [
            element(rng, format, "vertex", 20, vertex),
            element(rng, format, "face", 10, face),
            element(rng, format, "material", 3, &mut [("name", true, &noise)]),
        ];
        rng.shuffle(&mut elements);
        let (headers, bodies): (String, Vec<Vec<u8>>) = elements.into_iter().unzip();
        let header = format!("ply\nformat {format} 1.0\ncomment end_header é\n{headers}end_header\n");
        let header = header.replace('\n', rng.choice(["\n", "\r\n", "\r", " \n"]).unwrap());

        let model = read("a.ply", [header.into_bytes(), bodies.concat()].concat());
        let expected: Vec<Triangle> = faces.iter().map(|face| Triangle(face.map(|corner| points[corner]))).collect();
        assert_eq!((triangles(&model.mesh), model.warnings), (expected, vec![]), "seed {seed}");
        assert_eq!(model.mesh.normal(9, NormalSource::File), DVec3::Y);
    }
}

/// Six vertices along a ribbon, on lines 10 to 15, and then the records.
fn ribbon(element: &str, records: &str) -> String {
    format!(
        "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\nproperty float z\n\
         element {element}\nproperty list int int vertex_indices\nend_header\n\
         0 1 0\n0 0 0\n1 1 0\n1 0 0\n2 1 0\n2 0 0\n{records}\n"
    )
}

#[test]
fn strips_restart_and_face_one_way() {
    let mesh = read("a.ply", ribbon("tristrips 2", "10 0 1 2 3 4 -1 2 3 4 -1\n3 4 3 5")).mesh;
    assert_eq!(triangles(&mesh).iter().map(Triangle::normal).collect::<Vec<_>>(), [DVec3::Z; 5]);
    assert_eq!((mesh.area(), mesh.source_line(4)), (2.5, Some(17)));
}

#[test]
fn a_concave_polygon_is_split_exactly() {
    assert_eq!(read("a.ply", ribbon("face 1", "5 4 3 0 1 5").replace("\n1 0 0", "\n1 0.5 0")).mesh.area(), 1.5);
}

#[test]
fn errors_give_the_line_and_the_cause() {
    let good = ribbon("face 1", "3 0 1 2");
    let files: [(String, &[&str]); 11] = [
        (ribbon("face 1", "3 0 1 6"), &["line 16", "vertex 6", "has 6 vertices"]),
        (ribbon("face 1", "3 0 1 -1"), &["line 16", "vertex -1"]),
        (ribbon("face 1", "3 0 1 1.5"), &["line 16", "a vertex index"]),
        (ribbon("face 1", "-3 0 1 2"), &["line 16", "length of a list"]),
        (ribbon("face 1", "4000000000 0 1 2"), &["line 16", "20,000 corners"]),
        (ribbon("face 2", "3 0 1 2"), &["cut off"]),
        (ribbon("face 9000000000000000000", "3 0 1 2"), &["cut off", "promises"]),
        (ribbon("edge 1", "2 0 1"), &["no triangles", "6 vertices and 1 edge"]),
        (good.replace("\n1 1 0", "\n1 1"), &["line 13", "does not match the header"]),
        (good.replace("float y", "quad y"), &["line 5", "`quad`"]),
        (good.replace("float y", "float v"), &["no `x`, `y` and `z`"]),
    ];
    for (text, mentions) in files {
        assert_refused("a.ply", text, mentions);
    }
}

#[test]
fn records_that_the_header_does_not_count_are_told() {
    assert!(read("a.ply", ribbon("face 1", "3 0 1 2\n3 2 1 3")).warnings[0].contains("after the last record"));
}

#[test]
fn a_binary_file_cut_off_anywhere_is_an_error() {
    let path = in_repository("fuzz/seeds/ply/little-endian.ply");
    let whole = std::fs::read(&path).unwrap();
    assert_eq!(load(path).unwrap().mesh.triangle_count(), 5);
    assert!((0..whole.len()).all(|length| load_bytes("a.ply", &whole[..length]).is_err()));
    assert_refused("a.ply", &whole[..whole.len() - 1], &["byte 530", "cut off"]);
}

#[test]
fn a_list_of_floats_is_not_taken_for_the_vertex_indices() {
    let header = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
        element face 1\nproperty list uchar float texcoord\nproperty list uchar int vertex_ids\nend_header\n";
    let file = format!("{header}0 0 0\n2 0 0\n0 2 0\n6 0 0 1 0 0 1 3 0 1 2\n");
    let mesh = load_bytes("a.ply", file.as_bytes()).unwrap().mesh;
    assert_eq!((mesh.triangle_count(), mesh.area()), (1, 2.0));
}

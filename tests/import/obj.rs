//! OBJ: parts, indices, warnings, errors and precision.

use colliscope::glam::{DVec3, dvec3};
use colliscope::import::{Model, load, load_bytes};
use colliscope::{Mesh, NormalSource};

use crate::{assert_refused, in_repository, part_names, read, triangles};

const CORNERS: &str = "v 0 0 0\nv 2.5 0 0\nv 0 2 0\n";

/// Three vertices, and then the statements, which `;` separates and in which `F` is a face.
fn file(statements: &str) -> String {
    format!("{CORNERS}{}\n", statements.replace('F', "f 1 2 3").replace(';', "\n"))
}

fn open(statements: &str) -> Model {
    read("level.obj", file(statements))
}

#[test]
fn objects_and_groups_make_parts() {
    let files: [(&str, &[&str]); 12] = [
        ("F", &["level"]),
        ("F;g a;F;g;F", &["level", "a"]),
        ("o A;g A;F;g b;F", &["A", "A/b"]),
        ("o A;g b;F;o C;F", &["A/b", "C"]),
        ("g b;o A;F;g d;o C;F", &["A/b", "C/d"]),
        ("o A;g b;F;g unused;o A;F", &["A/b", "A"]),
        ("o A;F;o B;F;o A;F", &["A", "B", "A"]),
        ("o A;g x;F;o B;g x;F", &["A/x", "B/x"]),
        ("g a;usemtl x;F;usemtl y;F;g empty;g a;F", &["a"]),
        ("g left  wall # a comment;F", &["left  wall"]),
        ("o Box #2;F;o Box#3;F", &["Box #2", "Box#3"]),
        ("o C:\\maps\\;F;# D:\\;F", &["C:\\maps\\"]),
    ];
    for (statements, names) in files {
        let mesh = open(statements).mesh;
        assert_eq!(part_names(&mesh), names, "{statements}");
        assert_eq!(mesh.triangle_count(), statements.matches('F').count(), "{statements}");
    }
}

#[test]
fn a_long_name_is_cut_and_still_tells_groups_apart() {
    let long = "é".repeat(100_000);
    let mesh = open(&format!("g {long}a;F;g {long}b;F;g {long}a;F")).mesh;
    assert_eq!(part_names(&mesh), [&long[..500]; 2]);
}

#[test]
fn a_face_may_come_before_its_vertices() {
    let mesh = read("a.obj", "f 1//1 2//1 3//1 4//1\nv 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nvn 0 1 0\n").mesh;
    assert_eq!((mesh.area(), mesh.normal(1, NormalSource::File)), (4.0, DVec3::Y));
}

#[test]
fn faces_with_and_without_normals_share_a_file() {
    let model = open("vn 1 0 0;vn 0 1 0;F;f 1//1 2//1 3//1;F;f 1/0/0 2 3//-1;f 1//9 2//-9 3//9;F");
    let normals: Vec<DVec3> = (0..6).map(|index| model.mesh.normal(index, NormalSource::File)).collect();
    assert_eq!(normals, [DVec3::Z, DVec3::X, DVec3::Z, DVec3::Y, DVec3::Z, DVec3::Z]);
    assert_eq!(model.warnings, ["level.obj: ignored the normals that 1 triangle named and the file lacks (line 10)"]);
}

#[test]
fn warnings_are_grouped_with_a_count_and_the_first_line() {
    let warnings =
        open("F;vw 1;cstype bezier;curv 0 1 1 2;vw 2;zz;f 1 2;s off;vt 0 0;v inf 0 0;f 1 2 4;f 4 2 1").warnings;
    let expected = [
        "level.obj: skipped 3 unknown statements (first on line 5: `vw`)",
        "level.obj: skipped 2 curve or surface statements; export them as polygons (first on line 6)",
        "level.obj: skipped 1 face with fewer than three corners (line 10)",
        "level.obj: dropped 2 triangles with a corner that is NaN or infinite (first on line 14)",
    ];
    assert_eq!(warnings, expected);
}

#[test]
fn errors_give_the_line_and_the_cause() {
    let files: [(&str, &[&str]); 11] = [
        ("F;f 1 2 -4", &["line 5", "vertex -4", "past the first"]),
        ("F;f 1 2 4;f 1 2 5", &["line 5", "vertex 4", "has 3 vertices"]),
        ("f 1 2 99999999999", &["line 4", "99999999999"]),
        ("f 1 2 3.5", &["line 4", "`3.5`"]),
        ("f 1 2 3/1/1/1", &["line 4", "`3/1/1/1`"]),
        ("F;v 1 2", &["line 5", "the end of the line"]),
        ("F;v 1 2 3 v 4 5 6", &["line 5", "`v`"]),
        ("F;v 1 \\;2 \\;3;v 1,234.5 0 0", &["line 8", "`1,234.5`"]),
        ("F;v 1,5,2,5,0,0", &["line 5", "commas"]),
        ("l 1 2 3;p 1 2;surf 0 1", &["no triangles", "3 vertices, 1 line, 2 points and 1 curve"]),
        ("v nan 0 0;f 1 2 4", &["no triangles with finite corners"]),
    ];
    for (statements, mentions) in files {
        assert_refused("a.obj", file(statements), mentions);
    }
}

#[test]
fn limits_are_refused_by_name() {
    assert_refused("a.obj", file(&format!("f{}", " 1".repeat(20_001))), &["line 4", "20,000 corners"]);
    assert_refused("a.obj", file(&format!("F;#{}", "x".repeat(17 << 20))), &["line 5", "16,777,216 bytes in a line"]);
}

#[test]
fn a_large_file_gives_the_same_mesh_and_its_first_error_on_any_number_of_threads() {
    let block = |i: usize| format!("g p{}\nv {i} 0 0\nv {i} 1 0\nv {i} 0 1\nf -3 -2 -1\n", i % 7);
    let good: String = (0..40_000).map(block).collect();
    let bad = format!("{good}v oops\n{good}f 0 0 0\n");
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mesh = pool.install(|| read("a.obj", &good).mesh);
        assert_eq!((mesh.triangle_count(), mesh.parts().len()), (40_000, 7));
        for index in 0..40_000 {
            let found = (mesh.triangle(index).0[1], mesh.source_line(index), mesh.part_of(index));
            assert_eq!(found, (dvec3(index.into(), 1.0, 0.0), Some(5 * index + 5), index as usize % 7));
        }
        assert_eq!(pool.install(|| load_bytes("a.obj", bad.as_bytes())).unwrap_err().line(), Some(200_001));
    }
}

/// Small triangles with corners a whole number of millimetres from `corner`.
fn patch(corner: DVec3, count: u32) -> String {
    let vertex = |x: u32, y: u32| {
        format!("v {:.3} {:.3} {}\n", corner.x + f64::from(x) / 1e3, corner.y + f64::from(y) / 1e3, corner.z)
    };
    (0..count).map(|i| vertex(i, 0) + &vertex(i + 7, 0) + &vertex(i, 3) + "f -3 -2 -1\n").collect()
}

fn is_precise(mesh: &Mesh, index: u32) -> bool {
    (mesh.triangle(index).area() / 10.5e-6 - 1.0).abs() < 1e-3
}

#[test]
fn stray_vertices_cost_the_rest_no_precision() {
    let far = dvec3(500_000.0, 5_400_000.0, 100.0);
    for corner in [DVec3::ZERO, far] {
        for stray in ["0 0 0", "1e30 -1e30 1e9"] {
            let unused = format!("v {stray}\n").repeat(500);
            let mesh = read("a.obj", format!("{unused}{}f 1 -1 -2\n", patch(corner, 20))).mesh;
            assert!((0..20).all(|index| is_precise(&mesh, index)), "{corner} with {stray}");
        }
    }
}

#[test]
fn of_two_distant_clusters_one_stays_precise_and_the_rounding_of_the_other_is_told() {
    let model = read("a.obj", patch(dvec3(5e5, 7e5, 0.0), 20) + &patch(dvec3(7e5, 5e5, 0.0), 20));
    assert!([0..20, 20..40].into_iter().any(|mut cluster| cluster.all(|index| is_precise(&model.mesh, index))));
    assert!(model.warnings[0].contains("far from the rest"), "{:?}", model.warnings);
}

#[test]
fn tobj_agrees_on_a_file_that_it_can_read() {
    let path = in_repository("assets/village.obj");
    let (models, _) = tobj::load_obj(&path, &tobj::LoadOptions { triangulate: true, ..Default::default() }).unwrap();
    let corners = models.iter().flat_map(|model| {
        let position = |index: &u32| std::array::from_fn(|axis| model.mesh.positions[3 * *index as usize + axis]);
        model.mesh.indices.iter().map(position)
    });
    let ours = triangles(&load(path).unwrap().mesh);
    assert!(ours.iter().flat_map(|triangle| triangle.0).map(|corner| corner.as_vec3().to_array()).eq(corners));
}

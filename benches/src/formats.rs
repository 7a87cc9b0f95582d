//! A workload's triangles in each format that colliscope reads from a single file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use colliscope::glam::DVec3;
use serde_json::json;

use crate::workloads::Workload;

type Writer = fn(&Workload, &mut dyn Write) -> io::Result<()>;

/// Each format's name, its file, and what writes that. A workload writes its own OBJ.
pub const FORMATS: [(&str, &str, Writer); 7] = [
    ("binary PLY", "binary.ply", binary_ply),
    ("text PLY", "text.ply", text_ply),
    ("binary STL", "binary.stl", binary_stl),
    ("text STL", "text.stl", text_stl),
    ("GLB", "mesh.glb", glb),
    ("text FBX", "text.fbx", text_fbx),
    (".map", "brushes.map", map),
];

/// Writes one of [`FORMATS`] into a folder, and returns its path.
pub fn write(workload: &Workload, folder: &Path, name: &str, writer: Writer) -> io::Result<PathBuf> {
    let mut file = BufWriter::new(File::create(folder.join(name))?);
    writer(workload, &mut file)?;
    file.flush().map(|()| folder.join(name))
}

fn point_bytes(point: &DVec3) -> impl Iterator<Item = u8> + use<> {
    point.as_vec3().to_array().into_iter().flat_map(f32::to_le_bytes)
}

fn ply_header(workload: &Workload, format: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "ply\nformat {format} 1.0\nelement vertex {}", workload.positions.len())?;
    writeln!(out, "property float x\nproperty float y\nproperty float z\nelement face {}", workload.triangles.len())?;
    writeln!(out, "property list uchar int vertex_indices\nend_header")
}

fn binary_ply(workload: &Workload, out: &mut dyn Write) -> io::Result<()> {
    ply_header(workload, "binary_little_endian", out)?;
    let face = |corners: &[u32; 3]| [3].into_iter().chain(corners.map(u32::to_le_bytes).into_iter().flatten());
    let faces = workload.triangles.iter().flat_map(face);
    out.write_all(&workload.positions.iter().flat_map(point_bytes).chain(faces).collect::<Vec<_>>())
}

fn text_ply(workload: &Workload, out: &mut dyn Write) -> io::Result<()> {
    ply_header(workload, "ascii", out)?;
    workload.positions.iter().try_for_each(|DVec3 { x, y, z }| writeln!(out, "{x} {y} {z}"))?;
    workload.triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "3 {a} {b} {c}"))
}

/// Each triangle's normal, and then its corners.
fn facets(workload: &Workload) -> impl Iterator<Item = [DVec3; 4]> {
    let corners = workload.triangles.iter().map(|corners| corners.map(|index| workload.positions[index as usize]));
    corners.map(|[a, b, c]| [(b - a).cross(c - a).normalize_or_zero(), a, b, c])
}

fn binary_stl(workload: &Workload, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&[&[0; 80][..], &(workload.triangles.len() as u32).to_le_bytes()].concat())?;
    facets(workload)
        .try_for_each(|facet| out.write_all(&Vec::from_iter(facet.iter().flat_map(point_bytes).chain([0, 0]))))
}

fn text_stl(workload: &Workload, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "solid {}", workload.name)?;
    for [normal, corners @ ..] in facets(workload) {
        let normal = normal.as_vec3();
        writeln!(out, "facet normal {} {} {}\nouter loop", normal.x, normal.y, normal.z)?;
        corners.iter().try_for_each(|DVec3 { x, y, z }| writeln!(out, "vertex {x} {y} {z}"))?;
        writeln!(out, "endloop\nendfacet")?;
    }
    writeln!(out, "endsolid")
}

fn glb(workload: &Workload, out: &mut dyn Write) -> io::Result<()> {
    const FLOAT: u32 = 5126;
    const UNSIGNED_INT: u32 = 5125;
    let mut data: Vec<u8> = workload.positions.iter().flat_map(point_bytes).collect();
    let first_index = data.len();
    data.extend(workload.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()));
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": workload.positions.len()},
            {"bufferView": 0, "byteOffset": first_index, "componentType": UNSIGNED_INT, "type": "SCALAR",
             "count": 3 * workload.triangles.len()},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": data.len()}],
        "buffers": [{"byteLength": data.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let start = [*b"glTF", 2_u32.to_le_bytes(), length(28 + text.len() + data.len()), length(text.len()), *b"JSON"];
    out.write_all(&[start.as_flattened(), &text, &length(data.len()), b"BIN\0", &data].concat())
}

fn text_fbx(workload: &Workload, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "; FBX 7.4.0 project file\nFBXHeaderExtension:  {{\nFBXVersion: 7400\n}}")?;
    // Every exporter writes these, and without them ufbx reads the whole file on one thread in search of them.
    writeln!(out, "Documents:  {{\n}}\nDefinitions:  {{\n}}")?;
    writeln!(out, "Objects:  {{\nGeometry: 1, \"Geometry::\", \"Mesh\" {{")?;
    let positions: Vec<String> = workload.positions.iter().map(|DVec3 { x, y, z }| format!("{x},{y},{z}")).collect();
    writeln!(out, "Vertices: *{} {{\na: {}\n}}", 3 * positions.len(), positions.join(","))?;
    let faces: Vec<String> = workload.triangles.iter().map(|[a, b, c]| format!("{a},{b},-{}", c + 1)).collect();
    writeln!(out, "PolygonVertexIndex: *{} {{\na: {}\n}}", 3 * faces.len(), faces.join(","))?;
    writeln!(out, "}}\nModel: 2, \"Model::{}\", \"Mesh\" {{\n}}\n}}", workload.name)?;
    writeln!(out, "Connections:  {{\nC: \"OO\",2,0\nC: \"OO\",1,2\n}}")
}

/// A cube at every fiftieth position, which is as many brushes as a very large map has.
fn map(workload: &Workload, out: &mut dyn Write) -> io::Result<()> {
    const SIDE: f64 = 64.0;
    writeln!(out, "{{\n\"classname\" \"worldspawn\"")?;
    for low in workload.positions.iter().step_by(50).map(|position| (*position * 32.0).round()) {
        writeln!(out, "{{")?;
        for [u, v] in [[DVec3::X, DVec3::Y], [DVec3::Y, DVec3::Z], [DVec3::Z, DVec3::X]] {
            for [at, first, second] in [[low, u, v], [low + SIDE, v, u]] {
                [at, at + first, at + second]
                    .iter()
                    .try_for_each(|DVec3 { x, y, z }| write!(out, "( {x} {y} {z} ) "))?;
                writeln!(out, "stone 0 0 0 1 1")?;
            }
        }
        writeln!(out, "}}")?;
    }
    writeln!(out, "}}")
}

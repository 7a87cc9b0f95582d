//! What must hold for any bytes at all.

use colliscope::geometry::Triangle;
use colliscope::glam::DVec3;
use colliscope::{NormalSource, import};

/// Loads the bytes and asks the mesh everything. Returns each triangle with its normal and line.
pub fn load(name: &str, bytes: &[u8]) -> Option<Vec<(Triangle, DVec3, Option<u32>)>> {
    let is_printable = |text: &str| !text.contains(char::is_control);
    let model = import::load_bytes(name, bytes).inspect_err(|error| assert!(is_printable(&error.to_string()))).ok()?;
    assert!(model.warnings.iter().all(|warning| is_printable(warning)));

    if let Some(character) = &model.character {
        for (index, clip) in character.clips().iter().enumerate() {
            let posed = character.mesh(&character.pose(Some(index), clip.duration / 3.0));
            assert_eq!(posed.triangle_count(), model.mesh.triangle_count());
        }
    }

    let mesh = model.mesh;
    assert_eq!(mesh.parts().iter().map(|part| part.triangles).sum::<usize>(), mesh.triangle_count());
    assert!(mesh.bounds().min.is_finite() && mesh.bounds().max.is_finite());
    let describe = |index| {
        let triangle = mesh.triangle(index);
        assert!(triangle.0.iter().all(|corner| corner.is_finite()));
        assert!(mesh.part_of(index) < mesh.parts().len());
        (triangle, mesh.normal(index, NormalSource::File), mesh.source_line(index))
    };
    Some((0..mesh.triangle_count() as u32).map(describe).collect())
}

/// A GLB file of these two chunks.
pub fn glb(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let chunks = [&word(json.len()), &b"JSON"[..], json, &word(binary.len()), b"BIN\0", binary].concat();
    [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
}

//! The GLB container: a header, a JSON chunk, and usually a binary chunk.

use super::GltfError;

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

/// The JSON and the binary chunk. A file that is no GLB is all JSON.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), GltfError> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    match word(bytes, 4)? {
        2 => {}
        version => return Err(GltfError::Version(format!("{version}.0"))),
    }
    let bytes = first(bytes, word(bytes, 8)?)?;
    let (mut json, mut binary) = (None, None);
    let mut offset = HEADER;
    // Fewer bytes than a chunk's header are padding.
    while offset + CHUNK_HEADER <= bytes.len() {
        let start = offset + CHUNK_HEADER;
        let chunk = &first(bytes, start.saturating_add(word(bytes, offset)?))?[start..];
        match &bytes[offset + 4..start] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        offset = start + chunk.len();
    }
    Ok((json.ok_or_else(|| GltfError::damaged(format!("offset {HEADER}"), "there is no JSON chunk"))?, binary))
}

fn first(bytes: &[u8], length: usize) -> Result<&[u8], GltfError> {
    let cut_off = || GltfError::CutOff { place: "the GLB".to_owned(), found: bytes.len(), expected: length };
    bytes.get(..length).ok_or_else(cut_off)
}

fn word(bytes: &[u8], offset: usize) -> Result<usize, GltfError> {
    Ok(bytemuck::pod_read_unaligned::<u32>(&first(bytes, offset + 4)?[offset..]).to_le() as usize)
}

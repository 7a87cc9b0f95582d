#![no_main]

use colliscope_fuzz::{glb, load};

const MODES: [&str; 3] = ["ATTRIBUTES", "TRIANGLES", "INDICES"];
const FILTERS: [&str; 5] = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"];

// Five bytes say how the rest is packed. The file round it is always sound, so every input reaches the decoder.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[mode, filter, stride, low, high], stream)) = bytes.split_first_chunk() else { return };
    let (mode, filter) = (MODES[usize::from(mode) % MODES.len()], FILTERS[usize::from(filter) % FILTERS.len()]);
    let (stride, count) = (usize::from(stride) + 1, usize::from(u16::from_le_bytes([low, high])));
    let (packed, unpacked) = (stream.len(), stride * count);
    let json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}}],
        "buffers": [{{"byteLength": {packed}}}, {{"byteLength": {unpacked}}}],
        "bufferViews": [{{"buffer": 1, "byteLength": {unpacked}, "extensions": {{"KHR_meshopt_compression": {{
            "buffer": 0, "byteLength": {packed}, "byteStride": {stride}, "count": {count},
            "mode": "{mode}", "filter": "{filter}"}}}}}}]}}"#
    );
    load("fuzz.glb", &glb(json.as_bytes(), stream));
});

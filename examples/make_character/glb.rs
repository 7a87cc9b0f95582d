//! A small writer of GLB files.

use serde_json::{Value, json};

/// A glTF document and its one buffer.
#[derive(Clone)]
pub struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

/// A type of number that an accessor can hold.
pub trait Component: bytemuck::Pod + Into<f64> {
    const CODE: u32;
}

macro_rules! components {
    ($($type:ty = $code:literal),*) => { $(impl Component for $type { const CODE: u32 = $code; })* };
}
components!(i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126);

impl Default for Glb {
    fn default() -> Self {
        Self { json: json!({"asset": {"version": "2.0", "generator": "colliscope"}}), binary: Vec::new() }
    }
}

impl Glb {
    /// Appends to one of the document's lists, and gives the new entry's index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let mut entries = self.json[list].as_array_mut().map(std::mem::take).unwrap_or_default();
        let index = entries.len();
        entries.push(entry);
        self.json[list] = entries.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, elements: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let bound = |pick: fn(f64, f64) -> f64| -> Vec<Value> {
            let of_column = |k: usize| elements.iter().map(|element| element[k].into()).reduce(pick);
            (0..N).map(|k| of_column(k).into()).collect()
        };
        let mut accessor = json!({"bufferView": view, "componentType": T::CODE, "count": elements.len(), "type": kind});
        // Positions and key times must state their range.
        if T::CODE == f32::CODE && matches!(N, 1 | 3) {
            (accessor["min"], accessor["max"]) = (bound(f64::min).into(), bound(f64::max).into());
        }
        self.push("accessors", accessor)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }
}

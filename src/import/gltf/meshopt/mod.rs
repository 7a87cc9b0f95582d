//! Buffer views compressed with meshopt, decoded as `KHR_meshopt_compression` specifies.
//!
//! The meshopt crate needs a C++ compiler. meshopt-rs does not, but it takes the stride as a type, reads
//! the quaternion filter's signed numbers as unsigned, and lacks version 1 of the attribute stream.

mod attributes;
mod filters;
mod indices;

use serde::Deserialize;

use filters::Filter;

/// The second is a superset of the first.
pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// What is wrong with a stream, to follow the words "its meshopt data".
type Fault = &'static str;

const ENDS_EARLY: Fault = "ends early";
const UNKNOWN_VERSION: Fault = "has an unknown header or version";

/// The extension's object on a buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packing {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

impl Packing {
    /// The output grows as the stream is read, so a count that the stream does not back allocates nothing.
    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>, Fault> {
        let (count, stride) = (self.count, self.byte_stride);
        let narrowed =
            |indices: Vec<u32>| indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect();
        match (self.mode, stride) {
            (Mode::Attributes, 4..=256) if stride % 4 == 0 => {
                let mut bytes = attributes::decode(packed, count, stride)?;
                self.filter.undo(&mut bytes, stride)?;
                Ok(bytes)
            }
            (Mode::Triangles, 2 | 4) if count % 3 == 0 => indices::decode_triangles(packed, count / 3).map(narrowed),
            (Mode::Indices, 2 | 4) => indices::decode_sequence(packed, count).map(narrowed),
            _ => Err("has a stride or count that its mode does not allow"),
        }
    }
}

/// The bytes of a stream that are still to be read.
struct Stream<'a>(&'a [u8]);

impl<'a> Stream<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or(ENDS_EARLY)
    }

    fn take_last(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(self.0.len().checked_sub(count).ok_or(ENDS_EARLY)?..).ok_or(ENDS_EARLY)
    }

    fn byte(&mut self) -> Result<u8, Fault> {
        self.0.split_off_first().copied().ok_or(ENDS_EARLY)
    }

    /// Unsigned LEB128.
    fn varint(&mut self) -> Result<u32, Fault> {
        let mut value = 0;
        for shift in (0..32).step_by(7) {
            let byte = self.byte()?;
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err("has a number that is too long")
    }

    fn finish(self) -> Result<(), Fault> {
        if self.0.is_empty() { Ok(()) } else { Err("has bytes left over") }
    }
}

/// A signed difference, in two's complement, from its zigzag code.
fn unzigzag(code: u32) -> u32 {
    (code >> 1) ^ (code & 1).wrapping_neg()
}

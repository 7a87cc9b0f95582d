//! Where PLY records end, found far more quickly than they can be read.

use super::header::{Element, Scalar};
use crate::import::records::Stretch;

/// Takes each line for a record. The text starts at the end of a line, and so does what follows the stretch.
pub(super) fn of_text(text: &[u8], most: u64) -> Stretch {
    let breaks = || memchr::memchr_iter(b'\n', text);
    let whole_lines = breaks().count().saturating_sub(1) as u64;
    let end = if whole_lines <= most { breaks().next_back() } else { breaks().nth(most as usize) };
    match (whole_lines.min(most), end) {
        (records @ 1.., Some(end)) => Stretch { bytes: end as u64, records, lines: records as u32 },
        _ => Stretch::default(),
    }
}

pub(super) fn of_binary(bytes: &[u8], most: u64, element: &Element, is_big_endian: bool) -> Stretch {
    let end_of_record = |start: u64| {
        element.properties.iter().try_fold(start, |at, property| {
            let Some(kind) = property.length else { return Some(at + property.value.bytes()) };
            let length = list_length(bytes.get(at as usize..)?, kind, is_big_endian)?;
            Some(at + kind.bytes() + u64::from(length) * property.value.bytes())
                .filter(|&end| end <= bytes.len() as u64)
        })
    };
    let mut stretch = Stretch::default();
    if element.properties.iter().all(|property| property.length.is_none()) {
        let each = end_of_record(0).unwrap_or(0).max(1);
        let records = most.min(bytes.len() as u64 / each);
        return Stretch { bytes: records * each, records, lines: 0 };
    }
    while let Some(end) =
        end_of_record(stretch.bytes).filter(|&end| end <= bytes.len() as u64 && stretch.records < most)
    {
        (stretch.bytes, stretch.records) = (end, stretch.records + 1);
    }
    stretch
}

/// A negative one comes out too long, and is refused when the stretch is read.
#[inline]
fn list_length(bytes: &[u8], kind: Scalar, is_big_endian: bool) -> Option<u32> {
    let append = |length: u32, &byte: &u8| length << 8 | u32::from(byte);
    match kind {
        Scalar::I8 | Scalar::U8 => bytes.first().map(|&length| length.into()),
        Scalar::I16 | Scalar::U16 | Scalar::I32 | Scalar::U32 => {
            let bytes = bytes.get(..kind.bytes() as usize)?.iter();
            Some(if is_big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) })
        }
        Scalar::I64 | Scalar::U64 | Scalar::F32 | Scalar::F64 => None,
    }
}

//! The values after a PLY header, as one sequence of numbers whether they are text or binary.

use std::io::{BufRead, ErrorKind};

use super::header::Scalar;
use crate::import::draft::Draft;
use crate::import::error::{Cause, Fault, Place};
use crate::import::records::Records;
use crate::import::source::Buffered;
use crate::import::warnings::Oddities;
use crate::import::words::Words;

pub(super) trait Values {
    fn next(&mut self, scalar: Scalar, oddities: &mut Oddities) -> Result<f64, Fault>;

    fn end_record(&mut self) -> Result<(), Fault>;

    /// Where the last value was.
    fn place(&self) -> Place;

    /// Whether more than white space follows the last record.
    fn has_more(&mut self) -> Result<bool, Fault>;
}

fn cut_off() -> Cause {
    Cause::CutOff("it ends before all that its header promises".to_owned())
}

impl Values for Words<'_> {
    fn next(&mut self, _: Scalar, oddities: &mut Oddities) -> Result<f64, Fault> {
        if self.advance()? { self.number(oddities) } else { Err(self.fault(cut_off())) }
    }

    /// A record may run over several lines, but it ends with one. Otherwise one missing value would
    /// shift all the rest unnoticed.
    fn end_record(&mut self) -> Result<(), Fault> {
        let wanted = "the end of the record (this line, or the one before, does not match the header)";
        if self.advance_on_line()? { Err(self.unexpected(wanted)) } else { Ok(()) }
    }

    fn place(&self) -> Place {
        Place::Line(self.line())
    }

    fn has_more(&mut self) -> Result<bool, Fault> {
        self.advance()
    }
}

/// A stretch of text with one record on each line, in the commonest spelling. Its faults are never shown.
pub(super) struct PlainLines<'a> {
    text: &'a [u8],
    line: u32,
}

impl<'a> PlainLines<'a> {
    /// The text starts at the end of the line before its first record.
    pub fn new(text: &'a [u8]) -> Result<Self, Fault> {
        let mut lines = Self { text, line: 1 };
        lines.end_record().map(|()| lines)
    }

    #[inline]
    fn skip_spaces(&mut self) {
        while let [b' ' | b'\t', rest @ ..] = self.text {
            self.text = rest;
        }
    }
}

impl Values for PlainLines<'_> {
    #[inline]
    fn next(&mut self, _: Scalar, _: &mut Oddities) -> Result<f64, Fault> {
        self.skip_spaces();
        let ends_word = |&(_, length): &(f64, usize)| self.text.get(length).is_none_or(|&byte| byte <= b' ');
        let (value, length) = fast_float2::parse_partial(self.text).ok().filter(ends_word).ok_or_else(cut_off)?;
        self.text = &self.text[length..];
        Ok(value)
    }

    #[inline]
    fn end_record(&mut self) -> Result<(), Fault> {
        self.skip_spaces();
        self.text = match self.text {
            [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => rest,
            [] | [b'\r'] => &[],
            _ => return Err(cut_off().into()),
        };
        self.line += 1;
        Ok(())
    }

    fn place(&self) -> Place {
        Place::Line(self.line)
    }

    fn has_more(&mut self) -> Result<bool, Fault> {
        Ok(!self.text.is_empty())
    }
}

pub(super) struct Binary<R> {
    reader: R,
    is_big_endian: bool,
    last_offset: u64,
    next_offset: u64,
}

impl<'a> Binary<Buffered<'a>> {
    pub fn after_header(words: Words<'a>, is_big_endian: bool) -> Result<Self, Fault> {
        let (reader, offset) = words.into_binary()?;
        Ok(Self::new(reader, is_big_endian, offset))
    }

    /// Reads the plain records that come next on all cores, and returns how many that was.
    pub fn read_records(&mut self, records: &Records<'_>, draft: &mut Draft) -> Result<u64, Fault> {
        let done = records.read(&mut self.reader, 0, draft)?;
        self.next_offset += done.bytes;
        Ok(done.records)
    }
}

impl<R: BufRead> Binary<R> {
    pub fn new(reader: R, is_big_endian: bool, offset: u64) -> Self {
        Self { reader, is_big_endian, last_offset: offset, next_offset: offset }
    }

    #[inline(always)]
    fn little_endian<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let mut bytes = [0; N];
        self.last_offset = self.next_offset;
        self.next_offset += N as u64;
        self.reader.read_exact(&mut bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => cut_off().at(self.place()),
            _ => error.into(),
        })?;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl<R: BufRead> Values for Binary<R> {
    #[inline(always)]
    fn next(&mut self, scalar: Scalar, _: &mut Oddities) -> Result<f64, Fault> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.little_endian()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.little_endian()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.little_endian()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.little_endian()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.little_endian()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.little_endian()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.little_endian()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.little_endian()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.little_endian()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.little_endian()?),
        })
    }

    fn end_record(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    fn place(&self) -> Place {
        Place::Offset(self.last_offset)
    }

    fn has_more(&mut self) -> Result<bool, Fault> {
        Ok(!self.reader.fill_buf()?.trim_ascii().is_empty())
    }
}

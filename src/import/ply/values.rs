//! The values after a PLY header, as one sequence of numbers whether they are text or binary.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use super::header::Scalar;
use crate::import::error::{Cause, Fault, Place};
use crate::import::source::Stream;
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

pub(super) struct Binary<'a> {
    reader: BufReader<Stream<'a>>,
    is_big_endian: bool,
    last_offset: u64,
    next_offset: u64,
}

impl<'a> Binary<'a> {
    pub fn after_header(words: Words<'a>, is_big_endian: bool) -> Result<Self, Fault> {
        let (reader, offset) = words.into_binary()?;
        Ok(Self { reader, is_big_endian, last_offset: offset, next_offset: offset })
    }

    #[inline]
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

impl Values for Binary<'_> {
    #[inline]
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

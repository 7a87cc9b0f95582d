//! The PLY header: which elements follow, how many of each, and what each record holds.

use crate::import::error::{Cause, Fault};
use crate::import::words::Words;
use crate::import::{limits, numbers};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_slice() {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return None,
        })
    }

    pub fn bytes(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

pub(super) struct Property {
    /// In lower case.
    pub name: Vec<u8>,
    pub value: Scalar,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Vertex,
    Face,
    Strip,
    Edge,
    Other,
}

pub(super) struct Element {
    pub kind: Kind,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub(super) struct Header {
    pub storage: Storage,
    pub elements: Vec<Element>,
}

impl Header {
    /// Reads up to the word `end_header`.
    pub fn read(words: &mut Words<'_>) -> Result<Self, Fault> {
        let mut storage = None;
        let mut elements: Vec<Element> = Vec::new();
        loop {
            if !words.advance()? {
                return Err(words.fault(Cause::CutOff("it ends inside the header".to_owned())));
            }
            limits::PLY_HEADER_LINES.check(words.line().into()).map_err(|cause| words.fault(cause))?;
            match words.word().to_ascii_lowercase().as_slice() {
                b"end_header" => break,
                b"format" => storage = Some(read_storage(words)?),
                b"element" => elements.push(read_element(words)?),
                b"property" => {
                    let element = elements.last_mut().ok_or_else(|| words.unexpected("`element`"))?;
                    element.properties.push(read_property(words)?);
                }
                [b'0'..=b'9' | b'-', ..] => return Err(words.unexpected("`end_header`")),
                // `ply`, `comment`, `obj_info`, and the remarks that some exporters write with no keyword.
                _ => {}
            }
            words.skip_rest_of_line()?;
        }
        Ok(Self { storage: storage.ok_or(Cause::BadHeader("has no `format` line"))?, elements })
    }

    /// How many records of one kind there are.
    pub fn count(&self, kind: Kind) -> u64 {
        let counts = self.elements.iter().filter(|element| element.kind == kind).map(|element| element.count);
        counts.fold(0, u64::saturating_add)
    }

    /// The fewest bytes that the records could take.
    pub fn least_bytes(&self) -> u64 {
        let of_property = |property: &Property| match self.storage {
            Storage::Text => 2,
            Storage::LittleEndian | Storage::BigEndian => property.length.unwrap_or(property.value).bytes(),
        };
        let of_element =
            |element: &Element| element.count.saturating_mul(element.properties.iter().map(of_property).sum());
        self.elements.iter().map(of_element).fold(0, u64::saturating_add)
    }
}

fn read_storage(words: &mut Words<'_>) -> Result<Storage, Fault> {
    words.advance_on_line()?;
    match words.word().to_ascii_lowercase().as_slice() {
        b"ascii" => Ok(Storage::Text),
        b"binary_little_endian" => Ok(Storage::LittleEndian),
        b"binary_big_endian" => Ok(Storage::BigEndian),
        _ => Err(words.unexpected("`ascii`, `binary_little_endian` or `binary_big_endian`")),
    }
}

fn read_element(words: &mut Words<'_>) -> Result<Element, Fault> {
    words.advance_on_line()?;
    let kind = match words.word().to_ascii_lowercase().as_slice() {
        b"vertex" | b"vertices" => Kind::Vertex,
        b"face" | b"faces" => Kind::Face,
        b"tristrips" => Kind::Strip,
        b"edge" => Kind::Edge,
        _ => Kind::Other,
    };
    words.advance_on_line()?;
    let count = numbers::integer(words.word()).and_then(|count| u64::try_from(count).ok());
    Ok(Element { kind, count: count.ok_or_else(|| words.unexpected("a count"))?, properties: Vec::new() })
}

fn read_property(words: &mut Words<'_>) -> Result<Property, Fault> {
    let scalar = |words: &mut Words<'_>| {
        words.advance_on_line()?;
        Scalar::named(words.word()).ok_or_else(|| words.unexpected("a type such as `float`, `int` or `uchar`"))
    };
    words.advance_on_line()?;
    let length = if words.word_is("list") {
        Some(scalar(words)?)
    } else {
        words.put_back();
        None
    };
    let value = scalar(words)?;
    words.advance_on_line()?;
    Ok(Property { name: words.word().to_ascii_lowercase(), value, length })
}

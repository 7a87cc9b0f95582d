//! Byte order marks, UTF-16, and names that are not UTF-8.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::source::{Stream, fill};

#[derive(Clone, Copy)]
pub(super) enum TextEncoding {
    /// UTF-8, or any other superset of ASCII.
    Bytes,
    Utf16(&'static Encoding),
}

impl TextEncoding {
    /// The encoding of text that starts with `head`, and the length of its byte order mark.
    pub fn of(head: &[u8]) -> (Self, usize) {
        match Encoding::for_bom(head) {
            Some((encoding, mark)) if encoding == UTF_8 => (Self::Bytes, mark),
            Some((encoding, mark)) => (Self::Utf16(encoding), mark),
            // With no mark, UTF-16 shows in the zero beside each ASCII character.
            None => match head {
                [1..=255, 0, 1..=255, 0, ..] => (Self::Utf16(UTF_16LE), 0),
                [0, 1..=255, 0, 1..=255, ..] => (Self::Utf16(UTF_16BE), 0),
                _ => (Self::Bytes, 0),
            },
        }
    }

    pub fn decode(self, stream: Stream<'_>) -> Stream<'_> {
        match self {
            Self::Bytes => stream,
            Self::Utf16(encoding) => Box::new(Transcoder {
                stream,
                decoder: Some(encoding.new_decoder_without_bom_handling()),
                decoded: Cursor::default(),
            }),
        }
    }
}

/// Text that is all in memory, with no byte order mark and with UTF-16 turned into UTF-8.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, [u8]> {
    match TextEncoding::of(bytes) {
        (TextEncoding::Bytes, mark) => Cow::Borrowed(&bytes[mark..]),
        (TextEncoding::Utf16(encoding), mark) => {
            Cow::Owned(encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned().into_bytes())
        }
    }
}

/// UTF-8 where it is that, and otherwise Windows-1252, which older exporters write.
pub(super) fn name(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// Undoes what word processors, web pages and joined files leave in text: odd spaces, minus signs
/// and stray byte order marks.
pub(super) fn without_typography(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.is_ascii() {
        return Cow::Borrowed(bytes);
    }
    let plain = |character: char| match character {
        '\u{feff}' | '\u{200b}' => None,
        '\u{2212}' => Some('-'),
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    Cow::Owned(name(bytes).chars().filter_map(plain).collect::<String>().into_bytes())
}

struct Transcoder<'a> {
    stream: Stream<'a>,
    /// `None` once the stream has ended.
    decoder: Option<Decoder>,
    decoded: Cursor<String>,
}

impl Read for Transcoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const BLOCK: usize = 32 << 10;
        if self.decoded.position() == self.decoded.get_ref().len() as u64
            && let Some(decoder) = &mut self.decoder
        {
            let mut block = [0; BLOCK];
            let filled = fill(&mut self.stream, &mut block)?;
            let is_last = filled < BLOCK;
            // Two bytes become three at most, so the whole block always fits.
            let mut decoded = String::with_capacity(2 * BLOCK);
            let _ = decoder.decode_to_string(&block[..filled], &mut decoded, is_last);
            self.decoded = Cursor::new(decoded);
            if is_last {
                self.decoder = None;
            }
        }
        self.decoded.read(buffer)
    }
}

//! A stream as words with line numbers, for text STL and PLY.

use std::io::BufRead;

use super::draft::Draft;
use super::error::{Cause, Fault, Place};
use super::records::Records;
use super::source::{Buffered, Stream};
use super::warnings::{Oddities, Oddity};
use super::{encoding, limits, numbers};

pub(super) struct Words<'a> {
    reader: Buffered<'a>,
    word: Vec<u8>,
    line: u32,
    offset: u64,
    /// Words of this line that are still to be given out, the next one last.
    waiting: Vec<Vec<u8>>,
    /// Whether the last line ended in a lone CR.
    ends_lines_with_cr: bool,
}

impl<'a> Words<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        let reader = Buffered::new(stream);
        Self { reader, word: Vec::new(), line: 1, offset: 0, waiting: Vec::new(), ends_lines_with_cr: false }
    }

    /// The word that was read last.
    pub fn word(&self) -> &[u8] {
        &self.word
    }

    pub fn word_is(&self, keyword: &str) -> bool {
        self.word.eq_ignore_ascii_case(keyword.as_bytes())
    }

    pub fn line(&self) -> u32 {
        self.line
    }

    pub fn fault(&self, cause: Cause) -> Fault {
        cause.at(Place::Line(self.line))
    }

    /// The fault of having found the last word where `wanted` belongs.
    pub fn unexpected(&self, wanted: &'static str) -> Fault {
        self.fault(Cause::expected(wanted, &self.word))
    }

    /// Moves to the next word. Returns false at the end of the stream.
    pub fn advance(&mut self) -> Result<bool, Fault> {
        while !self.advance_on_line()? {
            if !self.end_line()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Moves to the next word of this line. Returns false, and stays on the line, where there is none.
    pub fn advance_on_line(&mut self) -> Result<bool, Fault> {
        while self.waiting.is_empty() {
            self.word.clear();
            self.consume_while(false, |byte| byte <= b' ' && !matches!(byte, b'\n' | b'\r'))?;
            self.consume_while(true, |byte| byte > b' ')?;
            if self.word.is_ascii() {
                return Ok(!self.word.is_empty());
            }
            // It may be several words, with no-break spaces between them.
            let plain = encoding::without_typography(&self.word);
            self.waiting.extend(plain.rsplit(|&byte| byte == b' ').filter(|word| !word.is_empty()).map(Vec::from));
        }
        self.word = self.waiting.pop().unwrap_or_default();
        Ok(!self.word.is_empty())
    }

    /// Makes the last word the next one too.
    pub fn put_back(&mut self) {
        self.waiting.push(self.word.clone());
    }

    pub fn skip_rest_of_line(&mut self) -> Result<(), Fault> {
        self.waiting.clear();
        self.consume_while(false, |byte| !matches!(byte, b'\n' | b'\r'))
    }

    /// The last word as a number. A comma after it is a separator.
    pub fn number(&self, oddities: &mut Oddities) -> Result<f64, Fault> {
        let ([word @ .., b','] | word) = self.word.as_slice();
        let number = numbers::number(word).ok_or_else(|| self.unexpected("a number"))?;
        if number.has_decimal_comma {
            oddities.note(Oddity::DecimalComma, self.line);
        }
        Ok(number.value)
    }

    /// Reads the plain records that come next on all cores, and returns how many that was.
    pub fn read_records(&mut self, records: &Records<'_>, draft: &mut Draft) -> Result<u64, Fault> {
        if !self.waiting.is_empty() {
            return Ok(0);
        }
        let done = records.read(&mut self.reader, self.line - 1, draft)?;
        (self.line, self.offset) = (self.line.saturating_add(done.lines), self.offset + done.bytes);
        Ok(done.records)
    }

    /// The binary data that starts on the next line, and its offset in the stream.
    pub fn into_binary(mut self) -> Result<(Buffered<'a>, u64), Fault> {
        self.skip_rest_of_line()?;
        // Where lines end in CR, an LF after one is already data.
        if !(self.eat(b'\r')? && self.ends_lines_with_cr) {
            self.eat(b'\n')?;
        }
        Ok((self.reader, self.offset))
    }

    /// Steps over LF, CR LF or CR. Returns false at the end of the stream.
    fn end_line(&mut self) -> Result<bool, Fault> {
        let (has_cr, has_lf) = (self.eat(b'\r')?, self.eat(b'\n')?);
        self.ends_lines_with_cr = !has_lf;
        self.line = self.line.saturating_add((has_cr || has_lf).into());
        Ok(has_cr || has_lf)
    }

    fn eat(&mut self, byte: u8) -> Result<bool, Fault> {
        let is_next = self.reader.fill_buf()?.first() == Some(&byte);
        self.reader.consume(is_next.into());
        self.offset += u64::from(is_next);
        Ok(is_next)
    }

    #[inline]
    fn consume_while(&mut self, is_word: bool, accept: impl Fn(u8) -> bool) -> Result<(), Fault> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let length = buffer.iter().take_while(|&&byte| accept(byte)).count();
            let is_done = length < buffer.len() || buffer.is_empty();
            if is_word {
                self.word.extend_from_slice(&buffer[..length]);
            }
            self.reader.consume(length);
            self.offset += length as u64;
            if is_done {
                return Ok(());
            }
            limits::LINE_BYTES.check(self.word.len() as u64).map_err(|cause| self.fault(cause))?;
        }
    }
}

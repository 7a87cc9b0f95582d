//! Cutting a stream into chunks of whole statements.

use crate::import::error::Cause;
use crate::import::limits;
use crate::import::source::{Stream, fill};

pub(super) struct Cutter<'a> {
    stream: Stream<'a>,
    chunk_bytes: usize,
    /// The start of the statement that the last chunk stopped short of.
    carried: Vec<u8>,
    is_done: bool,
}

impl<'a> Cutter<'a> {
    pub fn new(stream: Stream<'a>, chunk_bytes: usize) -> Self {
        Self { stream, chunk_bytes, carried: Vec::new(), is_done: false }
    }

    /// Reads the next chunk into `text`. Returns whether it could be read.
    pub fn next(&mut self, text: &mut Vec<u8>) -> Option<Result<(), Cause>> {
        if self.is_done {
            return None;
        }
        let outcome = self.read(text);
        self.is_done |= outcome.is_err();
        Some(outcome)
    }

    fn read(&mut self, text: &mut Vec<u8>) -> Result<(), Cause> {
        // `text` is written over and not cleared, which saves zeroing it each time.
        let mut filled = self.carried.len();
        text.resize(filled + self.chunk_bytes, 0);
        text[..filled].copy_from_slice(&self.carried);
        self.carried.clear();
        loop {
            let searched = filled;
            filled += fill(&mut self.stream, &mut text[filled..])?;
            if filled < text.len() {
                text.truncate(filled);
                self.is_done = true;
                return Ok(());
            }
            if let Some(cut) = last_statement_start(text, searched.saturating_sub(1)) {
                self.carried.extend(text.drain(cut..));
                return Ok(());
            }
            limits::LINE_BYTES.check(filled as u64)?;
            text.resize(filled + self.chunk_bytes, 0);
        }
    }
}

/// The last place after `from` where a line starts that cannot be the continuation of another.
fn last_statement_start(text: &[u8], from: usize) -> Option<usize> {
    // The byte after a break must be known, or a cut could fall inside CR LF.
    let mut end = text.len() - 1;
    loop {
        let line_break = from + memchr::memrchr2(b'\n', b'\r', text.get(from..end)?)?;
        let before = text[..line_break].trim_ascii_end();
        if before.ends_with(b"\\") {
            end = before.len();
        } else if matches!(text[line_break..], [b'\r', b'\n' | b'\r', ..]) {
            end = line_break;
        } else {
            return Some(line_break + 1);
        }
    }
}

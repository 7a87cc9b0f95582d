//! From bytes to lines, as they arrive.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

use encoding_rs::{Decoder, Encoding, UTF_8, WINDOWS_1252};

use super::builder::Builder;
use super::error::Cause;
use super::fields::Fields;
use super::{Recording, RecordingError, limits, quick};
use crate::Progress;

/// Small enough to stay in the cache between being read and being parsed.
pub(super) const BLOCK_BYTES: usize = 128 << 10;
const LONGEST_MARK: usize = 3;

/// Reads a recording piece by piece, as it comes down a pipe or is added to a file.
///
/// After an error it still has all that came before the bad line, and must be fed no more.
pub struct Reader {
    path: PathBuf,
    /// `None` until the header has come.
    builder: Option<Builder>,
    decoding: Decoding,
    /// The start of a line whose end has not come.
    partial: Vec<u8>,
    /// How many lines have ended.
    lines: u64,
    /// Whether the last line ended in a carriage return, which a line feed may yet follow.
    awaits_line_feed: bool,
    /// A line that stops in the middle, which is an error unless it proves to be the last.
    cut_off: Option<u64>,
    skips_other_output: bool,
}

enum Decoding {
    /// Too little has come to tell.
    Undecided(Vec<u8>),
    Bytes,
    /// What PowerShell makes of a game's output.
    Utf16(Box<Decoder>),
}

impl Reader {
    /// `path` stands for the recording in messages, and the level's files are found from it.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            builder: None,
            decoding: Decoding::Undecided(Vec::new()),
            partial: Vec::new(),
            lines: 0,
            awaits_line_feed: false,
            cut_off: None,
            skips_other_output: false,
        }
    }

    /// Passes over the lines that do not start with a brace, as a game's own messages on its standard output do not.
    /// Those before the header are always passed over.
    pub fn skipping_other_output(self) -> Self {
        Self { skips_other_output: true, ..self }
    }

    /// Takes the next bytes, which may end anywhere.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), RecordingError> {
        match &mut self.decoding {
            Decoding::Bytes => self.split(bytes),
            Decoding::Utf16(decoder) => {
                let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
                let _ = decoder.decode_to_string(bytes, &mut text, false);
                self.split(text.as_bytes())
            }
            Decoding::Undecided(start) => {
                let (first, rest) = bytes.split_at(bytes.len().min(LONGEST_MARK - start.len()));
                start.extend(first);
                if start.len() < LONGEST_MARK {
                    return Ok(());
                }
                let start = std::mem::take(start);
                let (encoding, mark) = Encoding::for_bom(&start).unwrap_or((UTF_8, 0));
                let utf16 = || Decoding::Utf16(Box::new(encoding.new_decoder_without_bom_handling()));
                self.decoding = if encoding == UTF_8 { Decoding::Bytes } else { utf16() };
                self.feed(&start[mark..]).and_then(|()| self.feed(rest))
            }
        }
    }

    /// What has come so far, once that has a header. Its last tick may have more to come.
    pub fn recording(&self) -> Option<Recording> {
        let cut_off = self.cut_off.map(|line| format!("line {line} is cut off, so the recording ends before it"));
        Some(self.builder.as_ref()?.recording(self.path.clone(), cut_off.into_iter()))
    }

    /// The whole recording. A last line that is not whole is left out, with a warning.
    pub fn finish(mut self) -> Result<Recording, RecordingError> {
        self.end().and_then(|()| self.recording().ok_or_else(|| self.error(None, Cause::NoHeader)))
    }

    /// Takes a last line that has no line end.
    pub(super) fn end(&mut self) -> Result<(), RecordingError> {
        let last = std::mem::take(&mut self.partial);
        // A crash can leave anything there, such as a run of zeros.
        let is_whole = last.trim_ascii().is_empty() || Fields::of_line(&String::from_utf8_lossy(&last)).is_ok();
        if is_whole || self.cut_off.is_some() {
            return self.take_line(&last);
        }
        self.cut_off = Some(self.lines + 1);
        Ok(())
    }

    /// Whether a whole tick has come.
    pub(super) fn is_under_way(&self) -> bool {
        self.builder.as_ref().is_some_and(|builder| builder.is_under_way)
    }

    /// Reads as much as its file holds now.
    pub(super) fn read_file(&mut self, progress: &Progress) -> Result<(), RecordingError> {
        let open = || {
            let found = self.path.metadata()?;
            // Asked first, because opening a named pipe waits for a writer.
            found.is_file().then_some(()).ok_or(Cause::NotAFile)?;
            progress.begin("Reading the recording", found.len() as usize)?;
            Ok::<_, Cause>(File::open(&self.path)?.take(found.len()))
        };
        let (mut file, mut block) = (open().map_err(|cause| self.error(None, cause))?, vec![0; BLOCK_BYTES]);
        loop {
            match read_some(&mut file, &mut block).map_err(|cause| self.error(None, cause))? {
                [] => return Ok(()),
                bytes => {
                    progress.advance(bytes.len()).map_err(|cancelled| self.error(None, cancelled))?;
                    self.feed(bytes)?;
                }
            }
        }
    }

    fn split(&mut self, bytes: &[u8]) -> Result<(), RecordingError> {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let line = &bytes[std::mem::replace(&mut start, end + 1)..end];
            let follows_return = std::mem::replace(&mut self.awaits_line_feed, bytes[end] == b'\r');
            if !self.partial.is_empty() {
                self.keep(line)?;
                let whole = std::mem::take(&mut self.partial);
                self.take_line(&whole)?;
            } else if !(follows_return && line.is_empty() && bytes[end] == b'\n') {
                self.take_line(line)?;
            }
        }
        self.keep(&bytes[start..])
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<(), RecordingError> {
        let within_limit = limits::check(self.partial.len() + bytes.len(), limits::LINE_BYTES, "bytes in a line");
        within_limit.map(|()| self.partial.extend(bytes)).map_err(|cause| self.error(Some(self.lines + 1), cause))
    }

    #[inline]
    fn take_line(&mut self, line: &[u8]) -> Result<(), RecordingError> {
        self.lines += 1;
        if let (Some(builder), None) = (&mut self.builder, self.cut_off)
            && quick::parse(line).is_some_and(|parsed| builder.add_move(&parsed))
        {
            return Ok(());
        }
        self.take_unusual_line(line.trim_ascii())
    }

    fn take_unusual_line(&mut self, line: &[u8]) -> Result<(), RecordingError> {
        if line.is_empty() {
            return Ok(());
        }
        if let Some(earlier) = self.cut_off {
            return Err(self.error(Some(earlier), Cause::CutOff));
        }
        if !line.starts_with(b"{") && (self.skips_other_output || self.builder.is_none()) {
            self.builder.iter_mut().for_each(|builder| builder.skip("of other output", self.lines));
            return Ok(());
        }
        // A game that does not write UTF-8 most likely writes this.
        let text = str::from_utf8(line).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Into::into);
        let taken = Fields::of_line(&text).and_then(|fields| match &mut self.builder {
            Some(builder) => builder.add(&fields, self.lines),
            None => Builder::new(&self.path, &fields, self.lines).map(|builder| self.builder = Some(builder)),
        });
        if matches!(taken, Err(Cause::CutOff)) {
            self.cut_off = Some(self.lines);
            return Ok(());
        }
        taken.map_err(|cause| self.error(Some(self.lines), cause))
    }

    pub(super) fn error(&self, line: Option<u64>, cause: impl Into<Cause>) -> RecordingError {
        RecordingError::new(&self.path, line, cause)
    }
}

/// Whatever has come, which is nothing at the end.
pub(super) fn read_some<'a>(source: &mut impl Read, block: &'a mut [u8]) -> io::Result<&'a [u8]> {
    loop {
        match source.read(block) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            read => return read.map(|count| &block[..count]),
        }
    }
}

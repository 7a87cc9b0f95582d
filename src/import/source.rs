//! The bytes of a file, as a stream.
//!
//! Files are read and never mapped into memory: an exporter may cut one short at any moment, which
//! would kill the process.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use super::encoding::TextEncoding;
use super::error::Cause;
use super::limits::{self, Limit};
use crate::Progress;
use crate::mesh::bulk;

/// How much of a file tells its format.
const HEAD_BYTES: u64 = 64 << 10;

pub(super) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// A plain file within the size limit.
pub(super) struct OpenFile {
    file: File,
    when_opened: Metadata,
}

impl OpenFile {
    pub fn new(path: &Path) -> Result<Self, Cause> {
        // Asked first, because opening a named pipe waits for a writer.
        let kind = path.metadata()?.file_type();
        if !kind.is_file() {
            return Err(if kind.is_dir() { Cause::Folder } else { Cause::NotAFile });
        }
        let file = File::open(path)?;
        let when_opened = file.metadata()?;
        limits::FILE_BYTES.check(when_opened.len())?;
        Ok(Self { file, when_opened })
    }

    pub fn len(&self) -> u64 {
        self.when_opened.len()
    }

    pub fn reader(&self) -> impl Read + Send {
        (&self.file).take(self.len())
    }

    /// All of it, read on all cores.
    #[cfg(any(unix, windows))]
    fn read_whole(&self, progress: &Progress) -> Result<Vec<u8>, Cause> {
        /// A huge page, so that no two threads wait for one.
        const BLOCK: usize = 2 << 20;
        let mut bytes = bulk::zeroed(self.len() as usize);
        progress.begin("Reading", bytes.len())?;
        bulk::try_map(bytes.chunks_mut(BLOCK).zip((0..).step_by(BLOCK)), |(block, offset)| {
            progress.advance(block.len())?;
            Ok::<_, Cause>(ReaderAt { file: &self.file, offset }.read_exact(block)?)
        })?;
        Ok(bytes)
    }

    pub fn check_unchanged(&self) -> Result<(), Cause> {
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        if stamp(&self.file.metadata()?) == stamp(&self.when_opened) { Ok(()) } else { Err(Cause::Changed) }
    }

    pub fn hash(&self) -> Result<u64, Cause> {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        let mut reader = self.reader();
        let mut block = vec![0; 256 << 10];
        loop {
            match fill(&mut reader, &mut block)? {
                0 => return Ok(hasher.digest()),
                filled => hasher.update(&block[..filled]),
            }
        }
    }
}

#[cfg(any(unix, windows))]
struct ReaderAt<'a> {
    file: &'a File,
    offset: u64,
}

#[cfg(any(unix, windows))]
impl Read for ReaderAt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.file, buffer, self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(self.file, buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

/// A stream whose start can be looked at before it is read.
pub(super) struct Source<'a> {
    pub head: Vec<u8>,
    /// The length of the whole, head included.
    pub len: u64,
    rest: Stream<'a>,
    /// The file that it comes from, if any.
    pub file: Option<&'a OpenFile>,
    progress: &'a Progress,
}

impl<'a> Source<'a> {
    pub fn new(reader: impl Read + Send + 'a, len: u64, progress: &'a Progress) -> Result<Self, Cause> {
        progress.begin("Reading", len as usize)?;
        let mut rest = Reporting { reader, progress };
        let mut head = Vec::new();
        rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        Ok(Self { head, len, rest: Box::new(rest), file: None, progress })
    }

    pub fn into_bytes(self) -> Stream<'a> {
        Box::new(Cursor::new(self.head).chain(self.rest))
    }

    /// The stream with no byte order mark, and with UTF-16 turned into UTF-8.
    pub fn into_text(mut self) -> Stream<'a> {
        let (encoding, mark) = TextEncoding::of(&self.head);
        self.head.drain(..mark);
        encoding.decode(self.into_bytes())
    }

    /// All of [`Self::into_text`], for a format that cannot be streamed.
    pub fn into_whole(self, limit: Limit) -> Result<Vec<u8>, Cause> {
        limit.check(self.len)?;
        #[cfg(any(unix, windows))]
        if let (Some(file), (TextEncoding::Bytes, 0)) = (self.file, TextEncoding::of(&self.head)) {
            return file.read_whole(self.progress);
        }
        let mut bytes = Vec::new();
        bulk::reserve(&mut bytes, self.len as usize);
        self.into_text().read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// As a `BufReader`, but it can look far ahead, and take bytes back.
pub(super) struct Buffered<'a> {
    stream: Stream<'a>,
    buffer: Vec<u8>,
    /// The part of the buffer that is still to be given out.
    unread: Range<usize>,
}

impl<'a> Buffered<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        Self { stream, buffer: Vec::new(), unread: 0..0 }
    }

    /// What comes next: up to `wanted` bytes, and at least half as many unless the stream ends.
    pub fn look_ahead(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.unread.len() < wanted / 2 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.buffer.resize(wanted, 0);
            self.unread = 0..self.unread.len();
            self.unread.end += fill(&mut self.stream, &mut self.buffer[self.unread.end..])?;
        }
        Ok(&self.buffer[self.unread.start..self.unread.end.min(self.unread.start + wanted)])
    }

    /// Makes these bytes the next ones.
    pub fn put_back(&mut self, mut bytes: Vec<u8>) {
        if !bytes.is_empty() {
            bytes.extend_from_slice(&self.buffer[self.unread.clone()]);
            (self.unread, self.buffer) = (0..bytes.len(), bytes);
        }
    }
}

impl Read for Buffered<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Buffered<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            self.look_ahead(HEAD_BYTES as usize)
        } else {
            Ok(&self.buffer[self.unread.clone()])
        }
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.unread.start += count;
    }
}

/// Reads until the buffer is full or the stream ends, and returns how much it read.
pub(super) fn fill(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match reader.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

/// Gives every format its progress and cancelling in one place.
struct Reporting<'a, R> {
    reader: R,
    progress: &'a Progress,
}

impl<R: Read> Read for Reporting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.progress.advance(count).map_err(io::Error::other)?;
        Ok(count)
    }
}

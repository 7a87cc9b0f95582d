//! Reading a long run of PLY or STL records on all cores.
//!
//! Only what is plain is read here. From the first chunk that is not, the bytes are put back for the format's own
//! reader, which knows every spelling and words every error.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::draft::{Draft, Numbering};
use super::pipeline::{self, CHUNK_BYTES};
use super::source::Buffered;

/// A stretch of whole records.
#[derive(Clone, Copy, Default)]
pub(super) struct Stretch {
    pub bytes: u64,
    pub records: u64,
    /// How many lines end in it.
    pub lines: u32,
}

/// Finds the longest stretch at the start of some bytes that holds no more than so many records.
pub(super) type Cut<'a> = dyn Fn(&[u8], u64) -> Stretch + Sync + 'a;
/// Reads a stretch that starts on line 1 into an empty draft, and says whether all was plain.
pub(super) type Parse<'a> = dyn Fn(&[u8], &mut Stretch, &mut Draft) -> bool + Sync + 'a;

/// How one kind of record is read.
pub(super) struct Records<'a> {
    /// How many there are at most.
    pub count: u64,
    pub numbering: Numbering,
    pub cut: &'a Cut<'a>,
    pub parse: &'a Parse<'a>,
}

#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    stretch: Stretch,
    draft: Draft,
    is_plain: bool,
}

impl Records<'_> {
    /// Reads as many as it can, and says how far that was. `lines_before` is 0 in a binary file.
    pub fn read(&self, reader: &mut Buffered<'_>, lines_before: u32, draft: &mut Draft) -> io::Result<Stretch> {
        let (mut left, mut outcome, has_given_up) = (self.count, Ok(()), AtomicBool::new(false));
        let mut read = |chunk: &mut Chunk| {
            if left == 0 || outcome.is_err() || has_given_up.load(Relaxed) {
                return false;
            }
            let ahead = match reader.look_ahead(CHUNK_BYTES) {
                Ok(ahead) => ahead,
                Err(error) => {
                    outcome = Err(error);
                    return false;
                }
            };
            chunk.stretch = (self.cut)(ahead, left);
            ahead[..chunk.stretch.bytes as usize].clone_into(&mut chunk.bytes);
            io::BufRead::consume(reader, chunk.bytes.len());
            left -= chunk.stretch.records;
            !chunk.bytes.is_empty()
        };
        let parse = |chunk: &mut Chunk| {
            chunk.draft.clear();
            chunk.is_plain = (self.parse)(&chunk.bytes, &mut chunk.stretch, &mut chunk.draft);
        };
        let (mut done, mut put_back) = (Stretch::default(), Vec::new());
        let mut join = |chunk: &mut Chunk| {
            if chunk.is_plain && put_back.is_empty() && draft.has_room_for(&chunk.draft) {
                draft.append(&mut chunk.draft, self.numbering, lines_before.saturating_add(done.lines));
                done.bytes += chunk.stretch.bytes;
                done.records += chunk.stretch.records;
                done.lines = done.lines.saturating_add(chunk.stretch.lines);
            } else {
                has_given_up.store(true, Relaxed);
                put_back.append(&mut chunk.bytes);
            }
            ControlFlow::Continue(())
        };
        pipeline::run(&mut read, &parse, &mut join);
        reader.put_back(put_back);
        outcome.map(|()| done)
    }
}

//! A recording that is still being written, read on a thread of its own.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::error::Cause;
use super::reader::{BLOCK_BYTES, read_some};
use super::{Header, Reader, Recording, RecordingError};
use crate::Progress;

/// How often a file that grows is looked at: four times in a frame,
const POLL: Duration = Duration::from_millis(4);
/// and more seldom once it has been quiet for a while.
const IDLE_POLL: Duration = Duration::from_millis(100);
const QUIET: Duration = Duration::from_secs(2);
/// So many of the last bytes that were read must still be there, or the game has begun the file anew.
const WITNESS_BYTES: usize = 256;

/// The thread of a file ends when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Feed(Arc<Mutex<State>>);

struct State {
    reader: Reader,
    has_news: bool,
    has_ended: bool,
    has_restarted: bool,
    error: Option<Arc<RecordingError>>,
    wake: Option<Box<dyn Fn() + Send>>,
    /// All that came down a pipe, which could not be read again otherwise.
    spool: Option<File>,
}

pub(crate) enum News {
    /// With the error, if there is one, at which it stopped.
    Grew(Recording, Option<Arc<RecordingError>>),
    /// The file now holds another run.
    Restarted,
}

impl Feed {
    /// There is one for the process. `None` where standard input is the keyboard.
    pub fn of_standard_input() -> Option<Self> {
        static FEED: OnceLock<Option<Feed>> = OnceLock::new();
        let start = || {
            let feed = Self::new(Reader::new("standard input").skipping_other_output());
            feed.state().spool = tempfile::tempfile().ok();
            let own = feed.clone();
            std::thread::spawn(move || own.drain(io::stdin()));
            feed
        };
        FEED.get_or_init(|| (!io::stdin().is_terminal()).then(start)).clone()
    }

    /// Reads a file from its start, and then whatever is added to it.
    pub fn of_file(path: PathBuf) -> Self {
        let feed = Self::new(Reader::new(&path));
        let state = Arc::downgrade(&feed.0);
        std::thread::spawn(move || follow(&path, &state));
        feed
    }

    fn new(reader: Reader) -> Self {
        let (has_news, has_ended, has_restarted, error, wake, spool) = Default::default();
        Self(Arc::new(Mutex::new(State { reader, has_news, has_ended, has_restarted, error, wake, spool })))
    }

    /// It is called, on another thread, when there is news.
    pub fn wake_with(&self, wake: impl Fn() + Send + 'static) {
        self.state().wake = Some(Box::new(wake));
    }

    /// What has happened since this was last asked.
    pub fn take_news(&self) -> Option<News> {
        let mut state = self.state();
        match std::mem::take(&mut state.has_news) {
            false => None,
            true if state.has_restarted => Some(News::Restarted),
            true => Some(News::Grew(state.reader.recording()?, state.error.clone())),
        }
    }

    /// Waits for the end, or with `is_live`, only for one whole tick.
    pub fn wait(&self, is_live: bool, progress: &Progress) -> Result<Recording, Arc<RecordingError>> {
        let has_enough = |state: &State| state.has_ended || is_live && state.reader.is_under_way();
        progress.begin("Waiting for the game", 1).ok();
        while !has_enough(&self.state()) {
            progress.advance(0).map_err(|cancelled| self.state().reader.error(None, cancelled))?;
            std::thread::sleep(POLL);
        }
        let state = self.state();
        match (&state.error, state.reader.recording()) {
            (Some(error), _) if !(is_live && state.reader.is_under_way()) => Err(Arc::clone(error)),
            (_, recording) => Ok(recording.ok_or_else(|| state.reader.error(None, Cause::NoHeader))?),
        }
    }

    /// Writes what has come down the pipe so far. The game's other output becomes empty lines, so that the rest keep
    /// their numbers.
    pub fn copy_to(&self, out: &mut File) -> io::Result<()> {
        let mut state = self.state();
        let spool = state.spool.as_mut().ok_or_else(|| io::Error::other("there was no room to keep it"))?;
        spool.rewind()?;
        let mut out = BufWriter::new(out);
        let copied = BufReader::new(&*spool).split(b'\n').try_for_each(|line| {
            let line = line?;
            let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            out.write_all(if text.starts_with(b"{") { text } else { b"" }).and_then(|()| out.write_all(b"\n"))
        });
        spool.seek(SeekFrom::End(0))?;
        copied.and_then(|()| out.flush())
    }

    /// Waits for it.
    pub(super) fn header(&self) -> Option<Header> {
        loop {
            let state = self.state();
            match state.reader.recording() {
                None if !state.has_ended => drop(state),
                recording => return recording.map(|recording| recording.header),
            }
            std::thread::sleep(POLL);
        }
    }

    /// It reads on after an error, so that the game is not stopped by a full or a broken pipe.
    fn drain(&self, mut pipe: impl Read) {
        let mut block = vec![0; BLOCK_BYTES];
        while let Ok(bytes @ [_, ..]) = read_some(&mut pipe, &mut block) {
            let mut state = self.state();
            state.spool.take_if(|spool| spool.write_all(bytes).is_err());
            state.take(|reader| reader.feed(bytes));
            state.tell();
        }
        let mut state = self.state();
        state.take(Reader::end);
        state.has_ended = true;
        state.tell();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn take(&mut self, read: impl FnOnce(&mut Reader) -> Result<(), RecordingError>) {
        if !self.has_ended {
            self.error = read(&mut self.reader).err().map(Arc::new);
            self.has_ended = self.error.is_some();
        }
    }

    fn tell(&mut self) {
        if !std::mem::replace(&mut self.has_news, true) {
            self.wake.iter().for_each(|wake| wake());
        }
    }
}

fn follow(path: &Path, state: &Weak<Mutex<State>>) {
    let (mut block, mut witness) = (vec![0; BLOCK_BYTES], Vec::new());
    let (mut offset, mut last_growth, mut is_untold) = (0, Instant::now(), false);
    while let Some(feed) = state.upgrade().map(Feed) {
        // Opened each time, since a game may put a new file in its place.
        let mut read = || {
            let mut file = path.is_file().then(|| File::open(path).ok())??;
            file.seek(SeekFrom::Start(offset - witness.len() as u64)).ok()?;
            read_some(&mut file, &mut block).ok().map(<[u8]>::len)
        };
        let bytes = read().map_or(&witness[..], |count| &block[..count]);
        let mut state = feed.state();
        match bytes.strip_prefix(&witness[..]) {
            // It cannot be opened again until it has a header.
            None if !Recording::opens(path) => {}
            None => {
                state.has_restarted = true;
                return state.tell();
            }
            Some([]) if std::mem::take(&mut is_untold) => state.tell(),
            Some([]) => {}
            Some(new) => {
                state.take(|reader| reader.feed(new));
                (offset, last_growth, is_untold) = (offset + new.len() as u64, Instant::now(), true);
                // A full block means that there is more, and that we have yet to catch up.
                if bytes.len() < BLOCK_BYTES && std::mem::take(&mut is_untold) {
                    state.tell();
                }
                witness = bytes[bytes.len().saturating_sub(WITNESS_BYTES)..].to_vec();
                continue;
            }
        }
        drop(state);
        drop(feed);
        std::thread::sleep(if last_growth.elapsed() < QUIET { POLL } else { IDLE_POLL });
    }
}

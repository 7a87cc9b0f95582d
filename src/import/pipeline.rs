//! Parsing the chunks of a file side by side, and joining them in file order.
//!
//! Each thread reads the next chunk, parses it while it is still in the cache, and hands it in. Whichever thread brings
//! the chunk that is due joins it on, along with any that were waiting behind it. The others go on parsing.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::mesh::bulk::{self, lock};

use rustc_hash::FxHashMap;

/// Small enough that a chunk's text and its numbers share a core's cache.
pub(super) const CHUNK_BYTES: usize = 256 << 10;

/// How many chunks may wait for their turn before the threads that bring them wait too.
const MOST_WAITING: usize = 8;

/// `read` fills a chunk, which may be a used one, until it returns false or `join` breaks.
pub(super) fn run<Chunk: Default + Send>(
    read: &mut (dyn FnMut(&mut Chunk) -> bool + Send),
    parse: &(dyn Fn(&mut Chunk) + Sync),
    join: &mut (dyn FnMut(&mut Chunk) -> ControlFlow<()> + Send),
) {
    let reader = Mutex::new((read, 0));
    let queue = Queue { state: Mutex::default(), has_moved: Condvar::new(), join: Mutex::new(join) };
    bulk::for_each(rayon::current_num_threads(), &|_| {
        let mut spare = Some(Chunk::default());
        while let Some(mut chunk) = spare {
            let number = {
                let (read, count) = &mut *lock(&reader);
                if !read(&mut chunk) {
                    return;
                }
                std::mem::replace(count, *count + 1)
            };
            parse(&mut chunk);
            spare = queue.hand_in(number, chunk);
        }
    });
}

struct Queue<Chunk, Join> {
    state: Mutex<State<Chunk>>,
    has_moved: Condvar,
    join: Mutex<Join>,
}

#[derive(Default)]
struct State<Chunk> {
    /// The number of the first chunk that has not been joined on.
    next: usize,
    waiting: FxHashMap<usize, Chunk>,
    spare: Vec<Chunk>,
    has_stopped: bool,
}

impl<Chunk: Default, Join: FnMut(&mut Chunk) -> ControlFlow<()>> Queue<Chunk, Join> {
    /// Returns a chunk to read into next, or `None` once the joining has stopped.
    fn hand_in(&self, number: usize, chunk: Chunk) -> Option<Chunk> {
        let mut state = lock(&self.state);
        state.waiting.insert(number, chunk);
        while let Some(mut chunk) = state.take_next() {
            drop(state);
            let flow = lock(&self.join)(&mut chunk);
            state = lock(&self.state);
            state.has_stopped = flow.is_break();
            state.next += 1;
            state.spare.push(chunk);
            self.has_moved.notify_all();
        }
        // The next chunk is in the hands of a thread that is not waiting, so this ends.
        let is_full = |state: &mut State<Chunk>| !state.has_stopped && state.waiting.len() > MOST_WAITING;
        let mut state = self.has_moved.wait_while(state, is_full).unwrap_or_else(PoisonError::into_inner);
        (!state.has_stopped).then(|| state.spare.pop().unwrap_or_default())
    }
}

impl<Chunk> State<Chunk> {
    fn take_next(&mut self) -> Option<Chunk> {
        if self.has_stopped { None } else { self.waiting.remove(&self.next) }
    }
}

//! Putting parsed chunks back in file order, so that the first fault in the file is the one reported.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::assembly::Assembly;
use super::chunk::Chunk;
use crate::import::error::Fault;

/// How many chunks may wait for their turn before the threads that bring them wait too.
const MOST_WAITING: usize = 8;

/// Whichever thread brings the next chunk joins it on, along with any that were waiting behind it.
/// The others leave theirs and go on parsing.
pub(super) struct Queue {
    state: Mutex<State>,
    has_moved: Condvar,
    assembly: Mutex<Assembly>,
}

#[derive(Default)]
struct State {
    /// The number of the first chunk that has not been joined on.
    next: usize,
    waiting: BTreeMap<usize, Chunk>,
    spare: Vec<Chunk>,
    fault: Option<Fault>,
}

impl Queue {
    pub fn new(assembly: Assembly) -> Self {
        Self { state: Mutex::default(), has_moved: Condvar::new(), assembly: Mutex::new(assembly) }
    }

    /// Returns a chunk to parse into next, or `None` once there is a fault.
    pub fn hand_in(&self, number: usize, chunk: Chunk) -> Option<Chunk> {
        let mut state = lock(&self.state);
        state.waiting.insert(number, chunk);
        while let Some(mut chunk) = state.take_next() {
            drop(state);
            let outcome = lock(&self.assembly).append(&mut chunk);
            state = lock(&self.state);
            state.fault = outcome.err();
            state.next += 1;
            state.spare.push(chunk);
            self.has_moved.notify_all();
        }
        // The next chunk is in the hands of a thread that is not waiting, so this ends.
        let is_full = |state: &mut State| state.fault.is_none() && state.waiting.len() > MOST_WAITING;
        let mut state = self.has_moved.wait_while(state, is_full).unwrap_or_else(PoisonError::into_inner);
        state.fault.is_none().then(|| state.spare.pop().unwrap_or_default())
    }

    pub fn finish(self) -> Result<Assembly, Fault> {
        let fault = lock(&self.state).fault.take();
        fault.map_or(Ok(self.assembly.into_inner().unwrap_or_else(PoisonError::into_inner)), Err)
    }
}

impl State {
    fn take_next(&mut self) -> Option<Chunk> {
        if self.fault.is_some() { None } else { self.waiting.remove(&self.next) }
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

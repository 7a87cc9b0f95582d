//! Watching and stopping long work from another thread.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// A handle that long work reports to. Clones share one state; the default is fine to ignore.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    stage: Mutex<&'static str>,
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

/// The work was stopped by [`Progress::cancel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Progress {
    /// What the work is doing now, such as "Reading".
    pub fn stage(&self) -> &'static str {
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How much of this stage is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.0.done.load(Relaxed) as f32 / self.0.total.load(Relaxed).max(1) as f32).min(1.0)
    }

    /// Asks the work to stop soon.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Starts a stage of `steps` steps.
    pub(crate) fn begin(&self, stage: &'static str, steps: usize) -> Result<(), Cancelled> {
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
        self.0.total.store(steps, Relaxed);
        self.0.done.store(0, Relaxed);
        self.advance(0)
    }

    #[inline]
    pub(crate) fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        // A write takes the counter from every other core, and many calls only ask whether to go on.
        if steps > 0 {
            self.0.done.fetch_add(steps, Relaxed);
        }
        if self.0.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}

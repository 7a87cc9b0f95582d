//! Decides which draw calls are made now, so that a slow picture can be drawn a slice at a time.
//!
//! The code that draws a picture runs whole for each slice, and asks here before each call. That is far simpler than
//! making it resumable, and costs next to nothing. The pacer also keeps a slow driver's queue short: a software
//! renderer holds over a hundred bytes for each primitive that it has yet to fill in, and would queue a whole mesh.

use std::cell::Cell;
use std::time::Instant;

use glow::HasContext;

use super::Gl;

/// The primitives that are sent between two waits: for a picture that is drawn at once, and for one in slices.
const BATCH: usize = 100_000;
const SLICED_BATCH: usize = 12_000;

pub struct Pacer {
    gl: Gl,
    /// `None` where the driver is quick, and is never waited for.
    batch: Option<usize>,
    /// The calls that earlier slices have made.
    done_before: usize,
    deadline: Option<Instant>,
    asked: Cell<usize>,
    /// The first call that was put off.
    stopped_at: Cell<Option<usize>>,
    sent: Cell<usize>,
    /// The end of the batch before the one that is being sent.
    earlier: Cell<Option<glow::Fence>>,
}

impl Pacer {
    pub fn at_once(gl: &Gl, is_quick: bool) -> Self {
        Self::new(gl, (!is_quick).then_some(BATCH), 0, None)
    }

    pub fn slice(gl: &Gl, done_before: usize, deadline: Instant) -> Self {
        Self::new(gl, Some(SLICED_BATCH), done_before, Some(deadline))
    }

    /// One that makes no call, for finding out what a picture would take.
    pub fn dry(gl: &Gl) -> Self {
        Self::new(gl, None, usize::MAX, None)
    }

    fn new(gl: &Gl, batch: Option<usize>, done_before: usize, deadline: Option<Instant>) -> Self {
        let (asked, stopped_at, sent, earlier) = Default::default();
        Self { gl: gl.clone(), batch, done_before, deadline, asked, stopped_at, sent, earlier }
    }

    /// The most primitives in one call.
    pub fn longest_call(&self) -> usize {
        self.batch.unwrap_or(usize::MAX)
    }

    /// Makes the call, unless an earlier slice has or a later one must. Each slice makes at least one.
    pub fn call(&self, primitives: usize, draw: impl FnOnce()) {
        let number = self.asked.replace(self.asked.get() + 1);
        if number < self.done_before || self.stopped_at.get().is_some() {
            return;
        }
        if number > self.done_before && self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return self.stopped_at.set(Some(number));
        }
        draw();
        self.sent.update(|sent| sent.saturating_add(primitives));
        if self.batch.is_some_and(|batch| self.sent.get() >= batch) {
            self.wait_for_the_batch_before();
        }
    }

    /// A call that fills many pixels, and so counts as a whole batch of a slice.
    pub fn heavy_call(&self, draw: impl FnOnce()) {
        self.call(SLICED_BATCH, draw);
    }

    /// Where the next slice must go on, if the picture is not done.
    pub fn stopped_at(&self) -> Option<usize> {
        self.stopped_at.get()
    }

    /// One batch is filled in while the next is set up.
    fn wait_for_the_batch_before(&self) {
        self.sent.set(0);
        let fence = unsafe { self.gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) }.ok();
        if let Some(earlier) = self.earlier.replace(fence) {
            unsafe {
                self.gl.client_wait_sync(earlier, glow::SYNC_FLUSH_COMMANDS_BIT, i32::MAX);
                self.gl.delete_sync(earlier);
            }
        }
    }
}

impl Drop for Pacer {
    fn drop(&mut self) {
        if let Some(fence) = self.earlier.take() {
            unsafe { self.gl.delete_sync(fence) };
        }
    }
}

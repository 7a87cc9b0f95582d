//! Keeps a software renderer's queue short.
//!
//! It holds over a hundred bytes for each primitive that it has yet to fill in, and would queue a whole mesh.

use std::cell::Cell;

use glow::HasContext;

use super::Gl;

/// The primitives that are sent between two waits.
pub const BATCH: usize = 100_000;

pub struct Pacer {
    gl: Gl,
    sent: Cell<usize>,
    /// The end of the batch before the one that is being sent.
    earlier: Cell<Option<glow::Fence>>,
}

impl Pacer {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), sent: Cell::new(0), earlier: Cell::new(None) }
    }

    /// Waits for the batch before a full one, so that one is filled in while the next is set up.
    pub fn sent(&self, primitives: usize) {
        self.sent.update(|sent| sent + primitives);
        if self.sent.get() >= BATCH {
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
}

impl Drop for Pacer {
    fn drop(&mut self) {
        if let Some(fence) = self.earlier.take() {
            unsafe { self.gl.delete_sync(fence) };
        }
    }
}

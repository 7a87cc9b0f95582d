//! Holding back Ctrl-C while a temporary file exists, so that none is left behind.
//!
//! Only the program asks for this. A game that links the library keeps its own signal handlers.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Flags {
    /// While this is set, a signal ends the process at once.
    is_idle: Arc<AtomicBool>,
    /// The signal that came while it was not, or zero.
    held: Arc<AtomicUsize>,
}

static FLAGS: OnceLock<Mutex<Flags>> = OnceLock::new();

/// From now on, an interrupt ends the process only between writes.
pub(crate) fn wait_for_writes() {
    FLAGS.get_or_init(|| {
        let flags = Flags { is_idle: Arc::new(true.into()), held: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            // Where a handler is refused, the signal keeps its usual effect.
            flag::register_conditional_default(signal, flags.is_idle.clone())
                .and_then(|_| flag::register_usize(signal, flags.held.clone(), signal as usize))
                .ok();
        }
        Mutex::new(flags)
    });
}

pub(super) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let Some(flags) = FLAGS.get() else { return work() };
    let flags = flags.lock().unwrap_or_else(PoisonError::into_inner);
    flags.is_idle.store(false, SeqCst);
    let result = work();
    flags.is_idle.store(true, SeqCst);
    if let signal @ 1.. = flags.held.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32).ok();
    }
    result
}

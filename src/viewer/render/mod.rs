//! The only code that calls OpenGL. It needs 3.3 core and nothing more, and uses one extension if it is there.
//!
//! Every `unsafe` block here is a GL call, sound because a [`Gl`] exists only once its context is
//! current on this thread, and cannot leave the thread.
#![expect(unsafe_code, reason = "OpenGL is a C interface")]
#![expect(clippy::undocumented_unsafe_blocks, reason = "the one argument for all GL calls stands above")]

mod context;
mod costs;
mod cues;
mod depth;
mod geometry;
mod pacer;
mod passes;
mod program;
mod renderer;
mod still;
mod target;
mod ui_painter;
mod uploads;

pub use context::{Gl, GlError, Headless, WindowSurface};
pub use renderer::{Pace, Renderer, Shot, Stats};
pub use target::{Image, Target};
pub use ui_painter::UiPainter;

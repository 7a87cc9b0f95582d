//! Writes a game's bodies, contacts and queries as a recording that `colliscope` replays and checks.
//!
//! ```
//! use colliscope_recorder::{Header, Kind, Recorder, Shape};
//!
//! let mut recorder = Recorder::new(Vec::new(), &Header::default());
//! recorder.body("Wall").kind(Kind::Fixed).shape(&Shape::Box { half_extents: [0.05, 2.0, 2.0] });
//! recorder.body("Ball").kind(Kind::Moving).shape(&Shape::Sphere { radius: 0.1 });
//! for tick in 0..3 {
//!     recorder.tick(tick);
//!     recorder.body("Ball").at([tick as f32 * 3.0 - 4.0, 0.0, 0.0]);
//! }
//! let text = String::from_utf8(recorder.finish()?).unwrap();
//! assert!(text.ends_with("{\"tick\":2}\n{\"body\":\"Ball\",\"at\":[2,0,0]}\n"));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! Each call starts a line, and the line ends when its value is dropped. Nothing here panics or returns an error in
//! the middle of a game: after a failed write the recorder falls silent, and [`Recorder::finish`] says why.

mod json;
mod line;
mod shape;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use json::Json;
pub use json::Number;
use line::Line;
pub use line::{Body, Contact, Kind, Note, Query};
pub use shape::{Piece, Shape};

/// What the first line says.
#[derive(Clone, Debug)]
pub struct Header {
    /// Ticks in a second; 60 by default.
    pub tick_rate: f64,
    /// Whether Z is up, and not Y. Capsules and cylinders stand along that axis.
    pub z_is_up: bool,
    /// The metres in one unit; 1 by default.
    pub units: f64,
    /// Files with the fixed level, relative to the recording.
    pub level: Vec<String>,
}

impl Default for Header {
    fn default() -> Self {
        Self { tick_rate: 60.0, z_is_up: false, units: 1.0, level: Vec::new() }
    }
}

/// A recording in the making. It writes once a tick, so a crash loses only the tick in progress.
#[derive(Debug)]
pub struct Recorder<W: Write = File> {
    /// `None` once it is finished.
    out: Option<W>,
    pending: String,
    error: Option<io::Error>,
}

impl Recorder {
    /// Records to a file, which `colliscope FILE --watch` can follow.
    pub fn create(path: impl AsRef<Path>, header: &Header) -> io::Result<Self> {
        Ok(Self::new(File::create(path)?, header))
    }
}

impl<W: Write> Recorder<W> {
    /// Records to anything, such as standard output for `game | colliscope -`.
    pub fn new(out: W, header: &Header) -> Self {
        let mut recorder = Self { out: Some(out), pending: String::new(), error: None };
        let mut line = recorder.line("colliscope_recording", &1_u64);
        line.field("tick_rate", &header.tick_rate);
        line.field("up", if header.z_is_up { "z" } else { "y" });
        line.field("units", &header.units);
        line.field("level", &header.level[..]);
        drop(line);
        recorder
    }

    /// Starts a tick, and writes the one before it. The numbers must rise.
    pub fn tick(&mut self, tick: u64) {
        self.line("tick", &tick);
        self.flush();
    }

    /// Adds a body or changes it. It keeps whatever is not given.
    pub fn body(&mut self, name: &str) -> Body<'_> {
        Body(self.line("body", name))
    }

    /// Takes a body out of the world.
    pub fn remove(&mut self, name: &str) {
        self.line("remove", name);
    }

    /// Names a shape that many bodies share as [`Shape::Named`].
    pub fn define(&mut self, name: &str, shape: &Shape) {
        self.line("define", name).field("shape", shape);
    }

    /// A contact that the engine found. The normal points toward the body.
    pub fn contact<N: Number>(&mut self, body: &str, point: [N; 3], normal: [N; 3]) -> Contact<'_> {
        let mut line = self.line("contact", body);
        line.field("point", &point);
        line.field("normal", &normal);
        Contact(line)
    }

    /// A ray that the game cast. Give its answer with [`Query::hit`].
    pub fn ray<N: Number>(&mut self, from: [N; 3], to: [N; 3]) -> Query<'_> {
        self.cast("ray", from, to)
    }

    /// A sphere that the game swept, or a capsule with [`Query::height`].
    pub fn sweep<N: Number>(&mut self, from: [N; 3], to: [N; 3], radius: N) -> Query<'_> {
        let mut query = self.cast("sweep", from, to);
        query.0.field("radius", &radius);
        query
    }

    /// A box that the game swept.
    pub fn sweep_box<N: Number>(&mut self, from: [N; 3], to: [N; 3], half_extents: [N; 3]) -> Query<'_> {
        let mut query = self.cast("sweep", from, to);
        query.0.field("half_extents", &half_extents);
        query
    }

    /// Words to show on the timeline.
    pub fn note(&mut self, text: &str) -> Note<'_> {
        Note(self.line("note", text))
    }

    /// Writes all that has been recorded, without waiting for the next tick.
    pub fn flush(&mut self) {
        if let (Some(out), None) = (&mut self.out, &self.error) {
            self.error = out.write_all(self.pending.as_bytes()).and_then(|()| out.flush()).err();
        }
        self.pending.clear();
    }

    /// Writes the rest. Returns the first error that there was, or else what was written to.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush();
        self.error.take().map_or_else(|| Ok(self.out.take().expect("only this takes it")), Err)
    }

    fn cast<N: Number>(&mut self, op: &str, from: [N; 3], to: [N; 3]) -> Query<'_> {
        let mut line = self.line("op", op);
        line.field("from", &from);
        line.field("to", &to);
        Query(line)
    }

    fn line(&mut self, key: &'static str, value: &(impl Json + ?Sized)) -> Line<'_> {
        Line::start(&mut self.pending, key, value)
    }
}

/// So that a panic in the game keeps the tick in which it happened.
impl<W: Write> Drop for Recorder<W> {
    fn drop(&mut self) {
        self.flush();
    }
}

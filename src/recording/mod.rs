//! A game's bodies, contacts and queries, tick by tick, as it wrote them in JSON Lines.
//!
//! ```
//! use colliscope::check::{CheckOptions, Rule};
//! use colliscope::recording::Recording;
//!
//! let text = r#"{"colliscope_recording": 1}
//! {"body": "Wall", "kind": "fixed", "shape": {"box": {"half_extents": [0.05, 2, 2]}}}
//! {"tick": 0}
//! {"body": "Ball", "kind": "moving", "shape": {"sphere": {"radius": 0.1}}, "at": [-2, 0, 0]}
//! {"tick": 1}
//! {"body": "Ball", "at": [1.3, 0, 0]}"#;
//! let recording = Recording::from_bytes("run.jsonl", text.as_bytes())?;
//! assert_eq!(recording.at(1).body("Ball").unwrap().at.x, 1.3);
//!
//! let mut options = CheckOptions::default();
//! options.world = recording.world();
//! let report = recording.check(&Default::default(), &options, &Default::default())?;
//! assert_eq!((report.findings()[0].rule, report.findings()[0].tick), (Rule::PassedThrough, Some(1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod builder;
mod error;
mod events;
mod feed;
mod fields;
mod figure;
mod limits;
mod moment;
mod quick;
mod reader;
mod scenery;
mod shapes;

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{Progress, Units, Up, World, text};
pub use body::RecordedBody;
pub(crate) use body::{Pose, Traits};
pub use error::RecordingError;
pub(crate) use events::Claim;
pub use events::{Note, RecordedContact, RecordedQuery};
pub(crate) use feed::{Feed, News};
pub(crate) use figure::{Feeler, Figure, Solid};
pub use moment::Moment;
use moment::Reel;
pub use reader::Reader;
pub(crate) use scenery::with_bodies;

/// The first field of a recording, whose value is its version.
const SIGNATURE: &str = "colliscope_recording";
/// The newest version that can be read.
pub(crate) const VERSION: u64 = 1;
/// How much of a file's start is searched for the signature.
pub(crate) const HEAD_BYTES: u64 = 64 << 10;

/// All that has been read of a recording. A clone shares the ticks, and so is cheap.
#[derive(Clone, Debug)]
pub struct Recording {
    path: PathBuf,
    header: Header,
    /// There is always one, and it has a tick.
    reels: Vec<Arc<Reel>>,
    /// How many bodies there had been by the end of the first tick.
    founders: u64,
    /// The serial numbers of those of them that have since changed or gone.
    disturbed: Arc<FxHashSet<u64>>,
    /// How many bodies there have been.
    body_count: u64,
    warnings: Vec<String>,
}

#[derive(Clone, Debug)]
struct Header {
    tick_rate: f64,
    up: Up,
    units: Units,
    level: Vec<PathBuf>,
}

impl Recording {
    /// Reads a file. One that was cut off in the middle of a line opens without that line, and with a warning.
    pub fn open(path: impl AsRef<Path>, progress: &Progress) -> Result<Self, RecordingError> {
        let mut reader = Reader::new(path.as_ref());
        reader.read_file(progress)?;
        reader.finish()
    }

    /// Reads a recording that is already in memory. `name` stands for it in messages.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, RecordingError> {
        let mut reader = Reader::new(name);
        reader.feed(bytes)?;
        reader.finish()
    }

    /// Whether a file starts as a recording does, whatever it is called.
    pub fn opens(path: impl AsRef<Path>) -> bool {
        head_of(path.as_ref()).is_some()
    }

    /// The up axis and the units that a file's header gives.
    pub(crate) fn conventions(path: &Path) -> Option<(Up, Units)> {
        let header = match is_pipe(path) {
            true => Feed::of_standard_input()?.header()?,
            false => Self::from_bytes("", head_of(path)?.as_bytes()).ok()?.header,
        };
        Some((header.up, header.units))
    }

    /// Its first tick and its last.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.reels[0].ticks[0].tick..=self.last_reel().ticks.last().expect("a reel has a tick").tick
    }

    /// Ticks in a second.
    pub fn tick_rate(&self) -> f64 {
        self.header.tick_rate
    }

    /// Its up axis and its units, with the usual agent.
    pub fn world(&self) -> World {
        World::new(self.header.up, self.header.units)
    }

    /// The files that its header names as the level.
    pub fn level_files(&self) -> &[PathBuf] {
        &self.header.level
    }

    /// The world at the end of the last tick that is no later than this, or else at the first. It takes as long
    /// wherever that is.
    pub fn at(&self, tick: u64) -> Moment {
        let reel = self.reels.partition_point(|reel| reel.ticks[0].tick <= tick).saturating_sub(1);
        let mut moment = Moment::at_start_of(&self.reels[reel], reel);
        while moment.next_tick(self).is_some_and(|next| next <= tick) {
            moment.advance(self);
        }
        moment
    }

    /// Every note, in order.
    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        self.reels.iter().flat_map(|reel| &reel.notes)
    }

    /// What was skipped or guessed at, each starting with the file's name.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What it holds, in numbers.
    pub(crate) fn summary(&self) -> Summary {
        let total = |count: fn(&Reel) -> usize| self.reels.iter().map(|reel| count(reel)).sum();
        let (first_tick, last_tick) = self.ticks().into_inner();
        Summary {
            first_tick,
            last_tick,
            tick_rate: self.tick_rate(),
            seconds: (last_tick - first_tick) as f64 / self.tick_rate(),
            bodies: self.body_count as usize,
            contacts: total(|reel| reel.contacts.len()),
            queries: total(|reel| reel.queries.len()),
            notes: total(|reel| reel.notes.len()),
        }
    }

    fn last_reel(&self) -> &Reel {
        self.reels.last().expect("a recording has a reel")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Summary {
    pub first_tick: u64,
    pub last_tick: u64,
    pub tick_rate: f64,
    pub seconds: f64,
    pub bodies: usize,
    pub contacts: usize,
    pub queries: usize,
    pub notes: usize,
}

impl std::fmt::Display for Summary {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let ending_in_y = |count: usize, stem: &str| {
            format!("{} {stem}{}", text::thousands(count), if count == 1 { "y" } else { "ies" })
        };
        write!(
            out,
            "ticks {} to {} ({} s), {}, {}, {}, {}",
            self.first_tick,
            self.last_tick,
            text::significant(self.seconds, 3),
            ending_in_y(self.bodies, "bod"),
            text::count(self.contacts, "contact"),
            ending_in_y(self.queries, "quer"),
            text::count(self.notes, "note")
        )
    }
}

/// Whether a path stands for standard input.
pub(crate) fn is_pipe(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The first line of a plain file, if that is the header of a recording.
fn head_of(path: &Path) -> Option<String> {
    let mut head = Vec::new();
    // Asked first, because opening a named pipe waits for a writer.
    path.is_file().then(|| File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head))?.ok()?;
    header_in(&head)
}

/// The header among the first bytes of a file. A game's own output may come before it.
pub(crate) fn header_in(head: &[u8]) -> Option<String> {
    // Decoding the head of a binary mesh takes milliseconds. A mark of UTF-16 hides the signature.
    memchr::memmem::find(head, SIGNATURE.as_bytes()).map(drop).or(encoding_rs::Encoding::for_bom(head).map(drop))?;
    let text = encoding_rs::UTF_8.decode(head).0;
    let first = text.split(['\n', '\r']).find(|line| line.trim_start().starts_with('{'))?;
    first.contains(&format!("\"{SIGNATURE}\"")).then(|| first.to_owned())
}

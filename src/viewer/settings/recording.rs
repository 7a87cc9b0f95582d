//! The settings and flags of a recording.

use super::flags::Takes::{Count, Number, Text};
use super::flags::{Group, flag};
use super::table::table;
use super::validate::require;

table!(RecordingSettings {
    /// `None` is that of the chosen finding, or else the first.
    tick: Option<u64>,
    /// The body that the camera stays on.
    follow: Option<String>,
    /// The body in the inspector.
    body: Option<String>,
    /// In seconds.
    trail: f64 = 0.5,
    /// Used once, to set up the probe. The queries of a tick count from 1.
    query: Option<usize>,
});

#[rustfmt::skip]
pub(super) const TICK: Group = Group { heading: "Recordings", flags: &[
    flag("tick", "recording.tick", Count, "The moment of a recording [default: its first tick]"),
]};

#[rustfmt::skip]
pub(super) const REPLAY: Group = Group { heading: "Recordings", flags: &[
    flag("follow", "recording.follow", Text("BODY"), "Keep the camera on this body"),
    flag("trail", "recording.trail", Number("T"), "How many seconds of its path each body leaves [default: 0.5]"),
    flag("recorded-query", "recording.query", Count, "Take over the Nth query of the tick as the probe, and explain it"),
]};

impl RecordingSettings {
    pub(super) fn validate(&self) -> anyhow::Result<()> {
        require([("the length of trails", Some(self.trail))], "from 0 to 60 seconds", |it| (0.0..=60.0).contains(&it))
    }
}

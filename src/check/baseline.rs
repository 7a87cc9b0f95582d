//! Accepted findings, so that only new ones fail a build.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Finding, Report, Severity};
use crate::{files, text};

const VERSION: u64 = 1;
/// How far, in metres, a finding may move and still be the accepted one. Exporting with other rounding
/// can carry a position into the next millimetre, which changes its id.
const DRIFT: f64 = 0.005;

/// The findings that a team has accepted.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Baseline {
    accepted: Vec<Accepted>,
}

/// An entry that was added by hand may give the id alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Accepted {
    id: String,
    severity: Option<Severity>,
    position: Option<DVec3>,
    /// Only for whoever reads the file.
    #[serde(default)]
    parts: Vec<String>,
}

/// Why a baseline could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", text::printable(&path.to_string_lossy()))]
pub struct BaselineError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("cannot read the baseline: {0}; make one with --write-baseline")]
    Read(io::Error),
    #[error("cannot write the baseline: {0}")]
    Write(io::Error),
    #[error("this is not a baseline: {}; make one with --write-baseline", text::printable(&.0.to_string()))]
    Malformed(#[from] serde_json::Error),
    #[error("the baseline has version {0}, and this colliscope reads version {VERSION}; upgrade colliscope")]
    Newer(u64),
}

impl Baseline {
    /// Accepts every one of these findings.
    pub fn new(report: &Report) -> Self {
        let accept = |finding: &Finding| {
            // To a hundredth of the drift, so that noise in the last digits makes no diff.
            let scale = 10_f64.powf((100.0 / report.units.metres(DRIFT)).log10().ceil());
            let position = Some((finding.position * scale).round() / scale + 0.0);
            Accepted {
                id: finding.id.clone(),
                severity: Some(finding.severity),
                position,
                parts: finding.parts.iter().take(4).cloned().collect(),
            }
        };
        let mut accepted: Vec<Accepted> = report.findings().iter().map(accept).collect();
        accepted.sort_by(|a, b| a.id.cmp(&b.id));
        Self { accepted }
    }

    /// Reads a file that [`Self::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BaselineError> {
        let path = path.as_ref();
        Self::read(path).map_err(|cause| BaselineError { path: path.to_owned(), cause })
    }

    fn read(path: &Path) -> Result<Self, Cause> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with \"colliscope_baseline\" and \"accepted\"")]
        struct Header {
            colliscope_baseline: std::num::NonZeroU64,
        }
        let text = std::fs::read_to_string(path).map_err(Cause::Read)?;
        let text = text.trim_start_matches('\u{feff}');
        // The version comes first, because a newer file may have any shape.
        match serde_json::from_str::<Header>(text)?.colliscope_baseline.get() {
            ..=VERSION => Ok(serde_json::from_str(text)?),
            newer => Err(Cause::Newer(newer)),
        }
    }

    /// Writes JSON with one finding on each line, sorted, so that it merges and reviews well.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), BaselineError> {
        let path = path.as_ref();
        let line = |entry| format!("\n  {}", serde_json::json!(entry));
        let lines: Vec<String> = self.accepted.iter().map(line).collect();
        let text = format!("{{\"colliscope_baseline\": {VERSION}, \"accepted\": [{}\n]}}\n", lines.join(","));
        files::write_whole(path, text.as_bytes())
            .map_err(|error| BaselineError { path: path.to_owned(), cause: Cause::Write(error) })
    }
}

impl Accepted {
    /// A note that has since come within the agent's reach is news.
    fn allows(&self, finding: &Finding) -> bool {
        let is_same_rule = self.id.rsplit_once('-').is_some_and(|(rule, _)| rule == finding.rule.name());
        is_same_rule && self.severity.is_none_or(|accepted| finding.severity <= accepted)
    }
}

impl Report {
    /// Leaves only the findings that the baseline does not accept.
    pub fn remove_accepted(&mut self, baseline: &Baseline) {
        let before = self.findings.len();
        let mut unused: BTreeMap<&str, &Accepted> = baseline.accepted.iter().map(|entry| (&*entry.id, entry)).collect();
        self.findings.retain(|finding| !unused.remove(&*finding.id).is_some_and(|entry| entry.allows(finding)));

        // An entry whose id is gone accepts one finding that has barely moved.
        let drift = self.units.metres(DRIFT);
        let mut unused: Vec<(DVec3, Option<&Accepted>)> =
            unused.into_values().filter_map(|entry| Some((entry.position?, Some(entry)))).collect();
        unused.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        self.findings.retain(|finding| {
            let first = unused.partition_point(|(at, _)| at.x < finding.position.x - drift);
            (unused[first..].iter_mut())
                .take_while(|(at, _)| at.x <= finding.position.x + drift)
                .filter(|(at, _)| at.distance(finding.position) <= drift)
                .find_map(|(_, entry)| entry.take_if(|entry| entry.allows(finding)))
                .is_none()
        });
        *self.accepted.get_or_insert(0) += before - self.findings.len();
    }
}

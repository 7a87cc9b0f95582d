//! Accepted findings, so that only new ones fail a build.

use std::io;
use std::path::{Path, PathBuf};

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::play::ReachRecord;
use super::{Finding, Report, Rule, Severity, report};
use crate::geometry::{Aabb, BoxTree};
use crate::sorting;
use crate::sorting::Order;
use crate::{Units, files, text};

const VERSION: u64 = 1;
/// How far, in metres, a stored point may lie off a finding. Exporting with other rounding can carry a position
/// into the next millimetre, which changes its id.
const DRIFT: f64 = 0.005;
/// The same for a leak, whose rim is only as exact as the lattice that found it.
const LEAK_DRIFT: f64 = 0.5;

/// The findings that a team has accepted.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Baseline {
    accepted: Vec<Entry>,
    /// The ground that was in reach.
    reach: Option<ReachRecord>,
}

/// One that was added by hand may give the id alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<DVec3>,
    /// The first release wrote none, which tells its entries apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<f64>,
    /// Only for whoever reads the file.
    #[serde(default)]
    parts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The team's own fields.
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

/// A finding that a baseline took out of a report.
#[derive(Clone, Debug)]
pub(crate) struct Accepted {
    pub finding: Finding,
    pub reason: Option<String>,
}

/// Why a baseline could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", text::printable(&path.to_string_lossy()))]
pub struct BaselineError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("cannot read the baseline: {0}; make one with --write-baseline")]
    Read(io::Error),
    #[error("cannot write the baseline: {0}")]
    Write(io::Error),
    #[error("this is not a baseline: it is neither UTF-8 nor UTF-16 text")]
    NotText,
    #[error("this is not a baseline: {}; make one with --write-baseline", text::printable(&.0.to_string()))]
    Malformed(#[from] serde_json::Error),
    #[error("the baseline has version {0}, and this colliscope reads version {VERSION}; upgrade colliscope")]
    Newer(u64),
}

impl Baseline {
    /// Accepts every one of these findings.
    pub fn new(report: &Report) -> Self {
        let mut baseline = Self::default();
        baseline.renew(report);
        baseline
    }

    /// Accepts these findings in place of those that it held. It keeps the entries of rules that did not run, and
    /// the reasons of findings that are still there.
    pub fn renew(&mut self, report: &Report) {
        let findings: Vec<&Finding> = report.findings_and_accepted().collect();
        let earlier = self.entries_of(&findings, report.units, |_, _| true);
        let renewed = findings.iter().zip(earlier).filter(|(finding, _)| finding.rule != Rule::ReachLost);
        let mut entries: Vec<Entry> = renewed
            .map(|(finding, earlier)| match earlier.map(|index| self.accepted[index].clone()) {
                Some(Entry { reason, rest, .. }) => Entry { reason, rest, ..Entry::new(finding, report.units) },
                None => Entry::new(finding, report.units),
            })
            .collect();
        let has_run = |rule: Rule| report.rules().contains(&rule) && !report.unfinished().contains(&rule);
        entries.extend(self.accepted.drain(..).filter(|entry| !entry.rule().is_some_and(has_run)));
        self.set_entries(entries);
        if let Some(played) = report.played.as_ref().filter(|_| has_run(Rule::ReachLost)) {
            self.reach = Some(played.record());
        }
    }

    /// Also accepts the findings of one cause. Returns how many that is: none for an unknown id, and none for
    /// `reach-lost`, which only [`Self::renew`] accepts.
    pub fn accept(&mut self, report: &Report, cause: &str, reason: &str) -> usize {
        let reason = Some(reason.trim().to_owned()).filter(|reason| !reason.is_empty());
        let findings = report.findings_of(cause).filter(|finding| finding.rule != Rule::ReachLost);
        let mut entries: Vec<Entry> =
            findings.map(|finding| Entry { reason: reason.clone(), ..Entry::new(finding, report.units) }).collect();
        let count = entries.len();
        entries.append(&mut self.accepted);
        self.set_entries(entries);
        count
    }

    /// Drops whatever accepts these findings.
    pub(crate) fn take_back(&mut self, findings: &[&Finding], units: Units) {
        loop {
            let used: FxHashSet<usize> =
                self.entries_of(findings, units, Entry::allows).into_iter().flatten().collect();
            if used.is_empty() {
                return;
            }
            let entries = self.accepted.drain(..).enumerate().filter(|(index, _)| !used.contains(index));
            self.accepted = entries.map(|(_, entry)| entry).collect();
        }
    }

    /// Also holds what another does. Where both have an id, this one's entry stays.
    pub(crate) fn absorb(&mut self, mut other: Self) {
        let mut entries = std::mem::take(&mut self.accepted);
        entries.append(&mut other.accepted);
        self.set_entries(entries);
        self.reach = self.reach.take().or(other.reach);
    }

    /// Of entries with one id, the first is kept.
    fn set_entries(&mut self, mut entries: Vec<Entry>) {
        entries.order_by(|a, b| a.id.cmp(&b.id));
        entries.dedup_by(|a, b| a.id == b.id);
        self.accepted = entries;
    }

    /// Reads a file that [`Self::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BaselineError> {
        let path = path.as_ref();
        Self::read(path).map_err(|problem| BaselineError { path: path.to_owned(), problem })
    }

    fn read(path: &Path) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with \"colliscope_baseline\" and \"accepted\"")]
        struct Header {
            colliscope_baseline: std::num::NonZeroU64,
        }
        let bytes = std::fs::read(path).map_err(Problem::Read)?;
        // Windows tools save with a byte order mark, some as UTF-16.
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            return Err(Problem::NotText);
        }
        // The version comes first, because a newer file may have any shape.
        match serde_json::from_str::<Header>(&text)?.colliscope_baseline.get() {
            ..=VERSION => Ok(serde_json::from_str(&text)?),
            newer => Err(Problem::Newer(newer)),
        }
    }

    /// Writes JSON with one finding on each line, sorted, so that it merges and reviews well.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), BaselineError> {
        let path = path.as_ref();
        let written =
            self.to_text().map_err(io::Error::other).and_then(|text| files::write_whole(path, text.as_bytes()));
        written.map_err(|error| BaselineError { path: path.to_owned(), problem: Problem::Write(error) })
    }

    fn to_text(&self) -> serde_json::Result<String> {
        let line = |entry| serde_json::to_string(entry).map(|entry| format!("\n  {entry}"));
        let lines = self.accepted.iter().map(line).collect::<Result<Vec<_>, _>>()?.join(",");
        let reach = self.reach.as_ref().map(serde_json::to_string).transpose()?;
        let reach = reach.map(|reach| format!(",\n\"reach\": {reach}")).unwrap_or_default();
        Ok(format!("{{\"colliscope_baseline\": {VERSION}, \"accepted\": [{lines}\n]{reach}}}\n"))
    }

    /// For each finding, the entry that stands for it, among those that `allows` lets through.
    fn entries_of(
        &self,
        findings: &[&Finding],
        units: Units,
        allows: impl Fn(&Entry, &Finding) -> bool,
    ) -> Vec<Option<usize>> {
        let entries = &self.accepted;
        let by_id: FxHashMap<&str, usize> = entries.iter().enumerate().map(|(index, it)| (&*it.id, index)).collect();
        let mut is_used = vec![false; entries.len()];
        let mut with_own_id = |finding: &&Finding| {
            let index = *by_id.get(&*finding.id)?;
            is_used[index] = true;
            allows(&entries[index], finding).then_some(index)
        };
        let mut matches: Vec<Option<usize>> = findings.iter().map(&mut with_own_id).collect();

        // An entry whose id is gone stands for the nearest finding that its point still lies on.
        let left: Vec<(usize, DVec3)> =
            (0..entries.len()).filter(|&it| !is_used[it]).filter_map(|it| Some((it, entries[it].position?))).collect();
        let tree = BoxTree::new(left.iter().map(|&(_, point)| Aabb::around([point])));
        let mut pairs: Vec<(f64, usize, usize)> = Vec::new();
        for (place, finding) in findings.iter().enumerate().filter(|&(place, _)| matches[place].is_none()) {
            let drift = units.metres(if finding.rule == Rule::Leak { LEAK_DRIFT } else { DRIFT });
            let bounds = finding.bounds();
            let bounds = bounds.grown(drift + bounds.diagonal() / 10.0);
            let consider = |nth: usize| {
                let (index, point) = left[nth];
                let is_fitting = entries[index].rule() == Some(finding.rule) && allows(&entries[index], finding);
                if is_fitting && finding.lies_at(point, drift) {
                    pairs.push((finding.position.distance(point), place, index));
                }
            };
            tree.for_each(|other| other.overlaps(&bounds), consider);
        }
        pairs.order_by(|a, b| a.0.total_cmp(&b.0));
        for (_, place, index) in pairs {
            if matches[place].is_none() && !std::mem::replace(&mut is_used[index], true) {
                matches[place] = Some(index);
            }
        }

        // Where the first release blamed the sound side, its entry stands for all the faces on the other.
        for (finding, matched) in findings.iter().zip(&mut matches).filter(|(_, matched)| matched.is_none()) {
            let is_former = |entry: &Entry, point: &DVec3| {
                let is_near = entry.position.is_some_and(|stored| stored.distance(*point) <= units.metres(DRIFT));
                entry.size.is_none() && (is_near || entry.id == report::first_id(finding.rule, *point, units))
            };
            let stands_for = |entry: &Entry| {
                finding.formerly.iter().any(|point| is_former(entry, point))
                    && entry.rule() == Some(finding.rule)
                    && allows(entry, finding)
            };
            *matched = (!finding.formerly.is_empty()).then(|| entries.iter().position(stands_for)).flatten();
        }
        matches
    }

    fn unknown_rules(&self) -> impl Iterator<Item = String> {
        let unknown = sorting::distinct(
            self.accepted.iter().filter(|entry| entry.rule().is_none()).map(|entry| entry.id.as_str()),
        );
        let warning = format!(
            "the baseline accepts {}, of no rule that this colliscope knows; mend the spelling, or upgrade colliscope",
            text::some_of(unknown.iter().copied(), 4)
        );
        (!unknown.is_empty()).then_some(warning).into_iter()
    }
}

impl Entry {
    fn new(finding: &Finding, units: Units) -> Self {
        // To a hundredth of the drift, so that noise in the last digits makes no diff.
        let scale = 10_f64.powf((100.0 / units.metres(DRIFT)).log10().ceil());
        Self {
            id: finding.id.clone(),
            severity: Some(finding.severity),
            position: Some((finding.position * scale).round() / scale + 0.0),
            size: text::significant(finding.size, 3).parse().ok(),
            parts: finding.parts.iter().take(4).cloned().collect(),
            reason: None,
            rest: serde_json::Map::new(),
        }
    }

    fn rule(&self) -> Option<Rule> {
        self.id.rsplit_once('-')?.0.parse().ok()
    }

    /// A note that has since come within the agent's reach is news, and so is a hole that has grown to swallow it.
    fn allows(&self, finding: &Finding) -> bool {
        // The first release gave these a warning at any size.
        let was_never_an_error = self.size.is_none() && matches!(finding.rule, Rule::Hole | Rule::InsideOut);
        let severity = if was_never_an_error { finding.severity.min(Severity::Warning) } else { finding.severity };
        finding.rule != Rule::ReachLost && self.severity.is_none_or(|accepted| severity <= accepted)
    }
}

impl Report {
    /// Leaves only the findings that the baseline does not accept, and adds `reach-lost` where the agent has lost
    /// ground that it reached then.
    pub fn remove_accepted(&mut self, baseline: &Baseline) {
        let findings = std::mem::take(&mut self.findings);
        let matches = baseline.entries_of(&findings.iter().collect::<Vec<_>>(), self.units, Entry::allows);
        let accepted = self.accepted.get_or_insert_default();
        for (finding, matched) in findings.into_iter().zip(matches) {
            match matched {
                Some(index) => accepted.push(Accepted { finding, reason: baseline.accepted[index].reason.clone() }),
                None => self.findings.push(finding),
            }
        }
        self.warnings.extend(baseline.unknown_rules());

        let compares = self.rules.contains(&Rule::ReachLost) && !self.unfinished.contains(&Rule::ReachLost);
        match (&baseline.reach, &self.played) {
            (Some(record), Some(played)) if compares => {
                self.findings.retain(|finding| finding.rule != Rule::ReachLost);
                let mut lost = Vec::from_iter(played.lost_since(record).map(|lost| Finding::new(lost, Some(true))));
                report::assign_ids(&mut lost, self.units);
                self.findings.extend(lost);
            }
            (Some(_), None) => self.warnings.push(
                "the baseline holds the ground that was in reach, which was not compared, since this check has no spawn"
                    .to_owned(),
            ),
            _ => {}
        }
        self.put_in_order();
    }
}

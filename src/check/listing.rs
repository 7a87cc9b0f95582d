//! Findings as text for a terminal.

use std::fmt;

use super::{BlockedBy, Cause, Finding, Report, Severity};
use crate::text;

/// How many causes are spelt out by default. With the lines under them, they fill a terminal of 24 rows.
const MOST_LISTED: usize = 9;

/// A precision sets how many causes are listed, and lists notes too: `{:.20}`.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let above_notes = self.causes.iter().filter(|cause| cause.severity > Severity::Note).count();
        let usual = if above_notes == 0 { MOST_LISTED } else { above_notes.min(MOST_LISTED) };
        f.write_str(&self.listing(f.precision().unwrap_or(usual)))
    }
}

impl Report {
    /// The first `most` causes, a count of the rest, and the summary.
    pub(crate) fn listing(&self, most: usize) -> String {
        let (listed, rest) = self.causes.split_at(most.min(self.causes.len()));
        let mut lines = Vec::new();
        for (cause, worst) in listed.iter().zip(self.worst_findings()) {
            let details = self.details(worst).collect::<Vec<_>>().join(", ");
            lines.push(format!("{}: {} at {}, {details}", cause.severity, cause.id, text::vector(cause.position)));
            lines.push(format!("  {}", text::printable(&cause.message)));
        }
        if !rest.is_empty() {
            let runs = rest.chunk_by(|a, b| (a.severity, a.rule) == (b.severity, b.rule));
            let run = |run: &[Cause]| text::count(run.len(), &format!("{} {}", run[0].rule, run[0].severity));
            lines.push(format!("and {}", runs.map(run).collect::<Vec<_>>().join(", ")));
        }
        lines.extend((!lines.is_empty()).then(String::new));
        for played in self.played.iter().map(ToString::to_string) {
            lines.extend(played.lines().map(str::to_owned));
        }
        lines.push(self.summary());
        lines.join("\n")
    }

    /// "gap 4 mm", "area 2.5 m²".
    pub(crate) fn size_of(&self, finding: &Finding) -> String {
        match finding.blocked_by {
            Some(BlockedBy::Slope) => format!("slope {}°", text::significant(finding.size, 3)),
            _ => finding.rule.describe_size(finding.size, self.units),
        }
    }

    /// The size and the line of a finding, and whether it is out of reach, as phrases.
    pub(crate) fn details(&self, finding: &Finding) -> impl Iterator<Item = String> {
        let line = finding.line.map(|line| format!("line {line}"));
        let reach = (finding.reachable == Some(false)).then(|| "out of reach".to_owned());
        [Some(self.size_of(finding)), line, reach].into_iter().flatten()
    }

    /// The causes by severity: "2 errors, 1 note".
    pub(crate) fn counts(&self) -> String {
        let of_severity = |severity: Severity| {
            let count = self.causes.iter().filter(|cause| cause.severity == severity).count();
            (count > 0).then(|| text::count(count, severity.name()))
        };
        let counts: Vec<String> =
            [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(of_severity).collect();
        match self.accepted {
            _ if !counts.is_empty() => counts.join(", "),
            Some(_) => "no new findings".to_owned(),
            None => "no findings".to_owned(),
        }
    }

    /// One line: "2 errors, 1 note in 9 places from 10 rules; 7 accepted by the baseline".
    pub(crate) fn summary(&self) -> String {
        let mut summary = self.counts();
        if self.findings.len() > self.causes.len() {
            summary += &format!(" in {}", text::count(self.findings.len(), "place"));
        }
        summary += &format!(" from {}", text::count(self.rules.len(), "rule"));
        if let Some(accepted) = &self.accepted {
            summary += &format!("; {} accepted by the baseline", text::thousands(accepted.len()));
        }
        if !self.unfinished.is_empty() {
            summary += &format!("; {} did not finish", text::some_of(self.unfinished.iter().map(|it| it.name()), 9));
        }
        summary
    }
}

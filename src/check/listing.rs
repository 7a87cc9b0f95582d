//! Findings as text for a terminal.

use std::fmt;

use super::{Finding, Report, Severity};
use crate::text;

/// How many findings of a rule and severity are spelt out by default.
const MOST_LISTED: usize = 5;

/// A precision sets how many of each rule are listed: `{:.20}`.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let most = f.precision().unwrap_or(MOST_LISTED);
        for group in self.groups() {
            let Finding { rule, severity, .. } = group[0];
            writeln!(f, "{rule}: {} ({})", text::count(group.len(), severity.name()), rule.summary())?;
            for finding in group.iter().take(most) {
                write!(f, "  {} at {}", finding.id, text::vector(finding.position))?;
                for detail in self.details(finding) {
                    write!(f, ", {detail}")?;
                }
                writeln!(f, "\n    {}", text::printable(&finding.message))?;
            }
            if group.len() > most {
                writeln!(f, "  and {} more", text::thousands(group.len() - most))?;
            }
            writeln!(f)?;
        }
        f.write_str(&self.summary())
    }
}

impl Report {
    /// The size, the line and the reach of a finding, as phrases.
    pub(crate) fn details(&self, finding: &Finding) -> impl Iterator<Item = String> {
        let size = finding.rule.describe_size(finding.size, self.units);
        let line = finding.line.map(|line| format!("line {line}"));
        let reach = finding.reachable.map(|reachable| if reachable { "reachable" } else { "out of reach" }.to_owned());
        [Some(size), line, reach].into_iter().flatten()
    }

    /// One line: "2 errors, 1 note from 10 rules; 7 accepted by the baseline".
    pub(crate) fn summary(&self) -> String {
        let of_severity = |severity: Severity| {
            let count = self.findings.iter().filter(|finding| finding.severity == severity).count();
            (count > 0).then(|| text::count(count, severity.name()))
        };
        let counts: Vec<String> =
            [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(of_severity).collect();
        let found = match self.accepted {
            _ if !counts.is_empty() => counts.join(", "),
            Some(_) => "no new findings".to_owned(),
            None => "no findings".to_owned(),
        };
        let accepted = self.accepted.map(|count| format!("; {} accepted by the baseline", text::thousands(count)));
        format!("{found} from {}{}", text::count(self.rules.len(), "rule"), accepted.unwrap_or_default())
    }
}

//! The result of a check: the findings in order, each with its id.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Finding, Rule, Severity};
use crate::Units;

/// What a check found. It serialises as `{"findings": […]}`, and displays as a grouped list.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub(super) findings: Vec<Finding>,
    /// How many findings a baseline took out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) accepted: Option<usize>,
    #[serde(skip)]
    pub(super) warnings: Vec<String>,
    #[serde(skip)]
    pub(super) rules: Vec<Rule>,
    #[serde(skip)]
    pub(super) units: Units,
}

impl Report {
    pub(super) fn new(mut findings: Vec<Finding>, rules: Vec<Rule>, warnings: Vec<String>, units: Units) -> Self {
        assign_ids(&mut findings, units);
        findings.sort_by(worst_first);
        Self { findings, accepted: None, warnings, rules, units }
    }

    /// The findings, worst first: by severity, then by rule, then by size.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The finding with this id.
    pub fn get(&self, id: &str) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.id == id)
    }

    /// Whether any finding is at least this severe.
    pub fn fails_on(&self, severity: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity >= severity)
    }

    /// Remarks on the options, such as a chosen rule that could not run.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The rules that ran.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The findings in runs of one rule and severity.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|a, b| (a.severity, a.rule) == (b.severity, b.rule))
    }
}

fn worst_first(a: &Finding, b: &Finding) -> Ordering {
    // Of thin walls, the worst is the one with the lowest safe speed.
    let badness = |finding: &Finding| if finding.rule == Rule::Tunnel { -finding.size } else { finding.size };
    // The later rules are those that players meet most directly.
    (b.severity, b.rule).cmp(&(a.severity, a.rule)).then(badness(b).total_cmp(&badness(a))).then(a.id.cmp(&b.id))
}

/// An id is a digest of the position to the millimetre. Report that would share one take turns by position.
fn assign_ids(findings: &mut [Finding], units: Units) {
    // The cells' walls are off the round numbers at which levels are built, where rounding would choose the cell.
    let cell = |finding: &Finding| (finding.position / units.metres(0.001) + 0.371).floor().as_i64vec3().to_array();
    findings.sort_by(|a, b| cell(a).cmp(&cell(b)).then(a.size.total_cmp(&b.size)).then(a.parts.cmp(&b.parts)));
    let mut taken = FxHashSet::default();
    let mut attempts: FxHashMap<(Rule, [i64; 3]), u64> = FxHashMap::default();
    for finding in findings {
        let cell = cell(finding);
        let attempt = attempts.entry((finding.rule, cell)).or_default();
        finding.id = loop {
            let digest = xxhash_rust::xxh3::xxh3_64_with_seed(cell.map(i64::to_le_bytes).as_flattened(), *attempt);
            // Six digits run out only for millions of findings, and then more are shown.
            let digits = if *attempt < 8 { digest >> 40 } else { digest };
            *attempt += 1;
            if taken.insert((finding.rule, digits)) {
                break format!("{}-{digits:06x}", finding.rule);
            }
        };
    }
}

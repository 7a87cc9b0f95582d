//! The result of a check: the findings in order, each with its id.

use std::cmp::Ordering;
use std::sync::Arc;

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, Serializer};

use super::baseline::Accepted;
use super::play::Played;
use super::{Cause, Finding, Goal, ReachArea, Rule, Severity, causes};
use crate::arrays::Mapped;
use crate::sorting::Order;
use crate::{Units, Up, World};

/// What a check found. It serialises as `{"findings": […], "causes": […]}`, and displays as a list of the causes.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub(super) findings: Vec<Finding>,
    pub(super) causes: Vec<Cause>,
    /// The findings that a baseline took out.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_count")]
    pub(super) accepted: Option<Vec<Accepted>>,
    #[serde(flatten, serialize_with = "as_fields")]
    pub(super) played: Option<Arc<Played>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) unfinished: Vec<Rule>,
    #[serde(skip)]
    pub(super) warnings: Vec<String>,
    #[serde(skip)]
    pub(super) rules: Vec<Rule>,
    #[serde(skip)]
    pub(super) units: Units,
    #[serde(skip)]
    pub(super) up: Up,
}

fn as_count<S: Serializer>(accepted: &Option<Vec<Accepted>>, serializer: S) -> Result<S::Ok, S::Error> {
    accepted.as_ref().map(Vec::len).serialize(serializer)
}

fn as_fields<S: Serializer>(played: &Option<Arc<Played>>, serializer: S) -> Result<S::Ok, S::Error> {
    played.as_deref().serialize(serializer)
}

impl Report {
    pub(super) fn new(mut findings: Vec<Finding>, rules: Vec<Rule>, warnings: Vec<String>, world: &World) -> Self {
        let World { units, up, .. } = *world;
        assign_ids(&mut findings, units);
        causes::group(&mut findings, world);
        let (causes, accepted, played, unfinished) = Default::default();
        let mut report = Self { findings, causes, accepted, played, unfinished, warnings, rules, units, up };
        report.put_in_order();
        report
    }

    /// The same, with the findings of a recording and the rules that looked for them.
    pub(super) fn with_recorded(&self, mut findings: Vec<Finding>, rules: &[Rule]) -> Self {
        assign_ids(&mut findings, self.units);
        // One seam snags whatever crosses it. Any other fault is between two bodies, however often it happens.
        let first_group = self.findings.iter().map(|finding| finding.group.saturating_add(1)).max().unwrap_or(0);
        let mut groups = FxHashMap::default();
        for finding in &mut findings {
            let (next, skipped) = (first_group + groups.len() as u32, usize::from(finding.rule == Rule::Snag));
            finding.group = *groups.entry((finding.rule, finding.bodies[skipped..].to_vec())).or_insert(next);
        }
        let mut report = self.clone();
        report.findings.append(&mut findings);
        report.rules.extend(rules);
        report.put_in_order();
        report
    }

    pub(super) fn put_in_order(&mut self) {
        self.findings.order_by(worst_first);
        self.causes = causes::list(&mut self.findings);
    }

    /// What there is to mend, worst first.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// The findings of the cause with this id, worst first.
    pub fn findings_of<'a>(&'a self, cause: &'a str) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(move |finding| finding.cause == cause)
    }

    /// The worst finding of each cause, in their order.
    pub(crate) fn worst_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.cause == finding.id)
    }

    /// What a baseline took out.
    pub(crate) fn accepted(&self) -> &[Accepted] {
        self.accepted.as_deref().unwrap_or_default()
    }

    pub(crate) fn findings_and_accepted(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(self.accepted().iter().map(|accepted| &accepted.finding))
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

    /// Those of them that had to stop short, and may have missed findings.
    pub fn unfinished(&self) -> &[Rule] {
        &self.unfinished
    }

    /// With a spawn, how much ground the agent gets to.
    pub fn reach(&self) -> Option<ReachArea> {
        self.played.as_ref().map(|played| played.reach)
    }

    /// With a spawn, whether it leads to each goal.
    pub fn goals(&self) -> &[Goal] {
        self.played.as_ref().map_or(&[], |played| &played.goals)
    }
}

fn worst_first(a: &Finding, b: &Finding) -> Ordering {
    // Of thin walls, the worst is the one with the lowest safe speed.
    let badness = |finding: &Finding| if finding.rule == Rule::Tunnel { -finding.size } else { finding.size };
    // The later rules are those that players meet most directly.
    let by_badness = (b.severity, b.rule).cmp(&(a.severity, a.rule)).then(badness(b).total_cmp(&badness(a)));
    by_badness.then_with(|| (a.tick, &a.id).cmp(&(b.tick, &b.id)))
}

/// An id is a digest of the position to the millimetre. Findings that would share one take turns by position.
pub(super) fn assign_ids(findings: &mut [Finding], units: Units) {
    let cell = |finding: &Finding| cell_of(finding.position, units);
    let place = |finding: &Finding| (cell(finding), finding.tick);
    findings.order_by(|a, b| place(a).cmp(&place(b)).then(a.size.total_cmp(&b.size)).then(a.parts.cmp(&b.parts)));
    let mut taken = FxHashSet::default();
    let mut attempts: FxHashMap<(Rule, [i64; 3]), u64> = FxHashMap::default();
    for finding in findings {
        let cell = cell(finding);
        let attempt = attempts.entry((finding.rule, cell)).or_default();
        finding.id = loop {
            let id = id_at(finding.rule, cell, *attempt);
            *attempt += 1;
            if taken.insert(id.clone()) {
                break id;
            }
        };
    }
}

/// The id of a finding that is alone at a position.
pub(super) fn first_id(rule: Rule, position: DVec3, units: Units) -> String {
    id_at(rule, cell_of(position, units), 0)
}

fn cell_of(position: DVec3, units: Units) -> [i64; 3] {
    // The cells' walls are off the round numbers at which levels are built, where rounding would choose the cell.
    (position / units.metres(0.001) + 0.371).floor().as_i64vec3().to_array()
}

fn id_at(rule: Rule, cell: [i64; 3], attempt: u64) -> String {
    let digest = xxhash_rust::xxh3::xxh3_64_with_seed(cell.mapped(i64::to_le_bytes).as_flattened(), attempt);
    // Six digits run out only for millions of findings, and then more are shown.
    format!("{rule}-{:06x}", if attempt < 8 { digest >> 40 } else { digest })
}

//! Gathering the findings that one edit mends.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Finding, Rule, Severity, groups};
use crate::arrays::Mapped;
use crate::disjoint_sets::DisjointSets;
use crate::{World, text};

/// A gap under this many metres is a hairline: what rounding or compressing the vertices leaves.
pub(super) const HAIRLINE: f64 = 0.002;
/// Faults within this many agent heights of each other are mended in one visit.
const NEARBY: f64 = 1.0;
/// How many points of a finding's outline are tried for that.
const MOST_POINTS: usize = 64;

/// What one edit mends, such as a whole seam, the slivers of one part, or one fault in a prop that is placed
/// fifty times.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// The id of its worst finding.
    pub id: String,
    /// The rule of all its findings.
    pub rule: Rule,
    /// The worst of theirs.
    pub severity: Severity,
    /// How many findings it has.
    pub count: usize,
    /// That of its worst finding.
    pub position: DVec3,
    /// One sentence: what the player will meet, and how to mend it.
    pub message: String,
}

/// The piece of the level that a defect belongs to, where that could have been placed more than once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prop {
    /// Differs between two placings.
    pub placing: [usize; 2],
    pub triangles: usize,
    pub area: f64,
}

/// Findings of one rule that share any of these have one cause.
#[derive(PartialEq, Eq, Hash)]
enum Bond<'a> {
    /// One command cleans a whole part.
    Part(&'a str),
    /// The joint between these parts.
    Seam(&'a [String]),
    /// A collider is mended as a whole.
    Placing([usize; 2]),
    /// A prop's name without its numbers, and its triangles. It may be placed at any scale.
    Model(String, usize),
}

/// Numbers the findings' `group`s, so that those with one cause share a number.
pub(super) fn group(findings: &mut [Finding], world: &World) {
    let mut sets = DisjointSets::new(findings.len());
    let mut first_with = FxHashMap::default();
    for (index, finding) in (0..).zip(&*findings) {
        for bond in bonds(finding, world) {
            sets.join(index, *first_with.entry((finding.rule, bond)).or_insert(index));
        }
    }
    join_repeats(findings, &mut sets);
    let height = NEARBY * world.agent.height;
    // Holes with room to walk between them are filled one by one.
    for (rule, reach) in
        [(Rule::Crack, height), (Rule::Lip, height), (Rule::Flipped, height), (Rule::Hole, world.agent.radius)]
    {
        let of_rule = (0..).zip(&*findings).filter(|(_, finding)| finding.rule == rule);
        let points = of_rule.flat_map(|(index, finding)| finding.outline(MOST_POINTS).map(move |point| (index, point)));
        groups::join_near(points, reach, &mut sets);
    }
    join_riddled(findings, &mut sets);
    for (index, finding) in (0..).zip(findings) {
        finding.group = sets.find(index);
    }
}

fn bonds<'a>(finding: &'a Finding, world: &World) -> Vec<Bond<'a>> {
    let each_part = || finding.parts.iter().map(|name| Bond::Part(name)).collect();
    match finding.rule {
        Rule::Degenerate | Rule::Duplicate | Rule::NormalMismatch | Rule::NonManifold | Rule::TJunction => each_part(),
        Rule::Crack | Rule::Lip if finding.parts.len() > 1 => vec![Bond::Seam(&finding.parts)],
        // Merging vertices by distance closes them all.
        Rule::Crack | Rule::Hole if finding.size < world.units.metres(HAIRLINE) => each_part(),
        Rule::InvisibleWall | Rule::WalkThrough | Rule::Tunnel => match (finding.prop, finding.parts.first()) {
            (Some(prop), Some(name)) => {
                // Any two boxes have as many triangles, whatever they are called.
                let model = (prop.triangles != 12).then(|| Bond::Model(without_numbers(name), prop.triangles));
                [Bond::Placing(prop.placing)].into_iter().chain(model).collect()
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// "Bush" for "Bush.003" and "Bush_12".
fn without_numbers(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphabetic()).collect()
}

/// Joins the faults of one size in separate props of one shape.
fn join_repeats(findings: &[Finding], sets: &mut DisjointSets) {
    // In steps of 2%, whose ends are off the round numbers at which levels are built.
    let step = |value: f64| (value.ln() * 50.0 + 0.371).floor() as i64;
    let mut alike: FxHashMap<_, Vec<(u32, [usize; 2])>> = FxHashMap::default();
    for (index, finding) in (0..).zip(findings) {
        if let Some(prop) = finding.prop {
            let length: f64 = finding.edges.iter().map(|[from, to]| from.distance(*to)).sum();
            let key = (finding.rule, prop.triangles, [prop.area, finding.size, length].mapped(step));
            alike.entry(key).or_default().push((index, prop.placing));
        }
    }
    for repeats in alike.values().filter(|repeats| repeats.iter().any(|(_, placing)| *placing != repeats[0].1)) {
        repeats.iter().for_each(|&(index, _)| sets.join(repeats[0].0, index));
    }
}

/// A part with many small faults of one kind has come out of its tool that way, and is cleaned in one pass.
fn join_riddled(findings: &[Finding], sets: &mut DisjointSets) {
    const FEW: usize = 3;
    let errors: FxHashSet<u32> = (0..)
        .zip(findings)
        .filter(|(_, it)| it.severity == Severity::Error)
        .map(|(index, _)| sets.find(index))
        .collect();
    let mut of_part: FxHashMap<(Rule, &str), FxHashSet<u32>> = FxHashMap::default();
    for (index, finding) in (0..).zip(findings).filter(|(_, finding)| !finding.rule.is_played()) {
        let cause = sets.find(index);
        for part in finding.parts.iter().filter(|_| !errors.contains(&cause)) {
            of_part.entry((finding.rule, part)).or_default().insert(cause);
        }
    }
    for causes in of_part.into_values().filter(|causes| causes.len() > FEW).map(Vec::from_iter) {
        causes.iter().for_each(|&cause| sets.join(causes[0], cause));
    }
}

/// The causes of findings that are in order, worst first. Each finding is told its cause.
pub(super) fn list(findings: &mut [Finding]) -> Vec<Cause> {
    let (mut causes, mut place_of) = (Vec::new(), FxHashMap::default());
    for finding in findings {
        let place = *place_of.entry(finding.group).or_insert_with(|| {
            let Finding { rule, severity, position, .. } = *finding;
            causes.push(Cause {
                id: finding.id.clone(),
                rule,
                severity,
                count: 0,
                position,
                message: finding.message.clone(),
            });
            causes.len() - 1
        });
        causes[place].count += 1;
        finding.cause.clone_from(&causes[place].id);
    }
    for cause in causes.iter_mut().filter(|cause| cause.count > 1) {
        cause.message = format!("{} (the worst of {})", cause.message, text::count(cause.count, "place"));
    }
    causes
}
